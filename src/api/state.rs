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
        fair_queue::{Gate, Size, Turn, blocking},
    },
    service::{Db, Epoch, Error, Result, context::Hall, fairness::Asker, health},
    webhook::dispatcher::Couriers,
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
    pub hall: Arc<Hall>,
    pub feed: Feed,
    pub couriers: Couriers,
    pub metrics: Metrics,
    pub operator_key_hash: Option<[u8; 32]>,
    pub trusted_proxies: Vec<IpNet>,
    pub rate_limit: Option<RateLimit>,
    /// With no slash at its end; empty if the operator has given none.
    pub public_url: String,
    /// Turns true when the server begins to shut down.
    pub closing: watch::Sender<bool>,
    pub database_gate: Gate,
    pub batches: Batches,
    hash_gate: Gate,
    upload_gate: Gate,
    import_gate: Gate,
    workbook_gate: Gate,
    silence: Notify,
    outage: Notify,
}

impl State {
    pub fn new(
        hall: Hall,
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
            hall: Arc::new(hall),
            feed: Feed::default(),
            couriers: Couriers::new(AddressGuard::allowing(webhook_allow), public_url.clone()),
            metrics: Metrics::default(),
            operator_key_hash,
            trusted_proxies,
            rate_limit,
            public_url,
            closing: watch::Sender::new(false),
            database_gate: Gate::new(Size {
                width: budget.width,
                spare: budget.spare,
                max_waiting: MAX_WAITING_FOR_DATABASE,
            }),
            batches: Batches::default(),
            hash_gate: Gate::new(Size { width: hashers, spare: 0, max_waiting: MAX_WAITING_TO_HASH }),
            upload_gate: Gate::new(UPLOADS),
            import_gate: Gate::new(IMPORTS),
            workbook_gate: Gate::new(WORKBOOKS),
            silence: Notify::new(),
            outage: Notify::new(),
        }
    }

    pub fn of(request: &HttpRequest) -> Result<&Data<Self>> {
        request.app_data().ok_or_else(|| Error::internal("no state"))
    }

    pub async fn with_db<T: Send + 'static>(
        &self,
        asker: Asker,
        work: impl FnOnce(&mut Db) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        Self::in_time(self.database_gate.run(asker, self.job(asker.epoch, work))).await
    }

    pub async fn in_time<T>(work: impl Future<Output = Result<T>>) -> Result<T> {
        timeout(DEADLINE, work).await.unwrap_or_else(|_| Err(Error::Away(format!("no answer in {DEADLINE:?}"))))
    }

    /// For work that grows with the guild. Once its connection has answered, it may take as long as it needs.
    pub async fn with_db_patiently<T: Send + 'static>(
        &self,
        asker: Asker,
        work: impl FnOnce(&mut Db) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let (begin, begun) = oneshot::channel();
        let job = self.job(asker.epoch, move |db: &mut Db| {
            health::ping(db)?;
            begin.send(()).map_err(|()| Error::Busy)?;
            work(db)
        });
        let given_up = async {
            self.outage.notified().await;
            sleep(OUTAGE_GRACE).await;
        };
        tokio::select! {
            outcome = self.database_gate.run(asker, job) => outcome,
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
        let hall = self.hall.clone();
        move || hall.with_db(epoch, work)
    }

    /// Hash or check the password with `Turn::spend`.
    pub async fn turn_to_hash(&self, asker: Asker) -> Result<Turn> {
        unless(&self.silence, turn_at(&self.hash_gate, asker, HASH_PATIENCE)).await
    }

    pub async fn hash<T: Send + 'static>(
        &self,
        asker: Asker,
        work: impl FnOnce() -> Result<T> + Send + 'static,
    ) -> Result<T> {
        self.turn_to_hash(asker).await?.spend(work).await
    }

    /// Hold it for as long as the file is in memory.
    pub async fn turn_to_upload(&self, asker: Asker) -> Result<Turn> {
        turn_at(&self.upload_gate, asker, FILE_PATIENCE).await
    }

    pub async fn turn_to_import(&self, asker: Asker) -> Result<Turn> {
        turn_at(&self.import_gate, asker, FILE_PATIENCE).await
    }

    pub async fn turn_to_make_workbook(&self, asker: Asker) -> Result<Turn> {
        turn_at(&self.workbook_gate, asker, FILE_PATIENCE).await
    }

    /// Sends away those who wait to hash, as they have no deadline that would tell them in time.
    pub fn declare_silence(&self) {
        self.silence.notify_waiters();
    }

    /// Fails what waits for the database, and starts over with new connections.
    pub fn declare_outage(&self) {
        self.hall.reconnect();
        self.database_gate.reset();
        self.declare_silence();
        self.outage.notify_waiters();
    }
}

async fn turn_at(gate: &Gate, asker: Asker, patience: Duration) -> Result<Turn> {
    timeout(patience, gate.enter(asker)).await.map_err(|_| Error::Busy)?
}

async fn unless<T>(alarm: &Notify, work: impl Future<Output = Result<T>>) -> Result<T> {
    tokio::select! {
        outcome = work => outcome,
        () = alarm.notified() => Err(stopped_answering()),
    }
}

fn stopped_answering() -> Error {
    Error::Away("it stopped answering".into())
}
