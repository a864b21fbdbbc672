//! The operator's list of guilds, and deleting one.

use actix_web::{delete, get};
use serde::Serialize;
use utoipa::ToSchema;

use crate::{
    api::{
        http::{
            ApiResult, Call, Reply,
            authenticate::Operator,
            paging::{Paging, page},
        },
        routes::Routes,
    },
    runtime::database::Access,
    service::{
        auth::cache,
        guild::operator::{self, GuildSummary},
    },
};

pub fn routes(config: &mut Routes) {
    config.service(list_guilds).service(delete_guild);
}

/// A guild, as the server's operator sees it.
#[derive(Serialize, ToSchema)]
#[schema(as = GuildSummary)]
pub struct GuildSummaryBody {
    id: i64,
    slug: String,
    name: String,
    /// How many it has, characters included.
    hunters: i64,
}

impl From<GuildSummary> for GuildSummaryBody {
    fn from(GuildSummary { id, slug, name, hunters }: GuildSummary) -> Self {
        Self { id: id.0, slug: slug.into(), name: name.into(), hunters }
    }
}

page!(GuildSummaryPage, GuildSummaryBody, BY_ID);

/// List the server's guilds
///
/// Oldest first. The first is the one that a sign-in without `guild` goes to.
#[utoipa::path(tag = "guild", security(("operator" = [])), params(Paging), responses((status = 200, body = GuildSummaryPage)))]
#[get("/guilds")]
async fn list_guilds(call: Call<Operator, Paging>) -> ApiResult {
    call.run(|db, _, paging| Reply::ok(GuildSummaryPage::from(operator::list(db, paging.window())?))).await
}

/// Delete a guild
///
/// Leaves no row of it, and frees its slug. This cannot be undone. By the answer, no server accepts its tokens or keys.
#[utoipa::path(tag = "guild", security(("operator" = [])), responses((status = 204)))]
#[delete("/guilds/{slug}")]
async fn delete_guild(call: Call<Operator>) -> ApiResult {
    let database = &call.state.database;
    let slug = call.request.match_info().query("slug").to_owned();
    let guild = database.run(call.fairness_key, move |db| operator::find(db, &slug)).await?;
    let delete = || {
        let context = call.context();
        database.run(Access::LongRequest(call.fairness_key), move |db| operator::delete(db, &context, guild))
    };
    delete().await?;
    // Until its cache expires, another server still answers reads, and a leaderboard's read stores totals.
    tokio::time::sleep(cache::MAX_AGE).await;
    Ok(Reply::no_content(delete().await?).into())
}
