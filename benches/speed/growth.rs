//! What each read costs as the guild grows, straight after the import that grew it, with no vacuum or analysis.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde_json::json;

use self::Caller::{Band, Master, Novice, Veteran};
use crate::api::{Api, id_at, rows};
use crate::load::{self, Load};
use crate::report::{grouped, milliseconds, print_table, verdict};
use crate::server::Server;
use crate::testbed::Testbed;

const MAX_GROWTH: f64 = 2.0;
const WARM_UP: Duration = Duration::from_millis(100);
const SAMPLE: Duration = Duration::from_millis(300);
/// Of each rare kind of row there is just over a page, after all the others.
const FEW: u32 = 25;

#[derive(Clone, Copy)]
enum Caller {
    Master,
    /// Of power 100, in a party of two, which holds and has completed a few quests.
    Veteran,
    /// Can take only rank C, which pays least.
    Novice,
    /// In a party of four, which can take only the few quests of rank S.
    Band,
}

/// Who asks, for what, a note for the table, and how many rows must come.
type Probe = (Caller, &'static str, &'static str, usize);

/// Each may cost at most twice as much in a large guild.
const BOUNDED: &[Probe] = &[
    (Veteran, "/guild", "", 0),
    (Veteran, "/quests", "", 20),
    (Veteran, "/quests?rank=B", "", 20),
    (Veteran, "/quests?rank=S", "few and last", 20),
    (Veteran, "/quests?type=escort", "few and last", 20),
    (Veteran, "/quests?rank=A&type=gathering", "each common, together few and last", 20),
    (Veteran, "/quests?rank=C&type=escort", "none", 0),
    (Master, "/quests?external_id=rare-0", "one of the last", 1),
    (Master, "/quests?state=any", "", 20),
    (Master, "/quests?state=any&rank=S", "few and last", 20),
    (Master, "/quests?state=any&type=escort", "few and last", 20),
    (Master, "/quests?state=taken", "few and last", 20),
    (Master, "/quests?state=submitted", "few and last", 20),
    (Master, "/quests?state=completed", "few and last", 20),
    (Veteran, "/recommendations", "both lists full", 0),
    (Novice, "/recommendations/solo", "the worst paid", 20),
    (Band, "/recommendations/party", "few and last", 20),
    (Veteran, "/quests/{S}/eligibility", "", 0),
    (Master, "/quests/{S}/party-suggestions", "", 5),
    (Master, "/quests/{A}/party-suggestions", "", 5),
    (Master, "/hunters", "", 20),
    (Master, "/hunters?rank=S", "few and last", 20),
    (Master, "/hunters?in_party=true", "late", 20),
    (Master, "/hunters?in_party=false&rank=S", "none", 0),
    (Master, "/hunters?in_party=true&rank=C", "each common, together none", 0),
    (Master, "/hunters?q=hunter", "common", 20),
    (Master, "/hunters?q=elite", "few and last", 20),
    (Master, "/hunters?username=elite0", "one of the last", 1),
    (Master, "/hunters?external_id=elite-0", "one of the last", 1),
    (Veteran, "/hunters/me/quests", "few and last", 20),
    (Veteran, "/hunters/me/quests?state=completed", "few and last", 20),
    (Veteran, "/hunters/me/ledger", "", 20),
    (Novice, "/hunters/me/ledger", "one, among the oldest", 1),
    (Veteran, "/parties", "", 20),
    (Veteran, "/parties/{party}/quests", "few and last", 20),
    (Veteran, "/leaderboard", "", 20),
    (Veteran, "/leaderboard?by=quests", "", 20),
    (Master, "/ledger", "", 20),
    (Master, "/events?order=desc", "", 20),
];

/// These must read many rows, so their growth is only reported.
const UNBOUNDED: &[Probe] = &[
    (Veteran, "/quests?q=road", "common", 20),
    (Veteran, "/quests?q=phoenix", "few and last", 20),
    (Master, "/guild/activity", "the whole ledger is from today", 0),
    (Master, "/ledger/audit", "", 0),
];

pub fn run(testbed: &Testbed) -> Result<()> {
    let options = testbed.options;
    let probes = BOUNDED.iter().map(|probe| (probe, true)).chain(UNBOUNDED.iter().map(|probe| (probe, false)));
    let probes: Vec<_> = probes.filter(|((_, path, ..), _)| path.contains(&options.probe)).collect();
    let mut costs = vec![Vec::new(); probes.len()];
    let mut header = vec!["GET".to_owned(), "Rows wanted".to_owned()];

    for &quests in &options.sizes {
        let hunters = (quests / 10).max(1000);
        let database = format!("growth_{quests}");
        testbed.seed(&database, || fill(&testbed.serve(&database)?, hunters, quests))?;
        let server = testbed.serve(&database)?;
        let callers = Callers::find(&server)?;
        for ((&(caller, path, _, wanted), _), costs) in probes.iter().copied().zip(&mut costs) {
            costs.push(callers.cost(&server, caller, path, wanted)?);
        }
        header.push(format!("{} / {}", grouped(quests), grouped(hunters)));
    }

    header.extend(["Growth".to_owned(), "At most 2x".to_owned()]);
    println!("\nMedian milliseconds a request on one connection, by quests / hunters in the guild.");
    print_table(
        &header,
        probes.iter().zip(&costs).map(|(&(probe, bounded), costs)| row(probe, bounded, costs)).collect(),
    );
    Ok(())
}

