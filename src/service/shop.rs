//! Stocking the shop and buying from it.

use super::{
    Db, Error, Page, Result, Window,
    access::{Caller, May, Player, need::Rewards},
    gear, hunter,
    write::{Precondition, announce, enact, manage},
};
use crate::{
    rules::{
        event::{Event, ShopEvent},
        gear::Piece,
        hero::Hero,
        ids::ItemId,
        money::{Amount, Coppers},
        shop::{Buyer, Offer, OfferChanges, ShopItem, Ware},
    },
    store,
};

pub fn create(db: &mut Db, officer: &May<Rewards>, offer: &Offer) -> Result<ShopItem> {
    manage(db, officer, |db| {
        let item = ShopItem { id: store::shop::insert(db, officer.guild, offer)?, offer: offer.clone() };
        announce(db, officer, Event::ItemCreated(ShopEvent::new(&item, officer.rules())))?;
        Ok(item)
    })
}

pub fn get(db: &mut Db, caller: &Caller, id: ItemId) -> Result<ShopItem> {
    store::shop::find(db, caller.guild, id)?.ok_or_else(|| Error::not_found("shop item", id))
}

fn lock(db: &mut Db, caller: &Caller, id: ItemId, seen: Precondition<ShopItem>) -> Result<ShopItem> {
    let item = store::shop::lock(db, caller.guild, id)?.ok_or_else(|| Error::not_found("shop item", id))?;
    seen(Some(&item))?;
    Ok(item)
}

pub fn list(db: &mut Db, caller: &Caller, window: Window) -> Result<Page<ShopItem>> {
    Ok(store::shop::list(db, caller.guild, window)?)
}

pub fn update(
    db: &mut Db,
    officer: &May<Rewards>,
    id: ItemId,
    changes: &OfferChanges,
    seen: Precondition<ShopItem>,
) -> Result<ShopItem> {
    manage(db, officer, |db| {
        let mut item = lock(db, officer, id, seen)?;
        item.offer.apply(changes);
        store::shop::update(db, officer.guild, &item)?;
        announce(db, officer, Event::ItemUpdated(ShopEvent::new(&item, officer.rules())))?;
        Ok(item)
    })
}

pub fn delete(db: &mut Db, officer: &May<Rewards>, id: ItemId, seen: Precondition<ShopItem>) -> Result<()> {
    manage(db, officer, |db| {
        let item = lock(db, officer, id, seen)?;
        store::shop::delete(db, officer.guild, id)?;
        announce(db, officer, Event::ItemDeleted(ShopEvent::new(&item, officer.rules())))
    })
}

pub struct Purchase {
    pub money: Coppers,
    /// The hero who got a potion.
    pub hero: Option<Hero>,
    pub gear: Option<Piece>,
}

pub fn buy(
    db: &mut Db,
    player: &Player,
    id: ItemId,
    price: Option<Amount>,
    seen: Precondition<ShopItem>,
) -> Result<Purchase> {
    let (guild, buyer) = (player.guild, player.hunter());
    manage(db, player, |db| {
        let mut item = lock(db, player, id, seen)?;
        item.offer.check_price(price, player.rules())?;
        item.offer.sell_one()?;
        store::shop::update(db, guild, &item)?;

        let name = hunter::lock(db, player, buyer)?;
        let hero = store::hero::lock(db, guild, buyer)?;
        let purse = store::ledger::lock_purse(db, guild, buyer)?;
        let (outcome, money) = item.sold_to(Buyer { id: buyer, name, hero, purse }, player.rules())?;
        let gear = match &item.offer.ware {
            Ware::Gear(pattern) => Some(gear::make(db, player, buyer, pattern)?),
            Ware::Potion(_) => None,
        };
        enact(db, player, &outcome)?;
        Ok(Purchase { money, hero: outcome.heroes.into_iter().find_map(|change| change.hero), gear })
    })
}
