//! Notices about proposals. A title is its proposer's text, so others get it only as a memo, which an erasure finds.

use super::{
    Lasts, Notice,
    Part::Doer,
    text::{hunter, quoted, text},
};
use crate::domain::{
    auth::permission::Permission,
    event::ProposalEvent,
    types::ids::{ProposalId, QuestId},
};

fn others(proposal: &ProposalEvent) -> impl Iterator<Item = i64> {
    proposal.hunter_ids.iter().copied().filter(|id| *id != proposal.proposer_id)
}

pub fn created(proposal: &ProposalEvent) -> Notice {
    let text = text![hunter(proposal.proposer_id), " proposes a session."];
    Notice::to_officers(Permission::Quests, [proposal.proposer_id], text)
        .memo(&proposal.title)
        .lasts(Lasts::WhileProposed(ProposalId(proposal.proposal_id)))
}

/// Those who got a place are told by `quest.signed_up`.
pub fn accepted(proposal: &ProposalEvent) -> Vec<Notice> {
    let Some(session) = &proposal.session else { return Vec::new() };
    let title = || quoted(&session.title);
    let notices = [
        Notice::to([proposal.proposer_id], text![Doer, " made your proposal the session ", title(), "."]),
        Notice::to(
            session.left_out.clone(),
            text![title(), " is now a session, but you could not be signed up. Open it to see why."],
        ),
    ];
    notices.map(|notice| Notice { quest: proposal.quest_id.map(QuestId), ..notice }).into()
}

pub fn declined(proposal: &ProposalEvent) -> Vec<Notice> {
    let notices = [
        Notice::to([proposal.proposer_id], text![Doer, " declined your proposal ", quoted(&proposal.title), "."]),
        Notice::to(
            others(proposal),
            text![Doer, " declined a proposal by ", hunter(proposal.proposer_id), " that you were interested in."],
        ),
    ];
    notices.map(|notice| notice.memo(proposal.note.as_deref().unwrap_or_default())).into()
}

/// One that was already answered concerns nobody any more.
pub fn deleted(proposal: &ProposalEvent) -> Vec<Notice> {
    if proposal.quest_id.is_some() || proposal.note.is_some() {
        return Vec::new();
    }
    vec![
        Notice::to([proposal.proposer_id], text![Doer, " deleted your proposal ", quoted(&proposal.title), "."]),
        Notice::to(
            others(proposal),
            text!["A proposal by ", hunter(proposal.proposer_id), " that you were interested in was withdrawn."],
        ),
    ]
}
