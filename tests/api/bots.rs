//! What bots and game servers rely on: keys, acting as a hunter, their own ids and data, and CORS.

use crate::support::*;

#[test]
fn a_key_is_shown_once_and_works_until_it_is_deleted() {
    let guild = TestGuild::new();
    let reply = guild.master.post("/api-keys", json!({"name": "Herald"}));
    let (key, path) = (reply.expect_status(201), reply.header("Location").unwrap());
    let bot = Guild { master: guild.master.with_token(text(&key["key"])) };
    let (minted, by_the_master) = (bot.hunter(50), guild.hunter(50));

    let listed = guild.master.read(path);
    assert_has(&listed, json!({"id": key["id"], "name": "Herald", "created_at": key["created_at"]}));
    assert!(!listed.to_string().contains(text(&key["key"])));
    assert_eq!(guild.master.list("/api-keys"), [listed]);
    let renewed = minted.refresh(&minted.tokens).expect_ok();

    guild.master.delete(path).expect_status(204);

    for client in [&bot.master, &minted, &minted.signed_in(&renewed)] {
        client.get("/guild").expect_problem(401, "unauthorized");
    }
    minted.refresh(&renewed).expect_status(401);
    by_the_master.get("/guild").expect_ok();
}

#[test]
fn a_bot_plays_as_a_hunter_and_the_event_names_both() {
    let guild = TestGuild::new();
    let (aria, quest) = (guild.hunter(50), guild.quest(Rank::C));
    let (key, bot) = guild.api_key("Herald");
    let last_actor = || guild.master.read("/events?order=desc")["items"][0]["actor"].clone();

    bot.acting_as(&aria).take(&quest, Solo).expect_ok();
    let via = json!({"kind": "api_key", "id": key.id, "name": "Herald"});
    assert_has(&last_actor(), json!({"kind": "hunter", "id": aria.id, "name": aria.name, "via": via}));

    guild.master.acting_as(&aria).submit(&quest).expect_ok();
    assert_has(&last_actor(), json!({"kind": "hunter", "id": aria.id, "via": {"kind": "guild_master"}}));
    assert_eq!(bot.acting_as(&aria).purse(), 50);

    bot.delete(&quest.path).expect_ok();
    assert_has(&last_actor(), merged(via, json!({"via": null})));
}

#[test]
fn acting_as_a_hunter_gives_that_hunters_rights_and_no_more() {
    let guild = TestGuild::new();
    let (aria, bram, quest) = (guild.hunter(50), guild.hunter(50), guild.quest(Rank::C));
    guild.adjust(&bram, 5).expect_ok();
    bram.take(&quest, Solo).expect_ok();
    let puppet = guild.master.acting_as(&aria);

    for path in ["/hunters", "/api-keys", "/quests?state=any", &bram.path] {
        puppet.get(path).expect_problem(403, "forbidden");
    }
    puppet.abandon(&quest).expect_problem(403, "not_quest_holder");
    puppet.get(&quest.path).expect_problem(404, "not_found");
    assert_eq!(puppet.list("/events"), aria.list("/events"));
}

#[test]
fn only_the_guild_master_acts_as_a_hunter_and_only_as_one_of_the_guild() {
    let guild = TestGuild::new();
    let (aria, stranger, gone) = (guild.hunter(50), guild.other_guild().hunter(50), guild.hunter(50));
    guild.master.acting_as(&gone).get("/guild").expect_ok();
    guild.master.delete(&gone.path).expect_ok();

    aria.acting_as(&aria).get("/guild").expect_problem(403, "forbidden");
    for unknown in [&stranger.id.to_string(), &gone.id.to_string(), "999999", "aria", "me", "-1"] {
        for path in ["/guild", "/quests", "/hunters/me", "/recommendations", "/events"] {
            guild.master.with_header("Act-As-Hunter", unknown).get(path).expect_problem(404, "not_found");
        }
    }
}

#[test]
fn the_auth_routes_ignore_the_acting_header() {
    let guild = TestGuild::new();
    let aria = guild.hunter(50);

    guild.master.acting_as(&aria).press("/auth/logout").expect_status(204);

    guild.master.get("/guild").expect_status(401);
    aria.get("/guild").expect_ok();
}

/// For hunters, parties and quests in turn: the collection, and a way to make a valid body for it.
fn for_each_kind(guild: &Guild, check: impl Fn(&str, &dyn Fn(Value) -> Value)) {
    let fresh = || guild.hunter(50).id;
    check("/hunters", &|fields| {
        merged(json!({"username": format!("new-{}", fresh()), "name": "N", "power": 50}), fields)
    });
    check("/parties", &|fields| merged(json!({"name": fresh().to_string(), "member_ids": [fresh(), fresh()]}), fields));
    check("/quests", &|fields| merged(Rank::C.quest(), fields));
}

