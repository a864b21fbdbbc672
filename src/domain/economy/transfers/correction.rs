//! Moving the difference between what was paid and what should have been.

use std::collections::BTreeMap;

use chrono::{DateTime, Utc};

use super::{Holdings, TransferBuilder};
use crate::domain::{
    change_set::EarnedAward,
    economy::{
        amounts::{Amounts, Asset, Owner},
        award::GivenAward,
        item::ItemQuantity,
        ledger::{Account, Movement, TREASURY, TransferKind},
        money::Coppers,
    },
    error::{Code, Refusal},
    event::{AwardEvent, Event},
    types::ids::{QuestId, UserId},
};

/// A hunter's earnings of all time, split at the gain that is being corrected. The total stops at 0, so it is the
/// highest sum of their gains from some moment until now.
#[derive(Debug, Clone, Copy, Default)]
pub struct SplitEarnings {
    /// The highest such sum that includes that gain.
    pub with: i64,
    /// The highest that begins after it, or 0.
    pub after: i64,
}

impl SplitEarnings {
    /// How the total changes if that gain changes by this much.
    fn effect_of(self, change: i64) -> i64 {
        (self.with + change).max(self.after) - self.with.max(self.after)
    }
}

/// All that a correction reads. After a refusal it must be discarded.
pub struct Correction {
    pub builder: TransferBuilder,
    /// The hunters concerned who still exist.
    pub owners: Vec<Holdings>,
    /// When the gains that it corrects were made.
    pub gained_at: DateTime<Utc>,
    pub earnings: BTreeMap<UserId, SplitEarnings>,
    pub treasury: Coppers,
    pub memo: String,
    pub quest: Option<QuestId>,
    pub forgive_shortfall: bool,
}

impl Correction {
    pub fn owner(&self, hunter: UserId) -> Option<&Holdings> {
        self.owners.iter().find(|owner| owner.hunter.id == hunter)
    }

    /// Moves `change`, and returns all that is forgiven afterwards. What was `forgiven` earlier is still with its owner,
    /// so it counts towards what they are now to get.
    pub fn transfer(&mut self, change: &Amounts, forgiven: &Amounts) -> Result<Amounts, Refusal> {
        let mut forgiven = self.without_deleted(forgiven);
        let mut shortfalls = Vec::new();
        for (owner, asset, change) in self.without_deleted(change).entries() {
            let moved = match change {
                1.. => (change - forgiven.get(owner, asset)).max(0),
                _ => change.max(-self.held(owner, asset)),
            };
            shortfalls.extend((moved > change).then(|| self.shortfall(owner, asset, -change)));
            forgiven.add(owner, asset, moved - change);
            if moved != 0 {
                self.change(owner, asset, moved)?;
            }
        }
        match shortfalls.first().filter(|_| !self.forgive_shortfall) {
            None => Ok(forgiven),
            Some(first) => {
                Err(first.code.because(Vec::from_iter(shortfalls.iter().map(|it| it.detail.as_str())).join(" ")))
            }
        }
    }

    /// Takes back an award that is no part of a quest's settlement.
    pub fn undo(&mut self, award: &GivenAward) -> Result<(), Refusal> {
        let change = Amounts::default().minus(&award.amounts());
        self.record_award_change(award, &change, self.counted(award.hunter, -award.amount.0));
        self.transfer(&change, &Amounts::default()).map(drop)
    }

    /// What a change of the corrected gain adds to the hunter's earnings of all time.
    pub fn counted(&self, hunter: UserId, change: i64) -> Coppers {
        let effect = self.earnings.get(&hunter).map_or(change, |earnings| earnings.effect_of(change));
        Coppers(self.owner(hunter).map_or(0, |owner| effect.max(-owner.earned.0)))
    }

    /// Tells the award's hunter and the leaderboard of its change. It moves nothing.
    pub fn record_award_change(&mut self, award: &GivenAward, change: &Amounts, counted: Coppers) {
        let GivenAward { hunter, occasion, .. } = award;
        let Some(named) = self.owner(*hunter).map(Holdings::named) else { return };
        let owner = Owner::Hunter(*hunter);
        let coppers = Coppers(change.get(owner, Asset::Money));
        let renown = change.get(owner, Asset::Renown);
        let change = self.without_deleted(change);
        let loot =
            change.items_of(owner).map(|(item, quantity)| self.builder.catalog.lot(ItemQuantity { item, quantity }));
        let difference = GivenAward { amount: coppers, renown, loot: loot.collect(), ..award.clone() };
        let event = Event::AwardCorrected(AwardEvent::new(named, &difference, &self.builder.rules));
        self.builder.change_set.events.push(event);
        if occasion.earned {
            let (as_of, ordered_at) = (occasion.as_of, occasion.ordered_at());
            self.builder.change_set.earned.push(EarnedAward {
                hunter: *hunter,
                coppers,
                renown,
                counted,
                as_of,
                ordered_at,
            });
        }
    }

