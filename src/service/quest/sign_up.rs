//! Signing up for a quest with seats, leaving, and the reminder before it starts.

use super::recommendations;
use crate::{
    domain::{
        auth::quota::QuotaUse,
        change_set::ChangeSet,
        error::Code,
        event::{Event, QuestEvent},
        people::hunter::Hunter,
        quest::{
            sign_up::{SignUpPlace, SignUps},
            state::QuestState,
        },
        types::ids::{QuestId, UserId},
    },
    service::{
        Db, Error, Key, Page, Result, Window,
        auth::access::{Caller, Player, SelfOr, need::Review},
        people::hunter::lookup::{self, PublicProfile},
        write::{commit_changes, emit_all, in_transaction, write},
    },
    store::{self, apply::apply},
};

pub type SignUp = (PublicProfile, SignUpPlace);

fn shown((hunter, place): (&Hunter, SignUpPlace), reader: &Caller) -> SignUp {
    (PublicProfile::of(hunter.clone(), reader), place)
}

fn not_signed_up(hunter: UserId) -> Error {
    Code::NotFound.because(format!("Hunter {hunter} has not signed up for this quest.")).into()
}

pub(in crate::service) fn lock(db: &mut Db, caller: &Caller, id: QuestId) -> Result<SignUps> {
    let quest =
        store::quest::lock(db, caller.guild, caller.rules(), id)?.ok_or_else(|| Error::not_found("quest", id))?;
    Ok(store::quest::sign_up::of(db, caller.guild, quest)?)
}

pub fn join(db: &mut Db, player: &Player, id: QuestId) -> Result<SignUp> {
    in_transaction(db, player, |db| {
        // So that they are not retired or deleted meanwhile.
        lookup::lock(db, player, player.hunter())?;
        let mut sign_ups = lock(db, player, id)?;
        if let Some(reason) =
            sign_ups.reasons_against(&recommendations::load_with_candidate(db, player, id)?.people).into_iter().next()
        {
            return Err(reason.into());
        }
        let events = sign_ups.join(lookup::find(db, player, player.hunter())?);
        store::quest::sign_up::add(db, player.guild, id, player.hunter())?;
        emit_all(db, player, events)?;
        let own = sign_ups.place_of(player.hunter()).ok_or_else(|| not_signed_up(player.hunter()))?;
        Ok(shown(own, player))
    })
}

pub fn list(db: &mut Db, caller: &Caller, id: QuestId, window: Window) -> Result<Page<SignUp>> {
    let quest = super::get(db, caller, id)?;
    let (sign_ups, numbers) = store::quest::sign_up::numbered(db, caller.guild, quest)?;
    let later = sign_ups.places().zip(numbers).filter(|(_, number)| *number > window.after_id());
    Ok(window.page(Vec::from_iter(later), |(_, number)| Key::id(*number)).map(|(place, _)| shown(place, caller)))
}

pub fn get(db: &mut Db, caller: &Caller, id: QuestId, hunter: UserId) -> Result<SignUp> {
    let quest = super::get(db, caller, id)?;
    let sign_ups = store::quest::sign_up::of(db, caller.guild, quest)?;
    Ok(shown(sign_ups.place_of(hunter).ok_or_else(|| not_signed_up(hunter))?, caller))
}

pub fn leave(db: &mut Db, who: &SelfOr<Review>, id: QuestId) -> Result<()> {
    in_transaction(db, who, |db| {
        let mut sign_ups = lock(db, who, id)?;
        let events = sign_ups.leave(who.hunter()).ok_or_else(|| not_signed_up(who.hunter()))?;
        sign_ups.quest.check_available()?;
        store::quest::sign_up::remove(db, who.guild, id, Some(who.hunter()))?;
        // Signing up and leaving are free and each writes an event, so the quota limits that loop.
        let quota = who.own_hunter().filter(|own| *own == who.hunter()).map(QuotaUse::action_of);
        commit_changes(db, who, &ChangeSet { events, quota, ..ChangeSet::default() }).map(drop)
    })
}

/// Removes every sign-up of a hunter who is being retired or deleted, and who must be locked. Only available quests get
/// an event.
pub(in crate::service) fn withdraw(db: &mut Db, caller: &Caller, hunter: UserId) -> Result<()> {
    for id in store::quest::sign_up::quests_of(db, caller.guild, hunter)? {
        let Some(quest) = store::quest::lock(db, caller.guild, caller.rules(), id)? else { continue };
        if quest.lifecycle.state == QuestState::Available {
            let events = store::quest::sign_up::of(db, caller.guild, quest)?.leave(hunter);
            emit_all(db, caller, events.unwrap_or_default())?;
        }
        store::quest::sign_up::remove(db, caller.guild, id, Some(hunter))?;
    }
    Ok(())
}

/// Announces a batch of the sessions that start within the hour, and returns its size. Several servers may do this at
/// once. A rescheduled session is announced again.
pub fn announce_starting(db: &mut Db) -> Result<usize> {
    let starting = store::quest::sign_up::starting(db, 50)?;
    for &(guild, id) in &starting {
        write(db, |db| {
            store::guild::rulebook::hold(db, guild)?;
            let rules = store::guild::rulebook::current(db, guild)?;
            let is_ours = store::quest::sign_up::claim_announcement(db, guild, id)?;
            let Some(quest) = store::quest::find(db, guild, &rules, id)?.filter(|_| is_ours) else { return Ok(()) };
            let event = match quest.lifecycle.state {
                QuestState::Available => store::quest::sign_up::of(db, guild, quest)?.starting(),
                _ => Event::QuestStarting(QuestEvent::new(&quest, &store::quest::external_ids(db, guild, &quest)?)),
            };
            apply(db, guild, Some(&rules), None, &ChangeSet::with_event(event), None)?;
            Ok(())
        })?;
    }
    Ok(starting.len())
}
