//! Starting a session, and who takes part.

use crate::support::*;

#[test]
fn seated_hunters_take_part_whatever_their_parties_and_hold_the_quest_together() {
    let guild = Guild::new();
    let ((_, [aria, mate]), [bram, cora, waiting]) =
        (guild.party_of_new([50, 50]), [30, 21, 90].map(|power| guild.hunter(power)));
    let quest = guild.session(3, &[&cora, &aria, &bram, &waiting]);

    let started = guild.master.start(&quest, json!({})).expect_ok();

    let (participants, names) = ([&aria, &bram, &cora], format!("{}, {}, {}", aria.name, bram.name, cora.name));
    let hunters = participants.map(|hunter| json!({"id": hunter.id, "name": hunter.name}));
    let taken_by = json!({"kind": "company", "id": quest.id, "name": names});
    assert_has(&started, json!({"state": "taken", "status": names, "taken_by": taken_by, "hunters": hunters}));
    assert_eq!(mate.read(&quest.path), started);
    assert_has(&json!(bram.list("/hunters/me/quests")), json!([{"id": quest.id, "share_coppers": 1666}]));
    for outsider in [&mate, &waiting] {
        outsider.submit(&quest).expect_problem(403, "not_quest_holder");
        outsider.abandon(&quest).expect_problem(403, "not_quest_holder");
    }
    guild.master.delete(&cora.path).expect_problem(409, "hunter_on_quest");
    guild.master.patch(&cora.path, json!({"retired": true})).expect_problem(409, "hunter_on_quest");
    waiting.leave(&quest).expect_problem(409, "quest_not_available");
    bram.take(&guild.quest(Rank::C), Solo).expect_ok();

    let settlement = cora.post(&quest.at("submit"), json!({"result": "The wight is laid."})).expect_ok();

    assert_eq!((participants.map(|hunter| hunter.purse()), guild.treasury(), waiting.purse()), ([1666; 3], 2, 0));
    assert_eq!(ids(&aria.list("/hunters/me/quests?state=completed")), [quest.id]);
    guild.master.delete(&cora.path).expect_ok();
    assert_has(
        &mate.read(&quest.path),
        json!({"result": "The wight is laid.", "hunters": settlement["quest"]["hunters"]}),
    );
    guild.assert_balanced();
}

#[test]
fn seated_hunters_together_must_have_the_ranks_power() {
    let guild = Guild::new();
    let [aria, bram, waiting] = [40, 39, 90].map(|power| guild.hunter(power));
    let quest = guild.session(2, &[&aria, &bram, &waiting]);
    let start = |quest: &Resource| guild.master.post_empty(&quest.at("start"));

    start(&guild.session(2, &[])).expect_problem(409, "nobody_signed_up");
    start(&guild.quest(Rank::C)).expect_problem(409, "no_sign_up");
    assert_says(&start(&quest).expect_problem(409, "power_too_low")["detail"], &["80", "79"], &[]);
    guild.master.patch(&bram.path, json!({"power": 40})).expect_ok();
    start(&quest).expect_ok();
    start(&quest).expect_problem(409, "quest_not_available");
}

#[test]
fn naming_the_participants_skips_their_eligibility_checks() {
    let guild = Guild::new();
    let hunters = [21; 21].map(|power| guild.hunter(power));
    let (all, stranger) = (hunters.each_ref(), guild.other_guild().hunter(50));
    let terms = json!({"seats": 1, "min_power_each": 90, "requires": [guild.quest(Rank::C).id]});
    let (quest, alone) = (guild.quest_with(Rank::S, terms.clone()), guild.quest_with(Rank::S, terms));

    for named in [&all[..], &[], &[all[0], all[0]]] {
        guild.master.start(&quest, hunter_ids(named)).expect_invalid(&["hunter_ids"]);
    }
    guild.master.start(&quest, hunter_ids(&[all[0], &stranger])).expect_invalid(&["hunter_ids.1"]);
    assert_eq!(items(&guild.master.start(&quest, hunter_ids(&all[..20])).expect_ok()["hunters"]).len(), 20);
    guild.master.start(&alone, hunter_ids(&all[..1])).expect_ok();
}

#[test]
fn an_officer_may_name_themselves_only_with_a_seat() {
    let guild = Guild::new();
    let (officer, aria) = (guild.officer(&["review"]), guild.hunter(50));
    let (character, quest) = (guild.character_of(&officer), guild.session(1, &[&aria, &officer]));

    for own in [&officer, &character] {
        officer.start(&quest, hunter_ids(&[&aria, own])).expect_problem(403, "own_affair");
    }
    officer.delete(&quest.at(&format!("sign-ups/{}", aria.id))).expect_ok();
    officer.start(&quest, hunter_ids(&[&aria, &officer])).expect_ok();
}

#[test]
fn a_session_back_on_the_board_keeps_its_sign_ups_and_frees_its_participants() {
    let guild = Guild::new();
    let (aria, guest) = (guild.hunter(90), guild.hunter(50));
    let quest = guild.session(2, &[&aria]);
    guild.master.patch(&quest.path, json!({"time_limit_seconds": 3600})).expect_invalid(&["time_limit_seconds"]);
    let before = aria.read(&quest.path);

    guild.master.start(&quest, hunter_ids(&[&aria, &guest])).expect_ok();
    aria.abandon(&quest).expect_problem(403, "forbidden");
    assert_eq!(guild.master.abandon(&quest).expect_ok(), before);

    assert_eq!(aria.seating(&quest), [(aria.id, true)]);
    assert!(guest.list("/hunters/me/quests").is_empty());
    guild.master.delete(&guest.path).expect_ok();
}

#[test]
fn participants_show_their_current_names_until_the_quest_is_completed() {
    let guild = Guild::new();
    let (_, [aria, bram]) = guild.party_of_new([50, 50]);
    let [solo, party, session] = [guild.quest(Rank::C), guild.quest(Rank::B), guild.session(2, &[])];
    aria.take(&solo, Solo).expect_ok();
    bram.take(&party, Party).expect_ok();
    guild.master.start(&session, hunter_ids(&[&bram, &aria])).expect_ok();
    let names =
        || [&solo, &party, &session].map(|quest| json!(column(items(&aria.read(&quest.path)["hunters"]), "name")));
    let expected = [json!(["Ari"]), json!(["Ari", bram.name]), json!(["Ari", bram.name])];

    guild.master.patch(&aria.path, json!({"name": "Ari"})).expect_ok();

    assert_eq!(names(), expected);
    assert_eq!(aria.read(&session.path)["status"], format!("Ari, {}", bram.name));
    [&solo, &party, &session].iter().for_each(|quest| drop(aria.submit(quest).expect_ok()));
    guild.master.patch(&aria.path, json!({"name": "Someone else"})).expect_ok();
    assert_eq!(names(), expected);
}
