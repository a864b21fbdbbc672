//! Reads an `.xlsx` sheet cell by cell.

use std::io::{BufRead, BufReader};

use calamine::{DataRef, ExcelDateTime, Reader, SheetType, Xlsx};
use chrono::{NaiveTime, SubsecRound};

use super::{Archive, Choice, Grid, MOST_UNPACKED, damaged, grid::Value, unpacks_too_large};
use crate::sheet::Rejection;

/// The parts that calamine keeps in memory, and about how many bytes it takes for each of their tags.
const KEPT_PARTS: [(&str, u64); 4] =
    [("sharedstrings.xml", 24), ("styles.xml", 400), ("workbook.xml", 200), (".rels", 200)];

pub fn read(mut archive: Archive, choice: &mut Choice, grid: &mut Grid) -> Result<(), Rejection> {
    check_real_size(&mut archive)?;
    let mut workbook = Xlsx::new(archive.into_inner()).map_err(damaged)?;
    let mut chosen = None;
    for sheet in workbook.sheets_metadata().iter().filter(|sheet| sheet.typ == SheetType::WorkSheet) {
        if choice.takes(&sheet.name) {
            chosen = Some(sheet.name.clone());
        }
    }
    let Some(name) = chosen else { return Ok(()) };
    let mut cells = workbook.worksheet_cells_reader(&name).map_err(damaged)?;
    while let Some(cell) = cells.next_cell_with_formula_metadata().map_err(damaged)? {
        let mut put = |value: Value| grid.put(cell.pos.0 as usize, cell.pos.1 as usize, value);
        match &cell.value {
            DataRef::Empty if cell.formula.is_some() => put(Value::Uncalculated),
            DataRef::Empty => Ok(()),
            DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => put(Value::Text(text)),
            DataRef::SharedString(text) => put(Value::Text(text)),
            DataRef::Float(number) => put(Value::Number(*number)),
            DataRef::Int(number) => put(Value::Text(&number.to_string())),
            DataRef::Bool(truth) => put(Value::Text(&truth.to_string())),
            DataRef::DateTime(time) => put(local_time(time).as_deref().map_or(Value::Error(""), Value::Text)),
            DataRef::Error(error) => put(Value::Error(&error.to_string())),
        }?;
    }
    Ok(())
}

/// An archive's list of sizes may be wrong, and calamine unpacks without a limit.
fn check_real_size(archive: &mut Archive) -> Result<(), Rejection> {
    let (mut unpacked, mut kept) = (0, 0);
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
            if unpacked.max(kept) > MOST_UNPACKED {
                return Err(unpacks_too_large());
            }
            part.consume(length);
        }
    }
    Ok(())
}

/// As an `.ods` file writes it.
fn local_time(time: &ExcelDateTime) -> Option<String> {
    if time.is_duration() || time.as_f64() < 1.0 {
        return Some(time.as_duration()?.to_string());
    }
    let time = time.as_datetime()?.round_subsecs(0);
    Some(time.format(if time.time() == NaiveTime::MIN { "%F" } else { "%FT%T" }).to_string())
}
