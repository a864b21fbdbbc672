//! The one way from async code to the database, and what happens to waiting work in an outage.

use std::{sync::Arc, time::Duration};

use tokio::{
    sync::{Mutex, Notify, oneshot},
    time::{sleep, timeout},
};

use super::{
    connection_budget::ConnectionBudget,
    fair_queue::{Capacity, FairQueue, blocking},
};
use crate::service::{Db, Epoch, Error, Result, context::AppContext, fairness::FairnessKey, health};

/// Less than the 5 seconds within which a client must learn that the database is unavailable.
const DEADLINE: Duration = Duration::from_secs(4);
const MAX_WAITING: usize = 1024;

/// How long a long request that has begun is awaited after an outage. Its own connection may still work, and commit.
const OUTAGE_GRACE: Duration = Duration::from_secs(60);

/// How work gets its connection, and how long it may take.
#[derive(Clone, Copy)]
pub enum Access {
    /// Waits in the fair queue, and fails at the deadline. A bare `FairnessKey` converts to this.
    Request(FairnessKey),
    /// For work that grows with the guild. The deadline holds only until its connection has answered once.
    LongRequest(FairnessKey),
    /// Uses a reserved connection, and so does not wait behind requests.
    Background,
    /// As `Background`, one at a time, so that any number of webhook deliveries and Discord jobs need only one connection.
    Webhook,
}

impl From<FairnessKey> for Access {
    fn from(key: FairnessKey) -> Self {
        Self::Request(key)
    }
}

/// Boxed, so that what runs it is compiled once for each result type.
type Work<T> = Box<dyn FnOnce(&mut Db) -> Result<T> + Send>;

pub struct Database {
    pub context: Arc<AppContext>,
    queue: FairQueue,
    webhook_connection: Mutex<()>,
    unresponsive: Notify,
    outage: Notify,
}

impl Database {
    pub fn new(context: Arc<AppContext>, budget: ConnectionBudget) -> Self {
        Self {
            context,
            queue: FairQueue::new(Capacity { permits: budget.requests, spare: budget.spare, max_waiting: MAX_WAITING }),
            webhook_connection: Mutex::default(),
            unresponsive: Notify::new(),
            outage: Notify::new(),
        }
    }

    /// Runs `work` on a blocking thread, with a pooled connection.
    pub fn run<T: Send + 'static>(
        &self,
        access: impl Into<Access>,
        work: impl FnOnce(&mut Db) -> Result<T> + Send + 'static,
    ) -> impl Future<Output = Result<T>> {
        self.schedule(access.into(), Box::new(work))
    }

    async fn schedule<T: Send + 'static>(&self, access: Access, work: Work<T>) -> Result<T> {
        match access {
            Access::Request(key) => within_deadline(self.queue.run(key, self.job(key.epoch, work))).await,
            Access::LongRequest(key) => {
                let (begin, begun) = oneshot::channel();
                let work: Work<T> = Box::new(move |db| {
                    health::with_long_pauses(db, |db| {
                        begin.send(()).map_err(|()| Error::Busy)?;
                        work(db)
                    })
                });
                let given_up = async {
                    self.outage.notified().await;
                    sleep(OUTAGE_GRACE).await;
                };
                tokio::select! {
                    result = self.queue.run(key, self.job(key.epoch, work)) => result,
                    Err(_) = timeout(DEADLINE, begun) => Err(Error::Busy),
                    () = given_up => Err(stopped_answering()),
                }
            }
            Access::Background => unless(&self.outage, blocking(self.job(None, work))).await,
            Access::Webhook => {
                let _connection = self.webhook_connection.lock().await;
                unless(&self.outage, blocking(self.job(None, work))).await
            }
        }
    }

    fn job<T>(&self, epoch: Option<Epoch>, work: Work<T>) -> impl FnOnce() -> Result<T> + use<T> {
        let context = self.context.clone();
        move || context.with_connection(epoch, work)
    }

    pub fn waiting(&self) -> usize {
        self.queue.waiting()
    }

    /// For a wait that is longer than the deadline, and is pointless without the database.
    pub(super) async fn unless_unresponsive<T>(&self, work: impl Future<Output = Result<T>>) -> Result<T> {
        unless(&self.unresponsive, work).await
    }

    pub(super) fn declare_unresponsive(&self) {
        self.unresponsive.notify_waiters();
    }

    /// Fails all work that waits for the database, and starts over with new connections.
    pub(super) fn declare_outage(&self) {
        self.context.reconnect();
        self.queue.reset();
        self.declare_unresponsive();
        self.outage.notify_waiters();
    }
}

pub(super) async fn within_deadline<T>(work: impl Future<Output = Result<T>>) -> Result<T> {
    timeout(DEADLINE, work).await.unwrap_or_else(|_| Err(Error::Unavailable(format!("no answer in {DEADLINE:?}"))))
}

async fn unless<T>(signal: &Notify, work: impl Future<Output = Result<T>>) -> Result<T> {
    tokio::select! {
        result = work => result,
        () = signal.notified() => Err(stopped_answering()),
    }
}

fn stopped_answering() -> Error {
    Error::Unavailable("it stopped answering".into())
}
