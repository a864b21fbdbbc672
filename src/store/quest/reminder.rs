//! The reminders before a session.

use diesel::{QueryResult, pg::Pg, query_builder::AstPass};

use crate::{
    domain::types::ids::{GuildId, QuestId},
    store::{
        Db, Result,
        db::statement::{Param, optional, rows},
    },
};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Reminder {
    DayBefore,
    HourBefore,
}

impl Reminder {
    /// It is due while the start is more than the first and at most the second of these many seconds away.
    fn notice(self) -> (i64, i64) {
        match self {
            Self::DayBefore => (3600, 86_400),
            Self::HourBefore => (0, 3600),
        }
    }
}

/// Stands for the column that has the `session_at` for which this reminder was last written.
impl Param for Reminder {
    fn write<'b>(&'b self, mut out: AstPass<'_, 'b, Pg>) -> QueryResult<()> {
        out.push_sql(match self {
            Self::DayBefore => "reminded_for",
            Self::HourBefore => "announced_for",
        });
        Ok(())
    }
}

/// Skips locked quests and guilds whose rulebook is being changed, so that they do not block the rest.
const DUE: &str = "
    SELECT guild_id, id FROM quests
    WHERE session_at IS DISTINCT FROM :written_for AND state = ANY ('{available,taken}')
        AND session_at > ((extract(epoch FROM statement_timestamp()) + :least) * 1000000)::bigint
        AND session_at <= ((extract(epoch FROM statement_timestamp()) + :most) * 1000000)::bigint
        AND pg_try_advisory_xact_lock_shared(-guild_id)
    ORDER BY session_at LIMIT :rows
    FOR NO KEY UPDATE SKIP LOCKED";

/// Sessions of every guild for which this reminder is due.
pub fn due(db: &mut Db, reminder: Reminder, limit: i64) -> Result<Vec<(GuildId, QuestId)>> {
    let (least, most) = reminder.notice();
    rows(db, DUE, &[("written_for", &reminder), ("least", &least), ("most", &most), ("rows", &limit)])
}

const CLAIM: &str = "
    UPDATE quests SET :written_for = session_at
    WHERE guild_id = :guild AND id = :quest AND session_at IS DISTINCT FROM :written_for
        AND (session_at <= (extract(epoch FROM statement_timestamp()) + :most) * 1000000
            AND state = ANY ('{available,taken}')) IS TRUE
    RETURNING id";

/// Locks the quest and marks the reminder as written. False if another server did so first, or the session was
/// postponed or cancelled.
pub fn claim(db: &mut Db, reminder: Reminder, guild: GuildId, quest: QuestId) -> Result<bool> {
    let (_, most) = reminder.notice();
    let claimed: Option<QuestId> =
        optional(db, CLAIM, &[("written_for", &reminder), ("most", &most), ("guild", &guild), ("quest", &quest)])?;
    Ok(claimed.is_some())
}
