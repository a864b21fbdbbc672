//! Reading and amending what a completed quest paid.

use crate::support::*;

pub fn award(hunter: &Hunter, goods: Value) -> Value {
    merged(json!({"hunter_id": hunter.id}), goods)
}

/// A session of rank B with these fields besides, settled for these hunters.
fn settled(guild: &Guild, hunters: &[&Hunter], fields: Value, ruling: Value) -> Resource {
    let quest = guild.quest_with(Rank::B, merged(json!({"seats": 4}), fields));
    guild.master.settle(&quest, merged(hunter_ids(hunters), ruling)).expect_ok();
    quest
}

fn reward(coppers: i64) -> Value {
    json!({"reward_coppers": coppers})
}

fn forgiving(body: Value) -> Value {
    merged(body, json!({"forgive_shortfall": true}))
}

#[test]
fn an_amendment_moves_only_the_difference_and_tells_everyone_concerned() {
    let guild = Guild::new();
    let ([aria, wrong, right], rope) = ([50; 3].map(|power| guild.hunter(power)), guild.item());
    let ruling = json!({"result": "Recap", "reward_coppers": 9001, "awards": [award(&aria, bundle(40, &rope, 2))]});
    let quest = settled(&guild, &[&aria, &wrong], json!({"loot": loot(&rope, 1)}), ruling);
    let master = guild.master.with_header("Idempotency-Key", "typo");

    let body = merged(hunter_ids(&[&right, &aria]), reward(8000));
    let [amended, replayed] = [(); 2].map(|()| master.amend(&quest, body.clone()).expect_ok());

    let shares = |hunters: [&Hunter; 2], share| hunters.map(|it| json!({"hunter_id": it.id, "amount_coppers": share}));
    let awards = [json!({"hunter_id": aria.id, "amount_coppers": 40, "loot": loot(&rope, 2)})];
    assert_has(&amended, json!({"payouts": shares([&aria, &right], 4000), "remainder_coppers": 0, "awards": awards}));
    assert_has(&amended["quest"], json!({"result": "Recap", "status": format!("{}, {}", aria.name, right.name)}));
    assert_eq!((&replayed, &guild.master.read(&quest.at("settlement"))), (&amended, &amended));
    assert_eq!([&aria, &wrong, &right].map(|it| it.wealth(&rope)), [(4040, 3), (0, 0), (4000, 1)]);
    let moved = guild.master.list("/ledger?kind=correction");
    assert_eq!(column(&moved, "amount_coppers"), [1, 4000, 4500, 500]);
    assert_eq!((column(&moved, "quest_id"), guild.treasury()), (vec![json!(quest.id); 4], 0));
    let event = json!({"payouts": shares([&aria, &right], 4000), "previous_payouts": shares([&aria, &wrong], 4500)});
    assert_has(&json!(guild.events("quest.amended")), json!([{"data": event}]));
    for (hunter, words) in [(&aria, "share is now 40 silver"), (&wrong, "did not take part"), (&right, "you took part")]
    {
        assert_says(&hunter.read("/notifications")["items"][0]["text"], &["corrected", words], &[]);
    }
    assert_has(
        &guild.master.read("/guild/activity?days=1")["days"],
        json!([{"quests_completed": 1, "paid_coppers": 8000}]),
    );
    guild.assert_balanced();
}

#[test]
fn what_is_left_out_or_unchanged_stays_and_an_empty_list_removes_the_awards() {
    let guild = Guild::new();
    let aria = guild.hunter(50);
    let ruling = json!({"result": "Recap", "renown": 3, "awards": [award(&aria, coppers(7))]});
    let quest = settled(&guild, &[&aria], json!({}), ruling.clone());
    let (before, events) = (guild.master.read(&quest.at("settlement")), guild.master.list("/events"));

    for body in [json!({}), json!({"result": null, "awards": null}), merged(hunter_ids(&[&aria]), ruling)] {
        assert_eq!(guild.master.amend(&quest, body).expect_ok(), before);
    }
    assert_eq!((guild.master.list("/events"), &before["amended_at"]), (events, &Value::Null));

    let amended = guild.master.amend(&quest, json!({"result": "Better", "awards": []})).expect_ok();
    assert_has(&amended, json!({"quest": {"result": "Better", "renown": 3}, "awards": []}));
    assert!(amended["amended_at"].is_string());
    assert_eq!(aria.purse(), 5000);
    assert_has(&guild.events("award.corrected")[0]["data"], json!({"hunter_id": aria.id, "amount_coppers": -7}));
}

