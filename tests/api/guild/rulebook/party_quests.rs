//! How many quests a party may hold.

use super::*;

#[test]
fn a_party_that_players_form_holds_ten_quests_at_most() {
    let guild = TestGuild::with_preset("tabletop");
    let (_, [aria, bram]) = guild.party_of_new([1, 1]);
    let quests = [(); 12].map(|()| guild.custom_quest("tier1", json!({})));
    let able = || guild.master.list(&format!("/parties?able_to_take={}", quests[10].id)).len();
    for quest in &quests[..9] {
        aria.take(quest, Party).expect_ok();
    }
    assert_eq!((able(), bram.recommended("party").len()), (1, 3));
    aria.complete(&quests[9], Party);

    assert_says(&bram.take(&quests[10], Party).expect_problem(409, "party_quest_limit")["detail"], &["10"], &[]);
    assert_eq!((able(), bram.reasons(&quests[10], "party")), (0, vec![json!("party_quest_limit")]));
    assert_has(&bram.read("/recommendations/party"), json!({"items": [], "blocked_by": {"code": "party_quest_limit"}}));
    bram.take(&quests[11], Solo).expect_ok();

    let first = quests[0].id;
    guild
        .database
        .connect()
        .execute(&format!("UPDATE quests SET due_at = now() - interval '1 second' WHERE id = {first}"));
    assert!(bram.recommended("party").contains(&quests[10].id));
    bram.take(&quests[10], Party).expect_ok();
}

#[test]
fn the_limit_is_ten_where_players_form_parties_unless_the_rulebook_names_another() {
    let guild = Guild::new();
    let party = |fields| {
        let rest = json!({"min_members": 2, "max_members": 5, "min_member_rank": "B"});
        dry_run(&guild, guild.rulebook_with(json!({"party": merged(rest, fields)})))
    };

    for (fields, limit) in [
        (json!({"formed_by_players": false}), json!(null)),
        (json!({"formed_by_players": false, "max_quests": 1}), json!(1)),
        (json!({"formed_by_players": true}), json!(10)),
        (json!({"formed_by_players": true, "max_quests": null}), json!(10)),
        (json!({"formed_by_players": true, "max_quests": 1000}), json!(1000)),
    ] {
        assert_eq!(party(fields).expect_ok()["rulebook"]["party"]["max_quests"], limit);
    }
    for limit in [0, 1001] {
        party(json!({"formed_by_players": true, "max_quests": limit})).expect_invalid(&["party.max_quests"]);
    }
}

#[test]
fn a_rulebook_that_was_stored_without_a_limit_has_one() {
    let guild = TestGuild::with_preset("community");
    guild.database.connect().execute("UPDATE rulebooks SET document = (document::jsonb #- '{party,max_quests}')::text");

    assert_eq!(guild.master.via(&guild.second_server()).read(RULEBOOK)["party"]["max_quests"], 10);
}
