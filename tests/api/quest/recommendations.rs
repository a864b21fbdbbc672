//! Quest recommendations.

use rand::prelude::*;

use crate::support::*;

#[test]
fn a_quest_is_recommended_exactly_when_taking_it_succeeds() {
    for seed in 1..=3 {
        let (guild, mut dice) = (Guild::new(), StdRng::seed_from_u64(seed));
        let mut hunters = vec![guild.hunter(dice.random_range(21..=40)), guild.hunter(dice.random_range(21..=100))];
        for size in 2..=5 {
            let mut members: Vec<_> = (0..size).map(|_| guild.hunter(dice.random_range(41..=100))).collect();
            guild.party(&members.iter().collect::<Vec<_>>());
            hunters.extend(members.pop());
        }
        for hunter in hunters.iter().filter(|_| dice.random_bool(0.3)) {
            assert_ne!(hunter.take(&guild.quest(Rank::C), Solo).status, 500);
        }
        let mut quests = Vec::from(Rank::ALL.map(|rank| guild.quest(rank)));
        quests.push(guild.quest(Rank::B));
        guild.hunter(100).take(&quests[4], Solo).expect_ok();

        for (hunter, mode) in hunters.iter().flat_map(|hunter| [(hunter, Solo), (hunter, Party)]) {
            let recommended = ids(&hunter.list(&format!("/recommendations/{}", mode.name())));
            for quest in &quests {
                let verdict = &hunter.read(&quest.at("eligibility"))[mode.name()];
                let take = hunter.take(quest, mode);

                let case = format!("seed {seed}, {mode:?}: {take:?}");
                assert_eq!(recommended.contains(&quest.id), take.is_ok(), "{case}");
                assert_eq!(verdict["eligible"], take.is_ok(), "{case}");
                assert_eq!(verdict["reasons"][0]["code"].as_str().unwrap_or_default(), take.code(), "{case}");
                if take.is_ok() {
                    hunter.abandon(quest).expect_ok();
                }
            }
        }
    }
}

#[test]
fn recommendations_come_by_reward_then_by_id_across_ranks_and_pages() {
    let guild = Guild::new();
    let aria = guild.hunter(80);
    let offers =
        [(Rank::C, 50), (Rank::B, GOLD), (Rank::C, GOLD), (Rank::C, 9 * GOLD), (Rank::B, GOLD), (Rank::B, 5000)];
    let posted = offers.map(|(rank, reward)| guild.quest_with(rank, json!({"reward_coppers": reward})).id);

    for limit in [1, 2, 200] {
        assert_eq!(ids(&aria.walk("/recommendations/solo", limit)), [3, 1, 2, 4, 5, 0].map(|index| posted[index]));
    }
}

#[test]
fn a_full_page_goes_on_at_its_modes_own_route() {
    let guild = Guild::new();
    let (_, [aria, _]) = guild.party_of_new([80, 80]);
    let posted = [Rank::B; 21].map(|rank| guild.quest(rank).id);

    let lists = aria.read("/recommendations");

    for mode in ["solo", "party"] {
        assert_eq!(ids(items(&lists[mode])), posted[..20]);
        let rest = aria.read(&format!("/recommendations/{mode}?cursor={}", encoded(text(&lists[mode]["next_cursor"]))));
        assert_has(&rest, json!({"items": [{"id": posted[20]}], "next_cursor": null, "blocked_by": null}));
    }
}

#[test]
fn each_recommendation_shows_the_hunters_own_share() {
    let guild = Guild::new();
    let (_, [aria, _]) = guild.party_of_new([80, 50]);
    let quest = guild.quest_with(Rank::B, json!({"reward_coppers": 5001}));

    let lists = aria.read("/recommendations");

    assert_eq!(items(&lists["solo"]), [merged(quest.json.clone(), json!({"share_coppers": 5001}))]);
    assert_eq!(items(&lists["party"]), [merged(quest.json, json!({"share_coppers": 2500}))]);
    assert_eq!(guild.sign_in(aria.id).tokens["recommendations"], lists);
    assert_eq!(guild.master.read(&format!("/recommendations?hunter_id={}", aria.id)), lists);
}

#[test]
fn an_empty_list_says_what_blocks_it_unless_only_the_board_is_empty() {
    let guild = Guild::new();
    let (_, [crowded, ..]) = guild.party_of_new([50, 50, 50]);
    let (weak, busy) = (guild.hunter(29), guild.hunter(30));
    busy.take(&guild.quest(Rank::C), Solo).expect_ok();
    let page = |hunter: &Hunter, mode: &str| hunter.read(&format!("/recommendations/{mode}"));

    assert_has(&page(&crowded, "solo"), json!({"items": [], "blocked_by": null}));
    for (hunter, mode, code) in [
        (&crowded, "party", "no_eligible_rank"),
        (&weak, "solo", "no_eligible_rank"),
        (&weak, "party", "not_in_party"),
        (&busy, "solo", "solo_quest_active"),
    ] {
        let page = page(hunter, mode);
        assert_has(&page, json!({"items": [], "next_cursor": null, "blocked_by": {"code": code}}));
        assert!(!text(&page["blocked_by"]["detail"]).is_empty());
    }
    assert_has(&weak.read("/recommendations"), json!({"party": null}));
}

#[test]
fn the_guild_master_names_a_hunter_and_a_hunter_no_other() {
    let guild = Guild::new();
    let (aria, bram) = (guild.hunter(50), guild.hunter(50));
    let of = |id: i64| format!("/recommendations?hunter_id={id}");

    guild.master.get("/recommendations").expect_invalid(&["hunter_id"]);
    guild.other_guild().master.get(&of(aria.id)).expect_problem(404, "not_found");
    aria.get(&of(aria.id)).expect_ok();
    aria.get(&of(bram.id)).expect_problem(403, "forbidden");
}
