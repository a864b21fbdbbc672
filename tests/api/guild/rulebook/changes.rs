//! Changing the rules of a guild that is in play.

use super::*;

fn monster(guild: &Guild, power: i64, fields: Value) -> Resource {
    let objective = json!({"objective": {"type": "subjugation", "name": "Troll", "power": power}});
    guild.quest_with(Rank::C, merged(objective, fields))
}

#[test]
fn a_change_reranks_hunters_and_the_board_and_a_dry_run_only_says_so() {
    let guild = Guild::new();
    let (rivals, [aria, bram]) = (guild.other_guild(), [55, 90].map(|power| guild.hunter(power)));
    let [open, held, done] = [0; 3].map(|_| monster(&guild, 90, json!({"reward_coppers": 5001})));
    let (stays, rival) = (guild.quest(Rank::C), rivals.hunter(55));
    bram.complete(&done, Solo);
    bram.take(&held, Solo).expect_ok();
    let (before, old_tag) = (aria.read(RULEBOOK), aria.etag(RULEBOOK));
    let changes = json!({"ranks.1.min_hunter_power": 56, "ranks.1.min_monster_power": 91, "ranks.1.min_power": 95,
        "ranks.0.name": "Copper"});
    let rulebook = guild.rulebook_with(changes);
    let answer = json!({"rulebook": rulebook, "hunters_reranked": 1, "quests_reranked": 1,
        "reranked_hunters": [{"id": aria.id, "name": aria.name}]});

    let foreseen = dry_run(&guild, rulebook.clone()).expect_ok();
    assert_has(&foreseen, answer);
    assert_eq!((aria.read(RULEBOOK), aria.read(&aria.path)["rank"].clone()), (before.clone(), json!("B")));

    let editor = guild.master.with_header("If-Match", &old_tag);
    assert_eq!(editor.put(RULEBOOK, rulebook.clone()).expect_ok(), foreseen);
    editor.put(RULEBOOK, before.clone()).expect_problem(412, "precondition_failed");

    assert_eq!(aria.with_header("If-None-Match", old_tag).read(RULEBOOK), rulebook);
    aria.with_header("If-None-Match", aria.etag(RULEBOOK)).get(RULEBOOK).expect_status(304);
    assert_has(&aria.read(&aria.path), json!({"rank": "C", "rank_name": "Copper", "power": 55}));
    assert_eq!(ids(&guild.master.list("/hunters?rank=c")), [aria.id]);
    assert_eq!(ids(&aria.list("/quests?rank=C")), [open.id, stays.id]);
    let new_terms =
        json!({"rank": "C", "rank_name": "Copper", "min_power": 30, "max_hunters": 1, "reward_coppers": 5001});
    assert_has(&aria.read(&open.path), new_terms.clone());
    for kept in [&held, &done] {
        assert_has(&bram.read(&kept.path), json!({"rank": "B", "min_power": 80, "max_hunters": 2}));
    }
    assert_has(&bram.abandon(&held).expect_ok(), new_terms);
    assert_recommended_exactly_if_takeable(&aria, &[open, held, stays]);
    assert_eq!((rivals.master.read(RULEBOOK), rival.read(&rival.path)["rank"].clone()), (before, json!("B")));
    assert_eq!(guild.events("rulebook.updated").len(), 1);
    assert_has(&guild.change_rules(json!({})).expect_ok(), json!({"hunters_reranked": 0, "quests_reranked": 0}));
}

#[test]
fn a_rulebook_that_does_not_fit_names_what_is_in_the_way() {
    let guild = Guild::new();
    let [weak, strong] = [25, 100].map(|power| guild.hunter(power));
    let ((pair, _), (trio, _)) = (guild.party_of_new([45, 70]), guild.party_of_new([70, 70, 70]));
    let (herb, rat, held) = (guild.quest(Rank::A), monster(&guild, 30, json!({})), guild.quest(Rank::B));
    strong.take(&held, Solo).expect_ok();
    let hunter = |hunter: &Hunter| json!({"kind": "hunter", "id": hunter.id, "name": hunter.name});
    let party = |party: &Resource| json!({"kind": "party", "id": party.id, "name": party.json["name"]});
    let quest = |quest: &Resource| json!({"kind": "quest", "id": quest.id, "name": quest.json["title"]});
    let before = guild.master.read(RULEBOOK);

    for (changes, in_the_way) in [
        (json!({"ranks.0.min_hunter_power": 26}), vec![hunter(&weak)]),
        (json!({"max_power": 99}), vec![hunter(&strong)]),
        (json!({"party.min_members": 3}), vec![party(&pair)]),
        (json!({"party.max_members": 2}), vec![party(&trio)]),
        (json!({"party.min_member_rank": "A"}), vec![party(&pair)]),
        (json!({"ranks.1.min_hunter_power": 46}), vec![party(&pair)]),
        (json!({"quest_types": ["subjugation"]}), vec![quest(&herb)]),
        (json!({"ranks.0.min_monster_power": 31}), vec![quest(&rat)]),
        (json!({"ranks.0.min_reward_coppers": 51}), vec![quest(&rat)]),
        (json!({"ranks.1.key": "Bee", "party.min_member_rank": "Bee"}), vec![quest(&held)]),
        (
            json!({"max_power": 99, "party.max_members": 2, "ranks.0.min_reward_coppers": 51}),
            vec![hunter(&strong), party(&trio), quest(&rat)],
        ),
    ] {
        let problem = guild.change_rules(changes.clone()).expect_problem(409, "rulebook_conflict");
        assert_has(&problem["errors"], json!(in_the_way));
        for error in items(&problem["errors"]) {
            assert!(!text(&error["field"]).is_empty() && !text(&error["message"]).is_empty(), "{error}");
        }
        assert_eq!(dry_run(&guild, guild.rulebook_with(changes)).json, problem);
    }
    assert_eq!(guild.master.read(RULEBOOK), before);
    let just_fits = json!({"ranks.0.min_hunter_power": 25, "ranks.1.min_hunter_power": 45, "party.max_members": 3,
        "ranks.1.min_reward_coppers": GOLD});
    dry_run(&guild, guild.rulebook_with(just_fits)).expect_ok();

    let crowd: String = (0..150).map(|n| format!("u{n},Hunter {n},21\n")).collect();
    crate::spreadsheet::import(&guild.master, "hunters", format!("username,name,power\n{crowd}")).expect_ok();
    let problem = guild.change_rules(json!({"ranks.0.min_hunter_power": 22})).expect_problem(409, "rulebook_conflict");
    assert_eq!(items(&problem["errors"]).len(), 100);
}

