//! Requests a second under 32 connections, as a share of what pgbench gets from the same PostgreSQL.

use std::path::Path;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use std::{process, thread};

use anyhow::{Result, ensure};
use serde_json::json;

use crate::clients::{Clients, Workload};
use crate::comparison;
use crate::load::{CONNECTIONS, Load};
use crate::report::{grouped, median, milliseconds, print_table};
use crate::server::{Server, processor_time, resident_mib};
use crate::testbed::Testbed;

/// The name that the managed database has, so that the restart finds this guild.
pub const DATABASE: &str = "guildhall";
/// That of the build to compare with, whose schema may differ.
const OTHER_DATABASE: &str = "other";
const WARM_UP: Duration = Duration::from_secs(1);

/// One round of one workload. What cannot be measured on this system is NaN.
pub struct Round {
    pub workload: Workload,
    pub rate: f64,
    baseline: f64,
    p99: f64,
    peak_mib: f64,
    pub server_micros: f64,
    generator_micros: f64,
}

/// A build that serves a guild of its own, and what has been measured of it.
struct Build<'a> {
    binary: &'a Path,
    server: Server,
    clients: Clients,
    rounds: Vec<Round>,
}

impl<'a> Build<'a> {
    fn warmed_up(testbed: &Testbed, binary: &'a Path, database: &str) -> Result<Self> {
        let (options, server) = (testbed.options, testbed.serve_with(binary, database)?);
        let mut clients = Clients::sign_in(&server, options)?;
        for &workload in options.workload.iter().filter(|workload| workload.only_reads()) {
            Load {
                sequences: &clients.sequences(workload)?,
                repeat: true,
                connections: CONNECTIONS,
                duration: WARM_UP,
            }
            .run(server.address)?;
        }
        Ok(Self { binary, server, clients, rounds: Vec::new() })
    }

    /// Returns the requests a second.
    fn run_round(&mut self, workload: Workload, duration: Duration, baseline: f64) -> Result<f64> {
        let sequences = self.clients.sequences(workload)?;
        let load = Load { sequences: &sequences, repeat: workload.only_reads(), connections: CONNECTIONS, duration };
        Ok(self.rounds.push_mut(measure(&self.server, &load, workload, baseline)?).rate)
    }

    fn check_ledger(&self) -> Result<()> {
        let audit = self.server.master()?.get("/ledger/audit")?;
        ensure!(audit.get("balanced") == Some(&json!(true)), "the ledger does not balance: {audit}");
        Ok(())
    }
}

pub fn run(testbed: &Testbed) -> Result<()> {
    let options = testbed.options;
    reset_guild(testbed, &options.server, DATABASE)?;
    if let Some(binary) = &options.against {
        reset_guild(testbed, binary, OTHER_DATABASE)?;
    }
    testbed.prepare_baseline()?;
    let mut own = Build::warmed_up(testbed, &options.server, DATABASE)?;
    let mut other =
        options.against.as_ref().map(|binary| Build::warmed_up(testbed, binary, OTHER_DATABASE)).transpose()?;

    // The other workloads change the board and the rulebook, so they come last, and an earlier build lacks them.
    let (classic, later): (Vec<_>, Vec<Workload>) = options.workload.iter().partition(|workload| workload.is_classic());
    run_rounds(testbed, &classic, std::iter::once(&mut own).chain(&mut other).collect())?;
    if !later.is_empty() {
        own.clients.prepare_dailies_and_gifts()?;
        let (automatic, others): (Vec<_>, Vec<_>) = later.iter().partition(|it| **it == Workload::AutomaticProgress);
        run_rounds(testbed, &others, vec![&mut own])?;
        if !automatic.is_empty() {
            own.clients.post_automatic_quests()?;
            run_rounds(testbed, &automatic, vec![&mut own])?;
        }
    }

    println!(
        "\n{} hunters ({} signed in, with heroes), {} quests, {CONNECTIONS} connections; the median of {} rounds of {} s.",
        grouped(options.hunters),
        grouped(u32::try_from(own.clients.size())?),
        grouped(options.quests),
        options.rounds,
        options.seconds,
    );
    print_ratios(&options.workload, &own.rounds);
    if let Some(other) = other {
        println!("\nThe other build, {}:", other.binary.display());
        print_ratios(&classic, &other.rounds);
        comparison::print(&classic, &own.rounds, &other.rounds);
    }
    Ok(())
}

fn run_rounds(testbed: &Testbed, workloads: &[Workload], mut builds: Vec<&mut Build>) -> Result<()> {
    for number in 1..=testbed.options.rounds {
        builds.iter_mut().try_for_each(|build| build.clients.check_pages_are_full())?;
        for (script, only_reads) in [("-S", true), ("-N", false)] {
            let mut alike = workloads.iter().filter(|workload| workload.only_reads() == only_reads).peekable();
            let baseline = if alike.peek().is_some() { testbed.baseline(script)? } else { continue };
            for &workload in alike {
                for build in &mut builds {
                    let rate = build.run_round(workload, Duration::from_secs(testbed.options.seconds), baseline)?;
                    let (name, binary) = (workload.name(), build.binary.display());
                    eprintln!("round {number}, {name}: {rate:.0}/s against pgbench's {baseline:.0}/s ({binary})");
                }
            }
        }
        // Alternates, so that neither build always runs second.
        builds.reverse();
    }
    builds.iter().try_for_each(|build| build.check_ledger())
}

