//! Reads an `.xlsx` sheet cell by cell.

use std::io::{BufRead, BufReader, Cursor};

use calamine::{DataRef, ExcelDateTime, Reader, SheetType, SheetVisible, Style, Xlsx};
use chrono::{NaiveTime, SubsecRound};

use super::{
    Archive, Grid, MAX_UNPACKED, SheetChoice, damaged, format,
    grid::{LAST_ROW, Value},
    unpacks_too_large,
};
use crate::spreadsheet::{Rejection, cells::date_time, format::record::Shown};

type Book<'a> = Xlsx<Cursor<&'a [u8]>>;
/// A row and a column.
type Position = (u32, u32);

/// The built-in formats that stand for a date as the reader's own country writes it.
const LOCAL_FORMATS: [u32; 2] = [14, 22];
/// As in Excel.
const LONGEST_FORMAT: usize = 255;

/// The parts that calamine keeps in memory, and about how many bytes it takes for each of their tags.
const KEPT_PARTS: [(&str, u64); 4] =
    [("sharedstrings.xml", 24), ("styles.xml", 400), ("workbook.xml", 200), (".rels", 200)];

pub fn read(mut archive: Archive, choice: &mut SheetChoice) -> Result<(), Rejection> {
    check_real_size(&mut archive)?;
    let mut book = Xlsx::new(archive.into_inner()).map_err(damaged)?;
    let sheets = book.sheets_metadata().to_vec();
    for sheet in sheets.iter().filter(|sheet| sheet.typ == SheetType::WorkSheet) {
        let is_visible = sheet.visible == SheetVisible::Visible;
        choice.consider(&sheet.name, is_visible, |grid| read_sheet(&mut book, &sheet.name, grid));
    }
    Ok(())
}

fn read_sheet(book: &mut Book, name: &str, grid: &mut Grid) -> Result<(), Rejection> {
    let formats = Vec::from_iter(book.worksheet_cells_reader(name).map_err(damaged)?.styles().iter().map(format_of));
    let formatted = formatted_cells(book, name, &formats, grid)?;
    let mut cells = book.worksheet_cells_reader(name).map_err(damaged)?;
    while let Some(cell) = cells.next_cell_with_formula_metadata().map_err(damaged)? {
        let found = formatted.binary_search_by_key(&cell.pos, |(position, _)| *position).ok();
        let code = found.and_then(|place| formats.get(formatted.get(place)?.1)?.as_deref());
        let mut put = |value: Value| grid.put(cell.pos.0 as usize, cell.pos.1 as usize, value);
        match &cell.value {
            DataRef::Empty if cell.formula.is_some() => put(Value::Uncalculated),
            DataRef::Empty => Ok(()),
            DataRef::String(text) => put(Value::Text(text)),
            DataRef::SharedString(text) => put(Value::Text(text)),
            DataRef::Float(number) => match code {
                Some(code) => put(Value::Number(*number, shown(&format::number(*number, code)))),
                None => put(Value::Number(*number, Shown::Value)),
            },
            DataRef::Int(number) => put(Value::Text(&number.to_string())),
            DataRef::Bool(truth) => put(Value::Text(if *truth { "TRUE" } else { "FALSE" })),
            DataRef::DateTime(time) => put_time(time, code, put),
            DataRef::DateTimeIso(text) => put(Value::Date(text, Shown::Unknown)),
            DataRef::DurationIso(text) => {
                put(date_time::seconds(text).map_or(Value::Error(""), |seconds| Value::Time(seconds, Shown::Unknown)))
            }
            DataRef::Error(error) => put(Value::Error(&error.to_string())),
        }?;
    }
    drop(cells);
    for merged in book.merge_cells_by_sheet_name(name).map_err(damaged)? {
        let [first, last] = [merged.start, merged.end].map(|(row, column)| (row as usize, column as usize));
        grid.merge(first, last)?;
    }
    Ok(())
}

/// None if it shows a number as it is. Empty if it cannot be followed.
fn format_of(style: &Style) -> Option<String> {
    let format = style.number_format.as_ref()?;
    let code = &format.format_code;
    if format.format_id.is_some_and(|id| LOCAL_FORMATS.contains(&id)) || code.len() > LONGEST_FORMAT {
        return Some(String::new());
    }
    (!code.eq_ignore_ascii_case("general") && code != "@").then(|| code.clone())
}

/// Each with its style, in order. Calamine gives a cell's style or its formula, but not both in one pass.
fn formatted_cells(
    book: &mut Book,
    name: &str,
    formats: &[Option<String>],
    grid: &Grid,
) -> Result<Vec<(Position, usize)>, Rejection> {
    let mut found = Vec::new();
    if formats.iter().all(Option::is_none) {
        return Ok(found);
    }
    let mut cells = book.worksheet_cells_reader(name).map_err(damaged)?;
    while let Some((row, column, style)) = cells.next_style_id().map_err(damaged)? {
        if row as usize >= LAST_ROW {
            break;
        }
        if formats.get(style).is_some_and(Option::is_some) {
            found.push(((row, column), style));
            grid.check_room(size_of_val(found.as_slice()))?;
        }
    }
    Ok(found)
}

fn shown(text: &Option<String>) -> Shown<'_> {
    text.as_deref().filter(|text| !text.is_empty()).map_or(Shown::Unknown, Shown::As)
}

fn put_time(
    time: &ExcelDateTime,
    code: Option<&str>,
    mut put: impl FnMut(Value) -> Result<(), Rejection>,
) -> Result<(), Rejection> {
    let Some((local, duration)) = time.as_datetime().and_then(|local| Some((local, time.as_duration()?))) else {
        return put(Value::Error(""));
    };
    let local = local.round_subsecs(0);
    let seconds = (duration.num_milliseconds() + 500) / 1000;
    let text = code.and_then(|code| format::time(local, seconds / 3600, code));
    if time.is_duration() || time.as_f64() < 1.0 {
        return put(Value::Time(seconds, shown(&text)));
    }
    let date = local.format(if local.time() == NaiveTime::MIN { "%F" } else { "%FT%T" }).to_string();
    put(Value::Date(&date, shown(&text)))
}

/// An archive's list of sizes may be wrong, and calamine unpacks without a limit.
fn check_real_size(archive: &mut Archive) -> Result<(), Rejection> {
    let mut unpacked = 0;
    let mut kept = 0;
    for index in 0..archive.len() {
        let part = archive.by_index(index).map_err(damaged)?;
        let name = part.name().map_err(damaged)?.to_ascii_lowercase();
        let tag_cost = KEPT_PARTS.iter().find(|(ending, _)| name.ends_with(ending)).map(|(_, cost)| *cost);
        let mut part = BufReader::with_capacity(1 << 16, part);
        while let chunk @ [_, ..] = part.fill_buf().map_err(damaged)? {
            let length = chunk.len();
            unpacked += length as u64;
            kept += tag_cost
                .map_or(0, |cost| length as u64 + cost * chunk.iter().filter(|&&byte| byte == b'<').count() as u64);
            if unpacked.max(kept) > MAX_UNPACKED {
                return Err(unpacks_too_large());
            }
            part.consume(length);
        }
    }
    Ok(())
}
