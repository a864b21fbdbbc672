//! Repeatable quests and their runs.

use chrono::{Datelike, Days, Months, NaiveTime, TimeDelta};

use crate::support::*;

fn at_noon() -> TestGuild {
    let guild = TestGuild::new();
    guild.set_zone_to_noon();
    guild
}

#[test]
fn taking_gives_a_run_with_the_terms_of_that_moment_and_leaves_the_quest_on_the_board() {
    let guild = at_noon();
    let (aria, bram) = (guild.hunter(50), guild.hunter(50));
    let daily = guild
        .simple_quest(json!({"repeat": "day", "reward_coppers": 70, "metadata": {"zone": 3}, "external_id": "moss"}));

    let run = Resource::quest_in(&aria.take(&daily, Solo));

    let hunters = json!([{"id": aria.id, "name": aria.name}]);
    assert_has(&run.json, json!({"run_of": daily.id, "state": "taken", "metadata": {"zone": 3}, "hunters": hunters}));
    assert!(run.id != daily.id && run.json["external_id"] != "moss");
    assert_eq!((aria.read(&run.path), guild.master.read(&daily.path)), (run.json.clone(), daily.json.clone()));
    assert_has(&aria.read(&daily.path), merged(daily.json.clone(), json!({"mine": {"state": "taken"}})));
    assert_eq!((bram.board(), ids(&aria.list("/hunters/me/quests"))), (vec![daily.id], vec![run.id]));
    bram.get(&run.path).expect_problem(404, "not_found");
    bram.submit(&daily).expect_problem(403, "not_quest_holder");

    guild.master.patch(&daily.path, json!({"reward_coppers": 90, "metadata": {}, "title": "New"})).expect_ok();
    assert_eq!(aria.read(&run.path), run.json);
    assert_has(&aria.submit(&daily).expect_ok()["quest"], json!({"id": run.id, "state": "completed"}));
    bram.complete(&daily, Solo);
    assert_eq!((aria.purse(), bram.purse()), (70, 90));
    guild.assert_balanced();
}

#[test]
fn each_period_is_used_once_and_opens_again_with_no_job() {
    let guild = TestGuild::new();
    let now = guild.set_zone_to_noon();
    let today = now.date_naive();
    let (monday, first) =
        (today - Days::new(today.weekday().num_days_from_monday().into()), today.with_day(1).unwrap());
    let table = [
        ("day", today, today + Days::new(1)),
        ("week", monday, monday + Days::new(7)),
        ("month", first, first + Months::new(1)),
    ];

    for (repeat, start, next) in table {
        let (aria, quest) = (guild.hunter(50), guild.simple_quest(json!({"repeat": repeat})));
        let end = next.and_time(NaiveTime::MIN).and_local_timezone(now.timezone()).unwrap();
        let assert_used = || {
            assert_eq!(time(&aria.take(&quest, Solo).expect_problem(409, "already_done")["available_at"]), end);
            assert_eq!(time(&aria.read(&quest.at("eligibility"))["solo"]["reasons"][0]["available_at"]), end);
            assert!(!aria.recommended("solo").contains(&quest.id));
        };
        assert_eq!(time(&aria.take(&quest, Solo).expect_ok()["due_at"]), end);
        assert_used();
        aria.submit(&quest).expect_ok();
        guild.database.let_days_pass((today - start).num_days());
        assert_used();

        guild.database.let_days_pass(1);
        assert!(aria.recommended("solo").contains(&quest.id), "{repeat}");
        aria.complete(&quest, Solo);
        assert_used();
    }
}

#[test]
fn a_quest_that_repeats_once_stays_done_even_if_its_run_is_deleted() {
    let guild = TestGuild::new();
    let (aria, once) = (guild.hunter(50), guild.simple_quest(json!({"repeat": "once"})));

    let run = aria.complete(&once, Solo)["quest"].clone();
    guild.master.delete(&format!("/quests/{}", run["id"])).expect_ok();
    guild.database.let_days_pass(400);

    assert_has(&aria.take(&once, Solo).expect_problem(409, "already_done"), json!({"available_at": null}));
}

