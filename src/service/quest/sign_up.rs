//! Signing up for a quest with seats, and leaving.

use std::collections::BTreeSet;

use super::{host::check_host_or_review, recommendations};
use crate::{
    domain::{
        auth::quota::QuotaUse,
        change_set::ChangeSet,
        error::Code,
        people::hunter::Hunter,
        quest::{
            lifecycle::QuestContext,
            sign_up::{SignUpPlace, SignUps},
            state::QuestState,
        },
        types::ids::{QuestId, UserId},
    },
    service::{
        Db, Error, Key, Page, Result, Window,
        auth::access::{Caller, Player},
        people::hunter::lookup::{self, PublicProfile},
        write::{commit_changes, emit_all, in_transaction},
    },
    store,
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
        // So that they are not retired or deleted meanwhile, and their player's sign-ups come one at a time.
        let owner = lookup::find(db, player, player.hunter())?.status.player;
        for hunter in BTreeSet::from_iter(owner.into_iter().chain([player.hunter()])) {
            lookup::lock(db, player, hunter)?;
        }
        let mut sign_ups = lock(db, player, id)?;
        let QuestContext { people: candidate, now, .. } = recommendations::load_with_candidate(db, player, id)?;
        let reasons = recommendations::reasons_against_signing_up(db, player, &sign_ups, &candidate, now)?;
        if let Some(reason) = reasons.into_iter().next() {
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

/// By that hunter, the session's host or someone with `review`.
pub fn leave(db: &mut Db, caller: &Caller, id: QuestId, hunter: UserId) -> Result<()> {
    let is_own = caller.own_hunter() == Some(hunter);
    in_transaction(db, caller, |db| {
        let mut sign_ups = lock(db, caller, id)?;
        if !is_own {
            check_host_or_review(caller, &sign_ups.quest, "take another hunter off")?;
        }
        let events = if is_own { sign_ups.leave(hunter) } else { sign_ups.remove(hunter) };
        let events = events.ok_or_else(|| not_signed_up(hunter))?;
        sign_ups.quest.check_available()?;
        store::quest::sign_up::remove(db, caller.guild, id, Some(hunter))?;
        // Signing up and leaving are free and each writes an event, so the quota limits that loop.
        let quota = is_own.then(|| QuotaUse::action_of(hunter));
        commit_changes(db, caller, &ChangeSet { events, quota, ..ChangeSet::default() }).map(drop)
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
