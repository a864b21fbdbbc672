//! Automatic quests.

use chrono::{TimeDelta, Utc};

use crate::support::*;

/// The automatic quests that a request paid, in order.
fn paid(reply: &Reply) -> Vec<i64> {
    let payouts = reply.expect_ok()["automatic_payouts"].as_array().cloned().unwrap_or_default();
    payouts.iter().map(|payout| int(&payout["run_of"])).collect()
}

#[test]
fn a_daily_needs_no_take_and_pays_once_a_day_in_the_report_that_fills_it() {
    let guild = TestGuild::new();
    guild.set_zone_to_noon();
    let (aria, bram, gem) = (guild.hunter(50), guild.hunter(50), guild.item());
    let report = |key, amount| guild.master.report(&[&aria], key, amount);
    aria.take(&guild.quest(Rank::C), Solo).expect_ok();
    report("wolf", 2).expect_ok();
    let daily = guild.automatic("day", &[("wolf", 3), ("den", 1)], json!({"loot": loot(&gem, 2)}));
    let open = json!({"state": "open", "tasks": [{"done": 2}, {"done": 0}], "streak": 0, "available_at": null});
    assert_has(&aria.mine(&daily), open);

    assert_eq!(paid(&report("wolf", 9)), [0; 0]);
    let filled = report("den", 1).expect_ok();

    let payout = json!({"run_of": daily.id, "hunter_id": aria.id, "amount_coppers": 50, "loot": [{"quantity": 2}]});
    assert_has(&filled, json!({"items": [], "automatic_payouts": [payout]}));
    assert_eq!(filled["automatic_payouts"][0]["run_of_external_id"], daily.json["external_id"]);
    let run = aria.read(&format!("/quests/{}", filled["automatic_payouts"][0]["quest_id"]));
    assert_has(&run, json!({"state": "completed", "run_of": daily.id, "tasks": [{"done": 3}, {"done": 1}]}));
    assert_has(&guild.events("quest.completed")[0]["data"], json!({"run_of": daily.id, "automatic": true}));
    assert_says(&aria.list("/notifications")[0]["text"], &["is complete", "50 copper"], &[]);
    assert_has(&aria.list("/quests")[0], json!({"state": "available", "mine": {"state": "done", "streak": 1}}));
    assert_eq!(bram.mine(&daily)["state"], "open");
    assert_eq!([paid(&report("wolf", 9)), paid(&report("den", 9))], [[0; 0]; 2]);

    guild.database.let_days_pass(1);
    assert_eq!([paid(&report("den", 1)), paid(&report("wolf", 2))], [[0; 0]; 2]);
    assert_eq!(paid(&report("wolf", 1)), [daily.id]);
    assert_eq!((aria.wealth(&gem), &aria.mine(&daily)["streak"]), ((100, 4), &json!(2)));
    guild.assert_balanced();

    guild.database.connect().execute("UPDATE quests SET taken_at = 'epoch' WHERE run_of IS NOT NULL");
    assert_has(&guild.master.read("/ledger/audit"), json!({"problems": [{"code": "paid_twice"}]}));
}

#[test]
fn a_weekly_and_a_monthly_count_from_zero_and_pay_once_in_each_period() {
    for (repeat, days) in [("week", 7), ("month", 31)] {
        let guild = TestGuild::new();
        guild.set_zone_to_noon();
        let (aria, quest) = (guild.hunter(50), guild.automatic(repeat, &[("wolf", 3)], json!({})));
        let runs = |amount| paid(&guild.master.report(&[&aria], "wolf", amount)).len();

        assert_eq!([runs(2), runs(1), runs(5)], [0, 1, 0]);
        guild.database.let_days_pass(days);
        assert_has(&aria.mine(&quest), json!({"state": "open", "tasks": [{"done": 0}]}));
        assert_eq!([runs(2), runs(1), runs(5)], [0, 1, 0]);
    }
}

#[test]
fn what_a_report_fills_never_waits_and_too_many_refuse_the_report() {
    let guild = Guild::new();
    guild.set_zone_to_noon();
    let raid = [50; 20].map(|power| guild.hunter(power));
    let report = || guild.master.report(&raid.each_ref(), "wolf", 1);
    let post = |count, repeat, wolves, fields: Value| {
        for _ in 0..count {
            guild.automatic(repeat, &[("wolf", wolves)], fields.clone());
        }
    };
    post(11, "once", 1, json!({}));
    post(1, "day", 1, json!({}));
    post(1, "once", 1, json!({"closes_at": in_hours(1)}));

    assert_eq!(paid(&report()).len(), 13 * raid.len());

    post(51, "week", 2, json!({}));
    report().expect_invalid(&["hunter_ids"]);
    assert_eq!(raid[0].list("/hunters/me/counters")[0]["total"], 1);
}

