//! Proposing a session, showing interest, and answering a proposal.
//!
//! Each write holds the roster's lock, so no proposal changes under it, and nobody is deleted, retired or suspended.

use std::collections::BTreeSet;

use chrono::Utc;

use super::recommendations::reasons_against_signing_up;
use crate::{
    domain::{
        auth::{permission::Permission, quota::QuotaUse},
        change_set::ChangeSet,
        error::{Code, FieldError},
        event::{Event, ProposalEvent, ProposedSession},
        guild::rulebook::require,
        people::hunter::{Hunter, HunterKey},
        quest::{
            Quest, QuestDefinition,
            proposal::{NewProposal, Proposal, ProposalState, check_room},
            sign_up::{MAX_SIGN_UPS, SignUps},
        },
        types::{ids::ProposalId, text::LongText, value::count},
    },
    service::{
        Db, Error, Page, Result, Window,
        auth::access::{
            Caller, MayEither, Player,
            need::{Quests, Review},
        },
        people::hunter::lookup,
        write::{commit_changes, emit, emit_all, in_transaction},
    },
    store::{
        self,
        quest::{lifecycle::QuestKey, proposal},
    },
};

pub fn get(db: &mut Db, caller: &Caller, id: ProposalId) -> Result<Proposal> {
    proposal::find(db, caller.guild, id)?.ok_or_else(|| Error::not_found("proposal", id))
}

pub fn list(db: &mut Db, caller: &Caller, state: ProposalState, window: Window) -> Result<Page<Proposal>> {
    Ok(proposal::list(db, caller.guild, state, window)?)
}

fn lock(db: &mut Db, caller: &Caller, id: ProposalId) -> Result<Proposal> {
    store::db::transaction::lock_roster(db, caller.guild)?;
    get(db, caller, id)
}

/// The proposer is the first who is interested, unless they are retired or pending.
pub fn create(db: &mut Db, player: &Player, new: &NewProposal) -> Result<Proposal> {
    let guild = player.guild;
    require(player.rules().players_propose.0, "proposals")?;
    new.check_date(Utc::now())?;
    in_transaction(db, player, |db| {
        store::db::transaction::lock_roster(db, guild)?;
        let hunter = lookup::find(db, player, player.hunter())?;
        hunter.check_not_suspended()?;
        let theirs = proposal::hunters_of(db, guild, hunter.player())?;
        check_room(proposal::count_open(db, guild, &theirs)?)?;
        let id = proposal::insert(db, guild, hunter.id, new)?;
        if hunter.check_in_play().is_ok() {
            proposal::add_interest(db, guild, id, hunter.id)?;
        }
        announce(db, player, id, Event::ProposalCreated, QuotaUse::creation_by(hunter.player()))
    })
}

/// A player is interested with one character at a time, so either way the interest of their others ends.
pub fn set_interest(db: &mut Db, player: &Player, id: ProposalId, is_interested: bool) -> Result<Proposal> {
    let guild = player.guild;
    in_transaction(db, player, |db| {
        let before = lock(db, player, id)?;
        before.check_open()?;
        let hunter = lookup::find(db, player, player.hunter())?;
        let theirs = proposal::hunters_of(db, guild, hunter.player())?;
        let so_far = before.interested.iter().map(|one| one.id).find(|one| theirs.contains(one));
        if so_far == is_interested.then_some(hunter.id) {
            return Ok(before);
        }
        proposal::remove_interest(db, guild, id, &theirs)?;
        if is_interested {
            require(player.rules().players_propose.0, "proposals")?;
            hunter.check_in_play()?;
            if so_far.is_none() && count(&before.interested) >= MAX_SIGN_UPS {
                let detail = format!("{MAX_SIGN_UPS} are interested, which is all that a session's list holds.");
                return Err(Code::SignUpFull.because(detail).into());
            }
            proposal::add_interest(db, guild, id, hunter.id)?;
        }
        announce(db, player, id, Event::ProposalUpdated, QuotaUse::action_of(hunter.player()))
    })
}

fn announce(
    db: &mut Db,
    caller: &Caller,
    id: ProposalId,
    event: fn(ProposalEvent) -> Event,
    quota: QuotaUse,
) -> Result<Proposal> {
    let proposal = get(db, caller, id)?;
    commit_changes(db, caller, &ChangeSet { quota: Some(quota), ..ChangeSet::with_event(event((&proposal).into())) })?;
    Ok(proposal)
}

