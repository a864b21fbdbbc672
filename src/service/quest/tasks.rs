//! Reports of progress on tasks: one query, one decision for every quest concerned, and one write.

use crate::{
    domain::{
        change_set::ChangeSet,
        error::FieldError,
        event::{Actor, Event, ExternalIds, QuestEvent},
        quest::{Quest, history::History, options::TaskCount, tasks::Advance},
        types::{ids::UserId, text::TaskKey},
    },
    service::{
        Db, Result,
        auth::access::{May, need::Rewards},
        error::{NO_HUNTER, refuse_any},
        use_case::{Scope, UseCase},
        write::Decision,
    },
    store::{self, quest::lifecycle::ProgressContext},
};

/// Advances a task in every taken quest that any of the hunters holds, and returns those quests.
pub struct ReportProgress {
    pub officer: May<Rewards>,
    pub hunters: Vec<UserId>,
    pub task: TaskKey,
    pub amount: TaskCount,
}

pub struct LoadedProgress {
    quests: Vec<AdvancedQuest>,
    /// Loaded only if there will be an event.
    actor: Option<Actor>,
}

struct AdvancedQuest {
    quest: Quest,
    advance: Advance,
    /// For the event, if this report finishes the quest's tasks.
    external_ids: Option<ExternalIds>,
    /// Of the participants, if this report finishes the tasks of a run with a deadline.
    history: Option<History>,
}

impl UseCase for ReportProgress {
    type Loaded = LoadedProgress;
    type Output = Decision<Vec<Quest>>;

    fn scope(&self) -> Scope<'_> {
        self.officer.scope()
    }

    fn load_many(db: &mut Db, scope: Scope, reports: &[&Self]) -> Result<Vec<Result<LoadedProgress>>> {
        let keys = Vec::from_iter(reports.iter().map(|report| (report.officer.other_sender(), &*report.hunters)));
        let found = store::quest::lifecycle::load_progress(db, scope.guild, scope.rules, &keys)?;
        Ok(reports.iter().zip(found).map(|(report, found)| report.finish_loading(db, found)).collect())
    }

    fn decide(&self, LoadedProgress { quests, actor }: LoadedProgress) -> Result<Decision<Vec<Quest>>> {
        let mut changes = ChangeSet::default();
        let mut output = Vec::new();
        for AdvancedQuest { quest, advance, external_ids, history } in quests {
            if let Some(history) = history {
                // Finished tasks are paid even after the deadline. The version guards keep a concurrent take from
                // finding them unfinished and starting a second run.
                let mut guards = history.version_guards(quest.lifecycle.hunters.iter().map(|hunter| hunter.id));
                guards.retain(|guard| changes.hunters.iter().all(|other| other.id != guard.id));
                changes.hunters.append(&mut guards);
            }
            changes.events.extend(external_ids.map(|ids| Event::QuestTasksFinished(QuestEvent::new(&quest, &ids))));
            changes.progressed.extend((advance != Advance::WasFull).then(|| quest.clone()));
            output.push(quest);
        }
        Ok(Decision::new(&self.officer, actor, (changes, output)))
    }
}

impl ReportProgress {
    /// The quests are advanced here, in memory, because only one whose tasks are then finished needs more data.
    fn finish_loading(&self, db: &mut Db, context: ProgressContext) -> Result<LoadedProgress> {
        let ProgressContext { hunters, quests, sender, now } = context;
        let officer = &self.officer;
        let unknown = self.hunters.iter().enumerate().filter(|(_, id)| !hunters.contains_key(id));
        refuse_any(unknown.map(|(index, _)| FieldError::new(format!("hunter_ids.{index}"), NO_HUNTER)))?;
        hunters.iter().try_for_each(|(hunter, player)| officer.check_impartial(Some(*hunter), *player))?;

        let mut progressed = Vec::new();
        for mut quest in quests {
            let Some(advance) = quest.advance(&self.task, self.amount, now) else { continue };
            // Otherwise an officer could advance their own quest by naming only a companion.
            for companion in quest.lifecycle.hunters.iter().filter(|hunter| !hunters.contains_key(&hunter.id)) {
                officer.check_impartial_to(db, companion.id)?;
            }
            let is_finished = advance == Advance::Finished;
            let history = (is_finished && quest.run.is_some() && quest.lifecycle.due_at.is_some())
                .then(|| store::quest::conditions::history_of_holders(db, officer.guild, &quest))
                .transpose()?;
            if history.as_ref().is_some_and(|history| quest.lifecycle.is_overdue(history.read_at)) {
                continue;
            }
            let external_ids =
                is_finished.then(|| store::quest::external_ids(db, officer.guild, &quest)).transpose()?;
            progressed.push(AdvancedQuest { quest, advance, external_ids, history });
        }
        let has_event = progressed.iter().any(|quest| quest.advance == Advance::Finished);
        let actor = has_event.then(|| officer.actor(db, &[sender])).transpose()?;
        Ok(LoadedProgress { quests: progressed, actor })
    }
}
