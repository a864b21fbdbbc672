//! Queries for automatic quests and streaks.

use std::collections::BTreeMap;

use chrono::{DateTime, Utc};

use super::{AvailableRow, Category, into_quests, window::OnlyOpen};
use crate::{
    domain::{
        guild::rulebook::Rules,
        quest::{Quest, options::QuestOptions},
        types::ids::{GuildId, QuestId, UserId},
    },
    store::{
        Db, Result,
        db::statement::{columns, rows},
    },
};

const IDS: &str = "
    SELECT id FROM quests
    WHERE guild_id + 0 = :guild AND state = 'available' AND category = :automatic AND (:required IS NULL OR :required = ANY (requires))
        AND :is_open";

/// The guild's automatic quests that are open, or those that require this one, by id.
pub fn ids(db: &mut Db, guild: GuildId, required: Option<QuestId>) -> Result<Vec<QuestId>> {
    let mut found: Vec<QuestId> = rows(
        db,
        IDS,
        &[
            ("guild", &guild),
            ("automatic", &Category::Automatic),
            ("required", &required),
            ("is_open", &OnlyOpen(true)),
        ],
    )?;
    found.sort();
    Ok(found)
}

const BY_IDS: &str = "
    SELECT :available_columns
    FROM unnest(:ids) wanted, LATERAL (SELECT * FROM quests WHERE guild_id = :guild AND id = wanted OFFSET 0) quests
    WHERE state = 'available' AND category = :automatic";

/// Those of these quests that are still automatic.
pub fn find(db: &mut Db, guild: GuildId, rules: &Rules, ids: Vec<QuestId>) -> Result<Vec<Quest>> {
    let found: Vec<AvailableRow> = rows(
        db,
        BY_IDS,
        &[
            ("available_columns", &columns::<AvailableRow>()),
            ("guild", &guild),
            ("automatic", &Category::Automatic),
            ("ids", &ids),
        ],
    )?;
    into_quests(found, db, guild, rules)
}

const OPTIONS: &str = "
    SELECT id, options FROM quests
    WHERE guild_id + 0 = :guild AND state = 'available' AND category > :plain AND (category = :automatic OR repeat = 'always')";

/// The options of the quests that are automatic, or can be repeated without limit.
pub fn options(db: &mut Db, guild: GuildId) -> Result<BTreeMap<QuestId, QuestOptions>> {
    let found: Vec<(QuestId, String)> =
        rows(db, OPTIONS, &[("guild", &guild), ("plain", &Category::Plain), ("automatic", &Category::Automatic)])?;
    found.into_iter().map(|(id, options)| Ok((id, serde_json::from_str(&options)?))).collect()
}

const TAKES: &str = "
    SELECT quest, ARRAY(
        SELECT taken_at FROM quest_hunters WHERE run_of = quest AND hunter_id = :hunter AND guild_id = :guild
        ORDER BY taken_at DESC LIMIT :rows
    )
    FROM unnest(:quests) quest";

/// For each repeatable quest, when the hunter took their completed runs, latest first: at most `most`, or all for `None`.
pub fn takes(
    db: &mut Db,
    guild: GuildId,
    hunter: UserId,
    quests: Vec<QuestId>,
    most: Option<i64>,
) -> Result<Vec<(QuestId, Vec<DateTime<Utc>>)>> {
    rows(db, TAKES, &[("guild", &guild), ("hunter", &hunter), ("quests", &quests), ("rows", &most)])
}
