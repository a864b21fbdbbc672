//! The connection pool: r2d2, with a connection manager that checks connections without a round trip.
//!
//! A test query on each checkout would nearly double a request's cost. Instead, the first sign of a lost database replaces
//! the whole r2d2 pool, which also abandons any connection that hangs.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use diesel::{
    connection::SimpleConnection,
    r2d2::{self, ManageConnection, NopErrorHandler, PooledConnection, R2D2Connection},
};
use parking_lot::{Mutex, RwLock};

use super::connection::{self, DatabaseUrl};
use crate::store::{Db, Error, Result};

/// Every query of a request is written for an index, and its plan is kept. Turning these off stops a plan that was
/// made while a table was small from scanning it once it is large. `transaction::plan_for_bulk` lifts them.
pub(in crate::store) const PLANNER_SETTINGS: [&str; 5] =
    ["enable_seqscan", "enable_bitmapscan", "enable_hashjoin", "enable_mergejoin", "enable_memoize"];

const CONNECTION_SETTINGS: &str = "SET plan_cache_mode = force_generic_plan; SET jit = off;
    SET lock_timeout = '3s'";

/// A transaction that the network cuts off keeps its locks until PostgreSQL ends it. One that pauses this long has missed
/// its request's deadline anyway.
const SHORT_PAUSES: &str = "SET idle_in_transaction_session_timeout = '5s'";
const LONG_PAUSES: &str = "SET idle_in_transaction_session_timeout = '60s'";

const CHECKOUT_TIMEOUT: Duration = Duration::from_secs(3);
/// While the database refuses connections. r2d2 retries at half of this interval, so a checkout sees a recovery.
const TIMEOUT_WHILE_DOWN: Duration = Duration::from_millis(400);
/// A connection that has been idle for longer may have been closed by the other end.
const RECENTLY_USED: Duration = Duration::from_millis(10);
/// How often a read-only database makes the pool look for a writable one.
const READ_ONLY_RETRY: Duration = Duration::from_secs(2);

pub struct Pool {
    manager: Manager,
    size: u32,
    current: RwLock<Arc<r2d2::Pool<Manager>>>,
}

#[derive(Clone)]
struct Manager {
    url: DatabaseUrl,
    /// Why the last attempt to connect failed, if it did.
    failure: Arc<Mutex<Option<String>>>,
}

struct Connection {
    db: Db,
    opened_at: Instant,
    /// `None` until it is first given back.
    used_at: Option<Instant>,
    is_reusable: bool,
}

impl ManageConnection for Manager {
    type Connection = Connection;
    type Error = Error;

    fn connect(&self) -> Result<Connection> {
        let opened = Connection::open(&self.url);
        let cause = opened.as_ref().err().map(|error| match error {
            Error::Unavailable(cause) => cause.clone(),
            other => other.to_string(),
        });
        let previous = std::mem::replace(&mut *self.failure.lock(), cause.clone());
        if let Some(cause) = cause.filter(|cause| previous.as_ref() != Some(cause)) {
            tracing::warn!(?cause, "cannot open a connection to the database");
        }
        opened
    }

    fn is_valid(&self, connection: &mut Connection) -> Result<()> {
        let was_just_used = connection.used_at.is_some_and(|used_at| used_at.elapsed() < RECENTLY_USED);
        if was_just_used || connection.is_open() { Ok(()) } else { Err(Error::Unavailable("closed while idle".into())) }
    }

    fn has_broken(&self, connection: &mut Connection) -> bool {
        !connection.is_reusable || connection.db.is_broken()
    }
}

impl Manager {
    fn new_pool(&self, size: u32) -> Arc<r2d2::Pool<Self>> {
        let builder = r2d2::Pool::builder().max_size(size).min_idle(Some(0)).connection_timeout(TIMEOUT_WHILE_DOWN);
        Arc::new(builder.error_handler(Box::new(NopErrorHandler)).build_unchecked(self.clone()))
    }
}

