//! Sessions that players ask for.

use crate::support::*;

fn interested(client: &Client, proposal: &Resource) -> Vec<i64> {
    ids(items(&client.read(&proposal.path)["hunters"]))
}

#[test]
fn a_proposal_becomes_a_session_with_those_who_are_eligible() {
    let guild = Guild::with_preset("tabletop");
    let [mira, host, strong, busy, gone, tobin, late] = [1, 1, 9, 1, 1, 2, 1].map(|level| guild.hunter(level));
    let start = in_hours(100);
    busy.sign_up(&guild.custom_quest("tier1", json!({"seats": 1, "starts_at": start}))).expect_ok();
    let proposal = mira.make("/proposals", json!({"title": "The barrow", "description": "Back", "starts_at": start}));
    for hunter in [&host, &strong, &busy, &gone, &tobin, &late, &tobin] {
        hunter.show_interest(&proposal).expect_ok();
    }
    guild.master.patch(&gone.path, json!({"suspended": true})).expect_ok();
    assert_says(&guild.master.told_of("proposal.created"), &[&mira.name, "The barrow"], &[]);
    let terms =
        json!({"seats": 2, "starts_at": start, "max_power_each": 4, "host_id": host.id, "proposal_id": proposal.id});
    let options = json!({"loot": loot(&guild.item(), 1)});

    let session = guild.custom_quest("tier1", merged(terms.clone(), options));

    assert_eq!(session.json, guild.master.read(&session.path));
    assert_eq!(mira.seating(&session), [(mira.id, true), (tobin.id, true), (late.id, false)]);
    assert_has(&mira.read(&proposal.path), json!({"state": "accepted", "quest_id": session.id}));
    assert!(mira.list("/proposals").is_empty() && guild.master.notified_of("proposal.created").is_empty());
    for hunter in [&strong, &busy] {
        assert_says(&hunter.told_of("proposal.accepted"), &["could not be signed up"], &[]);
    }
    assert_says(&mira.told_of("proposal.accepted"), &["your proposal"], &[]);
    guild.master.post("/quests", merged(custom("tier1"), terms)).expect_problem(409, "proposal_closed");
    late.delete(&proposal.at("interest")).expect_problem(409, "proposal_closed");
}

#[test]
fn a_session_for_a_proposal_needs_seats_and_checks_prerequisites() {
    let guild = Guild::with_preset("tabletop");
    let mira = guild.hunter(1);
    let (proposal, first) = (mira.propose("The barrow"), guild.custom_quest("tier1", json!({})));
    let post = |fields| guild.master.post("/quests", merged(custom("tier1"), fields));

    post(json!({"proposal_id": proposal.id})).expect_invalid(&["proposal_id"]);
    post(json!({"proposal_id": proposal.id + 1_000_000, "seats": 1})).expect_invalid(&["proposal_id"]);

    assert_eq!(
        post(json!({"proposal_id": proposal.id, "seats": 1, "requires": [first.id]})).expect_ok()["signed_up"],
        0
    );
}

#[test]
fn a_player_is_interested_with_one_approved_character() {
    let guild = Guild::with_preset("tabletop");
    let (mira, sam) = (guild.hunter(1), guild.hunter(1));
    let (proposal, tobin) = (mira.propose("The barrow"), sam.own_character("Tobin"));
    let as_tobin = sam.with_header("Act-As-Hunter", tobin.id);
    sam.show_interest(&proposal).expect_ok();

    as_tobin.show_interest(&proposal).expect_problem(409, "pending");
    assert_eq!(interested(&sam, &proposal), [mira.id, sam.id]);
    guild.master.post_empty(&tobin.at("approve")).expect_ok();
    as_tobin.show_interest(&proposal).expect_ok();
    assert_eq!(interested(&sam, &proposal), [mira.id, tobin.id]);

    for _ in 0..2 {
        sam.delete(&proposal.at("interest")).expect_status(204);
    }
    assert_eq!(interested(&sam, &proposal), [mira.id]);
    assert_eq!(guild.events("proposal.updated").len(), 3);
}

#[test]
fn declining_or_withdrawing_tells_those_concerned_and_makes_room() {
    let guild = Guild::with_preset("tabletop");
    let (mira, sam) = (guild.hunter(1), guild.hunter(1));
    let [first, second, ..] = ["A", "B", "C", "D", "E"].map(|title| mira.propose(title));
    let another = || mira.post("/proposals", json!({"title": "F"}));
    another().expect_problem(409, "too_many_proposals");
    sam.post("/proposals", json!({"title": "T", "starts_at": in_hours(-1)})).expect_invalid(&["starts_at"]);
    for proposal in [&first, &second] {
        sam.show_interest(proposal).expect_ok();
    }

    guild.master.post(&first.at("decline"), json!({"note": "Too far"})).expect_ok();
    mira.delete(&second.path).expect_status(204);

    assert_eq!(mira.told_of("proposal.declined"), "The Guild Master declined your proposal “A”: “Too far”");
    assert_says(&sam.told_of("proposal.declined"), &["Too far"], &[]);
    assert_says(&sam.told_of("proposal.deleted"), &["withdrawn"], &[]);
    assert_eq!(column(&sam.list("/proposals?state=declined"), "note"), ["Too far"]);
    sam.show_interest(&first).expect_problem(409, "proposal_closed");
    another().expect_ok();
    assert_eq!(column(&sam.walk("/proposals", 2), "title"), ["F", "E", "D", "C"]);
    guild.master.patch(&mira.path, json!({"suspended": true})).expect_ok();
    assert!(sam.list("/proposals").is_empty());
}
