//! The steps of a restore, all inside its one transaction. They need no more than to own the tables.

use diesel::{connection::SimpleConnection, prelude::*, sql_types::Text};
use diesel_migrations::MigrationHarness;

use super::{TRANSACTION_SETTINGS, Table, known_migrations, quoted};
use crate::store::{
    Db, Result,
    db::{
        statement::{execute, rows},
        statistics,
    },
    migration::MigrationError,
};

/// Runs those of these migrations that have not run yet, and no later one.
pub fn migrate_to(db: &mut Db, versions: &[String]) -> std::result::Result<(), MigrationError> {
    let applied: Vec<_> = db.applied_migrations()?.iter().map(ToString::to_string).collect();
    let pending: Vec<_> = versions.iter().filter(|version| !applied.contains(version)).cloned().collect();
    known_migrations(&pending)?.iter().try_for_each(|migration| db.run_migration(migration).map(drop))?;
    Ok(())
}

/// The foreign keys and triggers of some tables. Putting them back checks every reference.
#[must_use]
pub struct DisabledConstraints {
    tables: Vec<String>,
    undo: Vec<String>,
}

/// Lets the tables be filled in any order, and clears what the migrations put in them: the backup has that too.
pub fn disable_constraints(db: &mut Db, tables: &[Table]) -> Result<DisabledConstraints> {
    db.batch_execute(TRANSACTION_SETTINGS)?;
    let foreign_keys = "SELECT conname::text, pg_get_constraintdef(oid) FROM pg_constraint
        WHERE conrelid = :table::regclass AND contype = 'f' ORDER BY oid";
    let mut undo = Vec::new();
    for table in tables.iter().map(|table| quoted(&table.name)) {
        for (name, definition) in rows::<(String, String)>(db, foreign_keys, &[("table", &table)])? {
            db.batch_execute(&format!("ALTER TABLE {table} DROP CONSTRAINT {}", quoted(&name)))?;
            undo.push(format!("ALTER TABLE {table} ADD CONSTRAINT {} {definition}", quoted(&name)));
        }
        db.batch_execute(&format!("ALTER TABLE {table} DISABLE TRIGGER USER"))?;
        undo.push(format!("ALTER TABLE {table} ENABLE TRIGGER USER"));
    }
    // A server that waits to be set up may have its certificate already.
    for table in tables.iter().filter(|table| table.name != "certificates") {
        db.batch_execute(&format!("DELETE FROM {}", quoted(&table.name)))?;
    }
    Ok(DisabledConstraints { tables: tables.iter().map(|table| quoted(&table.name)).collect(), undo })
}

impl DisabledConstraints {
    pub fn enable(self, db: &mut Db) -> Result<()> {
        self.tables.iter().try_for_each(|table| statistics::analyze(db, table))?;
        self.undo.iter().try_for_each(|statement| Ok(db.batch_execute(statement)?))
    }
}

/// Inserts rows into one table, in batches.
pub struct Loader {
    insert: String,
    batch: String,
}

impl Loader {
    const BATCH_BYTES: usize = 1 << 20;

    /// For rows with these columns; none if the table lacks one of them.
    pub fn new(table: &Table, columns: &[String]) -> Option<Self> {
        let value = |(index, column): (usize, &String)| {
            let (_, column_type) = table.columns.iter().zip(&table.column_types).find(|(name, _)| *name == column)?;
            Some(format!("(texts ->> {index})::{column_type}"))
        };
        let values = columns.iter().enumerate().map(value).collect::<Option<Vec<_>>>()?.join(", ");
        let columns = columns.iter().map(|column| quoted(column)).collect::<Vec<_>>().join(", ");
        let insert = format!(
            "INSERT INTO {} ({columns}) OVERRIDING SYSTEM VALUE SELECT {values} FROM jsonb_array_elements($1::jsonb) texts",
            quoted(&table.name)
        );
        Some(Self { insert, batch: String::new() })
    }

    /// Takes a JSON array of the columns' texts.
    pub fn push(&mut self, db: &mut Db, row: &str) -> Result<()> {
        self.batch.push(if self.batch.is_empty() { '[' } else { ',' });
        self.batch.push_str(row);
        if self.batch.len() < Self::BATCH_BYTES { Ok(()) } else { self.flush(db) }
    }

    pub fn flush(&mut self, db: &mut Db) -> Result<()> {
        if !self.batch.is_empty() {
            diesel::sql_query(&self.insert).bind::<Text, _>(std::mem::take(&mut self.batch) + "]").execute(db)?;
        }
        Ok(())
    }
}

/// Does nothing if the schema has no such sequence.
pub fn set_sequence(db: &mut Db, name: &str, last_value: i64) -> Result<()> {
    execute(db, "SELECT setval(to_regclass(:name), :value)", &[("name", &quoted(name)), ("value", &last_value)])
}
