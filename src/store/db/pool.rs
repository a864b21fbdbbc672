//! The connection pool.
//!
//! Testing each connection on checkout would cost a round trip a request. Instead the first sign of a lost database
//! replaces every connection, which also leaves behind any that hangs. r2d2 hands out slots that start empty, and
//! whoever gets an empty one opens the connection: they then wait as long as the URL says, and learn why it failed.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use diesel::{
    connection::SimpleConnection,
    r2d2::{self, ManageConnection, PooledConnection, R2D2Connection},
};
use parking_lot::{Mutex, RwLock};

use super::connection::{self, DatabaseUrl};
use crate::store::{Db, Error, Result};

/// Every query of a request is written for an index, and its plan is kept. Turning these off stops a plan that was
/// made while a table was small from scanning it once it is large. `transaction::plan_for_bulk` lifts them.
pub(in crate::store) const PLANNER_SETTINGS: [&str; 5] =
    ["enable_seqscan", "enable_bitmapscan", "enable_hashjoin", "enable_mergejoin", "enable_memoize"];

const SESSION: &str = "SET plan_cache_mode = force_generic_plan; SET jit = off;
    SET lock_timeout = '3s'; SET idle_in_transaction_session_timeout = '60s'";

/// For a connection that someone else has.
const PATIENCE: Duration = Duration::from_secs(2);
/// After a connection could not be opened, none is tried for this long.
const PAUSE: Duration = Duration::from_millis(250);
/// One that has lain for longer may have been closed by the other end.
const FRESH: Duration = Duration::from_millis(10);
/// How often someone who waits looks again, since r2d2 tells nobody of a slot that was closed.
const GLANCE: Duration = Duration::from_millis(10);
/// How often a read-only database makes the pool look for a writable one.
const READ_ONLY_RETRY: Duration = Duration::from_secs(2);

pub struct Pool {
    url: DatabaseUrl,
    size: u32,
    current: RwLock<Generation>,
    /// Why the last connection could not be opened.
    failure: Mutex<Option<(Instant, String)>>,
}

type Generation = Arc<r2d2::Pool<Slots>>;

struct Slots;

impl ManageConnection for Slots {
    type Connection = Option<Connection>;
    type Error = Error;

    fn connect(&self) -> Result<Self::Connection> {
        Ok(None)
    }

    fn is_valid(&self, _: &mut Self::Connection) -> Result<()> {
        Ok(())
    }

    fn has_broken(&self, slot: &mut Self::Connection) -> bool {
        slot.is_none()
    }
}

struct Connection {
    db: Db,
    opened: Instant,
    used: Instant,
}

/// Unless it is given back, its connection is closed.
pub struct Lease<'a> {
    connection: Connection,
    slot: PooledConnection<Slots>,
    generation: Generation,
    pool: &'a Pool,
    pub is_new: bool,
}

fn generation(size: u32) -> Generation {
    Arc::new(r2d2::Pool::builder().max_size(size).min_idle(Some(0)).connection_timeout(GLANCE).build_unchecked(Slots))
}

impl Pool {
    pub fn new(url: DatabaseUrl, size: usize) -> Self {
        let size = u32::try_from(size).unwrap_or(u32::MAX);
        Self { url, size, current: RwLock::new(generation(size)), failure: Mutex::default() }
    }

    pub fn lease(&self) -> Result<Lease<'_>> {
        let started = Instant::now();
        let (mut waiting_since, mut fresh) = (started, None);
        loop {
            let generation = self.current.read().clone();
            let mut slot = match generation.get() {
                Ok(slot) => slot,
                Err(_) if waiting_since.elapsed() < PATIENCE => continue,
                Err(_) => return Err(Error::LockTimeout),
            };
            if let Some(connection) = fresh {
                return Ok(Lease { connection, slot, generation, pool: self, is_new: true });
            }
            if let Some(mut connection) = slot.take() {
                if started.duration_since(connection.used) < FRESH || connection.is_open() {
                    return Ok(Lease { connection, slot, generation, pool: self, is_new: false });
                }
                continue;
            }
            match self.open(started) {
                Ok(connection) if self.is_current(&generation) => {
                    return Ok(Lease { connection, slot, generation, pool: self, is_new: true });
                }
                // A renewal meanwhile was not about this one, and to a distant database each is slow to open.
                Ok(connection) => (waiting_since, fresh) = (Instant::now(), Some(connection)),
                Err(cause) => {
                    drop(slot);
                    if generation.state().connections == 0 || started.elapsed() > PATIENCE {
                        return Err(Error::Unavailable(cause));
                    }
                    std::thread::sleep(GLANCE);
                }
            }
        }
    }

    /// Gives up every connection that is open now.
    pub fn renew(&self) {
        let old = self.current.read().clone();
        self.retire(&old);
    }

    fn retire(&self, old: &Generation) {
        let mut current = self.current.write();
        if Arc::ptr_eq(&current, old) {
            *current = generation(self.size);
        }
        drop(current);
        // A lease that hangs would keep these open.
        while let Some(mut idle) = old.try_get() {
            idle.take();
        }
    }

    fn is_current(&self, generation: &Generation) -> bool {
        Arc::ptr_eq(&self.current.read(), generation)
    }

    /// Gives the cause, without trying, if another failed lately or since `started`.
    fn open(&self, started: Instant) -> std::result::Result<Connection, String> {
        let lately = self.failure.lock().clone().filter(|(at, _)| *at >= started || at.elapsed() < PAUSE);
        if let Some((_, cause)) = lately {
            return Err(cause);
        }
        let cause = |error| if let Error::Unavailable(cause) = error { cause } else { error.to_string() };
        let opened = Connection::open(&self.url).map_err(cause);
        let failure = opened.as_ref().err().map(|cause| (Instant::now(), cause.clone()));
        let known = std::mem::replace(&mut *self.failure.lock(), failure);
        if let Err(cause) = &opened
            && known.is_none_or(|(_, known)| known != *cause)
        {
            tracing::warn!(?cause, "cannot open a connection to the database");
        }
        opened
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
        if !self.connection.db.is_broken() && self.pool.is_current(&self.generation) {
            *self.slot = Some(Connection { used: Instant::now(), ..self.connection });
        }
    }

    /// Gives up every connection as old as this one, which turned out to be dead.
    pub fn report_lost(self) {
        self.pool.retire(&self.generation);
    }

    /// The primary may have moved, or a new session may be let write.
    pub fn report_read_only(self) {
        if self.connection.opened.elapsed() > READ_ONLY_RETRY { self.report_lost() } else { self.give_back() }
    }
}
