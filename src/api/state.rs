//! What every handler shares, and the ways from async code to the blocking services.

use std::{sync::Arc, time::Duration};

use actix_web::{HttpRequest, web::Data};
use ipnet::IpNet;
use tokio::{
    sync::{Notify, oneshot, watch},
    time::{sleep, timeout},
};

use super::http::{metrics::Metrics, rate_limit::RateLimit};
use crate::{
    domain::webhook::address::AddressGuard,
    runtime::{
        batcher::Batches,
        connection_budget::Budget,
        event_stream::Feed,
        fair_queue::{FairQueue, Permit, Size, blocking},
    },
    service::{Db, Epoch, Error, Result, context::AppContext, fairness::FairnessKey, health},
    webhook::dispatcher::Dispatcher,
};

/// Under the 5 seconds within which a request learns that the database is away.
const DEADLINE: Duration = Duration::from_secs(4);
const MAX_WAITING_FOR_DATABASE: usize = 1024;

const HASH_PATIENCE: Duration = Duration::from_secs(20);
const MAX_WAITING_TO_HASH: usize = 200;

/// These bound the process's memory: a few files are held, and one is worked on, or two of different guilds.
const UPLOADS: Size = Size { width: 4, spare: 4, max_waiting: 64 };
const IMPORTS: Size = Size { width: 1, spare: 1, max_waiting: 8 };
/// A workbook is made whole before it is sent, which takes a core and temporary files.
const WORKBOOKS: Size = Size { width: 2, spare: 1, max_waiting: 16 };
const FILE_PATIENCE: Duration = Duration::from_secs(60);

/// How long patient work that has begun is awaited after an outage. Its own connection may be sound, and commit.
const OUTAGE_GRACE: Duration = Duration::from_secs(60);

pub struct State {
    pub context: Arc<AppContext>,
    pub feed: Feed,
    pub webhook_dispatcher: Dispatcher,
    pub metrics: Metrics,
    pub operator_key_hash: Option<[u8; 32]>,
    pub trusted_proxies: Vec<IpNet>,
    pub rate_limit: Option<RateLimit>,
    /// With no slash at its end; empty if the operator has given none.
    pub public_url: String,
    /// Turns true when the server begins to shut down.
    pub closing: watch::Sender<bool>,
    pub database_gate: FairQueue,
    pub batches: Batches,
    hash_gate: FairQueue,
    upload_gate: FairQueue,
    import_gate: FairQueue,
    workbook_gate: FairQueue,
    silence: Notify,
    outage: Notify,
}

impl State {
    pub fn new(
        context: AppContext,
        budget: Budget,
        rate_limit: Option<RateLimit>,
        operator_key_hash: Option<[u8; 32]>,
        trusted_proxies: Vec<IpNet>,
        public_url: String,
        webhook_allow: Vec<IpNet>,
    ) -> Self {
        // Half of the cores, so that logins leave the rest to other requests.
        let hashers = std::thread::available_parallelism().map_or(1, |cores| (cores.get() / 2).clamp(1, 4));
        Self {
            context: Arc::new(context),
            feed: Feed::default(),
            webhook_dispatcher: Dispatcher::new(AddressGuard::allowing(webhook_allow), public_url.clone()),
            metrics: Metrics::default(),
            operator_key_hash,
            trusted_proxies,
            rate_limit,
            public_url,
            closing: watch::Sender::new(false),
            database_gate: FairQueue::new(Size {
                width: budget.width,
                spare: budget.spare,
                max_waiting: MAX_WAITING_FOR_DATABASE,
            }),
            batches: Batches::default(),
            hash_gate: FairQueue::new(Size { width: hashers, spare: 0, max_waiting: MAX_WAITING_TO_HASH }),
            upload_gate: FairQueue::new(UPLOADS),
            import_gate: FairQueue::new(IMPORTS),
            workbook_gate: FairQueue::new(WORKBOOKS),
            silence: Notify::new(),
            outage: Notify::new(),
        }
    }

    pub fn of(request: &HttpRequest) -> Result<&Data<Self>> {
        request.app_data().ok_or_else(|| Error::internal("no state"))
    }

