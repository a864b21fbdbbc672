//! The cell of a quest's streak bonuses: a JSON list, whose loot is written as in the loot column.

use serde::{Deserialize, Serialize};

use crate::{
    domain::{
        economy::money::Amount,
        quest::{
            Quest,
            options::{QuestLoot, StreakBonus, StreakBonuses, StreakLength},
        },
    },
    spreadsheet::cells::list,
};

pub const STREAK_BONUS: &str = "streak_bonus_json";

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Written {
    streak: i64,
    #[serde(default)]
    amount_coppers: i64,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    loot: String,
}

fn parse(text: &str) -> Result<Vec<Written>, String> {
    serde_json::from_str(text).map_err(|cause| {
        format!(r#"is not a JSON list like [{{"streak": 7, "amount_coppers": 500, "loot": "Gem*2"}}]: {cause}"#)
    })
}

/// The names of the items in the cell.
pub fn items(text: &str) -> Result<Vec<String>, String> {
    let loot = parse(text)?.into_iter().flat_map(|bonus| list::counted(&bonus.loot).unwrap_or_default());
    Ok(loot.map(|(name, _)| name).collect())
}

pub fn read(text: &str, loot: impl Fn(&str) -> Result<QuestLoot, String>) -> Result<StreakBonuses, String> {
    let bonus = |written: Written| {
        let amount = Amount::new(written.amount_coppers).map_err(|cause| format!("has an amount that {cause}"))?;
        Ok(StreakBonus {
            streak: StreakLength::new(written.streak).map_err(|cause| format!("has a streak that {cause}"))?,
            amount_coppers: amount,
            loot: if written.loot.trim().is_empty() { QuestLoot::default() } else { loot(&written.loot)? },
        })
    };
    StreakBonuses::new(parse(text)?.into_iter().map(bonus).collect::<Result<_, String>>()?)
}

/// Empty if the quest has none.
pub fn write(quest: &Quest) -> String {
    let written = Vec::from_iter(quest.options().streak_bonus.iter().map(|bonus| {
        let loot = Vec::from_iter(bonus.loot.iter().map(|stack| quest.items.lot(*stack)));
        Written {
            streak: bonus.streak.get(),
            amount_coppers: bonus.amount().0,
            loot: list::write(loot.iter().map(|lot| (lot.name.as_str(), lot.quantity))),
        }
    }));
    if written.is_empty() { String::new() } else { serde_json::json!(written).to_string() }
}
