//! Suspending hunters. A suspended player's characters have the flag too, so that no query needs a join to see it.
//!
//! Suspending increments a hunter's version, so a concurrent take fails its optimistic lock and retries.

use crate::{
    domain::{
        event::HunterRef,
        types::{
            ids::{GuildId, OfferId, UserId},
            text::{ExternalId, Name},
        },
    },
    store::{
        Db, Result,
        db::statement::{execute, rows},
    },
};

fn into_refs(found: Vec<(UserId, Name, Option<ExternalId>)>) -> Vec<HunterRef> {
    found.into_iter().map(|(id, name, external_id)| HunterRef { id, name, external_id }).collect()
}

/// A character who was suspended with their player now stays so without them.
pub fn suspend(db: &mut Db, guild: GuildId, hunter: UserId) -> Result<()> {
    let sql = "UPDATE users SET suspended = true, suspended_with_player = false, version = version + 1
        WHERE guild_id = :guild AND id = :hunter";
    execute(db, sql, &[("guild", &guild), ("hunter", &hunter)])
}

const SUSPEND_CHARACTERS: &str = "
    UPDATE users SET suspended = true, suspended_with_player = true, version = version + 1
    WHERE guild_id + 0 = :guild AND NOT suspended
        AND player_id = ANY (ARRAY(SELECT id FROM users WHERE guild_id = :guild AND suspended))
    RETURNING id, name, external_id";

/// Suspends the characters of every suspended player, and returns those who were not suspended yet.
pub fn suspend_characters(db: &mut Db, guild: GuildId) -> Result<Vec<HunterRef>> {
    rows(db, SUSPEND_CHARACTERS, &[("guild", &guild)]).map(into_refs)
}

const REINSTATE: &str = "
    UPDATE users SET suspended = false, suspended_with_player = false
    WHERE guild_id = :guild AND suspended AND (id = :hunter OR (player_id = :hunter AND suspended_with_player))
    RETURNING id, name, external_id";

/// Returns the hunter and the characters who return with them.
pub fn reinstate(db: &mut Db, guild: GuildId, hunter: UserId) -> Result<Vec<HunterRef>> {
    rows(db, REINSTATE, &[("guild", &guild), ("hunter", &hunter)]).map(into_refs)
}

pub fn end_sign_ins(db: &mut Db, guild: GuildId, hunter: UserId) -> Result<()> {
    let sql = "DELETE FROM sign_ins WHERE guild_id = :guild AND user_id = :hunter";
    execute(db, sql, &[("guild", &guild), ("hunter", &hunter)])
}

/// Those that they have sent or received, by id.
pub fn offers_of(db: &mut Db, guild: GuildId, hunter: UserId) -> Result<Vec<OfferId>> {
    let sql = "SELECT id FROM offers WHERE guild_id = :guild AND from_id = :hunter
        UNION ALL SELECT id FROM offers WHERE guild_id = :guild AND to_id = :hunter";
    let mut offers: Vec<OfferId> = rows(db, sql, &[("guild", &guild), ("hunter", &hunter)])?;
    offers.sort();
    Ok(offers)
}
