//! A hunter's hero: health, potions, experience and each class's upgrade.

pub mod gear;
pub mod rules;
#[cfg(test)]
mod tests;

use std::fmt;

use serde::Serialize;
use utoipa::ToSchema;

use self::rules::HEROES;
use super::{
    error::{Code, FieldError, Refusal},
    types::value::{Bounded, Change, Tenths, word_enum},
};

/// The limit on a hero's numbers, other than level and experience.
pub const MAX_NUMBER: i64 = 1_000_000_000;

/// Damage or experience given at once.
pub type HeroAmount = Bounded<0, 100_000>;
pub type Health = Bounded<1, MAX_NUMBER>;
pub type Count = Bounded<0, MAX_NUMBER>;
pub type Level = Bounded<1, { HEROES.max_level }>;
pub type Experience = Bounded<0, { HEROES.level_up_over }>;

word_enum! {
    /// A hero's class.
    #[schema(as = HeroClass)]
    Class { Archer = "archer", Warrior = "warrior", Mage = "mage" }
}

word_enum! {
    /// The size of a potion.
    PotionSize { Small = "small", Medium = "medium", Large = "large" }
}

/// One number for each size of potion.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, ToSchema)]
#[schema(as = Potions)]
pub struct BySize {
    pub small: i64,
    pub medium: i64,
    pub large: i64,
}

impl BySize {
    fn of(mut self, size: PotionSize) -> i64 {
        *self.of_mut(size)
    }

