//! Money and items: who owns them, and how they change hands.

pub mod amounts;
pub mod award;
pub mod bundle;
pub mod item;
pub mod leaderboard;
pub mod ledger;
pub mod money;
pub mod shop;
pub mod transfers;
