//! `guildhall backup`.

use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};

use super::database::DatabaseArgs;
use crate::service::{
    backup::{self, file::Draft},
    startup,
};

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
    let draft = Draft::new(folder, ".guildhall-backup-").with_context(cannot_write)?;

    let database = args.database.open_existing()?;
    let rows = backup::back_up(&mut startup::connect(&database.url)?, draft.file())
        .with_context(|| format!("cannot back up the database {} to {}", database.url, args.file.display()))?;

    draft.keep_as(&destination).with_context(cannot_write)?;
    println!("Backed up {rows} rows to {}.", args.file.display());
    Ok(())
}
