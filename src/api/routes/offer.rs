//! Offers between hunters.

use actix_web::{delete, get, post};
use chrono::{DateTime, Utc};
use serde::Serialize;
use serde_json::{Map, Value};
use utoipa::ToSchema;
use utoipa_actix_web::service_config::ServiceConfig;

use super::party::PartyBody;
use crate::{
    api::{
        http::{
            Call, Outcome, Reply,
            paging::{Paging, page},
        },
        input::input,
    },
    rules::{
        hunter::{Hunter, Named},
        ids::UserId,
        offer::{Offer, OfferKind, Proposal},
        refusal::FieldError,
        text::{ExternalId, LongText, Name},
    },
    service::{
        access::{Caller, Player},
        offer,
    },
};

pub fn routes(config: &mut ServiceConfig) {
    config.service(create_offer).service(list_offers).service(get_offer).service(accept_offer).service(close_offer);
}

/// One hunter's proposal to another. It reserves nothing.
#[derive(Serialize, ToSchema)]
#[schema(as = Offer)]
pub struct OfferBody {
    id: i64,
    kind: OfferKind,
    from: Correspondent,
    to: Correspondent,
    /// The party that accepting would join or form.
    party_name: Option<String>,
    /// Null for a party offer.
    #[schema(value_type = Option<Object>)]
    give: Option<Map<String, Value>>,
    /// Null for a party offer.
    #[schema(value_type = Option<Object>)]
    want: Option<Map<String, Value>>,
    memo: Option<String>,
    created_at: DateTime<Utc>,
    expires_at: DateTime<Utc>,
}

/// An offer's sender or receiver.
#[derive(Serialize, ToSchema)]
struct Correspondent {
    id: i64,
    name: String,
}

impl From<Offer> for OfferBody {
    fn from(offer: Offer) -> Self {
        let party_name = offer.party_name().map(Name::to_string);
        let Offer { id, from, to, proposal: Proposal { kind, memo, .. }, created_at, expires_at } = offer;
        let [from, to] =
            [from, to].map(|Hunter { id, profile, .. }| Correspondent { id: id.0, name: profile.name.into() });
        Self {
            id: id.0,
            kind,
            from,
            to,
            party_name,
            give: None,
            want: None,
            memo: memo.map(Into::into),
            created_at,
            expires_at,
        }
    }
}

page!(OfferPage, OfferBody, BY_ID);

input! {
    struct NewOffer {
        kind: OfferKind,
        /// The receiver. Give this or `to_external_id`.
        to_hunter_id: Option<UserId>,
        to_external_id: Option<ExternalId>,
        /// For a sender in no party: the name of the one that is formed when the first such offer is accepted.
        party_name: Option<Name>,
        memo: Option<LongText>,
    }
}

impl NewOffer {
    fn receiver(&self) -> Result<Named, FieldError> {
        match (self.to_hunter_id, self.to_external_id.clone()) {
            (Some(id), None) => Ok(Named::Id(id)),
            (None, Some(id)) => Ok(Named::External(id)),
            (None, None) => Err(FieldError::new("to_hunter_id", "is required, unless to_external_id is given")),
            (Some(_), Some(_)) => Err(FieldError::new("to_external_id", "must be left out when to_hunter_id is given")),
        }
    }
}

/// Make an offer
///
/// A `party` offer asks the receiver into your party. It lasts 7 days, and closes if you leave the party.
#[utoipa::path(
    tag = "offers", security(("player" = [])),
    request_body(content = NewOffer, example = json!({"kind": "party", "to_hunter_id": 12, "party_name": "Night Owls"})),
    responses((status = 201, body = OfferBody), (status = 409, description = "not_in_rulebook retired too_many_offers")),
)]
#[post("/offers")]
async fn create_offer(call: Call<Player, NewOffer>) -> Outcome {
    call.run(|db, sender, new| {
        let proposal = Proposal { kind: new.kind, party_name: new.party_name.clone(), memo: new.memo.clone() };
        let offer = offer::create(db, sender, &new.receiver()?, &proposal)?;
        Reply::created(&format!("/offers/{}", offer.id), OfferBody::from(offer))
    })
    .await
}

/// List your open offers, sent and received
#[utoipa::path(tag = "offers", security(("player" = [])), params(Paging), responses((status = 200, body = OfferPage)))]
#[get("/offers")]
async fn list_offers(call: Call<Player, Paging>) -> Outcome {
    call.run(|db, player, paging| Reply::ok(OfferPage::from(offer::list(db, player, paging.window())?))).await
}

/// Read an offer
///
/// Only its two hunters find it.
#[utoipa::path(tag = "offers", security(("caller" = [])), responses((status = 200, body = OfferBody, headers(("ETag")))))]
#[get("/offers/{id}")]
async fn get_offer(call: Call<Caller>) -> Outcome {
    let id = call.id("offer")?;
    call.run(move |db, caller, _| Reply::tagged(OfferBody::from(offer::get(db, caller, id)?))).await
}

/// Accept an offer
///
/// For its receiver. It acts once and closes the offer; a refusal leaves it open.
#[utoipa::path(
    tag = "offers", security(("caller" = [])),
    responses(
        (status = 200, body = PartyBody),
        (status = 409, description = "not_in_rulebook retired hunter_rank_too_low hunter_in_party name_taken party_full party_on_quest"),
        (status = 412, description = "precondition_failed"),
    ),
)]
#[post("/offers/{id}/accept")]
async fn accept_offer(call: Call<Caller>) -> Outcome {
    let (id, seen) = (call.id("offer")?, call.if_match());
    call.run(move |db, caller, _| {
        Reply::ok(PartyBody::from(offer::accept(db, caller, id, &seen.on::<OfferBody, _>())?))
    })
    .await
}

/// Decline or withdraw an offer
#[utoipa::path(tag = "offers", security(("caller" = [])), responses((status = 204), (status = 412, description = "precondition_failed")))]
#[delete("/offers/{id}")]
async fn close_offer(call: Call<Caller>) -> Outcome {
    let (id, seen) = (call.id("offer")?, call.if_match());
    call.run(move |db, caller, _| offer::close(db, caller, id, &seen.on::<OfferBody, _>()).map(Reply::no_content)).await
}
