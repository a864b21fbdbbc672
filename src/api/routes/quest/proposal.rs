//! Sessions that players ask for.

use actix_web::{delete, get, post, put};
use chrono::{DateTime, Utc};
use serde::Serialize;
use utoipa::ToSchema;

use crate::{
    api::{
        http::{
            ApiResult, Call, Reply,
            paging::{BY_ID, Cursor, Limit, page, window},
        },
        input::{Filled, input},
        markdown::{self, TextBlock},
        routes::Routes,
    },
    domain::{
        quest::{
            options::StartTime,
            proposal::{NewProposal, Proposal, ProposalState},
        },
        types::text::{LongText, Name},
    },
    service::{
        auth::access::{
            Caller, MayEither, Player,
            need::{Quests, Review},
        },
        quest::proposal,
    },
};

pub fn routes(config: &mut Routes) {
    config.service(create_proposal).service(list_proposals).service(get_proposal).service(delete_proposal);
    config.service(put_interest).service(delete_interest).service(decline_proposal);
}

/// A session that a player asks for.
#[derive(Serialize, ToSchema)]
#[schema(as = Proposal)]
struct ProposalBody {
    id: i64,
    title: String,
    description: Option<String>,
    /// The description's paragraphs, lists, bold text and links. May be null if it is one plain line.
    description_blocks: Option<Vec<TextBlock>>,
    starts_at: Option<DateTime<Utc>>,
    proposer_id: i64,
    proposer_name: String,
    state: ProposalState,
    /// Those who are interested, in order of arrival.
    hunters: Vec<InterestedHunter>,
    /// The session that it became.
    quest_id: Option<i64>,
    /// Why it was declined.
    note: Option<String>,
    created_at: DateTime<Utc>,
}

#[derive(Serialize, ToSchema)]
struct InterestedHunter {
    id: i64,
    name: String,
}

impl From<Proposal> for ProposalBody {
    fn from(proposal: Proposal) -> Self {
        let interested = proposal.interested.into_iter();
        Self {
            id: proposal.id.0,
            title: proposal.title.into(),
            description_blocks: proposal.description.as_ref().and_then(|text| markdown::blocks(text.as_str())),
            description: proposal.description.map(Into::into),
            starts_at: proposal.starts_at,
            proposer_id: proposal.proposer.id.0,
            proposer_name: proposal.proposer.name.into(),
            state: proposal.state,
            hunters: interested.map(|hunter| InterestedHunter { id: hunter.id.0, name: hunter.name.into() }).collect(),
            quest_id: proposal.quest.map(|quest| quest.0),
            note: proposal.note.map(Into::into),
            created_at: proposal.created_at,
        }
    }
}

page!(ProposalPage, ProposalBody, BY_ID);

input! {
    impl NewProposal as "NewProposal" {
        title: Name,
        description: Option<LongText>,
        /// When it would suit the proposer.
        starts_at: Option<StartTime>,
    }
}

/// Propose a session
///
/// It needs the rulebook's `players_propose`. The proposer is the first who is interested. An officer accepts it by
/// posting a session with its `proposal_id`.
#[utoipa::path(
    tag = "proposals", security(("player" = [])),
    request_body(content = NewProposal, example = json!({"title": "Back to the barrow", "description": "We left a door shut."})),
    responses((status = 201, body = ProposalBody), (status = 409, description = "not_in_rulebook too_many_proposals")),
)]
#[post("/proposals")]
async fn create_proposal(call: Call<Player, NewProposal>) -> ApiResult {
    call.run(|db, player, new| {
        let proposal = proposal::create(db, player, new)?;
        Reply::created(&format!("/proposals/{}", proposal.id), ProposalBody::from(proposal))
    })
    .await
}

input! {
    struct ProposalQuery {
        /// Left out, `open`.
        state: Option<ProposalState>,
        limit: Option<Limit>,
        cursor: Option<Cursor<BY_ID>>,
    }
}

/// List the proposals
///
/// Newest first.
#[utoipa::path(tag = "proposals", security(("caller" = [])), params(ProposalQuery), responses((status = 200, body = ProposalPage)))]
#[get("/proposals")]
async fn list_proposals(call: Call<Caller, ProposalQuery>) -> ApiResult {
    call.run(|db, caller, query| {
        let page = proposal::list(db, caller, query.state.unwrap_or_default(), window(query.limit, query.cursor))?;
        Reply::ok(ProposalPage::from(page))
    })
    .await
}

/// Read a proposal
#[utoipa::path(tag = "proposals", security(("caller" = [])), responses((status = 200, body = ProposalBody)))]
#[get("/proposals/{id}")]
async fn get_proposal(call: Call<Caller>) -> ApiResult {
    let id = call.id("proposal")?;
    call.run(move |db, caller, _| Reply::ok(ProposalBody::from(proposal::get(db, caller, id)?))).await
}

/// Withdraw a proposal
#[utoipa::path(tag = "proposals", security(("own_or_quests" = [])), responses((status = 204)))]
#[delete("/proposals/{id}")]
async fn delete_proposal(call: Call<Caller>) -> ApiResult {
    let id = call.id("proposal")?;
    call.run(move |db, caller, _| proposal::delete(db, caller, id).map(Reply::no_content)).await
}

/// Show interest in a proposal
///
/// It replaces the interest of the player's other characters.
#[utoipa::path(
    tag = "proposals", security(("player" = [])),
    responses(
        (status = 200, body = ProposalBody),
        (status = 409, description = "not_in_rulebook proposal_closed retired pending sign_up_full"),
    ),
)]
#[put("/proposals/{id}/interest")]
async fn put_interest(call: Call<Player>) -> ApiResult {
    let id = call.id("proposal")?;
    call.run(move |db, player, _| Reply::ok(ProposalBody::from(proposal::set_interest(db, player, id, true)?))).await
}

/// End one's interest in a proposal
///
/// For all the player's characters.
#[utoipa::path(
    tag = "proposals", security(("player" = [])),
    responses((status = 204), (status = 409, description = "proposal_closed")),
)]
#[delete("/proposals/{id}/interest")]
async fn delete_interest(call: Call<Player>) -> ApiResult {
    let id = call.id("proposal")?;
    call.run(move |db, player, _| proposal::set_interest(db, player, id, false).map(drop).map(Reply::no_content)).await
}

input! {
    struct ProposalRefusal {
        /// Every member can read it.
        note: Filled,
    }
}

/// Decline a proposal
#[utoipa::path(
    tag = "proposals", security(("quests_or_review" = [])),
    request_body(content = ProposalRefusal, example = json!({"note": "The barrow is sealed until spring."})),
    responses((status = 200, body = ProposalBody), (status = 409, description = "proposal_closed")),
)]
#[post("/proposals/{id}/decline")]
async fn decline_proposal(call: Call<MayEither<Quests, Review>, ProposalRefusal>) -> ApiResult {
    let id = call.id("proposal")?;
    call.run(move |db, officer, refusal| {
        Reply::ok(ProposalBody::from(proposal::decline(db, officer, id, &refusal.note.0)?))
    })
    .await
}
