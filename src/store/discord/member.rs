//! A member's own settings, and tying a hunter to a Discord account.

use crate::{
    domain::types::ids::{CredentialId, GuildId, UserId},
    store::{
        Db, Result,
        db::statement::{execute, one, optional, rows},
    },
};

/// The character whom they have chosen, and whether they want direct messages.
pub fn settings(db: &mut Db, guild: GuildId, hunter: UserId) -> Result<(Option<UserId>, bool)> {
    let sql =
        "SELECT character_id, direct_messages FROM discord_members WHERE guild_id = :guild AND hunter_id = :hunter";
    Ok(optional(db, sql, &[("guild", &guild), ("hunter", &hunter)])?.unwrap_or_default())
}

pub fn set_character(db: &mut Db, guild: GuildId, hunter: UserId, character: UserId) -> Result<()> {
    let sql = "INSERT INTO discord_members (guild_id, hunter_id, character_id) VALUES (:guild, :hunter, :character)
        ON CONFLICT (guild_id, hunter_id) DO UPDATE SET character_id = excluded.character_id";
    execute(db, sql, &[("guild", &guild), ("hunter", &hunter), ("character", &character)])
}

/// It does nothing for a hunter who has been deleted.
pub fn set_direct_messages(db: &mut Db, guild: GuildId, hunter: UserId, is_on: bool) -> Result<()> {
    let sql = "INSERT INTO discord_members (guild_id, hunter_id, direct_messages)
        SELECT guild_id, id, :is_on FROM users WHERE guild_id = :guild AND id = :hunter FOR KEY SHARE
        ON CONFLICT (guild_id, hunter_id) DO UPDATE SET direct_messages = excluded.direct_messages";
    execute(db, sql, &[("guild", &guild), ("hunter", &hunter), ("is_on", &is_on)])
}

/// Whether the sign-in exists, and was made by its own user.
pub fn is_own_sign_in(db: &mut Db, guild: GuildId, sign_in: CredentialId) -> Result<bool> {
    let sql = "SELECT NOT minted FROM sign_ins WHERE id = :sign_in AND guild_id = :guild";
    Ok(optional(db, sql, &[("guild", &guild), ("sign_in", &sign_in)])?.unwrap_or(false))
}

/// Deletes their settings, and ends their sign-ins except `keep`.
pub fn forget(db: &mut Db, guild: GuildId, hunter: UserId, keep: CredentialId) -> Result<()> {
    let sql = "WITH settings AS (DELETE FROM discord_members WHERE guild_id = :guild AND hunter_id = :hunter)
        DELETE FROM sign_ins WHERE guild_id + 0 = :guild AND user_id = :hunter AND id <> :keep";
    execute(db, sql, &[("guild", &guild), ("hunter", &hunter), ("keep", &keep)])
}

/// Records that the Discord account may be another officer's: they named it, or know the password of whoever did. The
/// hunter's own change does not clear that, since it may be made from that account.
pub fn note_source(db: &mut Db, guild: GuildId, hunter: UserId, by_another: bool) -> Result<()> {
    let sql = "UPDATE users SET discord_from_officer = true
        WHERE guild_id = :guild AND id = :hunter AND (:by_another OR password_from_officer)";
    execute(db, sql, &[("guild", &guild), ("hunter", &hunter), ("by_another", &by_another)])
}

/// Only after the account is unlinked and its sign-ins have ended.
pub fn clear_source(db: &mut Db, guild: GuildId, hunter: UserId) -> Result<()> {
    let sql = "UPDATE users SET discord_from_officer = false WHERE guild_id = :guild AND id = :hunter";
    execute(db, sql, &[("guild", &guild), ("hunter", &hunter)])
}

pub fn is_from_officer(db: &mut Db, guild: GuildId, hunter: UserId) -> Result<bool> {
    let sql = "SELECT discord_from_officer FROM users WHERE guild_id = :guild AND id = :hunter";
    one(db, sql, &[("guild", &guild), ("hunter", &hunter)])
}

/// The officers whose Discord account may be another's.
pub fn officers_linked_by_another(db: &mut Db, guild: GuildId) -> Result<Vec<UserId>> {
    let sql = "SELECT id FROM users WHERE guild_id = :guild AND permissions <> 0 AND discord_from_officer ORDER BY id";
    rows(db, sql, &[("guild", &guild)])
}
