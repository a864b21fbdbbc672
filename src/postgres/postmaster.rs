//! One run of PostgreSQL's main process, from clearing up after the last to its own end.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Seek, SeekFrom, Write};
use std::os::unix::fs::{FileExt, MetadataExt};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::{Child, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;

use super::{
    POLL_INTERVAL,
    account::Account,
    address::{self, Address, Loopback},
    binaries::Binaries,
    folder::{Folder, Lock, lock_within},
    wait_until,
};

/// PostgreSQL's fast shutdown, then its immediate one. Neither loses a commit.
const STOP_SIGNALS: [Signal; 2] = [Signal::SIGINT, Signal::SIGQUIT];
const STOP_TIMEOUT: Duration = Duration::from_secs(7);

/// Reads a process id, then waits for the end of its input, which comes however Guildhall ends.
const WATCHDOG: &str = r#"trap '' HUP INT TERM; read -r pid || exit; read -r _; kill -INT "$pid""#;

/// All that it takes to start PostgreSQL, and to start it again.
pub struct Launcher {
    pub folder: Folder,
    pub binaries: Binaries,
    pub account: Account,
    pub address: Address,
}

impl Launcher {
    /// Returns once PostgreSQL accepts connections.
    pub fn launch(&self) -> Result<Postmaster> {
        let lock = self.folder.lock_file(Lock::Postgres)?;
        self.clear_last_run(&lock)?;
        self.prepare_socket_folder()?;
        let mut log = self.folder.log()?;
        let log_start = log.seek(SeekFrom::End(0))?;
        let mut postmaster = self.spawn(&lock, &log).context("cannot run PostgreSQL")?;
        // No deadline: recovery after a crash takes as long as it takes.
        while postmaster.is_running() {
            if PidFile::read(&self.folder).is_some_and(|file| file.ready && file.pid == postmaster.process.id()) {
                return Ok(postmaster);
            }
            std::thread::sleep(POLL_INTERVAL);
        }
        log.seek(SeekFrom::Start(log_start))?;
        let said = io::read_to_string(log).unwrap_or_default();
        let cause = said.lines().find_map(|line| line.split_once("FATAL:").or_else(|| line.split_once("PANIC:")));
        let cause = cause.map(|(_, cause)| cause).or(said.lines().last()).unwrap_or("it gave no reason").trim();
        bail!("PostgreSQL did not start in {}: {cause}; see {}", self.folder, self.folder.log_name())
    }

    /// Unless it is the cluster's own folder.
    pub fn remove_socket_folder(&self) {
        if self.address.socket_folder != self.folder.cluster() {
            let _ = fs::remove_dir(&self.address.socket_folder);
        }
    }

    fn spawn(&self, lock: &File, log: &File) -> io::Result<Postmaster> {
        // Each gets a process group of its own, out of reach of the Ctrl-C that asks the server to finish its requests.
        let mut watchdog = self.account.command("/bin/sh");
        watchdog.args(["-c", WATCHDOG, "guildhall-watchdog"]).process_group(0);
        let watchdog = Watchdog(watchdog.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?);

        let mut command = self.account.command(self.binaries.folder.join("postgres"));
        command.arg("-D").arg(self.folder.cluster()).arg("-p").arg(self.address.port().to_string());
        command.arg("-k").arg(format!("\"{}\"", self.address.socket_folder.display()));
        command.args(["-h", if self.address.loopback.is_some() { "127.0.0.1" } else { "" }]);
        command.args(["-c", "fsync=on", "-c", "synchronous_commit=on", "-c", "full_page_writes=on"]);
        // Left to itself, glibc gives a query's memory back to the system and faults it in again for the next.
        command.envs(["MALLOC_TRIM_THRESHOLD_", "MALLOC_MMAP_THRESHOLD_"].map(|name| (name, "4194304")));
        // As standard input, the lock passes to every process of PostgreSQL and is free only when the last has ended.
        command.stdin(lock.try_clone()?).stdout(log.try_clone()?).stderr(log.try_clone()?).process_group(0);
        let postmaster = Postmaster { process: command.spawn()?, watchdog };

        let pid = format!("{}\n", postmaster.process.id());
        if let Some(mut pipe) = postmaster.watchdog.0.stdin.as_ref() {
            pipe.write_all(pid.as_bytes())?;
        }
        lock.set_len(0)?;
        lock.write_all_at(pid.as_bytes(), 0)?;
        Ok(postmaster)
    }

    /// Takes the lock, which means that no process of the last run is left.
    fn clear_last_run(&self, lock: &File) -> Result<()> {
        let last_pid = io::read_to_string(lock)?.trim().parse::<u32>().ok();
        let mut free = lock_within(lock, Duration::ZERO)?;
        for stop in STOP_SIGNALS {
            if !free {
                if let Some(leftover) = PidFile::read(&self.folder) {
                    signal(leftover.pid, stop);
                }
                free = lock_within(lock, STOP_TIMEOUT)?;
            }
        }
        ensure!(free, "an earlier PostgreSQL is still running in {}; end its processes and try again", self.folder);
        // PostgreSQL would take a zombie, or another process that got the dead process's id, for a live server.
        if PidFile::read(&self.folder).is_some_and(|stale| Some(stale.pid) == last_pid) {
            let _ = fs::remove_file(self.folder.cluster().join("postmaster.pid"));
            let _ = fs::remove_file(self.address.socket().with_added_extension("lock"));
        }
        Ok(())
    }

    /// Whoever can enter the socket's folder is the database's superuser.
    fn prepare_socket_folder(&self) -> Result<()> {
        let path = &self.address.socket_folder;
        if *path == self.folder.cluster() {
            return Ok(());
        }
        match self.account.create_private_folder(path) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {
                let found = fs::symlink_metadata(path)?;
                let private = found.is_dir() && found.uid() == self.account.uid() && found.mode() & 0o077 == 0;
                ensure!(private, "{} is not private; remove it, or choose a shorter --data-dir", path.display());
                Ok(())
            }
            made => made.with_context(|| format!("cannot make {}; choose a shorter --data-dir", path.display())),
        }
    }
}

