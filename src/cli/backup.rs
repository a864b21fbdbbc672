//! `guildhall backup`.

use std::{
    fs::File,
    path::{Path, PathBuf},
};

use anyhow::{Context, ensure};

use super::database::DatabaseArgs;
use crate::service::{backup, setup};

#[derive(clap::Args)]
pub struct Args {
    /// The file to write; an earlier one is replaced once the new one is whole
    file: PathBuf,

    #[command(flatten)]
    database: DatabaseArgs,
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    let cannot_write = || format!("cannot write {}", args.file.display());
    // Through a link, so that the link stays.
    let destination = args.file.canonicalize().or_else(|_| std::path::absolute(&args.file))?;
    ensure!(destination.is_file() || !destination.exists(), "{}: it is not an ordinary file", cannot_write());
    let folder = destination.parent().unwrap_or(Path::new("/"));
    // Only its owner can read a temporary file, and it is removed on any failure.
    let draft = tempfile::Builder::new().prefix(".guildhall-backup-").tempfile_in(folder).with_context(cannot_write)?;

    let database = args.database.open_existing()?;
    let rows = backup::back_up(&mut setup::connect(&database.url)?, draft.as_file())
        .with_context(|| format!("cannot back up the database {} to {}", database.url, args.file.display()))?;

    draft.as_file().sync_all().with_context(cannot_write)?;
    draft.persist(&destination).map_err(|failure| failure.error).with_context(cannot_write)?;
    File::open(folder).and_then(|folder| folder.sync_all()).with_context(cannot_write)?;
    println!("Backed up {rows} rows to {}.", args.file.display());
    Ok(())
}
