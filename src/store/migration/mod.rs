//! The embedded migrations.

pub mod backfill_name_keys;
pub mod privileges;

use diesel::{migration::MigrationSource, pg::Pg};
use diesel_migrations::{EmbeddedMigrations, MigrationHarness, embed_migrations};

use super::{Db, db::transaction};

pub const MIGRATIONS: EmbeddedMigrations = embed_migrations!();

#[derive(Debug, thiserror::Error)]
pub enum MigrationError {
    #[error("its schema (version {0}) is newer than this program; upgrade Guildhall")]
    Newer(String),
    #[error("a migration failed and nothing was changed: {0}")]
    Failed(#[from] Box<dyn std::error::Error + Send + Sync>),
    #[error(transparent)]
    Store(#[from] super::Error),
}

/// Brings the schema up to date in one transaction, and gives the number of migrations that ran.
pub fn migrate(db: &mut Db) -> Result<usize, MigrationError> {
    transaction::run(db, |db| {
        transaction::lock_setup(db)?;
        let known = MigrationSource::<Pg>::migrations(&MIGRATIONS)?;
        let is_known = |version: &_| known.iter().any(|migration| migration.name().version() == *version);
        if let Some(unknown) = db.applied_migrations()?.into_iter().find(|version| !is_known(version)) {
            return Err(MigrationError::Newer(unknown.to_string()));
        }
        let ran: Vec<_> = db.run_pending_migrations(MIGRATIONS)?.iter().map(ToString::to_string).collect();
        if ran.iter().any(|version| version == backfill_name_keys::AFTER) {
            backfill_name_keys::every_guild(db)?;
        }
        super::guild::generate_missing_signing_key(db)?;
        super::apply::install(db)?;
        privileges::revoke_defaults(db, privileges::own_names()?)?;
        Ok(ran.len())
    })
}
