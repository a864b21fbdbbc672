//! Posting, listing, editing and deleting quests.

use actix_web::{delete, get, patch, post};
use chrono::{DateTime, Utc};
use serde::Serialize;
use serde_json::Value;
use utoipa::ToSchema;
use utoipa_actix_web::service_config::ServiceConfig;

use super::objective::ObjectiveBody;
use crate::{
    api::{
        http::{
            Call, Outcome, Reply,
            paging::{BY_ID, Cursor, Limit, page, window},
        },
        input::{Components, Input, Reader, SchemaRef, Search, input, schema},
    },
    rules::{
        money::{Amount, Coppers},
        objective::{Objective, QuestType},
        progress::{QuestState, TakenBy},
        quest::{NewQuest, Quest, QuestChanges, TimeLimit, check_reward},
        rulebook::{Rank, Renown},
        text::{ExternalId, LongText, Metadata, Name},
        value::{Change, Word},
    },
    service::{
        Order,
        access::{
            Caller, Confidant, May,
            need::{Quests, Read},
        },
        quest::{self, Holding, QuestFilter},
    },
};

pub fn routes(config: &mut ServiceConfig) {
    config
        .service(list_quests)
        .service(get_quest)
        .service(create_quest)
        .service(update_quest)
        .service(delete_quest)
        .service(list_hunter_quests)
        .service(list_party_quests);
}

/// A quest, on the board or off it.
#[derive(Serialize, ToSchema)]
#[schema(as = Quest)]
pub struct QuestBody {
    id: i64,
    #[schema(value_type = String)]
    title: Name,
    #[schema(value_type = Option<String>)]
    description: Option<LongText>,
    objective: ObjectiveBody,
    rank: Rank,
    /// The least power that its takers need between them.
    min_power: i64,
    /// The least power that each of them needs.
    min_power_each: i64,
    rank_name: &'static str,
    /// What each who goes gains.
    renown: i64,
    max_hunters: i64,
    reward_coppers: i64,
    #[schema(example = "2 gold 50 silver")]
    reward_text: String,
    state: QuestState,
    /// `Available`, or the taker's name.
    status: String,
    taken_by: Option<TakenBy>,
    /// What its holder submitted.
    #[schema(value_type = Option<String>)]
    result: Option<LongText>,
    /// Why the Guild Master last rejected a result.
    #[schema(value_type = Option<String>)]
    note: Option<LongText>,
    needs_review: bool,
    time_limit_seconds: Option<i64>,
    due_at: Option<DateTime<Utc>>,
    created_at: DateTime<Utc>,
    taken_at: Option<DateTime<Utc>>,
    completed_at: Option<DateTime<Utc>>,
    #[schema(value_type = String)]
    external_id: ExternalId,
    metadata: Metadata,
}

impl From<Quest> for QuestBody {
    fn from(quest: Quest) -> Self {
        let (rank, reward, renown) = (quest.rank(), quest.reward(), quest.renown());
        let Quest { id, created_at, notice, progress, rules, .. } = quest;
        Self {
            id: id.0,
            title: notice.title,
            description: notice.description,
            objective: notice.terms.objective.into(),
            rank,
            min_power: rank.min_power,
            min_power_each: rank.min_power_each,
            rank_name: rank.name(),
            renown,
            max_hunters: rank.max_hunters,
            reward_coppers: reward.0,
            reward_text: rules.money(reward),
            state: progress.state,
            status: progress.status().into(),
            taken_by: progress.taken_by,
            result: progress.result,
            note: progress.note,
            needs_review: notice.terms.needs_review,
            time_limit_seconds: notice.terms.time_limit.map(TimeLimit::get),
            due_at: progress.due_at,
            created_at,
            taken_at: progress.taken_at,
            completed_at: progress.completed_at,
            external_id: notice.external_id,
            metadata: notice.metadata,
        }
    }
}

page!(QuestPage, QuestBody, BY_ID);

