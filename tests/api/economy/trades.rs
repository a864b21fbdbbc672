//! Trades, and what they keep private.

use super::*;

#[test]
fn accepting_a_trade_swaps_both_sides_once() {
    let guild = Guild::new();
    guild.allow_gifts();
    let rope = guild.item();
    let (aria, bram) = (guild.hunter_owning(bundle(10, &rope, 5)), guild.hunter_owning(coppers(100)));
    let (outsider, cap) =
        (guild.hunter(50), guild.create(&bram.at("gear"), json!({"slot": "head", "name": "Cap", "defense": 1})));
    let (give, want) = (bundle(3, &rope, 2), json!({"amount_coppers": 40, "gear_ids": [cap.id]}));
    let offer = aria.offer_trade(&bram, give.clone(), want.clone());
    let terms = json!({"kind": "trade", "party_name": null, "give": give, "want": want});
    assert_has(&bram.read(&offer.path), terms.clone());
    assert_eq!(offer.json["want"]["gear_names"], json!([]));
    assert_eq!(aria.wealth(&rope), (10, 5));
    outsider.accept(&offer).expect_problem(404, "not_found");
    assert!(!aria.accept(&offer).is_ok());

    assert_eq!(bram.accept(&offer).expect_ok(), bram.read(&bram.path));

    bram.accept(&offer).expect_problem(404, "not_found");
    assert_eq!([aria.wealth(&rope), bram.wealth(&rope)], [(47, 3), (63, 2)]);
    assert_eq!(ids(&aria.list(&aria.at("gear"))), [cap.id]);
    assert_eq!(column(&guild.master.list("/ledger?kind=trade"), "amount_coppers"), [40, 3]);
    for hunter in [&aria, &bram] {
        assert_has(&event_data(hunter, "offer.accepted"), json!([terms]));
    }
    assert_eq!(event_data(&outsider, "offer.accepted"), json!([]));
    guild.assert_balanced();
}

#[test]
fn no_refusal_tells_one_hunter_what_the_other_owns() {
    let guild = Guild::with_preset("tabletop");
    let rope = guild.item();
    let (aria, bram) = (guild.hunter_owning(bundle(777, &rope, 55)), guild.hunter_owning(coppers(5)));
    let beyond_her_means = json!({"kind": "trade", "to_hunter_id": bram.id, "give": coppers(778), "want": coppers(1)});
    aria.post("/offers", beyond_her_means).expect_problem(409, "insufficient_funds");
    for (want, code) in [(coppers(6), "insufficient_funds"), (bundle(1, &rope, 1), "not_enough_items")] {
        bram.accept(&aria.offer_trade(&bram, bundle(9, &rope, 9), want)).expect_problem(409, code);
    }
    let offers = [coppers(777), bundle(0, &rope, 55)].map(|give| aria.offer_trade(&bram, give, coppers(5)));
    aria.spend(bundle(1, &rope, 1)).expect_ok();

    let [of_money, of_rope] =
        offers.each_ref().map(|offer| bram.accept(offer).expect_problem(409, "offer_not_covered"));

    assert_eq!(of_money["detail"], of_rope["detail"]);
    assert_eq!([aria.wealth(&rope), bram.wealth(&rope)], [(776, 54), (5, 0)]);
    guild.adjust(&aria, 1).expect_ok();
    bram.accept(&offers[0]).expect_ok();
}

#[test]
fn a_trade_is_checked_against_the_rules_when_it_is_accepted() {
    let guild = Guild::with_preset("tabletop");
    let rope = guild.item();
    let [aria, bram] = [(); 2].map(|()| guild.hunter_owning(bundle(5, &rope, 5)));
    let terms = json!({"kind": "trade", "to_hunter_id": bram.id, "give": coppers(1), "want": bundle(0, &rope, 1)});
    for (change, field) in [
        (json!({"want": null}), "want"),
        (json!({"give": {}}), "give.amount_coppers"),
        (json!({"party_name": "Owls"}), "party_name"),
        (json!({"to_hunter_id": aria.id}), "to_hunter_id"),
    ] {
        aria.post("/offers", merged(terms.clone(), change)).expect_invalid(&[field]);
    }
    let offer = aria.make("/offers", terms.clone());
    let expect_refused = |code| {
        aria.post("/offers", terms.clone()).expect_problem(409, code);
        bram.accept(&offer).expect_problem(409, code);
    };

    guild.master.patch(&rope.path, json!({"tradable": false})).expect_ok();
    expect_refused("not_tradable");
    guild.change_rules(json!({"gifts": false})).expect_ok();
    aria.post("/offers", terms.clone()).expect_problem(409, "not_in_rulebook");
    assert!(!bram.accept(&offer).is_ok());
    assert_eq!([aria.wealth(&rope), bram.wealth(&rope)], [(5, 5); 2]);
}

#[test]
fn a_trade_closes_when_what_it_names_is_deleted() {
    let guild = Guild::new();
    guild.allow_gifts();
    let (aria, bram, rope, torch) = (guild.hunter_owning(coppers(5)), guild.hunter(50), guild.item(), guild.item());
    let boots = guild.create(&aria.at("gear"), json!({"slot": "foot", "name": "Boots", "defense": 1}));
    let [_, kept] = [&rope, &torch].map(|item| aria.offer_trade(&bram, coppers(5), json!({"loot": loot(item, 1)})));
    aria.offer_trade(&bram, json!({"gear_ids": [boots.id]}), coppers(1));

    guild.master.delete(&rope.path).expect_ok();
    guild.master.delete(&boots.path).expect_ok();

    assert_eq!(ids(&bram.list("/offers")), [kept.id]);
}
