//! Importing and exporting spreadsheets.

use std::collections::HashMap;

use super::{
    Db, Error, Key, Page, Result, Window,
    access::{
        Caller, May,
        need::{Quests, Read, Roster},
    },
    quest::generate_external_id,
    station,
    write::{announce, enact, write},
};
pub use crate::sheet::MOST_BYTES;
use crate::{
    rules::{
        event::{Event, ImportEvent},
        hunter::Hunter,
        ids::UserId,
        ledger::Account,
        outcome::Outcome,
        permission::Permission,
        refusal::{Code, FieldError},
        rulebook::Rules,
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

pub fn import_hunters(db: &mut Db, officer: &May<Roster>, file: &[u8], dry_run: bool) -> Result<Summary> {
    import(db, officer, SheetKind::Hunters, file, dry_run)
}

pub fn import_quests(db: &mut Db, officer: &May<Quests>, file: &[u8], dry_run: bool) -> Result<Summary> {
    import(db, officer, SheetKind::Quests, file, dry_run)
}

/// All or nothing. A dry run only reads, so it holds up nobody.
fn import(db: &mut Db, officer: &Caller, kind: SheetKind, file: &[u8], dry_run: bool) -> Result<Summary> {
    let layout = match kind {
        SheetKind::Hunters => &roster::LAYOUT,
        SheetKind::Quests if !officer.rules().is_classic() => &quests::OWN_GAME_LAYOUT,
        SheetKind::Quests => &quests::LAYOUT,
    };
    let text = sheet::decode(file).map_err(Rejection::from)?;
    let table = Table::read(&text, layout, officer.rules())?;
    let work = |db: &mut Db| match kind {
        SheetKind::Hunters => take_in_hunters(db, officer, &table, dry_run),
        SheetKind::Quests => take_in_quests(db, officer, &table, dry_run),
    };
    let in_transaction = |db: &mut Db| {
        lock_imports(db, officer.guild)?;
        store::rulebook::hold(db, officer.guild)?;
        let summary = work(db)?;
        let [created, updated, unchanged] =
            [summary.created, summary.updated, summary.unchanged].map(|rows| rows as u64);
        announce(
            db,
            officer,
            Event::ImportCompleted(ImportEvent { kind: kind.to_string(), created, updated, unchanged }),
        )?;
        Ok(summary)
    };
    let summary = if dry_run { work(db) } else { write(db, in_transaction) }?;
    Ok(Summary { ignored_columns: table.ignored_columns, ..summary })
}

fn take_in_hunters(db: &mut Db, officer: &Caller, table: &Table, dry_run: bool) -> Result<Summary> {
    let mentions = roster::mentions(table);
    if !dry_run {
        store::transaction::lock_roster(db, officer.guild)?;
    }
    let known = hunters::load(db, officer.guild, officer.rules(), &mentions)?;
    drop(mentions);
    let plan = roster::plan(table, &known, officer.rules()).map_err(Rejection::from)?;
    check_rights(officer, &known.hunters, &plan)?;
    if !dry_run {
        let ids = hunters::save(db, officer.guild, &plan)?;
        pay_opening_balances(db, officer, &plan.new, &ids)?;
    }
    let (created, updated, members_left_out) = (plan.new.len(), plan.changed.len(), plan.left_out.len());
    Ok(Summary { created, updated, unchanged: plan.unchanged, members_left_out, ..Summary::default() })
}

/// An import needs whatever its changes would need one by one.
fn check_rights(officer: &Caller, known: &[Hunter], plan: &roster::Plan) -> Result<()> {
    if plan.new.iter().any(|line| line.opening_balance.is_some()) {
        officer.require(Permission::Rewards, "import a roster that gives money")?;
    }
    let known: HashMap<_, _> = known.iter().map(|hunter| (Some(hunter.id), hunter)).collect();
    let mut edits = plan.changed.iter().filter_map(|line| Some((*known.get(&line.id)?, &line.profile)));
    edits.try_for_each(|(before, after)| station::check_profile(officer, before, after))
}

fn pay_opening_balances(db: &mut Db, caller: &Caller, lines: &[roster::Line], ids: &[UserId]) -> Result<()> {
    let opening = |(line, &id): (&roster::Line, &UserId)| {
        Some(line.opening_balance?.movement(Account::Hunter { id, name: line.profile.name.clone() }, "Opening balance"))
    };
    for (lines, ids) in lines.chunks(BATCH).zip(ids.chunks(BATCH)) {
        enact(
            db,
            caller,
            &Outcome { transfers: lines.iter().zip(ids).filter_map(opening).collect(), ..Outcome::default() },
        )?;
    }
    Ok(())
}

/// Quests do not depend on each other, so only a batch of them is in memory at a time.
fn take_in_quests(db: &mut Db, officer: &Caller, table: &Table, dry_run: bool) -> Result<Summary> {
    let mut reader = quests::Reader::new(officer.rules(), generate_external_id);
    let (mut summary, mut problems) = (Summary::default(), Problems::default());
    let mut rest = table.rows().peekable();
    while rest.peek().is_some() {
        let (completed, rows): (Vec<_>, Vec<_>) = rest.by_ref().take(BATCH).partition(quests::is_completed);
        summary.ignored_rows += completed.len();
        import_batch(db, officer, &mut reader, &rows, !dry_run && problems.total() == 0, &mut summary)?;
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
    officer: &Caller,
    reader: &mut quests::Reader,
    rows: &[Row],
    may_write: bool,
    summary: &mut Summary,
) -> Result<()> {
    let external_ids = rows.iter().filter_map(quests::external_id).collect();
    // Only the quests that change are locked, so the others stay in play. Those that moved on before the lock are
    // judged again, and cannot move a second time.
    loop {
        let known = store::sheet::quests::find(db, officer.guild, officer.rules(), &external_ids)?;
        let batch = reader.batch(rows, &known);
        if may_write && rows.iter().all(Row::is_sound) {
            if !store::sheet::quests::lock_unchanged(db, officer.guild, &batch.edits)? {
                continue;
            }
            store::sheet::quests::update(db, officer.guild, &batch.edits)?;
            store::sheet::quests::insert(db, officer.guild, &batch.new)?;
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

#[derive(Debug, Clone)]
pub enum Export {
    Hunters,
    Quests,
    Ledger(super::ledger::Wanted),
}

/// A stretch of an export's text, and where the next one starts, if there is one.
pub fn export(db: &mut Db, officer: &May<Read>, what: &Export, after: Option<Key>) -> Result<(String, Option<Key>)> {
    fn written<T: Exported>(page: Page<T>, is_first: bool, rules: Rules) -> (String, Option<Key>) {
        (sheet::export::page(&page.items, is_first, rules), page.next)
    }
    let (guild, window, is_first) = (officer.guild, Window { limit: EXPORT_PAGE, after }, after.is_none());
    Ok(match what {
        Export::Hunters => written(
            store::hunter::list(db, guild, officer.rules(), &Default::default(), window)?,
            is_first,
            officer.rules(),
        ),
        Export::Quests => written(
            store::quest_list::list(db, guild, officer.rules(), &Default::default(), window)?,
            is_first,
            officer.rules(),
        ),
        Export::Ledger(wanted) => {
            written(super::ledger::of_guild(db, officer, wanted, super::Order::Asc, window)?, is_first, officer.rules())
        }
    })
}
