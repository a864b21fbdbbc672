//! A backup file that takes its name only when it is whole and on disk.

use std::{
    fs::File,
    io,
    path::{Path, PathBuf},
};

use tempfile::NamedTempFile;

/// Only its owner can read it, and dropping it removes it.
pub struct Draft {
    file: NamedTempFile,
    folder: PathBuf,
}

impl Draft {
    pub fn new(folder: &Path, prefix: &str) -> io::Result<Self> {
        Ok(Self { file: tempfile::Builder::new().prefix(prefix).tempfile_in(folder)?, folder: folder.to_owned() })
    }

    pub fn file(&self) -> &File {
        self.file.as_file()
    }

    /// `destination` is in the draft's folder.
    pub fn keep_as(self, destination: &Path) -> io::Result<()> {
        self.file().sync_all()?;
        self.file.persist(destination)?;
        File::open(self.folder)?.sync_all()
    }
}
