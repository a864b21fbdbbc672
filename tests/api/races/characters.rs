//! Making characters, and answering a proposal.

use crate::support::race::{TwoServers, sole_winner};
use crate::support::*;

#[test]
fn the_last_place_for_a_character_and_a_proposal_go_to_one_request() {
    let guild = TwoServers::new();
    guild.allow_characters();
    let sam = guild.hunter(50);
    sam.own_character("Tobin");
    let proposal = sam.propose("The barrow");
    let session = merged(Rank::C.quest(), json!({"seats": 2, "proposal_id": proposal.id}));

    let made = guild.race_each(["A", "B", "C", "D"], |name, server| sam.via(server).make_character(name));
    let posted = guild.race_each(0..4, |_, server| guild.master.via(server).post("/quests", session.clone()));

    sole_winner(&made, 409, "too_many_characters");
    assert_eq!(sam.list("/hunters/me/characters").len(), 2);
    assert_eq!(sole_winner(&posted, 409, "proposal_closed")["signed_up"], 1);
}
