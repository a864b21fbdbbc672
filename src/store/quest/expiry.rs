//! Finding the quests whose time has run out.

use crate::{
    domain::types::ids::{GuildId, QuestId},
    store::{Db, Result, db::statement::rows},
};

/// The earliest overdue quests of each guild.
pub fn overdue(db: &mut Db, of_each_guild: i64) -> Result<Vec<(GuildId, Vec<QuestId>)>> {
    rows(db, include_str!("expiry/overdue.sql"), &[("rows", &of_each_guild)])
}

/// Nearly always the guild has no overdue quest at all.
const BLOCKING: &str = "
    SELECT id FROM (
        SELECT id, party_id, coalesce(ARRAY[id, hunter_id, party_id] || hunter_ids && :ids, false) AS is_named
        FROM quests WHERE guild_id = :guild AND state = 'taken' AND due_at < statement_timestamp() ORDER BY due_at
    ) overdue
    WHERE is_named OR (:of_any_party AND party_id IS NOT NULL)
    ORDER BY is_named DESC LIMIT 100";

/// The overdue quests that have one of these ids, or whose holder has.
pub fn blocking(db: &mut Db, guild: GuildId, ids: &Vec<i64>, of_any_party: bool) -> Result<Vec<QuestId>> {
    rows(db, BLOCKING, &[("guild", &guild), ("ids", ids), ("of_any_party", &of_any_party)])
}
