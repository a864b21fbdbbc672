//! Posting, listing, editing and deleting quests.

pub mod body;
pub mod calendar;
pub mod counter;
mod hunter_ids;
mod input;
pub mod lifecycle;
mod listed;
mod mine;
pub mod objective;
pub mod proposal;
pub mod public_board;
pub mod recommendations;
pub mod schedule;
pub mod session;
mod settlement;
pub mod sign_up;
pub mod tasks;

use actix_web::{delete, get, patch, post};
use serde_json::Value;

use self::{
    body::{QuestBody, QuestWithShare},
    listed::ListItem,
};
use super::Routes;
use crate::{
    api::{
        http::{
            ApiResult, Call, Reply,
            paging::{BY_ID, Cursor, Limit, page, window},
        },
        input::{Components, Input, Reader, SchemaRef, Search, input, schema},
    },
    domain::{
        guild::rulebook::Rank,
        quest::{NewQuest, QuestChanges, objective::QuestType, state::QuestState},
        types::{
            ids::{QuestId, UserId},
            text::ExternalId,
            value::Word,
        },
    },
    service::{
        Order,
        auth::access::{
            Caller, May, SelfOr,
            need::{Quests, Read},
        },
        quest::{
            self, Holding, QuestFilter, Timing,
            board::{Board, ListQuests},
        },
        use_case::run_alone,
    },
};

pub fn routes(config: &mut Routes) {
    config
        .service(list_quests)
        .service(get_quest)
        .service(create_quest)
        .service(update_quest)
        .service(delete_quest)
        .service(list_hunter_quests)
        .service(list_party_quests);
}

page!(QuestPage, ListItem as QuestBody, BY_ID);
page!(HunterQuestPage, ListItem as QuestWithShare, BY_ID);

/// Post a quest
#[utoipa::path(
    tag = "quests", security(("quests" = [])),
    request_body(content = NewQuest, example = json!({
        "title": "A griffin at the toll gate", "objective": {"type": "subjugation", "name": "Griffin", "power": 180}, "reward_coppers": 7500
    })),
    responses((status = 201, body = QuestBody), (status = 409, description = "proposal_closed external_id_taken too_many_conditional_quests too_many_counters")),
)]
#[post("/quests")]
async fn create_quest(call: Call<May<Quests>, NewQuest>) -> ApiResult {
    call.run(|db, officer, new| {
        let quest = quest::create(db, officer, new)?;
        Reply::created(&format!("/quests/{}", quest.id), QuestBody::from(quest))
    })
    .await
}

/// `None` is `any`.
#[derive(Clone)]
struct WantedState(Option<QuestState>);

impl Input for WantedState {
    fn read(value: Value, reader: &mut Reader) -> Option<Self> {
        reader.text(value, |text| match text.trim().eq_ignore_ascii_case("any") {
            true => Ok(Self(None)),
            false => {
                QuestState::parse(text).map(|state| Self(Some(state))).map_err(|choices| format!("{choices}, any"))
            }
        })
    }

    fn schema(_: &mut Components) -> SchemaRef {
        let states = QuestState::ALL.iter().map(|state| state.as_str()).chain(["any"]);
        schema::string().enum_values(Some(states)).title(Some("QuestStateFilter")).into()
    }
}

input! {
    struct QuestQuery {
        /// Left out, `available`, or `any` with `run_of`. Another needs `read`, unless `sign_up` is true.
        state: Option<WantedState>,
        /// Only this rank.
        rank: Option<Rank>,
        /// Only this type.
        r#type: Option<QuestType>,
        /// Part of the title, the target or the destination, whatever its case, accents, quotes and spaces.
        q: Option<Search>,
        /// For a hunter: only the ranks that they are strong enough for, alone or with their party.
        within_reach: Option<bool>,
        /// Defaults to `asc`. Completed quests are ordered by time of completion, and other lists by id.
        order: Option<Order>,
        /// Only the one with this id of yours.
        external_id: Option<ExternalId>,
        /// Whether they have seats. If so, they come soonest first, or with `desc` latest first, and undated last.
        sign_up: Option<bool>,
        /// With `sign_up=true`: only those whose start is yet to come, or has passed.
        when: Option<Timing>,
        /// With `sign_up=true`: only those with this host.
        host_id: Option<UserId>,
        /// Only the runs of this repeatable quest. Needs `read`.
        run_of: Option<QuestId>,
        /// False leaves out the runs of repeatable quests.
        with_runs: Option<bool>,
        /// If true, leaves out the available quests that are outside their window. Players never get those.
        open: Option<bool>,
        limit: Option<Limit>,
        cursor: Option<Cursor<BY_ID>>,
    }
    check |reader| {
        let given = [("when", when.flatten().is_some()), ("host_id", host_id.flatten().is_some())];
        for (name, _) in given.into_iter().filter(|(_, is_given)| *is_given && sign_up != Some(Some(true))) {
            reader.at(name, |reader| reader.refuse::<()>("is only for a list with sign_up=true"));
        }
    }
}

/// Read the board
#[utoipa::path(tag = "quests", security(("caller" = [])), params(QuestQuery), responses((status = 200, body = QuestPage)))]
#[get("/quests")]
async fn list_quests(call: Call<Caller, QuestQuery>) -> ApiResult {
    let render = |(page, mine): Board| Reply::ok(QuestPage::from(page.map(|quest| ListItem::new(quest, None, &mine))));
    // A search may read the whole guild, and a filter on runs all of them, which would delay the rest of a batch.
    if call.input.q.is_some() || call.input.run_of.is_some() || call.input.with_runs == Some(false) {
        return call.run(move |db, caller, query| render(run_alone(db, &query.request(caller.clone()))?)).await;
    }
    call.read(|caller, query| query.request(caller), render).await
}

