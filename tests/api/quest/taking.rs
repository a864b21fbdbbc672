//! Taking, abandoning and submitting quests, and what that pays.

use rand::prelude::*;

use crate::support::*;

#[test]
fn a_taken_quest_leaves_the_board() {
    let guild = Guild::new();
    let (aria, bram) = (guild.hunter(85), guild.hunter(90));
    let quest = guild.quest(Rank::B);

    let taken = aria.take(&quest, Solo).expect_ok();

    let taker = json!({"kind": "hunter", "id": aria.id, "name": aria.name});
    assert_has(&taken, json!({"state": "taken", "status": aria.name, "taken_by": taker, "due_at": null}));
    assert!(time(&taken["taken_at"]) >= time(&taken["created_at"]));
    assert_eq!(aria.read(&quest.path), taken);
    assert!(bram.board().is_empty());
    bram.take(&quest, Solo).expect_problem(409, "quest_not_available");
}

#[test]
fn a_quest_taken_on_one_server_is_off_the_others_board_in_the_next_request() {
    let guild = TestGuild::new();
    let second = guild.second_server();
    let (aria, quest) = (guild.hunter(50), guild.quest(Rank::C));
    let bram = guild.hunter(50).via(&second);
    assert_eq!(bram.board(), [quest.id]);
    assert_eq!(ids(&bram.list("/recommendations/solo")), [quest.id]);

    aria.take(&quest, Solo).expect_ok();

    assert!(bram.board().is_empty());
    assert!(bram.list("/recommendations/solo").is_empty());
}

#[test]
fn a_hunter_holds_one_solo_quest_and_their_party_any_number() {
    let guild = Guild::new();
    let (party, [aria, bram]) = guild.party_of_new([85, 85]);
    let [first, second, third, fourth] = [Rank::B; 4].map(|rank| guild.quest(rank));

    let taken = aria.take(&first, Party).expect_ok();
    assert_has(&taken["taken_by"], json!({"kind": "party", "id": party.id, "name": party.json["name"]}));
    aria.take(&second, Solo).expect_ok();
    aria.take(&third, Solo).expect_problem(409, "solo_quest_active");
    aria.take(&third, Party).expect_ok();
    assert_eq!(ids(&bram.list("/hunters/me/quests")), [first.id, third.id]);

    aria.submit(&second).expect_ok();
    aria.take(&fourth, Solo).expect_ok();
}

#[test]
fn eligibility_gives_every_reason_with_its_numbers_and_a_take_the_first() {
    let guild = Guild::new();
    let (_, [aria, ..]) = guild.party_of_new([62, 41, 41, 41]);
    let (loner, quest) = (guild.hunter(50), guild.quest(Rank::A));
    aria.take(&guild.quest(Rank::C), Solo).expect_ok();

    let verdict = aria.read(&quest.at("eligibility"));

    let reasons = |codes: [&str; 2]| json!({"eligible": false, "reasons": codes.map(|code| json!({"code": code}))});
    assert_has(&verdict["solo"], reasons(["solo_quest_active", "power_too_low"]));
    assert_has(&verdict["party"], reasons(["too_many_hunters", "power_too_low"]));
    for (mode, index, numbers) in [("solo", 1, ["200", "62"]), ("party", 0, ["3", "4"]), ("party", 1, ["200", "185"])] {
        let detail = text(&verdict[mode]["reasons"][index]["detail"]);
        assert!(numbers.iter().all(|number| detail.contains(number)), "{detail}");
    }
    aria.take(&quest, Solo).expect_problem(409, "solo_quest_active");
    aria.take(&quest, Party).expect_problem(409, "too_many_hunters");
    loner.take(&quest, Party).expect_problem(409, "not_in_party");
    let refusal = loner.take(&quest, Solo).expect_problem(409, "power_too_low");
    assert!(text(&refusal["detail"]).contains("200") && text(&refusal["detail"]).contains("50"), "{refusal}");
}

#[test]
fn a_quest_off_the_board_has_only_that_reason() {
    let guild = Guild::new();
    let (weakling, quest) = (guild.hunter(21), guild.quest(Rank::B));
    guild.hunter(80).take(&quest, Solo).expect_ok();

    let gone = json!({"eligible": false, "reasons": [{"code": "quest_not_available"}]});
    assert_has(&weakling.read(&quest.at("eligibility")), json!({"solo": gone, "party": gone}));
    weakling.take(&quest, Party).expect_problem(409, "quest_not_available");
}

#[test]
fn losing_power_does_not_take_a_quest_away() {
    let guild = Guild::new();
    let (aria, quest) = (guild.hunter(80), guild.quest(Rank::B));
    aria.take(&quest, Solo).expect_ok();

    guild.master.patch(&aria.path, json!({"power": 21})).expect_ok();

    aria.submit(&quest).expect_ok();
    assert_eq!(aria.purse(), 50 * SILVER);
}

