//! Finding the quests whose time has run out.

use super::{Db, Result, statement::rows};
use crate::rules::ids::{GuildId, QuestId};

/// The earliest few of each guild.
pub fn overdue(db: &mut Db, of_each_guild: i64) -> Result<Vec<(GuildId, Vec<QuestId>)>> {
    rows(db, include_str!("expiry/overdue.sql"), &[("rows", &of_each_guild)])
}

/// Those that have one of these ids, or whose holder has.
pub fn in_the_way(db: &mut Db, guild: GuildId, ids: &Vec<i64>, of_any_party: bool) -> Result<Vec<QuestId>> {
    rows(db, include_str!("expiry/in_the_way.sql"), &[("guild", &guild), ("ids", ids), ("of_any_party", &of_any_party)])
}
