//! Settling a quest in one request.

use crate::support::*;

fn award(hunter: &Hunter, goods: Value) -> Value {
    merged(json!({"hunter_id": hunter.id}), goods)
}

#[test]
fn one_request_starts_and_pays_a_session() {
    let guild = Guild::new();
    let ([aria, absent, guest], rope) = ([50; 3].map(|power| guild.hunter(power)), guild.item());
    let quest = guild.session(2, &[&aria, &absent]);
    let awards = [award(&aria, merged(bundle(40, &rope, 2), json!({"renown": 5})))];
    let ruling = json!({"result": "Recap", "reward_coppers": 9001, "renown": 30, "awards": awards});
    let master = guild.master.with_header("Idempotency-Key", "session-12");

    let [settlement, again] =
        [(); 2].map(|()| master.settle(&quest, merged(hunter_ids(&[&aria, &guest]), ruling.clone())).expect_ok());

    let payouts =
        [&aria, &guest].map(|hunter| json!({"hunter_id": hunter.id, "amount_coppers": 4500, "renown": 30, "loot": []}));
    assert_has(&settlement, json!({"payouts": payouts, "remainder_coppers": 1}));
    assert_has(
        &settlement["quest"],
        json!({"state": "completed", "result": "Recap", "reward_coppers": 9001, "renown": 30}),
    );
    assert_eq!((&absent.read(&quest.path), &again), (&settlement["quest"], &settlement));
    assert_eq!([&aria, &guest, &absent].map(|hunter| hunter.wealth(&rope)), [(4540, 2), (4500, 0), (0, 0)]);
    let leader = json!({"hunter": {"id": aria.id}, "earned_coppers": 4540, "renown": 35, "quests_completed": 1});
    assert_has(&aria.read("/leaderboard")["items"][0], leader);
    let announced = json!([{"amount_coppers": 4500, "renown": 30, "loot": []}, {"amount_coppers": 4500}]);
    assert_has(&guild.events("quest.completed")[0]["data"]["payouts"], announced);
    guild.assert_balanced();
}

#[test]
fn any_held_quest_is_settled_with_its_tasks_finished_or_not() {
    let guild = Guild::new();
    let (_, [aria, bram]) = guild.party_of_new([50, 50]);
    let (counted, reviewed) =
        (guild.quest_with(Rank::B, tasks(&[("wolf", 5)])), guild.simple_quest(json!({"needs_review": true})));
    let once = guild.simple_quest(json!({"repeat": "once"}));
    aria.take(&counted, Party).expect_ok();
    aria.take(&reviewed, Solo).expect_ok();
    aria.post(&reviewed.at("submit"), json!({"result": "Mine"})).expect_ok();
    let run = Resource::quest_in(&bram.take(&once, Solo));

    for (quest, result) in [(&counted, json!(null)), (&reviewed, json!("Mine")), (&run, json!(null))] {
        assert_has(
            &guild.master.post_empty(&quest.at("settle")).expect_ok()["quest"],
            json!({"state": "completed", "result": result}),
        );
    }

    assert_eq!((aria.purse(), bram.purse(), bram.reasons(&once, "solo")), (2550, 2550, vec![json!("already_done")]));
    for quest in [&counted, &once, &guild.quest(Rank::C)] {
        guild.master.settle(quest, hunter_ids(&[&aria])).expect_problem(409, "quest_not_taken");
    }
    guild.master.settle(&guild.session(2, &[]), json!({})).expect_problem(409, "nobody_signed_up");
    guild.assert_balanced();
}

#[test]
fn a_refused_settlement_starts_nothing_and_pays_nothing() {
    let guild = Guild::new();
    let ([aria, waiting], rope) = ([90; 2].map(|power| guild.hunter(power)), guild.item());
    let quest = guild.session(1, &[&aria, &waiting]);
    guild.master.award(&[(&aria, json!({"loot": loot(&rope, 1_000_000_000)}))], false).expect_ok();
    let (before, events) = (aria.read(&quest.path), guild.master.list("/events"));
    let with = |awards: &[Value]| json!({"awards": awards});

    for (body, field) in [
        (json!({"reward_coppers": 4999}), "reward_coppers"),
        (json!({"renown": -1}), "renown"),
        (with(&[award(&waiting, coppers(1))]), "awards.0.hunter_id"),
        (with(&[award(&aria, coppers(1)), award(&aria, coppers(1))]), "awards.1.hunter_id"),
        (with(&[award(&aria, coppers(-1))]), "awards.0.amount_coppers"),
        (with(&[award(&aria, coppers(0))]), "awards.0.amount_coppers"),
        (with(&[award(&aria, json!({"renown": -1}))]), "awards.0.renown"),
        (with(&[award(&aria, json!({"loot": loot(&rope, -1)}))]), "awards.0.loot.0.quantity"),
        (with(&[award(&aria, json!({"loot": [{"item_id": 999, "quantity": 1}]}))]), "awards.0.loot.0.item_id"),
    ] {
        guild.master.settle(&quest, body).expect_invalid(&[field]);
    }
    guild.master.settle(&quest, with(&[award(&aria, bundle(1, &rope, 1))])).expect_problem(409, "balance_limit");

    assert_eq!((aria.read(&quest.path), aria.purse(), guild.master.list("/events")), (before, 0, events));
    guild.master.start(&quest, json!({})).expect_ok();
    guild.master.settle(&quest, hunter_ids(&[&aria, &waiting])).expect_invalid(&["hunter_ids"]);
    guild.master.settle(&quest, merged(hunter_ids(&[&aria]), json!({"reward_coppers": 5000}))).expect_ok();
}

#[test]
fn changing_the_pay_needs_the_rewards_permission() {
    let guild = Guild::new();
    let (reviewer, paymaster, aria) =
        (guild.officer(&["review"]), guild.officer(&["review", "rewards"]), guild.hunter(90));

    for pay in [json!({"reward_coppers": 6000}), json!({"renown": 0}), json!({"awards": [award(&aria, coppers(1))]})] {
        let quest = guild.session(1, &[&aria]);
        assert_says(
            &reviewer.settle(&quest, pay.clone()).expect_problem(403, "forbidden")["detail"],
            &["rewards"],
            &[],
        );
        paymaster.settle(&quest, pay).expect_ok();
    }
}

#[test]
fn nobody_settles_a_quest_that_they_take_part_in() {
    let guild = Guild::new();
    let (reviewer, aria) = (guild.officer(&["review"]), guild.hunter(90));
    let own = guild.session(2, &[&aria, &reviewer]);
    reviewer.settle(&own, json!({})).expect_problem(403, "own_affair");
    assert_eq!(aria.read(&own.path)["state"], "available");
    reviewer.settle(&own, merged(hunter_ids(&[&aria]), json!({"result": "Without me", "awards": []}))).expect_ok();
}

#[test]
fn renown_from_the_quest_and_from_an_award_add_up_to_one_growth() {
    let guild = Guild::new();
    let table = guild.preset_guild("community");
    let (aria, steps) = (table.hunter(1), table.master.read(RULEBOOK)["renown_for_power"].clone());
    let quest = table.custom_quest("bronze", json!({"seats": 1}));
    let awards = [award(&aria, json!({"renown": int(&steps[1]) - int(&steps[0])}))];

    table
        .master
        .settle(&quest, merged(hunter_ids(&[&aria]), json!({"renown": steps[0], "awards": awards})))
        .expect_ok();

    assert_has(&aria.read("/hunters/me"), json!({"power": 3, "renown": steps[1]}));
}
