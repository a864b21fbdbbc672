//! Taking, submitting, reviewing and abandoning quests.

use actix_web::post;

use super::{body::QuestBody, settlement::SettlementBody};
use crate::{
    api::{
        http::{ApiResult, Call, Reply, authenticate::Who},
        input::{Filled, Input, input},
        routes::Routes,
    },
    domain::{quest::eligibility::Mode, types::text::LongText},
    service::{
        auth::access::{ActingHunter, Caller, May, need::Review},
        quest::{
            claim::ClaimQuest,
            lifecycle::{Action, QuestStep, StepOutput},
            take::Take,
        },
    },
};

pub fn routes(config: &mut Routes) {
    config
        .service(take_quest)
        .service(submit_quest)
        .service(claim_quest)
        .service(abandon_quest)
        .service(approve_quest)
        .service(reject_quest);
}

/// Runs a step of the quest that the path names.
async fn step<W: Who, I: Input + Send + Sync + 'static>(call: Call<W, I>, action: fn(W, I) -> Action) -> ApiResult {
    let quest = call.id("quest")?;
    let if_match = call.if_match();
    let request =
        |who, input| Ok(QuestStep { quest, action: action(who, input), if_match: if_match.owned::<QuestBody, _>() });
    call.write(request, |output| match output {
        StepOutput::Settlement(settlement, _) => Reply::ok(SettlementBody::from(settlement)),
        StepOutput::Quest(quest) => Reply::ok(QuestBody::from(quest)),
    })
    .await
}

input! {
    struct TakeRequest {
        mode: Mode,
    }
}

/// Take a quest
///
/// Alone, or for your whole party. A refusal gives the first reason that applies, with its numbers. A repeatable quest
/// stays on the board, and gives a run with an id of its own.
#[utoipa::path(
    tag = "quests", security(("player" = [])),
    request_body(content = TakeRequest, example = json!({"mode": "solo"})),
    responses(
        (status = 200, body = QuestBody),
        (status = 409, description = "quest_not_available retired pending needs_sign_up quest_is_automatic not_in_party already_done prerequisite_missing solo_quest_active party_quest_limit too_many_hunters power_too_low"), (status = 412, description = "precondition_failed")),
)]
#[post("/quests/{id}/take")]
async fn take_quest(call: Call<ActingHunter, TakeRequest>) -> ApiResult {
    let quest = call.id("quest")?;
    let if_match = call.if_match();
    call.write(
        |hunter, body| Ok(Take { hunter, quest, mode: body.mode, if_match: if_match.owned::<QuestBody, _>() }),
        |quest| Reply::ok(QuestBody::from(quest)),
    )
    .await
}

input! {
    struct SubmitRequest {
        /// What happened.
        result: Option<LongText>,
    }
}

/// Submit a quest's result
///
/// Pays the reward in equal shares, exactly once. A quest that needs review waits for approval instead. A repeatable
/// quest's id means your taken run of it.
#[utoipa::path(
    tag = "quests", security(("player" = [])),
    request_body(content = SubmitRequest, example = json!({"result": "Twelve moonpetals, still glowing."})),
    responses(
        (status = 200, body = SettlementBody),
        (status = 403, description = "not_quest_holder"),
        (status = 409, description = "quest_not_taken tasks_unfinished balance_limit"), (status = 412, description = "precondition_failed")),
)]
#[post("/quests/{id}/submit")]
async fn submit_quest(call: Call<ActingHunter, SubmitRequest>) -> ApiResult {
    step(call, |hunter, body| Action::Submit { hunter, result: body.result }).await
}

input! {
    struct ClaimRequest {
        /// Left out, `solo`.
        mode: Option<Mode>,
        /// What happened.
        result: Option<LongText>,
    }
}

/// Claim a quest
///
/// Takes and submits it in one request, or does neither. For an automatic quest, it pays you if its tasks are already full.
#[utoipa::path(
    tag = "quests", security(("player" = [])),
    request_body(content = ClaimRequest, example = json!({"mode": "solo"})),
    responses(
        (status = 200, body = SettlementBody),
        (status = 409, description = "quest_not_available retired pending needs_sign_up not_in_party already_done prerequisite_missing solo_quest_active party_quest_limit too_many_hunters power_too_low tasks_unfinished balance_limit"), (status = 412, description = "precondition_failed")),
)]
#[post("/quests/{id}/claim")]
async fn claim_quest(call: Call<ActingHunter, ClaimRequest>) -> ApiResult {
    let quest = call.id("quest")?;
    let if_match = call.if_match();
    let request = |hunter, ClaimRequest { mode, result }| {
        let take = Take { hunter, quest, mode: mode.unwrap_or(Mode::Solo), if_match: if_match.owned::<QuestBody, _>() };
        Ok(ClaimQuest { take, result })
    };
    call.write(request, |settlement| Reply::ok(SettlementBody::from(settlement))).await
}

/// Abandon a quest
///
/// Puts a held quest back on the board, unpaid and as new. A run is gone, and the response is its repeatable quest, whose id
/// means your taken run of it. A session's host may do this, and its players may not.
#[utoipa::path(
    tag = "quests", security(("holder" = [])),
    responses((status = 200, body = QuestBody), (status = 403, description = "not_quest_holder"), (status = 409, description = "quest_not_taken"), (status = 412, description = "precondition_failed")),
)]
#[post("/quests/{id}/abandon")]
async fn abandon_quest(call: Call<Caller>) -> ApiResult {
    step(call, |caller, _| Action::Abandon(caller)).await
}

/// Approve a result
///
/// Completes a submitted quest and pays it.
#[utoipa::path(
    tag = "quests", security(("review" = [])),
    responses((status = 200, body = SettlementBody), (status = 403, description = "own_affair"), (status = 409, description = "quest_not_submitted balance_limit"), (status = 412, description = "precondition_failed")),
)]
#[post("/quests/{id}/approve")]
async fn approve_quest(call: Call<May<Review>>) -> ApiResult {
    step(call, |reviewer, _| Action::Approve(reviewer)).await
}

input! {
    struct RejectRequest {
        /// What the holder should fix.
        note: Filled,
    }
}

/// Reject a result
///
/// The quest is taken again, by the same holder, and its clock restarts.
#[utoipa::path(
    tag = "quests", security(("review" = [])),
    request_body(content = RejectRequest, example = json!({"note": "That is a goose feather."})),
    responses((status = 200, body = QuestBody), (status = 403, description = "own_affair"), (status = 409, description = "quest_not_submitted another_run_taken"), (status = 412, description = "precondition_failed")),
)]
#[post("/quests/{id}/reject")]
async fn reject_quest(call: Call<May<Review>, RejectRequest>) -> ApiResult {
    step(call, |reviewer, body| Action::Reject { reviewer, note: body.note.0 }).await
}
