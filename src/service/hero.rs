//! What happens to a hunter's hero.

use super::{
    Db, Error, Result,
    access::{Caller, Confidant, Master, forbidden, require_hunter},
    event::announce,
    hunter,
    write::write,
};
use crate::{
    rules::{
        event::{Event, HeroEvent, HunterEvent},
        hero::{Class, Dose, Hero, HeroChanges, PotionSize},
        ids::UserId,
        refusal::Code,
    },
    store,
};

pub(super) fn no_hero() -> Error {
    Code::NoHero.because("This hunter has no hero. Create one first.").into()
}

pub fn create(db: &mut Db, who: &Confidant, class: Class, overwrite: bool, numbers: &HeroChanges) -> Result<Hero> {
    if who.as_hunter().is_some() && *numbers != HeroChanges::default() {
        return Err(forbidden("Only the Guild Master may set a hero's numbers or potions."));
    }
    let hero = Hero::new_with(class, numbers, &who.rules().heroes).map_err(Error::Invalid)?;
    let id = who.hunter();
    write(db, |db| {
        let name = hunter::lock(db, who, id)?;
        if let Some(living) = store::hero::lock(db, who.guild, id)?.filter(|_| !overwrite) {
            let detail = format!("{name} already has {} of level {}.", living.a_class(), living.level);
            return Err(Code::HeroExists.because(format!("{detail} Confirm with overwrite to replace it.")).into());
        }
        store::hero::save(db, who.guild, id, &hero)?;
        announce(db, who, &[Event::HeroCreated(HeroEvent::new(HunterEvent::new(id, &name), &hero))])
    })?;
    Ok(hero)
}

pub fn get(db: &mut Db, who: &Confidant) -> Result<Hero> {
    match store::hero::find(db, who.guild, who.hunter())? {
        Some(hero) => Ok(hero),
        None => require_hunter(db, who, who.hunter()).and(Err(no_hero())),
    }
}

/// What became of a hero, and the event that says so.
struct Fate {
    hero: Hero,
    lives: bool,
    event: fn(HeroEvent) -> Event,
}

impl Fate {
    fn lives(hero: Hero, event: fn(HeroEvent) -> Event) -> Self {
        Self { hero, lives: true, event }
    }
}

fn befall(db: &mut Db, caller: &Caller, id: UserId, mut decide: impl FnMut(Hero) -> Result<Fate>) -> Result<Fate> {
    write(db, |db| {
        let name = hunter::lock(db, caller, id)?;
        let fate = decide(store::hero::lock(db, caller.guild, id)?.ok_or_else(no_hero)?)?;
        if fate.lives {
            store::hero::save(db, caller.guild, id, &fate.hero)?;
        } else {
            store::hero::delete(db, caller.guild, id)?;
        }
        announce(db, caller, &[(fate.event)(HeroEvent::new(HunterEvent::new(id, &name), &fate.hero))])?;
        Ok(fate)
    })
}

pub fn update(db: &mut Db, master: &Master, id: UserId, changes: &HeroChanges) -> Result<Hero> {
    let set = |hero: Hero| Ok(Fate::lives(hero.changed(changes).map_err(Error::Invalid)?, Event::HeroUpdated));
    Ok(befall(db, master, id, set)?.hero)
}

pub fn delete(db: &mut Db, master: &Master, id: UserId) -> Result<()> {
    befall(db, master, id, |hero| Ok(Fate { hero, lives: false, event: Event::HeroDeleted })).map(drop)
}

pub fn drink(db: &mut Db, who: &Confidant, size: PotionSize) -> Result<Hero> {
    let fate = befall(db, who, who.hunter(), |mut hero| {
        hero.drink(size, &who.rules().heroes)?;
        Ok(Fate::lives(hero, Event::HeroHealed))
    })?;
    Ok(fate.hero)
}

pub fn magic_heal(db: &mut Db, who: &Confidant) -> Result<Hero> {
    let fate = befall(db, who, who.hunter(), |mut hero| {
        hero.magic_heal()?;
        Ok(Fate::lives(hero, Event::HeroHealed))
    })?;
    Ok(fate.hero)
}

/// `None` when the hero has fainted.
pub fn damage(db: &mut Db, master: &Master, id: UserId, amount: Dose) -> Result<Option<Hero>> {
    let fate = befall(db, master, id, |hero| {
        Ok(match hero.clone().damaged(amount.get()) {
            Some(hurt) => Fate::lives(hurt, Event::HeroDamaged),
            None => Fate { hero: Hero { health: 0, ..hero }, lives: false, event: Event::HeroFainted },
        })
    })?;
    Ok(fate.lives.then_some(fate.hero))
}

/// Gives the hero, and whether it leveled up.
pub fn give_experience(db: &mut Db, master: &Master, id: UserId, amount: Dose) -> Result<(Hero, bool)> {
    let mut leveled_up = false;
    let fate = befall(db, master, id, |mut hero| {
        leveled_up = hero.gain_experience(amount.get(), &master.rules().heroes).leveled_up;
        Ok(Fate::lives(hero, if leveled_up { Event::HeroLeveledUp } else { Event::HeroGainedExperience }))
    })?;
    Ok((fate.hero, leveled_up))
}