#[test]
fn an_external_id_is_unique_in_its_kind_and_finds_its_resource() {
    let guild = TestGuild::new();

    for_each_kind(&guild, |collection, body| {
        let tagged = json!({"external_id": "discord:42"});
        let (first, second) =
            (guild.create(collection, body(tagged.clone())), guild.create(collection, body(json!({}))));

        guild.master.post(collection, body(tagged.clone())).expect_problem(409, "external_id_taken");
        guild.master.patch(&second.path, tagged.clone()).expect_problem(409, "external_id_taken");
        guild.master.patch(&first.path, tagged).expect_ok();
        assert_eq!(ids(&guild.master.list(&format!("{collection}?external_id=discord%3A42"))), [first.id]);
        assert!(guild.master.list(&format!("{collection}?external_id=discord")).is_empty());

        let cleared = guild.master.patch(&first.path, json!({"external_id": null}));
        if collection == "/quests" {
            assert!(second.json["external_id"].is_string());
            cleared.expect_invalid(&["external_id"]);
        } else {
            assert!(second.json["external_id"].is_null() && cleared.expect_ok()["external_id"].is_null());
        }
    });
}

#[test]
fn metadata_is_an_object_of_up_to_4_kib_that_is_replaced_whole() {
    let guild = TestGuild::new();
    let sized = |bytes: usize| json!({"metadata": {"k": "x".repeat(bytes - r#"{"k":""}"#.len())}});

    for_each_kind(&guild, |collection, body| {
        let rich = json!({"colour": "röd", "tags": [1, 2.5, null, {"deep": true}], "snowflake": 1_234_567_890_123_456_789_u64});
        let resource = guild.create(collection, body(json!({"metadata": rich})));
        assert_eq!(guild.master.read(&resource.path)["metadata"], rich);

        guild.master.patch(&resource.path, json!({"metadata": {"other": 1}})).expect_ok();
        assert_eq!(guild.master.patch(&resource.path, json!({})).expect_ok()["metadata"], json!({"other": 1}));

        guild.master.patch(&resource.path, sized(4096)).expect_ok();
        for bad in [sized(4097), json!({"metadata": [1]}), json!({"metadata": "text"})] {
            guild.master.patch(&resource.path, bad).expect_invalid(&["metadata"]);
        }
    });
}

fn preflight(guild: &TestGuild, origin: &str) -> Reply {
    let request = guild.anonymous().request("OPTIONS", "/quests/1").header("Origin", origin);
    let headers = "authorization,content-type,idempotency-key,if-match,act-as-hunter,last-event-id";
    request.header("Access-Control-Request-Method", "PATCH").header("Access-Control-Request-Headers", headers).send()
}

#[test]
fn browsers_are_let_in_from_the_listed_origins_alone() {
    let origins = ["https://game.example", "http://localhost:5173"];
    let guild = TestGuild::with(Settings::default().args(&["--cors-origin", origins[0], "--cors-origin", origins[1]]));
    let allowed = |reply: &Reply| reply.header("Access-Control-Allow-Origin").map(str::to_owned);

    for origin in origins {
        let asked = preflight(&guild, origin);
        assert!(asked.is_ok() && allowed(&asked).as_deref() == Some(origin), "{asked:?}");
        for client in [guild.master.clone(), guild.anonymous()] {
            let reply = client.with_header("Origin", origin).get("/guild");
            assert_eq!(allowed(&reply).as_deref(), Some(origin), "a page can read refusals too");
        }
    }
    let created = guild.master.with_header("Origin", origins[0]).post("/quests", Rank::C.quest());
    let exposed = created.header("Access-Control-Expose-Headers").unwrap().to_lowercase();
    assert!(["etag", "location", "retry-after", "idempotency-replayed"].iter().all(|name| exposed.contains(name)));

    assert_eq!(allowed(&preflight(&guild, "https://game.example.org")), None);
    assert_eq!(allowed(&guild.master.with_header("Origin", "https://game.example.org").get("/guild")), None);
    guild.master.with_header("Origin", guild.server.url()).post("/quests", Rank::C.quest()).expect_status(201);
}

#[test]
fn an_origin_may_be_listed_with_the_port_that_browsers_leave_out() {
    let listed = "https://a.example:443,http://b.example:80,https://c.example:80,https://d.example:8443";
    let guild = TestGuild::with(Settings::default().args(&["--cors-origin", listed]));
    let is_let_in = |origin| preflight(&guild, origin).header("Access-Control-Allow-Origin") == Some(origin);

    for origin in ["https://a.example", "http://b.example", "https://c.example:80", "https://d.example:8443"] {
        assert!(is_let_in(origin), "{origin}");
    }
    assert!(!is_let_in("https://c.example") && !is_let_in("https://d.example"));
}

#[test]
fn by_default_no_other_origin_is_let_in() {
    let reply = preflight(&TestGuild::new(), "https://game.example");

    assert_eq!(reply.header("Access-Control-Allow-Origin"), None);
}
