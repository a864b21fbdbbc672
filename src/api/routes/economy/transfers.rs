//! Awards, gifts and spendings.

use std::collections::BTreeSet;

use actix_web::post;
use chrono::{DateTime, Utc};
use serde::Serialize;
use utoipa::ToSchema;

use super::bundle::{GearIds, Loot, NewStack, bundle, receiver};
use crate::{
    api::{
        http::{ApiResult, Call, Reply, body::Receive},
        input::{Filled, input},
        routes::{Routes, people::hunter::HunterBody},
    },
    domain::{
        economy::{
            award::GivenAward,
            item::{ItemQuantity, MAX_QUANTITY},
            money::{Amount, Coppers, MAX_AMOUNT},
            transfers::Award,
        },
        guild::rulebook::Renown,
        people::hunter::Hunter,
        types::{
            ids::{ItemId, UserId},
            text::{ExternalId, LongText},
            value::Bounded,
        },
    },
    service::{
        Result,
        auth::access::{May, Player, need::Rewards},
        economy::{
            gift::{GiftOrSpending, Transfer},
            transfers,
        },
    },
};

const MAX_AWARDS: usize = 500;

pub fn routes(config: &mut Routes) {
    config.service(give_gift).service(make_spending).service(give_awards);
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
        let kind = GiftOrSpending::Gift { to, memo: new.memo };
        Ok(Transfer { player, bundle, kind, if_match: if_match.owned::<HunterBody, _>() })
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
        let kind = GiftOrSpending::Spending { memo: new.memo.0 };
        Ok(Transfer { player, bundle, kind, if_match: if_match.owned::<HunterBody, _>() })
    };
    call.write(request, |hunter| Reply::ok(HunterBody::from(hunter))).await
}

input! {
    /// A quantity of an item to add or take away.
    struct AwardedStack {
        item_id: ItemId,
        /// Not 0.
        quantity: Bounded<{ -MAX_QUANTITY }, MAX_QUANTITY>,
    }
    check |reader| {
        if quantity.is_some_and(|quantity| quantity.get() == 0) {
            reader.at("quantity", |reader| reader.refuse::<()>("must not be 0"));
        }
    }
}

impl From<AwardedStack> for ItemQuantity {
    fn from(new: AwardedStack) -> Self {
        Self { item: new.item_id, quantity: new.quantity.get() }
    }
}

input! {
    /// What one hunter gets. A negative number takes away.
    struct NewAward {
        hunter_id: UserId,
        amount_coppers: Option<Bounded<{ -MAX_AMOUNT }, MAX_AMOUNT>>,
        renown: Option<Bounded<{ -Renown::GREATEST }, { Renown::GREATEST }>>,
        loot: Loot<AwardedStack>,
    }
}

impl From<&NewAward> for Award {
    fn from(new: &NewAward) -> Self {
        let amount = Coppers(new.amount_coppers.map_or(0, Bounded::get));
        let renown = new.renown.map_or(0, Bounded::get);
        Self { hunter: new.hunter_id, amount, renown, loot: new.loot.0.clone() }
    }
}

input! {
    struct NewAwards {
        reason: Filled,
        /// From 1 to 500, each hunter once.
        awards: Vec<NewAward>,
        /// Whether it counts on the leaderboard, up or down. Left out, it does not.
        earned: Option<bool>,
        /// A past time, in whose periods an earned award counts. Left out, now.
        as_of: Option<DateTime<Utc>>,
    }
    check |reader| {
        let mut seen = BTreeSet::new();
        if awards.as_ref().is_some_and(|awards| !(1..=MAX_AWARDS).contains(&awards.len())) {
            reader.at("awards", |reader| reader.refuse::<()>(format!("must have from 1 to {MAX_AWARDS} awards")));
        }
        for (index, award) in awards.iter().flatten().enumerate().filter(|(_, award)| !seen.insert(award.hunter_id)) {
            let twice = format!("names hunter {} a second time", award.hunter_id);
            reader.at(&format!("awards.{index}.hunter_id"), |reader| reader.refuse::<()>(twice));
        }
    }
}

/// In the order of the request.
#[derive(Serialize, ToSchema)]
struct Awarded {
    awards: Vec<AwardedHunter>,
}

/// A hunter after their award.
#[derive(Serialize, ToSchema)]
struct AwardedHunter {
    award_id: i64,
    hunter_id: i64,
    name: String,
    money_coppers: i64,
    money_text: String,
    renown: i64,
    power: i64,
}

impl From<(GivenAward, Hunter)> for AwardedHunter {
    fn from((award, Hunter { id, profile, money, .. }): (GivenAward, Hunter)) -> Self {
        Self {
            award_id: award.id.0,
            hunter_id: id.0,
            name: profile.name.into(),
            money_coppers: money.0,
            money_text: profile.power.rules().money(money),
            renown: profile.renown,
            power: profile.power.points(),
        }
    }
}

/// Award money, renown and items
///
/// To up to 500 hunters, all or nothing. Negative numbers take away, for example to reset a season.
#[utoipa::path(
    tag = "items", security(("rewards" = [])),
    request_body(content = NewAwards, example = json!({
        "reason": "Session 12", "earned": true,
        "awards": [{"hunter_id": 2, "amount_coppers": 500}, {"hunter_id": 3, "amount_coppers": 300}],
    })),
    responses(
        (status = 200, body = Awarded),
        (status = 403, description = "own_affair"),
        (status = 409, description = "insufficient_funds not_enough_items not_enough_renown hunter_in_party balance_limit"),
    ),
)]
#[post("/awards")]
async fn give_awards(call: Call<May<Rewards>, NewAwards>) -> ApiResult {
    call.without_deadline()
        .run(|db, officer, new| {
            let awards = Vec::from_iter(new.awards.iter().map(Award::from));
            let hunters =
                transfers::award(db, officer, &awards, &new.reason.0, new.earned.unwrap_or(false), new.as_of)?;
            Reply::ok(Awarded { awards: hunters.into_iter().map(Into::into).collect() })
        })
        .await
}
