//! What the current schema holds, by PostgreSQL's own account.

use diesel::{
    migration::{Migration, MigrationSource},
    pg::Pg,
};

use crate::domain::types::ids::GuildId;
use crate::store::{
    Db, Result,
    db::statement::{one, rows},
    guild::tables as guild_tables,
    migration::{MIGRATIONS, MigrationError},
};

pub struct Table {
    pub name: String,
    /// Those that are stored as given, and not generated from others.
    pub columns: Vec<String>,
    pub(super) column_types: Vec<String>,
    /// Which of its rows a backup reads.
    pub(super) condition: String,
}

/// By name, without Diesel's list of migrations and the tables of extensions.
pub fn tables(db: &mut Db) -> Result<Vec<Table>> {
    let found: Vec<(String, Vec<String>, Vec<String>)> = rows(db, include_str!("catalog/tables.sql"), &[])?;
    let table = |(name, columns, column_types)| Table { name, columns, column_types, condition: "true".into() };
    Ok(found.into_iter().map(table).collect())
}

/// The tables that hold something of this guild, each limited to its rows. The server's own tables are not among them.
pub fn tables_of_guild(db: &mut Db, guild: GuildId) -> Result<Vec<Table>> {
    let owned = guild_tables::all(db)?;
    let limited = |table: Table| match owned.iter().any(|owned| owned.name == table.name) {
        true => Some(Table { condition: format!("guild_id = {guild}"), ..table }),
        false => (table.name == "guilds").then(|| Table { condition: format!("id = {guild}"), ..table }),
    };
    Ok(tables(db)?.into_iter().filter_map(limited).collect())
}

/// Each sequence and its last value, if it has given any. Sequences ignore snapshots, so none is behind its table.
pub fn sequences(db: &mut Db) -> Result<Vec<(String, Option<i64>)>> {
    rows(
        db,
        "SELECT sequencename::text, last_value FROM pg_sequences WHERE schemaname = current_schema() ORDER BY 1",
        &[],
    )
}

/// Unlike Diesel's own way of asking, this creates nothing.
pub fn applied_migrations(db: &mut Db) -> Result<Vec<String>> {
    if one(db, "SELECT to_regclass('__diesel_schema_migrations') IS NULL", &[])? {
        return Ok(Vec::new());
    }
    rows(db, "SELECT version::text FROM __diesel_schema_migrations ORDER BY 1", &[])
}

pub fn has_guild(db: &mut Db) -> Result<bool> {
    let has_tables =
        "SELECT to_regclass('__diesel_schema_migrations') IS NOT NULL AND to_regclass('guilds') IS NOT NULL";
    Ok(one::<bool>(db, has_tables, &[])? && one::<bool>(db, "SELECT EXISTS (SELECT FROM guilds)", &[])?)
}

pub fn has_pending_migrations(db: &mut Db) -> std::result::Result<bool, MigrationError> {
    Ok(applied_migrations(db)?.len() < MigrationSource::<Pg>::migrations(&MIGRATIONS)?.len())
}

/// Eight hexadecimal digits that tell this database from others, and from any that is restored from it.
pub fn database_id(db: &mut Db) -> Result<String> {
    let sql = "SELECT right(to_hex((extract(epoch FROM min(run_on)) * 1000000)::bigint
        + (SELECT oid::bigint FROM pg_database WHERE datname = current_database())), 8) FROM __diesel_schema_migrations";
    one(db, sql, &[])
}

/// This program's migrations of these versions, oldest first. One that it lacks is from a newer program.
pub fn known_migrations(versions: &[String]) -> std::result::Result<Vec<Box<dyn Migration<Pg>>>, MigrationError> {
    let mut known = MigrationSource::<Pg>::migrations(&MIGRATIONS)?;
    let version_of = |migration: &dyn Migration<Pg>| migration.name().version().to_string();
    if let Some(unknown) = versions.iter().find(|version| known.iter().all(|ours| version_of(ours) != **version)) {
        return Err(MigrationError::Newer(unknown.clone()));
    }
    known.retain(|migration| versions.contains(&version_of(migration)));
    known.sort_by_key(|migration| version_of(migration));
    Ok(known)
}
