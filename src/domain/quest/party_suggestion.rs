//! The best parties that free hunters could form for a quest: fewest members first, then least power.

use std::collections::{HashMap, HashSet};

use crate::domain::{
    guild::rulebook::{Rank, Rulebook},
    people::party::Member,
    types::value::count,
};

const SUGGESTIONS: usize = 5;

/// Up to these the search is exact.
const EXACT_MEMBERS: usize = 5;
const EXACT_POWERS: i64 = 100;

/// Which free hunters to look at: the first `each` of every `step` powers from `least` to `most`, and the strongest.
#[derive(Clone, Copy)]
pub struct Sample {
    pub least: i64,
    pub most: i64,
    pub step: i64,
    pub each: i64,
}

impl Sample {
    pub fn new(rank: &Rank, rulebook: &Rulebook) -> Self {
        let least = rulebook.min_member_power().max(rank.min_power_each);
        // One more hunter of a power than a party has members, and at least six, already make five different groups.
        let each = rank.max_hunters.min(rulebook.party.max_members).max(5) + 1;
        Self {
            least,
            most: rulebook.max_power,
            step: (rulebook.max_power - least).max(0) / (EXACT_POWERS + 1) + 1,
            each,
        }
    }

    /// Takes the same sample from hunters who are already in memory.
    pub fn of(self, mut hunters: Vec<Member>) -> Vec<Member> {
        hunters.sort_by_key(|hunter| (hunter.power.points(), hunter.id));
        let mut seen = HashMap::<i64, i64>::new();
        let mut stronger = count(&hunters);
        hunters.retain(|hunter| {
            let in_step = seen.entry((hunter.power.points() - self.least) / self.step).or_default();
            *in_step += 1;
            stronger -= 1;
            *in_step <= self.each || (self.step > 1 && stronger < self.each)
        });
        hunters
    }
}

pub fn best_parties(mut candidates: Vec<Member>, rank: &Rank, rulebook: &Rulebook) -> Vec<Vec<Member>> {
    candidates.sort_by_key(|member| (member.power.points(), member.id));
    let powers: Vec<_> = candidates.iter().map(|member| member.power.points()).collect();
    let mut search = Search { powers: &powers, chosen: Vec::new(), found: Vec::new(), dead_ends: HashSet::new() };
    let sizes = rulebook.party.min_members..=rank.max_hunters.min(rulebook.party.max_members);
    for size in sizes.filter_map(|size| usize::try_from(size).ok()) {
        if search.found.len() >= SUGGESTIONS {
            break;
        } else if size > EXACT_MEMBERS || rulebook.max_power > EXACT_POWERS {
            search.approximate(size, rank.min_power);
        } else {
            (rank.min_power..=search.strongest(size)).for_each(|total| search.choose(size, 0, total));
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

    /// Tries each hunter as the weakest member with the few most frugal completions, and keeps the best of those.
    fn approximate(&mut self, size: usize, least: i64) {
        let mut groups = Vec::new();
        for (weakest, power) in self.powers.iter().enumerate() {
            let mut completions = Vec::new();
            self.complete(&mut vec![weakest], size - 1, least - power, &mut completions);
            groups.append(&mut completions);
        }
        groups.sort_by_cached_key(|group| group.iter().filter_map(|&index| self.powers.get(index)).sum::<i64>());
        groups.truncate(SUGGESTIONS - self.found.len());
        self.found.append(&mut groups);
    }

    /// Each step takes only a hunter with whom the strongest can still reach `missing`, so no branch is a dead end.
    fn complete(&self, group: &mut Vec<usize>, count: usize, missing: i64, found: &mut Vec<Vec<usize>>) {
        let Some(others) = count.checked_sub(1) else { return found.extend((missing <= 0).then(|| group.clone())) };
        let needed = missing - self.strongest(others);
        let from = self.powers.partition_point(|power| *power < needed).max(group.last().map_or(0, |last| last + 1));
        for (index, power) in self.powers.iter().enumerate().take(self.powers.len().saturating_sub(others)).skip(from) {
            if found.len() >= SUGGESTIONS {
                break;
            }
            group.push(index);
            self.complete(group, others, missing - power, found);
            group.pop();
        }
    }

    /// Adds `count` more members, from index `from` on, whose powers sum to `total`.
    fn choose(&mut self, count: usize, from: usize, total: i64) {
        if count == 0 && total == 0 {
            self.found.push(self.chosen.clone());
        }
        if count == 0 || self.dead_ends.contains(&(count, from, total)) {
            return;
        }
        let found_before = self.found.len();
        let strongest_others = self.strongest(count - 1);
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
    use crate::domain::{
        guild::rulebook::{CLASSIC, Rules, tests::any_rules},
        people::party::tests::members,
        property_config,
        quest::eligibility::TeamStrength,
    };

    fn by_brute_force(powers: &[i64], rank: &Rank) -> Vec<(i64, i64)> {
        let subset =
            |mask: u32| TeamStrength::of((0..powers.len()).filter(|bit| mask >> bit & 1 == 1).map(|bit| powers[bit]));
        let sizes = rank.edition.party.min_members..=rank.edition.party.max_members;
        let mut teams: Vec<_> = (0..1_u32 << powers.len())
            .map(subset)
            .filter(|team| sizes.contains(&team.hunters) && team.may_go(rank))
            .map(|team| (team.hunters, team.power))
            .collect();
        teams.sort_unstable();
        teams.truncate(5);
        teams
    }

    fn assert_best(powers: &[i64], rules: &Rules) {
        for rank in rules.all_ranks() {
            let powers: Vec<_> =
                powers.iter().copied().filter(|power| *power >= Sample::new(&rank, rules).least).collect();
            let parties = best_parties(members(&powers, rules), &rank, rules);
            let teams = parties.iter().map(|party| TeamStrength::of(party.iter().map(|member| member.power.points())));
            let best = by_brute_force(&powers, &rank);
            assert_eq!(parties.len(), best.len());
            for (team, (hunters, power)) in teams.zip(best) {
                assert!(team.may_go(&rank) && team.hunters == hunters && (team.power == power || hunters > 5));
            }
            let different: HashSet<Vec<_>> =
                parties.iter().map(|party| party.iter().map(|member| member.id).collect()).collect();
            assert_eq!(different.len(), parties.len());
        }
    }

    proptest! {
        #![proptest_config(property_config())]

        #[test]
        fn suggestions_equal_a_brute_force_search(
            powers in proptest::collection::vec(prop_oneof![41..=100_i64, Just(60), Just(100)], 0..=9),
        ) {
            assert_best(&powers, &CLASSIC);
        }

        #[test]
        fn under_any_rulebook_they_have_the_fewest_members(
            rules in any_rules(),
            powers in proptest::collection::vec(5..=40_i64, 0..=9),
        ) {
            assert_best(&powers, &rules);
        }
    }
}
