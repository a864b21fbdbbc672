//! Listing and undoing awards.

use actix_web::{get, post};
use chrono::{DateTime, Utc};
use serde::Serialize;
use utoipa::ToSchema;

use crate::{
    api::{
        http::{
            ApiResult, Call, Reply,
            paging::{BY_ID, Cursor, Limit, page, window},
        },
        input::input,
        routes::Routes,
    },
    domain::{
        economy::{award::GivenAward, item::NamedItemQuantity},
        people::hunter::HunterKey,
    },
    service::{
        auth::access::{
            May,
            need::{Read, Rewards},
        },
        economy::award::{self, NamedAward},
    },
};

pub fn routes(config: &mut Routes) {
    config.service(list_awards).service(undo_award);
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
