//! Reporting progress on tasks.

use actix_web::post;
use serde::Serialize;
use utoipa::ToSchema;

use super::body::QuestBody;
use crate::{
    api::{
        http::{ApiResult, Call, Reply},
        input::input,
        routes::{Routes, economy::bundle::HunterIds},
    },
    domain::{quest::options::TaskCount, types::text::TaskKey},
    service::{
        auth::access::{May, need::Rewards},
        quest::tasks::ReportProgress,
    },
};

pub fn routes(config: &mut Routes) {
    config.service(report_progress);
}

input! {
    struct ProgressReport {
        /// The hunters who did it together.
        hunter_ids: HunterIds,
        /// The task's key.
        key: TaskKey,
        amount: TaskCount,
    }
}

/// The taken quests with that task which any of the hunters holds, by id.
#[derive(Serialize, ToSchema)]
struct AdvancedQuests {
    items: Vec<QuestBody>,
}

/// Report progress on a task
///
/// Advances it, up to its count, once in every taken quest that any of the hunters holds. Holding none is no error.
#[utoipa::path(
    tag = "quests", security(("rewards" = [])),
    request_body(content = ProgressReport, example = json!({"hunter_ids": [2, 3], "key": "goblin", "amount": 1})),
    responses((status = 200, body = AdvancedQuests), (status = 403, description = "own_affair")),
)]
#[post("/progress")]
async fn report_progress(call: Call<May<Rewards>, ProgressReport>) -> ApiResult {
    call.write(
        |officer, report| {
            Ok(ReportProgress { officer, hunters: report.hunter_ids.0, task: report.key, amount: report.amount })
        },
        |quests| Reply::ok(AdvancedQuests { items: quests.into_iter().map(Into::into).collect() }),
    )
    .await
}
