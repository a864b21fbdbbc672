//! Gifts and spendings.

use actix_web::post;

use super::bundle::{GearIds, Loot, NewStack, bundle, receiver};
use crate::{
    api::{
        http::{ApiResult, Call, Reply, body::Receive},
        input::{Filled, input},
        routes::{Routes, people::hunter::HunterBody},
    },
    domain::{
        economy::money::Amount,
        types::{
            ids::UserId,
            text::{ExternalId, LongText},
        },
    },
    service::{
        Result,
        auth::access::Player,
        economy::gift::{GiftOrSpending, Purpose},
    },
};

pub fn routes(config: &mut Routes) {
    config.service(give_gift).service(make_spending);
}

input! {
    /// Money, items and gear, of which at least one.
    struct NewGift {
        /// The receiver. Give this or `to_external_id`.
        to_hunter_id: Option<UserId>,
        to_external_id: Option<ExternalId>,
        amount_coppers: Option<Amount>,
        loot: Loot<NewStack>,
        gear_ids: Option<GearIds>,
        memo: Option<LongText>,
    }
}

/// Give to another hunter
///
/// All of it moves, or none. Gear is taken off, and keeps its id. Returns the giver.
#[utoipa::path(
    tag = "items", security(("player" = [])),
    request_body(content = NewGift, example = json!({"to_hunter_id": 3, "amount_coppers": 50, "memo": "For the ferry"})),
    responses(
        (status = 200, body = HunterBody),
        (status = 409, description = "not_in_rulebook insufficient_funds not_enough_items not_tradable gear_not_owned balance_limit"),
        (status = 412, description = "precondition_failed"),
    ),
)]
#[post("/hunters/{id}/gifts")]
async fn give_gift(call: Call<Player, NewGift>) -> ApiResult {
    check_own_path(&call).await?;
    let if_match = call.if_match();
    let request = |player, new: NewGift| {
        let to = receiver(new.to_hunter_id, new.to_external_id.as_ref())?;
        let bundle = bundle("amount_coppers", new.amount_coppers, &new.loot, new.gear_ids.as_ref())?;
        let kind = Purpose::Gift { to, memo: new.memo };
        Ok(GiftOrSpending { player, bundle, kind, if_match: if_match.owned::<HunterBody, _>() })
    };
    call.write(request, |giver| Reply::ok(HunterBody::from(giver))).await
}

/// The path must name the caller's own hunter. Only the refusal needs the database, to tell 403 from 404.
async fn check_own_path<I: Receive>(call: &Call<Player, I>) -> Result<()> {
    let named = call.hunter().await?;
    if named == call.who.hunter() {
        return Ok(());
    }
    let player = call.who.clone();
    call.state.database.run(call.fairness_key, move |db| player.check_is(db, named)).await
}

input! {
    /// Money, items or both.
    struct NewSpending {
        /// What it was for.
        memo: Filled,
        amount_coppers: Option<Amount>,
        loot: Loot<NewStack>,
    }
}

/// Spend money or use up items
///
/// Rope bought in town, a scroll read. It goes to the world.
#[utoipa::path(
    tag = "items", security(("player" = [])),
    request_body(content = NewSpending, example = json!({"memo": "A night at the inn", "amount_coppers": 5})),
    responses(
        (status = 200, body = HunterBody),
        (status = 409, description = "insufficient_funds not_enough_items"),
        (status = 412, description = "precondition_failed"),
    ),
)]
#[post("/hunters/{id}/spendings")]
async fn make_spending(call: Call<Player, NewSpending>) -> ApiResult {
    check_own_path(&call).await?;
    let if_match = call.if_match();
    let request = |player, new: NewSpending| {
        let bundle = bundle("amount_coppers", new.amount_coppers, &new.loot, None)?;
        let kind = Purpose::Spending { memo: new.memo.0 };
        Ok(GiftOrSpending { player, bundle, kind, if_match: if_match.owned::<HunterBody, _>() })
    };
    call.write(request, |hunter| Reply::ok(HunterBody::from(hunter))).await
}
