//! Where one hunter stands with a repeatable quest.

use chrono::{DateTime, Utc};

use super::{
    Quest,
    counter::Tally,
    eligibility::Candidate,
    options::{Repeat, Task},
    state::QuestState,
};
use crate::domain::{error::Code, types::value::word_enum};

word_enum! {
    /// `locked` is for a missing prerequisite, too little power, a quest outside its window, or a hunter who is out of play.
    MyState { Open = "open", Locked = "locked", Taken = "taken", Submitted = "submitted", Done = "done" }
}

#[derive(Debug, Clone)]
pub struct Mine {
    pub state: MyState,
    /// Each task with its count so far.
    pub tasks: Vec<(Task, i64)>,
    pub streak: i64,
    pub available_at: Option<DateTime<Utc>>,
}

impl Candidate {
    /// `held` are the quests that they hold. Their history must be loaded.
    pub fn mine(&self, quest: &Quest, held: &[Quest], tallies: &[Tally], streak: i64) -> Option<Mine> {
        let repeat = quest.options().repeat?;
        let history = &self.history;
        let now = history.read_at;
        let is_at_limit = history.is_at_repeat_limit(self.id, quest.id, repeat);
        let is_taken = |run: &Quest| run.lifecycle.state == QuestState::Taken && !run.lifecycle.is_overdue(now);
        // A submitted run of an earlier period says nothing about this one.
        let is_latest =
            |run: &Quest| is_at_limit && run.lifecycle.taken_at > history.last_completion(self.id, quest.id);
        let run = held
            .iter()
            .filter(|run| run.run.as_ref().is_some_and(|run| run.of == quest.id) && !run.has_lapsed(now))
            .filter(|run| is_taken(run) || is_latest(run) || repeat == Repeat::Always)
            .max_by_key(|run| (is_taken(run), run.id));
        let is_locked = || {
            self.unmet_conditions(quest).any(|reason| reason.code != Code::AlreadyDone)
                || !(quest.options().automatic || self.can_reach(quest.rank()))
        };
        let state = match run {
            Some(run) if is_taken(run) => MyState::Taken,
            Some(_) => MyState::Submitted,
            None if is_at_limit => MyState::Done,
            None if is_locked() => MyState::Locked,
            None => MyState::Open,
        };
        let own = quest.options().tasks.iter().cloned();
        let tasks = match run {
            Some(run) => run.tasks().map(|(task, done)| (task.clone(), done)).collect(),
            None if is_at_limit => own.map(|task| (task.count.get(), task)).map(|(done, task)| (task, done)).collect(),
            None => own.zip(quest.counted(tallies, now)).collect(),
        };
        let is_used = is_at_limit && state != MyState::Taken;
        let available_at = history
            .available_again_at([self.id].into_iter(), quest.id, repeat)
            .filter(|at| is_used && !quest.options().window().has_closed(*at));
        Some(Mine { state, tasks, streak, available_at })
    }
}
