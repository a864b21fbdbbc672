//! Loot and renown as rewards.

use crate::support::*;

#[test]
fn each_participant_gets_the_whole_loot_and_renown_with_their_share() {
    let guild = Guild::new();
    let ((_, members), rope) = (guild.party_of_new([45, 45]), guild.item());
    let quest = guild.quest_with(Rank::B, json!({"loot": loot(&rope, 3), "renown": 7}));
    guild.master.patch(&rope.path, json!({"name": "Silk rope"})).expect_ok();

    let settlement = members[0].complete(&quest, Party);

    let lots = json!([{"item_id": rope.id, "name": "Silk rope", "quantity": 3}]);
    let payout = json!({"amount_coppers": 2500, "renown": 7, "loot": lots});
    assert_has(&settlement, json!({"quest": {"loot": lots}, "payouts": [payout, payout]}));
    for member in &members {
        assert_eq!(member.wealth(&rope), (2500, 3));
        let entry = json!({"kind": "reward", "quantity": 3, "quest_id": quest.id, "memo": quest.json["title"]});
        assert_has(&json!(member.list("/hunters/me/items/history")), json!([entry]));
    }
    guild.assert_balanced();
}

#[test]
fn loot_that_a_bag_cannot_hold_refuses_the_whole_payout() {
    let guild = Guild::new();
    let (aria, rope) = (guild.hunter(50), guild.item());
    let quest = guild.simple_quest(json!({"loot": loot(&rope, 2)}));
    guild.master.award(&[(&aria, json!({"loot": loot(&rope, 999_999_999)}))], false).expect_ok();
    aria.take(&quest, Solo).expect_ok();

    aria.submit(&quest).expect_problem(409, "balance_limit");

    assert_eq!(aria.wealth(&rope), (0, 999_999_999));
    aria.spend(json!({"loot": loot(&rope, 1)})).expect_ok();
    aria.submit(&quest).expect_ok();
    assert_eq!(aria.wealth(&rope), (50, 1_000_000_000));
}

#[test]
fn an_item_is_in_use_until_its_quest_is_finished() {
    let guild = Guild::new();
    let (aria, rope) = (guild.hunter(50), guild.item());
    let repeatable = guild.simple_quest(json!({"loot": loot(&rope, 1), "repeat": "once", "needs_review": true}));
    let refused = || guild.master.delete(&rope.path).expect_problem(409, "item_in_use");

    assert_says(&refused()["detail"], &[text(&repeatable.json["title"])], &[]);
    guild.master.delete(&guild.item().path).expect_ok();
    let run = Resource::quest_in(&aria.take(&repeatable, Solo));
    guild.master.patch(&repeatable.path, json!({"loot": []})).expect_ok();
    refused();
    aria.submit(&run).expect_ok();
    refused();
    guild.master.post_empty(&run.at("approve")).expect_ok();
    aria.spend(json!({"loot": loot(&rope, 1)})).expect_ok();

    guild.master.delete(&rope.path).expect_ok();
    assert_has(&guild.master.patch(&run.path, json!({"title": "Done"})).expect_ok(), json!({"loot": loot(&rope, 1)}));
}

#[test]
fn another_guilds_item_or_quest_is_unknown() {
    let guild = Guild::new();
    let rivals = guild.other_guild();
    let terms = json!({"loot": loot(&rivals.item(), 1), "requires": [rivals.quest(Rank::C).id]});

    guild.master.post("/quests", merged(Rank::C.quest(), terms)).expect_invalid(&["loot.0.item_id", "requires.0"]);
}
