//! Purses and the shop.

use crate::support::race::{Arena, MEETINGS, sole_winner};
use crate::support::*;

fn shelve(arena: &Arena, stock: Option<i64>) -> Resource {
    let ware = json!({"kind": "gear", "slot": "head", "name": "Iron Circlet", "defense": 2});
    arena.create("/shop/items", json!({"ware": ware, "price_coppers": 100, "stock": stock}))
}

#[test]
fn parallel_credits_and_debits_lose_no_update_and_overdraw_nothing() {
    let arena = Arena::new();
    let aria = arena.hunter(50);
    for (path, balance) in [
        (aria.at("adjustments"), &(|| aria.purse()) as &dyn Fn() -> i64),
        ("/guild/adjustments".into(), &|| arena.treasury()),
    ] {
        let adjust = |amount, server: &Server| arena.master.via(server).post(&path, adjustment(amount));
        adjust(100, &arena.server).expect_ok();

        for reply in arena.race_each([7, -20, 300, -50], adjust) {
            reply.expect_ok();
        }
        assert_eq!(balance(), 337);

        sole_winner(&arena.race_each([-200; 4], adjust), 409, "insufficient_funds");
        assert_eq!(balance(), 137);
    }
    arena.assert_balanced();
}

#[test]
fn a_purse_is_not_spent_twice() {
    let arena = Arena::new();
    let (aria, wares) = (arena.hunter(50), [None; 3].map(|stock| shelve(&arena, stock)));
    arena.adjust(&aria, 150).expect_ok();

    let replies = arena.race_each(&wares, |item, server| aria.via(server).press(&item.at("buy")));

    sole_winner(&replies, 409, "insufficient_funds");
    assert_eq!((aria.purse(), arena.treasury(), aria.list("/hunters/me/gear").len()), (50, 100, 1));
    arena.assert_balanced();
}

#[test]
fn the_last_item_is_sold_once() {
    let arena = Arena::new();
    let (buyers, item) = ([50; 4].map(|power| arena.hunter(power)), shelve(&arena, Some(1)));
    for buyer in &buyers {
        arena.adjust(buyer, 100).expect_ok();
    }

    let replies = arena.race_each(&buyers, |buyer, server| buyer.via(server).press(&item.at("buy")));

    sole_winner(&replies, 409, "out_of_stock");
    assert_eq!((arena.treasury(), int(&arena.master.read(&item.path)["stock"])), (100, 0));
    arena.assert_balanced();
}

#[test]
fn a_credit_to_a_hunter_who_is_being_deleted_is_refused_or_forfeited() {
    let arena = Arena::new();
    for meeting in MEETINGS {
        let (aria, before) = (arena.hunter(50), arena.treasury());
        arena.adjust(&aria, 10).expect_ok();

        let (credit, delete) = arena.duel(
            meeting,
            &|server| arena.master.via(server).post(&aria.at("adjustments"), adjustment(5)),
            &|server| arena.master.via(server).delete(&aria.path),
        );

        delete.expect_status(204);
        assert!(matches!(credit.status, 200 | 404), "{credit:?}");
        assert_eq!(arena.treasury() - before, if credit.is_ok() { 15 } else { 10 });
    }
    arena.assert_balanced();
}
