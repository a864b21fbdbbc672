//! The test harness: a database and a server per test, and a client per actor. Start with [`TestGuild`].

mod client;
mod database;
mod economy;
mod guild;
pub mod mock;
mod people;
mod postgres_protocol;
mod process;
pub mod proxy;
mod quest;
pub mod race;
pub mod receiver;
mod reply;
mod server;
mod stream;
mod timing;

pub use client::{Client, Request};
pub use database::{Database, Session};
pub use economy::{bundle, coppers, loot};
pub use guild::Mode::{Party, Solo};
pub use guild::{
    GOLD, Guild, Hunter, RULEBOOK, Rank, Resource, SILVER, TestGuild, adjustment, amended, custom, merged, playing,
};
pub use people::{HUNTER_PASSWORD, PERMISSIONS, all_but, assert_fields, events_of, expect_lacks, is_open, preview};
pub use process::{Finished, guildhall, run, scratch_dir, tidied_away};
pub use quest::{came, tasks};
pub use reply::{Reply, assert_has, assert_says, assert_winners, column, encoded, id, ids, int, items, text, time};
pub use serde_json::{Value, json};
pub use server::{MASTER_PASSWORD, OPERATOR_KEY, Server, Settings};
pub use stream::EventStream;
pub use timing::{PATIENCE, at_once, both, eventually, wait_for};
