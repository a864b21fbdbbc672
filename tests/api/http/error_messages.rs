//! Error messages address the caller and describe the current state.

use crate::support::*;

#[test]
fn a_refusal_says_you_only_to_the_hunter_whom_it_concerns() {
    let guild = Guild::new();
    let (aria, (_, key)) = (guild.hunter_with(json!({"name": "Aria", "power": 58})), guild.api_key("Herald"));
    let (hard, solo) = (guild.quest(Rank::B), json!({"mode": "solo"}));
    let refusal = |client: &Client| client.post(&hard.at("take"), solo.clone()).expect_problem(409, "power_too_low");

    assert_says(&refusal(&aria)["detail"], &["you have 58"], &["Aria"]);
    assert_says(&refusal(&key.acting_as(&aria))["detail"], &["you have 58"], &["Aria"]);

    aria.take(&guild.quest(Rank::C), Solo).expect_ok();
    let master = guild.master.acting_as(&aria);
    let advice = master.read(&hard.at("eligibility"));
    let blocked = guild.master.read(&format!("/recommendations?hunter_id={}", aria.id));
    for detail in [
        &advice["solo"]["reasons"][0]["detail"],
        &advice["solo"]["reasons"][1]["detail"],
        &advice["party"]["reasons"][0]["detail"],
        &blocked["solo"]["blocked_by"]["detail"],
        &master.take(&hard, Party).expect_problem(409, "not_in_party")["detail"],
        &guild.adjust(&aria, -1).expect_problem(409, "insufficient_funds")["detail"],
    ] {
        assert_says(detail, &["Aria"], &["you", "You"]);
    }
}

#[test]
fn nobody_is_told_to_submit_a_quest_that_awaits_review() {
    let guild = Guild::new();
    let (aria, next) = (guild.hunter(50), guild.quest(Rank::C));
    aria.complete(&guild.quest_with(Rank::C, json!({"needs_review": true})), Solo);

    for detail in [
        &aria.take(&next, Solo).expect_problem(409, "solo_quest_active")["detail"],
        &aria.read(&next.at("eligibility"))["solo"]["reasons"][0]["detail"],
        &aria.read("/recommendations")["solo"]["blocked_by"]["detail"],
    ] {
        assert_says(detail, &[], &["submit ", "Submit "]);
    }
}

#[test]
fn a_refusal_under_act_as_hunter_says_that_both_need_the_permission() {
    let guild = Guild::new();
    let (moderator, key) = (guild.officer(&["quests"]), guild.scoped_key(&["act"]));
    let refusal = |client: &Client| client.post("/quests", Rank::C.quest()).expect_problem(403, "forbidden");

    assert_says(&refusal(&key.acting_as(&moderator))["detail"], &["\"quests\"", "both"], &[]);
    assert_says(&refusal(&key)["detail"], &["\"quests\""], &["both"]);
}

#[test]
fn acting_on_a_repeatable_quest_without_a_run_points_to_its_runs() {
    let guild = Guild::new();
    let (aria, repeatable) = (guild.hunter(50), guild.simple_quest(json!({"repeat": "once"})));
    aria.complete(&repeatable, Solo);

    assert_says(&aria.submit(&repeatable).expect_problem(403, "not_quest_holder")["detail"], &["earlier run"], &[]);
    let approval = guild.master.post_empty(&repeatable.at("approve")).expect_problem(409, "quest_not_submitted");
    assert_says(&approval["detail"], &[&format!("run_of={}", repeatable.id)], &[]);
}
