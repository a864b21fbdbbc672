//! Guildhall runs an adventurers' guild as a JSON REST service.
//!
//! The product's interfaces are its HTTP API and its command line; this crate exposes only [`run`].

mod acme;
mod api;
mod cli;
mod discord;
mod domain;
mod postgres;
mod runtime;
mod service;
mod spreadsheet;
mod store;
#[cfg(test)]
mod structure;
mod webhook;

/// Runs the `guildhall` command line with the process's arguments.
pub fn run() -> std::process::ExitCode {
    cli::run()
}
