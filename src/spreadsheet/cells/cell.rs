//! One cell of a row, as its column reads it.

use std::borrow::Cow;

use super::{money::Coins, number::plain};
use crate::spreadsheet::{
    column::{Column, Holds},
    format::record::{Kind, Record, Shown, trim},
};

const BREAKS: [char; 3] = ['\n', '\r', '\t'];

/// A cell that is not blank.
#[derive(Clone, Copy)]
pub struct Cell<'r> {
    pub column: &'r Column,
    pub text: &'r str,
    pub kind: Kind,
}

impl Cell<'_> {
    pub fn numeral(&self) -> Cow<'_, str> {
        match self.kind {
            // With a fourth decimal, 1.125 cannot be taken for a thousand and more.
            Kind::Number if self.text.contains('.') && !self.text.contains('E') => format!("{}000", self.text).into(),
            // A number may have been typed as text, with the apostrophe that spreadsheets use for it.
            _ => trim(self.text).trim_start_matches('\'').into(),
        }
    }
}

/// A workbook's cell has a value, and shows it in some format. A column of text reads what is shown. Others read the
/// value, which has every digit, unless the format changes its meaning.
pub fn take<'a>(record: &mut Record<'a>, column: &Column, coins: &Coins) -> (Cow<'a, str>, Kind) {
    let kind = record.kind(column.index);
    let shown = record.shown(column.index);
    let value = record.cells.get_mut(column.index).map(std::mem::take).unwrap_or_default();
    match (column.holds, shown) {
        (Holds::Text | Holds::Lines, Shown::As(shown)) => (shown.into(), Kind::Text),
        (Holds::Text | Holds::Lines, Shown::Unknown) => (value, Kind::UnknownFormat),
        // A name may be wrapped over two lines of its cell.
        (Holds::Text, _) if value.contains(BREAKS) => {
            let lines = value.split(BREAKS).map(str::trim).filter(|line| !line.is_empty());
            (Vec::from_iter(lines).join(" ").into(), kind)
        }
        (_, Shown::As(shown)) if shown.ends_with('%') => (shown.into(), Kind::Text),
        // The format may show a unit that the value lacks, as `0 "gp"` or `0 "h"` does.
        (Holds::Money | Holds::Number, Shown::As(shown)) if kind == Kind::Number => {
            let shown = plain(shown);
            let unit = shown.trim_matches(|c: char| c.is_ascii_digit() || c.is_whitespace() || ".,'-".contains(c));
            let is_coin = column.holds == Holds::Money && coins.has(unit);
            let is_time =
                column.field.ends_with("_seconds") && !unit.is_empty() && unit.chars().all(char::is_alphabetic);
            if is_coin || is_time {
                (format!("{} {unit}", Cell { column, text: &value, kind }.numeral()).into(), Kind::Text)
            } else {
                (value, kind)
            }
        }
        _ => (value, kind),
    }
}
