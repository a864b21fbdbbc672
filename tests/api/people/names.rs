//! Names as people read them.

use crate::spreadsheet::import;
use crate::support::*;

#[test]
fn a_name_must_show_something_and_stay_on_one_line() {
    let guild = Guild::new();
    let (party, [aria, _]) = guild.party_of_new([50, 50]);
    let master = &guild.master;

    for name in ["\u{200B}", "\u{200E} \u{200D}", "\u{FEFF}", "\u{3164}", "\u{AD}", "a\u{2028}b", "a\u{2029}b"] {
        let monster = json!({"type": "subjugation", "name": name, "power": 30});
        let hunter = json!({"username": name, "name": name, "power": 50});
        master.post("/hunters", hunter).expect_invalid(&["username", "name"]);
        master.patch(&aria.path, json!({"name": name})).expect_invalid(&["name"]);
        master.patch(&party.path, json!({"name": name})).expect_invalid(&["name"]);
        master.patch("/guild", json!({"name": name})).expect_invalid(&["name"]);
        master.post("/api-keys", json!({"name": name})).expect_invalid(&["name"]);
        master
            .post("/quests", json!({"title": name, "objective": monster}))
            .expect_invalid(&["title", "objective.name"]);
        master.post(&aria.at("gear"), json!({"slot": "head", "name": name, "defense": 1})).expect_invalid(&["name"]);
        import(master, "hunters", format!("username,name,power\nnew,{name},50\n")).expect_invalid(&["name"]);
        let board = format!("title,type,target,power\n{name},subjugation,Rat,30\n");
        import(master, "quests", board).expect_invalid(&["title"]);
    }
}

#[test]
fn names_that_differ_only_in_invisible_characters_are_one_name() {
    let guild = TestGuild::new();
    let aria = guild.hunter_with(json!({"username": "aria", "password": MASTER_PASSWORD}));
    let (other, [bram, _]) = guild.party_of_new([50, 50]);
    guild.master.patch(&guild.party_of_new([50, 50]).0.path, json!({"name": "aria"})).expect_ok();

    for twin in ["aria\u{200E}", "\u{200F}ARIA", "ar\u{AD}ia", "ar\u{200D}ia", "aria\u{FE0F}", "ar\u{34F}ia"] {
        let hunter = json!({"username": twin, "name": "Twin", "power": 50});
        guild.master.post("/hunters", hunter).expect_problem(409, "username_taken");
        guild.master.patch(&bram.path, json!({"username": twin})).expect_problem(409, "username_taken");
        guild.master.patch(&other.path, json!({"name": twin})).expect_problem(409, "name_taken");
        let known = import(&guild.master, "hunters", format!("username,name,power\n{twin},Aria,50\n")).expect_ok();
        assert_eq!(known["created"], 0, "{twin:?}");
    }
    guild.master.patch(&other.path, json!({"name": "aria\u{200B}"})).expect_problem(409, "name_taken");
    let both = "username,name,power\nzoe,Zoe,50\nzoe\u{200E},Zoe,50\n";
    import(&guild.master, "hunters", both).expect_invalid(&["username"]);
    assert_eq!(id(&guild.anonymous().login("aria\u{200E}", MASTER_PASSWORD).expect_ok()["hunter"]), aria.id);
}

#[test]
fn joiners_are_kept_and_accents_tell_people_apart() {
    let guild = Guild::new();

    for name in ["می\u{200C}خواهم", "👩\u{200D}🚀", "❤\u{FE0F}", "Rēna", "Rena"] {
        let hunter = guild.hunter_with(json!({"username": name, "name": name}));
        assert_eq!([&hunter.username, &hunter.name], [name; 2]);
        assert_eq!(ids(&guild.master.list(&format!("/hunters?username={}", encoded(name)))), [hunter.id]);
    }
    let export = guild.master.get("/exports/hunters.csv").bytes;
    assert_has(&import(&guild.master, "hunters", export).expect_ok(), json!({"created": 0, "unchanged": 5}));
}
