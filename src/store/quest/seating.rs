//! Fair seating, and when players last played.

use diesel::prelude::*;

use crate::{
    domain::{
        quest::{seating::LastPlayed, sign_up::SignUps},
        types::ids::{GuildId, QuestId, UserId},
    },
    store::{
        Db, Result,
        db::statement::{execute, optional, rows},
        schema::quests,
    },
};

/// A session was played when it was started, or at its `starts_at` if it was entered later than that.
const LAST_PLAYED: &str = "
    SELECT coalesce((SELECT player_id FROM users WHERE guild_id = :guild AND id = hunter), hunter), max(played_at)
    FROM (
        SELECT hunter, max(least(taken_at, (options::json ->> 'starts_at')::timestamptz)) AS played_at
        FROM unnest('{taken,submitted,completed}'::text[]) wanted, LATERAL (
            SELECT hunter_ids, taken_at, options FROM quests
            WHERE guild_id + 0 = :guild AND state = wanted AND session_at IS NOT NULL OFFSET 0
        ) played, unnest(hunter_ids) hunter
        GROUP BY hunter
    ) by_hunter
    GROUP BY 1";

/// It is read from the sessions themselves, so it follows every correction, and costs a guild without them nothing.
pub fn last_played(db: &mut Db, guild: GuildId) -> Result<LastPlayed> {
    let found: Vec<(UserId, chrono::DateTime<chrono::Utc>)> = rows(db, LAST_PLAYED, &[("guild", &guild)])?;
    Ok(LastPlayed(found.into_iter().collect()))
}

const ARRIVALS: &str = "SELECT hunter_id FROM sign_ups WHERE guild_id = :guild AND quest_id = :quest ORDER BY id";

pub fn arrivals(db: &mut Db, guild: GuildId, quest: QuestId) -> Result<Vec<UserId>> {
    rows(db, ARRIVALS, &[("guild", &guild), ("quest", &quest)])
}

const REORDER: &str = "
    UPDATE sign_ups
    SET place = (
        SELECT array_agg(id ORDER BY id) FROM sign_ups WHERE guild_id = :guild AND quest_id = :quest
    )[array_position(:hunters, hunter_id)]
    WHERE guild_id + 0 = :guild AND quest_id = :quest";

/// Stores the list's order and the number of seats given. The quest must be locked.
pub fn save(db: &mut Db, guild: GuildId, sign_ups: &SignUps) -> Result<()> {
    let quest = &sign_ups.quest;
    execute(db, REORDER, &[("guild", &guild), ("quest", &quest.id), ("hunters", &sign_ups.order())])?;
    set_seats_given(db, guild, quest.id, quest.seats_given)
}

/// Increments the quest's version, so a concurrent start fails its optimistic lock and retries.
pub fn set_seats_given(db: &mut Db, guild: GuildId, quest: QuestId, seats: Option<i64>) -> Result<()> {
    diesel::update(quests::table.find((guild.0, quest.0)))
        .set((quests::seats_given.eq(seats), quests::version.eq(quests::version + 1)))
        .execute(db)?;
    Ok(())
}

/// Skips locked quests and guilds whose rulebook is being changed, so that they do not block the rest.
const DUE: &str = "
    SELECT guild_id, id FROM quests
    WHERE seating_at <= statement_timestamp() AND seats_given IS NULL AND state = 'available'
        AND pg_try_advisory_xact_lock_shared(-guild_id)
    ORDER BY seating_at LIMIT :rows
    FOR NO KEY UPDATE SKIP LOCKED";

/// Sessions of every guild whose time for seating has come.
pub fn due(db: &mut Db, limit: i64) -> Result<Vec<(GuildId, QuestId)>> {
    rows(db, DUE, &[("rows", &limit)])
}

const LOCK_IF_DUE: &str = "
    SELECT id FROM quests
    WHERE guild_id = :guild AND id = :quest
        AND (seating_at <= statement_timestamp() AND seats_given IS NULL AND state = 'available') IS TRUE
    FOR NO KEY UPDATE";

/// False if the session has since been seated, postponed, started or cancelled.
pub fn lock_if_due(db: &mut Db, guild: GuildId, quest: QuestId) -> Result<bool> {
    let locked: Option<QuestId> = optional(db, LOCK_IF_DUE, &[("guild", &guild), ("quest", &quest)])?;
    Ok(locked.is_some())
}
