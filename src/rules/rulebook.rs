//! The game's tables and class numbers, in one value.

use super::{
    hero::{BySize, Class},
    money::{Coppers, GOLD, SILVER},
    objective::Rarity,
    value::{Tenths, word_enum},
};

word_enum! {
    /// The rank of a hunter, party or quest. S is the best.
    Rank { C = "C", B = "B", A = "A", S = "S" }
}

/// One value for each rank.
#[derive(Debug)]
pub struct ByRank<T> {
    pub s: T,
    pub a: T,
    pub b: T,
    pub c: T,
}

impl<T> ByRank<T> {
    pub fn of(&self, rank: Rank) -> &T {
        match rank {
            Rank::S => &self.s,
            Rank::A => &self.a,
            Rank::B => &self.b,
            Rank::C => &self.c,
        }
    }

    pub fn best_first(&self) -> impl Iterator<Item = (Rank, &T)> {
        [Rank::S, Rank::A, Rank::B, Rank::C].into_iter().map(|rank| (rank, self.of(rank)))
    }

    pub fn best_where(&self, reached: impl Fn(&T) -> bool) -> Option<Rank> {
        self.best_first().find(|(_, value)| reached(value)).map(|(rank, _)| rank)
    }
}

#[derive(Debug)]
pub struct PowerBand {
    pub min: i64,
    pub max: i64,
}

/// What a quest of one rank asks and gives.
#[derive(Debug)]
pub struct Requirements {
    pub min_power: i64,
    pub max_hunters: i64,
    pub min_reward: Coppers,
    pub experience: i64,
}

#[derive(Debug)]
pub struct PartyRules {
    pub min_members: usize,
    pub max_members: usize,
    pub min_member_rank: Rank,
}

#[derive(Debug)]
pub struct ClassRules {
    /// Multiplied by the new level.
    pub health_per_level: i64,
    pub bonus_exp: Option<Growth<Tenths>>,
    pub heal_rate: Option<Growth<i64>>,
}

#[derive(Debug, Clone, Copy)]
pub struct Growth<T> {
    pub start: T,
    pub per_level: T,
}

#[derive(Debug)]
pub struct HeroRules {
    pub starting_health: i64,
    pub starting_potions: BySize,
    pub potion_healing: BySize,
    /// A hero levels up when its experience goes over this.
    pub level_up_over: i64,
    pub max_level: i64,
    pub archer: ClassRules,
    pub warrior: ClassRules,
    pub mage: ClassRules,
}

impl HeroRules {
    pub fn of(&self, class: Class) -> &ClassRules {
        match class {
            Class::Archer => &self.archer,
            Class::Warrior => &self.warrior,
            Class::Mage => &self.mage,
        }
    }
}

#[derive(Debug)]
pub struct GearRules {
    pub min_stamina_decrease: i64,
    pub max_stamina_decrease: i64,
    pub speed_per_defense: Tenths,
}

/// Every lower bound in it is inclusive.
#[derive(Debug)]
pub struct Rulebook {
    pub hunter_power: ByRank<PowerBand>,
    pub herb_rarity: ByRank<Rarity>,
    pub min_goods_price: ByRank<Coppers>,
    pub min_monster_power: ByRank<i64>,
    pub quests: ByRank<Requirements>,
    pub party: PartyRules,
    pub heroes: HeroRules,
    pub gear: GearRules,
}

pub static STANDARD: Rulebook = Rulebook {
    hunter_power: ByRank {
        s: PowerBand { min: 81, max: 100 },
        a: PowerBand { min: 61, max: 80 },
        b: PowerBand { min: 41, max: 60 },
        c: PowerBand { min: 21, max: 40 },
    },
    herb_rarity: ByRank { s: Rarity::Mythical, a: Rarity::Legendary, b: Rarity::Epic, c: Rarity::Rare },
    min_goods_price: ByRank {
        s: Coppers(100 * GOLD + 1),
        a: Coppers(50 * GOLD),
        b: Coppers(10 * GOLD),
        c: Coppers(GOLD),
    },
    min_monster_power: ByRank { s: 301, a: 200, b: 80, c: 30 },
    quests: ByRank {
        s: Requirements { min_power: 300, max_hunters: 5, min_reward: Coppers(10 * GOLD), experience: 1000 },
        a: Requirements { min_power: 200, max_hunters: 3, min_reward: Coppers(2 * GOLD), experience: 500 },
        b: Requirements { min_power: 80, max_hunters: 2, min_reward: Coppers(50 * SILVER), experience: 250 },
        c: Requirements { min_power: 30, max_hunters: 1, min_reward: Coppers(50), experience: 100 },
    },
    party: PartyRules { min_members: 2, max_members: 5, min_member_rank: Rank::B },
    heroes: HeroRules {
        starting_health: 100,
        starting_potions: BySize { small: 2, medium: 1, large: 0 },
        potion_healing: BySize { small: 10, medium: 50, large: 100 },
        level_up_over: 1000,
        max_level: 10_000,
        archer: ClassRules {
            health_per_level: 10,
            bonus_exp: Some(Growth { start: Tenths(5), per_level: Tenths(1) }),
            heal_rate: None,
        },
        warrior: ClassRules { health_per_level: 12, bonus_exp: None, heal_rate: None },
        mage: ClassRules { health_per_level: 9, bonus_exp: None, heal_rate: Some(Growth { start: 10, per_level: 10 }) },
    },
    gear: GearRules { min_stamina_decrease: 1, max_stamina_decrease: 100, speed_per_defense: Tenths(24) },
};
