//! The numbers that govern heroes and gear. Their values are in `rulebook/fixed.rs`.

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
