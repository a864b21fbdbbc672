//! Requests a second under 32 connections, as a share of what pgbench gets from the same PostgreSQL.

use std::path::Path;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};
use std::{process, thread};

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use serde_json::json;

use crate::api::{Api, id_at, rows};
use crate::comparison;
use crate::load::{self, CONNECTIONS, Load, Turn};
use crate::report::{grouped, median, milliseconds, print_table, verdict};
use crate::server::{Server, processor_time, resident_mib};
use crate::stage::Stage;

/// The name that the managed database has, so that the restart finds this guild.
pub const DATABASE: &str = "guildhall";
/// That of the build to compare with, whose schema may differ.
const OTHER_DATABASE: &str = "other";
const SIGNED_IN_PARTIES: usize = 2000;
const MEMORY_TARGET_MIB: f64 = 40.0;
const WARM_UP: Duration = Duration::from_secs(1);
/// Tokens last 15 minutes, and they are looked at before each measurement.
const SIGN_IN_AGAIN: Duration = Duration::from_secs(7 * 60);

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Workload {
    Profile,
    Page,
    Recommendations,
    Write,
}

impl Workload {
    /// Its name in the table, and its target.
    pub fn row(self) -> (&'static str, f64) {
        match self {
            Self::Profile => ("own profile", 0.45),
            Self::Page => ("a page of 20", 0.25),
            Self::Recommendations => ("recommendations", 0.15),
            Self::Write => ("take and submit", 0.70),
        }
    }

    /// What a read gets; a write has no one path.
    fn path(self) -> Option<&'static str> {
        match self {
            Self::Profile => Some("/hunters/me"),
            Self::Page => Some("/quests"),
            Self::Recommendations => Some("/recommendations"),
            Self::Write => None,
        }
    }
}

/// One round of one workload. What cannot be measured on this system is NaN.
pub struct Round {
    pub workload: Workload,
    pub rate: f64,
    yardstick: f64,
    p99: f64,
    peak_mib: f64,
    pub server_micros: f64,
    generator_micros: f64,
}

/// A build that serves a guild of its own, and what has been measured of it.
struct Build<'a> {
    binary: &'a Path,
    server: Server,
    crowd: Crowd,
    /// Those that no round has used yet.
    quests: Vec<i64>,
    quests_a_round: usize,
    rounds: Vec<Round>,
}

impl<'a> Build<'a> {
    fn warmed_up(stage: &Stage, binary: &'a Path, database: &str) -> Result<Self> {
        let (options, server) = (stage.options, stage.serve_with(binary, database)?);
        let crowd = Crowd::sign_in(&server, options.heroes)?;
        let quests = if options.workload.contains(&Workload::Write) { writable_quests(&server)? } else { Vec::new() };
        for path in options.workload.iter().filter_map(|workload| workload.path()) {
            Load { turns: &crowd.reads(path), repeat: true, connections: CONNECTIONS, duration: WARM_UP }
                .run(server.address)?;
        }
        let quests_a_round = (quests.len() / usize::try_from(options.rounds)?).max(1);
        Ok(Self { binary, server, crowd, quests, quests_a_round, rounds: Vec::new() })
    }

    /// Gives the requests a second.
    fn run_round(&mut self, workload: Workload, duration: Duration, yardstick: f64) -> Result<f64> {
        if self.crowd.since.elapsed() > SIGN_IN_AGAIN {
            self.crowd = Crowd::sign_in(&self.server, false)?;
        }
        let turns = match workload.path() {
            Some(path) => self.crowd.reads(path),
            None => {
                ensure!(self.quests.len() >= self.quests_a_round, "too few quests");
                self.crowd.writes(self.quests.drain(..self.quests_a_round).as_slice())
            }
        };
        let load = Load { turns: &turns, repeat: workload != Workload::Write, connections: CONNECTIONS, duration };
        Ok(self.rounds.push_mut(measure(&self.server, &load, workload, yardstick)?).rate)
    }

    fn check_ledger(&self) -> Result<()> {
        let audit = self.server.master()?.get("/ledger/audit")?;
        ensure!(audit.get("balanced") == Some(&json!(true)), "the ledger does not balance: {audit}");
        Ok(())
    }
}

pub fn run(stage: &Stage) -> Result<()> {
    let options = stage.options;
    reset_guild(stage, &options.server, DATABASE)?;
    if let Some(binary) = &options.against {
        reset_guild(stage, binary, OTHER_DATABASE)?;
    }
    stage.prepare_yardstick()?;
    let mut own = Build::warmed_up(stage, &options.server, DATABASE)?;
    let mut other =
        options.against.as_ref().map(|binary| Build::warmed_up(stage, binary, OTHER_DATABASE)).transpose()?;

    let mut builds: Vec<_> = std::iter::once(&mut own).chain(&mut other).collect();
    for number in 1..=options.rounds {
        builds.iter().try_for_each(|build| build.crowd.check_pages_are_full())?;
        let mut read_yardstick = None;
        for &workload in &options.workload {
            let yardstick = match (workload.path(), read_yardstick) {
                (Some(_), Some(rate)) => rate,
                (Some(_), None) => *read_yardstick.insert(stage.yardstick("-S")?),
                (None, _) => stage.yardstick("-N")?,
            };
            for build in &mut builds {
                let rate = build.run_round(workload, Duration::from_secs(options.seconds), yardstick)?;
                let (name, binary) = (workload.row().0, build.binary.display());
                eprintln!("round {number}, {name}: {rate:.0}/s against pgbench's {yardstick:.0}/s ({binary})");
            }
        }
        // Neither build always runs in the other's wake.
        builds.reverse();
    }
    builds.iter().try_for_each(|build| build.check_ledger())?;

    println!(
        "\n{} hunters ({} signed in, {} heroes), {} quests, {CONNECTIONS} connections; the median of {} rounds of {} s.",
        grouped(options.hunters),
        grouped(u32::try_from(own.crowd.parties.len() * 2)?),
        if options.heroes { "with" } else { "without" },
        grouped(options.quests),
        options.rounds,
        options.seconds,
    );
    print_ratios(&options.workload, &own.rounds);
    if let Some(other) = other {
        println!("\nThe other build, {}:", other.binary.display());
        print_ratios(&options.workload, &other.rounds);
        comparison::print(&options.workload, &own.rounds, &other.rounds);
    }
    Ok(())
}

