//! All that follows from a report or a completion in the same request: tallies, the tasks of held quests, streak bonuses
//! and the automatic quests that these fill. Each step reads only what it needs, so most requests read nothing here.

use std::collections::{BTreeMap, BTreeSet, VecDeque, btree_map::Entry};

use chrono::{DateTime, Utc};

use super::{generate_external_id, streak};
use crate::{
    domain::{
        change_set::{ChangeSet, HunterChange},
        economy::transfers::Holdings,
        error::{FieldError, Refusal},
        event::{Event, QuestEvent},
        guild::rulebook::Rules,
        quest::{
            Quest,
            automatic::{HunterProgress, Unpaid, check_room},
            counter::{Counter, Increment, Tally},
            history::MAX_CONDITIONAL,
            options::{Repeat, TaskCount},
            payout::Settlement,
            state::QuestState,
            tasks::Advance,
        },
        types::{
            ids::{GuildId, ItemId, QuestId, UserId},
            text::TaskKey,
            value::count,
        },
    },
    service::{
        Db, Error, Result,
        auth::access::Caller,
        use_case::{Memo, Scope},
    },
    store::{
        self,
        quest::{
            automatic, conditions,
            progress::{self, ProgressContext, ReportKey},
        },
    },
};

/// Once a request has paid this many runs, those that may wait do.
const MAX_RUNS: i64 = 200;
/// Of the runs that may not wait. More refuse the request. A board has no more automatic quests than this.
const MAX_URGENT_RUNS: i64 = MAX_CONDITIONAL;

pub(super) struct Counting<'a> {
    guild: GuildId,
    rules: Rules,
    now: DateTime<Utc>,
    pub changes: &'a mut ChangeSet,
    /// The officer whose report this is, who may advance no quest of their own.
    pub reporter: Option<&'a Caller>,
    /// The automatic quests to look at, each for one hunter.
    due: VecDeque<(UserId, QuestId)>,
    /// `None` for one that no longer exists, here and in `hunters`.
    quests: BTreeMap<QuestId, Option<Quest>>,
    hunters: BTreeMap<UserId, Option<HunterProgress>>,
    /// What each hunter has stored, with these items. Many runs of one request ask the same.
    owners: Memo<(UserId, Vec<ItemId>), Holdings>,
    /// Allocated and not yet used.
    run_ids: VecDeque<QuestId>,
}

/// Adds what follows from a step to its changes and its settlement, if the step completed its quest. A plain quest costs
/// no query.
pub(super) fn follow_completion(
    db: &mut Db,
    guild: GuildId,
    changes: &mut ChangeSet,
    settlement: &mut Settlement,
) -> Result<()> {
    let lifecycle = &settlement.quest.lifecycle;
    let Some(now) = lifecycle.completed_at.filter(|_| lifecycle.state == QuestState::Completed) else { return Ok(()) };
    streak::give_bonuses(db, guild, changes, settlement)?;
    let mut counting = Counting::new(guild, &settlement.quest.rules, now, changes);
    counting.completed(db, &settlement.quest)?;
    settlement.automatic = counting.pay_due(db)?;
    Ok(())
}

impl<'a> Counting<'a> {
    pub fn new(guild: GuildId, rules: &Rules, now: DateTime<Utc>, changes: &'a mut ChangeSet) -> Self {
        let (due, quests, hunters, owners, run_ids) = Default::default();
        Self { guild, rules: rules.clone(), now, changes, reporter: None, due, quests, hunters, owners, run_ids }
    }

    pub fn load(&self, db: &mut Db, hunters: &[UserId], key: &TaskKey) -> Result<ProgressContext> {
        let scope = Scope { guild: self.guild, rules: &self.rules };
        let mut found = progress::load(db, &[ReportKey { scope, sender: None, hunters, key }])?;
        found.pop().ok_or_else(|| Error::internal("a report was not loaded"))
    }

