//! Searching with a trigram index, which exists only where `pg_trgm` could be installed.

use diesel::{connection::SimpleConnection, query_dsl::methods::LoadQuery};

use super::{
    statement::{Params, Statement, rows},
    transaction,
};
use crate::store::{Db, Result};

/// A trigram index supports only bitmap scans, and the planner would prefer another index to avoid a sort.
pub(in crate::store) const BITMAPS_ONLY: &str = "SET LOCAL enable_bitmapscan = on; SET LOCAL enable_indexscan = off";
/// The caller's transaction may go on, and the plans that it makes are kept.
const AS_USUAL: &str = "SET LOCAL enable_bitmapscan = off; SET LOCAL enable_indexscan = on";

/// For `LIKE`, if the index can find the text. Only ASCII letters and digits make a trigram under every locale.
pub fn pattern(text: &str) -> Option<String> {
    let has_trigram = text.as_bytes().windows(3).any(|three| three.iter().all(u8::is_ascii_alphanumeric));
    has_trigram.then(|| format!("%{}%", text.replace('\\', r"\\").replace('%', r"\%").replace('_', r"\_")))
}

/// Runs a query that reads a trigram index and no other.
pub fn matches<'a, Row>(db: &mut Db, sql: &'a str, params: Params<'a>) -> Result<Vec<Row>>
where
    Statement<'a, Row>: LoadQuery<'a, Db, Row>,
{
    transaction::run(db, |db| {
        db.batch_execute(BITMAPS_ONLY)?;
        let found = rows(db, sql, params)?;
        db.batch_execute(AS_USUAL)?;
        Ok(found)
    })
}
