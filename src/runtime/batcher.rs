//! Collects a guild's short requests into batches, each of which uses one connection.
//!
//! No request waits for others to arrive: if a worker is free, it runs at once, alone. A batch forms only while all the
//! guild's workers are busy.

use std::{
    collections::{HashMap, VecDeque},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
};

use parking_lot::Mutex;
use tokio::{runtime::Handle, sync::oneshot};

use super::database::{Database, within_deadline};
use crate::service::{
    Db, Error, Result,
    batch::{
        read::{self, Read, ReadJob},
        write::{self, PendingWrite, WriteResult},
    },
    fairness::{FairnessKey, Member},
    idempotency::Responded,
    use_case::UseCase,
};

const MAX_BATCH: usize = 32;
/// A guild's queue is first come, first served. A request that finds it this long, or whose sender already has a whole
/// batch in it, runs alone through the fair queue instead.
const MAX_QUEUED: usize = 256;

/// Reads have their own queues, so that none waits for a commit.
pub struct Batcher {
    reads: Arc<Queues<Read>>,
    writes: Arc<Queues<(PendingWrite, oneshot::Sender<WriteResult>)>>,
    database: Arc<Database>,
    /// The server's own, since an actix worker's runtime ends with its last connection.
    runtime: Handle,
}

/// A read, and the channel for its result.
pub struct PendingRead<T> {
    read: Read,
    result: oneshot::Receiver<Result<T>>,
}

impl<T: Send + 'static> PendingRead<T> {
    /// `render` runs on the batch's thread.
    pub fn new<U: UseCase>(request: U, render: impl FnOnce(U::Output) -> Result<T> + Send + 'static) -> Self
    where
        Read: From<ReadJob<U>>,
    {
        let (sender, result) = oneshot::channel();
        let respond = Box::new(move |output: Result<U::Output>| drop(sender.send(output.and_then(render))));
        Self { read: ReadJob { request, respond }.into(), result }
    }
}

impl Batcher {
    pub fn new(database: Arc<Database>) -> Self {
        // At least two, so that one batch forms while another commits. More than the cores only makes batches smaller.
        let workers = std::thread::available_parallelism().map_or(1, usize::from).max(2);
        let writes = Queues::new(workers, |db, writes| {
            write::run(db, writes, |client: oneshot::Sender<WriteResult>, result| drop(client.send(result)))
        });
        Self { reads: Queues::new(workers, read::run), writes, database, runtime: Handle::current() }
    }

    pub fn waiting(&self) -> usize {
        self.reads.waiting() + self.writes.waiting()
    }

    pub async fn read<T>(&self, key: FairnessKey, PendingRead { read, result }: PendingRead<T>) -> Result<T> {
        if self.reads.is_full(key) {
            self.database.run(key, move |db| read::run(db, vec![read])).await?;
            return result.await.map_err(Error::internal)?;
        }
        within_deadline(self.submit(&self.reads, key, read, result)).await?
    }

    pub async fn write(&self, key: FairnessKey, mut pending: PendingWrite) -> Result<Responded> {
        within_deadline(async {
            if !self.writes.is_full(key) {
                let (client, result) = oneshot::channel();
                match self.submit(&self.writes, key, (pending, client), result).await? {
                    WriteResult::Done(response) => return response.map(Responded::First),
                    WriteResult::RetryAlone(unwritten) => pending = *unwritten,
                }
            }
            self.database.run(key, move |db| pending.run_alone(db)).await
        })
        .await
    }

    /// Queues a job, and waits for what it sends to `result`.
    async fn submit<Job: Send + 'static, T>(
        &self,
        queues: &Arc<Queues<Job>>,
        key: FairnessKey,
        job: Job,
        result: oneshot::Receiver<T>,
    ) -> Result<T> {
        let (fail, mut failure) = oneshot::channel();
        if queues.enqueue(key.of_batch(), Entry { member: key.member, job, fail }) {
            self.runtime.spawn(queues.clone().work(self.database.clone(), key.of_batch()));
        }
        result.await.map_err(|_| failure.try_recv().unwrap_or_else(|_| Error::internal("a batched request panicked")))
    }
}

