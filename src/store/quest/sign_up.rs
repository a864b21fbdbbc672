//! Sign-ups, and the reminder before a session. Whoever changes a quest's sign-ups must have locked the quest.

use diesel::prelude::*;

use crate::{
    domain::{
        quest::{Quest, sign_up::SignUps},
        types::{
            ids::{GuildId, QuestId, UserId},
            value::count,
        },
    },
    store::{
        Db, Result,
        db::statement::{columns, execute, optional, rows},
        people::hunter::HunterRow,
        schema::sign_ups,
    },
};

const OF_QUEST: &str = "
    SELECT :hunter_columns, sign_ups.id
    FROM sign_ups, LATERAL (SELECT * FROM users WHERE guild_id = :guild AND id = sign_ups.hunter_id OFFSET 0) users
    WHERE sign_ups.guild_id = :guild AND sign_ups.quest_id = :quest
    ORDER BY sign_ups.id";

/// Also returns each sign-up's id, which increases in order of arrival and serves as the cursor.
pub fn numbered(db: &mut Db, guild: GuildId, quest: Quest) -> Result<(SignUps, Vec<i64>)> {
    let found: Vec<(HunterRow, i64)> =
        rows(db, OF_QUEST, &[("hunter_columns", &columns::<HunterRow>()), ("guild", &guild), ("quest", &quest.id)])?;
    let (hunters, numbers) = found.into_iter().map(|(row, number)| (row.with_rules(&quest.rules), number)).unzip();
    Ok((SignUps { quest, hunters }, numbers))
}

pub fn of(db: &mut Db, guild: GuildId, quest: Quest) -> Result<SignUps> {
    Ok(numbered(db, guild, quest)?.0)
}

pub fn add(db: &mut Db, guild: GuildId, quest: QuestId, hunter: UserId) -> Result<()> {
    let row = (sign_ups::guild_id.eq(guild.0), sign_ups::quest_id.eq(quest.0), sign_ups::hunter_id.eq(hunter.0));
    diesel::insert_into(sign_ups::table).values(row).execute(db)?;
    recount(db, guild, quest, 1)
}

const REMOVE: &str = "
    DELETE FROM sign_ups WHERE guild_id + 0 = :guild AND quest_id = :quest AND hunter_id = coalesce(:hunter,
        hunter_id) RETURNING id";

/// Removes one hunter's sign-up, or all of them.
pub fn remove(db: &mut Db, guild: GuildId, quest: QuestId, hunter: Option<UserId>) -> Result<()> {
    let removed: Vec<i64> = rows(db, REMOVE, &[("guild", &guild), ("quest", &quest), ("hunter", &hunter)])?;
    recount(db, guild, quest, -count(&removed))
}

const RECOUNT: &str = "
    UPDATE quests SET signed_up = signed_up + :change, version = version + 1 WHERE guild_id = :guild AND id = :quest";

/// Increments the quest's version, so a concurrent start fails its optimistic lock and retries.
fn recount(db: &mut Db, guild: GuildId, quest: QuestId, change: i64) -> Result<()> {
    execute(db, RECOUNT, &[("guild", &guild), ("quest", &quest), ("change", &change)])
}

/// Every quest that they signed up for, in any state, by id.
pub fn quests_of(db: &mut Db, guild: GuildId, hunter: UserId) -> Result<Vec<QuestId>> {
    let theirs = sign_ups::table.filter(sign_ups::guild_id.eq(guild.0).and(sign_ups::hunter_id.eq(hunter.0)));
    let mut found: Vec<QuestId> = theirs.select(sign_ups::quest_id).load(db)?;
    found.sort();
    Ok(found)
}

/// Skips locked quests and guilds whose rulebook is being changed, so that they do not block the rest.
const STARTING: &str = "
    SELECT guild_id, id FROM quests
    WHERE session_at IS DISTINCT FROM announced_for AND state = ANY ('{available,taken}')
        AND session_at > (extract(epoch FROM statement_timestamp()) * 1000000)::bigint
        AND session_at <= (extract(epoch FROM statement_timestamp() + interval '1 hour') * 1000000)::bigint
        AND pg_try_advisory_xact_lock_shared(-guild_id)
    ORDER BY session_at LIMIT :rows
    FOR NO KEY UPDATE SKIP LOCKED";

/// Quests of every guild that start within the hour, and have not been announced.
pub fn starting(db: &mut Db, limit: i64) -> Result<Vec<(GuildId, QuestId)>> {
    rows(db, STARTING, &[("rows", &limit)])
}

const CLAIM_ANNOUNCEMENT: &str = "
    UPDATE quests SET announced_for = session_at
    WHERE guild_id = :guild AND id = :quest AND session_at IS DISTINCT FROM announced_for
        AND (session_at <= extract(epoch FROM statement_timestamp() + interval '1 hour') * 1000000) IS TRUE
    RETURNING id";

/// Locks the quest and marks it as announced. False if another server did so first, or the quest was postponed.
pub fn claim_announcement(db: &mut Db, guild: GuildId, quest: QuestId) -> Result<bool> {
    let claimed: Option<QuestId> = optional(db, CLAIM_ANNOUNCEMENT, &[("guild", &guild), ("quest", &quest)])?;
    Ok(claimed.is_some())
}
