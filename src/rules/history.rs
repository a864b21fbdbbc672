//! What hunters have done before, as far as standing quests and chains ask about it.

#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet};

use chrono::{DateTime, Utc};

use super::{
    calendar::Period,
    extras::Repeat,
    ids::{QuestId, UserId, Version},
    progress::QuestState,
    quest::Quest,
    refusal::{Code, Refusal},
    rulebook::Rulebook,
    text::Name,
};

/// Recommendations look at every one of them.
pub const MOST_CONDITIONAL: i64 = 1000;

/// Its first moment, and that of the next.
type Span = (DateTime<Utc>, DateTime<Utc>);

impl Repeat {
    /// The one under way. `Once` and `Always` have none.
    pub fn period(self, now: DateTime<Utc>, book: &Rulebook) -> Option<Span> {
        let period = match self {
            Self::Once | Self::Always => return None,
            Self::Day => Period::Day,
            Self::Week => Period::Week,
            Self::Month => Period::Month,
        };
        period.span(0, now, &book.zone())
    }
}

/// One hunter's part of a history.
#[derive(Debug, Clone, Default)]
pub struct Record {
    /// The hunter's, when this was read. Taking a run moves it on.
    pub version: Version,
    /// The quests that they completed, each with the time of its latest take that they did complete.
    pub deeds: BTreeMap<QuestId, DateTime<Utc>>,
    pub runs: Vec<HeldRun>,
}

#[derive(Debug, Clone, Copy)]
pub struct HeldRun {
    pub of: QuestId,
    pub state: QuestState,
    pub taken_at: DateTime<Utc>,
}

/// It is empty until a conditional quest is in question.
#[derive(Debug, Clone, Default)]
pub struct History {
    records: BTreeMap<UserId, Record>,
    periods: BTreeMap<Repeat, Span>,
    /// Of prerequisites, for a refusal to name.
    pub titles: BTreeMap<QuestId, Name>,
}

impl History {
    pub fn new(records: BTreeMap<UserId, Record>, now: DateTime<Utc>, book: &Rulebook) -> Self {
        let period = |repeat: Repeat| Some((repeat, repeat.period(now, book)?));
        let periods = [Repeat::Day, Repeat::Week, Repeat::Month].into_iter().filter_map(period).collect();
        Self { records, periods, titles: BTreeMap::new() }
    }

    /// Whether anybody holds or has completed a later run of the same standing quest.
    pub fn has_outrun(&self, quest: &Quest) -> bool {
        let is_later =
            |of, at| quest.run.as_ref().is_some_and(|run| run.of == of) && Some(at) > quest.progress.taken_at;
        self.records.values().any(|Record { deeds, runs, .. }| {
            deeds.iter().any(|(of, at)| is_later(*of, *at)) || runs.iter().any(|run| is_later(run.of, run.taken_at))
        })
    }

    pub fn version_of(&self, hunter: UserId) -> Version {
        self.records.get(&hunter).map(|record| record.version).unwrap_or_default()
    }

    pub fn has_completed(&self, hunter: UserId, quest: QuestId) -> bool {
        self.records.get(&hunter).is_some_and(|record| record.deeds.contains_key(&quest))
    }

    pub fn has_taken_run(&self, hunter: UserId, quest: QuestId) -> bool {
        let is_taken = |run: &HeldRun| run.of == quest && run.state == QuestState::Taken;
        self.records.get(&hunter).is_some_and(|record| record.runs.iter().any(is_taken))
    }

    /// Whether they have a taken run of a standing quest, or have used this period's. A run that was abandoned or has
    /// expired is in no record, and so does not count.
    pub fn has_had_turn(&self, hunter: UserId, quest: QuestId, repeat: Repeat) -> bool {
        let Some(Record { deeds, runs, .. }) = self.records.get(&hunter) else { return false };
        let uses_turn = |taken_at: &DateTime<Utc>| {
            repeat != Repeat::Always && self.periods.get(&repeat).is_none_or(|(start, _)| taken_at >= start)
        };
        deeds.get(&quest).is_some_and(uses_turn)
            || runs.iter().any(|run| run.of == quest && (run.state == QuestState::Taken || uses_turn(&run.taken_at)))
    }

    /// Whether nothing that they have done, or left undone, keeps them from the quest.
    pub fn lets_go(&self, hunter: UserId, quest: &Quest) -> bool {
        quest.extras().repeat.is_none_or(|repeat| !self.has_had_turn(hunter, quest.id, repeat))
            && quest.extras().requires.iter().all(|other| self.has_completed(hunter, *other))
    }

    pub fn next_turn(&self, repeat: Repeat) -> Option<DateTime<Utc>> {
        self.periods.get(&repeat).map(|(_, end)| *end)
    }
}

/// The place of the first of a quest's prerequisites that leads back to it. `requires` has those of every quest.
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

/// `count` is of those on the board, with any that are being posted.
pub fn check_conditional_count(count: i64) -> Result<(), Refusal> {
    if count <= MOST_CONDITIONAL {
        return Ok(());
    }
    let detail =
        format!("At most {MOST_CONDITIONAL} quests on the board may repeat or require others. Delete one first.");
    Err(Code::TooManyConditionalQuests.because(detail))
}
