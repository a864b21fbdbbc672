//! All SQL. Functions take and return the rules' types, and need a guild for anything that a guild owns.
//!
//! Locks are taken in this order: idempotency record, the guild's import, its rulebook, its roster, its conditions, offer,
//! shop item, party, user, webhook, invitation, hero, quest, purse, item, gear, treasury, quota, tallies. Several rows of one kind are
//! locked by id.
//!
//! A query is built with Diesel unless it is hot or the builder cannot say it; then it stands whole in a `.sql` file, in
//! the folder named after its caller. `+ 0` on a column and `OFFSET 0` on a subquery keep the planner on the index
//! that the query was written for, and `plans.rs` tests that.

pub mod apply;
pub mod auth;
pub mod backup;
pub mod cleanup;
pub mod db;
pub mod economy;
mod error;
pub mod event;
pub mod guild;
pub mod hero;
pub mod idempotency;
pub mod migration;
pub mod people;
#[cfg(test)]
pub mod plans;
pub mod quest;
mod schema;
pub mod spreadsheet;
pub mod webhook;

pub use self::error::{Error, Result};

pub type Db = diesel::PgConnection;
