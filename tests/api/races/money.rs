//! Purses and the shop.

use crate::support::race::{INTERLEAVINGS, TwoServers, sole_winner};
use crate::support::*;

fn put_on_sale(guild: &TwoServers, stock: Option<i64>) -> Resource {
    let ware = json!({"kind": "gear", "slot": "head", "name": "Iron Circlet", "defense": 2});
    guild.create("/shop/items", json!({"ware": ware, "price_coppers": 100, "stock": stock}))
}

#[test]
fn parallel_credits_and_debits_lose_no_update_and_overdraw_nothing() {
    let guild = TwoServers::new();
    let aria = guild.hunter(50);
    for (path, balance) in [
        (aria.at("adjustments"), &(|| aria.purse()) as &dyn Fn() -> i64),
        ("/guild/adjustments".into(), &|| guild.treasury()),
    ] {
        let adjust = |amount, server: &Server| guild.master.via(server).post(&path, adjustment(amount));
        adjust(100, &guild.server).expect_ok();

        for reply in guild.race_each([7, -20, 300, -50], adjust) {
            reply.expect_ok();
        }
        assert_eq!(balance(), 337);

        sole_winner(&guild.race_each([-200; 4], adjust), 409, "insufficient_funds");
        assert_eq!(balance(), 137);
    }
    guild.assert_balanced();
}

#[test]
fn a_purse_is_not_spent_twice() {
    let guild = TwoServers::new();
    let (aria, wares) = (guild.hunter(50), [None; 3].map(|stock| put_on_sale(&guild, stock)));
    guild.adjust(&aria, 150).expect_ok();

    let replies = guild.race_each(&wares, |item, server| aria.via(server).post_empty(&item.at("buy")));

    sole_winner(&replies, 409, "insufficient_funds");
    assert_eq!((aria.purse(), guild.treasury(), aria.list("/hunters/me/gear").len()), (50, 100, 1));
    guild.assert_balanced();
}

#[test]
fn the_last_item_is_sold_once() {
    let guild = TwoServers::new();
    let (buyers, item) = ([50; 4].map(|power| guild.hunter(power)), put_on_sale(&guild, Some(1)));
    for buyer in &buyers {
        guild.adjust(buyer, 100).expect_ok();
    }

    let replies = guild.race_each(&buyers, |buyer, server| buyer.via(server).post_empty(&item.at("buy")));

    sole_winner(&replies, 409, "out_of_stock");
    assert_eq!((guild.treasury(), int(&guild.master.read(&item.path)["stock"])), (100, 0));
    guild.assert_balanced();
}

#[test]
fn a_credit_to_a_hunter_who_is_being_deleted_is_refused_or_forfeited() {
    let guild = TwoServers::new();
    for interleaving in INTERLEAVINGS {
        let (aria, before) = (guild.hunter(50), guild.treasury());
        guild.adjust(&aria, 10).expect_ok();

        let (credit, delete) = guild.race_pair(
            interleaving,
            &|server| guild.master.via(server).post(&aria.at("adjustments"), adjustment(5)),
            &|server| guild.master.via(server).delete(&aria.path),
        );

        delete.expect_status(204);
        assert!(matches!(credit.status, 200 | 404), "{credit:?}");
        assert_eq!(guild.treasury() - before, if credit.is_ok() { 15 } else { 10 });
    }
    guild.assert_balanced();
}