/// A quest with one hunter's share of its reward.
#[derive(Serialize, ToSchema)]
#[schema(as = RecommendedQuest)]
pub struct SharedQuest {
    #[serde(flatten)]
    quest: QuestBody,
    share_coppers: i64,
}

impl From<(Quest, Coppers)> for SharedQuest {
    fn from((quest, share): (Quest, Coppers)) -> Self {
        Self { quest: quest.into(), share_coppers: share.0 }
    }
}

page!(HunterQuestPage, SharedQuest, BY_ID);

input! {
    impl NewQuest as "NewQuest" {
        title: Name,
        objective: Objective,
        description: Option<LongText>,
        /// At least the minimum of the quest's rank, which is also the default.
        reward_coppers: Option<Amount>,
        /// What each who goes gains. Left out, its rank's.
        renown: Option<Renown>,
        /// Whether a result waits for the Guild Master's approval before it is paid. Left out, the rulebook says.
        needs_review: Option<bool>,
        /// How long a taker has before the quest goes back on the board.
        time_limit_seconds: Option<TimeLimit>,
        /// Your own id for it, unique among the guild's quests. Left out, one is generated.
        external_id: Option<ExternalId>,
        metadata: Option<Metadata>,
    }
    check |reader| {
        // The use case checks this too; here it joins the other bad values in one answer.
        if let (Some(objective), Some(Some(reward))) = (&objective, reward_coppers) {
            reader.accept_rule(check_reward(reward.into(), &objective.rank(), reader.rules));
        }
    }
}

/// Post a quest
#[utoipa::path(
    tag = "quests", security(("quests" = [])),
    request_body(content = NewQuest, example = json!({
        "title": "A griffin at the toll gate", "objective": {"type": "subjugation", "name": "Griffin", "power": 180}, "reward_coppers": 7500
    })),
    responses((status = 201, body = QuestBody), (status = 409, description = "external_id_taken")),
)]
#[post("/quests")]
async fn create_quest(call: Call<May<Quests>, NewQuest>) -> Outcome {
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
        /// Left out, `available`. Only the Guild Master may ask for another.
        state: Option<WantedState>,
        /// Only this rank.
        rank: Option<Rank>,
        /// Only this type.
        r#type: Option<QuestType>,
        /// Part of the title, whatever its case, accents, quotes and spaces.
        q: Option<Search>,
        /// As `q`, in the title, the target or the destination.
        search: Option<Search>,
        /// For a hunter: only the ranks that they are strong enough for, alone or with their party.
        within_reach: Option<bool>,
        /// Left out, `asc`: the first posted comes first.
        order: Option<Order>,
        /// Only the one with this id of yours.
        external_id: Option<ExternalId>,
        limit: Option<Limit>,
        cursor: Option<Cursor<BY_ID>>,
    }
}

/// Read the board
#[utoipa::path(tag = "quests", security(("caller" = [])), params(QuestQuery), responses((status = 200, body = QuestPage)))]
#[get("/quests")]
async fn list_quests(call: Call<Caller, QuestQuery>) -> Outcome {
    // A search may read the whole guild.
    let call = if call.input.q.is_none() && call.input.search.is_none() { call.batched() } else { call };
    call.run(|db, caller, query| {
        let mut filter = QuestFilter {
            state: query.state.as_ref().map_or(Some(QuestState::Available), |wanted| wanted.0),
            ranks: query.rank.map(|rank| vec![rank]),
            except: Vec::new(),
            quest_type: query.r#type,
            part_of_title: Search::text(&query.q),
            search: Search::text(&query.search),
            order: query.order.unwrap_or_default(),
            external_id: query.external_id.clone(),
        };
        if query.within_reach == Some(true) {
            quest::keep_within_reach(db, caller, &mut filter)?;
        }
        Reply::ok(QuestPage::from(quest::list(db, caller, &filter, window(query.limit, query.cursor))?))
    })
    .await
}

