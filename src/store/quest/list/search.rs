//! Searching a large board. A common word fills its page from the first rows; a rare one uses the trigram index.

use crate::{
    domain::types::ids::GuildId,
    store::{
        Db, Result,
        db::{
            page::Window,
            statement::{Params, columns, one, rows},
            trigrams,
        },
        quest::{AvailableRow, window::OnlyOpen},
    },
};

const FIRST_ROWS: i64 = 2000;

const AMONG_THE_FIRST: &str = "
    SELECT :available_columns
    FROM (
        SELECT *, id + 0 AS place FROM quests WHERE guild_id = :guild AND state = 'available' AND id + 0 > :after
        ORDER BY id + 0 LIMIT :first_rows
    ) quests
    WHERE :is_open AND (strpos(title_key, :search) > 0 OR strpos(search_key, :search) > 0)
    ORDER BY place LIMIT :rows";

const WANTS_TRIGRAMS: &str = "
    SELECT to_regclass('board_by_trigrams') IS NOT NULL AND (
        SELECT id FROM quests WHERE guild_id = :guild AND state = 'available' AND id + 0 > :after
        ORDER BY id + 0 OFFSET :first_rows LIMIT 1
    ) IS NOT NULL";

/// `- 0` keeps the planner from using any index but the trigrams.
const BY_TRIGRAMS: &str = "
    SELECT :available_columns
    FROM quests
    WHERE state = 'available' AND title_key || ' ' || search_key LIKE :pattern AND guild_id - 0 = :guild AND id - 0 > :after
        AND :is_open AND (strpos(title_key, :search) > 0 OR strpos(search_key, :search) > 0)
    ORDER BY id LIMIT :rows";

/// `None` if the whole board must be read.
pub fn quickly(
    db: &mut Db,
    guild: GuildId,
    search: &str,
    only_open: bool,
    page: Window,
) -> Result<Option<Vec<AvailableRow>>> {
    let Some(pattern) = trigrams::pattern(search) else { return Ok(None) };
    let params: Params = &[
        ("available_columns", &columns::<AvailableRow>()),
        ("guild", &guild),
        ("search", &search.to_owned()),
        ("pattern", &pattern),
        ("is_open", &OnlyOpen(only_open)),
        ("after", &page.after_id()),
        ("first_rows", &FIRST_ROWS),
        ("rows", &page.rows()),
    ];
    let first: Vec<AvailableRow> = rows(db, AMONG_THE_FIRST, params)?;
    if i64::try_from(first.len()) == Ok(page.rows()) {
        return Ok(Some(first));
    }
    if !one::<bool>(db, WANTS_TRIGRAMS, params)? {
        return Ok(None);
    }
    trigrams::matches(db, BY_TRIGRAMS, params).map(Some)
}
