//! Hunters' past quests, as needed by repeatable quests and prerequisites.

#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet};

use chrono::{DateTime, Utc};

use super::{Quest, options::Repeat, state::QuestState};
use crate::domain::{
    change_set::HunterChange,
    error::{Code, Refusal},
    guild::rulebook::Rulebook,
    types::{
        calendar::{Period, Span},
        ids::{QuestId, UserId, Version},
        text::Name,
        time_zone::TimeZone,
    },
};

/// The most conditional quests on a board. There is a limit because recommendations check every one.
pub const MAX_CONDITIONAL: i64 = 1000;

impl Repeat {
    /// The current period. `Once` and `Always` have none.
    pub fn period(self, now: DateTime<Utc>, rulebook: &Rulebook) -> Option<Span> {
        self.period_in(now, &rulebook.zone())
    }

    fn period_in(self, now: DateTime<Utc>, zone: &TimeZone) -> Option<Span> {
        let period = match self {
            Self::Once | Self::Always => return None,
            Self::Day => Period::Day,
            Self::Week => Period::Week,
            Self::Month => Period::Month,
        };
        period.span(0, now, zone)
    }
}

/// One hunter's part of a history.
#[derive(Debug, Clone, Default)]
pub struct HunterHistory {
    /// The hunter's version when this was read. Taking a run increments it.
    pub version: Version,
    /// The quests that the hunter has completed, each with when they took it for the latest completion.
    pub completions: BTreeMap<QuestId, DateTime<Utc>>,
    pub runs: Vec<HeldRun>,
}

#[derive(Debug, Clone, Copy)]
pub struct HeldRun {
    pub of: QuestId,
    pub state: QuestState,
    pub taken_at: DateTime<Utc>,
}

/// The names of the time zones that a guild has left, each with the last time at which it did.
pub type PastTimeZones = BTreeMap<String, DateTime<Utc>>;

/// A period that has not ended. A hunter who took a run in it cannot take another until it ends.
#[derive(Debug, Clone)]
struct OpenPeriod {
    repeat: Repeat,
    start: DateTime<Utc>,
    end: DateTime<Utc>,
    /// Set if the period is in a former time zone: when the guild left that zone. Later takes do not count in it.
    left_at: Option<DateTime<Utc>>,
}

/// Loaded only when a conditional quest is involved. Otherwise it is empty.
#[derive(Debug, Clone, Default)]
pub struct History {
    records: BTreeMap<UserId, HunterHistory>,
    periods: Vec<OpenPeriod>,
    /// Each with when the guild left it, and the current one last.
    zones: Vec<(TimeZone, Option<DateTime<Utc>>)>,
    pub read_at: DateTime<Utc>,
    /// The titles of missing prerequisites, for refusals.
    pub titles: BTreeMap<QuestId, Name>,
}

impl History {
    pub fn new(
        records: BTreeMap<UserId, HunterHistory>,
        now: DateTime<Utc>,
        rulebook: &Rulebook,
        past: &PastTimeZones,
    ) -> Self {
        let past = past.iter().filter_map(|(name, left_at)| Some((TimeZone::named(name)?, Some(*left_at))));
        let mut periods = Vec::new();
        let zones = Vec::from_iter(past.chain([(rulebook.zone(), None)]));
        for &(ref zone, left_at) in &zones {
            periods.extend([Repeat::Day, Repeat::Week, Repeat::Month].into_iter().filter_map(|repeat| {
                let (start, end) = repeat.period_in(left_at.unwrap_or(now), zone)?;
                (now < end).then_some(OpenPeriod { repeat, start, end, left_at })
            }));
        }
        Self { records, periods, zones, read_at: now, titles: BTreeMap::new() }
    }

    /// Whether anybody holds or has completed a later run of the same repeatable quest.
    pub fn has_later_run(&self, quest: &Quest) -> bool {
        let is_later =
            |of, at| quest.run.as_ref().is_some_and(|run| run.of == of) && Some(at) > quest.lifecycle.taken_at;
        self.records.values().any(|HunterHistory { completions, runs, .. }| {
            completions.iter().any(|(of, at)| is_later(*of, *at))
                || runs.iter().any(|run| is_later(run.of, run.taken_at))
        })
    }

    /// Optimistic locks for a change set: it is retried if any of the hunters has taken a run since this was read.
    pub fn version_guards(&self, hunters: impl Iterator<Item = UserId>) -> Vec<HunterChange> {
        hunters.filter_map(|id| Some(HunterChange { id, was: self.records.get(&id)?.version, growth: None })).collect()
    }

    pub fn has_completed(&self, hunter: UserId, quest: QuestId) -> bool {
        self.records.get(&hunter).is_some_and(|record| record.completions.contains_key(&quest))
    }

