//! Heroes.

use serde_json::{Value, json};

use super::{INVALID, Id, Model, Outcome, Refusal, found, refuse};

pub const CLASSES: [&str; 3] = ["archer", "warrior", "mage"];
pub const POTIONS: [&str; 3] = ["small", "medium", "large"];
pub const NO_HERO: Refusal = (404, "no_hero");

#[derive(Clone)]
pub struct Hero {
    class: &'static str,
    health: i64,
    max_health: i64,
    level: i64,
    experience: i64,
    pub potions: [i64; 3],
    /// How many quests the guild had completed when it was made.
    pub quests_before: usize,
    /// Each gain before the bonus, with the number of quests that the guild had completed, and its quest if it has one.
    history: Vec<(usize, Option<Id>, i64)>,
}

impl Hero {
    // Nothing here sets a level by hand, so the class's own number follows from the level.
    fn bonus_tenths(&self) -> Option<i64> {
        (self.class == "archer").then_some(4 + self.level)
    }

    fn heal_rate(&self) -> Option<i64> {
        (self.class == "mage").then_some(10 * self.level)
    }

    fn heal(&mut self, amount: i64) -> Outcome {
        self.health = self.max_health.min(self.health + amount);
        Ok(self.json())
    }

    fn full_health(&self) -> i64 {
        let per_level = match self.class {
            "archer" => 10,
            "warrior" => 12,
            _ => 9,
        };
        100 + (2..=self.level).sum::<i64>() * per_level
    }

    /// Returns what was gained from the quest that was completed at this place in the guild's order.
    pub fn train(&mut self, place: usize, quest: Id, amount: i64) -> i64 {
        self.history.push((place, Some(quest), amount));
        self.gain(amount)
    }

    /// Lives its life again, with or without that quest. Returns what each of its quests gave.
    pub fn relive(&mut self, place: usize, quest: Id, amount: Option<i64>) -> Vec<(Id, i64)> {
        self.history.retain(|(_, other, _)| *other != Some(quest));
        self.history.extend(amount.map(|amount| (place, Some(quest), amount)));
        self.history.sort_by_key(|(place, quest, _)| (*place, quest.is_some()));
        let (level, health) = (self.level, self.health);
        (self.level, self.experience, self.max_health) = (1, 0, 100);
        let gains =
            Vec::from_iter(self.history.clone().into_iter().map(|(_, quest, amount)| (quest, self.gain(amount))));
        self.health = if self.level > level { self.max_health } else { health.min(self.max_health) };
        gains.into_iter().filter_map(|(quest, gained)| Some((quest?, gained))).collect()
    }

    /// Returns what was gained, bonus included.
    fn gain(&mut self, amount: i64) -> i64 {
        let gained = amount + amount * self.bonus_tenths().unwrap_or(0) / 10;
        self.experience += gained;
        if self.experience > 1000 {
            self.experience = 0;
            self.level += 1;
            self.max_health = self.full_health();
            self.health = self.max_health;
        }
        gained
    }

    pub fn json(&self) -> Value {
        let Self { class, health, max_health, level, experience, potions: [small, medium, large], .. } = *self;
        let bonus = self.bonus_tenths().map(|tenths| format!("{}.{}", tenths / 10, tenths % 10));
        let title = class[..1].to_uppercase() + &class[1..];
        let mut display = format!(
            "Type: {title}\nHealth: {health}\nLevel: {level}\nExperience: {experience}\nMax Health: {max_health}\n\
             Potions\n- Small: {small}\n- Medium: {medium}\n- Large: {large}"
        );
        display.extend(bonus.iter().map(|bonus| format!("\nBonus Exp: {bonus}")));
        display.extend(self.heal_rate().map(|rate| format!("\nHeal Rate: {rate}")));
        json!({
            "class": class, "health": health, "max_health": max_health, "level": level, "experience": experience,
            "inventory": {"small": small, "medium": medium, "large": large}, "display": display,
            "bonus_exp": bonus.map(|text| text.parse::<f64>().unwrap()), "heal_rate": self.heal_rate(),
        })
    }
}

impl Model {
    pub fn hero(&mut self, hunter: Id) -> Result<&mut Hero, Vec<Refusal>> {
        found(self.hunters.get_mut(&hunter))?.hero.as_mut().ok_or(vec![NO_HERO])
    }

    pub fn create_hero(&mut self, hunter: Id, class: &'static str, overwrite: bool) -> Outcome {
        let quests_before = self.completion_order.len();
        let slot = &mut found(self.hunters.get_mut(&hunter))?.hero;
        refuse(&[(slot.is_some() && !overwrite, (409, "hero_exists"))])?;
        Ok(slot
            .insert(Hero {
                class,
                health: 100,
                max_health: 100,
                level: 1,
                experience: 0,
                potions: [2, 1, 0],
                quests_before,
                history: Vec::new(),
            })
            .json())
    }

    pub fn delete_hero(&mut self, hunter: Id) -> Outcome {
        found(self.hunters.get_mut(&hunter))?.hero.take().map(|_| Value::Null).ok_or(vec![NO_HERO])
    }

    pub fn grant_potions(&mut self, hunter: Id, potions: [i64; 3]) -> Outcome {
        let hero = self.hero(hunter)?;
        hero.potions = potions;
        Ok(hero.json())
    }

    pub fn drink(&mut self, hunter: Id, size: usize) -> Outcome {
        let hero = self.hero(hunter)?;
        refuse(&[(hero.potions[size] == 0, (409, "potion_unavailable"))])?;
        hero.potions[size] -= 1;
        hero.heal([10, 50, 100][size])
    }

    pub fn magic_heal(&mut self, hunter: Id) -> Outcome {
        let hero = self.hero(hunter)?;
        hero.heal(hero.level * hero.heal_rate().ok_or(vec![(409, "not_a_mage")])?)
    }

    fn hero_for_amount(&mut self, hunter: Id, amount: i64) -> Result<&mut Hero, Vec<Refusal>> {
        if (0..=100_000).contains(&amount) {
            return self.hero(hunter);
        }
        Err([vec![INVALID], self.hero(hunter).err().unwrap_or_default()].concat())
    }

    pub fn damage(&mut self, hunter: Id, amount: i64) -> Outcome {
        let hero = self.hero_for_amount(hunter, amount)?;
        hero.health -= amount;
        if hero.health >= 1 {
            return Ok(json!({"fainted": false, "hero": hero.json()}));
        }
        self.delete_hero(hunter)?;
        Ok(json!({"fainted": true, "hero": null}))
    }

    pub fn give_experience(&mut self, hunter: Id, amount: i64) -> Outcome {
        let place = self.completion_order.len();
        let hero = self.hero_for_amount(hunter, amount)?;
        let level = hero.level;
        hero.history.push((place, None, amount));
        hero.gain(amount);
        Ok(json!({"leveled_up": hero.level > level, "hero": hero.json()}))
    }
}
