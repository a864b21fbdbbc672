//! Notifications about quests and seats.

use chrono::{TimeDelta, Utc};

use super::{NOTHING, named, newest, olga, told};
use crate::support::*;

#[test]
fn a_hunters_own_take_and_submit_store_no_notification_even_through_a_bot() {
    let guild = TestGuild::new();
    let [aria] = named(&guild, ["Aria"]);
    let pip = guild.character_of(&aria);

    for client in [aria.client.clone(), guild.api_key("Bot").1.acting_as(&aria), aria.acting_as(&pip)] {
        client.complete(&guild.quest(Rank::C), Solo);
    }

    assert_eq!(told(&aria), NOTHING);
    assert_eq!(guild.database.connect().number("SELECT count(*) FROM notifications"), 0);
}

#[test]
fn a_rejection_is_shown_until_the_work_is_submitted_again() {
    let guild = Guild::new();
    let ([aria], olga) = (named(&guild, ["Aria"]), olga(&guild, &["review"]));
    let quest = guild.simple_quest(json!({"title": "Rats", "needs_review": true}));
    let reject = |note: &str| olga.post(&quest.at("reject"), json!({"note": note})).expect_ok();
    aria.complete(&quest, Solo);

    reject("Count\nthem");
    assert_eq!(told(&aria), ["“Rats” was sent back by Olga: “Count them”"]);
    assert_has(&newest(&aria), json!({"type": "quest.rejected", "quest_id": quest.id}));
    aria.submit(&quest).expect_ok();
    assert_eq!(told(&aria), NOTHING);
    reject("Again");
    assert_eq!(told(&aria), ["“Rats” was sent back by Olga: “Again”"]);
    aria.abandon(&quest).expect_ok();
    aria.take(&quest, Solo).expect_ok();
    assert_eq!(told(&aria), NOTHING, "it was about an earlier take");

    aria.submit(&quest).expect_ok();
    reject("Once more");
    olga.settle(&quest, json!({})).expect_ok();
    assert_eq!(told(&aria), ["“Rats” is complete, and you received 50 copper."]);
    assert_eq!(aria.read("/notifications")["unread"], 1);
}

#[test]
fn a_party_is_told_what_one_member_does_with_its_daily() {
    let guild = Guild::new();
    guild.set_zone_to_noon();
    let [aria, bram, cass] = named(&guild, ["Aria", "Bram", "Cass"]);
    guild.party(&[&aria, &bram]);
    let daily = guild.quest_with(Rank::B, json!({"title": "Patrol", "repeat": "day"}));

    bram.take(&daily, Party).expect_ok();
    assert_eq!(newest(&aria)["text"], "Bram took “Patrol” for your party. It counts as your run for the day.");
    bram.abandon(&daily).expect_ok();
    assert_eq!(newest(&aria)["quest_id"], daily.id);
    bram.complete(&daily, Party);

    let expected = [
        "Bram gave up “Patrol” for your party. That run does not count.",
        "“Patrol” is complete, and you received 25 silver. It counts as your run for the day.",
    ];
    assert_eq!(told(&aria)[1..], expected);
    assert_eq!((told(&bram).len(), told(&cass).len()), (1, 0), "Bram was told only of the new party");
}

#[test]
fn a_holder_is_told_what_an_officer_a_program_or_the_clock_did() {
    let guild = Guild::new();
    let [aria] = named(&guild, ["Aria"]);
    let cull = guild.simple_quest(merged(json!({"title": "Cull"}), tasks(&[("wolf", 1)])));

    guild.master.acting_as(&aria).take(&cull, Solo).expect_ok();
    assert_eq!(told(&aria), ["The Guild Master took “Cull” for you."]);
    guild.master.report(&[&aria], "wolf", 1).expect_ok();
    assert_eq!(told(&aria), ["Every task of “Cull” is done. It is ready to be submitted."]);
    guild.api_key("Bot").1.abandon(&cull).expect_ok();
    assert_eq!(told(&aria), ["The guild released you from “Cull”. It is back on the board."]);

    aria.take(&guild.simple_quest(json!({"title": "Bats", "time_limit_seconds": 1})), Solo).expect_ok();
    eventually("it expires", || newest(&aria)["text"] == "Time ran out for “Bats”. It is back on the board.");
}

