//! Finds a file's separator and its header row, and what each column is.

use std::collections::BTreeSet;

use super::{
    Content, Heading, Layout, Mapping, Outline, Problem,
    column::{Column, LONGEST_HEADING, bare, is_same},
    format::{
        content::Rows,
        csv_reader::{Records, after_line_end},
        record::{Record, filled, trim},
    },
    hunters, items,
    problem::{excerpt, option_hint},
    quests,
};
use crate::domain::guild::rulebook::Rules;

const SEPARATORS: [char; 4] = [',', ';', '\t', '|'];
/// How far down the header is looked for.
pub const MAX_TITLE_ROWS: usize = 100;

/// How well a workbook's sheet suits an import, from worst to best.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    NoHeader,
    /// Its header is more like that of another import.
    OtherKind,
    /// Some headings are known, but it cannot be read as it is.
    SomeColumns,
    KnownHeader,
}

impl Fit {
    pub fn of(content: &Content, layout: &Layout, mapping: &Mapping, rules: &Rules) -> Self {
        let find = |layout: &Layout, mapping: &Mapping| {
            let mut outline = Outline::default();
            let is_valid = Header::find(content, layout, mapping, rules, &mut outline).is_ok();
            (outline.headings.iter().filter(|heading| heading.column.is_some()).count(), is_valid)
        };
        let (known, is_valid) = find(layout, mapping);
        let is_better = |other: &Layout| {
            let (count, is_valid) = find(other, &Mapping::default());
            other.fields != layout.fields && is_valid && count > known
        };
        match (known, is_valid) {
            (0, _) => Self::NoHeader,
            _ if [&hunters::LAYOUT, quests::layout(rules), &items::LAYOUT].into_iter().any(is_better) => {
                Self::OtherKind
            }
            (_, false) => Self::SomeColumns,
            (_, true) => Self::KnownHeader,
        }
    }
}

#[derive(Debug)]
pub struct Header<'a> {
    pub record: Record<'a>,
    pub columns: Vec<Column>,
    /// The rows from the top of the sheet, and those below the header.
    pub all_rows: Rows<'a>,
    pub rows_below: Rows<'a>,
    rules: Rules,
}

impl<'a> Header<'a> {
    /// The row that names most columns under any separator; of equals, the first. If none names any, the outline gets
    /// the first of the fullest.
    pub fn find(
        content: &'a Content,
        layout: &Layout,
        mapping: &Mapping,
        rules: &Rules,
        outline: &mut Outline,
    ) -> Result<Self, Problem> {
        let mut best = None::<Self>;
        let mut broken_quote = None;
        for (place, all_rows) in readings(content).into_iter().enumerate() {
            let mut rows = all_rows.clone();
            for _ in 0..MAX_TITLE_ROWS {
                match rows.find(|row| !row.as_ref().is_ok_and(Record::is_blank)) {
                    Some(Ok(mut record)) => {
                        if let Content::Grid(grid) = content {
                            record.cells.resize(grid.width(), "".into());
                        }
                        let columns = columns_of(&record, layout, mapping, rules);
                        let found = Self {
                            record,
                            columns,
                            all_rows: all_rows.clone(),
                            rows_below: rows.clone(),
                            rules: rules.clone(),
                        };
                        best = best.filter(|best| best.likelihood() >= found.likelihood()).or(Some(found));
                    }
                    Some(Err(problem)) if place == 0 => broken_quote = Some(problem),
                    _ => break,
                }
            }
        }
        if let Some(best) = &best {
            outline.headings = Heading::listed(filled(&best.record).map(|index| best.heading(index, layout)));
        }
        let header = match best {
            Some(best) if !best.columns.is_empty() => best.checked(layout, mapping),
            _ => Err(broken_quote.unwrap_or_else(|| no_header(&outline.headings, layout))),
        };
        header.map_err(|problem| with_other_sheets(problem, outline))
    }

    fn likelihood(&self) -> (usize, usize) {
        match BTreeSet::from_iter(self.columns.iter().map(Column::meaning)).len() {
            0 => (0, filled(&self.record).count()),
            known => (known, 0),
        }
    }

    fn checked(self, layout: &Layout, mapping: &Mapping) -> Result<Self, Problem> {
        let row = self.record.number;
        let labels = Vec::from_iter((0..self.record.cells.len()).map(|index| label(&self.record, index)));
        if let Some(heading) = mapping.first_not_in(&labels) {
            let message = format!("names the heading \"{}\", which the header in row {row} lacks", excerpt(heading));
            return Err(Problem::in_option("columns", message));
        }
        for (position, column) in self.columns.iter().enumerate() {
            if let Some(first) = self.columns.iter().take(position).find(|first| first.meaning() == column.meaning()) {
                let first = letters(first.index);
                let second = letters(column.index);
                let name = column.name;
                let message = format!("heads both columns {first} and {second}: remove or rename one");
                return Err(Problem::in_cell(row, name, message));
            }
        }
        match layout.keys {
            [key, others @ ..] if !self.columns.iter().any(|column| layout.keys.contains(&column.field)) => {
                let others = others.join(" or ");
                let advice = how_to_map(key);
                let message =
                    format!("is required, or else {others}, and the header has no column of that name. {advice}");
                Err(Problem::in_cell(row, key, message))
            }
            _ => Ok(self),
        }
    }

