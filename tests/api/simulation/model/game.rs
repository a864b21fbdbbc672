//! The numbers of the three presets.

use super::GOLD;

pub struct Rank {
    pub name: &'static str,
    pub min_hunter_power: i64,
    pub min_power: i64,
    pub min_power_each: i64,
    pub max_hunters: usize,
    pub min_reward: i64,
    pub experience: i64,
    pub renown: i64,
}

impl Rank {
    pub fn is_reached_by(&self, powers: &[i64]) -> bool {
        powers.iter().sum::<i64>() >= self.min_power && powers.iter().all(|power| *power >= self.min_power_each)
    }

    pub fn admits(&self, powers: &[i64]) -> bool {
        powers.len() <= self.max_hunters && self.is_reached_by(powers)
    }
}

pub struct Game {
    pub preset: &'static str,
    /// The highest first.
    pub ranks: [Rank; 4],
    pub max_power: i64,
    pub min_member_power: i64,
    pub max_members: usize,
    pub max_solo_quests: usize,
    pub max_party_quests: Option<usize>,
    /// The renown that brings a power.
    pub renown_for: Option<fn(i64) -> i64>,
    /// Each with its worth, and its name for one and for more.
    coins: &'static [(i64, &'static str, &'static str)],
}

const fn classic(name: &'static str, from: i64, power: i64, hunters: usize, reward: i64, experience: i64) -> Rank {
    let (min_power, min_power_each, min_reward) = (power, 0, reward);
    Rank { min_power, min_power_each, min_reward, experience, ..level(name, from, hunters, 0) }
}

const fn level(name: &'static str, from: i64, max_hunters: usize, renown: i64) -> Rank {
    let (min_hunter_power, min_power_each) = (from, from);
    Rank { name, min_hunter_power, min_power: 0, min_power_each, max_hunters, min_reward: 0, experience: 0, renown }
}

pub static CLASSIC: Game = Game {
    preset: "classic",
    ranks: [
        classic("S", 81, 300, 5, 10 * GOLD, 1000),
        classic("A", 61, 200, 3, 2 * GOLD, 500),
        classic("B", 41, 80, 2, 5000, 250),
        classic("C", 21, 30, 1, 50, 100),
    ],
    max_power: 100,
    min_member_power: 41,
    max_members: 5,
    max_solo_quests: 1,
    max_party_quests: None,
    renown_for: None,
    coins: &[(GOLD, "gold", "gold"), (100, "silver", "silver"), (1, "copper", "copper")],
};

/// In hundreds.
const XP: [i64; 20] =
    [0, 3, 9, 27, 65, 140, 230, 340, 480, 640, 850, 1000, 1200, 1400, 1650, 1950, 2250, 2650, 3050, 3550];

pub static TABLETOP: Game = Game {
    preset: "tabletop",
    ranks: [level("tier4", 17, 8, 0), level("tier3", 11, 8, 0), level("tier2", 5, 8, 0), level("tier1", 1, 8, 0)],
    max_power: 20,
    min_member_power: 1,
    max_members: 8,
    max_solo_quests: 1,
    max_party_quests: Some(10),
    renown_for: Some(|power| 100 * XP[usize::try_from(power - 1).unwrap()]),
    coins: &[(100, "gp", "gp"), (10, "sp", "sp"), (1, "cp", "cp")],
};

pub static COMMUNITY: Game = Game {
    preset: "community",
    ranks: [
        level("diamond", 35, 5, 1000),
        level("gold", 20, 5, 500),
        level("silver", 10, 5, 250),
        level("bronze", 1, 5, 100),
    ],
    max_power: 50,
    min_member_power: 1,
    max_members: 5,
    max_solo_quests: 10,
    // Less than the preset's, which random play would never reach.
    max_party_quests: Some(1),
    renown_for: Some(|power| 50 * power * (power - 1)),
    coins: &[(1, "coin", "coins")],
};

impl Default for &Game {
    fn default() -> Self {
        &CLASSIC
    }
}

impl Game {
    /// It alone has heroes, gear and the three objectives that rank themselves.
    pub fn is_classic(&self) -> bool {
        self.preset == "classic"
    }

    pub fn rank_of(&self, power: i64) -> Option<&'static str> {
        self.ranks.iter().find(|rank| (rank.min_hunter_power..=self.max_power).contains(&power)).map(|rank| rank.name)
    }

    /// The nearest that agrees with the power.
    pub fn renown_at(&self, power: i64, renown: i64) -> i64 {
        let Some(renown_for) = self.renown_for else { return renown };
        let most = if power == self.max_power { i64::MAX } else { renown_for(power + 1) - 1 };
        renown.clamp(renown_for(power), most)
    }

    pub fn power_at(&self, renown: i64) -> Option<i64> {
        self.renown_for.and_then(|renown_for| (1..=self.max_power).rfind(|power| renown_for(*power) <= renown))
    }

    pub fn money_text(&self, mut coppers: i64) -> String {
        let mut words = Vec::new();
        for (worth, one, more) in self.coins {
            let count = coppers / worth;
            if count > 0 || (*worth == 1 && words.is_empty()) {
                words.push(format!("{count} {}", if count == 1 { one } else { more }));
            }
            coppers %= worth;
        }
        words.join(" ")
    }
}
