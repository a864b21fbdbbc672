//! Suspending a hunter, and reinstating them. Their party, quests and belongings stay as they are.
//!
//! The roster must be locked for all of these.

use super::{authorization::check_may_be_removed, revocation::revoke, void_offers::close_void};
use crate::{
    domain::{
        auth::permission::Permissions,
        error::FieldError,
        event::{Event, HunterRef},
        people::hunter::{Hunter, HunterKey},
        types::ids::UserId,
    },
    service::{Db, Result, auth::access::Caller, quest::sign_up, write::emit_all},
    store::{self, people::suspension},
};

/// The hunter must be locked.
pub(super) fn suspend(db: &mut Db, officer: &Caller, hunter: &Hunter) -> Result<()> {
    if hunter.status.suspended {
        return Ok(suspension::suspend(db, officer.guild, hunter.id)?);
    }
    check_may_be_removed(officer, hunter, "suspend")?;
    suspension::suspend(db, officer.guild, hunter.id)?;
    // With these, a suspended officer could still act, join again or read the events.
    revoke(db, officer, hunter, Permissions::NONE)?;
    shut_out(db, officer, hunter.hunter_ref())?;
    suspend_characters(db, officer)
}

/// Call it after a hunter gets a player, who may be suspended.
pub(in crate::service) fn suspend_characters(db: &mut Db, caller: &Caller) -> Result<()> {
    let characters = suspension::suspend_characters(db, caller.guild)?;
    characters.into_iter().try_for_each(|character| shut_out(db, caller, character))
}

fn shut_out(db: &mut Db, caller: &Caller, hunter: HunterRef) -> Result<()> {
    suspension::end_sign_ins(db, caller.guild, hunter.id)?;
    store::quest::calendar_link::delete(db, caller.guild, hunter.id)?;
    close_offers(db, caller, hunter.id)?;
    sign_up::withdraw(db, caller, hunter.id)?;
    emit_all(db, caller, vec![Event::HunterSuspended(hunter.into())])
}

pub(super) fn close_offers(db: &mut Db, caller: &Caller, hunter: UserId) -> Result<()> {
    let offers = suspension::offers_of(db, caller.guild, hunter)?;
    close_void(db, caller.guild, caller.rules(), offers)
}

/// The hunter must be locked.
pub(super) fn reinstate(db: &mut Db, officer: &Caller, hunter: &Hunter) -> Result<()> {
    if !hunter.status.suspended {
        return Ok(());
    }
    check_may_be_removed(officer, hunter, "reinstate")?;
    officer.check_impartial(Some(hunter.id), hunter.status.player)?;
    if let Some(player) = hunter.status.player
        && is_suspended(db, officer, player)?
    {
        return Err(FieldError::new("suspended", "cannot be lifted while their player is suspended").into());
    }
    let returning = suspension::reinstate(db, officer.guild, hunter.id)?;
    emit_all(db, officer, returning.into_iter().map(|hunter| Event::HunterReinstated(hunter.into())).collect())
}

pub(super) fn is_suspended(db: &mut Db, caller: &Caller, hunter: UserId) -> Result<bool> {
    let found = store::people::status::find(db, caller.guild, &HunterKey::Id(hunter))?;
    Ok(found.is_some_and(|(_, status)| status.suspended))
}