    /// When they took the quest for its latest completion.
    pub fn last_completion(&self, hunter: UserId, quest: QuestId) -> Option<DateTime<Utc>> {
        self.records.get(&hunter)?.completions.get(&quest).copied()
    }

    /// Adds a completion that is not written yet.
    pub fn record(&mut self, hunter: UserId, quest: QuestId, taken_at: DateTime<Utc>) {
        let latest = self.records.entry(hunter).or_default().completions.entry(quest).or_insert(taken_at);
        *latest = taken_at.max(*latest);
    }

    /// The time zones that the guild has had since then.
    pub fn zones_since(&self, time: DateTime<Utc>) -> impl Iterator<Item = &TimeZone> {
        self.zones
            .iter()
            .filter(move |(_, left_at)| left_at.is_none_or(|left_at| left_at >= time))
            .map(|(zone, _)| zone)
    }

    pub fn holds_run(&self, hunter: UserId, quest: QuestId) -> bool {
        self.records.get(&hunter).is_some_and(|record| record.runs.iter().any(|run| run.of == quest))
    }

    pub fn has_taken_run(&self, hunter: UserId, quest: QuestId) -> bool {
        let is_taken = |run: &HeldRun| run.of == quest && run.state == QuestState::Taken;
        self.records.get(&hunter).is_some_and(|record| record.runs.iter().any(is_taken))
    }

    /// Whether the hunter has a taken run of a repeatable quest, or has already done it in this period. Abandoned and
    /// expired runs are not recorded, so they do not count.
    pub fn is_at_repeat_limit(&self, hunter: UserId, quest: QuestId, repeat: Repeat) -> bool {
        self.has_taken_run(hunter, quest)
            || (repeat == Repeat::Once && self.takes(hunter, quest).next().is_some())
            || self.used_until(hunter, quest, repeat).is_some()
    }

    /// When they took the runs of a quest that they hold or have completed.
    fn takes(&self, hunter: UserId, quest: QuestId) -> impl Iterator<Item = DateTime<Utc>> {
        self.records.get(&hunter).into_iter().flat_map(move |HunterHistory { completions, runs, .. }| {
            let held = runs.iter().filter(move |run| run.of == quest).map(|run| run.taken_at);
            completions.get(&quest).copied().into_iter().chain(held)
        })
    }

    /// The end of the last open period in which they took a run. Former time zones count too, so changing the zone
    /// never allows an earlier repeat.
    fn used_until(&self, hunter: UserId, quest: QuestId, repeat: Repeat) -> Option<DateTime<Utc>> {
        let is_used = |period: &&OpenPeriod| {
            let is_within = |at| at >= period.start && period.left_at.is_none_or(|left_at| at <= left_at);
            period.repeat == repeat && self.takes(hunter, quest).any(is_within)
        };
        self.periods.iter().filter(is_used).map(|period| period.end).max()
    }

    /// Whether the hunter meets the quest's repeat limit and prerequisites.
    pub fn meets_conditions(&self, hunter: UserId, quest: &Quest) -> bool {
        quest.options().repeat.is_none_or(|repeat| !self.is_at_repeat_limit(hunter, quest.id, repeat))
            && quest.options().requires.iter().all(|other| self.has_completed(hunter, *other))
    }

    /// When all of these hunters may take the quest again, given that one of them cannot now.
    pub fn available_again_at(
        &self,
        hunters: impl Iterator<Item = UserId>,
        quest: QuestId,
        repeat: Repeat,
    ) -> Option<DateTime<Utc>> {
        let current = self.periods.iter().find(|period| period.repeat == repeat && period.left_at.is_none())?;
        hunters.filter_map(|hunter| self.used_until(hunter, quest, repeat)).max().or(Some(current.end))
    }
}

/// The index of the first prerequisite that leads back to the quest. `requires` has every quest's prerequisites.
pub fn circle_through(quest: QuestId, requires: &BTreeMap<QuestId, Vec<QuestId>>) -> Option<usize> {
    let mut seen = BTreeSet::new();
    requires.get(&quest)?.iter().position(|first| {
        let mut ahead = vec![*first];
        while let Some(next) = ahead.pop() {
            if next == quest {
                return true;
            }
            ahead.extend(requires.get(&next).filter(|_| seen.insert(next)).into_iter().flatten());
        }
        false
    })
}

/// `count` includes the quests that are being posted.
pub fn check_conditional_count(count: i64) -> Result<(), Refusal> {
    if count <= MAX_CONDITIONAL {
        return Ok(());
    }
    let detail =
        format!("At most {MAX_CONDITIONAL} quests on the board may repeat or require others. Delete one first.");
    Err(Code::TooManyConditionalQuests.because(detail))
}
