//! Searching a large guild. A common word fills its page from the first hunters; a rare one uses the trigram index.

use crate::{
    domain::types::ids::{GuildId, UserId},
    store::{
        Db, Result,
        db::{page::Window, statement::one, trigrams},
    },
};

const FIRST_ROWS: i64 = 1000;
/// Another filter may refuse them all, and looking one up costs several times as much as passing it in a scan.
const MAX_CANDIDATES: u16 = 2000;

const IS_RARE: &str = "
    SELECT to_regclass('hunters_by_trigrams') IS NOT NULL AND (
        SELECT hunter_id FROM hunter_search WHERE guild_id = :guild AND hunter_id > :after
        ORDER BY hunter_id OFFSET :first_rows LIMIT 1
    ) IS NOT NULL AND (
        SELECT true FROM (
            SELECT keys FROM hunter_search WHERE guild_id = :guild AND hunter_id > :after ORDER BY hunter_id LIMIT :first_rows
        ) first
        WHERE keys LIKE :pattern OFFSET :rows LIMIT 1
    ) IS NULL";

/// `- 0` keeps the planner from using any index but the trigrams.
const BY_TRIGRAMS: &str = "
    SELECT hunter_id FROM hunter_search WHERE keys LIKE :pattern AND guild_id - 0 = :guild AND hunter_id - 0 > :after
    ORDER BY hunter_id LIMIT :rows";

/// Whether more than the first rows follow the cursor, and those would not fill the page.
pub(in crate::store) fn is_rare(db: &mut Db, guild: GuildId, pattern: &str, page: Window) -> Result<bool> {
    one(
        db,
        IS_RARE,
        &[
            ("guild", &guild),
            ("pattern", &pattern),
            ("after", &page.after_id()),
            ("first_rows", &FIRST_ROWS),
            ("rows", &page.rows()),
        ],
    )
}

/// The first users after the cursor whose name and username, joined, match the pattern, and whether no more follow.
pub(in crate::store) fn candidates(
    db: &mut Db,
    guild: GuildId,
    pattern: &str,
    page: Window,
) -> Result<(Vec<UserId>, bool)> {
    let rows = i64::from(MAX_CANDIDATES);
    let found: Vec<UserId> = trigrams::matches(
        db,
        BY_TRIGRAMS,
        &[("guild", &guild), ("pattern", &pattern), ("after", &page.after_id()), ("rows", &rows)],
    )?;
    let is_all = found.len() < usize::from(MAX_CANDIDATES);
    Ok((found, is_all))
}
