//! Reads `Idempotency-Key`, fingerprints the request, and replays a stored response.

use actix_web::{HttpRequest, http::Method};
use serde_json::Value;
use sha2::{Digest, Sha256};

use super::{authenticate::Who, reply::Reply};
use crate::{
    api::state::State,
    domain::error::FieldError,
    service::{
        Result,
        auth::{password, secret},
        fairness::FairnessKey,
        idempotency::{IdempotentRequest, Responded, stored_response},
    },
};

const IDEMPOTENCY_KEY: &str = "Idempotency-Key";

pub fn idempotency_key(request: &HttpRequest) -> Result<Option<String>> {
    let Some(key) = request.headers().get(IDEMPOTENCY_KEY).filter(|_| request.method() == Method::POST) else {
        return Ok(None);
    };
    let key = str::from_utf8(key.as_bytes()).ok().filter(|key| (1..=255).contains(&key.chars().count()));
    Ok(Some(key.ok_or_else(|| FieldError::new(IDEMPOTENCY_KEY, "must be text of 1 to 255 characters"))?.to_owned()))
}

/// `None` unless it is a POST with a key, from a caller whose keys are stored.
pub async fn idempotent_request(
    state: &State,
    request: &HttpRequest,
    body: &[u8],
    who: &impl Who,
) -> Result<Option<IdempotentRequest>> {
    let Some(sender) = who.caller() else { return Ok(None) };
    let Some(key) = idempotency_key(request)? else { return Ok(None) };
    let acting = who.hunter().map_or_else(|| "0".to_owned(), |hunter| hunter.to_string());
    Ok(Some(IdempotentRequest::new(
        sender,
        key.clone(),
        fingerprint(state, sender.fairness_key(), request, body, &acting, &key).await?,
    )))
}

/// The response that was stored for this very request, if there is one and the caller may see it.
pub(super) async fn replay(state: &State, request: &HttpRequest, body: &[u8], who: &impl Who) -> Option<Reply> {
    let idempotent = idempotent_request(state, request, body, who).await.ok()??;
    let stored = state.database.run(who.fairness_key_of(request, state), move |db| stored_response(db, &idempotent));
    Some(Responded::Replayed(stored.await.ok()??).into())
}

async fn fingerprint(
    state: &State,
    fairness_key: FairnessKey,
    request: &HttpRequest,
    body: &[u8],
    acting: &str,
    key: &str,
) -> Result<Vec<u8>> {
    // The same JSON is the same request, however it is spaced or ordered.
    let mut json: Option<Value> = serde_json::from_slice(if body.is_empty() { b"{}" } else { body }).ok();
    json.iter_mut().for_each(Value::sort_all_objects);
    let canonical = json.as_ref().map(Value::to_string);

    let digest = Sha256::new()
        .chain_update(format!("{}?{}\n{acting}\n", request.path(), request.query_string()))
        .chain_update(canonical.as_ref().map_or(body, String::as_bytes))
        .finalize();
    if json.is_some_and(|json| json.get("password").is_some_and(Value::is_string)) {
        let salt = secret::hash(key);
        return state.queues.hash(fairness_key, move || password::stretch(&digest, &salt)).await;
    }
    Ok(digest.to_vec())
}
