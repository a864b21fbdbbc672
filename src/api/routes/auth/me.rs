//! The caller's own role and permissions.

use actix_web::get;
use serde::Serialize;
use utoipa::ToSchema;

use crate::{
    api::{
        http::{ApiResult, Call, Reply},
        routes::Routes,
    },
    domain::{auth::permission::Permission, event::ActorKind},
    service::auth::access::Caller,
};

pub fn routes(config: &mut Routes) {
    config.service(get_me);
}

/// Whom a request is handled as.
#[derive(Serialize, ToSchema)]
struct Me {
    /// `hunter` under `Act-As-Hunter`, whoever sent it.
    role: ActorKind,
    /// Under `Act-As-Hunter`, those that both have.
    permissions: Vec<Permission>,
    hunter_id: Option<i64>,
}

/// Ask who you are and what you may do
#[utoipa::path(tag = "auth", security(("caller" = [])), responses((status = 200, body = Me)))]
#[get("/auth/me")]
async fn get_me(call: Call<Caller>) -> ApiResult {
    let hunter_id = call.who.own_hunter().map(|hunter| hunter.0);
    let role = match hunter_id {
        Some(_) => ActorKind::Hunter,
        None if call.who.is_api_key() => ActorKind::ApiKey,
        None => ActorKind::GuildMaster,
    };
    Ok(Reply::ok(Me { role, permissions: call.who.permissions().into(), hunter_id })?.into())
}
