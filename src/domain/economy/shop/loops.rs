//! Finds listings that together make money from nothing, such as selling back for more than the price.
//!
//! Each unlimited listing that has not closed is a variable of a linear program: how often it is bought. The program
//! maximises the buyer's money, and no item may be used up faster than it is gained. A roll counts at its average. All
//! the bounds are 0, so the optimum is either 0 or unbounded, and the simplex method's unbounded ray is the loop.

use std::collections::BTreeMap;

use chrono::{DateTime, Utc};

use super::{Listing, Roll};
use crate::domain::{error::FieldError, types::ids::ItemId};

/// A difference this small, relative to its terms, is a rounding error.
const TOLERANCE: f64 = 1e-9;
/// Bland's rule ends the search in exact arithmetic. This ends it whatever rounding does.
const MAX_PIVOTS: usize = 10_000;
const MAX_NAMED: usize = 5;

/// Coefficients by variable, without the zeros. The listings come first, and then a slack variable for each item.
#[derive(Default)]
struct Row(BTreeMap<usize, f64>);

impl Row {
    fn at(&self, variable: usize) -> f64 {
        self.0.get(&variable).copied().unwrap_or_default()
    }

    fn add(&mut self, variable: usize, term: f64) {
        let sum = self.at(variable) + term;
        if sum.abs() <= term.abs() * TOLERANCE {
            self.0.remove(&variable);
        } else {
            self.0.insert(variable, sum);
        }
    }

    fn eliminate(&mut self, variable: usize, pivot: &Self) {
        let Some(own) = self.0.get(&variable) else { return };
        let factor = own / pivot.at(variable);
        pivot.0.iter().for_each(|(other, coefficient)| self.add(*other, -factor * coefficient));
    }
}

/// The objective, and each constraint with its basic variable.
fn tableau(listings: &[&Listing], now: DateTime<Utc>) -> (Row, Vec<(usize, Row)>) {
    let unlimited = || listings.iter().enumerate().filter(|(_, it)| it.is_unlimited() && !it.window.has_closed(now));
    let mut profit = Row::default();
    let mut used = BTreeMap::<ItemId, Row>::new();
    for (variable, listing) in unlimited() {
        profit.add(variable, (listing.ware.amount() - listing.price_coppers.get()) as f64);
        for stack in &listing.price_items {
            used.entry(stack.item).or_default().add(variable, stack.quantity as f64);
        }
    }
    for (variable, listing) in unlimited() {
        let rolled = Roll::chances(listing.ware.rolls()).map(|(roll, chance)| (roll.stack, chance));
        for (stack, chance) in listing.ware.loot().into_iter().map(|stack| (stack, 1.0)).chain(rolled) {
            used.entry(stack.item).and_modify(|row| row.add(variable, -chance * stack.quantity as f64));
        }
    }
    let with_slack = |(slack, mut row): (usize, Row)| {
        row.add(slack, 1.0);
        (slack, row)
    };
    (profit, (listings.len()..).zip(used.into_values()).map(with_slack).collect())
}

/// The indexes of the listings in a loop, in order.
pub fn find(listings: &[&Listing], now: DateTime<Utc>) -> Option<Vec<usize>> {
    let (mut profit, mut rows) = tableau(listings, now);
    for _ in 0..MAX_PIVOTS {
        let (&entering, _) = profit.0.iter().find(|(_, gain)| **gain > 0.0)?;
        let limiting = rows.iter().enumerate().filter(|(_, (_, row))| row.at(entering) > 0.0);
        let Some((leaving, _)) = limiting.min_by_key(|(_, (basic, _))| *basic) else {
            let growing = rows.iter().filter(|(_, row)| row.at(entering) < 0.0).map(|(basic, _)| *basic);
            let mut found = Vec::from_iter(growing.chain([entering]).filter(|variable| *variable < listings.len()));
            found.sort_unstable();
            return Some(found);
        };
        let (_, pivot) = rows.swap_remove(leaving);
        rows.iter_mut().map(|(_, row)| row).chain([&mut profit]).for_each(|row| row.eliminate(entering, &pivot));
        rows.push((entering, pivot));
    }
    None
}

/// The rest of a sentence about one listing of a loop, which names the others.
pub fn describe<'a>(others: impl Iterator<Item = &'a Listing>) -> String {
    let names = Vec::from_iter(others.take(MAX_NAMED).map(|listing| format!("\"{}\"", listing.ware.name())));
    if names.is_empty() {
        "gives money for nothing".to_owned()
    } else {
        format!("makes money from nothing when it is bought in turn with {}", names.join(" and "))
    }
}

