//! Buying from a listing.

use std::collections::BTreeMap;

use super::{PriceItems, Roll, ShopItem, Ware};
use crate::domain::{
    change_set::{ChangeSet, HeroChange},
    economy::{
        bundle::BundleView,
        item::{ItemQuantity, NamedItemQuantity},
        ledger::{Account, Movement, TransferKind},
        money::{Amount, Coppers},
        transfers::Holdings,
    },
    error::{Code, FieldError, Refusal},
    event::{Event, PurchaseEvent},
    hero::{Count, Hero, gear::Piece, no_hero},
    types::{ids::Version, value::Bounded},
};

/// Times the greatest amount, it still fits in 64 bits.
pub type Quantity = Bounded<1, 1_000_000>;
const MAX_DRAWS: i64 = 1000;
const MAX_PIECES: i64 = 100;

/// What a buyer asks for. The prices are those of one, as they saw them.
#[derive(Debug, Clone)]
pub struct Order {
    pub quantity: Quantity,
    pub price_coppers: Option<Amount>,
    pub price_items: Option<PriceItems>,
}

impl Order {
    pub const ONE: Self = Self { quantity: Quantity::LEAST, price_coppers: None, price_items: None };

    pub fn check_quantity(&self, ware: &Ware) -> Result<(), FieldError> {
        let (most, what) = match ware {
            Ware::Gear(_) => (MAX_PIECES, "gear"),
            _ if !ware.rolls().is_empty() => (MAX_DRAWS, "a bundle with rolls"),
            _ => return Ok(()),
        };
        let too_many = || FieldError::new("quantity", format!("must be at most {most} for {what}"));
        (self.quantity.get() <= most).then_some(()).ok_or_else(too_many)
    }
}

#[derive(Debug, Clone)]
pub struct Receipt {
    pub quantity: i64,
    pub paid: BundleView,
    /// With the draws added to its loot.
    pub received: BundleView,
    /// One for each unit, if the ware has rolls.
    pub draws: Vec<NamedItemQuantity>,
}

/// A purchase that is decided, but for the gear that it makes.
pub struct Exchange {
    change_set: ChangeSet,
    event: PurchaseEvent,
    receipt: Receipt,
}

impl Exchange {
    pub fn with_gear(self, pieces: &[Piece]) -> (ChangeSet, Receipt) {
        let Self { mut change_set, mut event, mut receipt } = self;
        (receipt.received.gear_ids, receipt.received.gear_names) =
            pieces.iter().map(Piece::armour).map(|armour| (armour.id, armour.name.to_string())).unzip();
        event.received = receipt.received.clone();
        change_set.events.push(Event::Purchased(event));
        (change_set, receipt)
    }
}

impl Roll {
    /// `ticket` is from 0 to below the total weight.
    fn drawn(rolls: &[Self], mut ticket: i64) -> Option<ItemQuantity> {
        let roll = rolls.iter().find(|roll| {
            ticket -= roll.weight;
            ticket < 0
        });
        roll.map(|roll| roll.stack)
    }
}

fn times(stacks: &[ItemQuantity], factor: i64) -> Vec<ItemQuantity> {
    stacks.iter().map(|stack| ItemQuantity { quantity: stack.quantity * factor, ..*stack }).collect()
}

/// One stack for each item, ordered by id.
fn merged<'a>(stacks: impl IntoIterator<Item = &'a ItemQuantity>) -> Vec<ItemQuantity> {
    let mut totals = BTreeMap::<_, i64>::new();
    for stack in stacks {
        *totals.entry(stack.item).or_default() += stack.quantity;
    }
    totals.into_iter().map(|(item, quantity)| ItemQuantity { item, quantity }).collect()
}

impl ShopItem {
    /// Checks the order against the listing, and takes it from the stock.
    pub fn reserve(&mut self, order: &Order) -> Result<(), Refusal> {
        self.check_price(order)?;
        let quantity = order.quantity.get();
        let name = self.listing.ware.name();
        if let Some((limit, allowance)) = self.listing.limit.zip(self.allowance) {
            limit.check(allowance, quantity, &name)?;
        }
        if let Some(stock) = self.listing.stock.map(Count::get) {
            let left = if stock == 0 { "no".to_owned() } else { format!("only {stock} of") };
            let sold_out = |_| Code::OutOfStock.because(format!("The shop has {left} {name} left."));
            self.listing.stock = Some(Count::new(stock - quantity).map_err(sold_out)?);
        }
        Ok(())
    }

