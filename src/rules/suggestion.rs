//! The best parties that free hunters could form for a quest: fewest members first, then least power.

use std::collections::HashSet;

use super::{
    party::Member,
    rulebook::{Rank, Rulebook},
};

const SUGGESTIONS: usize = 5;

/// Six hunters of one power already make five different groups of any party size, so more never change the answer.
pub const CANDIDATES_PER_POWER: i64 = 6;

pub fn best_parties(mut candidates: Vec<Member>, rank: Rank, rules: &Rulebook) -> Vec<Vec<Member>> {
    candidates.sort_by_key(|member| (member.power.points(), member.id));
    let powers: Vec<_> = candidates.iter().map(|member| member.power.points()).collect();
    let requirements = rules.quests.of(rank);
    let most = usize::try_from(requirements.max_hunters).unwrap_or(0).min(rules.party.max_members);

    let mut search = Search { powers: &powers, chosen: Vec::new(), found: Vec::new(), dead_ends: HashSet::new() };
    for size in rules.party.min_members..=most {
        for total in requirements.min_power..=search.strongest(size) {
            search.choose(size, 0, total);
        }
    }
    let party = |indexes: &Vec<usize>| {
        let mut members: Vec<_> = indexes.iter().filter_map(|&index| candidates.get(index).cloned()).collect();
        members.sort_by_key(|member| member.id);
        members
    };
    search.found.iter().map(party).collect()
}

/// A depth-first search for groups with an exact total, over powers in rising order.
struct Search<'a> {
    powers: &'a [i64],
    chosen: Vec<usize>,
    found: Vec<Vec<usize>>,
    dead_ends: HashSet<(usize, usize, i64)>,
}

impl Search<'_> {
    fn strongest(&self, count: usize) -> i64 {
        self.powers.iter().rev().take(count).sum()
    }

    /// Adds `count` more members, from index `from` on, whose powers sum to `total`.
    fn choose(&mut self, count: usize, from: usize, total: i64) {
        if count == 0 && total == 0 {
            self.found.push(self.chosen.clone());
        }
        if count == 0 || self.dead_ends.contains(&(count, from, total)) {
            return;
        }
        let (found_before, strongest_others) = (self.found.len(), self.strongest(count - 1));
        for (index, &power) in self.powers.iter().enumerate().skip(from) {
            let weakest: i64 = self.powers.iter().skip(index).take(count).sum();
            if self.found.len() >= SUGGESTIONS || weakest > total {
                break;
            }
            if power + strongest_others >= total {
                self.chosen.push(index);
                self.choose(count - 1, index + 1, total - power);
                self.chosen.pop();
            }
        }
        if self.found.len() == found_before {
            self.dead_ends.insert((count, from, total));
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::rules::{party::tests::members, property_config, rulebook::STANDARD, taking::Team, value::Word};

    fn by_brute_force(powers: &[i64], rank: Rank) -> Vec<(i64, i64)> {
        let subset = |mask: u32| Team::of((0..powers.len()).filter(|bit| mask >> bit & 1 == 1).map(|bit| powers[bit]));
        let mut teams: Vec<_> = (0..1_u32 << powers.len())
            .filter(|mask| (2..=5).contains(&mask.count_ones()))
            .map(subset)
            .filter(|team| team.eligible_ranks(&STANDARD).contains(&rank))
            .map(|team| (team.hunters, team.power))
            .collect();
        teams.sort_unstable();
        teams.truncate(5);
        teams
    }

    proptest! {
        #![proptest_config(property_config())]

        #[test]
        fn suggestions_equal_a_brute_force_search(
            powers in proptest::collection::vec(prop_oneof![41..=100_i64, Just(60), Just(100)], 0..=9),
        ) {
            for &rank in Rank::ALL {
                let parties = best_parties(members(&powers), rank, &STANDARD);
                let teams = parties.iter().map(|party| Team::of(party.iter().map(|member| member.power.points())));
                let found: Vec<_> = teams.map(|team| (team.hunters, team.power)).collect();
                prop_assert_eq!(found, by_brute_force(&powers, rank));
                let different: HashSet<Vec<_>> =
                    parties.iter().map(|party| party.iter().map(|member| member.id).collect()).collect();
                prop_assert_eq!(different.len(), parties.len());
            }
        }
    }
}
