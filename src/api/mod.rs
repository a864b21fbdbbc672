//! HTTP: `routes` has the handlers with their wire types, and the rest is what they stand on.

mod batch;
mod budget;
mod chores;
mod couriers;
pub mod document;
mod feed;
mod gate;
mod http;
mod input;
mod routes;
pub mod server;
mod sheet;
mod site;
mod state;

/// The prefix of every route but the server's own.
const BASE: &str = "/api/v1";
