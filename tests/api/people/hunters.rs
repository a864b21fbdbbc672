//! The roster.

use crate::support::*;

#[test]
fn a_new_hunter_is_served_at_their_location_with_nulls_for_what_is_absent() {
    let guild = Guild::new();

    let reply = guild.master.post("/hunters", json!({"username": "aria", "name": "Aria", "power": 85}));

    let aria = reply.expect_status(201);
    assert_has(&aria, json!({"username": "aria", "name": "Aria", "power": 85, "rank": "S", "metadata": {}}));
    assert_has(&aria, json!({"gender": null, "age": null, "party": null, "external_id": null}));
    assert_has(&aria, json!({"money_coppers": 0, "money_text": "0 copper"}));
    assert_eq!(guild.master.read(reply.header("Location").unwrap()), aria);
    assert_eq!(guild.sign_in(id(&aria)).read("/hunters/me"), aria);
}

#[test]
fn rank_and_money_cannot_be_sent() {
    let guild = Guild::new();
    let aria = guild.hunter(30);

    guild.master.patch(&aria.path, json!({"rank": "S"})).expect_invalid(&["rank"]);
    guild.master.patch(&aria.path, json!({"money_coppers": 5})).expect_invalid(&["money_coppers"]);
}

#[test]
fn the_roster_filters_by_rank_username_name_and_party() {
    let guild = Guild::new();
    let aria = guild.hunter_with(json!({"username": "aria", "name": "Aria Stormborn", "power": 81}));
    let arian = guild.hunter_with(json!({"username": "arian", "name": "Storm Crow", "power": 80}));
    let cass = guild.hunter_with(json!({"username": "cass", "name": "Cass", "power": 61}));
    guild.party(&[&aria, &cass]);
    let found = |query: &str| ids(&guild.master.list(&format!("/hunters?{query}")));

    assert_eq!(ids(&guild.master.list("/hunters")), [aria.id, arian.id, cass.id]);
    assert_eq!(found("rank=A"), [arian.id, cass.id]);
    assert_eq!(found("rank=s"), [aria.id]);
    assert_eq!(found("username=aria"), [aria.id]);
    assert_eq!(found("q=STORM"), [aria.id, arian.id]);
    assert_eq!(found("in_party=true"), [aria.id, cass.id]);
    assert_eq!(found("in_party=false&rank=A&q=storm"), [arian.id]);
    assert!(found("rank=C").is_empty());
}

#[test]
fn a_deleted_hunters_money_goes_to_the_treasury_and_their_id_is_not_used_again() {
    let guild = Guild::new();
    let aria = guild.hunter_with(json!({"username": "aria", "name": "Aria"}));
    let quest = guild.quest(Rank::C);
    aria.complete(&quest, Solo);

    guild.master.delete(&aria.path).expect_status(204);

    guild.master.get(&aria.path).expect_problem(404, "not_found");
    guild.master.delete(&aria.path).expect_problem(404, "not_found");
    assert!(guild.master.list("/hunters").is_empty());
    assert_eq!(guild.treasury(), 50);
    assert_eq!(column(&guild.master.list("/ledger"), "kind"), ["forfeit", "reward"]);
    assert_eq!(guild.master.read(&quest.path)["status"], "Aria");
    assert!(guild.hunter_with(json!({"username": "aria"})).id > aria.id);
    guild.assert_balanced();
}

#[test]
fn a_hunter_on_a_solo_quest_cannot_be_deleted() {
    let guild = Guild::new();
    let (aria, quest) = (guild.hunter(50), guild.quest(Rank::C));
    aria.take(&quest, Solo).expect_ok();

    guild.master.delete(&aria.path).expect_problem(409, "hunter_on_quest");

    guild.master.abandon(&quest).expect_ok();
    guild.master.delete(&aria.path).expect_status(204);
}

#[test]
fn a_hunter_lists_the_quests_they_hold_and_those_they_finished() {
    let guild = Guild::new();
    let (_, [aria, bram]) = guild.party_of_new([50, 50]);
    let [done, alone, together] = [Rank::B, Rank::C, Rank::B].map(|rank| guild.quest(rank));
    bram.complete(&done, Party);
    aria.take(&alone, Solo).expect_ok();
    bram.take(&together, Party).expect_ok();

    assert_eq!(ids(&aria.walk("/hunters/me/quests", 1)), [alone.id, together.id]);
    assert_eq!(ids(&guild.master.list(&bram.at("quests"))), [together.id]);
    assert_eq!(ids(&aria.list("/hunters/me/quests?state=completed")), [done.id]);
}
