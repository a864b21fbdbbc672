//! Tasks and progress reports.

use crate::support::*;

fn done(quest: &Value) -> Vec<Value> {
    column(items(&quest["tasks"]), "done")
}

#[test]
fn a_quest_is_submitted_only_when_every_task_is_full() {
    let guild = Guild::new();
    let terms = json!({"tasks": [{"key": "wolf", "count": 10, "label": "Wolves"}, {"key": "den", "count": 1}]});
    let (aria, quest) = (guild.hunter(50), guild.simple_quest(terms));
    let report = |key, amount| done(&guild.master.report(&[&aria], key, amount).expect_ok()["items"][0]);
    assert_eq!(quest.json["tasks"][1], json!({"key": "den", "label": null, "count": 1, "done": 0}));
    aria.take(&quest, Solo).expect_ok();

    assert_eq!([report("den", 5), report("wolf", 7), report("wolf", 2)], [[0, 1], [7, 1], [9, 1]]);
    assert_says(
        &aria.submit(&quest).expect_problem(409, "tasks_unfinished")["detail"],
        &["Wolves", "1 left"],
        &["den"],
    );
    assert_eq!([report("wolf", 3), report("wolf", 1)], [[10, 1]; 2]);

    assert_eq!(done(&aria.submit(&quest).expect_ok()["quest"]), [10, 1]);
    let mut of_the_quest = guild.master.list("/events");
    of_the_quest.retain(|event| event["data"]["quest_id"] == quest.id);
    assert_eq!(
        column(&of_the_quest, "type"),
        ["quest.created", "quest.taken", "quest.tasks_finished", "quest.completed"]
    );
    assert_has(&of_the_quest[2], json!({"actor": {"kind": "guild_master"}, "data": {"hunters": [{"id": aria.id}]}}));
}

#[test]
fn one_shared_kill_counts_once_in_every_quest_that_any_of_them_holds() {
    let guild = Guild::new();
    guild.set_zone_to_noon();
    let ((_, [aria, bram]), cora) = (guild.party_of_new([45, 45]), guild.hunter(50));
    let with_wolves = |rank, terms| guild.quest_with(rank, merged(tasks(&[("wolf", 9)]), terms));
    let (shared, session) = (with_wolves(Rank::B, json!({})), with_wolves(Rank::B, json!({"seats": 3})));
    let (daily, boars) =
        (with_wolves(Rank::C, json!({"repeat": "day"})), guild.quest_with(Rank::B, tasks(&[("boar", 1)])));
    aria.take(&shared, Party).expect_ok();
    aria.take(&boars, Party).expect_ok();
    guild.master.start(&session, hunter_ids(&[&aria, &bram, &cora])).expect_ok();
    let [first, second, other] = [&aria, &bram, &cora].map(|hunter| Resource::quest_in(&hunter.take(&daily, Solo)));

    let advanced = guild.master.report(&[&aria, &bram], "wolf", 2).expect_ok();

    assert_eq!(ids(items(&advanced)), [shared.id, session.id, first.id, second.id]);
    for quest in items(&advanced) {
        assert_eq!((done(quest), quest), (vec![json!(2)], &guild.master.read(&format!("/quests/{}", quest["id"]))));
    }
    assert_eq!([&other, &daily, &boars].map(|quest| done(&guild.master.read(&quest.path))), [[0]; 3]);
    assert_eq!(guild.master.report(&[&guild.hunter(50)], "wolf", 1).expect_ok(), json!({"items": []}));
}

#[test]
fn a_rejected_quest_keeps_its_counts_and_one_back_on_the_board_starts_from_nothing() {
    let guild = Guild::new();
    let (aria, quest) =
        (guild.hunter(50), guild.simple_quest(merged(tasks(&[("wolf", 2)]), json!({"needs_review": true}))));
    aria.take(&quest, Solo).expect_ok();
    guild.master.report(&[&aria], "wolf", 2).expect_ok();
    aria.submit(&quest).expect_ok();
    assert_eq!(guild.master.report(&[&aria], "wolf", 1).expect_ok(), json!({"items": []}));

    assert_eq!(done(&guild.master.post(&quest.at("reject"), json!({"note": "Dogs"})).expect_ok()), [2]);
    assert_eq!(aria.abandon(&quest).expect_ok(), quest.json);
    assert_eq!(done(&aria.take(&quest, Solo).expect_ok()), [0]);
}

#[test]
fn a_report_names_from_one_to_twenty_known_hunters() {
    let guild = Guild::new();
    let (hunters, quest) = ([50; 21].map(|power| guild.hunter(power)), guild.simple_quest(tasks(&[("wolf", 9)])));
    let (all, stranger) = (hunters.each_ref(), guild.other_guild().hunter(50));
    all[0].take(&quest, Solo).expect_ok();

    for named in [&all[..], &[], &[all[0], all[0]]] {
        guild.master.report(named, "wolf", 1).expect_invalid(&["hunter_ids"]);
    }
    guild.master.report(&[all[0], &stranger], "wolf", 1).expect_invalid(&["hunter_ids.1"]);
    guild.master.report(&all[..1], "", 0).expect_invalid(&["key", "amount"]);
    guild.master.report(&all[..20], "wolf", 1).expect_ok();
    assert_eq!(done(&guild.master.read(&quest.path)), [1]);
}

#[test]
fn a_retried_report_counts_once() {
    let guild = Guild::new();
    let (aria, quest) = (guild.hunter(50), guild.simple_quest(tasks(&[("wolf", 9)])));
    aria.take(&quest, Solo).expect_ok();

    for _ in 0..2 {
        guild.master.with_header("Idempotency-Key", "kill").report(&[&aria], "wolf", 1).expect_ok();
    }

    assert_eq!(done(&guild.master.read(&quest.path)), [1]);
}

#[test]
fn a_hunter_cannot_report_their_own_progress() {
    let guild = Guild::new();
    let (officer, mate, other) = (guild.officer(&["rewards"]), guild.hunter(50), guild.hunter(50));
    let (character, quest) = (guild.character_of(&officer), guild.quest_with(Rank::B, tasks(&[("wolf", 9)])));
    guild.party(&[&character, &mate]);
    mate.take(&quest, Party).expect_ok();

    mate.report(&[&mate], "wolf", 1).expect_problem(403, "forbidden");
    for named in [&officer, &character, &mate] {
        officer.report(&[&other, named], "wolf", 1).expect_problem(403, "own_affair");
    }
    officer.report(&[&other], "wolf", 1).expect_ok();
    assert_eq!(done(&mate.read(&quest.path)), [0]);
}