    /// Returns the held quests that have the task. A hunter who is out of play counts nothing.
    pub fn report(&mut self, db: &mut Db, context: ProgressContext, amount: TaskCount) -> Result<Vec<Quest>> {
        let ProgressContext { counter, hunters, quests, .. } = context;
        let mut advanced = Vec::new();
        for stored in quests {
            if self.changes.quest.as_ref().is_some_and(|completed| completed.id == stored.id) {
                continue;
            }
            let mut quest = self.changes.progressed.iter().find(|it| it.id == stored.id).cloned().unwrap_or(stored);
            let Some(advance) = quest.advance(&counter.key, amount, self.now) else { continue };
            // Otherwise an officer could advance their own quest by naming only a companion.
            for companion in quest.lifecycle.hunters.iter().filter(|hunter| !hunters.contains_key(&hunter.id)) {
                self.reporter.map(|officer| officer.check_impartial_to(db, companion.id)).transpose()?;
            }
            if advance == Advance::Finished && !self.finish_tasks(db, &quest)? {
                continue;
            }
            if advance != Advance::WasFull {
                self.changes.progressed.retain(|earlier| earlier.id != quest.id);
                self.changes.progressed.push(quest.clone());
            }
            advanced.push(quest);
        }
        let change = Increment { amount: amount.get(), at: self.now, counts_for_tasks: true };
        for hunter in hunters.into_values().filter(|hunter| hunter.is_in_play) {
            self.add(db, &counter, hunter.tally, change)?;
        }
        Ok(advanced)
    }

    /// False if the quest's time has run out meanwhile.
    fn finish_tasks(&mut self, db: &mut Db, quest: &Quest) -> Result<bool> {
        if quest.run.is_some() && quest.lifecycle.due_at.is_some() {
            let history = conditions::history_of_holders(db, self.guild, quest)?;
            if quest.lifecycle.is_overdue(history.read_at) {
                return Ok(false);
            }
            // Finished tasks are paid even after the deadline. The version guards keep a concurrent take from finding
            // them unfinished and starting a second run.
            self.changes.add_hunters(history.version_guards(quest.participant_ids().into_iter()));
        }
        let ids = store::quest::external_ids(db, self.guild, quest)?;
        self.changes.events.push(Event::QuestTasksFinished(QuestEvent::new(quest, &ids)));
        Ok(true)
    }

    /// Changes a tally, and returns its total. Nothing is taken back from one that does not exist.
    pub fn add(&mut self, db: &mut Db, counter: &Counter, stored: Tally, change: Increment) -> Result<i64> {
        let earlier = self.changes.tallies.iter().find(|it| it.hunter == stored.hunter && it.key == stored.key);
        let mut tally = earlier.cloned().unwrap_or(stored);
        if change.amount < 0 && tally.total == 0 {
            return Ok(0);
        }
        let filled = tally.add(counter, change, self.now, &self.rules);
        if change.amount < 0 {
            let days = store::quest::counter::days(db, self.guild, tally.hunter, &tally.key)?;
            tally.cover_negative_days(days);
        }
        self.due.extend(filled.into_iter().map(|quest| (tally.hunter, quest)));
        self.changes.new_counters.extend((counter.version == 0).then(|| counter.key.clone()));
        let total = tally.total;
        self.changes.set_tally(tally);
        Ok(total)
    }

    /// Reports a completed quest to its `counts_toward`, and notes what it unlocks.
    pub fn completed(&mut self, db: &mut Db, quest: &Quest) -> Result<()> {
        let hunters = quest.participant_ids();
        if let Some(key) = &quest.options().counts_toward {
            let context = self.load(db, &hunters, key)?;
            self.report(db, context, TaskCount::new(1).map_err(Error::internal)?)?;
        }
        self.unlocked(db, quest, &hunters)
    }

    /// Notes the automatic quests that require a quest which these hunters have completed.
    pub fn unlocked(&mut self, db: &mut Db, quest: &Quest, hunters: &[UserId]) -> Result<()> {
        let may_be_required = quest.run.as_ref().is_none_or(|run| run.may_be_required);
        let Some(required) = quest.counts_as().filter(|_| may_be_required) else { return Ok(()) };
        for next in automatic::ids(db, self.guild, Some(required))? {
            self.due.extend(hunters.iter().map(|hunter| (*hunter, next)));
        }
        Ok(())
    }

