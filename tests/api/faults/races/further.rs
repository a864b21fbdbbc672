use super::{Arena, Gate, MEETINGS, count_events, sole_winner};
use crate::support::*;

/// More than a server has connections for, so they are released together and not held at the gate.
fn crowd(arena: &Arena, size: usize, send: impl Fn(usize, &Server) -> Reply + Sync) -> Vec<Reply> {
    at_once(0..size, |number| {
        wait_for("the request is served", || {
            Some(send(number, arena.servers()[number % 2])).filter(|it| it.status != 503)
        })
    })
}

#[test]
fn twenty_takes_of_one_daily_make_one_run() {
    let arena = Arena::new();
    arena.keep_noon();
    arena.amend(json!({"max_solo_quests": 20})).expect_ok();
    let (_, members) = arena.band([90, 90]);
    let [crowded, gated] = [(); 2].map(|()| arena.quest_with(Rank::B, json!({"repeat": "day"})));

    let twenty = crowd(&arena, 20, |_, server| members[0].via(server).take(&crowded, Solo));
    let ways = [(0, Party), (1, Party), (0, Solo), (1, Solo)];
    let four = arena.race_each(&ways[..3], |(who, mode), server| members[*who].via(server).take(&gated, *mode));

    for (daily, replies) in [(&crowded, twenty), (&gated, four)] {
        let run = sole_winner(&replies, 409, "already_done");
        assert_eq!(ids(&arena.master.list(&format!("/quests?run_of={}", daily.id))), [id(&run)]);
    }
    for meeting in MEETINGS {
        let daily = arena.quest_with(Rank::B, json!({"repeat": "day"}));
        let take = |(who, mode): (usize, _), server: &Server| members[who].via(server).take(&daily, mode);
        let replies = arena.duel(meeting, &|server| take(ways[0], server), &|server| take(ways[3], server));
        sole_winner(&<[Reply; 2]>::from(replies), 409, "already_done");
    }
}

#[test]
fn a_run_has_its_quests_terms_from_wholly_before_an_edit_or_wholly_after() {
    let arena = Arena::new();
    for meeting in MEETINGS {
        let (aria, quest) = (arena.hunter(50), arena.errand(json!({"repeat": "once"})));
        let edit = json!({"reward_coppers": 99, "title": "New"});

        let (run, _) = arena.duel(meeting, &|server| aria.via(server).take(&quest, Solo), &|server| {
            arena.master.via(server).patch(&quest.path, edit.clone())
        });

        assert_eq!(aria.read(&Resource::quest_in(&run).path), run.json);
    }
}

#[test]
fn the_last_seat_goes_to_one() {
    let arena = Arena::new();
    let (hunters, quest) = ([50; 4].map(|power| arena.hunter(power)), arena.session(2, &[&arena.hunter(50)]));

    let replies = arena.race_each(&hunters, |hunter, server| hunter.via(server).sign_up(&quest));

    let mut places =
        Vec::from_iter(replies.iter().map(|it| (int(&it.expect_status(201)["position"]), it.json["seated"] == true)));
    places.sort_unstable();
    assert_eq!(places, [(2, true), (3, false), (4, false), (5, false)]);
    assert_eq!(arena.master.read(&quest.path)["signed_up"], 5);
}

#[test]
fn one_who_leaves_as_the_quest_starts_either_goes_or_has_left() {
    let arena = Arena::new();
    for meeting in MEETINGS {
        let [aria, bram] = [90; 2].map(|power| arena.hunter(power));
        let quest = arena.session(1, &[&aria, &bram]);

        let (left, started) = arena.duel(meeting, &|server| aria.via(server).leave(&quest), &|server| {
            arena.master.via(server).start(&quest, json!({}))
        });

        assert!(left.is_ok() || left.code() == "quest_not_available", "{left:?}");
        assert_eq!(ids(items(&started.expect_ok()["hunters"])), [if left.is_ok() { bram.id } else { aria.id }]);
    }
}

#[test]
fn a_hunter_is_deleted_or_is_in_the_company_but_not_both() {
    let arena = Arena::new();
    for meeting in MEETINGS {
        let aria = arena.hunter(90);
        let quest = arena.session(1, &[&aria]);

        let (deleted, started) =
            arena.duel(meeting, &|server| arena.master.via(server).delete(&aria.path), &|server| {
                arena.master.via(server).start(&quest, json!({}))
            });

        let codes = (deleted.code(), started.code());
        assert!(codes == ("", "nobody_signed_up") || codes == ("hunter_on_quest", ""), "{codes:?}");
    }
}

