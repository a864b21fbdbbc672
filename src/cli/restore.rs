//! `guildhall restore`.

use std::{fs::File, io::Seek, path::PathBuf};

use anyhow::{Context, ensure};
use chrono::SecondsFormat;

use super::database::DatabaseArgs;
use crate::service::{backup, startup};

#[derive(clap::Args)]
pub struct Args {
    /// A file written by `guildhall backup`
    file: PathBuf,

    #[command(flatten)]
    database: DatabaseArgs,
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    let failure = || format!("nothing was restored from {}", args.file.display());
    let mut file = File::open(&args.file).with_context(failure)?;
    ensure!(file.metadata()?.is_file(), "{}: it is not an ordinary file", failure());
    // First, so that damage is reported as damage and not as whatever the database makes of it.
    backup::verify(&file).with_context(failure)?;
    file.rewind()?;

    let database = args.database.open()?;
    let mut db = startup::connect(&database.url)?;
    let restored = backup::restore(&mut db, file).with_context(failure)?;

    let taken_at = restored.taken_at.to_rfc3339_opts(SecondsFormat::Secs, true);
    println!("Restored {} rows, as they were at {taken_at}. Everyone has to sign in again.", restored.rows);
    if restored.webhooks_paused > 0 {
        println!("Webhooks are paused. If this replaces the old server, each guild unpauses its own under Settings.");
    }
    if let Some(Err(error)) = database.backups.as_ref().map(|folder| folder.note_restore(&mut db, &args.file)) {
        println!("The backups from before this restore stay until you delete them: {error:#}.");
    }
    for table in restored.left_out {
        println!("Left out the table {table:?}, which is not Guildhall's.");
    }
    Ok(())
}
