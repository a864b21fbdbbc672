//! One row's cells as the game's values. Each reader notes what is wrong and goes on, so one answer names it all.

use std::{borrow::Cow, cell::RefCell, fmt::Display};

use super::header::Column;
use super::number::{self, Commas};
use super::problem::excerpt;
use super::record::{Record, trim};
use super::{Problem, Problems, guard, money};
use crate::rules::{
    money::{Amount, Coppers, MAX_AMOUNT},
    rulebook::Rules,
    text::{Metadata, Text},
    value::{Change, Word},
};

/// What a row says of one field.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Entry<T> {
    NoColumn,
    Blank,
    Bad,
    Set(T),
}

impl<T> Entry<T> {
    pub fn value(self) -> Option<T> {
        if let Self::Set(value) = self { Some(value) } else { None }
    }

    /// For a field that a blank cell clears.
    pub fn or_none(self) -> Change<Option<T>> {
        match self {
            Self::NoColumn | Self::Bad => Change::Keep,
            other => Change::Set(other.value()),
        }
    }

    pub fn or(self, default: T) -> Change<T> {
        match self {
            Self::NoColumn | Self::Bad => Change::Keep,
            other => Change::Set(other.value().unwrap_or(default)),
        }
    }
}

pub struct Row<'a> {
    number: u32,
    columns: &'a [Column],
    /// One for each of `columns`; a short row's last cells are blank.
    cells: Vec<Cow<'a, str>>,
    commas: Commas,
    rules: Rules,
    coins: &'a money::Coins,
    problems: RefCell<Vec<Problem>>,
}

impl<'a> Row<'a> {
    pub(super) fn new(
        mut record: Record<'a>,
        columns: &'a [Column],
        commas: Commas,
        rules: Rules,
        coins: &'a money::Coins,
    ) -> Self {
        let cell = |column: &Column| record.cells.get_mut(column.index).map(std::mem::take).unwrap_or_default();
        let cells = columns.iter().map(cell).collect();
        Self { number: record.number, columns, cells, commas, rules, coins, problems: RefCell::default() }
    }

    pub fn number(&self) -> u32 {
        self.number
    }

    /// Notes a problem under the column that holds the field in this row.
    pub fn object(&self, field: &'static str, message: impl Into<String>) {
        let column = self.filled(field).next().map(|(column, _)| column).or_else(|| self.columns_of(field).next());
        self.note(column.map_or(field, |column| column.name), message.into());
    }

    pub fn is_sound(&self) -> bool {
        self.problems.borrow().is_empty()
    }

    pub fn report_to(self, problems: &mut Problems) {
        let is_total = |cell: &str| ["total", "totals", "sum"].iter().any(|word| word.eq_ignore_ascii_case(cell));
        if !self.is_sound() && self.cells.iter().any(|cell| is_total(trim(cell).trim_end_matches(':'))) {
            self.note("row", "may be a row of totals: if so, delete it".into());
        }
        self.problems.into_inner().into_iter().for_each(|problem| problems.push(problem));
    }

    /// The cell as it was typed, if it is not blank.
    pub fn peek(&self, field: &str) -> Option<&str> {
        self.filled(field).next().map(|(_, cell)| cell)
    }

    /// The text of a cell, without noting a problem in it.
    pub fn key<T: Text>(&self, field: &str) -> Option<T> {
        parse_text(self.peek(field)?).ok()
    }

    /// A value that must be there. `kept` is what it is now, for a sheet without the column.
    pub fn required<T: Clone>(&self, field: &'static str, entry: Entry<T>, kept: Option<&T>) -> Option<T> {
        match (entry, kept) {
            (Entry::NoColumn, Some(kept)) => return Some(kept.clone()),
            (Entry::NoColumn, None) => self.object(field, "is required here, and the sheet has no such column"),
            (Entry::Blank, _) => self.object(field, "is required"),
            (entry, _) => return entry.value(),
        }
        None
    }

    pub fn text<T: Text + PartialEq>(&self, field: &str) -> Entry<T> {
        self.read(field, |_, cell| parse_text(cell))
    }

    /// As `text`, but a cell that spells what is stored is right, even if no new text could be spelled so.
    pub fn text_or_stored<T: Text + PartialEq + Clone + Display>(&self, field: &str, stored: Option<&T>) -> Entry<T> {
        match stored.filter(|stored| self.spelling(field) == Some(&stored.to_string())) {
            Some(stored) => Entry::Set(stored.clone()),
            None => self.text(field),
        }
    }

