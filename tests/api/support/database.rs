//! One PostgreSQL for the whole test binary, and databases in it.

use std::sync::LazyLock;
use std::sync::atomic::{AtomicU32, Ordering};
use std::thread;
use std::thread::ThreadId;

use diesel::connection::SimpleConnection;
use diesel::sql_types::{Nullable, Text};
use diesel::{Connection, PgConnection, QueryResult, QueryableByName, RunQueryDsl};
use parking_lot::{Condvar, Mutex};

use super::{guildhall, run, scratch_dir};
use crate::postgres::Cluster;

static CLUSTER: LazyLock<Cluster> =
    LazyLock::new(|| Cluster::start_on_loopback(&scratch_dir()).expect("the tests' PostgreSQL starts"));

/// Cloning a migrated database is quicker than migrating each.
static TEMPLATE: LazyLock<Database> = LazyLock::new(|| {
    let template = Database::empty().without_slot();
    run(guildhall().args(["migrate", "--database-url", &template.url()]), "").expect_ok();
    template
});

/// However many cores run tests, only so many hold databases at once, or PostgreSQL would run out of connections.
const SLOTS: usize = 8;
static HOLDERS: Mutex<Vec<ThreadId>> = Mutex::new(Vec::new());
static SLOT_FREED: Condvar = Condvar::new();

/// A test's permit to use PostgreSQL. A test that holds one never waits for another.
pub(super) struct Slot(ThreadId);

impl Slot {
    pub(super) fn take() -> Self {
        let (test, mut holders) = (thread::current().id(), HOLDERS.lock());
        SLOT_FREED.wait_while(&mut holders, |holders| holders.len() >= SLOTS && !holders.contains(&test));
        holders.push(test);
        Self(test)
    }
}

impl Drop for Slot {
    fn drop(&mut self) {
        let mut holders = HOLDERS.lock();
        let place = holders.iter().position(|test| *test == self.0).unwrap();
        holders.swap_remove(place);
        SLOT_FREED.notify_all();
    }
}

/// A database that is dropped with this value.
pub struct Database {
    pub name: String,
    slot: Option<Slot>,
}

impl Database {
    /// With no tables at all.
    pub fn empty() -> Self {
        Self::cloned_from("template1")
    }

    /// With the schema, and no guild yet.
    pub fn migrated() -> Self {
        Self::cloned_from(&TEMPLATE.name)
    }

    fn cloned_from(template: &str) -> Self {
        static NEXT: AtomicU32 = AtomicU32::new(0);
        let slot = Some(Slot::take());
        let name = format!("test_{}", NEXT.fetch_add(1, Ordering::Relaxed));
        SqlConnection::open(&CLUSTER.url()).execute(&format!("CREATE DATABASE {name} TEMPLATE {template}"));
        Self { name, slot }
    }

    /// For a database that outlives the test that made it.
    pub(super) fn without_slot(mut self) -> Self {
        self.slot = None;
        self
    }

    pub fn url(&self) -> String {
        CLUSTER.url_of(&self.name)
    }

    /// The loopback port that [`Self::url`] names.
    pub fn port(&self) -> u16 {
        CLUSTER.tcp_port().expect("the tests' PostgreSQL listens on loopback")
    }

    /// A new connection, as superuser.
    pub fn connect(&self) -> SqlConnection {
        SqlConnection::open(&self.url())
    }
}

impl Drop for Database {
    fn drop(&mut self) {
        // This only saves disk space, so a failure must not hide the test's own.
        if let Ok(mut connection) = PgConnection::establish(&CLUSTER.url()) {
            connection.batch_execute(&format!("DROP DATABASE {} WITH (FORCE)", self.name)).ok();
        }
    }
}

/// Raw SQL. A `BEGIN` stays open until `COMMIT`, or until this value is dropped.
pub struct SqlConnection(pub PgConnection);

#[derive(QueryableByName)]
struct Cell {
    #[diesel(sql_type = Nullable<Text>)]
    value: Option<String>,
}

impl SqlConnection {
    pub fn open(url: &str) -> Self {
        Self(PgConnection::establish(url).expect("the database accepts a connection"))
    }

    pub fn try_execute(&mut self, sql: &str) -> QueryResult<()> {
        self.0.batch_execute(sql)
    }

    #[track_caller]
    pub fn execute(&mut self, sql: &str) {
        self.try_execute(sql).expect(sql);
    }

    /// The first column of a `SELECT`, as text; `NULL` reads as empty.
    #[track_caller]
    pub fn texts(&mut self, select: &str) -> Vec<String> {
        let query = diesel::sql_query(format!("SELECT value::text FROM ({select}) AS found (value)"));
        let cells: Vec<Cell> = query.load(&mut self.0).expect(select);
        cells.into_iter().map(|cell| cell.value.unwrap_or_default()).collect()
    }

    /// The one number that a `SELECT` gives.
    #[track_caller]
    pub fn number(&mut self, select: &str) -> i64 {
        self.texts(select).first().and_then(|value| value.parse().ok()).expect(select)
    }
}