#[test]
fn every_report_counts_and_one_finishes_the_tasks() {
    let arena = Arena::new();
    let (_, members) = arena.band([45, 45]);
    let (shared, own) = (arena.quest_with(Rank::B, tasks(&[("wolf", 30)])), arena.errand(tasks(&[("wolf", 99)])));
    members[0].take(&shared, Party).expect_ok();
    members[0].take(&own, Solo).expect_ok();
    let report = |_: usize, server: &Server| arena.master.via(server).report(&members.each_ref(), "wolf", 1);

    let replies = [crowd(&arena, 28, report), arena.race_each(0..4, report)].concat();

    let mut counts =
        Vec::from_iter(replies.iter().map(|reply| int(&reply.expect_ok()["items"][1]["tasks"][0]["done"])));
    counts.sort_unstable();
    assert_eq!(counts, Vec::from_iter(1..=32));
    assert_eq!(arena.master.read(&shared.path)["tasks"][0]["done"], 30);
    assert_eq!(count_events(&arena.master, "quest.tasks_finished"), 1);
}

#[test]
fn a_settle_that_races_a_submit_an_abandon_or_another_settle_pays_once_or_not_at_all() {
    let arena = Arena::new();
    for (rival, meeting) in ["submit", "abandon", "settle"].into_iter().flat_map(|rival| MEETINGS.map(|it| (rival, it)))
    {
        let (aria, quest) = (arena.hunter(50), arena.errand(json!({"renown": 1})));
        aria.take(&quest, Solo).expect_ok();
        let ruling =
            json!({"reward_coppers": 700, "awards": [{"hunter_id": aria.id, "amount_coppers": 9, "renown": 1}]});
        let other = if rival == "settle" { &arena.master } else { &aria.client };

        let (settled, rivalled) =
            arena.duel(meeting, &|server| arena.master.via(server).settle(&quest, ruling.clone()), &|server| {
                other.via(server).press(&quest.at(rival))
            });

        let paid = if settled.is_ok() { 709 } else { 50 * i64::from(rival != "abandon") };
        sole_winner(&[settled, rivalled], 409, "quest_not_taken");
        assert_eq!(aria.purse(), paid, "{rival}");
    }
    arena.assert_balanced();
}

#[test]
fn a_settle_that_races_an_expiry_pays_once_or_not_at_all() {
    let arena = Arena::new();
    let hunters = [50; 8].map(|power| arena.hunter(power));
    let standing = arena.errand(json!({"repeat": "once", "time_limit_seconds": 3600}));
    let runs = hunters.each_ref().map(|hunter| Resource::quest_in(&hunter.take(&standing, Solo)));
    let (early, late) = runs.split_at(4);
    arena.database.let_days_pass(1);

    // The gate also holds up the servers' own expiry, whenever that comes.
    let mut replies = arena.race_each(early, |run, server| arena.master.via(server).settle(run, json!({})));
    wait_for("one has expired", || late.iter().find(|run| arena.master.get(&run.path).status == 404));
    replies.extend(crowd(&arena, late.len(), |place, server| arena.master.via(server).settle(&late[place], json!({}))));

    for (hunter, reply) in hunters.iter().zip(&replies) {
        assert!(reply.is_ok() || reply.status == 404, "{reply:?}");
        assert_eq!(
            (hunter.purse(), hunter.recommended("solo").is_empty()),
            (50 * i64::from(reply.is_ok()), reply.is_ok())
        );
    }
    assert_eq!(
        count_events(&arena.master, "quest.completed") + count_events(&arena.master, "quest.expired"),
        runs.len()
    );
    arena.assert_balanced();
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
    guild.amend(json!({"max_solo_quests": 2})).expect_ok();
    let (aria, standing) = (guild.hunter(50), guild.errand(json!({"repeat": "once", "time_limit_seconds": 3600})));
    let first = Resource::quest_in(&aria.take(&standing, Solo));
    guild.database.connect().execute(KEEP_RUNS);
    guild.database.let_days_pass(1);

    let second = Resource::quest_in(&aria.take(&standing, Solo));
    guild.master.settle(&first, json!({})).expect_problem(409, "quest_not_taken");
    aria.submit(&second).expect_ok();
    guild.master.settle(&first, json!({})).expect_problem(409, "quest_not_taken");

    assert_eq!(aria.purse(), 50);
}

