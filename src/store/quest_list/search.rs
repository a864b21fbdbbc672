//! Searching a large board. A common word fills its page from the first rows; a rare one is looked up by its trigrams.

use diesel::connection::SimpleConnection;

use super::super::{
    Db, Result,
    page::Window,
    quest::PostingRow,
    statement::{Params, columns, one, rows},
    transaction,
};
use crate::rules::ids::GuildId;

const FIRST_ROWS: i64 = 2000;
/// A trigram index has no other kind of scan, and the board's own index would seem to spare a sort.
const BITMAPS_ONLY: &str = "SET LOCAL enable_bitmapscan = on; SET LOCAL enable_indexscan = off";

/// `None` if the whole board must be read.
pub fn quickly(db: &mut Db, guild: GuildId, part: &str, search: &str, page: Window) -> Result<Option<Vec<PostingRow>>> {
    let Some(pattern) = pattern(part).or_else(|| pattern(search)) else { return Ok(None) };
    let params: Params = &[
        ("posting_columns", &columns::<PostingRow>()),
        ("guild", &guild),
        ("part", &part.to_owned()),
        ("search", &search.to_owned()),
        ("pattern", &pattern),
        ("after", &page.after_id()),
        ("first_rows", &FIRST_ROWS),
        ("rows", &page.rows()),
    ];
    let first: Vec<PostingRow> = rows(db, include_str!("search/among_the_first.sql"), params)?;
    if i64::try_from(first.len()) == Ok(page.rows()) {
        return Ok(Some(first));
    }
    if !one::<bool>(db, include_str!("search/wants_trigrams.sql"), params)? {
        return Ok(None);
    }
    transaction::run(db, |db| {
        db.batch_execute(BITMAPS_ONLY)?;
        rows(db, include_str!("search/by_trigrams.sql"), params).map(Some)
    })
}

/// For `LIKE`. Only ASCII letters and digits make a trigram under every locale.
fn pattern(text: &str) -> Option<String> {
    let has_trigram = text.as_bytes().windows(3).any(|three| three.iter().all(u8::is_ascii_alphanumeric));
    has_trigram.then(|| format!("%{}%", text.replace('\\', r"\\").replace('%', r"\%").replace('_', r"\_")))
}
