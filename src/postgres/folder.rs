//! The data folder: what lies where in it, and the locks that say who uses it.

use std::fmt;
use std::fs::{self, File, OpenOptions, Permissions, TryLockError};
use std::io::{self, ErrorKind};
use std::os::unix::fs::{MetadataExt, OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use nix::fcntl::OFlag;

use super::account::Account;

const LOG: &str = "postgres.log";
const LOG_ROTATION_BYTES: u64 = 8 << 20;
/// What a fresh volume, a file manager or the loss of the database leaves in a folder that is otherwise empty.
const HARMLESS_ENTRIES: [&str; 3] = ["lost+found", ".DS_Store", "backups"];

/// The kernel releases these however their holder ends, so none goes stale.
#[derive(Clone, Copy)]
pub enum Lock {
    /// Held by the one `serve` of this folder. It is made first, so it also marks the folder as Guildhall's.
    Server,
    /// Held by the process that runs PostgreSQL.
    Owner,
    /// Shared by the commands that have joined.
    Joined,
    /// Held by PostgreSQL's own processes, which inherit it.
    Postgres,
}

impl Lock {
    fn file_name(self) -> &'static str {
        match self {
            Self::Server => "guildhall.lock",
            Self::Owner => "owner.lock",
            Self::Joined => "guests.lock",
            Self::Postgres => "postgres.lock",
        }
    }
}

/// Whether the exclusive lock was won in time.
pub fn lock_within(file: &File, timeout: Duration) -> Result<bool> {
    super::wait_until(timeout, || match file.try_lock() {
        Ok(()) => Ok(true),
        Err(TryLockError::WouldBlock) => Ok(false),
        Err(TryLockError::Error(error)) => Err(error).context("cannot lock the data folder; put it on a local disk"),
    })
}

/// A folder that is Guildhall's and can be written, by its absolute path.
pub struct Folder(PathBuf);

impl Folder {
    /// Makes the folder if need be. One that holds anything else is left untouched.
    pub fn open(path: &Path) -> Result<Self> {
        let folder = create(path).and_then(|()| path.canonicalize()).map(Self);
        let folder = folder.map_err(|error| unwritable(path, &error))?;
        let mut entries = fs::read_dir(&folder.0).map_err(|error| unwritable(path, &error))?.flatten();
        let occupied = entries.any(|entry| !HARMLESS_ENTRIES.iter().any(|name| entry.file_name() == *name));
        if occupied && !folder.0.join(Lock::Server.file_name()).exists() {
            bail!("{folder} holds files that are not Guildhall's; choose a new or empty folder with --data-dir");
        }
        folder.lock_file(Lock::Server)?;
        Ok(folder)
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    /// PostgreSQL's own data directory.
    pub fn cluster(&self) -> PathBuf {
        self.0.join("postgres")
    }

    pub fn lock_file(&self, lock: Lock) -> Result<File> {
        self.private_file(lock.file_name(), OpenOptions::new().write(true))
    }

    pub fn password_file(&self) -> Result<File> {
        self.private_file("password", OpenOptions::new().write(true))
    }

    /// The superuser's password, which only connections over TCP need.
    pub fn password(&self) -> Result<String> {
        Ok(io::read_to_string(self.password_file()?)?)
    }

    /// PostgreSQL's log, for appending. A long one is set aside first.
    pub fn log(&self) -> Result<File> {
        let path = self.0.join(LOG);
        if fs::metadata(&path).is_ok_and(|log| log.len() > LOG_ROTATION_BYTES) {
            fs::rename(&path, path.with_extension("log.old")).map_err(|error| unwritable(&self.0, &error))?;
        }
        self.private_file(LOG, OpenOptions::new().append(true))
    }

    pub fn log_name(&self) -> String {
        self.0.join(LOG).display().to_string()
    }

    /// The major version of PostgreSQL that wrote the data, if there is any.
    pub fn major_version(&self) -> Result<Option<String>> {
        let cluster = self.cluster();
        match fs::read_to_string(cluster.join("PG_VERSION")) {
            Ok(version) => Ok(Some(version.trim().to_owned())),
            Err(error) if error.kind() != ErrorKind::NotFound => Err(unwritable(&cluster, &error)),
            Err(_) if cluster.exists() => {
                bail!("the database in {self} is damaged: it has no PG_VERSION; restore a backup into a new --data-dir")
            }
            Err(_) => Ok(None),
        }
    }

    /// Lets PostgreSQL's account pass through this folder. The folders above it are not ours to open up.
    pub fn admit(&self, account: &Account) -> Result<()> {
        if matches!(account, Account::ThisUser) || account.can_enter(&self.0) {
            return Ok(());
        }
        let closed = self.0.ancestors().skip(1).take_while(|above| !account.can_enter(above)).last();
        if let Some(closed) = closed {
            bail!(
                "PostgreSQL cannot run as root, and the user it runs as cannot enter {} on the way to {self}; \
                 choose a --data-dir elsewhere, such as under /var/lib, or run guildhall as an ordinary user",
                closed.display()
            );
        }
        let mode = fs::metadata(&self.0)?.mode() | 0o011;
        fs::set_permissions(&self.0, Permissions::from_mode(mode)).map_err(|error| unwritable(&self.0, &error))
    }

    fn private_file(&self, name: &str, options: &mut OpenOptions) -> Result<File> {
        options.read(true).create(true).mode(0o600).custom_flags(OFlag::O_NOFOLLOW.bits());
        let file = options.open(self.0.join(name)).map_err(|error| unwritable(&self.0, &error))?;
        if super::account::is_root() {
            // A command run under sudo must not leave files that the folder's owner cannot open.
            std::os::unix::fs::fchown(&file, Some(fs::metadata(&self.0)?.uid()), None)?;
        }
        Ok(file)
    }
}

impl fmt::Display for Folder {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.display().fmt(formatter)
    }
}

/// Under root, a new folder goes to the owner of the one above, who may be the user that the server runs as.
fn create(path: &Path) -> io::Result<()> {
    let is_new = !path.exists();
    fs::create_dir_all(path)?;
    if is_new && super::account::is_root() {
        let above = fs::metadata(path.join(".."))?;
        std::os::unix::fs::lchown(path, Some(above.uid()), Some(above.gid()))?;
    }
    Ok(())
}

pub fn unwritable(path: &Path, cause: &io::Error) -> anyhow::Error {
    anyhow!(
        "cannot write to the data folder {}: {cause}; make it writable for this user, or choose another --data-dir",
        path.display()
    )
}
