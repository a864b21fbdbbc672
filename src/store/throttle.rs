//! Failed logins. They are counted in the database, so that every server and a restarted one agree.

use super::{
    Db, Result,
    statement::{execute, optional},
    transaction::{LockSpace, advisory_lock},
};

/// Lets one transaction at a time judge an attempt of this pair.
pub fn lock(db: &mut Db, pair: &[u8; 32]) -> Result<()> {
    let [a, b, c, ..] = *pair;
    advisory_lock(db, LockSpace::Throttle, u32::from_be_bytes([0, a, b, c]).into())
}

/// If the pair has failed `limit` times within a minute, the seconds until it may try again.
pub fn seconds_blocked(db: &mut Db, pair: &[u8], limit: i64) -> Result<Option<i64>> {
    let sql = "SELECT ceil(extract(epoch FROM failed_at + interval '1 minute' - now()))::bigint FROM login_failures
        WHERE pair = $1 AND failed_at > now() - interval '1 minute' ORDER BY failed_at DESC OFFSET $2 - 1 LIMIT 1";
    optional(db, sql, &[&pair, &limit])
}

pub fn record_failure(db: &mut Db, pair: &[u8]) -> Result<()> {
    execute(db, "INSERT INTO login_failures (pair) VALUES ($1)", &[&pair]).map(drop)
}
