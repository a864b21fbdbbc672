//! Amending quests and undoing awards.

use crate::support::race::{INTERLEAVINGS, TwoServers, sole_winner};
use crate::support::*;

fn settled(guild: &Guild, hunter: &Hunter, fields: Value) -> Resource {
    let quest = guild.quest_with(Rank::B, merged(json!({"seats": 2, "reward_coppers": 9000}), fields));
    guild.master.settle(&quest, hunter_ids(&[hunter])).expect_ok();
    quest
}

#[test]
fn two_amendments_of_one_quest_both_apply_one_after_the_other() {
    let guild = TwoServers::new();
    let rope = guild.item();
    for interleaving in INTERLEAVINGS {
        let [aria, bram, cara] = [50; 3].map(|power| guild.hunter(power));
        let quest = settled(&guild, &aria, json!({"loot": loot(&rope, 1)}));
        let with_reward = merged(hunter_ids(&[&aria, &cara]), json!({"reward_coppers": 6001}));

        let (first, second) = guild.race_pair(
            interleaving,
            &|server| guild.master.via(server).amend(&quest, hunter_ids(&[&bram])),
            &|server| guild.master.via(server).amend(&quest, with_reward.clone()),
        );

        let now = guild.master.read(&quest.at("settlement"));
        let expected = match [first.expect_ok(), second.expect_ok()].map(|reply| reply == now) {
            [true, false] => [(0, 0), (6001, 1), (0, 0)],
            [false, true] => [(3000, 1), (0, 0), (3000, 1)],
            _ => panic!("{now} is not the answer to exactly one"),
        };
        assert_eq!([&aria, &bram, &cara].map(|hunter| hunter.wealth(&rope)), expected);
    }
    guild.assert_balanced();
}

#[test]
fn money_is_taken_back_or_spent_but_not_both() {
    let guild = TwoServers::new();
    for (forgive, interleaving) in [false, true].into_iter().flat_map(|forgive| INTERLEAVINGS.map(|it| (forgive, it))) {
        let aria = guild.hunter(50);
        let quest = settled(&guild, &aria, json!({}));
        let body = json!({"reward_coppers": 5000, "forgive_shortfall": forgive});

        let (amended, spent) =
            guild.race_pair(interleaving, &|server| guild.master.via(server).amend(&quest, body.clone()), &|server| {
                aria.via(server).spend(coppers(8000))
            });

        let outcome = (amended.code(), spent.code(), aria.purse());
        let spent_first = if forgive { ("", "", 0) } else { ("insufficient_funds", "", 1000) };
        assert!([("", "insufficient_funds", 5000), spent_first].contains(&outcome), "{outcome:?}");
    }
    guild.assert_balanced();
}

#[test]
fn a_hunter_who_is_taken_off_a_run_keeps_the_one_that_they_complete_meanwhile() {
    let guild = TwoServers::new();
    guild.change_rules(json!({"max_solo_quests": 2})).expect_ok();
    for interleaving in INTERLEAVINGS {
        let [aria, bram] = [50; 2].map(|power| guild.hunter(power));
        let repeatable = guild.simple_quest(json!({"repeat": "always", "needs_review": true}));
        let sequel = guild.simple_quest(json!({"requires": [repeatable.id]}));
        let [first, second] = [(); 2].map(|()| {
            let run = Resource::quest_in(&aria.take(&repeatable, Solo));
            aria.submit(&run).expect_ok();
            run
        });
        guild.master.post_empty(&second.at("approve")).expect_ok();

        let (amended, approved) = guild.race_pair(
            interleaving,
            &|server| guild.master.via(server).amend(&second, hunter_ids(&[&bram])),
            &|server| guild.master.via(server).post_empty(&first.at("approve")),
        );

        assert_eq!((amended.status, approved.status), (200, 200), "{amended:?} {approved:?}");
        assert_eq!([&aria, &bram].map(|it| (it.purse(), it.reasons(&sequel, "solo").len())), [(50, 0); 2]);
    }
    guild.assert_balanced();
}

#[test]
fn an_award_is_undone_once() {
    let guild = TwoServers::new();
    let aria = guild.hunter_owning(coppers(100));
    let award = &guild.master.award(&[(&aria, coppers(10))], true).expect_ok()["awards"][0]["award_id"];

    let replies =
        guild.race_each(0..4, |_, server| guild.master.via(server).post_empty(&format!("/awards/{award}/undo")));

    sole_winner(&replies, 409, "already_undone");
    assert_eq!(aria.purse(), 100);
    guild.assert_balanced();
}
