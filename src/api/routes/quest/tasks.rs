//! Reporting progress.

use actix_web::post;
use chrono::{DateTime, Utc};
use serde::Serialize;
use utoipa::ToSchema;

use super::{body::QuestBody, hunter_ids::HunterIds, settlement::AutomaticPayout};
use crate::{
    api::{
        http::{ApiResult, Call, Reply},
        input::input,
        routes::Routes,
    },
    domain::{
        quest::options::TaskCount,
        types::{text::TaskKey, value::Bounded},
    },
    service::{
        Error,
        auth::access::{May, need::Rewards},
        quest::tasks::{Progress, ReportProgress, Reported},
    },
};

pub fn routes(config: &mut Routes) {
    config.service(report_progress);
}

type SignedCount = Bounded<{ -TaskCount::GREATEST }, { TaskCount::GREATEST }>;

input! {
    struct ProgressReport {
        /// The hunters who did it together.
        hunter_ids: HunterIds,
        /// The key of the counter and of the task.
        key: TaskKey,
        /// Not 0. A negative one needs `as_of`.
        amount: SignedCount,
        /// Makes it a correction, which changes the totals of that time and no task.
        as_of: Option<DateTime<Utc>>,
    }
    check |reader| {
        let fault = match (amount.map(SignedCount::get), as_of) {
            (Some(0), _) => Some("must not be 0"),
            (Some(..0), Some(None)) => Some("can be negative only in a correction, which has as_of"),
            _ => None,
        };
        fault.and_then(|fault| reader.at("amount", |reader| reader.refuse::<()>(fault)));
    }
}

/// What a report advanced and paid.
#[derive(Serialize, ToSchema)]
struct AdvancedQuests {
    /// The taken quests with that task which any of the hunters holds, by id.
    items: Vec<QuestBody>,
    /// Left out if it filled no automatic quest.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[schema(required = false)]
    automatic_payouts: Vec<AutomaticPayout>,
}

/// Report progress
///
/// Adds to each hunter's counter, and pays the automatic quests that this fills. It also advances that task, up to its
/// count, once in every taken quest that any of the hunters holds. Holding none is no error.
#[utoipa::path(
    tag = "quests", security(("rewards" = [])),
    request_body(content = ProgressReport, example = json!({"hunter_ids": [2, 3], "key": "goblin", "amount": 1})),
    responses((status = 200, body = AdvancedQuests), (status = 403, description = "own_affair"), (status = 409, description = "too_many_counters")),
)]
#[post("/progress")]
async fn report_progress(call: Call<May<Rewards>, ProgressReport>) -> ApiResult {
    call.write(
        |officer, ProgressReport { hunter_ids, key, amount, as_of }| {
            let amount = match as_of {
                Some(as_of) => Reported::Correction { amount: amount.get(), as_of },
                None => Reported::Progress(TaskCount::new(amount.get()).map_err(Error::internal)?),
            };
            Ok(ReportProgress { officer, hunters: hunter_ids.0, key, amount })
        },
        |Progress { quests, automatic }| {
            let items = quests.into_iter().map(Into::into).collect();
            Reply::ok(AdvancedQuests { items, automatic_payouts: AutomaticPayout::all_of(&automatic) })
        },
    )
    .await
}
