//! The one extractor of every API handler: who calls, with what input. It checks them in that order.

use std::sync::Arc;

use actix_web::{
    FromRequest, HttpRequest,
    dev::Payload,
    http::Method,
    web::{Bytes, Data},
};
use futures_util::future::LocalBoxFuture;

use serde_json::Value;
use sha2::{Digest, Sha256};

use super::{Outcome, Reply, body::Receive, etag::Tags, problem::Problem, who::Who};
use crate::{
    api::{input::NoInput, state::State},
    rules::{
        refusal::{Code, FieldError},
        rulebook::STANDARD,
        value::MAX_SAFE_INTEGER,
    },
    service::{
        Db, Error, Result,
        access::Caller,
        hall::Hall,
        password,
        retry::{self, Repeatable},
        secret,
        write::{self, Decision},
    },
};

const IDEMPOTENCY_KEY: &str = "Idempotency-Key";

pub struct Call<W, I = NoInput> {
    pub who: W,
    pub input: I,
    pub request: HttpRequest,
    pub state: Data<State>,
    body: Bytes,
    manner: Manner,
}

#[derive(Default, Clone, Copy)]
struct Manner {
    unrecorded: bool,
    patient: bool,
}

impl<W: Who, I: Receive> FromRequest for Call<W, I> {
    type Error = Problem;
    type Future = LocalBoxFuture<'static, std::result::Result<Self, Problem>>;

    fn from_request(request: &HttpRequest, payload: &mut Payload) -> Self::Future {
        let (request, payload) = (request.clone(), payload.take());
        Box::pin(async move {
            let state = request.app_data::<Data<State>>().cloned().ok_or_else(|| Error::internal("no state"))?;
            let who = W::admit(&request, &state).await?;
            // A path that names nothing is 404, whatever is sent to it.
            if let Some(id) = request.match_info().get("id").filter(|id| *id != "me") {
                parse_id::<i64>("thing", id)?;
            }
            let received = I::receive(&request, payload, who.caller().map_or(&STANDARD, Caller::rules)).await;
            if received.is_err() {
                who.confirm(&state).await?;
            }
            let (input, body) = received?;
            Ok(Self { who, input, request, state, body, manner: Manner::default() })
        })
    }
}

/// An id that is no id names nothing.
pub(super) fn parse_id<Id: From<i64>>(kind: &str, text: &str) -> Result<Id> {
    let id = text.parse().ok().filter(|id| (1..=MAX_SAFE_INTEGER).contains(id) && !text.starts_with('+'));
    id.map(Id::from).ok_or_else(|| {
        Code::NotFound.because(format!("There is no such {kind}: an id is a whole number above 0.")).into()
    })
}

/// Boxed, so that what runs it is compiled once.
type Job<T> = Box<dyn Fn(&mut Db) -> Result<T> + Send>;

enum Work {
    Run(Job<Reply>),
    Play(Job<Decision<Reply>>),
}

impl Work {
    fn carry_out(self, db: &mut Db, request: Option<&Repeatable>) -> Result<Reply> {
        match (self, request) {
            (Self::Run(work), None) => work(db),
            (Self::Play(decide), None) => write::play(db, decide),
            (Self::Run(work), Some(request)) => {
                retry::write_once(db, request, |db| Ok(work(db)?.answer)).map(Reply::from)
            }
            (Self::Play(decide), Some(request)) => {
                retry::play_once(db, request, |db| decide(db)?.answered(|reply| Ok(reply.answer))).map(Reply::from)
            }
        }
    }
}

