//! Heroes.

use crate::support::race::{INTERLEAVINGS, TwoServers, sole_winner};
use crate::support::*;

#[test]
fn the_last_potion_is_drunk_once() {
    let guild = TwoServers::new();
    let aria = guild.hunter(50);
    guild.master.post(&aria.at("hero"), json!({"class": "mage", "health": 1})).expect_ok();

    let replies =
        guild.race_each(0..3, |_, server| aria.via(server).post(&aria.at("hero/potion"), json!({"size": "medium"})));

    sole_winner(&replies, 409, "potion_unavailable");
    assert_eq!(aria.read(&aria.at("hero"))["health"], 51);
}

#[test]
fn a_reward_and_damage_at_once_both_reach_the_hero() {
    let guild = TwoServers::new();
    for interleaving in INTERLEAVINGS {
        let (aria, quest) = (guild.hunter(50), guild.quest(Rank::C));
        aria.post(&aria.at("hero"), json!({"class": "warrior"})).expect_ok();
        aria.take(&quest, Solo).expect_ok();

        let (reward, blow) = guild.race_pair(interleaving, &|server| aria.via(server).submit(&quest), &|server| {
            guild.master.via(server).post(&aria.at("hero/damage"), json!({"amount": 30}))
        });

        assert!(reward.is_ok() && blow.is_ok(), "{reward:?} {blow:?}");
        let hero = aria.read(&aria.at("hero"));
        assert_eq!((int(&hero["experience"]), int(&hero["health"])), (100, 70));
    }
}