/// Refuses a listing that completes a loop with the others.
pub fn check<'a>(
    listing: &'a Listing,
    others: impl Iterator<Item = &'a Listing>,
    now: DateTime<Utc>,
) -> Result<(), FieldError> {
    let listings = Vec::from_iter([listing].into_iter().chain(others));
    let Some(found) = find(&listings, now).filter(|found| found.contains(&0)) else { return Ok(()) };
    let fault = describe(found.iter().skip(1).filter_map(|index| listings.get(*index).copied()));
    Err(FieldError::new("limit", format!("is needed, or else a stock: this {fault}")))
}

#[cfg(test)]
mod tests {
    use proptest::{collection::vec, prelude::*};

    use super::*;
    use crate::domain::{
        economy::{
            item::ItemQuantity,
            money::Amount,
            shop::{BundleWare, Ware},
        },
        hero::Count,
        property_config,
        types::text::Name,
    };

    /// Coppers, and items with their quantities.
    type Side<'a> = (i64, &'a [(i64, i64)]);

    fn stacks(items: &[(i64, i64)]) -> Vec<ItemQuantity> {
        items.iter().map(|&(item, quantity)| ItemQuantity { item: ItemId(item), quantity }).collect()
    }

    fn exchange(price: Side, ware: Side) -> Listing {
        let amount = Amount::new(ware.0).unwrap();
        let bundle = BundleWare { name: Name::stored("x"), amount, loot: stacks(ware.1), rolls: Vec::new() };
        Listing { price_items: stacks(price.1), ..Listing::plain(Ware::Bundle(bundle), Amount::new(price.0).unwrap()) }
    }

    fn loop_in(listings: &[Listing]) -> Option<Vec<usize>> {
        find(&Vec::from_iter(listings), DateTime::UNIX_EPOCH)
    }

    #[test]
    fn a_shop_may_break_even_but_not_pay_a_copper_more() {
        let sell = |item, coppers| exchange((0, &[(item, 1)]), (coppers, &[]));
        let mut chest = exchange((10, &[]), (0, &[]));
        if let Ware::Bundle(bundle) = &mut chest.ware {
            let rolls = stacks(&[(1, 1), (2, 1)]).into_iter().zip([2, 1]);
            bundle.rolls = rolls.map(|(stack, weight)| Roll { weight, stack }).collect();
        }
        let shops = |extra: i64| {
            [
                vec![exchange((5, &[]), (5 + extra, &[]))],
                vec![exchange((5, &[]), (0, &[(1, 1)])), sell(1, 5 + extra)],
                vec![exchange((10, &[]), (0, &[(1, 1), (2, 3)])), sell(1, 4 + extra), sell(2, 2)],
                vec![exchange((1, &[]), (0, &[(1, 3)])), exchange((2, &[(1, 9)]), (0, &[(2, 1)])), sell(2, 5 + extra)],
                vec![exchange((0, &[(1, 1)]), (0, &[(1, 1 + extra)])), sell(1, 1)],
                vec![chest.clone(), sell(1, 3), sell(2, 24 + extra)],
            ]
        };
        for (even, mut paying) in shops(0).into_iter().zip(shops(1)) {
            assert_eq!(loop_in(&even), None, "{even:?}");
            assert_eq!(loop_in(&paying), Some(Vec::from_iter(0..paying.len())), "{paying:?}");
            paying[0].stock = Some(Count::new(9).unwrap());
            assert_eq!(loop_in(&paying), None, "{paying:?}");
        }
    }

    proptest! {
        #![proptest_config(property_config())]

        /// If items have values at which every exchange is fair, there is no loop until one is bought back for more.
        #[test]
        fn fair_exchanges_have_no_loop_however_they_combine(
            values in vec(1..10_000_i64, 6),
            sides in vec(vec(-60..20_i64, 6), 24),
        ) {
            let stacks = |side: &[i64]| Vec::from_iter((0..).zip(side.iter().copied()).filter(|(_, count)| *count > 0));
            let worth = |side: &[i64]| side.iter().zip(&values).map(|(count, value)| *count.max(&0) * value).sum::<i64>();
            let mut shop = Vec::from_iter(sides.chunks(2).map(|pair| {
                let gain = worth(&pair[1]) - worth(&pair[0]);
                exchange((gain.max(0), &stacks(&pair[0])), ((-gain).max(0), &stacks(&pair[1])))
            }));
            shop.push(exchange((values[0], &[]), (0, &[(0, 1)])));
            prop_assert_eq!(loop_in(&shop), None);
            shop.push(exchange((0, &[(0, 1)]), (values[0] + 1, &[])));
            prop_assert!(loop_in(&shop).is_some_and(|found| found.contains(&13)));
        }
    }
}
