//! Requests under an `Idempotency-Key`: the effect and the kept answer are written together, or neither.

use super::{
    Db, Error, Result,
    auth::access::Caller,
    write::{Decision, retry_on_conflict, write},
};
pub use crate::store::idempotency::Answer;
use crate::{
    domain::{change_set::ChangeSet, error::Code},
    store::{
        self,
        apply::apply,
        idempotency::{self, StoredResponse},
    },
};

pub enum Delivery {
    First(Answer),
    Replayed(Answer),
}

/// A request that its sender may repeat.
pub struct Repeatable {
    caller: Caller,
    request: idempotency::IdempotentRequest,
}

impl Repeatable {
    pub fn new(caller: &Caller, key: String, fingerprint: Vec<u8>) -> Self {
        let request =
            idempotency::IdempotentRequest { guild: caller.guild, owner: caller.owner_of_retries(), key, fingerprint };
        Self { caller: caller.clone(), request }
    }

    pub(super) fn receipt<'a>(&'a self, answer: &'a Answer) -> Option<StoredResponse<'a>> {
        Some(StoredResponse { request: &self.request, relied_on: self.caller.reliance(), answer })
    }
}

/// Does `work` and keeps its answer in one transaction, unless that was already done under this key.
pub fn write_once(
    db: &mut Db,
    request: &Repeatable,
    mut work: impl FnMut(&mut Db) -> Result<Answer>,
) -> Result<Delivery> {
    let delivery = write(db, |db| {
        idempotency::lock(db, &request.request)?;
        if let Some(kept) = kept_answer(db, request)? {
            return Ok(Delivery::Replayed(kept));
        }
        let answer = work(db)?;
        apply(db, request.caller.guild, None, None, &ChangeSet::default(), request.receipt(&answer))?;
        Ok(Delivery::First(answer))
    });
    unless_still_running(db, request, delivery)
}

/// As `play`, and no dearer: a kept answer is looked for only when the request is refused or finds its key taken.
pub fn play_once(
    db: &mut Db,
    request: &Repeatable,
    mut decide: impl FnMut(&mut Db) -> Result<Decision<Answer>>,
) -> Result<Delivery> {
    let delivery = retry_on_conflict(db, |db| {
        let played = decide(db).and_then(|decision| {
            decision.apply(db, request.receipt(&decision.answer))?;
            Ok(decision.answer)
        });
        match played {
            // Whoever may not make the request may not see its answer.
            Err(Error::Refused(refusal)) if matches!(refusal.code, Code::Forbidden | Code::Unauthorized) => {
                Err(refusal.into())
            }
            Err(error @ (Error::Refused(_) | Error::Contended(store::Error::Answered))) => {
                kept_answer(db, request)?.map(Delivery::Replayed).ok_or(error)
            }
            played => played.map(Delivery::First),
        }
    });
    unless_still_running(db, request, delivery)
}

pub fn kept_answer(db: &mut Db, request: &Repeatable) -> Result<Option<Answer>> {
    match idempotency::find(db, &request.request)? {
        Some((fingerprint, ..)) if fingerprint != request.request.fingerprint => Err(Code::IdempotencyKeyReused
            .because("This Idempotency-Key was used for a different request. Give each request a key of its own.")
            .into()),
        Some((_, relied_on, answer)) => request.caller.may_replay(relied_on).map(|()| Some(answer)),
        None => Ok(None),
    }
}

/// A wait that ran out may have been for the first request under this key.
fn unless_still_running(db: &mut Db, request: &Repeatable, delivery: Result<Delivery>) -> Result<Delivery> {
    if matches!(delivery, Err(Error::Busy)) && idempotency::is_running(db, &request.request)? {
        let detail = "The first request with this Idempotency-Key is still running. Try again shortly.";
        return Err(Code::IdempotencyKeyInUse.because(detail).into());
    }
    delivery
}
