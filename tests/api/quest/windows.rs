//! Quests that are open only for a time.

use crate::spreadsheet::import;
use crate::support::*;

fn window(opens: i64, closes: i64) -> Value {
    json!({"opens_at": in_hours(opens), "closes_at": in_hours(closes)})
}

fn change(guild: &Guild, quest: &Resource, fields: Value) {
    guild.master.patch(&quest.path, fields).expect_ok();
}

#[test]
fn every_list_and_action_agrees_on_which_quests_are_open() {
    let guild = Guild::new();
    let aria = guild.hunter(50);
    let slug = guild.master.patch("/guild", json!({"public_board": true})).expect_ok()["slug"].clone();
    let post = |terms: &Value, opens, closes| {
        guild.simple_quest(merged(merged(json!({"title": "Lantern night"}), terms.clone()), window(opens, closes)))
    };
    let kinds = [json!({}), json!({"repeat": "day"})];
    let open = kinds.each_ref().map(|terms| post(terms, -1, 1).id);
    let early = kinds.each_ref().map(|terms| post(terms, 1, 2));
    let late = kinds.each_ref().map(|terms| post(terms, -2, -1));

    for query in ["", "?order=desc", "?rank=C", "?q=lantern", "?within_reach=true", "?sign_up=false"] {
        let mut listed = ids(&aria.list(&format!("/quests{query}")));
        listed.sort();
        assert_eq!(listed, open, "{query}");
    }
    assert_eq!(ids(&guild.anonymous().list(&format!("/guilds/{}/board", text(&slug)))), open);
    assert_eq!(aria.recommended("solo"), open);
    assert_eq!(ids(&guild.master.list("/quests?open=true")), open);
    assert_eq!((guild.master.list("/quests").len(), aria.list("/events?type=quest.*").len()), (6, 2));
    for (quest, is_early) in early.iter().map(|it| (it, true)).chain(late.iter().map(|it| (it, false))) {
        let stored = guild.master.read(&quest.path);
        aria.get(&quest.path).expect_problem(404, "not_found");
        assert!(aria.list(&format!("/quests?external_id={}", text(&stored["external_id"]))).is_empty());
        assert_eq!(aria.reasons(quest, "solo"), ["not_open"]);
        aria.post_empty(&quest.at("claim")).expect_problem(409, "not_open");
        let refusal = aria.take(quest, Solo).expect_problem(409, "not_open");
        assert_eq!(refusal["available_at"], if is_early { stored["opens_at"].clone() } else { Value::Null });
    }
    guild.master.patch(&early[0].path, window(2, 1)).expect_invalid(&["closes_at"]);
}

#[test]
fn the_opening_is_announced_and_a_run_is_due_at_the_closing() {
    let guild = TestGuild::new();
    let aria = guild.hunter(50);
    let in_seconds = |seconds| chrono::Utc::now() + chrono::TimeDelta::seconds(seconds);
    let heard = || column(&aria.list("/events?type=quest.created,quest.opened,quest.closed"), "type");
    let quest = guild.simple_quest(json!({"repeat": "once", "opens_at": in_hours(1), "closes_at": in_hours(2)}));
    assert!(heard().is_empty());

    change(&guild, &quest, json!({"opens_at": in_seconds(1)}));
    eventually("the opening is announced", || heard() == ["quest.opened"]);
    let run = aria.take(&quest, Solo).expect_ok();
    assert_eq!(run["due_at"], guild.master.read(&quest.path)["closes_at"]);

    change(&guild, &quest, window(-2, -1));
    assert_eq!(heard(), ["quest.opened", "quest.closed"]);
    assert_eq!(aria.read(&format!("/quests/{}", run["id"]))["state"], "taken");
}

#[test]
fn an_edit_an_import_or_a_deletion_drops_no_announcement_that_is_due() {
    let guild = TestGuild::new();
    let aria = guild.hunter(50);
    let quest = guild.simple_quest(merged(json!({"external_id": "fair"}), window(1, 3)));
    let heard = || column(&aria.list("/events?type=quest.opened,quest.closed"), "type");
    // The request that follows this nearly always comes before the background job.
    let open_and_close = |opens, closes| {
        let times = window(opens, closes);
        let (opens, closes) = (text(&times["opens_at"]), text(&times["closes_at"]));
        guild.database.connect().execute(&format!(
            "UPDATE quests SET options = (options::jsonb || '{times}')::text, opens_at = '{opens}', closes_at = '{closes}',
                announce_at = now()"
        ));
    };

    open_and_close(-1, 1);
    change(&guild, &quest, json!({"title": "Fair"}));
    assert_eq!(heard(), ["quest.opened"]);

    open_and_close(-3, -1);
    change(&guild, &quest, json!({"closes_at": in_hours(1)}));
    assert_eq!(heard(), ["quest.opened", "quest.closed", "quest.opened"]);

    open_and_close(-3, -1);
    import(&guild.master, "quests", "external_id,title\nfair,Great fair\n").expect_ok();
    eventually("the closing is announced", || heard().len() == 4);

    open_and_close(-1, 1);
    guild.master.delete(&quest.path).expect_status(204);
    assert_eq!(heard()[3..], ["quest.closed", "quest.opened"]);
}