#[test]
fn a_refused_amendment_changes_nothing() {
    let guild = Guild::new();
    let [aria, bram] = [50; 2].map(|power| guild.hunter(power));
    let quest = settled(&guild, &[&aria], json!({}), json!({}));
    let events = guild.master.list("/events");

    for (body, field) in [
        (reward(4999), "reward_coppers"),
        (json!({"hunter_ids": []}), "hunter_ids"),
        (json!({"hunter_ids": [aria.id, 999_999_999]}), "hunter_ids.1"),
        (json!({"awards": [award(&bram, coppers(1))]}), "awards.0.hunter_id"),
        (json!({"awards": [award(&aria, coppers(1)), award(&aria, coppers(2))]}), "awards.1.hunter_id"),
        (
            json!({"awards": [award(&aria, json!({"loot": [{"item_id": 999_999, "quantity": 1}]}))]}),
            "awards.0.loot.0.item_id",
        ),
    ] {
        guild.master.amend(&quest, body).expect_invalid(&[field]);
    }
    assert_eq!(guild.master.list("/events"), events);
    let open = guild.session(1, &[]);
    guild.master.amend(&open, json!({})).expect_problem(409, "quest_not_completed");
    guild.master.get(&open.at("settlement")).expect_problem(409, "quest_not_completed");
}

#[test]
fn if_match_takes_the_tag_of_the_settlement_or_of_the_quest() {
    let guild = Guild::new();
    let quest = settled(&guild, &[&guild.hunter(50)], json!({}), json!({}));
    for (path, coppers) in [(quest.at("settlement"), 6000), (quest.path.clone(), 7000)] {
        let master = guild.master.with_header("If-Match", guild.master.etag(&path));
        master.amend(&quest, reward(coppers)).expect_ok();
        master.amend(&quest, reward(9000)).expect_problem(412, "precondition_failed");
    }
}

#[test]
fn what_a_removed_hunter_was_forgiven_stays_theirs_through_later_amendments() {
    let guild = Guild::new();
    let [aria, bram, cora] = [50; 3].map(|power| guild.hunter(power));
    let quest = settled(&guild, &[&aria, &bram], json!({}), reward(6000));
    bram.spend(coppers(3000)).expect_ok();
    guild.master.amend(&quest, forgiving(hunter_ids(&[&aria, &cora]))).expect_ok();

    let without_him = guild.master.amend(&quest, reward(6001)).expect_ok();

    assert_has(&without_him["forgiven"], json!([{"hunter_id": bram.id, "amount_coppers": 3000}]));
    assert_eq!(guild.treasury(), 1);
    // He kept his share, so he is not paid it again.
    guild.master.amend(&quest, hunter_ids(&[&aria, &bram])).expect_ok();
    assert_eq!([&aria, &bram, &cora].map(|hunter| hunter.purse()), [3000, 0, 0]);
    guild.assert_balanced();
}

#[test]
fn a_shortfall_names_the_hunter_and_is_forgiven_only_once() {
    let guild = Guild::new();
    let (aria, rope) = (guild.hunter(50), guild.item());
    let ruling = json!({"reward_coppers": 50_000, "awards": [award(&aria, json!({"loot": loot(&rope, 3)}))]});
    let quest = settled(&guild, &[&aria], json!({}), ruling);
    aria.spend(bundle(45_000, &rope, 1)).expect_ok();

    let short = guild.master.amend(&quest, reward(44_999)).expect_problem(409, "insufficient_funds");
    assert_says(&short["detail"], &[&aria.name], &[]);
    guild.master.amend(&quest, json!({"awards": []})).expect_problem(409, "not_enough_items");
    let amended = guild.master.amend(&quest, forgiving(json!({"reward_coppers": 5000, "awards": []}))).expect_ok();

    assert_has(&amended["forgiven"], json!([{"hunter_id": aria.id, "amount_coppers": 40_000, "loot": loot(&rope, 1)}]));
    assert_eq!(aria.wealth(&rope), (0, 0));
    assert_has(&aria.read("/leaderboard")["items"][0], json!({"earned_coppers": 5000}));
    guild.adjust(&aria, 100).expect_ok();
    guild.master.amend(&quest, json!({"result": "Only the recap"})).expect_ok();
    assert_eq!(aria.purse(), 100);
    // She kept 45,000, so she is now owed only the rest.
    assert_has(&guild.master.amend(&quest, reward(46_000)).expect_ok()["forgiven"], json!([{"amount_coppers": 0}]));
    assert_eq!(aria.purse(), 1100);
    guild.assert_balanced();
}

