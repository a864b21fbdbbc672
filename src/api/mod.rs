//! HTTP: `routes` has the handlers with their wire types, and the rest is their plumbing.

pub mod http;
pub mod https;
mod input;
mod interactions;
mod markdown;
pub mod openapi;
pub mod routes;
pub mod server;
mod site;
pub mod state;
mod web_app;

/// The prefix of every route but the server's own.
const BASE: &str = "/api/v1";
