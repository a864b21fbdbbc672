//! Signing up for a quest with seats, and leaving.

use actix_web::{delete, get, post};
use serde::Serialize;
use utoipa::ToSchema;

use crate::{
    api::{
        http::{
            ApiResult, Call, Reply,
            paging::{Paging, page},
        },
        routes::{Routes, people::member::PublicProfileBody},
    },
    domain::quest::sign_up::SignUpPlace,
    service::{
        auth::access::{Caller, Player},
        quest::sign_up::{self, SignUp},
    },
};

pub fn routes(config: &mut Routes) {
    config.service(create_sign_up).service(list_sign_ups).service(get_sign_up).service(delete_sign_up);
}

/// A hunter's place in a quest's sign-ups.
#[derive(Serialize, ToSchema)]
#[schema(as = SignUp)]
pub struct SignUpBody {
    hunter: PublicProfileBody,
    /// From 1. The seated come first.
    position: i64,
    /// If not, they are waiting for a seat.
    seated: bool,
}

impl From<SignUp> for SignUpBody {
    fn from((card, SignUpPlace { position, seated }): SignUp) -> Self {
        Self { hunter: card.into(), position, seated }
    }
}

page!(SignUpPage, SignUpBody, BY_ID);

/// Sign up for a quest
///
/// Up to 100 may sign up, and the quest's `seating` says who is seated. One player's characters take one place.
#[utoipa::path(
    tag = "quests", security(("player" = [])),
    responses(
        (status = 201, body = SignUpBody),
        (status = 409, description = "quest_not_available no_sign_up session_started retired pending already_signed_up prerequisite_missing power_too_low power_too_high time_conflict sign_up_full"),
    ),
)]
#[post("/quests/{id}/sign-ups")]
async fn create_sign_up(call: Call<Player>) -> ApiResult {
    let id = call.id("quest")?;
    call.run(move |db, player, _| {
        let sign_up = sign_up::join(db, player, id)?;
        Reply::created(&format!("/quests/{id}/sign-ups/{}", player.hunter()), SignUpBody::from(sign_up))
    })
    .await
}

/// List a quest's sign-ups
///
/// In order of arrival, until seating reorders them.
#[utoipa::path(tag = "quests", security(("caller" = [])), params(Paging), responses((status = 200, body = SignUpPage)))]
#[get("/quests/{id}/sign-ups")]
async fn list_sign_ups(call: Call<Caller, Paging>) -> ApiResult {
    let id = call.id("quest")?;
    call.run(move |db, caller, paging| Reply::ok(SignUpPage::from(sign_up::list(db, caller, id, paging.window())?)))
        .await
}

/// Read a hunter's sign-up
#[utoipa::path(tag = "quests", security(("caller" = [])), responses((status = 200, body = SignUpBody)))]
#[get("/quests/{id}/sign-ups/{hunter_id}")]
async fn get_sign_up(call: Call<Caller>) -> ApiResult {
    let id = call.id("quest")?;
    let hunter = call.second_hunter().await?;
    call.run(move |db, caller, _| Reply::ok(SignUpBody::from(sign_up::get(db, caller, id, hunter)?))).await
}

/// Leave a quest's sign-ups
///
/// Only while it is available. A seat that comes free goes to the first who waits. The session's host may remove anyone.
#[utoipa::path(
    tag = "quests", security(("own_or_review" = [])),
    responses((status = 204), (status = 409, description = "quest_not_available")),
)]
#[delete("/quests/{id}/sign-ups/{hunter_id}")]
async fn delete_sign_up(call: Call<Caller>) -> ApiResult {
    let id = call.id("quest")?;
    let hunter = call.second_hunter().await?;
    call.run(move |db, caller, _| sign_up::leave(db, caller, id, hunter).map(Reply::no_content)).await
}
