//! The `shop_` columns of a sheet of items: the listing that sells each row's item.

use std::collections::HashMap;

use chrono::{DateTime, Utc};

use super::{
    Problem, Problems, Row,
    cells::{date_time::exactly, entry::Entry},
    item_links::ItemLinks,
    progress,
    report::FieldChange,
};
use crate::domain::{
    economy::{
        money::Amount,
        shop::{
            Listing, Ware,
            limit::{LimitCount, LimitPeriod, PurchaseLimit},
            loops,
        },
    },
    guild::rulebook::Rules,
    hero::Count,
    types::{text::Name, value::Word, window::Moment},
};

pub const PRICE_ITEMS: &str = "shop_price_items";

/// The listing after the row is applied. Without any price the item is off sale, whatever else its row still shows.
pub(super) fn read(row: &Row, ware: Ware, before: Option<&Listing>, links: &ItemLinks) -> Option<Listing> {
    let mut listing = Listing { ware: ware.clone(), ..before.cloned().unwrap_or(Listing::plain(ware, Amount::LEAST)) };
    let price_said = row.money("shop_price");
    let items_said =
        row.parsed(PRICE_ITEMS, |text| links.stacks(text, "give it a row, and write a price like Gems*5; Iron"));
    let stock_said = row.whole("shop_stock", Count::new);
    let asks_items = matches!(&items_said, Entry::Set(items) if !items.is_empty());
    let has_terms = matches!(stock_said, Entry::Set(_));
    stock_said.or_none().apply(&mut listing.stock);
    listing.limit = limit(row, listing.limit);
    let moment = |field| row.moment(field, Moment::new).or_none();
    listing.window.apply(moment("shop_opens_at"), moment("shop_closes_at"));
    if let Err(fault) = listing.window.check() {
        row.reject("shop_closes_at", fault.message);
    }
    let external_id = row.name("shop_external_id", listing.external_id.as_ref());
    external_id.or_none().apply(&mut listing.external_id);
    let has_terms = has_terms || listing.limit.is_some() || listing.window != Default::default();
    if before.is_none() && has_terms && !asks_items && items_said != Entry::Bad {
        row.required("shop_price", price_said.clone(), None);
    }

    let mut price = before.and_then(money_price);
    let keeps_items = matches!(price_said, Entry::NoColumn | Entry::Bad);
    price_said.or_none().apply(&mut price);
    items_said.or(Vec::new()).apply(&mut listing.price_items);
    listing.price_coppers = price.unwrap_or(Amount::LEAST);
    let is_for_items = asks_items || (!listing.price_items.is_empty() && (keeps_items || money_price_is_blank(before)));
    (price.is_some() || is_for_items).then_some(listing)
}

/// A price in items alone has a blank cell for money, so that clearing the items does not make the listing free.
pub(super) fn money_price(listing: &Listing) -> Option<Amount> {
    Some(listing.price_coppers).filter(|price| price.get() > 0 || listing.price_items.is_empty())
}

fn money_price_is_blank(listing: Option<&Listing>) -> bool {
    listing.and_then(money_price).is_none()
}

fn limit(row: &Row, before: Option<PurchaseLimit>) -> Option<PurchaseLimit> {
    let mut count = before.map(|limit| limit.count);
    let count_said = row.whole("shop_limit", LimitCount::new);
    let per = row.choice("shop_limit_per", |word| match word {
        "daily" => Ok(LimitPeriod::Day),
        "weekly" => Ok(LimitPeriod::Week),
        "monthly" => Ok(LimitPeriod::Month),
        word => LimitPeriod::parse(word),
    });
    if before.is_none() && matches!(per, Entry::Set(_)) {
        row.required("shop_limit", count_said.clone(), None);
    }
    count_said.or_none().apply(&mut count);
    Some(PurchaseLimit { count: count?, per: row.required("shop_limit_per", per, before.as_ref().map(|it| &it.per))? })
}

/// Purchases change the stock, so it is kept. They never make it unlimited or limited, so an import may.
pub(super) fn keep_stock(row: &Row, name: &Name, before: &Listing, listing: &mut Listing) {
    if let (Some(left), Some(said)) = (before.stock, listing.stock)
        && left != said
    {
        progress::warn_ignored(row, "shop_stock", name, format!("has {} in stock", left.get()), said.get());
        listing.stock = Some(left);
    }
}

/// `price_items` has the text of each one's price in items.
pub(super) fn changes(
    listings: [Option<&Listing>; 2],
    [old_items, new_items]: [Option<String>; 2],
    rules: &Rules,
) -> impl Iterator<Item = FieldChange> + use<> {
    let between = |field, text: &dyn Fn(&Listing) -> Option<String>| {
        let [old, new] = listings.map(|listing| listing.and_then(text));
        FieldChange::between(field, old, new)
    };
    let [old, new] = listings.map(|listing| listing.map(|it| it.price_items.as_slice()).unwrap_or_default());
    let fields = [
        between("shop_price", &|it| Some(rules.money(money_price(it)?.into()))),
        between("shop_stock", &|it| Some(it.stock?.get().to_string())),
        (old != new).then(|| FieldChange::new(PRICE_ITEMS, old_items, new_items)),
        between("shop_limit", &|it| Some(it.limit?.count.get().to_string())),
        between("shop_limit_per", &|it| Some(it.limit?.per.to_string())),
        between("shop_opens_at", &|it| it.window.opens_at.map(exactly)),
        between("shop_closes_at", &|it| it.window.closes_at.map(exactly)),
        between("shop_external_id", &|it| it.external_id.clone().map(Into::into)),
    ];
    fields.into_iter().flatten()
}

/// Checks the shop as the import would leave it. `changed` has each listing that a row writes, with that row.
pub fn check_shop(changed: &[(u32, &Listing)], others: &[&Listing], now: DateTime<Utc>) -> Result<(), Problems> {
    let mut problems = Problems::default();
    let mut owners: HashMap<_, _> = others.iter().filter_map(|it| Some((it.external_id.as_ref()?, None))).collect();
    for (row, id) in changed.iter().filter_map(|(row, listing)| Some((*row, listing.external_id.as_ref()?))) {
        let message = match owners.insert(id, Some(row)) {
            Some(Some(first)) => format!("is already in row {first}"),
            Some(None) => "already belongs to another listing".to_owned(),
            None => continue,
        };
        problems.push(Problem::in_cell(row, "shop_external_id", message));
    }
    let all = Vec::from_iter(changed.iter().map(|(_, listing)| *listing).chain(others.iter().copied()));
    if let Some([first, rest @ ..]) = loops::find(&all, now).as_deref()
        && let Some((row, _)) = changed.get(*first)
    {
        let fault = loops::describe(rest.iter().filter_map(|index| all.get(*index).copied()));
        problems.push(Problem::in_cell(*row, "shop_price", format!("{fault}: raise it, or set a limit or a stock")));
    }
    problems.or(())
}
