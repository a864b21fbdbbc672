//! Paying for a completed quest.

use super::{
    hero::{ExperienceGain, Hero},
    ids::{UserId, Version},
    money::Coppers,
    quest::Quest,
    rulebook::Rulebook,
    text::Name,
};

/// Each hunter's equal share, and the coppers left over for the treasury.
pub fn split(reward: Coppers, hunters: i64) -> (Coppers, Coppers) {
    let hunters = hunters.max(1);
    (Coppers(reward.0 / hunters), Coppers(reward.0 % hunters))
}

/// One of the hunters who hold a quest.
#[derive(Debug, Clone)]
pub struct Holder {
    pub id: UserId,
    pub name: Name,
    pub hero: Option<(Hero, Version)>,
}

#[derive(Debug, Clone)]
pub struct Payout {
    /// With their hero as it is after the gain.
    pub holder: Holder,
    pub gain: ExperienceGain,
}

#[derive(Debug, Clone, Default)]
pub struct Settlement {
    pub share: Coppers,
    pub remainder: Coppers,
    pub payouts: Vec<Payout>,
}

pub fn settle(quest: &Quest, holders: Vec<Holder>, rules: &Rulebook) -> Settlement {
    let (share, remainder) = split(quest.reward(), holders.iter().map(|_| 1).sum());
    let experience = rules.quests.of(quest.rank()).experience;
    let pay = |mut holder: Holder| {
        let gain = holder.hero.as_mut().map(|(hero, _)| hero.gain_experience(experience, &rules.heroes));
        Payout { holder, gain: gain.unwrap_or_default() }
    };
    Settlement { share, remainder, payouts: holders.into_iter().map(pay).collect() }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::rules::{
        hero::Class,
        money::MAX_AMOUNT,
        property_config,
        quest::tests::quest,
        rulebook::{Rank::*, STANDARD},
    };

    #[test]
    fn each_hero_gains_the_whole_experience_of_the_rank() {
        let holder = |class: Option<Class>| Holder {
            id: UserId(1),
            name: Name::stored("Aria"),
            hero: class.map(|class| (Hero::new(class, &STANDARD.heroes), Version(1))),
        };
        for (rank, gains) in [(C, [100, 150, 0]), (B, [250, 375, 0]), (A, [500, 750, 0]), (S, [1000, 1500, 0])] {
            let holders = [Some(Class::Mage), Some(Class::Archer), None].map(holder).into();
            let settlement = settle(&quest(rank), holders, &STANDARD);
            assert_eq!(settlement.payouts.iter().map(|payout| payout.gain.amount).collect::<Vec<_>>(), gains);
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
