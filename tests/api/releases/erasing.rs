//! Erasing the hunters whom the releases stored.

use super::answers::sign_in;
use super::upgrade::database_of;
use super::{read_json, releases};
use crate::operations::serve_database;
use crate::support::*;

/// Shorter texts occur in other words.
const THEIRS: &str = "
    SELECT DISTINCT text FROM (
        SELECT unnest(ARRAY[name, external_id, metadata]) FROM users WHERE role = 'hunter'
        UNION ALL SELECT data::json ->> 'hunter_name' FROM events
        UNION ALL SELECT data::json ->> 'memo' FROM events
        UNION ALL SELECT result FROM quests WHERE taker_kind = 'hunter'
    ) found (text) WHERE length(text) > 7";

#[test]
fn every_hunter_of_the_latest_release_and_of_those_before_is_erased() {
    // Each release's database holds the earlier ones' rows.
    let release = releases().pop().unwrap();
    let database = database_of(&release);
    let theirs = database.connect().texts(THEIRS);
    assert!(theirs.len() > 20, "{theirs:?}");
    let server = serve_database(&database);
    let actors = sign_in(&server, &read_json(&release.join("clients.json"))["actors"]);

    for master in actors.values().filter(|actor| actor.get("/auth/me").json["role"] == "guild_master") {
        let deleted = column(&master.list("/events?type=hunter.deleted"), "data/hunter_id");
        let players = master.list("/hunters").into_iter().filter(|hunter| hunter["player_id"].is_null());
        for id in deleted.iter().map(int).chain(players.map(|player| id(&player))) {
            master.delete(&format!("/hunters/{id}?erase=true")).expect_status(204);
        }
        Guild { master: master.clone() }.assert_balanced();
    }

    assert_eq!(database.connect().number("SELECT count(*) FROM users WHERE role = 'hunter'"), 0);
    database.assert_holds_none_of(&theirs);
}
