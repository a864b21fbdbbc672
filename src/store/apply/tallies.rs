//! The parts of a change set's document that say what was counted.

use chrono::NaiveDate;
use serde::Serialize;

use super::rows::Rows;
use crate::{
    domain::{
        change_set::ChangeSet,
        quest::counter::Tally,
        types::ids::{GuildId, UserId},
    },
    store::Result,
};

/// Most reports are only in `tallies`.
#[derive(Serialize, Default)]
pub struct TallyParts<'a> {
    #[serde(skip_serializing_if = "Rows::is_empty")]
    new_counters: Rows<CounterRow<'a>>,
    #[serde(skip_serializing_if = "Rows::is_empty")]
    tallies: Rows<TallyRow<'a>>,
    #[serde(skip_serializing_if = "Rows::is_empty")]
    new_tallies: Rows<TallyRow<'a>>,
    #[serde(skip_serializing_if = "Rows::is_empty")]
    tally_days: Rows<DayRow<'a>>,
}

impl<'a> TallyParts<'a> {
    pub fn add(&mut self, guild: GuildId, change_set: &'a ChangeSet) -> Result<()> {
        self.new_counters.add(guild, change_set.new_counters.iter().map(|key| CounterRow { key: key.as_str() }));
        for tally in &change_set.tallies {
            let Tally { hunter: hunter_id, version, total, day, day_total, checked, .. } = *tally;
            let key = tally.key.as_str();
            let counts = serde_json::to_string(&tally.counts)?;
            let rows = if version == 0 { &mut self.new_tallies } else { &mut self.tallies };
            rows.add(guild, [TallyRow { hunter_id, key, version, total, day, day_total, checked, counts }]);
            self.tally_days
                .add(guild, tally.other_days.iter().map(|&(day, total)| DayRow { hunter_id, key, day, total }));
        }
        Ok(())
    }

    /// Into the order in which their locks are taken.
    pub fn sort(&mut self) {
        self.new_counters.sort(|row| row.key);
        self.tallies.sort(|row| (row.hunter_id, row.key));
        self.new_tallies.sort(|row| (row.hunter_id, row.key));
    }

    pub fn locks_tallies(&self) -> bool {
        !self.tallies.is_empty()
    }
}

#[derive(Serialize)]
struct CounterRow<'a> {
    key: &'a str,
}

#[derive(Serialize)]
struct TallyRow<'a> {
    hunter_id: UserId,
    key: &'a str,
    version: i64,
    total: i64,
    day: NaiveDate,
    day_total: i64,
    checked: i64,
    counts: String,
}

#[derive(Serialize)]
struct DayRow<'a> {
    hunter_id: UserId,
    key: &'a str,
    day: NaiveDate,
    total: i64,
}
