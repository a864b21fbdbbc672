//! Events: `apply` writes them to an outbox with their change, and they are numbered into the feed after they commit.
//!
//! An id assigned at insert may become visible after a higher one, and a reader who had passed it would miss it.
//! Positions are assigned by one sequencer at a time, to committed events only, so they appear in order.

pub mod of_hunter;
pub mod retention;

use chrono::{DateTime, Utc};
use diesel::prelude::*;

use super::{
    Db, Result,
    db::{
        expression::{negated, plus_zero},
        page::{Key, Order, Page, Window},
        statement::{execute, one},
        transaction::{self, LockSpace},
    },
    schema::{event_outbox, event_readers, events},
};
use crate::domain::{
    event::{Audience, Event, EventTypes, FeedEntry, View},
    types::ids::{GuildId, UserId},
};

const WHOLE_GUILD: i64 = 0;
const STAFF: i64 = -1;

/// The columns `audience`, `second_audience` and `readers`. If the whole guild sees the event, the last two hold the
/// hunters whom it is about.
pub(super) fn audience_numbers(event: &Event) -> (i64, Option<i64>, Option<Vec<UserId>>) {
    match event.audience() {
        Audience::Guild => match *event.subjects() {
            [] => (WHOLE_GUILD, None, None),
            [one] => (WHOLE_GUILD, Some(one.0), None),
            ref several => (WHOLE_GUILD, None, Some(several.to_vec())),
        },
        Audience::Staff => (STAFF, None, None),
        Audience::Hunter(id) => (id.0, None, None),
        Audience::Pair(one, other) => (one.0, Some(other.0), None),
        Audience::Hunters(hunters) => (STAFF, None, Some(hunters.to_vec())),
    }
}

/// Gives every event committed so far its position, and turns its notices into notifications.
pub fn sequence(db: &mut Db) -> Result<()> {
    // Ordered, so that it follows the index past the dead rows that make up most of the outbox.
    let waiting = event_outbox::table.select(event_outbox::id).order(event_outbox::id);
    if waiting.first::<i64>(db).optional()?.is_none() {
        return Ok(());
    }
    transaction::run(db, |db| {
        transaction::advisory_lock(db, LockSpace::Sequencer, 0)?;
        execute(db, include_str!("sequence.sql"), &[])
    })
}

const HEAD: &str = "SELECT greatest((SELECT max(position) FROM events), (SELECT max(position) FROM pruned_events), 0)";

/// The position of the latest event of any guild, even if it has been pruned.
pub fn head(db: &mut Db) -> Result<i64> {
    one(db, HEAD, &[])
}

#[derive(Queryable, Selectable)]
#[diesel(table_name = events)]
pub(in crate::store) struct EventRow {
    position: i64,
    guild_id: GuildId,
    audience: i64,
    second_audience: Option<UserId>,
    readers: Option<Vec<UserId>>,
    name: String,
    actor: Option<String>,
    data: String,
    created_at: DateTime<Utc>,
}

impl From<EventRow> for FeedEntry {
    fn from(
        EventRow { position, guild_id, audience, second_audience, readers, name, actor, data, created_at }: EventRow,
    ) -> Self {
        let audience = match audience {
            WHOLE_GUILD => Audience::Guild,
            STAFF => readers.map_or(Audience::Staff, |hunters| Audience::Hunters(hunters.into())),
            hunter => {
                second_audience.map_or(Audience::Hunter(UserId(hunter)), |other| Audience::Pair(UserId(hunter), other))
            }
        };
        Self { position, guild: guild_id, audience, name, actor, data, created_at }
    }
}

/// The events of every guild, for a server to hand to its streams.
pub fn after(db: &mut Db, position: i64, limit: i64) -> Result<Vec<FeedEntry>> {
    let later = events::table.filter(events::position.gt(position)).order(events::position).limit(limit);
    Ok(later.select(EventRow::as_select()).load(db)?.into_iter().map(FeedEntry::from).collect())
}

pub fn list(
    db: &mut Db,
    guild: GuildId,
    view: View,
    types: &EventTypes,
    order: Order,
    window: Window,
) -> Result<Page<FeedEntry>> {
    let newest_first = order == Order::Desc;
    let page = || {
        let all = events::table.filter(events::guild_id.eq(guild.0)).limit(window.rows());
        let all = all.select(EventRow::as_select()).into_boxed();
        match types.names() {
            Some(names) => all.filter(events::name.eq_any(names)),
            None => all,
        }
    };
    let in_order = || {
        let page = page();
        let sort_key = negated(events::position);
        match newest_first {
            true => page.filter(sort_key.gt(-window.before_id())).order(sort_key),
            false => page.filter(sort_key.lt(-window.after_id())).order(sort_key.desc()),
        }
    };
    let among_readers = |own: Option<UserId>| {
        let its_event =
            events::position.eq(event_readers::position).and(plus_zero(events::guild_id).eq(event_readers::guild_id));
        let page = event_readers::table
            .inner_join(events::table.on(its_event))
            .filter(event_readers::guild_id.eq(guild.0).and(event_readers::hunter_id.nullable().eq(own.map(|id| id.0))))
            .limit(window.rows())
            .select(EventRow::as_select())
            .into_boxed();
        let page = match types.names() {
            Some(names) => page.filter(events::name.eq_any(names)),
            None => page,
        };
        let sort_key = event_readers::position;
        match newest_first {
            true => page.filter(sort_key.lt(window.before_id())).order(sort_key.desc()),
            false => page.filter(sort_key.gt(window.after_id())).order(sort_key),
        }
    };
    let sort_key = plus_zero(events::position);
    let mut found: Vec<EventRow> = match (view, newest_first) {
        (View::All, true) => page().filter(sort_key.lt(window.before_id())).order(sort_key.desc()).load(db),
        (View::All, false) => page().filter(sort_key.gt(window.after_id())).order(sort_key).load(db),
        // A single query: with two, an event sequenced between them could be skipped.
        (View::Public(own), _) => in_order()
            .filter(events::audience.eq(WHOLE_GUILD))
            .union_all(in_order().filter(events::audience.nullable().eq(own.map(|id| id.0))))
            .union_all(in_order().filter(events::second_audience.eq(own.map(|id| id.0))))
            .union_all(among_readers(own))
            .load(db),
    }?;
    found.sort_by_key(|event| if newest_first { -event.position } else { event.position });
    // A guild-wide event about the reader is found twice.
    found.dedup_by_key(|event| event.position);
    Ok(window.page(found.into_iter().map(FeedEntry::from).collect(), |entry| Key::id(entry.position)))
}
