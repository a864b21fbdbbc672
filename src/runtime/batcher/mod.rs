//! Collects short requests into batches, each of which uses one connection.
//!
//! Reads are batched by guild. Writes of quiet guilds share one queue, so that they share a commit too. A guild that is
//! busy, or may just have delayed a batch, has its own.

mod queues;

use std::{
    collections::HashMap,
    sync::Arc,
    time::{Duration, Instant},
};

use parking_lot::Mutex;
use tokio::sync::oneshot;

use self::queues::{MAX_BATCH, Overlap, Queues};
use super::database::{Database, within_deadline};
use crate::service::{
    Error, Result,
    batch::{
        read::{self, Read, ReadJob},
        write::{self, Outcome, PendingWrite, WriteResult},
    },
    fairness::{FairnessKey, Group},
    idempotency::Responded,
    use_case::UseCase,
};

/// A batch of reads that takes longer is heavy enough to be worth a second core.
const READ_OVERLAP: Overlap = Overlap { waiting: MAX_BATCH, slow_after: Duration::from_millis(1) };
/// Less than a whole batch, since a commit leaves the processor idle.
const WRITE_OVERLAP: Overlap = Overlap { waiting: 12, slow_after: Duration::from_millis(10) };
/// With so many writes waiting in the shared queue, a guild gets its own.
const MAX_SHARED: usize = 8;
/// How long a guild that may have delayed a batch stays out of the shared queue.
const KEPT_APART: Duration = Duration::from_secs(1);

/// Reads have their own queues, so that none waits for a commit.
pub struct Batcher {
    reads: Arc<Queues<Read>>,
    writes: Arc<Queues<(PendingWrite, oneshot::Sender<WriteResult>)>>,
    /// When each guild was last kept apart.
    kept_apart: Mutex<HashMap<Group, Instant>>,
    database: Arc<Database>,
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
        let reads = Queues::new(database.clone(), READ_OVERLAP, read::run);
        let writes = Queues::new(database.clone(), WRITE_OVERLAP, |db, writes| {
            write::run(db, writes, |client: oneshot::Sender<WriteResult>, result| drop(client.send(result)))
        });
        Self { reads, writes, kept_apart: Mutex::default(), database }
    }

    pub fn waiting(&self) -> usize {
        self.reads.waiting() + self.writes.waiting()
    }

    pub async fn read<T>(&self, key: FairnessKey, PendingRead { read, result }: PendingRead<T>) -> Result<T> {
        if !self.reads.has_room(key.of_batch(), key) {
            self.database.run(key, move |db| read::run(db, vec![read])).await?;
            return result.await.map_err(Error::internal)?;
        }
        within_deadline(self.reads.submit(key.of_batch(), key, read, result)).await?
    }

    pub async fn write(&self, key: FairnessKey, mut pending: PendingWrite) -> Result<Responded> {
        within_deadline(async {
            if let Some(queue) = self.queue_for_write(key) {
                let (client, result) = oneshot::channel();
                let written = self.writes.submit(queue, key, (pending, client), result).await?;
                if written.may_delay_others {
                    self.keep_apart(key.group);
                }
                match written.outcome {
                    Outcome::Done(response) => return response.map(Responded::First),
                    Outcome::RetryAlone(unwritten) => pending = *unwritten,
                }
            }
            self.database.run(key, move |db| pending.run_alone(db)).await
        })
        .await
    }

    /// `None` if the write must run alone.
    fn queue_for_write(&self, sender: FairnessKey) -> Option<FairnessKey> {
        let own = sender.of_batch();
        let shared = own.within(Group::SharedBatch);
        let may_share = !self.writes.is_in_use(own)
            && self.kept_apart.lock().get(&sender.group).is_none_or(|since| since.elapsed() > KEPT_APART)
            && self.writes.waiting_of(shared, sender.group) < MAX_SHARED;
        may_share.then_some(shared).into_iter().chain([own]).find(|queue| self.writes.has_room(*queue, sender))
    }

    fn keep_apart(&self, guild: Group) {
        let mut kept_apart = self.kept_apart.lock();
        kept_apart.retain(|_, since| since.elapsed() <= KEPT_APART);
        kept_apart.insert(guild, Instant::now());
    }
}
