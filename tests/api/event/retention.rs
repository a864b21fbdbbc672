//! `--keep-events`.

use crate::support::*;

fn cursor(event: &Value) -> &str {
    text(&event["cursor"])
}

/// A server prunes when it starts.
fn age_and_prune(guild: &TestGuild, ages: &str, left: i64) {
    let mut connection = guild.database.connect();
    connection.execute(&format!("UPDATE events SET created_at = now() - {ages}"));
    guild.server.restart();
    eventually("the old events are pruned", || connection.number("SELECT count(*) FROM events") == left);
}

#[test]
fn old_events_are_pruned_and_only_a_cursor_that_would_miss_some_expires() {
    let guild = TestGuild::with(Settings::default().args(&["--keep-events", "2"]));
    let quiet = guild.other_guild();
    quiet.quest(Rank::C);
    let aria = guild.hunter(50);
    for coppers in 1..=3 {
        guild.adjust(&aria, coppers).expect_ok();
    }
    let (events, quiet_events) = (guild.master.list("/events"), quiet.master.list("/events"));
    let [.., missed, last_pruned, kept] = &events[..] else { panic!("{events:?}") };

    let newest = "position = (SELECT max(position) FROM events)";
    age_and_prune(&guild, &format!("CASE WHEN {newest} THEN interval '47 hours' ELSE '49 hours' END"), 1);

    let after = |event: &Value| format!("/events?cursor={}", encoded(cursor(event)));
    guild.master.get(&after(missed)).expect_problem(410, "cursor_expired");
    guild
        .master
        .with_header("Last-Event-ID", cursor(missed))
        .get("/events/stream")
        .expect_problem(410, "cursor_expired");
    for path in ["/events".to_owned(), after(last_pruned)] {
        assert_eq!(column(&guild.master.list(&path), "cursor"), [cursor(kept)]);
    }
    let resumed = guild.master.with_header("Last-Event-ID", cursor(last_pruned)).stream().next_event().unwrap();
    assert_eq!(cursor(&resumed), cursor(kept));
    assert!(quiet.master.list(&after(quiet_events.last().unwrap())).is_empty());
    assert_eq!(guild.master.list(&aria.at("ledger")).len(), 3);
    guild.assert_balanced();
}

#[test]
fn a_feed_that_was_pruned_whole_goes_on() {
    let guild = TestGuild::with(Settings::default().args(&["--keep-events", "1"]));
    guild.party_of_new([90, 90]).1[0].take(&guild.quest(Rank::B), Party).expect_ok();
    let last = guild.master.list("/events").pop().unwrap();
    let readers = || guild.database.connect().number("SELECT count(*) FROM event_readers");
    assert_ne!(readers(), 0);
    // More than one batch.
    let copies = "INSERT INTO events (position, guild_id, created_at, audience, name, data)
        SELECT -n, 0, now(), 0, 'quest.created', '{}' FROM generate_series(1, 2500) n";
    guild.database.connect().execute(copies);

    age_and_prune(&guild, "interval '25 hours'", 0);

    assert_eq!(readers(), 0);
    let streams = [guild.master.stream(), guild.master.with_header("Last-Event-ID", cursor(&last)).stream()];
    let quest = guild.quest(Rank::C);
    for mut stream in streams {
        assert_eq!(stream.next_event().unwrap()["data"]["quest_id"], quest.id);
    }
}

#[test]
fn by_default_events_are_kept_for_ever() {
    let guild = TestGuild::new();
    guild.quest(Rank::C);
    let count = guild.master.list("/events").len();
    let mut connection = guild.database.connect();
    connection.execute("INSERT INTO login_failures (pair, failed_at) VALUES ('', '2000-01-01')");
    connection.execute("UPDATE events SET created_at = '2000-01-01'");

    guild.server.restart();

    eventually("the server has swept", || connection.number("SELECT count(*) FROM login_failures") == 0);
    assert_eq!(guild.master.list("/events").len(), count);
}
