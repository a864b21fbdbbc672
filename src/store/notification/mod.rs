//! Reading notifications, and deleting them. The sequencer in `store/event/` writes them, so their ids appear in order.

use std::collections::BTreeMap;

use chrono::{DateTime, Utc};

use super::{
    Db, Result,
    db::{
        page::{Key, Page, Window},
        statement::{execute, one, rows},
        transaction::{self, LockSpace},
    },
};
use crate::domain::{
    auth::permission::Permission,
    guild::Role,
    notification::Notification,
    types::{
        ids::{GuildId, QuestId, UserId},
        text::Name,
    },
};

const SWEPT_AT_ONCE: i64 = 5000;

/// The `recipient` that stands for everyone with the permission.
pub(super) fn officers_with(permission: Permission) -> i64 {
    -permission.bit()
}

/// The notifications that someone may read.
pub struct Inbox {
    pub guild: GuildId,
    /// The player, and then their characters. Or the Guild Master, or for an API key nobody.
    pub hunters: Vec<UserId>,
    pub permissions: Vec<Permission>,
    /// Whose cursors mark the officers' notifications: a user's id, or an API key's negated.
    pub reader: i64,
}

impl Inbox {
    /// Each recipient, and the reader of its cursor. A character keeps its own, whoever plays it.
    fn recipients_and_readers(&self) -> (Vec<i64>, Vec<i64>) {
        let own = self.hunters.iter().map(|hunter| (hunter.0, hunter.0));
        own.chain(self.permissions.iter().map(|permission| (officers_with(*permission), self.reader))).unzip()
    }
}

const HUNTERS_OF: &str = "
    SELECT hunter.id
    FROM (SELECT CASE WHEN player_id = :sender THEN player_id ELSE id END AS id
        FROM users WHERE guild_id = :guild AND id = :hunter) player,
        LATERAL (SELECT player.id UNION ALL SELECT id FROM users WHERE player_id = player.id AND guild_id = :guild) hunter
    ORDER BY hunter.id <> player.id";

/// The hunter and then their characters. If the hunter is one of the sender's characters, the sender takes their place.
pub fn hunters_of(db: &mut Db, guild: GuildId, hunter: UserId, sender: UserId) -> Result<Vec<UserId>> {
    rows(db, HUNTERS_OF, &[("guild", &guild), ("hunter", &hunter), ("sender", &sender)])
}

/// A query of an inbox. It has `inbox`, with a row for each recipient, and `visible`, which has all their notifications.
macro_rules! of_inbox {
    ($query:literal) => {
        concat!(
            "WITH inbox AS (
                SELECT recipient, reader, coalesce((
                    SELECT read_through FROM notification_cursors
                    WHERE reader = one.reader AND guild_id = :guild AND recipient = one.recipient
                ), 0) AS read_through
                FROM unnest(:recipients, :readers) one (recipient, reader)
            ), visible AS NOT MATERIALIZED (
                SELECT * FROM notifications shown WHERE guild_id = :guild AND (excluded && :hunters) IS NOT TRUE AND ",
            include_str!("is_current.sql"),
            ") ",
            $query
        )
    };
}

const PAGE: &str = of_inbox!(
    "SELECT id, event_type, nullif(greatest(inbox.recipient, 0), 0), quest_id, doer_id, parts, memo, created_at,
        id <= read_through
    FROM inbox,
        LATERAL (SELECT * FROM visible WHERE recipient = inbox.recipient AND id < :before ORDER BY id DESC LIMIT :rows) page
    ORDER BY id DESC LIMIT :rows"
);

const UNREAD: &str = of_inbox!(
    "SELECT coalesce(sum((SELECT count(*) FROM visible WHERE recipient = inbox.recipient AND id > read_through)), 0)::bigint
    FROM inbox"
);

