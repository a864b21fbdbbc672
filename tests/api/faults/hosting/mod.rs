//! An external PostgreSQL: full, slow, far away, rationed, pooled, and failing over.

mod failover;
mod health;
mod history;
mod limits;
mod pooler;
mod privacy;

use std::fs::File;
use std::net::TcpListener;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};

use diesel::{Connection, PgConnection};
use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;

use crate::postgres::account::Account;
use crate::postgres::binaries::Sources;
use crate::support::*;

/// Whom a database's programs run as; neither PostgreSQL nor PgBouncer will as root.
fn account() -> Account {
    Account::for_data(&scratch_dir()).unwrap()
}

/// One of PostgreSQL's programs.
fn program(name: &str) -> Command {
    let folder = Sources::from_environment().find(None, &account()).unwrap().folder;
    account().command(Path::new(&folder).join(name))
}

fn free_port() -> u16 {
    TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port()
}

/// A server that a test has started. Dropping it sends it the signal, and waits for its exit.
struct Daemon(Child, Signal);

impl Daemon {
    /// Returns once `url` takes a connection.
    fn start(command: &mut Command, url: &str, stop: Signal) -> Self {
        let log = scratch_dir().join("log");
        let mut daemon = Self(stop_on_exit(command).stderr(File::create(&log).unwrap()).spawn().unwrap(), stop);
        eventually("it takes connections", || {
            assert!(daemon.0.try_wait().unwrap().is_none(), "{}", std::fs::read_to_string(&log).unwrap());
            PgConnection::establish(url).is_ok()
        });
        daemon
    }
}

impl Drop for Daemon {
    fn drop(&mut self) {
        if self.0.try_wait().is_ok_and(|exit| exit.is_none()) {
            kill(Pid::from_raw(self.0.id().cast_signed()), self.1).ok();
            self.0.wait().ok();
        }
    }
}

/// A PostgreSQL of one test's own, on loopback.
struct Node {
    data: PathBuf,
    port: u16,
}

impl Node {
    fn empty() -> Self {
        let data = scratch_dir().join("data");
        account().create_private_folder(&data).unwrap();
        Self { data, port: free_port() }
    }

    fn new() -> Self {
        let node = Self::empty();
        run(node.program("initdb").args(["-U", "postgres", "-E", "UTF8", "-A", "trust", "--no-sync"]), "").expect_ok();
        node
    }

    fn program(&self, name: &str) -> Command {
        let mut command = program(name);
        command.arg("-D").arg(&self.data);
        command
    }

    fn url(&self) -> String {
        format!("postgres://postgres@127.0.0.1:{}/postgres", self.port)
    }

    fn start(&self) -> Daemon {
        let mut postgres = self.program("postgres");
        postgres.args(["-h", "127.0.0.1", "-k", "", "-p", &self.port.to_string(), "-c", "shared_buffers=16MB"]);
        // To PostgreSQL this signal is a crash of all its processes, with no checkpoint.
        Daemon::start(&mut postgres, &self.url(), Signal::SIGQUIT)
    }
}

fn backup(url: &str) -> Command {
    let mut command = guildhall();
    command.arg("backup").arg(scratch_dir().join("backup")).env("DATABASE_URL", url);
    command
}

/// The processes of every other connection to the same database.
const OTHER_CONNECTIONS: &str = "SELECT pid FROM pg_stat_activity
    WHERE datname = current_database() AND pid <> pg_backend_pid() AND backend_type = 'client backend'";
