//! The hunters as they see each other.

use actix_web::get;
use chrono::{DateTime, Utc};
use serde::Serialize;
use utoipa::ToSchema;

use super::hunter::Membership;
use crate::{
    api::{
        http::{
            ApiResult, Call, Reply,
            paging::{BY_ID, Cursor, Limit, page, window},
        },
        input::{Search, input},
        routes::Routes,
    },
    domain::{guild::rulebook::Rank, people::character::FieldValues},
    service::{
        auth::access::Caller,
        people::hunter::{self, PublicProfile},
    },
};

pub fn routes(config: &mut Routes) {
    config.service(list_members);
}

/// What every member may know of a hunter.
#[derive(Serialize, ToSchema)]
#[schema(as = Card)]
pub struct PublicProfileBody {
    id: i64,
    name: String,
    rank: Rank,
    rank_name: String,
    power: i64,
    party: Option<Membership>,
    profile: FieldValues,
    /// Null without the permission `read`.
    external_id: Option<String>,
}

impl From<PublicProfile> for PublicProfileBody {
    fn from(PublicProfile { fields, id, name, power, party, external_id }: PublicProfile) -> Self {
        Self {
            id: id.0,
            name: name.into(),
            rank: power.rank().clone(),
            rank_name: power.rank().name().into(),
            power: power.points(),
            party: party.map(Into::into),
            profile: fields,
            external_id: external_id.map(Into::into),
        }
    }
}

#[derive(Serialize, ToSchema)]
struct ListedMember {
    #[serde(flatten)]
    card: PublicProfileBody,
    /// When their player last played a session, with any character.
    last_played_at: Option<DateTime<Utc>>,
}

impl From<(Option<DateTime<Utc>>, PublicProfile)> for ListedMember {
    fn from((last_played_at, card): (Option<DateTime<Utc>>, PublicProfile)) -> Self {
        Self { card: card.into(), last_played_at }
    }
}

page!(CardPage, ListedMember, BY_ID);

input! {
    struct MemberQuery {
        /// Part of the name, whatever its case, accents, quotes and spaces.
        q: Option<Search>,
        limit: Option<Limit>,
        cursor: Option<Cursor<BY_ID>>,
    }
}

/// List the members
///
/// Every hunter who is not retired, suspended or pending, so that players can find each other.
#[utoipa::path(tag = "hunters", security(("caller" = [])), params(MemberQuery), responses((status = 200, body = CardPage)))]
#[get("/members")]
async fn list_members(call: Call<Caller, MemberQuery>) -> ApiResult {
    call.run(|db, caller, query| {
        Reply::ok(CardPage::from(hunter::members(
            db,
            caller,
            Search::text(&query.q),
            window(query.limit, query.cursor),
        )?))
    })
    .await
}
