//! A quest's life: available, taken, perhaps submitted for review, completed. A session may be cancelled.

use chrono::{DateTime, TimeDelta, Utc};
use serde::Serialize;
use utoipa::ToSchema;

use super::Quest;
use crate::domain::{
    error::{Code, Refusal},
    types::{
        ids::{QuestId, UserId},
        text::{LongText, Name},
        value::word_enum,
    },
};

word_enum! {
    /// Where a quest is in its life. A taken or submitted quest is held.
    QuestState {
        Available = "available",
        Taken = "taken",
        Submitted = "submitted",
        Completed = "completed",
        Cancelled = "cancelled",
    }
}

impl QuestState {
    pub fn is_held(self) -> bool {
        matches!(self, Self::Taken | Self::Submitted)
    }

    pub fn is_final(self) -> bool {
        matches!(self, Self::Completed | Self::Cancelled)
    }
}

word_enum! {
    /// Whether a hunter, a party or a company took a quest.
    TakerKind { Hunter = "hunter", Party = "party", Company = "company" }
}

/// The hunter, party or company that took a quest. A company has the quest's id, and its members' names.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, ToSchema)]
pub struct TakenBy {
    pub kind: TakerKind,
    pub id: i64,
    /// Follows a rename until the quest is completed.
    #[schema(value_type = String)]
    pub name: Name,
}

impl TakenBy {
    pub fn company(quest: QuestId, members: &[Participant]) -> Self {
        let names: Vec<_> = members.iter().map(|member| member.name.as_str()).collect();
        Self { kind: TakerKind::Company, id: quest.0, name: Name::stored(&names.join(", ")) }
    }
}

/// A hunter who takes part in a quest.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, ToSchema)]
#[schema(as = QuestHunter)]
pub struct Participant {
    #[schema(value_type = i64)]
    pub id: UserId,
    /// Follows a rename until the quest is completed.
    #[schema(value_type = String)]
    pub name: Name,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Lifecycle {
    pub state: QuestState,
    pub taken_by: Option<TakenBy>,
    /// Sorted by id.
    pub hunters: Vec<Participant>,
    /// In the order of the tasks, or empty before the first report.
    pub tasks_done: Vec<i64>,
    pub result: Option<LongText>,
    /// Why it was last rejected, or why it was cancelled.
    pub note: Option<LongText>,
    pub taken_at: Option<DateTime<Utc>>,
    pub due_at: Option<DateTime<Utc>>,
    /// The work counts in the period of this moment, however late it is approved.
    pub submitted_at: Option<DateTime<Utc>>,
    pub completed_at: Option<DateTime<Utc>>,
}

impl Lifecycle {
    pub const AVAILABLE: Self = Self {
        state: QuestState::Available,
        taken_by: None,
        hunters: Vec::new(),
        tasks_done: Vec::new(),
        result: None,
        note: None,
        taken_at: None,
        due_at: None,
        submitted_at: None,
        completed_at: None,
    };

    pub fn status(&self) -> &str {
        let unheld = if self.state == QuestState::Cancelled { "Cancelled" } else { "Available" };
        self.taken_by.as_ref().map_or(unheld, |taker| taker.name.as_str())
    }

    pub fn is_overdue(&self, now: DateTime<Utc>) -> bool {
        self.state == QuestState::Taken && self.due_at.is_some_and(|due_at| now > due_at)
    }

    /// A run's deadline is the first moment of the next period, so late work counts from just before it.
    fn time_of_submission(&self, now: DateTime<Utc>) -> DateTime<Utc> {
        self.submitted_at
            .unwrap_or_else(|| self.due_at.map_or(now, |due_at| now.min(due_at - TimeDelta::microseconds(1))))
    }
}

/// Each transition returns the next `Lifecycle`. Callers check permissions.
impl Quest {
    pub fn taken(&self, by: TakenBy, hunters: Vec<Participant>, now: DateTime<Utc>) -> Lifecycle {
        let taken_by = Some(by);
        let taken_at = Some(now);
        Lifecycle {
            state: QuestState::Taken,
            taken_by,
            hunters,
            taken_at,
            due_at: self.due_from(now),
            ..Lifecycle::AVAILABLE
        }
    }

    pub fn submitted(&self, result: Option<LongText>, now: DateTime<Utc>) -> Result<Lifecycle, Refusal> {
        if self.lifecycle.state != QuestState::Taken {
            return Err(Code::QuestNotTaken.because(format!("This quest is already {}.", self.lifecycle.state)));
        }
        if self.has_lapsed(now) {
            return Err(Code::QuestNotTaken.because("This quest's time has run out; it is going back on the board."));
        }
        self.check_tasks_finished()?;
        let submitted_at = Some(self.lifecycle.time_of_submission(now));
        let lifecycle = Lifecycle { result, submitted_at, ..self.lifecycle.clone() };
        Ok(if self.definition.terms.needs_review {
            Lifecycle { state: QuestState::Submitted, ..lifecycle }
        } else {
            Lifecycle { state: QuestState::Completed, completed_at: Some(now), ..lifecycle }
        })
    }

    pub fn approved(&self, now: DateTime<Utc>) -> Result<Lifecycle, Refusal> {
        self.check_submitted()?;
        Ok(Lifecycle { state: QuestState::Completed, completed_at: Some(now), ..self.lifecycle.clone() })
    }

    /// Completes a taken or submitted quest even if tasks are unfinished. Without a new result, the submitted one
    /// stays.
    pub fn settled(&self, result: Option<LongText>, now: DateTime<Utc>) -> Result<Lifecycle, Refusal> {
        self.check_held()?;
        let result = result.or_else(|| self.lifecycle.result.clone());
        let submitted_at = Some(self.lifecycle.time_of_submission(now));
        Ok(Lifecycle {
            state: QuestState::Completed,
            result,
            submitted_at,
            completed_at: Some(now),
            ..self.lifecycle.clone()
        })
    }

