//! Reading and deleting counters, and keeping them in step with the quests that name them.

use std::collections::{BTreeMap, BTreeSet};

use super::window::sees_outside_window;
use crate::{
    domain::{
        auth::permission::Permission,
        change_set::ChangeSet,
        error::{Code, FieldError},
        event::{CounterEvent, Event},
        quest::{
            automatic::{is_in_loop, listeners},
            counter::{Days, MAX_COUNTERS, too_many_counters},
            options::QuestOptions,
        },
        types::{
            ids::{GuildId, QuestId},
            text::TaskKey,
        },
    },
    service::{
        Db, Error, Key, Page, Result, Window,
        auth::access::{
            Caller, May, SelfOr,
            need::{Read, Rewards},
        },
        write::{commit_changes, emit, in_transaction},
    },
    store::{
        self,
        quest::{automatic, conditions, counter},
    },
};

/// A page of what `item` makes of these counters, which are ordered by key. A cursor has a counter's id, and its place
/// for when that has been deleted.
fn page<T>(counters: Vec<(i64, TaskKey)>, window: Window, item: impl Fn(i64, TaskKey) -> Option<T>) -> Page<T> {
    let all = Vec::from_iter((0..).zip(counters));
    let first = window
        .after
        .map_or(0, |after| all.iter().find(|(_, (id, _))| *id == after.id).map_or(after.score, |(place, _)| place + 1));
    let rest = all.into_iter().filter(|(place, _)| *place >= first);
    let items = rest.filter_map(|(score, (id, key))| Some((Key { score, id }, item(id, key)?)));
    window.page(items.collect(), |(key, _)| *key).map(|(_, item)| item)
}

/// Each with its id. A player gets none that has yet to count, since its key could give away a quest that is not open.
pub fn list(db: &mut Db, caller: &Caller, window: Window) -> Result<Page<(i64, TaskKey)>> {
    let sees_all = caller.has(Permission::Rewards) || sees_outside_window(caller);
    let counters = if sees_all { counter::all(db, caller.guild)? } else { counter::reported(db, caller.guild)? };
    Ok(page(counters, window, |id, key| Some((id, key))))
}

/// The totals that are above 0.
pub fn of_hunter(db: &mut Db, who: &SelfOr<Read>, days: Option<Days>, window: Window) -> Result<Page<(TaskKey, i64)>> {
    let hunter = who.hunter();
    let totals = counter::totals(db, who.guild, hunter, days)?;
    if totals.is_empty() && store::people::hunter::find_all(db, who.guild, who.rules(), &[hunter])?.is_empty() {
        return Err(Error::not_found("hunter", hunter));
    }
    let total_of = |_, key: TaskKey| totals.iter().find(|(own, total)| *own == key && *total > 0).cloned();
    Ok(page(counter::all(db, who.guild)?, window, total_of))
}

pub fn delete(db: &mut Db, officer: &May<Rewards>, id: i64) -> Result<()> {
    in_transaction(db, officer, |db| {
        conditions::lock(db, officer.guild)?;
        let found = counter::all(db, officer.guild)?.into_iter().find(|(own, _)| *own == id);
        let (_, key) = found.ok_or_else(|| Error::not_found("counter", id))?;
        if let Some(title) = counter::used_by(db, officer.guild, &key)? {
            let detail = format!("\"{title}\" uses this counter. Change or delete that quest first.");
            return Err(Code::CounterInUse.because(detail).into());
        }
        counter::delete(db, officer.guild, &key)?;
        emit(db, officer, Event::CounterDeleted(CounterEvent { counter_id: id, key: key.into() }))
    })
}

/// A quest whose `counting_terms` change.
pub(in crate::service) struct CountingEdit<'a> {
    pub id: QuestId,
    pub old: &'a QuestOptions,
    pub new: &'a QuestOptions,
}

/// What some edits do to a guild's counters.
pub(in crate::service) struct CountingPlan {
    /// The index of each edit that would make a loop, with its error.
    pub faults: Vec<(usize, FieldError)>,
    new_counters: Vec<TaskKey>,
    quests: BTreeMap<QuestId, QuestOptions>,
}

/// It only reads, so a dry run can call it. It refuses edits that need too many counters.
pub(in crate::service) fn plan(db: &mut Db, guild: GuildId, edits: &[CountingEdit]) -> Result<CountingPlan> {
    let stored = counter::all(db, guild)?;
    let mut known = BTreeSet::from_iter(stored.iter().map(|(_, key)| key.as_str()));
    let named = edits.iter().flat_map(|edit| edit.new.automatic_keys().chain(&edit.new.counts_toward));
    let new_counters = Vec::from_iter(named.filter(|key| known.insert(key.as_str())).cloned());
    if known.len() > MAX_COUNTERS {
        return Err(too_many_counters().into());
    }

    let mut quests = BTreeMap::new();
    if edits.iter().any(CountingEdit::needs_lock) {
        quests = automatic::options(db, guild)?;
        quests.extend(edits.iter().map(|edit| (edit.id, edit.new.clone())));
    }
    let all = Vec::from_iter(quests.values().filter(|options| options.may_loop()));
    let message = "would make a loop: completing this quest would count toward its own tasks";
    let loops = edits.iter().enumerate().filter(|(_, edit)| is_in_loop(edit.new, &all));
    let faults = loops.map(|(index, _)| (index, FieldError::new("counts_toward", message))).collect();
    Ok(CountingPlan { faults, new_counters, quests })
}

impl CountingEdit<'_> {
    fn needs_lock(&self) -> bool {
        self.old.may_loop() || self.new.may_loop()
    }
}

/// Checks edits that have just been written, and updates the counters. Returns each error with its edit's index.
///
/// Deleting a quest needs none of this: a report skips a listener whose quest is gone, and the next edit drops it.
pub(super) fn follow_edits(db: &mut Db, officer: &Caller, edits: &[CountingEdit]) -> Result<Vec<(usize, FieldError)>> {
    if edits.is_empty() {
        return Ok(Vec::new());
    }
    if edits.iter().any(CountingEdit::needs_lock) {
        conditions::lock(db, officer.guild)?;
    }
    let CountingPlan { faults, new_counters, quests } = plan(db, officer.guild, edits)?;
    if !faults.is_empty() {
        return Ok(faults);
    }
    if !new_counters.is_empty() {
        commit_changes(db, officer, &ChangeSet { new_counters, ..ChangeSet::default() })?;
    }
    let keys = edits.iter().flat_map(|edit| edit.old.automatic_keys().chain(edit.new.automatic_keys()));
    for key in BTreeMap::from_iter(keys.map(|key| (key.as_str(), key))).into_values() {
        counter::set_listeners(db, officer.guild, key, &listeners(key, quests.iter()))?;
    }
    Ok(faults)
}
