//! Creating and changing heroes.

pub mod gear;

use super::{
    Db, Error, Result,
    auth::access::{
        Caller, May, SelfOr,
        need::{Read, Rewards},
        require_hunter,
    },
    people::hunter,
    write::{Precondition, commit_changes, in_transaction},
};
use crate::{
    domain::{
        auth::permission::Permission,
        change_set::{ChangeSet, HeroChange, HeroExperience},
        error::Code,
        event::{Event, HeroEvent},
        guild::rulebook::require,
        hero::{Class, Hero, HeroAmount, HeroChanges, PotionSize, no_hero},
        types::ids::UserId,
    },
    store,
};

pub fn create(
    db: &mut Db,
    who: &SelfOr<Rewards>,
    class: Class,
    overwrite: bool,
    numbers: &HeroChanges,
    if_match: Precondition<Hero>,
) -> Result<Hero> {
    if *numbers != HeroChanges::default() {
        who.require(Permission::Rewards, "set a hero's numbers or potions")?;
        who.check_impartial_to(db, who.hunter())?;
    }
    require(who.rules().heroes, "heroes")?;
    let hero = Hero::new_with(class, numbers).map_err(Error::Invalid)?;
    let id = who.hunter();
    in_transaction(db, who, |db| {
        let owner = hunter::lock(db, who, id)?;
        let living = store::hero::lock(db, who.guild, id)?;
        if_match(living.as_ref().map(|(hero, _)| hero))?;
        if let Some((living, _)) = living.as_ref().filter(|_| !overwrite) {
            let detail = format!("{} already has {} of level {}.", owner.name, living.a_class(), living.level);
            return Err(Code::HeroExists.because(format!("{detail} Confirm with overwrite to replace it.")).into());
        }
        let event = Event::HeroCreated(HeroEvent::new(owner, &hero));
        // The old hero ends and is not edited, so that the new one has its own time of creation.
        let ended = living.map(|(_, version)| HeroChange { hunter: id, was: Some(version), hero: None });
        let heroes =
            ended.into_iter().chain([HeroChange { hunter: id, was: None, hero: Some(hero.clone()) }]).collect();
        commit_changes(db, who, &ChangeSet { heroes, ..ChangeSet::with_event(event) })
    })?;
    Ok(hero)
}

pub fn get(db: &mut Db, who: &SelfOr<Read>) -> Result<Hero> {
    match store::hero::find(db, who.guild, who.hunter())? {
        Some((hero, _)) => Ok(hero),
        None => require_hunter(db, who, who.hunter()).and(Err(no_hero().into())),
    }
}

/// A hero after an action, and the event that reports it.
struct HeroUpdate {
    hero: Hero,
    lives: bool,
    event: fn(HeroEvent) -> Event,
}

impl HeroUpdate {
    fn lives(hero: Hero, event: fn(HeroEvent) -> Event) -> Self {
        Self { hero, lives: true, event }
    }
}

fn change_hero(
    db: &mut Db,
    caller: &Caller,
    id: UserId,
    if_match: Precondition<Hero>,
    mut decide: impl FnMut(&mut Db, Hero) -> Result<HeroUpdate>,
) -> Result<HeroUpdate> {
    in_transaction(db, caller, |db| {
        let owner = hunter::lock(db, caller, id)?;
        let (hero, version) = store::hero::lock(db, caller.guild, id)?.ok_or_else(no_hero)?;
        if_match(Some(&hero))?;
        let result = decide(db, hero.clone())?;
        let edit = Some(Box::new((hero, result.hero.clone())));
        let event = (result.event)(HeroEvent { edit, ..HeroEvent::new(owner, &result.hero) });
        let change = HeroChange { hunter: id, was: Some(version), hero: result.lives.then(|| result.hero.clone()) };
        commit_changes(db, caller, &ChangeSet { heroes: vec![change], ..ChangeSet::with_event(event) })?;
        Ok(result)
    })
}

pub fn update(
    db: &mut Db,
    officer: &May<Rewards>,
    id: UserId,
    changes: &HeroChanges,
    if_match: Precondition<Hero>,
) -> Result<Hero> {
    officer.check_impartial_to(db, id)?;
    let set = |db: &mut Db, hero: Hero| {
        let progress = |hero: &Hero| (hero.level, hero.experience, hero.bonus_exp);
        let changed = hero.clone().changed(changes).map_err(Error::Invalid)?;
        if progress(&changed) != progress(&hero) {
            store::hero::experience::record_setting(db, officer.guild, id)?;
        }
        Ok(HeroUpdate::lives(changed, Event::HeroUpdated))
    };
    Ok(change_hero(db, officer, id, if_match, set)?.hero)
}

pub fn delete(db: &mut Db, officer: &May<Rewards>, id: UserId, if_match: Precondition<Hero>) -> Result<()> {
    officer.check_impartial_to(db, id)?;
    change_hero(db, officer, id, if_match, |_, hero| Ok(HeroUpdate { hero, lives: false, event: Event::HeroDeleted }))
        .map(drop)
}

pub fn drink(db: &mut Db, who: &SelfOr<Rewards>, size: PotionSize, if_match: Precondition<Hero>) -> Result<Hero> {
    let result = change_hero(db, who, who.hunter(), if_match, |_, mut hero| {
        hero.drink(size)?;
        Ok(HeroUpdate::lives(hero, Event::HeroHealed))
    })?;
    Ok(result.hero)
}

pub fn magic_heal(db: &mut Db, who: &SelfOr<Rewards>, if_match: Precondition<Hero>) -> Result<Hero> {
    let result = change_hero(db, who, who.hunter(), if_match, |_, mut hero| {
        hero.magic_heal()?;
        Ok(HeroUpdate::lives(hero, Event::HeroHealed))
    })?;
    Ok(result.hero)
}

/// `None` when the hero has fainted.
pub fn damage(
    db: &mut Db,
    officer: &May<Rewards>,
    id: UserId,
    amount: HeroAmount,
    if_match: Precondition<Hero>,
) -> Result<Option<Hero>> {
    officer.check_impartial_to(db, id)?;
    let result = change_hero(db, officer, id, if_match, |_, hero| {
        Ok(match hero.clone().damaged(amount.get()) {
            Some(hurt) => HeroUpdate::lives(hurt, Event::HeroDamaged),
            None => HeroUpdate { hero: Hero { health: 0, ..hero }, lives: false, event: Event::HeroFainted },
        })
    })?;
    Ok(result.lives.then_some(result.hero))
}

/// Returns the hero, and whether it leveled up.
pub fn give_experience(
    db: &mut Db,
    officer: &May<Rewards>,
    id: UserId,
    amount: HeroAmount,
    if_match: Precondition<Hero>,
) -> Result<(Hero, bool)> {
    officer.check_impartial_to(db, id)?;
    let mut leveled_up = false;
    let result = change_hero(db, officer, id, if_match, |db, mut hero| {
        let level = hero.level;
        store::hero::experience::record_grant(db, officer.guild, id, HeroExperience::give(&mut hero, amount.get()))?;
        leveled_up = hero.level > level;
        Ok(HeroUpdate::lives(hero, if leveled_up { Event::HeroLeveledUp } else { Event::HeroGainedExperience }))
    })?;
    Ok((result.hero, leveled_up))
}
