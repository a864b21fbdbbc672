//! Parsing a row's cells. Each method records its problem and continues, so that one response lists them all.

use std::{borrow::Cow, cell::RefCell, fmt::Display};

use chrono::{DateTime, Utc};

use super::{
    Problem, Problems,
    cells::{
        cell::{self, Cell},
        date_time,
        entry::Entry,
        escape, money,
        notation::Notation,
        number,
    },
    column::{Column, Holds},
    format::record::{Kind, Record, trim},
    header::letters,
    problem::excerpt,
    report::{WarningCode, Warnings},
};
use crate::domain::{
    economy::money::{Amount, Coppers, MAX_AMOUNT, MAX_BALANCE},
    guild::rulebook::Rules,
    types::{
        text::{Metadata, Text},
        value::Word,
    },
};

/// Parsed, a cell takes many times the memory of its text.
const LONGEST_PARSED: usize = 16 * Metadata::MAX_BYTES;
const UNCALCULATED: &str = "is a formula whose value was not saved: open the file in a spreadsheet and save it again";

pub struct Row<'a> {
    number: u32,
    columns: &'a [Column],
    /// One for each of `columns`; a short row's last cells are blank.
    cells: Vec<(Cow<'a, str>, Kind)>,
    defaults: std::cell::Cell<&'a [(Column, String)]>,
    notation: &'a Notation,
    rules: Rules,
    coins: &'a money::Coins,
    notes: RefCell<Vec<Note>>,
}

enum Note {
    Problem(Problem),
    /// A field, and why no row has it.
    Lack(&'static str, &'static str),
    Warning(WarningCode, &'static str, String),
}

impl<'a> Row<'a> {
    pub(super) fn new(
        mut record: Record<'a>,
        columns: &'a [Column],
        defaults: &'a [(Column, String)],
        notation: &'a Notation,
        rules: &Rules,
        coins: &'a money::Coins,
    ) -> Self {
        let cells = columns.iter().map(|column| cell::take(&mut record, column, coins)).collect();
        let defaults = defaults.into();
        Self {
            number: record.number,
            columns,
            cells,
            defaults,
            notation,
            rules: rules.clone(),
            coins,
            notes: RefCell::default(),
        }
    }

    /// Turns off the `defaults` option for a row that updates an existing record.
    pub fn drop_defaults(&self) {
        self.defaults.set(&[]);
    }

    pub fn number(&self) -> u32 {
        self.number
    }

    /// Records a problem under the column that holds the field in this row.
    pub fn reject(&self, field: &'static str, message: impl Into<String>) {
        self.note(self.name_of(field), message.into());
    }

    pub fn warn(&self, code: WarningCode, field: &'static str, message: impl Into<String>) {
        self.notes.borrow_mut().push(Note::Warning(code, self.name_of(field), message.into()));
    }

    pub fn is_valid(&self) -> bool {
        self.notes.borrow().iter().all(|note| matches!(note, Note::Warning(..)))
    }

    /// Reads without recording problems or warnings.
    pub fn quietly<T>(&self, read: impl FnOnce(&Self) -> T) -> T {
        let notes = self.notes.take();
        let value = read(self);
        self.notes.replace(notes);
        value
    }

    /// Clears the recorded problems and warnings, so that the row can be read again.
    pub fn forget_notes(&self) {
        self.notes.take();
    }

    pub fn report_to(self, problems: &mut Problems, warnings: &mut Warnings) {
        for note in self.notes.into_inner() {
            match note {
                Note::Problem(problem) => problems.push(problem),
                Note::Lack(field, cause) => problems.lack(field, cause, self.number),
                Note::Warning(code, field, message) => warnings.add(code, Some(self.number), field, message),
            }
        }
    }

    pub fn has_column(&self, field: &str) -> bool {
        self.columns_of(field).next().is_some()
    }

    /// The fields that are not blank, in the order of their columns.
    pub fn filled_fields(&self) -> Vec<&'static str> {
        let mut fields = Vec::new();
        for Column { field, .. } in self.all_columns() {
            if self.peek(field).is_some() && !fields.contains(field) {
                fields.push(*field);
            }
        }
        fields
    }

    /// The cell as it was typed, if it is not blank, and never a default.
    pub fn typed(&self, field: &str) -> Option<&str> {
        self.own_cells(field).next().map(|cell| cell.text)
    }

    /// The cell or its default, if it is not blank.
    pub fn peek(&self, field: &str) -> Option<&str> {
        self.filled(field).next().map(|cell| cell.text)
    }

    /// For a preview: an amount in the guild's coins, a time in full, and anything else as it was typed.
    pub fn as_read(&self, field: &'static str) -> Option<String> {
        self.quietly(|row| match row.columns_of(field).next()?.holds {
            Holds::Money => row.money_up_to(field, MAX_BALANCE).value().map(|amount| row.rules.money(amount)),
            Holds::Moment => row.moment(field, Ok).value().map(date_time::to_the_second),
            Holds::Number => row.whole(field, Ok).value().map(|number| number.to_string()),
            Holds::YesOrNo => row.yes_or_no(field).value().map(|answer| answer.to_string()),
            Holds::Text | Holds::Lines => row.spelling(field).map(str::to_owned),
        })
    }

