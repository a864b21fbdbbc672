//! The totals of a day, week or month, kept in order so that a page of its standings is read from an index.
//!
//! A payout writes nothing here. A period is summed when it is first read, and each later reading first sums again
//! those hunters who have gained since. Any tally may be thrown away.

use chrono::{DateTime, Utc};

use super::{
    Db, Result,
    statement::{Params, execute, one},
    transaction::{self, LockSpace, advisory_lock},
};
use crate::rules::ids::{GuildId, UserId};

/// Afterwards it counts every gain that was committed before this call.
pub fn catch_up(db: &mut Db, guild: GuildId, (from, until): (DateTime<Utc>, DateTime<Utc>)) -> Result<()> {
    let period: Params = &[("guild", &guild), ("from", &from), ("until", &until)];
    if one(db, include_str!("tally/is_current.sql"), period)? {
        return Ok(());
    }
    transaction::run(db, |db| {
        advisory_lock(db, LockSpace::Tally, guild.0)?;
        execute(db, include_str!("tally/forget.sql"), period)?;
        execute(db, include_str!("tally/sum.sql"), period)
    })
}

/// Takes a deleted hunter off every tally.
pub(super) fn strike(db: &mut Db, guild: GuildId, hunter: UserId) -> Result<()> {
    advisory_lock(db, LockSpace::Tally, guild.0)?;
    execute(db, include_str!("tally/strike.sql"), &[("guild", &guild), ("hunter", &hunter)])
}
