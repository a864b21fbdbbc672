//! The clients of the ratios, and what they send.

use std::net::SocketAddr;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use serde_json::{Value, json};

use crate::api::{Api, id_at, rows};
use crate::load::{self, CONNECTIONS, Load, Sequence};

/// Tokens last 15 minutes, and they are looked at before each measurement.
const SIGN_IN_AGAIN: Duration = Duration::from_secs(7 * 60);
/// How often each hunter does a daily, is reported or gives, at most, in a round.
const TIMES_A_ROUND: usize = 4;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Workload {
    Profile,
    BotProfile,
    Page,
    Recommendations,
    Write,
    KeyedWrite,
    BotWrite,
    SpreadWrite,
    Daily,
    Progress,
    AutomaticProgress,
    Gift,
}

impl Workload {
    pub fn name(self) -> &'static str {
        match self {
            Self::Profile => "own profile",
            Self::BotProfile => "own profile, from a bot",
            Self::Page => "a page of 20",
            Self::Recommendations => "recommendations",
            Self::Write => "take and submit, bare",
            Self::KeyedWrite => "take and submit, keyed",
            Self::BotWrite => "take and submit, from a bot",
            Self::SpreadWrite => "take and submit, keyed, over 200 guilds",
            Self::Daily => "a daily's take and submit",
            Self::Progress => "a progress report",
            Self::AutomaticProgress => "a progress report, with 100 automatic quests",
            Self::Gift => "a gift",
        }
    }

    pub fn only_reads(self) -> bool {
        matches!(self, Self::Profile | Self::BotProfile | Self::Page | Self::Recommendations)
    }

    pub fn is_classic(self) -> bool {
        !matches!(self, Self::Daily | Self::Progress | Self::AutomaticProgress | Self::Gift)
    }

    pub fn uses_up_quests(self) -> bool {
        self.is_classic() && !self.only_reads()
    }
}

struct Hunter {
    id: i64,
    api: Api,
}

/// The signed-in members of one guild's parties of two, and its bot.
pub struct Clients {
    address: SocketAddr,
    guild: String,
    master: Api,
    parties: Vec<[Hunter; 2]>,
    api_key: String,
    since: Instant,
    /// The quests of rank B that no round has used yet, from the top of the board.
    quests: Vec<i64>,
    quests_a_round: usize,
}

impl Clients {
    /// The board is shared out among so many `rounds` of writes.
    pub fn sign_in(address: SocketAddr, guild: String, parties: usize, rounds: usize) -> Result<Self> {
        let (master, since) = (Api::as_master_of(address, &guild)?, Instant::now());
        let member = |party, pointer| {
            let id = id_at(party, pointer)?;
            let api = master.as_hunter(id)?;
            api.post("/hunters/me/hero", &json!({"class": "archer"}))?;
            anyhow::Ok(Hunter { id, api })
        };
        let parties = master.list("/parties?", parties)?;
        let parties = parties.iter().map(|it| Ok([member(it, "/members/0/id")?, member(it, "/members/1/id")?]));
        let parties = parties.collect::<Result<_>>()?;
        let made = master.post("/api-keys", &json!({"name": "Bot"}))?;
        let api_key = made.get("key").and_then(Value::as_str).context("no API key")?.to_owned();

        let board = master.list("/quests?rank=B&", if rounds > 0 { usize::MAX } else { 0 })?;
        let quests: Vec<_> = board.iter().map(|quest| id_at(quest, "/id")).collect::<Result<_>>()?;
        // A page's worth stays on the board.
        let quests_a_round = quests.len().saturating_sub(20) / rounds.max(1);
        Ok(Self { address, guild, master, parties, api_key, since, quests, quests_a_round })
    }

    fn size(&self) -> usize {
        self.hunters().count()
    }

    fn hunters(&self) -> impl Iterator<Item = &Hunter> + Clone {
        self.parties.iter().flatten()
    }

    fn stay_signed_in(&mut self) -> Result<()> {
        if self.since.elapsed() > SIGN_IN_AGAIN {
            (self.master, self.since) = (Api::as_master_of(self.address, &self.guild)?, Instant::now());
            for hunter in self.parties.iter_mut().flatten() {
                hunter.api = self.master.as_hunter(hunter.id)?;
            }
        }
        Ok(())
    }

    /// The generator reads no bodies, so this is what shows that the work asked for is the work done.
    pub fn check_pages_are_full(&mut self) -> Result<()> {
        self.stay_signed_in()?;
        let hunter = &self.hunters().last().context("nobody is signed in")?.api;
        let (board, lists) = (hunter.get("/quests")?, hunter.get("/recommendations")?);
        let lengths =
            [rows(&board, "/items"), rows(&lists, "/solo/items"), rows(&lists, "/party/items")].map(<[_]>::len);
        ensure!(lengths == [20; 3], "the pages hold {lengths:?} quests, not 20 each; seed more with --quests");
        Ok(())
    }

    pub fn check_ledger(&self) -> Result<()> {
        let audit = self.master.get("/ledger/audit")?;
        ensure!(audit.get("balanced") == Some(&json!(true)), "the ledger does not balance: {audit}");
        Ok(())
    }

    /// Allows gifts and gives everybody money for them, and gives each party a task that never fills.
    pub fn prepare_dailies_and_gifts(&mut self) -> Result<()> {
        self.stay_signed_in()?;
        let mut rulebook = self.master.get("/guild/rulebook")?;
        rulebook.as_object_mut().map(|fields| fields.insert("gifts".into(), json!(true)));
        self.master.put("/guild/rulebook", &rulebook)?;
        let hunt = self.post_daily(json!([{"key": "wolf", "count": 1_000_000_000}]))?;
        let take = |[first, _]: &[Hunter; 2]| vec![load::post(&first.api.token, &format!("{hunt}/take"), PARTY)];
        let sequences = self.parties.iter().map(take).chain(self.dailies()?).collect::<Vec<_>>();
        Load { sequences: &sequences, repeat: false, connections: CONNECTIONS, duration: SIGN_IN_AGAIN }
            .run(self.address)?;
        Ok(())
    }

