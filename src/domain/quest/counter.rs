//! Counters: what has been reported for each key. A tally is one hunter's part of a counter.

use std::collections::BTreeMap;

use chrono::{DateTime, NaiveDate, Utc};
use serde::{Deserialize, Serialize};

use super::options::{CountScope, Repeat};
use crate::domain::{
    error::{Code, Refusal},
    guild::rulebook::Rulebook,
    types::{
        ids::{QuestId, UserId},
        text::TaskKey,
        value::MAX_SAFE_INTEGER,
        window::{Moment, OpenWindow},
    },
};

/// The constraint `counter_limit` has the same number.
pub const MAX_COUNTERS: usize = 200;

pub fn too_many_counters() -> Refusal {
    Code::TooManyCounters.because(format!("A guild counts at most {MAX_COUNTERS} keys. Delete a counter first."))
}

/// A key, with all that a report must know of the automatic quests that have it as a task.
#[derive(Debug, Clone)]
pub struct Counter {
    pub key: TaskKey,
    /// 0 if it is not stored yet.
    pub version: i64,
    pub listeners: Vec<Listener>,
}

impl Counter {
    pub fn new(key: TaskKey) -> Self {
        Self { key, version: 0, listeners: Vec::new() }
    }
}

/// The automatic quests that read one count.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Listener {
    pub scope: CountScope,
    /// Each quest, after the count that fills its task.
    pub goals: Vec<(i64, QuestId)>,
    /// If the count is one quest's own, it takes reports only inside that quest's window.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub closes_at: Option<Moment>,
}

/// What has been reported in a scope's current period. Like a run's deadline, its end outlasts a change of time zone.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Count {
    pub repeat: Repeat,
    /// Set if it is this quest's own.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub quest: Option<QuestId>,
    pub amount: i64,
    /// Its first report.
    pub since: DateTime<Utc>,
    /// Its last report, if it is a quest's own.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub latest: Option<DateTime<Utc>>,
    pub until: Option<DateTime<Utc>>,
}

impl Count {
    fn is_current(&self, now: DateTime<Utc>) -> bool {
        self.until.is_none_or(|until| now < until)
    }

    fn is_of(&self, scope: CountScope) -> bool {
        self.repeat == scope.repeat && self.quest == scope.quest
    }

    /// Whether the quest's opening was moved past all its reports. So no edit loses a report that is inside the window.
    fn predates(&self, scope: CountScope) -> bool {
        scope.opens_at.is_some_and(|opening| self.latest < Some(opening.get()))
    }
}

#[derive(Debug, Clone)]
pub struct Tally {
    pub hunter: UserId,
    pub key: TaskKey,
    /// The version that was read, or 0 if it is not stored yet.
    pub version: i64,
    pub total: i64,
    /// The latest day with a change, and its part of the total.
    pub day: NaiveDate,
    pub day_total: i64,
    /// Changes of other days' totals that are still to be written.
    pub other_days: Vec<(NaiveDate, i64)>,
    /// The counter's version for which no full quest is left unpaid, or 0.
    pub checked: i64,
    pub counts: Vec<Count>,
}

/// The first day of a period, and the first of the next.
pub type Days = (NaiveDate, NaiveDate);

pub fn days_of((from, until): (DateTime<Utc>, DateTime<Utc>), rules: &Rulebook) -> Days {
    let zone = rules.zone();
    (zone.local_time(from).date(), zone.local_time(until).date())
}

/// One change of a tally.
#[derive(Debug, Clone, Copy)]
pub struct Increment {
    /// Negative to take back.
    pub amount: i64,
    /// The moment in whose periods it counts.
    pub at: DateTime<Utc>,
    /// A correction changes only the totals.
    pub counts_for_tasks: bool,
}

impl Tally {
    pub fn new(hunter: UserId, key: TaskKey) -> Self {
        Self {
            hunter,
            key,
            version: 0,
            total: 0,
            day: NaiveDate::default(),
            day_total: 0,
            other_days: Vec::new(),
            checked: 0,
            counts: Vec::new(),
        }
    }

    pub fn count_of(&self, scope: CountScope, now: DateTime<Utc>) -> Option<&Count> {
        self.counts.iter().find(|count| count.is_of(scope) && count.is_current(now) && !count.predates(scope))
    }

