//! The command line: a file for each command.

mod adventure;
mod backup;
mod database;
mod logging;
mod migrate;
mod openapi;
mod process;
mod reset_password;
mod restore;
mod serve;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// An adventurers' guild as a JSON REST service.
#[derive(Parser)]
#[command(version, after_help = "To look around: guildhall serve --demo")]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Run the server, with its own PostgreSQL unless given one
    Serve(serve::Args),
    /// Play a hunter's hero from the terminal, against a running server
    Adventure(adventure::Args),
    /// Print the OpenAPI document
    Openapi,
    /// Bring the database's schema up to date (serve does this too)
    Migrate(migrate::Args),
    /// Set a user's password and end their sign-ins
    ResetPassword(reset_password::Args),
    /// Write everything in the database to a file
    Backup(backup::Args),
    /// Fill an empty database from a backup
    Restore(restore::Args),
}

pub fn run() -> ExitCode {
    let done = |()| ExitCode::SUCCESS;
    let outcome = match Cli::parse().command {
        Command::Serve(args) => serve::run(args).map(done),
        Command::Adventure(args) => adventure::run(args),
        Command::Openapi => openapi::run().map(done),
        Command::Migrate(args) => migrate::run(&args).map(done),
        Command::ResetPassword(args) => reset_password::run(&args).map(done),
        Command::Backup(args) => backup::run(&args).map(done),
        Command::Restore(args) => restore::run(&args).map(done),
    };
    outcome.unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::FAILURE
    })
}
