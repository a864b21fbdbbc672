//! An officer cannot gain or keep control of another's account.

use crate::spreadsheet::import;
use crate::support::*;

#[test]
fn changing_an_external_id_needs_act_beside_roster() {
    let guild = Guild::new();
    let (aria, bram) = (guild.hunter_with(json!({"external_id": "chat:1"})), guild.hunter(50));
    let attempts = |client: &Client| {
        [
            client.patch(&aria.path, json!({"external_id": "chat:2"})),
            client.patch(&aria.path, json!({"external_id": null})),
            client.patch(&bram.path, json!({"external_id": "chat:3"})),
            import(client, "hunters", format!("username,external_id\n{},chat:4\n", aria.username)),
        ]
    };

    for clerk in [guild.officer(&["roster"]).client, guild.scoped_key(&["roster"])] {
        attempts(&clerk).iter().for_each(|reply| expect_lacks(reply, "act"));
        clerk.patch(&aria.path, json!({"external_id": "chat:1", "age": 30})).expect_ok();
    }
    import(&guild.scoped_key(&["roster"]), "hunters", "username,name,power,external_id\nnew,New,50,chat:5\n")
        .expect_ok();
    for reply in attempts(&guild.officer(&["roster", "act"])) {
        reply.expect_ok();
    }
}

#[test]
fn only_the_guild_master_or_an_api_key_gives_an_existing_hunter_a_player() {
    let guild = Guild::new();
    let (officer, aria, bram) = (guild.officer(&PERMISSIONS), guild.hunter(50), guild.hunter(50));
    let key = guild.api_key("Bot").1;
    let sheet = |player: &str| format!("username,player_username\n{},{player}\n", aria.username);
    let with_new_player = format!("username,name,power,player_username\nnew,New,21,\n{},Aria,50,new\n", aria.username);

    for client in [officer.client.clone(), key.acting_as(&officer), guild.master.acting_as(&officer)] {
        for player in [&officer, &bram] {
            client.patch(&aria.path, json!({"player_id": player.id})).expect_problem(403, "forbidden");
            import(&client, "hunters", sheet(&player.username)).expect_problem(403, "forbidden");
        }
        import(&client, "hunters", with_new_player.clone()).expect_problem(403, "forbidden");
    }
    assert_eq!(guild.master.read(&aria.path)["player_id"], Value::Null);

    officer
        .post("/hunters", json!({"username": "alt", "name": "Alt", "power": 21, "player_id": officer.id}))
        .expect_ok();
    for client in [&guild.master, &key] {
        client.patch(&aria.path, json!({"player_id": officer.id})).expect_ok();
        import(client, "hunters", sheet(&bram.username)).expect_ok();
        import(&officer, "hunters", sheet(&bram.username)).expect_ok();
        assert_eq!(officer.patch(&aria.path, json!({"player_id": null})).expect_ok()["player_id"], Value::Null);
    }
}

#[test]
fn only_the_guild_master_deletes_or_retires_an_officer() {
    let guild = Guild::new();
    let reader = guild.hunter_with(json!({"permissions": ["read"]}));
    let attempts = |client: &Client, hunter: &Hunter| {
        [
            import(client, "hunters", format!("username,retired\n{},true\n", hunter.username)),
            client.patch(&hunter.path, json!({"retired": true})),
            client.delete(&hunter.path),
        ]
    };

    for client in [guild.officer(&PERMISSIONS).client, guild.api_key("Bot").1] {
        for reply in attempts(&client, &reader) {
            assert_says(&reply.expect_problem(403, "forbidden")["detail"], &["Guild Master", "officer"], &[]);
        }
        assert!(attempts(&client, &guild.hunter(50)).iter().all(Reply::is_ok));
    }
    assert!(attempts(&guild.master, &reader).iter().all(Reply::is_ok));
}

fn set_by_link(maker: &Client, hunter: &Hunter) {
    let code = &maker.invite(json!({"hunter_id": hunter.id})).json["code"];
    maker.post("/auth/join", json!({"code": code, "password": HUNTER_PASSWORD})).expect_ok();
}

fn set_by_edit(editor: &Client, hunter: &Hunter) {
    editor.patch(&hunter.path, json!({"password": HUNTER_PASSWORD})).expect_ok();
}

#[test]
fn a_new_permission_clears_a_password_that_another_officer_may_know() {
    let guild = TestGuild::new();
    let (officer, nobody) = (guild.officer(&["roster", "act"]), guild.anonymous());
    let enrolled = Guild { master: officer.client.clone() }.hunter_with(json!({"password": HUNTER_PASSWORD}));
    let [edited, linked, changed] = [(); 3].map(|()| guild.hunter(50));
    set_by_edit(&officer, &edited);
    set_by_link(&officer, &linked);
    set_by_edit(&officer, &changed);
    let change = json!({"current_password": HUNTER_PASSWORD, "new_password": HUNTER_PASSWORD});
    let tokens = nobody.login(&changed.username, HUNTER_PASSWORD).expect_ok();
    nobody.signed_in(&tokens).put("/auth/password", change).expect_ok();

    for hunter in [enrolled, edited, linked, changed] {
        let tokens = nobody.login(&hunter.username, HUNTER_PASSWORD).expect_ok();

        let promoted = guild.master.patch(&hunter.path, json!({"permissions": ["settings"]})).expect_ok();

        nobody.login(&hunter.username, HUNTER_PASSWORD).expect_status(401);
        nobody.refresh(&tokens).expect_status(401);
        assert_eq!(promoted["has_password"], false);
        assert_eq!(guild.master.read(&hunter.path), promoted);
    }
}

#[test]
fn a_password_from_the_guild_master_or_the_officers_own_survives_a_new_permission() {
    let guild = TestGuild::new();
    let officer = guild.officer(&["roster", "act"]);
    let [edited, linked, at_once] = [(); 3].map(|()| guild.hunter(50));
    for hunter in [&edited, &linked, &at_once] {
        set_by_edit(&officer, hunter);
    }
    set_by_edit(&guild.master, &edited);
    set_by_link(&guild.master, &linked);
    guild.master.patch(&at_once.path, json!({"permissions": ["read"], "password": HUNTER_PASSWORD})).expect_ok();
    set_by_edit(&officer, &officer);

    for hunter in [edited, linked, at_once, officer] {
        assert_eq!(guild.appoint(&hunter, &PERMISSIONS).read("/hunters/me")["has_password"], true);
    }
}

#[test]
fn a_newcomer_cannot_take_the_name_of_the_guild_master_or_an_officer() {
    let guild = TestGuild::new();
    guild.master.patch("/guild", json!({"master": {"name": "Odile Marsh"}})).expect_ok();
    guild.hunter_with(json!({"name": "Renée", "permissions": ["review"]}));
    guild.hunter_with(json!({"name": "Bram"}));
    let code = &guild.master.invite(json!({})).json["code"];
    let join = |name: &str| {
        let body = json!({"code": code, "username": "new", "name": name, "password": HUNTER_PASSWORD});
        guild.anonymous().post("/auth/join", body)
    };

    for name in ["Guild Master", "guildmaster", "Odile Marsh", "ODILE\u{a0} marsh", "Renée", "Re\u{200b}nee"] {
        join(name).expect_problem(409, "name_taken");
    }
    let disguised = ["Guild Master\u{2800}", "Guild Master.", "Guild-Master 👑", "Guild M\u{430}ster"];
    for name in disguised.into_iter().chain(["Guild Ma\u{455}ter", "GuiId Master", "0dile Marsh"]) {
        join(name).expect_problem(409, "name_taken");
    }
    join("Bram").expect_ok();
}