#[test]
fn nobody_takes_one_and_it_needs_no_power() {
    let guild = Guild::new();
    let aria = guild.hunter(21);
    let feat = guild.quest_with(Rank::S, merged(tasks(&[("wolf", 1)]), json!({"repeat": "once", "automatic": true})));

    aria.take(&feat, Solo).expect_problem(409, "quest_is_automatic");
    aria.claim(&feat).expect_problem(409, "tasks_unfinished");
    aria.report(&[&aria], "wolf", 1).expect_problem(403, "forbidden");
    assert_eq!(guild.hunter(100).recommended("solo"), [0; 0]);
    assert_has(
        &guild.master.list(&aria.at("quests?state=automatic"))[0],
        json!({"id": feat.id, "mine": {"state": "open"}}),
    );
    assert_eq!(paid(&guild.master.report(&[&aria], "wolf", 1)), [feat.id]);
}

#[test]
fn an_achievement_counts_what_came_before_it_less_corrections() {
    let guild = Guild::new();
    let hunters @ [aria, bram, cheat] = &[50; 3].map(|power| guild.hunter(power));
    guild.master.report(&hunters.each_ref(), "wolf", 100).expect_ok();
    guild.master.correct(cheat, "wolf", -99, Utc::now() - TimeDelta::seconds(5)).expect_ok();

    let slayer = guild.automatic("once", &[("wolf", 100)], json!({}));

    assert_has(&aria.mine(&slayer), json!({"state": "open", "tasks": [{"done": 100}]}));
    assert_has(&bram.claim(&slayer).expect_ok(), json!({"payouts": [{"amount_coppers": 50}]}));
    bram.claim(&slayer).expect_problem(409, "already_done");
    assert_eq!(paid(&guild.master.report(&hunters.each_ref(), "wolf", 1)), [slayer.id]);
    assert_eq!(hunters.each_ref().map(|hunter| hunter.purse()), [50, 50, 0]);

    guild.master.patch(&slayer.path, tasks(&[("wolf", 2)])).expect_ok();
    guild.master.report(&hunters.each_ref(), "wolf", 1).expect_ok();
    assert_eq!(hunters.each_ref().map(|hunter| hunter.purse()), [50; 3]);
}

#[test]
fn a_chain_pays_in_one_request_and_every_step_adds_to_the_hunter_and_their_hero() {
    let guild = Guild::new();
    guild.set_zone_to_noon();
    let aria = guild.hunter(50);
    aria.post("/hunters/me/hero", json!({"class": "mage"})).expect_ok();
    let toward = |key| json!({"counts_toward": key, "renown": 5});
    let [wolves, pack] = [1, 2].map(|count| guild.automatic("day", &[("wolf", count)], toward("daily")));
    let visit = guild.simple_quest(merged(toward("daily"), json!({"repeat": "day"})));
    let all_three = guild.automatic("day", &[("daily", 3)], toward("perfect"));
    let first_time = guild.automatic("once", &[("perfect", 1)], json!({"renown": 5}));
    let locked = guild.automatic("once", &[("wolf", 1)], json!({"requires": [first_time.id], "renown": 5}));

    assert_eq!(paid(&guild.master.report(&[&aria], "wolf", 2)), [wolves.id, pack.id]);
    assert_eq!(aria.mine(&locked)["state"], "locked");
    assert_eq!(paid(&aria.claim(&visit)), [all_three.id, first_time.id, locked.id]);

    assert_has(&aria.read("/hunters/me"), json!({"money_coppers": 300, "renown": 30}));
    assert_eq!(aria.read("/hunters/me/hero")["experience"], 600);
    guild.assert_balanced();
}

#[test]
fn submitting_a_run_pays_what_requires_its_quest_though_that_was_posted_after_the_take() {
    let guild = Guild::new();
    let [aria, bram] = [50; 2].map(|power| guild.hunter(power));
    let patrol = guild.simple_quest(json!({"repeat": "once"}));
    aria.take(&patrol, Solo).expect_ok();
    let run = Resource::quest_in(&bram.take(&patrol, Solo));
    let veteran = guild.automatic("once", &[("wolf", 1)], json!({"requires": [patrol.id]}));
    assert_eq!(paid(&guild.master.report(&[&aria, &bram], "wolf", 1)), [0; 0]);

    assert_eq!(paid(&aria.submit(&patrol)), [veteran.id]);
    assert_eq!(paid(&bram.submit(&run)), [veteran.id]);
}

#[test]
fn an_unlimited_one_counts_from_its_posting_and_keeps_the_surplus() {
    let guild = Guild::new();
    let aria = guild.hunter(50);
    let runs = |amount| paid(&guild.master.report(&[&aria], "wolf", amount)).len();
    assert_eq!(runs(99), 0);
    let bounty = guild.automatic("always", &[("wolf", 10)], json!({}));

    assert_eq!([runs(9), runs(16)], [0, 2]);
    assert_has(&aria.mine(&bounty), json!({"state": "open", "tasks": [{"done": 5}]}));
    assert_eq!([runs(2015), runs(1), runs(8), runs(1)], [202, 0, 0, 1]);
    guild.assert_balanced();
}

