//! Pruning old events, and remembering how far that went in each guild.

use diesel::prelude::*;

use crate::{
    domain::types::ids::GuildId,
    store::{
        Db, Result,
        db::{
            statement::one,
            transaction::{self, LockSpace},
        },
        schema::pruned_events,
    },
};

/// Returns the number of events deleted. Call it until that is 0.
pub fn prune_events(db: &mut Db, days: i64) -> Result<usize> {
    transaction::run(db, |db| {
        transaction::advisory_lock(db, LockSpace::Sweep, 0)?;
        let deleted: i64 = one(db, include_str!("retention/prune.sql"), &[("days", &days)])?;
        Ok(deleted.try_into().unwrap_or_default())
    })
}

/// The position of the guild's last pruned event, or 0. A reader from before it has missed some.
pub fn pruned_through(db: &mut Db, guild: GuildId) -> Result<i64> {
    Ok(pruned_events::table.find(guild.0).select(pruned_events::position).get_result(db).optional()?.unwrap_or(0))
}
