//! Stocking the shop and buying from it.

use chrono::{DateTime, Utc};

use super::transfers;
pub use crate::domain::economy::shop::purchase::Order;
use crate::{
    domain::{
        auth::permission::Permission,
        change_set::ChangeSet,
        economy::{
            item::{ItemQuantity, NamedItemQuantity},
            money::Coppers,
            shop::{Listing, ListingChanges, ShopItem, Ware, loops, purchase::Receipt},
        },
        event::Event,
        hero::{Hero, gear::Piece},
        quest::history::PastTimeZones,
        types::{
            ids::{GuildId, ListingId},
            text::ExternalId,
        },
    },
    service::{
        Db, Error, Page, Result, Window,
        auth::access::{Caller, May, Player, need::Rewards},
        error::refuse_any,
        event::emit_without_actor,
        hero::gear,
        people::hunter,
        write::{Precondition, commit_changes, emit, in_transaction, write},
    },
    store::{
        self,
        economy::shop::{self as stored, purchases},
    },
};

fn not_found(id: ListingId) -> Error {
    Error::not_found("shop item", id)
}

fn sees_outside_window(caller: &Caller) -> bool {
    caller.has(Permission::Rewards) || caller.has(Permission::Read)
}

/// Adds the names of the items, and what each limit leaves to the caller.
fn as_seen_by(
    db: &mut Db,
    caller: &Caller,
    listings: Vec<(ListingId, Listing)>,
    (now, past): &(DateTime<Utc>, PastTimeZones),
) -> Result<Vec<ShopItem>> {
    let rules = caller.rules();
    let ids = Vec::from_iter(listings.iter().flat_map(|(_, listing)| listing.item_ids()));
    let names = store::economy::item::names(db, caller.guild, &ids)?;
    let periods = |listing: &Listing| listing.limit.into_iter().flat_map(|it| it.periods(*now, rules.zone(), past));
    let wanted = listings.iter().flat_map(|(id, listing)| periods(listing).map(|period| (*id, period)));
    let mut bought = match caller.own_hunter() {
        Some(hunter) => purchases::bought_since(db, caller.guild, hunter, wanted)?.into_iter(),
        None => Vec::new().into_iter(),
    };
    let seen = |(id, listing): (ListingId, Listing)| {
        let allowance = listing.limit.and_then(|limit| limit.allowance(periods(&listing).zip(&mut bought)));
        ShopItem { id, names: names.only(&listing.item_ids()), listing, allowance, rules: rules.clone() }
    };
    Ok(listings.into_iter().map(seen).collect())
}

/// With the database's time.
fn see(db: &mut Db, caller: &Caller, id: ListingId, listing: Listing) -> Result<(ShopItem, DateTime<Utc>)> {
    let clock = purchases::clock(db, caller.guild)?;
    Ok((as_seen_by(db, caller, vec![(id, listing)], &clock)?.pop().ok_or_else(|| not_found(id))?, clock.0))
}

pub fn get(db: &mut Db, caller: &Caller, id: ListingId) -> Result<ShopItem> {
    let listing = stored::find(db, caller.guild, id)?.ok_or_else(|| not_found(id))?;
    let (item, now) = see(db, caller, id, listing)?;
    if item.listing.window.is_open(now) || sees_outside_window(caller) { Ok(item) } else { Err(not_found(id)) }
}

#[derive(Debug, Clone, Default)]
pub struct ListingFilter {
    pub external_id: Option<ExternalId>,
    /// Players get only those that are open in any case.
    pub only_open: bool,
}

pub fn list(db: &mut Db, caller: &Caller, filter: &ListingFilter, window: Window) -> Result<Page<ShopItem>> {
    let clock = purchases::clock(db, caller.guild)?;
    let open_at = (filter.only_open || !sees_outside_window(caller)).then_some(clock.0);
    let Page { items, next } = stored::list(db, caller.guild, filter.external_id.as_ref(), open_at, window)?;
    Ok(Page { items: as_seen_by(db, caller, items, &clock)?, next })
}

fn lock(db: &mut Db, caller: &Caller, id: ListingId) -> Result<(ShopItem, DateTime<Utc>)> {
    let listing = stored::lock(db, caller.guild, id)?.ok_or_else(|| not_found(id))?;
    see(db, caller, id, listing)
}

/// Locks the listing's items against deletion, and fills in the name of its ware. All listings must be locked.
fn check(db: &mut Db, guild: GuildId, id: Option<ListingId>, listing: &mut Listing, now: DateTime<Utc>) -> Result<()> {
    let catalog = store::economy::item::hold(db, guild, &listing.item_ids())?;
    refuse_any(listing.unknown_items(&catalog).into_iter().chain(listing.window.check().err()))?;
    if let Ware::Item { id, name } = &mut listing.ware {
        *name = catalog.0.get(id).map(|(name, _)| name.clone());
    }
    if listing.is_unlimited() && (listing.ware.amount() > 0 || stored::pays_money(db, guild)?) {
        let all = stored::all(db, guild)?;
        let others = all.iter().filter(|(other, _)| Some(*other) != id);
        loops::check(listing, others.map(|(_, listing)| listing), now)?;
    }
    Ok(())
}

pub fn create(db: &mut Db, officer: &May<Rewards>, listing: &Listing) -> Result<ShopItem> {
    let guild = officer.guild;
    in_transaction(db, officer, |db| {
        stored::lock_all(db, guild)?;
        let now = store::db::now(db)?;
        let mut listing = listing.clone();
        check(db, guild, None, &mut listing, now)?;
        let id = stored::insert(db, guild, &listing, now)?;
        let (item, _) = see(db, officer, id, listing)?;
        emit(db, officer, Event::ListingCreated(item.event(!item.listing.window.is_open(now))))?;
        Ok(item)
    })
}

