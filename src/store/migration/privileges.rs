//! Keeps other roles out of Guildhall's tables, sequences and functions.
//!
//! PostgreSQL lets PUBLIC call any new function, and hosts such as Supabase grant every new table to the role of their
//! data API. The schema may be shared, so only objects that our migrations name are touched.

use std::{collections::BTreeSet, error::Error};

use diesel::connection::SimpleConnection;
use regex::Regex;
use rust_embed::Embed;

use crate::store::{Db, Result, db::statement::rows};

#[derive(Embed)]
#[folder = "migrations"]
struct MigrationFiles;

/// Diesel's own, which no migration creates.
const DIESEL_OBJECTS: [&str; 1] = ["__diesel_schema_migrations"];

/// The current names of all that the migrations create, but for indexes, triggers and the sequences of identity columns.
pub(in crate::store) fn own_names() -> std::result::Result<Vec<String>, Box<dyn Error + Send + Sync>> {
    let creation =
        Regex::new(r"(?m)^CREATE (?:[A-Z]+ )*?(?:TABLE|VIEW|SEQUENCE|FUNCTION) (?:IF NOT EXISTS )?([a-z0-9_]+)")?;
    let renaming = Regex::new(r"(?m)^ALTER TABLE ([a-z0-9_]+) RENAME TO ([a-z0-9_]+)")?;
    let mut names = DIESEL_OBJECTS.map(String::from).to_vec();
    // In order, since a later migration may use a name that an earlier one gave up.
    for path in BTreeSet::from_iter(MigrationFiles::iter().filter(|path| path.ends_with("up.sql"))) {
        let file = MigrationFiles::get(&path).ok_or("a migration cannot be read")?;
        let sql = std::str::from_utf8(&file.data)?;
        names.extend(creation.captures_iter(sql).filter_map(|found| Some(found.get(1)?.as_str().to_owned())));
        for (_, [old, new]) in renaming.captures_iter(sql).map(|found| found.extract()) {
            names.retain(|name| name != old);
            names.push(new.to_owned());
        }
    }
    Ok(names)
}

/// A grant to a role that no default privilege names was made on purpose, and stays.
pub(in crate::store) fn revoke_defaults(db: &mut Db, names: Vec<String>) -> Result<()> {
    let statements: Vec<String> = rows(db, include_str!("privileges/revocations.sql"), &[("names", &names)])?;
    if !statements.is_empty() {
        db.batch_execute(&statements.join("; "))?;
    }
    Ok(())
}
