//! An officer keeps no way into others' accounts after losing their permissions.

use crate::spreadsheet::import;
use crate::support::*;

const CHOSEN: &str = "chosen-by-an-officer";

fn choose_password(client: &Client, hunter: &Hunter) {
    client.patch(&hunter.path, json!({"password": CHOSEN})).expect_ok();
}

fn has_password(guild: &Guild, hunter: &Hunter) -> bool {
    guild.master.read(&hunter.path)["has_password"] == true
}

#[test]
fn the_passwords_that_an_officer_chose_end_with_their_office() {
    let guild = TestGuild::new();
    let (master, nobody) = (&guild.master, guild.anonymous());
    let endings: [&dyn Fn(&Hunter) -> Reply; 5] = [
        &|officer| master.patch(&officer.path, json!({"permissions": ["roster"]})),
        &|officer| master.patch(&officer.path, json!({"permissions": ["act"]})),
        &|officer| master.patch(&officer.path, json!({"suspended": true})),
        &|officer| master.delete(&officer.path),
        &|officer| master.delete(&format!("{}?erase=true", officer.path)),
    ];

    for end in endings {
        let (officer, edited) = (guild.officer(&["roster", "act"]), guild.hunter(50));
        let enrolled = Guild { master: officer.client.clone() }.hunter_with(json!({"password": CHOSEN}));
        choose_password(&officer, &edited);
        let tokens = nobody.login(&edited.username, CHOSEN).expect_ok();

        end(&officer).expect_ok();

        nobody.login(&edited.username, CHOSEN).expect_status(401);
        nobody.refresh(&tokens).expect_status(401);
        nobody.signed_in(&tokens).get("/hunters/me").expect_status(401);
        assert!(!has_password(&guild, &enrolled) && !has_password(&guild, &edited));
    }
}

#[test]
fn a_password_that_someone_else_chose_since_outlasts_the_officer() {
    let guild = TestGuild::new();
    let (officer, colleague) = (guild.officer(&["roster", "act"]), guild.officer(&["roster", "act"]));
    let nobody = guild.anonymous();
    let [changed, linked, by_master, by_colleague] = [(); 4].map(|()| guild.hunter(50));
    for hunter in [&changed, &linked, &by_master, &by_colleague, &officer] {
        choose_password(&guild.master.acting_as(&officer), hunter);
    }
    let tokens = nobody.login(&changed.username, CHOSEN).expect_ok();
    let change = json!({"current_password": CHOSEN, "new_password": HUNTER_PASSWORD});
    nobody.signed_in(&tokens).put("/auth/password", change).expect_ok();
    let code = &guild.master.acting_as(&officer).invite(json!({"hunter_id": linked.id})).json["code"];
    nobody.post("/auth/join", json!({"code": code, "password": HUNTER_PASSWORD})).expect_ok();
    choose_password(&guild.master, &by_master);
    choose_password(&colleague, &by_colleague);

    guild.set_permissions(&officer, &[]);

    for hunter in [&changed, &linked, &by_master, &by_colleague, &officer] {
        assert!(has_password(&guild, hunter), "{}", hunter.username);
    }
}

#[test]
fn losing_another_permission_clears_only_the_passwords_of_those_who_have_it() {
    let guild = Guild::new();
    let officer = guild.officer(&["roster", "act", "rewards"]);
    let (treasurer, plain) = (guild.hunter_with(json!({"permissions": ["rewards"]})), guild.hunter(50));
    choose_password(&officer, &treasurer);
    choose_password(&officer, &plain);

    guild.set_permissions(&officer, &["roster", "act"]);

    assert_eq!([has_password(&guild, &treasurer), has_password(&guild, &plain)], [false, true]);
}

#[test]
fn the_external_ids_that_an_officer_gave_to_existing_hunters_end_with_their_office() {
    let guild = Guild::new();
    let officer = guild.officer(&["roster", "act"]);
    let edited = guild.hunter_with(json!({"external_id": "chat:1", "other_external_ids": ["steam:1"]}));
    let [imported, confirmed] = [(); 2].map(|()| guild.hunter(50));
    let ids = json!({"external_id": "steam:1", "other_external_ids": ["chat:1", "chat:2"]});
    officer.patch(&edited.path, ids).expect_ok();
    let sheet = format!("username,name,power,external_id\n{},Known,50,chat:3\nnew,New,50,chat:4\n", imported.username);
    import(&officer, "hunters", sheet).expect_ok();
    officer.patch(&officer.path, json!({"external_id": "chat:5"})).expect_ok();
    officer.patch(&confirmed.path, json!({"external_id": "chat:6"})).expect_ok();
    for id in [json!(null), json!("chat:6")] {
        guild.master.patch(&confirmed.path, json!({"external_id": id})).expect_ok();
    }

    guild.set_permissions(&officer, &["roster"]);

    assert_has(&guild.master.read(&edited.path), json!({"external_id": "steam:1", "other_external_ids": ["chat:1"]}));
    for (id, status) in [(1, 200), (2, 404), (3, 404), (4, 200), (5, 200), (6, 200)] {
        guild.master.get(&format!("/hunters/external:chat:{id}")).expect_status(status);
    }
    imported.get("/hunters/me").expect_status(401);
    confirmed.get("/hunters/me").expect_ok();
}