#[test]
fn an_abandoned_quest_is_back_on_the_board_unpaid_and_as_new() {
    let guild = Guild::new();
    let (_, [aria, bram]) = guild.party_of_new([85, 50]);
    let quest = guild.quest_with(Rank::B, json!({"time_limit_seconds": 3600}));

    for (mode, quitter) in [(Solo, &*aria), (Party, &*bram), (Solo, &guild.master), (Party, &guild.master)] {
        aria.take(&quest, mode).expect_ok();
        assert_eq!(quitter.abandon(&quest).expect_ok(), quest.json);
        assert_eq!(bram.board(), [quest.id]);
    }
    guild.master.abandon(&quest).expect_problem(409, "quest_not_taken");
    assert_eq!(aria.purse(), 0);
}

#[test]
fn only_its_holder_submits_or_abandons_a_quest() {
    let guild = Guild::new();
    let (_, [aria, bram]) = guild.party_of_new([50, 50]);
    let (open, held) = (guild.quest(Rank::C), guild.quest(Rank::C));
    aria.take(&held, Solo).expect_ok();

    for quest in [&open, &held] {
        bram.submit(quest).expect_problem(403, "not_quest_holder");
        bram.abandon(quest).expect_problem(403, "not_quest_holder");
    }
}

#[test]
fn submitting_completes_the_quest_and_pays_once() {
    let guild = Guild::new();
    let (aria, quest) = (guild.hunter(50), guild.quest_with(Rank::C, json!({"reward_coppers": 25_005})));
    aria.take(&quest, Solo).expect_ok();

    let settlement = aria.post(&quest.at("submit"), json!({"result": "Twelve petals"})).expect_ok();

    let payout = json!({"hunter_id": aria.id, "amount_coppers": 25_005, "experience": 0});
    assert_has(&settlement, json!({"payouts": [payout], "remainder_coppers": 0}));
    assert_has(&settlement["quest"], json!({"state": "completed", "status": aria.name, "result": "Twelve petals"}));
    assert!(time(&settlement["quest"]["completed_at"]) >= time(&settlement["quest"]["taken_at"]));
    assert_eq!(aria.read(&quest.path), settlement["quest"]);
    aria.submit(&quest).expect_problem(409, "quest_not_taken");
    aria.abandon(&quest).expect_problem(409, "quest_not_taken");
    assert_eq!(aria.read("/hunters/me")["money_text"], "2 gold 50 silver 5 copper");
}

#[test]
fn equal_shares_and_the_remainder_add_up_to_the_reward() {
    let (guild, mut dice) = (Guild::new(), StdRng::seed_from_u64(2));
    let mut treasury = 0;

    for (size, rank) in [(2, Rank::A), (3, Rank::S), (4, Rank::S), (5, Rank::S)] {
        let members: Vec<_> = (0..size).map(|_| guild.hunter(100)).collect();
        guild.party(&members.iter().collect::<Vec<_>>());
        let mut earned = 0;
        for _ in 0..5 {
            let reward = dice.random_range(10 * GOLD..=1_000_000_000_000);
            let quest = guild.quest_with(rank, json!({"reward_coppers": reward}));

            let settlement = members.choose(&mut dice).unwrap().complete(&quest, Party);

            assert_eq!(column(items(&settlement["payouts"]), "amount_coppers"), vec![reward / size; members.len()]);
            assert_eq!(settlement["remainder_coppers"], reward % size);
            earned += reward / size;
            treasury += reward % size;
        }
        assert!(members.iter().all(|member| member.purse() == earned));
    }
    assert_eq!(guild.treasury(), treasury);
    guild.assert_balanced();
}

#[test]
fn many_takers_of_one_quest_give_one_winner() {
    let guild = Guild::new();
    let hunters = [50; 12].map(|power| guild.hunter(power));

    for _ in 0..4 {
        let quest = guild.quest(Rank::C);

        let replies = at_once(&hunters, |hunter| hunter.take(&quest, Solo));

        assert_winners(&replies, 1, 409, "quest_not_available");
        let winner = &hunters[replies.iter().position(Reply::is_ok).unwrap()];
        assert_eq!(guild.master.read(&quest.path)["taken_by"]["id"], winner.id);
        winner.submit(&quest).expect_ok();
    }
}

#[test]
fn many_submits_of_one_quest_give_one_payout() {
    let guild = Guild::new();
    let (_, members) = guild.party_of_new([60; 5]);

    for round in 1..=4 {
        let quest = guild.quest_with(Rank::S, json!({"reward_coppers": 10 * GOLD + 3}));
        members[0].take(&quest, Party).expect_ok();

        let replies = at_once(members.iter().chain(&members), |member| member.submit(&quest));

        assert_winners(&replies, 1, 409, "quest_not_taken");
        assert_eq!(members.each_ref().map(|member| member.purse()), [round * 2 * GOLD; 5]);
        assert_eq!(guild.treasury(), round * 3);
    }
    guild.assert_balanced();
}
