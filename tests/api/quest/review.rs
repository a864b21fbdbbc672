//! Quests whose result the Guild Master checks before paying.

use crate::support::*;

/// A hunter, and a quest of theirs that waits for review.
fn submitted(guild: &Guild) -> (Hunter, Resource) {
    let (aria, quest) = (guild.hunter(50), guild.quest_with(Rank::C, json!({"needs_review": true})));
    aria.take(&quest, Solo).expect_ok();
    let settlement = aria.post(&quest.at("submit"), json!({"result": "Done"})).expect_ok();
    assert_has(&settlement, json!({"quest": {"state": "submitted"}, "payouts": [], "remainder_coppers": 0}));
    (aria, quest)
}

#[test]
fn a_submitted_quest_is_still_held_and_pays_nothing_yet() {
    let guild = Guild::new();
    let (aria, quest) = submitted(&guild);

    assert_eq!(aria.purse(), 0);
    assert_has(&aria.list("/hunters/me/quests")[0], json!({"id": quest.id, "result": "Done", "completed_at": null}));
    aria.submit(&quest).expect_problem(409, "quest_not_taken");
    aria.take(&guild.quest(Rank::C), Solo).expect_problem(409, "solo_quest_active");
    guild.master.delete(&quest.path).expect_problem(409, "quest_not_available");
    guild.master.delete(&aria.path).expect_problem(409, "hunter_on_quest");
    guild.assert_balanced();
}

#[test]
fn approval_pays_once_however_often_it_is_given() {
    let guild = Guild::new();
    let (aria, quest) = submitted(&guild);
    aria.post(&aria.at("hero"), json!({"class": "warrior"})).expect_ok();

    let replies = at_once(0..6, |_| guild.master.post_empty(&quest.at("approve")));

    assert_winners(&replies, 1, 409, "quest_not_submitted");
    let settlement = &replies.iter().find(|reply| reply.is_ok()).unwrap().json;
    assert_has(&settlement["quest"], json!({"state": "completed", "result": "Done"}));
    assert_has(&settlement["payouts"], json!([{"hunter_id": aria.id, "amount_coppers": 50, "experience": 100}]));
    assert_eq!(aria.purse(), 50);
    guild.assert_balanced();
}

#[test]
fn a_rejected_quest_goes_back_to_its_holder_with_the_note() {
    let guild = Guild::new();
    let (aria, quest) = submitted(&guild);
    guild.master.post_empty(&quest.at("reject")).expect_invalid(&["note"]);

    let rejected = guild.master.post(&quest.at("reject"), json!({"note": "Wrong herb"})).expect_ok();

    assert_has(&rejected, json!({"state": "taken", "status": aria.name, "note": "Wrong herb"}));
    assert_eq!(aria.read(&quest.path), rejected);
    aria.post(&quest.at("submit"), json!({"result": "The right one"})).expect_ok();
    assert_eq!(guild.master.post_empty(&quest.at("approve")).expect_ok()["quest"]["result"], "The right one");
    assert_eq!(aria.purse(), 50);
}

#[test]
fn only_a_submitted_quest_is_approved_or_rejected() {
    let guild = Guild::new();
    let (aria, quest) = (guild.hunter(50), guild.quest(Rank::C));
    let check = || {
        guild.master.post_empty(&quest.at("approve")).expect_problem(409, "quest_not_submitted");
        guild.master.post(&quest.at("reject"), json!({"note": "No"})).expect_problem(409, "quest_not_submitted");
    };

    check();
    aria.take(&quest, Solo).expect_ok();
    check();
    aria.submit(&quest).expect_ok();
    check();
}

#[test]
fn abandoning_clears_the_result_and_the_note() {
    let guild = Guild::new();
    let (aria, quest) = submitted(&guild);
    guild.master.post(&quest.at("reject"), json!({"note": "Again"})).expect_ok();
    aria.post(&quest.at("submit"), json!({"result": "Done again"})).expect_ok();

    assert_eq!(aria.abandon(&quest).expect_ok(), quest.json);
}

#[test]
fn a_required_note_or_reason_must_say_something() {
    let guild = Guild::new();
    let (aria, quest) = submitted(&guild);

    for blank in ["", " \n ", "\u{200b}"] {
        guild.master.post(&quest.at("reject"), json!({"note": blank})).expect_invalid(&["note"]);
        let adjustment = json!({"amount_coppers": 1, "reason": blank});
        guild.master.post(&aria.at("adjustments"), adjustment).expect_invalid(&["reason"]);
        let awards = json!({"reason": blank, "awards": [{"hunter_id": aria.id, "amount_coppers": 1}]});
        guild.master.post("/awards", awards).expect_invalid(&["reason"]);
        aria.post(&aria.at("spendings"), json!({"amount_coppers": 1, "memo": blank})).expect_invalid(&["memo"]);
    }
}
