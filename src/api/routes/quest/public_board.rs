//! A guild's board, for visitors.

use actix_web::get;
use chrono::{DateTime, Utc};
use serde::Serialize;
use utoipa::ToSchema;

use super::{body::TaskBody, objective::ObjectiveBody};
use crate::{
    api::{
        http::{
            ApiResult, Call, Reply,
            authenticate::Anonymous,
            paging::{BY_ID, Paging, next_cursor},
        },
        routes::{Routes, guild::GuildName},
    },
    domain::{
        economy::item::NamedItemQuantity,
        guild::rulebook::{Rank, Rulebook},
        quest::{Quest, TimeLimit, options::Repeat, state::QuestState},
    },
    service::quest,
};

pub fn routes(config: &mut Routes) {
    config.service(get_public_board);
}

/// An available quest, without what a client keeps with it. Its fields are a Quest's.
#[derive(Serialize, ToSchema)]
struct PublicQuest {
    id: i64,
    title: String,
    description: Option<String>,
    objective: ObjectiveBody,
    rank: Rank,
    rank_name: String,
    min_power: i64,
    min_power_each: i64,
    max_hunters: i64,
    reward_coppers: i64,
    reward_text: String,
    renown: i64,
    state: QuestState,
    needs_review: bool,
    time_limit_seconds: Option<i64>,
    created_at: DateTime<Utc>,
    loot: Vec<NamedItemQuantity>,
    repeat: Option<Repeat>,
    requires: Vec<i64>,
    tasks: Vec<TaskBody>,
    seats: Option<i64>,
    signed_up: i64,
    starts_at: Option<DateTime<Utc>>,
    max_power_each: Option<i64>,
}

impl From<Quest> for PublicQuest {
    fn from(quest: Quest) -> Self {
        let (rank, reward, renown) = (quest.rank().clone(), quest.reward(), quest.renown());
        Self {
            id: quest.id.0,
            min_power_each: quest.min_power_each(),
            max_power_each: quest.max_power_each(),
            max_hunters: quest.max_hunters(),
            loot: quest.loot(),
            repeat: quest.extras().repeat,
            requires: quest.extras().requires.iter().map(|other| other.0).collect(),
            tasks: TaskBody::all_of(&quest),
            seats: quest.seats(),
            signed_up: quest.signed_up,
            starts_at: quest.starts_at(),
            title: quest.notice.title.into(),
            description: quest.notice.description.map(Into::into),
            objective: quest.notice.terms.objective.into(),
            rank: rank.clone(),
            rank_name: rank.name().into(),
            min_power: rank.min_power,
            reward_coppers: reward.0,
            reward_text: quest.rules.money(reward),
            renown,
            state: quest.progress.state,
            needs_review: quest.notice.terms.needs_review,
            time_limit_seconds: quest.notice.terms.time_limit.map(TimeLimit::get),
            created_at: quest.created_at,
        }
    }
}

/// One page of a public board, with what it takes to show it.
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
#[utoipa::path(tag = "quests", security(("stranger" = [])), params(Paging), responses((status = 200, body = PublicBoard)))]
#[get("/guilds/{slug}/board")]
async fn get_public_board(call: Call<Anonymous, Paging>) -> ApiResult {
    let slug = call.request.match_info().query("slug").to_owned();
    call.run(move |db, _, paging| {
        let (guild, rules, page) = quest::public_board(db, &slug, paging.window())?;
        let (next_cursor, items) = (next_cursor::<BY_ID>(page.next), page.map(Into::into).items);
        Reply::ok(PublicBoard { items, next_cursor, guild: guild.into(), rulebook: Rulebook::clone(&rules) })
    })
    .await
}