#[test]
fn the_treasury_gives_back_a_remainder_and_stands_in_for_a_deleted_hunter() {
    let guild = Guild::new();
    let ([aria, gone], rope) = ([50; 2].map(|power| guild.hunter(power)), guild.item());
    let ruling = json!({"reward_coppers": 9001, "awards": [award(&gone, bundle(9, &rope, 1))]});
    let quest = settled(&guild, &[&aria, &gone], json!({"loot": loot(&rope, 1)}), ruling.clone());
    aria.spend(json!({"loot": loot(&rope, 1)})).expect_ok();
    [&gone.path, &rope.path].into_iter().for_each(|path| drop(guild.master.delete(path).expect_ok()));

    guild.master.amend(&quest, merged(merged(ruling, hunter_ids(&[&aria, &gone])), reward(8000))).expect_ok();
    assert_eq!((aria.purse(), guild.treasury()), (4000, 4009));

    guild.master.post("/guild/adjustments", adjustment(-1)).expect_ok();
    let short = guild.master.amend(&quest, hunter_ids(&[&aria])).expect_problem(409, "insufficient_funds");
    assert_says(&short["detail"], &["The treasury"], &[]);
    let amended = guild.master.amend(&quest, forgiving(hunter_ids(&[&aria]))).expect_ok();
    assert_has(&amended, json!({"awards": [], "forgiven": [{"hunter_id": null, "amount_coppers": 1}]}));
    assert_eq!((aria.purse(), guild.treasury()), (8000, 0));
    guild.assert_balanced();
}

#[test]
fn a_run_that_goes_to_another_hunter_takes_its_repeat_limit_along() {
    let guild = TestGuild::new();
    guild.set_zone_to_noon();
    let [aria, bram, cara] = [50; 3].map(|power| guild.hunter(power));
    let daily = guild.simple_quest(json!({"repeat": "day"}));
    let sequel = guild.simple_quest(json!({"requires": [daily.id]}));
    let play =
        || Resource::quest_in(&guild.master.get(&format!("/quests/{}", id(&aria.complete(&daily, Solo)["quest"]))));
    guild.master.delete(&play().path).expect_ok();
    guild.database.let_days_pass(1);
    let run = play();

    let amended = guild.master.amend(&run, hunter_ids(&[&bram])).expect_ok();

    assert_has(&amended["quest"]["taken_by"], json!({"kind": "hunter", "id": bram.id}));
    let reasons = |hunter: &Hunter| json!([hunter.reasons(&daily, "solo"), hunter.reasons(&sequel, "solo")]);
    assert_eq!([&aria, &bram].map(reasons), [json!([[], []]), json!([["already_done"], []])]);
    assert_eq!([&aria, &bram, &cara].map(|it| events_of(it, "quest.amended").len()), [1, 1, 0]);
    guild.master.amend(&run, hunter_ids(&[&aria, &cara])).expect_ok();
    assert_eq!(reasons(&bram), json!([[], ["prerequisite_missing"]]));
    guild.assert_balanced();
}

#[test]
fn a_run_still_meets_a_prerequisite_when_its_hunter_is_taken_off_the_quest_itself() {
    let guild = Guild::new();
    let [aria, bram] = [50; 2].map(|power| guild.hunter(power));
    let quest = guild.simple_quest(json!({"repeat": "once"}));
    let sequel = guild.simple_quest(json!({"requires": [quest.id]}));
    aria.complete(&quest, Solo);
    guild.master.patch(&quest.path, json!({"repeat": null})).expect_ok();
    aria.complete(&quest, Solo);

    guild.master.amend(&quest, hunter_ids(&[&bram])).expect_ok();

    assert_eq!([&aria, &bram].map(|hunter| json!(hunter.reasons(&sequel, "solo"))), [json!([]), json!([])]);
}

#[test]
fn a_hero_made_since_is_left_alone_and_a_retired_hunter_is_corrected() {
    let guild = Guild::new();
    let [aria, retired] = [50; 2].map(|power| guild.hunter(power));
    let make_hero = |hunter: &Hunter| {
        guild.master.post(&hunter.at("hero"), json!({"class": "mage", "overwrite": true})).expect_ok();
        guild.master.patch(&hunter.at("hero"), json!({"experience": 300})).expect_ok();
    };
    make_hero(&aria);
    let quest = settled(&guild, &[&aria], json!({}), json!({}));
    [&aria, &retired].into_iter().for_each(make_hero);
    guild.master.patch(&retired.path, json!({"retired": true})).expect_ok();

    guild.master.amend(&quest, hunter_ids(&[&retired])).expect_ok();

    assert_eq!([&aria, &retired].map(|it| int(&guild.master.read(&it.at("hero"))["experience"])), [300, 300]);
    assert_eq!(guild.master.read(&retired.path)["money_coppers"], 5000);
}

