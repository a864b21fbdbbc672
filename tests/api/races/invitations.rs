//! Invitations and personal links.

use crate::support::race::{Arena, MEETINGS, sole_winner};
use crate::support::*;

#[test]
fn the_last_uses_of_an_invitation_admit_exactly_that_many() {
    let arena = Arena::new();
    let invitation = arena.master.invite(json!({"uses": 2}));

    let replies = arena.race_each(["a", "b", "c", "d"], |name, server| server.anonymous().join(&invitation, name));

    assert_winners(&replies, 2, 404, "invitation_not_found");
    assert_eq!(arena.master.list("/hunters").len(), 2);
}

#[test]
fn a_personal_link_followed_twice_at_once_sets_one_password() {
    let arena = Arena::new();
    let aria = arena.hunter(50);
    let code = &arena.master.invite(json!({"hunter_id": aria.id})).json["code"];
    let passwords = ["the-first-password", "the-second-password"];

    let replies = arena.race_each(passwords, |password, server| {
        server.anonymous().post("/auth/join", json!({"code": code, "password": password}))
    });

    sole_winner(&replies, 404, "invitation_not_found");
    for (reply, password) in replies.iter().zip(passwords) {
        assert_eq!(arena.anonymous().login(&aria.username, password).is_ok(), reply.is_ok());
    }
}

#[test]
fn a_link_made_while_its_hunter_is_promoted_does_not_outlast_the_promotion() {
    let arena = Arena::new();
    let clerk = arena.scoped_key(&["roster", "act"]);
    for meeting in MEETINGS {
        let aria = arena.hunter(50);

        let (_, promotion) = arena.duel(
            meeting,
            &|server| clerk.via(server).post("/invitations", json!({"hunter_id": aria.id})),
            &|server| arena.master.via(server).patch(&aria.path, json!({"permissions": ["rewards"]})),
        );

        promotion.expect_ok();
        assert!(arena.master.list("/invitations").is_empty());
    }
}
