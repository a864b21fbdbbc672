//! Cached totals for a day, week or month, so that a page of its leaderboard is read from an index.
//!
//! A payout writes nothing here. A period is summed when it is first read in some order, and each later read sums again
//! the hunters who have gained since. The rows can be deleted at any time, and include deleted hunters.

use chrono::{DateTime, Utc};

use crate::{
    domain::{
        economy::leaderboard::LeaderboardOrder,
        types::{ids::GuildId, value::Word},
    },
    store::{
        Db, Result,
        db::{
            statement::{Params, execute, one},
            transaction::{self, LockSpace, advisory_lock},
        },
    },
};

/// The order of the totals that a leaderboard reads. A counter's has its own scores, and only looks hunters up.
pub(super) fn order_for(by: LeaderboardOrder) -> &'static str {
    if by == LeaderboardOrder::Counter { LeaderboardOrder::Earnings } else { by }.as_str()
}

/// Updates the period's totals to include every gain committed before this call.
pub fn catch_up(
    db: &mut Db,
    guild: GuildId,
    by: LeaderboardOrder,
    (from, until): (DateTime<Utc>, DateTime<Utc>),
) -> Result<()> {
    let period: Params = &[("guild", &guild), ("from", &from), ("until", &until), ("by", &order_for(by))];
    if one(db, include_str!("period_totals/is_current.sql"), period)? {
        return Ok(());
    }
    transaction::run(db, |db| {
        advisory_lock(db, LockSpace::PeriodTotals, guild.0)?;
        execute(db, include_str!("period_totals/forget.sql"), period)?;
        let is_new: bool = one(db, include_str!("period_totals/sum.sql"), period)?;
        let rest: Params = &[("is_new", &is_new)];
        execute(db, include_str!("period_totals/sum_again.sql"), &[period, rest].concat())
    })
}
