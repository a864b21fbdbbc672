//! Starting a quest with its company, settling a quest in one step, and amending that.

use actix_web::{get, post};

use super::{body::QuestBody, hunter_ids::HunterIds, settlement::SettlementBody};
use crate::{
    api::{
        http::{ApiResult, Call, Reply},
        input::{Reader, input},
        routes::{
            Routes,
            economy::bundle::{Loot, NewStack},
        },
    },
    domain::{
        economy::{money::Amount, transfers::Award},
        guild::rulebook::{HostReward, Renown},
        quest::{amendment::Amendment, lifecycle::Ruling, payout::Settlement},
        types::{
            ids::UserId,
            text::LongText,
            value::{AtMost, first_repeat},
        },
    },
    service::{
        auth::access::{Caller, May, need::Review},
        quest::{amend, session},
    },
};

const MAX_AWARDS: usize = 20;

pub fn routes(config: &mut Routes) {
    config.service(start_quest).service(settle_quest).service(get_settlement).service(amend_quest);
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
    tag = "quests", security(("host_or_review" = [])),
    request_body(content = StartRequest, example = json!({"hunter_ids": [3, 13, 15]})),
    responses(
        (status = 200, body = QuestBody),
        (status = 403, description = "own_affair"),
        (status = 409, description = "quest_not_available no_sign_up nobody_signed_up pending power_too_low"),
        (status = 412, description = "precondition_failed"),
    ),
)]
#[post("/quests/{id}/start")]
async fn start_quest(call: Call<Caller, StartRequest>) -> ApiResult {
    let id = call.id("quest")?;
    let if_match = call.if_match();
    call.run(move |db, caller, body| {
        let quest = session::start(db, caller, id, attended(body.hunter_ids.as_ref()), &if_match.on::<QuestBody, _>())?;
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

fn refuse_repeat(awards: Option<&[SessionAward]>, reader: &mut Reader) {
    if let Some(place) = first_repeat(awards.unwrap_or_default().iter().map(|award| award.hunter_id)) {
        reader.at(&format!("awards.{place}.hunter_id"), |reader| reader.refuse::<()>("names a hunter a second time"));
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
        /// In place of the rulebook's. Needs `rewards`.
        host_reward: Option<HostReward>,
        /// Each hunter once. They count as earned. Needs `rewards`.
        awards: AtMost<SessionAward, MAX_AWARDS>,
        /// As for `start`. For a quest that is already held, they must be its holders.
        hunter_ids: Option<HunterIds>,
    }
    check |reader| {
        refuse_repeat(awards.as_deref(), reader);
    }
}

/// Settle a quest in one step
///
/// Completes and pays any held quest, whatever is left of its tasks. An available quest with seats is started first.
#[utoipa::path(
    tag = "quests", security(("host_or_review" = [])),
    request_body(content = SettleRequest, example = json!({
        "result": "The wine arrived, less one barrel.", "reward_coppers": 5500,
        "awards": [{"hunter_id": 9, "amount_coppers": 200}],
    })),
    responses(
        (status = 200, body = SettlementBody),
        (status = 403, description = "own_affair"),
        (status = 409, description = "quest_not_taken nobody_signed_up pending power_too_low balance_limit"),
        (status = 412, description = "precondition_failed"),
    ),
)]
#[post("/quests/{id}/settle")]
async fn settle_quest(call: Call<Caller, SettleRequest>) -> ApiResult {
    let id = call.id("quest")?;
    let if_match = call.if_match();
    call.run(move |db, caller, body| {
        let ruling = Ruling {
            result: body.result.clone(),
            reward: body.reward_coppers,
            renown: body.renown,
            host_reward: body.host_reward,
        };
        let attended = attended(body.hunter_ids.as_ref());
        let awards = Vec::from_iter(body.awards.iter().map(Award::from));
        let settlement = session::settle(db, caller, id, &ruling, attended, &awards, &if_match.on::<QuestBody, _>())?;
        Reply::ok(SettlementBody::from(settlement))
    })
    .await
}

/// Read what a completed quest paid
///
/// As it now stands, after any amendment. It is for whoever may read the quest.
#[utoipa::path(
    tag = "quests", security(("caller" = [])),
    responses((status = 200, body = SettlementBody, headers(("ETag"))), (status = 409, description = "quest_not_completed")),
)]
#[get("/quests/{id}/settlement")]
async fn get_settlement(call: Call<Caller>) -> ApiResult {
    let id = call.id("quest")?;
    call.run(move |db, caller, _| Reply::tagged(SettlementBody::from(amend::settlement(db, caller, id)?))).await
}

input! {
    /// Fields that are left out or null stay as they are.
    struct AmendRequest {
        /// What happened: for a quest with seats, its recap.
        result: Option<LongText>,
        /// At least its rank's minimum. Needs `rewards`.
        reward_coppers: Option<Amount>,
        /// Needs `rewards`.
        renown: Option<Renown>,
        /// All the personal awards, each hunter once. An empty list removes them. Needs `rewards`.
        awards: Option<Vec<SessionAward>>,
        /// Everyone who went. No requirement is checked for them.
        hunter_ids: Option<HunterIds>,
        /// Who really hosted the session. The host's reward goes with it.
        host_id: Option<UserId>,
        /// Needs `rewards`.
        host_reward: Option<HostReward>,
        /// If someone no longer has what must go back, takes what is there. Needs `rewards`.
        forgive_shortfall: Option<bool>,
    }
    check |reader| {
        refuse_repeat(awards.as_ref().and_then(Option::as_deref), reader);
        if awards.iter().flatten().any(|awards| awards.len() > MAX_AWARDS) {
            reader.at("awards", |reader| reader.refuse::<()>(format!("must have at most {MAX_AWARDS} entries")));
        }
    }
}

/// Amend a completed quest
///
/// Moves only the difference, and leaves everything as if the quest had been settled this way. `If-Match` takes the tag of
/// the settlement or of the quest.
#[utoipa::path(
    tag = "quests", security(("review" = [])),
    request_body(content = AmendRequest, example = json!({"result": "The trees were spared.", "reward_coppers": 200})),
    responses(
        (status = 200, body = SettlementBody),
        (status = 403, description = "own_affair"),
        (status = 409, description = "quest_not_completed insufficient_funds not_enough_items not_enough_renown hunter_in_party balance_limit"),
        (status = 412, description = "precondition_failed"),
    ),
)]
#[post("/quests/{id}/amend")]
async fn amend_quest(call: Call<May<Review>, AmendRequest>) -> ApiResult {
    let id = call.id("quest")?;
    let if_match = call.if_match();
    call.run(move |db, reviewer, body| {
        let amendment = Amendment {
            ruling: Ruling {
                result: body.result.clone(),
                reward: body.reward_coppers,
                renown: body.renown,
                host_reward: body.host_reward,
            },
            hunters: body.hunter_ids.clone().map(|ids| ids.0),
            awards: body.awards.as_ref().map(|awards| awards.iter().map(Award::from).collect()),
            host: body.host_id,
            undone_bonus: None,
            forgive_shortfall: body.forgive_shortfall.unwrap_or(false),
        };
        let is_as_read = |now: Option<&Settlement>| {
            let of_quest = |_| if_match.on::<QuestBody, _>()(now.map(|settlement| &settlement.quest));
            if_match.on::<SettlementBody, _>()(now).or_else(of_quest)
        };
        Reply::ok(SettlementBody::from(amend::amend(db, reviewer, id, &amendment, &is_as_read)?))
    })
    .await
}
