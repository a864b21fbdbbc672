//! Items, awards, gifts, the ledger, the shop and the leaderboard.

pub mod award;
pub mod bundle;
pub mod gift;
pub mod item;
pub mod leaderboard;
pub mod ledger;
pub mod shop;
