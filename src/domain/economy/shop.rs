//! The guild's shop.

use super::{
    ledger::{Account, Movement, TransferKind},
    money::{Amount, Coppers},
};
use crate::domain::{
    change_set::{ChangeSet, HeroChange},
    error::{Code, Refusal},
    event::{Event, HunterRef, PurchaseEvent, ShopEvent},
    guild::rulebook::Rulebook,
    hero::{Count, Hero, PotionSize, gear::Pattern, no_hero},
    types::{
        ids::{ItemId, ListingId, Version},
        text::Name,
        value::{Change, word_enum},
    },
};

word_enum! {
    /// What the shop can sell.
    WareKind { Potion = "potion", Gear = "gear", Item = "item" }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Ware {
    Potion(PotionSize),
    Gear(Pattern),
    /// `name` is `None` in a request, until the item is looked up.
    Item {
        id: ItemId,
        name: Option<Name>,
    },
}

impl Ware {
    pub fn name(&self) -> String {
        match self {
            Self::Potion(size) => format!("{size} potion"),
            Self::Gear(pattern) => pattern.name.to_string(),
            Self::Item { name, .. } => name.as_ref().map(Name::to_string).unwrap_or_default(),
        }
    }
}

#[derive(Debug, Clone)]
pub struct Listing {
    pub ware: Ware,
    pub price_coppers: Amount,
    /// `None` for unlimited stock.
    pub stock: Option<Count>,
}

#[derive(Debug, Clone)]
pub struct ListingChanges {
    pub ware: Change<Ware>,
    pub price_coppers: Change<Amount>,
    pub stock: Change<Option<Count>>,
}

#[derive(Debug, Clone)]
pub struct ShopItem {
    pub id: ListingId,
    pub listing: Listing,
}

impl Listing {
    pub fn apply(&mut self, changes: &ListingChanges) {
        changes.ware.apply(&mut self.ware);
        changes.price_coppers.apply(&mut self.price_coppers);
        changes.stock.apply(&mut self.stock);
    }

    /// Refuses the purchase if the buyer named a price that is not the current one.
    pub fn check_price(&self, seen: Option<Amount>, book: &Rulebook) -> Result<(), Refusal> {
        let Some(seen) = seen.filter(|seen| *seen != self.price_coppers) else { return Ok(()) };
        let [now, seen] = [self.price_coppers, seen].map(|price| book.money(price.into()));
        Err(Code::PriceChanged.because(format!("The price of {} is now {now}, not {seen}.", self.ware.name())))
    }

    pub fn sell_one(&mut self) -> Result<(), Refusal> {
        if let Some(stock) = self.stock {
            let sold_out = |_| Code::OutOfStock.because(format!("The shop has no {} left.", self.ware.name()));
            self.stock = Some(Count::new(stock.get() - 1).map_err(sold_out)?);
        }
        Ok(())
    }
}

impl ShopEvent {
    pub fn new(item: &ShopItem, book: &Rulebook) -> Self {
        let price = Coppers::from(item.listing.price_coppers);
        Self {
            item_id: item.id.0,
            item_name: item.listing.ware.name(),
            price_coppers: price.0,
            price_text: book.money(price),
        }
    }
}

pub struct Buyer {
    pub hunter: HunterRef,
    pub hero: Option<(Hero, Version)>,
    pub purse: Coppers,
}

impl ShopItem {
    /// Returns the purchase's changes (the payment, and a potion for the hero) and the buyer's new balance.
    pub fn sold_to(
        &self,
        Buyer { hunter, hero, purse }: Buyer,
        book: &Rulebook,
    ) -> Result<(ChangeSet, Coppers), Refusal> {
        let id = hunter.id;
        let name = hunter.name.clone();
        let data = PurchaseEvent { hunter: hunter.into(), item: ShopEvent::new(self, book) };
        let mut change_set = ChangeSet::with_event(Event::Purchased(data));
        if let Ware::Potion(size) = self.listing.ware {
            let (mut hero, version) = hero.ok_or_else(no_hero)?;
            hero.receive_potion(size)?;
            change_set.heroes.push(HeroChange { hunter: id, was: Some(version), hero: Some(hero) });
        }
        let buyer = Account::Hunter { id, name };
        let price = Coppers::from(self.listing.price_coppers);
        let left = buyer.after(purse, Coppers(-price.0), book)?;
        change_set.transfers.push(Movement::new(
            TransferKind::Purchase,
            buyer,
            Account::Treasury,
            price,
            &self.listing.ware.name(),
        ));
        Ok((change_set, left))
    }
}
