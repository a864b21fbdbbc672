//! Every test here drives the real binary over HTTP, on a real PostgreSQL. `support` holds the harness.

// A panic is how a test fails; clippy's own exemption for tests misses their helper functions.
#![allow(clippy::unwrap_used, clippy::indexing_slicing)]

#[allow(dead_code, reason = "the tests use only a part of it")]
#[path = "../../src/postgres/mod.rs"]
mod postgres;
mod support;

mod access;
mod bad_input;
mod bots;
mod demo;
mod economy;
mod edits;
mod event_mentions;
mod event_types;
mod events;
mod faults;
mod finding;
mod further;
mod gear;
mod guilds;
mod heroes;
mod hunters;
mod lists;
mod money;
mod names;
mod openapi;
mod operate;
mod parties;
mod people;
mod preconditions;
mod protocol;
mod quests;
mod ranks;
mod recommendations;
mod refreshing;
mod refusal_wording;
mod retries;
mod review;
mod rulebook;
mod scenario;
mod sheets;
mod shop;
mod signing_in;
mod streams;
mod suggestions;
mod taking;
mod text;
mod time_limits;
mod webhooks;
