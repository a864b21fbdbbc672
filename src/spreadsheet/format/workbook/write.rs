//! Writes an `.xlsx` export. Its rows wait in a temporary file, so its size costs no memory.

use std::{fs::File, io::Seek};

use rust_xlsxwriter::{DocProperties, Format, Worksheet, XlsxError};

use super::OWN_MARK;
use crate::spreadsheet::{
    cells::escape::{EXACT_DIGITS, is_digits},
    format::csv_writer::{Cell, Writer},
};

/// What one sheet of Excel holds. A longer ledger goes on in the next.
const MAX_ROWS: u32 = 1 << 20;
/// What one cell holds. Only the read-only list of a hunter's items can be longer.
const MAX_CHARACTERS: usize = 32_767;
const COLUMN_WIDTH: u32 = 18;

pub struct Workbook {
    book: rust_xlsxwriter::Workbook,
    name: &'static str,
    headings: Vec<Cell>,
    sheets: usize,
    next_row: u32,
}

impl Workbook {
    pub fn new(name: &'static str) -> Self {
        let mut book = rust_xlsxwriter::Workbook::new();
        book.set_properties(&DocProperties::new().set_custom_property(OWN_MARK, true));
        Self { book, name, headings: Vec::new(), sheets: 0, next_row: 0 }
    }

    /// The first page must have the headings.
    pub fn add(&mut self, page: Writer) -> Result<(), XlsxError> {
        if self.sheets == 0 {
            self.headings = page.headings;
            self.start_sheet()?;
        }
        // With this format, what someone types into the cell later is text too.
        let text = Format::new().set_num_format("@");
        for row in &page.rows {
            if self.next_row == MAX_ROWS {
                self.start_sheet()?;
            }
            write_row(self.book.worksheet_from_index(self.sheets - 1)?, self.next_row, row, &text)?;
            self.next_row += 1;
        }
        Ok(())
    }

    /// A temporary file, to be read from its start.
    pub fn finish(mut self) -> Result<File, XlsxError> {
        let mut file = tempfile::tempfile()?;
        self.book.save_to_writer(&mut file)?;
        file.rewind()?;
        Ok(file)
    }

    fn start_sheet(&mut self) -> Result<(), XlsxError> {
        (self.sheets, self.next_row) = (self.sheets + 1, 1);
        let sheet = self.book.add_worksheet_with_constant_memory()?;
        sheet.set_name(if self.sheets == 1 {
            self.name.to_owned()
        } else {
            format!("{} {}", self.name, self.sheets)
        })?;
        sheet.set_freeze_panes(1, 0)?;
        for (column, _) in (0..).zip(&self.headings) {
            sheet.set_column_width(column, COLUMN_WIDTH)?;
        }
        write_row(sheet, 0, &self.headings, &Format::new().set_bold())
    }
}

fn write_row(sheet: &mut Worksheet, row: u32, cells: &[Cell], format: &Format) -> Result<(), XlsxError> {
    for (column, cell) in (0..).zip(cells) {
        match cell {
            Cell::Value(value) if value.is_empty() => continue,
            Cell::Value(value) => {
                match value.parse::<f64>().ok().filter(|_| is_digits(value) && value.len() <= EXACT_DIGITS) {
                    Some(number) => sheet.write_number(row, column, number),
                    None => sheet.write_string(row, column, value),
                }
            }
            Cell::Text(text) if text.chars().count() > MAX_CHARACTERS => {
                sheet.write_string(row, column, String::from_iter(text.chars().take(MAX_CHARACTERS / 2).chain(['…'])))
            }
            Cell::Text(text) => sheet.write_string_with_format(row, column, text, format),
        }?;
    }
    Ok(())
}
