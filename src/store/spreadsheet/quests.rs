//! Quests in bulk.

use std::collections::{BTreeSet, HashMap};

use diesel::prelude::*;

use super::each;
use crate::{
    domain::{
        guild::rulebook::Rules,
        quest::{Quest, QuestDefinition},
        types::{
            ids::{GuildId, QuestId},
            text::ExternalId,
        },
    },
    spreadsheet::quests::ExportedQuest,
    store::{
        Db, Result,
        db::statement::{columns, one, rows},
        quest::{DefinitionRow, QuestRow, into_quests, window},
        schema::quests,
    },
};

const BY_EXTERNAL_IDS: &str = "
    SELECT :quest_columns
    FROM unnest(:external_ids) wanted,
        LATERAL (SELECT * FROM quests WHERE guild_id = :guild AND external_id = wanted OFFSET 0) quests";

pub fn find(db: &mut Db, guild: GuildId, rules: &Rules, external_ids: &Vec<ExternalId>) -> Result<Vec<Quest>> {
    into_quests(
        rows::<QuestRow>(
            db,
            BY_EXTERNAL_IDS,
            &[("quest_columns", &columns::<QuestRow>()), ("guild", &guild), ("external_ids", external_ids)],
        )?,
        db,
        guild,
        rules,
    )
}

const IDS: &str = "
    SELECT wanted, quest.id, quest.run_of IS NOT NULL
    FROM unnest(:external_ids) wanted,
        LATERAL (SELECT id, run_of FROM quests WHERE guild_id = :guild AND external_id = wanted OFFSET 0) quest";

/// Those that exist, each with whether it is a run.
pub fn ids_of(db: &mut Db, guild: GuildId, external_ids: Vec<&String>) -> Result<Vec<(ExternalId, QuestId, bool)>> {
    rows(db, IDS, &[("guild", &guild), ("external_ids", &external_ids)])
}

/// The external ids of the quests, other than runs, whose titles have these search keys. It reads all the guild's
/// quests once: an index would cost every take, for the sake of an import.
pub fn titled(db: &mut Db, guild: GuildId, keys: &BTreeSet<String>) -> Result<Vec<ExternalId>> {
    if keys.is_empty() {
        return Ok(Vec::new());
    }
    rows(db, include_str!("quests/titled.sql"), &[("guild", &guild), ("keys", &Vec::from_iter(keys))])
}

const EXTERNAL_IDS: &str = "
    SELECT wanted, (SELECT external_id FROM quests WHERE guild_id = :guild AND id = wanted) FROM unnest(:quests)
        wanted";

/// The external ids of the quests that these require. A completed quest may require one that is gone.
pub fn required_by<'q>(
    db: &mut Db,
    guild: GuildId,
    quests: impl Iterator<Item = &'q Quest>,
) -> Result<HashMap<QuestId, ExternalId>> {
    let required = Vec::from_iter(quests.flat_map(|quest| quest.options().requires.iter().copied()));
    external_ids_of(db, guild, &required)
}

/// Of those that exist.
pub fn external_ids_of(db: &mut Db, guild: GuildId, quests: &Vec<QuestId>) -> Result<HashMap<QuestId, ExternalId>> {
    let found: Vec<(QuestId, Option<ExternalId>)> = rows(db, EXTERNAL_IDS, &[("guild", &guild), ("quests", quests)])?;
    Ok(found.into_iter().filter_map(|(id, name)| Some((id, name?))).collect())
}

/// Adds the related data that their export rows show.
pub fn for_export(db: &mut Db, guild: GuildId, quests: Vec<Quest>) -> Result<Vec<ExportedQuest>> {
    let names = required_by(db, guild, quests.iter())?;
    let exported = |quest: Quest| ExportedQuest {
        requires: quest.options().requires.iter().filter_map(|id| names.get(id).cloned()).collect(),
        quest,
    };
    Ok(quests.into_iter().map(exported).collect())
}

const LOCK_UNCHANGED: &str = "
    SELECT count(*) = cardinality(:ids)
    FROM (SELECT * FROM unnest(:ids, :versions) AS read (id, version) ORDER BY id) was,
        LATERAL (SELECT version FROM quests WHERE guild_id = :guild AND id = was.id FOR NO KEY UPDATE) quest
    WHERE quest.version = was.version";

/// Locks the quests, and returns whether all are still as they were read.
pub fn lock_unchanged(db: &mut Db, guild: GuildId, edits: &[(&Quest, &QuestDefinition)]) -> Result<bool> {
    let ids = each(edits, |(quest, _)| quest.id);
    let versions = each(edits, |(quest, _)| quest.version);
    one(db, LOCK_UNCHANGED, &[("guild", &guild), ("ids", &ids), ("versions", &versions)])
}

/// Returns their ids, which increase in the order given.
pub fn insert(db: &mut Db, guild: GuildId, definitions: &[&QuestDefinition]) -> Result<Vec<QuestId>> {
    let rows = each(definitions, |definition| (quests::guild_id.eq(guild.0), DefinitionRow::from(*definition)));
    let mut ids: Vec<QuestId> =
        diesel::insert_into(quests::table).values(rows).returning(quests::id).get_results(db)?;
    ids.sort_unstable();
    Ok(ids)
}

/// The quests must be locked.
pub fn update(db: &mut Db, guild: GuildId, edits: &[(QuestId, &QuestDefinition)]) -> Result<()> {
    if edits.is_empty() {
        return Ok(());
    }
    let rows = each(edits, |(id, definition)| {
        (quests::guild_id.eq(guild.0), quests::id.eq(id.0), DefinitionRow::from(*definition))
    });
    window::keeping_due(db, guild, each(edits, |(id, _)| *id), |db| {
        diesel::insert_into(quests::table)
            .values(rows)
            .on_conflict((quests::guild_id, quests::id))
            .do_update()
            .set(DefinitionRow::from_excluded())
            .execute(db)?;
        Ok(())
    })
}

pub fn analyze(db: &mut Db, rows_written: usize) -> Result<()> {
    super::analyze(db, &["quests"], rows_written)
}
