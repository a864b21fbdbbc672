//! The exports: their columns, and a row of each.

use chrono::SecondsFormat;

use super::{
    cells::{date_time::to_the_second, list},
    format::csv_writer::Writer,
    items::Stocked,
};
use crate::domain::{
    economy::ledger::Transfer,
    guild::rulebook::Rules,
    people::hunter::Hunter,
    quest::Quest,
    types::text::{ExternalId, Metadata, Name, Username},
};

pub trait Exported {
    /// New ones go at the end, since programs read these files by position too.
    const COLUMNS: &str;

    fn write(&self, row: &mut Writer, rules: &Rules);
}

/// One stretch of a file; the first has the header.
pub fn page<T: Exported>(items: &[T], is_first: bool, rules: &Rules) -> Writer {
    let mut writer = if is_first { Writer::with_header(T::COLUMNS.split(',')) } else { Writer::default() };
    for item in items {
        item.write(&mut writer, rules);
        writer.end_row();
    }
    writer
}

/// A hunter, with what their row takes from elsewhere.
pub struct Enrolled {
    pub hunter: Hunter,
    pub player: Option<Username>,
    pub bag: Vec<(Name, i64)>,
    pub party_external_id: Option<ExternalId>,
    pub party_metadata: Metadata,
}

impl Exported for Enrolled {
    const COLUMNS: &str = "id,username,name,power,rank,gender,age,party,external_id,money,metadata,\
                           renown,retired,player_username,items,party_external_id,party_metadata";

    fn write(&self, row: &mut Writer, rules: &Rules) {
        let Hunter { id, profile, money, party, station } = &self.hunter;
        row.value(id).text(profile.username.as_str()).text(profile.name.as_str());
        row.value(profile.power.points()).text(profile.power.rank().key());
        row.optional_text(profile.gender.as_ref().map(|gender| gender.as_str()));
        row.optional_value(profile.age.map(|age| age.get()));
        row.optional_text(party.as_ref().map(|party| party.name.as_str()));
        row.optional_text(profile.external_id.as_ref().map(|id| id.as_str()));
        row.text(&rules.money(*money)).optional_text(profile.metadata.as_json());
        row.value(profile.renown).value(station.retired).optional_text(self.player.as_ref().map(Username::as_str));
        row.text(&list::write(self.bag.iter().map(|(name, quantity)| (name.as_str(), *quantity))));
        row.optional_text(self.party_external_id.as_ref().map(ExternalId::as_str));
        row.optional_text(self.party_metadata.as_json());
    }
}

impl Exported for Stocked {
    const COLUMNS: &str = "id,name,description,tradable,external_id,metadata,shop_price,shop_stock";

    fn write(&self, row: &mut Writer, rules: &Rules) {
        let (label, sale) = (&self.item.label, self.sale());
        row.value(self.item.id).text(label.name.as_str());
        row.optional_text(label.description.as_ref().map(|text| text.as_str())).value(label.tradable);
        row.optional_text(label.external_id.as_ref().map(ExternalId::as_str)).optional_text(label.metadata.as_json());
        row.optional_text(sale.map(|sale| rules.money(sale.price.into())).as_deref());
        row.optional_value(sale.and_then(|sale| sale.stock).map(|stock| stock.get()));
    }
}

/// A quest, with the external ids of those that it requires.
pub struct Posted {
    pub quest: Quest,
    pub requires: Vec<ExternalId>,
}

impl Exported for Posted {
    const COLUMNS: &str = "id,title,type,target,rarity,value,price,destination,power,reward,external_id,description,\
                           needs_review,time_limit_seconds,metadata,rank,state,status,result,note,\
                           created_at,taken_at,due_at,completed_at,custom_kind,renown_reward,\
                           loot_items,repeat_every,requires_quests,tasks_json,\
                           sign_up_seats,starts_at,min_power_each,max_power_each,hunters,run_of";

    fn write(&self, row: &mut Writer, rules: &Rules) {
        let quest = &self.quest;
        let (notice, terms, progress) = (&quest.notice, &quest.notice.terms, &quest.progress);
        let target = terms.objective.target();
        let (name, herb, goods, monster) = super::quests::parts(target);
        row.value(quest.id).text(notice.title.as_str()).value(target.quest_type()).text(name.as_str());
        row.optional_value(herb.map(|herb| herb.rarity));
        row.optional_value(herb.and_then(|herb| herb.value).map(|value| value.get()));
        row.optional_text(goods.map(|goods| rules.money(goods.price_coppers.into())).as_deref());
        row.optional_text(goods.and_then(|goods| goods.destination.as_ref()).map(|place| place.as_str()));
        row.optional_value(monster.map(|monster| monster.power.get()));
        row.text(&rules.money(terms.reward)).text(notice.external_id.as_str());
        row.optional_text(notice.description.as_ref().map(|text| text.as_str()));
        row.value(terms.needs_review).optional_value(terms.time_limit.map(|limit| limit.get()));
        row.optional_text(notice.metadata.as_json());
        row.text(quest.rank().key()).value(progress.state).text(progress.status());
        for text in [&progress.result, &progress.note] {
            row.optional_text(text.as_ref().map(|text| text.as_str()));
        }
        for moment in [Some(quest.created_at), progress.taken_at, progress.due_at, progress.completed_at] {
            row.optional_value(moment.map(to_the_second));
        }
        row.optional_text(target.custom_kind().map(Name::as_str))
            .optional_value(terms.renown.map(|renown| renown.get()));
        let extras = &terms.extras;
        row.text(&list::write(quest.loot().iter().map(|lot| (lot.name.as_str(), lot.quantity))));
        row.optional_value(extras.repeat).text(&list::write(self.requires.iter().map(|id| (id.as_str(), 1))));
        row.optional_text(serde_json::to_string(&extras.tasks).ok().filter(|_| !extras.tasks.is_empty()).as_deref());
        row.optional_value(quest.seats());
        row.optional_value(quest.starts_at().map(|time| time.to_rfc3339_opts(SecondsFormat::AutoSi, true)));
        for power in [extras.min_power_each, extras.max_power_each] {
            row.optional_value(power.map(|power| power.get()));
        }
        row.text(&list::write(progress.hunters.iter().map(|hunter| (hunter.name.as_str(), 1))));
        row.optional_value(quest.run.as_ref().map(|run| run.of));
    }
}

impl Exported for Transfer {
    const COLUMNS: &str =
        "id,kind,amount_coppers,from_kind,from_id,from,to_kind,to_id,to,memo,quest_id,created_at,by,via";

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
