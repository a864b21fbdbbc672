//! Who has how much of what, as a value that can be added up and compared.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{item::NamedItemQuantity, money::Coppers};
use crate::domain::types::ids::{ItemId, UserId};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Owner {
    Hunter(UserId),
    Treasury,
}

impl Owner {
    pub fn hunter(self) -> Option<UserId> {
        match self {
            Self::Hunter(id) => Some(id),
            Self::Treasury => None,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Asset {
    Money,
    Renown,
    Item(ItemId),
}

pub type Entry = (Owner, Asset, i64);

/// Signed amounts, none of them 0. It is stored as a JSON list of its entries.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "Vec<Entry>", into = "Vec<Entry>")]
pub struct Amounts(BTreeMap<(Owner, Asset), i64>);

impl Amounts {
    pub fn of_hunter(hunter: UserId, money: Coppers, renown: i64, loot: &[NamedItemQuantity]) -> Self {
        let items = loot.iter().map(|lot| (Asset::Item(lot.item_id), lot.quantity));
        let assets = [(Asset::Money, money.0), (Asset::Renown, renown)].into_iter().chain(items);
        assets.map(|(asset, amount)| (Owner::Hunter(hunter), asset, amount)).collect()
    }

    pub fn get(&self, owner: Owner, asset: Asset) -> i64 {
        self.0.get(&(owner, asset)).copied().unwrap_or_default()
    }

    pub fn add(&mut self, owner: Owner, asset: Asset, amount: i64) {
        match self.get(owner, asset) + amount {
            0 => self.0.remove(&(owner, asset)),
            sum => self.0.insert((owner, asset), sum),
        };
    }

    pub fn entries(&self) -> impl Iterator<Item = Entry> {
        self.0.iter().map(|(&(owner, asset), &amount)| (owner, asset, amount))
    }

    pub fn minus(&self, other: &Self) -> Self {
        self.entries().chain(other.entries().map(|(owner, asset, amount)| (owner, asset, -amount))).collect()
    }

    /// The money of all owners together.
    pub fn money(&self) -> Coppers {
        Coppers(self.entries().filter(|(_, asset, _)| *asset == Asset::Money).map(|(.., amount)| amount).sum())
    }

    /// One may come several times.
    pub fn hunters(&self) -> impl Iterator<Item = UserId> {
        self.entries().filter_map(|(owner, ..)| owner.hunter())
    }

    pub fn item_ids(&self) -> Vec<ItemId> {
        self.entries()
            .filter_map(|(_, asset, _)| if let Asset::Item(item) = asset { Some(item) } else { None })
            .collect()
    }

    pub fn items_of(&self, wanted: Owner) -> impl Iterator<Item = (ItemId, i64)> {
        self.entries().filter_map(move |(owner, asset, quantity)| match asset {
            Asset::Item(item) if owner == wanted => Some((item, quantity)),
            _ => None,
        })
    }
}

impl FromIterator<Entry> for Amounts {
    fn from_iter<I: IntoIterator<Item = Entry>>(entries: I) -> Self {
        let mut amounts = Self::default();
        entries.into_iter().for_each(|(owner, asset, amount)| amounts.add(owner, asset, amount));
        amounts
    }
}

impl std::iter::Sum for Amounts {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        parts.flat_map(Vec::from).collect()
    }
}

impl From<Vec<Entry>> for Amounts {
    fn from(entries: Vec<Entry>) -> Self {
        entries.into_iter().collect()
    }
}

impl From<Amounts> for Vec<Entry> {
    fn from(amounts: Amounts) -> Self {
        amounts.entries().collect()
    }
}
