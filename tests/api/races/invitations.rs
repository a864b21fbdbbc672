//! Invitations and personal links.

use crate::support::race::{INTERLEAVINGS, TwoServers, sole_winner};
use crate::support::*;

#[test]
fn the_last_uses_of_an_invitation_admit_exactly_that_many() {
    let guild = TwoServers::new();
    let invitation = guild.master.invite(json!({"uses": 2}));

    let replies = guild.race_each(["a", "b", "c", "d"], |name, server| server.anonymous().join(&invitation, name));

    assert_winners(&replies, 2, 404, "invitation_not_found");
    assert_eq!(guild.master.list("/hunters").len(), 2);
}

#[test]
fn a_personal_link_followed_twice_at_once_sets_one_password() {
    let guild = TwoServers::new();
    let aria = guild.hunter(50);
    let code = &guild.master.invite(json!({"hunter_id": aria.id})).json["code"];
    let passwords = ["the-first-password", "the-second-password"];

    let replies = guild.race_each(passwords, |password, server| {
        server.anonymous().post("/auth/join", json!({"code": code, "password": password}))
    });

    sole_winner(&replies, 404, "invitation_not_found");
    for (reply, password) in replies.iter().zip(passwords) {
        assert_eq!(guild.anonymous().login(&aria.username, password).is_ok(), reply.is_ok());
    }
}

#[test]
fn a_link_made_while_its_hunter_is_promoted_does_not_outlast_the_promotion() {
    let guild = TwoServers::new();
    let clerk = guild.scoped_key(&["roster", "act"]);
    for interleaving in INTERLEAVINGS {
        let aria = guild.hunter(50);

        let (_, promotion) = guild.race_pair(
            interleaving,
            &|server| clerk.via(server).post("/invitations", json!({"hunter_id": aria.id})),
            &|server| guild.master.via(server).patch(&aria.path, json!({"permissions": ["rewards"]})),
        );

        promotion.expect_ok();
        assert!(guild.master.list("/invitations").is_empty());
    }
}
