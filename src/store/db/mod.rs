//! Connections, statements, transactions and paging.

pub mod batch;
pub mod column;
pub mod connection;
pub mod epoch;
pub mod expression;
pub mod health;
pub mod host;
pub mod lock_order;
pub mod page;
pub mod pool;
pub mod statement;
pub mod statistics;
pub mod transaction;
pub mod trigrams;

use chrono::{DateTime, Utc};
use diesel::RunQueryDsl;

use super::{Db, Result};

/// The database's time, which all servers share.
pub fn now(db: &mut Db) -> Result<DateTime<Utc>> {
    Ok(diesel::select(expression::clock()).get_result(db)?)
}
