//! The rules of gifts, spendings, trades and awards. Each succeeds whole or is refused.

pub mod correction;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use super::{
    award::{GivenAward, Occasion},
    bundle::{Bundle, BundleView},
    item::{Catalog, ItemMove, ItemQuantity, MAX_QUANTITY, NamedItemQuantity},
    ledger::{Account, Movement, TransferKind},
    money::Coppers,
};
use crate::domain::{
    change_set::{ChangeSet, EarnedAward, GearMove, HunterChange},
    error::{Code, Refusal},
    event::{AwardEvent, Event, GiftEvent, GrowthEvent, HunterEvent, SpendingEvent},
    guild::rulebook::{Rules, require},
    people::{
        hunter::{Hunter, HunterPower},
        offer::Trade,
    },
    types::{
        ids::{AwardId, GearId, ItemId, UserId, Version},
        text::Name,
    },
};

/// A hunter, with what they own of the items and gear that a request names.
#[derive(Debug, Clone)]
pub struct Holdings {
    pub hunter: Hunter,
    pub version: Version,
    /// Their total on the leaderboard.
    pub earned: Coppers,
    pub items: BTreeMap<ItemId, i64>,
    pub gear: BTreeMap<GearId, Name>,
}

impl Holdings {
    fn name(&self) -> &Name {
        &self.hunter.profile.name
    }

    pub(super) fn account(&self) -> Account {
        Account::Hunter { id: self.hunter.id, name: self.name().clone() }
    }

    fn named(&self) -> HunterEvent {
        self.hunter.hunter_ref().into()
    }

    /// Adds a lot, or takes away one whose quantity is negative.
    pub fn change_quantity(
        &mut self,
        lot: NamedItemQuantity,
        kind: TransferKind,
        memo: Option<&str>,
    ) -> Result<ItemMove, Refusal> {
        let owner = &self.hunter.profile.name;
        let item = &lot.name;
        let held = self.items.entry(lot.item_id).or_default();
        *held = match *held + lot.quantity {
            ..0 => {
                Err(Code::NotEnoughItems.because(format!("{owner} has {held} of {item} and needs {}.", -lot.quantity)))
            }
            after @ 0..=MAX_QUANTITY => Ok(after),
            _ => Err(Code::BalanceLimit.because(format!("{owner} cannot own more than {MAX_QUANTITY} of {item}."))),
        }?;
        Ok(ItemMove { kind, hunter: self.hunter.id, lot, memo: memo.map(str::to_owned) })
    }
}

/// Any of its numbers may be negative.
#[derive(Debug, Clone)]
pub struct Award {
    pub hunter: UserId,
    pub amount: Coppers,
    pub renown: i64,
    pub loot: Vec<ItemQuantity>,
}

/// Builds a `ChangeSet`, and updates each `Holdings` to match. After a refusal, both must be discarded.
pub struct TransferBuilder {
    rules: Rules,
    pub catalog: Catalog,
    pub change_set: ChangeSet,
}

impl TransferBuilder {
    pub fn new(rules: &Rules, catalog: Catalog) -> Self {
        Self { rules: rules.clone(), catalog, change_set: ChangeSet::default() }
    }

    pub fn give(
        &mut self,
        from: &mut Holdings,
        to: &mut Holdings,
        gift: &Bundle,
        memo: Option<&str>,
    ) -> Result<(), Refusal> {
        self.check_transferable(gift)?;
        [&from, &to].into_iter().try_for_each(|side| side.hunter.check_not_suspended())?;
        let view = self.transfer(TransferKind::Gift, from, Some(to), gift, memo)?;
        self.change_set.events.push(Event::GiftGiven(GiftEvent {
            from_id: from.hunter.id.0,
            from_name: from.name().to_string(),
            from_external_id: from.hunter.profile.external_id.clone(),
            to_id: to.hunter.id.0,
            to_name: to.name().to_string(),
            to_external_id: to.hunter.profile.external_id.clone(),
            gift: view,
            memo: memo.map(str::to_owned),
        }));
        Ok(())
    }

    pub fn spend(&mut self, owner: &mut Holdings, spent: &Bundle, memo: &str) -> Result<(), Refusal> {
        let BundleView { amount_coppers, amount_text, loot, .. } =
            self.transfer(TransferKind::Spending, owner, None, spent, Some(memo))?;
        let data = SpendingEvent { hunter: owner.named(), amount_coppers, amount_text, loot, memo: memo.to_owned() };
        self.change_set.events.push(Event::SpendingMade(data));
        Ok(())
    }

    /// Checks a new trade offer against the sender's holdings only, and moves nothing.
    pub fn check_offer(&self, sender: &Holdings, give: &Bundle, want: &Bundle) -> Result<Trade, Refusal> {
        [give, want].into_iter().try_for_each(|side| self.check_transferable(side))?;
        Ok(Trade { give: self.check_owns(sender, give)?, want: self.view(want, Vec::new()) })
    }

    /// Each hunter must own their side before receiving the other's. Returns what moved.
    pub fn swap(
        &mut self,
        [sender, receiver]: [&mut Holdings; 2],
        [give, want]: &[Bundle; 2],
        memo: Option<&str>,
    ) -> Result<Trade, Refusal> {
        [give, want].into_iter().try_for_each(|side| self.check_transferable(side))?;
        [&sender, &receiver].into_iter().try_for_each(|side| side.hunter.check_not_suspended())?;
        self.check_owns(receiver, want)?;
        self.check_owns(sender, give).map_err(|_| {
            Code::OfferNotCovered.because(format!("{} no longer has all that they offered.", sender.name()))
        })?;
        let give = self.transfer(TransferKind::Trade, sender, Some(receiver), give, memo)?;
        Ok(Trade { give, want: self.transfer(TransferKind::Trade, receiver, Some(sender), want, memo)? })
    }

