//! Cached totals for a day, week or month, so that a page of its leaderboard is read from an index.
//!
//! A payout writes nothing here. A period is summed when it is first read, and each later read sums again the hunters
//! who have gained since. The rows can be deleted at any time.

use chrono::{DateTime, Utc};

use crate::{
    domain::types::ids::{GuildId, UserId},
    store::{
        Db, Result,
        db::{
            statement::{Params, execute, one},
            transaction::{self, LockSpace, advisory_lock},
        },
    },
};

/// Updates the period's totals to include every gain committed before this call.
pub fn catch_up(db: &mut Db, guild: GuildId, (from, until): (DateTime<Utc>, DateTime<Utc>)) -> Result<()> {
    let period: Params = &[("guild", &guild), ("from", &from), ("until", &until)];
    if one(db, include_str!("period_totals/is_current.sql"), period)? {
        return Ok(());
    }
    transaction::run(db, |db| {
        advisory_lock(db, LockSpace::PeriodTotals, guild.0)?;
        execute(db, include_str!("period_totals/forget.sql"), period)?;
        execute(db, include_str!("period_totals/sum.sql"), period)
    })
}

const REMOVE_HUNTER: &str = "DELETE FROM period_totals WHERE hunter_id = :hunter AND guild_id = :guild";

/// Removes a deleted hunter from every period's totals.
pub(in crate::store) fn remove_hunter(db: &mut Db, guild: GuildId, hunter: UserId) -> Result<()> {
    advisory_lock(db, LockSpace::PeriodTotals, guild.0)?;
    execute(db, REMOVE_HUNTER, &[("guild", &guild), ("hunter", &hunter)])
}
