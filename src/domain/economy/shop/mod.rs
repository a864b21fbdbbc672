//! The guild's shop. A listing exchanges a price, in money and items, for a ware.

pub mod limit;
pub mod loops;
pub mod purchase;

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use self::limit::{Allowance, PurchaseLimit};
use super::{
    item::{Catalog, ItemNames, ItemQuantity, MAX_STACKS},
    money::{Amount, Coppers},
};
use crate::domain::{
    error::FieldError,
    event::ShopEvent,
    guild::rulebook::Rules,
    hero::{Count, PotionSize, gear::Pattern},
    types::{
        ids::{ItemId, ListingId},
        text::{ExternalId, Name},
        value::{AtMost, Change, word_enum},
        window::{Moment, OpenWindow},
    },
};

word_enum! {
    /// What the shop can sell.
    WareKind { Potion = "potion", Gear = "gear", Item = "item", Bundle = "bundle" }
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
    Bundle(BundleWare),
}

/// The buyer gets the money, the loot and one of the rolls.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct BundleWare {
    pub name: Name,
    pub amount: Amount,
    pub loot: Vec<ItemQuantity>,
    pub rolls: Vec<Roll>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Roll {
    pub weight: i64,
    pub stack: ItemQuantity,
}

impl Roll {
    /// Each roll with its probability.
    pub fn chances(rolls: &[Self]) -> impl Iterator<Item = (Self, f64)> {
        let total = Self::total_weight(rolls) as f64;
        rolls.iter().map(move |roll| (*roll, roll.weight as f64 / total))
    }

    pub fn total_weight(rolls: &[Self]) -> i64 {
        rolls.iter().map(|roll| roll.weight).sum()
    }
}

impl Ware {
    pub fn name(&self) -> String {
        match self {
            Self::Potion(size) => format!("{size} potion"),
            Self::Gear(Pattern { name, .. }) | Self::Bundle(BundleWare { name, .. }) => name.to_string(),
            Self::Item { name, .. } => name.as_ref().map(Name::to_string).unwrap_or_default(),
        }
    }

    pub fn amount(&self) -> i64 {
        if let Self::Bundle(bundle) = self { bundle.amount.get() } else { 0 }
    }

    /// The items that every buyer gets.
    pub fn loot(&self) -> Vec<ItemQuantity> {
        match self {
            Self::Potion(_) | Self::Gear(_) => Vec::new(),
            Self::Item { id, .. } => vec![ItemQuantity { item: *id, quantity: 1 }],
            Self::Bundle(bundle) => bundle.loot.clone(),
        }
    }

    pub fn rolls(&self) -> &[Roll] {
        if let Self::Bundle(bundle) = self { &bundle.rolls } else { &[] }
    }
}

pub type PriceItems = AtMost<ItemQuantity, MAX_STACKS>;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Listing {
    pub ware: Ware,
    pub price_coppers: Amount,
    pub price_items: Vec<ItemQuantity>,
    /// `None` for unlimited stock.
    pub stock: Option<Count>,
    pub limit: Option<PurchaseLimit>,
    pub external_id: Option<ExternalId>,
    pub window: OpenWindow,
}

#[derive(Debug, Clone)]
pub struct ListingChanges {
    pub ware: Change<Ware>,
    pub price_coppers: Change<Amount>,
    pub price_items: Change<PriceItems>,
    pub stock: Change<Option<Count>>,
    pub limit: Change<Option<PurchaseLimit>>,
    pub external_id: Change<Option<ExternalId>>,
    pub opens_at: Change<Option<Moment>>,
    pub closes_at: Change<Option<Moment>>,
}

impl Listing {
    /// Always on sale, to anyone, for money alone.
    pub fn plain(ware: Ware, price_coppers: Amount) -> Self {
        let window = OpenWindow::default();
        Self { ware, price_coppers, price_items: Vec::new(), stock: None, limit: None, external_id: None, window }
    }

    pub fn apply(&mut self, changes: &ListingChanges) {
        changes.ware.apply(&mut self.ware);
        changes.price_coppers.apply(&mut self.price_coppers);
        if let Change::Set(items) = &changes.price_items {
            self.price_items = items.to_vec();
        }
        changes.stock.apply(&mut self.stock);
        changes.limit.apply(&mut self.limit);
        changes.external_id.apply(&mut self.external_id);
        self.window.apply(changes.opens_at, changes.closes_at);
    }

    pub fn is_unlimited(&self) -> bool {
        self.stock.is_none() && self.limit.is_none()
    }

    /// Every item in its price and its ware.
    pub fn item_ids(&self) -> Vec<ItemId> {
        let rolled = self.ware.rolls().iter().map(|roll| roll.stack);
        let stacks = self.price_items.iter().copied().chain(self.ware.loot()).chain(rolled);
        Vec::from_iter(BTreeSet::from_iter(stacks.map(|stack| stack.item)))
    }

    /// An error for each item that does not exist.
    pub fn unknown_items(&self, catalog: &Catalog) -> Vec<FieldError> {
        let mut errors = Vec::from_iter(catalog.unknown("price_items", &self.price_items));
        match &self.ware {
            Ware::Item { id, .. } if !catalog.0.contains_key(id) => {
                errors.push(FieldError::new("ware.item_id", "names no item of this guild"));
            }
            Ware::Bundle(BundleWare { loot, rolls, .. }) => {
                errors.extend(catalog.unknown("ware.loot", loot));
                errors.extend(catalog.unknown("ware.rolls", &Vec::from_iter(rolls.iter().map(|roll| roll.stack))));
            }
            _ => {}
        }
        errors
    }
}

/// A listing as one caller sees it.
#[derive(Clone)]
pub struct ShopItem {
    pub id: ListingId,
    pub listing: Listing,
    pub names: ItemNames,
    /// If the caller is a hunter and the listing has a limit.
    pub allowance: Option<Allowance>,
    pub rules: Rules,
}

impl ShopItem {
    pub fn price_text(&self) -> String {
        self.names.price_text(self.listing.price_coppers.into(), &self.listing.price_items, &self.rules)
    }

    pub fn event(&self, is_hidden: bool) -> ShopEvent {
        ShopEvent { is_hidden, ..self.event_at_price(self.listing.price_coppers.into(), &self.listing.price_items) }
    }

    fn event_at_price(&self, money: Coppers, items: &[ItemQuantity]) -> ShopEvent {
        ShopEvent {
            item_id: self.id.0,
            item_name: self.listing.ware.name(),
            item_external_id: self.listing.external_id.clone().map(Into::into),
            price_coppers: money.0,
            price_items: self.names.lots(items),
            price_text: self.names.price_text(money, items, &self.rules),
            is_hidden: false,
        }
    }
}
