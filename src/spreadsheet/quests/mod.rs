//! A sheet of quests: what each row makes or changes.

pub(super) mod columns;
mod matching;
mod objective;
mod options;
mod streak_bonus;

use std::collections::HashMap;

pub use self::matching::Matches;
pub use self::options::{FormerQuests, GUILD_MASTER, Links, may_set_conditions, mentions, placeholder_id};
pub use self::{
    columns::{ExportedQuest, column_of, layout},
    options::REQUIRES,
};
use self::{
    columns::{cells, host_text, loot_text, read_changes},
    matching::Match,
    objective::objective,
    options::{HOST, LOOT},
    streak_bonus::STREAK_BONUS,
};
use super::{
    Row,
    cells::list,
    former,
    report::{FieldChange, SheetReport, WarningCode},
};
use crate::domain::{
    economy::money::Amount,
    error::{FieldError, Objection},
    guild::rulebook::{Renown, Rules},
    quest::{NewQuest, Quest, QuestChanges, QuestDefinition, state::QuestState},
    types::{
        ids::QuestId,
        text::ExternalId,
        value::{Change, Word},
    },
};

/// A quest after one row is applied.
#[derive(Debug)]
pub struct QuestLine<'q> {
    pub row: u32,
    pub before: Option<&'q Quest>,
    pub definition: QuestDefinition,
}

impl QuestLine<'_> {
    pub fn changes_chain(&self) -> bool {
        *self.definition.terms.options.requires != *self.before.map_or(&[][..], |quest| &quest.options().requires)
    }
}

/// What some rows do to the quests that they name.
#[derive(Debug, Default)]
pub struct QuestBatch<'q> {
    /// The rows that create or change a quest.
    pub lines: Vec<QuestLine<'q>>,
    unchanged: usize,
    ignored: usize,
}

impl QuestBatch<'_> {
    /// `required` has the external ids of the quests that the changed ones required.
    pub fn report_to(&self, rows: &[Row], required: &HashMap<QuestId, ExternalId>, report: &mut SheetReport) {
        for QuestLine { row, before, definition } in &self.lines {
            let typed = |field: &str| rows.iter().find(|it| it.number() == *row)?.peek(field);
            let change = |quest: &Quest, field, old: Option<String>, new: Option<String>| {
                let old = match field {
                    LOOT => loot_text(quest),
                    STREAK_BONUS => streak_bonus::write(quest),
                    HOST => host_text(quest).unwrap_or_default().to_owned(),
                    REQUIRES => list::write(
                        quest.options().requires.iter().filter_map(|id| Some((required.get(id)?.as_str(), 1))),
                    ),
                    _ => return FieldChange::new(field, old, new),
                };
                FieldChange::new(field, Some(old).filter(|old| !old.is_empty()), new.and(typed(field)))
            };
            match before {
                None => report.create(*row, &definition.title),
                Some(quest) => report.update(*row, &definition.title, || {
                    let pairs = cells(&quest.definition, &quest.rules).zip(cells(definition, &quest.rules));
                    let differing = pairs.filter(|(old, new)| old != new);
                    differing.map(|((field, old), (_, new))| change(quest, field, old, new)).collect()
                }),
            }
        }
        report.unchanged += self.unchanged;
        report.ignored_rows += self.ignored;
    }
}

/// Whether the row is a completed or cancelled quest or a run, which are not imported.
fn is_finished_or_run(row: &Row) -> bool {
    row.peek("run_of").is_some()
        || row.peek("state").is_some_and(|state| QuestState::parse(state).is_ok_and(QuestState::is_final))
}

pub fn external_id(row: &Row) -> Option<ExternalId> {
    row.key("external_id")
}

/// Reads the rows of one file, in order.
pub struct Reader<'l> {
    rules: Rules,
    pub links: &'l Links,
    matches: Matches,
    generate_id: fn() -> ExternalId,
    first_rows: HashMap<ExternalId, u32>,
}

impl<'l> Reader<'l> {
    pub fn new(rules: &Rules, links: &'l Links, matches: Matches, generate_id: fn() -> ExternalId) -> Self {
        Self { rules: rules.clone(), links, matches, generate_id, first_rows: HashMap::new() }
    }

