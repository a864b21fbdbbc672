//! The item list, and items in the shop.

use super::audit::busy_guild;
use super::*;

#[test]
fn an_item_is_made_found_changed_and_deleted() {
    let guild = Guild::new();
    let (master, aria) = (&guild.master, guild.hunter(50));
    let fields = json!({"name": "Élan Scroll", "description": "Read once", "external_id": "s", "metadata": {"a": 1}});
    let (scroll, rope) = (guild.create("/items", fields.clone()), guild.item());
    assert_eq!(
        aria.read(&scroll.path),
        merged(fields, json!({"id": scroll.id, "tradable": true, "currency": false, "description_blocks": null}))
    );
    for query in ["q=ELAN", "external_id=s"] {
        assert_eq!(ids(&aria.list(&format!("/items?{query}"))), [scroll.id], "{query}");
    }

    master.post("/items", json!({"name": "éLAN scroll"})).expect_problem(409, "name_taken");
    master.patch(&rope.path, json!({"name": "ÉLAN SCROLL"})).expect_problem(409, "name_taken");
    master.patch(&rope.path, json!({"external_id": "s"})).expect_problem(409, "external_id_taken");
    guild.other_guild().create("/items", json!({"name": "Élan Scroll", "external_id": "s"}));

    let (seen, change) =
        (master.with_header("If-Match", master.etag(&scroll.path)), json!({"tradable": false, "description": null}));
    assert_eq!(seen.patch(&scroll.path, change.clone()).expect_ok(), merged(scroll.json.clone(), change));
    seen.delete(&scroll.path).expect_problem(412, "precondition_failed");
    master.delete(&scroll.path).expect_status(204);
    assert_eq!(ids(&aria.list("/items")), [rope.id]);
    for event in ["item.updated", "item.deleted"] {
        assert_eq!(event_data(&aria, event), json!([{"item_id": scroll.id, "item_name": "Élan Scroll"}]));
    }
}

#[test]
fn an_item_that_is_sold_or_owned_stays_and_its_history_outlives_it() {
    let guild = Guild::new();
    let (rope, aria) = (guild.item(), guild.hunter_owning(coppers(25)));
    let (name, ware) = (&rope.json["name"], json!({"kind": "item", "item_id": rope.id}));
    let listing = guild.create("/shop/items", json!({"ware": ware, "price_coppers": 10}));
    assert_eq!(aria.read(&listing.path)["ware"], merged(ware, json!({"name": name})));
    guild.master.delete(&rope.path).expect_problem(409, "item_in_use");

    for (left, owned) in [(15, 1), (5, 2)] {
        let lot = json!({"item_id": rope.id, "name": name, "quantity": owned});
        let receipt = aria.post_empty(&listing.at("buy")).expect_ok();
        assert_has(&receipt, json!({"money_coppers": left, "hero": null, "gear": null, "item": lot}));
        assert_eq!(aria.list(&aria.at("items")), [lot]);
    }
    aria.post_empty(&listing.at("buy")).expect_problem(409, "insufficient_funds");
    guild.master.delete(&listing.path).expect_ok();
    guild.master.delete(&rope.path).expect_problem(409, "item_in_use");
    aria.spend(json!({"loot": loot(&rope, 2)})).expect_ok();
    assert!(aria.list(&aria.at("items")).is_empty());
    guild.master.delete(&rope.path).expect_ok();

    let history = json!([
        {"kind": "spending", "item_id": rope.id, "name": name, "quantity": -2, "quantity_after": 0, "memo": "At the inn", "quest_id": null},
        {"kind": "purchase", "quantity": 1, "quantity_after": 2},
        {"kind": "purchase", "quantity": 1, "quantity_after": 1},
    ]);
    assert_has(&json!(aria.list(&aria.at("items/history"))), history);
    assert_eq!(guild.treasury(), 20);
    guild.assert_balanced();
}

#[test]
fn the_shop_sells_no_foreign_item_and_none_beyond_the_limit() {
    let guild = Guild::new();
    let (rope, foreign) = (guild.item(), guild.other_guild().item());
    let aria = guild.hunter_owning(bundle(20, &rope, MAX_OF_AN_ITEM - 1));
    let terms = |item: &Resource| json!({"ware": {"kind": "item", "item_id": item.id}, "price_coppers": 10});
    guild.master.post("/shop/items", terms(&foreign)).expect_invalid(&["ware.item_id"]);
    let listing = guild.create("/shop/items", terms(&rope));

    aria.post_empty(&listing.at("buy")).expect_ok();
    aria.post_empty(&listing.at("buy")).expect_problem(409, "balance_limit");

    assert_eq!(aria.wealth(&rope), (10, MAX_OF_AN_ITEM));
}

#[test]
fn a_deleted_hunters_items_and_offers_go_with_them() {
    let (guild, rope, [aria, bram]) = busy_guild();
    bram.offer_trade(&aria, bundle(0, &rope, 1), coppers(1));
    aria.spend(bundle(0, &rope, 3)).expect_ok();

    guild.master.delete(&bram.path).expect_ok();

    guild.master.delete(&rope.path).expect_ok();
    assert!(aria.list("/offers").is_empty() && aria.list("/leaderboard?period=month").is_empty());
    assert_eq!(aria.list(&aria.at("ledger"))[1]["other"]["name"], bram.name);
    assert_eq!(guild.treasury(), 73);
    guild.assert_balanced();
}
