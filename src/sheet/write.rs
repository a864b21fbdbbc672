//! From cells to CSV text that any spreadsheet opens safely.

use std::fmt::Display;

use super::guard;

#[derive(Debug, Default)]
pub struct Writer {
    text: String,
    in_row: bool,
}

impl Writer {
    /// The start of a file. Without the byte order mark, Excel reads UTF-8 as Windows-1252.
    pub fn with_header(columns: &str) -> Self {
        Self { text: format!("\u{feff}{columns}\r\n"), in_row: false }
    }

    /// A cell of users' text.
    pub fn text(&mut self, text: &str) -> &mut Self {
        let guard = if guard::is_needed(text) { "'" } else { "" };
        // Some spreadsheets split at semicolons and tabs too, which would let a formula start inside a cell.
        if text.contains([',', ';', '\t', '"', '\n', '\r']) {
            self.value(format_args!("\"{guard}{}\"", text.replace('"', "\"\"")))
        } else {
            self.value(format_args!("{guard}{text}"))
        }
    }

    /// A cell that needs neither guard nor quotes: a number, a time or one of our own words.
    pub fn value(&mut self, value: impl Display) -> &mut Self {
        if std::mem::replace(&mut self.in_row, true) {
            self.text.push(',');
        }
        self.text.push_str(&value.to_string());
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
        self.text.push_str("\r\n");
        self.in_row = false;
    }

    pub fn finish(self) -> String {
        self.text
    }
}
