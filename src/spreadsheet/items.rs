//! A sheet of items: what each row makes or changes, in the guild's list and in its shop.

use std::collections::{HashMap, HashSet};

use chrono::{DateTime, Utc};

use super::{
    Layout, Problem, Problems, Row, Table,
    cells::list,
    column::Holds,
    former::{self, DeletedRows, FormerItems},
    item_links::{self, ItemLinks},
    listings::{self, PRICE_ITEMS},
    progress::KnownProgress,
    report::{FieldChange, SheetReport},
};
use crate::domain::{
    economy::{
        item::{Item, ItemInfo, NamedItemQuantity},
        shop::{Listing, Ware},
    },
    guild::rulebook::Rules,
    types::{
        ids::{ItemId, ListingId},
        normalize::identity,
        text::{ExternalId, Metadata, Name, Text},
    },
};

pub const LAYOUT: Layout = Layout {
    has_characters: false,
    fields: &[
        "name",
        "description",
        "tradable",
        "external_id",
        "metadata",
        "shop_price",
        "shop_stock",
        "is_currency",
        PRICE_ITEMS,
        "shop_limit",
        "shop_limit_per",
        "shop_opens_at",
        "shop_closes_at",
        "shop_external_id",
    ],
    holds: |field| match field {
        "shop_price" => Holds::Money,
        "shop_stock" | "shop_limit" => Holds::Number,
        "shop_opens_at" | "shop_closes_at" => Holds::Moment,
        "tradable" | "is_currency" => Holds::YesOrNo,
        "description" | "metadata" | PRICE_ITEMS => Holds::Lines,
        _ => Holds::Text,
    },
    read_only: &["id"],
    power_and_renown_fields: [None, None],
    money: &[("shop_price", "shop_price_coppers")],
    in_coins: "shop_price",
    keys: &["name", "external_id"],
    is_data: |row| {
        let has_value = row.money("shop_price").value().is_some() || row.yes_or_no("tradable").value().is_some();
        row.peek("name").is_some() && has_value
    },
};

/// An item and its listings, oldest first. A sheet shows and changes the first.
#[derive(Debug)]
pub struct ItemWithListings {
    pub item: Item,
    pub listings: Vec<(ListingId, Listing)>,
    /// Those of the first listing.
    pub price_items: Vec<NamedItemQuantity>,
}

impl ItemWithListings {
    pub fn sale(&self) -> Option<&Listing> {
        self.listings.first().map(|(_, sale)| sale)
    }

    pub fn price_items_text(&self) -> Option<String> {
        Some(item_links::write(&self.price_items)).filter(|text| !text.is_empty())
    }
}

/// The keys of the names in a sheet, and its external ids.
#[derive(Debug, Default)]
pub struct Mentions {
    pub names: Vec<String>,
    pub external_ids: Vec<ExternalId>,
}

pub fn mentions(table: &Table) -> Mentions {
    let mut mentions = Mentions::default();
    for row in table.rows() {
        mentions.names.extend(name_key(&row));
        mentions.external_ids.extend(row.key::<ExternalId>("external_id"));
        for (name, _) in row.parsed(PRICE_ITEMS, list::counted).value().unwrap_or_default() {
            mentions.names.extend(Name::parse(&name).map(|name| identity(name.as_str())));
            mentions.external_ids.extend(ExternalId::parse(&name));
        }
    }
    mentions
}

fn name_key(row: &Row) -> Option<String> {
    row.key::<Name>("name").map(|name| identity(name.as_str()))
}

/// An item after one row is applied.
#[derive(Debug)]
pub struct ItemLine<'k> {
    pub row: u32,
    pub id: ItemId,
    pub before: Option<&'k ItemWithListings>,
    pub info: ItemInfo,
    pub sale: Option<Listing>,
    /// As the row has them.
    price_items: Option<String>,
}

