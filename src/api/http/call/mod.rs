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
    idempotency::{idempotency_key, replay},
    path,
    problem::Problem,
    references::resolving,
    reply::Reply,
};
use crate::{
    api::{input::NoInput, state::State},
    domain::{error::Code, types::ids::UserId},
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

/// An extractor can answer only by failing.
fn replayed(stored: Reply) -> actix_web::Error {
    InternalError::from_response("replayed", stored.into()).into()
}

/// The stored response to a request whose path names a hunter by an external id that they no longer have.
async fn replay_for_anyone<W: Who, I: Receive>(
    request: &HttpRequest,
    payload: Payload,
    state: &Data<State>,
) -> Option<Reply> {
    idempotency_key(request).ok()??;
    let caller = W::authorize_for_anyone(request, state).await?;
    let (_, body) = I::receive(request, payload, caller.fairness_key()).await.ok()?;
    replay(state, request, &body, &caller).await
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
            let mut who = match W::authorize(&request, &state).await {
                Err(Error::Refused(refusal)) if refusal.code == Code::HunterNotFound => {
                    let stored = replay_for_anyone::<W, I>(&request, payload, &state).await;
                    return Err(replayed(stored.ok_or_else(|| Problem::from(Error::Refused(refusal)))?));
                }
                who => who.map_err(Problem::from)?,
            };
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
            let read = || {
                let path = path::check_external_ids(&request);
                let input = I::parse(&raw, &request, who.input_rules());
                path.map_err(Problem::from).and(input)
            };
            match resolving(&request, &state, who.caller(), read).await.map_err(Problem::from)? {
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
                    // The first attempt may have met an earlier rulebook, or an external id that has since changed.
                    Err(replayed(replay(&state, &request, &body, &who).await.ok_or(problem)?))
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
        path::id_at(&self.request, segment, kind)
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