#[test]
fn a_seat_is_told_while_its_hunter_is_signed_up() {
    let guild = Guild::new();
    let [aria, bram] = named(&guild, ["Aria", "Bram"]);
    let session = guild.quest_with(Rank::B, json!({"title": "Mine", "seats": 1}));
    aria.sign_up(&session).expect_ok();
    bram.sign_up(&session).expect_ok();

    guild.master.delete(&session.at(&format!("sign-ups/{}", aria.id))).expect_ok();

    assert_eq!(told(&aria), ["The Guild Master took you off the sign-ups of “Mine”."]);
    assert_eq!(told(&bram), ["You have a seat: you are going to “Mine”."]);
    bram.leave(&session).expect_ok();
    assert_eq!(told(&bram), NOTHING);
}

#[test]
fn a_reminder_gives_the_time_in_the_readers_zone_and_ends_when_the_session_moves() {
    let guild = Guild::new();
    let [aria] = named(&guild, ["Aria"]);
    let session = guild.session(2, &[&aria]);
    let start = Utc::now() + TimeDelta::minutes(30);
    let reminders = |query: &str| {
        let all = aria.list(&format!("/notifications{query}"));
        Vec::from_iter(all.into_iter().filter(|one| one["type"] == "quest.starting"))
    };

    guild.master.patch(&session.path, json!({"starts_at": start})).expect_ok();

    eventually("the reminder comes", || !reminders("").is_empty());
    for (query, hours) in [("", 0), ("?time_zone=Asia/Tokyo", 9)] {
        let time = (start + TimeDelta::hours(hours)).format("starts on %A %H:%M.").to_string();
        assert_says(&reminders(query)[0]["text"], &[&time], &[]);
    }
    guild.master.patch(&session.path, json!({"starts_at": start + TimeDelta::days(3)})).expect_ok();
    assert!(reminders("").is_empty());
}

#[test]
fn an_edit_says_what_changed_to_those_who_hold_the_quest_or_have_signed_up() {
    let guild = Guild::new();
    let [aria, bram] = named(&guild, ["Aria", "Bram"]);
    let rats = guild.simple_quest(json!({"title": "Rats"}));
    let mine = guild.quest_with(Rank::B, json!({"title": "Mine", "seats": 1}));
    aria.take(&rats, Solo).expect_ok();
    bram.sign_up(&mine).expect_ok();

    guild.master.patch(&rats.path, json!({"metadata": {"a": 1}})).expect_ok();
    guild.master.patch(&rats.path, json!({"title": "Bats", "description": "Look up"})).expect_ok();
    guild.master.patch(&mine.path, json!({"reward_coppers": GOLD})).expect_ok();
    aria.submit(&rats).expect_ok();
    guild.master.patch(&rats.path, json!({"title": "Cats"})).expect_ok();

    assert_eq!(told(&aria), ["The Guild Master changed “Bats”: its title (it was “Rats”) and its description."]);
    assert_eq!(told(&bram), ["The Guild Master changed “Mine”: its reward from 50 silver to 1 gold."]);
}

#[test]
fn a_sessions_players_and_host_are_told_of_a_move_fewer_seats_and_its_deletion() {
    let guild = Guild::new();
    let ([aria, bram], olga) = (named(&guild, ["Aria", "Bram"]), olga(&guild, &["quests"]));
    let master = &guild.events("hunter.created")[0]["actor"]["id"];
    let fields = json!({"title": "Mine", "seats": 2, "starts_at": "2099-01-02T19:30:00Z", "host_id": master});
    let session = guild.quest_with(Rank::B, fields);
    aria.sign_up(&session).expect_ok();
    bram.sign_up(&session).expect_ok();

    olga.patch(&session.path, json!({"starts_at": "2099-01-04T18:00:00Z", "seats": 1})).expect_ok();
    assert!(told(&bram).contains(&"You no longer have a seat at “Mine”. You are on the waiting list.".to_owned()));
    olga.delete(&session.path).expect_ok();

    let moved = "“Mine” was moved from Friday 19:30 (2 January 2099) to Sunday 18:00 (4 January 2099).";
    for client in [&*aria, &*bram, &guild.master] {
        assert_eq!(told(client), [moved, "Olga deleted “Mine”."]);
    }
    assert_eq!(newest(&guild.master)["hunter_id"], Value::Null);
}
