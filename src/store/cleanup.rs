//! Deletes expired rows.

use super::{
    Db, Result,
    db::{
        statement::one,
        transaction::{self, LockSpace},
    },
};

/// Gives the number of rows deleted; call it until that is 0.
pub fn sweep(db: &mut Db) -> Result<usize> {
    transaction::run(db, |db| {
        transaction::advisory_lock(db, LockSpace::Sweep, 0)?;
        let deleted: i64 = one(db, include_str!("cleanup/sweep.sql"), &[])?;
        Ok(deleted.try_into().unwrap_or_default())
    })
}
