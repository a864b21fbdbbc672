//! The responses stored for requests with an `Idempotency-Key`. `apply` writes them.

use diesel::{prelude::*, sql_types::BigInt};
use sha2::{Digest, Sha256};

use super::{Db, Result, db::expression::from_now, schema::idempotency_records as records};
use crate::domain::types::ids::GuildId;

/// The owner of the keys that any of a guild's API keys sends, so that a retry is safe across a rotation.
pub const API_KEYS: i64 = 0;
/// The owner of the ids of Discord's interactions.
pub const DISCORD: i64 = -1;

/// What identifies a request with an `Idempotency-Key`.
#[derive(Debug, Clone)]
pub struct RequestKey {
    pub guild: GuildId,
    /// A user's id, [`API_KEYS`] or [`DISCORD`].
    pub owner: i64,
    pub key: String,
    /// Differs between requests that are not the same.
    pub fingerprint: Vec<u8>,
}

#[derive(Debug, Clone, Queryable, Selectable)]
#[diesel(table_name = records)]
pub struct Response {
    pub status: i32,
    pub location: Option<String>,
    pub body: Vec<u8>,
}

#[derive(Clone, Copy)]
pub struct StoredResponse<'a> {
    pub request: &'a RequestKey,
    /// The rights that a replay needs beyond its route's, as bits.
    pub relied_on: i64,
    pub answer: &'a Response,
}

impl RequestKey {
    /// The number of the advisory lock that a request holds while it runs under this key.
    pub(super) fn lock_number(&self) -> i64 {
        let digest = Sha256::digest(format!("{} {} {}", self.guild, self.owner, self.key));
        i64::from_be_bytes(digest.first_chunk().copied().unwrap_or_default())
    }
}

/// Waits for another request that runs under this key, and keeps the next one waiting.
pub fn lock(db: &mut Db, request: &RequestKey) -> Result<()> {
    define_sql_function!(fn pg_advisory_xact_lock(key: BigInt) -> Text);
    diesel::select(pg_advisory_xact_lock(request.lock_number())).execute(db)?;
    Ok(())
}

pub fn is_running(db: &mut Db, request: &RequestKey) -> Result<bool> {
    define_sql_function!(fn pg_try_advisory_xact_lock(key: BigInt) -> Bool);
    Ok(!diesel::select(pg_try_advisory_xact_lock(request.lock_number())).get_result::<bool>(db)?)
}

/// The fingerprint, the rights relied on and the response of the request that used this key within the last 24 hours.
pub fn find(db: &mut Db, request: &RequestKey) -> Result<Option<(Vec<u8>, i64, Response)>> {
    let found = find_under(db, request, &request.key)?;
    if request.owner == API_KEYS && found.as_ref().is_some_and(|(fingerprint, ..)| *fingerprint != request.fingerprint)
    {
        // API keys once had scopes of their own, so several requests may have used this key. A migration put them here.
        let displaced = format!("{}\n{}", request.key, hex::encode(&request.fingerprint));
        return Ok(find_under(db, request, &displaced)?.or(found));
    }
    Ok(found)
}

fn find_under(db: &mut Db, request: &RequestKey, key: &str) -> Result<Option<(Vec<u8>, i64, Response)>> {
    let record = records::table.find((request.guild.0, request.owner, key));
    let recent = record.filter(records::created_at.gt(from_now(-24 * 60 * 60)));
    Ok(recent.select((records::fingerprint, records::relied_on, Response::as_select())).get_result(db).optional()?)
}
