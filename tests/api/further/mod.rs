//! Quests that pay loot, repeat, chain, count and gather a company.

mod chains;
mod companies;
pub mod deadlines;
mod events;
mod loot;
mod settling;
mod sign_ups;
mod standing;
mod tasks;
mod terms;
mod time_zones;
