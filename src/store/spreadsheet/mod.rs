//! Reading and writing in bulk, for imports.
//!
//! Rows are found by one index lookup each, and changed by `INSERT ... ON CONFLICT`, which has no plan to get wrong
//! however stale the statistics are. The caller's locks ensure that every row to be changed is still there.

pub mod former_keys;
pub mod hunters;
pub mod items;
mod new_rows;
pub mod quests;

use diesel::connection::SimpleConnection;

use super::{
    Db, Result,
    db::{
        statistics,
        transaction::{LockSpace, advisory_lock},
    },
};
use crate::domain::types::ids::GuildId;

/// Rows in one statement.
pub const BATCH: usize = 1000;

/// Serialises a guild's imports across all servers. It may wait for as long as another import runs.
pub fn lock_imports(db: &mut Db, guild: GuildId) -> Result<()> {
    db.batch_execute("SET LOCAL lock_timeout = '30s'")?;
    advisory_lock(db, LockSpace::Import, guild.0)
}

/// Updates the planner's statistics after a large import, without waiting for autovacuum. A small sample is enough until
/// that comes.
fn analyze(db: &mut Db, tables: &[&str], rows_written: usize) -> Result<()> {
    if rows_written >= BATCH {
        db.batch_execute("SET LOCAL default_statistics_target = 10")?;
        tables.iter().try_for_each(|table| statistics::analyze(db, table))?;
    }
    Ok(())
}

/// One field of each row, as an array parameter.
fn each<'a, Row, T>(rows: &'a [Row], field: impl Fn(&'a Row) -> T) -> Vec<T> {
    rows.iter().map(field).collect()
}
