//! The notifications that wait to be sent to members.

use chrono::{DateTime, Utc};

use crate::{
    domain::{
        notification::Notification,
        types::{
            ids::{GuildId, QuestId, Snowflake, UserId},
            text::ExternalId,
        },
    },
    store::{
        Db, Result,
        db::statement::{execute, optional, rows},
    },
};

pub struct QueuedNotice {
    pub notification: i64,
    recipient: i64,
    /// The member who gets it.
    pub hunter: UserId,
    pub is_mention: bool,
    /// `None` if they are no longer a member, or may no longer read it.
    pub account: Option<Snowflake>,
    pub wants_direct_messages: bool,
}

const OLDEST: &str = "
    SELECT notification_id, recipient, hunter_id, is_mention,
        (SELECT external_id FROM users
            WHERE guild_id = :guild AND id = notice.hunter_id AND NOT suspended AND (recipient > 0 OR permissions & -recipient <> 0)),
        (SELECT direct_messages FROM discord_members WHERE guild_id = :guild AND hunter_id = notice.hunter_id) IS TRUE
    FROM discord_notices notice WHERE guild_id = :guild AND is_mention = :are_mentions
    ORDER BY notification_id, hunter_id LIMIT :rows";

pub fn oldest(db: &mut Db, guild: GuildId, are_mentions: bool, limit: i64) -> Result<Vec<QueuedNotice>> {
    let found: Vec<(i64, i64, UserId, bool, Option<ExternalId>, bool)> =
        rows(db, OLDEST, &[("guild", &guild), ("are_mentions", &are_mentions), ("rows", &limit)])?;
    let notice = |(notification, recipient, hunter, is_mention, external_id, wants_direct_messages)| {
        let account = Option::as_ref(&external_id).and_then(Snowflake::of_member);
        QueuedNotice { notification, recipient, hunter, is_mention, account, wants_direct_messages }
    };
    Ok(found.into_iter().map(notice).collect())
}

const CURRENT: &str = concat!(
    "SELECT event_type, quest_id, doer_id, parts, memo, created_at FROM notifications shown
    WHERE recipient = :recipient AND guild_id = :guild AND id = :id AND created_at > now() - interval '1 day' AND ",
    include_str!("../notification/is_current.sql")
);

type Row = (String, Option<QuestId>, Option<UserId>, String, Option<String>, DateTime<Utc>);

/// `None` once its subject is over, or it is a day old.
pub fn current(db: &mut Db, guild: GuildId, notice: &QueuedNotice) -> Result<Option<Notification>> {
    let id = notice.notification;
    let found: Option<Row> =
        optional(db, CURRENT, &[("guild", &guild), ("recipient", &notice.recipient), ("id", &id)])?;
    let Some((event_type, quest, doer, parts, memo, created_at)) = found else { return Ok(None) };
    let text = serde_json::from_str(&parts)?;
    let hunter = (notice.recipient > 0).then_some(UserId(notice.recipient));
    Ok(Some(Notification { id, event_type, hunter, quest, doer, text, memo, created_at, is_read: false }))
}

pub fn delete(db: &mut Db, guild: GuildId, notices: &[QueuedNotice]) -> Result<()> {
    let sql = "DELETE FROM discord_notices WHERE guild_id = :guild AND notification_id = :id AND hunter_id = :hunter";
    let delete = |notice: &QueuedNotice| {
        execute(db, sql, &[("guild", &guild), ("id", &notice.notification), ("hunter", &notice.hunter)])
    };
    notices.iter().try_for_each(delete)
}
