//! The exports: their columns, and a row of each.

use super::{
    cells::{
        date_time::{exactly, to_the_second},
        list,
    },
    format::csv_writer::Writer,
    hunters,
    items::ItemWithListings,
    listings::money_price,
    quests::columns::{COLUMNS, ExportedQuest},
};
use crate::domain::{
    economy::ledger::Transfer,
    guild::rulebook::Rules,
    people::hunter::Hunter,
    types::text::{ExternalId, Metadata, Name, Username},
};

pub trait Exported {
    /// New ones go at the end, since programs read these files by position too.
    fn headings() -> impl Iterator<Item = &'static str>;

    /// The columns that the rulebook adds after those.
    fn own_headings(_: &Rules) -> Vec<String> {
        Vec::new()
    }

    fn write(&self, row: &mut Writer, rules: &Rules);
}

/// One page of an export. The first has the header.
pub fn page<T: Exported>(items: &[T], is_first: bool, rules: &Rules) -> Writer {
    let own = T::own_headings(rules);
    let headings: Vec<&str> = T::headings().collect();
    let headings = headings.into_iter().chain(own.iter().map(String::as_str));
    let mut writer = if is_first { Writer::with_header(headings) } else { Writer::default() };
    for item in items {
        item.write(&mut writer, rules);
        writer.end_row();
    }
    writer
}

/// A hunter, with the related data that their export row shows.
pub struct ExportedHunter {
    pub hunter: Hunter,
    pub player: Option<Username>,
    pub bag: Vec<(Name, i64)>,
    pub party_external_id: Option<ExternalId>,
    pub party_metadata: Metadata,
}

impl Exported for ExportedHunter {
    fn headings() -> impl Iterator<Item = &'static str> {
        "id,username,name,power,rank,gender,age,party,external_id,money,metadata,\
         renown,retired,player_username,items,party_external_id,party_metadata,other_external_ids"
            .split(',')
    }

    fn own_headings(rules: &Rules) -> Vec<String> {
        hunters::LAYOUT.profile_headings(rules)
    }

    fn write(&self, row: &mut Writer, rules: &Rules) {
        let Hunter { id, profile, money, party, status, .. } = &self.hunter;
        row.value(id).text(profile.username.as_str()).text(profile.name.as_str());
        row.value(profile.power.points()).text(profile.power.rank().key());
        row.optional_text(profile.gender.as_ref().map(|gender| gender.as_str()));
        row.optional_value(profile.age.map(|age| age.get()));
        row.optional_text(party.as_ref().map(|party| party.name.as_str()));
        row.optional_text(profile.external_id.as_ref().map(|id| id.as_str()));
        row.text(&rules.money(*money)).optional_text(profile.metadata.as_json());
        row.value(profile.renown).value(status.retired).optional_text(self.player.as_ref().map(Username::as_str));
        row.text(&list::write(self.bag.iter().map(|(name, quantity)| (name.as_str(), *quantity))));
        row.optional_text(self.party_external_id.as_ref().map(ExternalId::as_str));
        row.optional_text(self.party_metadata.as_json());
        row.text(&hunters::external_ids::cell(profile));
        let shown = profile.fields.shown(rules);
        for field in rules.profile_fields() {
            row.optional_text(shown.get(&field.key));
        }
    }
}

impl Exported for ItemWithListings {
    fn headings() -> impl Iterator<Item = &'static str> {
        "id,name,description,tradable,external_id,metadata,shop_price,shop_stock,\
         is_currency,shop_price_items,shop_limit,shop_limit_per,shop_opens_at,shop_closes_at,shop_external_id"
            .split(',')
    }

    fn write(&self, row: &mut Writer, rules: &Rules) {
        let info = &self.item.info;
        let sale = self.sale();
        row.value(self.item.id).text(info.name.as_str());
        row.optional_text(info.description.as_ref().map(|text| text.as_str())).value(info.tradable);
        row.optional_text(info.external_id.as_ref().map(ExternalId::as_str)).optional_text(info.metadata.as_json());
        row.optional_text(sale.and_then(money_price).map(|price| rules.money(price.into())).as_deref());
        row.optional_value(sale.and_then(|sale| sale.stock).map(|stock| stock.get()));
        row.value(info.currency).optional_text(self.price_items_text().as_deref());
        let limit = sale.and_then(|sale| sale.limit);
        row.optional_value(limit.map(|limit| limit.count.get())).optional_value(limit.map(|limit| limit.per));
        let window = sale.map(|sale| sale.window).unwrap_or_default();
        row.optional_value(window.opens_at.map(exactly)).optional_value(window.closes_at.map(exactly));
        row.optional_text(sale.and_then(|sale| sale.external_id.as_ref()).map(ExternalId::as_str));
    }
}

impl Exported for ExportedQuest {
    fn headings() -> impl Iterator<Item = &'static str> {
        COLUMNS.iter().map(|column| column.name)
    }

    fn write(&self, row: &mut Writer, rules: &Rules) {
        for column in COLUMNS {
            row.cell(column.exported(self, rules));
        }
    }
}

impl Exported for Transfer {
    fn headings() -> impl Iterator<Item = &'static str> {
        "id,kind,amount_coppers,from_kind,from_id,from,to_kind,to_id,to,memo,quest_id,created_at,by,via".split(',')
    }

    fn write(&self, row: &mut Writer, _: &Rules) {
        let movement = &self.movement;
        row.value(self.id).value(movement.kind).value(movement.amount.0);
        for account in [&movement.from, &movement.to] {
            row.value(account.kind());
            match account.hunter() {
                Some((id, name)) => row.value(id).text(name.as_str()),
                None => row.value("").value(account.kind()),
            };
        }
        row.optional_text(movement.memo.as_deref())
            .optional_value(movement.quest)
            .value(to_the_second(self.created_at));
        row.optional_text(self.by.as_ref().map(Name::as_str)).optional_text(self.via.as_ref().map(Name::as_str));
    }
}

/// Each hunter's invitation.
pub fn links(rows: &[(Username, Name, String)]) -> String {
    let mut writer = Writer::with_header(["username", "name", "link"]);
    for (username, name, link) in rows {
        writer.text(username.as_str()).text(name.as_str()).text(link).end_row();
    }
    writer.into_csv()
}
