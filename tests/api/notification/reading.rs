//! Listing notifications, marking them as read, and how long they are kept.

use super::{NOTHING, named, newest, olga, told};
use crate::support::*;

fn mark_read(client: &Client, up_to_id: i64) -> Value {
    client.post("/notifications/read", json!({"up_to_id": up_to_id})).expect_ok()["unread"].take()
}

#[test]
fn they_are_listed_newest_first_and_read_up_to_an_id() {
    let guild = Guild::new();
    let [aria, bram] = named(&guild, ["Aria", "Bram"]);
    for coppers in 1..=3 {
        guild.adjust(&aria, coppers).expect_ok();
        guild.adjust(&bram, 9).expect_ok();
    }

    let page = aria.read("/notifications?limit=2");
    assert_fields(&page, "items next_cursor unread");
    assert_fields(&page["items"][0], "id type text hunter_id quest_id created_at read");
    let text = "The Guild Master added 3 copper to your purse: “A test”";
    let expected =
        json!({"type": "money.adjusted", "text": text, "hunter_id": aria.id, "quest_id": null, "read": false});
    assert_has(&page["items"][0], expected);
    assert_eq!(page["unread"], 3);
    let all = ids(&aria.walk("/notifications", 2));
    assert!(all.len() == 3 && all.is_sorted_by(|newer, older| newer > older), "{all:?}");

    assert_eq!(mark_read(&aria, all[1]), 1);
    assert_eq!(mark_read(&aria, all[2]), 1, "an older id marks nothing as unread");
    assert_eq!(column(&aria.list("/notifications"), "read"), [false, true, true]);
    assert_eq!(mark_read(&aria, 1 << 50), 0);
    guild.adjust(&aria, 4).expect_ok();
    assert_eq!(aria.read("/notifications")["unread"], 1, "an id from the future marks nothing in advance");
    assert_eq!(bram.read("/notifications")["unread"], 3);

    aria.post("/notifications/read", json!({})).expect_invalid(&["up_to_id"]);
    aria.get("/notifications?time_zone=Mars").expect_invalid(&["time_zone"]);
}

#[test]
fn a_player_has_those_of_all_their_characters_and_a_character_only_its_own() {
    let guild = Guild::new();
    guild.allow_gifts();
    let [aria, bram] = named(&guild, ["Aria", "Bram"]);
    let pip = guild.hunter_with(json!({"name": "Pip", "player_id": aria.id}));
    guild.adjust(&aria, 5).expect_ok();
    guild.adjust(&pip, 7).expect_ok();

    aria.acting_as(&pip).gift(&aria, coppers(1)).expect_ok();
    aria.acting_as(&pip).gift(&bram, coppers(2)).expect_ok();

    let of_pip = "The Guild Master added 7 copper to your purse: “A test”";
    let both = ["The Guild Master added 5 copper to your purse: “A test”".to_owned(), format!("For Pip: {of_pip}")];
    let bot = guild.api_key("Bot").1;
    for client in [aria.client.clone(), aria.acting_as(&pip), bot.acting_as(&aria)] {
        assert_eq!(told(&client), both);
    }
    for client in [pip.client.clone(), bot.acting_as(&pip)] {
        assert_eq!(told(&client), [of_pip]);
    }
    assert_eq!(told(&bram), ["Pip gave you 2 copper."]);
    assert_eq!([told(&guild.master), told(&bot)], [NOTHING, NOTHING]);

    assert_eq!(newest(&aria)["hunter_id"], pip.id);
    mark_read(&pip, id(&newest(&pip)));
    assert_eq!(column(&aria.list("/notifications"), "read"), [true, false]);
}

#[test]
fn reviewers_are_told_of_others_work_while_it_waits_and_while_they_may_review() {
    let guild = Guild::new();
    let [aria] = named(&guild, ["Aria"]);
    let (olga, clerk) = (olga(&guild, &["review"]), guild.officer(&["read", "quests"]));
    let quest = guild.simple_quest(json!({"title": "Rats", "needs_review": true}));
    aria.complete(&quest, Solo);

    let waits = "“Rats” by Aria waits for review.";
    let expected = json!({"type": "quest.submitted", "text": waits, "hunter_id": null, "quest_id": quest.id});
    assert_has(&newest(&olga), expected);
    for other in [&*aria, &*clerk, &guild.other_guild().master, &guild.scoped_key(&["act"]).acting_as(&olga)] {
        assert_eq!(told(other), NOTHING);
    }
    assert_eq!(mark_read(&olga, id(&newest(&olga))), 0);
    assert_eq!(guild.master.read("/notifications")["unread"], 1, "each reviewer reads for themselves");

    olga.post(&quest.at("reject"), json!({"note": "Again"})).expect_ok();
    assert_has(&guild.master.read("/notifications"), json!({"unread": 0}));
    aria.submit(&quest).expect_ok();
    guild.awaiting_review(&olga);
    guild.awaiting_review(&guild.character_of(&olga));
    assert_eq!(told(&olga), [waits]);
    assert_eq!(told(&guild.master).len(), 3);
    assert_eq!(told(&guild.appoint(&olga, &["read"])), NOTHING);

    guild.master.post_empty(&quest.at("approve")).expect_ok();
    assert_eq!(told(&guild.master).len(), 2);
}

#[test]
fn a_name_is_looked_up_when_it_is_read() {
    let guild = Guild::new();
    guild.allow_gifts();
    let [aria, bram] = named(&guild, ["Aria", "Bram"]);
    guild.adjust(&bram, 1).expect_ok();
    bram.gift(&aria, coppers(1)).expect_ok();

    guild.master.patch(&bram.path, json!({"name": "Brom"})).expect_ok();
    assert_eq!(told(&aria), ["Brom gave you 1 copper."]);
    guild.master.delete(&bram.path).expect_ok();
    assert_eq!(told(&aria), ["A former member gave you 1 copper."]);
}

#[test]
fn they_are_kept_for_90_days_whatever_happens_to_their_events() {
    let guild = TestGuild::with(Settings::default().args(&["--keep-events", "1"]));
    let [aria, bram] = named(&guild, ["Aria", "Bram"]);
    for (hunter, coppers) in [(&aria, 1), (&aria, 2), (&bram, 3)] {
        guild.adjust(hunter, coppers).expect_ok();
    }
    guild.master.abandon(&guild.awaiting_review(&bram)).expect_ok();
    let kept = id(&newest(&aria));
    guild.master.delete(&bram.path).expect_ok();
    let mut connection = guild.database.connect();
    connection.execute(&format!(
        "UPDATE events SET created_at = now() - interval '89 days';
         UPDATE notifications SET created_at = now() - interval '90 days' + (id = {kept})::int * interval '2 hours'
         WHERE recipient = {}",
        aria.id
    ));

    // A server sweeps when it starts.
    guild.server.restart();

    eventually("the old, the ended and the deleted hunter's are gone", || {
        connection.number("SELECT count(*) FROM notifications") == 1
    });
    assert_eq!(connection.number("SELECT count(*) FROM events WHERE name = 'money.adjusted'"), 0);
    assert_eq!(ids(&aria.list("/notifications")), [kept]);
}
