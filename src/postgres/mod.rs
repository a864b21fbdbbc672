//! The managed PostgreSQL: finds, starts, watches and stops a private server. It knows nothing of the game.

pub mod account;
mod address;
pub mod binaries;
mod download;
mod folder;
mod initdb;
mod postmaster;
mod supervisor;
mod updates;

use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};

use self::{
    account::Account,
    address::Address,
    binaries::Sources,
    folder::{Folder, Lock},
    postmaster::Launcher,
    supervisor::Supervisor,
};

const DATABASE: &str = "guildhall";
const SUPERUSER: &str = "postgres";

/// A server that was just killed keeps its lock until the kernel has cleared it away.
const DYING_SERVER_TIMEOUT: Duration = Duration::from_secs(2);
const OTHER_COMMAND_TIMEOUT: Duration = Duration::from_secs(12);

/// Where the data lives when no folder is named. The demo has a folder of its own.
pub fn default_data_dir(demo: bool) -> Result<PathBuf> {
    let home = home().context("this user has no home folder; name a folder for the data with --data-dir")?;
    Ok(home.join(if demo { "demo" } else { "data" }))
}

fn home() -> Option<PathBuf> {
    if account::is_root() {
        // PostgreSQL then runs as another user, who cannot enter root's home.
        return Some(PathBuf::from("/var/lib/guildhall"));
    }
    directories::BaseDirs::new().map(|folders| folders.data_local_dir().join("guildhall"))
}

/// A running PostgreSQL. Dropping it stops PostgreSQL if this value started it.
pub struct Cluster {
    address: Address,
    supervisor: Option<Supervisor>,
    /// Set when a command other than `serve` started PostgreSQL, which then stays up for the commands that joined it.
    joined_lock: Option<File>,
    held_locks: Vec<File>,
}

impl Cluster {
    /// Starts PostgreSQL for a server, and refuses a folder that another server holds.
    pub fn start(data_dir: &Path) -> Result<Self> {
        Self::start_for_server(data_dir, false)
    }

    /// As [`Cluster::start`], but reached over 127.0.0.1 with a generated password.
    #[allow(dead_code, reason = "for the benchmark and the fault tests, which include this module")]
    pub fn start_on_loopback(data_dir: &Path) -> Result<Self> {
        Self::start_for_server(data_dir, true)
    }

    /// Uses the PostgreSQL that runs in this folder, or else starts it.
    pub fn join_or_start(data_dir: &Path) -> Result<Self> {
        let folder = Folder::open(data_dir)?;
        let (joined, owner) = (folder.lock_file(Lock::Joined)?, folder.lock_file(Lock::Owner)?);
        joined.lock_shared()?;
        let deadline = Instant::now() + OTHER_COMMAND_TIMEOUT;
        while Instant::now() < deadline {
            if folder::lock_within(&owner, Duration::ZERO)? {
                joined.unlock()?;
                let mut cluster = Self::launch(folder, false, vec![owner])?;
                cluster.joined_lock = Some(joined);
                return Ok(cluster);
            }
            if let Some(address) = postmaster::running_address(&folder) {
                return Ok(Self { address, supervisor: None, joined_lock: None, held_locks: vec![joined] });
            }
            std::thread::sleep(POLL_INTERVAL);
        }
        bail!(
            "another guildhall holds {folder}, but its database is not ready; try again, or see {}",
            folder.log_name()
        )
    }

    /// The libpq URL of the database `guildhall`, as the superuser.
    pub fn url(&self) -> String {
        self.url_of(DATABASE)
    }

    /// The libpq URL of any database of this cluster, as the superuser.
    pub fn url_of(&self, database: &str) -> String {
        self.address.url(database)
    }

    /// The port on 127.0.0.1, if PostgreSQL listens on one.
    #[allow(dead_code, reason = "for the benchmark and the fault tests, which include this module")]
    pub fn tcp_port(&self) -> Option<u16> {
        self.address.loopback.as_ref().map(|loopback| loopback.port)
    }

    fn start_for_server(data_dir: &Path, on_loopback: bool) -> Result<Self> {
        let folder = Folder::open(data_dir)?;
        let (server, owner) = (folder.lock_file(Lock::Server)?, folder.lock_file(Lock::Owner)?);
        if !folder::lock_within(&server, DYING_SERVER_TIMEOUT)? {
            bail!("another guildhall server is already using {folder}; stop it, or choose another --data-dir");
        }
        if !folder::lock_within(&owner, OTHER_COMMAND_TIMEOUT)? {
            bail!("another guildhall command is using {folder}; start the server when it has finished");
        }
        Self::launch(folder, on_loopback, vec![owner, server])
    }

    fn launch(folder: Folder, on_loopback: bool, locks: Vec<File>) -> Result<Self> {
        let account = Account::for_data(&folder.cluster())?;
        folder.admit(&account)?;
        let binaries = Sources::from_environment().find(folder.major_version()?.as_deref(), &account);
        let binaries = binaries.with_context(|| format!("cannot open the database in {folder}"))?;
        initdb::ensure_cluster(&folder, &binaries, &account)?;
        let address = Address::choose(&folder, on_loopback)?;
        let supervisor = Supervisor::start(Launcher { folder, binaries, account, address: address.clone() })?;
        Ok(Self { address, supervisor: Some(supervisor), joined_lock: None, held_locks: locks })
    }
}

impl Drop for Cluster {
    fn drop(&mut self) {
        if let Some(joined) = &self.joined_lock {
            let _ = joined.lock();
        }
        // PostgreSQL must be gone before the locks let the next owner in, and the owner's lock before the joined commands'.
        self.supervisor.take();
        self.held_locks.clear();
    }
}

const POLL_INTERVAL: Duration = Duration::from_millis(5);

/// Whether `condition` came true in time.
fn wait_until(timeout: Duration, mut condition: impl FnMut() -> Result<bool>) -> Result<bool> {
    let deadline = Instant::now() + timeout;
    while !condition()? {
        if Instant::now() >= deadline {
            return Ok(false);
        }
        std::thread::sleep(POLL_INTERVAL);
    }
    Ok(true)
}
