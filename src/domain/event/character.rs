//! The data of the events of a character's approval.

use serde::Serialize;
use utoipa::ToSchema;

use crate::domain::{people::hunter::Hunter, types::text::ExternalId};

/// The data of `hunter.submitted`, `hunter.approved` and `hunter.rejected`.
#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct ApprovalEvent {
    pub hunter_id: i64,
    pub hunter_name: String,
    /// Null without the permission `read`.
    #[schema(value_type = Option<String>)]
    pub hunter_external_id: Option<ExternalId>,
    pub player_id: Option<i64>,
    /// Why the character was sent back.
    pub note: Option<String>,
}

impl From<&Hunter> for ApprovalEvent {
    fn from(hunter: &Hunter) -> Self {
        Self {
            hunter_id: hunter.id.0,
            hunter_name: hunter.profile.name.to_string(),
            hunter_external_id: hunter.profile.external_id.clone(),
            player_id: hunter.status.player.map(|player| player.0),
            note: hunter.note.clone().map(Into::into),
        }
    }
}
