//! A file as a table: the rows under its header, with cells found by field.

use std::collections::{BTreeMap, BTreeSet};

use super::{
    Content, Defaults, Heading, Mapping, Outline, Problem, Problems, Rejection,
    cells::{escape, money::Coins, notation::Notation, number},
    column::{Holds, is_same},
    format::record::{Record, filled, trim},
    header::{Header, letters},
    report::{SheetReport, WarningCode},
    row::Row,
    skipped,
};
use crate::domain::guild::rulebook::Rules;

pub const MAX_BYTES: usize = 16 << 20;
pub const MAX_ROWS: usize = 100_000;
const MAX_IGNORED_LISTED: usize = 200;

/// The columns of one kind of sheet.
pub struct Layout {
    pub fields: &'static [&'static str],
    /// The type of a field's cells.
    pub holds: fn(&str) -> Holds,
    /// Each money field, and its name as a column of plain coppers.
    pub money: &'static [(&'static str, &'static str)],
    /// The money field that columns headed by a guild's own coins add up to.
    pub in_coins: &'static str,
    /// What an export has beyond what an import stores. One that is also a field is only looked at.
    pub read_only: &'static [&'static str],
    /// The fields for which a guild's own words for power and renown are headings too.
    pub power_and_renown_fields: [Option<&'static str>; 2],
    /// Whether it has the columns that a rulebook with characters adds.
    pub has_characters: bool,
    /// A header needs one of these.
    pub keys: &'static [&'static str],
    /// Tells data from a title, for the rows above the header.
    pub is_data: fn(&Row) -> bool,
}

#[derive(Debug)]
pub struct Table<'a> {
    header: Header<'a>,
    rules: Rules,
    coins: Coins,
    defaults: Defaults,
    notation: Notation,
    /// The numbers of the banners and rows of totals, each with the reason to give.
    skipped: BTreeMap<u32, &'static str>,
    pub ignored_columns: Vec<String>,
}

impl<'a> Table<'a> {
    /// Checks the shape and size of the whole file, which is quick, before any cell is interpreted.
    pub fn read(
        content: &'a Content,
        layout: &Layout,
        mapping: &Mapping,
        rules: &Rules,
        outline: &mut Outline,
    ) -> Result<Self, Rejection> {
        let header = Header::find(content, layout, mapping, rules, outline)?;
        if let Content::Grid(grid) = content {
            grid.check_length_below(header.record.number)?;
        }
        let mut table = Self {
            notation: Notation::new(header.all_rows.separator()),
            header,
            rules: rules.clone(),
            coins: Coins::of(rules),
            defaults: Defaults::default(),
            skipped: BTreeMap::new(),
            ignored_columns: Vec::new(),
        };
        let header = &table.header;
        let mut problems = Problems::default();
        for record in header.all_rows.clone().flatten().take_while(|record| record.number < header.record.number) {
            let row = table.row(record);
            if (layout.is_data)(&row) {
                let message = format!("looks like data, but is above the header in row {}", header.record.number);
                problems.push(Problem::in_row(row.number(), message + ": move the header to the top"));
            }
        }

        let mut used: BTreeSet<usize> = filled(&header.record).collect();
        let has_unnamed = used.len() < header.record.cells.len();
        let mut rows = 0;
        let mut empty = Vec::from_iter(header.columns.iter().map(|column| column.index));
        for record in header.rows_below.clone() {
            let record = record?;
            if table.has_data(&record) {
                if let Some(cause) = skipped::cause(&record, header) {
                    table.skipped.insert(record.number, cause);
                } else {
                    table.notation.observe(&record, &header.columns);
                }
                rows += 1;
            }
            empty.retain(|&index| record.cell(index).is_empty());
            if rows > MAX_ROWS {
                return Err(Rejection::too_many_rows());
            }
            match table.overflow(&record) {
                Some(problem) => problems.push(problem),
                None if has_unnamed => used.extend(filled(&record)),
                None => {}
            }
        }
        let headings = Vec::from_iter(used.into_iter().map(|index| header.heading(index, layout)));
        let ignored = headings.iter().filter(|heading| heading.column.is_none()).take(MAX_IGNORED_LISTED);
        table.ignored_columns = ignored.map(|ignored| ignored.heading.clone()).collect();
        outline.headings = Heading::listed(headings);
        table.header.columns.iter_mut().for_each(|column| column.is_empty = empty.contains(&column.index));
        Ok(problems.or(table)?)
    }

