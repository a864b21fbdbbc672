//! Renown, and the power that it brings.

use super::*;

fn power_and_renown(hunter: &Value) -> Value {
    json!([hunter["power"], hunter["renown"], hunter["next_power_at"]])
}

#[test]
fn a_quest_gives_each_participant_its_whole_renown_and_their_power_follows() {
    let guild = Guild::with_preset("tabletop");
    let (party, [aria, bram]) = guild.party_of_new([3, 5]);
    let harder = unreviewed_quest(&guild, "tier2", json!({}));
    let quest = guild.custom_quest("tier1", json!({"renown": 5600, "reward_coppers": 101}));
    assert_eq!([&quest.json["renown"], &harder.json["renown"]], [5600, 0]);
    assert_eq!(aria.read(&party.path)["rank"], "tier1");
    assert_eq!(aria.complete(&quest, Party)["payouts"], json!([]));
    assert_eq!(power_and_renown(&aria.read(&aria.path)), json!([3, 900, 2700]));

    let settled = guild.master.post_empty(&quest.at("approve")).expect_ok();

    let payout =
        |hunter: &Hunter| json!({"hunter_id": hunter.id, "amount_coppers": 50, "renown": 5600, "experience": 0});
    assert_has(&settled["payouts"], json!([payout(&aria), payout(&bram)]));
    assert_eq!(power_and_renown(&aria.read(&aria.path)), json!([5, 6500, 14_000]));
    assert_eq!(power_and_renown(&bram.read(&bram.path)), json!([5, 12_100, 14_000]));
    assert_has(&json!(guild.events("hunter.grew")), json!([{"data": {"hunter_id": aria.id, "power": 5}}]));
    assert!(aria.list("/events").iter().any(|event| event["type"] == "hunter.grew"));
    assert_eq!(ids(&guild.master.list("/hunters?rank=tier2")), [aria.id, bram.id]);
    assert_has(&aria.read(&party.path), json!({"rank": "tier2", "power": 10}));
    assert_eq!(ids(&bram.list("/recommendations/party")), [harder.id]);

    let most = 1_000_000_000_000_i64;
    aria.complete(&unreviewed_quest(&guild, "tier1", json!({"renown": most})), Solo);
    assert_eq!(power_and_renown(&aria.read(&aria.path)), json!([20, most, null]));
    for renown in [-1, most + 1] {
        guild.master.patch(&harder.path, json!({"renown": renown})).expect_invalid(&["renown"]);
        guild.master.patch(&aria.path, json!({"renown": renown})).expect_invalid(&["renown"]);
    }
}

#[test]
fn setting_power_or_renown_moves_the_other_to_the_nearest_value_that_agrees() {
    let guild = Guild::with_preset("tabletop");
    let aria = guild.hunter(3);

    for (change, expected) in [
        (json!({"renown": 2699}), json!([3, 2699, 2700])),
        (json!({"renown": 2700}), json!([4, 2700, 6500])),
        (json!({"power": 2}), json!([2, 899, 900])),
        (json!({"power": 5}), json!([5, 6500, 14_000])),
        (json!({"power": 5, "renown": 14_000}), json!([6, 14_000, 23_000])),
        (json!({"power": 7, "renown": 14_000}), json!([7, 23_000, 34_000])),
        (json!({"power": 2, "renown": 500}), json!([2, 500, 900])),
        (json!({"power": 2}), json!([2, 500, 900])),
        (json!({"power": 20}), json!([20, 355_000, null])),
        (json!({"renown": 0}), json!([1, 0, 300])),
    ] {
        assert_eq!(power_and_renown(&guild.master.patch(&aria.path, change.clone()).expect_ok()), expected, "{change}");
    }
    guild.master.patch(&aria.path, json!({"power": 3, "renown": 899})).expect_problem(422, "validation_failed");

    let enrol = |fields| guild.master.post("/hunters", merged(json!({"username": "new", "name": "New"}), fields));
    for fields in [json!({}), json!({"power": 0}), json!({"power": 21}), json!({"power": 3, "renown": 899})] {
        enrol(fields).expect_problem(422, "validation_failed");
    }
    assert_eq!(power_and_renown(&enrol(json!({"renown": 1000})).expect_ok()), json!([3, 1000, 2700]));
}

