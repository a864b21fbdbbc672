//! The numbers of heroes and gear, which are the same under every rulebook.

use super::{BySize, Class};
use crate::domain::types::value::Tenths;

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

pub const HEROES: HeroRules = HeroRules {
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
};

pub const GEAR: GearRules =
    GearRules { min_stamina_decrease: 1, max_stamina_decrease: 100, speed_per_defense: Tenths(24) };
