//! Measures the server against `pgbench` on the same PostgreSQL, and how its costs grow. `cargo bench -- --help`.

mod api;
mod clients;
mod comparison;
mod conditions;
mod economy;
mod erasure;
mod fairness;
mod growth;
mod load;
mod phone;
#[allow(dead_code, unused_imports, reason = "the benchmark uses only a part of it")]
#[path = "../../src/postgres/mod.rs"]
mod postgres;
mod ratios;
mod report;
mod restart;
mod seeding;
mod server;
mod sheets;
mod testbed;
mod webhooks;

use std::path::PathBuf;

use anyhow::Result;
use clap::{Parser, ValueEnum, value_parser};

use self::clients::Workload;
use self::testbed::Testbed;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Part {
    /// Requests a second, as a share of pgbench's.
    Ratios,
    /// The cost of each read as the guild grows.
    Growth,
    /// The cost of the leaderboard and gifts in a small guild and a large one.
    Economy,
    /// The cost of recommendations with repeatable quests and chains, and of a report of progress.
    Conditions,
    /// How many events a second a webhook delivers, and how late.
    Webhooks,
    /// The time and memory of the largest import, in each format.
    Sheets,
    /// What a careless client of one guild costs another.
    Fairness,
    /// How soon the web app opens on a phone.
    Phone,
    /// What erasing a hunter from a million events costs the others.
    Erasure,
    /// The time from a start on the managed database to the first answer.
    Restart,
}

/// Guildhall's benchmark. It uses loopback and a PostgreSQL of its own, and but for the fairness
/// part fails on any reply that is not 2xx.
#[derive(Parser)]
struct Options {
    /// The parts to run.
    #[arg(
        long,
        value_delimiter = ',',
        default_value = "ratios,growth,economy,conditions,webhooks,sheets,fairness,phone,erasure,restart"
    )]
    only: Vec<Part>,
    /// The workloads of the ratios.
    #[arg(long, value_enum, value_delimiter = ',', default_values_t = Workload::value_variants().to_vec())]
    workload: Vec<Workload>,
    /// Rounds of each workload, and restarts; the median is reported.
    #[arg(long, default_value_t = 3, value_parser = value_parser!(u32).range(1..=9))]
    rounds: u32,
    /// Seconds that a round lasts.
    #[arg(long, default_value_t = 5, value_parser = value_parser!(u64).range(1..=60))]
    seconds: u64,
    /// Hunters in the guild of the ratios and the restart.
    #[arg(long, default_value_t = 10_000, value_parser = value_parser!(u32).range(100..=100_000))]
    hunters: u32,
    /// Quests in that guild.
    #[arg(long, default_value_t = 100_000, value_parser = value_parser!(u32).range(200..=1_000_000))]
    quests: u32,

    /// Quests in each guild of the growth table. Each has a tenth as many hunters, and at least 1,000.
    #[arg(long, value_delimiter = ',', default_value = "1000,100000,1000000")]
    #[arg(value_parser = value_parser!(u32).range(500..=1_000_000))]
    sizes: Vec<u32>,
    /// Finished runs in the guild of the conditions.
    #[arg(long, default_value_t = 1_000_000, value_parser = value_parser!(u32).range(100_000..=1_000_000))]
    runs: u32,
    /// Runs only the growth rows whose request contains this text.
    #[arg(long, default_value = "")]
    probe: String,
    /// The server to measure.
    #[arg(long, default_value = env!("CARGO_BIN_EXE_guildhall"))]
    server: PathBuf,
    /// Another build to compare with: the ratios run each workload on both, in turn, each on a database of its own.
    #[arg(long, value_name = "BINARY")]
    against: Option<PathBuf>,
    /// One more argument for `serve`, such as `--serve-arg=--pool-size=8`. Repeatable.
    #[arg(long, allow_hyphen_values = true)]
    serve_arg: Vec<String>,
    /// Keeps the seeded databases in this folder, and reuses those that are there. Delete it after a change of schema.
    #[arg(long)]
    keep: Option<PathBuf>,
    /// Passed by `cargo bench`.
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() -> Result<()> {
    // `cargo test --all-targets` runs this too, with no arguments, and should not have to sit through it.
    if std::env::args().len() == 1 {
        println!("Run the benchmark with `cargo bench`.");
        return Ok(());
    }
    let options = Options::parse();
    let temporary = testbed::temporary_folder()?;
    let testbed = Testbed::open(options.keep.as_deref().unwrap_or(temporary.path()), &options)?;
    println!("{}", testbed.describe()?);

    if options.only.contains(&Part::Ratios) {
        ratios::run(&testbed)?;
    }
    if options.only.contains(&Part::Growth) {
        growth::run(&testbed)?;
    }
    if options.only.contains(&Part::Economy) {
        economy::run(&testbed)?;
    }
    if options.only.contains(&Part::Conditions) {
        conditions::run(&testbed)?;
    }
    if options.only.contains(&Part::Webhooks) {
        webhooks::run(&testbed)?;
    }
    if options.only.contains(&Part::Sheets) {
        sheets::run(&testbed)?;
    }
    if options.only.contains(&Part::Fairness) {
        fairness::run(&testbed)?;
    }
    if options.only.contains(&Part::Phone) {
        phone::run(&options)?;
    }
    if options.only.contains(&Part::Erasure) {
        erasure::run(&testbed)?;
    }
    if options.only.contains(&Part::Restart) {
        restart::run(testbed)?;
    }
    Ok(())
}
