//! The data of proposal events.

use chrono::{DateTime, Utc};
use serde::Serialize;
use utoipa::ToSchema;

use crate::domain::{quest::proposal::Proposal, types::ids::UserId};

/// The data of `proposal.*` events.
#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct ProposalEvent {
    pub proposal_id: i64,
    pub title: String,
    pub proposer_id: i64,
    pub proposer_name: String,
    pub starts_at: Option<DateTime<Utc>>,
    /// Those who are interested.
    pub hunter_ids: Vec<i64>,
    /// The session that it became.
    pub quest_id: Option<i64>,
    /// Why it was declined.
    pub note: Option<String>,
    /// Only for notices.
    #[serde(skip)]
    pub session: Option<ProposedSession>,
}

#[derive(Debug, Clone)]
pub struct ProposedSession {
    pub title: String,
    /// Those who were interested, and could not be signed up.
    pub left_out: Vec<i64>,
}

impl ProposalEvent {
    pub(super) fn hunter_ids(&self) -> Vec<UserId> {
        vec![UserId(self.proposer_id)]
    }
}

impl From<&Proposal> for ProposalEvent {
    fn from(proposal: &Proposal) -> Self {
        Self {
            proposal_id: proposal.id.0,
            title: proposal.title.to_string(),
            proposer_id: proposal.proposer.id.0,
            proposer_name: proposal.proposer.name.to_string(),
            starts_at: proposal.starts_at,
            hunter_ids: proposal.interested.iter().map(|hunter| hunter.id.0).collect(),
            quest_id: proposal.quest.map(|quest| quest.0),
            note: proposal.note.clone().map(Into::into),
            session: None,
        }
    }
}
