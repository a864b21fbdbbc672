//! A quest in responses.

use chrono::{DateTime, Utc};
use serde::Serialize;
use utoipa::ToSchema;

use super::{
    mine::{MineBody, StreakBonusBody, TaskBody},
    objective::ObjectiveBody,
};
use crate::api::markdown::{self, TextBlock};
use crate::domain::{
    economy::item::NamedItemQuantity,
    guild::rulebook::Rank,
    quest::{
        Quest, QuestDefinition, Terms, TimeLimit,
        mine::Mine,
        options::{PowerEach, QuestOptions, Repeat, Seating, Seats, SessionDuration, StartTime},
        state::{Participant, QuestState, TakenBy},
    },
    types::{
        text::{ExternalId, LongText, Metadata, Name},
        window::OpenWindow,
    },
};

/// A quest, on the board or off it.
#[derive(Serialize, ToSchema)]
#[schema(as = Quest)]
pub struct QuestBody {
    id: i64,
    #[schema(value_type = String)]
    title: Name,
    #[schema(value_type = Option<String>)]
    description: Option<LongText>,
    /// The description's paragraphs, lists, bold text and links. May be null if it is one plain line.
    description_blocks: Option<Vec<TextBlock>>,
    objective: ObjectiveBody,
    rank: Rank,
    /// The least total power that its participants need.
    min_power: i64,
    /// The least power that each of them needs: its own, or else its rank's.
    min_power_each: i64,
    /// The most power that a hunter may have to sign up.
    max_power_each: Option<i64>,
    rank_name: String,
    /// The renown that each participant gains.
    renown: i64,
    /// Its number of seats, or else its rank's limit.
    max_hunters: i64,
    reward_coppers: i64,
    #[schema(example = "2 gold 50 silver")]
    reward_text: String,
    state: QuestState,
    /// `Available`, `Cancelled`, or its holder's name.
    status: String,
    taken_by: Option<TakenBy>,
    /// Its participants, sorted by id.
    hunters: Vec<Participant>,
    /// What its holder submitted.
    #[schema(value_type = Option<String>)]
    result: Option<LongText>,
    /// Why the Guild Master last rejected a result, or why a session was cancelled.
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
    /// The items that each participant receives.
    loot: Vec<NamedItemQuantity>,
    /// How often each hunter may take it. A run shows the value that its repeatable quest had.
    repeat: Option<Repeat>,
    /// For a run, its repeatable quest.
    run_of: Option<i64>,
    /// The quests that each participant must have completed.
    requires: Vec<i64>,
    tasks: Vec<TaskBody>,
    seats: Option<i64>,
    /// Seated and waiting together.
    signed_up: i64,
    seats_taken: i64,
    starts_at: Option<DateTime<Utc>>,
    duration_seconds: Option<i64>,
    location: Option<String>,
    /// The hunter or the Guild Master who runs the session.
    host_id: Option<i64>,
    host_name: Option<String>,
    /// Null without seats.
    seating: Option<Seating>,
    /// When `longest_wait` gives out the seats.
    seating_at: Option<DateTime<Utc>>,
    /// Whether nobody is seated because the seats have not been given out yet.
    awaits_seating: bool,
    /// Whether it needs no take, and pays in the request that fills its tasks.
    automatic: bool,
    /// The key to which completing it reports 1.
    counts_toward: Option<String>,
    streak_bonus: Vec<StreakBonusBody>,
    opens_at: Option<DateTime<Utc>>,
    closes_at: Option<DateTime<Utc>>,
    /// Only on a repeatable quest that a hunter reads, lists or is recommended.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    mine: Option<Box<MineBody>>,
}

impl QuestBody {
    pub fn with_mine(quest: Quest, mine: Option<&Mine>) -> Self {
        Self { mine: mine.map(|mine| Box::new(mine.into())), ..quest.into() }
    }
}

