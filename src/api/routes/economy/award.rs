//! Giving, listing and undoing awards.

use std::collections::BTreeSet;

use actix_web::{get, post};
use chrono::{DateTime, Utc};
use serde::Serialize;
use utoipa::ToSchema;

use super::bundle::Loot;
use crate::{
    api::{
        http::{
            ApiResult, Call, Reply,
            paging::{BY_ID, Cursor, Limit, page, window},
        },
        input::{Filled, input},
        routes::Routes,
    },
    domain::{
        economy::{
            award::GivenAward,
            item::{ItemQuantity, MAX_QUANTITY, NamedItemQuantity},
            money::{Coppers, MAX_AMOUNT},
            transfers::Award,
        },
        guild::rulebook::Renown,
        people::hunter::{Hunter, HunterKey},
        types::{
            ids::{ItemId, UserId},
            value::Bounded,
        },
    },
    service::{
        auth::access::{
            May,
            need::{Read, Rewards},
        },
        economy::{
            award::{self, NamedAward},
            transfers,
        },
    },
};

const MAX_AWARDS: usize = 500;

pub fn routes(config: &mut Routes) {
    config.service(give_awards).service(list_awards).service(undo_award);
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

/// What one hunter was awarded. A negative number was taken away.
#[derive(Serialize, ToSchema)]
#[schema(as = Award)]
pub struct AwardBody {
    id: i64,
    hunter_id: i64,
    /// Null once they have been deleted.
    hunter_name: Option<String>,
    amount_coppers: i64,
    renown: i64,
    loot: Vec<NamedItemQuantity>,
    reason: String,
    earned: bool,
    /// If it is earned, it counts in the periods of this time.
    as_of: DateTime<Utc>,
    /// The quest whose settlement it is part of.
    quest_id: Option<i64>,
    created_at: DateTime<Utc>,
    /// When it was undone, or replaced by amending its quest.
    undone_at: Option<DateTime<Utc>>,
}

impl From<NamedAward> for AwardBody {
    fn from((GivenAward { id, hunter, amount, renown, loot, occasion, undone_at }, name): NamedAward) -> Self {
        Self {
            id: id.0,
            hunter_id: hunter.0,
            hunter_name: name.map(Into::into),
            amount_coppers: amount.0,
            renown,
            loot,
            reason: occasion.reason,
            earned: occasion.earned,
            as_of: occasion.as_of,
            quest_id: occasion.quest.map(|quest| quest.0),
            created_at: occasion.created_at,
            undone_at,
        }
    }
}

page!(AwardPage, AwardBody, BY_ID);

input! {
    struct AwardQuery {
        /// Only this hunter's.
        hunter_id: Option<HunterKey>,
        limit: Option<Limit>,
        cursor: Option<Cursor<BY_ID>>,
    }
}

/// List awards
///
/// Newest first, with a row for each hunter.
#[utoipa::path(
    tag = "items", security(("read" = [])), params(AwardQuery),
    responses((status = 200, body = AwardPage), (status = 404, description = "hunter_not_found")),
)]
#[get("/awards")]
async fn list_awards(call: Call<May<Read>, AwardQuery>) -> ApiResult {
    call.run(|db, reader, query| {
        let page = award::list(db, reader, query.hunter_id.as_ref(), window(query.limit, query.cursor))?;
        Reply::ok(AwardPage::from(page))
    })
    .await
}

input! {
    struct UndoRequest {
        /// If the hunter no longer has it all, takes what is there.
        forgive_shortfall: Option<bool>,
    }
}

/// Undo an award
///
/// Takes back exactly that award, and leaves every leaderboard as if it had not been given.
#[utoipa::path(
    tag = "items", security(("rewards" = [])),
    request_body(content = UndoRequest, example = json!({"forgive_shortfall": true})),
    responses(
        (status = 200, body = AwardBody),
        (status = 403, description = "own_affair"),
        (status = 409, description = "already_undone insufficient_funds not_enough_items not_enough_renown hunter_in_party balance_limit"),
    ),
)]
#[post("/awards/{id}/undo")]
async fn undo_award(call: Call<May<Rewards>, UndoRequest>) -> ApiResult {
    let id = call.id("award")?;
    call.run(move |db, officer, body| {
        Reply::ok(AwardBody::from(award::undo(db, officer, id, body.forgive_shortfall.unwrap_or(false))?))
    })
    .await
}
