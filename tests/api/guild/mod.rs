//! Guilds and their rulebooks.

mod activity;
mod demo;
mod first_day;
mod guilds;
mod own_data;
pub mod rulebook;
mod rules;
mod time_zones;
