//! What all routes have in common: input, lists, preconditions, idempotency and the OpenAPI document.

mod bad_input;
mod cors;
mod error_messages;
mod idempotency;
mod lists;
mod metadata;
pub mod openapi;
mod patch;
mod preconditions;
mod protocol;
mod references;
mod search;
mod text;
mod web_app;
