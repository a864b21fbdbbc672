//! An import's report: its changes row by row, and its warnings.

use std::{collections::BTreeMap, fmt::Display};

use serde::Serialize;
use utoipa::ToSchema;

use super::{Layout, Table, profile};
use crate::domain::{
    guild::rulebook::Rulebook,
    types::{text::Name, value::word_enum},
};

const MAX_LISTED: usize = 100;
const LONGEST_VALUE: usize = 200;

#[derive(Debug, Default)]
pub struct SheetReport {
    pub created: usize,
    pub updated: usize,
    pub unchanged: usize,
    pub ignored_rows: usize,
    /// The first ones.
    pub changes: Vec<RowChange>,
    pub warnings: Warnings,
}

word_enum! {
    /// What a row of an import does.
    RowAction { Create = "create", Update = "update" }
}

#[derive(Debug, Serialize, ToSchema)]
pub struct RowChange {
    row: u32,
    action: RowAction,
    /// The name or title, as the row leaves it.
    name: String,
    /// The columns that an update changes, or that a new row fills.
    fields: Vec<String>,
    /// One for each of `fields`.
    values: Vec<FieldChange>,
}

/// Values are written as in a sheet, and cut to 200 characters. Null is a blank.
#[derive(Debug, Serialize, ToSchema)]
pub struct FieldChange {
    field: String,
    old: Option<String>,
    new: Option<String>,
}

impl FieldChange {
    pub fn new(field: &'static str, old: Option<impl Display>, new: Option<impl Display>) -> Self {
        let cut = |mut text: String| {
            if let Some((end, _)) = text.char_indices().nth(LONGEST_VALUE) {
                text.replace_range(end.., "…");
            }
            text
        };
        Self { field: field.into(), old: old.map(|old| cut(old.to_string())), new: new.map(|new| cut(new.to_string())) }
    }

    /// None if the two are equal.
    pub fn between<T: PartialEq + Display>(field: &'static str, old: Option<T>, new: Option<T>) -> Option<Self> {
        (old != new).then(|| Self::new(field, old, new))
    }
}

impl RowChange {
    fn set_values(&mut self, values: Vec<FieldChange>) {
        self.fields = values.iter().map(|value| value.field.clone()).collect();
        self.values = values;
    }
}

impl SheetReport {
    pub fn create(&mut self, row: u32, name: &Name) {
        self.created += 1;
        self.list(row, RowAction::Create, name, Vec::new);
    }

    pub fn update(&mut self, row: u32, name: &Name, values: impl FnOnce() -> Vec<FieldChange>) {
        self.updated += 1;
        self.list(row, RowAction::Update, name, values);
    }

    fn list(&mut self, row: u32, action: RowAction, name: &Name, values: impl FnOnce() -> Vec<FieldChange>) {
        if self.changes.len() < MAX_LISTED {
            let mut change = RowChange { row, action, name: name.to_string(), fields: Vec::new(), values: Vec::new() };
            change.set_values(values());
            self.changes.push(change);
        }
    }

    pub fn label_profile_fields(&mut self, rules: &Rulebook) {
        for change in &mut self.changes {
            for field in change.fields.iter_mut().chain(change.values.iter_mut().map(|value| &mut value.field)) {
                *field = profile::label(field, rules).to_owned();
            }
        }
    }

    /// Looks up what the listed new rows fill, so that no plan has to keep that for all its rows.
    pub fn name_new_fields(&mut self, table: &Table, layout: &Layout) {
        let mut rows = table.rows();
        for change in self.changes.iter_mut().filter(|change| change.action == RowAction::Create) {
            let Some(row) = rows.find(|row| row.number() == change.row) else { return };
            let mut fields = row.filled_fields();
            fields.retain(|field| !["id", "state"].contains(field) && !layout.is_read_only(field));
            let value = |field| FieldChange::new(field, None::<&str>, row.as_read(field));
            change.set_values(fields.into_iter().map(value).collect());
        }
    }
}

word_enum! {
    /// Why an import warns.
    WarningCode {
        MoneyIgnored = "money_ignored",
        ProgressIgnored = "progress_ignored",
        RowIgnored = "row_ignored",
        NoExternalId = "no_external_id",
        LooksBlank = "looks_blank",
    }
}

/// Something that the file says and the import does not do, or the other way round.
#[derive(Debug, Serialize, ToSchema)]
#[schema(as = ImportWarning)]
pub struct Warning {
    row: Option<u32>,
    /// The column, or `file`.
    field: &'static str,
    code: WarningCode,
    /// A sentence that an organiser could read.
    message: String,
    /// How many later rows have the same warning.
    #[serde(skip)]
    repeats: usize,
}

#[derive(Debug, Default)]
pub struct Warnings {
    first: BTreeMap<WarningCode, Vec<Warning>>,
    total: usize,
}

impl Warnings {
    pub fn add(&mut self, code: WarningCode, row: Option<u32>, field: &'static str, message: String) {
        let first = self.first.entry(code).or_default();
        let is_of_a_column = matches!(code, WarningCode::NoExternalId | WarningCode::LooksBlank);
        if is_of_a_column && let Some(same) = first.iter_mut().find(|it| it.field == field && it.message == message) {
            same.repeats += 1;
            return;
        }
        self.total += 1;
        if first.len() < MAX_LISTED {
            first.push(Warning { row, field, code, message, repeats: 0 });
        }
    }

    pub fn total(&self) -> usize {
        self.total
    }

    /// In row order. The list is filled round-robin by code, so that many warnings of one code hide none of another.
    pub fn into_listed(self) -> Vec<Warning> {
        let mut turns = Vec::from_iter(self.first.into_values().flat_map(|first| first.into_iter().enumerate()));
        turns.sort_by_key(|(turn, _)| *turn);
        let mut listed = Vec::from_iter(turns.into_iter().take(MAX_LISTED).map(|(_, warning)| warning));
        listed.sort_by_key(|warning| warning.row);
        for warning in listed.iter_mut().filter(|warning| warning.repeats > 0) {
            warning.message += &format!(" This goes for {} rows.", warning.repeats + 1);
        }
        listed
    }
}
