//! Adjustments and the ledgers.

use super::audit::busy_guild;
use super::*;

#[test]
fn a_hunters_ledger_shows_each_change_and_the_balance_after_it_newest_first() {
    let guild = Guild::new();
    let (aria, quest) = (guild.hunter(50), guild.quest(Rank::C));
    guild.adjust(&guild.hunter(50), 7).expect_ok();
    guild.adjust(&aria, 100).expect_ok();
    aria.complete(&quest, Solo);

    let fine = guild.master.post(&aria.at("adjustments"), json!({"amount_coppers": -30, "reason": "A broken door"}));

    let ledger = aria.walk("/hunters/me/ledger", 1);
    assert_eq!(ledger[0], fine.expect_status(200));
    let expected = json!([
        {"kind": "adjustment", "amount_coppers": -30, "balance_coppers": 120, "memo": "A broken door", "quest_id": null},
        {"kind": "reward", "amount_coppers": 50, "balance_coppers": 150, "quest_id": quest.id},
        {"kind": "adjustment", "amount_coppers": 100, "balance_coppers": 100},
    ]);
    assert_has(&json!(ledger), expected);
    assert_eq!(aria.purse(), 120);
}

#[test]
fn the_guilds_ledger_names_both_accounts_of_each_transfer() {
    let guild = Guild::new();
    let (party, [aria, _]) = guild.party_of_new([50, 50]);
    let quest = guild.quest_with(Rank::B, json!({"reward_coppers": 5001}));
    aria.complete(&quest, Party);
    guild.adjust(&aria, -500).expect_ok();
    guild.master.delete(&party.path).expect_ok();
    guild.master.delete(&aria.path).expect_ok();
    guild.master.post("/guild/adjustments", json!({"amount_coppers": 9, "reason": "A gift"})).expect_ok();

    let mut ledger = guild.master.walk("/ledger", 2);

    let mut payout = ledger.split_off(3);
    payout.sort_by_key(|transfer| int(&transfer["amount_coppers"]));
    let (world, treasury) = (json!({"kind": "world"}), json!({"kind": "treasury"}));
    let hunter = json!({"kind": "hunter", "id": aria.id, "name": aria.name});
    let expected = json!([
        {"kind": "adjustment", "amount_coppers": 9, "from": world, "to": treasury, "memo": "A gift"},
        {"kind": "forfeit", "amount_coppers": 2000, "from": hunter, "to": treasury},
        {"kind": "adjustment", "amount_coppers": 500, "from": hunter, "to": world},
    ]);
    assert_has(&json!(ledger), expected);
    let reward = json!({"kind": "reward", "amount_coppers": 2500, "from": world, "quest_id": quest.id});
    let remainder =
        json!({"kind": "remainder", "amount_coppers": 1, "from": world, "to": treasury, "quest_id": quest.id});
    assert_has(&json!(payout), json!([remainder, reward, reward]));
    assert_eq!(guild.treasury(), 2010);
    guild.assert_balanced();
}

#[test]
fn no_purse_and_no_treasury_goes_below_zero() {
    let guild = Guild::new();
    let aria = guild.hunter(50);

    for account in [aria.at("adjustments"), "/guild/adjustments".to_owned()] {
        let adjust = |amount: i64| guild.master.post(&account, json!({"amount_coppers": amount, "reason": "Dues"}));
        adjust(100).expect_ok();
        adjust(-101).expect_problem(409, "insufficient_funds");
        adjust(-100).expect_ok();
        for amount in [0, 1_000_000_000_001, -1_000_000_000_001] {
            adjust(amount).expect_invalid(&["amount_coppers"]);
        }
    }
    assert_eq!((aria.purse(), guild.treasury(), guild.master.list("/ledger").len()), (0, 0, 4));
}

#[test]
fn the_treasury_can_spend_all_that_came_in_from_many_sources() {
    let guild = Guild::new();
    for _ in 0..6 {
        let (_, [aria, _]) = guild.party_of_new([50, 50]);
        aria.complete(&guild.quest_with(Rank::B, json!({"reward_coppers": 5001})), Party);
    }

    guild.master.post("/guild/adjustments", json!({"amount_coppers": -6, "reason": "Candles"})).expect_ok();

    assert_eq!(guild.treasury(), 0);
    guild.assert_balanced();
}

#[test]
fn the_ledger_and_its_export_filter_alike() {
    let (guild, _, [aria, bram]) = busy_guild();
    let third = encoded(text(&guild.master.list("/ledger")[2]["created_at"]));

    for (query, amounts) in [
        (format!("hunter_id={}", aria.id), vec![4, 7, 30, 100]),
        ("hunter_id=external:b".into(), vec![7, 30, 50]),
        ("kind=gift".into(), vec![7, 30]),
        ("kind=trade".into(), vec![]),
        (format!("from={third}"), vec![4, 7, 30]),
        (format!("until={third}"), vec![50, 100]),
        (format!("hunter_id={}&kind=award&until={third}", bram.id), vec![50]),
    ] {
        let transfers = guild.master.walk(&format!("/ledger?{query}"), 1);
        assert_eq!(column(&transfers, "amount_coppers"), amounts, "{query}");
        let export = guild.master.get(&format!("/exports/ledger.csv?{query}"));
        export.expect_ok();
        let rows = csv::Reader::from_reader(&export.bytes[..]).into_records();
        let exported = Vec::from_iter(rows.map(|row| row.unwrap()[0].parse::<i64>().unwrap()));
        assert_eq!(exported, Vec::from_iter(ids(&transfers).into_iter().rev()), "{query}");
    }
    for list in ["/ledger", "/exports/ledger.csv"] {
        guild
            .master
            .get(&format!("{list}?kind=theft&from=monday&until=2026-01-01"))
            .expect_invalid(&["kind", "from", "until"]);
        guild.master.get(&format!("{list}?hunter_id=external:nobody")).expect_problem(404, "hunter_not_found");
    }
}
