//! From cells to CSV text that any spreadsheet opens safely.

use std::fmt::Display;

use csv::{QuoteStyle, Terminator, WriterBuilder};

use super::guard;

const IN_MEMORY: &str = "rows of one width can be written to memory";

#[derive(Debug)]
pub struct Writer(csv::Writer<Vec<u8>>);

impl Default for Writer {
    fn default() -> Self {
        Self::after("")
    }
}

impl Writer {
    /// The start of a file. Without the byte order mark, Excel reads UTF-8 as Windows-1252.
    pub fn with_header(columns: &str) -> Self {
        let mut writer = Self::after("\u{feff}");
        writer.0.write_record(columns.split(',')).expect(IN_MEMORY);
        writer
    }

    fn after(start: &str) -> Self {
        // The crate cannot be told to quote for both semicolons and tabs, so `text` decides cell by cell.
        Self(WriterBuilder::new().quote_style(QuoteStyle::Never).terminator(Terminator::CRLF).from_writer(start.into()))
    }

    /// A cell of users' text.
    pub fn text(&mut self, text: &str) -> &mut Self {
        let cell = format!("{}{text}", if guard::is_needed(text) { "'" } else { "" });
        // Some spreadsheets split at semicolons and tabs too, which would let a formula start inside a cell.
        self.cell(if text.contains([',', ';', '\t', '"', '\n', '\r']) { quoted(&cell) } else { cell.into() })
    }

    /// A cell that needs neither guard nor quotes: a number, a time or one of our own words.
    pub fn value(&mut self, value: impl Display) -> &mut Self {
        self.cell(value.to_string().into())
    }

    fn cell(&mut self, cell: Vec<u8>) -> &mut Self {
        self.0.write_field(cell).expect(IN_MEMORY);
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
        self.0.write_record(None::<&str>).expect(IN_MEMORY);
    }

    pub fn finish(self) -> String {
        String::from_utf8(self.0.into_inner().expect(IN_MEMORY)).expect("every cell is text")
    }
}

fn quoted(cell: &str) -> Vec<u8> {
    let mut writer = WriterBuilder::new().quote_style(QuoteStyle::Always).buffer_capacity(256).from_writer(Vec::new());
    writer.write_record([cell]).expect(IN_MEMORY);
    let mut line = writer.into_inner().expect(IN_MEMORY);
    let _line_end = line.pop();
    line
}
