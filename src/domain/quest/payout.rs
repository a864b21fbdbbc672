//! Paying for a completed quest.

use chrono::{DateTime, Utc};

use super::Quest;
use crate::domain::{
    change_set::{ChangeSet, HeroExperience, HunterChange, Payout},
    economy::{
        amounts::Amounts,
        award::GivenAward,
        item::ItemMove,
        ledger::{Account, Movement, TransferKind},
        money::Coppers,
    },
    event::{CompletionEvent, Event, EventPayout, ExternalIds, GrowthEvent, HunterRef, QuestEvent},
    guild::rulebook::{PowerAndRenown, Rules},
    hero::Hero,
    people::hunter::HunterPower,
    types::{
        ids::{UserId, Version},
        text::{ExternalId, Name},
        value::count,
    },
};

/// Each hunter's equal share, and the remainder for the treasury.
pub fn split(reward: Coppers, hunters: i64) -> (Coppers, Coppers) {
    let hunters = hunters.max(1);
    (Coppers(reward.0 / hunters), Coppers(reward.0 % hunters))
}

/// One of the hunters who hold a quest.
#[derive(Debug, Clone)]
pub struct Payee {
    pub id: UserId,
    pub name: Name,
    pub version: Version,
    pub power_and_renown: PowerAndRenown,
    pub player: Option<UserId>,
    pub suspended: bool,
    pub external_id: Option<ExternalId>,
    /// The external id of the party with which they hold the quest.
    pub party_external_id: Option<ExternalId>,
    pub hero: Option<(Hero, Version)>,
}

#[derive(Debug, Clone)]
pub struct Settlement {
    pub quest: Quest,
    pub payouts: Vec<Payout>,
    pub remainder: Coppers,
    /// What single participants got on top of their share, their streak bonuses, and the host's reward.
    pub awards: Vec<GivenAward>,
    /// The automatic quests that completing it paid in turn. Only the completing request knows them.
    pub automatic: Vec<Settlement>,
    /// What amendments could not take back.
    pub forgiven: Amounts,
    pub amended_at: Option<DateTime<Utc>>,
}

impl Settlement {
    pub fn unpaid(quest: Quest) -> Self {
        let forgiven = Amounts::default();
        Self {
            quest,
            payouts: Vec::new(),
            remainder: Coppers(0),
            awards: Vec::new(),
            automatic: Vec::new(),
            forgiven,
            amended_at: None,
        }
    }

    pub fn streak_bonuses(&self) -> impl Iterator<Item = &GivenAward> {
        self.awards.iter().filter(|award| award.is_streak_bonus())
    }

    /// What a quest owes these participants: equal shares of its money, and the full renown to each.
    pub fn due(quest: Quest, hunters: &[UserId]) -> Self {
        let (share, remainder) = split(quest.reward(), count(hunters));
        let renown = quest.renown();
        let payout = |&hunter| Payout { hunter, share, experience: HeroExperience::default(), renown };
        Self { payouts: hunters.iter().map(payout).collect(), remainder, ..Self::unpaid(quest) }
    }
}

/// Pays what a completed quest owes. Each participant also gets the full experience and loot.
pub fn pay(quest: Quest, holders: &[Payee], ids: &ExternalIds) -> (ChangeSet, Settlement) {
    let mut settlement = Settlement::due(quest, &Vec::from_iter(holders.iter().map(|holder| holder.id)));
    let Settlement { quest, payouts, remainder, .. } = &mut settlement;
    let quest = &*quest;
    let title = quest.definition.title.as_str();
    let loot = quest.loot();
    let from_the_world =
        |kind, to, amount| Movement { quest: Some(quest.id), ..Movement::new(kind, Account::World, to, amount, title) };
    let mut changes = ChangeSet::default();
    let mut announced = Vec::new();
    for (holder @ Payee { name, .. }, payout) in holders.iter().zip(payouts) {
        payout.experience = holder.give_experience(quest.rank().experience, &mut changes);
        payout.renown = holder.gain_renown(payout.renown, &quest.rules, &mut changes);
        let Payout { hunter, share, renown, .. } = *payout;
        let kind = TransferKind::Reward;

        changes.transfers.push(from_the_world(kind, Account::Hunter { id: hunter, name: name.clone() }, share));
        changes.items.extend(loot.iter().map(|lot| ItemMove {
            kind,
            hunter,
            lot: lot.clone(),
            memo: Some(title.into()),
        }));
        changes.payouts.push(payout.clone());
        announced.push(EventPayout {
            hunter_id: hunter.0,
            hunter_name: name.to_string(),
            hunter_external_id: holder.external_id.clone().map(Into::into),
            amount_coppers: share.0,
            amount_text: quest.rules.money(share),
            renown,
            loot: loot.clone(),
        });
    }
    changes.transfers.push(from_the_world(TransferKind::Remainder, Account::Treasury, *remainder));
    let completion = CompletionEvent { quest: QuestEvent::new(quest, ids), payouts: announced };
    changes.events.insert(0, Event::QuestCompleted(completion));
    changes.quest = Some(quest.clone());
    (changes, settlement)
}

impl Payee {
    pub fn hunter_ref(&self) -> HunterRef {
        HunterRef::new(self.id, &self.name, &self.external_id)
    }

    /// Returns the renown gained, which is less than `renown` only at the cap.
    fn gain_renown(&self, renown: i64, rules: &Rules, changes: &mut ChangeSet) -> i64 {
        let after = rules.with_renown(self.power_and_renown, self.power_and_renown.renown + renown);
        if after != self.power_and_renown {
            let power = HunterPower::stored(after.power, rules);
            changes.events.extend(
                (after.power > self.power_and_renown.power).then(|| GrowthEvent::of(self.hunter_ref(), &power)),
            );
            changes.hunters.push(HunterChange { id: self.id, was: self.version, growth: Some((power, after.renown)) });
        }
        after.renown - self.power_and_renown.renown
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::domain::{
        economy::money::MAX_AMOUNT, guild::rulebook::tests::classic_ranks, hero::Class, property_config,
        quest::tests::quest,
    };

    #[test]
    fn each_hero_gains_the_whole_experience_of_the_rank() {
        let [c, b, a, s] = classic_ranks();
        let holder = |class: Option<Class>| Payee {
            id: UserId(1),
            name: Name::stored("Aria"),
            version: Version(1),
            power_and_renown: PowerAndRenown { power: 50, renown: 0 },
            player: None,
            suspended: false,
            external_id: None,
            party_external_id: None,
            hero: class.map(|class| (Hero::new(class), Version(1))),
        };
        for (rank, gains) in [(c, [100, 150, 0]), (b, [250, 375, 0]), (a, [500, 750, 0]), (s, [1000, 1500, 0])] {
            let holders = [Some(Class::Mage), Some(Class::Archer), None].map(holder);
            let (_, settlement) = pay(quest(&rank), &holders, &ExternalIds::default());
            assert_eq!(settlement.payouts.iter().map(|payout| payout.experience.gained).collect::<Vec<_>>(), gains);
        }
    }

    proptest! {
        #![proptest_config(property_config())]

        #[test]
        fn shares_plus_remainder_equal_the_reward(reward in 50..=MAX_AMOUNT, hunters in 1..=5_i64) {
            let (share, remainder) = split(Coppers(reward), hunters);
            prop_assert_eq!(share.0 * hunters + remainder.0, reward);
            prop_assert!((0..hunters).contains(&remainder.0));
        }
    }
}
