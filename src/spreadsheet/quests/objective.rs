//! The columns that say what a quest is about.

use super::reject;
use crate::{
    domain::{
        economy::money::Amount,
        guild::rulebook::Rules,
        quest::objective::{
            Custom, Goods, Herb, Monster, MonsterPower, Objective, QuestType, Target, check_type, type_named,
        },
        types::text::Name,
    },
    spreadsheet::{Row, cells::escape},
};

/// The columns that belong to one type of quest.
const TYPE_OF_FIELD: [(&str, QuestType); 6] = [
    ("custom_kind", QuestType::Custom),
    ("rarity", QuestType::Gathering),
    ("value", QuestType::Gathering),
    ("price", QuestType::Escort),
    ("destination", QuestType::Escort),
    ("power", QuestType::Subjugation),
];

/// A target's name, and the target as a herb, goods or a monster. At most one of those three is set.
#[derive(Default)]
pub struct TargetParts<'a> {
    pub name: Option<&'a Name>,
    pub herb: Option<&'a Herb>,
    pub goods: Option<&'a Goods>,
    pub monster: Option<&'a Monster>,
}

pub fn parts(target: &Target) -> TargetParts<'_> {
    let none = TargetParts::default();
    match target {
        Target::Herb(herb) => TargetParts { name: Some(&herb.name), herb: Some(herb), ..none },
        Target::Goods(goods) => TargetParts { name: Some(&goods.name), goods: Some(goods), ..none },
        Target::Monster(monster) => TargetParts { name: Some(&monster.name), monster: Some(monster), ..none },
        Target::Custom(custom) => TargetParts { name: Some(&custom.name), ..none },
    }
}

pub fn objective(row: &Row, stored: Option<&Objective>, rules: &Rules) -> Option<Objective> {
    let before = stored.map(Objective::target);
    // Where only one type may be posted, no column need say so.
    let only_type = rules.quest_types.first().copied().filter(|_| rules.quest_types.len() == 1);
    let TargetParts { name, herb, goods, monster } = before.map(parts).unwrap_or_default();
    let quest_type = row.required(
        "type",
        row.choice("type", |text| type_named(text, rules)),
        before.map(Target::quest_type).or(only_type).as_ref(),
    );
    let name: Option<Name> = row.required("target", row.name("target", name), name);
    let quest_type = quest_type?;
    if before.is_none_or(|before| before.quest_type() != quest_type) {
        check_type(quest_type, rules).map_err(|error| reject(row, error)).ok()?;
    }
    for (field, owner) in TYPE_OF_FIELD.into_iter().filter(|(_, owner)| *owner != quest_type) {
        if row.typed(field).is_some_and(|cell| cell != "0" && !escape::looks_blank(cell.trim_start_matches('\''))) {
            row.reject(field, format!("is for {owner} quests, and this one is {quest_type}: leave it blank"));
        }
    }
    let target = match quest_type {
        QuestType::Custom => {
            let mut kind = before.and_then(Target::custom_kind).cloned();
            let kept = stored.map(|objective| Name::stored(objective.rank().key()));
            let rank = row.required("rank", row.text::<Name>("rank"), kept.as_ref())?;
            row.name("custom_kind", kind.as_ref()).or_none().apply(&mut kind);
            // People write a rank's name as often as its key.
            let named = rules.all_ranks().find(|known| known.name.eq_ignore_ascii_case(rank.as_str()));
            let known = rules.rank_keyed(rank.as_str()).ok().or(named);
            Target::Custom(Custom { name: name?, rank: known.map_or(rank.into(), |known| known.key.clone()), kind })
        }
        QuestType::Gathering => {
            let mut value = herb.and_then(|herb| herb.value);
            let rarity = row.required("rarity", row.word("rarity"), herb.map(|herb| &herb.rarity));
            row.whole("value", Amount::new).or_none().apply(&mut value);
            Target::Herb(Herb { name: name?, rarity: rarity?, value })
        }
        QuestType::Escort => {
            let mut destination = goods.and_then(|goods| goods.destination.clone());
            let price = row.required("price", row.money("price"), goods.map(|goods| &goods.price_coppers));
            row.name("destination", destination.as_ref()).or_none().apply(&mut destination);
            Target::Goods(Goods { name: name?, price_coppers: price?, destination })
        }
        QuestType::Subjugation => {
            let power = row.required("power", row.whole("power", MonsterPower::new), monster.map(|foe| &foe.power));
            Target::Monster(Monster { name: name?, power: power? })
        }
    };
    if before == Some(&target) {
        // It may be on the terms of an earlier rulebook.
        return stored.cloned();
    }
    Objective::new(target, rules).map_err(|error| reject(row, error)).ok()
}
