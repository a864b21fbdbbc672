//! A quest's optional terms: loot, repetition, prerequisites, tasks, streak bonuses and seats. A plain quest has none.

use chrono::{DateTime, TimeDelta, Utc};
use serde::{Deserialize, Serialize};

use crate::domain::{
    economy::{
        item::{ItemQuantity, MAX_STACKS, check_loot},
        money::{Amount, Coppers},
    },
    error::FieldError,
    guild::rulebook::{RankRules, Rulebook},
    types::{
        ids::{ItemId, QuestId, UserId},
        text::{Location, Name, TaskKey},
        value::{AtMost, Bounded, first_repeat, word_enum},
        window::{Moment, OpenWindow},
    },
};

word_enum! {
    /// How often each hunter may take a repeatable quest. Days, weeks and months are those of the guild's time zone.
    Repeat { Once = "once", Day = "day", Week = "week", Month = "month", Always = "always" }
}

word_enum! {
    /// Who gets a session's seats: the first to sign up, those who have gone longest without playing, or those chosen.
    #[derive(Default)]
    Seating { #[default] FirstCome = "first_come", LongestWait = "longest_wait", Chosen = "chosen" }
}

const SEATING_BEFORE_START: TimeDelta = TimeDelta::hours(48);

/// In seconds, up to 30 days.
pub type SessionDuration = Bounded<1, { 30 * 24 * 60 * 60 }>;
pub type QuestLoot = AtMost<ItemQuantity, MAX_STACKS>;
pub type Prerequisites = AtMost<QuestId, 10>;
pub type Tasks = AtMost<Task, 10>;
pub type TaskCount = Bounded<1, 1_000_000_000>;
pub type StreakLength = Bounded<1, 10_000>;
pub type StreakBonuses = AtMost<StreakBonus, 10>;
pub type StartTime = Moment;
pub type Seats = Bounded<1, 20>;
pub type PowerEach = Bounded<0, 1_000_000>;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Task {
    pub key: TaskKey,
    pub count: TaskCount,
    pub label: Option<Name>,
}

/// What is paid on top at every multiple of `streak` periods in a row.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct StreakBonus {
    pub streak: StreakLength,
    pub amount_coppers: Amount,
    pub loot: QuestLoot,
}

impl StreakBonus {
    pub fn amount(&self) -> Coppers {
        self.amount_coppers.into()
    }
}

/// Which of a hunter's counts of a key the task of an automatic quest reads.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct CountScope {
    pub repeat: Repeat,
    /// Set if the count is this quest's own. All other quests that repeat alike share one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub quest: Option<QuestId>,
    /// That quest's opening. A count whose reports all came before it starts from 0 again.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub opens_at: Option<Moment>,
}

impl CountScope {
    /// The counter's total of all time.
    pub const TOTAL: Self = Self { repeat: Repeat::Once, quest: None, opens_at: None };
}

/// Stored as JSON, so a field that is added later needs a default.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct QuestOptions {
    pub loot: QuestLoot,
    pub repeat: Option<Repeat>,
    pub requires: Prerequisites,
    pub tasks: Tasks,
    pub seats: Option<Seats>,
    pub starts_at: Option<StartTime>,
    /// `None` uses the rank's value.
    pub min_power_each: Option<PowerEach>,
    pub max_power_each: Option<PowerEach>,
    pub host_id: Option<UserId>,
    pub duration_seconds: Option<SessionDuration>,
    pub location: Option<Location>,
    pub seating: Seating,
    /// `None` follows the start.
    pub seating_at: Option<StartTime>,
    pub automatic: bool,
    pub counts_toward: Option<TaskKey>,
    pub streak_bonus: StreakBonuses,
    pub opens_at: Option<Moment>,
    pub closes_at: Option<Moment>,
}

impl QuestOptions {
    /// Whether taking it depends on the participants' history.
    pub fn is_conditional(&self) -> bool {
        self.repeat.is_some() || !self.requires.is_empty()
    }

    /// The items in its loot and its streak bonuses. One may come several times.
    pub fn items(&self) -> impl Iterator<Item = ItemId> {
        self.loot.iter().chain(self.streak_bonus.iter().flat_map(|bonus| bonus.loot.iter())).map(|stack| stack.item)
    }

    /// `None` unless it is automatic. Each run of an unlimited quest uses up its count, so that count is its own. So
    /// is that of a quest with an opening, for which nothing earlier counts.
    pub fn count_scope(&self, quest: QuestId) -> Option<CountScope> {
        let repeat = self.repeat.filter(|_| self.automatic)?;
        let is_own = repeat == Repeat::Always || self.opens_at.is_some();
        Some(CountScope { repeat, quest: is_own.then_some(quest), opens_at: self.opens_at })
    }

    /// The keys of its tasks, if it is automatic.
    pub fn automatic_keys(&self) -> impl Iterator<Item = &TaskKey> {
        self.tasks.iter().filter(|_| self.automatic).map(|task| &task.key)
    }

