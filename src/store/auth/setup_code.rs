//! The codes of set-up links.

use diesel::prelude::*;

use crate::store::{
    Db, Result,
    db::expression::{clock, from_now},
    schema::setup_codes,
};

/// Also deletes those that have expired.
pub fn insert(db: &mut Db, hash: &[u8], seconds: i64) -> Result<()> {
    diesel::delete(setup_codes::table.filter(setup_codes::expires_at.le(clock()))).execute(db)?;
    let row = (setup_codes::code_hash.eq(hash), setup_codes::expires_at.eq(from_now(seconds)));
    diesel::insert_into(setup_codes::table).values(row).execute(db)?;
    Ok(())
}

pub fn is_valid(db: &mut Db, hash: &[u8]) -> Result<bool> {
    let valid = setup_codes::table.find(hash).filter(setup_codes::expires_at.gt(clock()));
    Ok(valid.count().get_result::<i64>(db)? > 0)
}

pub fn delete_all(db: &mut Db) -> Result<()> {
    diesel::delete(setup_codes::table).execute(db)?;
    Ok(())
}
