//! Small sheets to start from, in a guild's own words, coins and ranks. Each imports as it is.

use super::{Layout, Writer, column::Column, hunters, quests};
use crate::domain::{
    economy::money::Coppers,
    guild::rulebook::{RankRules, Rules},
    quest::objective::QuestType,
};

/// The guild's word for a field, unless that would be read as another.
fn heading<'a>(word: &'a str, field: &'a str, layout: &Layout, rules: &Rules) -> &'a str {
    if Column::headed(word, 0, layout, rules).is_some_and(|column| column.field == field) { word } else { field }
}

pub fn hunters(rules: &Rules) -> Writer {
    const HUNTERS: [(&str, &str); 3] = [("sable", "Sable Reed"), ("tam", "Tam Holt"), ("wren", "Wren Ashby")];
    let power = heading(&rules.words.power, "power", &hunters::LAYOUT, rules);
    let renown =
        rules.renown_for_power.as_ref().map(|_| heading(&rules.words.renown, "renown", &hunters::LAYOUT, rules));
    let profile = hunters::LAYOUT.profile_headings(rules);
    let headings = ["username", "name", power].into_iter().chain(renown).chain(["party", "money"]);
    let mut sheet = Writer::with_header(headings.chain(profile.iter().map(String::as_str)));
    let allows_a_pair = rules.party.check_size(2).is_ok();
    for (place, (username, name)) in (0..).zip(HUNTERS) {
        let is_member = place < 2;
        let power = if is_member { (rules.min_member_power() + place).min(rules.max_power) } else { rules.min_power() };
        sheet.text(username).text(name).value(power);
        if renown.is_some() {
            sheet.optional_value(rules.renown_at(power));
        }
        sheet.optional_text((is_member && allows_a_pair).then_some("Night Owls"));
        sheet.optional_text(is_member.then(|| rules.example_amount()).as_deref());
        for _ in &profile {
            sheet.text("");
        }
        sheet.end_row();
    }
    sheet
}

/// One quest of each type that the guild posts, in the lowest rank that has the type.
pub fn quests(rules: &Rules) -> Writer {
    let renown = heading(&rules.words.renown, "renown_reward", quests::layout(rules), rules);
    let examples = Vec::from_iter(rules.quest_types.iter().filter_map(|&kind| Some((kind, example(kind, rules)?))));
    let of_types = examples.iter().map(|(_, example)| example.column);
    let headings = ["external_id", "title", "type", "target"].into_iter().chain(of_types).chain(["reward"]);
    let renown = rules.renown_for_power.as_ref().map(|_| renown);
    let mut sheet = Writer::with_header(headings.chain(renown).chain(["description"]));
    for (number, (kind, example)) in (1..).zip(&examples) {
        sheet.text(&format!("sample-{number}")).text(example.title).value(kind).text(example.target);
        for (other, _) in &examples {
            sheet.optional_text((other == kind).then_some(&example.value));
        }
        let least = example.rank.min_reward_coppers;
        sheet.text(&if least > 0 { rules.money(Coppers(least)) } else { rules.example_amount() });
        if renown.is_some() {
            sheet.value(example.rank.renown.max(100));
        }
        sheet.text("Ask at the inn for details.").end_row();
    }
    sheet
}

struct Example<'a> {
    title: &'static str,
    target: &'static str,
    /// The column that ranks it, and its cell.
    column: &'static str,
    value: String,
    rank: &'a RankRules,
}

fn example(kind: QuestType, rules: &Rules) -> Option<Example<'_>> {
    rules.ranks.iter().find_map(|rank| {
        let (title, target, column, value) = match kind {
            QuestType::Gathering => ("Herbs for the healer", "Moonpetal", "rarity", rank.herb_rarity?.to_string()),
            QuestType::Escort => {
                ("The salt caravan", "Salt", "price", rules.money(Coppers(rank.min_goods_price_coppers?)))
            }
            QuestType::Subjugation => ("Rats in the cellar", "Giant rat", "power", rank.min_monster_power?.to_string()),
            QuestType::Custom => ("The sunken library", "The lost catalogue", "rank", rank.key.clone()),
        };
        Some(Example { title, target, column, value, rank })
    })
}

pub fn items(rules: &Rules) -> Writer {
    let mut sheet = Writer::with_header(["external_id", "name", "description", "tradable", "shop_price", "shop_stock"]);
    let price = rules.example_amount();
    sheet.text("rope").text("Rope").text("Fifty feet of hemp.").value("yes").text(&price).value("").end_row();
    sheet.text("lantern").text("Lantern").text("").value("yes").text(&price).value(5).end_row();
    sheet.text("badge").text("Founder's badge").text("Not for sale.").value("no").text("").value("").end_row();
    sheet
}