    /// Whether it could be part of a loop that pays with no new report: nobody takes it, or nothing limits its runs.
    pub fn may_loop(&self) -> bool {
        self.automatic || (self.repeat == Some(Repeat::Always) && self.counts_toward.is_some())
    }

    /// All that counters depend on.
    pub fn counting_terms(&self) -> impl PartialEq {
        (
            &self.counts_toward,
            self.may_loop().then_some((self.automatic, self.repeat, &self.tasks, &self.requires, self.window())),
        )
    }

    pub fn window(&self) -> OpenWindow {
        OpenWindow::new(self.opens_at, self.closes_at)
    }

    pub fn least_power_each(&self, rank: &RankRules) -> i64 {
        self.min_power_each.map_or(rank.min_power_each, PowerEach::get)
    }

    /// When the seats are given out without anyone asking.
    pub fn seating_time(&self) -> Option<DateTime<Utc>> {
        let by_default = || Some(self.starts_at?.get() - SEATING_BEFORE_START);
        self.seating_at.map(StartTime::get).or_else(by_default).filter(|_| self.seating == Seating::LongestWait)
    }

    /// The checks that need neither the guild's items nor its other quests.
    pub fn check(&self, needs_review: bool, rank: &RankRules, rulebook: &Rulebook) -> Result<(), FieldError> {
        check_loot(&self.loot).map_err(|fault| FieldError::new("loot", fault))?;
        self.window().check()?;
        if let Some(place) = first_repeat(self.requires.iter()) {
            return Err(FieldError::new(format!("requires.{place}"), "names a quest a second time"));
        }
        if let Some(place) = first_repeat(self.tasks.iter().map(|task| task.key.as_str())) {
            return Err(FieldError::new(format!("tasks.{place}.key"), "is already the key of another task"));
        }
        if self.repeat == Some(Repeat::Always) && !needs_review && self.tasks.is_empty() {
            return Err(FieldError::new(
                "repeat",
                "can be unlimited only if results are reviewed or the quest has tasks",
            ));
        }
        if self.automatic && (self.repeat.is_none() || self.tasks.is_empty()) {
            return Err(FieldError::new("automatic", "is only for a quest that repeats and has tasks"));
        }
        if self.automatic && needs_review {
            return Err(FieldError::new("needs_review", "cannot be set on an automatic quest, which pays at once"));
        }
        self.check_streak_bonus()?;
        if self.seats.is_some() { self.check_with_seats(rank, rulebook) } else { self.check_without_seats() }
    }

    fn check_streak_bonus(&self) -> Result<(), FieldError> {
        if !self.streak_bonus.is_empty() && !matches!(self.repeat, Some(Repeat::Day | Repeat::Week | Repeat::Month)) {
            return Err(FieldError::new("streak_bonus", "is only for a quest that repeats each day, week or month"));
        }
        if let Some(place) = first_repeat(self.streak_bonus.iter().map(|bonus| bonus.streak.get())) {
            return Err(FieldError::new(format!("streak_bonus.{place}.streak"), "already has a bonus"));
        }
        for (place, bonus) in self.streak_bonus.iter().enumerate() {
            check_loot(&bonus.loot).map_err(|fault| FieldError::new(format!("streak_bonus.{place}.loot"), fault))?;
            if bonus.amount().0 == 0 && bonus.loot.is_empty() {
                let field = format!("streak_bonus.{place}.amount_coppers");
                return Err(FieldError::new(field, "must be above 0 when the bonus has no loot"));
            }
        }
        Ok(())
    }

    fn check_with_seats(&self, rank: &RankRules, rulebook: &Rulebook) -> Result<(), FieldError> {
        if self.repeat.is_some() {
            return Err(FieldError::new("repeat", "cannot be set on a quest with seats, which is played once"));
        }
        if self.seating_at.is_some() && self.seating != Seating::LongestWait {
            return Err(FieldError::new("seating_at", "is only for seating by the longest wait"));
        }
        if self.seating_at.zip(self.starts_at).is_some_and(|(seating, start)| seating.get() > start.get()) {
            return Err(FieldError::new("seating_at", "must not be after the session's start"));
        }
        if self.opens_at.zip(self.starts_at).is_some_and(|(opening, start)| opening.get() >= start.get()) {
            return Err(FieldError::new("opens_at", "must be before the session's start"));
        }
        self.check_power_range(rank, rulebook)
    }

    /// Whether any hunter could have a power that lets them sign up.
    pub fn check_power_range(&self, rank: &RankRules, rulebook: &Rulebook) -> Result<(), FieldError> {
        let least = self.least_power_each(rank);
        let lowest = rulebook.min_power();
        let highest = rulebook.max_power;
        if least > highest {
            let message = format!("must be at most {highest}, the highest that a hunter can have");
            return Err(FieldError::new("min_power_each", message));
        }
        if self.max_power_each.is_some_and(|most| most.get() < least) {
            return Err(FieldError::new(
                "max_power_each",
                format!("must be at least {least}, the lowest that may sign up"),
            ));
        }
        if self.max_power_each.is_some_and(|most| most.get() < lowest) {
            let message = format!("must be at least {lowest}, the lowest that a hunter can have");
            return Err(FieldError::new("max_power_each", message));
        }
        Ok(())
    }

