//! Sign-ups, starting and settling.

use super::crowd;
use crate::support::race::{Arena, MEETINGS, count_events, sole_winner};
use crate::support::*;

#[test]
fn the_last_seat_goes_to_one() {
    let arena = Arena::new();
    let (hunters, quest) = ([50; 4].map(|power| arena.hunter(power)), arena.session(2, &[&arena.hunter(50)]));

    let replies = arena.race_each(&hunters, |hunter, server| hunter.via(server).sign_up(&quest));

    let mut places =
        Vec::from_iter(replies.iter().map(|it| (int(&it.expect_status(201)["position"]), it.json["seated"] == true)));
    places.sort_unstable();
    assert_eq!(places, [(2, true), (3, false), (4, false), (5, false)]);
    assert_eq!(arena.master.read(&quest.path)["signed_up"], 5);
}

#[test]
fn one_who_leaves_as_the_quest_starts_either_goes_or_has_left() {
    let arena = Arena::new();
    for meeting in MEETINGS {
        let [aria, bram] = [90; 2].map(|power| arena.hunter(power));
        let quest = arena.session(1, &[&aria, &bram]);

        let (left, started) = arena.duel(meeting, &|server| aria.via(server).leave(&quest), &|server| {
            arena.master.via(server).start(&quest, json!({}))
        });

        assert!(left.is_ok() || left.code() == "quest_not_available", "{left:?}");
        assert_eq!(ids(items(&started.expect_ok()["hunters"])), [if left.is_ok() { bram.id } else { aria.id }]);
    }
}

#[test]
fn a_hunter_is_deleted_or_is_in_the_company_but_not_both() {
    let arena = Arena::new();
    for meeting in MEETINGS {
        let aria = arena.hunter(90);
        let quest = arena.session(1, &[&aria]);

        let (deleted, started) =
            arena.duel(meeting, &|server| arena.master.via(server).delete(&aria.path), &|server| {
                arena.master.via(server).start(&quest, json!({}))
            });

        let codes = (deleted.code(), started.code());
        assert!(codes == ("", "nobody_signed_up") || codes == ("hunter_on_quest", ""), "{codes:?}");
    }
}

#[test]
fn a_settle_that_races_a_submit_an_abandon_or_another_settle_pays_once_or_not_at_all() {
    let arena = Arena::new();
    for (rival, meeting) in ["submit", "abandon", "settle"].into_iter().flat_map(|rival| MEETINGS.map(|it| (rival, it)))
    {
        let (aria, quest) = (arena.hunter(50), arena.errand(json!({"renown": 1})));
        aria.take(&quest, Solo).expect_ok();
        let ruling =
            json!({"reward_coppers": 700, "awards": [{"hunter_id": aria.id, "amount_coppers": 9, "renown": 1}]});
        let other = if rival == "settle" { &arena.master } else { &aria.client };

        let (settled, rivalled) =
            arena.duel(meeting, &|server| arena.master.via(server).settle(&quest, ruling.clone()), &|server| {
                other.via(server).press(&quest.at(rival))
            });

        let paid = if settled.is_ok() { 709 } else { 50 * i64::from(rival != "abandon") };
        sole_winner(&[settled, rivalled], 409, "quest_not_taken");
        assert_eq!(aria.purse(), paid, "{rival}");
    }
    arena.assert_balanced();
}

#[test]
fn a_settle_that_races_an_expiry_pays_once_or_not_at_all() {
    let arena = Arena::new();
    let hunters = [50; 8].map(|power| arena.hunter(power));
    let standing = arena.errand(json!({"repeat": "once", "time_limit_seconds": 3600}));
    let runs = hunters.each_ref().map(|hunter| Resource::quest_in(&hunter.take(&standing, Solo)));
    let (early, late) = runs.split_at(4);
    arena.database.let_days_pass(1);

    // The gate also holds up the servers' own expiry, whenever that comes.
    let mut replies = arena.race_each(early, |run, server| arena.master.via(server).settle(run, json!({})));
    wait_for("one has expired", || late.iter().find(|run| arena.master.get(&run.path).status == 404));
    replies.extend(crowd(&arena, late.len(), |place, server| arena.master.via(server).settle(&late[place], json!({}))));

    for (hunter, reply) in hunters.iter().zip(&replies) {
        assert!(reply.is_ok() || reply.status == 404, "{reply:?}");
        assert_eq!(
            (hunter.purse(), hunter.recommended("solo").is_empty()),
            (50 * i64::from(reply.is_ok()), reply.is_ok())
        );
    }
    assert_eq!(
        count_events(&arena.master, "quest.completed") + count_events(&arena.master, "quest.expired"),
        runs.len()
    );
    arena.assert_balanced();
}
