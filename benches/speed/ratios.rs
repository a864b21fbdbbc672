//! Requests a second under 32 connections, as a share of what pgbench gets from the same PostgreSQL.

use std::path::Path;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use std::{process, thread};

use anyhow::Result;

use crate::clients::{Clients, Workload};
use crate::load::{CONNECTIONS, Load, Sequence};
use crate::report::{grouped, median, milliseconds, print_table};
use crate::server::{Server, processor_time, resident_mib};
use crate::testbed::Testbed;
use crate::{comparison, seeding};

/// The name that the managed database has, so that the restart finds this guild.
pub const DATABASE: &str = "guildhall";
/// That of the build to compare with, whose schema may differ.
const OTHER_DATABASE: &str = "other";
const SIGNED_IN_PARTIES: u32 = 2000;
/// They share the hunters, the signed-in parties and the quests that the single guild has.
const SPREAD_GUILDS: u32 = 200;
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

/// A build that serves guilds of its own, and what has been measured of it.
struct Build<'a> {
    binary: &'a Path,
    server: Server,
    guilds: Vec<Clients>,
    rounds: Vec<Round>,
}

impl<'a> Build<'a> {
    fn warmed_up(testbed: &Testbed, binary: &'a Path, database: &str, workloads: &[Workload]) -> Result<Self> {
        let guilds = if workloads.contains(&Workload::SpreadWrite) { SPREAD_GUILDS } else { 1 };
        seeding::reset(testbed, binary, database, guilds)?;
        let server = testbed.serve_with(binary, database)?;
        let parties = usize::try_from(SIGNED_IN_PARTIES / guilds)?;
        let rounds =
            workloads.iter().filter(|it| it.uses_up_quests()).count() * usize::try_from(testbed.options.rounds)?;
        let guilds = (0..guilds).map(|number| Clients::sign_in(server.address, seeding::slug(number), parties, rounds));
        let mut build = Self { binary, guilds: guilds.collect::<Result<_>>()?, server, rounds: Vec::new() };
        for &workload in workloads.iter().filter(|workload| workload.only_reads()) {
            Load { sequences: &build.sequences(workload)?, repeat: true, connections: CONNECTIONS, duration: WARM_UP }
                .run(build.server.address)?;
        }
        Ok(build)
    }

    /// One of each guild in turn, so that requests that are under way together are of different guilds.
    fn sequences(&mut self, workload: Workload) -> Result<Vec<Sequence>> {
        let mut all = Vec::new();
        for guild in &mut self.guilds {
            all.extend(guild.sequences(workload)?.into_iter().enumerate());
        }
        all.sort_by_key(|(turn, _)| *turn);
        Ok(all.into_iter().map(|(_, sequence)| sequence).collect())
    }

    /// Returns the requests a second.
    fn run_round(&mut self, workload: Workload, duration: Duration, baseline: f64) -> Result<f64> {
        let sequences = self.sequences(workload)?;
        let load = Load { sequences: &sequences, repeat: workload.only_reads(), connections: CONNECTIONS, duration };
        Ok(self.rounds.push_mut(measure(&self.server, &load, workload, baseline)?).rate)
    }
}

pub fn run(testbed: &Testbed) -> Result<()> {
    let options = testbed.options;
    testbed.prepare_baseline()?;
    let (spread, single): (Vec<_>, Vec<_>) = options.workload.iter().partition(|it| **it == Workload::SpreadWrite);
    let (mut own, mut other) = (Vec::new(), Vec::new());
    for workloads in [spread, single].iter().filter(|workloads| !workloads.is_empty()) {
        let [own_rounds, other_rounds] = run_workloads(testbed, workloads)?;
        own.extend(own_rounds);
        other.extend(other_rounds);
    }

    println!(
        "\n{} hunters (up to {} signed in, with heroes), {} quests, {CONNECTIONS} connections; the median of {} rounds of {} s.",
        grouped(options.hunters),
        grouped(2 * SIGNED_IN_PARTIES),
        grouped(options.quests),
        options.rounds,
        options.seconds,
    );
    print_ratios(&options.workload, &own);
    if let Some(binary) = &options.against {
        let classic = Vec::from_iter(options.workload.iter().copied().filter(|workload| workload.is_classic()));
        println!("\nThe other build, {}:", binary.display());
        print_ratios(&classic, &other);
        comparison::print(&classic, &own, &other);
    }
    Ok(())
}

/// Runs workloads that share a database. Returns the rounds of this build and of the other.
fn run_workloads(testbed: &Testbed, workloads: &[Workload]) -> Result<[Vec<Round>; 2]> {
    let options = testbed.options;
    let mut own = Build::warmed_up(testbed, &options.server, DATABASE, workloads)?;
    let other = options.against.as_ref().map(|binary| Build::warmed_up(testbed, binary, OTHER_DATABASE, workloads));
    let mut other = other.transpose()?;

    // The other workloads change the board and the rulebook, so they come last, and an earlier build lacks them.
    let (classic, later): (Vec<_>, Vec<Workload>) = workloads.iter().partition(|workload| workload.is_classic());
    run_rounds(testbed, &classic, std::iter::once(&mut own).chain(&mut other).collect())?;
    if !later.is_empty() {
        own.guilds.iter_mut().try_for_each(Clients::prepare_dailies_and_gifts)?;
        let (automatic, others): (Vec<_>, Vec<_>) = later.iter().partition(|it| **it == Workload::AutomaticProgress);
        run_rounds(testbed, &others, vec![&mut own])?;
        if !automatic.is_empty() {
            own.guilds.iter().try_for_each(Clients::post_automatic_quests)?;
            run_rounds(testbed, &automatic, vec![&mut own])?;
        }
    }
    Ok([own.rounds, other.map(|other| other.rounds).unwrap_or_default()])
}

fn run_rounds(testbed: &Testbed, workloads: &[Workload], mut builds: Vec<&mut Build>) -> Result<()> {
    for number in 1..=testbed.options.rounds {
        builds.iter_mut().flat_map(|build| &mut build.guilds).try_for_each(Clients::check_pages_are_full)?;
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
    builds.iter().flat_map(|build| &build.guilds).try_for_each(Clients::check_ledger)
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
