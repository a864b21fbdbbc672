//! No edit, import, invitation or replay turns one permission into another.

use super::sign_in::claims;
use crate::spreadsheet::import;
use crate::support::*;

const NEW_PASSWORD: &str = "a-usurpers-password";

type Sending<'a> = &'a dyn Fn(&Client) -> Request;

fn newcomer(username: &str, fields: Value) -> Value {
    merged(json!({"username": username, "name": "New", "power": 21}), fields)
}

#[test]
fn only_the_guild_master_in_person_changes_permissions() {
    let guild = Guild::new();
    let (officer, key) = (guild.officer(&PERMISSIONS), guild.api_key("Bot").1);
    let reader = guild.hunter_with(json!({"permissions": ["read"]}));

    for client in [&officer.client, &key, &key.acting_as(&officer), &guild.master.acting_as(&officer)] {
        for (path, permissions) in
            [(&reader.path, json!(["act"])), (&reader.path, json!([])), (&officer.path, json!([]))]
        {
            client.patch(path, json!({"permissions": permissions, "age": 9})).expect_problem(403, "forbidden");
        }
        client.post("/hunters", newcomer("new", json!({"permissions": ["read"]}))).expect_problem(403, "forbidden");
        client.patch(&reader.path, json!({"permissions": ["read"], "gender": "elf"})).expect_ok();
    }

    assert_has(&guild.master.read(&reader.path), json!({"permissions": ["read"], "age": null, "gender": "elf"}));
    key.post("/hunters", newcomer("new", json!({"permissions": []}))).expect_status(201);
}

#[test]
fn an_import_sets_no_permission_player_or_password() {
    let guild = TestGuild::new();
    let (clerk, aria) = (guild.officer(&["roster"]), guild.hunter(50));
    let row = |username: &str| format!("{username},N,50,settings,{},{NEW_PASSWORD}\n", clerk.id);
    let file = format!("username,name,power,permissions,player_id,password\n{}{}", row(&aria.username), row("new"));

    import(&clerk, "hunters", file).expect_ok();

    for username in [aria.username.as_str(), "new"] {
        let hunter = &guild.master.list(&format!("/hunters?username={username}"))[0];
        assert_has(hunter, json!({"name": "N", "permissions": [], "player_id": null}));
        guild.anonymous().login(username, NEW_PASSWORD).expect_status(401);
    }
}

#[test]
fn an_existing_hunters_password_link_or_player_needs_act_beside_roster() {
    let guild = TestGuild::new();
    let (aria, bram) = (guild.hunter(50), guild.hunter(50));
    let attempts = |client: &Client| {
        [
            client.patch(&aria.path, json!({"password": NEW_PASSWORD})),
            client.patch(&aria.path, json!({"password": null})),
            client.post("/invitations", json!({"hunter_id": aria.id})),
            client.post_empty("/invitations/roster"),
            client.patch(&aria.path, json!({"player_id": bram.id})),
        ]
    };

    for (given, lacking) in [(["roster"], "act"), (["act"], "roster")] {
        for client in [guild.officer(&given).client, guild.scoped_key(&given)] {
            attempts(&client).iter().for_each(|reply| expect_lacks(reply, lacking));
        }
    }
    aria.get("/guild").expect_ok();
    let clerk = guild.scoped_key(&["roster"]);
    clerk.post("/hunters", newcomer("new", json!({"password": NEW_PASSWORD}))).expect_status(201);
    clerk.post("/hunters", newcomer("alt", json!({"player_id": bram.id}))).expect_status(201);
    for reply in attempts(&guild.scoped_key(&["roster", "act"])) {
        reply.expect_ok();
    }
}

