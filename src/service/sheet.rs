//! Importing and exporting spreadsheets.

use super::{
    Db, Error, Key, Page, Result, Window, access::Master, event::announce, quest::generate_external_id, write::write,
};
pub use crate::sheet::MOST_BYTES;
use crate::{
    rules::{
        event::{Event, ImportEvent},
        refusal::{Code, FieldError},
        value::word_enum,
    },
    sheet::{self, MOST_ROWS, Problems, Rejection, Row, Table, export::Exported, quests, roster},
    store::{
        self,
        sheet::{BATCH, hunters, lock_imports},
    },
};

const EXPORT_PAGE: u16 = 500;

word_enum! {
    /// What a sheet lists.
    SheetKind { Hunters = "hunters", Quests = "quests" }
}

#[derive(Debug, Default)]
pub struct Summary {
    pub created: usize,
    pub updated: usize,
    pub unchanged: usize,
    pub ignored_rows: usize,
    pub members_left_out: usize,
    pub ignored_columns: Vec<String>,
}

/// All or nothing. A dry run only reads, so it holds up nobody.
pub fn import(db: &mut Db, master: &Master, kind: SheetKind, file: &[u8], dry_run: bool) -> Result<Summary> {
    let layout = match kind {
        SheetKind::Hunters => &roster::LAYOUT,
        SheetKind::Quests => &quests::LAYOUT,
    };
    let text = sheet::decode(file).map_err(Rejection::from)?;
    let table = Table::read(&text, layout)?;
    let work = |db: &mut Db| match kind {
        SheetKind::Hunters => import_hunters(db, master, &table, dry_run),
        SheetKind::Quests => import_quests(db, master, &table, dry_run),
    };
    let in_transaction = |db: &mut Db| {
        lock_imports(db, master.guild)?;
        let summary = work(db)?;
        let [created, updated, unchanged] =
            [summary.created, summary.updated, summary.unchanged].map(|rows| rows as u64);
        announce(
            db,
            master,
            &[Event::ImportCompleted(ImportEvent { kind: kind.to_string(), created, updated, unchanged })],
        )?;
        Ok(summary)
    };
    let summary = if dry_run { work(db) } else { write(db, in_transaction) }?;
    Ok(Summary { ignored_columns: table.ignored_columns, ..summary })
}

fn import_hunters(db: &mut Db, master: &Master, table: &Table, dry_run: bool) -> Result<Summary> {
    let mentions = roster::mentions(table);
    if !dry_run {
        store::transaction::lock_roster(db, master.guild)?;
    }
    let known = hunters::load(db, master.guild, &mentions)?;
    drop(mentions);
    let plan = roster::plan(table, &known, master.rules()).map_err(Rejection::from)?;
    if !dry_run {
        hunters::save(db, master.guild, &plan)?;
    }
    let (created, updated, members_left_out) = (plan.new.len(), plan.changed.len(), plan.left_out.len());
    Ok(Summary { created, updated, unchanged: plan.unchanged, members_left_out, ..Summary::default() })
}

/// Quests do not depend on each other, so only a batch of them is in memory at a time.
fn import_quests(db: &mut Db, master: &Master, table: &Table, dry_run: bool) -> Result<Summary> {
    let mut reader = quests::Reader::new(master.rules(), generate_external_id);
    let (mut summary, mut problems) = (Summary::default(), Problems::default());
    let mut rest = table.rows().peekable();
    while rest.peek().is_some() {
        let (completed, rows): (Vec<_>, Vec<_>) = rest.by_ref().take(BATCH).partition(quests::is_completed);
        summary.ignored_rows += completed.len();
        import_batch(db, master, &mut reader, &rows, !dry_run && problems.total() == 0, &mut summary)?;
        rows.into_iter().for_each(|row| row.report_to(&mut problems));
    }
    let summary = problems.or(summary).map_err(Rejection::from)?;
    if !dry_run {
        store::sheet::quests::analyze(db, summary.created + summary.updated)?;
    }
    Ok(summary)
}

fn import_batch(
    db: &mut Db,
    master: &Master,
    reader: &mut quests::Reader,
    rows: &[Row],
    may_write: bool,
    summary: &mut Summary,
) -> Result<()> {
    let external_ids = rows.iter().filter_map(quests::external_id).collect();
    // Only the quests that change are locked, so the others stay in play. Those that moved on before the lock are
    // judged again, and cannot move a second time.
    loop {
        let known = store::sheet::quests::find(db, master.guild, &external_ids)?;
        let batch = reader.batch(rows, &known);
        if may_write && rows.iter().all(Row::is_sound) {
            if !store::sheet::quests::lock_unchanged(db, master.guild, &batch.edits)? {
                continue;
            }
            store::sheet::quests::update(db, master.guild, &batch.edits)?;
            store::sheet::quests::insert(db, master.guild, &batch.new)?;
        }
        summary.created += batch.new.len();
        summary.updated += batch.edits.len();
        summary.unchanged += batch.unchanged;
        return Ok(());
    }
}

impl From<Rejection> for Error {
    fn from(rejection: Rejection) -> Self {
        let Rejection::Problems(problems) = rejection else {
            return Code::PayloadTooLarge
                .because(format!("A sheet can have {MOST_ROWS} rows at most. Split it."))
                .into();
        };
        let listed = problems.listed().iter().map(|problem| FieldError {
            row: problem.row.map(u64::from),
            ..FieldError::new(problem.field, &problem.message)
        });
        let more = problems.total() - problems.listed().len();
        let rest = (more > 0).then(|| FieldError::new("file", format!("has {more} more problems")));
        Self::Invalid(listed.chain(rest).collect())
    }
}

#[derive(Debug, Clone, Copy)]
pub enum Export {
    Hunters,
    Quests,
    Ledger,
}

/// A stretch of an export's text, and where the next one starts, if there is one.
pub fn export(db: &mut Db, master: &Master, what: Export, after: Option<Key>) -> Result<(String, Option<Key>)> {
    fn written<T: Exported>(page: Page<T>, is_first: bool) -> (String, Option<Key>) {
        (sheet::export::page(&page.items, is_first), page.next)
    }
    let (guild, window, is_first) = (master.guild, Window { limit: EXPORT_PAGE, after }, after.is_none());
    Ok(match what {
        Export::Hunters => written(store::hunter::list(db, guild, &Default::default(), window)?, is_first),
        Export::Quests => written(store::quest_list::list(db, guild, &Default::default(), window)?, is_first),
        Export::Ledger => written(store::ledger::oldest_first(db, guild, window)?, is_first),
    })
}
