//! Starting a session with its company, and settling any held quest in one step.

use std::collections::BTreeSet;

use super::{
    counting::follow_completion,
    host::{self, check_host_or_review},
    lifecycle::{check_impartial, load},
};
use crate::{
    domain::{
        auth::permission::Permission,
        economy::transfers::Award,
        error::{Code, FieldError},
        people::hunter::not_approved,
        quest::{
            Quest,
            lifecycle::{HeldQuest, Ruling},
            payout::Settlement,
            state::QuestState,
        },
        types::ids::{QuestId, UserId},
    },
    service::{
        Db, Result,
        auth::access::{Caller, need::Rewards},
        economy::transfers,
        error::{NO_HUNTER, refuse_any},
        write::{Precondition, commit_changes, in_transaction},
    },
    store,
};

/// Starts a session with the hunters who attended, or by default with the seated.
pub fn start(
    db: &mut Db,
    caller: &Caller,
    id: QuestId,
    attended: Option<&[UserId]>,
    if_match: Precondition<Quest>,
) -> Result<Quest> {
    in_transaction(db, caller, |db| {
        let (held, _) = load(db, caller, id)?;
        check_host_or_review(caller, &held.quest, "start")?;
        if_match(Some(&held.quest))?;
        start_company(db, caller, held, attended)
    })
}

/// Keeps these hunters from being renamed, retired or deleted. Their heroes are locked too: a settle writes them after
/// it has started the quest, but they come before the quest in the lock order.
pub(super) fn lock_hunters(db: &mut Db, caller: &Caller, hunters: impl Iterator<Item = UserId>) -> Result<()> {
    let hunters = BTreeSet::from_iter(hunters);
    for hunter in &hunters {
        store::people::hunter::lock(db, caller.guild, *hunter)?;
    }
    for hunter in hunters {
        store::hero::lock(db, caller.guild, hunter)?;
    }
    Ok(())
}

/// The quest is not locked, since hunters come first: if its sign-ups change meanwhile, so does its version.
fn start_company(db: &mut Db, caller: &Caller, mut held: HeldQuest, attended: Option<&[UserId]>) -> Result<Quest> {
    held.quest.check_available_session()?;
    let sign_ups = store::quest::sign_up::of(db, caller.guild, held.quest.clone())?;
    let seated = Vec::from_iter(sign_ups.seated().map(|hunter| hunter.id));
    let going = attended.unwrap_or(&seated);
    lock_hunters(db, caller, going.iter().copied().chain(held.quest.host_id()))?;
    held.people = store::quest::lifecycle::company(db, caller.guild, going.to_vec())?;
    let (changes, quest) = match attended {
        None => held.start()?,
        Some(attended) => {
            let unknown =
                attended.iter().enumerate().filter(|(_, id)| held.people.iter().all(|holder| holder.id != **id));
            refuse_any(unknown.map(|(place, _)| FieldError::new(format!("hunter_ids.{place}"), NO_HUNTER)))?;
            check_approved(db, caller, attended)?;
            // Or a host could go alone, past every requirement, and hand in the quest for its whole reward.
            let trusted = if caller.has(Permission::Review) { seated } else { Vec::new() };
            check_impartial(caller, held.people.iter().filter(|holder| !trusted.contains(&holder.id)))?;
            held.start_as_ruled()
        }
    };
    commit_changes(db, caller, &changes)?;
    Ok(quest)
}

pub(super) fn check_approved(db: &mut Db, caller: &Caller, hunters: &[UserId]) -> Result<()> {
    let named = store::people::hunter::find_all(db, caller.guild, caller.rules(), hunters)?;
    let pending = named.iter().find(|hunter| hunter.status.pending);
    pending.map_or(Ok(()), |pending| Err(not_approved(&pending.profile.name).into()))
}

/// The start, the payout and the awards are one transaction.
pub fn settle(
    db: &mut Db,
    caller: &Caller,
    id: QuestId,
    ruling: &Ruling,
    attended: Option<&[UserId]>,
    awards: &[Award],
    if_match: Precondition<Quest>,
) -> Result<Settlement> {
    in_transaction(db, caller, |db| {
        // The awards are written after the payout, so each lock that they need is taken where the lock order has it.
        transfers::lock_parties(db, caller, awards)?;
        let (mut held, _) = load(db, caller, id)?;
        check_host_or_review(caller, &held.quest, "settle")?;
        if ruling.changes_pay() || !awards.is_empty() {
            caller.require(Permission::Rewards, "settle a quest with other pay or with awards")?;
        }
        if let Some(host) = held.quest.host.as_ref().filter(|_| ruling.host_reward.is_some()) {
            caller.check_impartial(Some(host.id), host.player)?;
        }
        if_match(Some(&held.quest))?;
        if held.quest.lifecycle.state == QuestState::Available && held.quest.has_seats() {
            start_company(db, caller, held, attended)?;
            held = load(db, caller, id)?.0;
        }
        held.quest.check_held()?;
        check_impartial(caller, &held.people)?;
        let participants = BTreeSet::from_iter(held.people.iter().map(|holder| holder.id));
        check_participants(&participants, attended, awards)?;
        let paid = Vec::from_iter(participants.into_iter().chain(held.quest.host_id()));
        lock_hunters(db, caller, paid.iter().copied())?;
        if !awards.is_empty() {
            store::quest::lock(db, caller.guild, caller.rules(), id)?;
            store::economy::transfers::lock(db, caller.guild, &paid)?;
        }
        check_no_later_run(db, caller, &held)?;

        let (mut changes, mut settlement) = match host::load_payment(db, caller, &held.quest, ruling.host_reward)? {
            Some(payment) => payment.add_to(held.settle(ruling)?)?,
            None => held.settle(ruling)?,
        };
        follow_completion(db, caller.guild, &mut changes, &mut settlement)?;
        caller.hide_others_pay(&mut settlement);
        commit_changes(db, caller, &changes)?;
        if !awards.is_empty() {
            let officer = Caller::clone(caller).may::<Rewards>()?;
            let given = transfers::give(db, &officer, awards, |_| Ok(settlement.quest.occasion_of_awards()))?;
            settlement.awards.extend(given.into_iter().map(|(award, _)| award));
        }
        Ok(settlement)
    })
}

/// An overdue run keeps nobody from taking another, and only one of the two may be paid.
fn check_no_later_run(db: &mut Db, caller: &Caller, HeldQuest { quest, now, .. }: &HeldQuest) -> Result<()> {
    if quest.run.is_none() || !quest.has_lapsed(*now) {
        return Ok(());
    }
    if store::quest::conditions::history_of_holders(db, caller.guild, quest)?.has_later_run(quest) {
        return Err(Code::QuestNotTaken
            .because("This run's time has run out, and another has been taken since.")
            .into());
    }
    Ok(())
}

pub(super) fn check_participants(
    participants: &BTreeSet<UserId>,
    attended: Option<&[UserId]>,
    awards: &[Award],
) -> Result<()> {
    let others_came =
        attended.filter(|attended| BTreeSet::from_iter(attended.iter().copied()) != *participants).map(|_| {
            FieldError::new("hunter_ids", "must be those who hold this quest; release it first to rule on who came")
        });
    let outsiders = awards.iter().enumerate().filter(|(_, award)| !participants.contains(&award.hunter));
    let outsiders = outsiders
        .map(|(place, _)| FieldError::new(format!("awards.{place}.hunter_id"), "must be one of those who went"));
    refuse_any(others_came.into_iter().chain(outsiders))
}
