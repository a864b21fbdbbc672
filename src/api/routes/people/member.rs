//! Who is who: the members as they see each other, a player's characters, and the caller.

use actix_web::get;
use serde::Serialize;
use utoipa::ToSchema;

use super::hunter::{HunterPage, Membership};
use crate::{
    api::{
        http::{
            ApiResult, Call, Reply,
            paging::{BY_ID, Cursor, Limit, Paging, page, window},
        },
        input::{Search, input},
        routes::Routes,
    },
    domain::{auth::permission::Permission, event::ActorKind, guild::rulebook::Rank},
    service::{
        auth::access::{Caller, SelfOr, need::Read},
        people::hunter::{self, PublicProfile},
    },
};

pub fn routes(config: &mut Routes) {
    config.service(get_me).service(list_members).service(list_characters);
}

/// What every member may know of a hunter.
#[derive(Serialize, ToSchema)]
#[schema(as = Card)]
pub struct CardBody {
    id: i64,
    name: String,
    rank: Rank,
    rank_name: String,
    power: i64,
    party: Option<Membership>,
    /// Null without the permission `read`.
    external_id: Option<String>,
}

impl From<PublicProfile> for CardBody {
    fn from(PublicProfile { id, name, power, party, external_id }: PublicProfile) -> Self {
        Self {
            id: id.0,
            name: name.into(),
            rank: power.rank().clone(),
            rank_name: power.rank().name().into(),
            power: power.points(),
            party: party.map(Into::into),
            external_id: external_id.map(Into::into),
        }
    }
}

page!(CardPage, CardBody, BY_ID);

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
/// Every hunter who is not retired, so that players can find each other.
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

/// List a player's further characters
///
/// The player may send `Act-As-Hunter` for any of them.
#[utoipa::path(tag = "hunters", security(("own_or_read" = [])), params(Paging), responses((status = 200, body = HunterPage)))]
#[get("/hunters/{id}/characters")]
async fn list_characters(call: Call<SelfOr<Read>, Paging>) -> ApiResult {
    call.run(|db, who, paging| Reply::ok(HunterPage::from(hunter::characters(db, who, paging.window())?))).await
}

/// Whom a request is handled as.
#[derive(Serialize, ToSchema)]
struct Me {
    /// `hunter` under `Act-As-Hunter`, whoever sent it.
    role: ActorKind,
    /// Under `Act-As-Hunter`, those that both have.
    permissions: Vec<Permission>,
    hunter_id: Option<i64>,
}

/// Ask who you are and what you may do
#[utoipa::path(tag = "auth", security(("caller" = [])), responses((status = 200, body = Me)))]
#[get("/auth/me")]
async fn get_me(call: Call<Caller>) -> ApiResult {
    let hunter_id = call.who.own_hunter().map(|hunter| hunter.0);
    let role = match hunter_id {
        Some(_) => ActorKind::Hunter,
        None if call.who.is_api_key() => ActorKind::ApiKey,
        None => ActorKind::GuildMaster,
    };
    Ok(Reply::ok(Me { role, permissions: call.who.permissions().into(), hunter_id })?.into())
}
