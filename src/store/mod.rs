//! All SQL. Functions take and return the rules' types, and need a guild for anything that a guild owns.
//!
//! Locks are taken in this order: idempotency record, the guild's import, its rulebook, its roster, its conditions, offer,
//! shop item, party, user, webhook, invitation, hero, quest, purse, item, gear, treasury, quota, tallies. Several rows of one kind are
//! locked by id.
//!
//! A query is built with Diesel unless it is hot or the builder cannot say it; then it stands whole in a `.sql` file, in
//! the folder named after its caller. `+ 0` on a column and `OFFSET 0` on a subquery keep the planner on the index
//! that the query was written for, and `plans.rs` tests that.

pub mod api_key;
pub mod apply;
pub mod backup;
pub mod batch;
pub mod bulletin;
mod column;
pub mod condition;
pub mod connection;
pub mod dealing;
pub mod epoch;
mod error;
pub mod event;
pub mod expiry;
mod expression;
pub mod gear;
pub mod guild;
pub mod health;
pub mod hero;
pub mod host;
pub mod hunter;
pub mod idempotency;
pub mod invitation;
pub mod item;
pub mod ledger;
pub mod migration;
pub mod offer;
pub mod page;
pub mod party;
#[cfg(test)]
pub mod plans;
pub mod pool;
mod privileges;
pub mod progress;
pub mod quest;
pub mod quest_list;
mod refold;
pub mod retention;
pub mod rulebook;
mod schema;
pub mod sheet;
pub mod shop;
pub mod sign_in;
pub mod sign_up;
pub mod standing;
mod statement;
pub mod station;
pub mod sweep;
pub mod tally;
pub mod throttle;
pub mod transaction;
pub mod webhook;

pub use error::{Error, Result};

pub type Db = diesel::PgConnection;
