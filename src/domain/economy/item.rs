//! Items: whatever a hunter can own several of.

use std::collections::{BTreeMap, BTreeSet};

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::ledger::TransferKind;
use crate::domain::{
    error::FieldError,
    types::{
        ids::{ItemId, QuestId, UserId},
        text::{ExternalId, LongText, Metadata, Name},
        value::Change,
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
    pub external_id: Option<ExternalId>,
    pub metadata: Metadata,
}

#[derive(Debug, Clone)]
pub struct ItemChanges {
    pub name: Change<Name>,
    pub description: Change<Option<LongText>>,
    pub tradable: Change<bool>,
    pub external_id: Change<Option<ExternalId>>,
    pub metadata: Change<Metadata>,
}

impl ItemInfo {
    pub fn apply(&mut self, changes: &ItemChanges) {
        changes.name.apply(&mut self.name);
        changes.description.apply(&mut self.description);
        changes.tradable.apply(&mut self.tradable);
        changes.external_id.apply(&mut self.external_id);
        changes.metadata.apply(&mut self.metadata);
    }
}

#[derive(Debug, Clone)]
pub struct Item {
    pub id: ItemId,
    pub label: ItemInfo,
}

/// So many of an item. Only an award's may be negative.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct ItemQuantity {
    pub item: ItemId,
    pub quantity: i64,
}

/// So many of an item.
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
    let mut seen = BTreeSet::new();
    match loot.iter().find(|stack| !seen.insert(stack.item)) {
        Some(twice) => Err(format!("must name each item once, and has item {} twice", twice.item)),
        None => Ok(()),
    }
}

/// The name of each item that a request concerns, and whether it is tradable.
#[derive(Debug, Clone, Default)]
pub struct Catalog(pub BTreeMap<ItemId, (Name, bool)>);

impl Catalog {
    /// `path` is the loot's own field.
    pub fn unknown<'a>(&'a self, path: &'a str, loot: &'a [ItemQuantity]) -> impl Iterator<Item = FieldError> + 'a {
        let missing = loot.iter().enumerate().filter(|(_, stack)| !self.0.contains_key(&stack.item));
        missing.map(move |(place, _)| FieldError::new(format!("{path}.{place}.item_id"), "names no item of this guild"))
    }

    /// An offer or a completed quest can outlive an item that it names.
    pub fn lot(&self, ItemQuantity { item, quantity }: ItemQuantity) -> NamedItemQuantity {
        let name = self.0.get(&item).map_or_else(|| format!("deleted item {item}"), |(name, _)| name.to_string());
        NamedItemQuantity { item_id: item, name, quantity }
    }
}

/// A change of how many a hunter has, as it is decided.
#[derive(Debug, Clone)]
pub struct ItemMove {
    pub kind: TransferKind,
    pub hunter: UserId,
    /// Negative for what they lose.
    pub lot: NamedItemQuantity,
    pub memo: Option<String>,
}

/// Such a change as their history has it, with the name that the item had then.
#[derive(Debug, Clone)]
pub struct ItemEntry {
    pub id: i64,
    pub kind: TransferKind,
    pub lot: NamedItemQuantity,
    pub quantity_after: i64,
    pub memo: Option<String>,
    pub quest: Option<QuestId>,
    pub created_at: DateTime<Utc>,
}
