//! Runs a call's use case, alone or in a batch, and tries again if the rulebook changed or an overdue quest blocked it.

use std::sync::Arc;

use super::{AUTHORIZATION_LASTS, Call};
use crate::{
    api::{
        http::{ApiResult, Reply, authenticate::Who, body::Receive, idempotency::idempotent_request, path},
        state::State,
    },
    domain::people::hunter::HunterKey,
    runtime::{batcher::PendingRead, database::Access},
    service::{
        Db, Error, Result,
        batch::{
            read::{Read, ReadJob},
            write::{PendingWrite, Write, WriteJob},
        },
        fairness::FairnessKey,
        idempotency::{IdempotentRequest, in_transaction_once},
        quest::expiry::Blocked,
        use_case::UseCase,
        write::Decision,
    },
};

const MAX_ATTEMPTS: usize = 3;

enum Work {
    Alone(Handler),
    Read(PendingRead<Reply>),
    Write(Write),
}

/// Boxed, so that what runs it is compiled once.
type Handler = Box<dyn Fn(&mut Db) -> Result<Reply> + Send>;

impl<W: Who, I: Receive> Call<W, I> {
    /// Runs `work` with a connection of its own. It may be tried several times, but under one `Idempotency-Key` it takes
    /// effect at most once.
    pub async fn run(self, work: impl Fn(&mut Db, &W, &I) -> Result<Reply> + Send + Sync + 'static) -> ApiResult {
        let work = Arc::new(work);
        self.dispatch(&|who, input| {
            let work = work.clone();
            Ok(Work::Alone(Box::new(move |db| work(db, &who, &input))))
        })
        .await
    }

    /// Runs a read in a batch with the guild's other waiting reads.
    pub async fn read<U: UseCase>(
        self,
        request: impl Fn(W, I) -> U,
        render: fn(U::Output) -> Result<Reply>,
    ) -> ApiResult
    where
        Read: From<ReadJob<U>>,
    {
        self.dispatch(&|who, input| Ok(Work::Read(PendingRead::new(request(who, input), render)))).await
    }

    /// Runs an optimistic write in a batch with the guild's other waiting writes.
    pub async fn write<T: 'static, U: UseCase<Output = Decision<T>>>(
        self,
        request: impl Fn(W, I) -> Result<U>,
        render: fn(T) -> Result<Reply>,
    ) -> ApiResult
    where
        Write: From<WriteJob<U>>,
    {
        self.dispatch(&|who, input| {
            let render = Box::new(move |decision: Decision<T>| decision.try_map(|output| Ok(render(output)?.answer)));
            Ok(Work::Write(WriteJob { request: request(who, input)?, render }.into()))
        })
        .await
    }

    async fn dispatch(self, work: &dyn Fn(W, I) -> Result<Work>) -> ApiResult {
        let Self { who, input, request, state, raw, body, authorized_at, is_idempotent, has_deadline, .. } = self;
        let mut extracted = Some((who, input)).filter(|_| authorized_at.elapsed() <= AUTHORIZATION_LASTS);
        let mut was_blocked = false;
        for _ in 0..MAX_ATTEMPTS {
            let (who, input) = match extracted.take() {
                Some(extracted) => extracted,
                None => {
                    let who = W::authorize(&request, &state).await?;
                    let input = I::parse(&raw, &request, who.input_rules())?;
                    (who, input)
                }
            };
            let idempotent =
                if is_idempotent { idempotent_request(&state, &request, &body, &who).await? } else { None };
            let key = who.fairness_key_of(&request, &state);
            let guild = who.caller().map(|caller| caller.guild);
            let hunter = who.hunter();
            match work(who, input)?.run(&state, key, idempotent, has_deadline).await {
                Err(Error::MustReauthorize) => refresh_rules(&state, key).await?,
                Err(Error::Refused(refusal)) if !was_blocked => {
                    let named = hunter.into_iter().chain(path::id_at(&request, "id", "thing").ok().map(HunterKey::Id));
                    let blocked = guild.and_then(|guild| Blocked::of(&refusal, guild, named));
                    let blocked = blocked.ok_or(Error::Refused(refusal))?;
                    state.database.run(key, move |db| blocked.expire_overdue(db)).await?;
                    was_blocked = true;
                }
                reply => return Ok(reply?.unless_known(&request).into()),
            }
        }
        Err(Error::MustReauthorize.into())
    }
}

impl Work {
    async fn run(
        self,
        state: &State,
        key: FairnessKey,
        idempotent: Option<IdempotentRequest>,
        has_deadline: bool,
    ) -> Result<Reply> {
        match self {
            Self::Read(read) => state.batcher.read(key, read).await,
            Self::Write(write) => state.batcher.write(key, PendingWrite { write, idempotent }).await.map(Reply::from),
            Self::Alone(work) => {
                let access = if has_deadline { Access::Request(key) } else { Access::LongRequest(key) };
                let work = move |db: &mut Db| match &idempotent {
                    Some(request) => in_transaction_once(db, request, |db| Ok(work(db)?.answer)).map(Reply::from),
                    None => work(db),
                };
                state.database.run(access, work).await
            }
        }
    }
}

/// So that the next attempt is authorized under the new rulebook, without waiting for the heartbeat.
async fn refresh_rules(state: &State, key: FairnessKey) -> Result<()> {
    let context = state.context.clone();
    match state.database.run(key.in_epoch(None), move |db| context.auth_cache.refresh(db)).await {
        // A new epoch has dropped the cache anyway.
        Err(Error::MustReauthorize) => Ok(()),
        refreshed => refreshed,
    }
}
