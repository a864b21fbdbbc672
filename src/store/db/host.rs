//! What a command finds out about someone else's PostgreSQL before it relies on it.

use diesel::{
    QueryableByName, RunQueryDsl,
    connection::SimpleConnection,
    sql_types::{Integer, Text},
};

use super::{
    connection::{self, DatabaseUrl},
    statement::one,
};
use crate::store::{Db, Error, Result};

const SHARED_SESSIONS: &str = "it is behind a pooler that shares sessions, such as PgBouncer in transaction or \
    statement mode, and Guildhall needs its own settings and prepared statements; connect to PostgreSQL directly, or \
    through a pool with pool_mode = session";

#[derive(QueryableByName)]
struct Facts {
    #[diesel(sql_type = Integer)]
    major: i32,
    #[diesel(sql_type = Text)]
    encoding: String,
    #[diesel(sql_type = Integer)]
    process: i32,
}

/// What is wrong with this database as a home for Guildhall, if anything. It sets and prepares nothing, since a pooler
/// would hand that on to others.
pub fn unsuitability(db: &mut Db, url: &DatabaseUrl) -> Result<Option<String>> {
    let facts = "SELECT current_setting('server_version_num')::int / 10000 AS major,
        current_setting('server_encoding') AS encoding, pg_backend_pid() AS process";
    let Facts { major, encoding, process } = diesel::sql_query(facts).get_result(db)?;
    Ok(if major < 15 {
        Some(format!("it runs PostgreSQL {major}, and Guildhall needs 15 or later"))
    } else if encoding != "UTF8" {
        Some(format!("its encoding is {encoding}; create it with ENCODING 'UTF8'"))
    } else {
        shares_sessions(db, url, process)?.then(|| SHARED_SESSIONS.into())
    })
}

/// A pooler either moves this connection to another of PostgreSQL's processes, or lets a second one into its process.
fn shares_sessions(db: &mut Db, url: &DatabaseUrl, process: i32) -> Result<bool> {
    // One round trip can only say yes or no, by failing.
    let fails = |db: &mut Db, comparison: &str| match db
        .batch_execute(&format!("SELECT 1 / (pg_backend_pid() {comparison} {process})::int"))
        .map_err(Error::from)
    {
        Err(Error::Failed(_)) => Ok(true),
        result => result.map(|()| false),
    };
    // A role at its limit of connections gets no second one, and a pooler would have given it.
    let mut second = connection::open_bare(url).ok();
    for _ in 0..2 {
        if fails(db, "=")? || second.as_mut().map_or(Ok(false), |second| fails(second, "<>"))? {
            return Ok(true);
        }
    }
    Ok(false)
}

/// A migration, a backup or a restore takes as long as it takes, whatever limits the role has.
pub fn prepare_for_command(db: &mut Db) -> Result<()> {
    Ok(db.batch_execute(&format!(
        "SELECT set_config(name, '0', false) FROM pg_settings
        WHERE name IN ('statement_timeout', 'transaction_timeout', 'idle_session_timeout'); {}",
        connection::SETTINGS
    ))?)
}

/// A limit of -1 is none, and a superuser has only the server's.
const CONNECTION_LIMIT: &str = "
    SELECT least(
        current_setting('max_connections')::int - current_setting('superuser_reserved_connections')::int,
        CASE WHEN NOT rolsuper THEN least(nullif(rolconnlimit, -1), nullif(datconnlimit, -1)) END
    )::bigint
    FROM pg_roles, pg_database WHERE rolname = session_user AND datname = current_database()";

pub fn connection_limit(db: &mut Db) -> Result<usize> {
    let limit: i64 = one(db, CONNECTION_LIMIT, &[])?;
    Ok(limit.try_into().unwrap_or_default())
}

/// The size is in bytes.
pub fn version_and_size(db: &mut Db) -> Result<(String, i64)> {
    one(db, "SELECT split_part(current_setting('server_version'), ' ', 1), pg_database_size(current_database())", &[])
}

/// Every write needs PL/pgSQL, which a running PostgreSQL may fail to load after an update.
pub fn try_procedure(db: &mut Db) -> Result<()> {
    Ok(db.batch_execute("DO 'BEGIN END'")?)
}
