//! Items, the ledger, the shop and the leaderboard.

pub mod award;
pub mod item;
pub mod leaderboard;
pub mod ledger;
pub mod period_totals;
pub mod shop;
pub mod transfers;
