//! The operating-system user whom PostgreSQL runs as. It refuses to be root.

use std::ffi::OsStr;
use std::fs::{self, DirBuilder};
use std::io;
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result};
use nix::unistd::{User, geteuid};

/// All that PostgreSQL's programs inherit, so that no `PG*` setting steers them and no secret reaches them.
const INHERITED_VARIABLES: [&str; 3] = ["PATH", "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH"];

pub fn is_root() -> bool {
    geteuid().is_root()
}

/// Whom PostgreSQL's programs run as.
pub enum Account {
    ThisUser,
    Unprivileged { uid: u32, gid: u32 },
}

impl Account {
    /// This user; or, for root, whoever owns the existing data or its folder, else `postgres`, else `nobody`.
    pub fn for_data(cluster: &Path) -> Result<Self> {
        if !is_root() {
            return Ok(Self::ThisUser);
        }
        let mut existing = cluster.ancestors().take(2).filter_map(|path| fs::metadata(path).ok());
        if let Some(data) = existing.find(|data| data.uid() != 0) {
            return Ok(Self::Unprivileged { uid: data.uid(), gid: data.gid() });
        }
        let user = ["postgres", "nobody"].into_iter().find_map(|name| User::from_name(name).ok().flatten()).context(
            "PostgreSQL cannot run as root, and there is no user `postgres` or `nobody`; run guildhall as another user",
        )?;
        Ok(Self::Unprivileged { uid: user.uid.as_raw(), gid: user.gid.as_raw() })
    }

    pub fn uid(&self) -> u32 {
        match self {
            Self::ThisUser => geteuid().as_raw(),
            Self::Unprivileged { uid, .. } => *uid,
        }
    }

    /// A command that runs as this account, in a clean environment.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        let inherited = INHERITED_VARIABLES.into_iter().filter_map(|name| Some((name, std::env::var_os(name)?)));
        command.env_clear().envs(inherited).env("LC_ALL", "C").env("TZ", "UTC").current_dir("/").stdin(Stdio::null());
        if let Self::Unprivileged { uid, gid } = *self {
            command.uid(uid).gid(gid);
        }
        command
    }

    /// Makes a folder that only this account can enter.
    pub fn create_private_folder(&self, path: &Path) -> io::Result<()> {
        DirBuilder::new().mode(0o700).create(path)?;
        match *self {
            Self::ThisUser => Ok(()),
            Self::Unprivileged { uid, gid } => std::os::unix::fs::lchown(path, Some(uid), Some(gid)),
        }
    }

    pub fn can_enter(&self, folder: &Path) -> bool {
        self.command("/bin/sh").args(["-c", ":"]).current_dir(folder).status().is_ok()
    }
}
