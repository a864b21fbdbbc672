//! Gifts and spendings.

use super::*;

#[test]
fn a_gift_moves_money_items_and_worn_gear_and_only_its_two_hunters_see_the_event() {
    let guild = Guild::new();
    let rope = guild.item();
    let (aria, bram, outsider) = (guild.hunter_owning(bundle(100, &rope, 5)), guild.hunter(50), guild.hunter(50));
    let mail = guild.create(&aria.at("gear"), json!({"slot": "torso", "name": "Mail", "defense": 4}));
    aria.put(&aria.at("loadout/torso"), json!({"gear_id": mail.id})).expect_ok();
    let gift = merged(bundle(30, &rope, 2), json!({"gear_ids": [mail.id], "memo": "For the ferry"}));
    aria.gift(&bram, gift.clone()).expect_problem(409, "not_in_rulebook");
    guild.allow_gifts();

    assert_eq!(aria.gift(&bram, gift.clone()).expect_ok(), aria.read(&aria.path));

    assert_eq!([aria.wealth(&rope), bram.wealth(&rope)], [(70, 3), (30, 2)]);
    assert_eq!([aria.list(&aria.at("gear")), bram.list(&bram.at("gear"))], [vec![], vec![mail.json]]);
    for (hunter, other, amount, balance) in [(&aria, &bram, -30, 70), (&bram, &aria, 30, 30)] {
        assert!(hunter.read(&hunter.at("loadout"))["upper_body"]["torso"].is_null());
        let entry = json!({"kind": "gift", "amount_coppers": amount, "balance_coppers": balance, "by": aria.name,
            "memo": "For the ferry", "other": {"kind": "hunter", "id": other.id, "name": other.name}});
        assert_has(&hunter.list(&hunter.at("ledger"))[0], entry);
        assert_has(&hunter.list(&hunter.at("items/history"))[0], json!({"kind": "gift", "quantity": amount / 15}));
        let told = merged(gift.clone(), json!({"from_id": aria.id, "to_id": bram.id, "gear_names": ["Mail"]}));
        assert_has(&event_data(hunter, "gift.given"), json!([told]));
    }
    assert_eq!(event_data(&outsider, "gift.given"), json!([]));
    let transfer = json!({"amount_coppers": 30, "from": {"id": aria.id}, "to": {"id": bram.id}});
    assert_has(&json!(guild.master.list("/ledger?kind=gift")), json!([transfer]));
    assert_eq!(column(&aria.list("/leaderboard"), "earned_coppers"), [0; 3]);
    guild.assert_balanced();
}

#[test]
fn a_refused_gift_moves_nothing() {
    let guild = Guild::new();
    guild.allow_gifts();
    let (rope, medal, rivals) =
        (guild.item(), guild.create("/items", json!({"name": "Medal", "tradable": false})), guild.other_guild());
    let (aria, bram) = (guild.hunter_owning(bundle(10, &rope, 2)), guild.hunter(50));
    guild.master.award(&[(&aria, bundle(0, &medal, 1))], false).expect_ok();
    let cap = guild.create(&bram.at("gear"), json!({"slot": "head", "name": "Cap", "defense": 1}));

    for (gift, code) in [
        (bundle(11, &rope, 2), "insufficient_funds"),
        (bundle(10, &rope, 3), "not_enough_items"),
        (bundle(10, &medal, 1), "not_tradable"),
        (json!({"amount_coppers": 10, "gear_ids": [cap.id]}), "gear_not_owned"),
    ] {
        aria.gift(&bram, gift).expect_problem(409, code);
    }
    for (to, gift, field) in [
        (&aria, coppers(1), "to_hunter_id"),
        (&rivals.hunter(50), coppers(1), "to_hunter_id"),
        (&bram, json!({}), "amount_coppers"),
        (&bram, coppers(0), "amount_coppers"),
        (&bram, coppers(-1), "amount_coppers"),
        (&bram, bundle(1, &rope, 0), "loot.0.quantity"),
        (&bram, bundle(1, &rivals.item(), 1), "loot.0.item_id"),
        (&bram, json!({"loot": [loot(&rope, 1)[0], loot(&rope, 1)[0]]}), "loot"),
        (&bram, json!({"gear_ids": [cap.id, cap.id]}), "gear_ids"),
    ] {
        aria.gift(to, gift).expect_invalid(&[field]);
    }

    aria.gift(&bram, bundle(10, &rope, 2)).expect_ok();
    assert_eq!([aria.wealth(&rope), bram.wealth(&rope)], [(0, 0), (10, 2)]);
}

#[test]
fn a_spending_leaves_the_guild_even_where_gifts_are_not_allowed() {
    let guild = Guild::new();
    let scroll = guild.create("/items", json!({"name": "Scroll", "tradable": false}));
    let (aria, outsider) = (guild.hunter_owning(bundle(10, &scroll, 2)), guild.hunter(50));
    aria.spend(bundle(11, &scroll, 1)).expect_problem(409, "insufficient_funds");
    aria.spend(bundle(1, &scroll, 3)).expect_problem(409, "not_enough_items");
    aria.spend(json!({})).expect_invalid(&["amount_coppers"]);
    aria.post(&aria.at("spendings"), coppers(1)).expect_invalid(&["memo"]);

    assert_eq!(aria.spend(bundle(4, &scroll, 1)).expect_ok(), aria.read(&aria.path));

    assert_eq!((aria.wealth(&scroll), guild.treasury()), ((6, 1), 0));
    assert_has(
        &guild.master.list("/ledger")[0],
        json!({"kind": "spending", "amount_coppers": 4, "to": {"kind": "world"}}),
    );
    let told = merged(bundle(4, &scroll, 1), json!({"hunter_id": aria.id, "memo": "At the inn"}));
    assert_has(&event_data(&aria, "spending.made"), json!([told]));
    assert_eq!(event_data(&outsider, "spending.made"), json!([]));
    guild.assert_balanced();
}