    pub fn heading(&self, index: usize, layout: &Layout) -> Heading {
        let heading = label(&self.record, index);
        let stored = self.columns.iter().find(|column| column.index == index && !layout.is_read_only(column.field));
        let read_only = stored.is_none() && layout.is_read_only(&heading);
        Heading { heading, column: stored.map(|column| column.spelled(&self.rules)), read_only }
    }
}

/// Each way in which the file may be split into cells, the likeliest first.
fn readings<'a>(content: &'a Content) -> Vec<Rows<'a>> {
    match content {
        Content::Grid(grid) => vec![Rows::Grid(grid.rows())],
        Content::Text(text) => {
            let (declared, text) = declared_separator(text);
            declared.into_iter().chain(SEPARATORS).map(|separator| Rows::Text(Records::new(text, separator))).collect()
        }
    }
}

/// What to call a column in an answer.
fn label(record: &Record, index: usize) -> String {
    match record.cells.get(index).map(|heading| trim(heading)) {
        Some("") | None => format!("column {}", letters(index)),
        Some(heading) if heading.len() <= LONGEST_HEADING && !heading.contains(char::is_control) => heading.into(),
        Some(heading) => excerpt(heading),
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

/// A heading that is mapped to a column takes it from one that has its name.
fn columns_of(record: &Record, layout: &Layout, mapping: &Mapping, rules: &Rules) -> Vec<Column> {
    let mut columns = Vec::new();
    let mut by_name = Vec::new();
    for (index, heading) in record.cells.iter().enumerate() {
        match mapping.get(&label(record, index)) {
            Some(mapped) => columns.extend(mapped.map(|column| Column { index, ..column })),
            None if trim(heading).is_empty() => {}
            None => by_name.extend(Column::headed(trim(heading), index, layout, rules)),
        }
    }
    by_name.retain(|column| columns.iter().all(|mapped| mapped.meaning() != column.meaning()));
    // An export's read-only heading may happen to be one of the guild's words.
    let plain = Vec::from_iter(by_name.iter().filter(|column| !column.in_own_words).map(|column| column.field));
    by_name.retain(|column| {
        !column.in_own_words || !plain.contains(&column.field) || !layout.is_read_only(&label(record, column.index))
    });
    // Beside `shop_price`, a Price is something else, such as what the item is worth.
    let says_shop = |column: &Column| bare(&label(record, column.index)).starts_with("shop");
    let in_full =
        Vec::from_iter(by_name.iter().chain(&columns).filter(|column| says_shop(column)).map(|column| column.field));
    by_name.retain(|column| column.in_own_words || says_shop(column) || !in_full.contains(&column.field));
    // A Character column is the name only if no other is, and usernames already say whose a row is.
    let is_character = |column: &Column| column.field == "name" && !is_same(&label(record, column.index), "name");
    if by_name.iter().any(|column| column.field == "name" && !is_character(column)) {
        by_name.retain(|column| !is_character(column));
    }
    columns.append(&mut by_name);
    if columns.iter().any(|column| ["username", "player_username"].contains(&column.field)) {
        columns.retain(|column| column.field != "player");
    }
    columns.sort_by_key(|column| column.index);
    columns
}

fn how_to_map(key: &str) -> String {
    format!("Rename a heading, or say which column it is{}", option_hint(&format!("columns=Heading:{key}")))
}

/// Another sheet may have been meant.
fn with_other_sheets(mut problem: Problem, outline: &Outline) -> Problem {
    if let (Some(sheet), [_, _, ..]) = (&outline.sheet, outline.sheets.as_slice()) {
        let sheet = excerpt(sheet);
        let all = outline.sheet_names();
        problem.message += &format!(". This is the sheet \"{sheet}\"; choose among {all}{}", option_hint("sheet=NAME"));
    }
    problem
}

fn no_header(likeliest: &[Heading], layout: &Layout) -> Problem {
    let keys = layout.keys.join(" or ");
    let key = layout.keys.first().unwrap_or(&"");
    let first = Vec::from_iter(likeliest.iter().take(8).map(|first| excerpt(&first.heading))).join(", ");
    Problem::in_file(match first.chars().next() {
        None => "is empty".to_owned(),
        Some('{' | '[' | '<') => "looks like JSON, HTML or XML. Save it as CSV and send that.".to_owned(),
        Some(_) => format!(
            "has no header with a known column. It needs {keys}, and its likeliest row has {first}. {}",
            how_to_map(key)
        ),
    })
}

/// A column's letters in a spreadsheet: A to Z, then AA.
pub fn letters(index: usize) -> String {
    let last = ('A'..='Z').nth(index % 26).unwrap_or('A');
    (index / 26).checked_sub(1).map_or_else(String::new, letters) + last.encode_utf8(&mut [0; 1])
}
