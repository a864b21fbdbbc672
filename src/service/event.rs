//! Writing events and reading the feed.

use super::{Db, Page, Result, Window, access::Caller};
use crate::{
    rules::{
        event::{Audience, Event, FeedEntry},
        value::word_enum,
    },
    store::{self, event::Announcement},
};

word_enum! {
    /// Oldest or newest first.
    #[schema(as = EventOrder)]
    Order { Asc = "asc", Desc = "desc" }
}

/// Call it inside the change's transaction.
pub(super) fn announce(db: &mut Db, caller: &Caller, events: &[Event]) -> Result<()> {
    let news = Announcement::new(Some(&caller.actor(db, None)?), events)?;
    Ok(store::event::record(db, caller.guild, &news)?)
}

/// Includes every change that was committed before the call.
pub fn list(db: &mut Db, caller: &Caller, order: Order, window: Window) -> Result<Page<FeedEntry>> {
    store::event::sequence(db)?;
    Ok(store::event::list(db, caller.guild, caller.as_hunter(), order == Order::Desc, window)?)
}

/// The position after which the events of future changes will come.
pub fn now(db: &mut Db) -> Result<i64> {
    store::event::sequence(db)?;
    Ok(store::event::head(db)?)
}

/// The events of every guild after a position. Each must pass `is_visible` before a caller gets it.
pub fn of_all_guilds(db: &mut Db, after: i64, limit: i64) -> Result<Vec<FeedEntry>> {
    Ok(store::event::after(db, after, limit)?)
}

pub fn is_visible(caller: &Caller, entry: &FeedEntry) -> bool {
    let for_hunter = |hunter| entry.audience == Audience::Guild || entry.audience == Audience::Hunter(hunter);
    entry.guild == caller.guild && caller.as_hunter().is_none_or(for_hunter)
}
