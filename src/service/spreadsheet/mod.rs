//! Importing and exporting spreadsheets.

mod export;
mod hunters;
mod items;
mod quests;

use encoding_rs::Encoding;

pub use self::export::{Export, export};
use super::{
    Db, Error, Result,
    auth::access::{
        Caller, May,
        need::{Quests, Rewards, Roster},
    },
    write::{emit, write},
};
use crate::{
    domain::{
        error::{Code, FieldError},
        event::{Event, HunterEdit, ImportEvent, ImportedQuest},
    },
    spreadsheet::{
        self, Content, Defaults, Fit, Layout, Mapping, Outline, Problems, Rejection, Table, hunters::RowOptions,
        report::SheetReport,
    },
    store::{self, spreadsheet::lock_imports},
};

/// A file, and how to read it.
#[derive(Debug, Default)]
pub struct Import<'a> {
    pub file: &'a [u8],
    pub charset: Option<&'static Encoding>,
    pub sheet: Option<&'a str>,
    /// As in `Player:username,Character:name`.
    pub columns: &'a str,
    /// As in `rank:tier1`.
    pub defaults: &'a str,
    pub row_options: RowOptions,
    pub dry_run: bool,
}

pub struct Summary {
    pub report: SheetReport,
    pub ignored_columns: Vec<String>,
    pub outline: Outline,
}

pub fn import_hunters(db: &mut Db, officer: &May<Roster>, import: &Import) -> Result<Summary> {
    run(db, officer, import, ("hunters", import.row_options.layout()), &|db, table, report| {
        hunters::import(db, officer, table, import, report).map(|edits| Imported { edits, ..Imported::default() })
    })
}

pub fn import_quests(db: &mut Db, officer: &May<Quests>, import: &Import) -> Result<Summary> {
    run(db, officer, import, ("quests", spreadsheet::quests::layout(officer.rules())), &|db, table, report| {
        quests::import(db, officer, table, import, report).map(|quests| Imported { quests, ..Imported::default() })
    })
}

pub fn import_items(db: &mut Db, officer: &May<Rewards>, import: &Import) -> Result<Summary> {
    run(db, officer, import, ("items", &spreadsheet::items::LAYOUT), &|db, table, report| {
        items::import(db, officer, table, import, report).map(|()| Imported::default())
    })
}

/// What an import's event needs besides its counts.
#[derive(Default)]
struct Imported {
    /// The first ones that it created.
    quests: Vec<ImportedQuest>,
    edits: Vec<HunterEdit>,
}

/// Imports a table.
type Work<'a> = &'a dyn Fn(&mut Db, &Table, &mut SheetReport) -> Result<Imported>;

/// A refusal of the file has its outline too, since that is when someone has to choose how it is read.
fn run(db: &mut Db, officer: &Caller, import: &Import, kind: (&str, &Layout), work: Work) -> Result<Summary> {
    let mut outline = Outline::of(kind.1, officer.rules());
    match read_and_do(db, officer, import, kind, work, &mut outline) {
        Ok((report, ignored_columns)) => Ok(Summary { report, ignored_columns, outline }),
        Err(Error::BadSheet { count, mut listed, outline: of_rows }) => {
            for problem in &mut listed {
                problem.field = spreadsheet::profile::label(&problem.field, officer.rules()).to_owned();
            }
            let outline = Outline { missing_columns: of_rows.missing_columns, ..outline };
            Err(Error::BadSheet { count, listed, outline: outline.into() })
        }
        Err(other) => Err(other),
    }
}

/// Imports in one transaction. A dry run only reads, so it blocks nobody.
fn read_and_do(
    db: &mut Db,
    officer: &Caller,
    import: &Import,
    (kind, layout): (&str, &Layout),
    work: Work,
    outline: &mut Outline,
) -> Result<(SheetReport, Vec<String>)> {
    let rules = officer.rules();
    let mapping = Mapping::parse(import.columns, layout, rules).map_err(Rejection::from)?;
    let defaults = Defaults::parse(import.defaults, layout, rules).map_err(Rejection::from)?;
    let fit = |content: &Content| Fit::of(content, layout, &mapping, rules);
    let content = Content::open(import.file, import.charset, import.sheet, &fit, outline)?;
    let table = Table::read(&content, layout, &mapping, rules, outline)?.with_defaults(defaults);
    let attempt = |db: &mut Db| {
        let mut report = SheetReport::default();
        work(db, &table, &mut report).map(|imported| (report, imported))
    };
    let in_transaction = |db: &mut Db| {
        lock_imports(db, officer.guild)?;
        store::guild::rulebook::hold(db, officer.guild)?;
        let (report, Imported { quests, edits }) = attempt(db)?;
        let [created, updated, unchanged] = [report.created, report.updated, report.unchanged].map(|rows| rows as u64);
        let event = ImportEvent { kind: kind.into(), created, updated, unchanged, quests, edits };
        emit(db, officer, Event::ImportCompleted(event))?;
        Ok(report)
    };
    let mut report = if import.dry_run { attempt(db)?.0 } else { write(db, in_transaction)? };
    report.name_new_fields(&table, layout);
    report.label_profile_fields(rules);
    table.report_skipped(&mut report);
    Ok((report, table.ignored_columns))
}

impl From<Rejection> for Error {
    fn from(rejection: Rejection) -> Self {
        match rejection {
            Rejection::TooLarge(detail) => Code::PayloadTooLarge.because(detail).into(),
            Rejection::Problems(problems) => problems.into(),
        }
    }
}

impl From<Problems> for Error {
    fn from(problems: Problems) -> Self {
        let count = problems.total();
        let outline = Outline { missing_columns: problems.missing_columns(), ..Outline::default() };
        let mut listed = Vec::from_iter(problems.into_listed().into_iter().map(|problem| FieldError {
            row: problem.row.map(u64::from),
            ..FieldError::new(problem.field, problem.message)
        }));
        let more = count - listed.len();
        listed.extend((more > 0).then(|| FieldError::new("file", format!("has {more} more problems"))));
        Self::BadSheet { count, listed, outline: outline.into() }
    }
}
