//! Resolving the items that a cell such as `Rope*2; Torch` names.

use std::collections::HashMap;

use super::{cells::list, problem::excerpt};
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
}

impl ItemLinks {
    pub fn new<'a>(items: impl IntoIterator<Item = &'a Item>) -> Self {
        let mut links = Self::default();
        for item in items {
            links.add(item.id, Some(&item.info.name), item.info.external_id.as_ref());
        }
        links
    }

    pub fn add(&mut self, id: ItemId, name: Option<&Name>, external_id: Option<&ExternalId>) {
        self.by_name.extend(name.map(|name| (name.to_string(), id)));
        self.by_external_id.extend(external_id.map(|external_id| (external_id.to_string(), id)));
        self.by_name_key.extend(name.map(|name| (identity(name.as_str()), id)));
    }

    /// `advice` ends the message about an unknown item.
    pub fn stacks(&self, text: &str, advice: &str) -> Result<Vec<ItemQuantity>, String> {
        let names = |name: &str, fault: &str| format!("names \"{}\", which {fault}", excerpt(name));
        let stack = |(name, quantity): &(String, i64)| {
            let by_key = || self.by_name_key.get(&identity(Name::parse(name).ok()?.as_str()));
            let item = self.by_name.get(name).or_else(|| self.by_external_id.get(name)).or_else(by_key);
            let unknown = || names(name, &format!("is no item's name or external_id: {advice}"));
            let quantity =
                within(*quantity, 1, MAX_QUANTITY).map_err(|cause| format!("has a quantity that {cause}"))?;
            Ok(ItemQuantity { item: *item.ok_or_else(unknown)?, quantity })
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
