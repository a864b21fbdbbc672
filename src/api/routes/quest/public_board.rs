//! A guild's board, for visitors.

use actix_web::get;
use serde::Serialize;
use utoipa::ToSchema;

use super::body::{PublicQuest, QuestBody};
use crate::{
    api::{
        http::{
            ApiResult, Call, Reply,
            authenticate::Anonymous,
            paging::{BY_ID, Paging, next_cursor},
        },
        routes::{Routes, guild::GuildName},
    },
    domain::guild::rulebook::Rulebook,
    service::quest,
};

pub fn routes(config: &mut Routes) {
    config.service(get_public_board);
}

/// One page of a public board, with the guild and rulebook needed to show it.
#[derive(Serialize, ToSchema)]
struct PublicBoard {
    items: Vec<PublicQuest>,
    /// Pass it as `cursor` for the next page. Null on the last page.
    next_cursor: Option<String>,
    guild: GuildName,
    rulebook: Rulebook,
}

/// Read a guild's public board
///
/// A guild that has not turned on `public_board` is the same 404 as one that does not exist.
#[utoipa::path(tag = "quests", security(("anonymous" = [])), params(Paging), responses((status = 200, body = PublicBoard)))]
#[get("/guilds/{slug}/board")]
async fn get_public_board(call: Call<Anonymous, Paging>) -> ApiResult {
    let slug = call.request.match_info().query("slug").to_owned();
    call.run(move |db, _, paging| {
        let (guild, rules, page) = quest::public_board(db, &slug, paging.window())?;
        let next_cursor = next_cursor::<BY_ID>(page.next);
        let items = page.map(|quest| PublicQuest::from(QuestBody::from(quest))).items;
        Reply::ok(PublicBoard { items, next_cursor, guild: guild.into(), rulebook: Rulebook::clone(&rules) })
    })
    .await
}
