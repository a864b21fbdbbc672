//! Quests, parties and days under other rules than the classic ones.

use chrono::{TimeDelta, Utc};
use rand::prelude::*;

use super::*;

#[test]
fn a_custom_quest_is_ranked_directly_and_asks_a_level_of_each_participant() {
    let guild = Guild::with_preset("tabletop");
    let objective = json!({"type": "custom", "name": "The sunken library", "rank": "tier2", "kind": "Exploration"});
    let quest = guild.create(
        "/quests",
        json!({"title": "Dive", "objective": with_paths(objective.clone(), &json!({"rank": "TIER2"}))}),
    );
    let terms = json!({"rank": "tier2", "min_power": 0, "max_hunters": 8, "reward_coppers": 0, "needs_review": true});
    assert_has(&quest.json, merged(terms, json!({"objective": objective})));
    assert_eq!(ids(&guild.master.list("/quests?type=custom&rank=Tier2&q=sunken")), [quest.id]);
    guild.master.get("/quests?rank=C").expect_invalid(&["rank"]);
    guild.master.get("/hunters?rank=C").expect_invalid(&["rank"]);
    guild.master.post("/quests", custom("C")).expect_invalid(&["objective.rank"]);
    guild.master.post("/quests", Rank::C.quest()).expect_invalid(&["objective.type"]);
    guild.other_guild().master.post("/quests", custom("C")).expect_invalid(&["objective.type"]);

    let (party, [low, able, high]) = guild.party_of_new([4, 5, 20]);
    assert_has(&party.json, json!({"rank": "tier1", "power": 29, "eligible_ranks": ["tier1"]}));
    let refusal = high.take(&quest, Party).expect_problem(409, "power_too_low");
    assert_says(&refusal["detail"], &[&low.name, "level", "5"], &[&able.name, "power"]);
    let quests =
        [quest.clone(), unreviewed_quest(&guild, "tier1", json!({})), unreviewed_quest(&guild, "tier4", json!({}))];
    for hunter in [&low, &able, &high] {
        assert_recommended_exactly_if_takeable(hunter, &quests);
    }
    assert_eq!(ids(&low.list("/quests?within_reach=true")), [quests[1].id]);

    let eased = guild.master.patch(&quest.path, json!({"objective": custom("tier1")["objective"]})).expect_ok();
    assert_has(&eased, json!({"rank": "tier1", "objective": {"kind": null}}));
    high.take(&quest, Party).expect_ok();
}

#[test]
fn a_hunter_holds_as_many_solo_quests_as_the_rulebook_allows() {
    let guild = Guild::with_preset("community");
    let (aria, quests) = (guild.hunter(1), [0; 12].map(|_| guild.custom_quest("bronze", json!({}))));
    let blocked_by = || aria.read("/recommendations")["solo"]["blocked_by"]["code"].clone();

    for quest in &quests[..10] {
        assert_eq!(blocked_by(), Value::Null);
        aria.take(quest, Solo).expect_ok();
    }
    aria.submit(&quests[3]).expect_ok();

    assert_says(&aria.take(&quests[10], Solo).expect_problem(409, "solo_quest_active")["detail"], &["10"], &[]);
    assert_eq!((blocked_by(), aria.list("/hunters/me/quests").len()), (json!("solo_quest_active"), 10));
    guild.master.delete(&aria.path).expect_problem(409, "hunter_on_quest");
    assert_eq!(guild.master.post_empty(&quests[3].at("approve")).expect_ok()["payouts"][0]["renown"], 100);
    aria.take(&quests[10], Solo).expect_ok();
    aria.abandon(&quests[0]).expect_ok();
    aria.take(&quests[11], Solo).expect_ok();
    aria.take(&quests[0], Solo).expect_problem(409, "solo_quest_active");
}

#[test]
fn a_share_of_nothing_makes_no_entry_and_the_quest_is_still_theirs() {
    let guild = Guild::with_preset("community");
    let (party, [aria, bram, cleo]) = guild.party_of_new([1, 1, 1]);
    let [free, meagre] = [0, 2].map(|reward| unreviewed_quest(&guild, "bronze", json!({"reward_coppers": reward})));

    assert_has(&aria.complete(&free, Solo), json!({"payouts": [{"amount_coppers": 0}], "remainder_coppers": 0}));
    assert_eq!(bram.complete(&meagre, Party)["remainder_coppers"], 2);
    assert_eq!(ids(&aria.list(&party.at("quests?state=completed"))), [meagre.id]);
    guild.master.delete(&party.path).expect_ok();

    assert_eq!(column(&guild.master.list("/ledger"), "kind"), ["remainder"]);
    assert_eq!(aria.list(&aria.at("ledger")), [Value::Null; 0]);
    assert_eq!(ids(&aria.walk("/hunters/me/quests?state=completed&order=desc", 1)), [meagre.id, free.id]);
    assert_has(&json!(cleo.list("/hunters/me/quests?state=completed")), json!([{"id": meagre.id, "share_coppers": 0}]));
    assert_eq!(cleo.read(&meagre.path)["state"], "completed");
    cleo.get(&free.path).expect_problem(404, "not_found");
    assert_eq!(column(&aria.list("/leaderboard?by=quests"), "quests_completed"), [2, 1, 1]);
    let activity = guild.master.read("/guild/activity?days=2");
    assert_eq!(column(items(&activity["days"]), "quests_completed").iter().map(int).sum::<i64>(), 2);
    guild.assert_balanced();
    guild.master.delete(&aria.path).expect_ok();
    guild.master.delete(&meagre.path).expect_ok();
    guild.assert_balanced();
}

