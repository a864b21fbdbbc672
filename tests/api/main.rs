//! Every test here drives the real binary over HTTP, on a real PostgreSQL. `support` holds the harness.

// A panic is how a test fails; clippy's own exemption for tests misses their helper functions.
#![allow(clippy::unwrap_used, clippy::indexing_slicing)]

#[allow(dead_code, unused_imports, reason = "the tests use only a part of it")]
#[path = "../../src/postgres/mod.rs"]
mod postgres;
#[allow(dead_code, unused_imports)]
mod support;

mod faults;
mod operate;
mod sheets;
