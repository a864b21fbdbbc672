//! Reading and writing in bulk, for imports.
//!
//! Rows are found by one index lookup each, and changed by `INSERT ... ON CONFLICT`, which has no plan to get wrong
//! however stale the statistics are. The caller's locks see to it that every row to be changed is still there.

pub mod deleted;
pub mod hunters;
pub mod items;
pub mod quests;

use diesel::connection::SimpleConnection;

use super::{
    Db, Result,
    db::transaction::{LockSpace, advisory_lock},
};
use crate::domain::types::ids::GuildId;

/// Rows in one statement.
pub const BATCH: usize = 1000;

/// Lets one import at a time into a guild, whichever server it came to. It may wait as long as another one runs.
pub fn lock_imports(db: &mut Db, guild: GuildId) -> Result<()> {
    db.batch_execute("SET LOCAL lock_timeout = '30s'")?;
    advisory_lock(db, LockSpace::Import, guild.0)
}

/// Tells the planner of a large import now, not when autovacuum comes by.
fn analyze(db: &mut Db, tables: &str, rows_written: usize) -> Result<()> {
    if rows_written >= BATCH {
        db.batch_execute(&format!("ANALYZE (SKIP_LOCKED) {tables}"))?;
    }
    Ok(())
}

/// One field of each row, as an array parameter.
fn each<'a, Row, T>(rows: &'a [Row], field: impl Fn(&'a Row) -> T) -> Vec<T> {
    rows.iter().map(field).collect()
}
