//! What `guildhall doctor` asks the database. It changes nothing.

use chrono::Utc;

use super::Db;
use crate::store::{self, backup};

pub struct DatabaseFacts {
    pub version: String,
    pub bytes: i64,
    /// How far its clock is ahead of this machine's.
    pub seconds_ahead: i64,
    pub has_guild: bool,
    pub has_pending_migrations: bool,
}

/// Fails if the schema is newer than this program.
pub fn facts(db: &mut Db) -> anyhow::Result<DatabaseFacts> {
    backup::known_migrations(&backup::applied_migrations(db)?)?;
    let (version, bytes) = store::db::host::version_and_size(db)?;
    let now = store::db::now(db)?;
    Ok(DatabaseFacts {
        version,
        bytes,
        seconds_ahead: (now - Utc::now()).num_seconds(),
        has_guild: backup::has_guild(db)?,
        has_pending_migrations: backup::has_pending_migrations(db)?,
    })
}

pub fn try_writing(db: &mut Db) -> anyhow::Result<()> {
    store::db::host::try_procedure(db)?;
    Ok(store::db::health::try_writing(db)?)
}
