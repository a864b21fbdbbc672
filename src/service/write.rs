//! The way in for every write: its transaction, its retries, its idempotency record and its precondition.

use std::time::{Duration, Instant};

use super::{Db, Error, Result, access::Caller};
pub use crate::store::idempotency::Answer;
use crate::{
    rules::refusal::{Code, Refusal},
    store::{self, idempotency, transaction},
};

/// How long a write goes on trying against other writers.
const PATIENCE: Duration = Duration::from_secs(3);

/// The caller's condition on the thing as it is now, checked under its lock.
pub type Precondition<'a, T> = &'a dyn Fn(&T) -> std::result::Result<(), Refusal>;

/// Runs `work` in a transaction, or in the one already open.
pub fn write<T>(db: &mut Db, mut work: impl FnMut(&mut Db) -> Result<T>) -> Result<T> {
    if transaction::is_open(db) {
        return work(db);
    }
    persist(|| transaction::run(db, &mut work))
}

/// For work whose only write is one conditional statement, which is a transaction by itself. Sparing BEGIN and COMMIT
/// halves its round trips.
pub fn write_in_one_statement<T>(db: &mut Db, mut work: impl FnMut(&mut Db) -> Result<T>) -> Result<T> {
    if transaction::is_open(db) {
        return work(db);
    }
    persist(|| work(db))
}

/// Only the owner of a transaction tries again, so that each attempt starts without locks.
fn persist<T>(mut attempt: impl FnMut() -> Result<T>) -> Result<T> {
    let started = Instant::now();
    loop {
        match attempt() {
            Err(Error::Contended(_)) if started.elapsed() < PATIENCE => {}
            outcome => return outcome,
        }
    }
}

/// A request that its sender may repeat.
#[derive(Debug, Clone)]
pub struct Repeatable {
    pub key: String,
    /// Differs between requests that are not the same.
    pub fingerprint: Vec<u8>,
}

pub enum Delivery {
    First(Answer),
    Replayed(Answer),
}

/// Does `work` and keeps its answer in one transaction, unless that was already done under this key.
pub fn once(
    db: &mut Db,
    caller: &Caller,
    request: &Repeatable,
    mut work: impl FnMut(&mut Db) -> Result<Answer>,
) -> Result<Delivery> {
    let (guild, user, key) = (caller.guild, caller.signed_in_as, request.key.as_str());
    write(db, |db| match idempotency::claim(db, guild, user, key, &request.fingerprint) {
        Ok(None) => {
            let answer = work(db)?;
            idempotency::keep(db, guild, user, key, &answer)?;
            Ok(Delivery::First(answer))
        }
        Ok(Some((fingerprint, answer))) if fingerprint == request.fingerprint => Ok(Delivery::Replayed(answer)),
        Ok(Some(_)) => Err(Code::IdempotencyKeyReused
            .because("This Idempotency-Key was used for a different request. Give each request a key of its own.")
            .into()),
        Err(store::Error::LockTimeout) => Err(Code::IdempotencyKeyInUse
            .because("The first request with this Idempotency-Key is still running. Try again shortly.")
            .into()),
        Err(error) => Err(error.into()),
    })
}
