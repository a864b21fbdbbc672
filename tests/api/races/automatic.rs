//! Counters, automatic quests and claims.

use crate::support::race::{INTERLEAVINGS, TwoServers, count_events, sole_winner};
use crate::support::*;

#[test]
fn racing_reports_all_count_and_pay_an_automatic_quest_once() {
    let guild = TwoServers::new();
    guild.set_zone_to_noon();
    let aria = guild.hunter(50);
    guild.automatic("day", &[("wolf", 1)], json!({"counts_toward": "daily"}));
    guild.automatic("once", &[("daily", 1)], json!({}));

    let replies = guild.race_each(0..4, |_, server| guild.master.via(server).report(&[&aria], "wolf", 1));

    assert_eq!(replies.iter().filter(|reply| reply.expect_ok().get("automatic_payouts").is_some()).count(), 1);
    assert_eq!(column(&aria.list("/hunters/me/counters"), "total"), [1, 4]);
    assert_eq!((aria.purse(), count_events(&guild.master, "quest.completed")), (100, 2));
    guild.assert_balanced();
}

#[test]
fn two_requests_that_each_meet_half_of_a_quests_terms_pay_it_between_them() {
    let guild = TwoServers::new();
    let first = guild.simple_quest(json!({"repeat": "once"}));
    guild.automatic("once", &[("wolf", 1), ("den", 1)], json!({}));
    guild.automatic("once", &[("boar", 1)], json!({"requires": [first.id]}));

    for interleaving in INTERLEAVINGS {
        let aria = guild.hunter(50);
        let report = |server: &Server, key| guild.master.via(server).report(&[&aria], key, 1);
        aria.take(&first, Solo).expect_ok();
        let pairs = [
            guild.race_pair(interleaving, &|server| report(server, "wolf"), &|server| report(server, "den")),
            guild.race_pair(interleaving, &|server| report(server, "boar"), &|server| aria.via(server).submit(&first)),
        ];
        assert!(pairs.iter().all(|(one, other)| one.is_ok() && other.is_ok()), "{pairs:?}");
        assert_eq!(aria.purse(), 150);
    }
    guild.assert_balanced();
}

#[test]
fn racing_claims_pay_once_and_racing_keys_never_pass_the_limit() {
    let guild = TwoServers::new();
    guild.set_zone_to_noon();
    let aria = guild.hunter(50);
    guild.master.report(&[&aria], "wolf", 1).expect_ok();

    for quest in [guild.simple_quest(json!({"repeat": "day"})), guild.automatic("once", &[("wolf", 1)], json!({}))] {
        sole_winner(&guild.race_each(0..4, |_, server| aria.via(server).claim(&quest)), 409, "already_done");
    }
    guild.database.connect().execute(
        "INSERT INTO counters (guild_id, slot, key) SELECT guild_id, n, n FROM counters, generate_series(2, 199) n",
    );
    let new_keys = guild.race_each(["a", "b", "c"], |key, server| guild.master.via(server).report(&[&aria], key, 1));

    sole_winner(&new_keys, 409, "too_many_counters");
    assert_eq!(aria.purse(), 100);
}
