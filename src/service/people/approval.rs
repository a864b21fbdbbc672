//! Approving a new character, or sending them back to their player.

use super::hunter::lookup::{find, lock};
use crate::{
    domain::{
        event::{ApprovalEvent, Event},
        people::hunter::Hunter,
        types::{ids::UserId, text::LongText},
    },
    service::{
        Db, Result,
        auth::access::{
            Caller, MayEither,
            need::{Review, Roster},
        },
        write::{Precondition, emit, in_transaction},
    },
    store,
};

pub type Approver = MayEither<Review, Roster>;

pub fn approve(db: &mut Db, officer: &Approver, id: UserId, if_match: Precondition<Hunter>) -> Result<Hunter> {
    decide(db, officer, id, None, if_match)
}

/// They stay pending, and wait for their player's next edit.
pub fn reject(
    db: &mut Db,
    officer: &Approver,
    id: UserId,
    note: &LongText,
    if_match: Precondition<Hunter>,
) -> Result<Hunter> {
    decide(db, officer, id, Some(note), if_match)
}

fn decide(
    db: &mut Db,
    officer: &Caller,
    id: UserId,
    objection: Option<&LongText>,
    if_match: Precondition<Hunter>,
) -> Result<Hunter> {
    in_transaction(db, officer, |db| {
        lock(db, officer, id)?;
        let mut hunter = find(db, officer, id)?;
        officer.check_impartial(Some(id), hunter.status.player)?;
        hunter.check_pending()?;
        if_match(Some(&hunter))?;
        hunter.status.pending = objection.is_some();
        hunter.note = objection.cloned();
        store::people::character::set_pending(db, officer.guild, id, hunter.status.pending, objection)?;
        let event = if objection.is_some() { Event::HunterRejected } else { Event::HunterApproved };
        emit(db, officer, event(ApprovalEvent::from(&hunter)))?;
        Ok(hunter)
    })
}

/// Makes it the officers' turn, and returns the event that tells them. The hunter must be new or locked.
pub(super) fn submit(db: &mut Db, caller: &Caller, hunter: &mut Hunter) -> Result<Event> {
    hunter.status.pending = true;
    hunter.note = None;
    store::people::character::set_pending(db, caller.guild, hunter.id, true, None)?;
    Ok(Event::HunterSubmitted(ApprovalEvent::from(&*hunter)))
}