impl From<Quest> for QuestBody {
    fn from(quest: Quest) -> Self {
        let rank = quest.rank().clone();
        let renown = quest.renown();
        let loot = quest.loot();
        let tasks = quest.tasks().map(TaskBody::new).collect();
        let streak_bonus = StreakBonusBody::all_of(&quest);
        let min_power_each = quest.min_power_each();
        let max_hunters = quest.max_hunters();
        let seats_taken = quest.seats_taken();
        let seating_at = quest.options().seating_time();
        let OpenWindow { opens_at, closes_at } = quest.options().window();
        let awaits_seating = quest.awaits_seating();
        let Quest { id, created_at, definition, lifecycle, rules, run, signed_up, host, .. } = quest;
        // No `..` in these patterns, so that a new field does not compile until it is shown. A `_` is computed above.
        let QuestDefinition { title, description, external_id, metadata, terms } = definition;
        let Terms { objective, reward, renown: _, needs_review, time_limit, options } = terms;
        let QuestOptions {
            loot: _,
            repeat,
            requires,
            tasks: _,
            seats,
            starts_at,
            min_power_each: _,
            max_power_each,
            host_id: _,
            duration_seconds,
            location,
            seating,
            seating_at: _,
            automatic,
            counts_toward,
            streak_bonus: _,
            opens_at: _,
            closes_at: _,
        } = options;
        Self {
            id: id.0,
            title,
            description_blocks: description.as_ref().and_then(|text| markdown::blocks(text.as_str())),
            description,
            objective: objective.into(),
            min_power: rank.min_power,
            min_power_each,
            max_power_each: max_power_each.map(PowerEach::get),
            rank_name: rank.name().into(),
            rank,
            renown,
            max_hunters,
            reward_coppers: reward.0,
            reward_text: rules.money(reward),
            state: lifecycle.state,
            status: lifecycle.status().into(),
            taken_by: lifecycle.taken_by,
            hunters: lifecycle.hunters,
            result: lifecycle.result,
            note: lifecycle.note,
            needs_review,
            time_limit_seconds: time_limit.map(TimeLimit::get),
            due_at: lifecycle.due_at,
            created_at,
            taken_at: lifecycle.taken_at,
            completed_at: lifecycle.completed_at,
            external_id,
            metadata,
            loot,
            repeat,
            run_of: run.map(|run| run.of.0),
            requires: requires.iter().map(|quest| quest.0).collect(),
            tasks,
            seats: seats.map(Seats::get),
            signed_up,
            seats_taken,
            starts_at: starts_at.map(StartTime::get),
            duration_seconds: duration_seconds.map(SessionDuration::get),
            location: location.map(Into::into),
            host_id: host.as_ref().map(|host| host.id.0),
            host_name: host.map(|host| host.name.into()),
            seating: seats.map(|_| seating),
            automatic,
            counts_toward: counts_toward.map(Into::into),
            streak_bonus,
            opens_at,
            closes_at,
            mine: None,
            seating_at,
            awaits_seating,
        }
    }
}

/// An available quest, as visitors see it: a Quest without its `external_id`, `metadata`, host, location and the fields of a held quest.
#[derive(Serialize, ToSchema)]
pub struct PublicQuest {
    id: i64,
    title: String,
    description: Option<String>,
    /// The description's paragraphs, lists, bold text and links. May be null if it is one plain line.
    description_blocks: Option<Vec<TextBlock>>,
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
    seats_taken: i64,
    duration_seconds: Option<i64>,
    seating: Option<Seating>,
    seating_at: Option<DateTime<Utc>>,
    awaits_seating: bool,
    automatic: bool,
    counts_toward: Option<String>,
    streak_bonus: Vec<StreakBonusBody>,
    opens_at: Option<DateTime<Utc>>,
    closes_at: Option<DateTime<Utc>>,
}

impl From<QuestBody> for PublicQuest {
    fn from(body: QuestBody) -> Self {
        // A new field does not compile until it is made public here, or kept private with `_`.
        let QuestBody {
            id,
            title,
            description,
            description_blocks,
            objective,
            rank,
            rank_name,
            min_power,
            min_power_each,
            max_hunters,
            reward_coppers,
            reward_text,
            renown,
            state,
            needs_review,
            time_limit_seconds,
            created_at,
            loot,
            repeat,
            requires,
            tasks,
            seats,
            signed_up,
            starts_at,
            max_power_each,
            seats_taken,
            duration_seconds,
            seating,
            seating_at,
            awaits_seating,
            automatic,
            counts_toward,
            streak_bonus,
            opens_at,
            closes_at,
            mine: _,
            status: _,
            taken_by: _,
            hunters: _,
            result: _,
            note: _,
            due_at: _,
            taken_at: _,
            completed_at: _,
            external_id: _,
            metadata: _,
            run_of: _,
            location: _,
            host_id: _,
            host_name: _,
        } = body;
        Self {
            id,
            title: title.into(),
            description: description.map(Into::into),
            description_blocks,
            objective,
            rank,
            rank_name,
            min_power,
            min_power_each,
            max_hunters,
            reward_coppers,
            reward_text,
            renown,
            state,
            needs_review,
            time_limit_seconds,
            created_at,
            loot,
            repeat,
            requires,
            tasks,
            seats,
            signed_up,
            starts_at,
            max_power_each,
            seats_taken,
            duration_seconds,
            seating,
            seating_at,
            awaits_seating,
            automatic,
            counts_toward,
            streak_bonus,
            opens_at,
            closes_at,
        }
    }
}

/// A quest with one hunter's share of its reward.
#[derive(Serialize, ToSchema)]
#[schema(as = RecommendedQuest)]
pub struct QuestWithShare {
    #[serde(flatten)]
    pub(super) quest: QuestBody,
    pub(super) share_coppers: i64,
}
