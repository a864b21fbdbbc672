//! Guilds and their rulebooks.

mod activity;
mod demo;
mod first_day;
mod guilds;
pub mod rulebook;
mod rules;
mod time_zones;