    fn check_price(&self, order: &Order) -> Result<(), Refusal> {
        let listing = &self.listing;
        let now = || format!("The price of {} is now {}", listing.ware.name(), self.price_text());
        if order.price_items.as_deref().is_some_and(|seen| merged(seen) != merged(&listing.price_items)) {
            return Err(Code::PriceChanged.because(format!("{}.", now())));
        }
        let Some(seen) = order.price_coppers.filter(|seen| *seen != listing.price_coppers) else { return Ok(()) };
        let seen = self.names.price_text(seen.into(), &listing.price_items, &self.rules);
        Err(Code::PriceChanged.because(format!("{}, not {seen}.", now())))
    }

    /// Takes the price from the buyer, and then gives them the ware. `ticket` draws a number from 0 to below its argument.
    pub fn sold_to(
        &self,
        buyer: &mut Holdings,
        hero: Option<(Hero, Version)>,
        quantity: Quantity,
        mut ticket: impl FnMut(i64) -> i64,
    ) -> Result<Exchange, Refusal> {
        // Otherwise a player could multiply their share with characters that are retired, or that nobody has approved.
        if self.listing.limit.is_some() {
            buyer.hunter.check_in_play()?;
        }
        let quantity = quantity.get();
        let ware = &self.listing.ware;
        let name = ware.name();
        let mut change_set = ChangeSet::default();
        if let Ware::Potion(size) = *ware {
            let (mut hero, version) = hero.ok_or_else(no_hero)?;
            (0..quantity).try_for_each(|_| hero.receive_potion(size))?;
            change_set.heroes.push(HeroChange { hunter: buyer.hunter.id, was: Some(version), hero: Some(hero) });
        }

        let price = Coppers(self.listing.price_coppers.get() * quantity);
        let amount = Coppers(ware.amount() * quantity);
        let account = buyer.account();
        let left = account.after(buyer.hunter.money, Coppers(-price.0), &self.rules)?;
        buyer.hunter.money = account.after(left, amount, &self.rules)?;
        change_set.transfers = vec![
            Movement::new(TransferKind::Purchase, account.clone(), Account::Treasury, price, &name),
            Movement::new(TransferKind::Sale, Account::World, account, amount, &name),
        ];

        let change = |buyer: &mut Holdings, stack: ItemQuantity| {
            let lot = self.names.catalog.lot(stack);
            let memo = (lot.name != name).then_some(name.as_str());
            buyer.change_quantity(lot, TransferKind::Purchase, memo)
        };
        let price_items = times(&self.listing.price_items, quantity);
        for stack in times(&price_items, -1) {
            change_set.items.push(change(buyer, stack)?);
        }
        // Every outcome must fit before any is drawn, or a buyer could refuse the poor ones by keeping a full stack.
        let loot = times(&ware.loot(), quantity);
        for luckiest in times(&Vec::from_iter(ware.rolls().iter().map(|roll| roll.stack)), quantity) {
            let mut trial = buyer.clone();
            for stack in merged(loot.iter().chain([&luckiest])) {
                change(&mut trial, stack)?;
            }
        }
        let total_weight = Roll::total_weight(ware.rolls());
        let units = if total_weight > 0 { 0..quantity } else { 0..0 };
        let draws = Vec::from_iter(units.filter_map(|_| Roll::drawn(ware.rolls(), ticket(total_weight))));
        let loot = merged(loot.iter().chain(&draws));
        for stack in &loot {
            change_set.items.push(change(buyer, *stack)?);
        }

        let received = self.view(amount, &loot);
        let item = self.event_at_price(price, &price_items);
        let event =
            PurchaseEvent { hunter: buyer.hunter.hunter_ref().into(), item, quantity, received: received.clone() };
        let receipt =
            Receipt { quantity, paid: self.view(price, &price_items), received, draws: self.names.lots(&draws) };
        Ok(Exchange { change_set, event, receipt })
    }

    fn view(&self, amount: Coppers, loot: &[ItemQuantity]) -> BundleView {
        BundleView {
            amount_coppers: amount.0,
            amount_text: self.rules.money(amount),
            loot: self.names.lots(loot),
            gear_ids: Vec::new(),
            gear_names: Vec::new(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::domain::types::ids::ItemId;

    #[test]
    fn each_roll_wins_as_many_tickets_as_its_weight() {
        let roll = |weight, item| Roll { weight, stack: ItemQuantity { item: ItemId(item), quantity: 1 } };
        let rolls = [roll(1, 7), roll(3, 8), roll(2, 9)];
        let won = (0..Roll::total_weight(&rolls)).map(|ticket| Roll::drawn(&rolls, ticket).unwrap().item.0);
        assert_eq!(Vec::from_iter(won), [7, 8, 8, 8, 9, 9]);
    }
}
