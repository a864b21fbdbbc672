//! The way in for every change. A use case either plays (one reading, one `Decision`, no lock) or manages (a
//! transaction that locks what it reads). Both end in `store::apply`.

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
        apply::{Applied, apply},
        db::transaction,
        guild::rulebook,
        idempotency::StoredResponse,
    },
};

/// How long a write goes on trying against other writers.
const PATIENCE: Duration = Duration::from_secs(3);

/// The caller's condition on the thing as it is now, if it exists.
pub type Precondition<'a, T> = &'a dyn Fn(Option<&T>) -> std::result::Result<(), Refusal>;

pub(super) fn unconditional<T>(_: Option<&T>) -> std::result::Result<(), Refusal> {
    Ok(())
}

/// An outcome that is yet to be applied, and the answer to give once it is.
#[must_use = "nothing happens until it is played"]
pub struct Decision<T> {
    pub(super) guild: GuildId,
    pub(super) rules: Rules,
    /// `None` for the clock.
    pub(super) actor: Option<Actor>,
    pub(super) outcome: ChangeSet,
    pub(super) answer: T,
}

impl<T> Decision<T> {
    pub fn answered<A>(self, answer: impl FnOnce(T) -> Result<A>) -> Result<Decision<A>> {
        Ok(Decision {
            guild: self.guild,
            rules: self.rules,
            actor: self.actor,
            outcome: self.outcome,
            answer: answer(self.answer)?,
        })
    }

    pub(super) fn apply(&self, db: &mut Db, receipt: Option<StoredResponse>) -> Result<Applied> {
        Ok(apply(db, self.guild, Some(&self.rules), self.actor.as_ref(), &self.outcome, receipt)?)
    }
}

/// Decides and applies, again if what was read has changed meanwhile. With no BEGIN or COMMIT, that is two round trips.
pub fn optimistic<T>(db: &mut Db, mut decide: impl FnMut(&mut Db) -> Result<Decision<T>>) -> Result<T> {
    retry_on_conflict(db, |db| {
        let decision = decide(db)?;
        decision.apply(db, None)?;
        Ok(decision.answer)
    })
}

/// Runs `work` in a transaction, or in the one already open.
pub fn write<T>(db: &mut Db, mut work: impl FnMut(&mut Db) -> Result<T>) -> Result<T> {
    if transaction::is_open(db) {
        return work(db);
    }
    retry_on_conflict(db, |db| transaction::run(db, &mut work))
}

/// As `write`, for a change of a guild: its rulebook stays as it is meanwhile.
pub(super) fn in_transaction<T>(db: &mut Db, caller: &Caller, mut work: impl FnMut(&mut Db) -> Result<T>) -> Result<T> {
    write(db, |db| {
        rulebook::hold(db, caller.guild)?;
        work(db)
    })
}

/// Applies an outcome inside `in_transaction`.
pub(super) fn commit_changes(db: &mut Db, caller: &Caller, outcome: &ChangeSet) -> Result<Applied> {
    let actor = caller.actor(db, &[])?;
    Ok(apply(db, caller.guild, Some(caller.rules()), Some(&actor), outcome, None)?)
}

/// For a change inside `in_transaction` whose whole outcome is its event.
pub(super) fn emit(db: &mut Db, caller: &Caller, event: Event) -> Result<()> {
    emit_all(db, caller, vec![event])
}

pub(super) fn emit_all(db: &mut Db, caller: &Caller, events: Vec<Event>) -> Result<()> {
    commit_changes(db, caller, &ChangeSet { events, ..ChangeSet::default() }).map(drop)
}

/// Only the owner of a transaction tries again, so that each attempt starts without locks.
pub(super) fn retry_on_conflict<T>(db: &mut Db, mut attempt: impl FnMut(&mut Db) -> Result<T>) -> Result<T> {
    let (started, nested) = (Instant::now(), transaction::is_open(db));
    loop {
        match attempt(db) {
            Err(Error::Contended(_)) if !nested && started.elapsed() < PATIENCE => {}
            outcome => return outcome,
        }
    }
}
