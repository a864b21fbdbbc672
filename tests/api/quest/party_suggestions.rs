//! The parties that the free hunters could form for a quest.

use std::collections::BTreeSet;

use rand::prelude::*;

use crate::support::*;

/// The size and power of the five best parties, by trying every subset.
fn brute_force(powers: &[i64], quest: &Value) -> Vec<(i64, i64)> {
    let party = |subset: u32| {
        let members = powers.iter().enumerate().filter(|(index, _)| subset >> index & 1 == 1);
        (i64::from(subset.count_ones()), members.map(|(_, power)| power).sum::<i64>())
    };
    let fits = |&(size, power): &(i64, i64)| {
        (2..=int(&quest["max_hunters"])).contains(&size) && power >= int(&quest["min_power"])
    };
    let mut parties: Vec<_> = (0..1 << powers.len()).map(party).filter(fits).collect();
    parties.sort_unstable();
    parties.truncate(5);
    parties
}

#[test]
fn suggestions_equal_a_brute_force_search() {
    let guild = Guild::new();
    let quests = Rank::ALL.map(|rank| guild.quest(rank));
    let roster: Vec<_> = (0..11).map(|_| guild.hunter(50)).collect();
    guild.party_of_new([100, 100]);

    // Narrow ranges give many hunters of one power, and wide ones some who are too weak for a party.
    let ranges = [21..=100, 41..=100, 59..=61, 98..=100, 35..=62, 66..=67, 21..=42, 70..=80];
    for (seed, range) in (0..).zip(ranges.iter().chain(&ranges)) {
        let mut dice = StdRng::seed_from_u64(seed);
        let mut free = Vec::new();
        for hunter in &roster {
            let power = dice.random_range(range.clone());
            guild.master.patch(&hunter.path, json!({"power": power})).expect_ok();
            free.extend((power >= 41).then_some((hunter.id, power)));
        }
        let powers: Vec<i64> = free.iter().map(|(_, power)| *power).collect();

        for quest in &quests {
            let (mut found, mut different) = (Vec::new(), BTreeSet::new());
            for party in items(&guild.master.read(&quest.at("party-suggestions"))) {
                let members: BTreeSet<_> = ids(items(&party["members"])).into_iter().collect();
                let power: i64 = free.iter().filter(|(id, _)| members.contains(id)).map(|(_, power)| power).sum();
                let size = i64::try_from(members.len()).unwrap();
                assert_has(party, json!({"power": power, "share_coppers": int(&quest.json["reward_coppers"]) / size}));
                assert!(different.insert(members), "seed {seed}: suggested twice: {party}");
                found.push((size, power));
            }
            assert_eq!(found, brute_force(&powers, &quest.json), "seed {seed}, {}: {powers:?}", quest.json["rank"]);
        }
    }
}

#[test]
fn a_suggested_party_can_be_formed_and_can_take_the_quest() {
    let guild = Guild::new();
    let quest = guild.quest(Rank::A);
    let [_, aria, bram, cass] = [99, 70, 65, 65].map(|power| guild.hunter(power));

    let best = &guild.master.read(&quest.at("party-suggestions"))["items"][0];

    let mut members = ids(items(&best["members"]));
    members.sort_unstable();
    assert_eq!(members, [aria.id, bram.id, cass.id], "starting from the strongest would overshoot");
    guild.create("/parties", json!({"name": "Suggested", "member_ids": members}));
    aria.take(&quest, Party).expect_ok();
}
