//! The queues in which batches form, and their workers.
//!
//! No request waits for others to arrive: in an idle queue it runs at once, alone. A batch forms only while another runs.

use std::{
    collections::{HashMap, VecDeque},
    pin::pin,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use parking_lot::Mutex;
use tokio::{runtime::Handle, sync::oneshot, time::timeout};

use crate::{
    runtime::database::Database,
    service::{
        Db, Error, Result,
        fairness::{FairnessKey, Group},
    },
};

pub const MAX_BATCH: usize = 32;
/// A queue is first come, first served. A request that finds it this long, or whose sender already has a whole batch in
/// it, goes elsewhere.
const MAX_QUEUED: usize = 256;

/// When a batch starts beside the one that is running: as soon as either holds. Each batch has a fixed cost, so
/// starting at once would serve fewer.
#[derive(Clone, Copy)]
pub struct Overlap {
    /// So many requests wait.
    pub waiting: usize,
    /// The running batch has taken this long.
    pub slow_after: Duration,
}

/// A queue's key is the one under which its batches wait in the fair queue.
pub struct Queues<Job> {
    /// How many batches of one queue may run at once.
    max_workers: usize,
    overlap: Overlap,
    run_batch: RunBatch<Job>,
    by_key: Mutex<HashMap<FairnessKey, Queue<Job>>>,
    database: Arc<Database>,
    /// The server's own, since an actix worker's runtime ends with its last connection.
    runtime: Handle,
}

/// Responds to every job. It fails only if the connection was lost.
type RunBatch<Job> = fn(&mut Db, Vec<Job>) -> Result<()>;

struct Queue<Job> {
    workers: usize,
    /// Those of the workers that have yet to take their batch.
    starting: usize,
    /// Those whose batch is slow.
    slow: usize,
    waiting: VecDeque<Entry<Job>>,
}

struct Entry<Job> {
    sender: FairnessKey,
    job: Job,
    /// Tells why the job was dropped without being run. It is closed once the client has stopped waiting.
    fail: oneshot::Sender<Error>,
}

impl<Job: Send + 'static> Queues<Job> {
    pub fn new(database: Arc<Database>, overlap: Overlap, run_batch: RunBatch<Job>) -> Arc<Self> {
        // At least two, so that one batch is read and decided while another commits.
        let max_workers = std::thread::available_parallelism().map_or(1, usize::from).max(2);
        let runtime = Handle::current();
        Arc::new(Self { max_workers, overlap, run_batch, by_key: Mutex::default(), database, runtime })
    }

    /// A worker that waits for a connection is counted by the fair queue, and stands for one of these.
    pub fn waiting(&self) -> usize {
        self.by_key.lock().values().map(|queue| queue.waiting.len().saturating_sub(queue.starting)).sum()
    }

    pub fn is_in_use(&self, key: FairnessKey) -> bool {
        self.by_key.lock().contains_key(&key)
    }

    pub fn waiting_of(&self, key: FairnessKey, guild: Group) -> usize {
        let count = |queue: &Queue<Job>| queue.waiting.iter().filter(|entry| entry.sender.group == guild).count();
        self.by_key.lock().get(&key).map_or(0, count)
    }

    pub fn has_room(&self, key: FairnessKey, sender: FairnessKey) -> bool {
        self.by_key.lock().get(&key).is_none_or(|Queue { waiting, .. }| {
            waiting.len() < MAX_QUEUED && waiting.iter().filter(|entry| entry.sender == sender).count() < MAX_BATCH
        })
    }

    /// Queues a job, and waits for what it sends to `result`.
    pub async fn submit<T>(
        self: &Arc<Self>,
        key: FairnessKey,
        sender: FairnessKey,
        job: Job,
        result: oneshot::Receiver<T>,
    ) -> Result<T> {
        let (fail, mut failure) = oneshot::channel();
        if self.enqueue(key, Entry { sender, job, fail }) {
            self.start_worker(key);
        }
        result.await.map_err(|_| failure.try_recv().unwrap_or_else(|_| Error::internal("a batched request panicked")))
    }

    /// Whether a new worker must be started.
    fn enqueue(&self, key: FairnessKey, entry: Entry<Job>) -> bool {
        let mut queues = self.by_key.lock();
        let queue =
            queues.entry(key).or_insert_with(|| Queue { workers: 0, starting: 0, slow: 0, waiting: VecDeque::new() });
        queue.waiting.push_back(entry);
        self.add_worker_if_needed(queue)
    }

    fn add_worker_if_needed(&self, queue: &mut Queue<Job>) -> bool {
        let unclaimed = queue.waiting.len().saturating_sub(queue.starting * MAX_BATCH);
        let least = if queue.workers == queue.slow { 1 } else { self.overlap.waiting };
        let is_needed = queue.workers < self.max_workers && unclaimed >= least;
        queue.workers += usize::from(is_needed);
        queue.starting += usize::from(is_needed);
        is_needed
    }

    /// A worker takes its batch once: in its job, or itself if that never began. A job that begins later finds nothing.
    fn next_batch(&self, key: FairnessKey, is_taken: &AtomicBool) -> Vec<Entry<Job>> {
        let mut queues = self.by_key.lock();
        let Some(queue) = queues.get_mut(&key).filter(|_| !is_taken.swap(true, Ordering::Relaxed)) else {
            return Vec::new();
        };
        queue.starting -= 1;
        queue.waiting.drain(..queue.waiting.len().min(MAX_BATCH)).collect()
    }

    /// Whether a new worker must be started.
    fn note_slow_batch(&self, key: FairnessKey) -> bool {
        self.by_key.lock().get_mut(&key).is_some_and(|queue| {
            queue.slow += 1;
            self.add_worker_if_needed(queue)
        })
    }

    /// For a worker that has finished a batch.
    fn goes_on(&self, key: FairnessKey, was_slow: bool) -> bool {
        let mut queues = self.by_key.lock();
        let Some(queue) = queues.get_mut(&key) else { return false };
        queue.workers -= 1;
        queue.slow -= usize::from(was_slow);
        let goes_on = self.add_worker_if_needed(queue);
        if queue.workers == 0 {
            queues.remove(&key);
        }
        goes_on
    }

    fn start_worker(self: &Arc<Self>, key: FairnessKey) {
        self.runtime.spawn(self.clone().work(key));
    }

    /// A worker. It goes through the fair queue for each batch, so that a busy guild keeps no other waiting.
    async fn work(self: Arc<Self>, key: FairnessKey) {
        loop {
            let is_taken = Arc::new(AtomicBool::new(false));
            let batch = {
                let queues = self.clone();
                let is_taken = is_taken.clone();
                move |db: &mut Db| {
                    let wanted = queues.next_batch(key, &is_taken).into_iter().filter(|entry| !entry.fail.is_closed());
                    (queues.run_batch)(db, wanted.map(|entry| entry.job).collect())
                }
            };
            let mut running = pin!(self.database.run(key, batch));
            let (result, was_slow) = match timeout(self.overlap.slow_after, &mut running).await {
                Ok(result) => (result, false),
                Err(_) => {
                    if self.note_slow_batch(key) {
                        self.start_worker(key);
                    }
                    (running.await, true)
                }
            };
            if let Err(error) = result {
                Self::fail(self.next_batch(key, &is_taken), &error);
            }
            if !self.goes_on(key, was_slow) {
                return;
            }
        }
    }

    /// For a batch that got no connection.
    fn fail(batch: Vec<Entry<Job>>, error: &Error) {
        for Entry { job, fail, .. } in batch {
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