#[test]
fn a_quest_that_always_repeats_waits_only_for_a_taken_run() {
    let guild = Guild::new();
    guild.change_rules(json!({"max_solo_quests": 5})).expect_ok();
    let (aria, always) = (guild.hunter(50), guild.simple_quest(json!({"repeat": "always", "needs_review": true})));

    for _ in 0..2 {
        assert_has(&aria.take(&always, Solo).expect_ok(), json!({"due_at": null}));
        assert_has(&aria.take(&always, Solo).expect_problem(409, "already_done"), json!({"available_at": null}));
        assert_eq!(aria.submit(&always).expect_ok()["quest"]["state"], "submitted");
    }
    assert!(aria.take(&guild.quest(Rank::S), Solo).expect_status(409).get("available_at").is_none());
}

#[test]
fn a_take_counts_for_every_participant() {
    let guild = at_noon();
    let (party, [aria, bram]) = guild.party_of_new([90, 90]);
    let [shared, own] = [(); 2].map(|()| guild.quest_with(Rank::B, json!({"repeat": "day"})));

    aria.take(&shared, Party).expect_ok();
    assert_eq!(bram.reasons(&shared, "solo"), ["already_done"]);
    bram.submit(&shared).expect_ok();
    bram.complete(&own, Solo);

    assert_says(
        &aria.take(&own, Party).expect_problem(409, "already_done")["detail"],
        &[&bram.name, "today"],
        &[&aria.name],
    );
    assert_eq!((aria.recommended("solo"), aria.recommended("party")), (vec![own.id], vec![]));
    guild.master.delete(&party.path).expect_ok();
    bram.take(&shared, Solo).expect_problem(409, "already_done");
}

#[test]
fn open_quests_are_recommended_from_behind_any_number_of_locked_ones() {
    let guild = at_noon();
    let (aria, first) = (guild.hunter(50), guild.simple_quest(json!({"reward_coppers": 50})));
    let locked = || guild.simple_quest(json!({"requires": [first.id], "reward_coppers": 900}));
    (0..98).for_each(|_| drop(locked()));
    let dailies =
        [800, 700, 700, 600].map(|reward| guild.simple_quest(json!({"repeat": "day", "reward_coppers": reward})).id);

    // The hundredth best paid is the second daily, then the first, and then a locked one.
    for _ in 0..3 {
        for limit in [1, 2, 20] {
            assert_eq!(ids(&aria.walk("/recommendations/solo", limit)), [&dailies[..], &[first.id]].concat());
        }
        locked();
    }
}

#[test]
fn a_run_that_is_abandoned_or_expires_is_gone_and_does_not_count() {
    let guild = at_noon();
    let (aria, quest) = (guild.hunter(50), guild.simple_quest(json!({"repeat": "once", "time_limit_seconds": 3600})));
    let take = || Resource::quest_in(&aria.take(&quest, Solo));
    let is_gone = |run: &Resource| guild.master.get(&run.path).status == 404;

    let run = take();
    assert_eq!(time(&run.json["due_at"]) - time(&run.json["taken_at"]), TimeDelta::hours(1));
    assert_eq!(aria.abandon(&quest).expect_ok(), quest.json);
    assert!(is_gone(&run));
    assert_eq!(guild.master.abandon(&take()).expect_ok(), quest.json);
    guild.master.abandon(&quest).expect_problem(409, "quest_not_taken");

    let run = take();
    guild.database.let_days_pass(1);
    eventually("the run has expired", || is_gone(&run));
    assert_has(&json!(guild.events("quest.expired")), json!([{"data": {"quest_id": run.id, "run_of": quest.id}}]));

    let run = take();
    guild.master.delete(&quest.path).expect_ok();
    assert_eq!(aria.read(&run.path), run.json);
    assert_has(&aria.abandon(&run).expect_ok(), json!({"id": run.id, "state": "available", "taken_by": null}));
    assert!(is_gone(&run) && aria.board().is_empty());
}