/// Makes `database` a fresh copy of the guild that `binary` seeded, so that every run starts alike.
pub fn reset_guild(stage: &Stage, binary: &Path, database: &str) -> Result<()> {
    let (hunters, quests) = (stage.options.hunters, stage.options.quests);
    let seeded = format!("{database}_{hunters}_{quests}");
    stage.seed(&seeded, || {
        let server = stage.serve_with(binary, &seeded)?;
        let master = server.master()?;
        master.import("hunters", "username,name,power,gender,age,party", (0..hunters).map(hunter_row))?;
        let header = "title,description,type,target,rarity,price_coppers,power,reward_coppers";
        master.import("quests", header, (0..quests).map(quest_row))?;
        // As pgbench does to its own tables.
        stage.execute(&seeded, "VACUUM ANALYZE")
    })?;
    stage.copy(&seeded, database)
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

/// The rank B quests, from the top of the board.
fn writable_quests(server: &Server) -> Result<Vec<i64>> {
    server.master()?.list("/quests?rank=B&", usize::MAX)?.iter().map(|quest| id_at(quest, "/id")).collect()
}

/// The signed-in members of parties of two.
struct Crowd {
    parties: Vec<[Api; 2]>,
    since: Instant,
}

impl Crowd {
    fn sign_in(server: &Server, give_heroes: bool) -> Result<Self> {
        let (master, since) = (server.master()?, Instant::now());
        let member = |party, pointer| {
            let member = master.as_hunter(id_at(party, pointer)?)?;
            if give_heroes {
                member.post("/hunters/me/hero", &json!({"class": "archer"}))?;
            }
            anyhow::Ok(member)
        };
        let parties = master.list("/parties?", SIGNED_IN_PARTIES)?;
        let parties =
            parties.iter().map(|party| Ok([member(party, "/members/0/id")?, member(party, "/members/1/id")?]));
        Ok(Self { parties: parties.collect::<Result<_>>()?, since })
    }

    /// The generator reads no bodies, so this is what shows that the work asked for is the work done.
    fn check_pages_are_full(&self) -> Result<()> {
        let [hunter, _] = self.parties.last().context("nobody is signed in")?;
        let (board, lists) = (hunter.get("/quests")?, hunter.get("/recommendations")?);
        let lengths =
            [rows(&board, "/items"), rows(&lists, "/solo/items"), rows(&lists, "/party/items")].map(<[_]>::len);
        ensure!(lengths == [20; 3], "the pages hold {lengths:?} quests, not 20 each; seed more with --quests");
        Ok(())
    }

    fn reads(&self, path: &str) -> Vec<Turn> {
        self.parties.iter().flatten().map(|hunter| vec![load::get(&hunter.token, path)]).collect()
    }

    /// One member takes each quest for the party, and the other submits it.
    fn writes(&self, quests: &[i64]) -> Vec<Turn> {
        let turn = |(id, [taker, submitter]): (&i64, &[Api; 2])| {
            let take = load::post(&taker.token, &format!("/quests/{id}/take"), r#"{"mode":"party"}"#);
            vec![take, load::post(&submitter.token, &format!("/quests/{id}/submit"), r#"{"result":"It is done."}"#)]
        };
        quests.iter().zip(self.parties.iter().cycle()).map(turn).collect()
    }
}

fn measure(server: &Server, load: &Load, workload: Workload, yardstick: f64) -> Result<Round> {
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
        println!("A round used up its quests after {:.1} s.", outcome.elapsed.as_secs_f64());
    }
    Ok(Round {
        workload,
        yardstick,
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
        let ((name, target), ratio) = (workload.row(), middle(|round| round.rate / round.yardstick));
        vec![
            name.to_owned(),
            format!("{:.0}", middle(|round| round.rate)),
            format!("{:.0}", middle(|round| round.yardstick)),
            format!("{ratio:.2}"),
            format!("{target:.2} {}", verdict(ratio >= target)),
            format!("{:.1}", middle(|round| round.p99)),
            format!("{:.1}", peak_mib(own())),
            format!("{:.0}", middle(|round| round.server_micros)),
            format!("{:.0}", middle(|round| round.generator_micros)),
        ]
    };
    let header = [
        "Workload",
        "Requests/s",
        "pgbench/s",
        "Ratio",
        "Target",
        "p99 ms",
        "Peak MiB",
        "Server CPU µs",
        "Generator CPU µs",
    ];
    print_table(&header, workloads.iter().map(row).collect());
    let peak = peak_mib(rounds.iter());
    println!(
        "\nThe server's memory peaked at {peak:.1} MiB; the target of 40 MiB is {}.",
        verdict(peak < MEMORY_TARGET_MIB)
    );
}

fn peak_mib<'a>(rounds: impl Iterator<Item = &'a Round>) -> f64 {
    rounds.map(|round| round.peak_mib).fold(f64::NAN, f64::max)
}
