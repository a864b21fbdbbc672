//! What becomes of work at its deadline, and in which period it counts.

use crate::support::*;

pub fn at_noon() -> TestGuild {
    let guild = TestGuild::new();
    guild.set_zone_to_noon();
    guild
}

pub fn wolves(guild: &Guild, fields: Value) -> Resource {
    guild.simple_quest(merged(tasks(&[("wolf", 2)]), fields))
}

pub fn take_and_count(guild: &Guild, hunter: &Hunter, quest: &Resource, wolves: i64) -> Resource {
    let taken = Resource::quest_in(&hunter.take(quest, Solo));
    guild.master.report(&[hunter], "wolf", wolves).expect_ok();
    taken
}

fn state(guild: &Guild, quest: &Resource) -> Value {
    guild.master.get(&quest.path).json["state"].clone()
}

/// The hunters who are listed for today, and for yesterday.
fn leaders(guild: &Guild, by: &str) -> [Vec<Value>; 2] {
    [0, 1].map(|ago| {
        let lines = guild.master.list(&format!("/leaderboard?by={by}&period=day&ago={ago}"));
        column(&column(&lines, "hunter"), "name")
    })
}

#[test]
fn finished_tasks_are_submitted_at_the_deadline_and_count_on_their_own_day() {
    let guild = at_noon();
    let [aria, bram, cleo, dara] = [50; 4].map(|power| guild.hunter(power));
    let daily = wolves(&guild, json!({"repeat": "day"}));
    let reviewed = wolves(&guild, json!({"repeat": "day", "needs_review": true}));
    let plain = wolves(&guild, json!({"time_limit_seconds": 60}));
    let held = [(&aria, &daily, 2), (&bram, &daily, 1), (&cleo, &reviewed, 2), (&dara, &plain, 2)]
        .map(|(hunter, quest, count)| take_and_count(&guild, hunter, quest, count));

    guild.database.let_days_pass(1);

    let states = || json!(held.each_ref().map(|quest| state(&guild, quest)));
    eventually("every deadline is met", || !states().as_array().unwrap().contains(&json!("taken")));
    assert_eq!(states(), json!(["completed", null, "submitted", "completed"]));
    guild.master.post_empty(&held[2].at("approve")).expect_ok();
    assert_eq!([&aria, &bram, &cleo, &dara].map(|hunter| hunter.purse()), [50, 0, 50, 50]);
    assert_eq!(json!(leaders(&guild, "quests")), json!([[], [aria.name, cleo.name, dara.name]]));
    aria.take(&daily, Solo).expect_ok();
    guild.assert_balanced();
}

#[test]
fn work_whose_reward_would_overflow_waits_for_review_at_its_deadline() {
    let guild = at_noon();
    let rope = guild.item();
    let aria = guild.hunter(50);
    guild.master.award(&[(&aria, json!({"loot": loot(&rope, 1_000_000_000)}))], false).expect_ok();
    let run = take_and_count(&guild, &aria, &wolves(&guild, json!({"repeat": "day", "loot": loot(&rope, 1)})), 2);

    guild.database.let_days_pass(1);

    eventually("the deadline is met", || state(&guild, &run) != "taken");
    assert_eq!((state(&guild, &run), aria.purse()), (json!("submitted"), 0));
}

#[test]
fn work_counts_on_the_day_of_its_last_submission_however_late_it_is_judged() {
    let guild = at_noon();
    let hunters = [50; 3].map(|power| guild.hunter(power));
    let quests = hunters.each_ref().map(|hunter| {
        let quest = guild.simple_quest(json!({"needs_review": true, "renown": 5}));
        hunter.complete(&quest, Solo);
        quest
    });
    guild.database.let_days_pass(1);
    assert!(leaders(&guild, "quests").iter().all(Vec::is_empty));

    guild.master.post_empty(&quests[0].at("approve")).expect_ok();
    guild.master.settle(&quests[1], json!({})).expect_ok();
    guild.master.post(&quests[2].at("reject"), json!({"note": "Again"})).expect_ok();
    hunters[2].submit(&quests[2]).expect_ok();
    guild.master.post_empty(&quests[2].at("approve")).expect_ok();

    for by in ["quests", "earnings", "renown"] {
        assert_eq!(json!(leaders(&guild, by)), json!([[hunters[2].name], [hunters[0].name, hunters[1].name]]), "{by}");
    }
    let activity = guild.master.read("/guild/activity?days=2");
    assert_eq!(column(activity["days"].as_array().unwrap(), "quests_completed"), [2, 1]);
}

#[test]
fn a_rejection_waits_while_any_holder_is_on_another_run() {
    let guild = Guild::new();
    let (_, [aria, bram]) = guild.party_of_new([90, 90]);
    let quest = guild.quest_with(Rank::B, json!({"repeat": "always", "needs_review": true}));
    let first = Resource::quest_in(&aria.take(&quest, Party));
    aria.submit(&quest).expect_ok();
    bram.take(&quest, Solo).expect_ok();
    let reject = || guild.master.post(&first.at("reject"), json!({"note": "Again"}));

    assert_says(&reject().expect_problem(409, "another_run_taken")["detail"], &[&bram.name], &[&aria.name]);

    bram.submit(&quest).expect_ok();
    assert_eq!(reject().expect_ok()["state"], "taken");
}
