//! Fair seating, cancelling, and sign-ups that overlap.

use crate::support::race::{INTERLEAVINGS, TwoServers, count_events, sole_winner};
use crate::support::*;

fn fair_session(guild: &Guild, hunters: &[&Hunter]) -> Resource {
    guild.session_with(json!({"seats": 1, "seating": "longest_wait"}), hunters)
}

/// The hunters in this session's events of one type.
fn hunters_in(guild: &Guild, event_type: &str, quest: &Resource) -> Vec<i64> {
    let events = guild.events(event_type).into_iter().filter(|event| event["data"]["quest_id"] == quest.id);
    events.map(|event| int(&event["data"]["hunter_id"])).collect()
}

#[test]
fn a_seat_is_not_lost_with_one_who_leaves_as_it_is_given() {
    let guild = TwoServers::new();
    let [aria, bram, cora] = [50; 3].map(|power| guild.hunter(power));
    guild.played(1, &[&aria]);
    for interleaving in INTERLEAVINGS {
        let quest = fair_session(&guild, &[&aria, &bram, &cora]);

        let (left, seated) = guild.race_pair(interleaving, &|server| bram.via(server).leave(&quest), &|server| {
            guild.master.via(server).seat(&quest, json!({}))
        });

        left.expect_ok();
        let told = if seated.expect_ok()["signed_up"] == 3 { vec![bram.id, cora.id] } else { vec![cora.id] };
        assert_eq!(aria.seating(&quest), [(cora.id, true), (aria.id, false)]);
        assert_eq!(hunters_in(&guild, "quest.seated", &quest), told);
    }
}

#[test]
fn nobody_is_seated_after_a_cancellation() {
    let guild = TwoServers::new();
    let aria = guild.hunter(50);
    for interleaving in INTERLEAVINGS {
        let quest = fair_session(&guild, &[&aria]);

        let (cancelled, seated) =
            guild.race_pair(interleaving, &|server| guild.master.via(server).cancel(&quest), &|server| {
                guild.master.via(server).seat(&quest, json!({}))
            });

        assert!(seated.is_ok() || seated.code() == "quest_not_available", "{seated:?}");
        assert_eq!(cancelled.expect_ok()["seats_taken"], i64::from(seated.is_ok()));
        assert_eq!(aria.read(&quest.path), cancelled.json);
    }
}

#[test]
fn two_servers_that_seat_at_once_give_each_seat_once() {
    let guild = TwoServers::new();
    let [aria, bram] = [50; 2].map(|power| guild.hunter(power));
    let quest = fair_session(&guild, &[&aria, &bram]);

    let replies = guild.race_each(0..4, |_, server| guild.master.via(server).seat(&quest, json!({})));

    assert!(replies.iter().all(Reply::is_ok), "{replies:?}");
    assert_eq!(hunters_in(&guild, "quest.seated", &quest), [aria.id]);
    assert_eq!(count_events(&guild.master, "quest.seats_given"), 1);
}

#[test]
fn a_session_is_cancelled_or_paid_but_not_both() {
    let guild = TwoServers::new();
    for interleaving in INTERLEAVINGS {
        let aria = guild.hunter(50);
        let quest = guild.session_with(json!({"seats": 1}), &[&aria]);

        let (cancelled, settled) =
            guild.race_pair(interleaving, &|server| guild.master.via(server).cancel(&quest), &|server| {
                guild.master.via(server).settle(&quest, json!({}))
            });

        let codes = (cancelled.code(), settled.code());
        assert!(codes == ("", "quest_not_taken") || codes == ("quest_not_available", ""), "{codes:?}");
        assert_eq!(aria.purse(), 50 * i64::from(settled.is_ok()));
    }
    guild.assert_balanced();
}

#[test]
fn two_characters_of_one_player_cannot_join_overlapping_sessions_at_once() {
    let guild = TwoServers::new();
    let (aria, start) = (guild.hunter(50), in_hours(100));
    let attempts =
        [(); 2].map(|()| (guild.character_of(&aria), guild.simple_quest(json!({"seats": 1, "starts_at": start}))));

    let replies = guild.race_each(&attempts, |(character, quest), server| character.via(server).sign_up(quest));

    sole_winner(&replies, 409, "time_conflict");
}