    /// A deleted hunter's purse went to the treasury, and all else of theirs is gone. So is a deleted item.
    fn without_deleted(&self, amounts: &Amounts) -> Amounts {
        let entries = amounts.entries().filter_map(|(owner, asset, amount)| match (owner, asset) {
            (_, Asset::Item(item)) if !self.builder.catalog.0.contains_key(&item) => None,
            (Owner::Hunter(hunter), _) if self.owner(hunter).is_none() => {
                (asset == Asset::Money).then_some((Owner::Treasury, asset, amount))
            }
            _ => Some((owner, asset, amount)),
        });
        entries.collect()
    }

    fn holdings(&self, owner: Owner) -> Option<&Holdings> {
        self.owner(owner.hunter()?)
    }

    fn held(&self, owner: Owner, asset: Asset) -> i64 {
        let Some(holdings) = self.holdings(owner) else { return self.treasury.0 };
        match asset {
            Asset::Money => holdings.hunter.money.0,
            Asset::Renown => holdings.hunter.profile.renown,
            Asset::Item(item) => holdings.items.get(&item).copied().unwrap_or_default(),
        }
    }

    fn shortfall(&self, owner: Owner, asset: Asset, owed: i64) -> Refusal {
        let TransferBuilder { rules, catalog, .. } = &self.builder;
        let name = self.holdings(owner).map_or(TREASURY, |holdings| holdings.name().as_str());
        let text = |quantity| match asset {
            Asset::Money => rules.money(Coppers(quantity)),
            Asset::Renown => format!("{quantity} {}", rules.words.renown),
            Asset::Item(item) => format!("{quantity} × {}", catalog.lot(ItemQuantity { item, quantity }).name),
        };
        let code = match asset {
            Asset::Money => Code::InsufficientFunds,
            Asset::Renown => Code::NotEnoughRenown,
            Asset::Item(_) => Code::NotEnoughItems,
        };
        code.because(format!("{name} must give back {}, and has {}.", text(owed), text(self.held(owner, asset))))
    }

    fn change(&mut self, owner: Owner, asset: Asset, amount: i64) -> Result<(), Refusal> {
        let Self { builder, owners, treasury, memo, quest, .. } = self;
        let kind = TransferKind::Correction;
        let holdings = owners.iter_mut().find(|holdings| Owner::Hunter(holdings.hunter.id) == owner);
        let (account, balance) = match (holdings, asset) {
            (None, _) => (Account::Treasury, treasury),
            (Some(holdings), Asset::Money) => (holdings.account(), &mut holdings.hunter.money),
            (Some(holdings), Asset::Renown) => {
                let (_, growth) = builder.add_renown(holdings, amount)?;
                builder.change_set.events.extend(growth);
                return Ok(());
            }
            (Some(holdings), Asset::Item(item)) => {
                let lot = builder.catalog.lot(ItemQuantity { item, quantity: amount });
                builder.change_set.items.push(holdings.change_quantity(lot, kind, Some(memo))?);
                return Ok(());
            }
        };
        *balance = account.after(*balance, Coppers(amount), &builder.rules)?;
        let movement = Movement::with_the_world(kind, account, Coppers(amount), memo);
        builder.change_set.transfers.push(Movement { quest: *quest, ..movement });
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::domain::property_config;

    proptest! {
        #![proptest_config(property_config())]

        #[test]
        fn split_earnings_predict_a_total_that_stops_at_zero(
            before in prop::collection::vec(-9..9_i64, 0..5),
            later in prop::collection::vec(-9..9_i64, 0..5),
            (wrong, right) in (-9..9_i64, -9..9_i64),
        ) {
            let total = |gain: i64| before.iter().chain([&gain]).chain(&later).fold(0, |total, gain| (total + gain).max(0));
            let highest_suffix = |gains: &[i64]| (0..=gains.len()).map(|from| gains[from..].iter().sum::<i64>()).max().unwrap();
            let with = highest_suffix(&before) + wrong + later.iter().sum::<i64>();
            let earnings = SplitEarnings { with, after: highest_suffix(&later) };
            prop_assert_eq!(total(wrong) + earnings.effect_of(right - wrong), total(right));
        }
    }
}
