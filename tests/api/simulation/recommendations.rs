//! In any guild, a quest is recommended exactly when eligibility has no reason against it and taking it succeeds.

use std::collections::BTreeMap;

use super::dice::Dice;
use super::model::CLASSIC;
use super::moves::{QUEST_MOVES, deck};
use super::play::Play;
use super::{master_by_key, setting};
use crate::support::*;

const GUILDS: u64 = 4;
const ACTIONS: usize = 350;
const HUNTERS_ASKED: usize = 4;

/// Tries every quest on the board, and gives back whatever it gets. Counts the first reason of each.
fn check(hunter: &Client, board: &[Value], outcomes: &mut BTreeMap<String, usize>) {
    let recommended = ["solo", "party"].map(|mode| ids(&hunter.walk(&format!("/recommendations/{mode}"), 3)));
    for quest in board {
        let path = format!("/quests/{}", quest["id"]);
        let eligibility = hunter.read(&format!("{path}/eligibility"));
        for (mode, recommended) in ["solo", "party"].into_iter().zip(&recommended) {
            let (verdict, taken) = (&eligibility[mode], hunter.post(&format!("{path}/take"), json!({"mode": mode})));
            let answers =
                [recommended.contains(&id(quest)), verdict["eligible"] == true, items(&verdict["reasons"]).is_empty()];
            assert_eq!(answers, [taken.is_ok(); 3], "{verdict}\n{taken:?}\n{quest}");
            let outcome = if taken.is_ok() {
                hunter.abandon(&Resource::quest_in(&taken)).expect_ok();
                if quest["repeat"].is_null() && items(&quest["requires"]).is_empty() { "plain" } else { "conditional" }
            } else {
                assert_has(&taken.expect_status(409), verdict["reasons"][0].clone());
                taken.code()
            };
            *outcomes.entry(outcome.into()).or_default() += 1;
        }
    }
}

#[test]
fn recommendations_eligibility_and_taking_agree_in_random_guilds() {
    let (first_seed, mut outcomes) = (setting("GUILDHALL_SIM_SEED", 1), BTreeMap::new());
    let host = TestGuild::new();
    for seed in first_seed..first_seed + GUILDS {
        println!("To play this guild first: GUILDHALL_SIM_SEED={seed}");
        let (guild, deck) = (host.other_guild(), deck(QUEST_MOVES));
        let mut play = Play::new(&guild, &host.database, [&host.server; 2], &CLASSIC, Dice::new(seed));
        while play.actions < ACTIONS {
            play.dice.pick(&deck)(&mut play);
        }
        // Beyond what the model knows.
        guild
            .change_rules(
                json!({"max_solo_quests": play.dice.between(1, 3), "ranks.1.min_power_each": play.dice.pick(&[0, 60])}),
            )
            .expect_ok();
        let retired = guild.hunter(100);
        guild.master.patch(&retired.path, json!({"retired": true})).expect_ok();

        let mut veterans = Vec::from_iter(play.model.hunters.iter());
        veterans.sort_by_key(|(_, hunter)| -hunter.quests_completed);
        let (master, board) = (master_by_key(&guild), guild.master.list("/quests"));
        for id in veterans.iter().take(HUNTERS_ASKED).map(|(id, _)| **id).chain([retired.id]) {
            check(&master.with_header("Act-As-Hunter", id), &board, &mut outcomes);
        }
    }

    println!("{outcomes:?}");
    let reasons = [
        "retired",
        "needs_sign_up",
        "not_in_party",
        "already_done",
        "prerequisite_missing",
        "too_many_hunters",
        "power_too_low",
    ];
    for outcome in reasons.into_iter().chain(["plain", "conditional"]) {
        assert!(first_seed != 1 || outcomes.contains_key(outcome), "too dull a game: no {outcome}");
    }
}
