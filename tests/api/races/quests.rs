//! Taking, submitting, reviewing and editing quests.

use std::thread;

use crate::support::race::{INTERLEAVINGS, TwoServers, WriteBarrier, count_events, sole_winner};
use crate::support::*;

#[test]
fn of_several_takers_one_gets_the_quest() {
    let guild = TwoServers::new();
    let (hunters, quest) = ([50; 4].map(|power| guild.hunter(power)), guild.quest(Rank::C));

    let replies = guild.race_each(&hunters, |hunter, server| hunter.via(server).take(&quest, Solo));

    let taken = sole_winner(&replies, 409, "quest_not_available");
    assert_eq!(guild.master.read(&quest.path)["taken_by"], taken["taken_by"]);
    assert_eq!(count_events(&guild.master, "quest.taken"), 1);
}

#[test]
fn a_hunter_who_takes_several_solo_quests_at_once_gets_one() {
    let guild = TwoServers::new();
    let (aria, quests) = (guild.hunter(50), [Rank::C; 4].map(|rank| guild.quest(rank)));

    let replies = guild.race_each(&quests, |quest, server| aria.via(server).take(quest, Solo));

    let taken = sole_winner(&replies, 409, "solo_quest_active");
    assert_eq!(ids(&aria.list("/hunters/me/quests")), [id(&taken)]);
    assert_eq!(aria.board().len(), 3);
}

#[test]
fn a_quest_submitted_by_every_member_at_once_pays_once() {
    let guild = TwoServers::new();
    let ((_, members), quest) = (guild.party_of_new([70, 70, 70]), guild.quest(Rank::A));
    members[0].take(&quest, Party).expect_ok();

    let replies = guild.race_each(&members, |member, server| member.via(server).submit(&quest));

    sole_winner(&replies, 409, "quest_not_taken");
    assert_eq!(members.each_ref().map(|member| member.purse()), [6666; 3]);
    assert_eq!(guild.treasury(), 2);
    guild.assert_balanced();
}

#[test]
fn members_who_submit_several_quests_at_once_are_paid_once_for_each() {
    let guild = TwoServers::new();
    let (_, members) = guild.party_of_new([45, 45]);
    for member in &members {
        member.post("/hunters/me/hero", json!({"class": "warrior"})).expect_ok();
    }
    let quests = [Rank::B; 4].map(|rank| guild.quest_with(rank, json!({"reward_coppers": 5001})));
    for quest in &quests {
        members[0].take(quest, Party).expect_ok();
    }

    let submissions = quests.iter().zip(members.iter().cycle());
    for reply in guild.race_each(submissions, |(quest, member), server| member.via(server).submit(quest)) {
        reply.expect_ok();
    }

    for member in &members {
        assert_eq!(member.purse(), 4 * 2500);
        assert_eq!(member.read("/hunters/me/hero")["experience"], 4 * 250);
    }
    assert_eq!((guild.treasury(), count_events(&guild.master, "quest.completed")), (4, 4));
    guild.assert_balanced();
}

#[test]
fn a_submit_and_a_release_cannot_both_win() {
    let guild = TwoServers::new();
    for interleaving in INTERLEAVINGS {
        let (aria, quest) = (guild.hunter(50), guild.quest(Rank::C));
        aria.take(&quest, Solo).expect_ok();

        let (submit, release) = guild.race_pair(interleaving, &|server| aria.via(server).submit(&quest), &|server| {
            guild.master.via(server).abandon(&quest)
        });

        let outcome = (guild.master.read(&quest.path)["state"].clone(), aria.purse());
        if submit.is_ok() {
            release.expect_problem(409, "quest_not_taken");
            assert_eq!(outcome, (json!("completed"), 50));
        } else {
            submit.expect_problem(403, "not_quest_holder");
            release.expect_ok();
            assert_eq!(outcome, (json!("available"), 0));
        }
    }
    guild.assert_balanced();
}

#[test]
fn of_several_verdicts_on_one_result_one_stands() {
    let guild = TwoServers::new();
    for verdicts in [["approve", "approve", "reject"], ["reject", "approve", "approve"]] {
        let (aria, quest) = (guild.hunter(50), guild.quest_with(Rank::C, json!({"needs_review": true})));
        aria.complete(&quest, Solo);

        let replies = guild.race_each(verdicts, |verdict, server| {
            let body = if verdict == "reject" { json!({"note": "Wilted"}) } else { json!({}) };
            guild.master.via(server).post(&quest.at(verdict), body)
        });

        let approved = sole_winner(&replies, 409, "quest_not_submitted").get("payouts").is_some();
        assert_eq!(aria.purse(), if approved { 50 } else { 0 });
    }
    guild.assert_balanced();
}

