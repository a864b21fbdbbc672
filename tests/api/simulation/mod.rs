//! Random play. `GUILDHALL_SIM_ACTIONS` makes it longer, and `GUILDHALL_SIM_SEED` plays another game or a failed one.

mod amending;
mod concurrent;
mod counting;
mod dice;
mod exchanges;
mod model;
mod moves;
mod play;
mod quest_options;
mod quests;
mod recommendations;
mod sessions;
mod transfers;

use std::env;

use self::dice::Dice;
use self::model::Game;
use self::play::Play;
use crate::support::race::count_events;
use crate::support::*;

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
    play_beside_the_model(&model::CLASSIC, 4200);
}

#[test]
fn every_answer_agrees_with_the_model_of_the_tabletop_preset() {
    play_beside_the_model(&model::TABLETOP, 2000);
}

#[test]
fn every_answer_agrees_with_the_model_of_the_community_preset() {
    play_beside_the_model(&model::COMMUNITY, 2000);
}

fn play_beside_the_model(game: &'static Game, default_actions: usize) {
    let (seed, actions) = settings(default_actions);
    let host = TestGuild::new();
    let (guild, second) = (host.preset_guild(game.preset), host.second_server());
    guild.change_rules(json!({"gifts": true, "party.max_quests": game.max_party_quests})).expect_ok();
    let mut play = Play::new(&guild, &host.database, [&host.server, &second], game, Dice::new(seed));
    let hero_moves = if game.is_classic() { moves::HERO_MOVES } else { &[] };
    let deck = [moves::QUEST_MOVES, hero_moves, moves::OTHER_MOVES].map(moves::deck).concat();

    while play.actions < actions {
        play.dice.pick(&deck)(&mut play);
    }

    assert_eq!(count_events(&play.master, "quest.completed"), play.model.quests_completed);
    Guild { master: play.master.clone() }.assert_balanced();
    println!("{actions} actions, {} quests completed; outcomes: {:?}", play.model.quests_completed, play.outcomes);
    assert_enough_happened(&play);
}

/// A game in which little happens would agree with any model.
fn assert_enough_happened(play: &Play) {
    let kinds = column(&play.master.list("/ledger"), "kind");
    for kind in ["award", "correction", "gift", "sale", "spending", "trade"] {
        assert!(kinds.contains(&json!(kind)), "too dull a game: no {kind}");
    }
    let completed = play.model.quests_completed;
    assert!(completed >= 50 && completed > play.actions / 100, "too dull a game: {completed} quests completed");
    assert!(play.outcomes.len() >= 20, "too dull a game: only {:?}", play.outcomes.keys());
    assert!(play.outcomes.contains_key("403 suspended"), "too dull a game: no suspended hunter was refused");
    for outcome in [
        "409 already_done",
        "409 prerequisite_missing",
        "409 tasks_unfinished",
        "409 quest_required",
        "409 limit_reached",
        "409 not_open",
        "expired",
    ] {
        assert!(play.outcomes.contains_key(outcome), "too dull a game: no {outcome}");
    }
}

#[test]
fn concurrent_players_on_two_servers_break_no_invariant() {
    let (seed, actions) = settings(2000);
    let guild = TestGuild::new();

    concurrent::run(&guild, [&guild.server, &guild.second_server()], seed, actions);
}

/// The Guild Master by API key, which unlike a token outlasts a long run.
fn master_by_key(guild: &Guild) -> Client {
    guild.api_key("Simulation").1
}
