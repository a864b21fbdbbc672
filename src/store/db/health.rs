//! Asking the database how it is.

use diesel::{connection::SimpleConnection, r2d2::R2D2Connection};

use super::transaction;
use crate::store::{Db, Error, Result};

pub fn ping(db: &mut Db) -> Result<()> {
    Ok(db.ping()?)
}

/// Writes most of a megabyte to a new file, and drops it. A small change could find room in a page even on a full disk.
pub fn try_writing(db: &mut Db) -> Result<()> {
    let sql = "CREATE TEMPORARY TABLE room_to_write ON COMMIT DROP AS SELECT generate_series(1, 20000)";
    match transaction::run(db, |db| db.batch_execute(sql).map_err(Error::from)) {
        // The role need not be allowed temporary tables.
        Err(Error::Failed(_)) => Ok(()),
        result => result,
    }
}
