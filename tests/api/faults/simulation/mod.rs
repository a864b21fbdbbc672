//! Random play. `GUILDHALL_SIM_ACTIONS` makes it longer, and `GUILDHALL_SIM_SEED` plays another game or a failed one.

mod agreement;
mod crowd;
mod dealings;
mod dice;
mod further;
mod model;
mod moves;
mod play;
mod quests;

use std::collections::BTreeSet;
use std::env;

use super::arena::count_events;
use crate::support::*;
use dice::Dice;
use play::Play;

fn setting<T: std::str::FromStr>(name: &str, default: T) -> T {
    env::var(name).map_or(default, |value| value.parse().unwrap_or_else(|_| panic!("{name} must be a whole number")))
}

/// The seed and the number of actions, printed first so that any failure shows them.
fn settings(default_actions: usize) -> (u64, usize) {
    let (seed, actions) = (setting("GUILDHALL_SIM_SEED", 1), setting("GUILDHALL_SIM_ACTIONS", default_actions));
    println!("To play this again: GUILDHALL_SIM_SEED={seed} GUILDHALL_SIM_ACTIONS={actions}");
    (seed, actions)
}

#[test]
fn every_answer_agrees_with_an_independent_model() {
    let (seed, actions) = settings(4200);
    let guild = TestGuild::new();
    guild.allow_gifts();
    let second = guild.second_server();
    let mut play = Play::new(&guild, &guild.database, [&guild.server, &second], Dice::new(seed));
    let deck = [moves::deck(moves::QUEST_MOVES), moves::deck(moves::OTHER_MOVES)].concat();

    while play.actions < actions {
        play.dice.pick(&deck)(&mut play);
    }

    assert_eq!(count_events(&play.master, "quest.completed"), play.model.quests_completed);
    let kinds = column(&play.master.list("/ledger"), "kind");
    for kind in ["award", "gift", "spending", "trade"] {
        assert!(actions < 3000 || kinds.contains(&json!(kind)), "too dull a game: no {kind}");
    }
    Guild { master: play.master }.assert_balanced();
    println!("{actions} actions, {} quests completed; outcomes: {:?}", play.model.quests_completed, play.outcomes);
    // A game in which little can happen would agree with anything.
    let seen: BTreeSet<_> = play.outcomes.keys().collect();
    assert!(actions < 3000 || (seen.len() >= 20 && play.model.quests_completed >= 50), "too dull a game: {seen:?}");
    for outcome in
        ["409 already_done", "409 prerequisite_missing", "409 tasks_unfinished", "409 quest_required", "expired"]
    {
        assert!(actions < 3000 || play.outcomes.contains_key(outcome), "too dull a game: no {outcome}");
    }
}

#[test]
fn a_crowd_on_two_servers_breaks_no_invariant() {
    let (seed, actions) = settings(2000);
    let guild = TestGuild::new();

    crowd::run(&guild, [&guild.server, &guild.second_server()], seed, actions);
}

/// The Guild Master by API key, which unlike a token outlasts a long run.
fn lasting_master(guild: &Guild) -> Client {
    guild.api_key("Simulation").1
}
