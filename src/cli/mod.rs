//! The command line: a file for each command.

mod address;
mod adventure;
mod backup;
mod database;
mod doctor;
mod logging;
mod migrate;
mod openapi;
mod process;
mod reset_password;
mod restore;
mod serve;

use std::process::ExitCode;

use clap::{Arg, CommandFactory, FromArgMatches, Parser, Subcommand};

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
    /// Check the database, disk, backups, certificate, public URL and clock
    Doctor(doctor::Args),
}

/// An environment variable that is empty counts as unset, as it does in a shell.
fn parse() -> Cli {
    let is_empty = |arg: &Arg| arg.get_env().and_then(std::env::var_os).is_some_and(|value| value.is_empty());
    let unset_if_empty = |arg: Arg| if is_empty(&arg) { arg.env(None) } else { arg };
    let matches = Cli::command().mut_subcommands(|command| command.mut_args(unset_if_empty)).get_matches();
    Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit())
}

pub fn run() -> ExitCode {
    let done = |()| ExitCode::SUCCESS;
    let result = match parse().command {
        Command::Serve(args) => serve::run(args).map(done),
        Command::Adventure(args) => adventure::run(args),
        Command::Doctor(args) => doctor::run(&args),
        Command::Openapi => openapi::run().map(done),
        Command::Migrate(args) => migrate::run(&args).map(done),
        Command::ResetPassword(args) => reset_password::run(&args).map(done),
        Command::Backup(args) => backup::run(&args).map(done),
        Command::Restore(args) => restore::run(&args).map(done),
    };
    result.unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::FAILURE
    })
}
