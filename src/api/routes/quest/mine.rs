//! A quest's tasks and streak bonuses in responses, and where a hunter stands with it.

use chrono::{DateTime, Utc};
use serde::Serialize;
use utoipa::ToSchema;

use crate::domain::{
    economy::item::NamedItemQuantity,
    quest::{
        Quest,
        mine::{Mine, MyState},
        options::Task,
    },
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
    pub fn new((task, done): (&Task, i64)) -> Self {
        Self { key: task.key.to_string(), label: task.label.clone().map(Into::into), count: task.count.get(), done }
    }
}

/// What is paid on top at every multiple of `streak` periods in a row.
#[derive(Serialize, ToSchema)]
#[schema(as = StreakBonus)]
pub struct StreakBonusBody {
    streak: i64,
    amount_coppers: i64,
    amount_text: String,
    loot: Vec<NamedItemQuantity>,
}

impl StreakBonusBody {
    pub fn all_of(quest: &Quest) -> Vec<Self> {
        let bodies = quest.options().streak_bonus.iter().map(|bonus| Self {
            streak: bonus.streak.get(),
            amount_coppers: bonus.amount().0,
            amount_text: quest.rules.money(bonus.amount()),
            loot: bonus.loot.iter().map(|stack| quest.items.lot(*stack)).collect(),
        });
        bodies.collect()
    }
}

/// Where a hunter stands with a repeatable quest, in its current period.
#[derive(Serialize, ToSchema)]
#[schema(as = Mine)]
pub struct MineBody {
    state: MyState,
    /// With their own counts.
    tasks: Vec<TaskBody>,
    /// The periods in a row that they have completed, up to this one or the last. 0 for `once` and `always`.
    streak: i64,
    /// When they may do it again, if they have used this period.
    available_at: Option<DateTime<Utc>>,
}

impl From<&Mine> for MineBody {
    fn from(Mine { state, tasks, streak, available_at }: &Mine) -> Self {
        let tasks = tasks.iter().map(|(task, done)| TaskBody::new((task, *done))).collect();
        Self { state: *state, tasks, streak: *streak, available_at: *available_at }
    }
}