    /// A row that is missing from the result has recorded a problem. The same rows may be read again.
    pub fn batch<'q>(&mut self, rows: &[Row], known: &'q [Quest]) -> QuestBatch<'q> {
        let known: HashMap<_, _> = known.iter().map(|quest| (&quest.definition.external_id, quest)).collect();
        let mut batch = QuestBatch::default();
        for row in rows {
            row.forget_notes();
            let before = external_id(row).and_then(|id| known.get(&id).copied());
            let is_run = row.peek("run_of").is_some() || before.is_some_and(|quest| quest.run.is_some());
            if is_run || is_finished_or_run(row) {
                let (field, what) = if is_run {
                    ("run_of", "a run of a repeatable quest")
                } else {
                    ("state", "a completed or cancelled quest")
                };
                row.warn(WarningCode::RowIgnored, field, format!("This row is not imported: it is {what}."));
                batch.ignored += 1;
                continue;
            }
            if let Some(id) = external_id(row).filter(|_| before.is_none())
                && let Some(now) = self.links.former.get(id.as_str())
            {
                former::warn_skipped(row, "external_id", id, now.as_ref().map(|(_, now)| now));
                batch.ignored += 1;
                continue;
            }
            match self.definition(row, before) {
                None => {}
                Some(definition) if before.is_some_and(|quest| quest.definition == definition) => batch.unchanged += 1,
                Some(definition) if external_id(row).is_none() => self.add_unless_matched(row, definition, &mut batch),
                Some(definition) => batch.lines.push(QuestLine { row: row.number(), before, definition }),
            }
        }
        batch
    }

    fn add_unless_matched(&mut self, row: &Row, definition: QuestDefinition, batch: &mut QuestBatch) {
        match self.matches.take(row.number(), &definition, &self.rules) {
            Match::Open => batch.unchanged += 1,
            Match::Completed => {
                let message = "This row is not imported: it is a quest that has been completed or cancelled. \
                               To post it again, give it a new external_id.";
                row.warn(WarningCode::RowIgnored, "title", message);
                batch.ignored += 1;
            }
            found => {
                if found == Match::TitleOnly {
                    let message = "This row makes a new quest, though the board has one with its title.";
                    row.warn(WarningCode::NoExternalId, "external_id", message);
                }
                batch.lines.push(QuestLine { row: row.number(), before: None, definition });
            }
        }
    }

    /// The definition that the row asks for, or `None` if it recorded a problem. `known` is the quest with the row's
    /// external id.
    pub(super) fn definition(&mut self, row: &Row, known: Option<&Quest>) -> Option<QuestDefinition> {
        if known.is_some() {
            row.drop_defaults();
        }
        let external_id = row.name("external_id", known.map(|quest| &quest.definition.external_id)).value();
        if let Some(id) = &external_id {
            let first = *self.first_rows.entry(id.clone()).or_insert(row.number());
            if first != row.number() {
                row.reject("external_id", format!("is already in row {first}"));
            }
        }
        let before = known.map(|quest| &quest.definition);
        let title = before.map(|definition| &definition.title);
        let title = row.required("title", row.name("title", title), title);
        let objective = objective(row, before.map(|definition| &definition.terms.objective), &self.rules);
        let least_reward = Amount::new(objective.as_ref().map_or(0, |objective| objective.rank().min_reward_coppers));
        let least_reward = least_reward.map_err(|cause| row.reject("reward", cause)).ok()?;
        let mut changes = read_changes(row, least_reward, self.links, &self.rules);
        let (title, objective) = title.zip(objective).filter(|_| row.is_valid())?;

        let Some(quest) = known else {
            let new = NewQuest { external_id, ..NewQuest::from_changes(title, objective, changes) };
            return new.into_definition(self.generate_id, &self.rules).map_err(|error| reject(row, error)).ok();
        };
        changes.title = Change::Set(title);
        changes.objective = Change::Set(objective);
        // A sheet cannot tell an empty description from none.
        let was_empty = quest.definition.description.as_ref().is_some_and(|text| text.as_str().is_empty());
        if was_empty && matches!(changes.description, Change::Set(None)) {
            changes.description = Change::Keep;
        }
        if quest.lifecycle.state == QuestState::Completed {
            keep_what_was_paid(row, quest, &mut changes);
        }
        match quest.edited(&changes) {
            Ok(definition) => return Some(definition),
            Err(Objection::Invalid(error)) => reject(row, error),
            Err(Objection::Refused(refusal)) => {
                row.reject(changed_term(quest, &changes), format!("cannot change. {}", refusal.detail))
            }
        }
        None
    }
}

/// Settling may have changed a completed quest's reward and renown, so an import keeps both and warns.
fn keep_what_was_paid(row: &Row, quest: &Quest, changes: &mut QuestChanges) {
    let warn = |field, paid: String, said: String| {
        let message = format!("{} was completed for {paid}, though the file says {said}.", quest.definition.title);
        row.warn(WarningCode::ProgressIgnored, field, message);
    };
    if let Change::Set(said) = std::mem::take(&mut changes.reward_coppers)
        && said.get() != quest.reward().0
    {
        warn("reward", quest.rules.money(quest.reward()), quest.rules.money(said.into()));
    }
    if let Change::Set(said) = std::mem::take(&mut changes.renown)
        && let said = said.map_or(quest.rank().renown, Renown::get)
        && said != quest.renown()
    {
        warn("renown_reward", format!("{} {}", quest.renown(), quest.rules.words.renown), said.to_string());
    }
}

fn reject(row: &Row, error: FieldError) {
    row.reject(column_of(&error.field), error.message);
}

/// The column to blame when a row changes the terms of a quest that is off the board.
fn changed_term(quest: &Quest, changes: &QuestChanges) -> &'static str {
    let changed = QuestDefinition { terms: quest.with_changes(changes).terms, ..quest.definition.clone() };
    let pairs = cells(&quest.definition, &quest.rules).zip(cells(&changed, &quest.rules));
    let mut differing = pairs.filter(|(old, new)| old != new).map(|((column, _), _)| column);
    // The reward comes last, because a blank one follows the rank and so changes with other columns.
    differing.find(|column| *column != "reward").unwrap_or("reward")
}
