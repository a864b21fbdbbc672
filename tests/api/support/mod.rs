//! The test harness. Start with [`Guild::new`], a new guild on a server that the tests share. Use [`TestGuild`], which
//! has its own server and database, for settings, SQL, restarts, locks, throttles or a server's first guild.

mod character;
mod client;
mod counting;
mod database;
pub mod discord;
mod dump;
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
mod session;
mod stream;
mod test_guild;
mod timing;

pub use client::{Client, Request};
pub use database::{Database, SqlConnection};
pub use economy::{bundle, coppers, loot};
pub use guild::Mode::{Party, Solo};
pub use guild::{GOLD, Guild, Hunter, RULEBOOK, Rank, Resource, SILVER, adjustment, custom, merged, with_paths};
pub use people::{
    HUNTER_PASSWORD, PERMISSIONS, all_but, assert_fields, events_of, expect_lacks, is_invitation_open,
    preview_invitation,
};
pub use process::{Finished, guildhall, optional_program, run, scratch_dir, stop_on_exit};
pub use quest::{hunter_ids, tasks};
pub use reply::{Reply, assert_has, assert_says, assert_winners, column, encoded, id, ids, int, items, text, time};
pub use serde_json::{Value, json};
pub use server::{MASTER_PASSWORD, OPERATOR_KEY, Server, Settings};
pub use session::in_hours;
pub use stream::EventStream;
pub use test_guild::TestGuild;
pub use timing::{TIMEOUT, at_once, both, eventually, wait_for};
