//! Links that set an existing hunter's password.

use crate::support::*;

const NEW_PASSWORD: &str = "a-remembered-password";

fn link_for(guild: &Guild, hunter: &Hunter) -> Resource {
    guild.master.invite(json!({"hunter_id": hunter.id}))
}

fn follow(guild: &TestGuild, code: &Value, fields: Value) -> Reply {
    guild.anonymous().post("/auth/join", merged(json!({"code": code, "password": NEW_PASSWORD}), fields))
}

#[test]
fn a_personal_link_sets_a_password_once_and_ends_the_other_sign_ins() {
    let guild = TestGuild::new();
    let officer = guild.officer(&["read"]);
    let (minted, link) = (guild.sign_in(officer.id), link_for(&guild, &officer));
    let code = &link.json["code"];
    assert_has(&link.json, json!({"hunter_id": officer.id, "power": null, "uses_left": 1}));
    assert_eq!(preview_invitation(&guild, &link).expect_ok()["username"], officer.username);
    follow(&guild, code, json!({"username": "other", "name": "Other"})).expect_invalid(&["username", "name"]);
    officer.get("/guild").expect_ok();

    let tokens = follow(&guild, code, json!({})).expect_ok();

    assert_has(&officer.signed_in(&tokens).read("/auth/me"), json!({"hunter_id": officer.id, "permissions": ["read"]}));
    for ended in [&officer, &minted] {
        ended.get("/guild").expect_problem(401, "unauthorized");
        ended.refresh(&ended.tokens).expect_status(401);
    }
    guild.anonymous().login(&officer.username, HUNTER_PASSWORD).expect_status(401);
    guild.anonymous().login(&officer.username, NEW_PASSWORD).expect_ok();
    follow(&guild, code, json!({})).expect_problem(404, "invitation_not_found");
}

#[test]
fn a_newer_link_a_new_password_or_a_gain_of_permissions_voids_it() {
    let guild = TestGuild::new();
    let lasts_through = |change: &dyn Fn(&Hunter) -> Reply| {
        let hunter = guild.officer(&["review"]);
        let link = link_for(&guild, &hunter);
        change(&hunter).expect_ok();
        assert_eq!(preview_invitation(&guild, &link).is_ok(), is_invitation_open(&guild, &link));
        is_invitation_open(&guild, &link)
    };
    let lasts_through_edit = |edit: Value| lasts_through(&|hunter| guild.master.patch(&hunter.path, edit.clone()));
    let change = json!({"current_password": HUNTER_PASSWORD, "new_password": NEW_PASSWORD});

    assert!(!lasts_through(&|hunter| guild.master.post("/invitations", json!({"hunter_id": hunter.id}))));
    assert!(!lasts_through(&|hunter| hunter.put("/auth/password", change.clone())));
    assert!(!lasts_through(&|hunter| guild.master.delete(&hunter.path)));
    assert!(!lasts_through_edit(json!({"password": NEW_PASSWORD})));
    assert!(!lasts_through_edit(json!({"permissions": ["review", "act"]})));
    assert!(!lasts_through_edit(json!({"permissions": ["quests"]})));
    assert!(lasts_through_edit(json!({"permissions": ["read"]})));
    assert!(lasts_through_edit(json!({"name": "Renamed"})));
}

#[test]
fn the_roster_file_has_a_link_for_each_hunter_who_cannot_sign_in_and_whom_the_caller_may_invite() {
    let guild = TestGuild::new();
    let clerk = guild.officer(&["roster", "act"]);
    let aria = guild.hunter_with(json!({"name": "=Aria, \"the Bold\""}));
    let [reader, treasurer] = ["read", "rewards"].map(|it| guild.hunter_with(json!({"permissions": [it]})));
    guild.character_of(&aria);
    guild.other_guild().hunter(50);
    let (earlier, treasurers) = (link_for(&guild, &aria), link_for(&guild, &treasurer));

    let reply = clerk.post_empty("/invitations/roster");

    assert_eq!((reply.status, reply.header("Content-Type")), (200, Some("text/csv; charset=utf-8")));
    let mut file = csv::Reader::from_reader(&reply.bytes[..]);
    assert_eq!(Vec::from_iter(file.headers().unwrap()), ["username", "name", "link"]);
    let rows: Vec<[String; 3]> = file.deserialize().map(Result::unwrap).collect();
    assert_eq!(Vec::from_iter(rows.iter().map(|row| &row[0])), [&aria.username, &reader.username]);
    assert_eq!(rows[0][1], "'=Aria, \"the Bold\"");
    assert!(!is_invitation_open(&guild, &earlier) && is_invitation_open(&guild, &treasurers));
    for [username, _, link] in &rows {
        let code = json!(link.strip_prefix("/#/join/").unwrap());
        assert_eq!(follow(&guild, &code, json!({})).expect_ok()["hunter"]["username"], *username);
    }
    assert_eq!(clerk.post_empty("/invitations/roster").text().lines().count(), 1);
}
