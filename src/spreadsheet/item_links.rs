//! Resolving the items that a cell such as `Rope*2; Torch` names.

use std::collections::{HashMap, HashSet};

use super::{cells::list, former::FormerItems, problem::excerpt};
use crate::domain::{
    economy::item::{Item, ItemQuantity, MAX_QUANTITY, NamedItemQuantity},
    types::{
        ids::ItemId,
        normalize::identity,
        text::{ExternalId, Name, Text},
        value::{first_repeat, within},
    },
};

#[derive(Debug, Default)]
pub struct ItemLinks {
    /// As they are spelled.
    by_name: HashMap<String, ItemId>,
    by_external_id: HashMap<String, ItemId>,
    by_name_key: HashMap<String, ItemId>,
    /// Only of items that still exist.
    former: FormerItems,
}

impl ItemLinks {
    pub fn new<'a>(items: impl IntoIterator<Item = &'a Item>, former: &FormerItems) -> Self {
        let mut links = Self::default();
        for item in items {
            links.add(item.id, Some(&item.info.name), item.info.external_id.as_ref());
        }
        let present: HashSet<_> = links.by_name.values().copied().collect();
        let of_present =
            |keys: &HashMap<String, ItemId>| keys.clone().into_iter().filter(|(_, id)| present.contains(id)).collect();
        links.former = FormerItems {
            by_name_key: of_present(&former.by_name_key),
            by_external_id: of_present(&former.by_external_id),
        };
        links
    }

    pub fn add(&mut self, id: ItemId, name: Option<&Name>, external_id: Option<&ExternalId>) {
        self.by_name.extend(name.map(|name| (name.to_string(), id)));
        self.by_external_id.extend(external_id.map(|external_id| (external_id.to_string(), id)));
        self.by_name_key.extend(name.map(|name| (identity(name.as_str()), id)));
    }

    /// What an item is called now comes before what another was called.
    fn find(&self, name: &str) -> Option<ItemId> {
        let key = || Some(identity(Name::parse(name).ok()?.as_str()));
        let found = (self.by_name.get(name))
            .or_else(|| self.by_external_id.get(name))
            .or_else(|| self.by_name_key.get(&key()?))
            .or_else(|| self.former.by_external_id.get(name))
            .or_else(|| self.former.by_name_key.get(&key()?));
        found.copied()
    }

    /// `advice` ends the message about an unknown item.
    pub fn stacks(&self, text: &str, advice: &str) -> Result<Vec<ItemQuantity>, String> {
        let names = |name: &str, fault: &str| format!("names \"{}\", which {fault}", excerpt(name));
        let stack = |(name, quantity): &(String, i64)| {
            let item = self.find(name);
            let unknown = || names(name, &format!("is no item's name or external_id: {advice}"));
            let quantity =
                within(*quantity, 1, MAX_QUANTITY).map_err(|cause| format!("has a quantity that {cause}"))?;
            Ok(ItemQuantity { item: item.ok_or_else(unknown)?, quantity })
        };
        let entries = list::counted(text)?;
        let stacks = entries.iter().map(stack).collect::<Result<Vec<_>, String>>()?;
        match first_repeat(stacks.iter().map(|stack| stack.item)).and_then(|place| entries.get(place)) {
            Some((name, _)) => Err(names(name, "it has named already: give a quantity, as in Rope*2")),
            None => Ok(stacks),
        }
    }
}

pub fn write(lots: &[NamedItemQuantity]) -> String {
    list::write(lots.iter().map(|lot| (lot.name.as_str(), lot.quantity)))
}
