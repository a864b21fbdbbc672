//! The data of the shop's events.

use serde::Serialize;
use utoipa::ToSchema;

use crate::domain::economy::item::NamedItemQuantity;

/// The data of `shop.item_*` events.
#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct ShopEvent {
    /// The listing's id.
    pub item_id: i64,
    pub item_name: String,
    /// The listing's own. Events from earlier versions lack it.
    #[schema(required = false)]
    pub item_external_id: Option<String>,
    pub price_coppers: i64,
    /// Events from earlier versions lack it.
    #[schema(required = false)]
    pub price_items: Vec<NamedItemQuantity>,
    /// The money and the items.
    pub price_text: String,
    /// Whether the listing is outside its window, which hides the event from players.
    #[serde(skip)]
    pub is_hidden: bool,
}