    /// All have the reported key as a task. Each party's reporter has been paid one of them, and no round fills another.
    pub fn post_automatic_quests(&self) -> Result<()> {
        let objective = json!({"type": "subjugation", "name": "Wolves", "power": 30});
        for (repeat, number) in ["once", "day", "once", "week", "once", "month"].into_iter().cycle().zip(0..100) {
            let repeat = if number % 20 == 19 { "always" } else { repeat };
            let tasks = json!([{"key": "wolf", "count": 1 + number * 1000}]);
            let quest =
                json!({"title": "Wolves", "objective": objective, "repeat": repeat, "automatic": true, "tasks": tasks});
            self.master.post("/quests", &quest)?;
        }
        let sequences = Vec::from_iter(self.reports().take(self.parties.len()));
        Load { sequences: &sequences, repeat: false, connections: CONNECTIONS, duration: SIGN_IN_AGAIN }
            .run(self.address)?;
        Ok(())
    }

    /// One member of each party in turn, without end.
    fn reports(&self) -> impl Iterator<Item = Sequence> {
        self.parties.iter().cycle().map(move |[hunter, _]| {
            let kill = json!({"hunter_ids": [hunter.id], "key": "wolf", "amount": 1}).to_string();
            vec![keyed(load::post(&self.api_key, "/progress", &kill))]
        })
    }

    /// Returns the quest's path.
    fn post_daily(&self, tasks: Value) -> Result<String> {
        let objective = json!({"type": "subjugation", "name": "Wolves", "power": 120});
        let daily =
            json!({"title": "Patrol", "objective": objective, "reward_coppers": 5000, "repeat": "day", "tasks": tasks});
        Ok(format!("/quests/{}", id_at(&self.master.post("/quests", &daily)?, "/id")?))
    }

    /// Everybody takes and submits a new daily.
    fn dailies(&self) -> Result<Vec<Sequence>> {
        let daily = self.post_daily(json!([]))?;
        let step = |hunter: &Hunter, step, body| keyed(load::post(&hunter.api.token, &format!("{daily}/{step}"), body));
        Ok(self.hunters().map(|hunter| vec![step(hunter, "take", SOLO), step(hunter, "submit", RESULT)]).collect())
    }

    /// Enough for one round.
    pub fn sequences(&mut self, workload: Workload) -> Result<Vec<Sequence>> {
        self.stay_signed_in()?;
        let quests =
            Vec::from_iter(self.quests.drain(..if workload.uses_up_quests() { self.quests_a_round } else { 0 }));
        let acting = |hunter: &Hunter, request| load::with_header(request, "Act-As-Hunter", &hunter.id.to_string());
        let reads = |path| self.hunters().map(|hunter| vec![load::get(&hunter.api.token, path)]).collect();
        // One member takes each quest for the party, and the other submits it.
        let writes = |send: &dyn Fn(&Hunter, &str, &str) -> Vec<u8>| {
            let sequence = |(id, [taker, submitter]): (&i64, &[Hunter; 2])| {
                vec![
                    send(taker, &format!("/quests/{id}/take"), PARTY),
                    send(submitter, &format!("/quests/{id}/submit"), RESULT),
                ]
            };
            quests.iter().zip(self.parties.iter().cycle()).map(sequence).collect()
        };
        let repeated = self.hunters().cycle().take(self.size() * TIMES_A_ROUND);
        Ok(match workload {
            Workload::Profile => reads("/hunters/me"),
            Workload::BotProfile => {
                self.hunters().map(|hunter| vec![acting(hunter, load::get(&self.api_key, "/hunters/me"))]).collect()
            }
            Workload::Page => reads("/quests"),
            Workload::Recommendations => reads("/recommendations"),
            Workload::Write => writes(&|hunter, path, body| load::post(&hunter.api.token, path, body)),
            Workload::KeyedWrite | Workload::SpreadWrite => {
                writes(&|hunter, path, body| keyed(load::post(&hunter.api.token, path, body)))
            }
            Workload::BotWrite => {
                writes(&|hunter, path, body| keyed(acting(hunter, load::post(&self.api_key, path, body))))
            }
            Workload::Daily => (0..TIMES_A_ROUND / 2).map(|_| self.dailies()).collect::<Result<Vec<_>>>()?.concat(),
            Workload::Progress | Workload::AutomaticProgress => {
                self.reports().take(self.size() * TIMES_A_ROUND).collect()
            }
            Workload::Gift => {
                let give = |(giver, receiver): (&Hunter, &Hunter)| {
                    let gift = json!({"to_hunter_id": receiver.id, "amount_coppers": 1}).to_string();
                    vec![keyed(load::post(&giver.api.token, "/hunters/me/gifts", &gift))]
                };
                repeated.zip(self.hunters().cycle().skip(self.size() / 2)).map(give).collect()
            }
        })
    }
}

const SOLO: &str = r#"{"mode":"solo"}"#;
const PARTY: &str = r#"{"mode":"party"}"#;
const RESULT: &str = r#"{"result":"It is done."}"#;

/// With a random `Idempotency-Key`, as the web app and every careful bot send.
fn keyed(request: Vec<u8>) -> Vec<u8> {
    load::with_header(request, "Idempotency-Key", &hex::encode(rand::random::<[u8; 16]>()))
}
