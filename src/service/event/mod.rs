//! Reading the feed, and writing the events that nobody caused.

pub mod retention;

use super::{
    Db, Error, Order, Page, Result, Window,
    auth::access::{Caller, resolve},
};
use crate::{
    domain::{
        change_set::ChangeSet,
        event::{Audience, Event, EventTypes, FeedEntry, View},
        guild::rulebook::Rules,
        people::hunter::HunterKey,
        types::ids::{GuildId, UserId},
    },
    store,
};

/// Includes every change that was committed before the call.
pub fn list(db: &mut Db, caller: &Caller, types: &EventTypes, order: Order, window: Window) -> Result<Page<FeedEntry>> {
    list_about(db, caller, None, types, order, window)
}

/// As `list`, and only the events about the hunter if one is named.
pub fn list_about(
    db: &mut Db,
    caller: &Caller,
    hunter: Option<&HunterKey>,
    types: &EventTypes,
    order: Order,
    window: Window,
) -> Result<Page<FeedEntry>> {
    store::event::sequence(db)?;
    let view = caller.view_of_events();
    let page = match hunter.map(|named| resolve(db, caller, named)).transpose()? {
        Some(hunter) => store::event::of_hunter::list(db, caller.guild, (hunter, view), types, order, window)?,
        None => store::event::list(db, caller.guild, view, types, order, window)?,
    };
    // Checked after the read, so that pruning during the read is noticed.
    if let (Order::Asc, Some(after)) = (order, window.after) {
        self::retention::require_kept(db, caller, after.id)?;
    }
    if sees_all(caller) {
        return Ok(page);
    }
    let items = page.items.into_iter().map(FeedEntry::redacted).collect::<serde_json::Result<_>>();
    Ok(Page { items: items.map_err(Error::internal)?, next: page.next })
}

/// Any other caller gets each event through `FeedEntry::redacted`.
pub fn sees_all(caller: &Caller) -> bool {
    matches!(caller.view_of_events(), View::All)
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
    entry.guild == caller.guild && caller.view_of_events().shows(&entry.audience)
}

pub fn is_visible_to_any(hunters: &[UserId], entry: &FeedEntry) -> bool {
    hunters.iter().any(|hunter| View::Public(Some(*hunter)).shows(&entry.audience))
}

/// Whether the event changes the hunter whom the caller acts as. A change to the caller's own permissions revokes their
/// token instead.
pub fn may_change_rights(caller: &Caller, entry: &FeedEntry) -> bool {
    caller.acts_as().is_some_and(|hunter| entry.audience == Audience::Hunter(hunter))
        && entry.name.starts_with("hunter.")
}

/// As `write::emit_all`, for what the clock or another change brought about. The rulebook must be held.
pub(super) fn emit_without_actor(db: &mut Db, guild: GuildId, rules: &Rules, events: Vec<Event>) -> Result<()> {
    if !events.is_empty() {
        store::apply::apply(db, guild, Some(rules), None, &ChangeSet { events, ..ChangeSet::default() }, None)?;
    }
    Ok(())
}
