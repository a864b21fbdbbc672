//! The folder of automatic backups. Its files are the only record of them.

use std::{
    fs::{self, DirBuilder, File},
    io::{self, ErrorKind, Seek, Write},
    os::unix::fs::{DirBuilderExt, MetadataExt, fchown},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};
use chrono::{DateTime, SubsecRound, TimeDelta, Utc};
use nix::{sys::statvfs::fstatvfs, unistd::geteuid};

use super::{
    file::Draft,
    lineage::Lineage,
    retention::{self, Backup, BackupKind},
};
use crate::store::{self, Db};

/// A newest backup of this age means that one was missed.
pub const OVERDUE_AFTER: TimeDelta = TimeDelta::days(2);

/// A backup leaves this much of the disk free, since PostgreSQL stops taking writes on a full one.
const RESERVE_BYTES: u128 = 128 << 20;
const DRAFT_PREFIX: &str = ".guildhall-draft-";

#[derive(Clone)]
pub struct BackupFolder(PathBuf);

impl BackupFolder {
    /// The folder is made when it is first written to.
    pub fn new(path: PathBuf) -> Self {
        Self(path)
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    /// When this database's newest backup was taken.
    pub fn newest(&self, db: &mut Db) -> Result<Option<DateTime<Utc>>> {
        if !store::backup::has_guild(db)? {
            return Ok(None);
        }
        let backups = self.backups_of(&store::backup::database_id(db)?);
        let backups = backups.with_context(|| format!("cannot read the backups in {}", self.0.display()))?;
        Ok(backups.iter().map(|backup| backup.taken_at).max())
    }

    pub fn check_writable(&self) -> Result<()> {
        let tried = self.lock().and_then(|_lock| check_space(Draft::new(&self.0, DRAFT_PREFIX)?.file(), RESERVE_BYTES));
        tried.with_context(|| self.cannot_write())
    }

    /// A database that has no guild yet is not backed up.
    pub fn back_up_if_due(&self, db: &mut Db) -> Result<()> {
        if !store::backup::has_guild(db)? {
            return Ok(());
        }
        let folder = self.lock().with_context(|| self.cannot_write())?;
        if retention::is_due(self.newest(db)?, Utc::now()) {
            self.back_up(db, &folder, BackupKind::Scheduled).with_context(|| self.cannot_write())?;
        }
        Ok(())
    }

    /// If that fails, a recent backup will do: the guild then risks no more than on any other day.
    pub fn back_up_before_migrating(&self, db: &mut Db) -> Result<()> {
        if !store::backup::has_guild(db)? || !store::backup::has_pending_migrations(db)? {
            return Ok(());
        }
        let taken =
            self.lock().map_err(Into::into).and_then(|folder| self.back_up(db, &folder, BackupKind::BeforeUpgrade));
        let Err(error) = taken.with_context(|| self.cannot_write()) else { return Ok(()) };
        if self.newest(db).ok().flatten().is_some_and(|newest| Utc::now() - newest < OVERDUE_AFTER) {
            tracing::warn!("{error:#}; upgrading all the same, since there is a recent backup");
            return Ok(());
        }
        anyhow::bail!(
            "{error:#}. The database has no recent backup, so it was not upgraded; mend that, or choose another \
             --backup-dir, or upgrade without a backup by --backup-dir off"
        )
    }

    /// Records that this database is a copy of the one whose automatic backup has just been restored into it.
    pub fn note_restore(&self, db: &mut Db, backup: &Path) -> Result<()> {
        let Some(source) = backup.file_name().and_then(|name| Backup::database_id_in(name.to_str()?)) else {
            return Ok(());
        };
        let copy = store::backup::database_id(db)?;
        let record = |_lock| File::create(self.0.join(Lineage::read(&self.names()?).record(&copy, source)));
        self.lock().and_then(record).map(drop).with_context(|| format!("cannot write in {}", self.0.display()))
    }

    fn cannot_write(&self) -> String {
        format!("cannot write a backup in {}", self.0.display())
    }

    /// Makes the folder if need be, and waits for any other server that is writing to it.
    fn lock(&self) -> io::Result<File> {
        let is_new = !self.0.try_exists()?;
        DirBuilder::new().recursive(true).mode(0o700).create(&self.0)?;
        let folder = File::open(&self.0)?;
        if let Some(parent) = self.0.parent().filter(|_| is_new) {
            give_to_owner_of(parent, &folder)?;
        }
        folder.lock()?;
        // What a killed server left.
        for name in self.names()?.iter().filter(|name| name.starts_with(DRAFT_PREFIX)) {
            let _best_effort = fs::remove_file(self.0.join(name));
        }
        Ok(folder)
    }

    /// Deletes old backups only after the new one has been read back whole.
    fn back_up(&self, db: &mut Db, _lock: &File, kind: BackupKind) -> Result<()> {
        let database_id = store::backup::database_id(db)?;
        let path = self.0.join(Backup { taken_at: Utc::now().trunc_subsecs(0), kind }.file_name(&database_id));

        let draft = Draft::new(&self.0, DRAFT_PREFIX)?;
        let mut file = draft.file();
        give_to_owner_of(&self.0, file)?;
        let rows = super::back_up(db, LeavingSpace { file, reserve: RESERVE_BYTES })?;
        file.rewind()?;
        super::verify(file)?;
        draft.keep_as(&path)?;
        tracing::info!(?path, rows, "wrote a backup");

        self.delete(&database_id, retention::surplus(self.backups_of(&database_id)?));
        let kept = self.backups_of(&database_id)?;
        for relative in Lineage::read(&self.names()?).relatives_of(&database_id) {
            let backups = self.backups_of(relative)?;
            if retention::are_superseded(&backups, &kept) {
                self.delete(relative, backups);
            }
        }
        Ok(())
    }

    fn delete(&self, database_id: &str, backups: Vec<Backup>) {
        for path in backups.into_iter().map(|backup| self.0.join(backup.file_name(database_id))) {
            if let Err(error) = fs::remove_file(&path) {
                tracing::warn!(?path, %error, "cannot delete an old backup");
            }
        }
    }

    fn backups_of(&self, database_id: &str) -> io::Result<Vec<Backup>> {
        let now = Utc::now();
        Ok(self.names()?.iter().filter_map(|name| Backup::named(name, database_id, now)).collect())
    }

    fn names(&self) -> io::Result<Vec<String>> {
        match fs::read_dir(&self.0) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(Vec::new()),
            entries => entries?.map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned())).collect(),
        }
    }
}

