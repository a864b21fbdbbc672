//! Queries for conditional quests (repeatable, or with prerequisites) and for the history that they depend on.

use std::collections::BTreeMap;

use chrono::{DateTime, Utc};
use diesel::prelude::*;

use super::Category;
use crate::{
    domain::{
        economy::money::Coppers,
        guild::rulebook::{Rank, Rules},
        people::hunter::HunterKey,
        quest::{
            Quest,
            eligibility::ConditionalQuest,
            history::{HeldRun, History, HunterHistory, PastTimeZones},
            options::Repeat,
            state::QuestState,
        },
        types::{
            ids::{GuildId, QuestId, UserId, Version},
            text::Name,
        },
    },
    store::{
        Db, Result,
        db::{
            batch::{key_column, rows_for_each},
            column::array_text,
            expression::plus_zero,
            page::{Key, Page, Window},
            statement::{execute, one, optional, rows},
            transaction::{self, LockSpace},
        },
        schema::last_completions,
        scope::Scope,
    },
};

/// Whose history to read: the part that the quest `of` depends on, or else all of it.
pub struct HistoryKey<'a> {
    pub scope: Scope<'a>,
    pub hunters: Vec<UserId>,
    pub of: Option<&'a Quest>,
}

type HistoryRow = (
    (DateTime<Utc>, Option<String>),
    (UserId, Version),
    (Vec<QuestId>, Vec<DateTime<Utc>>),
    (Vec<QuestId>, Vec<QuestState>, Vec<DateTime<Utc>>),
);

/// A snapshot for each key, in order.
pub fn histories(db: &mut Db, keys: &[HistoryKey]) -> Result<Vec<History>> {
    let needed = |quest: &Quest| array_text(quest.options().requires.iter().chain([&quest.id]));
    let found: Vec<Vec<HistoryRow>> = rows_for_each(
        db,
        include_str!("conditions/history.sql"),
        &[],
        &[
            ("guild", &key_column(keys, |key| key.scope.guild)),
            ("hunters", &key_column(keys, |key| array_text(&key.hunters))),
            ("quests", &key_column(keys, |key| key.of.map(needed))),
        ],
        keys.len(),
    )?;
    keys.iter().zip(found).map(|(key, rows)| into_history(rows, key.scope.rules)).collect()
}

fn into_history(rows: Vec<HistoryRow>, rules: &Rules) -> Result<History> {
    let (now, past) = rows.first().map(|(shared, ..)| shared.clone()).unwrap_or_default();
    let past = past.as_deref().map(serde_json::from_str::<PastTimeZones>).transpose()?.unwrap_or_default();
    let records = rows.into_iter().map(|(_, (hunter, version), (done, times), (repeatable, states, takes))| {
        let runs = repeatable.into_iter().zip(states).zip(takes).map(|((of, state), taken_at)| HeldRun {
            of,
            state,
            taken_at,
        });
        (hunter, HunterHistory { version, completions: done.into_iter().zip(times).collect(), runs: runs.collect() })
    });
    Ok(History::new(records.collect(), now, rules, &past))
}

/// As `histories`, for one key.
pub fn history(db: &mut Db, guild: GuildId, rules: &Rules, hunters: &[UserId], of: Option<&Quest>) -> Result<History> {
    let key = HistoryKey { scope: Scope { guild, rules }, hunters: hunters.to_vec(), of };
    Ok(histories(db, &[key])?.pop().unwrap_or_default())
}

/// The whole history of those who hold a quest.
pub fn history_of_holders(db: &mut Db, guild: GuildId, quest: &Quest) -> Result<History> {
    history(
        db,
        guild,
        &quest.rules,
        &Vec::from_iter(quest.lifecycle.hunters.iter().map(|participant| participant.id)),
        None,
    )
}

const CONDITIONAL_QUESTS: &str = "
    SELECT id, tier, reward, repeat, requires FROM quests
    WHERE guild_id = :guild AND state = 'available' AND category = :conditional AND tier = ANY (:tiers) AND (-reward, id) > (-:below, :after)
        AND :is_open
    ORDER BY reward DESC, id LIMIT :rows";

/// The conditional quests of these ranks that are on the board and have no seats, best paid first.
pub fn conditional_quests(
    db: &mut Db,
    guild: GuildId,
    ranks: &[Rank],
    window: Window,
) -> Result<Page<ConditionalQuest>> {
    type Row = (QuestId, i64, Coppers, Option<Repeat>, Option<Vec<QuestId>>);
    let found: Vec<Row> = rows(
        db,
        CONDITIONAL_QUESTS,
        &[
            ("guild", &guild),
            ("conditional", &Category::Conditional),
            ("tiers", &Vec::from_iter(ranks.iter().map(|rank| rank.tier))),
            ("is_open", &super::window::OnlyOpen(true)),
            ("below", &window.below_score()),
            ("after", &window.after_id()),
            ("rows", &window.rows()),
        ],
    )?;
    let conditional_quests = found.into_iter().filter_map(|(id, tier, reward, repeat, requires)| {
        let rank = ranks.iter().find(|rank| rank.tier == tier)?.clone();
        Some(ConditionalQuest { id, rank, reward, repeat, requires: requires.unwrap_or_default() })
    });
    Ok(window.page(conditional_quests.collect(), |quest| Key { score: quest.reward.0, id: quest.id.0 }))
}