    pub async fn with_db<T: Send + 'static>(
        &self,
        fairness_key: FairnessKey,
        work: impl FnOnce(&mut Db) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        Self::in_time(self.database_gate.run(fairness_key, self.job(fairness_key.epoch, work))).await
    }

    pub async fn in_time<T>(work: impl Future<Output = Result<T>>) -> Result<T> {
        timeout(DEADLINE, work).await.unwrap_or_else(|_| Err(Error::Unavailable(format!("no answer in {DEADLINE:?}"))))
    }

    /// For work that grows with the guild. Once its connection has answered, it may take as long as it needs.
    pub async fn with_db_patiently<T: Send + 'static>(
        &self,
        fairness_key: FairnessKey,
        work: impl FnOnce(&mut Db) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let (begin, begun) = oneshot::channel();
        let job = self.job(fairness_key.epoch, move |db: &mut Db| {
            health::ping(db)?;
            begin.send(()).map_err(|()| Error::Busy)?;
            work(db)
        });
        let given_up = async {
            self.outage.notified().await;
            sleep(OUTAGE_GRACE).await;
        };
        tokio::select! {
            outcome = self.database_gate.run(fairness_key, job) => outcome,
            Err(_) = timeout(DEADLINE, begun) => Err(Error::Busy),
            () = given_up => Err(stopped_answering()),
        }
    }

    /// For the server's chores, which have connections set aside and do not queue behind requests.
    pub async fn with_reserved_db<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Db) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        unless(&self.outage, blocking(self.job(None, work))).await
    }

    fn job<T, Work: FnOnce(&mut Db) -> Result<T>>(
        &self,
        epoch: Option<Epoch>,
        work: Work,
    ) -> impl FnOnce() -> Result<T> + use<T, Work> {
        let context = self.context.clone();
        move || context.with_db(epoch, work)
    }

    /// Hash or check the password with `Permit::spend`.
    pub async fn turn_to_hash(&self, fairness_key: FairnessKey) -> Result<Permit> {
        unless(&self.silence, turn_at(&self.hash_gate, fairness_key, HASH_PATIENCE)).await
    }

    pub async fn hash<T: Send + 'static>(
        &self,
        fairness_key: FairnessKey,
        work: impl FnOnce() -> Result<T> + Send + 'static,
    ) -> Result<T> {
        self.turn_to_hash(fairness_key).await?.spend(work).await
    }

    /// Hold it for as long as the file is in memory.
    pub async fn turn_to_upload(&self, fairness_key: FairnessKey) -> Result<Permit> {
        turn_at(&self.upload_gate, fairness_key, FILE_PATIENCE).await
    }

    pub async fn turn_to_import(&self, fairness_key: FairnessKey) -> Result<Permit> {
        turn_at(&self.import_gate, fairness_key, FILE_PATIENCE).await
    }

    pub async fn turn_to_make_workbook(&self, fairness_key: FairnessKey) -> Result<Permit> {
        turn_at(&self.workbook_gate, fairness_key, FILE_PATIENCE).await
    }

    /// Sends away those who wait to hash, as they have no deadline that would tell them in time.
    pub fn declare_silence(&self) {
        self.silence.notify_waiters();
    }

    /// Fails what waits for the database, and starts over with new connections.
    pub fn declare_outage(&self) {
        self.context.reconnect();
        self.database_gate.reset();
        self.declare_silence();
        self.outage.notify_waiters();
    }
}

async fn turn_at(gate: &FairQueue, fairness_key: FairnessKey, patience: Duration) -> Result<Permit> {
    timeout(patience, gate.enter(fairness_key)).await.map_err(|_| Error::Busy)?
}

async fn unless<T>(alarm: &Notify, work: impl Future<Output = Result<T>>) -> Result<T> {
    tokio::select! {
        outcome = work => outcome,
        () = alarm.notified() => Err(stopped_answering()),
    }
}

fn stopped_answering() -> Error {
    Error::Unavailable("it stopped answering".into())
}