    /// The text of a cell, without noting a problem in it.
    pub fn key<T: Text>(&self, field: &str) -> Option<T> {
        parse_text(self.peek(field)?).ok()
    }

    /// A value that must be there. `kept` is what it is now, for a sheet without the column.
    pub fn required<T: Clone>(&self, field: &'static str, entry: Entry<T>, kept: Option<&T>) -> Option<T> {
        let lack = |cause| self.notes.borrow_mut().push(Note::Lack(self.name_of(field), cause));
        match (entry, kept) {
            (Entry::NoColumn, Some(kept)) => return Some(kept.clone()),
            (Entry::NoColumn, None) => lack("the sheet has no such column"),
            (Entry::Blank, _) if self.columns_of(field).all(|column| column.is_empty) => lack("its column is empty"),
            (Entry::Blank, _) => self.reject(field, "is required"),
            (entry, _) => return entry.value(),
        }
        None
    }

    pub fn text<T: Text + PartialEq>(&self, field: &str) -> Entry<T> {
        self.read(field, self.filled(field), |cell| parse_text(cell.text))
    }

    /// A name or an id. A cell that spells what is stored is right, even if no new text could be spelled so.
    pub fn name<T: Text + PartialEq + Clone + Display>(&self, field: &'static str, stored: Option<&T>) -> Entry<T> {
        let spelling = self.spelling(field);
        if let Some(stored) = stored.filter(|stored| spelling == Some(&stored.to_string())) {
            return Entry::Set(stored.clone());
        }
        if let Some(word) = spelling.filter(|text| escape::looks_blank(text)) {
            let message =
                format!("\"{word}\" under {field} is taken as it stands. If it means nothing, clear the cell.");
            self.warn(WarningCode::LooksBlank, field, message);
        }
        self.text(field)
    }

    /// The cell with all its invisible characters.
    pub fn spelling(&self, field: &str) -> Option<&str> {
        let own = self.columns.iter().zip(&self.cells).find(|(column, _)| column.field == field);
        let own = own.map(|(_, (cell, _))| cell.trim()).filter(|cell| !cell.is_empty() && !escape::is_dash(cell));
        escape::remove(own.or_else(|| self.peek(field))?).ok().filter(|text| !text.is_empty())
    }

    pub fn word<T: Word + PartialEq>(&self, field: &str) -> Entry<T> {
        self.choice(field, T::parse)
    }

    pub fn choice<T: PartialEq>(&self, field: &str, parse: impl Fn(&str) -> Result<T, String>) -> Entry<T> {
        self.read(field, self.valued(field), |Cell { text, .. }| {
            parse(number::plain(trim(text)).trim_end_matches('.')).map_err(|cause| about(text, cause))
        })
    }

    pub fn whole<T: PartialEq>(&self, field: &str, check: impl Fn(i64) -> Result<T, String>) -> Entry<T> {
        self.read(field, self.valued(field), |cell| {
            let number = number::whole(&cell.numeral(), self.notation.commas(), |number| check(number).is_ok());
            let duration = || date_time::seconds(&cell.numeral()).filter(|_| field.ends_with("_seconds"));
            let number = number.or_else(|cause| duration().ok_or(cause));
            check(number.map_err(|cause| about(cell.text, cause))?).map_err(|cause| about(cell.text, cause))
        })
    }

    pub fn yes_or_no(&self, field: &str) -> Entry<bool> {
        self.read(field, self.valued(field), |Cell { text, .. }| {
            number::yes_or_no(trim(text)).map_err(|cause| about(text, cause))
        })
    }

    pub fn money(&self, field: &'static str) -> Entry<Amount> {
        match self.money_up_to(field, MAX_AMOUNT) {
            Entry::Set(coppers) => Amount::new(coppers.0).map_or(Entry::Bad, Entry::Set),
            Entry::NoColumn => Entry::NoColumn,
            Entry::Blank => Entry::Blank,
            Entry::Bad => Entry::Bad,
        }
    }

    /// Columns that are headed by a coin add up. Any other gives the whole amount.
    pub fn money_up_to(&self, field: &'static str, most: i64) -> Entry<Coppers> {
        let range = || format!("must not be negative or over {}", self.rules.money(Coppers(most)));
        let amount = |cell: Cell| {
            let coppers = money::coppers(&cell.numeral(), cell.column.coin, self.notation.commas(), self.coins)
                .map_err(|cause| about(cell.text, money::advice(cause, &self.rules)))?;
            if (0..=most).contains(&coppers) { Ok(Coppers(coppers)) } else { Err(about(cell.text, range())) }
        };
        let whole = self.read(field, self.valued(field).filter(|cell| !cell.column.is_part), amount);
        let parts = self.valued(field).filter(|cell| cell.column.is_part);
        let parts = Vec::from_iter(parts.map(|cell| self.read(field, [cell].into_iter(), amount).value()));
        if parts.is_empty() || whole == Entry::Bad {
            return whole;
        }
        match parts.into_iter().map(|part| Some(part?.0)).sum::<Option<i64>>().map(Coppers) {
            Some(sum) if sum.0 > most => self.reject(field, range()),
            Some(sum) if whole == Entry::Blank || whole == Entry::Set(sum) => return Entry::Set(sum),
            Some(sum) => {
                self.reject(field, format!("differs from the row's coins, which make {}", self.rules.money(sum)))
            }
            None => {}
        }
        Entry::Bad
    }

