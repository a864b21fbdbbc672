//! Quests that require other quests.

use crate::support::*;

fn after(quests: &[&Resource]) -> Value {
    json!({"requires": Vec::from_iter(quests.iter().map(|quest| quest.id))})
}

#[test]
fn a_quest_unlocks_when_every_participant_has_completed_its_prerequisites() {
    let guild = Guild::new();
    let (_, [aria, bram]) = guild.party_of_new([90, 90]);
    let (plain, repeatable) = (guild.quest(Rank::B), guild.simple_quest(json!({"repeat": "once", "title": "Tracks"})));
    let last = guild.quest_with(Rank::B, after(&[&plain, &repeatable]));
    let refusal = |mode| aria.take(&last, mode).expect_problem(409, "prerequisite_missing")["detail"].clone();
    assert_eq!(last.json["requires"], json!([plain.id, repeatable.id]));

    assert_says(&refusal(Solo), &[&aria.name, "Tracks", text(&plain.json["title"])], &[&bram.name]);
    aria.complete(&plain, Party);
    aria.take(&repeatable, Solo).expect_ok();
    assert_says(&refusal(Party), &[&aria.name, &bram.name, "Tracks"], &[text(&plain.json["title"])]);
    aria.submit(&repeatable).expect_ok();

    assert_says(&refusal(Party), &[&bram.name, "Tracks"], &[&aria.name]);
    assert_eq!((aria.recommended("solo"), aria.recommended("party")), (vec![last.id], vec![]));
    let able = |quest: &Resource| guild.master.list(&format!("/parties?able_to_take={}", quest.id)).len();
    assert_eq!([&last, &guild.session(2, &[])].map(able), [0, 0]);
    bram.complete(&repeatable, Solo);
    assert_eq!(able(&last), 1);
    assert_eq!(aria.recommended("party"), [last.id]);
    aria.complete(&last, Party);
}

#[test]
fn what_was_completed_or_held_before_it_was_required_counts() {
    let guild = Guild::new();
    let ((_, [aria, bram]), cora, dain) = (guild.party_of_new([90, 90]), guild.hunter(90), guild.hunter(50));
    let (together, alone, held) = (guild.quest(Rank::B), guild.quest(Rank::C), guild.quest(Rank::C));
    let of_the_departed = guild.quest(Rank::C);
    aria.complete(&together, Party);
    bram.complete(&alone, Solo);
    bram.take(&held, Solo).expect_ok();
    dain.complete(&of_the_departed, Solo);
    guild.master.delete(&dain.path).expect_ok();

    let last = guild.simple_quest(after(&[&together, &alone, &held]));
    guild.simple_quest(after(&[&of_the_departed]));

    assert_eq!(bram.reasons(&last, "solo"), ["prerequisite_missing", "solo_quest_active"]);
    bram.submit(&held).expect_ok();
    assert_eq!([&aria, &bram, &cora].map(|hunter| hunter.recommended("solo")), [vec![], vec![last.id], vec![]]);
}

#[test]
fn an_unknown_id_a_run_or_a_cycle_is_refused_as_a_prerequisite() {
    let guild = Guild::new();
    let first = guild.simple_quest(json!({"repeat": "once"}));
    let run = Resource::quest_in(&guild.hunter(50).take(&first, Solo));
    let second = guild.simple_quest(after(&[&first]));
    let (third, other) = (guild.simple_quest(after(&[&second, &first])), guild.quest(Rank::C));

    guild
        .master
        .patch(&other.path, json!({"requires": [999_999, first.id, run.id]}))
        .expect_invalid(&["requires.0", "requires.2"]);
    guild.master.patch(&first.path, after(&[&first])).expect_invalid(&["requires.0"]);
    guild.master.patch(&first.path, after(&[&other, &third])).expect_invalid(&["requires.1"]);

    assert_eq!(guild.master.read(&first.path), first.json);
    guild.master.patch(&first.path, after(&[&other])).expect_ok();
}

#[test]
fn a_quest_cannot_be_deleted_while_an_unfinished_one_requires_it() {
    let guild = Guild::new();
    let (aria, first) = (guild.hunter(50), guild.quest(Rank::C));
    let second = guild.simple_quest(after(&[&first]));
    let refused = || guild.master.delete(&first.path).expect_problem(409, "quest_required");

    assert_says(&refused()["detail"], &[text(&second.json["title"])], &[]);
    aria.complete(&first, Solo);
    aria.take(&second, Solo).expect_ok();
    refused();
    aria.submit(&second).expect_ok();

    guild.master.delete(&first.path).expect_ok();
    guild.master.patch(&second.path, json!({"title": "Still here"})).expect_ok();
}

