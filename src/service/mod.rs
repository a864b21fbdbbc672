//! One synchronous function for each use case. Its caller's type says who may use it; its change and its event share
//! one transaction.

pub mod access;
pub mod advice;
pub mod api_key;
pub mod asker;
pub mod backup;
pub mod batch;
pub mod bulletin;
pub mod dealing;
pub mod demo;
mod error;
pub mod event;
pub mod expiry;
mod extras;
pub mod gear;
pub mod guild;
pub mod hall;
pub mod health;
pub mod hero;
pub mod hunter;
pub mod invitation;
pub mod item;
pub mod keyring;
pub mod ledger;
pub mod offer;
pub mod party;
pub mod password;
pub mod progress;
pub mod quest;
pub mod retention;
pub mod retry;
pub mod rulebook;
pub mod secret;
pub mod session;
pub mod setup;
pub mod sheet;
pub mod shop;
pub mod sign_in;
pub mod sign_up;
pub mod standing;
pub mod station;
pub mod task;
mod throttle;
pub mod token;
mod void_offers;
pub mod webhook;
pub mod write;

pub use error::{Error, Result};

pub use crate::store::{
    Db,
    connection::DatabaseUrl,
    epoch::Epoch,
    page::{Key, Order, Page, Window},
};
