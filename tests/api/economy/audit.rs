//! Items and transfers in the audit and in backups.

use super::*;
use crate::operations::backup::{back_up, guild_contents, restored};

/// Five transfers, of 100, 50, 30, 7 and 4 coppers in that order.
pub fn busy_guild() -> (TestGuild, Resource, [Hunter; 2]) {
    let guild = TestGuild::with_preset("tabletop");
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
fn a_restored_guild_has_its_items_leaderboard_and_open_trades() {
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
