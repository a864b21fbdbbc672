//! Parties that players form.

use crate::support::race::{INTERLEAVINGS, TwoServers, sole_winner};
use crate::support::*;

fn guild_forming_parties() -> TwoServers {
    let guild = TwoServers::new();
    guild.allow_player_parties();
    guild
}

#[test]
fn the_last_place_in_a_party_goes_to_one_hunter() {
    let guild = guild_forming_parties();
    let (party, members) = guild.party_of_new([50; 4]);
    let hopefuls = members.map(|member| {
        let hopeful = guild.hunter(50);
        (member.offer_party(&hopeful), hopeful)
    });

    let replies = guild.race_each(&hopefuls, |(offer, hopeful), server| hopeful.via(server).accept(offer));

    assert_eq!(sole_winner(&replies, 409, "party_full"), guild.master.read(&party.path));
    assert_eq!(items(&guild.master.read(&party.path)["members"]).len(), 5);
}

#[test]
fn a_hunter_who_accepts_two_offers_at_once_joins_one_party() {
    let guild = guild_forming_parties();
    let aria = guild.hunter(50);
    let offers = [guild.hunter(50).offer_party(&aria), guild.party_of_new([50, 50]).1[0].offer_party(&aria)];

    let replies = guild.race_each(&offers, |offer, server| aria.via(server).accept(offer));

    assert_eq!(aria.party_id(), Some(id(&sole_winner(&replies, 409, "hunter_in_party"))));
    assert_eq!(aria.list("/offers").len(), 1);
}

#[test]
fn two_offers_of_one_sender_accepted_at_once_form_one_party() {
    let guild = guild_forming_parties();
    let [aria, receivers @ ..] = [50; 3].map(|power| guild.hunter(power));
    let offers = receivers.map(|receiver| (aria.offer_party(&receiver), receiver));

    for reply in guild.race_each(&offers, |(offer, receiver), server| receiver.via(server).accept(offer)) {
        reply.expect_ok();
    }

    let parties = guild.master.list("/parties");
    assert_eq!((parties.len(), items(&parties[0]["members"]).len()), (1, 3));
}

#[test]
fn an_offer_is_accepted_or_withdrawn_but_not_both() {
    let guild = guild_forming_parties();
    for interleaving in INTERLEAVINGS {
        let (aria, bram) = (guild.hunter(50), guild.hunter(50));
        let offer = aria.offer_party(&bram);

        let (accepted, withdrawn) =
            guild.race_pair(interleaving, &|server| bram.via(server).accept(&offer), &|server| {
                aria.via(server).delete(&offer.path)
            });

        assert_eq!(bram.party_id().is_some(), accepted.is_ok());
        sole_winner(&[accepted, withdrawn], 404, "not_found");
    }
}

#[test]
fn a_party_does_not_take_a_quest_while_a_member_leaves() {
    let guild = guild_forming_parties();
    for interleaving in INTERLEAVINGS {
        let ((party, [aria, bram]), quest) = (guild.party_of_new([50, 50]), guild.quest(Rank::B));

        let (take, leave) = guild.race_pair(interleaving, &|server| aria.via(server).take(&quest, Party), &|server| {
            bram.via(server).post_empty(&party.at("leave"))
        });

        let refusal = if take.is_ok() { "party_on_quest" } else { "not_in_party" };
        sole_winner(&[take, leave], 409, refusal);
    }
}