    pub fn award(
        &mut self,
        owner: &mut Holdings,
        award: &Award,
        id: AwardId,
        occasion: &Occasion,
    ) -> Result<GivenAward, Refusal> {
        let Occasion { ref reason, earned, as_of, .. } = *occasion;
        let kind = TransferKind::Award;
        owner.hunter.money = owner.account().after(owner.hunter.money, award.amount, &self.rules)?;
        self.change_set.transfers.push(Movement::with_the_world(kind, owner.account(), award.amount, reason));
        let loot = Vec::from_iter(award.loot.iter().map(|stack| self.catalog.lot(*stack)));
        for lot in &loot {
            self.change_set.items.push(owner.change_quantity(lot.clone(), kind, Some(reason))?);
        }
        let (renown, growth) = self.add_renown(owner, award.renown)?;
        if earned && (award.amount.0, renown) != (0, 0) {
            let counted = Coppers(award.amount.0.max(-owner.earned.0));
            self.change_set.earned.push(EarnedAward {
                hunter: owner.hunter.id,
                coppers: award.amount,
                renown,
                counted,
                as_of,
                ordered_at: occasion.ordered_at(),
            });
        }
        let Award { hunter, amount, .. } = *award;
        let given = GivenAward { id, hunter, amount, renown, loot, occasion: occasion.clone(), undone_at: None };
        self.change_set.events.push(Event::AwardGiven(AwardEvent::new(owner.named(), &given, &self.rules)));
        self.change_set.events.extend(growth);
        self.change_set.awards.push(given.clone());
        Ok(given)
    }

    /// Returns the renown gained, which the limit may cap, and a `hunter.grew` event if power rose.
    fn add_renown(&mut self, owner: &mut Holdings, renown: i64) -> Result<(i64, Option<Event>), Refusal> {
        let id = owner.hunter.id;
        let before = owner.hunter.profile.power_and_renown();
        if renown == 0 {
            return Ok((0, None));
        }
        if before.renown + renown < 0 {
            let name = owner.name();
            let word = &self.rules.words.renown;
            let detail = format!("{name} has {} {word}, and cannot lose {}.", before.renown, -renown);
            return Err(Code::NotEnoughRenown.because(detail));
        }
        let after = self.rules.with_renown(before, before.renown + renown);
        let power = HunterPower::stored(after.power, &self.rules);
        owner.hunter.check_power(&power)?;
        (owner.hunter.profile.power, owner.hunter.profile.renown) = (power.clone(), after.renown);
        self.change_set.hunters.push(HunterChange {
            id,
            was: owner.version,
            growth: Some((power.clone(), after.renown)),
        });
        let growth = (after.power > before.power).then(|| GrowthEvent::of(owner.hunter.hunter_ref(), &power));
        Ok((after.renown - before.renown, growth))
    }

    fn check_transferable(&self, bundle: &Bundle) -> Result<(), Refusal> {
        require(self.rules.gifts, "gifts or trades")?;
        require(self.rules.gear || bundle.gear.is_empty(), "gear")?;
        match bundle.loot.iter().filter_map(|stack| self.catalog.0.get(&stack.item)).find(|(_, tradable)| !tradable) {
            Some((name, _)) => Err(Code::NotTradable.because(format!("{name} cannot be given or traded."))),
            None => Ok(()),
        }
    }

    fn view(&self, bundle: &Bundle, gear_names: Vec<String>) -> BundleView {
        BundleView {
            amount_coppers: bundle.amount.0,
            amount_text: self.rules.money(bundle.amount),
            loot: bundle.loot.iter().map(|stack| self.catalog.lot(*stack)).collect(),
            gear_ids: bundle.gear.clone(),
            gear_names,
        }
    }

    /// Checks that the owner has the bundle, by transferring it from a copy of their holdings.
    fn check_owns(&self, owner: &Holdings, bundle: &Bundle) -> Result<BundleView, Refusal> {
        Self::new(&self.rules, self.catalog.clone()).transfer(
            TransferKind::Trade,
            &mut owner.clone(),
            None,
            bundle,
            None,
        )
    }

    /// Without a receiver, the bundle goes to the world.
    fn transfer(
        &mut self,
        kind: TransferKind,
        from: &mut Holdings,
        to: Option<&mut Holdings>,
        bundle: &Bundle,
        memo: Option<&str>,
    ) -> Result<BundleView, Refusal> {
        let amount = bundle.amount;
        let mut view = self.view(bundle, Vec::new());
        from.hunter.money = from.account().after(from.hunter.money, Coppers(-amount.0), &self.rules)?;
        for lot in &view.loot {
            self.change_set.items.push(from.change_quantity(
                NamedItemQuantity { quantity: -lot.quantity, ..lot.clone() },
                kind,
                memo,
            )?);
        }
        for id in &bundle.gear {
            let not_theirs =
                || Code::GearNotOwned.because(format!("{} owns no piece of gear with id {id}.", from.name()));
            view.gear_names.push(from.gear.get(id).ok_or_else(not_theirs)?.to_string());
        }
        let payee = to.as_deref().map_or(Account::World, Holdings::account);
        if let Some(to) = to {
            to.hunter.money = payee.after(to.hunter.money, amount, &self.rules)?;
            for lot in &view.loot {
                self.change_set.items.push(to.change_quantity(lot.clone(), kind, memo)?);
            }
            let from = from.hunter.id;
            let to = to.hunter.id;
            self.change_set.gear.extend(bundle.gear.iter().map(|&id| GearMove { id, from, to }));
        }
        let memo = memo.map(str::to_owned);
        self.change_set.transfers.push(Movement { kind, from: from.account(), to: payee, amount, memo, quest: None });
        Ok(view)
    }
}
