//! The promise to keep data and programs working: what each release left in `tests/fixtures/releases` opens whole in
//! this one, answers as it did, and plays on.
//!
//! To record a release, teach `world.rs` and `campaign.rs` its new features, put `pg_dump` on the path and run
//! `RECORD_RELEASE=VERSION GUILDHALL_TEST_BINARY=ITS_BINARY cargo test releases`. That upgrades the last release's
//! database, plays two more guilds in it, and fills a folder named for the version:
//!
//! | File | Holds |
//! | --- | --- |
//! | `database.sql`, `guilds.backup` | The same database, from `pg_dump` and from `guildhall backup` |
//! | `clients.json` | What its clients kept: passwords, a key, a refresh token, and requests that they may retry |
//! | `answers.jsonl` | What the release answered each of them |
//! | `openapi.json` | Its OpenAPI document |
//!
//! A released version's files never change. `0.1.0.backup` and `0.1.0.json` are that release's demo guild.

mod accounts;
mod answers;
mod breaks;
mod campaign;
mod contract;
mod corrections;
mod erasing;
mod record;
mod sessions;
mod upgrade;
mod world;

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Once;

use crate::operations::backup::{guild_contents, restored};
use crate::support::*;

fn fixtures() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/releases")
}

/// The folder of each recorded release, oldest first.
fn releases() -> Vec<PathBuf> {
    let recorded = || {
        let entries = fs::read_dir(fixtures()).unwrap().map(|entry| entry.unwrap().path());
        let mut folders: Vec<_> = entries.filter(|entry| entry.is_dir()).collect();
        folders.sort();
        assert!(!folders.is_empty());
        folders
    };
    static RECORDING: Once = Once::new();
    if let Ok(version) = std::env::var("RECORD_RELEASE") {
        RECORDING.call_once(|| record::record(recorded().last().unwrap(), &version));
    }
    recorded()
}

fn read_json(file: &Path) -> Value {
    serde_json::from_slice(&fs::read(file).unwrap()).unwrap()
}

fn todays_document() -> Value {
    serde_json::from_str(&run(guildhall().arg("openapi"), "").expect_ok()).unwrap()
}

#[test]
fn the_backup_of_the_first_demo_guild_opens_whole_and_plays_on() {
    let (server, _database) = restored(&fixtures().join("0.1.0.backup"));
    let guild = Guild::first_of(&server);
    let recorded = read_json(&fixtures().join("0.1.0.json"));
    breaks::assert_all_allowed(answers::differences(&recorded, &guild_contents(&guild), "0.1.0.backup"));
    server.anonymous().login("aria", MASTER_PASSWORD).expect_ok();

    let mut stream = guild.master.stream();
    guild.hunter(50).complete(&guild.quest(Rank::C), Solo);
    assert_eq!(stream.until("quest.completed")[0]["type"], "hunter.created");
    guild.assert_balanced();
}
