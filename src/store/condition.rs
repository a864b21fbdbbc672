//! Standing quests and chains: the quests that have conditions, and the history that those ask about.

use std::collections::BTreeMap;

use chrono::{DateTime, Utc};
use diesel::prelude::*;

use super::{
    Db, Result,
    batch::{rows_for, same_rows},
    column::array_text,
    expression::plus_zero,
    page::{Key, Page, Window},
    schema::deeds,
    statement::{execute, one, optional, rows},
    transaction::{self, LockSpace},
};
use crate::rules::{
    extras::Repeat,
    history::{HeldRun, History, PastTimeZones, Record},
    ids::{GuildId, QuestId, UserId, Version},
    money::Coppers,
    progress::QuestState,
    quest::Quest,
    rulebook::{Rank, Rules},
    taking::Prospect,
    text::Name,
};

/// The history of these hunters, at one moment: as far as one quest asks about it, or else all of it.
pub fn history(db: &mut Db, guild: GuildId, rules: &Rules, hunters: &[UserId], of: Option<&Quest>) -> Result<History> {
    type Row = (
        (DateTime<Utc>, Option<String>),
        (UserId, Version),
        (Vec<QuestId>, Vec<DateTime<Utc>>),
        (Vec<QuestId>, Vec<QuestState>, Vec<DateTime<Utc>>),
    );
    let quests = of.map(|quest| array_text(quest.extras().requires.iter().chain([&quest.id])));
    let found: Vec<Row> = rows_for(
        db,
        include_str!("condition/history.sql"),
        &[("guild", &guild)],
        &[("hunters", &array_text(hunters)), ("quests", &quests)],
    )?;
    let (now, past) = found.first().map(|(shared, ..)| shared.clone()).unwrap_or_default();
    let past = past.as_deref().map(serde_json::from_str::<PastTimeZones>).transpose();
    let past = past.map_err(|error| diesel::result::Error::DeserializationError(error.into()))?.unwrap_or_default();
    let records = found.into_iter().map(|(_, (hunter, version), (done, times), (standing, states, takes)): Row| {
        let runs =
            standing.into_iter().zip(states).zip(takes).map(|((of, state), taken_at)| HeldRun { of, state, taken_at });
        (hunter, Record { version, deeds: done.into_iter().zip(times).collect(), runs: runs.collect() })
    });
    Ok(History::new(records.collect(), now, rules, &past))
}

/// The whole history of those who hold a quest.
pub fn history_of_holders(db: &mut Db, guild: GuildId, quest: &Quest) -> Result<History> {
    history(db, guild, &quest.rules, &Vec::from_iter(quest.progress.hunters.iter().map(|goer| goer.id)), None)
}

/// The conditional quests of these ranks that are on the board and have no seats, best paid first.
pub fn prospects(db: &mut Db, guild: GuildId, ranks: &[Rank], window: Window) -> Result<Page<Prospect>> {
    type Row = (QuestId, i64, Coppers, Option<Repeat>, Option<Vec<QuestId>>);
    let found: Vec<Row> = same_rows(
        db,
        include_str!("condition/prospects.sql"),
        &[
            ("guild", &guild),
            ("tiers", &Vec::from_iter(ranks.iter().map(|rank| rank.tier))),
            ("below", &window.below_score()),
            ("after", &window.after_id()),
            ("rows", &window.rows()),
        ],
    )?;
    let prospects = found.into_iter().filter_map(|(id, tier, reward, repeat, requires)| {
        let rank = ranks.iter().find(|rank| rank.tier == tier)?.clone();
        Some(Prospect { id, rank, reward, repeat, requires: requires.unwrap_or_default() })
    });
    Ok(window.page(prospects.collect(), |prospect| Key { score: prospect.reward.0, id: prospect.id.0 }))
}

/// The run of a standing quest that a hunter has taken, alone or with their party. One that is overdue counts only
/// if they have no other.
pub fn taken_run(db: &mut Db, guild: GuildId, hunter: UserId, standing: QuestId) -> Result<Option<QuestId>> {
    one(db, include_str!("condition/taken_run.sql"), &[("guild", &guild), ("hunter", &hunter), ("quest", &standing)])
}

/// Drawn beforehand, since a new run's event and the answer that is kept with it name it.
pub fn next_run_id(db: &mut Db) -> Result<QuestId> {
    one(db, "SELECT nextval('quests_id_seq')", &[])
}

/// Lets one transaction at a time post conditions in a guild, so that no two make a circle or pass the limit together.
pub fn lock(db: &mut Db, guild: GuildId) -> Result<()> {
    transaction::advisory_lock(db, LockSpace::Conditions, guild.0)
}

/// Of those on the board.
pub fn count(db: &mut Db, guild: GuildId) -> Result<i64> {
    one(db, include_str!("condition/count.sql"), &[("guild", &guild)])
}

pub fn titles(db: &mut Db, guild: GuildId, quests: &[QuestId]) -> Result<BTreeMap<QuestId, Name>> {
    let found: Vec<(QuestId, Name)> =
        rows(db, include_str!("condition/titles.sql"), &[("guild", &guild), ("quests", &quests.to_vec())])?;
    Ok(found.into_iter().collect())
}

/// Keeps these quests from being deleted, and gives those that exist, each with whether it is a run.
pub fn hold(db: &mut Db, guild: GuildId, quests: &[QuestId]) -> Result<BTreeMap<QuestId, bool>> {
    let found: Vec<(QuestId, bool)> =
        rows(db, include_str!("condition/hold.sql"), &[("guild", &guild), ("quests", &quests.to_vec())])?;
    Ok(found.into_iter().collect())
}

/// Makes completing it a deed, also for those who already have.
pub fn mark_required(db: &mut Db, guild: GuildId, quest: QuestId) -> Result<()> {
    execute(db, include_str!("condition/mark_required.sql"), &[("guild", &guild), ("quest", &quest)])
}

/// What these quests require, and what those require in turn.
pub fn chains(db: &mut Db, guild: GuildId, from: &[QuestId]) -> Result<BTreeMap<QuestId, Vec<QuestId>>> {
    let found: Vec<(QuestId, Vec<QuestId>)> =
        rows(db, include_str!("condition/chains.sql"), &[("guild", &guild), ("quests", &from.to_vec())])?;
    Ok(found.into_iter().collect())
}

/// The title of an available or held quest that requires this one.
pub fn requiring(db: &mut Db, guild: GuildId, quest: QuestId) -> Result<Option<Name>> {
    optional(db, include_str!("condition/requiring.sql"), &[("guild", &guild), ("quest", &quest)])
}

/// For a quest that is gone, and about which nothing can ask again.
pub fn forget(db: &mut Db, guild: GuildId, quest: QuestId) -> Result<()> {
    let of_it = plus_zero(deeds::quest_id).eq(quest.0).and(deeds::guild_id.eq(guild.0));
    diesel::delete(deeds::table.filter(of_it)).execute(db)?;
    Ok(())
}
