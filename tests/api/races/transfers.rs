//! Gifts, trades, spendings and awards that want the same goods.

use crate::support::race::{INTERLEAVINGS, TwoServers, count_events, sole_winner};
use crate::support::*;

fn market() -> (TwoServers, Resource) {
    let guild = TwoServers::new();
    guild.allow_gifts();
    let rope = guild.item();
    (guild, rope)
}

#[test]
fn opposite_gifts_at_once_both_arrive() {
    let (guild, rope) = market();
    for interleaving in INTERLEAVINGS {
        let [aria, bram] = [(); 2].map(|()| guild.hunter_owning(bundle(100, &rope, 10)));

        let (hers, his) =
            guild.race_pair(interleaving, &|server| aria.via(server).gift(&bram, bundle(30, &rope, 1)), &|server| {
                bram.via(server).gift(&aria, bundle(5, &rope, 4))
            });

        hers.expect_ok();
        his.expect_ok();
        assert_eq!([aria.wealth(&rope), bram.wealth(&rope)], [(75, 13), (125, 7)]);
    }
    guild.assert_balanced();
    // A backend reports its counts when it ends, at the latest.
    for server in guild.servers() {
        server.terminate();
    }
    let deadlocks = "SELECT deadlocks FROM pg_stat_database WHERE datname = current_database()";
    assert_eq!(guild.database.connect().number(deadlocks), 0);
}

#[test]
fn spendings_at_once_each_see_the_purse_as_the_last_one_left_it() {
    let (guild, _) = market();
    let aria = guild.hunter_owning(coppers(100));
    let careful = aria.with_header("If-Match", aria.etag("/hunters/me"));

    sole_winner(
        &guild.race_each([(); 2], |(), server| careful.via(server).spend(coppers(30))),
        412,
        "precondition_failed",
    );
    let replies = guild.race_each([(); 2], |(), server| aria.via(server).spend(coppers(30)));

    let mut shown = Vec::from_iter(replies.iter().map(|reply| int(&reply.expect_ok()["money_coppers"])));
    shown.sort();
    assert_eq!((shown, aria.purse()), (vec![10, 40], 10));
}

#[test]
fn the_same_goods_are_given_once() {
    let (guild, rope) = market();
    let (aria, receivers) = (guild.hunter_owning(bundle(10, &rope, 1)), [50; 3].map(|power| guild.hunter(power)));
    let cap = guild.create(&aria.at("gear"), json!({"slot": "head", "name": "Cap", "defense": 1}));

    for (gift, code) in [
        (coppers(10), "insufficient_funds"),
        (bundle(0, &rope, 1), "not_enough_items"),
        (json!({"gear_ids": [cap.id]}), "gear_not_owned"),
    ] {
        sole_winner(&guild.race_each(&receivers, |to, server| aria.via(server).gift(to, gift.clone())), 409, code);
    }
    guild.assert_balanced();
}

#[test]
fn a_trade_accepted_twice_acts_once() {
    let (guild, rope) = market();
    let (aria, bram) = (guild.hunter_owning(bundle(0, &rope, 10)), guild.hunter_owning(coppers(100)));
    let offer = aria.offer_trade(&bram, bundle(0, &rope, 1), coppers(10));

    sole_winner(&guild.race_each(0..4, |_, server| bram.via(server).accept(&offer)), 404, "not_found");

    assert_eq!([aria.wealth(&rope), bram.wealth(&rope)], [(10, 9), (90, 1)]);
    assert_eq!(count_events(&guild.master, "offer.accepted"), 1);
    guild.assert_balanced();
}

#[test]
fn goods_are_traded_or_spent_and_never_both() {
    let (guild, rope) = market();
    for interleaving in INTERLEAVINGS {
        let (aria, bram) = (guild.hunter_owning(bundle(0, &rope, 1)), guild.hunter_owning(coppers(10)));
        let offer = aria.offer_trade(&bram, bundle(0, &rope, 1), coppers(10));

        let (trade, spending) = guild.race_pair(interleaving, &|server| bram.via(server).accept(&offer), &|server| {
            aria.via(server).spend(bundle(0, &rope, 1))
        });

        let (loser, code, wealth) = if trade.is_ok() {
            (spending, "not_enough_items", [(10, 0), (0, 1)])
        } else {
            spending.expect_ok();
            (trade, "offer_not_covered", [(0, 0), (10, 0)])
        };
        loser.expect_problem(409, code);
        assert_eq!([aria.wealth(&rope), bram.wealth(&rope)], wealth);
    }
    guild.assert_balanced();
}

#[test]
fn an_item_is_deleted_or_awarded_and_never_both() {
    let guild = TwoServers::new();
    for interleaving in INTERLEAVINGS {
        let (aria, rope) = (guild.hunter(50), guild.item());

        let (award, deletion) = guild.race_pair(
            interleaving,
            &|server| guild.master.via(server).award(&[(&aria, bundle(5, &rope, 1))], true),
            &|server| guild.master.via(server).delete(&rope.path),
        );

        if award.is_ok() {
            deletion.expect_problem(409, "item_in_use");
        } else {
            award.expect_invalid(&["awards.0.loot.0.item_id"]);
        }
        assert_eq!(aria.wealth(&rope), if deletion.is_ok() { (0, 0) } else { (5, 1) });
    }
    guild.assert_balanced();
}

#[test]
fn a_purse_with_room_for_one_gift_refuses_every_other_transfer_whole() {
    const CEILING: i64 = (1 << 53) - 1;
    let (guild, rope) = market();
    let (rich, givers) = (guild.hunter(50), [(); 2].map(|()| guild.hunter_owning(bundle(10, &rope, 1))));
    let fill = format!("UPDATE purses SET balance = {CEILING} - 10 WHERE hunter_id = {}", rich.id);
    guild.database.connect().execute(&fill);

    let replies = guild.race_each(&givers, |giver, server| giver.via(server).gift(&rich, bundle(10, &rope, 1)));

    sole_winner(&replies, 409, "balance_limit");
    let refused = &givers[usize::from(replies[0].is_ok())];
    rich.accept(&refused.offer_trade(&rich, coppers(1), bundle(0, &rope, 1))).expect_problem(409, "balance_limit");
    guild
        .master
        .award(&[(refused, coppers(1)), (&rich, bundle(1, &rope, 1))], true)
        .expect_problem(409, "balance_limit");
    assert_eq!([rich.wealth(&rope), refused.wealth(&rope)], [(CEILING, 1), (10, 1)]);
}
