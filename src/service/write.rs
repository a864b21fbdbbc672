//! The two ways to write. `optimistic` reads without locks, decides, and retries if what it read has changed.
//! `in_transaction` locks what it reads. Both end in `store::apply`.

use std::time::{Duration, Instant};

use super::{Db, Error, Result, auth::access::Caller};
use crate::{
    domain::{
        change_set::ChangeSet,
        error::Refusal,
        event::{Actor, Event},
        guild::rulebook::Rules,
        types::ids::GuildId,
    },
    store::{
        apply::{Applied, Change, apply},
        db::transaction,
        guild::rulebook,
        idempotency::StoredResponse,
    },
};

/// How long a write is retried when it conflicts with others.
const RETRY_FOR: Duration = Duration::from_secs(3);

/// The caller's condition on the thing as it is now, if it exists.
pub type Precondition<'a, T> = &'a dyn Fn(Option<&T>) -> std::result::Result<(), Refusal>;

/// A `Precondition` that a request carries with it into a batch.
pub type OwnedPrecondition<T> = Box<dyn Fn(Option<&T>) -> std::result::Result<(), Refusal> + Send>;

pub(super) fn unconditional<T>(_: Option<&T>) -> std::result::Result<(), Refusal> {
    Ok(())
}

/// Changes that are not yet written, and what to return once they are.
#[must_use = "nothing happens until it is applied"]
pub struct Decision<T> {
    pub(super) guild: GuildId,
    pub(super) rules: Rules,
    /// `None` when a background job decided.
    pub(super) actor: Option<Actor>,
    pub(super) changes: ChangeSet,
    pub(super) output: T,
}

impl<T> Decision<T> {
    pub(super) fn new(caller: &Caller, actor: Option<Actor>, (changes, output): (ChangeSet, T)) -> Self {
        Self { guild: caller.guild, rules: caller.rules().clone(), actor, changes, output }
    }

    pub fn try_map<U>(self, convert: impl FnOnce(T) -> Result<U>) -> Result<Decision<U>> {
        let Self { guild, rules, actor, changes, output } = self;
        Ok(Decision { guild, rules, actor, changes, output: convert(output)? })
    }

    pub(super) fn change<'a>(&'a self, response: Option<StoredResponse<'a>>) -> Change<'a> {
        let Self { guild, rules, actor, changes, .. } = self;
        Change { guild: *guild, edition: Some(rules.number), actor: actor.as_ref(), change_set: changes, response }
    }

    pub(super) fn apply(&self, db: &mut Db, response: Option<StoredResponse>) -> Result<Applied> {
        Ok(apply(db, self.guild, Some(&self.rules), self.actor.as_ref(), &self.changes, response)?)
    }
}

/// Decides and applies, and retries if what was read has changed. With no BEGIN or COMMIT, that is two round trips.
pub fn optimistic<T>(db: &mut Db, mut decide: impl FnMut(&mut Db) -> Result<Decision<T>>) -> Result<T> {
    retry_on_conflict(db, |db| {
        let decision = decide(db)?;
        decision.apply(db, None)?;
        Ok(decision.output)
    })
}

/// Runs `work` in a transaction, or in the one already open. It is `in_transaction` for work that no rulebook governs.
pub fn write<T>(db: &mut Db, mut work: impl FnMut(&mut Db) -> Result<T>) -> Result<T> {
    if transaction::is_open(db) {
        return work(db);
    }
    retry_on_conflict(db, |db| transaction::run(db, &mut work))
}

/// Runs `work` in a transaction, during which the guild's rulebook cannot change.
pub(super) fn in_transaction<T>(db: &mut Db, caller: &Caller, mut work: impl FnMut(&mut Db) -> Result<T>) -> Result<T> {
    write(db, |db| {
        rulebook::hold(db, caller.guild)?;
        work(db)
    })
}

/// Applies changes inside `in_transaction`.
pub(super) fn commit_changes(db: &mut Db, caller: &Caller, changes: &ChangeSet) -> Result<Applied> {
    let actor = caller.actor(db, &[])?;
    Ok(apply(db, caller.guild, Some(caller.rules()), Some(&actor), changes, None)?)
}

/// Writes an event inside `in_transaction`.
pub(super) fn emit(db: &mut Db, caller: &Caller, event: Event) -> Result<()> {
    emit_all(db, caller, vec![event])
}

pub(super) fn emit_all(db: &mut Db, caller: &Caller, events: Vec<Event>) -> Result<()> {
    commit_changes(db, caller, &ChangeSet { events, ..ChangeSet::default() }).map(drop)
}

/// Only the outermost transaction retries, so that each attempt starts without locks.
pub(super) fn retry_on_conflict<T>(db: &mut Db, mut attempt: impl FnMut(&mut Db) -> Result<T>) -> Result<T> {
    let started = Instant::now();
    let nested = transaction::is_open(db);
    loop {
        match attempt(db) {
            Err(Error::Contended(_)) if !nested && started.elapsed() < RETRY_FOR => {}
            result => return result,
        }
    }
}
