//! HTTP: `routes` has the handlers with their wire types, and the rest is what they stand on.

mod http;
mod input;
pub mod openapi;
mod routes;
pub mod server;
mod site;
mod state;

/// The prefix of every route but the server's own.
const BASE: &str = "/api/v1";
