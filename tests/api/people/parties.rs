//! Forming, changing and disbanding parties.

use crate::support::*;

#[test]
fn a_new_party_shows_its_members_and_they_show_it() {
    let guild = Guild::new();
    let (aria, bram) = (guild.hunter(90), guild.hunter(41));

    let reply = guild.master.post("/parties", json!({"name": "Foxes", "member_ids": [aria.id, bram.id]}));

    let party = reply.expect_status(201);
    let members = json!([
        {"id": aria.id, "name": aria.name, "rank": "S", "power": 90},
        {"id": bram.id, "name": bram.name, "rank": "B", "power": 41},
    ]);
    assert_has(&party, json!({"name": "Foxes", "power": 131, "members": members, "external_id": null, "metadata": {}}));
    assert_eq!(guild.hunter(21).read(reply.header("Location").unwrap()), party);
    assert_eq!(aria.list("/parties"), std::slice::from_ref(&party));
    assert_has(&aria.read("/hunters/me"), json!({"party": {"id": party["id"], "name": "Foxes"}}));
}

#[test]
fn a_party_is_two_to_five_different_known_hunters() {
    let guild = Guild::new();
    let six = [50; 6].map(|power| guild.hunter(power).id);
    let stranger = guild.other_guild().hunter(50).id;
    let (party, _) = guild.party_of_new([50, 50]);

    for members in [&[][..], &six[..1], &six[..], &[six[0], six[0]], &[six[0], 999_999], &[six[0], stranger]] {
        let body = json!({"name": "Foxes", "member_ids": members});
        for reply in [guild.master.post("/parties", body.clone()), guild.master.patch(&party.path, body)] {
            let problem = reply.expect_problem(422, "validation_failed");
            assert!(text(&problem["errors"][0]["field"]).starts_with("member_ids"), "{reply:?}");
        }
    }
    assert_eq!(guild.master.list("/parties"), [party.json]);
}

#[test]
fn members_are_of_rank_b_or_above_and_in_no_other_party() {
    let guild = Guild::new();
    let (free, weak) = (guild.hunter(41), guild.hunter(40));
    let (_, [taken, _]) = guild.party_of_new([50, 50]);
    let (party, [member, _]) = guild.party_of_new([50, 50]);

    for (recruit, code) in [(&weak, "hunter_rank_too_low"), (&taken, "hunter_in_party")] {
        let founding = json!({"name": "Foxes", "member_ids": [free.id, recruit.id]});
        guild.master.post("/parties", founding).expect_problem(409, code);
        guild.master.patch(&party.path, json!({"member_ids": [member.id, recruit.id]})).expect_problem(409, code);
    }
    assert_eq!(free.read("/hunters/me")["party"], Value::Null);
    assert_eq!(guild.master.read(&party.path), party.json);
}

#[test]
fn a_partys_power_follows_its_members() {
    let guild = Guild::new();
    let (party, [aria, bram]) = guild.party_of_new([100, 60]);
    let cass = guild.hunter(45);

    guild.master.patch(&bram.path, json!({"power": 100})).expect_ok();
    assert_has(&guild.master.read(&party.path), json!({"power": 200, "rank": "A"}));

    let changed = guild.master.patch(&party.path, json!({"member_ids": [aria.id, cass.id]})).expect_ok();
    assert_has(&changed, json!({"name": party.json["name"], "power": 145, "rank": "B"}));
    assert_eq!(bram.read("/hunters/me")["party"], Value::Null);
}

#[test]
fn a_member_is_neither_lowered_under_rank_b_nor_deleted_until_the_party_is_gone() {
    let guild = Guild::new();
    let (party, [aria, bram]) = guild.party_of_new([50, 50]);

    guild.master.patch(&aria.path, json!({"power": 41})).expect_ok();
    guild.master.patch(&aria.path, json!({"power": 40})).expect_problem(409, "hunter_in_party");
    guild.master.delete(&bram.path).expect_problem(409, "hunter_in_party");

    guild.master.delete(&party.path).expect_status(204);
    guild.master.get(&party.path).expect_problem(404, "not_found");
    guild.master.patch(&aria.path, json!({"power": 40})).expect_ok();
    guild.master.delete(&bram.path).expect_status(204);
}

#[test]
fn a_party_on_a_quest_keeps_its_members_but_may_be_renamed() {
    let guild = Guild::new();
    let (party, [aria, bram]) = guild.party_of_new([50, 50]);
    let (swap, quest) = (json!({"member_ids": [aria.id, guild.hunter(50).id]}), guild.quest(Rank::B));
    aria.take(&quest, Party).expect_ok();

    guild.master.patch(&party.path, swap.clone()).expect_problem(409, "party_on_quest");
    guild.master.delete(&party.path).expect_problem(409, "party_on_quest");
    guild.master.patch(&party.path, json!({"name": "Foxes", "member_ids": [bram.id, aria.id]})).expect_ok();
    assert_eq!(bram.read(&quest.path)["status"], "Foxes");
    assert_eq!(ids(&bram.list(&party.at("quests"))), [quest.id]);

    bram.submit(&quest).expect_ok();
    assert!(bram.list(&party.at("quests")).is_empty());
    assert_eq!(ids(&bram.list(&party.at("quests?state=completed"))), [quest.id]);
    guild.master.patch(&party.path, swap).expect_ok();
}

#[test]
fn a_completed_quest_belongs_to_those_it_paid_whatever_becomes_of_the_party() {
    let guild = Guild::new();
    let (party, [aria, bram]) = guild.party_of_new([50, 50]);
    let (newcomer, quest) = (guild.hunter(50), guild.quest(Rank::B));
    aria.complete(&quest, Party);

    guild.master.patch(&party.path, json!({"name": "Renamed", "member_ids": [aria.id, newcomer.id]})).expect_ok();
    newcomer.get(&quest.path).expect_problem(404, "not_found");
    assert!(newcomer.list("/hunters/me/quests?state=completed").is_empty());

    guild.master.delete(&party.path).expect_status(204);
    assert_has(
        &bram.read(&quest.path),
        json!({"status": party.json["name"], "taken_by": {"name": party.json["name"]}}),
    );
    assert_eq!(ids(&bram.list("/hunters/me/quests?state=completed")), [quest.id]);
    guild.assert_balanced();
}
