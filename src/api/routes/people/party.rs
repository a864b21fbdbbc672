//! Parties.

use actix_web::{delete, get, patch, post};
use serde::Serialize;
use utoipa::ToSchema;

use crate::{
    api::{
        http::{
            ApiResult, Call, Reply,
            paging::{BY_ID, Cursor, Limit, page, window},
        },
        input::input,
        routes::Routes,
    },
    domain::{
        guild::rulebook::Rank,
        people::party::{Member, MemberIds, Party, PartyChanges, PartyInfo},
        types::{
            ids::QuestId,
            text::{ExternalId, Metadata, Name},
            value::Change,
        },
    },
    service::{
        auth::access::{Caller, May, Player, need},
        people::party,
    },
};

pub fn routes(config: &mut Routes) {
    config
        .service(get_party)
        .service(list_parties)
        .service(create_party)
        .service(update_party)
        .service(delete_party)
        .service(leave_party);
}

/// Hunters who take quests together. Every member takes part.
#[derive(Serialize, ToSchema)]
#[schema(as = Party)]
pub struct PartyBody {
    id: i64,
    name: String,
    /// The highest quest rank whose minimum powers it has, or else the lowest.
    rank: Rank,
    rank_name: String,
    power: i64,
    /// The quest ranks that it can take, best first. Empty if it has too many members for those it is strong enough for.
    eligible_ranks: Vec<Rank>,
    members: Vec<MemberBody>,
    external_id: Option<String>,
    metadata: Metadata,
}

/// A hunter as the rest of the guild sees them.
#[derive(Serialize, ToSchema)]
#[schema(as = Member)]
pub struct MemberBody {
    id: i64,
    name: String,
    rank: Rank,
    rank_name: String,
    power: i64,
}

impl From<Member> for MemberBody {
    fn from(Member { id, name, power, .. }: Member) -> Self {
        Self {
            id: id.0,
            name: name.into(),
            rank: power.rank().clone(),
            rank_name: power.rank().name().into(),
            power: power.points(),
        }
    }
}

impl From<Party> for PartyBody {
    fn from(party: Party) -> Self {
        Self {
            id: party.id.0,
            rank: party.rank(),
            rank_name: party.rank().name().into(),
            power: party.team().power,
            eligible_ranks: party.team().eligible_ranks(&party.rules),
            name: party.info.name.into(),
            members: party.members.into_iter().map(Into::into).collect(),
            external_id: party.info.external_id.map(Into::into),
            metadata: party.info.metadata,
        }
    }
}

page!(PartyPage, PartyBody, BY_ID);

input! {
    struct NewParty {
        /// Unique in the guild, whatever its letter case.
        name: Name,
        /// Hunters who are in no party. The rulebook says how many, and of what rank.
        member_ids: MemberIds,
        /// Your own id for it, unique among the guild's parties.
        external_id: Option<ExternalId>,
        metadata: Option<Metadata>,
    }
}

/// Form a party
#[utoipa::path(
    tag = "parties", security(("roster" = [])),
    request_body(content = NewParty, example = json!({"name": "Night Owls", "member_ids": [12, 13, 15]})),
    responses(
        (status = 201, body = PartyBody),
        (status = 409, description = "retired pending hunter_rank_too_low hunter_in_party name_taken external_id_taken"),
    ),
)]
#[post("/parties")]
async fn create_party(call: Call<May<need::Roster>, NewParty>) -> ApiResult {
    call.run(|db, officer, new| {
        let metadata = new.metadata.clone().unwrap_or_default();
        let info = PartyInfo { name: new.name.clone(), external_id: new.external_id.clone(), metadata };
        let party = party::create(db, officer, &info, &new.member_ids)?;
        Reply::created(&format!("/parties/{}", party.id), PartyBody::from(party))
    })
    .await
}

input! {
    struct PartyQuery {
        /// Only those that could take this quest.
        able_to_take: Option<QuestId>,
        /// Only the one with this id of yours.
        external_id: Option<ExternalId>,
        limit: Option<Limit>,
        cursor: Option<Cursor<BY_ID>>,
    }
}

/// List the parties
#[utoipa::path(tag = "parties", security(("caller" = [])), params(PartyQuery), responses((status = 200, body = PartyPage)))]
#[get("/parties")]
async fn list_parties(call: Call<Caller, PartyQuery>) -> ApiResult {
    call.run(|db, caller, query| {
        let external_id = query.external_id.as_ref();
        let window = window(query.limit, query.cursor);
        Reply::ok(PartyPage::from(match query.able_to_take {
            Some(quest) => party::able_to_take(db, caller, quest, external_id, window)?,
            None => party::list(db, caller, external_id, window)?,
        }))
    })
    .await
}

/// Read a party
#[utoipa::path(tag = "parties", security(("caller" = [])), responses((status = 200, body = PartyBody, headers(("ETag")))))]
#[get("/parties/{id}")]
async fn get_party(call: Call<Caller>) -> ApiResult {
    let id = call.id("party")?;
    call.run(move |db, caller, _| Reply::tagged(PartyBody::from(party::get(db, caller, id)?))).await
}

input! {
    /// Fields left out stay; null clears one.
    impl PartyChanges as "PartyChanges" {
        name: Change<Name>,
        /// The whole new membership.
        member_ids: Change<MemberIds>,
        external_id: Change<Option<ExternalId>>,
        metadata: Change<Metadata>,
    }
}

/// Change a party
///
/// Its members cannot change while it holds a quest.
#[utoipa::path(
    tag = "parties", security(("roster" = [])),
    request_body(content = PartyChanges, example = json!({"name": "The Dawnbreakers"})),
    responses(
        (status = 200, body = PartyBody, headers(("ETag"))),
        (status = 409, description = "retired pending hunter_rank_too_low hunter_in_party party_on_quest name_taken external_id_taken"),
        (status = 412, description = "precondition_failed"),
    ),
)]
#[patch("/parties/{id}")]
async fn update_party(call: Call<May<need::Roster>, PartyChanges>) -> ApiResult {
    let id = call.id("party")?;
    let if_match = call.if_match();
    call.run(move |db, officer, changes| {
        Reply::tagged(PartyBody::from(party::update(db, officer, id, changes, &if_match.on::<PartyBody, _>())?))
    })
    .await
}

/// Disband a party
#[utoipa::path(
    tag = "parties", security(("roster" = [])),
    responses((status = 204), (status = 409, description = "party_on_quest"), (status = 412, description = "precondition_failed")),
)]
#[delete("/parties/{id}")]
async fn delete_party(call: Call<May<need::Roster>>) -> ApiResult {
    let id = call.id("party")?;
    let if_match = call.if_match();
    call.run(move |db, officer, _| {
        party::delete(db, officer, id, &if_match.on::<PartyBody, _>()).map(Reply::no_content)
    })
    .await
}

/// Leave your party
///
/// Where the rulebook lets players form parties. One that is left too small is disbanded.
#[utoipa::path(
    tag = "parties", security(("player" = [])),
    responses((status = 204), (status = 409, description = "party_on_quest not_in_rulebook"), (status = 412, description = "precondition_failed")),
)]
#[post("/parties/{id}/leave")]
async fn leave_party(call: Call<Player>) -> ApiResult {
    let id = call.id("party")?;
    let if_match = call.if_match();
    call.run(move |db, member, _| party::leave(db, member, id, &if_match.on::<PartyBody, _>()).map(Reply::no_content))
        .await
}
