//! Resolves `external:ID`, wherever a request has it.

use actix_web::HttpRequest;

use crate::{
    api::{input::References, state::State},
    runtime::batcher::PendingRead,
    service::{Result, auth::access::Caller, reference::LookUp},
};

/// Runs `read`, and again once the external ids that it met are looked up. Plain ids cost no query. The outer error is
/// the lookup's own.
pub async fn resolving<T, E>(
    request: &HttpRequest,
    state: &State,
    caller: Option<&Caller>,
    read: impl Fn() -> std::result::Result<T, E>,
) -> Result<std::result::Result<T, E>> {
    loop {
        let result = read();
        let Some(caller) = caller.filter(|_| result.is_err()) else { return Ok(result) };
        let noted = References::of(request);
        let references = noted.take_wanted();
        if references.is_empty() {
            return Ok(result);
        }
        let look_up = PendingRead::new(LookUp { caller: caller.clone(), references }, Ok);
        noted.learn(state.batcher.read(caller.fairness_key(), look_up).await?);
    }
}
