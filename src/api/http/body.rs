//! Receives a request's input: the query of a GET or DELETE, or else its JSON body.

use std::time::Duration;

use actix_web::{
    HttpMessage, HttpRequest,
    dev::Payload,
    http::{Method, header},
    web::{Bytes, BytesMut},
};
use futures_util::StreamExt;
use serde_json::{Map, Value};
use tokio::time::{Instant, timeout_at};

use super::problem::Problem;
use crate::{
    api::input::{Input, NoInput, Reader, References},
    domain::{
        error::{Code, FieldError},
        guild::rulebook::Rules,
    },
    service::fairness::FairnessKey,
};

const MAX_JSON_BYTES: usize = 64 * 1024;

/// How long a body may go without a byte.
const IDLE_TIMEOUT: Duration = Duration::from_secs(30);
/// The whole body may take `IDLE_TIMEOUT`, plus a second for each this many bytes.
const SLOWEST_BYTES_A_SECOND: usize = 16 * 1024;

/// A request's input is received once, and parsed again if the rulebook changes under it.
pub trait Receive: Sized + Send + Sync + 'static {
    type Raw: Send + Sync + 'static;

    /// Also gives the bytes by which a retry is recognised.
    async fn receive(
        request: &HttpRequest,
        payload: Payload,
        fairness_key: FairnessKey,
    ) -> Result<(Self::Raw, Bytes), Problem>;

    fn parse(raw: &Self::Raw, request: &HttpRequest, rules: &Rules) -> Result<Self, Problem>;
}

fn has_body(request: &HttpRequest) -> bool {
    !matches!(*request.method(), Method::GET | Method::DELETE)
}

impl<I: Input + Send + Sync + 'static> Receive for I {
    type Raw = Bytes;

    async fn receive(request: &HttpRequest, payload: Payload, _: FairnessKey) -> Result<(Bytes, Bytes), Problem> {
        let body = if has_body(request) { read(request, payload, MAX_JSON_BYTES).await? } else { Bytes::new() };
        Ok((body.clone(), body))
    }

    fn parse(body: &Bytes, request: &HttpRequest, rules: &Rules) -> Result<Self, Problem> {
        if !has_body(request) {
            return query(request, rules);
        }
        WithQuery::<NoInput, I>::parse(body, request, rules).map(|both| both.body)
    }
}

/// The input of a request that has both a query and a body, whatever its method.
pub struct WithQuery<Q, I> {
    pub query: Q,
    pub body: I,
}

impl<Q: Input + Send + Sync + 'static, I: Input + Send + Sync + 'static> Receive for WithQuery<Q, I> {
    type Raw = Bytes;

    async fn receive(request: &HttpRequest, payload: Payload, _: FairnessKey) -> Result<(Bytes, Bytes), Problem> {
        read(request, payload, MAX_JSON_BYTES).await.map(|body| (body.clone(), body))
    }

    fn parse(body: &Bytes, request: &HttpRequest, rules: &Rules) -> Result<Self, Problem> {
        Ok(Self {
            query: query(request, rules)?,
            body: Reader::read_body(json(request, body)?, rules, References::of(request))?,
        })
    }
}

pub fn query<I: Input>(request: &HttpRequest, rules: &Rules) -> Result<I, Problem> {
    let raw = request.query_string();
    let mut parameters = Map::new();
    for (name, value) in form_urlencoded::parse(raw.as_bytes()) {
        if value.contains(char::REPLACEMENT_CHARACTER) && !raw.to_ascii_uppercase().contains("%EF%BF%BD") {
            return Err(FieldError::new(name, "must be percent-encoded UTF-8").into());
        }
        if parameters.insert(name.to_string(), value.into()).is_some() {
            return Err(FieldError::new(name, "must be given only once").into());
        }
    }
    Ok(Reader::read_query(parameters, rules, References::of(request))?)
}

pub async fn read(request: &HttpRequest, mut payload: Payload, limit: usize) -> Result<Bytes, Problem> {
    let too_large = || Code::PayloadTooLarge.because(format!("The body is over the limit of {limit} bytes."));
    let announced = request.headers().get(header::CONTENT_LENGTH).and_then(|length| length.to_str().ok()?.parse().ok());
    if announced.is_some_and(|length: usize| length > limit) {
        return Err(too_large().into());
    }
    let (mut body, started) = (BytesMut::new(), Instant::now());
    let stalled = |_| Code::RequestTimeout.because("The body stopped arriving, or came too slowly.");
    while let Some(chunk) =
        timeout_at(deadline(started, Instant::now(), body.len()), payload.next()).await.map_err(stalled)?
    {
        let chunk = chunk.map_err(|_| Code::MalformedJson.because("The body was cut off."))?;
        if body.len() + chunk.len() > limit {
            return Err(too_large().into());
        }
        body.extend_from_slice(&chunk);
    }
    Ok(body.freeze())
}

/// When the next byte must have come.
fn deadline(started: Instant, now: Instant, received: usize) -> Instant {
    now.min(started + Duration::from_secs((received / SLOWEST_BYTES_A_SECOND) as u64)) + IDLE_TIMEOUT
}

fn json(request: &HttpRequest, body: &[u8]) -> Result<Value, Problem> {
    if body.is_empty() {
        return Ok(Map::new().into());
    }
    let media_type = request.content_type().to_ascii_lowercase();
    if media_type != "application/json" && !media_type.ends_with("+json") {
        return Err(Code::UnsupportedMediaType
            .because("Send the body as JSON, with Content-Type: application/json.")
            .into());
    }
    // Windows editors put a byte order mark in front of a saved body.
    let body = body.strip_prefix("\u{feff}".as_bytes()).unwrap_or(body);
    Ok(serde_json::from_slice(body)
        .map_err(|error| Code::MalformedJson.because(format!("The body is not JSON: {error}.")))?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_trickle_buys_no_time_and_a_large_start_no_long_silence() {
        let started = Instant::now();
        let at = |seconds| started + Duration::from_secs(seconds);
        for (now, received, due) in [(0, 0, 30), (25, 5, 30), (25, 16_383, 30), (25, 16_384, 31), (25, 1 << 23, 55)] {
            assert_eq!(deadline(started, at(now), received), at(due), "{received} bytes after {now} s");
        }
    }
}
