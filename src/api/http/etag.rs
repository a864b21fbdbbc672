//! Entity tags, and the conditions that name them.

use actix_web::{
    HttpRequest,
    http::header::{self, HeaderName},
};
use serde::Serialize;
use sha2::{Digest, Sha256};

use crate::{
    domain::error::{Code, Refusal},
    service::write::OwnedPrecondition,
};

/// A hash of the body itself, so it changes exactly when something that a client can see does.
pub fn of(body: &[u8]) -> String {
    format!("\"{}\"", hex::encode(Sha256::digest(body).split_at(12).0))
}

/// For a body with a part that differs by reader. `If-Match` ignores what follows the dot, so a change of that part fails
/// no edit.
pub fn with_own_part(shared: &[u8], whole: &[u8]) -> String {
    format!("\"{}.{}\"", hash_in(&of(shared)), hash_in(&of(whole)))
}

/// A proxy that compresses makes a tag weak, or adds `-gzip` to it. The hash is the same.
fn hash_in(tag: &str) -> &str {
    let tag = tag.trim().trim_start_matches("W/").trim_matches('"');
    tag.split_once('-').map_or(tag, |(hash, _)| hash)
}

fn shared_hash_in(tag: &str) -> &str {
    hash_in(tag).split('.').next().unwrap_or_default()
}

/// The tags of `If-Match` or `If-None-Match`; none if it was not sent.
#[derive(Clone)]
pub struct Tags(Vec<String>);

impl Tags {
    fn of(request: &HttpRequest, name: HeaderName) -> Self {
        Self(request.headers().get_all(name).map(|tags| String::from_utf8_lossy(tags.as_bytes()).into()).collect())
    }

    pub fn if_match(request: &HttpRequest) -> Self {
        Self::of(request, header::IF_MATCH)
    }

    fn name(&self, etag: &str, compared: fn(&str) -> &str) -> bool {
        self.0.iter().flat_map(|tags| tags.split(',')).any(|tag| tag.trim() == "*" || compared(tag) == hash_in(etag))
    }

    /// As a condition on a thing whose GET gives `Body`. Something that does not exist matches nothing.
    pub fn on<Body: From<T> + Serialize, T: Clone>(&self) -> impl Fn(Option<&T>) -> Result<(), Refusal> {
        move |current| {
            let body = || serde_json::to_vec(&Body::from(current?.clone())).ok();
            if self.0.is_empty() || body().is_some_and(|body| self.name(&of(&body), shared_hash_in)) {
                return Ok(());
            }
            Err(Code::PreconditionFailed
                .because("This has changed since you read it. Read it again and redo your change."))
        }
    }

    /// As `on`, for a request that goes into a batch.
    pub fn owned<Body: From<T> + Serialize + 'static, T: Clone + 'static>(&self) -> OwnedPrecondition<T> {
        let tags = self.clone();
        Box::new(move |current| tags.on::<Body, T>()(current))
    }
}

/// Whether the client already has this version.
pub fn is_known(request: &HttpRequest, etag: &str) -> bool {
    Tags::of(request, header::IF_NONE_MATCH).name(etag, hash_in)
}
