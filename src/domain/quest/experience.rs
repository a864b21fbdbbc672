//! What a quest does for a hero's experience.
//!
//! A new level drops the experience beyond it, so the order of gains matters. To add or remove a past gain, the later
//! ones are taken back and given again.

use std::collections::BTreeMap;

use super::payout::Payee;
use crate::domain::{
    change_set::{ChangeSet, HeroChange, HeroExperience},
    event::{Event, HeroEvent},
    hero::{Hero, rules::HEROES},
    types::ids::UserId,
};

/// Experience that a hero got from a quest, or else from an officer.
#[derive(Debug, Clone, Copy)]
pub struct PastGain {
    pub is_quest: bool,
    /// The quest's, or the grant's.
    pub id: i64,
    pub experience: HeroExperience,
}

/// What each hunter's hero has gained since a quest, oldest first.
pub type LaterGains = BTreeMap<UserId, Vec<PastGain>>;

impl HeroExperience {
    /// Gives the hero this much, and its bonus.
    pub fn give(hero: &mut Hero, amount: i64) -> Self {
        let to_next_level = HEROES.level_up_over + 1 - hero.experience;
        let gained = hero.gain_experience(amount).amount;
        Self { gained, kept: gained.min(to_next_level) }
    }

    /// The reverse of `give`, for the hero's latest gain. Returns the amount without the bonus.
    fn take_back(self, hero: &mut Hero) -> i64 {
        hero.lose_experience(self.kept);
        let tenths = 10 + hero.bonus_exp.unwrap_or_default().0;
        (self.gained * 10 + tenths - 1) / tenths
    }
}

impl Payee {
    /// Returns the experience that their hero gained, or 0 without a hero.
    pub fn give_experience(&self, amount: i64, changes: &mut ChangeSet) -> HeroExperience {
        self.replace_experience(HeroExperience::default(), amount, &mut Vec::new(), changes)
    }

    /// Leaves the hero as if it had been given `amount` in place of `earlier`. Of the `later` gains, those that this
    /// changes remain, with their new values.
    pub(super) fn replace_experience(
        &self,
        earlier: HeroExperience,
        amount: i64,
        later: &mut Vec<PastGain>,
        changes: &mut ChangeSet,
    ) -> HeroExperience {
        let Some((before, version)) = &self.hero else { return HeroExperience::default() };
        let mut hero = before.clone();
        let mut amounts = Vec::from_iter(later.iter().rev().map(|gain| gain.experience.take_back(&mut hero)));
        earlier.take_back(&mut hero);
        let experience = HeroExperience::give(&mut hero, amount);
        later.retain_mut(|gain| {
            let again = HeroExperience::give(&mut hero, amounts.pop().unwrap_or_default());
            std::mem::replace(&mut gain.experience, again) != again
        });
        if hero.level > before.level {
            changes.events.push(Event::HeroLeveledUp(HeroEvent::new(self.hunter_ref(), &hero)));
        } else {
            hero.health = before.health.min(hero.max_health);
        }
        changes.heroes.push(HeroChange { hunter: self.id, was: Some(*version), hero: Some(hero) });
        experience
    }
}