pub fn update(
    db: &mut Db,
    officer: &May<Rewards>,
    id: ListingId,
    changes: &ListingChanges,
    if_match: Precondition<ShopItem>,
) -> Result<ShopItem> {
    let guild = officer.guild;
    in_transaction(db, officer, |db| {
        stored::lock_all(db, guild)?;
        let (before, now) = lock(db, officer, id)?;
        if_match(Some(&before))?;
        let mut listing = before.listing.clone();
        listing.apply(changes);
        check(db, guild, Some(id), &mut listing, now)?;
        announce_if_due(db, guild, &before, now)?;
        stored::update(db, guild, id, &listing, now)?;
        let (item, _) = see(db, officer, id, listing)?;
        let [was_open, is_open] = [&before, &item].map(|item| item.listing.window.is_open(now));
        let mut change_set = ChangeSet::with_event(Event::ListingUpdated(item.event(!is_open)));
        change_set.events.extend(match (was_open, is_open) {
            (false, true) => Some(Event::ListingOpened(item.event(false))),
            (true, false) => Some(Event::ListingClosed(before.event(false))),
            _ => None,
        });
        commit_changes(db, officer, &change_set)?;
        Ok(item)
    })
}

pub fn delete(db: &mut Db, officer: &May<Rewards>, id: ListingId, if_match: Precondition<ShopItem>) -> Result<()> {
    in_transaction(db, officer, |db| {
        let (item, now) = lock(db, officer, id)?;
        if_match(Some(&item))?;
        announce_if_due(db, officer.guild, &item, now)?;
        stored::delete(db, officer.guild, id)?;
        emit(db, officer, Event::ListingDeleted(item.event(!item.listing.window.is_open(now))))
    })
}

/// Writes a batch of the events for listings that have opened or closed, and returns its size. Several servers may do
/// this at once.
pub fn announce_due(db: &mut Db) -> Result<usize> {
    let due = stored::to_announce(db, 50)?;
    due.iter().try_for_each(|&(guild, id)| write(db, |db| announce(db, guild, id)))?;
    Ok(due.len())
}

fn announce(db: &mut Db, guild: GuildId, id: ListingId) -> Result<()> {
    let rules = store::guild::rulebook::hold_current(db, guild)?;
    let Some(listing) = stored::lock(db, guild, id)? else { return Ok(()) };
    let now = store::db::now(db)?;
    let names = store::economy::item::names(db, guild, &listing.item_ids())?;
    announce_if_due(db, guild, &ShopItem { id, listing, names, allowance: None, rules }, now)
}

/// The listing must be locked. An edit or a deletion calls this first, since it would drop the announcement.
fn announce_if_due(db: &mut Db, guild: GuildId, item: &ShopItem, now: DateTime<Utc>) -> Result<()> {
    let window = item.listing.window;
    if stored::mark_announced(db, guild, item.id, now, window.next_change(now))? {
        let event = if window.is_open(now) { Event::ListingOpened } else { Event::ListingClosed };
        emit_without_actor(db, guild, &item.rules, vec![event(item.event(false))])?;
    }
    Ok(())
}

pub struct Purchase {
    pub ware: Ware,
    pub money: Coppers,
    /// The hero who got a potion.
    pub hero: Option<Hero>,
    /// The first of the new pieces.
    pub gear: Option<Piece>,
    /// The item, with the quantity that the buyer now owns.
    pub item: Option<NamedItemQuantity>,
    pub receipt: Receipt,
}

/// The listing's lock orders its purchases, so none passes its stock or a limit.
pub fn buy(
    db: &mut Db,
    player: &Player,
    id: ListingId,
    order: &Order,
    if_match: Precondition<ShopItem>,
) -> Result<Purchase> {
    let guild = player.guild;
    let hunter = player.hunter();
    in_transaction(db, player, |db| {
        let (mut item, now) = lock(db, player, id)?;
        item.listing.window.check_open("listing", now)?;
        if_match(Some(&item))?;
        order.check_quantity(&item.listing.ware)?;
        item.reserve(order)?;
        if let Some(stock) = item.listing.stock {
            stored::set_stock(db, guild, id, stock)?;
        }

        hunter::lock(db, player, hunter)?;
        let hero = store::hero::lock(db, guild, hunter)?;
        store::economy::ledger::lock_purse(db, guild, hunter)?;
        let (_, mut owners) =
            store::economy::transfers::open(db, guild, player.rules(), &[hunter], &item.listing.item_ids(), &[])?;
        let mut buyer = transfers::own(player, owners.pop())?;
        // The thread's generator is cryptographic, so earlier draws tell nothing of the next.
        let exchange = item.sold_to(&mut buyer, hero, order.quantity, |total| rand::random_range(0..total))?;
        let mut pieces = Vec::new();
        if let Ware::Gear(pattern) = &item.listing.ware {
            for _ in 0..order.quantity.get() {
                pieces.push(gear::make(db, player, hunter, pattern)?);
            }
        }
        let (change_set, receipt) = exchange.with_gear(&pieces);
        purchases::insert(db, guild, hunter, &item, &receipt, now)?;
        commit_changes(db, player, &change_set)?;

        let owned = match item.listing.ware {
            Ware::Item { id, .. } => buyer.items.get(&id).map(|&quantity| ItemQuantity { item: id, quantity }),
            _ => None,
        };
        Ok(Purchase {
            money: buyer.hunter.money,
            hero: change_set.heroes.into_iter().find_map(|change| change.hero),
            gear: pieces.into_iter().next(),
            item: owned.map(|stack| item.names.catalog.lot(stack)),
            receipt,
            ware: item.listing.ware,
        })
    })
}
