//! How text is cleaned, compared and limited.

use crate::support::*;

#[test]
fn text_in_any_script_is_trimmed_and_composed_and_otherwise_kept() {
    let guild = Guild::new();

    for (sent, kept) in [
        ("  Zoe\u{308}\u{3000}", "Zoë"),
        ("龍の狩人 👩‍🚀", "龍の狩人 👩‍🚀"),
        ("الصياد", "الصياد"),
        (r#"'); DROP TABLE hunters; -- <b>"\"#, r#"'); DROP TABLE hunters; -- <b>"\"#),
    ] {
        let hunter = guild.hunter_with(json!({"name": sent}));
        assert_eq!(hunter.read("/hunters/me")["name"], kept);
        let quest = guild.quest_with(Rank::C, json!({"title": sent, "description": sent}));
        assert_has(&hunter.take(&quest, Solo).expect_ok(), json!({"title": kept, "description": kept, "status": kept}));
    }
}

#[test]
fn control_characters_are_refused_but_for_newlines_and_tabs_in_long_texts() {
    let guild = Guild::new();
    let quest = guild.quest(Rank::C);
    let set = |field: &str, value: String| guild.master.patch(&quest.path, json!({field: value}));

    for control in ['\0', '\u{7}', '\u{1b}', '\u{7f}', '\u{9b}'] {
        for field in ["title", "description", "external_id"] {
            set(field, format!("a{control}b")).expect_invalid(&[field]);
        }
    }
    for space in ['\n', '\t'] {
        set("title", format!("a{space}b")).expect_invalid(&["title"]);
        assert_eq!(set("description", format!("a{space}b")).expect_ok()["description"], format!("a{space}b"));
    }
}

#[test]
fn a_password_is_composed_but_not_trimmed() {
    let guild = TestGuild::new();
    let aria = guild.hunter_with(json!({"password": " cafe\u{301} at midnight "}));

    guild.anonymous().login(&aria.username, " café at midnight ").expect_ok();
    guild.anonymous().login(&aria.username, "café at midnight").expect_status(401);
}

#[test]
fn enum_values_are_accepted_in_any_case() {
    let guild = Guild::new();
    let aria = guild.hunter(50);
    let herb = json!({"type": "GATHERING", "name": "Herb", "rarity": "Rare"});
    let quest = guild.create("/quests", json!({"title": "Quest", "objective": herb}));

    assert_has(&quest.json["objective"], json!({"type": "gathering", "rarity": "rare"}));
    aria.post(&quest.at("take"), json!({"mode": "SoLo"})).expect_ok();
    assert_eq!(aria.post("/hunters/me/hero", json!({"class": "Mage"})).expect_ok()["class"], "mage");
    aria.post("/hunters/me/hero/potion", json!({"size": "SMALL"})).expect_ok();
    let ware = json!({"kind": "Gear", "slot": "HEAD", "name": "Cap", "defense": 1});
    let item = guild.create("/shop/items", json!({"ware": ware, "price_coppers": 1}));
    assert_has(&item.json["ware"], json!({"kind": "gear", "slot": "head"}));
    for path in ["/recommendations/SOLO", "/events?order=DESC", "/leaderboard?by=Quests", "/quests?state=AVAILABLE"] {
        aria.get(path).expect_ok();
    }
}

#[test]
fn usernames_and_party_names_are_unique_whatever_their_case() {
    let guild = Guild::new();
    let (party, [member, _]) = guild.party_of_new([50, 50]);
    let pair = || [guild.hunter(50).id, guild.hunter(50).id];

    for (first, second) in [("Aria", "ARIA"), ("Zoë", "ZOE\u{308}"), ("Ёжик", "ёжик"), ("ΟΔΟΣ", "οδος")]
    {
        let owner = guild.hunter_with(json!({"username": first}));
        let twin = json!({"username": second, "name": "Twin", "power": 50});
        guild.master.post("/hunters", twin.clone()).expect_problem(409, "username_taken");
        guild.master.patch(&member.path, twin.clone()).expect_problem(409, "username_taken");
        guild.master.patch(&owner.path, twin).expect_ok();

        guild.create("/parties", json!({"name": first, "member_ids": pair()}));
        guild.master.post("/parties", json!({"name": second, "member_ids": pair()})).expect_problem(409, "name_taken");
        guild.master.patch(&party.path, json!({"name": second})).expect_problem(409, "name_taken");
    }
    guild.master.patch(&member.path, json!({"username": "GuildMaster"})).expect_problem(409, "username_taken");
}

#[test]
fn lengths_are_counted_in_characters() {
    let guild = Guild::new();
    let (party, [hunter, _]) = guild.party_of_new([50, 50]);
    let quest = guild.quest(Rank::C);

    for (path, field, least, most) in [
        (&hunter.path, "username", 1, 64),
        (&hunter.path, "password", 12, 128),
        (&hunter.path, "name", 1, 120),
        (&hunter.path, "gender", 1, 40),
        (&hunter.path, "external_id", 1, 120),
        (&party.path, "name", 1, 120),
        (&quest.path, "title", 1, 120),
        (&quest.path, "description", 0, 4000),
    ] {
        let set = |length: usize| guild.master.patch(path, json!({field: "🐉".repeat(length)}));
        set(least).expect_ok();
        set(most).expect_ok();
        for length in least.checked_sub(1).into_iter().chain([most + 1]) {
            set(length).expect_invalid(&[field]);
        }
    }
}

#[test]
fn results_notes_and_reasons_are_long_texts() {
    let guild = Guild::new();
    let (aria, quest) = (guild.hunter(50), guild.quest_with(Rank::C, json!({"needs_review": true})));
    aria.take(&quest, Solo).expect_ok();
    let longest = "🐉\n".repeat(1999) + "🐉🐉";

    for (client, path, field, rest) in [
        (&*aria, quest.at("submit"), "result", json!({})),
        (&guild.master, quest.at("reject"), "note", json!({})),
        (&guild.master, aria.at("adjustments"), "reason", json!({"amount_coppers": 1})),
    ] {
        client.post(&path, merged(rest.clone(), json!({field: format!("{longest}!")}))).expect_invalid(&[field]);
        client.post(&path, merged(rest, json!({field: longest}))).expect_ok();
    }
}