#[test]
fn a_quest_that_returns_and_no_longer_fits_keeps_its_terms_and_blocks_nothing() {
    let guild = TestGuild::new();
    let (party, [aria, _]) = guild.party_of_new([45, 45]);
    let (cleo, weak) = (guild.hunter(85), guild.hunter(35));
    let quests = [guild.quest(Rank::B), monster(&guild, 80, json!({})), monster(&guild, 30, json!({}))];
    let [gone_type, underpaid, expiring] = &quests;
    guild.master.patch(&expiring.path, json!({"time_limit_seconds": 3600})).expect_ok();
    aria.take(gone_type, Party).expect_ok();
    aria.take(underpaid, Party).expect_ok();
    aria.take(expiring, Solo).expect_ok();
    let stricter = json!({"quest_types": ["subjugation"], "ranks.0.min_power": 40, "ranks.1.min_power": 100,
        "ranks.1.min_reward_coppers": GOLD});
    guild.change_rules(stricter).expect_ok();

    for misfit in [gone_type, underpaid] {
        let returned = aria.abandon(misfit).expect_ok();
        assert_has(&returned, json!({"state": "available", "rank": "B", "min_power": 80, "reward_coppers": 5000}));
    }
    guild.database.connect().execute("UPDATE quests SET due_at = now() WHERE state = 'taken'");
    guild.events("quest.expired");
    assert_eq!(aria.read(&expiring.path)["min_power"], 40);
    for hunter in [&aria, &cleo, &weak] {
        assert_recommended_exactly_if_takeable(hunter, &quests);
    }
    assert_eq!(ids(&aria.list(&format!("/parties?able_to_take={}", underpaid.id))), [party.id]);
    guild.master.patch(&gone_type.path, json!({"title": "Still wanted"})).expect_ok();

    let renamed = json!({"ranks.1.key": "Bee", "ranks.1.name": "Bee", "party.min_member_rank": "Bee"});
    guild.change_rules(renamed).expect_ok();

    assert_recommended_exactly_if_takeable(&cleo, &quests);
    assert_eq!(cleo.complete(underpaid, Solo)["payouts"][0]["amount_coppers"], 5000);
    guild.assert_balanced();
    assert_eq!(ids(&cleo.list("/quests?within_reach=true")), [gone_type.id, expiring.id]);
}

#[test]
fn what_was_made_under_the_old_rules_outlives_them() {
    let guild = Guild::new();
    guild.change_rules(json!({"max_solo_quests": 2})).expect_ok();
    let (aria, bram) = (guild.hunter(50), guild.hunter(50));
    let [first, second] = [0; 2].map(|_| guild.quest(Rank::C));
    aria.take(&first, Solo).expect_ok();
    aria.take(&second, Solo).expect_ok();
    let (cap, mage) = (json!({"slot": "head", "name": "Cap", "defense": 1}), json!({"class": "mage"}));
    let piece = guild.create(&aria.at("gear"), cap.clone());
    let ware = json!({"ware": merged(cap.clone(), json!({"kind": "gear"})), "price_coppers": 1});
    let item = guild.create("/shop/items", ware);
    aria.post(&aria.at("hero"), mage.clone()).expect_ok();
    let (retrying, weakling) =
        (guild.master.with_header("Idempotency-Key", "once"), json!({"username": "w", "name": "W", "power": 21}));
    let created = retrying.post("/hunters", weakling.clone()).expect_status(201);
    guild.master.delete(&format!("/hunters/{}", id(&created))).expect_ok();

    let changes = json!({"max_solo_quests": 1, "heroes": false, "gear": false, "ranks.0.min_hunter_power": 22});
    guild.change_rules(changes).expect_ok();

    assert_eq!(retrying.post("/hunters", weakling.clone()).expect_status(201), created);
    guild.master.post("/hunters", weakling).expect_invalid(&["power"]);

    let third = guild.quest(Rank::C);
    for held in [&first, &second] {
        aria.take(&third, Solo).expect_problem(409, "solo_quest_active");
        aria.submit(held).expect_ok();
    }
    aria.take(&third, Solo).expect_ok();

    bram.post(&bram.at("hero"), mage).expect_problem(409, "not_in_rulebook");
    guild.master.post(&aria.at("gear"), cap).expect_problem(409, "not_in_rulebook");
    aria.post_empty(&item.at("buy")).expect_problem(409, "not_in_rulebook");
    assert_eq!((aria.read(&aria.at("hero"))["class"].clone(), aria.purse()), (json!("mage"), 100));
    assert_eq!(aria.list(&aria.at("gear")), [piece.json]);
}