    /// Rejection restarts the clock.
    pub fn rejected(&self, note: LongText, now: DateTime<Utc>) -> Result<Lifecycle, Refusal> {
        self.check_submitted()?;
        Ok(Lifecycle {
            state: QuestState::Taken,
            note: Some(note),
            due_at: self.due_from(now),
            submitted_at: None,
            ..self.lifecycle.clone()
        })
    }

    pub fn abandoned(&self) -> Result<Lifecycle, Refusal> {
        self.check_held().map(|()| Lifecycle::AVAILABLE)
    }

    pub fn check_held(&self) -> Result<(), Refusal> {
        if self.lifecycle.state.is_held() {
            return Ok(());
        }
        Err(Code::QuestNotTaken.because(format!("Nobody holds this quest: it is {}.", self.lifecycle.state)))
    }

    fn check_submitted(&self) -> Result<(), Refusal> {
        match self.lifecycle.state {
            QuestState::Submitted => Ok(()),
            QuestState::Available if self.is_repeatable() => Err(Code::QuestNotSubmitted.because(format!(
                "This quest stays on the board. Review its runs: /quests?run_of={}&state=submitted.",
                self.id
            ))),
            state => Err(Code::QuestNotSubmitted.because(format!("This quest is {state}, not waiting for review."))),
        }
    }

    /// The deadline: the soonest of the time limit, a run's end of period and the closing. A session's window is only for
    /// signing up, and a closing that has passed leaves a rejected result the time to be redone.
    fn due_from(&self, now: DateTime<Utc>) -> Option<DateTime<Utc>> {
        let by_limit = self.definition.terms.time_limit.map(|limit| now + TimeDelta::seconds(limit.get()));
        let period = self.options().repeat.and_then(|repeat| repeat.period(now, &self.rules));
        let closing = self.options().window().closes_at.filter(|closing| *closing > now && !self.has_seats());
        by_limit.into_iter().chain(period.map(|(_, end)| end)).chain(closing).min()
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::domain::{
        guild::rulebook::CLASSIC,
        quest::{
            TimeLimit,
            options::{Repeat, tests::options},
            tests::quest,
        },
    };

    fn at(milliseconds: i64) -> DateTime<Utc> {
        DateTime::UNIX_EPOCH + TimeDelta::milliseconds(milliseconds)
    }

    fn taken_with_a_minute_for_review() -> Quest {
        let mut quest = quest(&CLASSIC.rank_at(0));
        quest.definition.terms.time_limit = TimeLimit::new(60).ok();
        quest.definition.terms.needs_review = true;
        quest.lifecycle =
            quest.taken(TakenBy { kind: TakerKind::Hunter, id: 1, name: Name::stored("A") }, Vec::new(), at(0));
        quest
    }

    #[test]
    fn a_quest_can_be_submitted_at_its_deadline_but_not_after() {
        let quest = taken_with_a_minute_for_review();
        assert_eq!(quest.submitted(None, at(60_000)).unwrap().state, QuestState::Submitted);
        assert_eq!(quest.submitted(None, at(60_001)).unwrap_err().code, Code::QuestNotTaken);
    }

    #[test]
    fn full_tasks_are_submitted_late_as_of_just_before_the_deadline() {
        let mut quest = taken_with_a_minute_for_review();
        quest.definition.terms.options = options(json!({"tasks": [{"key": "wolf", "count": 2}]}));
        quest.lifecycle.tasks_done = vec![1];
        assert_eq!(quest.submitted(None, at(60_001)).unwrap_err().code, Code::QuestNotTaken);

        quest.lifecycle.tasks_done = vec![2];
        let last_moment = at(60_000) - TimeDelta::microseconds(1);
        for (now, counted) in [(59_999, at(59_999)), (60_000, last_moment), (90_000, last_moment)] {
            assert_eq!(quest.submitted(None, at(now)).unwrap().submitted_at, Some(counted));
        }
    }

    #[test]
    fn a_submitted_quest_waits_and_rejection_restarts_its_clock() {
        let mut quest = taken_with_a_minute_for_review();
        quest.lifecycle = quest.submitted(None, at(1)).unwrap();
        assert!(!quest.lifecycle.is_overdue(at(100_000)));
        assert_eq!(quest.rejected(LongText::stored("Again"), at(100_000)).unwrap().due_at, Some(at(160_000)));
    }

    #[test]
    fn a_run_is_due_at_its_periods_end_or_by_its_time_limit_if_that_is_sooner() {
        const DAY: i64 = 86_400_000;
        for (repeat, limit, now, due) in [
            (Repeat::Day, None, DAY - 1, Some(DAY)),
            (Repeat::Day, None, DAY, Some(2 * DAY)),
            (Repeat::Day, Some(60), DAY - 60_001, Some(DAY - 1)),
            (Repeat::Day, Some(60), DAY - 59_999, Some(DAY)),
            (Repeat::Week, None, 0, Some(4 * DAY)),
            (Repeat::Month, None, 0, Some(31 * DAY)),
            (Repeat::Once, None, 0, None),
            (Repeat::Always, Some(60), 0, Some(60_000)),
        ] {
            let mut quest = quest(&CLASSIC.rank_at(0));
            quest.definition.terms.options.repeat = Some(repeat);
            quest.definition.terms.time_limit = limit.map(|limit| TimeLimit::new(limit).unwrap());
            assert_eq!(quest.due_from(at(now)), due.map(at), "{repeat} at {now}");
        }
    }
}
