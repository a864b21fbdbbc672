//! Counters.

use actix_web::{delete, get};
use chrono::Utc;
use serde::Serialize;
use utoipa::ToSchema;

use crate::{
    api::{
        http::{
            ApiResult, Call, Reply,
            paging::{BY_SCORE, Cursor, Limit, page, window},
        },
        input::input,
        routes::Routes,
    },
    domain::{
        quest::counter::days_of,
        types::{
            calendar::{Period, PeriodsAgo},
            text::TaskKey,
        },
    },
    service::{
        auth::access::{
            Caller, May, SelfOr,
            need::{Read, Rewards},
        },
        quest::counter,
    },
};

pub fn routes(config: &mut Routes) {
    config.service(list_hunter_counters).service(list_counters).service(delete_counter);
}

/// A key that the guild counts.
#[derive(Serialize, ToSchema)]
#[schema(as = Counter)]
struct CounterBody {
    id: i64,
    key: String,
}

impl From<(i64, TaskKey)> for CounterBody {
    fn from((id, key): (i64, TaskKey)) -> Self {
        Self { id, key: key.into() }
    }
}

/// What was reported for one hunter and key.
#[derive(Serialize, ToSchema)]
struct CounterTotal {
    key: String,
    total: i64,
}

impl From<(TaskKey, i64)> for CounterTotal {
    fn from((key, total): (TaskKey, i64)) -> Self {
        Self { key: key.into(), total }
    }
}

page!(CounterPage, CounterBody, BY_SCORE);
page!(CounterTotalPage, CounterTotal, BY_SCORE);

input! {
    struct CounterQuery {
        limit: Option<Limit>,
        cursor: Option<Cursor<BY_SCORE>>,
    }
}

/// List the guild's counters
///
/// By key. A counter begins with its first report, or with a quest that counts toward it or is automatic.
/// Players get only those that have counted something.
#[utoipa::path(tag = "quests", security(("caller" = [])), params(CounterQuery), responses((status = 200, body = CounterPage)))]
#[get("/counters")]
async fn list_counters(call: Call<Caller, CounterQuery>) -> ApiResult {
    call.run(|db, caller, query| {
        Reply::ok(CounterPage::from(counter::list(db, caller, window(query.limit, query.cursor))?))
    })
    .await
}

/// Delete a counter
///
/// Every hunter's totals go with it, and its key no longer counts among the guild's 200.
#[utoipa::path(tag = "quests", security(("rewards" = [])), responses((status = 204), (status = 409, description = "counter_in_use")))]
#[delete("/counters/{id}")]
async fn delete_counter(call: Call<May<Rewards>>) -> ApiResult {
    let id = call.id("counter")?;
    call.without_deadline().run(move |db, officer, _| counter::delete(db, officer, id).map(Reply::no_content)).await
}

input! {
    struct CounterTotalQuery {
        /// Left out, `all`.
        period: Option<Period>,
        /// How many periods back: 1 is yesterday, last week or last month.
        ago: Option<PeriodsAgo>,
        limit: Option<Limit>,
        cursor: Option<Cursor<BY_SCORE>>,
    }
}

/// List a hunter's counters
///
/// The totals that are above 0, by key.
#[utoipa::path(tag = "hunters", security(("own_or_read" = [])), params(CounterTotalQuery), responses((status = 200, body = CounterTotalPage)))]
#[get("/hunters/{id}/counters")]
async fn list_hunter_counters(call: Call<SelfOr<Read>, CounterTotalQuery>) -> ApiResult {
    call.run(|db, who, query| {
        let span = Period::requested(query.period, query.ago, Utc::now(), &who.rules().zone())?;
        let days = span.map(|span| days_of(span, who.rules()));
        Reply::ok(CounterTotalPage::from(counter::of_hunter(db, who, days, window(query.limit, query.cursor))?))
    })
    .await
}
