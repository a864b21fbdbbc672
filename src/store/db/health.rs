//! Asking the database how it is.

use diesel::{connection::SimpleConnection, r2d2::R2D2Connection};

use super::transaction;
use crate::store::{Db, Result};

pub fn ping(db: &mut Db) -> Result<()> {
    Ok(db.ping()?)
}

/// Writes most of a megabyte to a new file, and drops it. A small change could find room in a page even on a full disk.
pub fn try_writing(db: &mut Db) -> Result<()> {
    let sql = "CREATE TEMPORARY TABLE room_to_write ON COMMIT DROP AS SELECT generate_series(1, 20000)";
    transaction::run(db, |db| Ok(db.batch_execute(sql)?))
}
