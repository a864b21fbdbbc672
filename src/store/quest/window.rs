//! The windows of quests: which are open, and which have an opening or a closing to announce.

use chrono::{DateTime, Utc};
use diesel::{pg::Pg, prelude::*, query_builder::AstPass};

use crate::{
    domain::types::ids::{GuildId, QuestId},
    store::{
        Db, Result,
        db::statement::{Param, rows},
        schema::quests,
    },
};

/// Stands for a condition on a row of `quests`: that it is inside its window or, for `OnlyOpen(false)`, none.
pub(in crate::store) struct OnlyOpen(pub bool);

impl Param for OnlyOpen {
    fn write<'b>(&'b self, mut out: AstPass<'_, 'b, Pg>) -> QueryResult<()> {
        let is_open = "((opens_at > statement_timestamp() OR closes_at <= statement_timestamp()) IS NOT TRUE)";
        out.push_sql(if self.0 { is_open } else { "true" });
        Ok(())
    }
}

/// Skips locked quests and guilds whose rulebook is being changed, so that they do not block the rest.
const TO_ANNOUNCE: &str = "
    SELECT guild_id, id FROM quests
    WHERE announce_at <= statement_timestamp() AND state = 'available' AND pg_try_advisory_xact_lock_shared(-guild_id)
    ORDER BY announce_at LIMIT :rows
    FOR NO KEY UPDATE SKIP LOCKED";

/// Available quests of every guild that have opened or closed, and have no event for it yet.
pub fn to_announce(db: &mut Db, limit: i64) -> Result<Vec<(GuildId, QuestId)>> {
    rows(db, TO_ANNOUNCE, &[("rows", &limit)])
}

/// Sets the time of the next announcement. False if none was due, as when another server wrote it first.
pub fn mark_announced(
    db: &mut Db,
    guild: GuildId,
    id: QuestId,
    now: DateTime<Utc>,
    next: Option<DateTime<Utc>>,
) -> Result<bool> {
    let due = quests::table.find((guild.0, id.0)).filter(quests::announce_at.le(now));
    Ok(diesel::update(due).set(quests::announce_at.eq(next)).execute(db)? > 0)
}

const PLANNED: &str = "
    SELECT id, announce_at
    FROM unnest(:ids) wanted, LATERAL (SELECT * FROM quests WHERE guild_id = :guild AND id = wanted OFFSET 0) quests
    WHERE announce_at IS NOT NULL AND state = 'available'";

/// Writing a definition plans its next announcement. This runs such a write of locked quests, and keeps each
/// announcement that is due by its end.
pub fn keeping_due(
    db: &mut Db,
    guild: GuildId,
    ids: Vec<QuestId>,
    write: impl FnOnce(&mut Db) -> Result<()>,
) -> Result<()> {
    let planned: Vec<(QuestId, DateTime<Utc>)> = rows(db, PLANNED, &[("guild", &guild), ("ids", &ids)])?;
    write(db)?;
    if planned.is_empty() {
        return Ok(());
    }
    let now = crate::store::db::now(db)?;
    for (id, time) in planned.into_iter().filter(|(_, time)| *time <= now) {
        diesel::update(quests::table.find((guild.0, id.0))).set(quests::announce_at.eq(time)).execute(db)?;
    }
    Ok(())
}
