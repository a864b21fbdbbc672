//! Limits, stock and loops of listings.

use crate::economy::exchanges::offer;
use crate::support::race::{TwoServers, sole_winner};
use crate::support::*;

#[test]
fn racing_buys_pass_no_limit_no_stock_and_no_bag() {
    let guild = TwoServers::new();
    guild.set_zone_to_noon();
    let gems = guild.item();
    let aria = guild.hunter_owning(bundle(0, &gems, 3));
    for (terms, refusal) in [
        (json!({"limit": {"count": 3, "per": "day"}}), "limit_reached"),
        (json!({"stock": 3}), "out_of_stock"),
        (json!({"price_items": loot(&gems, 1)}), "not_enough_items"),
    ] {
        let (listing, before) = (guild.create("/shop/items", offer(coppers(10), terms)), aria.purse());

        let replies = guild.race_each([2; 4], |quantity, server| {
            aria.via(server).post(&listing.at("buy"), json!({"quantity": quantity}))
        });

        sole_winner(&replies, 409, refusal);
        assert_eq!(aria.purse() - before, 20);
    }
    guild.assert_balanced();
}

#[test]
fn two_officers_cannot_each_add_half_of_a_loop() {
    let guild = TwoServers::new();
    let rope = guild.item();
    let halves = [
        offer(bundle(0, &rope, 1), json!({"price_coppers": 5})),
        offer(coppers(6), json!({"price_items": loot(&rope, 1)})),
    ];

    let replies = guild.race_each(halves, |body, server| guild.master.via(server).post("/shop/items", body));

    sole_winner(&replies, 422, "validation_failed");
}
