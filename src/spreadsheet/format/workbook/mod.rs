//! `.xlsx` and `.ods` files. Both are zip archives of XML, so a small one can stand for any amount of memory: every
//! limit is checked before the memory is taken.

mod format;
mod grid;
mod ods;
mod write;
mod xlsx;

use std::io::{Cursor, Read};

use zip::{ZipArchive, ZipWriter};

pub use self::{
    grid::{Grid, GridRows},
    write::Workbook,
};
use crate::{
    domain::types::normalize::identity,
    spreadsheet::{Content, Fit, Outline, Problem, Rejection, problem::excerpt},
};

const MAX_UNPACKED: u64 = 128 << 20;
const MAX_SHEETS: usize = 1000;
/// How many sheets are read in search of a known header.
const MAX_SEARCHED: usize = 20;
/// The property by which our exports are known, and which spreadsheets keep when they save them.
const OWN_MARK: &str = "GuildhallExport";

type Archive<'a> = ZipArchive<Cursor<&'a [u8]>>;

/// The sheet of that name, or else the first visible one of those that fit best.
pub fn read(
    bytes: &[u8],
    sheet: Option<&str>,
    fit: &dyn Fn(&Content) -> Fit,
    outline: &mut Outline,
) -> Result<Content<'static>, Rejection> {
    let bytes = repacked(bytes)?;
    let mut archive = ZipArchive::new(Cursor::new(bytes.as_slice())).map_err(damaged)?;
    let is_own = ["docProps/custom.xml", "meta.xml"].iter().any(|part| start_of(&mut archive, part).contains(OWN_MARK));
    let mut choice = SheetChoice { wanted: sheet.map(identity), fit, is_own, searched: 0, best: None, outline };
    if archive.index_for_name("content.xml").is_some() {
        ods::read(&mut archive, &mut choice)?;
    } else {
        xlsx::read(archive, &mut choice)?;
    }
    match (choice.best, sheet) {
        (Some((_, content)), _) => content,
        (None, Some(wanted)) => {
            let sheets = outline.sheet_names();
            let message = format!("names \"{}\", but the workbook's sheets are {sheets}", excerpt(wanted));
            Err(Problem::in_option("sheet", message).into())
        }
        (None, None) => Err(Problem::in_file("has no visible sheet").into()),
    }
}

/// The zip crate refuses a part whose two headers differ, even in their times, and spreadsheets do not. A copy that is
/// made from the central directory has headers that agree.
fn repacked(bytes: &[u8]) -> Result<Vec<u8>, Rejection> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    let mut copy = ZipWriter::new(Cursor::new(Vec::with_capacity(bytes.len())));
    let mut unpacked = 0_u64;
    let mut packed = 0_u64;
    for index in 0..archive.len() {
        let part = archive.by_index_raw(index).map_err(damaged)?;
        unpacked = unpacked.saturating_add(part.size());
        packed = packed.saturating_add(part.compressed_size());
        if unpacked > MAX_UNPACKED {
            return Err(unpacks_too_large());
        }
        if packed > bytes.len() as u64 {
            return Err(damaged(()));
        }
        copy.raw_copy_file(part).map_err(damaged)?;
    }
    Ok(copy.finish().map_err(damaged)?.into_inner())
}

struct SheetChoice<'a> {
    wanted: Option<String>,
    fit: &'a dyn Fn(&Content) -> Fit,
    is_own: bool,
    searched: usize,
    best: Option<(Fit, Result<Content<'static>, Rejection>)>,
    outline: &'a mut Outline,
}

impl SheetChoice<'_> {
    /// Lists a sheet, and reads it if it is a candidate. Its errors count only if it is chosen.
    fn consider(&mut self, name: &str, is_visible: bool, read: impl FnOnce(&mut Grid) -> Result<(), Rejection>) {
        let listed = || String::from_iter(name.chars().take(255));
        if self.outline.sheets.len() < MAX_SHEETS {
            self.outline.sheets.push(listed());
        }
        let best = self.best.as_ref().map(|(fit, _)| *fit);
        let is_candidate = self.wanted.as_ref().map_or(is_visible, |wanted| *wanted == identity(name));
        if !is_candidate || best == Some(Fit::KnownHeader) || self.searched == MAX_SEARCHED {
            return;
        }
        self.searched += 1;
        let mut grid = Grid::new(self.is_own);
        let result = read(&mut grid).and_then(|()| grid.finish());
        let content = Content::Grid(grid);
        let fit = (self.fit)(&content);
        if Some(fit) > best {
            self.outline.sheet = Some(listed());
            self.best = Some((fit, result.map(|()| content)));
        }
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
    let most = MAX_UNPACKED >> 20;
    Rejection::TooLarge(format!("A workbook may unpack to {most} MiB at most. Save this sheet alone, or split it."))
}