/// Makes `database` a fresh copy of the guild that `binary` seeded, so that every run starts alike.
pub fn reset_guild(testbed: &Testbed, binary: &Path, database: &str) -> Result<()> {
    let (hunters, quests) = (testbed.options.hunters, testbed.options.quests);
    let seeded = format!("{database}_{hunters}_{quests}");
    testbed.seed(&seeded, || {
        let server = testbed.serve_with(binary, &seeded)?;
        let master = server.master()?;
        master.import("hunters", "username,name,power,gender,age,party", (0..hunters).map(hunter_row))?;
        let header = "title,description,type,target,rarity,price_coppers,power,reward_coppers";
        master.import("quests", header, (0..quests).map(quest_row))?;
        // As pgbench does to its own tables.
        testbed.execute(&seeded, "VACUUM ANALYZE")
    })?;
    testbed.copy(&seeded, database)
}

/// Of every five hunters, four form two parties, and are strong enough for rank B alone too.
fn hunter_row(n: u32) -> String {
    let (power, party) = match n % 5 {
        4 => (21 + n / 5 % 80, String::new()),
        place => (80 + n % 21, format!("Company {}", n / 5 * 2 + place / 2)),
    };
    format!(
        "hunter{n},Hunter {n},{power},{},{},{party}",
        if n.is_multiple_of(2) { "woman" } else { "man" },
        18 + n % 50
    )
}

/// Half are of rank B, which the parties take. Half the rewards are odd, and leave a copper for the treasury.
fn quest_row(n: u32) -> String {
    let (rarity, price, power, least_reward) = match n % 6 {
        0 => ("mythical", 2_000_000, 400, 100_000),
        2 => ("legendary", 600_000, 250, 20_000),
        4 => ("rare", 20_000, 50, 50),
        _ => ("epic", 200_000, 120, 5000),
    };
    let objective = match n / 6 % 3 {
        0 => format!("gathering,Moonpetal,{rarity},,"),
        1 => format!("escort,Silk,,{price},"),
        _ => format!("subjugation,Wyvern,,,{power}"),
    };
    let reward = least_reward + n * 37 % 1999;
    format!("Trouble on road {n},The villagers ask for help before the winter.,{objective},{reward}")
}

fn measure(server: &Server, load: &Load, workload: Workload, baseline: f64) -> Result<Round> {
    let pid = server.pid();
    let (running, ended) = mpsc::channel::<()>();
    let memory = thread::spawn(move || {
        let mut peak = f64::NAN;
        loop {
            let waited = ended.recv_timeout(Duration::from_millis(100));
            peak = peak.max(resident_mib(pid).unwrap_or(f64::NAN));
            if waited != Err(RecvTimeoutError::Timeout) {
                return peak;
            }
        }
    });
    let micros = |pid| processor_time(pid).map_or(f64::NAN, |time| time.as_secs_f64() * 1e6);
    let (server_before, generator_before) = (micros(pid), micros(process::id()));
    let outcome = load.run(server.address)?;
    drop(running);

    if outcome.elapsed < load.duration {
        println!("A round used up its requests after {:.1} s.", outcome.elapsed.as_secs_f64());
    }
    Ok(Round {
        workload,
        baseline,
        rate: outcome.requests() / outcome.elapsed.as_secs_f64(),
        p99: milliseconds(outcome.percentile(99)),
        server_micros: (micros(pid) - server_before) / outcome.requests(),
        generator_micros: (micros(process::id()) - generator_before) / outcome.requests(),
        peak_mib: memory.join().unwrap_or(f64::NAN),
    })
}

fn print_ratios(workloads: &[Workload], rounds: &[Round]) {
    let row = |&workload: &Workload| {
        let own = || rounds.iter().filter(move |round| round.workload == workload);
        let middle = |figure: fn(&Round) -> f64| median(own().map(figure));
        vec![
            workload.name().to_owned(),
            format!("{:.0}", middle(|round| round.rate)),
            format!("{:.0}", middle(|round| round.baseline)),
            format!("{:.2}", middle(|round| round.rate / round.baseline)),
            format!("{:.1}", middle(|round| round.p99)),
            format!("{:.1}", peak_mib(own())),
            format!("{:.0}", middle(|round| round.server_micros)),
            format!("{:.0}", middle(|round| round.generator_micros)),
        ]
    };
    let header =
        ["Workload", "Requests/s", "pgbench/s", "Ratio", "p99 ms", "Peak MiB", "Server CPU µs", "Generator CPU µs"];
    print_table(&header, workloads.iter().map(row).collect());
    println!("\nThe server's memory peaked at {:.1} MiB.", peak_mib(rounds.iter()));
}

fn peak_mib<'a>(rounds: impl Iterator<Item = &'a Round>) -> f64 {
    rounds.map(|round| round.peak_mib).fold(f64::NAN, f64::max)
}
