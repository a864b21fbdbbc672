//! `guildhall doctor`.

mod clock;
mod finding;
mod network;
mod storage;

use std::process::ExitCode;

use self::finding::{Finding, Level};
use super::{address::AddressArgs, database::DatabaseArgs};

#[derive(clap::Args)]
#[command(after_help = "Give it the server's own flags or variables. The exit status is 1 if it finds a fault.")]
pub struct Args {
    #[command(flatten)]
    database: DatabaseArgs,

    #[command(flatten)]
    address: AddressArgs,
}

#[derive(Default)]
struct Report {
    warnings: usize,
    faults: usize,
}

impl Report {
    /// At once, since the next check may take a while.
    fn print(&mut self, check: &str, Finding { level, text, advice }: Finding) {
        self.warnings += usize::from(level == Level::Warning);
        self.faults += usize::from(level == Level::Fault);
        println!("{:<9}{check:<13}{text}", <&str>::from(level));
        if let Some(advice) = advice {
            println!("{:<22}To mend: {advice}", "");
        }
    }
}

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let mut report = Report::default();
    let acme = args.address.acme();
    let agent = network::agent(acme.as_ref().and_then(|acme| acme.root.as_deref()))?;

    let mut opened = storage::open(&args.database);
    report.print("Database", storage::database(opened.as_mut().map_err(|error| &*error)));
    let mut opened = opened.ok();
    report.print("Disk", storage::disk(args.database.data_dir()?.as_deref(), opened.as_ref()));
    report.print("Backups", opened.as_mut().map_or_else(Finding::without_database, storage::backups));
    let certificate = match (&acme, &mut opened) {
        (None, _) => Finding::skipped("No --domain is set, so Guildhall itself serves no HTTPS."),
        (Some(acme), Some(opened)) if !opened.facts.has_pending_migrations => {
            network::certificate(&mut opened.db, &acme.key)
        }
        (Some(_), _) => Finding::without_database(),
    };
    report.print("Certificate", certificate);
    report.print("Public URL", network::public_url(&agent, &args.address));
    if let Some(acme) = &acme {
        report.print("Plain HTTP", network::plain_port(&agent, &args.address, &acme.key.domain));
    }
    let directory = acme.as_ref().map(|acme| acme.key.directory.as_str());
    report.print("Clock", clock::check(&agent, directory, opened.as_ref().map(|opened| opened.facts.seconds_ahead)));

    println!("\nFaults: {}. Warnings: {}.", report.faults, report.warnings);
    Ok(if report.faults == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
