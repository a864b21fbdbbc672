//! Accounts, tokens and idempotency keys.

use crate::support::race::{INTERLEAVINGS, TwoServers, sole_winner};
use crate::support::*;

#[test]
fn spellings_of_one_username_created_at_once_make_one_account() {
    let guild = TwoServers::new();
    for spellings in [["Aria", "ARIA", "aria"], ["Zo\u{eb}", "Zoe\u{308}", "ZO\u{cb}"]] {
        let replies = guild.race_each(spellings, |username, server| {
            guild.master.via(server).post("/hunters", json!({"username": username, "name": "Twin", "power": 50}))
        });

        sole_winner(&replies, 409, "username_taken");
    }
    assert_eq!(guild.master.list("/hunters").len(), 2);
}

#[test]
fn a_refresh_token_used_in_parallel_has_one_successor() {
    let guild = TwoServers::new();
    let refresh = |tokens: &Value, server: &Server| server.anonymous().refresh(tokens);

    let replies = guild.race_each([&guild.hunter(50).tokens; 4], refresh);

    let successor = sole_winner(&replies, 401, "unauthorized");
    refresh(&successor, &guild.second).expect_ok();
}

#[test]
fn a_login_with_the_old_password_does_not_outlive_a_reset() {
    let guild = TwoServers::new();
    for interleaving in INTERLEAVINGS {
        let aria = guild.hunter_with(json!({"password": "the-old-password"}));

        let (login, reset) = guild.race_pair(
            interleaving,
            &|server| server.anonymous().login(&aria.username, "the-old-password"),
            &|server| guild.master.via(server).patch(&aria.path, json!({"password": "the-new-password"})),
        );

        reset.expect_ok();
        if login.is_ok() {
            guild.anonymous().refresh(&login.json).expect_problem(401, "unauthorized");
        } else {
            login.expect_problem(401, "invalid_credentials");
        }
    }
}

#[test]
fn one_idempotency_key_sent_in_parallel_has_one_effect() {
    let guild = TwoServers::new();
    let (aria, master) = (guild.hunter(50), guild.master.with_header("Idempotency-Key", "once"));

    let replies = guild.race_each(0..4, |_, server| master.via(server).post(&aria.at("adjustments"), adjustment(7)));

    let entries = aria.list(&aria.at("ledger"));
    assert_eq!((aria.purse(), entries.len()), (7, 1));
    for reply in replies {
        assert!(reply.json == entries[0] || reply.code() == "idempotency_key_in_use", "{reply:?}");
    }
}

#[test]
fn a_token_minted_while_its_minter_is_demoted_does_not_outlast_the_demotion() {
    let guild = TwoServers::new();
    let aria = guild.hunter(50);
    for interleaving in INTERLEAVINGS {
        let officer = guild.officer(&["act"]);

        let (minted, demotion) =
            guild.race_pair(interleaving, &|server| officer.via(server).post_empty(&aria.at("tokens")), &|server| {
                guild.master.via(server).patch(&officer.path, json!({"permissions": []}))
            });

        demotion.expect_ok();
        match minted.status {
            401 | 403 => {}
            _ => drop(aria.refresh(&minted.expect_ok()).expect_status(401)),
        }
    }
}
