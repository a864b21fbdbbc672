//! Sign-ups. Whoever changes a quest's sign-ups must have locked the quest.

use diesel::prelude::*;

use super::{QuestRow, UNDATED, into_quests};
use crate::{
    domain::{
        guild::rulebook::Rules,
        quest::{
            Quest,
            sign_up::{PlayerSignUp, SignUps},
            state::{Participant, QuestState},
        },
        types::{
            ids::{GuildId, QuestId, UserId},
            text::Name,
            value::count,
        },
    },
    store::{
        Db, Result,
        db::statement::{columns, execute, rows},
        people::hunter::HunterRow,
        schema::sign_ups,
    },
};

const OF_QUEST: &str = "
    SELECT :hunter_columns, coalesce(sign_ups.place, sign_ups.id)
    FROM sign_ups, LATERAL (SELECT * FROM users WHERE guild_id = :guild AND id = sign_ups.hunter_id OFFSET 0) users
    WHERE sign_ups.guild_id + 0 = :guild AND sign_ups.quest_id = :quest
    ORDER BY coalesce(sign_ups.place, sign_ups.id)";

/// Also returns a number for each, which increases along the list and serves as the cursor.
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

const OF_PLAYER: &str = "
    SELECT hunter.id, hunter.name,
        (
            SELECT count(*) FROM sign_ups ahead
            WHERE guild_id + 0 = :guild AND quest_id = own.quest_id
                AND coalesce(place, id) <= coalesce(own.place, own.id)
        ),
        :quest_columns
    FROM (
        SELECT id, name FROM users WHERE guild_id = :guild AND id = :player
        UNION ALL
        SELECT id, name FROM users WHERE guild_id = :guild AND player_id = :player
    ) hunter,
    LATERAL (SELECT * FROM sign_ups WHERE guild_id = :guild AND hunter_id = hunter.id) own,
    LATERAL (SELECT * FROM quests WHERE guild_id = :guild AND id = own.quest_id OFFSET 0) quests
    WHERE state = ANY (:states) AND session_at < :undated
    ORDER BY session_at DESC LIMIT :rows";

/// The sign-ups of a player and their characters for dated sessions in these states, latest first.
pub fn of_player(
    db: &mut Db,
    guild: GuildId,
    rules: &Rules,
    player: UserId,
    states: &[QuestState],
    limit: i64,
) -> Result<Vec<PlayerSignUp>> {
    let found: Vec<(UserId, Name, i64, QuestRow)> = rows(
        db,
        OF_PLAYER,
        &[
            ("quest_columns", &columns::<QuestRow>()),
            ("guild", &guild),
            ("player", &player),
            ("states", &states.to_vec()),
            ("undated", &UNDATED),
            ("rows", &limit),
        ],
    )?;
    let (places, quests): (Vec<_>, Vec<_>) =
        found.into_iter().map(|(id, name, position, quest)| ((Participant { id, name }, position), quest)).unzip();
    let sign_ups = into_quests(quests, db, guild, rules)?.into_iter().zip(places);
    Ok(sign_ups.map(|(quest, (hunter, position))| PlayerSignUp { quest, hunter, position }).collect())
}
