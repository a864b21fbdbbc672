//! Rulebook changes and limits.

use crate::support::race::{INTERLEAVINGS, TwoServers, sole_winner};
use crate::support::*;

fn put(guild: &Guild, server: &Server, rulebook: &Value) -> Reply {
    guild.master.via(server).put(RULEBOOK, rulebook.clone())
}

#[test]
fn the_last_solo_slot_goes_to_one_take() {
    let host = TwoServers::new();
    let guild = host.preset_guild("community");
    let (aria, quests) = (guild.hunter(1), [0; 13].map(|_| guild.custom_quest("bronze", json!({}))));
    for quest in &quests[..9] {
        aria.take(quest, Solo).expect_ok();
    }

    let replies = host.race_each(&quests[9..], |quest, server| aria.via(server).take(quest, Solo));

    sole_winner(&replies, 409, "solo_quest_active");
    assert_eq!(aria.list("/hunters/me/quests").len(), 10);
}

#[test]
fn parallel_payouts_lose_no_renown() {
    let host = TwoServers::new();
    let guild = host.preset_guild("community");
    let (aria, quests) = (guild.hunter(1), [0; 4].map(|_| guild.custom_quest("bronze", json!({}))));
    for quest in &quests {
        aria.complete(quest, Solo);
    }
    let verdicts = host.race_each(&quests, |quest, server| guild.master.via(server).post_empty(&quest.at("approve")));
    assert!(verdicts.iter().all(Reply::is_ok), "{verdicts:#?}");
    assert_has(&aria.read(&aria.path), json!({"renown": 400, "power": 3}));
}

#[test]
fn once_a_rulebook_is_saved_every_server_decides_and_speaks_by_it() {
    let guild = TwoServers::new();
    let (aria, quest) = (guild.hunter(50), guild.quest(Rank::C));

    for (min_power, coin, [writer, other]) in [(51, "penny", [0, 1]), (50, "bit", [1, 0])] {
        let (servers, name) = (guild.servers(), format!("Rank of {min_power}"));
        let there = aria.via(servers[other]);
        there.get("/recommendations").expect_ok();
        let changes = json!({"ranks.0.min_power": min_power, "ranks.0.name": name, "currency.2.plural": coin});
        let rulebook = guild.rulebook_with(changes);

        put(&guild, servers[writer], &rulebook).expect_ok();

        assert_has(&there.read(&quest.path), json!({"rank_name": name, "reward_text": format!("50 {coin}")}));
        assert_eq!(there.list("/recommendations/solo").len(), usize::from(min_power == 50));
        assert_eq!(there.take(&quest, Solo).code(), if min_power == 50 { "" } else { "power_too_low" });
        assert_eq!(there.read(RULEBOOK), rulebook);
    }
}

#[test]
fn a_take_that_races_a_new_rulebook_is_wholly_under_one_of_them() {
    let host = TwoServers::new();

    for interleaving in INTERLEAVINGS {
        let guild = host.other_guild();
        let (aria, quest) = (guild.hunter(50), guild.quest(Rank::C));
        let stricter = guild.rulebook_with(json!({"ranks.0.min_power": 51, "ranks.0.experience": 7}));
        aria.post(&aria.at("hero"), json!({"class": "mage"})).expect_ok();

        let (take, change) = host.race_pair(interleaving, &|server| aria.via(server).take(&quest, Solo), &|server| {
            put(&guild, server, &stricter)
        });

        change.expect_ok();
        if take.is_ok() {
            assert_eq!([&take.json["min_power"], &aria.read(&quest.path)["min_power"]], [30, 30]);
            assert_eq!(aria.submit(&quest).expect_ok()["payouts"][0]["experience"], 100);
        } else {
            take.expect_problem(409, "power_too_low");
            assert_has(&aria.read(&quest.path), json!({"state": "available", "min_power": 51}));
        }
    }
}

#[test]
fn nothing_that_a_new_rulebook_forbids_slips_in_beside_it() {
    let host = TwoServers::new();

    for interleaving in INTERLEAVINGS {
        let guild = host.other_guild();
        let members = [50; 3].map(|power| guild.hunter(power).id);
        for (path, body, changes) in [
            ("/hunters", json!({"username": "w", "name": "W", "power": 21}), json!({"ranks.0.min_hunter_power": 22})),
            (
                "/quests",
                merged(Rank::C.quest(), json!({"reward_coppers": 50})),
                json!({"ranks.0.min_reward_coppers": 51}),
            ),
            ("/parties", json!({"name": "Trio", "member_ids": members}), json!({"party.max_members": 2})),
        ] {
            let stricter = guild.rulebook_with(changes);
            let create = |server: &Server| guild.master.via(server).post(path, body.clone());

            let (created, change) = host.race_pair(interleaving, &create, &|server| put(&guild, server, &stricter));

            assert!(matches!((created.status, change.status), (201, 409) | (422, 200)), "{created:?}\n{change:?}");
        }
    }
}

#[test]
fn a_payout_that_races_a_new_table_leaves_power_and_renown_in_agreement() {
    let host = TwoServers::new();

    for interleaving in INTERLEAVINGS {
        let guild = host.preset_guild("community");
        let (aria, quest) = (guild.hunter(1), guild.custom_quest("bronze", json!({"needs_review": false})));
        aria.take(&quest, Solo).expect_ok();
        let slower = guild.rulebook_with(json!({"renown_for_power.0": 200}));

        let (submit, change) = host
            .race_pair(interleaving, &|server| aria.via(server).submit(&quest), &|server| put(&guild, server, &slower));

        assert!(submit.is_ok() && change.is_ok(), "{submit:?}\n{change:?}");
        let hunter = aria.read(&aria.path);
        assert!(matches!((int(&hunter["power"]), int(&hunter["renown"])), (2, 200) | (1, 100)), "{hunter}");
    }
}

#[test]
fn a_partys_last_slot_goes_to_one_take() {
    let host = TwoServers::new();
    let guild = host.preset_guild("community");
    let ((_, members), quests) = (guild.party_of_new([1; 4]), [0; 13].map(|_| guild.custom_quest("bronze", json!({}))));
    for quest in &quests[..9] {
        members[0].take(quest, Party).expect_ok();
    }
    let takes = Vec::from_iter(members.iter().zip(&quests[9..]));

    let replies = host.race_each(&takes, |(member, quest), server| member.via(server).take(quest, Party));

    sole_winner(&replies, 409, "party_quest_limit");
    assert_eq!(members[0].list("/hunters/me/quests").len(), 10);
}
