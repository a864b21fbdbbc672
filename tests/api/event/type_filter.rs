//! Choosing events by type, in the list and in the stream.

use crate::support::*;

#[test]
fn a_list_of_some_types_pages_in_either_order_and_shows_no_more_than_the_reader_may_see() {
    let guild = Guild::new();
    let (_, [aria, bram]) = guild.party_of_new([50, 50]);
    for hunter in [&aria, &bram] {
        hunter.complete(&guild.quest(Rank::C), Solo);
        guild.adjust(hunter, 1).expect_ok();
    }
    let types = |reader: &Client, query: &str| column(&reader.walk(&format!("/events?type={query}"), 1), "type");
    let [done, paid] = ["quest.completed", "money.adjusted"];
    assert_eq!(types(&guild.master, "money.*,quest.completed"), [done, paid, done, paid]);
    assert_eq!(types(&aria, "money.*,quest.completed&order=desc"), [done, paid, done]);
    assert_eq!(types(&guild.master, "*"), column(&guild.master.list("/events"), "type"));
    assert_eq!(types(&guild.master, "shop.*"), [""; 0]);
    for path in ["/events?type=", "/events?type=quest", "/events?type=quest.*,x", "/events/stream?type=quests.*"] {
        guild.master.get(path).expect_invalid(&["type"]);
    }
}

#[test]
fn a_reader_who_saw_no_event_resumes_from_the_first_frame_with_the_types_they_want() {
    let guild = Guild::new();
    guild.quest(Rank::C);
    let first = guild.master.stream().next_block().unwrap();
    let cursor = first.strip_prefix("id: ").and_then(|rest| rest.strip_suffix("\n\n")).unwrap();

    let aria = guild.hunter(50);
    let missed = guild.quest(Rank::C);
    let mut stream = guild.master.with_header("Last-Event-ID", cursor).stream_of("quest.created,money.*");
    assert_eq!(stream.next_block().unwrap(), first);
    assert_eq!(stream.next_event().unwrap()["data"]["quest_id"], missed.id);
    aria.complete(&missed, Solo);
    guild.adjust(&aria, 1).expect_ok();
    assert_eq!(stream.next_event().unwrap()["type"], "money.adjusted");
}
