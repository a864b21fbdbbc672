//! The one extractor of every API handler. It authorizes the caller, and then parses the input.

mod dispatch;

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use actix_web::{
    FromRequest, HttpRequest,
    dev::Payload,
    error::InternalError,
    web::{Bytes, Data},
};
use futures_util::future::LocalBoxFuture;

use super::{
    authenticate::{self, Who},
    body::Receive,
    etag::Tags,
    idempotency::replay,
    path,
    problem::Problem,
};
use crate::{
    api::{input::NoInput, state::State},
    domain::types::ids::UserId,
    service::{Error, Result, context::AppContext, fairness::FairnessKey},
};

/// A slow body or a queue must not carry a request past the loss of its rights, so after this it is authorized again.
const AUTHORIZATION_LASTS: Duration = Duration::from_millis(250);

pub struct Call<W, I: Receive = NoInput> {
    pub who: W,
    pub fairness_key: FairnessKey,
    pub input: I,
    pub request: HttpRequest,
    pub state: Data<State>,
    /// Kept to parse the input again if the rulebook changes.
    raw: I::Raw,
    /// The bytes by which a retry is recognised.
    body: Bytes,
    authorized_at: Instant,
    is_idempotent: bool,
    has_deadline: bool,
}

impl<W: Who, I: Receive> FromRequest for Call<W, I> {
    type Error = actix_web::Error;
    type Future = LocalBoxFuture<'static, actix_web::Result<Self>>;

    fn from_request(request: &HttpRequest, payload: &mut Payload) -> Self::Future {
        let request = request.clone();
        let payload = payload.take();
        Box::pin(async move {
            let state = State::of(&request).map_err(Problem::from)?.clone();
            let mut authorized_at = Instant::now();
            let mut who = W::authorize(&request, &state).await.map_err(Problem::from)?;
            // A path that names nothing is 404, whatever is sent to it.
            if let Some(id) = request.match_info().get("id").filter(|id| *id != "me" && !path::is_external(id)) {
                path::parse_id::<i64>("thing", id).map_err(Problem::from)?;
            }
            let fairness_key = who.fairness_key_of(&request, &state);
            let (raw, body) = I::receive(&request, payload, fairness_key).await?;
            if authorized_at.elapsed() > AUTHORIZATION_LASTS {
                authorized_at = Instant::now();
                who = W::authorize(&request, &state).await.map_err(Problem::from)?;
            }
            match I::parse(&raw, &request, who.input_rules()) {
                Ok(input) => Ok(Self {
                    who,
                    fairness_key,
                    input,
                    request,
                    state,
                    raw,
                    body,
                    authorized_at,
                    is_idempotent: true,
                    has_deadline: true,
                }),
                Err(problem) => {
                    who.confirm(&state).await.map_err(Problem::from)?;
                    // An input that is invalid now may have been valid at the first attempt, under an earlier rulebook.
                    let stored = replay(&state, &request, &body, &who).await.ok_or(problem)?;
                    Err(InternalError::from_response("replayed", stored.into()).into())
                }
            }
        })
    }
}

impl<W: Who, I: Receive> Call<W, I> {
    /// The path's `{id}`, which names a thing of this kind.
    pub fn id<Id: From<i64>>(&self, kind: &str) -> Result<Id> {
        self.id_at("id", kind)
    }

    pub fn id_at<Id: From<i64>>(&self, segment: &str, kind: &str) -> Result<Id> {
        path::parse_id(kind, self.request.match_info().query(segment))
    }

    /// The hunter whom the path's `{id}` names.
    pub async fn hunter(&self) -> Result<UserId> {
        self.hunter_at("id").await
    }

    /// The hunter whom the path's `{hunter_id}` names.
    pub async fn second_hunter(&self) -> Result<UserId> {
        self.hunter_at("hunter_id").await
    }

    async fn hunter_at(&self, name: &str) -> Result<UserId> {
        let caller = self.who.caller().ok_or_else(|| Error::internal("an anonymous request names no hunter"))?;
        authenticate::hunter_in_path(&self.request, name, &self.state, caller).await
    }

    pub fn context(&self) -> Arc<AppContext> {
        self.state.context.clone()
    }

    pub fn if_match(&self) -> Tags {
        Tags::if_match(&self.request)
    }

    /// Ignores `Idempotency-Key`, because the response holds a secret or nothing is changed.
    pub fn not_idempotent(self) -> Self {
        Self { is_idempotent: false, ..self }
    }

    /// Lifts the deadline of `run`, for work that grows with the guild.
    pub fn without_deadline(self) -> Self {
        Self { has_deadline: false, ..self }
    }
}
