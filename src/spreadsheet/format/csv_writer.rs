//! Rows of cells to be written, and from them CSV text that any spreadsheet opens safely.

use std::fmt::Display;

use csv::{QuoteStyle, Terminator, WriterBuilder};

use crate::spreadsheet::cells::escape;

const IN_MEMORY: &str = "rows of one width can be written to memory";

#[derive(Debug, PartialEq, Eq)]
pub enum Cell {
    /// Users' text.
    Text(String),
    /// A number, a time or a word of the API, which needs neither escaping nor quotes.
    Value(String),
}

/// One page of a file.
#[derive(Debug, Default)]
pub struct Writer {
    /// Only the first page has them.
    pub(in crate::spreadsheet) headings: Vec<Cell>,
    pub(in crate::spreadsheet) rows: Vec<Vec<Cell>>,
    row: Vec<Cell>,
}

impl Writer {
    pub fn with_header<'h>(headings: impl IntoIterator<Item = &'h str>) -> Self {
        Self { headings: headings.into_iter().map(|heading| Cell::Text(heading.into())).collect(), ..Self::default() }
    }

    pub fn text(&mut self, text: &str) -> &mut Self {
        self.row.push(Cell::Text(text.into()));
        self
    }

    pub fn value(&mut self, value: impl Display) -> &mut Self {
        self.row.push(Cell::Value(value.to_string()));
        self
    }

    pub fn cell(&mut self, cell: Cell) -> &mut Self {
        self.row.push(cell);
        self
    }

    pub fn optional_text(&mut self, text: Option<&str>) -> &mut Self {
        self.text(text.unwrap_or_default())
    }

    pub fn optional_value(&mut self, value: Option<impl Display>) -> &mut Self {
        match value {
            Some(value) => self.value(value),
            None => self.value(""),
        }
    }

    pub fn end_row(&mut self) {
        self.rows.push(std::mem::take(&mut self.row));
    }

    pub fn into_csv(self) -> String {
        let header = Some(self.headings).filter(|headings| !headings.is_empty());
        // Without the byte order mark, Excel reads UTF-8 as Windows-1252.
        let start = if header.is_some() { "\u{feff}" } else { "" };
        // The crate cannot be told to quote for both semicolons and tabs, so `field` decides cell by cell.
        let mut csv = WriterBuilder::new()
            .quote_style(QuoteStyle::Never)
            .terminator(Terminator::CRLF)
            .from_writer(Vec::from(start));
        for row in header.into_iter().chain(self.rows) {
            csv.write_record(row.into_iter().map(field)).expect(IN_MEMORY);
        }
        String::from_utf8(csv.into_inner().expect(IN_MEMORY)).expect("every cell is text")
    }
}

fn field(cell: Cell) -> Vec<u8> {
    let text = match cell {
        Cell::Value(value) => return value.into(),
        Cell::Text(text) if escape::is_needed(&text) => format!("'{text}"),
        Cell::Text(text) => text,
    };
    // Some spreadsheets split at semicolons and tabs too, which would let a formula start inside a cell.
    if text.contains([',', ';', '\t', '"', '\n', '\r']) { quoted(&text) } else { text.into() }
}

fn quoted(cell: &str) -> Vec<u8> {
    let mut writer = WriterBuilder::new().quote_style(QuoteStyle::Always).buffer_capacity(256).from_writer(Vec::new());
    writer.write_record([cell]).expect(IN_MEMORY);
    let mut line = writer.into_inner().expect(IN_MEMORY);
    let _line_end = line.pop();
    line
}
