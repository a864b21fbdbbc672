//! The planner's statistics.

use diesel::connection::SimpleConnection;

use super::statement::one;
use crate::store::{Db, Result};

/// Analyses a table, unless it is empty. All the indexes of a table that is known to be empty cost the same, so its
/// queries would get any of them, and keep those plans while it fills.
pub(in crate::store) fn analyze(db: &mut Db, table: &str) -> Result<()> {
    if one(db, &format!("SELECT EXISTS (SELECT FROM {table})"), &[])? {
        db.batch_execute(&format!("ANALYZE (SKIP_LOCKED) {table}"))?;
    }
    Ok(())
}
