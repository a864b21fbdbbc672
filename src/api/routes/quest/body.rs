//! A quest as answers show it.

use chrono::{DateTime, Utc};
use serde::Serialize;
use utoipa::ToSchema;

use super::objective::ObjectiveBody;
use crate::domain::{
    economy::{item::NamedItemQuantity, money::Coppers},
    guild::rulebook::Rank,
    quest::{
        Quest, TimeLimit,
        options::Repeat,
        state::{Participant, QuestState, TakenBy},
    },
    types::text::{ExternalId, LongText, Metadata, Name},
};

/// Something to count before the quest can be submitted.
#[derive(Serialize, ToSchema)]
#[schema(as = Task)]
pub struct TaskBody {
    key: String,
    label: Option<String>,
    count: i64,
    done: i64,
}

impl TaskBody {
    pub fn all_of(quest: &Quest) -> Vec<Self> {
        let bodies = quest.tasks().map(|(task, done)| Self {
            key: task.key.to_string(),
            label: task.label.clone().map(Into::into),
            count: task.count.get(),
            done,
        });
        bodies.collect()
    }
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
    /// The least power that each of them needs: its own, or else its rank's.
    min_power_each: i64,
    /// The most power that one who signs up may have.
    max_power_each: Option<i64>,
    rank_name: String,
    /// What each who goes gains.
    renown: i64,
    /// Its rank's, or its seats.
    max_hunters: i64,
    reward_coppers: i64,
    #[schema(example = "2 gold 50 silver")]
    reward_text: String,
    state: QuestState,
    /// `Available`, or the taker's name.
    status: String,
    taken_by: Option<TakenBy>,
    /// Those who go, or went, by id.
    hunters: Vec<Participant>,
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
    /// What each who goes gets.
    loot: Vec<NamedItemQuantity>,
    /// How often each hunter may take it. A run shows what its standing quest said.
    repeat: Option<Repeat>,
    /// For a run, its standing quest.
    run_of: Option<i64>,
    /// The quests that each who goes must have completed.
    requires: Vec<i64>,
    tasks: Vec<TaskBody>,
    seats: Option<i64>,
    /// Seated and waiting together.
    signed_up: i64,
    starts_at: Option<DateTime<Utc>>,
}

impl From<Quest> for QuestBody {
    fn from(quest: Quest) -> Self {
        let (rank, reward, renown) = (quest.rank().clone(), quest.reward(), quest.renown());
        let (loot, tasks, seats, starts_at) =
            (quest.loot(), TaskBody::all_of(&quest), quest.seats(), quest.starts_at());
        let (min_power_each, max_power_each, max_hunters) =
            (quest.min_power_each(), quest.max_power_each(), quest.max_hunters());
        let Quest { id, created_at, notice, progress, rules, run, signed_up, .. } = quest;
        Self {
            id: id.0,
            title: notice.title,
            description: notice.description,
            objective: notice.terms.objective.into(),
            rank: rank.clone(),
            min_power: rank.min_power,
            min_power_each,
            max_power_each,
            rank_name: rank.name().into(),
            renown,
            max_hunters,
            reward_coppers: reward.0,
            reward_text: rules.money(reward),
            state: progress.state,
            status: progress.status().into(),
            taken_by: progress.taken_by,
            hunters: progress.hunters,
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
            loot,
            repeat: notice.terms.extras.repeat,
            run_of: run.map(|run| run.of.0),
            requires: notice.terms.extras.requires.iter().map(|quest| quest.0).collect(),
            tasks,
            seats,
            signed_up,
            starts_at,
        }
    }
}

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
