//! Importing items and their listings.

use super::Import;
use crate::{
    service::{Db, Result, auth::access::Caller},
    spreadsheet::{Table, items, report::SheetReport},
    store::{
        economy::shop,
        spreadsheet::{former_keys, items as stored},
    },
};

pub fn import(db: &mut Db, officer: &Caller, table: &Table, import: &Import, report: &mut SheetReport) -> Result<()> {
    let mentions = items::mentions(table);
    let former = former_keys::items(db, officer.guild, &mentions)?;
    let mut ids = stored::mentioned(db, officer.guild, &mentions)?;
    drop(mentions);
    ids.extend(former.ids());
    if !import.dry_run {
        stored::lock(db, officer.guild, &ids)?;
    }
    let known = stored::find(db, officer.guild, &ids)?;
    let known = stored::with_listings(db, officer.guild, known)?;
    let options = (import.row_options.progress, import.row_options.deleted);
    let lines = items::plan(table, &known, &former, options, officer.rules(), report)?;
    let (now, _) = shop::purchases::clock(db, officer.guild)?;
    if lines.iter().any(|line| line.sale.is_some()) {
        items::check_shop(&lines, &shop::all(db, officer.guild)?, now)?;
    }
    if !import.dry_run {
        stored::save(db, officer.guild, &lines, now)?;
    }
    Ok(())
}