    fn check_without_seats(&self) -> Result<(), FieldError> {
        let given = [
            ("starts_at", self.starts_at.is_some()),
            ("min_power_each", self.min_power_each.is_some()),
            ("max_power_each", self.max_power_each.is_some()),
            ("host_id", self.host_id.is_some()),
            ("duration_seconds", self.duration_seconds.is_some()),
            ("location", self.location.is_some()),
            ("seating", self.seating != Seating::FirstCome),
            ("seating_at", self.seating_at.is_some()),
        ];
        let first = given.into_iter().find(|(_, is_given)| *is_given);
        first.map_or(Ok(()), |(field, _)| Err(FieldError::new(field, "is only for a quest with seats")))
    }
}

#[cfg(test)]
pub mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::domain::guild::rulebook::Preset;

    pub fn options(fields: Value) -> QuestOptions {
        serde_json::from_value(fields).unwrap()
    }

    #[test]
    fn terms_that_contradict_each_other_blame_one_field() {
        let task = |key| json!({"key": key, "count": 1});
        let bonus = |streak, amount| json!({"streak": streak, "amount_coppers": amount, "loot": []});
        let noon = "2030-01-01T12:00:00Z";
        let rulebook = Preset::Tabletop.rulebook();
        let rank = RankRules { min_power_each: 5, ..rulebook.ranks[0].clone() };
        for (fields, needs_review, blamed) in [
            (json!({}), false, None),
            (json!({"repeat": "always"}), false, Some("repeat")),
            (json!({"repeat": "always"}), true, None),
            (json!({"repeat": "always", "tasks": [task("a")]}), false, None),
            (json!({"repeat": "once", "seats": 1}), false, Some("repeat")),
            (json!({"tasks": [task("a"), task("A")]}), false, None),
            (json!({"tasks": [task("a"), task("b"), task("a")]}), false, Some("tasks.2.key")),
            (json!({"automatic": true, "repeat": "day"}), false, Some("automatic")),
            (json!({"automatic": true, "tasks": [task("a")]}), false, Some("automatic")),
            (json!({"automatic": true, "repeat": "day", "tasks": [task("a")]}), false, None),
            (json!({"automatic": true, "repeat": "day", "tasks": [task("a")]}), true, Some("needs_review")),
            (json!({"repeat": "day", "streak_bonus": [bonus(7, 1), bonus(14, 1)]}), false, None),
            (json!({"repeat": "once", "streak_bonus": [bonus(7, 1)]}), false, Some("streak_bonus")),
            (
                json!({"repeat": "day", "streak_bonus": [bonus(7, 1), bonus(7, 2)]}),
                false,
                Some("streak_bonus.1.streak"),
            ),
            (json!({"repeat": "day", "streak_bonus": [bonus(7, 0)]}), false, Some("streak_bonus.0.amount_coppers")),
            (json!({"requires": [1, 1]}), false, Some("requires.1")),
            (json!({"loot": [{"item": 1, "quantity": 1}, {"item": 1, "quantity": 2}]}), false, Some("loot")),
            (json!({"opens_at": noon, "closes_at": noon}), false, Some("closes_at")),
            (json!({"seats": 1, "opens_at": noon, "starts_at": noon}), false, Some("opens_at")),
            (json!({"starts_at": noon}), false, Some("starts_at")),
            (json!({"host_id": 1}), false, Some("host_id")),
            (json!({"seating": "chosen"}), false, Some("seating")),
            (json!({"seats": 1, "seating": "chosen", "seating_at": noon}), false, Some("seating_at")),
            (json!({"seats": 1, "seating": "longest_wait", "seating_at": noon, "starts_at": noon}), false, None),
            (
                json!({"seats": 1, "seating": "longest_wait", "seating_at": "2030-01-01T12:00:01Z", "starts_at": noon}),
                false,
                Some("seating_at"),
            ),
            (json!({"min_power_each": 0}), false, Some("min_power_each")),
            (json!({"max_power_each": 9}), false, Some("max_power_each")),
            (json!({"seats": 1, "starts_at": noon, "max_power_each": 5}), false, None),
            (json!({"seats": 1, "max_power_each": 4}), false, Some("max_power_each")),
            (json!({"seats": 1, "min_power_each": 4, "max_power_each": 4}), false, None),
            (json!({"seats": 1, "min_power_each": 20}), false, None),
            (json!({"seats": 1, "min_power_each": 21}), false, Some("min_power_each")),
            (json!({"seats": 1, "min_power_each": 0, "max_power_each": 1}), false, None),
            (json!({"seats": 1, "min_power_each": 0, "max_power_each": 0}), false, Some("max_power_each")),
        ] {
            let fault = options(fields.clone()).check(needs_review, &rank, &rulebook).err();
            assert_eq!(fault.map(|fault| fault.field).as_deref(), blamed, "{fields}");
        }
    }
}