/// One queue for each guild and epoch.
struct Queues<Job> {
    /// How many batches of one guild may run at once.
    max_workers: usize,
    run_batch: RunBatch<Job>,
    by_key: Mutex<HashMap<FairnessKey, Queue<Job>>>,
}

/// Responds to every job. It fails only if the connection was lost.
type RunBatch<Job> = fn(&mut Db, Vec<Job>) -> Result<()>;

struct Queue<Job> {
    workers: usize,
    waiting: VecDeque<Entry<Job>>,
}

struct Entry<Job> {
    member: Member,
    job: Job,
    /// Tells why the job was dropped without being run. It is closed once the client has stopped waiting.
    fail: oneshot::Sender<Error>,
}

impl<Job: Send + 'static> Queues<Job> {
    fn new(max_workers: usize, run_batch: RunBatch<Job>) -> Arc<Self> {
        Arc::new(Self { max_workers, run_batch, by_key: Mutex::default() })
    }

    /// A worker that waits for a connection is counted by the fair queue, and stands for one of these.
    fn waiting(&self) -> usize {
        self.by_key.lock().values().map(|queue| queue.waiting.len().saturating_sub(queue.workers)).sum()
    }

    fn is_full(&self, key: FairnessKey) -> bool {
        self.by_key.lock().get(&key.of_batch()).is_some_and(|Queue { waiting, .. }| {
            let own = waiting.iter().filter(|entry| entry.member == key.member);
            waiting.len() >= MAX_QUEUED || own.count() >= MAX_BATCH
        })
    }

    /// Whether a new worker must be started.
    fn enqueue(&self, key: FairnessKey, entry: Entry<Job>) -> bool {
        let mut queues = self.by_key.lock();
        let queue = queues.entry(key).or_insert_with(|| Queue { workers: 0, waiting: VecDeque::new() });
        queue.waiting.push_back(entry);
        let needs_worker = queue.workers < self.max_workers;
        queue.workers += usize::from(needs_worker);
        needs_worker
    }

    fn next_batch(&self, key: FairnessKey) -> Vec<Entry<Job>> {
        let take = |queue: &mut Queue<Job>| queue.waiting.drain(..queue.waiting.len().min(MAX_BATCH)).collect();
        self.by_key.lock().get_mut(&key).map(take).unwrap_or_default()
    }

    /// Whether the queue is empty, in which case it now has one worker fewer.
    fn stop_worker_if_idle(&self, key: FairnessKey) -> bool {
        let mut queues = self.by_key.lock();
        let Some(queue) = queues.get_mut(&key).filter(|queue| queue.waiting.is_empty()) else { return false };
        queue.workers -= 1;
        if queue.workers == 0 {
            queues.remove(&key);
        }
        true
    }

    /// A worker. It goes through the fair queue for each batch, so that a busy guild keeps no other waiting.
    async fn work(self: Arc<Self>, database: Arc<Database>, key: FairnessKey) {
        loop {
            let began = Arc::new(AtomicBool::new(false));
            let batch = {
                let queues = self.clone();
                let began = began.clone();
                move |db: &mut Db| {
                    began.store(true, Ordering::Relaxed);
                    let wanted = queues.next_batch(key).into_iter().filter(|entry| !entry.fail.is_closed());
                    (queues.run_batch)(db, wanted.map(|entry| entry.job).collect())
                }
            };
            if let Err(error) = database.run(key, batch).await
                && !began.load(Ordering::Relaxed)
            {
                self.fail_next_batch(key, &error);
            }
            if self.stop_worker_if_idle(key) {
                return;
            }
        }
    }

    /// For a batch that got no connection.
    fn fail_next_batch(&self, key: FairnessKey, error: &Error) {
        for Entry { job, fail, .. } in self.next_batch(key) {
            let _client_left = fail.send(match error {
                Error::Unavailable(cause) => Error::Unavailable(cause.clone()),
                Error::MustReauthorize => Error::MustReauthorize,
                _ => Error::Busy,
            });
            // This wakes the client, so the error must be sent first.
            drop(job);
        }
    }
}
