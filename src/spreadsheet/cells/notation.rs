//! How one file writes its numbers and dates, as its unambiguous cells show.

use super::{
    date_time::{self, DateOrder},
    number::{Commas, decimal_marks},
};
use crate::spreadsheet::{
    column::{Column, Holds},
    format::record::{Kind, Record},
};

#[derive(Debug)]
pub struct Notation {
    separator: Option<char>,
    has_decimal_point: bool,
    has_decimal_comma: bool,
    /// Those that fit every date so far.
    pub date_orders: Vec<DateOrder>,
}

impl Notation {
    pub fn new(separator: Option<char>) -> Self {
        Self { separator, has_decimal_point: false, has_decimal_comma: false, date_orders: DateOrder::ALL.to_vec() }
    }

    pub fn observe(&mut self, record: &Record, columns: &[Column]) {
        // A workbook's own numbers and dates were not typed as they are stored.
        for column in columns.iter().filter(|column| record.kind(column.index) == Kind::Text) {
            let text = record.cell(column.index);
            match column.holds {
                Holds::Number | Holds::Money => {
                    for mark in decimal_marks(text, column.holds == Holds::Number) {
                        self.has_decimal_point |= mark == '.';
                        self.has_decimal_comma |= mark == ',';
                    }
                }
                Holds::Moment => {
                    if let Some(possible) = date_time::possible_orders(text) {
                        self.date_orders.retain(|order| possible.contains(order));
                    }
                }
                Holds::Text | Holds::Lines | Holds::YesOrNo => {}
            }
        }
    }

    pub fn commas(&self) -> Commas {
        match (self.has_decimal_point, self.has_decimal_comma, self.separator) {
            (true, false, _) => Commas::BesideDecimalPoints,
            (false, true, _) => Commas::AreDecimal,
            (true, true, _) | (_, _, Some(';')) => Commas::MayBeDecimal,
            (_, _, Some(',')) => Commas::SeparateCells,
            _ => Commas::GroupThousands,
        }
    }
}
