//! What every handler shares, and the ways from async code to the blocking services.

use std::{sync::Arc, time::Duration};

use ipnet::IpNet;
use tokio::{
    sync::{Notify, oneshot, watch},
    time::timeout,
};

use super::{
    batch::Batches,
    couriers::Couriers,
    feed::Feed,
    gate::{Gate, Turn, blocking},
    http::metrics::Metrics,
};
use crate::{
    rules::webhook::address::AddressGuard,
    service::{Db, Error, Result, hall::Hall},
};

/// Under the 5 seconds within which a request learns that the database is away.
const DEADLINE: Duration = Duration::from_secs(4);
const MAX_WAITING_FOR_DATABASE: usize = 1024;

const HASH_PATIENCE: Duration = Duration::from_secs(20);
const MAX_WAITING_TO_HASH: usize = 200;

pub struct State {
    pub hall: Arc<Hall>,
    pub feed: Feed,
    pub couriers: Couriers,
    pub metrics: Metrics,
    pub operator_key_hash: Option<[u8; 32]>,
    pub trusted_proxies: Vec<IpNet>,
    /// With no slash at its end; empty if the operator has given none.
    pub public_url: String,
    /// Turns true when the server begins to shut down.
    pub closing: watch::Sender<bool>,
    pub database_gate: Gate,
    pub batches: Batches,
    hash_gate: Gate,
    outage: Notify,
}

impl State {
    pub fn new(
        hall: Hall,
        connections: usize,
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
            public_url,
            closing: watch::Sender::new(false),
            database_gate: Gate::new(connections, MAX_WAITING_FOR_DATABASE),
            batches: Batches::default(),
            hash_gate: Gate::new(hashers, MAX_WAITING_TO_HASH),
            outage: Notify::new(),
        }
    }

    pub async fn with_db<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Db) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        Self::in_time(self.database_gate.run(self.job(work))).await
    }

    pub async fn in_time<T>(work: impl Future<Output = Result<T>>) -> Result<T> {
        timeout(DEADLINE, work).await.unwrap_or_else(|_| Err(Error::Away(format!("no answer in {DEADLINE:?}"))))
    }

    /// For work that grows with the guild. It may take as long as it needs while the database is there.
    pub async fn with_db_patiently<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Db) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let ((begin, begun), job) = (oneshot::channel(), self.job(work));
        let queued = self.database_gate.run(move || begin.send(()).map_err(|()| Error::Busy).and_then(|()| job()));
        self.unless_outage(async {
            tokio::select! {
                outcome = queued => outcome,
                Err(_) = timeout(DEADLINE, begun) => Err(Error::Busy),
            }
        })
        .await
    }

    /// For the server's chores, which have connections set aside and do not queue behind requests.
    pub async fn with_reserved_db<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Db) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        self.unless_outage(blocking(self.job(work))).await
    }

    fn job<T, Work: FnOnce(&mut Db) -> Result<T>>(&self, work: Work) -> impl FnOnce() -> Result<T> + use<T, Work> {
        let hall = self.hall.clone();
        move || hall.with_db(work)
    }

    /// Hold it for as long as a password is hashed or checked.
    pub async fn turn_to_hash(&self) -> Result<Turn> {
        self.unless_outage(async { timeout(HASH_PATIENCE, self.hash_gate.enter()).await.map_err(|_| Error::Busy)? })
            .await
    }

    pub async fn hash<T: Send + 'static>(&self, work: impl FnOnce() -> Result<T> + Send + 'static) -> Result<T> {
        let turn = self.turn_to_hash().await?;
        blocking(move || {
            let _turn = turn;
            work()
        })
        .await
    }

    pub async fn unless_outage<T>(&self, work: impl Future<Output = Result<T>>) -> Result<T> {
        tokio::select! {
            outcome = work => outcome,
            () = self.outage.notified() => Err(Error::Away("it stopped answering".into())),
        }
    }

    /// Fails what waits for the database, and starts over with new connections.
    pub fn declare_outage(&self) {
        self.hall.reconnect();
        self.database_gate.reset();
        self.outage.notify_waiters();
    }
}
