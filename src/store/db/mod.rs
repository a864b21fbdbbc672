//! Connections, statements, transactions and migrations. It knows nothing of the game.

pub mod batch;
pub mod column;
pub mod connection;
pub mod epoch;
pub mod expression;
pub mod health;
pub mod host;
pub mod lock_order;
pub mod page;
pub mod pool;
pub mod statement;
pub mod transaction;
pub mod trigrams;
