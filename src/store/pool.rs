//! The connection pool.
//!
//! Testing each connection on checkout would cost a round trip a request. Instead the first sign of a lost database
//! replaces every connection, which also leaves behind any that hangs. Whoever needs a new connection opens it, and so
//! waits as long as the URL says and learns why it failed; r2d2 does neither.

use std::time::{Duration, Instant};

use diesel::{connection::SimpleConnection, r2d2::R2D2Connection};
use parking_lot::{Condvar, Mutex, MutexGuard};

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

/// For a connection that someone else has.
const PATIENCE: Duration = Duration::from_secs(2);
/// After a connection could not be opened, none is tried for this long.
const PAUSE: Duration = Duration::from_millis(250);
/// One that has lain for longer may have been closed by the other end.
const FRESH: Duration = Duration::from_millis(10);
const LIFETIME: Duration = Duration::from_secs(30 * 60);
/// How often a read-only database makes the pool look for a writable one.
const READ_ONLY_RETRY: Duration = Duration::from_secs(2);

pub struct Pool {
    url: DatabaseUrl,
    size: usize,
    shelf: Mutex<Shelf>,
    changed: Condvar,
}

#[derive(Default)]
struct Shelf {
    /// The latest used is last.
    idle: Vec<Connection>,
    /// Connections that are in use or being opened. Those of earlier generations are written off.
    out: usize,
    generation: u64,
    /// Why the last connection could not be opened.
    failure: Option<(Instant, String)>,
}

struct Connection {
    db: Db,
    opened: Instant,
    used: Instant,
}

/// One of `Shelf::out`.
struct Slot<'a> {
    pool: &'a Pool,
    generation: u64,
    /// To put on the shelf as the slot is freed.
    returned: Option<Connection>,
}

/// Unless it is given back, its connection is closed.
pub struct Lease<'a> {
    connection: Connection,
    slot: Slot<'a>,
    pub is_new: bool,
}

impl Pool {
    pub fn new(url: DatabaseUrl, size: usize) -> Self {
        Self { url, size, shelf: Mutex::default(), changed: Condvar::new() }
    }

    pub fn lease(&self) -> Result<Lease<'_>> {
        let started = Instant::now();
        loop {
            let mut shelf = self.shelf.lock();
            if let Some(mut connection) = shelf.idle.pop() {
                let slot = self.slot(shelf);
                if started.duration_since(connection.used) < FRESH || connection.is_open() {
                    return Ok(Lease { connection, slot, is_new: false });
                }
                continue;
            }
            let failure = shelf.failure.clone().filter(|(at, _)| *at >= started || at.elapsed() < PAUSE);
            if failure.is_none() && shelf.out < self.size {
                if let Some(lease) = self.open(self.slot(shelf)) {
                    return Ok(lease);
                }
            } else if shelf.out == 0 || self.changed.wait_until(&mut shelf, started + PATIENCE).timed_out() {
                return Err(failure.map_or(Error::LockTimeout, |(_, cause)| Error::Away(cause)));
            }
        }
    }

    /// Gives up every connection that is open now.
    pub fn renew(&self) {
        self.renew_shelf(self.shelf.lock());
    }

    fn renew_shelf(&self, mut shelf: MutexGuard<Shelf>) {
        *shelf = Shelf { generation: shelf.generation + 1, failure: shelf.failure.take(), ..Shelf::default() };
        self.changed.notify_all();
    }

    fn slot(&self, mut shelf: MutexGuard<Shelf>) -> Slot<'_> {
        shelf.out += 1;
        Slot { pool: self, generation: shelf.generation, returned: None }
    }

    /// On `None`, the shelf has the cause.
    fn open<'a>(&'a self, slot: Slot<'a>) -> Option<Lease<'a>> {
        let opened = Connection::open(&self.url);
        let mut shelf = self.shelf.lock();
        match opened {
            Ok(connection) => {
                shelf.failure = None;
                // A renewal meanwhile was not about this one, and to a distant database each is slow to open.
                let slot = if slot.generation == shelf.generation { slot } else { self.slot(shelf) };
                Some(Lease { connection, slot, is_new: true })
            }
            Err(error) => {
                let cause = if let Error::Away(cause) = error { cause } else { error.to_string() };
                if shelf.failure.as_ref().is_none_or(|(_, known)| *known != cause) {
                    tracing::warn!(?cause, "cannot open a connection to the database");
                }
                shelf.failure = Some((Instant::now(), cause));
                drop(shelf);
                drop(slot);
                self.changed.notify_all();
                None
            }
        }
    }
}

impl Connection {
    fn open(url: &DatabaseUrl) -> Result<Self> {
        let mut db = connection::open_bare(url)?;
        let planner = PLANNER_SETTINGS.map(|setting| format!("SET {setting} = off; ")).concat();
        db.batch_execute(&format!("{}; {planner}{SESSION}", connection::SETTINGS))?;
        Ok(Self { db, opened: Instant::now(), used: Instant::now() })
    }

    /// With no round trip: looking for notifications reads what has arrived, first PostgreSQL's goodbye and then the end.
    fn is_open(&mut self) -> bool {
        (0..2).all(|_| !matches!(self.db.notifications_iter().next(), Some(Err(_))))
    }
}

impl Lease<'_> {
    pub fn db(&mut self) -> &mut Db {
        &mut self.connection.db
    }

    pub fn give_back(mut self) {
        if !self.connection.db.is_broken() {
            self.slot.returned = Some(Connection { used: Instant::now(), ..self.connection });
        }
    }

    /// Gives up every connection as old as this one, which turned out to be dead.
    pub fn report_lost(self) {
        let shelf = self.slot.pool.shelf.lock();
        if shelf.generation == self.slot.generation {
            self.slot.pool.renew_shelf(shelf);
        }
    }

    /// The primary may have moved, or a new session may be let write.
    pub fn report_read_only(self) {
        if self.connection.opened.elapsed() > READ_ONLY_RETRY { self.report_lost() } else { self.give_back() }
    }
}

impl Drop for Slot<'_> {
    fn drop(&mut self) {
        let mut shelf = self.pool.shelf.lock();
        if shelf.generation != self.generation {
            return;
        }
        shelf.out -= 1;
        if let Some(connection) = self.returned.take().filter(|_| shelf.out + shelf.idle.len() < self.pool.size) {
            let now = connection.used;
            shelf.idle.push(connection);
            shelf.idle.retain(|idle| now.duration_since(idle.opened) < LIFETIME);
        }
        self.pool.changed.notify_one();
    }
}
