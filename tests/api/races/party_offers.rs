//! Parties that players form.

use crate::support::race::{Arena, MEETINGS, sole_winner};
use crate::support::*;

fn arena() -> Arena {
    let arena = Arena::new();
    arena.let_players_form_parties();
    arena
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
