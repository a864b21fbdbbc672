//! Stocking the shop and buying from it.

use super::transfers;
use crate::{
    domain::{
        economy::{
            item::{ItemQuantity, NamedItemQuantity},
            ledger::TransferKind,
            money::{Amount, Coppers},
            shop::{Buyer, Listing, ListingChanges, ShopItem, Ware},
        },
        error::FieldError,
        event::{Event, ShopEvent},
        hero::{Hero, gear::Piece},
        types::ids::ListingId,
    },
    service::{
        Db, Error, Page, Result, Window,
        auth::access::{Caller, May, Player, need::Rewards},
        hero::gear,
        people::hunter,
        write::{Precondition, commit_changes, emit, in_transaction},
    },
    store,
};

/// Fills in an item's name, and locks the item against deletion.
fn name_ware(db: &mut Db, caller: &Caller, ware: &mut Ware) -> Result<()> {
    if let Ware::Item { id, name } = ware {
        let unknown = || FieldError::new("ware.item_id", "names no item of this guild");
        *name = Some(store::economy::item::lock(db, caller.guild, *id)?.ok_or_else(unknown)?.label.name);
    }
    Ok(())
}

pub fn create(db: &mut Db, officer: &May<Rewards>, listing: &Listing) -> Result<ShopItem> {
    in_transaction(db, officer, |db| {
        let mut listing = listing.clone();
        name_ware(db, officer, &mut listing.ware)?;
        let item = ShopItem { id: store::economy::shop::insert(db, officer.guild, &listing)?, listing };
        emit(db, officer, Event::ListingCreated(ShopEvent::new(&item, officer.rules())))?;
        Ok(item)
    })
}

pub fn get(db: &mut Db, caller: &Caller, id: ListingId) -> Result<ShopItem> {
    store::economy::shop::find(db, caller.guild, id)?.ok_or_else(|| Error::not_found("shop item", id))
}

fn lock(db: &mut Db, caller: &Caller, id: ListingId, if_match: Precondition<ShopItem>) -> Result<ShopItem> {
    let item = store::economy::shop::lock(db, caller.guild, id)?.ok_or_else(|| Error::not_found("shop item", id))?;
    if_match(Some(&item))?;
    Ok(item)
}

pub fn list(db: &mut Db, caller: &Caller, window: Window) -> Result<Page<ShopItem>> {
    Ok(store::economy::shop::list(db, caller.guild, window)?)
}

pub fn update(
    db: &mut Db,
    officer: &May<Rewards>,
    id: ListingId,
    changes: &ListingChanges,
    if_match: Precondition<ShopItem>,
) -> Result<ShopItem> {
    in_transaction(db, officer, |db| {
        let mut item = lock(db, officer, id, if_match)?;
        item.listing.apply(changes);
        name_ware(db, officer, &mut item.listing.ware)?;
        store::economy::shop::update(db, officer.guild, &item)?;
        emit(db, officer, Event::ListingUpdated(ShopEvent::new(&item, officer.rules())))?;
        Ok(item)
    })
}

pub fn delete(db: &mut Db, officer: &May<Rewards>, id: ListingId, if_match: Precondition<ShopItem>) -> Result<()> {
    in_transaction(db, officer, |db| {
        let item = lock(db, officer, id, if_match)?;
        store::economy::shop::delete(db, officer.guild, id)?;
        emit(db, officer, Event::ListingDeleted(ShopEvent::new(&item, officer.rules())))
    })
}

pub struct Purchase {
    pub money: Coppers,
    /// The hero who got a potion.
    pub hero: Option<Hero>,
    pub gear: Option<Piece>,
    /// The item, with the quantity that the buyer now owns.
    pub item: Option<NamedItemQuantity>,
}

pub fn buy(
    db: &mut Db,
    player: &Player,
    id: ListingId,
    price: Option<Amount>,
    if_match: Precondition<ShopItem>,
) -> Result<Purchase> {
    let guild = player.guild;
    let buyer = player.hunter();
    in_transaction(db, player, |db| {
        let mut item = lock(db, player, id, if_match)?;
        item.listing.check_price(price, player.rules())?;
        item.listing.sell_one()?;
        store::economy::shop::update(db, guild, &item)?;

        let hunter = hunter::lock(db, player, buyer)?;
        let hero = store::hero::lock(db, guild, buyer)?;
        let purse = store::economy::ledger::lock_purse(db, guild, buyer)?;
        let (mut change_set, money) = item.sold_to(Buyer { hunter, hero, purse }, player.rules())?;
        let mut purchase = Purchase { money, hero: None, gear: None, item: None };
        match item.listing.ware {
            Ware::Potion(_) => purchase.hero = change_set.heroes.iter().find_map(|change| change.hero.clone()),
            Ware::Gear(pattern) => purchase.gear = Some(gear::make(db, player, buyer, &pattern)?),
            Ware::Item { id, .. } => {
                let (builder, mut owners) =
                    store::economy::transfers::open(db, guild, player.rules(), &[buyer], &[id], &[])?;
                let mut owner = transfers::own(player, owners.pop())?;
                let lot = builder.catalog.lot(ItemQuantity { item: id, quantity: 1 });
                change_set.items.push(owner.change_quantity(lot.clone(), TransferKind::Purchase, None)?);
                purchase.item = owner.items.get(&id).map(|&quantity| NamedItemQuantity { quantity, ..lot });
            }
        }
        commit_changes(db, player, &change_set)?;
        Ok(purchase)
    })
}