#[test]
fn a_new_table_keeps_renown_and_power_follows_it_there_and_back() {
    let guild = Guild::with_preset("tabletop");
    let (aria, _) = (guild.hunter_with(json!({"power": 4, "renown": 6400})), guild.hunter(1));
    let easier = json!({"renown_for_power.1": 600, "renown_for_power.2": 1200, "renown_for_power.3": 3000});
    let changed = |before, after| {
        json!({"hunters_changed": 1, "hunters_reranked": 1, "purses_read_differently": false,
            "changed_hunters": [{"id": aria.id, "name": aria.name, "power_before": before, "power_after": after}]})
    };

    let preview = dry_run(&guild, guild.rulebook_with(easier.clone())).expect_ok();
    assert_eq!(power_and_renown(&aria.read(&aria.path)), json!([4, 6400, 6500]));
    assert_eq!(guild.change_rules(easier).expect_ok(), preview);
    assert_eq!(power_and_renown(&aria.read(&aria.path)), json!([5, 6400, 14_000]));
    assert_has(&preview, changed(4, 5));
    assert_eq!(ids(&guild.master.list("/hunters?rank=tier2")), [aria.id]);

    assert_has(&guild.master.put(RULEBOOK, preset(&guild.master, "tabletop")).expect_ok(), changed(5, 4));
    assert_eq!(power_and_renown(&aria.read(&aria.path)), json!([4, 6400, 6500]));
}

#[test]
fn a_partys_members_are_judged_by_the_power_that_they_would_have() {
    let guild = Guild::with_preset("tabletop");
    let (party, _) = guild.party_of_new([5, 6]);
    let needing_tier2 =
        |renown| guild.rulebook_with(json!({"party.min_member_rank": "tier2", "renown_for_power.3": renown}));

    dry_run(&guild, needing_tier2(6500)).expect_ok();
    let conflict = dry_run(&guild, needing_tier2(6501)).expect_problem(409, "rulebook_conflict");
    assert_has(&conflict["errors"], json!([{"kind": "party", "id": party.id}]));
}

#[test]
fn a_dry_run_says_whether_purses_will_read_differently() {
    let guild = Guild::with_preset("tabletop");
    for (changes, differently) in [
        (json!({"currency.1.coppers": 200}), true),
        (json!({"currency.1.plural": "crowns"}), true),
        (json!({"currency.0.shown": true}), true),
        (json!({"currency.0.coppers": 2000, "currency.1.symbols": []}), false),
    ] {
        assert_eq!(dry_run(&guild, guild.rulebook_with(changes)).expect_ok()["purses_read_differently"], differently);
    }
}

#[test]
fn renown_gives_no_power_until_the_guild_adopts_a_table_and_then_no_power_falls() {
    let guild = Guild::new();
    let hunters = [(22, 0), (22, 15), (22, 900), (100, 5000)]
        .map(|(power, renown)| guild.hunter_with(json!({"power": power, "renown": renown})));
    let progress_of_all = || hunters.each_ref().map(|hunter| power_and_renown(&hunter.read(&hunter.path)));
    hunters[3].complete(&guild.quest_with(Rank::C, json!({"renown": 7})), Solo);
    assert_eq!(json!(progress_of_all()), json!([[22, 0, null], [22, 15, null], [22, 900, null], [100, 5007, null]]));
    let (follows, own) = (guild.quest(Rank::C), guild.quest_with(Rank::C, json!({"renown": 0})));

    let table: Vec<_> = (1..=79).map(|step| step * 10).collect();
    guild.change_rules(json!({"renown_for_power": table, "ranks.0.renown": 3})).expect_ok();

    assert_eq!(json!(progress_of_all()), json!([[22, 10, 20], [22, 15, 20], [100, 900, null], [100, 5007, null]]));
    assert_eq!([&follows, &own].map(|quest| guild.master.read(&quest.path)["renown"].clone()), [3, 0]);
    assert_eq!(guild.master.patch(&own.path, json!({"renown": null})).expect_ok()["renown"], 3);
}
