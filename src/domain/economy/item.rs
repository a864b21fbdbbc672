//! Items: things that a hunter can own in quantity.

use std::collections::{BTreeMap, BTreeSet};

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{ledger::TransferKind, money::Coppers};
use crate::domain::{
    error::FieldError,
    guild::rulebook::Rulebook,
    types::{
        ids::{ItemId, QuestId, UserId},
        text::{ExternalId, LongText, Metadata, Name},
        value::{Change, first_repeat},
    },
};

/// The most of one item that a hunter owns.
pub const MAX_QUANTITY: i64 = 1_000_000_000;
pub const MAX_STACKS: usize = 20;

#[derive(Debug, Clone)]
pub struct ItemInfo {
    pub name: Name,
    pub description: Option<LongText>,
    pub tradable: bool,
    /// Whether it shows beside the purse, and is written as a price.
    pub currency: bool,
    pub external_id: Option<ExternalId>,
    pub metadata: Metadata,
}

#[derive(Debug, Clone)]
pub struct ItemChanges {
    pub name: Change<Name>,
    pub description: Change<Option<LongText>>,
    pub tradable: Change<bool>,
    pub currency: Change<bool>,
    pub external_id: Change<Option<ExternalId>>,
    pub metadata: Change<Metadata>,
}

impl ItemInfo {
    pub fn apply(&mut self, changes: &ItemChanges) {
        changes.name.apply(&mut self.name);
        changes.description.apply(&mut self.description);
        changes.tradable.apply(&mut self.tradable);
        changes.currency.apply(&mut self.currency);
        changes.external_id.apply(&mut self.external_id);
        changes.metadata.apply(&mut self.metadata);
    }
}

#[derive(Debug, Clone)]
pub struct Item {
    pub id: ItemId,
    pub info: ItemInfo,
}

/// A quantity of an item. It is negative only in an award.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct ItemQuantity {
    pub item: ItemId,
    pub quantity: i64,
}

/// A quantity of an item.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[schema(as = Lot)]
pub struct NamedItemQuantity {
    #[schema(value_type = i64)]
    pub item_id: ItemId,
    pub name: String,
    pub quantity: i64,
}

pub fn check_loot(loot: &[ItemQuantity]) -> Result<(), String> {
    if loot.len() > MAX_STACKS {
        return Err(format!("must have at most {MAX_STACKS} items"));
    }
    first_repeat(loot.iter().map(|stack| stack.item)).map_or(Ok(()), |_| Err("must name each item only once".into()))
}

/// The name of each item that a request concerns, and whether it is tradable.
#[derive(Debug, Clone, Default)]
pub struct Catalog(pub BTreeMap<ItemId, (Name, bool)>);

impl Catalog {
    /// An error for each item that does not exist. `path` is the request field that holds the loot.
    pub fn unknown<'a>(&'a self, path: &'a str, loot: &'a [ItemQuantity]) -> impl Iterator<Item = FieldError> + 'a {
        let missing = loot.iter().enumerate().filter(|(_, stack)| !self.0.contains_key(&stack.item));
        missing.map(move |(index, _)| FieldError::new(format!("{path}.{index}.item_id"), "names no item of this guild"))
    }

    /// Adds the item's name. An offer or a completed quest may refer to an item that has been deleted.
    pub fn lot(&self, ItemQuantity { item, quantity }: ItemQuantity) -> NamedItemQuantity {
        let name = self.0.get(&item).map_or_else(|| "a deleted item".to_owned(), |(name, _)| name.to_string());
        NamedItemQuantity { item_id: item, name, quantity }
    }
}

/// What it takes to write some items as a price.
#[derive(Debug, Clone, Default)]
pub struct ItemNames {
    pub catalog: Catalog,
    pub currencies: BTreeSet<ItemId>,
}

impl ItemNames {
    pub fn only(&self, ids: &[ItemId]) -> Self {
        Self {
            catalog: Catalog(ids.iter().filter_map(|id| Some((*id, self.catalog.0.get(id)?.clone()))).collect()),
            currencies: ids.iter().copied().filter(|id| self.currencies.contains(id)).collect(),
        }
    }

    pub fn lots(&self, stacks: &[ItemQuantity]) -> Vec<NamedItemQuantity> {
        stacks.iter().map(|stack| self.catalog.lot(*stack)).collect()
    }

    /// "2 silver, 5 Gems and 3 × Iron", where only Gems is a currency.
    pub fn price_text(&self, money: Coppers, items: &[ItemQuantity], book: &Rulebook) -> String {
        let mut parts = Vec::from_iter((money.0 > 0 || items.is_empty()).then(|| book.money(money)));
        parts.extend(self.lots(items).into_iter().map(|NamedItemQuantity { item_id, name, quantity }| {
            let between = if self.currencies.contains(&item_id) { " " } else { " × " };
            format!("{quantity}{between}{name}")
        }));
        let last = parts.pop().unwrap_or_default();
        if parts.is_empty() { last } else { format!("{} and {last}", parts.join(", ")) }
    }
}

/// A change in a hunter's quantity of an item that has not been written yet.
#[derive(Debug, Clone)]
pub struct ItemMove {
    pub kind: TransferKind,
    pub hunter: UserId,
    /// Negative for what they lose.
    pub lot: NamedItemQuantity,
    pub memo: Option<String>,
}

/// An entry in a hunter's item history, with the item's name at the time.
#[derive(Debug, Clone)]
pub struct ItemEntry {
    pub id: i64,
    pub kind: TransferKind,
    pub lot: NamedItemQuantity,
    pub quantity_after: i64,
    /// The other hunter of a gift or a trade, with their name unless they have been deleted.
    pub other: Option<(UserId, Option<Name>)>,
    pub memo: Option<String>,
    pub quest: Option<QuestId>,
    pub created_at: DateTime<Utc>,
}
