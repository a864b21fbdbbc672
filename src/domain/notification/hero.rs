//! Notices about heroes and gear.

use super::{
    Notice,
    Part::Doer,
    Text,
    text::{changed, listed, quoted, text},
};
use crate::domain::{
    event::{GearEvent, HeroEvent},
    types::value::Word,
};

fn to_owner(hero: &HeroEvent, text: Text) -> Notice {
    Notice::to([hero.hunter.hunter_id], text)
}

fn health(hero: &HeroEvent) -> Text {
    text![hero.health, " of ", hero.max_health, " health."]
}

pub fn created(hero: &HeroEvent) -> Notice {
    to_owner(hero, text![Doer, " gave you a new hero: a level ", hero.level, " ", hero.class.title(), "."])
}

pub fn updated(hero: &HeroEvent) -> Option<Notice> {
    let (old, new) = hero.edit.as_deref()?;
    let changes = [
        changed("its level", old.level, new.level),
        changed("its experience", old.experience, new.experience),
        changed("its health", old.health, new.health),
        changed("its max health", old.max_health, new.max_health),
        (old.bonus_exp != new.bonus_exp).then(|| text!["its bonus experience"]),
        changed("its heal rate", old.heal_rate.unwrap_or_default(), new.heal_rate.unwrap_or_default()),
        changed("its small potions", old.inventory.small, new.inventory.small),
        changed("its medium potions", old.inventory.medium, new.inventory.medium),
        changed("its large potions", old.inventory.large, new.inventory.large),
    ];
    let changes = Some(listed(changes.into_iter().flatten())).filter(|changes| !changes.is_empty())?;
    Some(to_owner(hero, text![Doer, " changed your ", hero.class.title(), ": ", changes, "."]))
}

pub fn deleted(hero: &HeroEvent) -> Notice {
    to_owner(hero, text![Doer, " deleted your ", hero.class.title(), "."])
}

pub fn healed(hero: &HeroEvent) -> Notice {
    to_owner(hero, text![Doer, " healed your ", hero.class.title(), " to ", health(hero)])
}

pub fn damaged(hero: &HeroEvent) -> Notice {
    to_owner(hero, text!["Your ", hero.class.title(), " was hurt, and has ", health(hero)])
}

pub fn fainted(hero: &HeroEvent) -> Notice {
    to_owner(hero, text!["Your ", hero.class.title(), " has fainted, and is gone."])
}

pub fn gained_experience(hero: &HeroEvent) -> Notice {
    to_owner(hero, text![Doer, " gave your ", hero.class.title(), " experience."])
}

pub fn leveled_up(hero: &HeroEvent) -> Notice {
    to_owner(hero, text!["Your ", hero.class.title(), " has reached level ", hero.level, "!"]).including_doer()
}

fn piece(gear: &GearEvent) -> Text {
    quoted(gear.gear_name.as_deref().unwrap_or_default())
}

pub fn gear_created(gear: &GearEvent) -> Notice {
    Notice::to([gear.hunter.hunter_id], text![Doer, " gave you the gear ", piece(gear), "."])
}

pub fn gear_updated(gear: &GearEvent) -> Notice {
    Notice::to([gear.hunter.hunter_id], text![Doer, " changed whether others see your gear ", piece(gear), "."])
}

pub fn gear_deleted(gear: &GearEvent) -> Notice {
    Notice::to([gear.hunter.hunter_id], text![Doer, " took away your gear ", piece(gear), "."])
}

pub fn loadout_updated(gear: &GearEvent) -> Notice {
    let text = match gear.gear_name {
        Some(_) => text![Doer, " put ", piece(gear), " in your ", gear.slot.as_str(), " slot."],
        None => text![Doer, " emptied your ", gear.slot.as_str(), " slot."],
    };
    Notice::to([gear.hunter.hunter_id], text)
}
