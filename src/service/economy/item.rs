//! The guild's list of items, and each hunter's bag.

use crate::{
    domain::{
        economy::item::{Item, ItemChanges, ItemEntry, ItemInfo, NamedItemQuantity},
        error::Code,
        event::Event,
        types::{ids::ItemId, text::ExternalId},
    },
    service::{
        Db, Error, Key, Page, Result, Window,
        auth::access::{
            Caller, May, SelfOr,
            need::{Read, Rewards},
            require_hunter,
        },
        write::{Precondition, emit, in_transaction},
    },
    store,
};

pub fn create(db: &mut Db, officer: &May<Rewards>, info: &ItemInfo) -> Result<Item> {
    in_transaction(db, officer, |db| {
        let item = Item { id: store::economy::item::insert(db, officer.guild, info)?, info: info.clone() };
        emit(db, officer, Event::ItemCreated((&item).into()))?;
        Ok(item)
    })
}

pub fn get(db: &mut Db, caller: &Caller, id: ItemId) -> Result<Item> {
    store::economy::item::find(db, caller.guild, id)?.ok_or_else(|| Error::not_found("item", id))
}

pub fn list(
    db: &mut Db,
    caller: &Caller,
    part_of_name: &str,
    external_id: Option<&ExternalId>,
    window: Window,
) -> Result<Page<Item>> {
    Ok(store::economy::item::list(db, caller.guild, part_of_name, external_id, window)?)
}

fn lock(db: &mut Db, caller: &Caller, id: ItemId, if_match: Precondition<Item>) -> Result<Item> {
    let item = store::economy::item::lock(db, caller.guild, id)?.ok_or_else(|| Error::not_found("item", id))?;
    if_match(Some(&item))?;
    Ok(item)
}

pub fn update(
    db: &mut Db,
    officer: &May<Rewards>,
    id: ItemId,
    changes: &ItemChanges,
    if_match: Precondition<Item>,
) -> Result<Item> {
    in_transaction(db, officer, |db| {
        let before = lock(db, officer, id, if_match)?;
        let mut item = before.clone();
        item.info.apply(changes);
        store::economy::item::update(db, officer.guild, &item)?;
        store::spreadsheet::former_keys::remember_items(db, officer.guild, &[(&before, Some(&item.info))])?;
        emit(db, officer, Event::ItemUpdated((&item).into()))?;
        Ok(item)
    })
}

pub fn delete(db: &mut Db, officer: &May<Rewards>, id: ItemId, if_match: Precondition<Item>) -> Result<()> {
    in_transaction(db, officer, |db| {
        let trades = store::people::offer::trading_item(db, officer.guild, id)?;
        crate::service::people::void_offers::close_void(db, officer.guild, officer.rules(), trades)?;
        let item = lock(db, officer, id, if_match)?;
        // The delete waits for any transaction that is writing a quest or a listing with this item, so those are
        // checked after it.
        store::economy::item::delete(db, officer.guild, id)?;
        if let Some(title) = store::quest::with_loot(db, officer.guild, id)? {
            let detail = format!("This item is loot of \"{title}\". Take it off that quest first.");
            return Err(Code::ItemInUse.because(detail).into());
        }
        if let Some(listing) = store::economy::shop::with_item(db, officer.guild, id)? {
            let name = listing.ware.name();
            let detail = format!("The shop asks or gives this item for \"{name}\". Take it off that listing first.");
            return Err(Code::ItemInUse.because(detail).into());
        }
        store::spreadsheet::former_keys::remember_items(db, officer.guild, &[(&item, None)])?;
        emit(db, officer, Event::ItemDeleted((&item).into()))
    })
}

pub fn bag(db: &mut Db, who: &SelfOr<Read>, window: Window) -> Result<Page<NamedItemQuantity>> {
    require_hunter(db, who, who.hunter())?;
    let lots = store::economy::item::bag(db, who.guild, who.hunter(), window.after_id(), Some(window.rows()))?;
    Ok(window.page(lots, |lot| Key::id(lot.item_id.0)))
}

/// Every currency item, also those of which the hunter has none.
pub fn currencies(db: &mut Db, who: &SelfOr<Read>, window: Window) -> Result<Page<NamedItemQuantity>> {
    require_hunter(db, who, who.hunter())?;
    let lots = store::economy::item::currencies(db, who.guild, who.hunter(), window)?;
    Ok(window.page(lots, |lot| Key::id(lot.item_id.0)))
}

pub fn history(db: &mut Db, who: &SelfOr<Read>, window: Window) -> Result<Page<ItemEntry>> {
    require_hunter(db, who, who.hunter())?;
    Ok(store::economy::item::history(db, who.guild, who.hunter(), window)?)
}
