//! The answers kept for retried requests.

use diesel::prelude::*;

use super::{Db, Result, schema::idempotency_records as records, statement::execute};
use crate::rules::ids::{GuildId, UserId};

#[derive(Debug, Clone, Queryable, Selectable, AsChangeset)]
#[diesel(table_name = records)]
pub struct Answer {
    pub status: i32,
    pub location: Option<String>,
    pub body: Vec<u8>,
}

/// Claims the key for this transaction, waiting for another that has it. If it was used within the last 24 hours,
/// gives the fingerprint of that request and its answer.
pub fn claim(
    db: &mut Db,
    guild: GuildId,
    user: UserId,
    key: &str,
    fingerprint: &[u8],
) -> Result<Option<(Vec<u8>, Answer)>> {
    let sql = "INSERT INTO idempotency_records AS r (guild_id, user_id, key, fingerprint) VALUES ($1, $2, $3, $4)
        ON CONFLICT (guild_id, user_id, key) DO UPDATE SET fingerprint = $4, created_at = excluded.created_at, location = NULL
        WHERE r.created_at < now() - interval '24 hours'";
    if execute(db, sql, &[&guild, &user, &key, &fingerprint])? == 1 {
        return Ok(None);
    }
    let record = records::table.find((guild.0, user.0, key));
    Ok(Some(record.select((records::fingerprint, Answer::as_select())).first(db)?))
}

pub fn keep(db: &mut Db, guild: GuildId, user: UserId, key: &str, answer: &Answer) -> Result<()> {
    diesel::update(records::table.find((guild.0, user.0, key))).set(answer).execute(db)?;
    Ok(())
}
