//! The data of item, award, gift and spending events.

use chrono::{DateTime, Utc};
use serde::Serialize;
use utoipa::ToSchema;

use super::HunterEvent;
use crate::domain::{
    economy::{
        award::GivenAward,
        bundle::BundleView,
        item::{Item, NamedItemQuantity},
    },
    guild::rulebook::Rulebook,
    types::text::ExternalId,
};

/// The data of `item.*` events.
#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct ItemEvent {
    pub item_id: i64,
    pub item_name: String,
}

impl From<&Item> for ItemEvent {
    fn from(item: &Item) -> Self {
        Self { item_id: item.id.0, item_name: item.info.name.to_string() }
    }
}

/// The data of `award.*` events. Its numbers are negative for what was taken back. In `award.corrected` they are the change.
#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct AwardEvent {
    #[serde(flatten)]
    pub hunter: HunterEvent,
    /// Events from earlier versions lack it.
    #[schema(required = false)]
    pub award_id: i64,
    pub amount_coppers: i64,
    pub amount_text: String,
    pub renown: i64,
    pub loot: Vec<NamedItemQuantity>,
    pub reason: String,
    pub earned: bool,
    /// If it is earned, it counts in the periods of this time. Events from earlier versions lack it.
    #[schema(required = false)]
    pub as_of: DateTime<Utc>,
    /// Only for a streak bonus: the number of periods in a row.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub streak: Option<i64>,
}

impl AwardEvent {
    pub fn new(hunter: HunterEvent, award: &GivenAward, rules: &Rulebook) -> Self {
        Self {
            hunter,
            award_id: award.id.0,
            amount_coppers: award.amount.0,
            amount_text: rules.money(award.amount),
            renown: award.renown,
            loot: award.loot.clone(),
            reason: award.occasion.reason.clone(),
            earned: award.occasion.earned,
            as_of: award.occasion.as_of,
            streak: award.occasion.streak,
        }
    }
}

/// The data of `gift.given`.
#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct GiftEvent {
    pub from_id: i64,
    pub from_name: String,
    /// Null without the permission `read`.
    #[schema(value_type = Option<String>)]
    pub from_external_id: Option<ExternalId>,
    pub to_id: i64,
    pub to_name: String,
    /// Null without the permission `read`.
    #[schema(value_type = Option<String>)]
    pub to_external_id: Option<ExternalId>,
    #[serde(flatten)]
    pub gift: BundleView,
    pub memo: Option<String>,
}

/// The data of `spending.made`.
#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct SpendingEvent {
    #[serde(flatten)]
    pub hunter: HunterEvent,
    pub amount_coppers: i64,
    pub amount_text: String,
    pub loot: Vec<NamedItemQuantity>,
    pub memo: String,
}