impl ItemLine<'_> {
    /// The listing that it overwrites or, if it takes the item off sale, all that it deletes.
    pub fn replaced_listings(&self) -> Vec<ListingId> {
        let listings = self.before.iter().flat_map(|known| &known.listings).map(|(id, _)| *id);
        listings.take(if self.sale.is_some() { 1 } else { usize::MAX }).collect()
    }
}

/// The lines that change something, in file order. `known` has the items that the sheet mentions, also by a
/// former key.
pub fn plan<'k>(
    table: &Table,
    known: &'k [ItemWithListings],
    former: &FormerItems,
    (progress, deleted): (KnownProgress, DeletedRows),
    rules: &Rules,
    report: &mut SheetReport,
) -> Result<Vec<ItemLine<'k>>, Problems> {
    let by_external_id: HashMap<_, _> =
        known.iter().filter_map(|it| Some((it.item.info.external_id.as_ref()?, it))).collect();
    let with_id = |row: &Row| by_external_id.get(&row.key::<ExternalId>("external_id")?).copied();
    // An item that one row has by its external id may give its name up to another row.
    let mut by_name: HashMap<_, _> = known.iter().map(|it| (identity(it.item.info.name.as_str()), it)).collect();
    for claimed in table.rows().filter_map(|row| with_id(&row)) {
        by_name.remove(&identity(claimed.item.info.name.as_str()));
    }

    let before = |row: &Row| with_id(row).or_else(|| by_name.get(&name_key(row)?).copied());
    let former_item =
        |row: &Row| former_item(row, former).filter(|_| deleted == DeletedRows::Skip && before(row).is_none());
    let names: HashMap<_, _> = known.iter().map(|it| (it.item.id, &it.item.info.name)).collect();
    let mut links = ItemLinks::new(known.iter().map(|it| &it.item), former);
    for row in table.rows().take_while(|_| table.has_column(PRICE_ITEMS)).filter(|row| former_item(row).is_none()) {
        links.add(id_of(&row, before(&row)), row.key("name").as_ref(), row.key("external_id").as_ref());
    }

    let mut lines = Vec::new();
    let mut problems = Problems::default();
    let mut first_rows = HashMap::new();
    for row in table.rows() {
        if let Some(id) = row.key::<ExternalId>("external_id")
            && let Some(first) = first_rows.insert(id, row.number())
        {
            row.reject("external_id", format!("is already in row {first}"));
        } else if let Some((field, id)) = former_item(&row) {
            former::warn_skipped(&row, field, row.peek("name").or(row.peek(field)).unwrap_or_default(), names.get(&id));
            report.ignored_rows += 1;
        } else {
            lines.extend(line(&row, before(&row), &links, progress));
        }
        row.report_to(&mut problems, &mut report.warnings);
    }
    check_names(&lines, known, &mut problems);
    lines.retain(|line| note_change(line, rules, report));
    problems.or(lines)
}

/// The item that had the row's key, and that key's column. A new external id makes a new item, whatever its name.
fn former_item(row: &Row, former: &FormerItems) -> Option<(&'static str, ItemId)> {
    match row.key::<ExternalId>("external_id") {
        Some(id) => Some(("external_id", *former.by_external_id.get(id.as_str())?)),
        None => Some(("name", *former.by_name_key.get(&name_key(row)?)?)),
    }
}

