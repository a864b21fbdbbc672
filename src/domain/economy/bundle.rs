//! Money, items and gear that change hands together.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{
    item::{ItemQuantity, NamedItemQuantity},
    money::Coppers,
};
use crate::domain::types::ids::GearId;

#[derive(Debug, Clone, Default)]
pub struct Bundle {
    pub amount: Coppers,
    pub loot: Vec<ItemQuantity>,
    pub gear: Vec<GearId>,
}

impl Bundle {
    pub fn is_empty(&self) -> bool {
        self.amount.0 == 0 && self.loot.is_empty() && self.gear.is_empty()
    }
}

/// Money, items and gear, with their names.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[schema(as = Bundle)]
pub struct BundleView {
    pub amount_coppers: i64,
    pub amount_text: String,
    pub loot: Vec<NamedItemQuantity>,
    #[schema(value_type = Vec<i64>)]
    pub gear_ids: Vec<GearId>,
    /// In the order of `gear_ids`. Empty in an open offer's `want`, which tells nothing of what its receiver owns.
    pub gear_names: Vec<String>,
}

impl From<&BundleView> for Bundle {
    fn from(view: &BundleView) -> Self {
        let loot = view.loot.iter().map(|lot| ItemQuantity { item: lot.item_id, quantity: lot.quantity }).collect();
        Self { amount: Coppers(view.amount_coppers), loot, gear: view.gear_ids.clone() }
    }
}
