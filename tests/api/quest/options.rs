//! The defaults and limits of a quest's optional fields.

use crate::support::*;

fn many(count: i64, entry: impl Fn(i64) -> Value) -> Vec<Value> {
    (1..=count).map(entry).collect()
}

#[test]
fn a_plain_quest_shows_every_option_as_empty() {
    let quest = Guild::new().quest(Rank::C).json;

    assert_has(&quest, json!({"loot": [], "requires": [], "tasks": [], "hunters": [], "signed_up": 0}));
    assert_has(
        &quest,
        json!({"repeat": null, "run_of": null, "seats": null, "starts_at": null, "max_power_each": null}),
    );
}

#[test]
fn each_option_is_checked_on_both_sides_of_its_limit() {
    let guild = Guild::new();
    let (others, wares) =
        (many(11, |_| json!(guild.quest(Rank::C).id)), many(21, |_| loot(&guild.item(), 1)[0].clone()));
    let counted = |count| many(count, |key| json!({"key": key.to_string(), "count": 1}));
    let soon = "2099-01-01T18:00:00Z";
    let table = [
        (json!({"loot": wares[..20]}), json!({"loot": wares}), "loot"),
        (json!({"loot": null}), json!({"loot": [wares[0], wares[0]]}), "loot"),
        (json!({"loot": []}), json!({"loot": [wares[0], {"item_id": 999_999, "quantity": 1}]}), "loot.1.item_id"),
        (json!({"requires": others[..10]}), json!({"requires": others}), "requires"),
        (json!({"requires": null}), json!({"requires": [others[0], others[0]]}), "requires.1"),
        (json!({"tasks": counted(10)}), json!({"tasks": counted(11)}), "tasks"),
        (tasks(&[(&"k".repeat(64), 1)]), tasks(&[(&"k".repeat(65), 1)]), "tasks.0.key"),
        (tasks(&[("k", 1)]), tasks(&[("", 1)]), "tasks.0.key"),
        (tasks(&[("a", 1), ("b", 1)]), tasks(&[("a", 1), ("a", 2)]), "tasks.1.key"),
        (tasks(&[("k", 1)]), tasks(&[("k", 0)]), "tasks.0.count"),
        (tasks(&[("k", 1_000_000_000)]), tasks(&[("k", 1_000_000_001)]), "tasks.0.count"),
        (json!({"repeat": "MONTH"}), json!({"repeat": "year"}), "repeat"),
        (json!({"repeat": "always", "needs_review": true}), json!({"repeat": "always"}), "repeat"),
        (json!({"repeat": "always", "tasks": counted(1)}), json!({"repeat": "always", "tasks": []}), "repeat"),
        (json!({"seats": 1}), json!({"seats": 0}), "seats"),
        (json!({"seats": 20}), json!({"seats": 21}), "seats"),
        (json!({"seats": 2, "repeat": null}), json!({"seats": 2, "repeat": "day"}), "repeat"),
        (json!({"seats": 2, "starts_at": soon}), json!({"starts_at": soon}), "starts_at"),
        (
            json!({"seats": 2, "starts_at": "1970-01-01T00:00:00Z"}),
            json!({"seats": 2, "starts_at": "1969-12-31T23:59:59Z"}),
            "starts_at",
        ),
        (json!({"seats": 2, "min_power_each": 9}), json!({"min_power_each": 9}), "min_power_each"),
        (json!({"seats": 2, "max_power_each": 21}), json!({"max_power_each": 21}), "max_power_each"),
        (
            json!({"seats": 2, "min_power_each": 29, "max_power_each": 29}),
            json!({"seats": 2, "min_power_each": 29, "max_power_each": 28}),
            "max_power_each",
        ),
    ];

    for (good, bad, field) in table {
        let quest = guild.quest(Rank::C);
        guild.master.post("/quests", merged(Rank::C.quest(), bad.clone())).expect_invalid(&[field]);
        guild.master.patch(&quest.path, bad).expect_invalid(&[field]);
        assert_eq!(guild.master.read(&quest.path), quest.json);
        guild.simple_quest(good.clone());
        assert_eq!(guild.master.patch(&quest.path, good).expect_ok(), guild.master.read(&quest.path));
    }
}

#[test]
fn options_are_fixed_once_the_quest_is_taken() {
    let guild = Guild::new();
    let (other, rope) = (guild.quest(Rank::C), guild.item());
    let terms = merged(tasks(&[("wolf", 3)]), json!({"loot": loot(&rope, 2), "min_power_each": null}));
    let quest = guild.simple_quest(terms.clone());
    guild.hunter(50).take(&quest, Solo).expect_ok();

    for change in [
        json!({"loot": []}),
        json!({"repeat": "day"}),
        json!({"requires": [other.id]}),
        tasks(&[("wolf", 2)]),
        json!({"seats": 3}),
    ] {
        guild.master.patch(&quest.path, change).expect_problem(409, "quest_not_available");
    }
    let retitled = guild.master.patch(&quest.path, merged(terms, json!({"title": "New", "min_power_each": 0})));
    assert_has(&retitled.expect_ok(), json!({"title": "New", "loot": loot(&rope, 2)}));
}

#[test]
fn the_public_board_shows_the_options_and_names_nobody() {
    let guild = TestGuild::new();
    let (aria, rope) = (guild.hunter(50), guild.item());
    let session =
        guild.simple_quest(json!({"seats": 4, "starts_at": "2099-01-01T19:00:00+01:00", "loot": loot(&rope, 1)}));
    aria.sign_up(&session).expect_ok();
    guild.master.patch("/guild", json!({"public_board": true})).expect_ok();

    let board = guild.anonymous().get("/guilds/guildhall/board");

    let shown =
        json!({"seats": 4, "signed_up": 1, "starts_at": "2099-01-01T18:00:00Z", "loot": [{"name": rope.json["name"]}]});
    assert_has(&board.expect_ok()["items"], json!([shown]));
    assert!(!board.text().contains(&aria.name));
}
