use super::{Arena, MEETINGS, sole_winner};
use crate::support::*;

fn arena() -> Arena {
    let arena = Arena::new();
    arena.let_players_form_parties();
    arena
}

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

#[test]
fn a_token_minted_while_its_minter_is_demoted_does_not_outlast_the_demotion() {
    let arena = Arena::new();
    let aria = arena.hunter(50);
    for meeting in MEETINGS {
        let officer = arena.officer(&["act"]);

        let (minted, demotion) =
            arena.duel(meeting, &|server| officer.via(server).press(&aria.at("tokens")), &|server| {
                arena.master.via(server).patch(&officer.path, json!({"permissions": []}))
            });

        demotion.expect_ok();
        match minted.status {
            401 | 403 => {}
            _ => drop(aria.refresh(&minted.expect_ok()).expect_status(401)),
        }
    }
}

#[test]
fn the_last_place_in_a_party_goes_to_one_hunter() {
    let arena = arena();
    let (party, members) = arena.band([50; 4]);
    let hopefuls = members.map(|member| {
        let hopeful = arena.hunter(50);
        (member.offer_party(&hopeful), hopeful)
    });

    let replies = arena.race_each(&hopefuls, |(offer, hopeful), server| hopeful.via(server).accept(offer));

    assert_eq!(sole_winner(&replies, 409, "party_full"), arena.master.read(&party.path));
    assert_eq!(items(&arena.master.read(&party.path)["members"]).len(), 5);
}

#[test]
fn a_hunter_who_accepts_two_offers_at_once_joins_one_party() {
    let arena = arena();
    let aria = arena.hunter(50);
    let offers = [arena.hunter(50).offer_party(&aria), arena.band([50, 50]).1[0].offer_party(&aria)];

    let replies = arena.race_each(&offers, |offer, server| aria.via(server).accept(offer));

    assert_eq!(aria.party_id(), Some(id(&sole_winner(&replies, 409, "hunter_in_party"))));
    assert_eq!(aria.list("/offers").len(), 1);
}

#[test]
fn two_offers_of_one_sender_accepted_at_once_form_one_party() {
    let arena = arena();
    let [aria, receivers @ ..] = [50; 3].map(|power| arena.hunter(power));
    let offers = receivers.map(|receiver| (aria.offer_party(&receiver), receiver));

    for reply in arena.race_each(&offers, |(offer, receiver), server| receiver.via(server).accept(offer)) {
        reply.expect_ok();
    }

    let parties = arena.master.list("/parties");
    assert_eq!((parties.len(), items(&parties[0]["members"]).len()), (1, 3));
}

#[test]
fn an_offer_is_accepted_or_withdrawn_but_not_both() {
    let arena = arena();
    for meeting in MEETINGS {
        let (aria, bram) = (arena.hunter(50), arena.hunter(50));
        let offer = aria.offer_party(&bram);

        let (accepted, withdrawn) = arena
            .duel(meeting, &|server| bram.via(server).accept(&offer), &|server| aria.via(server).delete(&offer.path));

        assert_eq!(bram.party_id().is_some(), accepted.is_ok());
        sole_winner(&[accepted, withdrawn], 404, "not_found");
    }
}

#[test]
fn a_party_does_not_take_a_quest_while_a_member_leaves() {
    let arena = arena();
    for meeting in MEETINGS {
        let ((party, [aria, bram]), quest) = (arena.band([50, 50]), arena.quest(Rank::B));

        let (take, leave) = arena.duel(meeting, &|server| aria.via(server).take(&quest, Party), &|server| {
            bram.via(server).press(&party.at("leave"))
        });

        let refusal = if take.is_ok() { "party_on_quest" } else { "not_in_party" };
        sole_winner(&[take, leave], 409, refusal);
    }
}

#[test]
fn a_hunter_does_not_take_a_quest_while_retiring() {
    let arena = Arena::new();
    for meeting in MEETINGS {
        let (aria, quest) = (arena.hunter(50), arena.quest(Rank::C));

        let (take, retirement) = arena.duel(meeting, &|server| aria.via(server).take(&quest, Solo), &|server| {
            arena.master.via(server).patch(&aria.path, json!({"retired": true}))
        });

        let refusal = if take.is_ok() { "hunter_on_quest" } else { "retired" };
        sole_winner(&[take, retirement], 409, refusal);
    }
}
