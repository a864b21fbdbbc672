//! Characters that players make, edit and retire, and their approval.

use crate::support::*;

fn campaign() -> Guild {
    let guild = Guild::with_preset("tabletop");
    assert_has(&guild.master.read(RULEBOOK), json!({"players_propose": true, "characters": {"max_active": 3}}));
    guild
}

fn officer(guild: &Guild, permissions: &[&str]) -> Hunter {
    guild.appoint(&guild.hunter_with(json!({"power": 1, "password": HUNTER_PASSWORD})), permissions)
}

fn playing(player: &Hunter, character: &Resource) -> Client {
    player.with_header("Act-As-Hunter", character.id)
}

#[test]
fn a_new_character_is_out_of_play_everywhere_until_approved() {
    let guild = campaign();
    let (sam, other, reviewer) = (guild.hunter(5), guild.hunter(1), officer(&guild, &["review"]));
    let (errand, session) = (guild.custom_quest("tier1", json!({})), guild.custom_quest("tier1", json!({"seats": 4})));
    let profile = json!({"class": "Bard", "sheet": "https://example.org/1"});
    let made = sam.post("/hunters/me/characters", json!({"name": "Tobin", "profile": profile})).expect_status(201);
    assert_has(
        &made,
        json!({"power": 1, "pending": true, "player_id": sam.id, "profile": profile, "has_password": false}),
    );
    let tobin = guild.sign_in(id(&made));
    let is_listed = |path| guild.master.list(path).iter().any(|row| row.to_string().contains("Tobin"));

    tobin.take(&errand, Solo).expect_problem(409, "pending");
    tobin.sign_up(&session).expect_problem(409, "pending");
    guild.master.settle(&session, json!({"hunter_ids": [tobin.id]})).expect_problem(409, "pending");
    assert_eq!([tobin.reasons(&errand, "solo"), tobin.reasons(&session, "sign_up")], [["pending"], ["pending"]]);
    assert_has(&tobin.read("/recommendations/solo"), json!({"items": [], "blocked_by": {"code": "pending"}}));
    guild
        .master
        .post("/parties", json!({"name": "P", "member_ids": [tobin.id, other.id]}))
        .expect_problem(409, "pending");
    assert_eq!(["/members", "/leaderboard?by=money", "/hunters?pending=true"].map(is_listed), [false, false, true]);
    assert_eq!(reviewer.notified_of("hunter.submitted"), ["The new character Tobin waits for approval."]);

    assert_eq!(reviewer.post_empty(&tobin.at("approve")).expect_ok()["pending"], false);

    reviewer.post_empty(&tobin.at("approve")).expect_problem(409, "not_pending");
    assert_eq!(tobin.recommended("solo"), [errand.id]);
    tobin.take(&errand, Solo).expect_ok();
    tobin.sign_up(&session).expect_ok();
    assert_eq!(other.list("/members?q=tobin")[0]["profile"], profile);
    assert!(is_listed("/leaderboard?by=money") && reviewer.notified_of("hunter.submitted").is_empty());
    assert_says(&sam.told_of("hunter.approved"), &["approved Tobin"], &[]);
}

#[test]
fn a_character_who_is_sent_back_is_submitted_again_by_an_edit() {
    let guild = campaign();
    let sam = guild.hunter(1);
    let tobin = sam.own_character("Tobbin");
    let stale = guild.master.etag(&tobin.path);

    guild.master.post(&tobin.at("reject"), json!({"note": " "})).expect_invalid(&["note"]);
    let sent_back = guild.master.post(&tobin.at("reject"), json!({"note": "Spell it"})).expect_ok();

    assert_has(&sent_back, json!({"pending": true, "note": "Spell it"}));
    assert_eq!(sam.told_of("hunter.rejected"), "Tobbin was sent back by the Guild Master: “Spell it”");
    assert_eq!(guild.master.patch(&tobin.path, json!({"age": 9})).expect_ok()["note"], "Spell it");
    assert!(guild.master.notified_of("hunter.submitted").is_empty());
    sam.patch(&tobin.path, json!({"name": "Guild Master"})).expect_problem(409, "name_taken");
    assert_has(&sam.patch(&tobin.path, json!({"name": "Tobin"})).expect_ok(), json!({"pending": true, "note": null}));
    assert_eq!(guild.master.notified_of("hunter.submitted").len(), 1);
    guild.master.with_header("If-Match", stale).post_empty(&tobin.at("approve")).expect_status(412);
}

#[test]
fn an_officer_does_not_approve_their_own_and_no_approval_leaves_nobody_pending() {
    let guild = campaign();
    let [olga, colleague] = [(); 2].map(|()| officer(&guild, &["review", "roster", "act"]));
    let own = olga.own_character("Tobin");

    for client in [olga.client.clone(), olga.acting_as(&colleague)] {
        client.post_empty(&own.at("approve")).expect_problem(403, "own_affair");
    }
    assert!(olga.notified_of("hunter.submitted").is_empty());

    guild.change_rules(json!({"characters.needs_approval": false})).expect_ok();
    assert_eq!(guild.master.read(&own.path)["pending"], false);
    assert_eq!(olga.own_character("Pip").json["pending"], false);
}

