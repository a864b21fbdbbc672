//! Notices about purses and bags.

use super::{
    Notice,
    Part::{Doer, Money, Renown},
    Text,
    text::{hunter, listed, named, text},
};
use crate::domain::{
    economy::{bundle::BundleView, item::NamedItemQuantity},
    event::{AwardEvent, GiftEvent, MoneyEvent, PurchaseEvent, SpendingEvent},
};

/// Each of these that is above zero when multiplied by `sign`.
fn each_of(sign: i64, coppers: i64, renown: i64, loot: &[NamedItemQuantity]) -> impl Iterator<Item = Text> {
    let amount = move |number: i64| Some(number * sign).filter(|number| *number > 0);
    let items = loot.iter().filter_map(move |lot| Some(text![amount(lot.quantity)?, " × ", named(&lot.name)]));
    [amount(coppers).map(Money), amount(renown).map(Renown)].into_iter().flatten().map(Text::from).chain(items)
}

/// "2 gold, 50 renown and 3 × Rope". Empty for nothing.
pub fn goods(coppers: i64, renown: i64, loot: &[NamedItemQuantity]) -> Text {
    listed(each_of(1, coppers, renown, loot))
}

/// "gave you 2 gold and took back 50 renown", for numbers of either sign. `None` if all are zero.
fn gains_and_losses(coppers: i64, renown: i64, loot: &[NamedItemQuantity]) -> Option<Text> {
    let sides = [(1, "gave you "), (-1, "took back ")].into_iter().filter_map(|(sign, verb)| {
        let side = listed(each_of(sign, coppers, renown, loot));
        (!side.is_empty()).then(|| text![verb, side])
    });
    Some(listed(sides)).filter(|text| !text.is_empty())
}

pub fn bundle(bundle: &BundleView) -> Text {
    let unnamed = match bundle.gear_ids.len().saturating_sub(bundle.gear_names.len()) {
        0 => None,
        1 => Some(text!["a piece of gear"]),
        several => Some(text![i64::try_from(several).unwrap_or_default(), " pieces of gear"]),
    };
    let gear = bundle.gear_names.iter().map(|name| named(name)).chain(unnamed);
    listed(each_of(1, bundle.amount_coppers, 0, &bundle.loot).chain(gear))
}

pub fn adjusted(adjustment: &MoneyEvent) -> Notice {
    let text = match adjustment.amount_coppers {
        credit @ 0.. => text![Doer, " added ", Money(credit), " to your purse."],
        debit => text![Doer, " took ", Money(-debit), " from your purse."],
    };
    Notice::to(adjustment.hunter_id, text).memo(&adjustment.reason)
}

pub fn awarded(award: &AwardEvent) -> Option<Notice> {
    if award.streak.is_some() {
        let text = text!["You received a bonus of ", goods(award.amount_coppers, 0, &award.loot), "."];
        return Some(Notice::to([award.hunter.hunter_id], text).memo(&award.reason).including_doer());
    }
    let change = gains_and_losses(award.amount_coppers, award.renown, &award.loot)?;
    Some(Notice::to([award.hunter.hunter_id], text![Doer, " ", change, "."]).memo(&award.reason))
}

pub fn award_corrected(award: &AwardEvent) -> Option<Notice> {
    let change = gains_and_losses(award.amount_coppers, award.renown, &award.loot)?;
    Some(
        Notice::to([award.hunter.hunter_id], text![Doer, " corrected an award, and ", change, "."]).memo(&award.reason),
    )
}

pub fn given(gift: &GiftEvent) -> Vec<Notice> {
    let memo = gift.memo.as_deref().unwrap_or_default();
    let received = text![hunter(gift.from_id), " gave you ", bundle(&gift.gift), "."];
    let sent = text![Doer, " gave ", bundle(&gift.gift), " of yours to ", hunter(gift.to_id), "."];
    vec![Notice::to([gift.to_id], received).memo(memo), Notice::to([gift.from_id], sent).memo(memo)]
}

pub fn spent(spending: &SpendingEvent) -> Notice {
    let text = text![Doer, " spent ", goods(spending.amount_coppers, 0, &spending.loot), " of yours."];
    Notice::to([spending.hunter.hunter_id], text).memo(&spending.memo)
}

pub fn purchased(PurchaseEvent { hunter, item, quantity, received }: &PurchaseEvent) -> Notice {
    let name = named(&item.item_name);
    let bought = if *quantity > 1 { text![*quantity, " × ", name] } else { name };
    let price = goods(item.price_coppers, 0, &item.price_items);
    let paid = if price.is_empty() { text!["."] } else { text![" with ", price, " of yours."] };
    let is_bundle = received.amount_coppers > 0 || received.loot.iter().any(|lot| lot.name != item.item_name);
    let end = if is_bundle { text![paid, " You got ", bundle(received), "."] } else { paid };
    Notice::to([hunter.hunter_id], text![Doer, " bought you ", bought, end])
}
