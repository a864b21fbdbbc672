//! Wherever an event names a hunter or a party it has their external id, and a hunter's is only for readers with `read`.

use std::collections::BTreeSet;

use crate::support::*;

/// Each hunter and party here has an external id made from its name.
fn named(name: &str, fields: Value) -> Value {
    merged(json!({"name": name, "external_id": format!("{name}-chat")}), fields)
}

/// Asserts that every such name in `value` has its external id in the same object.
fn assert_identified(value: &Value, event: &Value) {
    let Some(fields) = value.as_object() else {
        return value.as_array().into_iter().flatten().for_each(|item| assert_identified(item, event));
    };
    let flat = |field: &Value| field.as_array().cloned().unwrap_or_else(|| vec![field.clone()]);
    let own: Vec<_> = fields.values().flat_map(flat).collect();
    for name in ["Aria", "Bram", "Olga", "Owls"] {
        assert!(!own.contains(&json!(name)) || own.contains(&json!(format!("{name}-chat"))), "{name} in {event}");
    }
    fields.values().for_each(|field| assert_identified(field, event));
}

#[test]
fn every_mention_has_its_external_id_and_only_read_shows_a_hunters() {
    let guild = TestGuild::new();
    let master = &guild.master;
    guild.allow_gifts();
    let [aria, bram] = ["Aria", "Bram"].map(|name| guild.hunter_with(named(name, json!({}))));
    let olga = guild.appoint(&guild.hunter_with(named("Olga", json!({"password": HUNTER_PASSWORD}))), &["act"]);
    let (seen_before, mut streams) = (aria.list("/events").len(), [master, &*aria].map(Client::stream));

    let party = guild.create("/parties", named("Owls", json!({"member_ids": [aria.id, bram.id]})));
    aria.post("/hunters/me/hero", json!({"class": "warrior"})).expect_ok();
    master.patch(&aria.at("hero"), json!({"experience": 1000})).expect_ok();
    olga.acting_as(&aria).complete(&guild.quest(Rank::B), Party);
    aria.complete(&guild.quest(Rank::C), Solo);
    guild.adjust(&aria, 5).expect_ok();
    master.award(&[(&aria, coppers(5))], false).expect_ok();
    aria.gift(&bram, coppers(1)).expect_ok();
    aria.spend(coppers(1)).expect_ok();
    bram.accept(&aria.offer_trade(&bram, coppers(1), coppers(2))).expect_ok();
    guild.create(&aria.at("gear"), json!({"slot": "head", "name": "Cap", "defense": 1}));
    let ware = guild.create("/shop/items", json!({"ware": {"kind": "potion", "size": "small"}, "price_coppers": 1}));
    aria.post_empty(&ware.at("buy")).expect_ok();
    master.invite(json!({"hunter_id": bram.id}));
    master.delete(&party.path).expect_ok();
    master.delete(&bram.path).expect_ok();
    master.patch("/guild", json!({"name": "The end"})).expect_ok();

    let (all, hers) = (master.list("/events"), aria.list("/events"));
    all.iter().for_each(|event| assert_identified(event, event));
    let mentioning = all.iter().filter(|event| event["data"].to_string().contains("-chat"));
    let families: BTreeSet<_> = mentioning.filter_map(|event| Some(text(&event["type"]).split_once('.')?.0)).collect();
    let expected = "award gear gift hero hunter invitation money offer party quest shop spending";
    assert_eq!(Vec::from_iter(families).join(" "), expected);
    assert_says(&json!(json!(hers).to_string()), &["Owls-chat"], &["Aria-chat", "Bram-chat", "Olga-chat"]);
    assert!(all.ends_with(&streams[0].until("guild.updated")));
    assert_eq!(streams[1].until("guild.updated"), hers[seen_before..]);
}
