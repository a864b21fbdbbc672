//! All SQL. Functions take and return the domain's types, and need a guild for anything that a guild owns.
//!
//! `db/lock_order.rs` has the order in which locks are taken.
//!
//! A query is built with Diesel unless it is hot or the builder cannot express it. Then it is hand-written: inline, or
//! in a `.sql` file if it is long. `+ 0` on a column and `OFFSET 0` on a subquery keep the planner on the index that the
//! query was written for, which `plans/` tests.

pub mod apply;
pub mod auth;
pub mod backup;
pub mod certificate;
pub mod cleanup;
pub mod db;
pub mod discord;
pub mod economy;
mod error;
pub mod event;
pub mod guild;
pub mod hero;
pub mod idempotency;
pub mod migration;
pub mod notification;
pub mod people;
#[cfg(test)]
pub mod plans;
pub mod quest;
pub mod reference;
mod schema;
pub mod scope;
pub mod spreadsheet;
pub mod webhook;

pub use self::error::{Error, Result};

pub type Db = diesel::PgConnection;