#[test]
fn a_session_that_has_closed_stays_with_those_who_signed_up() {
    let guild = Guild::new();
    let [aria, bram] = [50; 2].map(|power| guild.hunter(power));
    let session = guild.simple_quest(merged(json!({"seats": 2, "starts_at": in_hours(48)}), window(-2, 1)));
    aria.sign_up(&session).expect_status(201);

    change(&guild, &session, window(-2, -1));

    bram.sign_up(&session).expect_problem(409, "not_open");
    bram.get(&session.path).expect_problem(404, "not_found");
    assert_eq!([&aria, &bram].map(|hunter| hunter.list("/quests?sign_up=true").len()), [1, 0]);
    assert_eq!(aria.seating(&session), [(aria.id, true)]);
    assert_eq!(guild.master.start(&session, json!({})).expect_ok()["due_at"], Value::Null);
}

#[test]
fn an_automatic_quest_counts_and_pays_only_inside_its_window() {
    let guild = Guild::new();
    let aria = guild.hunter(50);
    let terms = merged(json!({"automatic": true, "repeat": "once"}), tasks(&[("wolf", 3)]));
    let event = guild.simple_quest(merged(terms, window(1, 2)));
    let report = |amount| guild.master.report(&[&aria], "wolf", amount).expect_ok();
    let listed = || aria.list("/hunters/me/quests?state=automatic");

    report(5);
    assert!(listed().is_empty());
    change(&guild, &event, window(-2, 1));
    aria.post_empty(&event.at("claim")).expect_problem(409, "tasks_unfinished");
    report(2);

    change(&guild, &event, json!({"closes_at": in_hours(-1)}));
    report(5);
    change(&guild, &event, json!({"closes_at": in_hours(1)}));
    assert_has(&listed()[0]["mine"], json!({"state": "open", "tasks": [{"done": 2}]}));
    assert_eq!(aria.purse(), 0);
    report(1);
    assert_eq!(aria.purse(), 50);
    guild.assert_balanced();
}

#[test]
fn a_sheet_sets_a_window_and_its_import_does_not_announce_the_quest() {
    let guild = Guild::new();
    let file = "external_id,title,type,target,rarity,opens_at\nfair,Fair,gathering,Sage,rare,2099-01-01T00:00:00Z\n";

    import(&guild.master, "quests", file).expect_ok();

    assert_eq!(guild.master.list("/quests")[0]["opens_at"], "2099-01-01T00:00:00Z");
    assert_eq!(guild.events("import.completed")[0]["data"]["quests"], json!([]));
    assert!(guild.hunter(50).board().is_empty());
}

#[test]
fn a_refusal_does_not_name_a_prerequisite_that_has_yet_to_open() {
    let guild = Guild::new();
    let aria = guild.hunter(50);
    let first = guild.simple_quest(merged(json!({"title": "Lantern night"}), window(1, 2)));
    let second = guild.simple_quest(json!({"requires": [first.id]}));
    let refusal = || aria.take(&second, Solo).expect_problem(409, "prerequisite_missing")["detail"].clone();

    assert_eq!(refusal(), format!("{} must first complete another quest.", aria.name));
    change(&guild, &first, window(-1, 2));
    assert_eq!(refusal(), format!("{} must first complete \"Lantern night\".", aria.name));
}

#[test]
fn moving_an_opening_restarts_only_a_count_whose_reports_all_came_before_it() {
    let guild = Guild::new();
    let (aria, bram) = (guild.hunter(50), guild.hunter(50));
    let event = guild.automatic("once", &[("wolf", 9)], window(-1, 5));
    let report = |hunters: &[&Hunter]| guild.master.report(hunters, "wolf", 1).expect_ok();
    let counts = || [&aria, &bram].map(|hunter| int(&hunter.mine(&event)["tasks"][0]["done"]));
    report(&[&aria, &bram]);
    let between = chrono::Utc::now();
    report(&[&aria]);

    change(&guild, &event, window(-2, 5));
    assert_eq!(counts(), [2, 1]);

    change(&guild, &event, window(4, 5));
    report(&[&aria, &bram]);
    change(&guild, &event, window(-1, 5));
    assert_eq!(counts(), [2, 1], "a mistaken opening can be put right");

    change(&guild, &event, json!({"opens_at": between}));
    assert_eq!(counts(), [2, 0]);
    report(&[&aria, &bram]);
    assert_eq!(counts(), [3, 1]);
}
