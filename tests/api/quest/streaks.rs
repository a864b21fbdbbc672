//! Claims, streak bonuses and `mine`.

use crate::support::*;

fn bonuses(settlement: &Value) -> Vec<[i64; 2]> {
    let paid = settlement["streak_bonuses"].as_array().cloned().unwrap_or_default();
    paid.iter().map(|bonus| [int(&bonus["streak"]), int(&bonus["amount_coppers"])]).collect()
}

#[test]
fn a_claim_takes_and_submits_or_does_neither() {
    let guild = Guild::new();
    guild.set_zone_to_noon();
    let (_, [aria, bram]) = guild.party_of_new([45, 45]);
    let (daily, counted) = (guild.simple_quest(json!({"repeat": "day"})), guild.simple_quest(tasks(&[("wolf", 1)])));
    let (shared, reviewed) = (guild.quest(Rank::B), guild.simple_quest(json!({"needs_review": true})));
    let bot = guild.scoped_key(&["act"]).acting_as(&aria).with_header("Idempotency-Key", "daily");

    let first = bot.claim(&daily).expect_ok();

    assert_has(
        &first,
        json!({"quest": {"state": "completed", "run_of": daily.id}, "payouts": [{"amount_coppers": 50}]}),
    );
    assert_eq!(bot.claim(&daily).expect_ok(), first);
    let refusal = aria.claim(&daily).expect_problem(409, "already_done");
    assert_eq!(refusal["available_at"], aria.mine(&daily)["available_at"]);
    aria.claim(&counted).expect_problem(409, "tasks_unfinished");
    assert_eq!(aria.read(&counted.path), counted.json);
    aria.claim(&shared).expect_problem(409, "power_too_low");
    let together = aria.post(&shared.at("claim"), json!({"mode": "party", "result": "Done"})).expect_ok();
    assert_has(&together["quest"], json!({"state": "completed", "result": "Done", "taken_by": {"kind": "party"}}));
    assert_has(&bram.claim(&reviewed).expect_ok(), json!({"quest": {"state": "submitted"}, "payouts": []}));
    bram.claim(&daily).expect_problem(409, "solo_quest_active");
    assert_eq!([aria.purse(), bram.purse()], [2550, 2500]);
    assert_eq!([guild.events("quest.taken").len(), guild.events("quest.completed").len()], [3, 2]);
    guild.assert_balanced();
}

#[test]
fn a_bonus_is_paid_at_every_multiple_and_a_gap_ends_the_streak() {
    let guild = TestGuild::new();
    guild.set_zone_to_noon();
    let (aria, gem) = (guild.hunter(50), guild.item());
    let bonus =
        json!([{"streak": 2, "amount_coppers": 7}, {"streak": 4, "amount_coppers": 100, "loot": loot(&gem, 1)}]);
    let daily = guild.simple_quest(json!({"repeat": "day", "streak_bonus": bonus}));
    let after_days = |days| {
        guild.database.let_days_pass(days);
        (int(&aria.mine(&daily)["streak"]), bonuses(&aria.claim(&daily).expect_ok()))
    };

    let days = [0, 1, 1, 1, 2, 1].map(after_days);

    let paid = [vec![], vec![[2, 7]], vec![], vec![[4, 107]], vec![], vec![[2, 7]]];
    assert_eq!(days.to_vec(), Vec::from_iter([0, 1, 2, 3, 0, 1].into_iter().zip(paid)));
    assert_eq!(aria.wealth(&gem), (6 * 50 + 121, 1));
    assert_eq!(aria.list("/leaderboard")[0]["earned_coppers"], 6 * 50 + 121);
    assert_says(&aria.list("/notifications")[0]["text"], &["bonus of 7 copper", "2-day streak"], &[]);
    aria.spend(json!({"loot": loot(&gem, 1)})).expect_ok();
    guild.master.delete(&gem.path).expect_problem(409, "item_in_use");
    let unknown = json!({"streak_bonus": [{"streak": 2, "loot": [{"item_id": 999_999, "quantity": 1}]}]});
    guild.master.patch(&daily.path, unknown).expect_invalid(&["streak_bonus.0.loot.0.item_id"]);
    guild.assert_balanced();
}

#[test]
fn a_streak_is_counted_beyond_the_runs_that_are_read_first() {
    let guild = TestGuild::new();
    guild.set_zone_to_noon();
    let (aria, daily) = (guild.hunter(50), guild.simple_quest(json!({"repeat": "day"})));
    aria.claim(&daily).expect_ok();

    guild.database.connect().execute(
        "INSERT INTO quest_hunters (guild_id, hunter_id, quest_id, share, completed_at, run_of, taken_at)
        SELECT guild_id, hunter_id, -day, 0, completed_at, run_of, taken_at - day * interval '24 hours'
        FROM quest_hunters, generate_series(1, 150) day",
    );

    assert_eq!(aria.mine(&daily)["streak"], 151);
}

