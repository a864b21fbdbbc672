//! A quest's definition column by column, for comparing two.

use super::{LOOT, REQUIRES, parts};
use crate::{
    domain::{
        guild::rulebook::Rules,
        quest::{QuestDefinition, Terms, objective::Target, options::QuestOptions},
    },
    spreadsheet::cells::date_time::to_the_second,
};

/// Without the external id. Loot and prerequisites are given by their ids.
pub fn cells(notice: &QuestDefinition, rules: &Rules) -> [(&'static str, Option<String>); 24] {
    fn text(value: Option<impl ToString>) -> Option<String> {
        value.map(|value| value.to_string()).filter(|text| !text.is_empty())
    }
    let QuestDefinition { title, description, external_id: _, metadata, terms } = notice;
    let Terms { objective, reward, renown, needs_review, time_limit, extras } = terms;
    let QuestOptions { loot, repeat, requires, tasks, seats, starts_at, min_power_each, max_power_each } = extras;
    let target = objective.target();
    let (name, herb, goods, monster) = parts(target);
    [
        ("title", text(Some(title))),
        ("type", text(Some(target.quest_type()))),
        ("target", text(Some(name))),
        ("rarity", text(herb.map(|herb| herb.rarity))),
        ("value", text(herb.and_then(|herb| herb.value).map(|value| value.get()))),
        ("price", goods.map(|goods| rules.money(goods.price_coppers.into()))),
        ("destination", text(goods.and_then(|goods| goods.destination.as_ref()))),
        ("power", text(monster.map(|monster| monster.power.get()))),
        ("reward", Some(rules.money(*reward))),
        ("description", text(description.as_ref().map(|text| text.as_str()))),
        ("needs_review", text(Some(needs_review))),
        ("time_limit_seconds", text(time_limit.map(|limit| limit.get()))),
        ("metadata", text(metadata.as_json())),
        ("rank", text(matches!(target, Target::Custom(_)).then(|| objective.rank().key()))),
        ("custom_kind", text(target.custom_kind())),
        ("renown_reward", text(renown.map(|renown| renown.get()))),
        (LOOT, text(Some(String::from_iter(loot.iter().map(|stack| format!("{}*{};", stack.item, stack.quantity)))))),
        ("repeat_every", text(*repeat)),
        (REQUIRES, text(Some(String::from_iter(requires.iter().map(|id| format!("{id};")))))),
        ("tasks_json", serde_json::to_string(tasks).ok().filter(|_| !tasks.is_empty())),
        ("sign_up_seats", text(seats.map(|seats| seats.get()))),
        ("starts_at", starts_at.map(|time| to_the_second(time.get()))),
        ("min_power_each", text(min_power_each.map(|power| power.get()))),
        ("max_power_each", text(max_power_each.map(|power| power.get()))),
    ]
}