#[test]
fn experience_that_an_officer_has_set_since_stays() {
    let guild = Guild::new();
    let [aria, bram] = [50; 2].map(|power| guild.hunter(power));
    for hunter in [&aria, &bram] {
        hunter.post(&hunter.at("hero"), json!({"class": "mage"})).expect_ok();
    }
    let quest = settled(&guild, &[&aria], json!({}), json!({}));
    guild.master.patch(&aria.at("hero"), json!({"experience": 900})).expect_ok();
    guild.master.patch(&bram.at("hero"), json!({"health": 40, "experience": 0})).expect_ok();

    guild.master.amend(&quest, hunter_ids(&[&bram])).expect_ok();

    assert_has(&aria.read(&aria.at("hero")), json!({"experience": 900}));
    assert_has(&bram.read(&bram.at("hero")), json!({"experience": 250, "health": 40}));
}

#[test]
fn a_pending_character_cannot_be_added() {
    let guild = Guild::new();
    guild.allow_characters();
    let aria = guild.hunter(50);
    let quest = settled(&guild, &[&aria], json!({}), json!({}));
    let pending = id(&aria.make_character("Thistle").expect_ok());

    guild.master.amend(&quest, json!({"hunter_ids": [pending]})).expect_problem(409, "pending");
}

#[test]
fn pay_needs_rewards_and_nobody_amends_their_own_affair() {
    let guild = Guild::new();
    let (reviewer, [aria, bram]) = (guild.officer(&["review"]), [50; 2].map(|power| guild.hunter(power)));
    let quest = settled(&guild, &[&aria, &bram], json!({}), json!({"awards": [award(&aria, coppers(1))]}));
    bram.spend(coppers(1)).expect_ok();

    for body in [
        reward(6000),
        json!({"renown": 0}),
        json!({"awards": []}),
        hunter_ids(&[&bram]),
        forgiving(hunter_ids(&[&aria])),
    ] {
        expect_lacks(&reviewer.amend(&quest, body), "rewards");
    }
    for own in [&reviewer, &guild.character_of(&reviewer)] {
        reviewer.amend(&quest, hunter_ids(&[&aria, &bram, own])).expect_problem(403, "own_affair");
    }
    let theirs = settled(&guild, &[&aria, &reviewer], json!({}), json!({}));
    reviewer.amend(&theirs, hunter_ids(&[&aria])).expect_problem(403, "own_affair");
    let newcomer = guild.hunter(50);
    reviewer.amend(&quest, merged(hunter_ids(&[&aria, &bram, &newcomer]), json!({"result": "All three"}))).expect_ok();
}

#[test]
fn a_member_sees_the_shares_of_a_session_and_only_their_own_awards() {
    let guild = Guild::new();
    let [aria, bram] = [50; 2].map(|power| guild.hunter(power));
    let (character, plain) = (guild.character_of(&aria), guild.quest(Rank::C));
    let awards = [award(&bram, coppers(1)), award(&character, coppers(2))];
    let quest = settled(&guild, &[&bram, &character], json!({}), json!({"awards": awards}));
    bram.complete(&plain, Solo);

    let shares = [(); 2].map(|()| coppers(2500));
    assert_has(&aria.read(&quest.at("settlement")), json!({"payouts": shares, "awards": [awards[1]]}));
    assert_has(&bram.read(&plain.at("settlement"))["payouts"], json!([coppers(50)]));
    aria.get(&plain.at("settlement")).expect_problem(404, "not_found");
}

#[test]
fn an_erased_hunter_can_be_taken_off_a_quest_and_is_named_nowhere() {
    let guild = Guild::new();
    let (aria, erased) = (guild.hunter(50), guild.hunter_with(json!({"name": "Zyxwv Qrs"})));
    let quest = settled(&guild, &[&aria, &erased], json!({}), json!({"awards": [award(&erased, coppers(9))]}));
    guild.master.amend(&quest, reward(6000)).expect_ok();
    guild
        .master
        .post("/awards", json!({"reason": "For Zyxwv Qrs", "awards": [award(&erased, coppers(1))]}))
        .expect_ok();
    guild.master.delete(&format!("{}?erase=true", erased.path)).expect_ok();

    guild.master.amend(&quest, hunter_ids(&[&aria])).expect_ok();

    assert_eq!((aria.purse(), guild.treasury()), (6000, 1));
    eventually("the name is gone", || {
        ["/events", "/awards"].iter().all(|path| !json!(guild.master.list(path)).to_string().contains("Zyxwv"))
    });
    guild.assert_balanced();
}
