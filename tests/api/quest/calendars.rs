//! Calendar feeds.

use std::collections::BTreeMap;

use crate::support::*;

type Entry = BTreeMap<String, String>;

/// The path of a new link.
fn link(client: &Client) -> String {
    let made = client.post_empty("/calendar-link").expect_ok();
    text(&made["url"]).strip_prefix(&format!("http://{}/api/v1", client.address())).unwrap().to_owned()
}

fn entries(reply: &Reply) -> Vec<Entry> {
    assert_eq!((reply.status, reply.header("Content-Type")), (200, Some("text/calendar; charset=utf-8")));
    let unfolded = reply.text().replace("\r\n ", "");
    let property = |line: &str| line.split_once(':').map(|(name, value)| (name.to_owned(), value.to_owned()));
    unfolded.split("BEGIN:VEVENT\r\n").skip(1).map(|event| event.lines().filter_map(property).collect()).collect()
}

#[test]
fn a_feed_follows_what_a_player_hosts_or_has_signed_up_for() {
    let guild = Guild::new();
    let (aria, bram) = (guild.hunter(50), guild.hunter(50));
    let mage = guild.character_of(&aria);
    let on =
        |day: u8| json!({"seats": 1, "title": format!("Day {day}"), "starts_at": format!("2099-01-0{day}T18:00:00Z")});
    let details =
        json!({"duration_seconds": 5400, "location": "Mill Lane 3, back door", "description": "a;b\nEND:VEVENT"});
    let own = guild.session_with(merged(on(1), details), &[&aria]);
    let waited_for = guild.session_with(on(2), &[&bram, &mage]);
    guild.session_with(merged(on(3), json!({"host_id": aria.id})), &[]);
    guild.session_with(on(4), &[&bram]);
    guild.session(1, &[&aria]);
    let path = link(&aria);
    let feed = || entries(&guild.anonymous().get(&path));
    let shown = |feed: &[Entry]| Vec::from_iter(feed.iter().map(|it| format!("{} {}", it["STATUS"], it["SUMMARY"])));

    let before = feed();
    assert_eq!(shown(&before), ["CONFIRMED Day 1", "TENTATIVE No seat yet: Day 2", "CONFIRMED Day 3"]);
    assert_eq!([&before[0]["DTSTART"], &before[0]["DTEND"]], ["20990101T180000Z", "20990101T193000Z"]);
    assert_eq!(before[0]["LOCATION"], r"Mill Lane 3\, back door");
    assert!(before[0]["DESCRIPTION"].starts_with(r"a\;b\nEND:VEVENT"));
    assert_eq!(entries(&bram.get(&own.at("calendar.ics")))[0]["UID"], before[0]["UID"]);

    guild.master.patch(&own.path, json!({"starts_at": "2099-01-01T20:00:00Z"})).expect_ok();
    guild.master.cancel(&waited_for).expect_ok();

    let after = feed();
    assert_eq!(shown(&after), ["CONFIRMED Day 1", "CANCELLED Cancelled: Day 2", "CONFIRMED Day 3"]);
    assert_eq!(after[0]["DTSTART"], "20990101T200000Z");
    for (old, new) in before.iter().zip(&after).take(2) {
        assert_eq!(old["UID"], new["UID"]);
        assert!(old["SEQUENCE"].parse::<u32>().unwrap() < new["SEQUENCE"].parse().unwrap());
    }
    guild.master.start(&own, hunter_ids(&[&bram])).expect_ok();
    assert_eq!(feed().len(), 2);
}

#[test]
fn a_link_ends_with_the_next_one_on_request_or_with_its_owner() {
    let guild = Guild::new();
    let aria = guild.hunter(50);
    let status = |path: &str| guild.anonymous().get(path).status;
    let (first, masters) = (link(&aria), link(&guild.master));

    let second = link(&aria.acting_as(&guild.character_of(&aria)));
    assert_eq!([status(&first), status(&second)], [404, 200]);
    aria.delete("/calendar-link").expect_status(204);
    assert_eq!([status(&second), status(&masters)], [404, 200]);

    let (bram, key) = (guild.hunter(50), guild.api_key("Bot").1);
    key.post_empty("/calendar-link").expect_problem(403, "forbidden");
    guild.officer(&["act"]).acting_as(&bram).post_empty("/calendar-link").expect_problem(403, "forbidden");
    let brams = link(&key.with_header("Act-As-Hunter", bram.id));
    guild.anonymous().with_token(brams.split_once('=').unwrap().1).get("/quests").expect_status(401);
    guild.master.delete(&bram.path).expect_ok();
    assert_eq!(status(&brams), 404);
}

#[test]
fn any_text_can_be_written_and_only_a_dated_session_has_an_entry() {
    let guild = Guild::new();
    let description = format!("{}{}é{}", "é".repeat(200), " ".repeat(900), "🐉".repeat(2000));
    let quest = guild.simple_quest(json!({"seats": 1, "starts_at": in_hours(50), "description": description}));

    assert!(entries(&guild.master.get(&quest.at("calendar.ics")))[0]["DESCRIPTION"].contains("é é🐉"));
    guild.master.get(&guild.session(1, &[]).at("calendar.ics")).expect_problem(409, "session_undated");
    guild.master.get(&guild.quest(Rank::C).at("calendar.ics")).expect_problem(409, "no_sign_up");
}
