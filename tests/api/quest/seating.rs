//! Fair seating, and when players last played.

use chrono::{TimeDelta, Utc};

use crate::support::*;

fn last_played(reader: &Client, hunter: &Hunter) -> Value {
    reader.list("/members").into_iter().find(|member| id(member) == hunter.id).unwrap()["last_played_at"].clone()
}

#[test]
fn seats_go_to_the_players_who_have_waited_longest_with_any_character() {
    let guild = Guild::new();
    let [aria, bram, cora, dain, edda, late] = [50; 6].map(|power| guild.hunter(power));
    let mage = guild.character_of(&aria);
    guild.played(30, &[&aria, &bram]);
    let recent = guild.played(2, &[&mage]);
    guild.played(9, &[&cora]);
    edda.complete(&guild.quest(Rank::C), Solo);
    let terms = json!({"seats": 3, "seating": "longest_wait", "starts_at": in_hours(100)});
    let quest = guild.session_with(terms, &[&aria, &bram, &cora, &edda, &dain]);
    assert_eq!(
        [&aria, &mage].map(|hunter| last_played(&dain, hunter)),
        [0, 1].map(|_| recent.json["starts_at"].clone())
    );
    assert_eq!(last_played(&dain, &edda), Value::Null);
    assert_eq!(time(&quest.json["seating_at"]), time(&quest.json["starts_at"]) - TimeDelta::hours(48));
    assert!(aria.seating(&quest).iter().all(|(_, seated)| !seated));
    guild.master.start(&quest, json!({})).expect_problem(409, "nobody_signed_up");
    guild.master.seat(&quest, hunter_ids(&[&aria])).expect_invalid(&["hunter_ids"]);

    let seated = guild.master.seat(&quest, json!({})).expect_ok();

    assert_has(&seated, json!({"seats_taken": 3, "signed_up": 5, "awaits_seating": false}));
    let order = [(edda.id, true), (dain.id, true), (bram.id, true), (cora.id, false), (aria.id, false)];
    assert_eq!(aria.seating(&quest), order);
    assert_eq!(column(&aria.walk(&quest.at("sign-ups"), 2), "hunter/id"), order.map(|(id, _)| id));
    assert_says(&aria.told_of("quest.seats_given"), &["number 2"], &[]);
    assert_has(&late.sign_up(&quest).expect_ok(), json!({"position": 6, "seated": false}));
    dain.leave(&quest).expect_ok();
    assert_eq!(column(&guild.events("quest.seated"), "data/hunter_id"), [edda.id, dain.id, bram.id, cora.id]);

    guild.master.seat(&quest, json!({})).expect_ok();
    let again = [(edda.id, true), (bram.id, true), (cora.id, true), (late.id, false), (aria.id, false)];
    assert_eq!(aria.seating(&quest), again);
}

#[test]
fn a_session_counts_as_played_once_it_starts_unless_it_is_called_off() {
    let guild = Guild::new();
    let aria = guild.hunter(50);
    let quest = guild.session_with(json!({"seats": 1, "starts_at": in_hours(5)}), &[&aria]);
    assert_eq!(last_played(&aria, &aria), Value::Null);

    let started = guild.master.start(&quest, json!({})).expect_ok();
    assert_eq!(last_played(&aria, &aria), started["taken_at"]);

    guild.master.cancel(&quest).expect_ok();
    assert_eq!(last_played(&aria, &aria), Value::Null);
}

