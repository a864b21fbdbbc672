//! The server under test, and what it uses of the machine.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::net::SocketAddr;
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result};
use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;

use crate::Options;
use crate::api::{Api, MASTER_PASSWORD};

pub const OPERATOR_KEY: &str = "the-benchmarks-key-of-32-characters";

/// Linux reports processor time in hundredths of a second.
const CLOCK_TICK: Duration = Duration::from_millis(10);

/// Stopped when dropped.
pub struct Server {
    pub address: SocketAddr,
    process: Child,
    /// Kept open, so that what the server prints later does not fail.
    stdout: BufReader<ChildStdout>,
}

impl Server {
    /// Returns once it listens. `storage` is the flag that names its database.
    pub fn start(binary: &Path, options: &Options, log: &Path, storage: [&str; 2]) -> Result<Self> {
        let mut command = Command::new(binary);
        // The caller's settings would change what is measured, or lead to their own data.
        for (name, _) in std::env::vars() {
            if name == "DATABASE_URL" || (name.starts_with("GUILDHALL_") && name != "GUILDHALL_PG_BIN") {
                command.env_remove(name);
            }
        }
        command.args(["serve", "--bind", "127.0.0.1:0"]).args(storage).args(&options.serve_arg);
        command.env("GUILDHALL_WEBHOOK_ALLOW", "127.0.0.1");
        command.env("GUILDHALL_OPERATOR_KEY", OPERATOR_KEY).env("GUILDHALL_TRUSTED_PROXY", "127.0.0.1");
        command.env("GUILDHALL_MASTER_PASSWORD", MASTER_PASSWORD).stdout(Stdio::piped()).stderr(File::create(log)?);
        let mut process = command.spawn().with_context(|| format!("cannot run {}", binary.display()))?;

        let stdout = BufReader::new(process.stdout.take().context("the server has no standard output")?);
        let mut server = Self { address: ([127, 0, 0, 1], 0).into(), process, stdout };
        let mut lines = (&mut server.stdout).lines().map_while(Result::ok);
        let address = lines.find_map(|line| line.strip_prefix("listening on http://")?.parse().ok());
        let logged = || fs::read_to_string(log).unwrap_or_default();
        server.address = address.with_context(|| format!("the server did not start:\n{}", logged()))?;
        Ok(server)
    }

    pub fn master(&self) -> Result<Api> {
        Api::as_master(self.address)
    }

    pub fn pid(&self) -> u32 {
        self.process.id()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        kill(Pid::from_raw(self.pid().cast_signed()), Signal::SIGTERM).ok();
        self.process.wait().ok();
    }
}

/// A process's resident memory in MiB; `None` where there is no `/proc`.
pub fn resident_mib(pid: u32) -> Option<f64> {
    memory_mib(pid, "VmRSS:")
}

/// The most that it has been.
pub fn peak_mib(pid: u32) -> Option<f64> {
    memory_mib(pid, "VmHWM:")
}

/// What the kernel holds for the clients of this port; `None` where there is no `/proc`.
pub fn unsent_mib(port: u16) -> Option<f64> {
    let unsent = |line: &str| match line.split_whitespace().collect::<Vec<_>>().as_slice() {
        [_, local, _, _, queues, ..] if local.ends_with(&format!(":{port:04X}")) => {
            u32::from_str_radix(queues.split_once(':')?.0, 16).ok()
        }
        _ => None,
    };
    let sockets = fs::read_to_string("/proc/net/tcp").ok()?;
    Some(sockets.lines().filter_map(unsent).map(f64::from).sum::<f64>() / 1024.0 / 1024.0)
}

fn memory_mib(pid: u32, label: &str) -> Option<f64> {
    let status = fs::read_to_string(format!("/proc/{pid}/status")).ok()?;
    let kib: f64 = status.split_once(label)?.1.split_whitespace().next()?.parse().ok()?;
    Some(kib / 1024.0)
}

/// The user and system time that a process has used; `None` where there is no `/proc`.
pub fn processor_time(pid: u32) -> Option<Duration> {
    let stat = fs::read_to_string(format!("/proc/{pid}/stat")).ok()?;
    let after_name = stat.rsplit_once(')')?.1.split_whitespace();
    let ticks: Option<u32> = after_name.skip(11).take(2).map(|ticks| ticks.parse::<u32>().ok()).sum();
    Some(CLOCK_TICK * ticks?)
}
