//! `.xlsx` and `.ods` files. Both are zip archives of XML, so a small one can stand for any amount of memory: every
//! limit is checked before the memory is taken.

mod grid;
mod ods;
mod write;
mod xlsx;

use std::io::{Cursor, Read};

use zip::ZipArchive;

pub use self::{
    grid::{Grid, GridRows},
    write::Workbook,
};
use super::{Outline, Problem, Rejection, problem::excerpt};
use crate::rules::fold::identity;

const MOST_UNPACKED: u64 = 128 << 20;
const MOST_SHEETS: usize = 1000;
/// The property by which our exports are known, and which spreadsheets keep when they save them.
const OWN_MARK: &str = "GuildhallExport";

type Archive<'a> = ZipArchive<Cursor<&'a [u8]>>;

/// The sheet of that name, or else the first.
pub fn read(bytes: &[u8], sheet: Option<&str>, outline: &mut Outline) -> Result<Grid, Rejection> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    let mut declared = 0_u64;
    for index in 0..archive.len() {
        declared = declared.saturating_add(archive.by_index_raw(index).map_err(damaged)?.size());
    }
    if declared > MOST_UNPACKED {
        return Err(unpacks_too_large());
    }
    let is_own = ["docProps/custom.xml", "meta.xml"].iter().any(|part| start_of(&mut archive, part).contains(OWN_MARK));
    let mut grid = Grid::new(is_own);
    let mut choice = Choice { wanted: sheet.map(identity), outline };
    if start_of(&mut archive, "mimetype").contains("opendocument.spreadsheet") {
        ods::read(&mut archive, &mut choice, &mut grid)?;
    } else {
        xlsx::read(archive, &mut choice, &mut grid)?;
    }
    match (&outline.sheet, sheet) {
        (None, Some(wanted)) => {
            let sheets = outline.sheet_names();
            let message = format!("names \"{}\", but the workbook's sheets are {sheets}", excerpt(wanted));
            Err(Problem::in_option("sheet", message).into())
        }
        _ => Ok(grid),
    }
}

struct Choice<'a> {
    wanted: Option<String>,
    outline: &'a mut Outline,
}

impl Choice<'_> {
    /// Notes a sheet, and tells whether it is the one to read.
    fn takes(&mut self, name: &str) -> bool {
        let is_wanted = self.wanted.as_ref().is_none_or(|wanted| *wanted == identity(name));
        let takes = is_wanted && self.outline.sheet.is_none();
        let name = || name.chars().take(255).collect();
        if takes {
            self.outline.sheet = Some(name());
        }
        if self.outline.sheets.len() < MOST_SHEETS {
            self.outline.sheets.push(name());
        }
        takes
    }
}

/// Empty if there is no such part.
fn start_of(archive: &mut Archive, part: &str) -> String {
    let mut start = Vec::new();
    let _as_far_as_it_goes = archive.by_name(part).map(|part| part.take(1 << 16).read_to_end(&mut start));
    String::from_utf8_lossy(&start).into_owned()
}

fn damaged<E>(_: E) -> Rejection {
    Problem::in_file(
        "is a zip archive, but no .xlsx or .ods workbook that can be read: it is damaged, has a password or is of \
         another kind. Save it again as .xlsx or as \"CSV UTF-8\" and send that.",
    )
    .into()
}

fn unpacks_too_large() -> Rejection {
    let most = MOST_UNPACKED >> 20;
    Rejection::TooLarge(format!("A workbook may unpack to {most} MiB at most. Save this sheet alone, or split it."))
}
