//! A sheet of items: what each row makes or changes, in the guild's list and in its shop.

use std::collections::HashMap;

use super::{
    Layout, Problem, Problems, Row, Table,
    cells::entry::Entry,
    column::Holds,
    progress::{self, KnownProgress},
    report::{FieldChange, SheetReport},
};
use crate::domain::{
    economy::{
        item::{Item, ItemInfo},
        money::Amount,
    },
    guild::rulebook::Rules,
    hero::Count,
    types::{
        ids::{ItemId, ListingId},
        normalize::identity,
        text::{ExternalId, Metadata, Name},
    },
};

pub const LAYOUT: Layout = Layout {
    has_characters: false,
    fields: &["name", "description", "tradable", "external_id", "metadata", "shop_price", "shop_stock"],
    holds: |field| match field {
        "shop_price" => Holds::Money,
        "shop_stock" => Holds::Number,
        "tradable" => Holds::YesOrNo,
        "description" | "metadata" => Holds::Lines,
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

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Sale {
    pub price: Amount,
    /// `None` never runs out.
    pub stock: Option<Count>,
}

/// An item and its listings, oldest first. A sheet shows and changes the first.
#[derive(Debug)]
pub struct ItemWithListings {
    pub item: Item,
    pub listings: Vec<(ListingId, Sale)>,
}

impl ItemWithListings {
    pub fn sale(&self) -> Option<Sale> {
        self.listings.first().map(|(_, sale)| *sale)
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
    }
    mentions
}

fn name_key(row: &Row) -> Option<String> {
    row.key::<Name>("name").map(|name| identity(name.as_str()))
}

/// An item after one row is applied.
#[derive(Debug)]
pub struct ItemLine<'k> {
    row: u32,
    pub before: Option<&'k ItemWithListings>,
    pub label: ItemInfo,
    pub sale: Option<Sale>,
}

/// The lines that change something, in file order. `known` has the items that the sheet mentions.
pub fn plan<'k>(
    table: &Table,
    known: &'k [ItemWithListings],
    progress: KnownProgress,
    rules: &Rules,
    report: &mut SheetReport,
) -> Result<Vec<ItemLine<'k>>, Problems> {
    let by_external_id: HashMap<_, _> =
        known.iter().filter_map(|it| Some((it.item.label.external_id.as_ref()?, it))).collect();
    let with_id = |row: &Row| by_external_id.get(&row.key::<ExternalId>("external_id")?).copied();
    // An item that one row has by its external id may give its name up to another row.
    let mut by_name: HashMap<_, _> = known.iter().map(|it| (identity(it.item.label.name.as_str()), it)).collect();
    for claimed in table.rows().filter_map(|row| with_id(&row)) {
        by_name.remove(&identity(claimed.item.label.name.as_str()));
    }

    let mut lines = Vec::new();
    let mut problems = Problems::default();
    let mut first_rows = HashMap::new();
    for row in table.rows() {
        if let Some(id) = row.key::<ExternalId>("external_id")
            && let Some(first) = first_rows.insert(id, row.number())
        {
            row.reject("external_id", format!("is already in row {first}"));
        } else {
            lines.extend(line(&row, with_id(&row).or_else(|| by_name.get(&name_key(&row)?).copied()), progress));
        }
        row.report_to(&mut problems, &mut report.warnings);
    }
    check_names(&lines, known, &mut problems);
    lines.retain(|line| note_change(line, rules, report));
    problems.or(lines)
}

