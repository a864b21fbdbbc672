//! The shop's listings.

pub mod purchases;
pub(in crate::store) mod row;

use chrono::{DateTime, Utc};
use diesel::prelude::*;

use self::row::{ListingRow, StoredListing};
use crate::{
    domain::{
        economy::shop::Listing,
        hero::Count,
        types::{
            ids::{GuildId, ItemId, ListingId},
            text::ExternalId,
        },
    },
    store::{
        Db, Result,
        db::{
            page::{Key, Page, Window},
            statement::rows,
            transaction::{LockSpace, advisory_lock},
        },
        schema::shop_items,
    },
};

/// Lets one transaction at a time change a guild's listings, so that two cannot each add half of a loop. Purchases never
/// wait for it.
pub fn lock_all(db: &mut Db, guild: GuildId) -> Result<()> {
    advisory_lock(db, LockSpace::Shop, guild.0)
}

pub fn insert(db: &mut Db, guild: GuildId, listing: &Listing, now: DateTime<Utc>) -> Result<ListingId> {
    let row = (shop_items::guild_id.eq(guild.0), ListingRow::new(listing, now));
    Ok(diesel::insert_into(shop_items::table).values(row).returning(shop_items::id).get_result(db)?)
}

pub fn update(db: &mut Db, guild: GuildId, id: ListingId, listing: &Listing, now: DateTime<Utc>) -> Result<()> {
    diesel::update(shop_items::table.find((guild.0, id.0))).set(ListingRow::new(listing, now)).execute(db)?;
    Ok(())
}

pub fn set_stock(db: &mut Db, guild: GuildId, id: ListingId, stock: Count) -> Result<()> {
    diesel::update(shop_items::table.find((guild.0, id.0))).set(shop_items::stock.eq(stock.get())).execute(db)?;
    Ok(())
}

pub fn delete(db: &mut Db, guild: GuildId, id: ListingId) -> Result<()> {
    diesel::delete(shop_items::table.find((guild.0, id.0))).execute(db)?;
    Ok(())
}

fn without_id(row: Option<StoredListing>) -> Result<Option<Listing>> {
    Ok(row.map(StoredListing::parse).transpose()?.map(|(_, listing)| listing))
}

pub fn find(db: &mut Db, guild: GuildId, id: ListingId) -> Result<Option<Listing>> {
    without_id(shop_items::table.find((guild.0, id.0)).select(StoredListing::as_select()).get_result(db).optional()?)
}

pub fn lock(db: &mut Db, guild: GuildId, id: ListingId) -> Result<Option<Listing>> {
    let listing = shop_items::table.find((guild.0, id.0)).select(StoredListing::as_select());
    without_id(listing.for_update().get_result(db).optional()?)
}

/// With `open_at`, only those that are open at that time.
pub fn list(
    db: &mut Db,
    guild: GuildId,
    external_id: Option<&ExternalId>,
    open_at: Option<DateTime<Utc>>,
    window: Window,
) -> Result<Page<(ListingId, Listing)>> {
    let wanted = shop_items::guild_id.eq(guild.0).and(shop_items::id.gt(window.after_id()));
    let mut page = shop_items::table.filter(wanted).select(StoredListing::as_select()).into_boxed();
    page = match external_id {
        Some(external_id) => page.filter(shop_items::external_id.eq(external_id.as_str())),
        None => page.order(shop_items::id).limit(window.rows()),
    };
    if let Some(now) = open_at {
        page = page.filter(shop_items::opens_at.is_null().or(shop_items::opens_at.le(now)));
        page = page.filter(shop_items::closes_at.is_null().or(shop_items::closes_at.gt(now)));
    }
    let listings = page.load(db)?.into_iter().map(StoredListing::parse).collect::<Result<_>>()?;
    Ok(window.page(listings, |(id, _)| Key::id(id.0)))
}

/// Oldest first.
pub fn all(db: &mut Db, guild: GuildId) -> Result<Vec<(ListingId, Listing)>> {
    let listings = shop_items::table.filter(shop_items::guild_id.eq(guild.0)).order(shop_items::id);
    listings.select(StoredListing::as_select()).load(db)?.into_iter().map(StoredListing::parse).collect()
}

/// Whether any listing gives money.
pub fn pays_money(db: &mut Db, guild: GuildId) -> Result<bool> {
    let paying = shop_items::table.filter(shop_items::guild_id.eq(guild.0).and(shop_items::amount.gt(0)));
    Ok(diesel::select(diesel::dsl::exists(paying)).get_result(db)?)
}

/// A listing that has this item in its price or its bundle.
pub fn with_item(db: &mut Db, guild: GuildId, item: ItemId) -> Result<Option<Listing>> {
    let naming = shop_items::guild_id.eq(guild.0).and(shop_items::item_ids.contains(vec![item.0]));
    without_id(shop_items::table.filter(naming).select(StoredListing::as_select()).first(db).optional()?)
}

/// Skips locked listings and guilds whose rulebook is being changed, so that they do not block the rest.
const TO_ANNOUNCE: &str = "
    SELECT guild_id, id FROM shop_items
    WHERE announce_at <= statement_timestamp() AND pg_try_advisory_xact_lock_shared(-guild_id)
    ORDER BY announce_at LIMIT :rows
    FOR NO KEY UPDATE SKIP LOCKED";

/// Listings of every guild that have opened or closed, and have no event for it yet.
pub fn to_announce(db: &mut Db, limit: i64) -> Result<Vec<(GuildId, ListingId)>> {
    rows(db, TO_ANNOUNCE, &[("rows", &limit)])
}

/// Sets the time of the next announcement. False if none was due, as when another server wrote it first.
pub fn mark_announced(
    db: &mut Db,
    guild: GuildId,
    id: ListingId,
    now: DateTime<Utc>,
    next: Option<DateTime<Utc>>,
) -> Result<bool> {
    let due = shop_items::table.find((guild.0, id.0)).filter(shop_items::announce_at.le(now));
    Ok(diesel::update(due).set(shop_items::announce_at.eq(next)).execute(db)? > 0)
}