    /// The cell with all its invisible characters.
    pub fn spelling(&self, field: &str) -> Option<&str> {
        let (_, cell) = self.columns.iter().zip(&self.cells).find(|(column, _)| column.field == field)?;
        guard::remove(cell.trim()).ok().filter(|text| !text.is_empty() && !guard::is_dash(cell.trim()))
    }

    pub fn word<T: Word + PartialEq>(&self, field: &str) -> Entry<T> {
        self.choice(field, T::parse)
    }

    pub fn choice<T: PartialEq>(&self, field: &str, parse: impl Fn(&str) -> Result<T, String>) -> Entry<T> {
        self.read(field, |_, cell| {
            parse(number::plain(trim(cell)).trim_end_matches('.')).map_err(|cause| about(cell, cause))
        })
    }

    pub fn whole<T: PartialEq>(&self, field: &str, check: impl Fn(i64) -> Result<T, String>) -> Entry<T> {
        self.read(field, |_, cell| {
            let number = number::whole(numeral(cell), self.commas, |number| check(number).is_ok());
            check(number.map_err(|cause| about(cell, cause))?).map_err(|cause| about(cell, cause))
        })
    }

    pub fn yes_or_no(&self, field: &str) -> Entry<bool> {
        self.read(field, |_, cell| number::yes_or_no(trim(cell)).map_err(|cause| about(cell, cause)))
    }

    pub fn money(&self, field: &str) -> Entry<Amount> {
        self.read(field, |column, cell| {
            let coppers = money::coppers(numeral(cell), column.coin, self.commas, self.coins)
                .map_err(|cause| about(cell, money::advice(cause, self.rules)))?;
            Amount::new(coppers).map_err(|_| {
                about(cell, format!("must not be negative or over {}", self.rules.money(Coppers(MAX_AMOUNT))))
            })
        })
    }

    pub fn metadata(&self) -> Entry<Metadata> {
        self.read("metadata", |_, cell| {
            // Parsed JSON takes many times the memory of its text.
            if cell.len() > 16 * Metadata::MAX_BYTES {
                return Err(format!("must be at most {} bytes as JSON", Metadata::MAX_BYTES));
            }
            let object = serde_json::from_str(cell).map_err(|_| about(cell, "is not a JSON object like {\"a\": 1}"))?;
            Metadata::parse(&object)
        })
    }

    fn read<T: PartialEq>(&self, field: &str, parse: impl Fn(&Column, &str) -> Result<T, String>) -> Entry<T> {
        let mut entry = if self.columns_of(field).next().is_some() { Entry::Blank } else { Entry::NoColumn };
        for (column, cell) in self.filled(field) {
            let read = parse(column, cell).and_then(|value| match &entry {
                Entry::Set(earlier) if *earlier != value => {
                    Err(about(cell, format!("differs from the row's other {field} column: clear one of them")))
                }
                _ => Ok(value),
            });
            match read {
                Ok(value) => entry = Entry::Set(value),
                Err(message) => {
                    let heading = column.word.map(|word| format!("({word}) ")).unwrap_or_default();
                    self.note(column.name, heading + &message);
                    return Entry::Bad;
                }
            }
        }
        entry
    }

    fn note(&self, name: &'static str, message: String) {
        self.problems.borrow_mut().push(Problem::in_cell(self.number(), name, message));
    }

    /// Money can have several, one for each unit.
    fn columns_of(&self, field: &str) -> impl Iterator<Item = &Column> {
        self.columns.iter().filter(move |column| column.field == field)
    }

    fn filled(&self, field: &str) -> impl Iterator<Item = (&Column, &str)> {
        let cells = self.columns.iter().zip(&self.cells).filter(move |(column, _)| column.field == field);
        cells
            .map(|(column, cell)| (column, cell.trim()))
            .filter(|(_, cell)| !trim(cell).is_empty() && !guard::is_dash(cell))
    }
}

fn parse_text<T: Text>(cell: &str) -> Result<T, String> {
    T::parse(guard::remove(cell).map_err(|cause| about(cell, cause))?)
}

/// A number may have been typed as text, with the apostrophe that spreadsheets use for it.
fn numeral(cell: &str) -> &str {
    trim(cell).trim_start_matches('\'')
}

fn about(cell: &str, cause: impl Display) -> String {
    format!("\"{}\" {cause}", excerpt(cell))
}
