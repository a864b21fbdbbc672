//! What the upgrade from 0.2.0 makes of stored retries and passwords.

use super::answers::{send_keyed, sign_in};
use super::upgrade::database_of;
use super::{fixtures, read_json};
use crate::operations::serve_database;
use crate::support::*;

#[test]
fn requests_that_two_api_keys_stored_under_one_idempotency_key_both_replay_through_either() {
    let release = fixtures().join("0.2.0");
    let (database, clients) = (database_of(&release), read_json(&release.join("clients.json")));
    database.connect().execute("UPDATE idempotency_records SET key = 'same' WHERE key IN ('receipt-1', 'receipt-2')");
    let server = serve_database(&database);
    let actors = sign_in(&server, &clients["actors"]);

    for key in ["receipt-1", "receipt-2"] {
        let request = items(&clients["retries"]).iter().find(|request| request["key"] == key).unwrap();
        for sender in ["tabletop-0-2-0 scoped key", "tabletop-0-2-0 full key"] {
            let reply = send_keyed(&actors, &merged(request.clone(), json!({"key": "same", "as": sender})));
            assert_eq!((reply.header("Idempotency-Replayed"), &reply.json), (Some("true"), &request["answer"]));
        }
    }
}

#[test]
fn a_stored_password_counts_as_an_officers_if_an_officer_enrolled_its_hunter() {
    let release = fixtures().join("0.2.0");
    let (database, clients) = (database_of(&release), read_json(&release.join("clients.json")));
    database.connect().execute(
        r#"UPDATE events SET actor = '{"kind":"hunter","id":999,"name":"Clerk","via":null}'
        WHERE guild_id = 1 AND name = 'hunter.created' AND data::json ->> 'hunter_name' = 'Plain Twin'"#,
    );
    let server = serve_database(&database);
    let actors = sign_in(&server, &clients["actors"]);

    for (hunter, keeps_it) in [("aria", true), ("twin", false)] {
        let path = format!("/hunters/{}", id(&actors[hunter].read("/hunters/me")));
        let promoted = actors["master"].patch(&path, json!({"permissions": ["read"]})).expect_ok();
        assert_eq!(promoted["has_password"], keeps_it, "{hunter}");
    }
}

#[test]
fn a_stored_password_ends_with_the_officer_who_enrolled_its_hunter() {
    let release = fixtures().join("0.2.0");
    let (database, clients) = (database_of(&release), read_json(&release.join("clients.json")));
    database.connect().execute(
        r#"UPDATE users SET permissions = 8 WHERE guild_id = 1 AND username = 'aria';
        UPDATE events SET actor = json_build_object('kind', 'hunter', 'id', users.id, 'name', users.name, 'via', null)
        FROM users WHERE users.guild_id = 1 AND username = 'aria'
            AND events.guild_id = 1 AND events.name = 'hunter.created' AND data::json ->> 'hunter_name' = 'Plain Twin'"#,
    );
    let server = serve_database(&database);
    let actors = sign_in(&server, &clients["actors"]);
    let [aria, twin] = ["aria", "twin"].map(|hunter| format!("/hunters/{}", id(&actors[hunter].read("/hunters/me"))));
    assert_eq!(actors["master"].read(&twin)["has_password"], true);

    actors["master"].patch(&aria, json!({"permissions": []})).expect_ok();

    assert_eq!(actors["master"].read(&twin)["has_password"], false);
}