    fn of_mut(&mut self, size: PotionSize) -> &mut i64 {
        match size {
            PotionSize::Small => &mut self.small,
            PotionSize::Medium => &mut self.medium,
            PotionSize::Large => &mut self.large,
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Hero {
    pub class: Class,
    pub health: i64,
    pub max_health: i64,
    pub level: i64,
    pub experience: i64,
    pub inventory: BySize,
    /// An Archer's only.
    pub bonus_exp: Option<Tenths>,
    /// A Mage's only.
    pub heal_rate: Option<i64>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub struct ExperienceGain {
    /// Bonus included.
    pub amount: i64,
    pub leveled_up: bool,
}

/// The numbers that someone with `rewards` may set.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct HeroChanges {
    pub health: Change<Health>,
    pub max_health: Change<Health>,
    pub level: Change<Level>,
    pub experience: Change<Experience>,
    pub inventory: Change<InventoryChanges>,
    pub bonus_exp: Change<Tenths>,
    pub heal_rate: Change<Count>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct InventoryChanges {
    pub small: Change<Count>,
    pub medium: Change<Count>,
    pub large: Change<Count>,
}

pub fn no_hero() -> Refusal {
    Code::NoHero.because("This hunter has no hero. Create one first.")
}

impl Hero {
    pub fn new(class: Class) -> Self {
        Self {
            class,
            health: HEROES.starting_health,
            max_health: HEROES.starting_health,
            level: 1,
            experience: 0,
            inventory: HEROES.starting_potions,
            bonus_exp: HEROES.of(class).bonus_exp.map(|growth| growth.start),
            heal_rate: HEROES.of(class).heal_rate.map(|growth| growth.start),
        }
    }

    /// A new hero with some numbers set by an officer.
    pub fn new_with(class: Class, numbers: &HeroChanges) -> Result<Self, Vec<FieldError>> {
        let mut hero = Self::new(class);
        if let Change::Set(max_health) = numbers.max_health {
            hero.health = hero.health.min(max_health.get());
        }
        hero.changed(numbers)
    }

    pub fn changed(mut self, changes: &HeroChanges) -> Result<Self, Vec<FieldError>> {
        fn set<const MIN: i64, const MAX: i64>(field: &mut i64, change: Change<Bounded<MIN, MAX>>) {
            *field = change.value().map_or(*field, |value| value.get());
        }
        set(&mut self.health, changes.health);
        set(&mut self.max_health, changes.max_health);
        set(&mut self.level, changes.level);
        set(&mut self.experience, changes.experience);
        if let Change::Set(potions) = &changes.inventory {
            set(&mut self.inventory.small, potions.small);
            set(&mut self.inventory.medium, potions.medium);
            set(&mut self.inventory.large, potions.large);
        }

        let mut errors = Vec::new();
        if self.health > self.max_health {
            errors.push(match changes.health {
                Change::Set(_) => FieldError::new("health", format!("must be at most max health, {}", self.max_health)),
                Change::Keep => FieldError::new("max_health", format!("must be at least health, {}", self.health)),
            });
        }
        match (&mut self.bonus_exp, changes.bonus_exp) {
            (Some(bonus_exp), change) => change.apply(bonus_exp),
            (None, Change::Set(_)) => errors.push(FieldError::new("bonus_exp", "is only for an Archer")),
            (None, Change::Keep) => {}
        }
        match (&mut self.heal_rate, changes.heal_rate) {
            (Some(heal_rate), change) => set(heal_rate, change),
            (None, Change::Set(_)) => errors.push(FieldError::new("heal_rate", "is only for a Mage")),
            (None, Change::Keep) => {}
        }
        if errors.is_empty() { Ok(self) } else { Err(errors) }
    }

    /// A potion is used up even at full health.
    pub fn drink(&mut self, size: PotionSize) -> Result<(), Refusal> {
        let left = self.inventory.of_mut(size);
        if *left == 0 {
            return Err(Code::PotionUnavailable.because(format!("The hero has no {size} potion left.")));
        }
        *left -= 1;
        self.heal(HEROES.potion_healing.of(size));
        Ok(())
    }

    pub fn receive_potion(&mut self, size: PotionSize) -> Result<(), Refusal> {
        let held = self.inventory.of_mut(size);
        if *held >= MAX_NUMBER {
            return Err(Code::InventoryFull.because(format!("The hero cannot carry more {size} potions.")));
        }
        *held += 1;
        Ok(())
    }

    pub fn magic_heal(&mut self) -> Result<(), Refusal> {
        let not_a_mage =
            || Code::NotAMage.because(format!("Only a Mage has magic heal; this hero is {}.", self.a_class()));
        self.heal(self.level * self.heal_rate.ok_or_else(not_a_mage)?);
        Ok(())
    }

    /// `None` when the hero has fainted.
    pub fn damaged(mut self, amount: i64) -> Option<Self> {
        self.health -= amount;
        (self.health >= 1).then_some(self)
    }

    pub fn gain_experience(&mut self, amount: i64) -> ExperienceGain {
        let amount = amount + amount * self.bonus_exp.unwrap_or_default().0 / 10;
        if self.level >= HEROES.max_level {
            let amount = amount.min(HEROES.level_up_over - self.experience);
            self.experience += amount;
            return ExperienceGain { amount, leveled_up: false };
        }
        self.experience += amount;
        let leveled_up = self.experience > HEROES.level_up_over;
        if leveled_up {
            self.level_up();
        }
        ExperienceGain { amount, leveled_up }
    }

    fn level_up(&mut self) {
        let class = HEROES.of(self.class);
        self.experience = 0;
        self.level += 1;
        self.max_health = (self.max_health + self.level * class.health_per_level).min(MAX_NUMBER);
        self.health = self.max_health;
        if let (Some(bonus_exp), Some(growth)) = (&mut self.bonus_exp, class.bonus_exp) {
            bonus_exp.0 = (bonus_exp.0 + growth.per_level.0).min(MAX_NUMBER * 10);
        }
        if let (Some(heal_rate), Some(growth)) = (&mut self.heal_rate, class.heal_rate) {
            *heal_rate = (*heal_rate + growth.per_level).min(MAX_NUMBER);
        }
    }

    /// The reverse of gaining experience. It may cost levels, with all that they brought.
    pub fn lose_experience(&mut self, mut amount: i64) {
        while amount > self.experience && self.level > 1 {
            amount -= self.experience + 1;
            self.level_down();
        }
        self.experience = (self.experience - amount).max(0);
    }

    fn level_down(&mut self) {
        let class = HEROES.of(self.class);
        self.max_health = (self.max_health - self.level * class.health_per_level).max(1);
        self.health = self.health.min(self.max_health);
        self.level -= 1;
        self.experience = HEROES.level_up_over;
        if let (Some(bonus_exp), Some(growth)) = (&mut self.bonus_exp, class.bonus_exp) {
            bonus_exp.0 = (bonus_exp.0 - growth.per_level.0).max(0);
        }
        if let (Some(heal_rate), Some(growth)) = (&mut self.heal_rate, class.heal_rate) {
            *heal_rate = (*heal_rate - growth.per_level).max(0);
        }
    }

    fn heal(&mut self, amount: i64) {
        self.health = (self.health + amount).min(self.max_health);
    }

    /// "an Archer", for a sentence.
    pub fn a_class(&self) -> String {
        format!("{} {}", if self.class == Class::Archer { "an" } else { "a" }, self.class.title())
    }
}

impl Class {
    pub fn title(self) -> &'static str {
        match self {
            Self::Archer => "Archer",
            Self::Warrior => "Warrior",
            Self::Mage => "Mage",
        }
    }
}

impl fmt::Display for Hero {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { health, max_health, level, experience, inventory: BySize { small, medium, large }, .. } = self;
        writeln!(f, "Type: {}", self.class.title())?;
        writeln!(f, "Health: {health}\nLevel: {level}\nExperience: {experience}\nMax Health: {max_health}")?;
        write!(f, "Potions\n- Small: {small}\n- Medium: {medium}\n- Large: {large}")?;
        if let Some(bonus_exp) = self.bonus_exp {
            write!(f, "\nBonus Exp: {bonus_exp}")?;
        }
        if let Some(heal_rate) = self.heal_rate {
            write!(f, "\nHeal Rate: {heal_rate}")?;
        }
        Ok(())
    }
}
