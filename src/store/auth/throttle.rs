//! Failed logins. They are counted in the database, so that every server and a restarted one agree.

use chrono::{DateTime, Utc};
use diesel::prelude::*;

use crate::store::{
    Db, Result,
    db::{
        expression::{clock, from_now},
        transaction::{LockSpace, advisory_lock},
    },
    schema::login_failures as failures,
};

const WINDOW_SECONDS: i64 = 60;

/// Serializes the attempts of one client at one target.
pub fn lock(db: &mut Db, pair: &[u8; 32]) -> Result<()> {
    let [a, b, c, ..] = *pair;
    advisory_lock(db, LockSpace::Throttle, u32::from_be_bytes([0, a, b, c]).into())
}

/// Which failures to count. Each is identified by a hash.
pub enum Failures<'a> {
    /// One client's at one target, such as an account.
    OfPair(&'a [u8]),
    OfClient(&'a [u8]),
}

/// If there were `limit` such failures in the last minute, returns the seconds until there are fewer.
pub fn seconds_blocked(db: &mut Db, whose: Failures, limit: i64) -> Result<Option<i64>> {
    let recent = failures::table.filter(failures::failed_at.gt(from_now(-WINDOW_SECONDS))).into_boxed();
    let theirs = match whose {
        Failures::OfPair(pair) => recent.filter(failures::pair.eq(pair)),
        Failures::OfClient(client) => recent.filter(failures::client.eq(client)),
    };
    let newest_first = theirs.order(failures::failed_at.desc());
    let deciding: Option<(DateTime<Utc>, DateTime<Utc>)> =
        newest_first.offset(limit - 1).select((failures::failed_at, clock())).first(db).optional()?;
    Ok(deciding.map(|(failed_at, now)| WINDOW_SECONDS - (now - failed_at).num_seconds()))
}

pub fn record_failure(db: &mut Db, pair: &[u8], client: &[u8]) -> Result<()> {
    diesel::insert_into(failures::table).values((failures::pair.eq(pair), failures::client.eq(client))).execute(db)?;
    Ok(())
}
