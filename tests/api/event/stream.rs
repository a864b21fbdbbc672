//! The server-sent stream of events.

use nix::sys::resource::Resource::RLIMIT_NOFILE;
use nix::sys::resource::{getrlimit, setrlimit};

use crate::support::*;

#[test]
fn a_stream_starts_from_now_and_brings_changes_made_on_another_server() {
    let guild = TestGuild::new();
    let second = guild.second_server();
    let aria = guild.hunter(50);
    guild.quest(Rank::C);
    let mut stream = aria.via(&second).stream();

    guild.other_guild().quest(Rank::C);
    aria.complete(&guild.quest(Rank::C), Solo);

    let events = stream.until("quest.completed");
    assert_eq!(column(&events, "type"), ["quest.created", "quest.taken", "quest.completed"]);
    assert!(aria.list("/events").ends_with(&events));
}

#[test]
fn a_stream_resumes_on_any_server_after_the_last_event_seen() {
    let guild = TestGuild::new();
    let second = guild.second_server();
    let mut stream = guild.master.stream();
    guild.hunter(50);
    let last = stream.next_event().unwrap();
    guild.server.kill();
    stream.expect_end();
    let guild_there = Guild { master: guild.master.via(&second) };
    let mut posted: Vec<_> = (0..250).map(|_| guild_there.quest(Rank::C).id).collect();

    // More is posted while it catches up, so the join between the past and the live events is crossed.
    let resume = || guild_there.master.with_header("Last-Event-ID", text(&last["cursor"])).stream();
    let (mut stream, meanwhile) = both(resume, || [Rank::C; 10].map(|rank| guild_there.quest(rank).id));

    posted.extend(meanwhile);
    guild_there.api_key("The end");
    let mut events = stream.until("api_key.created");
    events.pop();
    assert_eq!(column(&events, "data/quest_id"), posted);
}

#[test]
fn a_last_event_id_that_is_no_cursor_is_refused() {
    let guild = Guild::new();

    guild
        .master
        .with_header("Last-Event-ID", "nonsense!")
        .get("/events/stream")
        .expect_problem(422, "validation_failed");
}

#[test]
fn a_quiet_stream_is_kept_alive_with_comments() {
    let guild = Guild::new();
    let mut stream = guild.master.stream();

    // The first block may be only a greeting.
    let blocks = [stream.next_block().unwrap(), stream.next_block().unwrap()];

    assert!(blocks[1].starts_with(':') && !blocks.concat().contains("data:"), "{blocks:?}");
}

#[test]
fn a_stream_ends_with_its_key() {
    let guild = Guild::new();
    let (key, bot) = guild.api_key("Herald");
    let mut stream = bot.stream();

    guild.master.delete(&key.path).expect_ok();
    guild.quest(Rank::C);

    assert!(!column(&stream.expect_end(), "type").contains(&json!("quest.created")));
}

#[test]
fn a_thousand_streams_hold_no_database_connections() {
    let (files, most_files) = getrlimit(RLIMIT_NOFILE).unwrap();
    setrlimit(RLIMIT_NOFILE, files.max(most_files.min(4096)), most_files).unwrap();
    let guild = TestGuild::with(Settings::default().env("GUILDHALL_POOL_SIZE", "2"));
    let hunters = [50; 10].map(|power| guild.hunter(power));

    let mut streams: Vec<_> = hunters.iter().cycle().take(1000).map(|hunter| hunter.stream()).collect();

    let connections = "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database()";
    assert!(guild.database.connect().number(connections) < 10);
    let quest = guild.quest(Rank::C);
    assert_eq!(hunters[0].board(), [quest.id]);
    for stream in &mut streams {
        assert_eq!(stream.next_event().unwrap()["data"]["quest_id"], quest.id);
    }
}

#[test]
fn a_client_that_stops_reading_is_dropped_and_can_resume() {
    let guild = TestGuild::new();
    let (mut stalled, mut healthy) = (guild.master.stream(), guild.hunter(50).stream());
    let operator = guild.anonymous().with_token(OPERATOR_KEY);
    let open_streams_are = |count: u8| operator.get("//metrics").text().contains(&format!("event_streams {count}\n"));
    assert!(open_streams_are(2));

    // Large events that only the Guild Master sees, until the buffers between the two ends are full.
    let gift = json!({"amount_coppers": 1, "reason": "🐉".repeat(4000)});
    eventually("the stalled client is dropped", || {
        at_once(0..4, |_| [(); 5].map(|()| guild.master.post("/guild/adjustments", gift.clone()).expect_ok()));
        open_streams_are(1)
    });

    let received = stalled.expect_end();
    guild.quest(Rank::C);
    assert_eq!(healthy.until("quest.created").len(), 1);
    let cursor = text(&received.last().unwrap()["cursor"]);
    let missed = guild.master.with_header("Last-Event-ID", cursor).stream().until("quest.created");
    assert!(missed.len() > 1, "the server did not keep everything for it");
    let adjustments = received.iter().chain(&missed).filter(|event| event["type"] == "money.adjusted").count();
    assert_eq!(i64::try_from(adjustments), Ok(guild.treasury()));
}
