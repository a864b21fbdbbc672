//! Moving, cancelling and copying sessions, what their times refuse, and their reminders.

use chrono::TimeDelta;

use crate::support::*;

#[test]
fn a_cancelled_session_keeps_its_list_tells_everyone_and_allows_nothing_more() {
    let guild = Guild::new();
    let [host, aria, bram, guest] = [50; 4].map(|power| guild.hunter(power));
    let terms = json!({"seats": 1, "host_id": host.id, "starts_at": in_hours(50), "loot": loot(&guild.item(), 1)});
    let quest = guild.session_with(terms, &[&aria, &bram]);
    guild.master.start(&quest, hunter_ids(&[&aria, &guest])).expect_ok();
    aria.cancel(&quest).expect_problem(403, "forbidden");
    host.post(&quest.at("cancel"), json!({"reason": " "})).expect_invalid(&["reason"]);
    guild.master.cancel(&guild.quest(Rank::C)).expect_problem(409, "no_sign_up");

    let cancelled = guild.master.cancel(&quest).expect_ok();

    assert_has(&cancelled, json!({"state": "cancelled", "note": "The bridge is out.", "hunters": [], "signed_up": 2}));
    assert_eq!(bram.list("/quests?sign_up=true&state=cancelled"), [cancelled]);
    assert_eq!(bram.seating(&quest), [(aria.id, true), (bram.id, false)]);
    assert_eq!(guild.named_by("quest.cancelled"), [[aria.id, bram.id, guest.id]]);
    for hunter in [&host, &aria, &bram, &guest] {
        assert_says(&hunter.told_of("quest.cancelled"), &["was cancelled", "The bridge is out."], &[]);
        assert!(hunter.list("/hunters/me/quests").is_empty());
    }
    for refused in
        [host.cancel(&quest), guest.sign_up(&quest), bram.leave(&quest), guild.master.start(&quest, json!({}))]
    {
        refused.expect_problem(409, "quest_not_available");
    }
    guild.master.settle(&quest, json!({})).expect_problem(409, "quest_not_taken");
    aria.sign_up(&guild.simple_quest(json!({"seats": 1, "starts_at": quest.json["starts_at"]}))).expect_ok();
    guild.master.delete(&format!("/items/{}", quest.json["loot"][0]["item_id"])).expect_ok();
    guild.master.delete(&quest.path).expect_ok();
    guild.assert_balanced();
}

#[test]
fn moving_shrinking_and_deleting_a_session_tell_those_concerned() {
    let guild = Guild::new();
    let [aria, bram, cora] = [50; 3].map(|power| guild.hunter(power));
    let quest = guild.session_with(json!({"seats": 2, "starts_at": "2099-01-02T19:30:00Z"}), &[&aria, &bram, &cora]);
    let change = |changes| guild.master.patch(&quest.path, changes).expect_ok();

    change(json!({"duration_seconds": 60, "starts_at": quest.json["starts_at"]}));
    change(json!({"starts_at": "2099-01-04T18:00:00Z", "location": "The mill", "seats": 1}));

    let moved = json!([{"data": {"previous_starts_at": "2099-01-02T19:30:00Z", "starts_at": "2099-01-04T18:00:00Z"}}]);
    assert_has(&json!(guild.events("quest.rescheduled")), moved);
    assert_eq!(guild.named_by("quest.rescheduled"), [[aria.id, bram.id, cora.id]]);
    assert_says(&cora.told_of("quest.rescheduled"), &["from Friday 19:30", "to Sunday 18:00", "The mill"], &[]);
    assert_says(&bram.told_of("quest.unseated"), &["waiting list"], &[]);

    guild.master.delete(&quest.at(&format!("sign-ups/{}", aria.id))).expect_ok();
    let unseated = guild.events("quest.unseated");
    assert_eq!(
        (column(&unseated, "data/hunter_id"), column(&unseated, "data/waiting")),
        (vec![json!(bram.id), json!(aria.id)], vec![json!(true), json!(false)])
    );

    guild.master.delete(&quest.path).expect_ok();
    for event_type in ["quest.cancelled", "quest.deleted"] {
        assert_eq!(guild.named_by(event_type), [[bram.id, cora.id]]);
    }
    assert_says(&cora.told_of("quest.deleted"), &["deleted"], &[]);
}

#[test]
fn a_power_range_cannot_change_so_that_it_excludes_anyone_signed_up() {
    let guild = Guild::new();
    let [aria, bram] = [40, 60].map(|power| guild.hunter(power));
    let quest = guild.session_with(json!({"seats": 1}), &[&aria, &bram]);
    let change = |changes| guild.master.patch(&quest.path, changes);

    let refusal = change(json!({"min_power_each": 41})).expect_problem(409, "power_too_low");
    assert_says(&refusal["detail"], &[&aria.name], &[&bram.name]);
    change(json!({"max_power_each": 59})).expect_problem(409, "power_too_high");
    change(json!({"min_power_each": 40, "max_power_each": 60})).expect_ok();

    guild.master.patch(&bram.path, json!({"power": 70})).expect_ok();
    change(json!({"max_power_each": 65})).expect_ok();
    guild.change_rules(json!({"ranks.1.min_power_each": 50})).expect_ok();
    let harder = json!({"objective": Rank::B.quest()["objective"], "reward_coppers": 5000, "min_power_each": null});
    change(harder).expect_problem(409, "power_too_low");
}

