//! What `guildhall doctor` asks the database. It changes nothing.

use chrono::{DateTime, Utc};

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
    let now: DateTime<Utc> = store::db::host::time(db)?;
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
    match store::db::health::try_writing(db) {
        // The role need not be allowed temporary tables.
        Ok(()) | Err(store::Error::Failed(_)) => Ok(()),
        Err(error) => Err(error.into()),
    }
}