const TAKEN_RUN: &str = "
    SELECT (array_agg(held.id ORDER BY due_at < statement_timestamp() IS TRUE, held.id)
        FILTER (WHERE run_of = :quest AND state = 'taken'))[1]
    FROM users hunter, LATERAL (
        SELECT id, run_of, state, due_at FROM quests WHERE guild_id = :guild AND hunter_id = hunter.id
        UNION ALL
        SELECT id, run_of, state, due_at FROM quests WHERE guild_id = :guild AND party_id = hunter.party_id
    ) held
    WHERE hunter.guild_id = :guild AND hunter.id = coalesce(:hunter, (
        SELECT hunter_id FROM hunter_external_ids WHERE guild_id = :guild AND external_id = :external_id))";

/// For each hunter and repeatable quest, the run that they have taken, alone or with their party. One that is overdue
/// counts only if they have no other.
pub fn taken_runs(db: &mut Db, keys: &[(GuildId, HunterKey, QuestId)]) -> Result<Vec<Option<QuestId>>> {
    let (hunters, external_ids): (Vec<_>, Vec<_>) = keys.iter().map(|(_, hunter, _)| hunter.either()).unzip();
    let found: Vec<Vec<Option<QuestId>>> = rows_for_each(
        db,
        TAKEN_RUN,
        &[],
        &[
            ("guild", &key_column(keys, |(guild, ..)| *guild)),
            ("quest", &key_column(keys, |(.., quest)| *quest)),
            ("hunter", &hunters),
            ("external_id", &external_ids),
        ],
        keys.len(),
    )?;
    Ok(found.into_iter().map(|mut rows| rows.pop().flatten()).collect())
}

/// Allocated in advance, because a new run's event and stored response contain its id.
pub fn next_run_ids(db: &mut Db, count: i64) -> Result<Vec<QuestId>> {
    if count == 0 {
        return Ok(Vec::new());
    }
    rows(db, "SELECT nextval('quests_id_seq') FROM generate_series(1, :count)", &[("count", &count)])
}

/// Serialises changes to a guild's conditions, so that two transactions cannot together make a cycle or pass the limit.
pub fn lock(db: &mut Db, guild: GuildId) -> Result<()> {
    transaction::advisory_lock(db, LockSpace::Conditions, guild.0)
}

const COUNT: &str = "
    SELECT count(*) FILTER (WHERE repeat IS NOT NULL OR requires IS NOT NULL)
    FROM quests WHERE guild_id + 0 = :guild AND state = 'available' AND category > :plain";

/// The number of available conditional quests.
pub fn count(db: &mut Db, guild: GuildId) -> Result<i64> {
    one(db, COUNT, &[("guild", &guild), ("plain", &Category::Plain)])
}

const TITLES: &str = "
    SELECT quest.*
    FROM unnest(:quests) wanted, LATERAL (
        SELECT id, title FROM quests
        WHERE guild_id = :guild AND id = wanted AND coalesce(opens_at <= statement_timestamp(), true) OFFSET 0
    ) quest";

/// A quest that has yet to open is left out, since its title is not for players.
pub fn titles(db: &mut Db, guild: GuildId, quests: &[QuestId]) -> Result<BTreeMap<QuestId, Name>> {
    let found: Vec<(QuestId, Name)> = rows(db, TITLES, &[("guild", &guild), ("quests", &quests.to_vec())])?;
    Ok(found.into_iter().collect())
}

const HOLD: &str = "
    SELECT quest.* FROM unnest(:quests) wanted,
        LATERAL (SELECT id, run_of IS NOT NULL FROM quests WHERE guild_id = :guild AND id = wanted FOR KEY SHARE)
            quest";

/// Locks these quests against deletion. Returns those that exist, each with whether it is a run.
pub fn hold(db: &mut Db, guild: GuildId, quests: &[QuestId]) -> Result<BTreeMap<QuestId, bool>> {
    let found: Vec<(QuestId, bool)> = rows(db, HOLD, &[("guild", &guild), ("quests", &quests.to_vec())])?;
    Ok(found.into_iter().collect())
}

/// Marks a quest as a prerequisite, so that its completion is recorded, also if it is already completed.
pub fn mark_required(db: &mut Db, guild: GuildId, quest: QuestId) -> Result<()> {
    execute(db, include_str!("conditions/mark_required.sql"), &[("guild", &guild), ("quest", &quest)])
}

const CHAINS: &str = "
    WITH RECURSIVE reached (id) AS (
        SELECT unnest(:quests)
        UNION
        SELECT unnest((SELECT requires FROM quests WHERE guild_id = :guild AND id = reached.id)) FROM reached
    )
    SELECT id, coalesce((SELECT requires FROM quests WHERE guild_id = :guild AND id = reached.id), '{}') FROM reached";

/// What these quests require, and what those require in turn.
pub fn chains(db: &mut Db, guild: GuildId, from: &[QuestId]) -> Result<BTreeMap<QuestId, Vec<QuestId>>> {
    let found: Vec<(QuestId, Vec<QuestId>)> = rows(db, CHAINS, &[("guild", &guild), ("quests", &from.to_vec())])?;
    Ok(found.into_iter().collect())
}

const REQUIRING: &str = "
    SELECT title FROM quests
    WHERE guild_id + 0 = :guild AND options IS NOT NULL AND state <> 'completed' AND state <> 'cancelled'
        AND :quest = ANY (requires)
    LIMIT 1";

/// The title of an available or held quest that requires this one.
pub fn requiring(db: &mut Db, guild: GuildId, quest: QuestId) -> Result<Option<Name>> {
    optional(db, REQUIRING, &[("guild", &guild), ("quest", &quest)])
}

/// Deletes the recorded completions of a deleted quest.
pub fn forget(db: &mut Db, guild: GuildId, quest: QuestId) -> Result<()> {
    let of_it = plus_zero(last_completions::quest_id).eq(quest.0).and(last_completions::guild_id.eq(guild.0));
    diesel::delete(last_completions::table.filter(of_it)).execute(db)?;
    Ok(())
}