#[test]
fn a_quest_is_not_taken_on_terms_that_are_being_changed() {
    let guild = TwoServers::new();
    for interleaving in INTERLEAVINGS {
        let (aria, quest) = (guild.hunter(50), guild.quest(Rank::C));
        let harder = json!({"objective": Rank::S.quest()["objective"], "reward_coppers": 10 * GOLD});

        let (take, edit) = guild.race_pair(interleaving, &|server| aria.via(server).take(&quest, Solo), &|server| {
            guild.master.via(server).patch(&quest.path, harder.clone())
        });

        let refusal = if take.is_ok() { "quest_not_available" } else { "power_too_low" };
        sole_winner(&[take, edit], 409, refusal);
    }
}

#[test]
fn of_several_edits_of_one_version_one_is_kept() {
    let guild = TwoServers::new();
    let (party, [aria, _]) = guild.party_of_new([50, 50]);
    for (path, field) in [(&guild.quest(Rank::C).path, "title"), (&aria.path, "name"), (&party.path, "name")] {
        let editor = guild.master.with_header("If-Match", guild.master.get(path).header("ETag").unwrap());

        let replies =
            guild.race_each(["One", "Two", "Three"], |it, server| editor.via(server).patch(path, json!({field: it})));

        assert_eq!(sole_winner(&replies, 412, "precondition_failed"), guild.master.read(path));
    }
}

#[test]
fn a_quest_submitted_in_time_does_not_expire_while_it_is_being_paid() {
    let guild = TwoServers::new();
    let (aria, quest) = (guild.hunter(50), guild.quest_with(Rank::C, json!({"time_limit_seconds": 1})));
    aria.take(&quest, Solo).expect_ok();

    // The payment is held back from before the deadline until both servers' expiry jobs have run after it.
    let submit = thread::scope(|scope| {
        let mut barrier = WriteBarrier::close(&guild.database);
        let submit = scope.spawn(|| aria.submit(&quest));
        let overdue = "SELECT id FROM quests WHERE due_at + interval '1.2 seconds' < now()";
        let mut connection = guild.database.connect();
        eventually("the deadline is well past", || barrier.waiting() > 1 || !connection.texts(overdue).is_empty());
        drop(barrier);
        submit.join().unwrap()
    });

    // On a machine so slow that the submit itself came late, the quest must expire unpaid instead.
    let (state, purse, expiries) = if submit.is_ok() { ("completed", 50, 0) } else { ("available", 0, 1) };
    let canary = guild.quest_with(Rank::C, json!({"time_limit_seconds": 1}));
    guild.hunter(50).take(&canary, Solo).expect_ok();
    eventually("a later quest has expired", || aria.board().contains(&canary.id));
    assert_ne!(submit.status, 500, "{submit:?}");
    assert_eq!(guild.master.read(&quest.path)["state"], state);
    assert_eq!((aria.purse(), count_events(&guild.master, "quest.expired") - 1), (purse, expiries));
    guild.assert_balanced();
}

#[test]
fn a_quest_that_is_expiring_cannot_be_submitted() {
    let guild = TwoServers::new();
    let (aria, quest) = (guild.hunter(50), guild.quest_with(Rank::C, json!({"time_limit_seconds": 2})));
    aria.take(&quest, Solo).expect_ok();

    let submit = thread::scope(|scope| {
        let mut barrier = WriteBarrier::close(&guild.database);
        eventually("a clock is at the gate", || barrier.waiting() > 0 || aria.board().contains(&quest.id));
        let (before, submit) = (barrier.waiting(), scope.spawn(|| aria.submit(&quest)));
        eventually("the submit has arrived", || submit.is_finished() || barrier.waiting() > before);
        drop(barrier);
        submit.join().unwrap()
    });

    assert!(matches!(submit.status, 403 | 409), "{submit:?}");
    eventually("the quest is back on the board", || aria.board().contains(&quest.id));
    assert_eq!((aria.purse(), count_events(&guild.master, "quest.expired")), (0, 1));
}

#[test]
fn a_quest_that_is_locked_does_not_delay_expiry_for_others() {
    let guild = TestGuild::new();
    let [locked, other] = [2, 3].map(|seconds| guild.quest_with(Rank::C, json!({"time_limit_seconds": seconds})));
    let mut long_transaction = guild.database.connect();
    guild.hunter(50).take(&locked, Solo).expect_ok();
    long_transaction.execute(&format!("BEGIN; SELECT FROM quests WHERE id = {} FOR UPDATE", locked.id));

    guild.hunter(50).take(&other, Solo).expect_ok();

    eventually("the other quest is back on the board", || guild.master.board().contains(&other.id));
}

#[test]
fn a_hunter_does_not_take_a_quest_while_retiring() {
    let guild = TwoServers::new();
    for interleaving in INTERLEAVINGS {
        let (aria, quest) = (guild.hunter(50), guild.quest(Rank::C));

        let (take, retirement) =
            guild.race_pair(interleaving, &|server| aria.via(server).take(&quest, Solo), &|server| {
                guild.master.via(server).patch(&aria.path, json!({"retired": true}))
            });

        let refusal = if take.is_ok() { "hunter_on_quest" } else { "retired" };
        sole_winner(&[take, retirement], 409, refusal);
    }
}
