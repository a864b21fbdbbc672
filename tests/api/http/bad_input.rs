//! Requests that are wrong in form: each gets a problem that names the cause, and changes nothing.

use crate::support::*;

fn hunter(changes: Value) -> Value {
    merged(json!({"username": "aria", "name": "Aria", "power": 50}), changes)
}

#[test]
fn a_body_that_is_not_json_is_malformed() {
    let guild = Guild::new();
    let deep = "[".repeat(20_000);

    for body in [&b"{"[..], b"power=50", b"{} {}", b"{'name': 1}", b"{\"name\": \"\xff\"}", deep.as_bytes()] {
        guild
            .master
            .request("POST", "/hunters")
            .body("application/json", body)
            .send()
            .expect_problem(400, "malformed_json");
    }
}

#[test]
fn a_missing_unknown_or_mistyped_field_is_named() {
    let guild = Guild::new();
    let post = |body| guild.master.post("/hunters", body);

    post(json!({"username": "aria", "name": "Aria"})).expect_invalid(&["power"]);
    post(hunter(json!({"powr": 50}))).expect_invalid(&["powr"]);
    for power in [json!("50"), json!(50.5), json!(null), json!([50]), json!(true), json!(u64::MAX)] {
        post(hunter(json!({"power": power}))).expect_invalid(&["power"]);
    }
    for not_an_object in [json!(["aria", "Aria", 50]), json!("aria"), json!(null)] {
        post(not_an_object).expect_problem(422, "validation_failed");
    }
    assert!(guild.master.list("/hunters").is_empty());
}

#[test]
fn every_bad_value_is_named_at_once_by_its_dotted_path() {
    let guild = Guild::new();

    let bad = json!({"username": "two words", "name": " ", "power": 101, "age": 0, "password": "short"});
    guild.master.post("/hunters", bad).expect_invalid(&["username", "name", "power", "age", "password"]);

    let objective = json!({"type": "subjugation", "name": "", "power": 29});
    let reply = guild.master.post("/quests", json!({"title": "", "objective": objective, "time_limit_seconds": 0}));
    reply.expect_invalid(&["title", "objective.name", "objective.power", "time_limit_seconds"]);

    let stingy = merged(Rank::S.quest(), json!({"title": "", "reward_coppers": 1}));
    guild.master.post("/quests", stingy).expect_invalid(&["title", "reward_coppers"]);
}

#[test]
fn an_objective_has_only_the_fields_of_its_type() {
    let guild = Guild::new();

    for (field, objective) in [
        ("objective.type", json!({"type": "fishing", "name": "Carp"})),
        ("objective.rarity", json!({"type": "gathering", "name": "Herb"})),
        ("objective.power", json!({"type": "gathering", "name": "Herb", "rarity": "rare", "power": 50})),
    ] {
        guild.master.post("/quests", json!({"title": "Quest", "objective": objective})).expect_invalid(&[field]);
    }
}

#[test]
fn a_post_without_a_body_means_an_empty_object() {
    let guild = Guild::new();
    let (aria, quest) = (guild.hunter(50), guild.quest(Rank::C));

    aria.post_empty(&quest.at("take")).expect_invalid(&["mode"]);
    aria.take(&quest, Solo).expect_ok();
    aria.post(&quest.at("abandon"), json!({"why": "Tired"})).expect_invalid(&["why"]);
    aria.request("POST", &quest.at("submit")).body("application/json", "").send().expect_ok();
}

#[test]
fn a_malformed_or_unknown_id_is_not_found() {
    let guild = Guild::new();

    for collection in ["hunters", "parties", "quests", "shop/items", "api-keys"] {
        for id in ["999999", "0", "-1", "1.5", "abc", "%00", "9223372036854775808"] {
            guild.master.get(&format!("/{collection}/{id}")).expect_problem(404, "not_found");
        }
    }
}

#[test]
fn an_unknown_path_is_not_found() {
    let guild = Guild::new();

    for path in ["/hunters/me", "/dragons", "/quests/1/teleport", "/recommendations/duo", "//api/v2/guild"] {
        guild.master.get(path).expect_problem(404, "not_found");
    }
}

#[test]
fn a_wrong_method_gets_405_with_the_allowed_methods() {
    let guild = TestGuild::new();

    for (method, path, allowed) in [
        ("DELETE", "/quests", &["GET", "POST"][..]),
        ("PUT", "/hunters/1", &["DELETE", "GET", "PATCH"]),
        ("GET", "/auth/login", &["POST"]),
        ("POST", "//healthz", &["GET"]),
        ("POST", "//docs/", &["GET"]),
    ] {
        let reply = guild.master.request(method, path).send();
        reply.expect_problem(405, "method_not_allowed");
        let mut listed: Vec<_> = reply.header("Allow").unwrap().split(", ").filter(|name| *name != "HEAD").collect();
        listed.sort_unstable();
        assert_eq!(listed, allowed, "{path}");
    }
}

#[test]
fn a_body_is_json_of_up_to_64_kib() {
    let guild = Guild::new();
    let send = |content_type: &str, bytes: usize| {
        let body = Rank::C.quest().to_string();
        let padding = " ".repeat(bytes - body.len());
        guild.master.request("POST", "/quests").body(content_type, body + &padding).send()
    };

    send("application/json", 65_536).expect_status(201);
    send("application/json", 65_537).expect_problem(413, "payload_too_large");
    send("Application/JSON; charset=utf-8", 200).expect_status(201);
    for content_type in ["text/plain", "application/x-www-form-urlencoded"] {
        send(content_type, 200).expect_problem(415, "unsupported_media_type");
    }
}

#[test]
fn numbers_are_accepted_up_to_their_limits_and_no_further() {
    let guild = Guild::new();
    let (aria, quest) = (guild.hunter(50), guild.quest_with(Rank::S, json!({"reward_coppers": 10 * GOLD})));
    let check = |field: &str, least: i64, most: i64, send: &dyn Fn(i64) -> Reply| {
        send(most).expect_ok();
        send(least).expect_ok();
        send(least - 1).expect_invalid(&[field]);
        send(most + 1).expect_invalid(&[field]);
    };
    let edit = |changes| guild.master.patch(&quest.path, changes);
    let aim = |kind: &str, field: &str, n: i64| edit(json!({"objective": {"type": kind, "name": "It", field: n}}));

    check("age", 1, 10_000, &|n| guild.master.patch(&aria.path, json!({"age": n})));
    check("reward_coppers", 10 * GOLD, 10_i64.pow(12), &|n| edit(json!({"reward_coppers": n})));
    check("objective.power", 30, 1_000_000, &|n| aim("subjugation", "power", n));
    check("objective.price_coppers", GOLD, 10_i64.pow(12), &|n| aim("escort", "price_coppers", n));
    check("defense", 0, 1_000_000, &|n| {
        guild.master.post(&aria.at("gear"), json!({"slot": "leg", "name": "Greaves", "defense": n}))
    });
    for (seconds, status) in [(0, 422), (1, 200), (365 * 86_400, 200), (367 * 86_400, 422)] {
        edit(json!({"time_limit_seconds": seconds})).expect_status(status);
    }
}

#[test]
fn every_reply_carries_a_request_id_of_its_own() {
    let guild = Guild::new();

    let replies = [guild.master.get("/guild"), guild.anonymous().get("/guild"), guild.master.get("/dragons")];

    let ids: std::collections::BTreeSet<_> =
        replies.iter().map(|reply| reply.header("X-Request-Id").unwrap()).collect();
    assert_eq!(ids.len(), replies.len());
}
