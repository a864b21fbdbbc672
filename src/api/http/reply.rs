//! A successful answer, in a form that can be kept for a retry, and the entity tags of edits.

use actix_web::{
    HttpRequest, HttpResponse,
    http::{StatusCode, header},
};
use serde::Serialize;
use sha2::{Digest, Sha256};

use crate::{
    api::BASE,
    rules::refusal::{Code, Refusal},
    service::{
        Error, Result,
        retry::{Answer, Delivery},
    },
};

pub struct Reply {
    pub(super) answer: Answer,
    etag: Option<String>,
    replayed: bool,
}

impl Reply {
    fn new(status: StatusCode, location: Option<String>, body: Vec<u8>) -> Self {
        Delivery::First(Answer { status: status.as_u16().into(), location, body }).into()
    }

    pub fn ok(body: impl Serialize) -> Result<Self> {
        Ok(Self::new(StatusCode::OK, None, to_json(&body)?))
    }

    /// With an `ETag`.
    pub fn tagged(body: impl Serialize) -> Result<Self> {
        let reply = Self::ok(body)?;
        Ok(Self { etag: Some(etag_of(&reply.answer.body)), ..reply })
    }

    /// `path` is under the API's base.
    pub fn created(path: &str, body: impl Serialize) -> Result<Self> {
        Ok(Self::new(StatusCode::CREATED, Some(format!("{BASE}{path}")), to_json(&body)?))
    }

    pub fn no_content((): ()) -> Self {
        Self::new(StatusCode::NO_CONTENT, None, Vec::new())
    }
}

impl From<Delivery> for Reply {
    fn from(delivery: Delivery) -> Self {
        match delivery {
            Delivery::First(answer) => Self { answer, etag: None, replayed: false },
            Delivery::Replayed(answer) => Self { answer, etag: None, replayed: true },
        }
    }
}

impl From<Reply> for HttpResponse {
    fn from(Reply { answer, etag, replayed }: Reply) -> Self {
        let status = u16::try_from(answer.status).ok().and_then(|status| StatusCode::from_u16(status).ok());
        let mut response = Self::build(status.unwrap_or_default());
        if let Some(location) = answer.location {
            response.insert_header((header::LOCATION, location));
        }
        if let Some(etag) = etag {
            response.insert_header((header::ETAG, etag));
        }
        if replayed {
            response.insert_header(("Idempotency-Replayed", "true"));
        }
        if answer.body.is_empty() {
            return response.finish();
        }
        response.insert_header((header::CONTENT_TYPE, header::HeaderValue::from_static("application/json")));
        response.body(answer.body)
    }
}

fn to_json(body: &impl Serialize) -> Result<Vec<u8>> {
    let mut json = Vec::with_capacity(1024);
    serde_json::to_writer(&mut json, body).map_err(Error::internal)?;
    Ok(json)
}

/// A hash of the body itself, so it changes exactly when something that a client can see does.
fn etag_of(body: &[u8]) -> String {
    format!("\"{}\"", hex::encode(Sha256::digest(body).split_at(12).0))
}

/// The request's `If-Match`, as a check of a thing whose wire form is `Body`.
pub(super) fn if_match<T: Clone, Body: From<T> + Serialize>(
    request: &HttpRequest,
) -> impl Fn(&T) -> std::result::Result<(), Refusal> + Send + use<T, Body> {
    let headers = request.headers().get_all(header::IF_MATCH).map(|tags| String::from_utf8_lossy(tags.as_bytes()));
    let headers: Vec<_> = headers.map(String::from).collect();
    move |current| {
        if headers.is_empty() {
            return Ok(());
        }
        let etag = to_json(&Body::from(current.clone())).map(|body| etag_of(&body)).ok();
        let mut tags = headers.iter().flat_map(|tags| tags.split(',')).map(str::trim);
        if tags.any(|tag| tag == "*" || Some(tag) == etag.as_deref()) {
            return Ok(());
        }
        Err(Code::PreconditionFailed.because("This has changed since you read it. Read it again and redo your change."))
    }
}