    /// Pays each automatic quest that is due, and those that this fills in turn.
    pub fn pay_due(&mut self, db: &mut Db) -> Result<Vec<Settlement>> {
        let mut paid = Vec::new();
        let mut urgent = 0;
        while let Some((hunter, id)) = self.due.pop_front() {
            let Some(quest) = self.quest(db, id)? else { continue };
            if count(&paid) >= MAX_RUNS
                && self.load_hunter(db, hunter)?
                && self.may_wait(hunter, &quest)
                && let Some(Some(progress)) = self.hunters.get(&hunter)
            {
                progress.withhold(&quest, self.changes);
                continue;
            }
            let Ok(settlement) = self.pay(db, hunter, &quest)? else { continue };
            paid.push(settlement);
            if self.may_wait(hunter, &quest) {
                continue;
            }
            // Counting the runs that are still to come makes a refusal quick.
            let progress = self.hunters.get(&hunter).and_then(Option::as_ref);
            let runs = progress.map_or(1, |progress| quest.runs_filled(&progress.tallies, self.now));
            if urgent + runs > MAX_URGENT_RUNS {
                let is_one_report = self.reporter.is_some() && self.hunters.len() == 1;
                let (field, cure) =
                    if is_one_report { ("amount", "report less") } else { ("hunter_ids", "name fewer") };
                let fault = format!("would pay over {MAX_URGENT_RUNS} runs of automatic quests at once: {cure}");
                return Err(FieldError::new(field, fault).into());
            }
            urgent += 1;
        }
        Ok(paid)
    }

    /// What a report fills never waits, since the quest may close or be deleted meanwhile, and the report can be split.
    /// What was full before it may, or else the hunter's every report would be refused. The hunter must be loaded.
    fn may_wait(&self, hunter: UserId, quest: &Quest) -> bool {
        let progress = self.hunters.get(&hunter).and_then(Option::as_ref);
        !quest.must_pay_at_once()
            && (self.reporter.is_none()
                || progress.is_some_and(|it| quest.runs_filled(&it.stored_tallies, self.now) > 0))
    }

    /// The inner error says why the quest does not pay.
    pub fn pay(
        &mut self,
        db: &mut Db,
        hunter: UserId,
        quest: &Quest,
    ) -> Result<std::result::Result<Settlement, Refusal>> {
        self.load_hunter(db, hunter)?;
        let progress = self.hunters.get(&hunter).and_then(Option::as_ref);
        // They were deleted since the request read them, so it starts again.
        let progress = progress.ok_or(store::Error::Stale)?;
        let lifecycle = match progress.due(quest, self.now) {
            Ok(lifecycle) => lifecycle,
            Err(Unpaid { reason, is_withheld }) => {
                if is_withheld {
                    progress.withhold(quest, self.changes);
                }
                return Ok(Err(reason));
            }
        };
        let bonus = streak::bonus(db, self.guild, hunter, quest, lifecycle.taken_at, &progress.candidate.history)?;
        let items = Vec::from_iter(quest.options().items());
        let owner = self.owners.get_or_load((hunter, items), |(_, items)| {
            let (_, mut owners) = store::economy::transfers::open(db, self.guild, &self.rules, &[hunter], items, &[])?;
            Ok(owners.pop().ok_or(store::Error::Stale)?)
        })?;
        if let Err(no_room) = check_room(Holdings::clone(&owner), quest, bonus.as_ref(), self.changes) {
            progress.withhold(quest, self.changes);
            return Ok(Err(no_room));
        }

        if self.run_ids.is_empty() {
            // Doubling, so that many runs need few queries.
            self.run_ids = conditions::next_run_ids(db, count(&self.changes.runs).max(1))?.into();
        }
        let id = self.run_ids.pop_front().ok_or_else(|| Error::internal("a run got no id"))?;
        let ids = (id, generate_external_id());
        let (mut paid, mut settlement) = progress.pay(quest, lifecycle, ids, self.changes);
        if let Some(bonus) = bonus {
            streak::give(db, bonus, progress.payee.hunter_ref(), &mut paid, &mut settlement)?;
        }
        self.changes.add_run(paid);
        self.completed(db, &settlement.quest)?;
        self.due.extend((quest.options().repeat == Some(Repeat::Always)).then_some((hunter, quest.id)));
        Ok(Ok(settlement))
    }