#[test]
fn a_player_retires_their_first_and_goes_on_within_the_limit() {
    let guild = campaign();
    let sam = officer(&guild, &["quests"]);
    let [tobin, twin] = ["Tobin", "Tobin"].map(|name| sam.own_character(name));
    let session = guild.custom_quest("tier1", json!({"seats": 4}));
    sam.sign_up(&session).expect_ok();
    assert_ne!(tobin.json["username"], twin.json["username"]);
    sam.make_character("Pip").expect_problem(409, "too_many_characters");
    playing(&sam, &tobin).make_character("Pip").expect_problem(409, "too_many_characters");
    guild.sign_in(tobin.id).make_character("Pip").expect_problem(403, "forbidden");

    assert_has(&sam.patch("/hunters/me", json!({"retired": true})).expect_ok(), json!({"permissions": ["quests"]}));

    assert_eq!(sam.seating(&session), []);
    assert_says(&sam.sign_up(&session).expect_problem(409, "retired")["detail"], &[&sam.name], &["You are"]);
    assert_eq!(playing(&sam, &tobin).make_character("Pip").expect_status(201)["player_id"], sam.id);
    expect_lacks(&sam.patch("/hunters/me", json!({"retired": false})), "roster");
    sam.patch(&twin.path, json!({"retired": true})).expect_ok();
    guild.master.post_empty(&twin.at("approve")).expect_problem(409, "not_pending");
}

#[test]
fn a_player_edits_only_the_profiles_of_their_own() {
    let guild = campaign();
    let (sam, other) = (guild.hunter(1), guild.hunter(1));
    let set = |profile| sam.patch("/hunters/me", json!({"profile": profile}));

    set(json!({"class": " Bard ", "ancestry": "Elf"})).expect_ok();

    assert_eq!(set(json!({"ancestry": null})).expect_ok()["profile"], json!({"class": "Bard"}));
    set(json!({"sheet": "javascript:alert(1)"})).expect_invalid(&["profile.sheet"]);
    set(json!({"class": "x".repeat(301)})).expect_invalid(&["profile.class"]);
    set(json!({"hair": "red"})).expect_invalid(&["profile.hair"]);
    expect_lacks(&other.patch(&sam.path, json!({"profile": {"class": "Fool"}})), "roster");
    for (field, value) in [
        ("name", json!("New")),
        ("username", json!("new")),
        ("power", json!(2)),
        ("renown", json!(1)),
        ("password", json!(HUNTER_PASSWORD)),
        ("external_id", json!("x")),
        ("player_id", json!(other.id)),
        ("permissions", json!(["read"])),
        ("suspended", json!(true)),
        ("metadata", json!({"a": 1})),
    ] {
        expect_lacks(&sam.patch("/hunters/me", json!({field: value})), "roster");
    }
}

#[test]
fn values_outlast_changes_to_their_fields() {
    let guild = Guild::new();
    guild.allow_characters();
    let sam = guild.hunter_with(json!({"profile": {"class": "bard", "ancestry": "javascript:1"}}));
    let fields = guild.master.read(RULEBOOK)["characters"]["fields"].clone();
    let changed = json!([
        {"key": "class", "label": "Calling", "kind": "choice", "choices": ["Skald"]},
        {"key": "ancestry", "label": "Family tree", "kind": "link"},
    ]);

    guild.change_rules(json!({"characters.fields": changed})).expect_ok();

    let resent = sam.patch("/hunters/me", json!({"profile": {"class": "Bard", "ancestry": null}})).expect_ok();
    assert_eq!(resent["profile"], json!({"class": "Bard"}));
    sam.patch("/hunters/me", json!({"profile": {"class": "Rogue"}})).expect_invalid(&["profile.class"]);
    guild.change_rules(json!({"characters.fields": fields})).expect_ok();
    assert_eq!(sam.read("/hunters/me")["profile"], json!({"class": "Bard", "ancestry": "javascript:1"}));
}

#[test]
fn a_rulebook_without_the_newer_fields_keeps_them_and_bad_ones_are_named() {
    let guild = campaign();
    let whole = guild.master.read(RULEBOOK);
    let mut old = whole.clone();
    old.as_object_mut()
        .unwrap()
        .retain(|field, _| !["characters", "players_propose", "host_reward"].contains(&&**field));

    assert_eq!(guild.master.put(RULEBOOK, old).expect_ok()["rulebook"], whole);

    let field = |key: &str, kind: &str| json!({"key": key, "label": key, "kind": kind});
    let try_fields = |fields: Value| {
        guild.master.put(&format!("{RULEBOOK}?dry_run=true"), guild.rulebook_with(json!({"characters.fields": fields})))
    };
    let numbered = |count| Value::from_iter((0..count).map(|number| field(&format!("f{number}"), "text")));
    try_fields(numbered(12)).expect_ok();
    try_fields(numbered(13)).expect_invalid(&["characters.fields"]);
    try_fields(json!([field("a", "choice")])).expect_invalid(&["characters.fields.0.choices"]);
    try_fields(json!([field("a_b", "text"), field("ab", "link")])).expect_invalid(&["characters.fields.1.key"]);
    guild.change_rules(json!({"characters.max_active": 0})).expect_invalid(&["characters.max_active"]);
}

#[test]
fn a_classic_guild_has_none_of_it() {
    let guild = Guild::new();
    let aria = guild.hunter(50);

    aria.make_character("Pip").expect_problem(409, "not_in_rulebook");
    aria.post("/proposals", json!({"title": "T"})).expect_problem(409, "not_in_rulebook");
    expect_lacks(&aria.patch("/hunters/me", json!({"retired": true})), "roster");
    assert_has(&guild.master.read(RULEBOOK), json!({"characters": null, "players_propose": false}));
}

#[test]
fn making_and_retiring_in_a_loop_meets_the_quota() {
    let sam = campaign().hunter(1);
    for _ in 0..20 {
        sam.patch(&sam.own_character("Pip").path, json!({"retired": true})).expect_ok();
    }

    sam.make_character("Pip").expect_problem(429, "rate_limited");
    sam.post("/proposals", json!({"title": "T"})).expect_problem(429, "rate_limited");
}