    /// What a task of this scope has counted.
    pub fn done(&self, scope: CountScope, now: DateTime<Utc>) -> i64 {
        if scope == CountScope::TOTAL { self.total } else { self.count_of(scope, now).map_or(0, |count| count.amount) }
    }

    /// Returns the automatic quests that may now be due: those whose task this filled or, if the counter's quests have
    /// changed or a payout was withheld, all whose task is full. So most reports need to look at none.
    pub fn add(&mut self, counter: &Counter, change: Increment, now: DateTime<Utc>, rules: &Rulebook) -> Vec<QuestId> {
        let is_checked = std::mem::replace(&mut self.checked, counter.version) == counter.version;
        let known = |listener: &Listener| if is_checked { self.done(listener.scope, now) } else { 0 };
        let before = Vec::from_iter(counter.listeners.iter().map(known));

        self.add_to_total(change.amount, rules.zone().local_time(change.at).date());
        if change.counts_for_tasks {
            let shared = [Repeat::Day, Repeat::Week, Repeat::Month].map(|repeat| CountScope {
                repeat,
                quest: None,
                opens_at: None,
            });
            let own = counter.listeners.iter().map(|listener| listener.scope).filter(|scope| scope.quest.is_some());
            let scopes = Vec::from_iter(shared.into_iter().chain(own));
            self.counts.retain(|count| count.is_current(now) && scopes.iter().any(|scope| count.is_of(*scope)));
            let is_outside = |it: &Listener| !OpenWindow::new(it.scope.opens_at, it.closes_at).is_open(change.at);
            let is_open = |scope: &CountScope| !counter.listeners.iter().any(|it| it.scope == *scope && is_outside(it));
            scopes.into_iter().filter(is_open).for_each(|scope| self.add_to_count(scope, change, now, rules));
        }

        let filled = counter.listeners.iter().zip(before).flat_map(|(listener, before)| {
            let crossed = before + 1..=self.done(listener.scope, now);
            listener.goals.iter().filter(move |(goal, _)| crossed.contains(goal)).map(|(_, quest)| *quest)
        });
        filled.collect()
    }

    /// A total stops at 0, and at the largest number that JSON carries.
    fn add_to_total(&mut self, amount: i64, day: NaiveDate) {
        let amount = amount.clamp(-self.total, MAX_SAFE_INTEGER - self.total);
        self.total += amount;
        self.add_to_day(amount, day);
    }

    fn add_to_day(&mut self, amount: i64, day: NaiveDate) {
        if day > self.day {
            let closed = (std::mem::replace(&mut self.day, day), std::mem::take(&mut self.day_total));
            self.other_days.extend(Some(closed).filter(|(_, total)| *total != 0));
        }
        if day == self.day { self.day_total += amount } else { self.other_days.push((day, amount)) }
    }

    /// After a subtraction: takes what a day lacks from the days before it, and then from those after, nearest first.
    /// A day that stayed below 0 would absorb its later reports.
    pub fn cover_negative_days(&mut self, stored: Vec<(NaiveDate, i64)>) {
        let mut days = BTreeMap::from([(self.day, self.day_total)]);
        for (day, total) in stored.iter().chain(&self.other_days) {
            *days.entry(*day).or_default() += total;
        }
        let Some((&short, &total)) = days.iter().find(|(_, total)| **total < 0) else { return };
        let mut lacking = -total;
        for (&day, &total) in days.range(..short).rev().chain(days.range(short..)) {
            let part = lacking.min(total);
            if part > 0 {
                self.add_to_day(-part, day);
                self.add_to_day(part, short);
                lacking -= part;
            }
        }
    }

    fn add_to_count(&mut self, scope: CountScope, change: Increment, now: DateTime<Utc>, rules: &Rulebook) {
        let Increment { amount, at, .. } = change;
        let period = || scope.repeat.period(now, rules);
        let is_in_period = || period().is_none_or(|(start, _)| at >= start);
        let latest = scope.quest.map(|_| at);
        self.counts.retain(|count| !(count.is_of(scope) && count.predates(scope)));
        match self.counts.iter_mut().find(|count| count.is_of(scope)) {
            Some(count) if at >= count.since || is_in_period() => {
                count.amount = (count.amount + amount).clamp(0, MAX_SAFE_INTEGER);
                count.latest = count.latest.max(latest);
            }
            None if amount > 0 && is_in_period() => {
                let until = period().map(|(_, end)| end);
                self.counts.push(Count { repeat: scope.repeat, quest: scope.quest, amount, since: at, latest, until });
            }
            _ => {}
        }
    }

