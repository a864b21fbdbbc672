//! Batches of optimistic writes, with group commit.

use crate::{
    service::{
        Db, Error, Result,
        economy::gift::GiftOrSpending,
        idempotency::{self, IdempotentRequest, Responded, Response},
        quest::{claim::ClaimQuest, lifecycle::QuestStep, take::Take, tasks::ReportProgress},
        use_case::{UseCase, catch_panic, load_all},
        write::{Decision, optimistic},
    },
    store::{self, apply::GroupCommit},
};

/// So many events and tallies are about as much work as a whole batch of plain writes.
const LARGE_WRITE: usize = 32;

pub struct WriteJob<U: UseCase> {
    pub request: U,
    /// Runs before the commit, since the response to an idempotent request is stored with its changes.
    pub render: Render<U::Output>,
}

type Render<T> = Box<dyn Fn(T) -> Result<Decision<Response>> + Send>;

use_cases! {
    /// The writes that can be batched.
    Write of WriteJob { Take, ClaimQuest, QuestStep, ReportProgress, GiftOrSpending }
}

pub struct PendingWrite {
    pub write: Write,
    pub idempotent: Option<IdempotentRequest>,
}

pub struct WriteResult {
    pub outcome: Outcome,
    /// Whether it was very large, overlapped another, or was in a commit that failed.
    pub may_delay_others: bool,
}

pub enum Outcome {
    Done(Result<Response>),
    /// Nothing of it was written. Alone, it can wait for a lock, retry, or replay its stored response.
    RetryAlone(Box<PendingWrite>),
}

impl PendingWrite {
    pub fn run_alone(&self, db: &mut Db) -> Result<Responded> {
        let decide = |db: &mut Db| {
            decide_all(db, &[&self.write]).pop().ok_or_else(|| Error::internal("a write was not decided"))?
        };
        match &self.idempotent {
            Some(request) => idempotency::optimistic_once(db, request, decide),
            None => optimistic(db, decide).map(Responded::First),
        }
    }
}

/// Loads and decides the writes, commits those that do not conflict in one `apply`, and calls `respond` for each.
/// It fails only if the connection was lost.
pub fn run<Client>(
    db: &mut Db,
    writes: Vec<(PendingWrite, Client)>,
    respond: impl Fn(Client, WriteResult),
) -> Result<()> {
    let decisions = decide_all(db, &Vec::from_iter(writes.iter().map(|(pending, _)| &pending.write)));
    let mut decided = Vec::new();
    let mut connection = Ok(());
    for ((pending, client), decision) in writes.into_iter().zip(decisions) {
        match decision {
            Ok(decision) => decided.push((decision, pending, client)),
            // With an idempotency key, a refusal may only mean that the first attempt succeeded.
            Err(refusal @ Error::Refused(_)) if pending.idempotent.is_none() => {
                respond(client, WriteResult { outcome: Outcome::Done(Err(refusal)), may_delay_others: false });
            }
            Err(error) => {
                respond(
                    client,
                    WriteResult { outcome: Outcome::RetryAlone(Box::new(pending)), may_delay_others: false },
                );
                if matches!(error, Error::Unavailable(_)) {
                    connection = Err(error);
                }
            }
        }
    }
    if decided.is_empty() { connection } else { commit(db, decided, respond) }
}

/// Gives one entry for each write, in order, so that of two who want one quest the earlier gets it.
fn decide_all(db: &mut Db, writes: &[&Write]) -> Vec<Result<Decision<Response>>> {
    let mut takes = Vec::new();
    let mut claims = Vec::new();
    let mut steps = Vec::new();
    let mut reports = Vec::new();
    let mut transfers = Vec::new();
    for (index, write) in writes.iter().enumerate() {
        match write {
            Write::Take(job) => takes.push((index, &**job)),
            Write::ClaimQuest(job) => claims.push((index, &**job)),
            Write::QuestStep(job) => steps.push((index, &**job)),
            Write::ReportProgress(job) => reports.push((index, &**job)),
            Write::GiftOrSpending(job) => transfers.push((index, &**job)),
        }
    }
    let by_use_case =
        [decide(db, &takes), decide(db, &claims), decide(db, &steps), decide(db, &reports), decide(db, &transfers)];
    let mut decisions = Vec::from_iter(by_use_case.into_iter().flatten());
    decisions.sort_by_key(|(index, _)| *index);
    decisions.into_iter().map(|(_, decision)| decision).collect()
}

fn decide<U: UseCase>(db: &mut Db, jobs: &[(usize, &WriteJob<U>)]) -> Vec<(usize, Result<Decision<Response>>)> {
    let loaded = load_all(db, &Vec::from_iter(jobs.iter().map(|(_, job)| &job.request)));
    let decided = jobs.iter().zip(loaded).map(|((index, WriteJob { request, render }), loaded)| {
        (*index, catch_panic(|| render(request.follow_up(db, request.decide(loaded?)?)?)))
    });
    decided.collect()
}

fn commit<Client>(
    db: &mut Db,
    decided: Vec<(Decision<Response>, PendingWrite, Client)>,
    respond: impl Fn(Client, WriteResult),
) -> Result<()> {
    let mut batch = GroupCommit::default();
    let included = Vec::from_iter(decided.iter().map(|(decision, pending, _)| {
        let response = pending.idempotent.as_ref().and_then(|request| request.to_store(&decision.output));
        batch.admit(decision.change(response))
    }));
    let written = batch.apply(db);

    for ((decision, pending, client), was_included) in decided.into_iter().zip(included) {
        let is_large = decision.changes.events.len() + decision.changes.tallies.len() > LARGE_WRITE;
        let outcome = match &written {
            Ok(()) if was_included => Outcome::Done(Ok(decision.output)),
            // It may have been committed, so it must not be retried.
            Err(store::Error::Unavailable(cause)) if was_included => {
                Outcome::Done(Err(Error::Unavailable(cause.clone())))
            }
            _ => Outcome::RetryAlone(Box::new(pending)),
        };
        respond(client, WriteResult { outcome, may_delay_others: is_large || !was_included || written.is_err() });
    }
    match written {
        Err(lost @ store::Error::Unavailable(_)) => Err(lost.into()),
        _ => Ok(()),
    }
}
