//! Quests that go back on the board when their holder runs out of time.

use std::thread;

use chrono::{TimeDelta, Utc};

use crate::support::*;

fn outlast(quest: &Value) {
    eventually("the quest is due", || Utc::now() > time(&quest["due_at"]));
}

fn expiries(master: &Client) -> Vec<Value> {
    master.list("/events").into_iter().filter(|event| event["type"] == "quest.expired").collect()
}

#[test]
fn the_time_limit_starts_when_the_quest_is_taken() {
    let guild = Guild::new();
    let quest = guild.quest_with(Rank::C, json!({"time_limit_seconds": 3600}));
    assert_has(&quest.json, json!({"time_limit_seconds": 3600, "due_at": null}));

    let taken = guild.hunter(50).take(&quest, Solo).expect_ok();

    assert_eq!(time(&taken["due_at"]) - time(&taken["taken_at"]), TimeDelta::hours(1));
}

#[test]
fn an_overdue_quest_cannot_be_submitted_and_returns_to_the_board() {
    let guild = Guild::new();
    let (aria, quest) = (guild.hunter(50), guild.quest_with(Rank::C, json!({"time_limit_seconds": 1})));
    outlast(&aria.take(&quest, Solo).expect_ok());

    let late = aria.submit(&quest);

    // Which refusal depends on whether the server has put the quest back yet.
    assert!(matches!(late.code(), "quest_not_taken" | "not_quest_holder"), "{late:?}");
    eventually("the quest is back", || aria.board() == [quest.id]);
    assert_eq!(aria.read(&quest.path), quest.json);
    assert_has(&json!(expiries(&guild.master)), json!([{"actor": null, "data": {"quest_id": quest.id}}]));
    assert_eq!(aria.purse(), 0);
    aria.take(&quest, Solo).expect_ok();
}

#[test]
fn a_submitted_quest_waits_for_review_and_rejection_restarts_its_clock() {
    let guild = Guild::new();
    let aria = guild.hunter(50);
    let quest = guild.quest_with(Rank::C, json!({"time_limit_seconds": 3, "needs_review": true}));
    let taken = aria.take(&quest, Solo).expect_ok();
    aria.submit(&quest).expect_ok();
    // Once a quest that fell due later is back, the server has passed over the submitted one.
    let witness = guild.quest_with(Rank::C, json!({"time_limit_seconds": 3}));
    guild.hunter(50).take(&witness, Solo).expect_ok();
    eventually("the later quest is back", || aria.board().contains(&witness.id));
    assert_eq!(aria.read(&quest.path)["state"], "submitted");

    let rejected = guild.master.post(&quest.at("reject"), json!({"note": "Once more"})).expect_ok();

    assert!(time(&rejected["due_at"]) >= time(&taken["due_at"]) + TimeDelta::seconds(3), "{rejected}");
    eventually("the rejected quest is back", || aria.board().contains(&quest.id));
    assert_eq!(aria.read(&quest.path), quest.json);
}

#[test]
fn a_quest_that_fell_due_while_every_server_was_down_returns_at_the_next_start() {
    let guild = TestGuild::new();
    let (aria, quest) = (guild.hunter(50), guild.quest_with(Rank::C, json!({"time_limit_seconds": 2})));
    let taken = aria.take(&quest, Solo).expect_ok();
    guild.server.kill();
    outlast(&taken);

    guild.server.restart();

    eventually("the quest is back", || aria.board() == [quest.id]);
}

#[test]
fn with_two_servers_a_quest_submitted_at_its_deadline_is_paid_or_expires_once_but_never_both() {
    let guild = TestGuild::new();
    let second = guild.second_server();
    let timed = |_| (guild.hunter(50), guild.quest_with(Rank::C, json!({"time_limit_seconds": 1})));
    let runs: Vec<_> = (0..12).map(timed).collect();

    let paid = at_once(runs.iter().zip(-8..), |((hunter, quest), step)| {
        let taken = hunter.take(quest, Solo).expect_ok();
        let moment = time(&taken["due_at"]) + TimeDelta::milliseconds(step * 15);
        thread::sleep((moment - Utc::now()).to_std().unwrap_or_default());
        let reply = hunter.via(&second).submit(quest);
        assert!(reply.status < 500, "{reply:?}");
        reply.is_ok()
    });

    eventually("no quest is held", || guild.master.list("/quests?state=taken").is_empty());
    let (board, expired) = (guild.master.board(), column(&expiries(&guild.master), "data/quest_id"));
    for ((hunter, quest), paid) in runs.iter().zip(paid) {
        let expiries = expired.iter().filter(|id| **id == quest.id).count();
        let expected = if paid { (50, false, 0) } else { (0, true, 1) };
        assert_eq!((hunter.purse(), board.contains(&quest.id), expiries), expected);
    }
    guild.assert_balanced();
}
