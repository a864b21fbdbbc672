//! A file opened, whichever its format: rows of cells.

use std::borrow::Cow;

use encoding_rs::Encoding;

use super::{
    csv_reader::Records,
    encoding,
    record::Record,
    workbook::{self, Grid, GridRows},
};
use crate::spreadsheet::{Fit, Outline, Problem, Rejection};

#[derive(Debug)]
pub enum Content<'a> {
    Text(Cow<'a, str>),
    Grid(Grid),
}

impl<'a> Content<'a> {
    /// The format is known by the bytes, since clients label files by their names, or not at all.
    pub fn open(
        bytes: &'a [u8],
        charset: Option<&'static Encoding>,
        sheet: Option<&str>,
        fit: &dyn Fn(&Content) -> Fit,
        outline: &mut Outline,
    ) -> Result<Self, Rejection> {
        if bytes.starts_with(b"PK\x03\x04") {
            return workbook::read(bytes, sheet, fit, outline);
        }
        let text = encoding::decode(bytes, charset, outline)?;
        if sheet.is_some() {
            return Err(Problem::in_option("sheet", "is for workbooks, and this is a CSV file, which has none").into());
        }
        Ok(Self::Text(text))
    }
}

#[derive(Debug, Clone)]
pub enum Rows<'a> {
    Text(Records<'a>),
    Grid(GridRows<'a>),
}

impl Rows<'_> {
    pub fn separator(&self) -> Option<char> {
        if let Self::Text(records) = self { Some(records.separator()) } else { None }
    }
}

impl<'a> Iterator for Rows<'a> {
    type Item = Result<Record<'a>, Problem>;

    fn next(&mut self) -> Option<Self::Item> {
        match self {
            Self::Text(records) => records.next(),
            Self::Grid(rows) => rows.next().map(Ok),
        }
    }
}
