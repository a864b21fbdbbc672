//! Counters: totals, periods, corrections, their leaderboard and their limit.

use chrono::{TimeDelta, Utc};

use crate::support::*;

fn totals(hunter: &Hunter, query: &str) -> Vec<(String, i64)> {
    let rows = hunter.walk(&format!("/hunters/me/counters{query}"), 1);
    rows.iter().map(|row| (text(&row["key"]).to_owned(), int(&row["total"]))).collect()
}

fn wolves(total: i64) -> Vec<(String, i64)> {
    vec![("wolf".to_owned(), total)]
}

fn board(client: &Client, query: &str) -> Vec<[i64; 3]> {
    let rows = client.walk(&format!("/leaderboard?by=counter&key=wolf{query}"), 2);
    rows.iter().map(|row| [&row["position"], &row["hunter"]["id"], &row["total"]].map(int)).collect()
}

#[test]
fn a_report_is_counted_whether_or_not_a_quest_listens() {
    let guild = Guild::new();
    let [aria, bram] = [50; 2].map(|power| guild.hunter(power));

    guild.master.report(&[&aria, &bram], "wolf", 3).expect_ok();
    guild.master.report(&[&aria], "boar", 1).expect_ok();
    for _ in 0..2 {
        guild.master.with_header("Idempotency-Key", "kill").report(&[&aria], "wolf", 2).expect_ok();
    }

    assert_eq!(totals(&aria, ""), [("boar".to_owned(), 1), ("wolf".to_owned(), 5)]);
    assert_eq!(totals(&bram, ""), wolves(3));
    guild.automatic("once", &[("kraken", 1)], json!({"opens_at": in_hours(1)}));
    assert_eq!(column(&aria.list("/counters"), "key"), ["boar", "wolf"]);
    assert_eq!(column(&guild.master.list("/counters"), "key"), ["boar", "kraken", "wolf"]);
    assert_eq!(guild.other_guild().master.list("/counters"), [Value::Null; 0]);
    guild.master.get("/hunters/999999999/counters").expect_problem(404, "not_found");
}

#[test]
fn totals_and_the_leaderboard_follow_the_periods() {
    let guild = TestGuild::new();
    guild.set_zone_to_noon();
    let [aria, bram, cora, idle] = [50; 4].map(|power| guild.hunter(power));
    guild.master.report(&[&aria, &bram], "wolf", 10).expect_ok();
    guild.database.let_days_pass(7);
    guild.master.report(&[&bram, &cora], "wolf", 2).expect_ok();
    guild.master.report(&[&idle], "boar", 99).expect_ok();
    cora.complete(&guild.quest(Rank::C), Solo);

    for (query, total) in [("", 12), ("?period=day", 2), ("?period=week", 2), ("?period=week&ago=1", 10)] {
        assert_eq!(totals(&bram, query), wolves(total), "{query}");
    }
    assert_eq!(totals(&aria, "?period=day"), []);
    assert_eq!(board(&idle, ""), [[1, bram.id, 12], [2, aria.id, 10], [3, cora.id, 2]]);
    assert_eq!(board(&idle, "&period=week"), [[1, bram.id, 2], [1, cora.id, 2]]);
    assert_eq!(board(&idle, "&period=day&ago=7"), [[1, aria.id, 10], [1, bram.id, 10]]);
    let around = cora.read("/leaderboard?by=counter&key=wolf&period=day&around=me&limit=1");
    assert_has(&around, json!({"items": [{"position": 1, "total": 2, "earned_coppers": 50, "quests_completed": 1}]}));
    for (query, field) in [("by=counter", "key"), ("key=wolf", "key"), ("by=counter&key=wolf&ago=1", "ago")] {
        aria.get(&format!("/leaderboard?{query}")).expect_invalid(&[field]);
    }
    guild.assert_balanced();
}

