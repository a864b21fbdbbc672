//! Rulebooks for other tests, and the properties that hold under any of them.

use proptest::prelude::*;

use super::*;
use crate::domain::{property_config, types::value::Word};

/// C, B, A and S.
pub fn classic_ranks() -> [Rank; 4] {
    [0, 1, 2, 3].map(|index| CLASSIC.rank_at(index))
}

fn any_currency() -> impl Strategy<Value = Vec<Coin>> {
    let names = vec!["gold piece", "gold", "g", "e", "and", "coin", "Mark", "€", "🪙", "元", "piece", "s", "ΣΟΦΟΣ"];
    let values = prop::collection::btree_set(prop_oneof![2..200_i64, 2..=1_000_000_000_000_i64], 0..=5);
    (Just(names).prop_shuffle(), values, any::<[bool; 6]>()).prop_map(|(names, values, shown)| {
        let coin = |((coppers, names), shown): ((i64, &[&str]), bool)| Coin {
            name: names[0].into(),
            plural: names[1].into(),
            symbols: Vec::new(),
            coppers,
            shown: shown || coppers == 1,
        };
        values.into_iter().rev().chain([1]).zip(names.chunks(2)).zip(shown).map(coin).collect()
    })
}

/// Valid ones, with powers of at most 60.
pub fn any_rules() -> impl Strategy<Value = Rules> {
    let ranks = prop::collection::btree_map(0..=40_i64, (0..=150_i64, 0..=40_i64, 1..=8_i64, 0..=500_i64), 1..=12);
    let steps = prop::option::of(prop::collection::vec(1..=300_i64, 60));
    (any_currency(), ranks, 40..=60_i64, steps, 2..=8_i64, 1..=3_i64).prop_map(
        |(currency, ranks, max_power, steps, max_members, max_solo_quests)| {
            let mut book = Rulebook { currency, max_power, max_solo_quests, ..Preset::Community.rulebook() };
            let plain = book.ranks[0].clone();
            let rank = |(min_hunter_power, (min_power, min_power_each, max_hunters, renown))| {
                let key = format!("r{min_hunter_power}");
                RankRules { key, min_hunter_power, min_power, min_power_each, max_hunters, renown, ..plain.clone() }
            };
            book.ranks = ranks.into_iter().map(rank).collect();
            book.party = PartyRules { max_members, min_member_rank: book.ranks[0].key.clone(), ..book.party };
            book.renown_for_power = steps.map(|steps| {
                let totals = steps.into_iter().scan(0, |total, step| {
                    *total += step;
                    Some(*total)
                });
                totals.zip(book.min_power()..max_power).map(|(total, _)| total).collect()
            });
            Rules::new(1, book.checked().unwrap())
        },
    )
}

#[test]
fn the_presets_agree_with_themselves() {
    for preset in Preset::ALL {
        assert_eq!(preset.rulebook().checked(), Ok(preset.rulebook()), "{preset}");
    }
}

#[test]
fn power_follows_renown_on_both_sides_of_each_step() {
    let book = Preset::Tabletop.rulebook();
    let before = PowerAndRenown { power: 3, renown: 1000 };
    for (renown, power) in
        [(0, 1), (299, 1), (300, 2), (6_499, 4), (6_500, 5), (354_999, 19), (355_000, 20), (1 << 39, 20)]
    {
        assert_eq!(book.with_renown(before, renown), PowerAndRenown { power, renown });
    }
    for (power, renown) in [(1, 299), (2, 899), (3, 1000), (4, 2_700), (20, 355_000)] {
        assert_eq!(book.with_power(before, power), PowerAndRenown { power, renown });
    }
    assert_eq!(
        book.power_and_renown(Some(before), Some(3), Some(2_700)),
        Ok(PowerAndRenown { power: 4, renown: 2_700 })
    );
    assert_eq!(book.power_and_renown(Some(before), Some(5), Some(2_700)).unwrap_err().field, "renown");
    assert_eq!(book.power_and_renown(None, None, Some(900)), Ok(PowerAndRenown { power: 3, renown: 900 }));
    assert_eq!(CLASSIC.power_and_renown(None, None, Some(900)).unwrap_err().field, "power");
}

proptest! {
    #![proptest_config(property_config())]

    #[test]
    fn power_and_renown_agree_whatever_is_set(
        rules in any_rules(),
        changes in prop::collection::vec((prop::option::of(0..=60_i64), prop::option::of(0..=12_000_i64)), 1..20),
    ) {
        let mut power_and_renown = rules.power_and_renown(None, Some(rules.max_power), None).unwrap();
        for (power, renown) in changes {
            let power = power.map(|power| power.clamp(rules.min_power(), rules.max_power));
            let Ok(after) = rules.power_and_renown(Some(power_and_renown), power, renown) else {
                prop_assert_ne!(power, rules.power_from(renown.unwrap()));
                continue;
            };
            prop_assert!(power.is_none_or(|power| after.power == power || power_and_renown.power == power));
            prop_assert!(renown.is_none_or(|renown| after.renown == renown || power_and_renown.renown == renown));
            power_and_renown = after;
            if let Some(table) = &rules.renown_for_power {
                let steps: i64 = table.iter().map(|needed| i64::from(power_and_renown.renown >= *needed)).sum();
                prop_assert_eq!(power_and_renown.power, rules.min_power() + steps);
            }
        }
    }
}
