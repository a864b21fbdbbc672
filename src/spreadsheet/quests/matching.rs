//! Finds the quest that a row without an external id stands for: one that equals it in every column of the sheet.

use std::{
    collections::{BTreeSet, HashMap, HashSet},
    hash::{DefaultHasher, Hash, Hasher},
};

use super::{columns::cells, external_id, is_finished_or_run};
use crate::{
    domain::{
        guild::rulebook::Rules,
        quest::{Quest, QuestDefinition},
        types::{
            normalize::searchable,
            text::{ExternalId, Name},
        },
    },
    spreadsheet::Table,
};

/// The quests that were there before the import and have the title of such a row.
#[derive(Debug, Default)]
pub struct Matches {
    fields: Vec<&'static str>,
    /// The search keys of those rows' titles.
    pub titles: BTreeSet<String>,
    /// The quests of the other rows.
    named: HashSet<ExternalId>,
    unmatched: HashMap<u64, Unmatched>,
    open_titles: HashSet<String>,
    /// A row may be read again.
    by_row: HashMap<u32, Match>,
}

#[derive(Debug, Default)]
struct Unmatched {
    open: usize,
    completed: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Match {
    Open,
    Completed,
    /// It equals none, though a quest that is not completed has its title.
    TitleOnly,
    None,
}

impl Matches {
    pub fn new(table: &Table) -> Self {
        let mut matches = Self { fields: table.fields(), ..Self::default() };
        for row in table.rows() {
            match external_id(&row) {
                Some(id) => drop(matches.named.insert(id)),
                None if is_finished_or_run(&row) => {}
                None => matches.titles.extend(row.key::<Name>("title").map(|title| searchable(title.as_str()))),
            }
        }
        matches
    }

    pub fn add(&mut self, quest: &Quest) {
        if self.named.contains(&quest.definition.external_id) {
            return;
        }
        let is_completed = quest.lifecycle.state.is_final();
        let unmatched =
            self.unmatched.entry(self.fingerprint(&quest.definition, &quest.rules, is_completed)).or_default();
        if is_completed {
            unmatched.completed += 1;
        } else {
            unmatched.open += 1;
            self.open_titles.insert(quest.definition.title.to_string());
        }
    }

    /// Each quest is matched once, so three equal rows stay three quests.
    pub fn take(&mut self, row: u32, definition: &QuestDefinition, rules: &Rules) -> Match {
        if self.unmatched.is_empty() {
            return Match::None;
        }
        if let Some(found) = self.by_row.get(&row) {
            return *found;
        }
        let [open, completed] = [false, true].map(|is_completed| self.fingerprint(definition, rules, is_completed));
        let found = if let Some(left) = self.unmatched.get_mut(&open).filter(|left| left.open > 0) {
            left.open -= 1;
            Match::Open
        } else if let Some(left) = self.unmatched.get_mut(&completed).filter(|left| left.completed > 0) {
            left.completed -= 1;
            Match::Completed
        } else if self.open_titles.contains(definition.title.as_str()) {
            Match::TitleOnly
        } else {
            Match::None
        };
        self.by_row.insert(row, found);
        found
    }

    /// Settling a quest may change what it pays.
    fn fingerprint(&self, definition: &QuestDefinition, rules: &Rules, is_completed: bool) -> u64 {
        let mut hasher = DefaultHasher::new();
        for (field, cell) in cells(definition, rules) {
            let is_settled = is_completed && ["reward", "renown_reward"].contains(&field);
            if self.fields.contains(&field) && !is_settled {
                cell.hash(&mut hasher);
            }
        }
        hasher.finish()
    }
}
