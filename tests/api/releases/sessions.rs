//! The sessions that a release stored.

use super::answers::sign_in;
use super::upgrade::database_of;
use super::{fixtures, read_json};
use crate::operations::serve_database;
use crate::support::*;

#[test]
fn a_stored_session_loses_its_time_limit_and_can_be_seated_fairly_and_cancelled() {
    let release = fixtures().join("0.2.0");
    let database = database_of(&release);
    database.connect().execute(
        "UPDATE quests SET time_limit_seconds = 7200, due_at = now() - interval '1 hour' WHERE external_id = 'started';
        UPDATE quests SET time_limit_seconds = 86401 WHERE external_id = 'full'",
    );
    let server = serve_database(&database);
    let actors = sign_in(&server, &read_json(&release.join("clients.json"))["actors"]);
    let master = &actors["tabletop-0-2-0 master"];
    let [played, started, full] = ["played", "started", "full"].map(|name| {
        let found = master.list(&format!("/quests?state=any&external_id={name}")).remove(0);
        Resource::quest_in(&master.get(&format!("/quests/{}", id(&found))))
    });

    let unlimited = json!({"time_limit_seconds": null, "due_at": null, "seating": "first_come", "host_id": null});
    assert_has(&started.json, merged(unlimited.clone(), json!({"state": "taken", "duration_seconds": 7200})));
    assert_has(&full.json, merged(unlimited, json!({"duration_seconds": null, "seats_taken": 2, "signed_up": 3})));
    assert!(column(&master.list("/members"), "last_played_at").contains(&played.json["taken_at"]));

    let arrivals = master.seating(&full);
    master.patch(&full.path, json!({"seating": "longest_wait"})).expect_ok();
    master.seat(&full, json!({})).expect_ok();
    // The last to come is playing now, and so has waited least.
    assert_eq!(master.seating(&full).last(), arrivals.last());
    assert_eq!(master.cancel(&started).expect_ok()["state"], "cancelled");
}
