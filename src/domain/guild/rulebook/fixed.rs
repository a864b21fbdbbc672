//! The numbers of heroes and gear, which are the same under every rulebook.

use crate::domain::{
    hero::{
        BySize,
        rules::{ClassRules, GearRules, Growth, HeroRules},
    },
    types::value::Tenths,
};

pub static HEROES: HeroRules = HeroRules {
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

pub static GEAR: GearRules =
    GearRules { min_stamina_decrease: 1, max_stamina_decrease: 100, speed_per_defense: Tenths(24) };
