//! Stocking the shop and buying from it.

use super::{
    Db, Error, Page, Result, Window,
    access::{Caller, Master, Player},
    event::announce,
    gear,
    hero::no_hero,
    hunter,
    ledger::{Payment, pay_treasury},
    write::write,
};
use crate::{
    rules::{
        event::{Event, HunterEvent, PurchaseEvent},
        gear::Piece,
        hero::Hero,
        ids::ItemId,
        ledger::TransferKind,
        money::Coppers,
        shop::{Offer, OfferChanges, ShopItem, Ware},
    },
    store,
};

pub fn create(db: &mut Db, master: &Master, offer: &Offer) -> Result<ShopItem> {
    write(db, |db| {
        let item = ShopItem { id: store::shop::insert(db, master.guild, offer)?, offer: offer.clone() };
        announce(db, master, &[Event::ItemCreated((&item).into())])?;
        Ok(item)
    })
}

pub fn get(db: &mut Db, caller: &Caller, id: ItemId) -> Result<ShopItem> {
    store::shop::find(db, caller.guild, id)?.ok_or_else(|| Error::not_found("shop item", id))
}

fn lock(db: &mut Db, caller: &Caller, id: ItemId) -> Result<ShopItem> {
    store::shop::lock(db, caller.guild, id)?.ok_or_else(|| Error::not_found("shop item", id))
}

pub fn list(db: &mut Db, caller: &Caller, window: Window) -> Result<Page<ShopItem>> {
    Ok(store::shop::list(db, caller.guild, window)?)
}

pub fn update(db: &mut Db, master: &Master, id: ItemId, changes: &OfferChanges) -> Result<ShopItem> {
    write(db, |db| {
        let mut item = lock(db, master, id)?;
        item.offer.apply(changes);
        store::shop::update(db, master.guild, &item)?;
        announce(db, master, &[Event::ItemUpdated((&item).into())])?;
        Ok(item)
    })
}

pub fn delete(db: &mut Db, master: &Master, id: ItemId) -> Result<()> {
    write(db, |db| {
        let item = lock(db, master, id)?;
        store::shop::delete(db, master.guild, id)?;
        announce(db, master, &[Event::ItemDeleted((&item).into())])
    })
}

pub struct Purchase {
    pub money: Coppers,
    /// The hero who got a potion.
    pub hero: Option<Hero>,
    pub gear: Option<Piece>,
}

pub fn buy(db: &mut Db, player: &Player, id: ItemId) -> Result<Purchase> {
    let (guild, buyer) = (player.guild, player.user);
    write(db, |db| {
        let mut item = lock(db, player, id)?;
        item.offer.sell_one()?;
        store::shop::update(db, guild, &item)?;

        let name = hunter::lock(db, player, buyer)?;
        let (hero, gear) = match &item.offer.ware {
            Ware::Gear(pattern) => (None, Some(gear::make(db, player, buyer, pattern)?)),
            Ware::Potion(size) => {
                let mut hero = store::hero::lock(db, guild, buyer)?.ok_or_else(no_hero)?;
                hero.receive_potion(*size)?;
                store::hero::save(db, guild, buyer, &hero)?;
                (Some(hero), None)
            }
        };
        let (amount, memo) = (item.offer.price_coppers.into(), item.offer.ware.name());
        let money = pay_treasury(db, player, buyer, &name, Payment { kind: TransferKind::Purchase, amount, memo })?;
        let data = PurchaseEvent { hunter: HunterEvent::new(buyer, &name), item: (&item).into() };
        announce(db, player, &[Event::Purchased(data)])?;
        Ok(Purchase { money, hero, gear })
    })
}