fn line<'k>(
    row: &Row,
    before: Option<&'k ItemWithListings>,
    links: &ItemLinks,
    progress: KnownProgress,
) -> Option<ItemLine<'k>> {
    if before.is_some() {
        row.drop_defaults();
    }
    let kept = before.map(|known| &known.item.info);
    let name = kept.map(|info| &info.name);
    let name = row.required("name", row.name("name", name), name);
    let mut description = kept.and_then(|it| it.description.clone());
    let mut tradable = kept.is_none_or(|it| it.tradable);
    // A sheet cannot tell an empty description from none.
    if row.peek("description").is_some() || description.as_ref().is_some_and(|text| !text.as_str().is_empty()) {
        row.text("description").or_none().apply(&mut description);
    }
    row.yes_or_no("tradable").or(true).apply(&mut tradable);
    let external_id = kept.and_then(|info| info.external_id.as_ref());
    let external_id = row.name("external_id", external_id).value().or_else(|| external_id.cloned());
    let mut metadata = kept.map(|info| info.metadata.clone()).unwrap_or_default();
    row.metadata("metadata").or(Metadata::default()).apply(&mut metadata);
    let mut currency = kept.is_some_and(|it| it.currency);
    row.yes_or_no("is_currency").or(false).apply(&mut currency);
    let id = id_of(row, before);
    let mut sale = listings::read(row, Ware::Item { id, name: name.clone() }, before.and_then(|it| it.sale()), links);
    if let (Some(before), Some(sale), KnownProgress::Keep) = (before, &mut sale, progress)
        && let Some(old) = before.sale()
    {
        listings::keep_stock(row, &before.item.info.name, old, sale);
    }
    let info = ItemInfo { name: name?, description, tradable, currency, external_id, metadata };
    let price_items = row.spelling(PRICE_ITEMS).map(str::to_owned);
    Some(ItemLine { row: row.number(), id, before, info, sale, price_items })
}

/// An item that the row will create has a placeholder, which is negative.
fn id_of(row: &Row, before: Option<&ItemWithListings>) -> ItemId {
    before.map_or(ItemId(-i64::from(row.number())), |known| known.item.id)
}

fn check_names(lines: &[ItemLine], known: &[ItemWithListings], problems: &mut Problems) {
    let mut unlisted: HashMap<ItemId, _> = known.iter().map(|it| (it.item.id, &it.item.info.name)).collect();
    for listed in lines.iter().filter_map(|line| line.before) {
        unlisted.remove(&listed.item.id);
    }
    let mut owners: HashMap<_, _> = unlisted.into_values().map(|name| (identity(name.as_str()), None)).collect();
    for line in lines {
        let message = match owners.insert(identity(line.info.name.as_str()), Some(line.row)) {
            Some(Some(first)) => format!("is already in row {first}"),
            Some(None) => "already belongs to another item".to_owned(),
            None => continue,
        };
        problems.push(Problem::in_cell(line.row, "name", message));
    }
}

/// `shop` has all the guild's listings.
pub fn check_shop(lines: &[ItemLine], shop: &[(ListingId, Listing)], now: DateTime<Utc>) -> Result<(), Problems> {
    let replaced: HashSet<_> = lines.iter().flat_map(ItemLine::replaced_listings).collect();
    let others = Vec::from_iter(shop.iter().filter(|(id, _)| !replaced.contains(id)).map(|(_, listing)| listing));
    let changed = Vec::from_iter(lines.iter().filter_map(|line| Some((line.row, line.sale.as_ref()?))));
    listings::check_shop(&changed, &others, now)
}

/// Returns whether the line changes anything.
fn note_change(line: &ItemLine, rules: &Rules, report: &mut SheetReport) -> bool {
    let Some(before) = line.before else {
        report.create(line.row, &line.info.name);
        return true;
    };
    let old = &before.item.info;
    let new = &line.info;
    let [old_text, new_text] = [old, new].map(|info| info.description.as_ref().map(|text| text.as_str()));
    let fields = [
        FieldChange::between("name", Some(&old.name), Some(&new.name)),
        FieldChange::between("description", old_text, new_text),
        FieldChange::between("tradable", Some(old.tradable), Some(new.tradable)),
        FieldChange::between("external_id", old.external_id.as_ref(), new.external_id.as_ref()),
        FieldChange::between("metadata", old.metadata.as_json(), new.metadata.as_json()),
        FieldChange::between("is_currency", Some(old.currency), Some(new.currency)),
    ];
    let price_items = [before.price_items_text(), line.price_items.clone()];
    let of_listing = listings::changes([before.sale(), line.sale.as_ref()], price_items, rules);
    let fields = Vec::from_iter(fields.into_iter().flatten().chain(of_listing));
    let changes = !fields.is_empty();
    if changes {
        report.update(line.row, &new.name, || fields);
    } else {
        report.unchanged += 1;
    }
    changes
}
