//! Counting a player's characters, and their approval.

use crate::{
    domain::types::{
        ids::{GuildId, UserId},
        text::LongText,
    },
    store::{
        Db, Result,
        db::statement::{execute, one},
    },
};

const ACTIVE: &str = "
    SELECT (SELECT count(*) FROM users WHERE guild_id = :guild AND id = :player AND NOT retired)
        + (SELECT count(*) FROM users WHERE guild_id = :guild AND player_id = :player AND NOT retired)";

/// The player's own hunter and their characters, without the retired.
pub fn count_active(db: &mut Db, guild: GuildId, player: UserId) -> Result<i64> {
    one(db, ACTIVE, &[("guild", &guild), ("player", &player)])
}

pub fn set_pending(db: &mut Db, guild: GuildId, hunter: UserId, pending: bool, note: Option<&LongText>) -> Result<()> {
    let sql = "UPDATE users SET pending = :pending, note = :note, version = version + 1
        WHERE guild_id = :guild AND id = :hunter";
    execute(db, sql, &[("guild", &guild), ("hunter", &hunter), ("pending", &pending), ("note", &note.cloned())])
}

pub fn approve_all(db: &mut Db, guild: GuildId) -> Result<()> {
    let sql =
        "UPDATE users SET pending = false, note = NULL, version = version + 1 WHERE guild_id = :guild AND pending";
    execute(db, sql, &[("guild", &guild)])
}
