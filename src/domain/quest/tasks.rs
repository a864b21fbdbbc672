//! Counting a quest's tasks.

use chrono::{DateTime, Utc};

use super::{
    Quest,
    options::{Task, TaskCount},
    state::QuestState,
};
use crate::domain::{
    error::{Code, Refusal},
    types::text::TaskKey,
};

/// What a report did to a quest that has its task.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Advance {
    WasFull,
    Counted,
    /// It filled the last task.
    Finished,
}

impl Quest {
    /// Each task with its count so far.
    pub fn tasks(&self) -> impl Iterator<Item = (&Task, i64)> {
        self.options().tasks.iter().zip(self.lifecycle.tasks_done.iter().copied().chain(std::iter::repeat(0)))
    }

    fn tasks_left(&self) -> impl Iterator<Item = (&Task, i64)> {
        self.tasks().filter(|(task, done)| *done < task.count.get())
    }

    /// Whether it has tasks and all are full. The SQL function `tasks_are_full` must agree.
    pub fn has_full_tasks(&self) -> bool {
        !self.options().tasks.is_empty() && self.tasks_left().next().is_none()
    }

    /// Whether it is overdue with work left. An overdue quest with full tasks counts as submitted at its deadline.
    pub fn has_lapsed(&self, now: DateTime<Utc>) -> bool {
        self.lifecycle.is_overdue(now) && !self.has_full_tasks()
    }

    pub(in crate::domain) fn check_tasks_finished(&self) -> Result<(), Refusal> {
        let say = |(task, done): (&Task, i64)| {
            let name = task.label.as_ref().map_or(task.key.as_str(), |label| label.as_str());
            format!("{name}: {done} of {}, {} left", task.count.get(), task.count.get() - done)
        };
        let left: Vec<_> = self.tasks_left().map(say).collect();
        if left.is_empty() {
            return Ok(());
        }
        Err(Code::TasksUnfinished.because(format!("This quest's tasks are not finished. {}.", left.join("; "))))
    }

    /// Adds to a task's count. `None` unless the quest is taken, is not overdue and has this task.
    pub fn advance(&mut self, key: &TaskKey, amount: TaskCount, now: DateTime<Utc>) -> Option<Advance> {
        if self.lifecycle.state != QuestState::Taken || self.lifecycle.is_overdue(now) {
            return None;
        }
        let (task, done) = self.tasks().find(|(task, _)| task.key == *key)?;
        if done == task.count.get() {
            return Some(Advance::WasFull);
        }
        let after = |(task, done): (&Task, i64)| {
            if task.key == *key { (done + amount.get()).min(task.count.get()) } else { done }
        };
        self.lifecycle.tasks_done = self.tasks().map(after).collect();
        Some(if self.tasks_left().next().is_none() { Advance::Finished } else { Advance::Counted })
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::domain::{
        guild::rulebook::CLASSIC,
        quest::{options::tests::options, tests::quest},
    };

    #[test]
    fn a_task_counts_up_to_its_count_and_the_last_one_finishes_the_quest() {
        let (mut quest, now) = (quest(&CLASSIC.rank_at(0)), DateTime::UNIX_EPOCH);
        let tasks = json!([{"key": "wolf", "count": 10, "label": "Wolves"}, {"key": "den", "count": 1}]);
        quest.definition.terms.options = options(json!({"tasks": tasks}));
        let report =
            |quest: &mut Quest, key, amount| quest.advance(&TaskKey::stored(key), TaskCount::new(amount).unwrap(), now);
        assert_eq!(report(&mut quest, "wolf", 1), None);
        quest.lifecycle.state = QuestState::Taken;

        for (key, amount, advance, done, left) in [
            ("wolf", 9, Some(Advance::Counted), [9, 0], Some("Wolves: 9 of 10, 1 left; den: 0 of 1, 1 left.")),
            ("Wolf", 1, None, [9, 0], Some("den: 0 of 1, 1 left.")),
            ("den", 5, Some(Advance::Counted), [9, 1], Some("finished. Wolves: 9 of 10, 1 left.")),
            ("den", 1, Some(Advance::WasFull), [9, 1], Some("1 left.")),
            ("wolf", 1, Some(Advance::Finished), [10, 1], None),
            ("wolf", 1, Some(Advance::WasFull), [10, 1], None),
        ] {
            assert_eq!(
                (report(&mut quest, key, amount), quest.lifecycle.tasks_done.as_slice()),
                (advance, done.as_slice())
            );
            let refusal = quest.check_tasks_finished().err();
            assert_eq!(refusal.map(|refusal| refusal.detail.ends_with(left.unwrap())), left.map(|_| true));
        }
    }
}
