//! Reads an `.ods` sheet cell by cell. Calamine would first load every sheet whole and spell out each repeated cell,
//! up to a hundred million of them, before any limit of ours could be checked.

use std::{
    collections::HashSet,
    io::{BufRead, BufReader, Read},
};

use quick_xml::{
    Reader, XmlVersion,
    escape::resolve_xml_entity,
    events::{BytesStart, Event},
};

use super::{Archive, Grid, MAX_UNPACKED, SheetChoice, damaged, grid::Value, unpacks_too_large};
use crate::spreadsheet::{Rejection, cells::date_time, format::record::Shown};

type Result<T> = std::result::Result<T, Rejection>;

pub fn read(archive: &mut Archive, choice: &mut SheetChoice) -> Result<()> {
    let content = archive.by_name("content.xml").map_err(damaged)?.take(MAX_UNPACKED + 1);
    let mut xml = Reader::from_reader(BufReader::with_capacity(1 << 16, content));
    xml.config_mut().expand_empty_elements = true;
    let result = read_sheets(&mut xml, choice);
    if xml.into_inner().into_inner().limit() == 0 { Err(unpacks_too_large()) } else { result }
}

fn read_sheets(xml: &mut Reader<impl BufRead>, choice: &mut SheetChoice) -> Result<()> {
    let mut buffer = Vec::new();
    let mut style = None;
    let mut hidden_styles = HashSet::new();
    loop {
        match next(xml, &mut buffer)? {
            Event::Start(start) if start.name().0 == "style:style" => style = attribute(&start, "style:name")?,
            Event::Start(start) if start.name().0 == "style:table-properties" => {
                let is_hidden = attribute(&start, "table:display")?.as_deref() == Some("false");
                hidden_styles.extend(style.take().filter(|_| is_hidden));
            }
            Event::Start(table) if table.name().0 == "table:table" => {
                let name = attribute(&table, "table:name")?.unwrap_or_default();
                let is_visible = attribute(&table, "table:style-name")?.is_none_or(|it| !hidden_styles.contains(&it));
                choice.consider(&name, is_visible, |grid| read_rows(xml, grid));
            }
            Event::End(end) if end.name().0 == "office:spreadsheet" => return Ok(()),
            _ => {}
        }
    }
}

fn read_rows(xml: &mut Reader<impl BufRead>, grid: &mut Grid) -> Result<()> {
    let mut buffer = Vec::new();
    let mut row = 0_usize;
    loop {
        match next(xml, &mut buffer)? {
            Event::Start(start) if start.name().0 == "table:table-row" => {
                let next_row = row.saturating_add(count(&start, "table:number-rows-repeated")?);
                let cells = read_cells(xml, grid)?;
                // A sheet ends in a million empty rows, written as one.
                for row in (row..next_row).take_while(|_| !cells.is_empty()) {
                    for (column, cell) in &cells {
                        grid.put(row, *column, cell.value())?;
                        let last = (row.saturating_add(cell.rows_below), column.saturating_add(cell.columns_right));
                        grid.merge((row, *column), last)?;
                    }
                }
                row = next_row;
            }
            Event::Start(shapes) if shapes.name().0 == "table:shapes" => skip(xml, &shapes)?,
            Event::End(end) if end.name().0 == "table:table" => return Ok(()),
            _ => {}
        }
    }
}

/// The cells of a row that are not blank, each with its column.
fn read_cells(xml: &mut Reader<impl BufRead>, grid: &Grid) -> Result<Vec<(usize, Cell)>> {
    let mut buffer = Vec::new();
    let mut inner = Vec::new();
    let mut cells = Vec::new();
    let mut column = 0_usize;
    let mut bytes = 0;
    loop {
        match next(xml, &mut buffer)? {
            Event::Start(start) => {
                let mut cell = Cell::of(&start)?;
                let shown = read_text(xml, &mut inner, grid)?;
                cell.has_result |= shown.is_some();
                cell.text = cell.stored.take().filter(|stored| !stored.is_empty()).or(shown).unwrap_or_default();
                let next_column = column.saturating_add(cell.repeats);
                for column in (column..next_column).take_while(|_| !cell.value().is_blank()) {
                    bytes += cell.text.len();
                    Grid::column(column).and(grid.check_room(bytes))?;
                    cells.push((column, cell.clone()));
                }
                column = next_column;
            }
            Event::End(_) => return Ok(cells),
            _ => {}
        }
    }
}

#[derive(Clone, Default)]
struct Cell {
    repeats: usize,
    /// How many it is merged with.
    rows_below: usize,
    columns_right: usize,
    number: Option<f64>,
    date: Option<String>,
    seconds: Option<i64>,
    /// A boolean or text from an attribute, which overrides what the cell shows.
    stored: Option<String>,
    text: String,
    is_error: bool,
    is_formula: bool,
    /// Whether it has a type of value, or a paragraph.
    has_result: bool,
}

