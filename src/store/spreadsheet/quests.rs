//! Quests in bulk.

use std::collections::{BTreeSet, HashMap};

use diesel::{prelude::*, upsert::excluded};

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
    spreadsheet::export::Posted,
    store::{
        Db, Result,
        db::statement::{columns, one, rows},
        quest::{DefinitionRow, QuestRow, into_quests},
        schema::{quest_extras, quests},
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
    let required = Vec::from_iter(quests.flat_map(|quest| quest.extras().requires.iter().copied()));
    let found: Vec<(QuestId, Option<ExternalId>)> =
        rows(db, EXTERNAL_IDS, &[("guild", &guild), ("quests", &required)])?;
    Ok(found.into_iter().filter_map(|(id, name)| Some((id, name?))).collect())
}

/// Adds what their rows of an export take from other quests.
pub fn posted(db: &mut Db, guild: GuildId, quests: Vec<Quest>) -> Result<Vec<Posted>> {
    let names = required_by(db, guild, quests.iter())?;
    let posted = |quest: Quest| Posted {
        requires: quest.extras().requires.iter().filter_map(|id| names.get(id).cloned()).collect(),
        quest,
    };
    Ok(quests.into_iter().map(posted).collect())
}

const LOCK_UNCHANGED: &str = "
    SELECT count(*) = cardinality(:ids)
    FROM (SELECT * FROM unnest(:ids, :versions) AS read (id, version) ORDER BY id) was,
        LATERAL (SELECT version FROM quests WHERE guild_id = :guild AND id = was.id FOR NO KEY UPDATE) quest
    WHERE quest.version = was.version";

/// Locks the quests, and tells whether all are still as they were read.
pub fn lock_unchanged(db: &mut Db, guild: GuildId, edits: &[(&Quest, &QuestDefinition)]) -> Result<bool> {
    let (ids, versions) = (each(edits, |(quest, _)| quest.id), each(edits, |(quest, _)| quest.version));
    one(db, LOCK_UNCHANGED, &[("guild", &guild), ("ids", &ids), ("versions", &versions)])
}

/// Gives their ids, which rise in the order given.
pub fn insert(db: &mut Db, guild: GuildId, notices: &[&QuestDefinition]) -> Result<Vec<QuestId>> {
    let rows = each(notices, |notice| (quests::guild_id.eq(guild.0), DefinitionRow::from(*notice)));
    let mut ids: Vec<QuestId> =
        diesel::insert_into(quests::table).values(rows).returning(quests::id).get_results(db)?;
    ids.sort_unstable();
    Ok(ids)
}

/// The quests must be locked.
pub fn update(db: &mut Db, guild: GuildId, edits: &[(QuestId, &QuestDefinition)]) -> Result<()> {
    use crate::store::schema::quests::dsl::*;
    if edits.is_empty() {
        return Ok(());
    }
    diesel::insert_into(quests)
        .values(each(edits, |(quest, notice)| (guild_id.eq(guild.0), id.eq(quest.0), DefinitionRow::from(*notice))))
        .on_conflict((guild_id, id))
        .do_update()
        .set((
            version.eq(version + 1),
            title.eq(excluded(title)),
            title_key.eq(excluded(title_key)),
            search_key.eq(excluded(search_key)),
            description.eq(excluded(description)),
            metadata.eq(excluded(metadata)),
            quest_type.eq(excluded(quest_type)),
            rank.eq(excluded(rank)),
            tier.eq(excluded(tier)),
            renown.eq(excluded(renown)),
            target_name.eq(excluded(target_name)),
            target_number.eq(excluded(target_number)),
            rarity.eq(excluded(rarity)),
            target_detail.eq(excluded(target_detail)),
            reward.eq(excluded(reward)),
            needs_review.eq(excluded(needs_review)),
            time_limit_seconds.eq(excluded(time_limit_seconds)),
            quest_extras::extras.eq(excluded(quest_extras::extras)),
            quest_extras::gate.eq(excluded(quest_extras::gate)),
            quest_extras::repeat.eq(excluded(quest_extras::repeat)),
            quest_extras::requires.eq(excluded(quest_extras::requires)),
            quest_extras::session_at.eq(excluded(quest_extras::session_at)),
        ))
        .execute(db)?;
    Ok(())
}

pub fn analyze(db: &mut Db, rows_written: usize) -> Result<()> {
    super::analyze(db, "quests", rows_written)
}
