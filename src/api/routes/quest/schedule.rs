//! Copying and cancelling a session, and giving out its seats.

use actix_web::post;
use serde::Serialize;
use utoipa::ToSchema;

use super::{body::QuestBody, hunter_ids::HunterIds};
use crate::{
    api::{
        http::{ApiResult, Call, Reply},
        input::{Filled, input},
        routes::Routes,
    },
    domain::quest::session::{CopyCount, CopyInterval},
    service::{
        auth::access::{Caller, May, need::Quests},
        quest::{schedule, seating},
    },
};

pub fn routes(config: &mut Routes) {
    config.service(seat_quest).service(copy_quest).service(cancel_quest);
}

input! {
    struct CopyRequest {
        /// 7 for a weekly session.
        every_days: CopyInterval,
        count: CopyCount,
    }
}

/// Soonest first.
#[derive(Serialize, ToSchema)]
struct Copies {
    items: Vec<QuestBody>,
}

/// Copy a session to later dates
///
/// Each copy is a session of its own, with no sign-ups, at the same wall-clock time in the guild's time zone. `Location`
/// names the first.
#[utoipa::path(
    tag = "quests", security(("quests" = [])),
    request_body(content = CopyRequest, example = json!({"every_days": 7, "count": 3})),
    responses((status = 201, body = Copies), (status = 409, description = "no_sign_up session_undated too_many_conditional_quests")),
)]
#[post("/quests/{id}/copies")]
async fn copy_quest(call: Call<May<Quests>, CopyRequest>) -> ApiResult {
    let id = call.id("quest")?;
    call.run(move |db, officer, body| {
        let copies = schedule::copy(db, officer, id, body.every_days, body.count)?;
        let first = copies.first().map_or(id, |copy| copy.id);
        Reply::created(&format!("/quests/{first}"), Copies { items: copies.into_iter().map(Into::into).collect() })
    })
    .await
}

input! {
    struct CancelRequest {
        /// What the players are told. It becomes the quest's `note`.
        reason: Filled,
    }
}

/// Cancel a session
///
/// It may have started. It keeps its sign-ups, pays nothing, and cannot be reopened.
#[utoipa::path(
    tag = "quests", security(("host_or_quests_or_review" = [])),
    request_body(content = CancelRequest, example = json!({"reason": "The barrow has flooded."})),
    responses(
        (status = 200, body = QuestBody),
        (status = 409, description = "quest_not_available no_sign_up quest_required"),
        (status = 412, description = "precondition_failed"),
    ),
)]
#[post("/quests/{id}/cancel")]
async fn cancel_quest(call: Call<Caller, CancelRequest>) -> ApiResult {
    let id = call.id("quest")?;
    let if_match = call.if_match();
    call.run(move |db, caller, body| {
        Reply::ok(QuestBody::from(schedule::cancel(db, caller, id, &body.reason.0, &if_match.on::<QuestBody, _>())?))
    })
    .await
}

input! {
    struct SeatRequest {
        /// For `chosen`: who gets a seat, of those who have signed up.
        hunter_ids: Option<HunterIds>,
    }
}

/// Give out a session's seats
///
/// Under `longest_wait` they go to the players who have gone longest without a session, and a second run takes none
/// away. Under `chosen` they go to `hunter_ids` alone. The rest wait.
#[utoipa::path(
    tag = "quests", security(("host_or_review" = [])),
    request_body(content = SeatRequest, example = json!({})),
    responses(
        (status = 200, body = QuestBody),
        (status = 409, description = "quest_not_available no_sign_up first_come_seating"),
        (status = 412, description = "precondition_failed"),
    ),
)]
#[post("/quests/{id}/seat")]
async fn seat_quest(call: Call<Caller, SeatRequest>) -> ApiResult {
    let id = call.id("quest")?;
    let if_match = call.if_match();
    call.run(move |db, caller, body| {
        let chosen = body.hunter_ids.as_ref().map(|ids| ids.0.as_slice());
        Reply::ok(QuestBody::from(seating::seat(db, caller, id, chosen, &if_match.on::<QuestBody, _>())?))
    })
    .await
}
