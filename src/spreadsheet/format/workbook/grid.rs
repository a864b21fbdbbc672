//! One sheet's values, packed: all text in one string, and a few bytes for each cell that has any.

use std::{borrow::Cow, collections::BTreeMap, fmt::Write, slice::ChunkBy};

use super::damaged;
use crate::spreadsheet::{
    MAX_ROWS, Rejection,
    cells::escape,
    format::record::{Kind, Record, Shown, trim},
    header::MAX_TITLE_ROWS,
};

pub const LAST_ROW: usize = MAX_ROWS + MAX_TITLE_ROWS;
const MAX_COLUMNS: usize = 256;
/// A workbook stores a repeated text once, so its unpacked size is no bound on this.
const MAX_MEMORY: usize = 64 << 20;
/// From here on a spreadsheet has not kept all digits.
const FIRST_INEXACT: f64 = 1e15;

#[derive(Debug, Clone, Copy)]
pub enum Value<'a> {
    Text(&'a str),
    Number(f64, Shown<'a>),
    /// As in `2027-01-31T19:30:00`.
    Date(&'a str, Shown<'a>),
    /// A time of day or a duration, in seconds.
    Time(i64, Shown<'a>),
    /// What a formula that failed shows, in the spreadsheet's language.
    Error(&'a str),
    Uncalculated,
}

impl Value<'_> {
    pub fn is_blank(self) -> bool {
        matches!(self, Self::Text(text) if trim(text).is_empty())
    }
}

#[derive(Debug, Default)]
pub struct Grid {
    text: String,
    packed: Vec<PackedCell>,
    merges: Vec<Merge>,
    width: usize,
    /// Our exports hold text as it is. In any other workbook a dash or an apostrophe means what it does in a CSV file.
    is_own: bool,
}

#[derive(Debug, Clone, Copy)]
struct PackedCell {
    /// Counted from 1.
    row: u32,
    /// Of its text, which starts where that of the one before ends.
    length: u32,
    /// Of what it shows, which follows its text. Zero if that is its text, and none if it is not known.
    shown_length: Option<u8>,
    column: u8,
    kind: Kind,
}

/// A cell that covers others, below it or to its right. Rows count from 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Merge {
    first_row: u32,
    last_row: u32,
    column: u8,
    last_column: u8,
}

impl Grid {
    pub(super) fn new(is_own: bool) -> Self {
        Self { is_own, ..Self::default() }
    }

    /// Rows and columns count from 0. Rows must come in order.
    pub(super) fn put(&mut self, row: usize, column: usize, value: Value) -> Result<(), Rejection> {
        let is_own_text = self.is_own && matches!(value, Value::Text(text) if !text.trim().is_empty());
        if value.is_blank() && !is_own_text {
            return Ok(());
        }
        let column = Self::column(column)?;
        let row = u32::try_from(row).ok().filter(|_| row < LAST_ROW);
        let row = row.ok_or_else(Rejection::too_many_rows)? + 1;
        if self.packed.last().is_some_and(|last| last.row > row) {
            return Err(damaged(()));
        }
        let start = self.text.len();
        if let Value::Text(text) = value {
            self.check_room(text.len())?;
        }
        let (kind, shown) = self.write(value);
        let length = u32::try_from(self.text.len() - start).map_err(damaged)?;
        let shown_length = match shown {
            Shown::Value => Some(0),
            Shown::As(text) => u8::try_from(text.len()).ok().inspect(|_| self.text.push_str(text)),
            Shown::Unknown => None,
        };
        self.packed.push(PackedCell { row, length, shown_length, column, kind });
        self.width = self.width.max(usize::from(column) + 1);
        self.check_room(0)
    }

    /// Rows and columns count from 0.
    pub(super) fn merge(
        &mut self,
        (first_row, column): (usize, usize),
        (last_row, last_column): (usize, usize),
    ) -> Result<(), Rejection> {
        let number = |row: usize| u32::try_from(row.min(LAST_ROW) + 1).map_err(damaged);
        if let (true, Ok(column)) = (first_row < last_row || column < last_column, u8::try_from(column)) {
            let last_column = u8::try_from(last_column).unwrap_or(u8::MAX);
            self.merges.push(Merge { first_row: number(first_row)?, last_row: number(last_row)?, column, last_column });
        }
        self.check_room(size_of_val(self.merges.as_slice()))
    }

    /// A merged value counts towards the limit in every row that it covers.
    pub(super) fn finish(&mut self) -> Result<(), Rejection> {
        if self.merges.is_empty() {
            return Ok(());
        }
        self.merges.sort_unstable();
        let spelled_out: usize = self.rows().flat_map(|row| row.cells).map(|cell| cell.len()).sum();
        self.check_room(spelled_out.saturating_sub(self.text.len()))
    }

    pub(super) fn column(index: usize) -> Result<u8, Rejection> {
        let too_wide = |_| Rejection::TooLarge(format!("A sheet can have values in {MAX_COLUMNS} columns at most."));
        u8::try_from(index).map_err(too_wide)
    }

    pub(super) fn check_room(&self, bytes: usize) -> Result<(), Rejection> {
        if bytes.saturating_add(self.text.len() + size_of_val(self.packed.as_slice())) > MAX_MEMORY {
            let most = MAX_MEMORY >> 20;
            return Err(Rejection::TooLarge(format!("A sheet's values may take {most} MiB at most. Split it.")));
        }
        Ok(())
    }

    fn write<'v>(&mut self, value: Value<'v>) -> (Kind, Shown<'v>) {
        let shown = match value {
            // Its format may hide that it has been rounded.
            Value::Number(number, _) if number.abs() >= FIRST_INEXACT => Shown::Value,
            Value::Number(_, shown) | Value::Date(_, shown) | Value::Time(_, shown) => shown,
            _ => Shown::Value,
        };
        let (written, kind) = match value {
            Value::Text(text) if self.is_own && escape::is_needed(text) => (write!(self.text, "'{text}"), Kind::Text),
            Value::Text(text) => (self.text.write_str(text), Kind::Text),
            Value::Number(number, _) => (self.text.write_str(&as_shown(number)), Kind::Number),
            Value::Date(date, _) => (self.text.write_str(date), Kind::Time),
            Value::Time(seconds, _) => {
                (write!(self.text, "{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60), Kind::Time)
            }
            Value::Error(shown) if escape::is_error_value(shown) => (self.text.write_str(shown), Kind::Text),
            Value::Error(_) => (self.text.write_str("#ERROR!"), Kind::Text),
            Value::Uncalculated => (self.text.write_str("=…"), Kind::Uncalculated),
        };
        written.expect("a string takes any text");
        (kind, shown)
    }

    pub fn width(&self) -> usize {
        self.width
    }

    pub fn check_length_below(&self, header_row: u32) -> Result<(), Rejection> {
        let rows = self.packed.last().map_or(0, |last| last.row - header_row);
        if rows as usize > MAX_ROWS { Err(Rejection::too_many_rows()) } else { Ok(()) }
    }

    pub fn rows(&self) -> GridRows<'_> {
        GridRows {
            text: &self.text,
            rows: self.packed.chunk_by(|one, next| one.row == next.row),
            merges: &self.merges,
            covering: BTreeMap::new(),
        }
    }
}

/// To fifteen digits, so that 0.1 + 0.2 is 0.3. A longer number gets the exponent by which it is known as rounded.
fn as_shown(number: f64) -> String {
    if number.abs() >= FIRST_INEXACT {
        return format!("{number:.5E}").replace('E', "E+");
    }
    if number.fract() == 0.0 {
        return number.to_string();
    }
    format!("{number:.*e}", escape::EXACT_DIGITS - 1).parse().unwrap_or(number).to_string()
}

#[derive(Debug, Clone)]
pub struct GridRows<'a> {
    text: &'a str,
    rows: ChunkBy<'a, PackedCell, fn(&PackedCell, &PackedCell) -> bool>,
    /// Those that start further down.
    merges: &'a [Merge],
    /// By column: the last row of the merged cell that covers it, and that cell.
    covering: BTreeMap<u8, (u32, GridCell<'a>)>,
}

type GridCell<'a> = (&'a str, (Kind, Shown<'a>));

impl<'a> Iterator for GridRows<'a> {
    type Item = Record<'a>;

    /// A row with no value of its own stays empty, whatever covers it.
    fn next(&mut self) -> Option<Record<'a>> {
        let packed = self.rows.next()?;
        let number = packed.first()?.row;
        self.covering.retain(|_, (last_row, _)| *last_row >= number);
        let width = usize::from(packed.iter().map(|cell| cell.column).chain(self.covering.keys().copied()).max()?) + 1;
        let mut cells = vec![GridCell::default(); width];
        for cell in packed {
            let (text, rest) = self.text.split_at(cell.length as usize);
            let (shown, rest) = rest.split_at(cell.shown_length.map_or(0, usize::from));
            self.text = rest;
            let shown = match cell.shown_length {
                Some(0) => Shown::Value,
                Some(_) => Shown::As(shown),
                None => Shown::Unknown,
            };
            *cells.get_mut(usize::from(cell.column))? = (text, (cell.kind, shown));
        }
        for (column, (_, cell)) in &self.covering {
            *cells.get_mut(usize::from(*column))? = *cell;
        }
        let (reached, below) = self.merges.split_at(self.merges.partition_point(|merge| merge.first_row <= number));
        self.merges = below;
        let mut spanned = None;
        for merge in reached.iter().filter(|merge| merge.first_row == number) {
            let cell = cells.get(usize::from(merge.column)).copied().unwrap_or_default();
            self.covering.insert(merge.column, (merge.last_row, cell));
            if !cell.0.is_empty() && cells.iter().filter(|(text, _)| !text.is_empty()).count() == 1 {
                spanned = Some(usize::from(merge.column)..=usize::from(merge.last_column));
            }
        }
        let (cells, kinds) = cells.into_iter().map(|(text, kind)| (Cow::Borrowed(text), kind)).unzip();
        Some(Record { number, cells, kinds, spanned })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_has_the_digits_that_a_spreadsheet_shows() {
        for (number, text) in [
            (85.0, "85"),
            (0.1 + 0.2, "0.3"),
            (84.999_999_999_999_99, "85"),
            (-1.125, "-1.125"),
            (999_999_999_999_999.0, "999999999999999"),
            (1e15, "1.00000E+15"),
        ] {
            assert_eq!(as_shown(number), text);
        }
    }
}
