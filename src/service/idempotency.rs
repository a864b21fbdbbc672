//! Requests with an `Idempotency-Key`. The effect and the stored response are committed together.

use super::{
    Db, Error, Result,
    auth::access::Caller,
    write::{Decision, retry_on_conflict, write},
};
pub use crate::store::idempotency::Response;
use crate::{
    domain::{change_set::ChangeSet, error::Code},
    store::{
        self,
        apply::apply,
        idempotency::{self, RequestKey, StoredResponse},
    },
};

pub enum Responded {
    First(Response),
    Replayed(Response),
}

/// A request with an `Idempotency-Key`.
pub struct IdempotentRequest {
    caller: Caller,
    key: RequestKey,
}

impl IdempotentRequest {
    pub fn new(caller: &Caller, key: String, fingerprint: Vec<u8>) -> Self {
        let key = RequestKey { guild: caller.guild, owner: caller.idempotency_scope(), key, fingerprint };
        Self { caller: caller.clone(), key }
    }

    pub(super) fn to_store<'a>(&'a self, answer: &'a Response) -> Option<StoredResponse<'a>> {
        Some(StoredResponse { request: &self.key, relied_on: self.caller.relied_on(), answer })
    }
}

/// Does `work` and stores its response in one transaction, unless that was already done under this key.
pub fn in_transaction_once(
    db: &mut Db,
    request: &IdempotentRequest,
    mut work: impl FnMut(&mut Db) -> Result<Response>,
) -> Result<Responded> {
    let responded = write(db, |db| {
        idempotency::lock(db, &request.key)?;
        if let Some(stored) = stored_response(db, request)? {
            return Ok(Responded::Replayed(stored));
        }
        let answer = work(db)?;
        apply(db, request.caller.guild, None, None, &ChangeSet::default(), request.to_store(&answer))?;
        Ok(Responded::First(answer))
    });
    unless_still_running(db, request, responded)
}

/// As `optimistic`, at the same cost: a stored response is looked up only if the request is refused or its key is taken.
pub fn optimistic_once(
    db: &mut Db,
    request: &IdempotentRequest,
    mut decide: impl FnMut(&mut Db) -> Result<Decision<Response>>,
) -> Result<Responded> {
    let responded = retry_on_conflict(db, |db| {
        let result = decide(db).and_then(|decision| {
            decision.apply(db, request.to_store(&decision.output))?;
            Ok(decision.output)
        });
        match result {
            // Whoever may not make the request may not see its answer.
            Err(Error::Refused(refusal)) if matches!(refusal.code, Code::Forbidden | Code::Unauthorized) => {
                Err(refusal.into())
            }
            Err(error @ (Error::Refused(_) | Error::Contended(store::Error::ResponseAlreadyStored))) => {
                stored_response(db, request)?.map(Responded::Replayed).ok_or(error)
            }
            result => result.map(Responded::First),
        }
    });
    unless_still_running(db, request, responded)
}

pub fn stored_response(db: &mut Db, request: &IdempotentRequest) -> Result<Option<Response>> {
    match idempotency::find(db, &request.key)? {
        Some((fingerprint, ..)) if fingerprint != request.key.fingerprint => Err(Code::IdempotencyKeyReused
            .because("This Idempotency-Key was used for a different request. Give each request a key of its own.")
            .into()),
        Some((_, relied_on, answer)) => request.caller.may_replay(relied_on).map(|()| Some(answer)),
        None => Ok(None),
    }
}

/// A lock timeout may have come from waiting for the first request with this key.
fn unless_still_running(db: &mut Db, request: &IdempotentRequest, responded: Result<Responded>) -> Result<Responded> {
    if matches!(responded, Err(Error::Busy)) && idempotency::is_running(db, &request.key)? {
        let detail = "The first request with this Idempotency-Key is still running. Try again shortly.";
        return Err(Code::IdempotencyKeyInUse.because(detail).into());
    }
    responded
}
