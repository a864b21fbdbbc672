//! Both sides of every boundary in the rank and requirement tables.

use crate::support::*;

#[test]
fn a_quests_rank_follows_from_its_objective() {
    let guild = Guild::new();
    let herbs = json!([["common", null], ["rare", "C"], ["epic", "B"], ["legendary", "A"], ["mythical", "S"]]);
    let goods = json!([
        [GOLD - 1, null],
        [GOLD, "C"],
        [10 * GOLD - 1, "C"],
        [10 * GOLD, "B"],
        [50 * GOLD - 1, "B"],
        [50 * GOLD, "A"],
        [100 * GOLD, "A"],
        [100 * GOLD + 1, "S"],
    ]);
    let monsters = json!([[29, null], [30, "C"], [79, "C"], [80, "B"], [199, "B"], [200, "A"], [300, "A"], [301, "S"]]);

    for (kind, field, table) in
        [("gathering", "rarity", herbs), ("escort", "price_coppers", goods), ("subjugation", "power", monsters)]
    {
        for row in items(&table) {
            let objective = json!({"type": kind, "name": "It", field: row[0]});
            let reply = guild.master.post("/quests", json!({"title": "Quest", "objective": objective}));
            match &row[1] {
                Value::Null => reply.expect_invalid(&[&format!("objective.{field}")]),
                rank => assert_eq!(&reply.expect_status(201)["rank"], rank, "{objective}"),
            }
        }
    }
}

#[test]
fn each_rank_has_its_requirements_and_its_least_reward() {
    let guild = Guild::new();
    let table = [
        (Rank::S, 300, 5, 10 * GOLD),
        (Rank::A, 200, 3, 2 * GOLD),
        (Rank::B, 80, 2, 50 * SILVER),
        (Rank::C, 30, 1, 50),
    ];

    for (rank, power, hunters, reward) in table {
        let expected = json!({"min_power": power, "max_hunters": hunters, "reward_coppers": reward});
        assert_has(&guild.quest(rank).json, expected);
        guild.quest_with(rank, json!({"reward_coppers": reward}));
        let stingy = merged(rank.quest(), json!({"reward_coppers": reward - 1}));
        guild.master.post("/quests", stingy).expect_invalid(&["reward_coppers"]);
    }
}

#[test]
fn a_quest_is_taken_with_just_enough_power_and_no_more_hunters_than_it_allows() {
    let guild = Guild::new();
    let table: [(Rank, &[i64], &str); 16] = [
        (Rank::C, &[29], "power_too_low"),
        (Rank::C, &[30], ""),
        (Rank::C, &[41, 41], "too_many_hunters"),
        (Rank::B, &[79], "power_too_low"),
        (Rank::B, &[80], ""),
        (Rank::B, &[41, 41], ""),
        (Rank::B, &[41, 41, 41], "too_many_hunters"),
        (Rank::A, &[100], "power_too_low"),
        (Rank::A, &[100, 99], "power_too_low"),
        (Rank::A, &[100, 100], ""),
        (Rank::A, &[66, 67, 67], ""),
        (Rank::A, &[50, 50, 50, 50], "too_many_hunters"),
        (Rank::S, &[100, 100, 99], "power_too_low"),
        (Rank::S, &[100, 100, 100], ""),
        (Rank::S, &[60, 60, 60, 60, 59], "power_too_low"),
        (Rank::S, &[60, 60, 60, 60, 60], ""),
    ];

    for (rank, powers, refusal) in table {
        let team: Vec<_> = powers.iter().map(|&power| guild.hunter(power)).collect();
        let mode = if team.len() == 1 { Solo } else { Party };
        if mode == Party {
            guild.party(&team.iter().collect::<Vec<_>>());
        }
        let reply = team[0].take(&guild.quest(rank), mode);
        let status = if refusal.is_empty() { 200 } else { 409 };
        assert_eq!((reply.status, reply.code()), (status, refusal), "{powers:?} on {rank:?}");
    }
}
