//! Every test here drives the real binary over HTTP, on a real PostgreSQL. `support` holds the harness.

// A panic is how a test fails; clippy's own exemption for tests misses their helper functions.
#![allow(clippy::unwrap_used, clippy::indexing_slicing)]

#[allow(dead_code, reason = "the tests use only a part of it")]
#[path = "../../src/postgres/mod.rs"]
mod postgres;
mod support;

mod auth;
mod economy;
mod event;
mod faults;
mod guild;
mod hero;
mod http;
mod notification;
mod operations;
mod people;
mod quest;
mod races;
mod releases;
mod simulation;
mod spreadsheet;
mod webhook;