#[test]
fn chosen_seats_go_to_those_named_and_a_new_choice_takes_them_away() {
    let guild = Guild::new();
    let [host, aria, bram, cora, late] = [50; 5].map(|power| guild.hunter(power));
    let quest =
        guild.session_with(json!({"seats": 2, "seating": "chosen", "host_id": host.id}), &[&aria, &bram, &cora]);
    aria.seat(&quest, hunter_ids(&[&aria])).expect_problem(403, "forbidden");
    host.seat(&quest, json!({})).expect_invalid(&["hunter_ids"]);
    host.seat(&quest, hunter_ids(&[&aria, &bram, &cora])).expect_invalid(&["hunter_ids"]);
    host.seat(&quest, hunter_ids(&[&aria, &late])).expect_invalid(&["hunter_ids.1"]);
    guild.master.seat(&guild.session(1, &[]), json!({})).expect_problem(409, "first_come_seating");

    host.seat(&quest, hunter_ids(&[&cora, &aria])).expect_ok();
    assert_eq!(aria.seating(&quest), [(cora.id, true), (aria.id, true), (bram.id, false)]);

    host.seat(&quest, hunter_ids(&[&bram])).expect_ok();
    late.sign_up(&quest).expect_ok();
    assert_eq!(aria.seating(&quest), [(bram.id, true), (aria.id, false), (cora.id, false), (late.id, false)]);
    assert_eq!(guild.named_by("quest.unseated"), [[aria.id], [cora.id]]);

    bram.leave(&quest).expect_ok();
    assert_eq!(aria.seating(&quest), [(aria.id, true), (cora.id, false), (late.id, false)]);
}

#[test]
fn changing_the_seating_says_who_gained_or_lost_a_seat() {
    let guild = Guild::new();
    let [aria, bram] = [50; 2].map(|power| guild.hunter(power));
    let quest = guild.session_with(json!({"seats": 1}), &[&aria, &bram]);
    let change = |changes| guild.master.patch(&quest.path, changes).expect_ok();

    let fair = change(json!({"seating": "longest_wait", "starts_at": in_hours(100)}));
    assert_eq!(guild.named_by("quest.unseated"), [[aria.id]]);
    change(json!({"seating_at": fair["seating_at"]}));
    let moved = change(json!({"starts_at": in_hours(200)}));
    assert_eq!(time(&moved["seating_at"]), time(&moved["starts_at"]) - TimeDelta::hours(48));

    change(json!({"seating_at": in_hours(150)}));
    guild.master.patch(&quest.path, json!({"starts_at": in_hours(149)})).expect_invalid(&["seating_at"]);
    guild.master.seat(&quest, json!({})).expect_ok();
    assert_has(&change(json!({"seating": "first_come"})), json!({"seating_at": null, "seats_taken": 1}));
    assert_has(&change(json!({"seating": "chosen"})), json!({"awaits_seating": true, "seats_taken": 0}));
}

#[test]
fn seating_runs_by_itself_once_however_many_servers_run() {
    let guild = TestGuild::new();
    let _second = guild.second_server();
    let [aria, bram] = [50; 2].map(|power| guild.hunter(power));
    guild.played(3, &[&aria]);
    let terms = json!({"seats": 1, "seating": "longest_wait", "starts_at": in_hours(100)});
    let [by_default, by_time, cancelled] = [(); 3].map(|()| guild.session_with(terms.clone(), &[]));
    for (quest, hours) in [(&by_default, 101), (&by_time, 102), (&cancelled, 103)] {
        guild.master.patch(&quest.path, json!({"starts_at": in_hours(hours)})).expect_ok();
        [&aria, &bram].iter().for_each(|hunter| drop(hunter.sign_up(quest).expect_ok()));
    }
    guild.master.cancel(&cancelled).expect_ok();
    guild.database.connect().execute("UPDATE quests SET seating_at = now() WHERE state = 'cancelled'");

    guild.master.patch(&by_default.path, json!({"starts_at": in_hours(48)})).expect_ok();
    let due = Utc::now() + TimeDelta::seconds(2);
    guild.master.patch(&by_time.path, json!({"seating_at": due})).expect_ok();

    eventually("both are seated", || guild.events("quest.seats_given").len() > 1);
    let given = guild.events("quest.seats_given");
    assert_eq!(column(&given, "data/quest_id"), [by_default.id, by_time.id]);
    assert!(given[1]["actor"].is_null() && time(&given[1]["created_at"]) >= due);
    assert_eq!(aria.seating(&by_time), [(bram.id, true), (aria.id, false)]);
}
