//! The connection pool.
//!
//! Testing each connection on checkout would cost a round trip a request. Instead the first sign of a lost database
//! replaces the whole pool, which also leaves behind any connection that hangs.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use diesel::{
    connection::SimpleConnection,
    r2d2::{self, ManageConnection, NopErrorHandler, PooledConnection, R2D2Connection},
};
use parking_lot::RwLock;

use super::{
    Db, Error, Result,
    connection::{self, DatabaseUrl},
};

/// Every query of a request is written for an index, and its plan is kept. Turning these off stops a plan that was
/// made while a table was small from scanning it once it is large. `transaction::plan_for_bulk` lifts them.
pub(super) const PLANNER_SETTINGS: [&str; 5] =
    ["enable_seqscan", "enable_bitmapscan", "enable_hashjoin", "enable_mergejoin", "enable_memoize"];

const SESSION: &str = "SET plan_cache_mode = force_generic_plan; SET jit = off;
    SET lock_timeout = '3s'; SET idle_in_transaction_session_timeout = '60s'";

struct Manager {
    url: DatabaseUrl,
}

impl ManageConnection for Manager {
    type Connection = Db;
    type Error = Error;

    fn connect(&self) -> Result<Db> {
        let mut db = connection::open(&self.url)?;
        let planner = PLANNER_SETTINGS.map(|setting| format!("SET {setting} = off; ")).concat();
        db.batch_execute(&(planner + SESSION))?;
        Ok(db)
    }

    fn is_valid(&self, db: &mut Db) -> Result<()> {
        Ok(db.ping()?)
    }

    fn has_broken(&self, db: &mut Db) -> bool {
        std::thread::panicking() || db.is_broken()
    }
}

struct Generation {
    connections: r2d2::Pool<Manager>,
    retired: AtomicBool,
}

pub struct Pool {
    url: DatabaseUrl,
    size: u32,
    current: RwLock<Arc<Generation>>,
}

pub struct Lease {
    connection: PooledConnection<Manager>,
    generation: Arc<Generation>,
}

impl Lease {
    pub fn db(&mut self) -> &mut Db {
        &mut self.connection
    }
}

impl Generation {
    fn new(url: &DatabaseUrl, size: u32) -> Arc<Self> {
        let connections = r2d2::Pool::builder()
            .max_size(size)
            .min_idle(Some(0))
            .test_on_check_out(false)
            .connection_timeout(Duration::from_secs(2))
            .error_handler(Box::new(NopErrorHandler))
            .build_unchecked(Manager { url: url.clone() });
        Arc::new(Self { connections, retired: AtomicBool::new(false) })
    }
}

impl Pool {
    pub fn new(url: DatabaseUrl, size: u32) -> Self {
        Self { current: RwLock::new(Generation::new(&url, size)), url, size }
    }

    pub fn lease(&self) -> Result<Lease> {
        let generation = self.current.read().clone();
        let connection = generation.connections.get().map_err(|error| Error::Away(error.to_string()))?;
        Ok(Lease { connection, generation })
    }

    /// Gives up every connection as old as one that turned out to be dead.
    pub fn report_lost(&self, lease: &Lease) {
        if !lease.generation.retired.swap(true, Ordering::Relaxed) {
            self.renew();
        }
    }

    pub fn renew(&self) {
        let fresh = Generation::new(&self.url, self.size);
        let old = std::mem::replace(&mut *self.current.write(), fresh);
        old.retired.store(true, Ordering::Relaxed);
    }
}
