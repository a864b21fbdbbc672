//! The command line and the running of a server.

mod adventure;
mod adventure_sign_in;
mod automatic_backups;
pub mod backup;
mod cleanup;
mod command_errors;
mod commands;
mod doctor;
mod first_start;
mod https;
mod managed_postgres;
mod metrics_and_logs;
mod postgres_binaries;
mod postgres_updates;
mod set_up;

use std::path::Path;
use std::process::Command;

use crate::support::*;

/// A command on a database of the tests' own PostgreSQL.
pub fn on_database(database: &Database, args: &[&str]) -> Command {
    let mut command = guildhall();
    command.args(args).args(["--database-url", &database.url()]);
    command
}

/// A command on a managed PostgreSQL.
fn in_folder(data_dir: &Path, args: &[&str]) -> Command {
    let mut command = guildhall();
    command.args(args).arg("--data-dir").arg(data_dir).env("GUILDHALL_BIND", "127.0.0.1:0");
    command
}

fn serve_folder(data_dir: &Path) -> Server {
    Server::start(Settings::default().args(&["--data-dir", utf8(data_dir)]))
}

pub fn serve_database(database: &Database) -> Server {
    Server::start(Settings::default().database(&database.url()))
}

pub fn utf8(path: &Path) -> &str {
    path.to_str().unwrap()
}

/// Runs a command that must fail with one plain line that has all these parts, and returns that line.
#[track_caller]
fn expect_refusal(command: &mut Command, parts: &[&str]) -> String {
    let message = run(command.env("GUILDHALL_LOG", "warn").env("RUST_BACKTRACE", "1"), "").expect_failure();
    assert_eq!(message.lines().count(), 1, "{message}");
    for part in parts {
        assert!(message.contains(part), "no {part:?} in: {message}");
    }
    message
}
