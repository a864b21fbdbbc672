//! The guild's shop.

use super::{
    gear::Pattern,
    hero::{Count, PotionSize},
    ids::ItemId,
    money::Amount,
    refusal::{Code, Refusal},
    value::{Change, word_enum},
};

word_enum! {
    /// What the shop can sell.
    WareKind { Potion = "potion", Gear = "gear" }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Ware {
    Potion(PotionSize),
    Gear(Pattern),
}

impl Ware {
    pub fn name(&self) -> String {
        match self {
            Self::Potion(size) => format!("{size} potion"),
            Self::Gear(pattern) => pattern.name.to_string(),
        }
    }
}

#[derive(Debug, Clone)]
pub struct Offer {
    pub ware: Ware,
    pub price_coppers: Amount,
    /// `None` never runs out.
    pub stock: Option<Count>,
}

#[derive(Debug, Clone)]
pub struct OfferChanges {
    pub ware: Change<Ware>,
    pub price_coppers: Change<Amount>,
    pub stock: Change<Option<Count>>,
}

#[derive(Debug, Clone)]
pub struct ShopItem {
    pub id: ItemId,
    pub offer: Offer,
}

impl Offer {
    pub fn apply(&mut self, changes: &OfferChanges) {
        changes.ware.apply(&mut self.ware);
        changes.price_coppers.apply(&mut self.price_coppers);
        changes.stock.apply(&mut self.stock);
    }

    pub fn sell_one(&mut self) -> Result<(), Refusal> {
        if let Some(stock) = self.stock {
            let sold_out = |_| Code::OutOfStock.because(format!("The shop has no {} left.", self.ware.name()));
            self.stock = Some(Count::new(stock.get() - 1).map_err(sold_out)?);
        }
        Ok(())
    }
}