fn line<'k>(row: &Row, before: Option<&'k ItemWithListings>, progress: KnownProgress) -> Option<ItemLine<'k>> {
    if before.is_some() {
        row.drop_defaults();
    }
    let kept = before.map(|stocked| &stocked.item.label);
    let name = kept.map(|label| &label.name);
    let name = row.required("name", row.name("name", name), name);
    let mut description = kept.and_then(|it| it.description.clone());
    let mut tradable = kept.is_none_or(|it| it.tradable);
    // A sheet cannot tell an empty description from none.
    if row.peek("description").is_some() || description.as_ref().is_some_and(|text| !text.as_str().is_empty()) {
        row.text("description").or_none().apply(&mut description);
    }
    row.yes_or_no("tradable").or(true).apply(&mut tradable);
    let external_id = kept.and_then(|label| label.external_id.as_ref());
    let external_id = row.name("external_id", external_id).value().or_else(|| external_id.cloned());
    let mut metadata = kept.map(|label| label.metadata.clone()).unwrap_or_default();
    row.metadata("metadata").or(Metadata::default()).apply(&mut metadata);
    let mut sale = sale(row, before.and_then(ItemWithListings::sale));
    if let (Some(before), Some(sale), KnownProgress::Keep) = (before, &mut sale, progress) {
        keep_stock(row, before, sale);
    }
    let label = ItemInfo { name: name?, description, tradable, external_id, metadata };
    Some(ItemLine { row: row.number(), before, label, sale })
}

fn sale(row: &Row, before: Option<Sale>) -> Option<Sale> {
    let mut price = before.map(|sale| sale.price);
    let mut stock = before.and_then(|sale| sale.stock);
    let price_said = row.money("shop_price");
    let stock_said = row.whole("shop_stock", Count::new);
    // Clearing the price takes an item off sale, whatever stock its row still shows.
    if before.is_none() && matches!(stock_said, Entry::Set(_)) {
        row.required("shop_price", price_said.clone(), None);
    }
    price_said.or_none().apply(&mut price);
    stock_said.or_none().apply(&mut stock);
    price.map(|price| Sale { price, stock })
}

/// Purchases change the stock, so it is kept. They never add or remove the limit, so an import may.
fn keep_stock(row: &Row, before: &ItemWithListings, sale: &mut Sale) {
    if let (Some(left), Some(said)) = (before.sale().and_then(|sale| sale.stock), sale.stock)
        && left != said
    {
        let has = format!("has {} in stock", left.get());
        progress::warn_ignored(row, "shop_stock", &before.item.label.name, has, said.get());
        sale.stock = Some(left);
    }
}

fn check_names(lines: &[ItemLine], known: &[ItemWithListings], problems: &mut Problems) {
    let mut unlisted: HashMap<ItemId, _> = known.iter().map(|it| (it.item.id, &it.item.label.name)).collect();
    for listed in lines.iter().filter_map(|line| line.before) {
        unlisted.remove(&listed.item.id);
    }
    let mut owners: HashMap<_, _> = unlisted.into_values().map(|name| (identity(name.as_str()), None)).collect();
    for line in lines {
        let message = match owners.insert(identity(line.label.name.as_str()), Some(line.row)) {
            Some(Some(first)) => format!("is already in row {first}"),
            Some(None) => "already belongs to another item".to_owned(),
            None => continue,
        };
        problems.push(Problem::in_cell(line.row, "name", message));
    }
}

/// Returns whether the line changes anything.
fn note_change(line: &ItemLine, rules: &Rules, report: &mut SheetReport) -> bool {
    let Some(before) = line.before else {
        report.create(line.row, &line.label.name);
        return true;
    };
    let old = &before.item.label;
    let new = &line.label;
    let old_sale = before.sale();
    let [old_text, new_text] = [old, new].map(|label| label.description.as_ref().map(|text| text.as_str()));
    let [old_price, new_price] = [old_sale, line.sale].map(|sale| Some(rules.money(sale?.price.into())));
    let [old_stock, new_stock] = [old_sale, line.sale].map(|sale| Some(sale?.stock?.get()));
    let fields = [
        FieldChange::between("name", Some(&old.name), Some(&new.name)),
        FieldChange::between("description", old_text, new_text),
        FieldChange::between("tradable", Some(old.tradable), Some(new.tradable)),
        FieldChange::between("external_id", old.external_id.as_ref(), new.external_id.as_ref()),
        FieldChange::between("metadata", old.metadata.as_json(), new.metadata.as_json()),
        FieldChange::between("shop_price", old_price, new_price),
        FieldChange::between("shop_stock", old_stock, new_stock),
    ];
    let fields = Vec::from_iter(fields.into_iter().flatten());
    let changes = !fields.is_empty();
    if changes {
        report.update(line.row, &new.name, || fields);
    } else {
        report.unchanged += 1;
    }
    changes
}
