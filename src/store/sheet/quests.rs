//! Quests in bulk.

use super::each;
use crate::{
    rules::{
        ids::GuildId,
        quest::{Notice, Quest},
        text::ExternalId,
    },
    store::{
        Db, Result,
        quest::{NoticeRow, QuestRow, quest_columns},
        statement::{execute, one, rows},
    },
};

pub fn find(db: &mut Db, guild: GuildId, external_ids: &Vec<ExternalId>) -> Result<Vec<Quest>> {
    let sql = concat!(
        "SELECT ",
        quest_columns!(),
        " FROM unnest($2) wanted, LATERAL (SELECT * FROM quests WHERE external_id = wanted AND guild_id = $1 OFFSET 0) q"
    );
    rows::<QuestRow>(db, sql, &[&guild, external_ids])?.into_iter().map(Quest::try_from).collect()
}

/// Locks the quests, and tells whether all are still as they were read.
pub fn lock_unchanged(db: &mut Db, guild: GuildId, edits: &[(&Quest, Notice)]) -> Result<bool> {
    let sql = "SELECT count(*) = cardinality($2) FROM (SELECT * FROM unnest($2, $3) r(id, version) ORDER BY id) was,
        LATERAL (SELECT version FROM quests WHERE guild_id = $1 AND id = was.id OFFSET 0 FOR NO KEY UPDATE) q
        WHERE q.version = was.version";
    one(db, sql, &[&guild, &each(edits, |(quest, _)| quest.id), &each(edits, |(quest, _)| quest.version)])
}

macro_rules! notice_columns {
    () => {
        "title, title_key, description, external_id, metadata, quest_type, rank, target_name, target_number, rarity,
        destination, reward, needs_review, time_limit_seconds"
    };
}

/// Their ids rise in the order given.
pub fn insert(db: &mut Db, guild: GuildId, notices: &[Notice]) -> Result<()> {
    let sql = concat!(
        "INSERT INTO quests (guild_id, ",
        notice_columns!(),
        ") SELECT $1, * FROM unnest($3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16)"
    );
    write(db, sql, guild, Vec::new(), &each(notices, NoticeRow::from))
}

/// The quests must be locked.
pub fn update(db: &mut Db, guild: GuildId, edits: &[(&Quest, Notice)]) -> Result<()> {
    let sql = concat!(
        "INSERT INTO quests AS q (guild_id, id, ",
        notice_columns!(),
        ") SELECT $1, * FROM unnest($2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16)
        ON CONFLICT (guild_id, id) DO UPDATE SET version = q.version + 1, (",
        notice_columns!(),
        ") = (SELECT ",
        notice_columns!(),
        " FROM (SELECT excluded.*) e)"
    );
    write(db, sql, guild, each(edits, |(quest, _)| quest.id.0), &each(edits, |(_, notice)| NoticeRow::from(notice)))
}

fn write(db: &mut Db, sql: &'static str, guild: GuildId, ids: Vec<i64>, rows: &[NoticeRow]) -> Result<()> {
    if rows.is_empty() {
        return Ok(());
    }
    execute(
        db,
        sql,
        &[
            &guild,
            &ids,
            &each(rows, |row| row.title),
            &each(rows, |row| row.title_key.as_str()),
            &each(rows, |row| row.description),
            &each(rows, |row| row.external_id),
            &each(rows, |row| row.metadata),
            &each(rows, |row| row.quest_type),
            &each(rows, |row| row.rank),
            &each(rows, |row| row.target_name),
            &each(rows, |row| row.target_number),
            &each(rows, |row| row.rarity),
            &each(rows, |row| row.destination),
            &each(rows, |row| row.reward),
            &each(rows, |row| row.needs_review),
            &each(rows, |row| row.time_limit_seconds),
        ],
    )
    .map(drop)
}

pub fn analyze(db: &mut Db, rows_written: usize) -> Result<()> {
    super::analyze(db, "quests", rows_written)
}
