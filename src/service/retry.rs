//! Requests under an `Idempotency-Key`: the effect and the kept answer are written together, or neither.

use super::{
    Db, Error, Result,
    access::Caller,
    write::{Decision, persist, write},
};
pub use crate::store::idempotency::{Answer, Repeatable};
use crate::{
    rules::{outcome::Outcome, refusal::Code},
    store::{
        self,
        apply::apply,
        idempotency::{self, Receipt},
    },
};

pub enum Delivery {
    First(Answer),
    Replayed(Answer),
}

pub fn repeatable(caller: &Caller, key: String, fingerprint: Vec<u8>) -> Repeatable {
    Repeatable { guild: caller.guild, owner: caller.signed_in_as, key, fingerprint }
}

/// Does `work` and keeps its answer in one transaction, unless that was already done under this key.
pub fn write_once(
    db: &mut Db,
    request: &Repeatable,
    mut work: impl FnMut(&mut Db) -> Result<Answer>,
) -> Result<Delivery> {
    let delivery = write(db, |db| {
        idempotency::lock(db, request)?;
        if let Some(kept) = kept_answer(db, request)? {
            return Ok(Delivery::Replayed(kept));
        }
        let answer = work(db)?;
        apply(db, request.guild, None, None, &Outcome::default(), Some(Receipt { request, answer: &answer }))?;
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
    let delivery = persist(db, |db| {
        let played = decide(db).and_then(|decision| {
            decision.apply(db, Some(Receipt { request, answer: &decision.answer }))?;
            Ok(decision.answer)
        });
        match played {
            Err(error @ (Error::Refused(_) | Error::Contended(store::Error::Answered))) => {
                kept_answer(db, request)?.map(Delivery::Replayed).ok_or(error)
            }
            played => played.map(Delivery::First),
        }
    });
    unless_still_running(db, request, delivery)
}

pub fn kept_answer(db: &mut Db, request: &Repeatable) -> Result<Option<Answer>> {
    match idempotency::find(db, request)? {
        Some((fingerprint, _)) if fingerprint != request.fingerprint => Err(Code::IdempotencyKeyReused
            .because("This Idempotency-Key was used for a different request. Give each request a key of its own.")
            .into()),
        kept => Ok(kept.map(|(_, answer)| answer)),
    }
}

/// A wait that ran out may have been for the first request under this key.
fn unless_still_running(db: &mut Db, request: &Repeatable, delivery: Result<Delivery>) -> Result<Delivery> {
    if matches!(delivery, Err(Error::Busy)) && idempotency::is_running(db, request)? {
        let detail = "The first request with this Idempotency-Key is still running. Try again shortly.";
        return Err(Code::IdempotencyKeyInUse.because(detail).into());
    }
    delivery
}