#[test]
fn a_bonus_follows_a_late_approval_an_amendment_and_an_undo() {
    let guild = TestGuild::new();
    guild.set_zone_to_noon();
    guild.change_rules(json!({"max_solo_quests": 2})).expect_ok();
    let [aria, bram] = [50; 2].map(|power| guild.hunter(power));
    let bonus = json!([{"streak": 2, "amount_coppers": 7}]);
    let daily = guild.simple_quest(json!({"repeat": "day", "needs_review": true, "streak_bonus": bonus}));
    let claim = |hunter: &Hunter| {
        let run = id(&hunter.claim(&daily).expect_ok()["quest"]);
        Resource { id: run, path: format!("/quests/{run}"), json: Value::Null }
    };
    let approve = |run: &Resource| bonuses(&guild.master.post_empty(&run.at("approve")).expect_ok());
    let first = claim(&aria);
    guild.database.let_days_pass(1);
    assert_eq!([approve(&claim(&aria)), approve(&claim(&bram)), approve(&first)], [vec![], vec![], vec![[2, 7]]]);

    // Bram would gain a bonus as Aria loses hers, so the number of awards does not show the loss.
    guild.officer(&["review"]).amend(&first, hunter_ids(&[&bram])).expect_problem(403, "forbidden");

    let extra = json!({"awards": [{"hunter_id": aria.id, "amount_coppers": 7}]});
    let amended = guild.master.amend(&first, extra).expect_ok();
    assert_eq!((bonuses(&amended), items(&amended["awards"]).len(), aria.purse()), (vec![[2, 7]], 1, 114));

    let moved = guild.master.amend(&first, hunter_ids(&[&bram])).expect_ok();
    assert_eq!([&aria, &bram].map(|it| (it.purse(), int(&it.mine(&daily)["streak"]))), [(50, 1), (107, 2)]);

    guild.master.post_empty(&format!("/awards/{}/undo", moved["streak_bonuses"][0]["award_id"])).expect_ok();
    assert_eq!((bonuses(&bram.read(&first.at("settlement"))), bram.purse()), (vec![], 100));
    guild.assert_balanced();
}

#[test]
fn mine_follows_a_hunters_run_and_fails_no_edit() {
    let guild = Guild::new();
    guild.set_zone_to_noon();
    let aria = guild.officer(&["quests"]);
    let first = guild.simple_quest(json!({"repeat": "once"}));
    let terms = json!({"repeat": "day", "requires": [first.id], "needs_review": true});
    let daily = guild.simple_quest(merged(terms, tasks(&[("wolf", 2)])));
    let mine = || {
        let mine = aria.mine(&daily);
        (text(&mine["state"]).to_owned(), int(&mine["tasks"][0]["done"]), mine["available_at"].is_string())
    };
    let tag = aria.etag(&daily.path);

    assert_eq!(mine(), ("locked".into(), 0, false));
    aria.claim(&first).expect_ok();
    assert_eq!(aria.list("/recommendations/solo")[0]["mine"]["state"], "open");
    let run = Resource::quest_in(&aria.take(&daily, Solo));
    guild.master.report(&[&aria], "wolf", 1).expect_ok();
    assert_eq!(mine(), ("taken".into(), 1, false));
    guild.master.report(&[&aria], "wolf", 1).expect_ok();
    aria.submit(&daily).expect_ok();
    assert_eq!(mine(), ("submitted".into(), 2, true));
    guild.master.post_empty(&run.at("approve")).expect_ok();
    assert_eq!(mine(), ("done".into(), 2, true));

    assert_eq!(aria.mine(&guild.quest_with(Rank::S, json!({"repeat": "day"})))["state"], "locked");
    assert_eq!([guild.master.mine(&daily), aria.mine(&run)], [Value::Null, Value::Null]);
    aria.with_header("If-None-Match", &tag).get(&daily.path).expect_status(200);
    aria.with_header("If-None-Match", aria.etag(&daily.path)).get(&daily.path).expect_status(304);
    let edit = |title| aria.with_header("If-Match", &tag).patch(&daily.path, json!({"title": title}));
    edit("Wolves").expect_ok();
    edit("Boars").expect_problem(412, "precondition_failed");
}