    /// Takes what a run has used from a quest's own count. The rest stays for the next run.
    pub fn use_up(&mut self, scope: CountScope, amount: i64) {
        self.counts.iter_mut().filter(|count| count.is_of(scope)).for_each(|count| count.amount -= amount);
    }
}

#[cfg(test)]
mod tests {
    use chrono::TimeDelta;
    use proptest::prelude::*;

    use super::*;
    use crate::domain::{guild::rulebook::CLASSIC, property_config};

    const DAILY: CountScope = CountScope { repeat: Repeat::Day, quest: None, opens_at: None };

    fn hour(hours: i64) -> DateTime<Utc> {
        DateTime::UNIX_EPOCH + TimeDelta::hours(hours)
    }

    fn counter(version: i64) -> Counter {
        let listeners = vec![
            Listener { scope: DAILY, goals: vec![(3, QuestId(1))], closes_at: None },
            Listener { scope: CountScope::TOTAL, goals: vec![(5, QuestId(2))], closes_at: None },
        ];
        Counter { key: TaskKey::stored("wolf"), version, listeners }
    }

    #[test]
    fn a_quest_is_due_when_its_task_fills_or_after_the_counters_quests_have_changed() {
        let mut tally = Tally::new(UserId(1), counter(1).key);
        for (version, hours, amount, counts_for_tasks, due, today) in [
            (1, 0, 2, true, vec![], 2),
            (1, 1, 1, true, vec![1], 3),
            (1, 23, 1, true, vec![], 4),
            (1, 24, 1, true, vec![2], 1),
            (1, 25, -1, false, vec![], 1),
            (1, 26, 2, true, vec![1, 2], 3),
            (1, 27, 1, true, vec![], 4),
            (2, 28, 1, true, vec![1, 2], 5),
        ] {
            let change = Increment { amount, at: hour(hours), counts_for_tasks };
            let found = tally.add(&counter(version), change, hour(hours), &CLASSIC);
            assert_eq!(found, Vec::from_iter(due.into_iter().map(QuestId)), "at {hours}");
            assert_eq!(tally.done(DAILY, hour(hours)), today, "at {hours}");
        }
    }

    #[test]
    fn a_week_and_a_month_count_until_their_last_hour() {
        // The epoch is Thursday, the first of January.
        for (repeat, end) in [(Repeat::Week, 4 * 24), (Repeat::Month, 31 * 24)] {
            let mut tally = Tally::new(UserId(1), counter(1).key);
            let counts = [0, end - 1, end].map(|hours| {
                let change = Increment { amount: 1, at: hour(hours), counts_for_tasks: true };
                tally.add(&counter(1), change, hour(hours), &CLASSIC);
                tally.done(CountScope { repeat, ..DAILY }, hour(hours))
            });
            assert_eq!(counts, [1, 2, 1], "{repeat}");
        }
    }

    #[test]
    fn a_total_stops_at_the_largest_safe_integer() {
        let mut tally = Tally { total: MAX_SAFE_INTEGER - 1, ..Tally::new(UserId(1), counter(1).key) };
        tally.add_to_total(2, NaiveDate::default());
        assert_eq!((tally.total, tally.day_total), (MAX_SAFE_INTEGER, 1));
    }

    proptest! {
        #![proptest_config(property_config())]

        #[test]
        fn the_days_add_up_to_a_total_that_stops_at_zero(changes in prop::collection::vec((-9..9_i64, 0..96_i64), 0..20)) {
            let mut tally = Tally::new(UserId(1), counter(1).key);
            changes.iter().for_each(|(amount, hours)| tally.add_to_total(*amount, hour(*hours).date_naive()));
            prop_assert_eq!(tally.total, changes.iter().fold(0, |total, (amount, _)| (total + amount).max(0)));
            prop_assert_eq!(tally.total, tally.day_total + tally.other_days.iter().map(|day| day.1).sum::<i64>());
        }
    }
}
