//! Sign-ups, and the reminder before a session. Whoever changes a quest's sign-ups must have locked the quest.

use diesel::prelude::*;

use super::{
    Db, Result,
    hunter::HunterRow,
    schema::sign_ups,
    statement::{columns, execute, optional, rows},
};
use crate::rules::{
    ids::{GuildId, QuestId, UserId},
    quest::Quest,
    sign_up::SignUps,
    value::count,
};

/// Also gives the number of each sign-up, which rises in their order and stays when others leave.
pub fn numbered(db: &mut Db, guild: GuildId, quest: Quest) -> Result<(SignUps, Vec<i64>)> {
    let found: Vec<(HunterRow, i64)> = rows(
        db,
        include_str!("sign_up/of_quest.sql"),
        &[("hunter_columns", &columns::<HunterRow>()), ("guild", &guild), ("quest", &quest.id)],
    )?;
    let (hunters, numbers) = found.into_iter().map(|(row, number)| (row.under(&quest.rules), number)).unzip();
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

/// One hunter's, or else all.
pub fn remove(db: &mut Db, guild: GuildId, quest: QuestId, hunter: Option<UserId>) -> Result<()> {
    let removed: Vec<i64> =
        rows(db, include_str!("sign_up/remove.sql"), &[("guild", &guild), ("quest", &quest), ("hunter", &hunter)])?;
    recount(db, guild, quest, -count(&removed))
}

/// The version moves on, so that a start which has read who is seated is decided again.
fn recount(db: &mut Db, guild: GuildId, quest: QuestId, change: i64) -> Result<()> {
    execute(db, include_str!("sign_up/recount.sql"), &[("guild", &guild), ("quest", &quest), ("change", &change)])
}

/// Every quest that they signed up for, in any state, by id.
pub fn quests_of(db: &mut Db, guild: GuildId, hunter: UserId) -> Result<Vec<QuestId>> {
    let theirs = sign_ups::table.filter(sign_ups::guild_id.eq(guild.0).and(sign_ups::hunter_id.eq(hunter.0)));
    let mut found: Vec<QuestId> = theirs.select(sign_ups::quest_id).load(db)?;
    found.sort();
    Ok(found)
}

/// Quests of every guild that start within the hour, and have not been announced.
pub fn starting(db: &mut Db, limit: i64) -> Result<Vec<(GuildId, QuestId)>> {
    rows(db, include_str!("sign_up/starting.sql"), &[("rows", &limit)])
}

/// Locks the quest. False if another server came first, or if the quest has been put off meanwhile.
pub fn claim_announcement(db: &mut Db, guild: GuildId, quest: QuestId) -> Result<bool> {
    let claimed: Option<QuestId> =
        optional(db, include_str!("sign_up/claim_announcement.sql"), &[("guild", &guild), ("quest", &quest)])?;
    Ok(claimed.is_some())
}