#[test]
fn an_overdue_run_that_was_submitted_in_time_and_the_next_are_not_both_paid() {
    let arena = Arena::new();
    arena.amend(json!({"max_solo_quests": 2})).expect_ok();
    let (aria, standing) = (arena.hunter(50), arena.errand(json!({"repeat": "once", "time_limit_seconds": 3600})));
    let first = Resource::quest_in(&aria.take(&standing, Solo));
    let mut session = arena.database.connect();
    session.execute(KEEP_RUNS);

    let (submitted, taken) = std::thread::scope(|scope| {
        let gate = Gate::close(&arena.database);
        let submit = scope.spawn(|| aria.submit(&first));
        eventually("the submit is decided", || session.number(WRITES_HELD_UP) > 0);
        session.execute("SET session_replication_role = replica; UPDATE quests SET due_at = now() WHERE run_of > 0");
        let take = scope.spawn(|| aria.via(&arena.second).take(&standing, Solo));
        eventually("the take is decided", || session.number(WRITES_HELD_UP) > 1 || take.is_finished());
        drop(gate);
        (submit.join().unwrap(), take.join().unwrap())
    });

    assert_ne!(submitted.is_ok(), taken.is_ok(), "{submitted:?} {taken:?}");
}

#[test]
fn a_quest_that_is_completed_as_it_becomes_required_unlocks_the_next() {
    let arena = Arena::new();
    for meeting in MEETINGS {
        let (aria, first, second) = (arena.hunter(50), arena.quest(Rank::C), arena.quest(Rank::C));
        aria.take(&first, Solo).expect_ok();

        let (submitted, linked) = arena.duel(meeting, &|server| aria.via(server).submit(&first), &|server| {
            arena.master.via(server).patch(&second.path, json!({"requires": [first.id]}))
        });

        assert!(submitted.is_ok() && linked.is_ok(), "{submitted:?} {linked:?}");
        aria.take(&second, Solo).expect_ok();
    }
}

#[test]
fn two_edits_make_no_circle_and_nothing_that_a_quest_needs_is_deleted_under_it() {
    let arena = Arena::new();
    let patch = |quest: &Resource, terms: Value, server: &Server| arena.master.via(server).patch(&quest.path, terms);
    for meeting in MEETINGS {
        let ([one, other, third, needed], rope) = ([Rank::C; 4].map(|rank| arena.quest(rank)), arena.item());

        let circle = arena.duel(meeting, &|server| patch(&one, json!({"requires": [other.id]}), server), &|server| {
            patch(&other, json!({"requires": [one.id]}), server)
        });
        sole_winner(&<[Reply; 2]>::from(circle), 422, "validation_failed");

        let needs = [
            (json!({"requires": [needed.id]}), &needed, "quest_required"),
            (json!({"loot": loot(&rope, 1)}), &rope, "item_in_use"),
        ];
        for (terms, needed, code) in needs {
            let (edited, deleted) = arena.duel(meeting, &|server| patch(&third, terms.clone(), server), &|server| {
                arena.master.via(server).delete(&needed.path)
            });
            let codes = (edited.code(), deleted.code());
            assert!(codes == ("", code) || codes == ("validation_failed", ""), "{codes:?}");
        }
    }
}

#[test]
fn a_rejection_and_a_take_never_leave_two_taken_runs() {
    let arena = Arena::new();
    let guild = arena.preset_guild("community");
    let quest = guild.custom_quest("bronze", json!({"repeat": "always"}));
    for meeting in MEETINGS {
        let aria = guild.hunter(1);
        let run = Resource::quest_in(&aria.take(&quest, Solo));
        aria.submit(&quest).expect_ok();

        let (rejected, taken) = arena.duel(
            meeting,
            &|server| guild.master.via(server).post(&run.at("reject"), json!({"note": "Again"})),
            &|server| aria.via(server).take(&quest, Solo),
        );

        let codes = (rejected.code(), taken.code());
        assert!(codes == ("", "already_done") || codes == ("another_run_taken", ""), "{codes:?}");
    }
}