impl<W: Who, I: Send + 'static> Call<W, I> {
    /// The path's `{id}`, which names a thing of this kind.
    pub fn id<Id: From<i64>>(&self, kind: &str) -> Result<Id> {
        self.id_at("id", kind)
    }

    pub fn id_at<Id: From<i64>>(&self, segment: &str, kind: &str) -> Result<Id> {
        parse_id(kind, self.request.match_info().query(segment))
    }

    pub fn hall(&self) -> Arc<Hall> {
        self.state.hall.clone()
    }

    pub fn if_match(&self) -> Tags {
        Tags::if_match(&self.request)
    }

    pub fn idempotency_key(&self) -> Result<Option<String>> {
        idempotency_key(&self.request)
    }

    /// Ignores `Idempotency-Key`: the answer holds a secret, or nothing is changed.
    pub fn unrecorded(mut self) -> Self {
        self.manner.unrecorded = true;
        self
    }

    /// Lifts the deadline, for work that grows with the guild.
    pub fn patient(mut self) -> Self {
        self.manner.patient = true;
        self
    }

    /// Runs a use case, at most once for an `Idempotency-Key`. It may be tried more than once.
    pub async fn run(self, work: impl Fn(&mut Db, &W, &I) -> Result<Reply> + Send + 'static) -> Outcome {
        self.hand_in(|who, input| Work::Run(Box::new(move |db| work(db, &who, &input)))).await
    }

    /// As `run`, for a use case that gives a decision.
    pub async fn play(self, decide: impl Fn(&mut Db, &W, &I) -> Result<Decision<Reply>> + Send + 'static) -> Outcome {
        self.hand_in(|who, input| Work::Play(Box::new(move |db| decide(db, &who, &input)))).await
    }

    async fn hand_in(self, work: impl FnOnce(W, I) -> Work) -> Outcome {
        let Self { who, input, request, state, body, manner } = self;
        let keyed = request.method() == Method::POST && request.headers().contains_key(IDEMPOTENCY_KEY);
        let sender = who.caller().filter(|_| keyed && !manner.unrecorded).cloned();
        dispatch(&state, &request, &body, sender, manner, work(who, input)).await
    }
}

async fn dispatch(
    state: &State,
    request: &HttpRequest,
    body: &[u8],
    sender: Option<Caller>,
    manner: Manner,
    work: Work,
) -> Outcome {
    let once = match sender {
        Some(sender) => Some(repeatable(state, request, body, &sender).await?),
        None => None,
    };
    let job = move |db: &mut Db| work.carry_out(db, once.as_ref());
    let reply = if manner.patient { state.with_db_patiently(job).await } else { state.with_db(job).await };
    Ok(reply?.unless_known(request).into())
}

fn idempotency_key(request: &HttpRequest) -> Result<Option<String>> {
    let Some(key) = request.headers().get(IDEMPOTENCY_KEY) else { return Ok(None) };
    let key = str::from_utf8(key.as_bytes()).ok().filter(|key| (1..=255).contains(&key.chars().count()));
    Ok(Some(key.ok_or_else(|| FieldError::new(IDEMPOTENCY_KEY, "must be text of 1 to 255 characters"))?.to_owned()))
}

async fn repeatable(state: &State, request: &HttpRequest, body: &[u8], sender: &Caller) -> Result<Repeatable> {
    let key = idempotency_key(request)?.unwrap_or_default();

    // The same JSON is the same request, however it is spaced or ordered.
    let mut json: Option<Value> = serde_json::from_slice(if body.is_empty() { b"{}" } else { body }).ok();
    json.iter_mut().for_each(Value::sort_all_objects);
    let canonical = json.as_ref().map(Value::to_string);
    let acting = sender.own_hunter().map_or(0, |hunter| hunter.0);
    let digest = Sha256::new()
        .chain_update(format!("{}?{}\n{acting}\n", request.path(), request.query_string()))
        .chain_update(canonical.as_ref().map_or(body, String::as_bytes))
        .finalize();

    let fingerprint = if json.is_some_and(|json| json.get("password").is_some_and(Value::is_string)) {
        let salt = secret::hash(&key);
        state.hash(move || password::stretch(&digest, &salt)).await?
    } else {
        digest.to_vec()
    };
    Ok(retry::repeatable(sender, key, fingerprint))
}