pub fn decline(db: &mut Db, officer: &MayEither<Quests, Review>, id: ProposalId, note: &LongText) -> Result<Proposal> {
    in_transaction(db, officer, |db| {
        let open = lock(db, officer, id)?;
        open.check_open()?;
        let declined = Proposal { state: ProposalState::Declined, note: Some(note.clone()), ..open };
        proposal::close(db, officer.guild, &declined)?;
        emit(db, officer, Event::ProposalDeclined((&declined).into()))?;
        Ok(declined)
    })
}

/// By its proposer, their player, or someone with `quests`.
pub fn delete(db: &mut Db, caller: &Caller, id: ProposalId) -> Result<()> {
    in_transaction(db, caller, |db| {
        let found = lock(db, caller, id)?;
        if !caller.plays(&lookup::find(db, caller, found.proposer.id)?) {
            caller.require(Permission::Quests, "delete another's proposal")?;
        }
        proposal::delete(db, caller.guild, id)?;
        emit(db, caller, Event::ProposalDeleted((&found).into()))
    })
}

/// A proposal that is about to become a session.
pub(super) struct Accepting {
    proposal: Proposal,
    interested: Vec<Hunter>,
}

impl Accepting {
    /// Call it before the session is posted, since hunters come before quests in the lock order.
    pub(super) fn begin(db: &mut Db, officer: &Caller, id: ProposalId, session: &QuestDefinition) -> Result<Self> {
        let guild = officer.guild;
        if session.terms.options.seats.is_none() {
            return Err(FieldError::new("proposal_id", "is only for a quest with seats").into());
        }
        store::db::transaction::lock_roster(db, guild)?;
        let proposal = proposal::find(db, guild, id)?;
        let proposal = proposal.ok_or_else(|| FieldError::new("proposal_id", "names no proposal of this guild"))?;
        proposal.check_open()?;
        if session.terms.options.is_conditional() {
            store::quest::conditions::lock(db, guild)?;
        }
        let ids = Vec::from_iter(proposal.interested.iter().map(|hunter| hunter.id));
        let interested = store::people::hunter::find_all(db, guild, officer.rules(), &ids)?;
        // So that each player's sign-ups come one at a time.
        for hunter in BTreeSet::from_iter(interested.iter().flat_map(|hunter| [hunter.id, hunter.player()])) {
            lookup::lock(db, officer, hunter)?;
        }
        Ok(Self { proposal, interested })
    }

    /// Signs up those who could have signed up by themselves, in the order of their interest. The host needs no seat.
    pub(super) fn finish(self, db: &mut Db, officer: &Caller, quest: Quest) -> Result<Quest> {
        let (guild, id) = (officer.guild, quest.id);
        let key = |hunter: &Hunter| (officer.scope(), QuestKey { quest: id, sender: None }, HunterKey::Id(hunter.id));
        let keys = Vec::from_iter(self.interested.iter().map(key));
        let candidates = store::quest::lifecycle::load_with_candidates(db, &keys)?;
        let mut sign_ups = SignUps { quest, hunters: Vec::new() };
        let mut events = Vec::new();
        let mut left_out = Vec::new();
        for (hunter, found) in self.interested.into_iter().zip(candidates) {
            let Some((context, _)) = found.filter(|_| !sign_ups.quest.is_hosted_by(hunter.player())) else { continue };
            if reasons_against_signing_up(db, officer, &sign_ups, &context.people, context.now)?.is_empty() {
                store::quest::sign_up::add(db, guild, id, hunter.id)?;
                events.extend(sign_ups.join(hunter));
            } else {
                left_out.push(hunter.id.0);
            }
        }
        let accepted = Proposal { state: ProposalState::Accepted, quest: Some(id), ..self.proposal };
        proposal::close(db, guild, &accepted)?;
        let session = Some(ProposedSession { title: sign_ups.quest.definition.title.to_string(), left_out });
        events.insert(0, Event::ProposalAccepted(ProposalEvent { session, ..(&accepted).into() }));
        emit_all(db, officer, events)?;
        Ok(sign_ups.quest)
    }
}