#[test]
fn nobody_signs_up_after_the_start_or_for_two_sessions_at_once() {
    let guild = Guild::new();
    let (aria, bram) = (guild.hunter(50), guild.hunter(50));
    let (mage, start) = (guild.character_of(&aria), in_hours(100));
    let at = |seconds| json!({"seats": 1, "starts_at": start + TimeDelta::seconds(seconds)});
    let first = guild.session_with(merged(at(0), json!({"duration_seconds": 3600})), &[&bram, &mage]);
    let past = guild.simple_quest(json!({"seats": 1, "starts_at": in_hours(0)}));
    let [same, during, after] = [0, 3599, 3600].map(|seconds| guild.simple_quest(at(seconds)));

    aria.sign_up(&past).expect_problem(409, "session_started");
    for quest in [&same, &during] {
        assert_says(&aria.sign_up(quest).expect_problem(409, "time_conflict")["detail"], &[&mage.name], &[]);
    }
    aria.sign_up(&after).expect_ok();

    guild.master.start(&first, json!({})).expect_ok();
    bram.sign_up(&same).expect_problem(409, "time_conflict");
    aria.sign_up(&same).expect_ok();
    let listed = |query: &str| ids(&aria.walk(&format!("/quests?sign_up=true&{query}"), 2));
    let undated = guild.session(1, &[]);
    assert_eq!(listed("when=upcoming"), [same.id, during.id, after.id, undated.id]);
    assert_eq!([listed("when=past"), listed("when=past&order=desc")], [[past.id]; 2]);
    aria.get("/quests?when=past").expect_invalid(&["when"]);
}

#[test]
fn copies_are_independent_and_keep_the_wall_clock_time() {
    let guild = Guild::new();
    guild.change_rules(json!({"time_zone": "America/New_York"})).expect_ok();
    let (host, aria) = (guild.hunter(50), guild.hunter(50));
    let shared = json!({"seats": 4, "host_id": host.id, "location": "The mill", "duration_seconds": 60, "seating": "longest_wait"});
    let times = json!({"starts_at": "2037-02-28T00:30:00Z", "seating_at": "2037-02-27T17:00:00Z"});
    let quest = guild.session_with(merged(shared.clone(), times), &[&aria]);
    let copy = |of: &Resource, count| guild.master.post(&of.at("copies"), json!({"every_days": 7, "count": count}));

    let copies = copy(&quest, 2).expect_status(201);

    let copied = |starts_at, seating_at| {
        merged(shared.clone(), json!({"starts_at": starts_at, "seating_at": seating_at, "signed_up": 0}))
    };
    let expected = [
        copied("2037-03-07T00:30:00Z", "2037-03-06T17:00:00Z"),
        copied("2037-03-13T23:30:00Z", "2037-03-13T16:00:00Z"),
    ];
    assert_has(&copies["items"], json!(expected));
    guild.master.cancel(&quest).expect_ok();
    assert_eq!(json!(aria.list("/quests")), copies["items"]);
    assert_eq!(items(&copy(&quest, 52).expect_ok()["items"]).len(), 52);
    copy(&quest, 53).expect_invalid(&["count"]);
    copy(&guild.session(1, &[]), 1).expect_problem(409, "session_undated");
    copy(&guild.quest(Rank::C), 1).expect_problem(409, "no_sign_up");
    copy(&guild.simple_quest(json!({"seats": 1, "starts_at": "9999-12-20T00:00:00Z"})), 2).expect_invalid(&["count"]);
}

#[test]
fn the_seated_and_the_host_are_reminded_a_day_and_an_hour_before() {
    let guild = Guild::new();
    let [host, aria, waiting] = [50; 3].map(|power| guild.hunter(power));
    let quest =
        guild.session_with(json!({"seats": 1, "host_id": host.id, "starts_at": in_hours(25)}), &[&aria, &waiting]);

    for (hours, event_type) in [(24, "quest.reminder"), (1, "quest.starting")] {
        assert!(guild.master.list(&format!("/events?type={event_type}")).is_empty());
        guild.master.patch(&quest.path, json!({"starts_at": in_hours(hours)})).expect_ok();
        for hunter in [&host, &aria] {
            assert_says(&hunter.told_of(event_type), &["starts on"], &[]);
        }
    }
    for event_type in ["quest.reminder", "quest.starting"] {
        assert_eq!(guild.named_by(event_type), [[aria.id]]);
    }
    assert!(column(&waiting.list("/notifications"), "type").iter().all(|name| name == "quest.rescheduled"));
}
