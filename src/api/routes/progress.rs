//! Taking, submitting, reviewing and abandoning quests.

use actix_web::post;
use serde::Serialize;
use utoipa::ToSchema;
use utoipa_actix_web::service_config::ServiceConfig;

use super::quest::QuestBody;
use crate::{
    api::{
        http::{Call, Outcome, Reply},
        input::input,
    },
    rules::{quest::Quest, reward::Settlement, taking::Mode, text::LongText},
    service::{
        access::{Caller, Master, Player},
        progress,
    },
};

pub fn routes(config: &mut ServiceConfig) {
    config
        .service(take_quest)
        .service(submit_quest)
        .service(abandon_quest)
        .service(approve_quest)
        .service(reject_quest);
}

/// A quest and what it paid. A quest that waits for review has no payouts yet.
#[derive(Serialize, ToSchema)]
#[schema(as = Settlement)]
struct SettlementBody {
    quest: QuestBody,
    payouts: Vec<Payout>,
    /// What equal shares left over. It went to the treasury.
    remainder_coppers: i64,
}

/// One hunter's share.
#[derive(Serialize, ToSchema)]
struct Payout {
    hunter_id: i64,
    amount_coppers: i64,
    /// What their hero gained, bonus included; 0 without a hero.
    experience: i64,
}

impl From<(Quest, Settlement)> for SettlementBody {
    fn from((quest, Settlement { share, remainder, payouts }): (Quest, Settlement)) -> Self {
        let payouts = payouts.iter().map(|paid| Payout {
            hunter_id: paid.holder.id.0,
            amount_coppers: share.0,
            experience: paid.gain.amount,
        });
        Self { quest: quest.into(), payouts: payouts.collect(), remainder_coppers: remainder.0 }
    }
}

input! {
    struct TakeRequest {
        mode: Mode,
    }
}

/// Take a quest
///
/// Alone, or for your whole party. A refusal gives the first reason that applies, with its numbers.
#[utoipa::path(
    tag = "quests", security(("player" = [])),
    request_body(content = TakeRequest, example = json!({"mode": "solo"})),
    responses(
        (status = 200, body = QuestBody),
        (status = 409, description = "quest_not_available not_in_party solo_quest_active too_many_hunters power_too_low"),
    ),
)]
#[post("/quests/{id}/take")]
async fn take_quest(call: Call<Player, TakeRequest>) -> Outcome {
    let id = call.id("quest")?;
    call.run(move |db, player, body| Reply::ok(QuestBody::from(progress::take(db, player, id, body.mode)?))).await
}

input! {
    struct SubmitRequest {
        /// What happened.
        result: Option<LongText>,
    }
}

/// Submit a quest's result
///
/// Pays the reward in equal shares, exactly once. A quest that needs review waits for approval instead.
#[utoipa::path(
    tag = "quests", security(("player" = [])),
    request_body(content = SubmitRequest, example = json!({"result": "Twelve moonpetals, still glowing."})),
    responses(
        (status = 200, body = SettlementBody),
        (status = 403, description = "not_quest_holder"),
        (status = 409, description = "quest_not_taken balance_limit"),
    ),
)]
#[post("/quests/{id}/submit")]
async fn submit_quest(call: Call<Player, SubmitRequest>) -> Outcome {
    let id = call.id("quest")?;
    call.run(move |db, player, body| {
        Reply::ok(SettlementBody::from(progress::submit(db, player, id, body.result.as_ref())?))
    })
    .await
}

/// Abandon a quest
///
/// Puts a held quest back on the board, unpaid and as new.
#[utoipa::path(
    tag = "quests", security(("holder" = [])),
    responses((status = 200, body = QuestBody), (status = 403, description = "not_quest_holder"), (status = 409, description = "quest_not_taken")),
)]
#[post("/quests/{id}/abandon")]
async fn abandon_quest(call: Call<Caller>) -> Outcome {
    let id = call.id("quest")?;
    call.run(move |db, caller, _| Reply::ok(QuestBody::from(progress::abandon(db, caller, id)?))).await
}

/// Approve a result
///
/// Completes a submitted quest and pays it.
#[utoipa::path(
    tag = "quests", security(("master" = [])),
    responses((status = 200, body = SettlementBody), (status = 409, description = "quest_not_submitted balance_limit")),
)]
#[post("/quests/{id}/approve")]
async fn approve_quest(call: Call<Master>) -> Outcome {
    let id = call.id("quest")?;
    call.run(move |db, master, _| Reply::ok(SettlementBody::from(progress::approve(db, master, id)?))).await
}

input! {
    struct RejectRequest {
        /// What the holder should mend.
        note: LongText,
    }
}

/// Reject a result
///
/// The quest is taken again, by the same holder, and its clock restarts.
#[utoipa::path(
    tag = "quests", security(("master" = [])),
    request_body(content = RejectRequest, example = json!({"note": "That is a goose feather."})),
    responses((status = 200, body = QuestBody), (status = 409, description = "quest_not_submitted")),
)]
#[post("/quests/{id}/reject")]
async fn reject_quest(call: Call<Master, RejectRequest>) -> Outcome {
    let id = call.id("quest")?;
    call.run(move |db, master, body| Reply::ok(QuestBody::from(progress::reject(db, master, id, &body.note)?))).await
}