#[test]
fn a_rejection_gives_a_run_until_the_end_of_the_period_then_under_way() {
    let guild = at_noon();
    guild.change_rules(json!({"max_solo_quests": 2})).expect_ok();
    let (aria, daily) = (guild.hunter(50), guild.simple_quest(json!({"repeat": "day", "needs_review": true})));
    let late = Resource::quest_in(&aria.take(&daily, Solo));
    aria.submit(&daily).expect_ok();
    assert_eq!(aria.reasons(&daily, "solo"), ["already_done"]);
    guild.database.let_days_pass(3);
    assert_eq!(aria.recommended("solo"), [daily.id]);

    let rejected = guild.master.post(&late.at("reject"), json!({"note": "Again"})).expect_ok();

    assert_eq!(rejected["due_at"], late.json["due_at"]);
    assert_eq!(aria.reasons(&daily, "solo"), ["already_done"]);
    aria.submit(&daily).expect_ok();
    guild.master.post_empty(&late.at("approve")).expect_ok();
    // It counted on the day of its take.
    aria.take(&daily, Solo).expect_ok();
}

#[test]
fn runs_are_listed_for_those_who_may_read_and_outlive_their_quest() {
    let guild = at_noon();
    let (daily, other) = (guild.simple_quest(json!({"repeat": "day"})), guild.simple_quest(json!({"repeat": "day"})));
    let hunters = [50; 3].map(|power| guild.hunter(power));
    let runs = hunters.each_ref().map(|hunter| id(&hunter.take(&daily, Solo).expect_ok()));
    hunters[1].submit(&daily).expect_ok();
    hunters[1].take(&other, Solo).expect_ok();
    guild.master.delete(&daily.path).expect_ok();
    let listed = |query: &str| ids(&guild.master.walk(&format!("/quests?run_of={}{query}", daily.id), 1));

    assert_eq!(listed(""), runs);
    assert_eq!(listed("&state=taken&order=desc"), [runs[2], runs[0]]);
    assert!(["&state=available", "&rank=S", "&sign_up=true"].iter().all(|query| listed(query).is_empty()));
    hunters[0].get(&format!("/quests?run_of={}&state=available", daily.id)).expect_problem(403, "forbidden");
    assert_eq!(hunters[0].submit(&daily).expect_ok()["quest"]["id"], runs[0]);
    // The three runs, the other daily and its run; and nothing for a hunter who has completed nothing that is left.
    assert_eq!(
        guild.database.connect().texts("SELECT count(*) FROM quests UNION ALL SELECT count(*) FROM last_completions"),
        ["5", "0"]
    );
}

#[test]
fn a_retried_take_gives_the_same_run() {
    let guild = at_noon();
    let (aria, daily) =
        (guild.hunter(50).with_header("Idempotency-Key", "a"), guild.simple_quest(json!({"repeat": "day"})));

    assert_eq!(aria.take(&daily, Solo).expect_ok(), aria.take(&daily, Solo).expect_ok());
    assert_eq!(aria.list("/hunters/me/quests").len(), 1);
}

#[test]
fn conditional_and_plain_quests_are_recommended_in_one_order_over_pages() {
    let guild = at_noon();
    let aria = guild.hunter(50);
    let terms = [
        (60, json!("day")),
        (90, json!(null)),
        (90, json!("week")),
        (99, json!("once")),
        (90, json!(null)),
        (50, json!("day")),
    ];
    let [a, b, c, done, d, e] =
        terms.map(|(reward, repeat)| guild.simple_quest(json!({"reward_coppers": reward, "repeat": repeat})));
    guild.simple_quest(json!({"reward_coppers": 500, "seats": 1}));
    aria.complete(&done, Solo);

    for limit in [1, 2, 5] {
        assert_eq!(ids(&aria.walk("/recommendations/solo", limit)), [b.id, c.id, d.id, a.id, e.id]);
    }
}

#[test]
fn a_list_can_leave_runs_out() {
    let guild = Guild::new();
    let (aria, plain) = (guild.hunter(50), guild.quest(Rank::C));
    let daily = guild.quest_with(Rank::C, json!({"repeat": "day"}));
    for quest in [&plain, &daily] {
        aria.take(quest, Solo).expect_ok();
        aria.submit(quest).expect_ok();
    }
    let found = |query: &str| ids(&guild.master.list(&format!("/quests?with_runs=false&{query}")));

    assert_eq!(guild.master.list("/quests?state=any").len(), 3);
    assert_eq!(found("state=any&order=desc"), [daily.id, plain.id]);
    assert_eq!(found("state=completed"), [plain.id]);
    assert!(found(&format!("run_of={}", daily.id)).is_empty());
}
