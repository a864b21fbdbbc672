//! Tells banners and rows of totals from rows of data.

use super::{
    cells::{
        escape::{is_dash, is_digits},
        number::{plain, yes_or_no},
    },
    format::record::Record,
    header::Header,
};

const LABELS: [&str; 14] = [
    "total",
    "totals",
    "subtotal",
    "sub-total",
    "grand total",
    "party total",
    "guild total",
    "sum",
    "average",
    "summe",
    "gesamt",
    "totale",
    "totaal",
    "celkem",
];

/// What may follow a label, as in `Total value`, besides one of the file's headings.
const AMOUNTS: [&str; 13] =
    ["value", "cost", "price", "worth", "amount", "money", "gold", "gp", "xp", "stock", "items", "quests", "hunters"];

/// Why the row is not data, if it is not.
pub fn cause(record: &Record, header: &Header) -> Option<&'static str> {
    if is_banner(record, header) {
        return Some("it is a banner. If it is not, unmerge its cells");
    }
    is_totals(record, header).then_some("it is a row of totals. If it is not, give it an external_id")
}

/// One value alone, merged across several headings.
fn is_banner(record: &Record, header: &Header) -> bool {
    let headings = record.spanned.clone().into_iter().flatten().filter(|&index| !header.record.cell(index).is_empty());
    headings.count() > 1
}

/// A label such as `Total:` in place of a name, and beside it nothing but figures and a description.
fn is_totals(record: &Record, header: &Header) -> bool {
    let Some(label) = (0..record.cells.len()).find(|&index| is_label(record.cell(index), header)) else { return false };
    let is_exported = |index| header.record.cell(index) == "id" && is_digits(record.cell(index));
    let is_in_a_name = header.columns.iter().any(|column| column.index == label && column.is_name());
    let has_only_figures = header.columns.iter().filter(|column| column.index != label).all(|column| {
        let text = record.cell(column.index);
        // A name beside the label may be a count of the rows, but an id is a real row's.
        let may_be_figure = !column.is_name() || (is_in_a_name && !column.field.ends_with("id"));
        let is_figure = text.starts_with(|c: char| c.is_numeric() || c == '=') || yes_or_no(text) == Ok(false);
        let is_remark = is_in_a_name && column.field == "description";
        text.is_empty() || is_dash(text) || is_remark || (may_be_figure && is_figure)
    });
    has_only_figures && !(0..record.cells.len()).any(is_exported)
}

fn is_label(cell: &str, header: &Header) -> bool {
    let word = cell.split([':', '(']).next().unwrap_or(cell).trim_end();
    let has_name_after =
        cell.split_once(':').is_some_and(|(_, rest)| rest.trim_start().starts_with(char::is_alphabetic));
    if word.len() > 40 || has_name_after {
        return false;
    }
    let word = plain(word);
    let is_heading = |text: &str| header.record.cells.iter().any(|heading| plain(heading) == text);
    let says_of_what = |label: &str| {
        let rest = word.strip_prefix(label).and_then(|rest| rest.strip_prefix(' '));
        rest.is_some_and(|rest| AMOUNTS.contains(&rest) || is_heading(rest))
    };
    LABELS.iter().any(|label| word == *label || says_of_what(label)) || word.split(' ').any(|it| it == "subtotal")
}
