//! The one-time codes of `/login` and `/link`, stored as hashes. A Discord account has at most one in a guild.

use crate::{
    domain::types::ids::{GuildId, Snowflake, UserId},
    store::{
        Db, Result,
        db::statement::{execute, optional},
    },
};

pub struct StoredCode {
    pub guild: GuildId,
    pub account: Snowflake,
    /// Whom a code of `/login` signs in.
    pub hunter: Option<UserId>,
    /// Of the Discord username of whoever asked for a code of `/link`.
    pub username_hash: Option<String>,
}

const REPLACE: &str = "
    INSERT INTO discord_codes (guild_id, account_id, code_hash, hunter_id, username_hash, expires_at)
    VALUES (:guild, :account, :hash, :hunter, :username, clock_timestamp() + :minutes * interval '1 minute')
    ON CONFLICT (guild_id, account_id) DO UPDATE SET code_hash = excluded.code_hash, hunter_id = excluded.hunter_id,
        username_hash = excluded.username_hash, expires_at = excluded.expires_at";

pub fn replace(db: &mut Db, code: &StoredCode, hash: &[u8], minutes: i64) -> Result<()> {
    execute(
        db,
        REPLACE,
        &[
            ("guild", &code.guild),
            ("account", &code.account),
            ("hash", &hash),
            ("hunter", &code.hunter),
            ("username", &code.username_hash),
            ("minutes", &minutes),
        ],
    )
}

/// Deletes the code and returns it, unless it has expired.
pub fn spend(db: &mut Db, hash: &[u8]) -> Result<Option<StoredCode>> {
    let sql = "DELETE FROM discord_codes WHERE code_hash = :hash AND expires_at > clock_timestamp()
        RETURNING guild_id, account_id, hunter_id, username_hash";
    let found = optional(db, sql, &[("hash", &hash)])?;
    Ok(found.map(|(guild, account, hunter, username_hash)| StoredCode { guild, account, hunter, username_hash }))
}

pub fn delete(db: &mut Db, guild: GuildId, account: Snowflake) -> Result<()> {
    let sql = "DELETE FROM discord_codes WHERE guild_id = :guild AND account_id = :account";
    execute(db, sql, &[("guild", &guild), ("account", &account)])
}
