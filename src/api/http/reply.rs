//! A successful response, in a form that can be stored for a retry.

use actix_web::{
    HttpRequest, HttpResponse,
    http::{Method, StatusCode, header},
};
use serde::Serialize;

use super::etag;
use crate::{
    api::BASE,
    service::{
        Error, Result,
        idempotency::{Responded, Response},
    },
};

pub struct Reply {
    pub(super) answer: Response,
    etag: Option<String>,
    replayed: bool,
}

impl Reply {
    fn new(status: StatusCode, location: Option<String>, body: Vec<u8>) -> Self {
        Responded::First(Response { status: status.as_u16().into(), location, body }).into()
    }

    pub fn ok(body: impl Serialize) -> Result<Self> {
        Ok(Self::new(StatusCode::OK, None, to_json(&body)?))
    }

    /// With an `ETag`.
    pub fn tagged(body: impl Serialize) -> Result<Self> {
        let reply = Self::ok(body)?;
        Ok(Self { etag: Some(etag::of(&reply.answer.body)), ..reply })
    }

    /// With an `ETag`, for a body that adds something of the reader's own to `shared`.
    pub fn tagged_with_own_part(shared: impl Serialize, body: impl Serialize) -> Result<Self> {
        let reply = Self::ok(body)?;
        Ok(Self { etag: Some(etag::with_own_part(&to_json(&shared)?, &reply.answer.body)), ..reply })
    }

    pub(super) fn unless_known(mut self, request: &HttpRequest) -> Self {
        if request.method() == Method::GET && self.etag.as_ref().is_some_and(|tag| etag::is_known(request, tag)) {
            self.answer =
                Response { status: StatusCode::NOT_MODIFIED.as_u16().into(), location: None, body: Vec::new() };
        }
        self
    }

    /// `path` is under the API's base.
    pub fn created(path: &str, body: impl Serialize) -> Result<Self> {
        Ok(Self::new(StatusCode::CREATED, Some(format!("{BASE}{path}")), to_json(&body)?))
    }

    pub fn no_content((): ()) -> Self {
        Self::new(StatusCode::NO_CONTENT, None, Vec::new())
    }
}

impl From<Responded> for Reply {
    fn from(responded: Responded) -> Self {
        match responded {
            Responded::First(answer) => Self { answer, etag: None, replayed: false },
            Responded::Replayed(answer) => Self { answer, etag: None, replayed: true },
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