    /// The rows that hold data, in file order. They are split anew on each call, not kept in memory.
    pub fn rows(&self) -> impl Iterator<Item = Row<'_>> {
        let is_read = |record: &Record| self.has_data(record) && !self.skipped.contains_key(&record.number);
        self.header.rows_below.clone().flatten().filter(is_read).map(|record| self.row(record))
    }

    pub fn with_defaults(self, defaults: Defaults) -> Self {
        Self { defaults, ..self }
    }

    /// In the file, or as a default.
    pub fn has_column(&self, field: &str) -> bool {
        self.fields().contains(&field) || self.defaults.0.iter().any(|(column, _)| column.field == field)
    }

    /// Whether the field is read from the column with this heading.
    pub fn is_headed(&self, field: &str, heading: &str) -> bool {
        self.header.columns.iter().any(|it| it.field == field && is_same(self.header.record.cell(it.index), heading))
    }

    /// Those that the file has columns for.
    pub fn fields(&self) -> Vec<&'static str> {
        self.header.columns.iter().map(|column| column.field).collect()
    }

    pub fn report_skipped(&self, report: &mut SheetReport) {
        for (&row, cause) in &self.skipped {
            let message = format!("This row is not imported: {cause}.");
            report.warnings.add(WarningCode::RowIgnored, Some(row), "row", message);
            report.ignored_rows += 1;
        }
    }

    fn row(&self, record: Record<'a>) -> Row<'_> {
        Row::new(record, &self.header.columns, &self.defaults.0, &self.notation, &self.rules, &self.coins)
    }

    /// False for an empty row, unticked checkboxes, a note in an ignored column, the fence of a pasted code block, or a
    /// repeated header where two files were joined.
    fn has_data(&self, record: &Record) -> bool {
        let columns = &self.header.columns;
        let is_filled = columns.iter().any(|column| {
            let text = record.cell(column.index);
            !text.is_empty() && !escape::is_dash(text) && (column.is_name() || number::yes_or_no(text) != Ok(false))
        });
        let repeats_header = || columns.iter().all(|it| record.cell(it.index) == self.header.record.cell(it.index));
        let is_fence = record.cells.len() == 1 && record.cell(0) == "```";
        is_filled && !is_fence && !(columns.len() > 1 && repeats_header())
    }

    /// A separator in an unquoted cell pushes the rest of its row to the right, under the wrong headings.
    fn overflow(&self, record: &Record) -> Option<Problem> {
        let width = self.header.record.cells.len();
        let separator = self.header.all_rows.separator().filter(|_| record.cells.len() > width)?;
        // Spare empty cells are usually a trailing separator, but not after `Smith, John` or `1,000`.
        let is_remnant = |cell: &str| (cell.starts_with(' ') && !trim(cell).is_empty()) || cell == "000";
        let has_remnant = |record: &Record| record.cells.iter().skip(1).any(|cell| is_remnant(cell));
        let was_split = has_remnant(record) && !has_remnant(&self.header.record);
        (filled(record).any(|index| index >= width) || was_split).then(|| {
            let last = letters(width - 1);
            let message = format!(
                "runs past the header, which ends at column {last}: \
                 put quotes around a cell that contains {separator:?}, or give the extra column a heading"
            );
            Problem::in_row(record.number, message)
        })
    }
}
