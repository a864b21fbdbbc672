//! What caches, proxies and generic HTTP clients count on.

use crate::support::*;

#[test]
fn a_resource_with_an_etag_answers_304_until_it_changes() {
    let guild = Guild::new();
    let ((party, [aria, _]), quest) = (guild.party_of_new([50, 50]), guild.quest(Rank::C));
    let piece = guild.create(&aria.at("gear"), json!({"slot": "head", "name": "Hood", "defense": 2}));
    let item = guild.create("/shop/items", json!({"ware": {"kind": "potion", "size": "small"}, "price_coppers": 1}));
    let (hero, loadout) = (aria.at("hero"), aria.at("loadout"));
    aria.post(&hero, json!({"class": "mage"})).expect_ok();

    for path in ["/guild", &aria.path, &party.path, &quest.path, &hero, &loadout, &piece.path, &item.path] {
        let tag = aria.etag(path);
        for (method, sent) in [("GET", tag.as_str()), ("HEAD", &tag), ("GET", "*")] {
            let reply = aria.request(method, path).header("If-None-Match", sent).send();
            assert_eq!((reply.status, reply.header("ETag"), reply.bytes.len()), (304, Some(&*tag), 0), "{reply:?}");
        }
        assert_eq!(aria.with_header("If-None-Match", "\"other\"").read(path), aria.read(path));
        guild.anonymous().with_header("If-None-Match", &tag).get(path).expect_problem(401, "unauthorized");
    }
    guild.hunter(50).with_header("If-None-Match", "*").get(&aria.path).expect_problem(403, "forbidden");
}

#[test]
fn head_answers_as_get_does_without_the_body() {
    let guild = TestGuild::new();
    let aria = guild.hunter(50);
    let api = ["/guild", "/rules", "/quests", &aria.path, "/quests/404", "/quests?limit=0", "/exports/hunters.csv"];

    for path in api.into_iter().chain(["//", "//docs/", "//openapi.json", "//healthz", "//readyz", "//metrics"]) {
        for client in [&guild.master, &guild.anonymous()] {
            let (get, head) = (client.get(path), client.request("HEAD", path).send());
            assert_eq!((head.status, head.bytes.len()), (get.status, 0), "{path}");
            for name in ["Content-Type", "ETag"] {
                assert_eq!(head.header(name), get.header(name), "{name} of {path}");
            }
            let length = head.header("Content-Length");
            assert!(length.is_none_or(|length| length == get.bytes.len().to_string()), "{path} is not {length:?} long");
        }
    }
    let stream = aria.request("HEAD", "/events/stream").send();
    assert_eq!((stream.status, stream.header("Content-Type")), (200, Some("text/event-stream")));
    aria.request("HEAD", "/auth/logout").send().expect_status(405);
    assert!(aria.delete("/rules").header("Allow").unwrap().contains("HEAD"));
}

#[test]
fn the_challenge_calls_a_token_invalid_only_if_one_was_offered() {
    let guild = TestGuild::new();
    let (nobody, gone) = (guild.anonymous(), guild.hunter(50));
    gone.post_empty("/auth/logout").expect_ok();

    for (reply, invalid) in [
        (nobody.get("/guild"), false),
        (nobody.get("//metrics"), false),
        (nobody.login("guildmaster", "not-the-password"), false),
        (nobody.with_token("nonsense").get("/guild"), true),
        (nobody.with_token("nonsense").get("//metrics"), true),
        (gone.get("/guild"), true),
    ] {
        reply.expect_status(401);
        let challenge = reply.header("WWW-Authenticate").unwrap();
        assert!(challenge.starts_with("Bearer"), "{challenge}");
        assert_eq!(challenge.contains("error=\"invalid_token\""), invalid, "{challenge}: {reply:?}");
    }
}

#[test]
fn the_api_description_gives_the_demos_steps_only_on_the_demo() {
    let description = |guild: &TestGuild| guild.anonymous().read("//openapi.json")["info"]["description"].clone();
    let own = TestGuild::new();

    assert_says(&description(&own), &["Authorize"], &["`aria`"]);
    assert_says(&description(&TestGuild::demo()), &["Authorize", "`aria`"], &[]);
}

#[test]
fn the_api_browser_fits_a_phone() {
    let guild = Guild::new();

    assert_says(&json!(guild.anonymous().get("//docs/").text()), &["viewport", "width=device-width"], &[]);
}