    /// One query loads all that are waiting.
    fn quest(&mut self, db: &mut Db, id: QuestId) -> Result<Option<Quest>> {
        if !self.quests.contains_key(&id) {
            let waiting = self.due.iter().map(|(_, quest)| *quest).chain([id]);
            let unknown = BTreeSet::from_iter(waiting.filter(|quest| !self.quests.contains_key(quest)));
            self.quests.extend(unknown.iter().map(|id| (*id, None)));
            let found = automatic::find(db, self.guild, &self.rules, Vec::from_iter(unknown))?;
            self.quests.extend(found.into_iter().map(|quest| (quest.id, Some(quest))));
        }
        Ok(self.quests.get(&id).cloned().flatten())
    }

    /// Brings a hunter's entry up to date with the changes so far, and says whether they exist.
    ///
    /// It increments their version even if nothing is paid. Two requests that each fill one task of a quest then
    /// conflict, and the one that is retried sees both.
    fn load_hunter(&mut self, db: &mut Db, hunter: UserId) -> Result<bool> {
        let entry = match self.hunters.entry(hunter) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => entry.insert(load_progress(db, self.guild, &self.rules, hunter)?),
        };
        let Some(progress) = entry else { return Ok(false) };
        self.changes.add_hunters([HunterChange { id: hunter, was: progress.candidate.version, growth: None }]);
        progress.catch_up(self.changes);
        Ok(true)
    }
}

/// The hunter's version is read first, so it guards all the rest.
fn load_progress(db: &mut Db, guild: GuildId, rules: &Rules, hunter: UserId) -> Result<Option<HunterProgress>> {
    let found = store::quest::lifecycle::load_candidates(db, guild, rules, &[hunter])?.pop().flatten();
    let Some((mut candidate, _)) = found else { return Ok(None) };
    candidate.history = conditions::history(db, guild, rules, &[hunter], None)?;
    let tallies = store::quest::counter::tallies(db, guild, hunter)?;
    let payee = store::quest::lifecycle::company(db, guild, vec![hunter])?.pop();
    Ok(payee.map(|payee| HunterProgress { candidate, payee, stored_tallies: tallies.clone(), tallies }))
}

/// After an amendment: counts the quest for those who were added, and no longer for those who were removed. It moves no
/// held quest's task, and takes back no automatic quest's pay.
pub(super) fn follow_amendment(
    db: &mut Db,
    guild: GuildId,
    now: DateTime<Utc>,
    before: &Quest,
    after: &Quest,
) -> Result<ChangeSet> {
    let only_in = |one: &Quest, other: &Quest| {
        let others = other.participant_ids();
        Vec::from_iter(one.participant_ids().into_iter().filter(|hunter| !others.contains(hunter)))
    };
    let added = only_in(after, before);
    let mut changes = ChangeSet::default();
    let mut counting = Counting::new(guild, &after.rules, now, &mut changes);
    for (hunters, amount) in [(&added, 1), (&only_in(before, after), -1)] {
        let Some(key) = after.options().counts_toward.as_ref().filter(|_| !hunters.is_empty()) else { continue };
        let ProgressContext { counter, hunters, .. } = counting.load(db, hunters, key)?;
        let change = Increment { amount, at: after.lifecycle.completed_at.unwrap_or(now), counts_for_tasks: true };
        for hunter in hunters.into_values() {
            counting.add(db, &counter, hunter.tally, change)?;
        }
    }
    if !added.is_empty() {
        counting.unlocked(db, after, &added)?;
    }
    counting.pay_due(db)?;
    Ok(changes)
}