/// Each way to take over an account.
fn takeovers(client: &Client, target: &Hunter) -> Vec<Reply> {
    let sheet = |external_id: &str| format!("username,external_id\n{},{external_id}-{}\n", target.username, target.id);
    vec![
        client.request("POST", "/imports/hunters?dry_run=true").body("text/csv", sheet("dry")).send(),
        import(client, "hunters", sheet("imported")),
        client.patch(&target.path, json!({"external_id": null})),
        client.patch(&target.path, json!({"external_id": format!("edited-{}", target.id)})),
        client.patch(&target.path, json!({"username": format!("renamed-{}", target.id)})),
        client.patch(&target.path, json!({"password": NEW_PASSWORD})),
        client.patch(&target.path, json!({"password": null})),
        client.post("/invitations", json!({"hunter_id": target.id})),
    ]
}

#[test]
fn an_officers_account_is_changed_only_by_someone_with_all_their_permissions() {
    let guild = TestGuild::new();
    let officer_with = |permission: &str, tag: &str| {
        guild.hunter_with(json!({"permissions": [permission], "external_id": format!("{tag}-{permission}")}))
    };
    let (full, peer) = (guild.api_key("Bot").1, guild.hunter_with(json!({"permissions": PERMISSIONS})));

    for theirs in ["quests", "review", "rewards", "settings"] {
        let (target, lesser) = (officer_with(theirs, "kept"), guild.officer(&all_but(theirs)));
        let (key, before) = (guild.scoped_key(&all_but(theirs)), guild.master.read(&target.path));
        for client in [&lesser.client, &key, &full.acting_as(&lesser), &key.acting_as(&peer)] {
            takeovers(client, &target).iter().for_each(|reply| expect_lacks(reply, theirs));
        }
        assert_eq!(guild.master.read(&target.path), before);

        lesser.patch(&target.path, json!({"name": "Renamed", "username": target.username})).expect_ok();
        for reply in takeovers(&guild.scoped_key(&["roster", "act", theirs]), &target) {
            reply.expect_ok();
        }
    }
    for reply in takeovers(&guild.scoped_key(&["roster", "act"]), &officer_with("read", "included")) {
        reply.expect_ok();
    }
}

#[test]
fn an_import_cannot_move_an_officers_external_id_to_another_hunter() {
    let guild = Guild::new();
    let treasurer = guild.hunter_with(json!({"permissions": ["rewards"], "external_id": "chat:1"}));
    let clerk = guild.officer(&["roster"]);

    let swap = format!("username,external_id\n{},chat:2\n{},chat:1\n", treasurer.username, clerk.username);
    for file in [swap, format!("username,external_id\n{},chat:1\n", clerk.username)] {
        let reply = import(&clerk, "hunters", file);
        assert!(matches!(reply.status, 403 | 422), "{reply:?}");
    }

    assert_eq!(id(&guild.master.read("/hunters/external:chat:1")), treasurer.id);
}

#[test]
fn the_guild_masters_account_cannot_be_taken_over_as_a_hunter() {
    let guild = TestGuild::new();
    let (officer, master) = (guild.officer(&PERMISSIONS), text(&claims(guild.master.token())["sub"]).to_owned());
    let (path, master_id) = (format!("/hunters/{master}"), master.parse::<i64>().unwrap());

    officer.patch(&path, json!({"password": NEW_PASSWORD})).expect_problem(404, "not_found");
    officer.post_empty(&format!("{path}/tokens")).expect_problem(404, "not_found");
    officer.delete(&path).expect_problem(404, "not_found");
    officer.with_header("Act-As-Hunter", master_id).get("/api-keys").expect_problem(404, "not_found");
    officer.post("/invitations", json!({"hunter_id": master_id})).expect_invalid(&["hunter_id"]);
    officer.post("/hunters", newcomer("alt", json!({"player_id": master_id}))).expect_invalid(&["player_id"]);
    import(&officer, "hunters", "username,name,power\nguildmaster,Mine,50\n").expect_status(422);
    assert!(!officer.post_empty("/invitations/roster").text().contains("guildmaster"));

    guild.anonymous().login("guildmaster", MASTER_PASSWORD).expect_ok();
}

