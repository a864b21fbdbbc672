//! Awards, and the corrections that negative ones are.

use super::*;

#[test]
fn an_award_gives_money_renown_and_items_to_several_and_tells_each_their_own() {
    let guild = Guild::with_preset("tabletop");
    let (rope, [aria, bram, outsider]) = (guild.item(), [1; 3].map(|level| guild.hunter(level)));
    let haul = merged(bundle(500, &rope, 3), json!({"renown": 900}));

    let awarded = guild.master.award(&[(&bram, coppers(7)), (&aria, haul.clone())], true).expect_ok();

    let after = json!([
        {"hunter_id": bram.id, "money_coppers": 7, "renown": 0, "power": 1},
        {"hunter_id": aria.id, "money_coppers": 500, "renown": 900, "power": 3},
    ]);
    assert_has(&awarded["awards"], after);
    assert_eq!([aria.wealth(&rope), bram.wealth(&rope)], [(500, 3), (7, 0)]);
    let told = merged(haul, json!({"hunter_id": aria.id, "reason": "Session 12", "earned": true}));
    assert_has(&event_data(&aria, "award.given"), json!([told]));
    assert_has(&event_data(&aria, "hunter.grew"), json!([{"hunter_id": aria.id, "power": 3}]));
    assert_eq!(event_data(&outsider, "award.given"), json!([]));
    let by = &guild.master.read("/guild")["master"]["name"];
    let entry = json!({"kind": "award", "amount_coppers": 500, "memo": "Session 12", "other": null, "by": by});
    assert_has(&json!(aria.list(&aria.at("ledger"))), json!([entry]));

    guild.master.award(&[(&aria, merged(bundle(-500, &rope, -3), json!({"renown": -900})))], true).expect_ok();
    assert_has(&aria.read(&aria.path), json!({"money_coppers": 0, "renown": 0, "power": 1}));
    assert_eq!(aria.wealth(&rope), (0, 0));
    guild.assert_balanced();
}

#[test]
fn an_award_that_fails_for_one_hunter_is_refused_whole_and_names_them() {
    let guild = Guild::with_preset("tabletop");
    let (rope, aria) = (guild.item(), guild.hunter(1));
    let bram = guild.hunter_owning(merged(bundle(10, &rope, 2), json!({"renown": 5})));
    let (_, [veteran, _]) = guild.party_of_new([5, 5]);
    guild.change_rules(json!({"party.min_member_rank": "tier2"})).expect_ok();
    let before = guild.master.list("/events");

    for (hunter, award, code) in [
        (&bram, coppers(-11), "insufficient_funds"),
        (&bram, json!({"renown": -6}), "not_enough_renown"),
        (&bram, bundle(1, &rope, -3), "not_enough_items"),
        (&bram, bundle(1, &rope, MAX_OF_AN_ITEM - 1), "balance_limit"),
        (&veteran, json!({"renown": -1}), "hunter_in_party"),
    ] {
        let reply = guild.master.award(&[(&aria, bundle(5, &rope, 1)), (hunter, award)], true);
        assert_says(&reply.expect_problem(409, code)["detail"], &[&hunter.name], &[]);
    }

    assert_eq!([aria.wealth(&rope), bram.wealth(&rope)], [(0, 0), (10, 2)]);
    assert_eq!(guild.master.list("/events"), before);
}

#[test]
fn an_earned_total_stops_at_zero_and_carries_no_debt() {
    let guild = Guild::new();
    let aria = guild.hunter_owning(coppers(1000));

    for (amount, earned, total) in
        [(100, true, 100), (-40, false, 100), (-40, true, 60), (-500, true, 0), (30, true, 30)]
    {
        guild.master.award(&[(&aria, coppers(amount))], earned).expect_ok();

        assert_eq!(column(&aria.list("/leaderboard"), "earned_coppers"), [total]);
        let this_month = Vec::from_iter((total > 0).then_some(total));
        assert_eq!(column(&aria.list("/leaderboard?period=month"), "earned_coppers"), this_month);
        guild.assert_balanced();
    }
}

#[test]
fn an_officer_awards_neither_themselves_nor_their_character() {
    let guild = Guild::new();
    let (officer, aria) = (guild.officer(&["rewards"]), guild.hunter(50));

    for own in [&officer, &guild.character_of(&officer)] {
        officer.award(&[(&aria, coppers(5)), (own, coppers(5))], false).expect_problem(403, "own_affair");
    }
    officer.award(&[(&aria, coppers(7))], false).expect_ok();

    assert_has(&json!(guild.master.list("/ledger")), json!([{"amount_coppers": 7, "by": officer.name}]));
}

#[test]
fn a_bad_award_names_its_field() {
    let guild = Guild::new();
    let (rope, aria, rivals) = (guild.item(), guild.hunter(50), guild.other_guild());
    let stranger = rivals.hunter(50);

    for (awards, field) in [
        (vec![], "awards"),
        (vec![(&aria, coppers(1)), (&aria, coppers(2))], "awards.1.hunter_id"),
        (vec![(&aria, coppers(1)), (&stranger, coppers(2))], "awards.1.hunter_id"),
        (vec![(&aria, bundle(1, &rope, 0))], "awards.0.loot.0.quantity"),
        (vec![(&aria, bundle(1, &rivals.item(), 1))], "awards.0.loot.0.item_id"),
    ] {
        guild.master.award(&awards, false).expect_invalid(&[field]);
    }
    assert_eq!(aria.purse(), 0);
}

#[test]
fn one_request_awards_five_hundred_hunters_and_no_more() {
    let guild = Guild::new();
    let rows = Vec::from_iter((0..501).map(|number| format!("h{number},H,50\n"))).concat();
    crate::spreadsheet::import(&guild.master, "hunters", format!("username,name,power\n{rows}")).expect_ok();
    let (rope, hunters) = (guild.item(), ids(&guild.master.list("/hunters")));
    let awards = Vec::from_iter(hunters.iter().map(|id| merged(json!({"hunter_id": id}), bundle(3, &rope, 1))));
    let send = |awards: &[Value]| guild.master.post("/awards", json!({"reason": "Feast", "awards": awards}));

    send(&awards).expect_invalid(&["awards"]);
    assert_eq!(column(items(&send(&awards[1..]).expect_ok()["awards"]), "money_coppers"), [3; 500]);
    guild.assert_balanced();
}