#[test]
fn a_correction_changes_the_totals_of_its_time_and_no_task() {
    let guild = Guild::new();
    guild.set_zone_to_noon();
    let (aria, held) = (guild.hunter(50), guild.simple_quest(tasks(&[("wolf", 99)])));
    let daily = guild.automatic("day", &[("wolf", 99)], json!({}));
    aria.take(&held, Solo).expect_ok();
    guild.master.report(&[&aria], "wolf", 50).expect_ok();
    let (now, yesterday) = (Utc::now() - TimeDelta::seconds(5), Utc::now() - TimeDelta::days(1));

    assert_eq!(guild.master.correct(&aria, "wolf", -45, now).expect_ok(), json!({"items": []}));
    guild.master.correct(&aria, "wolf", 7, yesterday).expect_ok();

    let all = ["", "?period=day", "?period=day&ago=1"].map(|query| totals(&aria, query));
    assert_eq!(all, [wolves(12), wolves(5), wolves(7)]);
    assert_eq!([&aria.read(&held.path), &aria.mine(&daily)].map(|it| int(&it["tasks"][0]["done"])), [50; 2]);
    assert_has(&guild.events("counter.corrected")[0]["data"], json!({"hunter_id": aria.id, "amount": -45, "total": 5}));
    assert_says(&aria.list("/notifications")[0]["text"], &["“wolf” from 5 to 12"], &[]);
    guild.master.correct(&aria, "wolf", -13, now).expect_ok();
    assert_eq!(totals(&aria, ""), []);
    guild.master.report(&[&aria], "wolf", -1).expect_invalid(&["amount"]);
    guild.master.correct(&aria, "wolf", 0, now).expect_invalid(&["amount"]);
    guild.master.correct(&aria, "wolv", -1, now).expect_invalid(&["key"]);
    guild.master.correct(&aria, "wolf", -1, now + TimeDelta::hours(1)).expect_invalid(&["as_of"]);
    let officer = guild.officer(&["rewards"]);
    officer.correct(&officer, "wolf", 1, now).expect_problem(403, "own_affair");
    guild.assert_balanced();
}

#[test]
fn a_correction_takes_what_its_day_lacks_from_the_nearest_days_and_absorbs_no_later_report() {
    let guild = TestGuild::new();
    guild.set_zone_to_noon();
    let aria = guild.hunter(50);
    let report = |amount| guild.master.report(&[&aria], "wolf", amount).expect_ok();
    let correct = |amount, ago| {
        let as_of = Utc::now() - TimeDelta::days(ago) - TimeDelta::seconds(5);
        guild.master.correct(&aria, "wolf", amount, as_of).expect_ok()
    };
    let days = || [2, 1, 0].map(|ago| totals(&aria, &format!("?period=day&ago={ago}")).pop().map_or(0, |it| it.1));
    for _ in 0..2 {
        report(10);
        guild.database.let_days_pass(1);
    }
    report(2);

    correct(-5, 0);
    assert_eq!(days(), [10, 7, 0]);
    report(4);
    assert_eq!(days(), [10, 7, 4]);
    correct(-18, 1);
    assert_eq!((days(), totals(&aria, "")), ([0, 0, 3], wolves(3)));
    correct(1, 1);
    assert_eq!(days(), [0, 1, 3]);
    guild.assert_balanced();
}