#[test]
fn a_report_that_would_fill_too_many_runs_is_refused_and_earlier_ones_refuse_none() {
    let guild = Guild::new();
    let aria = guild.hunter(50);
    let report = |amount| guild.master.report(&[&aria], "wolf", amount);
    let bounty = guild.automatic("always", &[("wolf", 1)], json!({"closes_at": in_hours(1)}));

    report(1001).expect_invalid(&["amount"]);
    assert_eq!((aria.purse(), aria.list("/hunters/me/counters").len()), (0, 0));

    guild.master.patch(&bounty.path, tasks(&[("wolf", 2000)])).expect_ok();
    report(201).expect_ok();
    guild.master.patch(&bounty.path, tasks(&[("wolf", 1)])).expect_ok();
    assert_eq!([1, 1].map(|amount| paid(&report(amount)).len()), [200, 3]);
    guild.assert_balanced();
}

#[test]
fn a_full_bag_withholds_one_payout_and_refuses_no_report() {
    let guild = Guild::new();
    let gem = guild.item();
    let (hoarder, bram) = (guild.hunter_owning(bundle(0, &gem, 1_000_000_000 - 1)), guild.hunter(50));
    let [_, second] = [(); 2].map(|()| guild.automatic("once", &[("wolf", 1)], json!({"loot": loot(&gem, 1)})));

    assert_eq!(paid(&guild.master.report(&[&hoarder, &bram], "wolf", 1)).len(), 3);

    hoarder.claim(&second).expect_problem(409, "balance_limit");
    hoarder.spend(json!({"loot": loot(&gem, 1)})).expect_ok();
    assert_eq!(paid(&guild.master.report(&[&hoarder, &bram], "wolf", 1)), [second.id]);
}

#[test]
fn a_change_of_time_zone_neither_loses_a_count_nor_pays_it_again() {
    let guild = Guild::new();
    let hours = guild.set_zone_to_noon().offset().local_minus_utc() / 3600;
    let (aria, daily) = (guild.hunter(50), guild.automatic("day", &[("wolf", 2)], json!({})));
    let move_by = |change: i32| {
        let zone = format!("Etc/GMT{:+}", -((hours + change + 36) % 24 - 12));
        guild.change_rules(json!({"time_zone": zone})).expect_ok();
        paid(&guild.master.report(&[&aria], "wolf", 1))
    };

    assert_eq!([0, 6, -6, 0].map(move_by), [vec![], vec![daily.id], vec![], vec![]]);
}

#[test]
fn a_loop_and_terms_that_need_a_take_are_refused() {
    let guild = Guild::with_preset("community");
    let body = |key, toward: Value| {
        let terms = json!({"repeat": "day", "automatic": true, "counts_toward": toward});
        merged(merged(custom("bronze"), tasks(&[(key, 1)])), terms)
    };
    let post = |body| guild.master.post("/quests", body);
    assert_eq!(post(body("a", json!("b"))).expect_status(201)["needs_review"], false);
    let last = guild.create("/quests", body("c", Value::Null));
    post(body("b", json!("c"))).expect_status(201);

    post(body("d", json!("d"))).expect_invalid(&["counts_toward"]);
    post(body("c", json!("a"))).expect_invalid(&["counts_toward"]);
    guild.master.patch(&last.path, json!({"counts_toward": "a"})).expect_invalid(&["counts_toward"]);
    for (terms, field) in [
        (json!({"repeat": null}), "automatic"),
        (json!({"tasks": null}), "automatic"),
        (json!({"needs_review": true}), "needs_review"),
        (json!({"time_limit_seconds": 60}), "time_limit_seconds"),
    ] {
        guild.master.patch(&last.path, terms).expect_invalid(&[field]);
    }
}

#[test]
fn an_officer_cannot_advance_their_own_quest_through_a_companions_automatic_one() {
    let guild = Guild::new();
    let (officer, mate) = (guild.officer(&["rewards"]), guild.hunter(50));
    guild.party(&[&guild.character_of(&officer), &mate]);
    mate.take(&guild.quest_with(Rank::B, tasks(&[("feat", 1)])), Party).expect_ok();
    guild.automatic("once", &[("wolf", 1)], json!({"counts_toward": "feat"}));

    officer.report(&[&mate], "wolf", 1).expect_problem(403, "own_affair");

    assert_has(&guild.master.report(&[&mate], "wolf", 1).expect_ok(), json!({"items": []}));
    assert_eq!(guild.events("quest.tasks_finished").len(), 1);
}
