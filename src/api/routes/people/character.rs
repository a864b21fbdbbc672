//! A player's additional characters.

use actix_web::get;

use super::hunter::HunterPage;
use crate::{
    api::{
        http::{ApiResult, Call, Reply, paging::Paging},
        routes::Routes,
    },
    service::{
        auth::access::{SelfOr, need::Read},
        people::hunter,
    },
};

pub fn routes(config: &mut Routes) {
    config.service(list_characters);
}

/// List a player's additional characters
///
/// The player may send `Act-As-Hunter` for any of them.
#[utoipa::path(tag = "hunters", security(("own_or_read" = [])), params(Paging), responses((status = 200, body = HunterPage)))]
#[get("/hunters/{id}/characters")]
async fn list_characters(call: Call<SelfOr<Read>, Paging>) -> ApiResult {
    call.run(|db, who, paging| Reply::ok(HunterPage::from(hunter::characters(db, who, paging.window())?))).await
}