impl QuestQuery {
    fn request(&self, caller: Caller) -> ListQuests {
        let filter = QuestFilter {
            state: self
                .state
                .as_ref()
                .map_or(self.run_of.is_none().then_some(QuestState::Available), |wanted| wanted.0),
            ranks: self.rank.clone().map(|rank| vec![rank]),
            except: Vec::new(),
            quest_type: self.r#type,
            search: Search::text(&self.q),
            order: self.order.unwrap_or_default(),
            external_id: self.external_id.clone(),
            has_seats: self.sign_up,
            when: self.when,
            hosts: self.host_id.map(|host| vec![host]),
            run_of: self.run_of,
            without_runs: self.with_runs == Some(false),
            only_open: self.open == Some(true),
            viewer: None,
        };
        let within_reach = self.within_reach == Some(true);
        ListQuests { caller, filter, within_reach, window: window(self.limit, self.cursor) }
    }
}

/// Read a quest
///
/// A hunter finds it only while it is available or theirs, or if it has seats.
#[utoipa::path(tag = "quests", security(("caller" = [])), responses((status = 200, body = QuestBody, headers(("ETag")))))]
#[get("/quests/{id}")]
async fn get_quest(call: Call<Caller>) -> ApiResult {
    let id = call.id("quest")?;
    call.run(move |db, caller, _| {
        let quest = quest::get(db, caller, id)?;
        match quest::mine::load(db, caller, caller.own_hunter(), [&quest].into_iter())?.get(&id) {
            None => Reply::tagged(QuestBody::from(quest)),
            mine => Reply::tagged_with_own_part(QuestBody::from(quest.clone()), QuestBody::with_mine(quest, mine)),
        }
    })
    .await
}

/// Change a quest
///
/// Its title, description, `external_id` and `metadata` can always change, and the rest only while it is available.
/// A session's power range cannot change so that it excludes someone who has signed up.
#[utoipa::path(
    tag = "quests", security(("quests" = [])),
    request_body(content = QuestChanges, example = json!({"description": "They open only after dusk. Bring a lantern."})),
    responses(
        (status = 200, body = QuestBody, headers(("ETag"))),
        (status = 409, description = "quest_not_available external_id_taken too_many_conditional_quests too_many_counters power_too_low power_too_high"),
        (status = 412, description = "precondition_failed"),
    ),
)]
#[patch("/quests/{id}")]
async fn update_quest(call: Call<May<Quests>, QuestChanges>) -> ApiResult {
    let id = call.id("quest")?;
    let if_match = call.if_match();
    call.run(move |db, officer, changes| {
        Reply::tagged(QuestBody::from(quest::update(db, officer, id, changes, &if_match.on::<QuestBody, _>())?))
    })
    .await
}

/// Delete a quest
///
/// A held quest cannot be deleted, nor one that an unfinished quest requires. Deleting a completed one needs `rewards`
/// too, and leaves its payouts in the ledger. Deleting a repeatable one leaves its runs.
#[utoipa::path(
    tag = "quests", security(("quests" = [])),
    responses((status = 204), (status = 409, description = "quest_not_available quest_required"), (status = 412, description = "precondition_failed")),
)]
#[delete("/quests/{id}")]
async fn delete_quest(call: Call<May<Quests>>) -> ApiResult {
    let id = call.id("quest")?;
    let if_match = call.if_match();
    call.run(move |db, officer, _| {
        quest::delete(db, officer, id, &if_match.on::<QuestBody, _>()).map(Reply::no_content)
    })
    .await
}

input! {
    struct HoldingQuery {
        /// Left out, `held`: taken or submitted.
        state: Option<Holding>,
        limit: Option<Limit>,
        cursor: Option<Cursor<BY_ID>>,
    }
}

input! {
    struct HunterQuestQuery {
        /// Left out, `held`: taken or submitted.
        state: Option<Holding>,
        /// Defaults to `asc`. Completed quests are ordered by time of completion, and held ones by id.
        order: Option<Order>,
        limit: Option<Limit>,
        cursor: Option<Cursor<BY_ID>>,
    }
}

/// List a hunter's quests
///
/// Those they hold, alone, with their party and in a company; those that they completed; those on the board that they
/// have signed up for, soonest first; or the automatic ones, with their `mine`. Each has their own share.
#[utoipa::path(tag = "hunters", security(("own_or_read" = [])), params(HunterQuestQuery), responses((status = 200, body = HunterQuestPage)))]
#[get("/hunters/{id}/quests")]
async fn list_hunter_quests(call: Call<SelfOr<Read>, HunterQuestQuery>) -> ApiResult {
    call.run(|db, who, query| {
        let holding = query.state.unwrap_or(Holding::Held);
        let order = query.order.unwrap_or_default();
        let page = quest::of_hunter(db, who, holding, order, window(query.limit, query.cursor))?;
        let mine = quest::mine::load(db, who, Some(who.hunter()), page.items.iter().map(|(quest, _)| quest))?;
        Reply::ok(HunterQuestPage::from(page.map(|(quest, share)| ListItem::new(quest.into(), Some(share), &mine))))
    })
    .await
}

/// List a party's quests
///
/// Completed quests are ordered by time of completion, and a member sees only those that paid them.
#[utoipa::path(tag = "parties", security(("member" = [])), params(HoldingQuery), responses((status = 200, body = QuestPage)))]
#[get("/parties/{id}/quests")]
async fn list_party_quests(call: Call<Caller, HoldingQuery>) -> ApiResult {
    let id = call.id("party")?;
    call.run(move |db, caller, query| {
        let holding = query.state.unwrap_or(Holding::Held);
        Reply::ok(QuestPage::from(quest::of_party(db, caller, id, holding, window(query.limit, query.cursor))?))
    })
    .await
}
