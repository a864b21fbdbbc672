//! Starting a quest with its company, and settling a quest in one step.

use actix_web::post;

use super::{body::QuestBody, lifecycle::SettlementBody};
use crate::{
    api::{
        http::{ApiResult, Call, Reply},
        input::input,
        routes::{
            Routes,
            economy::bundle::{HunterIds, Loot, NewStack},
        },
    },
    domain::{
        economy::{money::Amount, transfers::Award},
        guild::rulebook::Renown,
        quest::lifecycle::Ruling,
        types::{
            ids::UserId,
            text::LongText,
            value::{AtMost, first_repeat},
        },
    },
    service::{
        auth::access::{May, need::Review},
        quest::session,
    },
};

pub fn routes(config: &mut Routes) {
    config.service(start_quest).service(settle_quest);
}

fn attended(hunter_ids: Option<&HunterIds>) -> Option<&[UserId]> {
    hunter_ids.map(|ids| ids.0.as_slice())
}

input! {
    struct StartRequest {
        /// The hunters who attended. No requirement is checked for them. Defaults to the seated hunters.
        hunter_ids: Option<HunterIds>,
    }
}

/// Start a quest with its company
///
/// The company then holds it as a party would. The seated must have the rank's `min_power` between them.
#[utoipa::path(
    tag = "quests", security(("review" = [])),
    request_body(content = StartRequest, example = json!({"hunter_ids": [3, 13, 15]})),
    responses(
        (status = 200, body = QuestBody),
        (status = 403, description = "own_affair"),
        (status = 409, description = "quest_not_available no_sign_up nobody_signed_up power_too_low"),
        (status = 412, description = "precondition_failed"),
    ),
)]
#[post("/quests/{id}/start")]
async fn start_quest(call: Call<May<Review>, StartRequest>) -> ApiResult {
    let id = call.id("quest")?;
    let if_match = call.if_match();
    call.run(move |db, reviewer, body| {
        let quest =
            session::start(db, reviewer, id, attended(body.hunter_ids.as_ref()), &if_match.on::<QuestBody, _>())?;
        Reply::ok(QuestBody::from(quest))
    })
    .await
}

input! {
    /// What one participant gets in addition to their share. It must not be empty.
    struct SessionAward {
        hunter_id: UserId,
        amount_coppers: Option<Amount>,
        renown: Option<Renown>,
        loot: Loot<NewStack>,
    }
    check |reader| {
        if let (Some(amount), Some(renown), Some(loot)) = (amount_coppers, renown, &loot)
            && amount.map_or(0, Amount::get) + renown.map_or(0, Renown::get) == 0
            && loot.0.is_empty()
        {
            reader.at("amount_coppers", |reader| reader.refuse::<()>("must be above 0 when nothing else is awarded"));
        }
    }
}

impl From<&SessionAward> for Award {
    fn from(new: &SessionAward) -> Self {
        let amount = new.amount_coppers.map(Into::into).unwrap_or_default();
        let renown = new.renown.map_or(0, Renown::get);
        Self { hunter: new.hunter_id, amount, renown, loot: new.loot.0.clone() }
    }
}

input! {
    struct SettleRequest {
        /// What happened: for a quest with seats, its recap. Left out, a result that was submitted stays.
        result: Option<LongText>,
        /// In place of the quest's own, and at least its rank's minimum. Needs `rewards`.
        reward_coppers: Option<Amount>,
        /// In place of the quest's own. Needs `rewards`.
        renown: Option<Renown>,
        /// Each hunter once. They count as earned. Needs `rewards`.
        awards: AtMost<SessionAward, 20>,
        /// As for `start`. For a quest that is already held, they must be its holders.
        hunter_ids: Option<HunterIds>,
    }
    check |reader| {
        if let Some(place) = awards.as_ref().and_then(|awards| first_repeat(awards.iter().map(|award| award.hunter_id))) {
            reader.at(&format!("awards.{place}.hunter_id"), |reader| reader.refuse::<()>("names a hunter a second time"));
        }
    }
}

/// Settle a quest in one step
///
/// Completes and pays any held quest, whatever is left of its tasks. An available quest with seats is started first. The
/// payouts leave the awards out.
#[utoipa::path(
    tag = "quests", security(("review" = [])),
    request_body(content = SettleRequest, example = json!({
        "result": "The wine arrived, less one barrel.", "reward_coppers": 5500,
        "awards": [{"hunter_id": 9, "amount_coppers": 200}],
    })),
    responses(
        (status = 200, body = SettlementBody),
        (status = 403, description = "own_affair"),
        (status = 409, description = "quest_not_taken nobody_signed_up power_too_low balance_limit"),
        (status = 412, description = "precondition_failed"),
    ),
)]
#[post("/quests/{id}/settle")]
async fn settle_quest(call: Call<May<Review>, SettleRequest>) -> ApiResult {
    let id = call.id("quest")?;
    let if_match = call.if_match();
    call.run(move |db, reviewer, body| {
        let ruling = Ruling { result: body.result.clone(), reward: body.reward_coppers, renown: body.renown };
        let attended = attended(body.hunter_ids.as_ref());
        let awards = Vec::from_iter(body.awards.iter().map(Award::from));
        let settlement = session::settle(db, reviewer, id, &ruling, attended, &awards, &if_match.on::<QuestBody, _>())?;
        Reply::ok(SettlementBody::from(settlement))
    })
    .await
}
