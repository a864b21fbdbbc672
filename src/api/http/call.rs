//! The one extractor of every API handler: who calls, with what input. It checks them in that order.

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
    ApiResult, Reply,
    authenticate::{self, Who},
    body::Receive,
    etag::Tags,
    idempotency::repeatable,
    problem::Problem,
};
use crate::{
    api::{input::NoInput, state::State},
    domain::{
        error::Code,
        guild::rulebook::{CLASSIC, Rules},
        types::{
            ids::{GuildId, UserId},
            value::MAX_SAFE_INTEGER,
        },
    },
    runtime::batcher,
    service::{
        Db, Error, Result,
        auth::access::Caller,
        batch::{Play, Played},
        context::AppContext,
        fairness::FairnessKey,
        idempotency::{self, Repeatable},
        quest::expiry,
        write::{self, Decision},
    },
};

/// How often a request is judged, if the rulebook keeps changing under it.
const JUDGEMENTS: usize = 3;

/// A slow body or a queue must not carry a request past the loss of its rights, so after this it is admitted again.
const ADMISSION_LASTS: Duration = Duration::from_millis(250);

pub struct Call<W, I: Receive = NoInput> {
    pub who: W,
    pub fairness_key: FairnessKey,
    pub input: I,
    pub request: HttpRequest,
    pub state: Data<State>,
    raw: I::Raw,
    body: Bytes,
    manner: Manner,
    admitted: Instant,
}

#[derive(Default, Clone, Copy)]
struct Manner {
    not_idempotent: bool,
    without_deadline: bool,
    batched: bool,
}

fn rules_of(who: &impl Who) -> &Rules {
    who.caller().map_or(&CLASSIC, Caller::rules)
}

impl<W: Who, I: Receive> FromRequest for Call<W, I> {
    type Error = actix_web::Error;
    type Future = LocalBoxFuture<'static, actix_web::Result<Self>>;

    fn from_request(request: &HttpRequest, payload: &mut Payload) -> Self::Future {
        let (request, payload) = (request.clone(), payload.take());
        Box::pin(async move {
            let state = State::of(&request).map_err(Problem::from)?.clone();
            let (mut admitted, mut who) = (Instant::now(), W::admit(&request, &state).await.map_err(Problem::from)?);
            // A path that names nothing is 404, whatever is sent to it.
            if let Some(id) = request.match_info().get("id").filter(|id| *id != "me" && !authenticate::is_external(id))
            {
                parse_id::<i64>("thing", id).map_err(Problem::from)?;
            }
            let fairness_key = who.fairness_key_of(&request, &state);
            let (raw, body) = I::receive(&request, payload, fairness_key).await?;
            if admitted.elapsed() > ADMISSION_LASTS {
                (admitted, who) = (Instant::now(), W::admit(&request, &state).await.map_err(Problem::from)?);
            }
            match I::judge(&raw, &request, rules_of(&who)) {
                Ok(input) => Ok(Self {
                    who,
                    fairness_key,
                    input,
                    request,
                    state,
                    raw,
                    body,
                    manner: Manner::default(),
                    admitted,
                }),
                Err(problem) => {
                    who.confirm(&state).await.map_err(Problem::from)?;
                    let kept = kept_answer(&state, &request, &body, &who).await.ok_or(problem)?;
                    Err(InternalError::from_response("replayed", kept.into()).into())
                }
            }
        })
    }
}

/// An input that is bad now may have been good at the first try, under an earlier rulebook.
async fn kept_answer(state: &State, request: &HttpRequest, body: &[u8], who: &impl Who) -> Option<Reply> {
    let (fairness_key, request) =
        (who.fairness_key_of(request, state), repeatable(state, request, body, who).await.ok()??);
    Some(
        idempotency::Delivery::Replayed(
            state.with_db(fairness_key, move |db| idempotency::kept_answer(db, &request)).await.ok()??,
        )
        .into(),
    )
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
            (Self::Play(decide), None) => write::optimistic(db, decide),
            (Self::Run(work), Some(request)) => {
                idempotency::write_once(db, request, |db| Ok(work(db)?.answer)).map(Reply::from)
            }
            (Self::Play(decide), Some(request)) => {
                idempotency::play_once(db, request, |db| decide(db)?.answered(|reply| Ok(reply.answer)))
                    .map(Reply::from)
            }
        }
    }

    async fn dispatch(
        self,
        state: &Data<State>,
        fairness_key: FairnessKey,
        guild: Option<GuildId>,
        once: Option<Repeatable>,
        manner: Manner,
    ) -> Result<Reply> {
        match (self, guild) {
            (Self::Play(decide), Some(guild)) if !manner.without_deadline => {
                let played = async {
                    match batcher::play(state, guild, fairness_key, Play { decide, once }).await? {
                        Played::Done(reply) => reply,
                        Played::Left(Play { decide, once }) => {
                            state.with_db(fairness_key, Self::Play(decide).job(state, once)).await
                        }
                    }
                };
                State::in_time(played).await
            }
            (work, Some(guild)) if manner.batched => {
                batcher::read(state, guild, fairness_key, work.job(state, once)).await
            }
            (work, _) if manner.without_deadline => state.with_db_patiently(fairness_key, work.job(state, once)).await,
            (work, _) => state.with_db(fairness_key, work.job(state, once)).await,
        }
    }

    fn job(self, state: &State, once: Option<Repeatable>) -> impl FnOnce(&mut Db) -> Result<Reply> + use<> {
        let context = state.context.clone();
        move |db| match self.carry_out(db, once.as_ref()) {
            Err(Error::RulesChanged) => context.auth_cache.refresh(db).and(Err(Error::RulesChanged)),
            reply => reply,
        }
    }
}

