//! The promise to keep data: the backup of every release in `tests/fixtures/releases` opens whole in this one.
//!
//! `RECORD_RELEASE=1 cargo test releases` records the current version. A released version's files never change.

use std::fs;
use std::path::{Path, PathBuf};

use super::backup::{back_up, guild_contents, restored};
use crate::support::*;

fn fixtures() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/releases")
}

/// Leaves something in every corner of the demo guild, and nothing that the passing of time would change.
fn play(guild: &Guild) {
    let (_, [leader, second, _]) = guild.band([70, 70, 70]);
    guild.master.post(&leader.at("hero"), json!({"class": "archer"})).expect_ok();
    leader.complete(&guild.quest_with(Rank::A, json!({"reward_coppers": 2 * GOLD + 3 * SILVER})), Party);
    leader.take(&guild.quest(Rank::A), Party).expect_ok();
    let reviewed = json!({"needs_review": true, "external_id": "勇者-1", "metadata": {"map": [3, 4]}});
    second.complete(&guild.quest_with(Rank::C, reviewed), Solo);

    let ware = json!({"kind": "gear", "slot": "arm", "name": "Oak Bracers", "defense": 12});
    let item = guild.create("/shop/items", json!({"ware": ware, "price_coppers": 75, "stock": 2}));
    let bought = leader.with_header("Idempotency-Key", "bracers").press(&item.at("buy")).expect_ok();
    leader.put(&leader.at("loadout/arm"), json!({"gear_id": bought["gear"]["id"]})).expect_ok();
    guild.master.post(&leader.at("hero/damage"), json!({"amount": 35})).expect_ok();

    let leaver = guild.hunter(40);
    guild.adjust(&leaver, 5 * SILVER).expect_ok();
    guild.master.delete(&leaver.path).expect_ok();
    guild.create("/api-keys", json!({"name": "Bot"}));
}

fn record_this_release() {
    let guild = TestGuild::demo();
    play(&guild);
    let path = |extension: &str| fixtures().join(format!("{}.{extension}", env!("CARGO_PKG_VERSION")));
    let contents = guild_contents(&guild);
    let lines: Vec<_> = contents.as_object().unwrap().iter().map(|(path, read)| format!("{path:?}:{read}")).collect();
    fs::create_dir_all(fixtures()).unwrap();
    fs::write(path("json"), format!("{{\n{}\n}}\n", lines.join(",\n"))).unwrap();
    fs::write(path("backup"), fs::read(back_up(&guild.database)).unwrap()).unwrap();
}

/// Later releases may add fields, but not drop or change any.
fn assert_kept(then: &Value, now: &Value, at: &str) {
    match (then, now) {
        (Value::Object(then), Value::Object(now)) => {
            for (name, value) in then {
                let at = format!("{at} {name}");
                assert_kept(value, now.get(name).unwrap_or_else(|| panic!("{at} is gone")), &at);
            }
        }
        (Value::Array(then), Value::Array(now)) => {
            assert_eq!(then.len(), now.len(), "{at}");
            then.iter().zip(now).for_each(|(then, now)| assert_kept(then, now, at));
        }
        _ => assert_eq!(then, now, "{at}"),
    }
}

#[test]
fn the_backup_of_every_release_opens_whole_and_plays_on() {
    if std::env::var_os("RECORD_RELEASE").is_some() {
        record_this_release();
    }
    let files = fs::read_dir(fixtures()).unwrap().map(|entry| entry.unwrap().path());
    let backups: Vec<_> = files.filter(|file| file.extension().is_some_and(|ending| ending == "backup")).collect();
    assert!(!backups.is_empty());

    for backup in backups {
        let (server, _database) = restored(&backup);
        let guild = Guild::first_of(&server);
        let recorded: Value = serde_json::from_slice(&fs::read(backup.with_extension("json")).unwrap()).unwrap();
        assert_kept(&recorded, &guild_contents(&guild), &backup.display().to_string());
        server.anonymous().login("aria", MASTER_PASSWORD).expect_ok();

        let mut stream = guild.master.stream();
        guild.hunter(50).complete(&guild.quest(Rank::C), Solo);
        assert_eq!(stream.until("quest.completed")[0]["type"], "hunter.created");
        guild.assert_balanced();
    }
}