    pub fn moment<T: PartialEq>(&self, field: &str, check: impl Fn(DateTime<Utc>) -> Result<T, String>) -> Entry<T> {
        self.read(field, self.valued(field), |cell| {
            date_time::read(&cell.numeral(), &self.notation.date_orders, &self.rules.zone())
                .and_then(&check)
                .map_err(|cause| about(cell.text, cause))
        })
    }

    /// A list or a piece of JSON.
    pub fn parsed<T: PartialEq>(&self, field: &str, parse: impl Fn(&str) -> Result<T, String>) -> Entry<T> {
        self.read(field, self.valued(field), |Cell { text, .. }| {
            if text.len() > LONGEST_PARSED {
                return Err(format!("must be at most {LONGEST_PARSED} bytes"));
            }
            parse(escape::remove(text).map_err(|cause| about(text, cause))?)
        })
    }

    pub fn metadata(&self, field: &str) -> Entry<Metadata> {
        self.parsed(field, |text| {
            let object = serde_json::from_str(text).map_err(|_| about(text, "is not a JSON object like {\"a\": 1}"))?;
            Metadata::parse(&object)
        })
    }

    fn read<'r, T: PartialEq>(
        &self,
        field: &str,
        cells: impl Iterator<Item = Cell<'r>>,
        parse: impl Fn(Cell) -> Result<T, String>,
    ) -> Entry<T> {
        let mut entry = if self.has_column(field) { Entry::Blank } else { Entry::NoColumn };
        for cell in cells {
            let read = match cell.kind {
                Kind::Uncalculated => Err(UNCALCULATED.into()),
                Kind::UnknownFormat => Err(format!(
                    "is stored as a date, time or number in cell {}{}, and how the sheet shows it is not known: \
                     type it again with an apostrophe in front",
                    letters(cell.column.index),
                    self.number
                )),
                _ if escape::is_error_value(cell.text) => Err(about(cell.text, escape::ERROR_VALUE)),
                _ => parse(cell),
            };
            let read = read.and_then(|value| match &entry {
                Entry::Set(earlier) if *earlier != value => {
                    Err(about(cell.text, format!("differs from the row's other {field} column: clear one of them")))
                }
                _ => Ok(value),
            });
            match read {
                Ok(value) => entry = Entry::Set(value),
                Err(message) => {
                    let heading =
                        cell.column.own_word(&self.rules).map(|word| format!("({word}) ")).unwrap_or_default();
                    self.note(cell.column.name, heading + &message);
                    return Entry::Bad;
                }
            }
        }
        entry
    }

    fn note(&self, name: &'static str, message: String) {
        self.notes.borrow_mut().push(Note::Problem(Problem::in_cell(self.number(), name, message)));
    }

    fn name_of(&self, field: &'static str) -> &'static str {
        let column = self.filled(field).next().map(|cell| cell.column).or_else(|| self.columns_of(field).next());
        column.map_or(field, |column| column.name)
    }

    /// Money can have several, one for each unit.
    fn columns_of(&self, field: &str) -> impl Iterator<Item = &Column> {
        self.all_columns().filter(move |column| column.field == field)
    }

    fn all_columns(&self) -> impl Iterator<Item = &Column> {
        let defaults: &[(Column, String)] = self.defaults.get();
        self.columns.iter().chain(defaults.iter().map(|(column, _)| column))
    }

    fn filled(&self, field: &str) -> impl Iterator<Item = Cell<'_>> {
        let defaults: &[(Column, String)] = self.defaults.get();
        let default = defaults.iter().find(|(column, _)| column.field == field && self.typed(field).is_none());
        self.own_cells(field).chain(default.map(|(column, text)| Cell { column, text, kind: Kind::Text }))
    }

    fn own_cells(&self, field: &str) -> impl Iterator<Item = Cell<'_>> {
        let cells = self.columns.iter().zip(&self.cells).filter(move |(column, _)| column.field == field);
        cells
            .map(|(column, (text, kind))| Cell { column, text: text.trim(), kind: *kind })
            .filter(|cell| !trim(cell.text).is_empty() && !escape::is_dash(cell.text))
    }

    /// For a field that holds no names, where `n/a` can only mean a blank.
    fn valued(&self, field: &str) -> impl Iterator<Item = Cell<'_>> {
        self.filled(field).filter(|cell| !escape::means_nothing(&cell.numeral()))
    }
}

fn parse_text<T: Text>(cell: &str) -> Result<T, String> {
    T::parse(escape::remove(cell).map_err(|cause| about(cell, cause))?)
}

fn about(cell: &str, cause: impl Display) -> String {
    format!("\"{}\" {cause}", excerpt(cell))
}
