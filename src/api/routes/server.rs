//! What a guild may know about the server that it is on.

use actix_web::get;
use chrono::{DateTime, Utc};
use serde::Serialize;
use utoipa::ToSchema;

use super::Routes;
use crate::{
    api::http::{ApiResult, Call, Reply},
    runtime::backups::BackupStatus,
    service::auth::access::{May, need::Settings},
};

pub fn routes(config: &mut Routes) {
    config.service(get_backup_status);
}

/// The automatic backups of the server that answers.
#[derive(Serialize, ToSchema)]
#[schema(as = BackupStatus)]
struct BackupStatusBody {
    enabled: bool,
    /// When the newest was taken.
    last_success_at: Option<DateTime<Utc>>,
    /// Whether the latest attempt failed. The server's log says why.
    failing: bool,
}

/// See when the server last backed up
#[utoipa::path(tag = "guild", security(("settings" = [])), responses((status = 200, body = BackupStatusBody)))]
#[get("/server/backups")]
async fn get_backup_status(call: Call<May<Settings>>) -> ApiResult {
    let BackupStatus { is_enabled, last_success_at, is_failing } = call.state.backups.status();
    Ok(Reply::ok(BackupStatusBody { enabled: is_enabled, last_success_at, failing: is_failing })?.into())
}
