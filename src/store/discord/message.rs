//! Each session's message.

use chrono::{DateTime, Utc};

use crate::{
    domain::types::ids::{GuildId, QuestId, Snowflake},
    store::{
        Db, Result,
        db::statement::{execute, optional},
    },
};

#[derive(Debug, Clone)]
pub struct SessionMessage {
    pub quest: QuestId,
    /// Where and when posting it was begun. Without `id`, it may or may not exist.
    pub posted: Option<(Snowflake, DateTime<Utc>)>,
    pub id: Option<Snowflake>,
    pub content_hash: Option<String>,
}

const ADD_UPCOMING: &str = "
    INSERT INTO discord_messages (guild_id, quest_id)
    SELECT guild_id, id FROM quests
    WHERE guild_id + 0 = :guild AND state = 'available' AND session_at > (extract(epoch FROM now()) * 1000000)::bigint
        AND :is_open
    ON CONFLICT DO NOTHING";

/// Adds a row for each upcoming session that is open and has none.
pub fn add_upcoming(db: &mut Db, guild: GuildId) -> Result<()> {
    execute(db, ADD_UPCOMING, &[("guild", &guild), ("is_open", &crate::store::quest::window::OnlyOpen(true))])
}

/// Which messages may be out of date, besides those of the quests that are named.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    Named,
    NotOver,
    All,
}

pub fn mark_stale(db: &mut Db, guild: GuildId, quests: &[QuestId], reach: Reach) -> Result<()> {
    if reach != Reach::Named {
        let sql = "UPDATE discord_messages SET is_stale = true WHERE guild_id = :guild AND (NOT is_over OR :all)";
        execute(db, sql, &[("guild", &guild), ("all", &(reach == Reach::All))])?;
    }
    let sql = "UPDATE discord_messages SET is_stale = true WHERE guild_id = :guild AND quest_id = ANY (:quests)";
    execute(db, sql, &[("guild", &guild), ("quests", &quests.to_vec())])
}

type Row = (QuestId, Option<Snowflake>, Option<DateTime<Utc>>, Option<Snowflake>, Option<String>);

pub fn next_stale(db: &mut Db, guild: GuildId) -> Result<Option<SessionMessage>> {
    let sql = "SELECT quest_id, channel_id, posted_at, message_id, content_hash FROM discord_messages
        WHERE guild_id = :guild AND is_stale ORDER BY is_over, message_id IS NULL, quest_id LIMIT 1";
    let found: Option<Row> = optional(db, sql, &[("guild", &guild)])?;
    Ok(found.map(|(quest, channel, time, id, content_hash)| SessionMessage {
        quest,
        posted: channel.zip(time),
        id,
        content_hash,
    }))
}

const SAVE: &str = "
    UPDATE discord_messages
    SET channel_id = :channel, posted_at = :time, message_id = :id, content_hash = :hash, is_stale = :is_stale, is_over = :is_over
    WHERE guild_id = :guild AND quest_id = :quest";

pub fn save(db: &mut Db, guild: GuildId, message: &SessionMessage, is_stale: bool, is_over: bool) -> Result<()> {
    let (channel, time) = message.posted.unzip();
    execute(
        db,
        SAVE,
        &[
            ("guild", &guild),
            ("quest", &message.quest),
            ("channel", &channel),
            ("time", &time),
            ("id", &message.id),
            ("hash", &message.content_hash),
            ("is_stale", &is_stale),
            ("is_over", &is_over),
        ],
    )
}

pub fn delete(db: &mut Db, guild: GuildId, quest: QuestId) -> Result<()> {
    let sql = "DELETE FROM discord_messages WHERE guild_id = :guild AND quest_id = :quest";
    execute(db, sql, &[("guild", &guild), ("quest", &quest)])
}
