//! A running `guildhall serve`, killed when its value is dropped.

use std::fs;
use std::fs::File;
use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::process::{Child, ExitStatus};
use std::sync::Arc;

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use parking_lot::{Mutex, RwLock};

use super::{Client, guildhall, scratch_dir, wait_for};

pub const MASTER_PASSWORD: &str = "the-masters-password";
pub const OPERATOR_KEY: &str = "an-operator-key-of-32-characters-or-more";

/// The arguments after `serve`, and its environment.
#[derive(Clone)]
pub struct Settings {
    args: Vec<String>,
    env: Vec<(String, String)>,
}

impl Default for Settings {
    /// A free port, the known master password and operator key, and a pool small enough for many servers at once.
    fn default() -> Self {
        Self { args: Vec::new(), env: Vec::new() }
            .env("GUILDHALL_BIND", "127.0.0.1:0")
            .env("GUILDHALL_MASTER_PASSWORD", MASTER_PASSWORD)
            .env("GUILDHALL_OPERATOR_KEY", OPERATOR_KEY)
            .env("GUILDHALL_POOL_SIZE", "4")
    }
}

impl Settings {
    pub fn args(mut self, args: &[&str]) -> Self {
        self.args.extend(args.iter().map(ToString::to_string));
        self
    }

    pub fn env(self, name: &str, value: &str) -> Self {
        let mut settings = self.without_env(name);
        settings.env.push((name.to_owned(), value.to_owned()));
        settings
    }

    pub fn without_env(mut self, name: &str) -> Self {
        self.env.retain(|(set, _)| set != name);
        self
    }

    pub fn database(self, url: &str) -> Self {
        self.env("DATABASE_URL", url)
    }

    /// Starts the process without waiting for it. Given no database, it keeps one of its own beside its logs.
    fn spawn(&self, folder: &Path) -> Child {
        let mut command = guildhall();
        if !self.env.iter().any(|(name, _)| name == "DATABASE_URL") {
            command.env("GUILDHALL_DATA_DIR", folder.join("data"));
        }
        let log = |name| File::create(folder.join(name)).unwrap();
        command.arg("serve").args(&self.args).envs(self.env.iter().cloned());
        command.stdout(log("stdout")).stderr(log("stderr")).spawn().expect("the binary starts")
    }
}

pub struct Server {
    settings: Settings,
    folder: PathBuf,
    child: Mutex<Child>,
    /// Shared with the clients, so that they follow a restart to its new port.
    address: Arc<RwLock<SocketAddr>>,
}

impl Server {
    /// Returns once the server says that it listens.
    pub fn start(settings: Settings) -> Self {
        let folder = scratch_dir();
        let child = Mutex::new(settings.spawn(&folder));
        let server = Self { settings, folder, child, address: Arc::new(RwLock::new(([127, 0, 0, 1], 0).into())) };
        server.await_ready();
        server
    }

    fn await_ready(&self) {
        *self.address.write() = wait_for("the server listens", || {
            let exit = self.child.lock().try_wait().unwrap();
            assert!(exit.is_none(), "the server ended with {exit:?}:\n{}", self.stderr());
            let stdout = self.stdout();
            let (address, _) = stdout.split_once("listening on http://")?.1.split_once('\n')?;
            Some(address.parse().expect("an address ends the line"))
        });
    }

    /// A client with no token.
    pub fn anonymous(&self) -> Client {
        Client::new(self.address.clone())
    }

    pub fn address(&self) -> SocketAddr {
        *self.address.read()
    }

    /// `http://HOST:PORT`
    pub fn url(&self) -> String {
        format!("http://{}", self.address())
    }

    pub fn pid(&self) -> u32 {
        self.child.lock().id()
    }

    /// All that it has printed since it last started.
    pub fn stdout(&self) -> String {
        self.log("stdout")
    }

    /// All that it has logged since it last started.
    pub fn stderr(&self) -> String {
        self.log("stderr")
    }

    fn log(&self, name: &str) -> String {
        String::from_utf8_lossy(&fs::read(self.folder.join(name)).unwrap_or_default()).into_owned()
    }

    /// Sends a signal, unless the server has ended and its id may be another process's.
    pub fn signal(&self, signal: Signal) {
        let mut child = self.child.lock();
        if child.try_wait().unwrap().is_none() {
            kill(Pid::from_raw(child.id().cast_signed()), signal).unwrap();
        }
    }

    pub fn await_exit(&self) -> ExitStatus {
        wait_for("the server exits", || self.child.lock().try_wait().unwrap())
    }

    /// SIGTERM, and waits for the exit.
    pub fn terminate(&self) -> ExitStatus {
        self.signal(Signal::SIGTERM);
        self.await_exit()
    }

    /// SIGKILL, and waits for the exit.
    pub fn kill(&self) {
        let mut child = self.child.lock();
        child.kill().ok();
        child.wait().ok();
    }

    /// Kills it if it still runs, and starts it again with the same settings.
    pub fn restart(&self) {
        self.kill();
        *self.child.lock() = self.settings.spawn(&self.folder);
        self.await_ready();
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.kill();
        if std::thread::panicking() {
            let log = self.stderr();
            let lines: Vec<_> = log.lines().collect();
            eprintln!("The server's last log lines:\n{}", lines[lines.len().saturating_sub(8)..].join("\n"));
        }
    }
}
