//! The use cases, all synchronous. The type of a use case's caller says who may use it. A change and its events are
//! committed together.

pub mod auth;
pub mod backup;
pub mod batch;
pub mod certificate;
pub mod cleanup;
pub mod context;
pub mod demo;
pub mod discord;
pub mod economy;
mod error;
pub mod event;
pub mod fairness;
pub mod first_guild;
pub mod guild;
pub mod health;
pub mod hero;
pub mod idempotency;
pub mod inspection;
pub mod notification;
pub mod people;
pub mod quest;
pub mod reference;
pub mod spreadsheet;
pub mod startup;
pub mod use_case;
pub mod webhook;
pub mod write;

pub use self::error::{Error, Result};

pub use crate::store::{
    Db,
    db::{
        connection::DatabaseUrl,
        epoch::Epoch,
        page::{Key, Order, Page, Window},
    },
};
