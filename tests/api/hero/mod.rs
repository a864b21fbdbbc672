//! Heroes and their gear.

mod gear;
mod heroes;