impl Connection {
    fn open(url: &DatabaseUrl) -> Result<Self> {
        let mut db = connection::open_bare(url)?;
        let planner = PLANNER_SETTINGS.map(|setting| format!("SET {setting} = off; ")).concat();
        db.batch_execute(&format!("{}; {planner}{CONNECTION_SETTINGS}; {SHORT_PAUSES}", connection::SETTINGS))?;
        super::lock_order::watch(&mut db);
        Ok(Self { db, opened_at: Instant::now(), used_at: None, is_reusable: true })
    }

    /// Needs no round trip: polling for notifications reads what has arrived, first PostgreSQL's notice and then the EOF.
    fn is_open(&mut self) -> bool {
        (0..2).all(|_| !matches!(self.db.notifications_iter().next(), Some(Err(_))))
    }
}

/// For work that computes at length between the statements of a transaction.
pub fn with_long_pauses<T, E: From<Error>>(
    db: &mut Db,
    work: impl FnOnce(&mut Db) -> std::result::Result<T, E>,
) -> std::result::Result<T, E> {
    db.batch_execute(LONG_PAUSES).map_err(Error::from)?;
    let result = work(db);
    // This fails only on a lost connection, and the work may have committed before that.
    drop(db.batch_execute(SHORT_PAUSES));
    result
}

impl Pool {
    pub fn new(url: DatabaseUrl, size: usize) -> Self {
        let manager = Manager { url, failure: Arc::default() };
        let size = u32::try_from(size).unwrap_or(u32::MAX);
        Self { current: RwLock::new(manager.new_pool(size)), manager, size }
    }

    pub fn lease(&self) -> Result<Lease<'_>> {
        let started = Instant::now();
        loop {
            let source = self.current.read().clone();
            if let Ok(mut connection) = source.get() {
                connection.is_reusable = false;
                return Ok(Lease { is_new: connection.used_at.is_none(), connection, source, pool: self });
            }
            let failure = self.manager.failure.lock().clone();
            let open = source.state().connections;
            let is_overdue = started.elapsed() > CHECKOUT_TIMEOUT;
            match failure {
                // The open ones may all be hanging, so this must count as an outage and not as a busy pool.
                Some(cause) if open == 0 || is_overdue => return Err(Error::Unavailable(cause)),
                None if is_overdue && open >= self.size => return Err(Error::LockTimeout),
                // A connection is being opened, which takes as long as the URL's `connect_timeout` allows.
                _ => {}
            }
        }
    }

    /// Gives up every connection that is open now.
    pub fn renew(&self) {
        let old = self.current.read().clone();
        self.replace(&old);
    }

    /// Several requests may report the same loss, and only the first replaces the pool.
    fn replace(&self, old: &Arc<r2d2::Pool<Manager>>) {
        let mut current = self.current.write();
        if Arc::ptr_eq(&current, old) {
            *current = self.manager.new_pool(self.size);
        }
        drop(current);
        // A lease that hangs keeps the old pool alive, and with it these connections.
        while let Some(mut idle) = old.try_get() {
            idle.is_reusable = false;
        }
    }
}

/// Unless it is given back, its connection is closed.
pub struct Lease<'a> {
    connection: PooledConnection<Manager>,
    source: Arc<r2d2::Pool<Manager>>,
    pool: &'a Pool,
    /// Whether this is the connection's first use.
    pub is_new: bool,
}

impl Lease<'_> {
    pub fn db(&mut self) -> &mut Db {
        &mut self.connection.db
    }

    pub fn give_back(mut self) {
        self.connection.used_at = Some(Instant::now());
        self.connection.is_reusable = Arc::ptr_eq(&self.pool.current.read(), &self.source);
    }

    /// The database was lost, so the pool's other connections are too.
    pub fn report_lost(self) {
        self.pool.replace(&self.source);
    }

    /// After a failover, new connections may lead to a database that takes writes.
    pub fn report_read_only(self) {
        if self.connection.opened_at.elapsed() > READ_ONLY_RETRY { self.report_lost() } else { self.give_back() }
    }
}