#[test]
fn a_guild_has_two_hundred_keys_and_deleting_one_makes_room() {
    let guild = Guild::new();
    let aria = guild.hunter(50);
    for quest in 0..19 {
        let keys = Vec::from_iter((0..10).map(|task| format!("key {quest}.{task}")));
        guild.automatic("once", &Vec::from_iter(keys.iter().map(|key| (key.as_str(), 9))), json!({}));
    }
    for key in 0..10 {
        guild.master.report(&[&aria], &format!("typo {key}"), 1).expect_ok();
    }

    guild.master.report(&[&aria], "wolf", 1).expect_problem(409, "too_many_counters");
    let counting = merged(Rank::C.quest(), json!({"counts_toward": "wolf"}));
    guild.master.post("/quests", counting).expect_problem(409, "too_many_counters");
    guild.master.report(&[&aria], "typo 0", 1).expect_ok();

    let counters = guild.master.list("/counters");
    let path = |place: usize| format!("/counters/{}", counters[place]["id"]);
    guild.master.delete(&path(0)).expect_problem(409, "counter_in_use");
    guild.master.delete(&path(199)).expect_status(204);
    guild.master.delete(&path(199)).expect_problem(404, "not_found");
    assert_eq!(guild.events("counter.deleted")[0]["data"]["key"], "typo 9");
    guild.master.report(&[&aria], "typo 9", 4).expect_ok();
    assert_eq!(totals(&aria, "").pop(), Some(("typo 9".to_owned(), 4)));
}

#[test]
fn a_hunter_who_is_out_of_play_counts_nothing_and_a_deleted_one_leaves_no_total() {
    let guild = TestGuild::new();
    let hunters @ [aria, retired, suspended, deleted] = &[50; 4].map(|power| guild.hunter(power));
    guild.master.report(&hunters.each_ref(), "wolf", 1).expect_ok();
    guild.database.let_days_pass(1);
    guild.master.report(&hunters.each_ref(), "wolf", 1).expect_ok();
    guild.master.patch(&retired.path, json!({"retired": true})).expect_ok();
    guild.master.patch(&suspended.path, json!({"suspended": true})).expect_ok();
    guild.master.delete(&deleted.path).expect_ok();

    guild.master.report(&[aria, retired, suspended], "wolf", 1).expect_ok();

    assert_eq!(board(aria, ""), [[1, aria.id, 3]]);
    assert_eq!([retired, suspended].map(|it| int(&guild.master.list(&it.at("counters"))[0]["total"])), [2; 2]);
    let mut sql = guild.database.connect();
    let left = format!("SELECT key FROM tally_days WHERE hunter_id = {}", deleted.id);
    assert_eq!(sql.texts(&left), [""; 0]);
    sql.execute(&format!("UPDATE tallies SET total = 9 WHERE hunter_id = {}", aria.id));
    assert_has(&guild.master.read("/ledger/audit"), json!({"problems": [{"code": "counter_mismatch"}]}));
}

#[test]
fn completing_a_quest_reports_one_for_all_who_went_and_an_amendment_moves_that() {
    let guild = Guild::new();
    guild.set_zone_to_noon();
    let ((_, [aria, bram]), cora) = (guild.party_of_new([45, 45]), guild.hunter(50));
    let patrol = guild.quest_with(Rank::B, json!({"counts_toward": "wolf", "needs_review": true}));
    let (held, daily) = (guild.simple_quest(tasks(&[("wolf", 1)])), guild.automatic("day", &[("wolf", 2)], json!({})));
    bram.take(&held, Solo).expect_ok();
    guild.master.report(&[&cora], "wolf", 1).expect_ok();

    aria.complete(&patrol, Party);
    assert_eq!(totals(&aria, ""), []);
    guild.master.post_empty(&patrol.at("approve")).expect_ok();
    assert_eq!([&aria, &bram].map(|hunter| totals(hunter, "")), [wolves(1), wolves(1)]);
    bram.submit(&held).expect_ok();

    guild.master.amend(&patrol, hunter_ids(&[&aria, &cora])).expect_ok();

    assert_eq!([&aria, &bram, &cora].map(|hunter| totals(hunter, "?period=day")), [wolves(1), vec![], wolves(2)]);
    assert_has(&bram.mine(&daily), json!({"state": "open", "tasks": [{"done": 0}]}));
    assert_eq!((&cora.mine(&daily)["state"], cora.purse()), (&json!("done"), 2500 + 50));
    guild.assert_balanced();
}