/// A cursor moves only to a notification that exists, so an id from the future marks nothing in advance.
const MARK_READ: &str = of_inbox!(
    "INSERT INTO notification_cursors AS kept (guild_id, reader, recipient, read_through)
    SELECT :guild, reader, recipient, last.id
    FROM inbox, LATERAL (
        SELECT id FROM visible WHERE recipient = inbox.recipient AND id > read_through AND id <= :last ORDER BY id DESC LIMIT 1
    ) last
    ORDER BY reader, recipient
    ON CONFLICT (reader, guild_id, recipient) DO UPDATE SET read_through = greatest(kept.read_through, excluded.read_through)"
);

type Row = (i64, String, Option<UserId>, Option<QuestId>, Option<UserId>, String, Option<String>, DateTime<Utc>, bool);

/// Newest first.
pub fn list(db: &mut Db, inbox: &Inbox, window: Window) -> Result<Page<Notification>> {
    let (recipients, readers) = inbox.recipients_and_readers();
    let found: Vec<Row> = rows(
        db,
        PAGE,
        &[
            ("guild", &inbox.guild),
            ("recipients", &recipients),
            ("readers", &readers),
            ("hunters", &inbox.hunters),
            ("before", &window.before_id()),
            ("rows", &window.rows()),
        ],
    )?;
    let notification = |(id, event_type, hunter, quest, doer, parts, memo, created_at, is_read): Row| {
        let text = serde_json::from_str(&parts)?;
        Ok(Notification { id, event_type, hunter, quest, doer, text, memo, created_at, is_read })
    };
    Ok(window.page(found.into_iter().map(notification).collect::<Result<_>>()?, |one| Key::id(one.id)))
}

pub fn count_unread(db: &mut Db, inbox: &Inbox) -> Result<i64> {
    let (recipients, readers) = inbox.recipients_and_readers();
    let Inbox { guild, hunters, .. } = inbox;
    one(db, UNREAD, &[("guild", guild), ("recipients", &recipients), ("readers", &readers), ("hunters", hunters)])
}

pub fn mark_read(db: &mut Db, inbox: &Inbox, last: i64) -> Result<()> {
    let (recipients, readers) = inbox.recipients_and_readers();
    let Inbox { guild, hunters, .. } = inbox;
    execute(
        db,
        MARK_READ,
        &[("guild", guild), ("recipients", &recipients), ("readers", &readers), ("hunters", hunters), ("last", &last)],
    )
}

const NAMES: &str = "
    SELECT wanted, name, role
    FROM unnest(:ids) wanted, LATERAL (SELECT name, role FROM users WHERE guild_id = :guild AND id = wanted LIMIT 1) found";

/// Of those users who still exist.
pub fn names(db: &mut Db, guild: GuildId, users: Vec<UserId>) -> Result<BTreeMap<UserId, (Name, Role)>> {
    if users.is_empty() {
        return Ok(BTreeMap::new());
    }
    let found: Vec<(UserId, Name, Role)> = rows(db, NAMES, &[("guild", &guild), ("ids", &users)])?;
    Ok(found.into_iter().map(|(id, name, role)| (id, (name, role))).collect())
}

const SWEEP: &str = concat!(
    "WITH swept AS (
        DELETE FROM notifications WHERE ctid = ANY (ARRAY(
            SELECT ctid FROM notifications WHERE created_at < now() - interval '90 days' LIMIT :rows FOR UPDATE SKIP LOCKED
        ) || ARRAY(
            SELECT ctid FROM notifications shown WHERE lasts IS NOT NULL AND NOT ",
    include_str!("is_current.sql"),
    " LIMIT :rows FOR UPDATE SKIP LOCKED
        ))
        RETURNING 1
    )
    SELECT count(*) FROM swept"
);

/// Deletes a batch of those that are 90 days old or no longer current, and says whether more may be left. It looks at
/// every one that has `lasts`, so it is not for a tight loop.
pub fn sweep(db: &mut Db) -> Result<bool> {
    transaction::run(db, |db| {
        transaction::advisory_lock(db, LockSpace::Sweep, 0)?;
        let deleted: i64 = one(db, SWEEP, &[("rows", &SWEPT_AT_ONCE)])?;
        Ok(deleted >= SWEPT_AT_ONCE)
    })
}
