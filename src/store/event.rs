//! Events: written to an outbox with their change, and numbered into the feed after they commit.
//!
//! An id drawn at insert may become visible after a later one, and a reader who had gone past it would miss it. A
//! position is drawn by one sequencer at a time, for committed events only, so positions appear in order.

use chrono::{DateTime, Utc};

use super::{
    Db, Result,
    column::row,
    page::{Key, Page, Window},
    statement::{execute, one, rows},
    transaction::{self, LockSpace},
};
use crate::rules::{
    event::{Actor, Audience, Event, FeedEntry},
    ids::{GuildId, UserId},
};

const WHOLE_GUILD: i64 = 0;
const MASTER_ONLY: i64 = -1;

/// Events of one actor, as the columns of the outbox.
pub struct Announcement {
    pub(super) actor: Option<String>,
    pub(super) names: Vec<&'static str>,
    pub(super) audiences: Vec<i64>,
    pub(super) data: Vec<String>,
}

impl Announcement {
    /// Without an actor, it was the clock.
    pub fn new(actor: Option<&Actor>, events: &[Event]) -> Result<Self> {
        let audience = |event: &Event| match event.audience() {
            Audience::Guild => WHOLE_GUILD,
            Audience::MasterOnly => MASTER_ONLY,
            Audience::Hunter(id) => id.0,
        };
        Ok(Self {
            actor: actor.map(to_json).transpose()?,
            names: events.iter().map(Event::name).collect(),
            audiences: events.iter().map(audience).collect(),
            data: events.iter().map(to_json).collect::<Result<_>>()?,
        })
    }
}

fn to_json(value: &impl serde::Serialize) -> Result<String> {
    Ok(serde_json::to_string(value).map_err(|error| diesel::result::Error::SerializationError(error.into()))?)
}

pub fn record(db: &mut Db, guild: GuildId, news: &Announcement) -> Result<()> {
    let sql =
        "INSERT INTO event_outbox (guild_id, actor, name, audience, data) SELECT $1, $2, * FROM unnest($3, $4, $5)";
    execute(db, sql, &[&guild, &news.actor, &news.names, &news.audiences, &news.data]).map(drop)
}

/// Gives every event committed so far its position.
pub fn sequence(db: &mut Db) -> Result<()> {
    // Ordered, so that it follows the index past the dead rows that make up most of the outbox.
    if rows::<i64>(db, "SELECT id FROM event_outbox ORDER BY id LIMIT 1", &[])?.is_empty() {
        return Ok(());
    }
    transaction::run(db, |db| {
        transaction::advisory_lock(db, LockSpace::Sequencer, 0)?;
        let sql = "WITH committed AS (DELETE FROM event_outbox WHERE id > 0 RETURNING *)
            INSERT INTO events (guild_id, created_at, audience, name, actor, data)
            SELECT guild_id, created_at, audience, name, actor, data FROM committed ORDER BY id";
        execute(db, sql, &[]).map(drop)
    })
}

/// The position of the latest event of any guild.
pub fn head(db: &mut Db) -> Result<i64> {
    one(db, "SELECT coalesce(max(position), 0) FROM events", &[])
}

macro_rules! select_events {
    ($($rest:expr),+) => {
        concat!("SELECT position, guild_id, audience, name, actor, data, created_at FROM ", $($rest),+)
    };
}

row! {
    struct EventRow {
        position: i64,
        guild: GuildId,
        audience: i64,
        name: String,
        actor: Option<String>,
        data: String,
        created_at: DateTime<Utc>,
    }
}

impl From<EventRow> for FeedEntry {
    fn from(EventRow { position, guild, audience, name, actor, data, created_at }: EventRow) -> Self {
        let audience = match audience {
            WHOLE_GUILD => Audience::Guild,
            MASTER_ONLY => Audience::MasterOnly,
            hunter => Audience::Hunter(UserId(hunter)),
        };
        Self { position, guild, audience, name, actor, data, created_at }
    }
}

/// The events of every guild, for a server to hand to its streams.
pub fn after(db: &mut Db, position: i64, limit: i64) -> Result<Vec<FeedEntry>> {
    let sql = select_events!("events WHERE position > $1 ORDER BY position LIMIT $2");
    Ok(rows::<EventRow>(db, sql, &[&position, &limit])?.into_iter().map(FeedEntry::from).collect())
}

/// All of a guild's events, or those that one hunter may see.
pub fn list(
    db: &mut Db,
    guild: GuildId,
    hunter: Option<UserId>,
    newest_first: bool,
    window: Window,
) -> Result<Page<FeedEntry>> {
    macro_rules! for_hunter {
        ($range:literal, $order:literal) => {
            select_events!(
                "unnest(ARRAY[0, $4]) wanted, LATERAL (SELECT * FROM events WHERE audience = wanted AND guild_id = $1 AND ",
                $range, " ORDER BY ", $order, " LIMIT $3) e ORDER BY ", $order, " LIMIT $3"
            )
        };
    }
    let sql = match (hunter, newest_first) {
        (None, false) => {
            select_events!("events WHERE guild_id = $1 AND position + 0 > $2 ORDER BY position + 0 LIMIT $3")
        }
        (None, true) => {
            select_events!("events WHERE guild_id = $1 AND position + 0 < $2 ORDER BY position + 0 DESC LIMIT $3")
        }
        (Some(_), false) => for_hunter!("-position < -$2", "-position DESC"),
        (Some(_), true) => for_hunter!("-position > -$2", "-position"),
    };
    let from = if newest_first { window.before_id() } else { window.after_id() };
    let found: Vec<EventRow> = rows(db, sql, &[&guild, &from, &window.rows(), &hunter])?;
    Ok(window.page(found.into_iter().map(FeedEntry::from).collect(), |entry| Key::id(entry.position)))
}
