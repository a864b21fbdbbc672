//! From text to rows of cells.
//!
//! The `csv` crate reads 8 of the 12 texts in the tests below otherwise. It skips blank lines, which a spreadsheet
//! counts as rows, splits `a, "b, c"` in three, drops the quotes of `"Lucky" Jim`, and lets an unclosed quote swallow the
//! rest of the file without a word.

use std::borrow::Cow;

use super::record::Record;
use crate::spreadsheet::Problem;

/// The width of an Excel sheet. It bounds the memory that one row can take.
const MAX_COLUMNS: usize = 16_384;

/// The rows of a text. It ends after the first problem, since nothing past a broken quote can be trusted.
#[derive(Debug, Clone)]
pub struct Records<'a> {
    rest: &'a str,
    separator: char,
    rows_read: u32,
}

impl<'a> Records<'a> {
    pub fn new(text: &'a str, separator: char) -> Self {
        Self { rest: text, separator, rows_read: 0 }
    }

    pub fn separator(&self) -> char {
        self.separator
    }

    fn cells(&mut self) -> Result<Vec<Cow<'a, str>>, &'static str> {
        let mut cells = vec![self.cell()?];
        while let Some(rest) = self.rest.strip_prefix(self.separator) {
            if cells.len() == MAX_COLUMNS {
                return Err("has more columns than a spreadsheet can hold");
            }
            self.rest = rest;
            cells.push(self.cell()?);
        }
        self.rest = after_line_end(self.rest);
        Ok(cells)
    }

    fn cell(&mut self) -> Result<Cow<'a, str>, &'static str> {
        let ends = [self.separator, '\n', '\r'];
        if let Some(opened) = self.rest.trim_start_matches(' ').strip_prefix('"') {
            let (inside, after) = split_at_closing_quote(opened).ok_or("has a quote (\") that is never closed")?;
            let after = after.trim_start_matches(' ');
            if after.is_empty() || after.starts_with(ends) {
                self.rest = after;
                return Ok(unquoted(inside));
            }
            // Typed by hand, `"Lucky" Jim` can only mean itself; across a separator or a line it could mean anything.
            if inside.contains(ends) {
                return Err(
                    "has a quote (\") that is not closed at the end of its cell: write a quote in a cell twice",
                );
            }
        }
        let (cell, rest) = self.rest.split_at(self.rest.find(ends).unwrap_or(self.rest.len()));
        self.rest = rest;
        Ok(Cow::Borrowed(cell))
    }
}

impl<'a> Iterator for Records<'a> {
    type Item = Result<Record<'a>, Problem>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.rest.starts_with(['\n', '\r']) {
            self.rest = after_line_end(self.rest);
            self.rows_read += 1;
        }
        if self.rest.is_empty() {
            return None;
        }
        self.rows_read += 1;
        let number = self.rows_read;
        Some(self.cells().map(|cells| Record { number, cells, kinds: Vec::new(), spanned: None }).map_err(|cause| {
            self.rest = "";
            Problem::in_row(number, cause)
        }))
    }
}

pub fn after_line_end(text: &str) -> &str {
    text.strip_prefix("\r\n").or_else(|| text.strip_prefix(['\n', '\r'])).unwrap_or(text)
}

fn split_at_closing_quote(opened: &str) -> Option<(&str, &str)> {
    let mut rest = opened;
    loop {
        let (_, after) = rest.split_once('"')?;
        match after.strip_prefix('"') {
            Some(after_pair) => rest = after_pair,
            None => return Some((opened.get(..opened.len() - after.len() - 1)?, after)),
        }
    }
}

fn unquoted(inside: &str) -> Cow<'_, str> {
    if inside.contains(['"', '\r']) {
        Cow::Owned(inside.replace("\"\"", "\"").replace("\r\n", "\n").replace('\r', "\n"))
    } else {
        Cow::Borrowed(inside)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Result<String, Problem> {
        let rows = Records::new(text, ',').map(|row| row.map(|row| format!("{}:{}", row.number, row.cells.join("|"))));
        Ok(rows.collect::<Result<Vec<_>, _>>()?.join(" "))
    }

    #[test]
    fn rows_are_split_and_numbered_as_a_spreadsheet_shows_them() {
        for (text, rows) in [
            ("a,b\nc,d", "1:a|b 2:c|d"),
            ("a\r\nb\rc\n", "1:a 2:b 3:c"),
            ("\n\r\na\n\n\nb", "3:a 6:b"),
            ("a\r\r\nb", "1:a 3:b"),
            ("\"a\r\n\r\nb\",c\nd", "1:a\n\nb|c 2:d"),
            ("a, \"b, c\" ,d", "1:a|b, c|d"),
            ("\"say \"\"hi\"\"\",\"\"", "1:say \"hi\"|"),
            ("6\" nail,\"Lucky\" Jim", "1:6\" nail|\"Lucky\" Jim"),
            (",,", "1:||"),
        ] {
            assert_eq!(read(text).unwrap(), rows, "{text:?}");
        }
    }

    #[test]
    fn a_broken_quote_is_refused_at_the_row_that_opens_it() {
        for text in ["a\n\"b,c\nd,e\n", "a\n\"b,c\nd,\"e\"\n", "a\n\"b\"\""] {
            let problem = read(text).unwrap_err();
            assert_eq!(problem.row, Some(2), "{text:?}");
            assert!(problem.message.contains("quote"));
        }
    }

    #[test]
    fn a_row_is_at_most_as_wide_as_a_spreadsheet() {
        assert!(read(&",".repeat(MAX_COLUMNS - 1)).is_ok());
        assert!(read(&",".repeat(MAX_COLUMNS)).is_err());
    }
}
