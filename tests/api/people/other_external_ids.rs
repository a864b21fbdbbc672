//! A hunter's further external ids.

use crate::spreadsheet::import;
use crate::support::*;

fn others(ids: &[&str]) -> Value {
    json!({"other_external_ids": ids})
}

fn owner(guild: &Guild, external_id: &str) -> Option<i64> {
    let listed = ids(&guild.master.list(&format!("/hunters?external_id={external_id}"))).pop();
    let read = guild.master.get(&format!("/hunters/external:{external_id}"));
    assert_eq!(read.is_ok().then(|| id(&read.expect_ok())), listed);
    listed
}

#[test]
fn any_of_a_hunters_ids_finds_them_until_it_is_removed() {
    let guild = Guild::new();
    let aria = guild.hunter_with(merged(others(&["steam:1", "device:a"]), json!({"external_id": "aria", "power": 50})));

    for external_id in ["aria", "steam:1", "device:a"] {
        assert_eq!(owner(&guild, external_id), Some(aria.id));
        guild
            .master
            .with_header("Act-As-Hunter", format!("external:{external_id}"))
            .complete(&guild.quest(Rank::C), Solo);
    }
    assert_has(&aria.read("/hunters/external:steam:1"), json!({"money_coppers": 150, "external_id": "aria"}));

    let changed = guild.master.patch(&aria.path, json!({"external_id": "steam:1", "other_external_ids": ["aria"]}));
    assert_eq!(changed.expect_ok()["other_external_ids"], json!(["aria"]));
    assert_eq!(["aria", "steam:1", "device:a"].map(|it| owner(&guild, it)), [Some(aria.id), Some(aria.id), None]);
    assert_eq!(guild.master.patch(&aria.path, json!({"age": 30})).expect_ok()["other_external_ids"], json!(["aria"]));

    guild.master.delete(&aria.path).expect_ok();
    let heir = guild.hunter_with(others(&["aria", "steam:1"]));
    assert_eq!(owner(&guild, "aria"), Some(heir.id));
    guild.master.patch(&heir.path, json!({"other_external_ids": null})).expect_ok();
    assert_eq!(owner(&guild, "aria"), None);
}

#[test]
fn no_two_hunters_share_an_id_and_one_has_at_most_ten_others() {
    let guild = Guild::new();
    guild.hunter_with(merged(others(&["other"]), json!({"external_id": "first"})));
    guild.other_guild().hunter_with(others(&["first", "other"]));
    let bram = guild.hunter(50);
    let change = |body: Value| guild.master.patch(&bram.path, body);

    for taken in [others(&["first"]), others(&["free", "other"]), json!({"external_id": "other"})] {
        change(taken.clone()).expect_problem(409, "external_id_taken");
        let new = merged(taken, json!({"username": "new", "name": "New", "power": 50}));
        guild.master.post("/hunters", new).expect_problem(409, "external_id_taken");
    }
    assert_eq!(owner(&guild, "free"), None);
    let many = |count| json!({"other_external_ids": Vec::from_iter((0..count).map(|it: i32| it.to_string()))});
    change(many(10)).expect_ok();
    change(many(11)).expect_invalid(&["other_external_ids"]);
    change(others(&["a", "a"])).expect_invalid(&["other_external_ids"]);
    change(others(&["a", ""])).expect_invalid(&["other_external_ids.1"]);
}

#[test]
fn they_are_guarded_like_the_first() {
    let guild = Guild::new();
    let (aria, treasurer) = (guild.hunter_with(others(&["steam:1"])), guild.officer(&["rewards"]));
    let (clerk, registrar) = (guild.officer(&["roster"]), guild.officer(&["roster", "act"]));
    let sheet = |hunter: &Hunter| format!("username,other_external_ids\n{},mine\n", hunter.username);

    for (sender, hunter) in [(&aria, &aria), (&clerk, &aria), (&registrar, &treasurer)] {
        sender.patch(&hunter.path, others(&["mine"])).expect_problem(403, "forbidden");
        import(sender, "hunters", sheet(hunter)).expect_problem(403, "forbidden");
    }
    assert!(!treasurer.get("/members").text().contains("steam:1"));
    clerk.patch(&aria.path, others(&["steam:1"])).expect_ok();
    registrar.patch(&aria.path, others(&["mine"])).expect_ok();
}

#[test]
fn a_roster_carries_them() {
    let guild = Guild::new();
    let send =
        |rows: &str| import(&guild.master, "hunters", format!("username,external_id,other_external_ids\n{rows}"));
    let odd = ["76561198000000001", "a;b", "x*2", "=1", "none", "\"q\""];
    let a = guild.hunter_with(merged(others(&odd), json!({"username": "a", "external_id": "first"})));
    let b = guild.hunter_with(merged(others(&["76561198000000002"]), json!({"username": "b"})));

    for format in ["csv", "xlsx"] {
        let file = guild.master.get(&format!("/exports/hunters.{format}")).bytes;
        let sent = guild.master.request("POST", "/imports/hunters").body("application/octet-stream", file).send();
        assert_has(&sent.expect_ok(), json!({"updated": 0, "unchanged": 2}));
    }
    assert_has(&send("a,,\n").expect_ok(), json!({"unchanged": 1}));
    send("b,,x; first\n").expect_invalid(&["other_external_ids"]);
    send("b,x*2,\n").expect_invalid(&["external_id"]);
    send("a,,new\nb,,new\n").expect_invalid(&["other_external_ids"]);
    send("b,,7.65612E+16\n").expect_invalid(&["other_external_ids"]);

    send("a,76561198000000002,one; two\nb,,first\n").expect_ok();
    assert_eq!(["76561198000000002", "two", "first"].map(|it| owner(&guild, it)), [a.id, a.id, b.id].map(Some));
}
