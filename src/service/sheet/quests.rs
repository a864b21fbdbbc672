//! Importing quests.

use crate::{
    rules::event::ImportedQuest,
    service::{Db, Result, access::Caller, quest::generate_external_id},
    sheet::{Problems, Row, Table, quests, report::Report},
    store::sheet::{BATCH, quests as stored},
};

const MOST_ANNOUNCED: usize = 100;

/// Only a batch of quests is in memory at a time. Gives the first that it made.
pub fn take_in(
    db: &mut Db,
    officer: &Caller,
    table: &Table,
    dry_run: bool,
    report: &mut Report,
) -> Result<Vec<ImportedQuest>> {
    let mut reader = quests::Reader::new(officer.rules(), generate_external_id);
    let (mut problems, mut made) = (Problems::default(), Vec::new());
    let mut rest = table.rows().peekable();
    while rest.peek().is_some() {
        let rows = Vec::from_iter(rest.by_ref().take(BATCH));
        made.extend(import_batch(db, officer, &mut reader, &rows, !dry_run && problems.total() == 0, report)?);
        made.truncate(MOST_ANNOUNCED);
        rows.into_iter().for_each(|row| row.report_to(&mut problems, &mut report.warnings));
    }
    problems.or(())?;
    if !dry_run {
        stored::analyze(db, report.created + report.updated)?;
    }
    Ok(made)
}

fn import_batch(
    db: &mut Db,
    officer: &Caller,
    reader: &mut quests::Reader,
    rows: &[Row],
    may_write: bool,
    report: &mut Report,
) -> Result<Vec<ImportedQuest>> {
    let external_ids = rows.iter().filter_map(quests::external_id).collect();
    // Only the quests that change are locked, so the others stay in play. Those that moved on before the lock are
    // judged again, and cannot move a second time.
    loop {
        let known = stored::find(db, officer.guild, officer.rules(), &external_ids)?;
        let batch = reader.batch(rows, &known);
        let mut ids = Vec::new();
        if may_write && rows.iter().all(Row::is_sound) {
            if !stored::lock_unchanged(db, officer.guild, &batch.edits)? {
                continue;
            }
            stored::update(db, officer.guild, &batch.edits)?;
            ids = stored::insert(db, officer.guild, &batch.new)?;
        }
        batch.report_to(report);
        let made = ids.into_iter().zip(batch.new).take(MOST_ANNOUNCED);
        return Ok(Vec::from_iter(made.map(|(id, notice)| ImportedQuest {
            id: id.0,
            title: notice.title.into(),
            external_id: notice.external_id.into(),
        })));
    }
}
