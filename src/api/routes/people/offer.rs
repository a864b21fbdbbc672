//! Offers between hunters.

use actix_web::{delete, get, post};
use chrono::{DateTime, Utc};
use serde::Serialize;

use utoipa::ToSchema;

use super::{hunter::HunterBody, party::PartyBody};
use crate::{
    api::{
        http::{
            ApiResult, Call, Reply,
            paging::{Paging, page},
        },
        input::input,
        routes::{
            Routes,
            economy::bundle::{NewBundle, bundle, receiver},
        },
    },
    domain::{
        economy::bundle::BundleView,
        error::FieldError,
        people::{
            hunter::Hunter,
            offer::{Offer, OfferContent, OfferKind},
        },
        types::{
            ids::UserId,
            text::{ExternalId, LongText, Name},
        },
    },
    service::{
        auth::access::{Caller, Player},
        people::offer::{self, Accepted, OfferRequest},
    },
};

pub fn routes(config: &mut Routes) {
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
    /// What the sender would hand over. Null for a party offer.
    give: Option<BundleView>,
    /// What the receiver would hand over. Null for a party offer.
    want: Option<BundleView>,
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
        let kind = offer.content.kind();
        let party_name = offer.party_name().map(Name::to_string);
        let Offer { id, from, to, content: OfferContent { trade, memo, .. }, created_at, expires_at } = offer;
        let (give, want) = trade.map(|trade| (trade.give, trade.want)).unzip();
        let [from, to] =
            [from, to].map(|Hunter { id, profile, .. }| Correspondent { id: id.0, name: profile.name.into() });
        Self { id: id.0, kind, from, to, party_name, give, want, memo: memo.map(Into::into), created_at, expires_at }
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
        /// For a trade: what you hand over.
        give: Option<NewBundle>,
        /// For a trade: what you get for it.
        want: Option<NewBundle>,
        memo: Option<LongText>,
    }
}

impl NewOffer {
    fn request(&self) -> Result<OfferRequest, FieldError> {
        let side = |field: &str, side: Option<&NewBundle>| {
            let side = side.ok_or_else(|| FieldError::new(field, "is required in a trade"))?;
            bundle(&format!("{field}.amount_coppers"), side.amount_coppers, &side.loot, side.gear_ids.as_ref())
        };
        match (self.kind, &self.party_name, self.give.as_ref(), self.want.as_ref()) {
            (OfferKind::Party, party_name, None, None) => {
                Ok(OfferRequest::IntoParty { party_name: party_name.clone() })
            }
            (OfferKind::Party, _, give, _) => {
                Err(FieldError::new(if give.is_some() { "give" } else { "want" }, "is only for a trade"))
            }
            (OfferKind::Trade, None, give, want) => {
                Ok(OfferRequest::ToTrade { give: side("give", give)?, want: side("want", want)? })
            }
            (OfferKind::Trade, ..) => Err(FieldError::new("party_name", "is only for a party offer")),
        }
    }
}

/// Make an offer
///
/// A `party` offer asks the receiver into your party. It closes if you leave the party. A `trade` swaps `give` for `want`;
/// you must own `give` now, and nothing of the receiver's is looked at. Either lasts 7 days.
#[utoipa::path(
    tag = "offers", security(("player" = [])),
    request_body(content = NewOffer, example = json!({"kind": "party", "to_hunter_id": 12, "party_name": "Night Owls"})),
    responses((status = 201, body = OfferBody), (status = 409, description = "not_in_rulebook retired pending hunter_rank_too_low hunter_in_party name_taken too_many_offers insufficient_funds not_enough_items not_tradable gear_not_owned")),
)]
#[post("/offers")]
async fn create_offer(call: Call<Player, NewOffer>) -> ApiResult {
    call.run(|db, sender, new| {
        let to = receiver(new.to_hunter_id, new.to_external_id.as_ref())?;
        let offer = offer::create(db, sender, &to, &new.request()?, new.memo.as_ref())?;
        Reply::created(&format!("/offers/{}", offer.id), OfferBody::from(offer))
    })
    .await
}

/// List your open offers, sent and received
#[utoipa::path(tag = "offers", security(("player" = [])), params(Paging), responses((status = 200, body = OfferPage)))]
#[get("/offers")]
async fn list_offers(call: Call<Player, Paging>) -> ApiResult {
    call.run(|db, player, paging| Reply::ok(OfferPage::from(offer::list(db, player, paging.window())?))).await
}

/// Read an offer
///
/// Only its two hunters find it.
#[utoipa::path(tag = "offers", security(("caller" = [])), responses((status = 200, body = OfferBody, headers(("ETag")))))]
#[get("/offers/{id}")]
async fn get_offer(call: Call<Caller>) -> ApiResult {
    let id = call.id("offer")?;
    call.run(move |db, caller, _| Reply::tagged(OfferBody::from(offer::get(db, caller, id)?))).await
}

/// The party after a party offer, and the receiver after a trade.
#[derive(Serialize, ToSchema)]
#[serde(untagged)]
enum Acceptance {
    Party(PartyBody),
    Hunter(HunterBody),
}

/// Accept an offer
///
/// For its receiver. It acts once and closes the offer; a refusal leaves it open.
#[utoipa::path(
    tag = "offers", security(("caller" = [])),
    responses(
                (status = 200, body = Acceptance),
        (status = 409, description = "not_in_rulebook retired pending hunter_rank_too_low hunter_in_party name_taken party_full party_on_quest offer_not_covered insufficient_funds not_enough_items not_tradable gear_not_owned balance_limit"),
        (status = 412, description = "precondition_failed"),
    ),
)]
#[post("/offers/{id}/accept")]
async fn accept_offer(call: Call<Caller>) -> ApiResult {
    let id = call.id("offer")?;
    let if_match = call.if_match();
    call.run(move |db, caller, _| {
        Reply::ok(match offer::accept(db, caller, id, &if_match.on::<OfferBody, _>())? {
            Accepted::Joined(party) => Acceptance::Party(party.into()),
            Accepted::Traded(hunter) => Acceptance::Hunter(hunter.into()),
        })
    })
    .await
}

/// Decline or withdraw an offer
#[utoipa::path(tag = "offers", security(("caller" = [])), responses((status = 204), (status = 412, description = "precondition_failed")))]
#[delete("/offers/{id}")]
async fn close_offer(call: Call<Caller>) -> ApiResult {
    let id = call.id("offer")?;
    let if_match = call.if_match();
    call.run(move |db, caller, _| offer::close(db, caller, id, &if_match.on::<OfferBody, _>()).map(Reply::no_content))
        .await
}
