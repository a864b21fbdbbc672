//! Repeatable quests and their runs.

use super::send_together;
use crate::support::race::{INTERLEAVINGS, TwoServers, WriteBarrier, sole_winner};
use crate::support::*;

#[test]
fn twenty_takes_of_one_daily_make_one_run() {
    let guild = TwoServers::new();
    guild.set_zone_to_noon();
    guild.change_rules(json!({"max_solo_quests": 20})).expect_ok();
    let (_, members) = guild.party_of_new([90, 90]);
    let [crowded, gated] = [(); 2].map(|()| guild.quest_with(Rank::B, json!({"repeat": "day"})));

    let twenty = send_together(&guild, 20, |_, server| members[0].via(server).take(&crowded, Solo));
    let ways = [(0, Party), (1, Party), (0, Solo), (1, Solo)];
    let four = guild.race_each(&ways[..3], |(who, mode), server| members[*who].via(server).take(&gated, *mode));

    for (daily, replies) in [(&crowded, twenty), (&gated, four)] {
        let run = sole_winner(&replies, 409, "already_done");
        assert_eq!(ids(&guild.master.list(&format!("/quests?run_of={}", daily.id))), [id(&run)]);
    }
    for interleaving in INTERLEAVINGS {
        let daily = guild.quest_with(Rank::B, json!({"repeat": "day"}));
        let take = |(who, mode): (usize, _), server: &Server| members[who].via(server).take(&daily, mode);
        let replies = guild.race_pair(interleaving, &|server| take(ways[0], server), &|server| take(ways[3], server));
        sole_winner(&<[Reply; 2]>::from(replies), 409, "already_done");
    }
}

#[test]
fn a_run_has_its_quests_terms_from_wholly_before_an_edit_or_wholly_after() {
    let guild = TwoServers::new();
    for interleaving in INTERLEAVINGS {
        let (aria, quest) = (guild.hunter(50), guild.simple_quest(json!({"repeat": "once"})));
        let edit = json!({"reward_coppers": 99, "title": "New"});

        let (run, _) = guild.race_pair(interleaving, &|server| aria.via(server).take(&quest, Solo), &|server| {
            guild.master.via(server).patch(&quest.path, edit.clone())
        });

        assert_eq!(aria.read(&Resource::quest_in(&run).path), run.json);
    }
}

/// A batch gives up sooner, and its requests are then decided again.
const WRITES_HELD_UP: &str = "SELECT count(*) FROM pg_stat_activity
    WHERE datname = current_database() AND wait_event_type = 'Lock' AND query_start < clock_timestamp() - interval '200 ms'";

/// Whatever else changes, a run can then be paid but not expire.
const KEEP_RUNS: &str = "CREATE FUNCTION keep_run() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RETURN NULL; END $$;
    CREATE TRIGGER keep_run BEFORE DELETE ON quests FOR EACH ROW EXECUTE FUNCTION keep_run()";

#[test]
fn an_overdue_run_is_not_settled_once_another_is_taken() {
    let guild = TestGuild::new();
    guild.change_rules(json!({"max_solo_quests": 2})).expect_ok();
    let (aria, repeatable) =
        (guild.hunter(50), guild.simple_quest(json!({"repeat": "once", "time_limit_seconds": 3600})));
    let first = Resource::quest_in(&aria.take(&repeatable, Solo));
    guild.database.connect().execute(KEEP_RUNS);
    guild.database.let_days_pass(1);

    let second = Resource::quest_in(&aria.take(&repeatable, Solo));
    guild.master.settle(&first, json!({})).expect_problem(409, "quest_not_taken");
    aria.submit(&second).expect_ok();
    guild.master.settle(&first, json!({})).expect_problem(409, "quest_not_taken");

    assert_eq!(aria.purse(), 50);
}

#[test]
fn an_overdue_run_that_was_submitted_in_time_and_the_next_are_not_both_paid() {
    let guild = TwoServers::new();
    guild.change_rules(json!({"max_solo_quests": 2})).expect_ok();
    let (aria, repeatable) =
        (guild.hunter(50), guild.simple_quest(json!({"repeat": "once", "time_limit_seconds": 3600})));
    let first = Resource::quest_in(&aria.take(&repeatable, Solo));
    let mut connection = guild.database.connect();
    connection.execute(KEEP_RUNS);

    let (submitted, taken) = std::thread::scope(|scope| {
        let barrier = WriteBarrier::close(&guild.database);
        let submit = scope.spawn(|| aria.submit(&first));
        eventually("the submit is decided", || connection.number(WRITES_HELD_UP) > 0);
        connection.execute("SET session_replication_role = replica; UPDATE quests SET due_at = now() WHERE run_of > 0");
        let take = scope.spawn(|| aria.via(&guild.second).take(&repeatable, Solo));
        eventually("the take is decided", || connection.number(WRITES_HELD_UP) > 1 || take.is_finished());
        drop(barrier);
        (submit.join().unwrap(), take.join().unwrap())
    });

    assert_ne!(submitted.is_ok(), taken.is_ok(), "{submitted:?} {taken:?}");
}

#[test]
fn a_rejection_and_a_take_never_leave_two_taken_runs() {
    let host = TwoServers::new();
    let guild = host.preset_guild("community");
    let quest = guild.custom_quest("bronze", json!({"repeat": "always"}));
    for interleaving in INTERLEAVINGS {
        let aria = guild.hunter(1);
        let run = Resource::quest_in(&aria.take(&quest, Solo));
        aria.submit(&quest).expect_ok();

        let (rejected, taken) = host.race_pair(
            interleaving,
            &|server| guild.master.via(server).post(&run.at("reject"), json!({"note": "Again"})),
            &|server| aria.via(server).take(&quest, Solo),
        );

        let codes = (rejected.code(), taken.code());
        assert!(codes == ("", "already_done") || codes == ("another_run_taken", ""), "{codes:?}");
    }
}