/// A command run under sudo must not leave files that the server's own user cannot open.
fn give_to_owner_of(folder: &Path, file: &File) -> io::Result<()> {
    if geteuid().is_root() { fchown(file, Some(fs::metadata(folder)?.uid()), None) } else { Ok(()) }
}

fn check_space(file: &File, needed: u128) -> io::Result<()> {
    let disk = fstatvfs(file)?;
    let free = u128::from(disk.blocks_available()) * u128::from(disk.fragment_size());
    // Some network file systems report no size.
    if disk.blocks() > 0 && free < needed {
        let cause = format!("the disk is nearly full, and a backup leaves {} MiB of it free", RESERVE_BYTES >> 20);
        return Err(io::Error::new(ErrorKind::StorageFull, cause));
    }
    Ok(())
}

/// Refuses a write that would leave less than `reserve` bytes free.
struct LeavingSpace<'a> {
    file: &'a File,
    reserve: u128,
}

impl Write for LeavingSpace<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        check_space(self.file, self.reserve + bytes.len() as u128)?;
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_write_into_the_reserve_is_refused() {
        let file = tempfile::tempfile().unwrap();
        LeavingSpace { file: &file, reserve: 0 }.write_all(b"fits").unwrap();
        let refusal = LeavingSpace { file: &file, reserve: u64::MAX.into() }.write_all(b"does not").unwrap_err();
        assert_eq!((refusal.kind(), file.metadata().unwrap().len()), (ErrorKind::StorageFull, 4));
    }
}
