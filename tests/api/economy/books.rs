//! The ledger's filters, the audit and backups, once things change hands.

use super::*;
use crate::operate::backup::{back_up, guild_contents, restored};

/// Five transfers, of 100, 50, 30, 7 and 4 coppers in that order.
fn busy_guild() -> (TestGuild, Resource, [Hunter; 2]) {
    let guild = playing("tabletop");
    let rope = guild.item();
    let (aria, bram) =
        (guild.hunter_owning(bundle(100, &rope, 5)), guild.hunter_with(json!({"power": 1, "external_id": "b"})));
    guild.master.award(&[(&bram, coppers(50))], true).expect_ok();
    aria.gift(&bram, bundle(30, &rope, 2)).expect_ok();
    bram.gift(&aria, coppers(7)).expect_ok();
    aria.spend(coppers(4)).expect_ok();
    (guild, rope, [aria, bram])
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

#[test]
fn the_audit_names_the_hunter_whose_items_or_gifts_do_not_add_up() {
    let (guild, _, [_, bram]) = busy_guild();
    let (mut session, who) = (guild.database.connect(), format!("{} (hunter {})", bram.name, bram.id));

    for (table, field, code) in [("holdings", "quantity", "item_mismatch"), ("purses", "balance", "balance_mismatch")] {
        guild.assert_balanced();
        session.execute(&format!("UPDATE {table} SET {field} = {field} + 1 WHERE hunter_id = {}", bram.id));
        let audit = guild.master.read("/ledger/audit");
        assert_has(&audit, json!({"balanced": false, "problems": [{"code": code}]}));
        assert_says(&audit["problems"][0]["detail"], &[&who], &[]);
        session.execute(&format!("UPDATE {table} SET {field} = {field} - 1 WHERE hunter_id = {}", bram.id));
    }
    for sql in ["UPDATE item_history SET quantity = 9", "DELETE FROM item_history", "TRUNCATE item_history"] {
        assert!(session.try_execute(sql).expect_err(sql).to_string().contains("append-only"), "{sql}");
    }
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

#[test]
fn a_restored_guild_has_its_items_standings_and_open_trades() {
    let (guild, rope, [aria, bram]) = busy_guild();
    guild.create("/shop/items", json!({"ware": {"kind": "item", "item_id": rope.id}, "price_coppers": 1}));
    let offer = aria.offer_trade(&bram, bundle(0, &rope, 3), coppers(73));
    let lists = ["/items".into(), "/leaderboard?period=month".into(), bram.at("items"), bram.at("items/history")];
    let contents = |guild: &Guild| (guild_contents(guild), lists.each_ref().map(|list| guild.master.list(list)));
    // Reading the feed numbers its events. One that a backup finds unnumbered gets another cursor in the copy.
    let original = contents(&guild);

    let (server, _database) = restored(&back_up(&guild.database));

    let copy = Guild::first_of(&server);
    assert_eq!(contents(&copy), original);
    let bram = copy.sign_in(bram.id);
    bram.accept(&offer).expect_ok();
    assert_eq!(bram.wealth(&rope), (0, 5));
    assert!(copy.item().id > rope.id);
    copy.assert_balanced();
}