#[test]
fn an_import_that_gives_money_needs_rewards() {
    let guild = Guild::new();
    let (clerk, paid) = (guild.scoped_key(&["roster"]), "username,name,power,money\nrich,Rich,50,2g\n");

    expect_lacks(&import(&clerk, "hunters", paid), "rewards");
    expect_lacks(&clerk.request("POST", "/imports/hunters?dry_run=true").body("text/csv", paid).send(), "rewards");
    assert!(guild.master.list("/hunters").is_empty());

    import(&clerk, "hunters", "username,name,power,money\npoor,Poor,50,\nnil,Nil,50,0c\n").expect_ok();
    import(&guild.scoped_key(&["roster", "rewards"]), "hunters", paid).expect_ok();
    // A known hunter's money is ignored, so an export can come back.
    import(&clerk, "hunters", clerk.get("/exports/hunters.csv").bytes).expect_ok();
    assert_eq!(column(&guild.master.list("/ledger"), "amount_coppers"), [2 * GOLD]);
}

#[test]
fn a_replay_needs_the_permissions_that_the_first_request_relied_on() {
    let guild = Guild::new();
    let (aria, held) = (guild.hunter(50), guild.quest(Rank::C));
    let (bram, open) = (guild.hunter(50), guild.quest(Rank::C));
    aria.take(&held, Solo).expect_ok();
    let reviewed = guild.awaiting_review(&guild.hunter(50));
    let post = |client: &Client, path: &str, body: Value| client.request("POST", path).json(&body);
    let paid = "username,name,power,money\nrich,Rich,50,2g\n";
    let requests: [(&[&str], Sending); 5] = [
        (&["rewards"], &|client| post(client, &aria.at("adjustments"), adjustment(5))),
        (&["review"], &|client| post(client, &reviewed.at("approve"), json!({}))),
        (&["quests", "review"], &|client| post(client, &held.at("abandon"), json!({}))),
        (&["rewards"], &|client| client.request("POST", "/imports/hunters").body("text/csv", paid)),
        (&["act"], &|client| post(&client.acting_as(&bram), &open.at("take"), json!({"mode": "solo"}))),
    ];
    let officer = guild.officer(&[]);

    for (place, (lost, request)) in requests.into_iter().enumerate() {
        let send = |permissions: &[&str]| {
            request(&guild.appoint(&officer, permissions)).header("Idempotency-Key", place).send()
        };
        let first = send(&PERMISSIONS).expect_ok();
        let left: Vec<_> = PERMISSIONS.into_iter().filter(|permission| !lost.contains(permission)).collect();

        send(&left).expect_status(403);

        let again = send(&PERMISSIONS);
        assert_eq!((again.expect_ok(), again.header("Idempotency-Replayed")), (first, Some("true")));
    }
}

#[test]
fn no_key_and_no_minted_token_replays_an_answer_that_it_could_not_get() {
    let guild = Guild::new();
    let (officer, aria) = (guild.officer(&["rewards"]), guild.hunter(50));
    let keyed = |client: &Client| client.with_header("Idempotency-Key", "once");
    let appointment = newcomer("new", json!({"permissions": ["read"]}));
    keyed(&guild.master).post("/hunters", appointment.clone()).expect_ok();
    keyed(&officer).post(&aria.at("adjustments"), adjustment(5)).expect_ok();

    keyed(&guild.api_key("Bot").1).post("/hunters", appointment).expect_problem(409, "username_taken");
    expect_lacks(&keyed(&guild.sign_in(officer.id)).post(&aria.at("adjustments"), adjustment(5)), "rewards");
}

#[test]
fn a_minted_token_gives_no_access_to_the_officers_own_sign_in() {
    let guild = TestGuild::new();
    let officer = guild.hunter_with(json!({"permissions": PERMISSIONS}));
    let minted = officer.signed_in(&guild.scoped_key(&["act"]).post_empty(&officer.at("tokens")).expect_ok());

    let change = json!({"current_password": NEW_PASSWORD, "new_password": NEW_PASSWORD});
    minted.put("/auth/password", change).expect_problem(403, "invalid_credentials");
    expect_lacks(&minted.post_empty(&officer.at("tokens")), "act");
    expect_lacks(&minted.acting_as(&officer).get("/ledger"), "act");
    assert_eq!(minted.read("/auth/me")["permissions"], json!([]));
}