/// Growth is the worst of the later sizes against the first.
fn row((_, path, note, _): &Probe, bounded: bool, costs: &[f64]) -> Vec<String> {
    let growth = costs.iter().skip(1).copied().fold(f64::NAN, f64::max) / costs.first().unwrap_or(&f64::NAN);
    let mut row = vec![format!("`{path}`"), (*note).to_owned()];
    row.extend(costs.iter().map(|cost| format!("{cost:.2}")));
    row.push(format!("{growth:.1}x"));
    row.push(if bounded && growth.is_finite() { verdict(growth <= MAX_GROWTH) } else { String::new() });
    row
}

fn fill(server: &Server, hunters: u32, quests: u32) -> Result<()> {
    let master = server.master()?;
    // The only hunters of rank S come last: a party of four, then parties of two.
    let elite = (0..FEW + 1).map(|n| format!("elite{n},Elite {n},100,Elite {},100,elite-{n}", (n / 2).max(1)));
    let (ordinary, free) = (hunters - FEW - 1, hunters / 10 * 6);
    let ordinary = (0..ordinary / 2 * 2).map(|n| match n < free {
        true => format!("hunter{n},Hunter {n},{},,100,", 21 + n % 60),
        false => format!("hunter{n},Hunter {n},{},Company {},100,", 41 + n % 40, n / 2),
    });
    master.import("hunters", "username,name,power,party,money_coppers,external_id", ordinary.chain(elite))?;

    let common = (0..quests - 5 * FEW).map(|n| {
        let (objective, least_reward) = match n % 5 {
            0 => ("subjugation,Troll,,,250", 20_000),
            1 => ("subjugation,Ogre,,,120", 5000),
            2 => ("gathering,Frostcap,epic,,", 5000),
            3 => ("subjugation,Rats,,,50", 50),
            _ => ("gathering,Moonpetal,rare,,", 50),
        };
        format!("Trouble on road {n},{objective},{},,", least_reward + n * 37 % 1999)
    });
    let rare = (0..FEW).flat_map(|n| {
        [
            format!("The phoenix egg {n},escort,Egg,,2000000,,100000,,rare-{n}"),
            format!("Sunbloom {n},gathering,Sunbloom,legendary,,,20000,,"),
            format!("To hold {n},subjugation,Ogre,,,120,5000,,taken-{n}"),
            format!("To review {n},subjugation,Ogre,,,120,5000,true,submitted-{n}"),
            format!("To finish {n},subjugation,Ogre,,,120,5001,,completed-{n}"),
        ]
    });
    let header = "title,type,target,rarity,price_coppers,power,reward_coppers,needs_review,external_id";
    master.import("quests", header, common.chain(rare))?;

    let veteran = Callers::find(server)?.veteran;
    for (state, n) in
        ["taken", "submitted", "completed"].into_iter().flat_map(|state| (0..FEW).map(move |n| (state, n)))
    {
        let quest = first_id(&master, &format!("/quests?external_id={state}-{n}"))?;
        veteran.post(&format!("/quests/{quest}/take"), &json!({"mode": "party"}))?;
        if state != "taken" {
            veteran.post(&format!("/quests/{quest}/submit"), &json!({}))?;
        }
    }
    Ok(())
}

fn first_id(api: &Api, list: &str) -> Result<i64> {
    id_at(&api.get(list)?, "/items/0/id").with_context(|| list.to_owned())
}

/// The callers, and the ids that stand for the paths' placeholders.
struct Callers {
    master: Api,
    veteran: Api,
    novice: Api,
    band: Api,
    ids: [(&'static str, i64); 3],
}

impl Callers {
    fn find(server: &Server) -> Result<Self> {
        let master = server.master()?;
        let hunter = |username: &str| master.as_hunter(first_id(&master, &format!("/hunters?username={username}"))?);
        let (veteran, novice, band) = (hunter("elite4")?, hunter("hunter14")?, hunter("elite0")?);
        let ids = [
            ("{S}", first_id(&master, "/quests?rank=S")?),
            ("{A}", first_id(&master, "/quests?rank=A")?),
            ("{party}", id_at(&veteran.get("/hunters/me")?, "/party/id")?),
        ];
        Ok(Self { master, veteran, novice, band, ids })
    }

    /// The median milliseconds of a GET, once it is seen to bring the rows wanted.
    fn cost(&self, server: &Server, caller: Caller, path: &str, wanted: usize) -> Result<f64> {
        let api = match caller {
            Master => &self.master,
            Veteran => &self.veteran,
            Novice => &self.novice,
            Band => &self.band,
        };
        let path = self.ids.iter().fold(path.to_owned(), |path, (name, id)| path.replace(name, &id.to_string()));
        let found = rows(&api.get(&path)?, "/items").len();
        ensure!(found == wanted, "{path} gave {found} rows, not {wanted}");

        let sequences = [vec![load::get(&api.token, &path)]];
        let sample =
            |duration| Load { sequences: &sequences, repeat: true, connections: 1, duration }.run(server.address);
        sample(WARM_UP)?;
        Ok(milliseconds(sample(SAMPLE)?.percentile(50)))
    }
}
