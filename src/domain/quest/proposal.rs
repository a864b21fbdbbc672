//! A session that a player asks for, and who is interested in it.

use chrono::{DateTime, Utc};

use super::{options::StartTime, state::Participant};
use crate::domain::{
    error::{Code, FieldError, Refusal},
    types::{
        ids::{ProposalId, QuestId},
        text::{LongText, Name},
        value::word_enum,
    },
};

/// For each player, whichever of their characters proposed.
const MAX_OPEN: i64 = 5;

word_enum! {
    /// An accepted proposal has become a session.
    #[derive(Default)]
    ProposalState { #[default] Open = "open", Accepted = "accepted", Declined = "declined" }
}

#[derive(Debug, Clone)]
pub struct NewProposal {
    pub title: Name,
    pub description: Option<LongText>,
    pub starts_at: Option<StartTime>,
}

#[derive(Debug, Clone)]
pub struct Proposal {
    pub id: ProposalId,
    pub proposer: Participant,
    pub title: Name,
    pub description: Option<LongText>,
    pub starts_at: Option<DateTime<Utc>>,
    pub created_at: DateTime<Utc>,
    pub state: ProposalState,
    pub note: Option<LongText>,
    pub quest: Option<QuestId>,
    /// In order of arrival, without the retired and the suspended.
    pub interested: Vec<Participant>,
}

impl NewProposal {
    pub fn check_date(&self, now: DateTime<Utc>) -> Result<(), FieldError> {
        let is_past = self.starts_at.is_some_and(|start| start.get() <= now);
        if is_past { Err(FieldError::new("starts_at", "must be in the future")) } else { Ok(()) }
    }
}

pub fn check_room(open: i64) -> Result<(), Refusal> {
    let full = || format!("A player may have {MAX_OPEN} open proposals. Withdraw one, or wait for an answer.");
    if open < MAX_OPEN { Ok(()) } else { Err(Code::TooManyProposals.because(full())) }
}

impl Proposal {
    pub fn check_open(&self) -> Result<(), Refusal> {
        match self.state {
            ProposalState::Open => Ok(()),
            ProposalState::Accepted => Err(Code::ProposalClosed.because("This proposal has already become a session.")),
            ProposalState::Declined => Err(Code::ProposalClosed.because("This proposal has been declined.")),
        }
    }
}