/// Dropping it stops PostgreSQL.
pub struct Postmaster {
    process: Child,
    watchdog: Watchdog,
}

impl Postmaster {
    pub fn is_running(&mut self) -> bool {
        matches!(self.process.try_wait(), Ok(None))
    }
}

impl Drop for Postmaster {
    fn drop(&mut self) {
        for stop in STOP_SIGNALS {
            if self.is_running() {
                signal(self.process.id(), stop);
                let _ = wait_until(STOP_TIMEOUT, || Ok(!self.is_running()));
            }
        }
    }
}

struct Watchdog(Child);

impl Drop for Watchdog {
    fn drop(&mut self) {
        // Killed before its pipe closes, so that it cannot signal a process id that has been used again.
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// Where the PostgreSQL that another process runs in this folder answers, once it does.
pub fn running_address(folder: &Folder) -> Option<Address> {
    let file = PidFile::read(folder).filter(|file| file.ready)?;
    let loopback =
        if file.on_tcp { Some(Loopback { port: file.port, password: folder.password().ok()? }) } else { None };
    let address = Address { socket_folder: address::socket_folder(folder), loopback };
    UnixStream::connect(address.socket()).is_ok().then_some(address)
}

/// What PostgreSQL says of itself in `postmaster.pid`.
struct PidFile {
    pid: u32,
    port: u16,
    on_tcp: bool,
    ready: bool,
}

impl PidFile {
    fn read(folder: &Folder) -> Option<Self> {
        let bytes = fs::read(folder.cluster().join("postmaster.pid")).ok()?;
        let text = String::from_utf8_lossy(&bytes);
        let line = |index: usize| text.lines().nth(index).unwrap_or_default().trim();
        Some(Self {
            pid: line(0).parse().ok()?,
            port: line(3).parse().ok()?,
            on_tcp: !line(5).is_empty(),
            ready: line(7) == "ready",
        })
    }
}

fn signal(pid: u32, signal: Signal) {
    if let Ok(pid @ 1..) = i32::try_from(pid) {
        let _ = kill(Pid::from_raw(pid), signal);
    }
}