#[test]
fn no_unfinished_quest_comes_to_require_a_cancelled_session() {
    let guild = Guild::new();
    let host = guild.hunter(50);
    let session = guild.session_with(json!({"seats": 2, "host_id": host.id}), &[]);
    let sequel = guild.simple_quest(merged(after(&[&session]), json!({"title": "The secret sequel"})));

    let to_master = guild.master.cancel(&session).expect_problem(409, "quest_required");
    assert_says(&to_master["detail"], &["The secret sequel"], &[]);
    let to_host = host.cancel(&session).expect_problem(409, "quest_required");
    assert_says(&to_host["detail"], &["officer"], &["The secret sequel"]);
    assert_eq!(guild.master.read(&session.path)["state"], "available");

    guild.master.patch(&sequel.path, after(&[])).expect_ok();
    host.cancel(&session).expect_ok();
    guild.master.patch(&sequel.path, after(&[&session])).expect_invalid(&["requires.0"]);
}

#[test]
fn every_reason_is_given_in_order() {
    let guild = Guild::new();
    guild.set_zone_to_noon();
    let (_, [aria, ..]) = guild.party_of_new([41, 41, 41]);
    let (first, daily) = (guild.quest(Rank::C), guild.simple_quest(json!({"repeat": "day"})));
    aria.take(&daily, Solo).expect_ok();
    guild
        .master
        .patch(&daily.path, merged(merged(Rank::B.quest(), after(&[&first])), json!({"reward_coppers": 5000})))
        .expect_ok();
    let (session, retired) =
        (guild.quest_with(Rank::A, merged(after(&[&first]), json!({"seats": 2}))), guild.hunter(50));
    guild.master.patch(&retired.path, json!({"retired": true})).expect_ok();

    assert_eq!(
        aria.reasons(&daily, "solo"),
        ["already_done", "prerequisite_missing", "solo_quest_active", "power_too_low"]
    );
    assert_eq!(aria.reasons(&daily, "party"), ["already_done", "prerequisite_missing", "too_many_hunters"]);
    assert_eq!(
        retired.reasons(&session, "party"),
        ["retired", "needs_sign_up", "not_in_party", "prerequisite_missing"]
    );
    assert_eq!(retired.reasons(&session, "sign_up"), ["retired", "prerequisite_missing"]);
}

#[test]
fn at_most_a_thousand_available_quests_repeat_or_require_others() {
    let guild = TestGuild::new();
    let (plain, daily) = (guild.quest(Rank::C), guild.simple_quest(json!({"repeat": "day"})));
    guild.database.connect().execute(&format!(
        "INSERT INTO quests SELECT copy.* FROM quests, generate_series(1, 998) n,
            jsonb_populate_record(quests, jsonb_build_object('id', 1000 + n, 'external_id', n::text)) copy
        WHERE quests.id = {}",
        daily.id
    ));
    let last = guild.simple_quest(merged(after(&[&plain]), json!({"seats": 1})));

    for terms in [json!({"repeat": "once"}), after(&[&daily])] {
        guild
            .master
            .post("/quests", merged(Rank::C.quest(), terms.clone()))
            .expect_problem(409, "too_many_conditional_quests");
        guild.master.patch(&guild.quest(Rank::C).path, terms).expect_problem(409, "too_many_conditional_quests");
    }
    guild.master.patch(&daily.path, merged(after(&[&plain]), json!({"repeat": "week"}))).expect_ok();
    guild.other_guild().simple_quest(json!({"repeat": "day"}));
    guild.master.start(&last, hunter_ids(&[&guild.hunter(50)])).expect_ok();
    guild.simple_quest(json!({"repeat": "once"}));
}

#[test]
fn a_suggested_party_could_take_the_quest() {
    let guild = Guild::new();
    let ([aria, _, cora], first) =
        ([50; 3].map(|power| guild.hunter(power)), guild.simple_quest(json!({"repeat": "once"})));
    let (last, session) = (guild.quest_with(Rank::B, after(&[&first])), guild.session(2, &[]));
    let suggested = |quest: &Resource| guild.master.read(&quest.at("party-suggestions"))["items"].clone();

    aria.complete(&first, Solo);
    assert_eq!([&last, &session].map(suggested), [json!([]), json!([])]);
    cora.complete(&first, Solo);
    assert_has(&suggested(&last), json!([{"members": [{"id": aria.id}, {"id": cora.id}]}]));
}

#[test]
fn parties_are_suggested_from_behind_any_number_of_hunters_who_may_not_go() {
    let guild = Guild::with_preset("community");
    let first = guild.custom_quest("bronze", json!({"repeat": "once", "needs_review": false, "renown": 0}));
    let next = guild.custom_quest("bronze", json!({"requires": [first.id]}));
    let hunters = [1; 8].map(|power| guild.hunter(power));
    for hunter in &hunters[6..] {
        hunter.complete(&first, Solo);
    }

    let suggested = guild.master.read(&next.at("party-suggestions"));

    assert_has(&suggested["items"], json!([{"members": [{"id": hunters[6].id}, {"id": hunters[7].id}]}]));
}
