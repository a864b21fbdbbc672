//! Events are kept for as long as the operator says.

use crate::{
    domain::error::Code,
    service::{Db, Result, auth::access::Caller},
    store,
};

/// Deletes a batch of the events that are older than `days`, and returns how many.
pub fn prune_events(db: &mut Db, days: Option<u16>) -> Result<usize> {
    days.map_or(Ok(0), |days| Ok(store::event::retention::prune_events(db, days.into())?))
}

/// Refuses a position after which some of the guild's events are gone.
pub fn require_kept(db: &mut Db, caller: &Caller, position: i64) -> Result<()> {
    if position < store::event::retention::pruned_through(db, caller.guild)? {
        let detail =
            "Events after this cursor are no longer kept. Read what you need afresh, and go on without a cursor.";
        return Err(Code::CursorExpired.because(detail).into());
    }
    Ok(())
}
