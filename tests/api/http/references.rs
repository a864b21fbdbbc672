//! `external:ID` in place of the id of a party, a quest or an item, and in bodies.

use crate::support::*;

fn award(hunter: &str, loot: Value) -> Value {
    json!({"reason": "Boss", "awards": [{"hunter_id": hunter, "amount_coppers": 5, "loot": loot}]})
}

#[test]
fn a_path_names_each_kind_of_thing_apart() {
    let guild = Guild::new();
    let same = json!({"external_id": "a/b 50%"});
    let hunters = [guild.hunter_with(merged(same.clone(), json!({"power": 50}))), guild.hunter(50)];
    let (party, quest, item) = (guild.party(&hunters.each_ref()), guild.quest(Rank::C), guild.item());

    for (collection, thing) in [("parties", &party), ("quests", &quest), ("items", &item)] {
        let path = format!("/{collection}/external:a%2Fb%2050%25");
        guild.master.get(&path).expect_problem(404, "not_found");
        guild.master.patch(&thing.path, same.clone()).expect_ok();

        assert_eq!(id(&hunters[0].read(&path)), thing.id, "{path}");
        assert_eq!(id(&guild.master.patch(&path, json!({"metadata": {"a": 1}})).expect_ok()), thing.id);
        guild.other_guild().master.get(&path).expect_problem(404, "not_found");
    }
    for step in ["take", "submit"] {
        let body = if step == "take" { json!({"mode": "solo"}) } else { json!({}) };
        hunters[0].post(&format!("/quests/external:a%2Fb%2050%25/{step}"), body).expect_ok();
    }
    assert_eq!(hunters[0].purse(), 50);
}

#[test]
fn a_path_that_names_nothing_is_404_whatever_is_sent() {
    let guild = Guild::new();

    for path in ["/quests/external:none", "/quests/external:", "/items/external:%00", "/webhooks/external:x"] {
        guild.master.patch(path, json!({"unknown": 1})).expect_problem(404, "not_found");
    }
}

#[test]
fn a_body_names_hunters_items_and_quests() {
    let guild = Guild::new();
    let aria = guild.hunter_with(json!({"external_id": "aria", "other_external_ids": ["steam:1"], "power": 50}));
    let bram = guild.hunter(50);
    let gem = guild.create("/items", json!({"name": "Gem", "external_id": "gem"}));
    let wolves = guild.simple_quest(merged(tasks(&[("wolf", 9)]), json!({"external_id": "wolves"})));
    aria.take(&wolves, Solo).expect_ok();
    let report =
        |hunters: Value| guild.master.post("/progress", json!({"hunter_ids": hunters, "key": "wolf", "amount": 2}));

    let reported = report(json!(["external:steam:1", bram.id])).expect_ok();
    let awarded =
        guild.master.post("/awards", award("external:aria", json!([{"item_id": "external:gem", "quantity": 3}])));

    assert_eq!(reported["items"][0]["tasks"][0]["done"], 2);
    assert_has(&awarded.expect_ok()["awards"][0], json!({"hunter_id": aria.id, "money_coppers": 5}));
    assert_has(&aria.list("/hunters/me/items")[0], json!({"item_id": gem.id, "quantity": 3}));
    let sequel = guild.simple_quest(json!({"requires": ["external:wolves"]}));
    assert_eq!(sequel.json["requires"], guild.simple_quest(json!({"requires": [wolves.id]})).json["requires"]);

    report(json!([bram.id, "external:nobody"])).expect_invalid(&["hunter_ids.1"]);
    report(json!(["aria"])).expect_invalid(&["hunter_ids.0"]);
    // One hunter under two names would be counted twice.
    report(json!(["external:aria", "external:steam:1"])).expect_invalid(&["hunter_ids"]);
    let unknown = award("external:gem", json!([{"item_id": "external:aria", "quantity": 1}]));
    guild.master.post("/awards", unknown).expect_invalid(&["awards.0.hunter_id", "awards.0.loot.0.item_id"]);
    let party = guild.create("/parties", json!({"name": "Owls", "member_ids": ["external:aria", bram.id]}));
    assert_eq!(ids(items(&party.json["members"])), [aria.id, bram.id]);
}

#[test]
fn a_body_does_not_tell_a_player_whose_an_external_id_is() {
    let guild = Guild::new();
    guild.allow_gifts();
    guild.hunter_with(json!({"external_id": "bram", "other_external_ids": ["steam:1"]}));
    let player = guild.hunter_owning(coppers(9));

    let answers = ["external:bram", "external:steam:1", "external:nobody"].map(|named| {
        let replies = [
            player.post("/hunters/me/gifts", json!({"to_hunter_id": named, "amount_coppers": 1})),
            player.post("/hunters/me/gifts", json!({"to_hunter_id": named, "amount_coppers": "bad"})),
            player.get(&format!("/quests?host_id={named}")),
        ];
        replies.map(|reply| reply.expect_problem(403, "forbidden")["detail"].clone())
    });

    assert!(answers.iter().all(|answer| *answer == answers[0]), "{answers:?}");
}

#[test]
fn a_retry_is_replayed_after_the_external_id_has_gone_or_moved() {
    let guild = Guild::new();
    let (aria, bram) = (guild.hunter_with(json!({"external_id": "player", "power": 50})), guild.hunter(50));
    let quest = guild.simple_quest(json!({"external_id": "rats"}));
    let send = || {
        let keyed = |client: &Client, key| client.with_header("Idempotency-Key", key);
        [
            keyed(&guild.master, 1).post("/awards", award("external:player", json!([]))),
            keyed(&guild.master, 2).post("/hunters/external:player/adjustments", adjustment(7)),
            keyed(&guild.master, 3).post("/hunters/external:player/hero", json!({"class": "mage"})),
            keyed(&aria, 4).post("/quests/external:rats/take", json!({"mode": "solo"})),
        ]
    };
    let first = send().map(|reply| reply.expect_ok());
    guild.master.patch(&quest.path, json!({"external_id": "mice"})).expect_ok();

    for (hunter, external_id) in [(&aria, Value::Null), (&bram, json!("player"))] {
        guild.master.patch(&hunter.path, json!({"external_id": external_id})).expect_ok();
        assert_eq!(send().map(|reply| reply.expect_ok()), first);
    }
    assert_eq!([aria.purse(), bram.purse()], [12, 0]);
}

#[test]
fn a_request_has_at_most_a_thousand_external_ids() {
    let guild = Guild::new();
    let rows: String = (0..1000).map(|number| format!("Item {number},{number}\n")).collect();
    crate::spreadsheet::import(&guild.master, "items", format!("name,external_id\n{rows}")).expect_ok();
    let loot = Vec::from_iter((0..1000).map(|number| json!({"item_id": format!("external:{number}"), "quantity": 1})));
    let awards = |last: Value| {
        let mut awards =
            Vec::from_iter(loot.chunks(10).zip(1..).map(|(loot, id)| json!({"hunter_id": id, "loot": loot})));
        awards.push(json!({"hunter_id": last}));
        guild.master.post("/awards", json!({"reason": "Boss", "awards": awards}))
    };

    awards(json!("bad")).expect_invalid(&["awards.100.hunter_id"]);
    assert!(awards(json!("external:aria")).text().contains("limit of 1000"));
}
