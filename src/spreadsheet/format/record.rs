//! A row of cells, from a file of any format.

use std::{borrow::Cow, ops::RangeInclusive};

#[derive(Debug)]
pub struct Record<'a> {
    pub number: u32,
    pub cells: Vec<Cow<'a, str>>,
    /// One for each cell of a workbook. Those of a CSV file are all text.
    pub kinds: Vec<(Kind, Shown<'a>)>,
    /// The columns that its only value is merged across.
    pub spanned: Option<RangeInclusive<usize>>,
}

/// What a workbook's cell shows for its value.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum Shown<'a> {
    #[default]
    Value,
    As(&'a str),
    Unknown,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum Kind {
    #[default]
    Text,
    /// Its point is a decimal point.
    Number,
    /// A date, a time of day or a duration.
    Time,
    /// In a column of text: a number or a time of which it is not known how the sheet shows it.
    UnknownFormat,
    /// A formula that was saved without its result.
    Uncalculated,
}

impl<'a> Record<'a> {
    pub fn cell(&self, index: usize) -> &str {
        self.cells.get(index).map_or("", |cell| trim(cell))
    }

    pub fn kind(&self, index: usize) -> Kind {
        self.kinds.get(index).map_or(Kind::Text, |(kind, _)| *kind)
    }

    pub fn shown(&self, index: usize) -> Shown<'a> {
        self.kinds.get(index).map_or(Shown::Value, |(_, shown)| *shown)
    }

    pub fn is_blank(&self) -> bool {
        self.cells.iter().all(|cell| trim(cell).is_empty())
    }
}

/// Also drops the invisible marks that pasted text and joined files carry.
pub fn trim(cell: &str) -> &str {
    cell.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}'))
}

/// The indexes of the cells that are not blank.
pub fn filled(record: &Record) -> impl Iterator<Item = usize> {
    record.cells.iter().enumerate().filter(|(_, cell)| !trim(cell).is_empty()).map(|(index, _)| index)
}
