//! Sign-ups, starting and settling.

use super::send_together;
use crate::support::race::{INTERLEAVINGS, TwoServers, count_events, sole_winner};
use crate::support::*;

#[test]
fn the_last_seat_goes_to_one() {
    let guild = TwoServers::new();
    let (hunters, quest) = ([50; 4].map(|power| guild.hunter(power)), guild.session(2, &[&guild.hunter(50)]));

    let replies = guild.race_each(&hunters, |hunter, server| hunter.via(server).sign_up(&quest));

    let mut places =
        Vec::from_iter(replies.iter().map(|it| (int(&it.expect_status(201)["position"]), it.json["seated"] == true)));
    places.sort_unstable();
    assert_eq!(places, [(2, true), (3, false), (4, false), (5, false)]);
    assert_eq!(guild.master.read(&quest.path)["signed_up"], 5);
}

#[test]
fn one_who_leaves_as_the_quest_starts_either_goes_or_has_left() {
    let guild = TwoServers::new();
    for interleaving in INTERLEAVINGS {
        let [aria, bram] = [90; 2].map(|power| guild.hunter(power));
        let quest = guild.session(1, &[&aria, &bram]);

        let (left, started) = guild.race_pair(interleaving, &|server| aria.via(server).leave(&quest), &|server| {
            guild.master.via(server).start(&quest, json!({}))
        });

        assert!(left.is_ok() || left.code() == "quest_not_available", "{left:?}");
        assert_eq!(ids(items(&started.expect_ok()["hunters"])), [if left.is_ok() { bram.id } else { aria.id }]);
    }
}

#[test]
fn a_hunter_is_deleted_or_takes_part_but_not_both() {
    let guild = TwoServers::new();
    for interleaving in INTERLEAVINGS {
        let aria = guild.hunter(90);
        let quest = guild.session(1, &[&aria]);

        let (deleted, started) =
            guild.race_pair(interleaving, &|server| guild.master.via(server).delete(&aria.path), &|server| {
                guild.master.via(server).start(&quest, json!({}))
            });

        let codes = (deleted.code(), started.code());
        assert!(codes == ("", "nobody_signed_up") || codes == ("hunter_on_quest", ""), "{codes:?}");
    }
}

#[test]
fn a_settle_that_races_a_submit_an_abandon_or_another_settle_pays_once_or_not_at_all() {
    let guild = TwoServers::new();
    for (rival, interleaving) in
        ["submit", "abandon", "settle"].into_iter().flat_map(|rival| INTERLEAVINGS.map(|it| (rival, it)))
    {
        let (aria, quest) = (guild.hunter(50), guild.simple_quest(json!({"renown": 1})));
        aria.take(&quest, Solo).expect_ok();
        let ruling =
            json!({"reward_coppers": 700, "awards": [{"hunter_id": aria.id, "amount_coppers": 9, "renown": 1}]});
        let other = if rival == "settle" { &guild.master } else { &aria.client };

        let (settled, rivalled) = guild.race_pair(
            interleaving,
            &|server| guild.master.via(server).settle(&quest, ruling.clone()),
            &|server| other.via(server).post_empty(&quest.at(rival)),
        );

        let paid = if settled.is_ok() { 709 } else { 50 * i64::from(rival != "abandon") };
        sole_winner(&[settled, rivalled], 409, "quest_not_taken");
        assert_eq!(aria.purse(), paid, "{rival}");
    }
    guild.assert_balanced();
}

#[test]
fn a_settle_that_races_an_expiry_pays_once_or_not_at_all() {
    let guild = TwoServers::new();
    let hunters = [50; 8].map(|power| guild.hunter(power));
    let repeatable = guild.simple_quest(json!({"repeat": "once", "time_limit_seconds": 3600}));
    let runs = hunters.each_ref().map(|hunter| Resource::quest_in(&hunter.take(&repeatable, Solo)));
    let (early, late) = runs.split_at(4);
    guild.database.let_days_pass(1);

    // The barrier also holds up the servers' own expiry, whenever that comes.
    let mut replies = guild.race_each(early, |run, server| guild.master.via(server).settle(run, json!({})));
    wait_for("one has expired", || late.iter().find(|run| guild.master.get(&run.path).status == 404));
    replies.extend(send_together(&guild, late.len(), |place, server| {
        guild.master.via(server).settle(&late[place], json!({}))
    }));

    for (hunter, reply) in hunters.iter().zip(&replies) {
        assert!(reply.is_ok() || reply.status == 404, "{reply:?}");
        assert_eq!(
            (hunter.purse(), hunter.recommended("solo").is_empty()),
            (50 * i64::from(reply.is_ok()), reply.is_ok())
        );
    }
    assert_eq!(
        count_events(&guild.master, "quest.completed") + count_events(&guild.master, "quest.expired"),
        runs.len()
    );
    guild.assert_balanced();
}
