//! The data of the events that only a session has.

use chrono::{DateTime, Utc};
use serde::Serialize;
use utoipa::ToSchema;

use super::quest::{QuestEvent, SignUpEvent};
use crate::domain::types::ids::UserId;

/// The data of `quest.cancelled`. Its `hunters` are all who had signed up or were playing.
#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct CancellationEvent {
    #[serde(flatten)]
    pub quest: QuestEvent,
    /// Null if the session was deleted.
    pub reason: Option<String>,
}

impl CancellationEvent {
    pub(super) fn hunter_ids(&self) -> Vec<UserId> {
        self.quest.hunter_ids()
    }
}

/// The data of `quest.rescheduled`: a new start, a new location, or both. Its `hunters` are all who have signed up.
#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct RescheduleEvent {
    #[serde(flatten)]
    pub quest: QuestEvent,
    pub previous_starts_at: Option<DateTime<Utc>>,
    pub previous_location: Option<String>,
}

impl RescheduleEvent {
    pub(super) fn hunter_ids(&self) -> Vec<UserId> {
        self.quest.hunter_ids()
    }
}

/// The data of `quest.unseated`.
#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct UnseatingEvent {
    #[serde(flatten)]
    pub sign_up: SignUpEvent,
    /// Whether they are now on the waiting list. If not, someone else has removed their sign-up.
    pub waiting: bool,
}

impl UnseatingEvent {
    pub(super) fn hunter_ids(&self) -> Vec<UserId> {
        self.sign_up.hunter_ids()
    }
}
