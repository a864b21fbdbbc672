//! Reports of progress, and corrections of a counter. Unless a report fills something, it is one query and one write.

use chrono::{DateTime, Utc};

use super::counting::Counting;
use crate::{
    domain::{
        change_set::ChangeSet,
        error::FieldError,
        event::{CounterCorrectionEvent, Event},
        quest::{Quest, counter::Increment, options::TaskCount, payout::Settlement},
        types::{ids::UserId, text::TaskKey},
    },
    service::{
        Db, Result,
        auth::access::{May, need::Rewards},
        economy::transfers::check_as_of,
        error::{NO_HUNTER, refuse_any},
        use_case::UseCase,
        write::Decision,
    },
    store::{
        self,
        quest::progress::{self, ProgressContext, ReportKey},
    },
};

pub struct ReportProgress {
    pub officer: May<Rewards>,
    pub hunters: Vec<UserId>,
    pub key: TaskKey,
    pub amount: Reported,
}

#[derive(Clone, Copy)]
pub enum Reported {
    /// It also advances the task in every taken quest that any of the hunters holds.
    Progress(TaskCount),
    Correction {
        amount: i64,
        as_of: DateTime<Utc>,
    },
}

pub struct Progress {
    /// The taken quests that have the task.
    pub quests: Vec<Quest>,
    pub automatic: Vec<Settlement>,
}

impl UseCase for ReportProgress {
    /// Only what a report fills needs more data, so it is decided while it is loaded.
    type Loaded = Decision<Progress>;
    type Output = Decision<Progress>;

    fn load_many(db: &mut Db, reports: &[&Self]) -> Result<Vec<Result<Self::Loaded>>> {
        let keys = Vec::from_iter(reports.iter().map(|report| ReportKey {
            scope: report.officer.scope(),
            sender: report.officer.other_sender(),
            hunters: &report.hunters,
            key: &report.key,
        }));
        let found = progress::load(db, &keys)?;
        Ok(reports.iter().zip(found).map(|(report, found)| report.finish_loading(db, found)).collect())
    }

    fn decide(&self, decision: Self::Loaded) -> Result<Self::Output> {
        Ok(decision)
    }
}

impl ReportProgress {
    fn finish_loading(&self, db: &mut Db, mut context: ProgressContext) -> Result<Decision<Progress>> {
        let officer = &self.officer;
        let unknown = self.hunters.iter().enumerate().filter(|(_, id)| !context.hunters.contains_key(id));
        refuse_any(unknown.map(|(index, _)| FieldError::new(format!("hunter_ids.{index}"), NO_HUNTER)))?;
        context.hunters.iter().try_for_each(|(id, hunter)| officer.check_impartial(Some(*id), hunter.player))?;

        let sender = context.sender.take();
        let mut changes = ChangeSet::default();
        let mut counting = Counting::new(officer.guild, officer.rules(), context.now, &mut changes);
        counting.reporter = Some(officer);
        let mut quests = match self.amount {
            Reported::Progress(amount) => counting.report(db, context, amount)?,
            Reported::Correction { amount, as_of } => {
                self.correct(db, &mut counting, context, amount, as_of)?;
                Vec::new()
            }
        };
        let automatic = counting.pay_due(db)?;
        if !automatic.is_empty() {
            // Their `counts_toward` may have advanced these quests further.
            for quest in &mut quests {
                if let Some(latest) = changes.progressed.iter().find(|latest| latest.id == quest.id) {
                    quest.clone_from(latest);
                }
            }
        }
        let actor = (!changes.events.is_empty()).then(|| officer.actor(db, &[sender])).transpose()?;
        Ok(Decision::new(officer, actor, (changes, Progress { quests, automatic })))
    }

    /// It reaches hunters who are out of play too.
    fn correct(
        &self,
        db: &mut Db,
        counting: &mut Counting,
        context: ProgressContext,
        amount: i64,
        as_of: DateTime<Utc>,
    ) -> Result<()> {
        let ProgressContext { counter, hunters, now, .. } = context;
        let as_of = check_as_of(as_of, now)?;
        if amount < 0 && counter.version == 0 {
            return Err(FieldError::new("key", "names no counter of this guild").into());
        }
        for (id, hunter) in hunters {
            let before = hunter.tally.total;
            let change = Increment { amount, at: as_of, counts_for_tasks: false };
            let total = counting.add(db, &counter, hunter.tally, change)?;
            if total != before
                && let Some(hunter) = store::people::hunter::hunter_ref(db, self.officer.guild, id)?
            {
                let key = counter.key.to_string();
                let data = CounterCorrectionEvent { hunter: hunter.into(), key, amount: total - before, total, as_of };
                counting.changes.events.push(Event::CounterCorrected(data));
            }
        }
        Ok(())
    }
}
