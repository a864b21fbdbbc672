//! Finds a file's separator and its header row, and what each column is.

use unicode_normalization::UnicodeNormalization;

use super::problem::excerpt;
use super::record::{Record, Records, after_line_end, trim};
use super::{Layout, Problem, money};
use crate::rules::rulebook::Rules;

const SEPARATORS: [char; 4] = [',', ';', '\t', '|'];
/// How far down the header is looked for.
const MOST_TITLE_ROWS: usize = 100;
const LONGEST_HEADING: usize = 120;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Column {
    pub field: &'static str,
    /// The name to report: `reward_coppers` is a spelling of the field `reward`.
    pub name: &'static str,
    /// The guild's own word, if that heads the column.
    pub word: Option<&'static str>,
    /// The coin that the heading of a money column names, in coppers.
    pub coin: Option<i64>,
    pub index: usize,
}

#[derive(Debug)]
pub struct Header<'a> {
    pub record: Record<'a>,
    pub columns: Vec<Column>,
    /// The rows from the top of the sheet, and those below the header.
    pub all_rows: Records<'a>,
    pub rows_below: Records<'a>,
}

impl<'a> Header<'a> {
    /// The row that names most columns under any separator; of equals, the first.
    pub fn find(text: &'a str, layout: &Layout, rules: Rules) -> Result<Self, Problem> {
        let (declared, text) = declared_separator(text);
        let mut best: Option<Self> = None;
        let mut broken_quote = None;
        for separator in declared.into_iter().chain(SEPARATORS) {
            let all_rows = Records::new(text, separator);
            let mut rows = all_rows.clone();
            for _ in 0..MOST_TITLE_ROWS {
                match rows.find(|row| !row.as_ref().is_ok_and(Record::is_blank)) {
                    Some(Ok(record)) => {
                        let columns = columns_of(&record, layout, rules);
                        if distinct(&columns) > best.as_ref().map_or(0, |best| distinct(&best.columns)) {
                            best = Some(Self { record, columns, all_rows: all_rows.clone(), rows_below: rows.clone() });
                        }
                    }
                    Some(Err(problem)) if separator == declared.unwrap_or(',') => broken_quote = Some(problem),
                    _ => break,
                }
            }
        }
        best.ok_or_else(|| broken_quote.unwrap_or_else(|| no_header(text, layout)))?.checked(layout)
    }

    fn checked(self, layout: &Layout) -> Result<Self, Problem> {
        let row = self.record.number;
        for (position, column) in self.columns.iter().enumerate() {
            if let Some(first) = self.columns.iter().take(position).find(|earlier| earlier.name == column.name) {
                let (first, second, name) = (letters(first.index), letters(column.index), column.name);
                let message = format!("heads both columns {first} and {second}: remove or rename one");
                return Err(Problem::in_cell(row, name, message));
            }
        }
        match layout.keys {
            [key, ..] if !self.columns.iter().any(|column| layout.keys.contains(&column.field)) => {
                Err(Problem::in_cell(row, key, "is required, and the header has no column of that name"))
            }
            _ => Ok(self),
        }
    }

    /// What to call a column that is not read.
    pub fn label(&self, index: usize) -> String {
        match self.record.cells.get(index).map(|heading| trim(heading)) {
            Some("") | None => format!("column {}", letters(index)),
            Some(heading) if heading.len() <= LONGEST_HEADING && !heading.contains(char::is_control) => heading.into(),
            Some(heading) => excerpt(heading),
        }
    }
}

/// Excel obeys a first line such as `sep=;`, and does not show it as a row.
fn declared_separator(text: &str) -> (Option<char>, &str) {
    let (line, rest) = text.split_at(text.find(['\n', '\r']).unwrap_or(text.len()));
    let declared = line.trim_start_matches('"').split_at_checked(4).and_then(|(start, value)| {
        let separator = value.chars().next().filter(|c| !c.is_alphanumeric() && !matches!(c, '"' | ' '))?;
        (start.eq_ignore_ascii_case("sep=") && !value.contains(char::is_alphanumeric)).then_some(separator)
    });
    (declared, if declared.is_some() { after_line_end(rest) } else { text })
}

fn columns_of(record: &Record, layout: &Layout, rules: Rules) -> Vec<Column> {
    record.cells.iter().enumerate().filter_map(|(index, heading)| column(trim(heading), index, layout, rules)).collect()
}

fn column(heading: &str, index: usize, layout: &Layout, rules: Rules) -> Option<Column> {
    if heading.is_empty() || heading.len() > LONGEST_HEADING {
        return None;
    }
    let heading = bare(heading);
    let is_spelled = |field: &str| field.chars().filter(|&c| c != '_').eq(heading.chars());
    let by_word = || {
        let mut words = [&rules.words.power, &rules.words.renown].into_iter().zip(layout.worded);
        let (word, field) =
            words.find(|(word, _)| !rules.is_classic() && !heading.is_empty() && bare(word) == heading)?;
        Some((field?, Some(word.as_str())))
    };
    let by_name = layout.fields.iter().find(|field| is_spelled(field)).map(|field| (*field, None));
    if let Some((field, word)) = by_name.or_else(by_word) {
        return Some(Column { field, name: field, word, coin: None, index });
    }
    layout.money.iter().find_map(|&(field, in_coppers)| {
        let unit = heading.strip_prefix(field)?;
        // A lone letter after the name is a plural, not a coin: "Rewards" is not in silver.
        let named =
            |unit: &str| money::spellings(rules).find(|(name, _)| bare(name) == unit).map(|(_, coppers)| coppers);
        let coin = if unit == "coppers" { Some(1) } else { named(unit).or_else(|| named(unit.strip_prefix("in")?)) };
        let coin = coin.filter(|_| unit.len() > 1 && unit != "in");
        let name = if coin == Some(1) { in_coppers } else { field };
        (unit.is_empty() || unit == "s" || coin.is_some()).then_some(Column { field, name, word: None, coin, index })
    })
}

/// Without case, spaces or punctuation.
fn bare(heading: &str) -> String {
    heading.nfkc().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

fn distinct(columns: &[Column]) -> usize {
    columns.iter().map(|column| column.name).collect::<std::collections::BTreeSet<_>>().len()
}

fn no_header(text: &str, layout: &Layout) -> Problem {
    let columns = layout.fields.join(", ");
    Problem::in_file(match trim(text).chars().next() {
        None => "is empty".to_owned(),
        Some('{' | '[' | '<') => "looks like JSON, HTML or XML. Save it as CSV and send that.".to_owned(),
        Some(_) => format!("has no header: a row above the data must name its columns, from {columns}"),
    })
}

/// A column's letters in a spreadsheet: A to Z, then AA.
pub fn letters(index: usize) -> String {
    let last = ('A'..='Z').nth(index % 26).unwrap_or('A');
    (index / 26).checked_sub(1).map_or_else(String::new, letters) + last.encode_utf8(&mut [0; 1])
}
