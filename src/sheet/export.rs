//! The three exports: their columns, and a row of each.

use chrono::{DateTime, SecondsFormat, Utc};

use super::write::Writer;
use crate::rules::{
    hunter::Hunter,
    ledger::Transfer,
    quest::Quest,
    rulebook::Rules,
    text::{Name, Username},
};

pub trait Exported {
    const COLUMNS: &str;

    /// Added at the end in a guild whose rulebook is not the classic one.
    const OWN_GAME_COLUMNS: &str = "";

    /// Exports are in the order of this.
    fn id(&self) -> i64;

    fn write(&self, row: &mut Writer);

    fn write_own_game(&self, _: &mut Writer) {}
}

/// One stretch of a file; the first has the header.
pub fn page<T: Exported>(items: &[T], is_first: bool, rules: Rules) -> String {
    let is_own_game = !rules.is_classic();
    let columns = [T::COLUMNS, if is_own_game { T::OWN_GAME_COLUMNS } else { "" }].concat();
    let mut writer = if is_first { Writer::with_header(&columns) } else { Writer::default() };
    for item in items {
        item.write(writer.value(item.id()));
        if is_own_game {
            item.write_own_game(&mut writer);
        }
        writer.end_row();
    }
    writer.finish()
}

impl Exported for Hunter {
    const COLUMNS: &str = "id,username,name,power,rank,gender,age,party,external_id,money,metadata";
    const OWN_GAME_COLUMNS: &str = ",renown";

    fn write_own_game(&self, row: &mut Writer) {
        row.value(self.profile.renown);
    }

    fn id(&self) -> i64 {
        self.id.0
    }

    fn write(&self, row: &mut Writer) {
        let profile = &self.profile;
        row.text(profile.username.as_str()).text(profile.name.as_str());
        row.value(profile.power.points()).text(profile.power.rank().key());
        row.optional_text(profile.gender.as_ref().map(|gender| gender.as_str()));
        row.optional_value(profile.age.map(|age| age.get()));
        row.optional_text(self.party.as_ref().map(|party| party.name.as_str()));
        row.optional_text(profile.external_id.as_ref().map(|id| id.as_str()));
        row.text(&profile.power.rules().money(self.money)).optional_text(profile.metadata.as_json());
    }
}

impl Exported for Quest {
    const COLUMNS: &str = "id,title,type,target,rarity,value,price,destination,power,reward,external_id,description,\
                           needs_review,time_limit_seconds,metadata,rank,state,status,result,note,\
                           created_at,taken_at,due_at,completed_at";
    const OWN_GAME_COLUMNS: &str = ",custom_kind,renown_reward";

    fn write_own_game(&self, row: &mut Writer) {
        let terms = &self.notice.terms;
        row.optional_text(terms.objective.target().custom_kind().map(|kind| kind.as_str()));
        row.optional_value(terms.renown.map(|renown| renown.get()));
    }

    fn id(&self) -> i64 {
        self.id.0
    }

    fn write(&self, row: &mut Writer) {
        let (notice, terms, progress) = (&self.notice, &self.notice.terms, &self.progress);
        let target = terms.objective.target();
        let (name, herb, goods, monster) = super::quests::parts(target);
        row.text(notice.title.as_str()).value(target.quest_type()).text(name.as_str());
        row.optional_value(herb.map(|herb| herb.rarity));
        row.optional_value(herb.and_then(|herb| herb.value).map(|value| value.get()));
        row.optional_text(goods.map(|goods| self.rules.money(goods.price_coppers.into())).as_deref());
        row.optional_text(goods.and_then(|goods| goods.destination.as_ref()).map(|place| place.as_str()));
        row.optional_value(monster.map(|monster| monster.power.get()));
        row.text(&self.rules.money(terms.reward)).text(notice.external_id.as_str());
        row.optional_text(notice.description.as_ref().map(|text| text.as_str()));
        row.value(terms.needs_review).optional_value(terms.time_limit.map(|limit| limit.get()));
        row.optional_text(notice.metadata.as_json());
        row.text(self.rank().key()).value(progress.state).text(progress.status());
        for text in [&progress.result, &progress.note] {
            row.optional_text(text.as_ref().map(|text| text.as_str()));
        }
        for moment in [Some(self.created_at), progress.taken_at, progress.due_at, progress.completed_at] {
            row.optional_value(moment.map(time));
        }
    }
}

impl Exported for Transfer {
    const COLUMNS: &str = "id,kind,amount_coppers,from_kind,from_id,from,to_kind,to_id,to,memo,quest_id,created_at,by";

    fn id(&self) -> i64 {
        self.id
    }

    fn write(&self, row: &mut Writer) {
        let movement = &self.movement;
        row.value(movement.kind).value(movement.amount.0);
        for account in [&movement.from, &movement.to] {
            row.value(account.kind());
            match account.hunter() {
                Some((id, name)) => row.value(id).text(name.as_str()),
                None => row.value("").value(account.kind()),
            };
        }
        row.optional_text(movement.memo.as_deref()).optional_value(movement.quest).value(time(self.created_at));
        row.optional_text(self.by.as_ref().map(Name::as_str));
    }
}

/// Each hunter's invitation.
pub fn links(rows: &[(Username, Name, String)]) -> String {
    let mut writer = Writer::with_header("username,name,link");
    for (username, name, link) in rows {
        writer.text(username.as_str()).text(name.as_str()).text(link).end_row();
    }
    writer.finish()
}

fn time(moment: DateTime<Utc>) -> String {
    moment.to_rfc3339_opts(SecondsFormat::Secs, true)
}
