//! Passwords, sign-ins, refresh tokens and the list of revocations.

use chrono::{DateTime, Utc};
use diesel::prelude::*;

use super::{
    Db, Result,
    column::row,
    schema::{sign_ins, users},
    statement::{execute, one, optional},
};
use crate::rules::{
    guild::Role,
    ids::{CredentialId, GuildId, UserId},
};

#[derive(Clone, Queryable, Selectable)]
#[diesel(table_name = users)]
pub struct Account {
    pub guild_id: GuildId,
    pub id: UserId,
    pub role: Role,
    pub username_key: String,
    pub password_hash: Option<String>,
}

pub fn account_named(db: &mut Db, guild: GuildId, username_key: &str) -> Result<Option<Account>> {
    let named = users::guild_id.eq(guild.0).and(users::username_key.eq(username_key));
    Ok(users::table.filter(named).select(Account::as_select()).first(db).optional()?)
}

pub fn account(db: &mut Db, guild: GuildId, user: UserId) -> Result<Option<Account>> {
    Ok(users::table.find((guild.0, user.0)).select(Account::as_select()).first(db).optional()?)
}

pub fn lock_account(db: &mut Db, guild: GuildId, user: UserId) -> Result<Option<Account>> {
    let account = users::table.find((guild.0, user.0)).select(Account::as_select());
    Ok(account.for_no_key_update().get_result(db).optional()?)
}

/// Also ends every sign-in of the user but `keep`.
pub fn set_password(
    db: &mut Db,
    guild: GuildId,
    user: UserId,
    hash: Option<&str>,
    keep: Option<CredentialId>,
) -> Result<()> {
    diesel::update(users::table.find((guild.0, user.0))).set(users::password_hash.eq(hash)).execute(db)?;
    let theirs = sign_ins::guild_id.eq(guild.0).and(sign_ins::user_id.eq(user.0));
    diesel::delete(sign_ins::table.filter(theirs).filter(sign_ins::id.ne(keep.map_or(0, |id| id.0)))).execute(db)?;
    Ok(())
}

pub fn begin(db: &mut Db, guild: GuildId, user: UserId, minted_by: Option<CredentialId>) -> Result<CredentialId> {
    let sql =
        "INSERT INTO sign_ins (guild_id, user_id, api_key_id, expires_at) VALUES ($1, $2, $3, now()) RETURNING id";
    one(db, sql, &[&guild, &user, &minted_by])
}

/// The sign-in lasts as long as its newest refresh token.
pub fn add_refresh_token(db: &mut Db, guild: GuildId, sign_in: CredentialId, hash: &[u8], days: i64) -> Result<()> {
    let sql = "WITH extended AS (
            UPDATE sign_ins SET expires_at = now() + $4 * interval '1 day' WHERE guild_id = $1 AND id = $2
            RETURNING expires_at)
        INSERT INTO refresh_tokens (guild_id, sign_in_id, token_hash, expires_at) SELECT $1, $2, $3, expires_at FROM extended";
    execute(db, sql, &[&guild, &sign_in, &hash, &days]).map(drop)
}

row! {
    pub struct SignIn { pub guild: GuildId, pub id: CredentialId, pub user: UserId, pub role: Role }
}

/// Locks the sign-in of a refresh token that has not expired.
pub fn lock_by_refresh_token(db: &mut Db, hash: &[u8]) -> Result<Option<SignIn>> {
    let sql = "SELECT s.guild_id, s.id, s.user_id, u.role FROM refresh_tokens t
        JOIN sign_ins s ON s.id = t.sign_in_id AND s.guild_id = t.guild_id
        JOIN users u ON u.guild_id = s.guild_id AND u.id = s.user_id
        WHERE t.token_hash = $1 AND t.expires_at > now() FOR NO KEY UPDATE OF s";
    optional(db, sql, &[&hash])
}

/// Marks the token used. If it already was, gives how many milliseconds ago. Its sign-in must be locked.
pub fn spend_refresh_token(db: &mut Db, guild: GuildId, hash: &[u8]) -> Result<Option<i64>> {
    let sql = "WITH spent AS (
            UPDATE refresh_tokens SET used_at = now() WHERE guild_id = $1 AND token_hash = $2 AND used_at IS NULL)
        SELECT used_at, now() FROM refresh_tokens WHERE token_hash = $2";
    let (used_at, now): (Option<DateTime<Utc>>, DateTime<Utc>) = one(db, sql, &[&guild, &hash])?;
    Ok(used_at.map(|used_at| (now - used_at).num_milliseconds()))
}

pub fn end(db: &mut Db, guild: GuildId, sign_in: CredentialId) -> Result<()> {
    diesel::delete(sign_ins::table.find((sign_in.0, guild.0))).execute(db)?;
    Ok(())
}

/// The revocations of every guild that a reader may have missed since `mark`, and the mark to pass next time.
///
/// The mark is the oldest transaction still running, so one that commits late is not skipped.
pub fn revocations_since(db: &mut Db, mark: i64) -> Result<(Vec<CredentialId>, i64)> {
    let sql = "SELECT ARRAY(SELECT credential_id FROM revocations WHERE transaction_id >= $1),
        pg_snapshot_xmin(pg_current_snapshot())::text::bigint";
    one(db, sql, &[&mark])
}
