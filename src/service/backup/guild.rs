//! A backup of one guild. It has the format of a whole database's, so the same restore loads it.

use std::fs::File;

use serde_json::value::{RawValue, to_raw_value};

use super::archive::{Record, Writer};
use crate::{
    domain::types::text::Slug,
    service::{Db, Error, Result, auth::access::GuildMasterInPerson},
    store::{self, backup, db::transaction},
};

/// It goes to a temporary file, so that a slow download holds no connection and no snapshot.
pub fn back_up(db: &mut Db, master: &GuildMasterInPerson) -> Result<(Slug, File)> {
    let guild = master.guild;
    let file = tempfile::tempfile().map_err(Error::internal)?;
    let slug = transaction::run(db, |db| -> Result<Slug> {
        backup::hold_snapshot(db)?;
        let slug = store::guild::get(db, guild)?.slug;
        let has_demo_password = store::guild::id_of(db, None)? == Some(guild)
            && store::guild::settings(db)?.is_some_and(|settings| settings.uses_demo_password);
        transaction::plan_for_bulk(db)?;

        let mut archive = Writer::new(&file, backup::applied_migrations(db)?).map_err(Error::internal)?;
        let mut write = |record: Record| archive.write(&record).map_err(Error::internal);
        // The server's own row is not copied. A restore generates the signing key.
        let columns = ["signing_key", "uses_demo_password"].map(String::from).to_vec();
        write(Record::Table { name: "settings".into(), columns })?;
        write(Record::Row(to_raw_value(&["", &has_demo_password.to_string()]).map_err(Error::internal)?))?;
        for table in backup::tables_of_guild(db, guild)?.iter().filter(|table| table.is_backed_up()) {
            write(Record::Table { name: table.name.clone(), columns: table.columns.clone() })?;
            table.for_each_row(db, |row| write(Record::Row(RawValue::from_string(row).map_err(Error::internal)?)))?;
        }
        // Not the guild's highest ids, which would give a deleted hunter's id to a new one.
        for (name, last_value) in backup::sequences(db)? {
            last_value.map_or(Ok(()), |last_value| write(Record::Sequence { name, last_value }))?;
        }
        archive.finish().map_err(Error::internal)?;
        Ok(slug)
    })?;
    Ok((slug, file))
}
