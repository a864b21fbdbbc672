//! What the demo guild must hold.

use std::collections::BTreeSet;

use crate::support::*;

fn distinct<'a>(values: impl IntoIterator<Item = &'a Value>) -> BTreeSet<String> {
    values.into_iter().map(Value::to_string).collect()
}

#[test]
fn the_demo_has_hunters_parties_and_quests_of_every_rank() {
    let demo = TestGuild::demo();
    let [hunters, parties, quests] = ["/hunters", "/parties", "/quests"].map(|list| demo.master.list(list));

    assert_eq!(demo.master.read("/guild")["slug"], "demo");
    assert!(hunters.len() >= 12 && parties.len() >= 3 && quests.len() >= 15);
    assert_eq!(distinct(&column(&hunters, "rank")).len(), 4);
    let eligible = distinct(parties.iter().flat_map(|party| items(&party["eligible_ranks"])));
    assert_eq!(eligible, distinct(items(&json!(["S", "A", "B"]))));
    let pairs: Vec<_> = quests.iter().map(|quest| json!([quest["objective"]["type"], quest["rank"]])).collect();
    assert_eq!(distinct(&pairs).len(), 12);
    demo.assert_balanced();
}

#[test]
fn the_demo_has_a_hero_of_each_class_three_full_outfits_and_a_stocked_shop() {
    let demo = TestGuild::demo();
    let of_each_hunter = |part: &str| -> Vec<Value> {
        let read = |id: i64| demo.master.get(&format!("/hunters/{id}/{part}"));
        ids(&demo.master.list("/hunters")).into_iter().map(read).filter(Reply::is_ok).map(|reply| reply.json).collect()
    };

    assert_eq!(distinct(&column(&of_each_hunter("hero"), "class")).len(), 3);
    let mut outfits = of_each_hunter("loadout");
    outfits.retain(|loadout| !text(&loadout["stats"]).contains("(none)"));
    for slot in ["head", "upper_body/torso", "upper_body/arm", "lower_body/leg", "lower_body/foot"] {
        assert!(distinct(&column(&outfits, &format!("{slot}/name"))).len() >= 3, "{slot}");
    }
    let mut shelves = demo.master.list("/shop/items");
    shelves.retain(|item| item["stock"] != 0);
    assert_eq!(distinct(&column(&shelves, "ware/kind")).len(), 2);
}

#[test]
fn a_newcomer_logs_in_to_the_demo_and_completes_what_it_recommends() {
    let demo = TestGuild::demo();
    let tokens = demo.anonymous().login("aria", MASTER_PASSWORD).expect_ok();
    let aria = demo.anonymous().signed_in(&tokens);
    let mut purse = aria.purse();

    for mode in ["solo", "party"] {
        let quest = &aria.list(&format!("/recommendations/{mode}"))[0];
        aria.post(&format!("/quests/{}/take", quest["id"]), json!({"mode": mode})).expect_ok();
        let settlement = aria.post_empty(&format!("/quests/{}/submit", quest["id"])).expect_ok();

        assert_eq!(settlement["quest"]["state"], "completed");
        purse += int(&quest["share_coppers"]);
        assert_eq!(aria.purse(), purse);
    }
}

#[test]
fn the_demo_keeps_its_ids_and_then_has_a_daily_a_chain_a_session_and_items() {
    let demo = TestGuild::demo();
    let aria = demo.anonymous().signed_in(&demo.anonymous().login("aria", MASTER_PASSWORD).expect_ok());
    let quest = |id: i64| Resource::quest_in(&demo.master.get(&format!("/quests/{id}")));

    assert_eq!(
        [1, 24].map(|id| quest(id).json["title"].clone()),
        ["Moonpetals for the apothecary", "A boar in the orchard"]
    );
    assert_eq!(demo.master.list("/items").len(), 3);
    let [daily, first, second, third, session] = [25, 26, 27, 28, 29].map(quest);
    assert_has(
        &aria.complete(&daily, Solo),
        json!({"quest": {"repeat": "day"}, "payouts": [{"loot": [{"quantity": 1}]}]}),
    );
    aria.take(&second, Solo).expect_problem(409, "prerequisite_missing");
    aria.complete(&first, Solo);
    assert_has(&aria.take(&second, Solo).expect_ok(), json!({"tasks": [{"done": 0}]}));
    assert_eq!(third.json["requires"], json!([second.id]));
    assert!(time(&session.json["starts_at"]) > chrono::Utc::now());
    assert_has(&aria.sign_up(&session).expect_ok(), json!({"position": 4, "seated": true}));
}