/// Read a quest
///
/// A hunter finds it only while it is available or theirs.
#[utoipa::path(tag = "quests", security(("caller" = [])), responses((status = 200, body = QuestBody, headers(("ETag")))))]
#[get("/quests/{id}")]
async fn get_quest(call: Call<Caller>) -> Outcome {
    let id = call.id("quest")?;
    call.run(move |db, caller, _| Reply::tagged(QuestBody::from(quest::get(db, caller, id)?))).await
}

input! {
    /// Fields left out stay; null clears one.
    impl QuestChanges as "QuestChanges" {
        title: Change<Name>,
        objective: Change<Objective>,
        description: Change<Option<LongText>>,
        reward_coppers: Change<Amount>,
        /// Null gives its rank's.
        renown: Change<Option<Renown>>,
        needs_review: Change<bool>,
        time_limit_seconds: Change<Option<TimeLimit>>,
        external_id: Change<ExternalId>,
        metadata: Change<Metadata>,
    }
}

/// Change a quest
///
/// Its title, description, `external_id` and `metadata` can always change, and the rest only while it is available.
#[utoipa::path(
    tag = "quests", security(("quests" = [])),
    request_body(content = QuestChanges, example = json!({"description": "They open only after dusk. Bring a lantern."})),
    responses(
        (status = 200, body = QuestBody, headers(("ETag"))),
        (status = 409, description = "quest_not_available external_id_taken"),
        (status = 412, description = "precondition_failed"),
    ),
)]
#[patch("/quests/{id}")]
async fn update_quest(call: Call<May<Quests>, QuestChanges>) -> Outcome {
    let (id, seen) = (call.id("quest")?, call.if_match());
    call.run(move |db, officer, changes| {
        Reply::tagged(QuestBody::from(quest::update(db, officer, id, changes, &seen.on::<QuestBody, _>())?))
    })
    .await
}

/// Delete a quest
///
/// A held quest cannot be deleted. Deleting a completed one leaves its payouts in the ledger.
#[utoipa::path(
    tag = "quests", security(("quests" = [])),
    responses((status = 204), (status = 409, description = "quest_not_available"), (status = 412, description = "precondition_failed")),
)]
#[delete("/quests/{id}")]
async fn delete_quest(call: Call<May<Quests>>) -> Outcome {
    let (id, seen) = (call.id("quest")?, call.if_match());
    call.run(move |db, officer, _| quest::delete(db, officer, id, &seen.on::<QuestBody, _>()).map(Reply::no_content))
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
        /// Left out, `asc`: by id. With `desc`, completed quests come by when they were completed.
        order: Option<Order>,
        limit: Option<Limit>,
        cursor: Option<Cursor<BY_ID>>,
    }
}

/// List a hunter's quests
///
/// Those they hold, alone and with their party, or those that they completed, each with their own share.
#[utoipa::path(tag = "hunters", security(("own_or_read" = [])), params(HunterQuestQuery), responses((status = 200, body = HunterQuestPage)))]
#[get("/hunters/{id}/quests")]
async fn list_hunter_quests(call: Call<Confidant<Read>, HunterQuestQuery>) -> Outcome {
    call.run(|db, who, query| {
        let (holding, order) = (query.state.unwrap_or(Holding::Held), query.order.unwrap_or_default());
        Reply::ok(HunterQuestPage::from(quest::of_hunter(db, who, holding, order, window(query.limit, query.cursor))?))
    })
    .await
}

/// List a party's quests
///
/// Of its completed quests, a member sees those that paid them.
#[utoipa::path(tag = "parties", security(("member" = [])), params(HoldingQuery), responses((status = 200, body = QuestPage)))]
#[get("/parties/{id}/quests")]
async fn list_party_quests(call: Call<Caller, HoldingQuery>) -> Outcome {
    let id = call.id("party")?;
    call.run(move |db, caller, query| {
        let holding = query.state.unwrap_or(Holding::Held);
        Reply::ok(QuestPage::from(quest::of_party(db, caller, id, holding, window(query.limit, query.cursor))?))
    })
    .await
}
