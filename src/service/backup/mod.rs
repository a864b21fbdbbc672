//! Backing a whole database up, and restoring it into an empty one.

mod archive;
pub mod file;
pub mod folder;
pub mod guild;
mod lineage;
mod retention;

use std::io::{Read, Write};

use anyhow::{Context, Result, ensure};
use chrono::{DateTime, Utc};
use serde_json::value::RawValue;

use self::archive::{Reader, Record, Writer};
use crate::{
    domain::webhook::RESTORED,
    store::{
        Db,
        backup::{
            self, Table,
            load::{self, Loader},
        },
        db::transaction,
        migration, webhook,
    },
};

/// Writes one moment of the database, whose schema stays as it is, and gives the number of rows.
pub fn back_up(db: &mut Db, output: impl Write) -> Result<u64> {
    transaction::run(db, |db| {
        backup::hold_snapshot(db)?;
        let (migrations, tables) = (backup::applied_migrations(db)?, backup::tables(db)?);
        backup::known_migrations(&migrations)?;
        ensure!(backup::has_guild(db)?, "it holds no guild; check --data-dir or --database-url");

        let (mut archive, mut rows) = (Writer::new(output, migrations)?, 0);
        for table in tables.iter().filter(|table| table.is_backed_up()) {
            archive.write(&Record::Table { name: table.name.clone(), columns: table.columns.clone() })?;
            table.for_each_row(db, |row| -> Result<()> {
                rows += 1;
                Ok(archive.write(&Record::Row(RawValue::from_string(row)?))?)
            })?;
        }
        for (name, last_value) in backup::sequences(db)? {
            if let Some(last_value) = last_value {
                archive.write(&Record::Sequence { name, last_value })?;
            }
        }
        archive.finish()?;
        Ok(rows)
    })
}

/// Reads a backup to its end, to see that it is whole and that this program can restore it.
pub fn verify(input: impl Read) -> Result<()> {
    let (mut archive, header) = Reader::open(input)?;
    while archive.next_record()?.is_some() {}
    backup::known_migrations(&header.migrations)?;
    Ok(())
}

pub struct Restored {
    pub taken_at: DateTime<Utc>,
    pub rows: u64,
    /// Tables that shared the old database but are no part of Guildhall's schema.
    pub left_out: Vec<String>,
    /// So that a copy never posts to the real channel.
    pub webhooks_paused: usize,
}

/// Loads a backup into the schema that it was taken from, then migrates on. All of it happens, or none.
pub fn restore(db: &mut Db, input: impl Read) -> Result<Restored> {
    let (mut archive, header) = Reader::open(input)?;
    transaction::run(db, |db| {
        transaction::lock_setup(db)?;
        ensure_empty(db, &header.migrations)?;
        load::migrate_to(db, &header.migrations)?;

        let tables = backup::tables(db)?;
        let constraints = load::disable_constraints(db, &tables)?;
        let mut restored = Restored { taken_at: header.taken_at, rows: 0, left_out: Vec::new(), webhooks_paused: 0 };
        load_records(db, &mut archive, &tables, &mut restored)?;
        constraints.enable(db)?;

        migration::migrate(db)?;
        restored.webhooks_paused = webhook::pause_all(db, RESTORED)?;
        Ok(restored)
    })
}

fn ensure_empty(db: &mut Db, backup_migrations: &[String]) -> Result<()> {
    let advice = "restore into a new --data-dir or a new database";
    // A server that waits to be set up has its settings, and nothing else worth keeping.
    for table in backup::tables(db)?.iter().filter(|table| table.is_backed_up() && table.name != "settings") {
        ensure!(!table.has_rows(db)?, "the database is not empty (its table {:?} has rows); {advice}", table.name);
    }
    let is_ahead = backup::applied_migrations(db)?.iter().any(|applied| !backup_migrations.contains(applied));
    ensure!(!is_ahead, "the database is not empty (it has a later schema than the backup); {advice}");
    Ok(())
}

fn load_records(db: &mut Db, archive: &mut Reader<impl Read>, tables: &[Table], restored: &mut Restored) -> Result<()> {
    let mut loader: Option<Loader> = None;
    loop {
        let record = archive.next_record()?;
        if let Some(Record::Row(row)) = record {
            if let Some(loader) = &mut loader {
                loader.push(db, row.get())?;
                restored.rows += 1;
            }
            continue;
        }
        loader.take().map_or(Ok(()), |mut finished| finished.flush(db))?;
        match record {
            Some(Record::Table { name, columns }) => match tables.iter().find(|table| table.name == name) {
                Some(table) => {
                    let mismatch = || format!("its table {name:?} has columns that Guildhall's lacks");
                    loader = Some(Loader::new(table, &columns).with_context(mismatch)?);
                }
                None => restored.left_out.push(name),
            },
            Some(Record::Sequence { name, last_value }) => load::set_sequence(db, &name, last_value)?,
            _ => return Ok(()),
        }
    }
}