impl Cell {
    fn of(start: &BytesStart) -> Result<Self> {
        let mut cell = Self { repeats: 1, ..Self::default() };
        for attribute in start.attributes().with_checks(false) {
            let attribute = attribute.map_err(damaged)?;
            match attribute.key.0 {
                "table:number-columns-repeated" => cell.repeats = attribute.value.parse().map_err(damaged)?,
                "table:formula" => cell.is_formula = true,
                "office:value" => cell.number = Some(attribute.value.parse().map_err(damaged)?),
                "office:value-type" | "calcext:value-type" => {
                    cell.has_result = true;
                    cell.is_error |= attribute.value == "error";
                }
                "table:number-rows-spanned" => {
                    cell.rows_below = attribute.value.parse::<usize>().map_err(damaged)?.saturating_sub(1);
                }
                "table:number-columns-spanned" => {
                    cell.columns_right = attribute.value.parse::<usize>().map_err(damaged)?.saturating_sub(1);
                }
                "office:date-value" => cell.date = Some(attribute.value.chars().take(40).collect()),
                "office:time-value" => cell.seconds = date_time::seconds(&attribute.value),
                "office:boolean-value" => cell.stored = Some(attribute.value.to_ascii_uppercase()),
                "office:string-value" => {
                    cell.stored = Some(attribute.normalized_value(XmlVersion::Implicit1_0).map_err(damaged)?.into());
                }
                _ => {}
            }
        }
        Ok(cell)
    }

    fn value(&self) -> Value<'_> {
        let shown = if self.text.is_empty() { Shown::Unknown } else { Shown::As(&self.text) };
        match (self.number, &self.date, self.seconds) {
            _ if self.is_error => Value::Error(&self.text),
            // The standard format shortens a long number, whose value has every digit.
            (Some(number), ..) if self.text.is_empty() || self.text.contains("E+") => {
                Value::Number(number, Shown::Value)
            }
            (Some(number), ..) => Value::Number(number, shown),
            (_, Some(date), _) => Value::Date(date, shown),
            (.., Some(seconds)) => Value::Time(seconds, shown),
            _ if self.is_formula && !self.has_result => Value::Uncalculated,
            _ => Value::Text(&self.text),
        }
    }
}

/// The paragraphs of a cell up to its end, without its comments and drawings. None if it has no paragraph.
fn read_text(xml: &mut Reader<impl BufRead>, buffer: &mut Vec<u8>, grid: &Grid) -> Result<Option<String>> {
    let mut text = None::<String>;
    let mut depth = 0_usize;
    loop {
        match (next(xml, buffer)?, &mut text) {
            (Event::Start(start), _) if !start.name().0.starts_with("text:") => skip(xml, &start)?,
            (Event::Start(_), None) => (text, depth) = (Some(String::new()), 1),
            (Event::Start(start), Some(text)) => {
                depth += 1;
                match start.name().0 {
                    "text:p" | "text:line-break" => text.push('\n'),
                    "text:tab" => text.push('\t'),
                    "text:s" => {
                        let spaces = count(&start, "text:c")?;
                        grid.check_room(spaces.saturating_add(text.len()))?;
                        text.extend(std::iter::repeat_n(' ', spaces));
                    }
                    _ => {}
                }
            }
            (Event::Text(part), Some(text)) if depth > 0 => {
                grid.check_room(text.len() + part.len())?;
                text.push_str(&part.xml10_content());
            }
            (Event::CData(part), Some(text)) => text.push_str(&part.xml10_content()),
            (Event::GeneralRef(name), Some(text)) => match name.resolve_char_ref().map_err(damaged)? {
                Some(character) => text.push(character),
                None => text.push_str(resolve_xml_entity(&name).ok_or_else(|| damaged(()))?),
            },
            (Event::End(_), _) if depth == 0 => return Ok(text),
            (Event::End(_), _) => depth -= 1,
            _ => {}
        }
    }
}

fn next<'b>(xml: &mut Reader<impl BufRead>, buffer: &'b mut Vec<u8>) -> Result<Event<'b>> {
    buffer.clear();
    xml.read_event_into(buffer).ok().filter(|event| !matches!(event, Event::Eof)).ok_or_else(|| damaged(()))
}

fn skip(xml: &mut Reader<impl BufRead>, start: &BytesStart) -> Result<()> {
    xml.read_to_end_into(start.name(), &mut Vec::new()).map(drop).map_err(damaged)
}

fn attribute(start: &BytesStart, name: &str) -> Result<Option<String>> {
    let Some(attribute) = start.try_get_attribute(name).map_err(damaged)? else { return Ok(None) };
    Ok(Some(attribute.normalized_value(XmlVersion::Implicit1_0).map_err(damaged)?.into()))
}

fn count(start: &BytesStart, name: &str) -> Result<usize> {
    attribute(start, name)?.map_or(Ok(1), |count| count.parse().map_err(damaged))
}
