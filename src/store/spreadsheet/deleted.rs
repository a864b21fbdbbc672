//! The usernames of deleted hunters.

use std::collections::HashSet;

use crate::{
    domain::types::ids::{GuildId, UserId},
    store::{
        Db, Result,
        db::statement::{execute, rows},
    },
};

/// For a hunter who is about to be deleted.
pub fn remember(db: &mut Db, guild: GuildId, hunter: UserId) -> Result<()> {
    let sql = "INSERT INTO deleted_usernames (guild_id, hunter_id, player_id, username_key)
        SELECT guild_id, id, player_id, username_key FROM users WHERE guild_id = :guild AND id = :hunter
        ON CONFLICT DO NOTHING";
    execute(db, sql, &[("guild", &guild), ("hunter", &hunter)])
}

/// Those of these keys that a deleted hunter's username had.
pub fn among(db: &mut Db, guild: GuildId, keys: &Vec<String>) -> Result<HashSet<String>> {
    let sql = "SELECT wanted FROM unnest(:keys) wanted,
        LATERAL (SELECT FROM deleted_usernames WHERE guild_id = :guild AND username_key = wanted LIMIT 1) found";
    Ok(rows::<String>(db, sql, &[("guild", &guild), ("keys", keys)])?.into_iter().collect())
}
