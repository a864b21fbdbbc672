//! The data of counter events. A report of progress has none.

use chrono::{DateTime, Utc};
use serde::Serialize;
use utoipa::ToSchema;

use super::HunterEvent;

/// The data of `counter.corrected`.
#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct CounterCorrectionEvent {
    #[serde(flatten)]
    pub hunter: HunterEvent,
    pub key: String,
    /// The change, which is less than was asked where the total stopped at 0.
    pub amount: i64,
    /// Of all time, afterwards.
    pub total: i64,
    pub as_of: DateTime<Utc>,
}

/// The data of `counter.deleted`.
#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct CounterEvent {
    pub counter_id: i64,
    pub key: String,
}