#[test]
fn parties_and_suggestions_follow_the_rulebook_at_any_size_and_power() {
    let guild = Guild::with_preset("community");
    let epic = json!({"renown_for_power": null, "max_power": 1_000_000, "party.formed_by_players": false,
        "party.min_members": 3, "party.max_members": 20, "party.min_member_rank": "silver",
        "ranks.2.min_power": 100, "ranks.3.min_power": 11_000_000, "ranks.3.max_hunters": 20});
    guild.change_rules(epic).expect_ok();
    let powers = [9, 10].into_iter().chain((0..21).map(|n| 1_000_000 - n * 7919));
    let enrol =
        |power| guild.create("/hunters", json!({"username": format!("p{power}"), "name": "P", "power": power})).id;
    let roster: Vec<_> = powers.map(enrol).collect();
    let form = |members: &[i64]| guild.master.post("/parties", json!({"name": "Host", "member_ids": members}));

    form(&roster[1..3]).expect_invalid(&["member_ids"]);
    form(&roster[1..22]).expect_invalid(&["member_ids"]);
    assert_says(
        &form(&roster[..3]).expect_problem(409, "hunter_rank_too_low")["detail"],
        &["Silver", "level 9"],
        &["power"],
    );
    let largest = form(&roster[1..21]).expect_status(201);
    assert_has(&largest, json!({"rank": "silver", "eligible_ranks": []}));
    guild.master.patch(&format!("/hunters/{}", roster[1]), json!({"power": 9})).expect_problem(409, "hunter_in_party");
    guild.master.delete(&format!("/parties/{}", id(&largest))).expect_ok();

    for (rank, fewest, too_weak) in [("bronze", 3, 1), ("gold", 3, 2), ("diamond", 12, 2)] {
        let quest = unreviewed_quest(&guild, rank, json!({"reward_coppers": 1200}));
        let suggestions = guild.master.read(&quest.at("party-suggestions"));
        assert_eq!(items(&suggestions).len(), 5, "{rank}");
        for suggestion in items(&suggestions) {
            let members = ids(items(&suggestion["members"]));
            assert_eq!(
                (members.len(), int(&suggestion["share_coppers"])),
                (fewest, 1200 / i64::try_from(fewest).unwrap())
            );
            assert!(members.iter().all(|member| !roster[..too_weak].contains(member)), "{suggestion}");
            let (party, member) = (form(&members).expect_status(201), guild.sign_in(members[0]));
            member.take(&quest, Party).expect_ok();
            member.abandon(&quest).expect_ok();
            guild.master.delete(&format!("/parties/{}", id(&party))).expect_ok();
        }
    }
}

#[test]
fn under_random_terms_a_quest_is_recommended_exactly_when_it_can_be_taken() {
    let guild = Guild::with_preset("community");
    let quests = ["bronze", "silver", "gold", "diamond"].map(|rank| unreviewed_quest(&guild, rank, json!({})));
    let hunters =
        [guild.party_of_new([4, 30]).1[0].clone(), guild.party_of_new([12, 20, 45]).1[1].clone(), guild.hunter(35)];

    for seed in 0..4 {
        let (mut dice, mut terms) = (StdRng::seed_from_u64(seed), json!({}));
        for rank in 0..4 {
            // At and just past the powers of those hunters and parties.
            let edges = [("min_power", [0, 34, 35, 77, 78]), ("min_power_each", [0, 4, 5, 12, 13])];
            for (term, values) in edges.into_iter().chain([("max_hunters", [1, 2, 2, 3, 3])]) {
                terms[format!("ranks.{rank}.{term}")] = json!(values.choose(&mut dice));
            }
        }
        println!("seed {seed}: {terms}");
        guild.change_rules(terms).expect_ok();

        hunters.iter().for_each(|hunter| assert_recommended_exactly_if_takeable(hunter, &quests));
    }
}

#[test]
fn a_day_begins_at_the_guilds_midnight_in_summer_and_in_winter() {
    let guild = TestGuild::new();
    guild.change_rules(json!({"time_zone": "America/New_York"})).expect_ok();
    let (aria, mut sql) = (guild.hunter(50), guild.database.connect());
    // A quarter of a year apart, so that some fall under daylight saving and some do not.
    let dates = [275, 184, 93, 2].map(|days| (Utc::now() - TimeDelta::days(days)).date_naive().to_string());
    for (date, clock) in dates.iter().flat_map(|date| [(date, "00:00:01"), (date, "23:59:59")]) {
        aria.complete(&guild.quest(Rank::C), Solo);
        let (then, recent) = (format!("'{date} {clock} America/New_York'"), "now() - interval '1 hour'");
        sql.execute(&format!(
            "SET session_replication_role = replica;
             UPDATE quests SET completed_at = {then} WHERE completed_at > {recent};
             UPDATE quest_hunters SET completed_at = {then} WHERE completed_at > {recent};
             UPDATE ledger SET created_at = {then} WHERE created_at > {recent}"
        ));
    }

    let busy_days = |query: &str| {
        let activity = guild.master.read(&format!("/guild/activity?days=366{query}"));
        items(&activity["days"]).iter().filter(|day| day["quests_completed"] != 0).cloned().collect::<Vec<_>>()
    };

    let expected = dates.map(|date| json!({"date": date, "quests_completed": 2, "paid_coppers": 100}));
    assert_has(&json!(busy_days("")), json!(expected));
    assert_eq!(busy_days("&utc_offset_minutes=0").len(), 8, "a client's own offset wins");
}