impl<W: Who, I: Receive> Call<W, I> {
    /// The path's `{id}`, which names a thing of this kind.
    pub fn id<Id: From<i64>>(&self, kind: &str) -> Result<Id> {
        self.id_at("id", kind)
    }

    pub fn id_at<Id: From<i64>>(&self, segment: &str, kind: &str) -> Result<Id> {
        parse_id(kind, self.request.match_info().query(segment))
    }

    /// The hunter whom the path's `{id}` names.
    pub async fn hunter(&self) -> Result<UserId>
    where
        W: std::ops::Deref<Target = Caller>,
    {
        authenticate::hunter_in_path(&self.request, "id", &self.state, &self.who).await
    }

    /// The hunter whom the path's `{hunter_id}` names.
    pub async fn further_hunter(&self) -> Result<UserId> {
        let caller = self.who.caller().ok_or_else(|| Error::internal("a stranger names no hunter"))?;
        authenticate::hunter_in_path(&self.request, "hunter_id", &self.state, caller).await
    }

    pub fn context(&self) -> Arc<AppContext> {
        self.state.context.clone()
    }

    pub fn if_match(&self) -> Tags {
        Tags::if_match(&self.request)
    }

    /// Ignores `Idempotency-Key`: the answer holds a secret, or nothing is changed.
    pub fn not_idempotent(mut self) -> Self {
        self.manner.not_idempotent = true;
        self
    }

    /// Lifts the deadline, for work that grows with the guild.
    pub fn without_deadline(mut self) -> Self {
        self.manner.without_deadline = true;
        self
    }

    /// Shares its turn and its queries with others that wait. Only for a read that is short in any guild.
    pub fn batched(mut self) -> Self {
        self.manner.batched = true;
        self
    }

    /// Runs a use case, at most once for an `Idempotency-Key`. It may be tried more than once.
    pub async fn run(self, work: impl Fn(&mut Db, &W, &I) -> Result<Reply> + Send + Sync + 'static) -> ApiResult {
        let work = Arc::new(work);
        self.hand_in(&|who, input| {
            let work = work.clone();
            Work::Run(Box::new(move |db| work(db, &who, &input)))
        })
        .await
    }

    /// As `run`, for a use case that gives a decision.
    pub async fn play(
        self,
        decide: impl Fn(&mut Db, &W, &I) -> Result<Decision<Reply>> + Send + Sync + 'static,
    ) -> ApiResult {
        let decide = Arc::new(decide);
        self.hand_in(&|who, input| {
            let decide = decide.clone();
            Work::Play(Box::new(move |db| decide(db, &who, &input)))
        })
        .await
    }

    async fn hand_in(self, work: &dyn Fn(W, I) -> Work) -> ApiResult {
        let Self { who, input, request, state, raw, body, manner, admitted, .. } = self;
        let mut judged = Some((who, input)).filter(|_| admitted.elapsed() <= ADMISSION_LASTS);
        let mut has_cleared_the_way = false;
        for _ in 0..JUDGEMENTS {
            let (who, input) = match judged.take() {
                Some(judged) => judged,
                None => {
                    let who = W::admit(&request, &state).await?;
                    let input = I::judge(&raw, &request, rules_of(&who))?;
                    (who, input)
                }
            };
            let once = if manner.not_idempotent { None } else { repeatable(&state, &request, &body, &who).await? };
            let fairness_key = who.fairness_key_of(&request, &state);
            let (guild, hunter) = (who.caller().map(|caller| caller.guild), who.hunter());
            match work(who, input).dispatch(&state, fairness_key, guild, once, manner).await {
                Err(Error::RulesChanged) => {}
                // The quest in its way may be overdue, or the clock may have expired it just now.
                Err(Error::Refused(refusal))
                    if let Some(guild) = guild
                        && !has_cleared_the_way
                        && expiry::BLOCKED.contains(&refusal.code) =>
                {
                    let named = Vec::from_iter(
                        hunter.into_iter().chain(authenticate::named(request.match_info().query("id")).ok()),
                    );
                    let of_any_party = refusal.code == Code::PartyOnQuest;
                    state
                        .with_db(fairness_key, move |db| expiry::clear_the_way(db, guild, &named, of_any_party))
                        .await?;
                    has_cleared_the_way = true;
                }
                reply => return Ok(reply?.unless_known(&request).into()),
            }
        }
        Err(Error::RulesChanged.into())
    }
}
