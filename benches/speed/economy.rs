//! What the leaderboard and gifts cost, in a small guild and in one with a hundred times its hunters and history.

use std::time::Duration;

use anyhow::Result;
use serde_json::json;

use crate::api::{Api, id_at};
use crate::load::{self, Load, Sequence};
use crate::report::{grouped, milliseconds, print_table};
use crate::server::Server;
use crate::testbed::Testbed;

const SIZES: [u32; 2] = [1000, 100_000];
const QUESTS: usize = 200;
const SAMPLE: Duration = Duration::from_millis(400);
const LEADERBOARDS: [&str; 10] = [
    "by=earnings",
    "by=quests",
    "by=renown",
    "by=money",
    "period=day&ago=1",
    "period=week&ago=1",
    "period=month&ago=1",
    "around=external:last",
    "around=external:last&by=renown",
    "around=external:last&by=money",
];

/// Ten rewards for each hunter but the last, spread evenly over a thousand days. The API cannot write the past.
const HISTORY: &str = "
    INSERT INTO quest_hunters (guild_id, hunter_id, quest_id, share, completed_at)
    SELECT guild_id, id, -(id * 10 + n), 50 + id % 997, now() - random() * interval '1000 days' AS at
    FROM users, generate_series(0, 9) n WHERE role = 'hunter' AND external_id IS NULL ORDER BY at;
    INSERT INTO ledger (guild_id, created_at, amount, quest_id, hunter_id, kind, source, target)
    SELECT guild_id, completed_at, share, quest_id, hunter_id, 'reward', 'world', 'hunter' FROM quest_hunters;
    UPDATE purses SET balance = total, earned = total, quests_completed = 10
    FROM (SELECT hunter_id AS id, sum(share) AS total FROM quest_hunters GROUP BY 1) paid WHERE hunter_id = paid.id";

pub fn run(testbed: &Testbed) -> Result<()> {
    let names = LEADERBOARDS.iter().map(|query| format!("GET `/leaderboard?{query}`"));
    let mut rows: Vec<_> = names
        .chain(["The first reading of a month", "A submit", "A gift"].map(String::from))
        .map(|name| vec![name])
        .collect();
    let mut header = vec!["Request".to_owned()];
    for hunters in SIZES {
        let database = format!("economy_{hunters}");
        testbed.seed(&database, || {
            fill(&testbed.serve(&database)?.master()?, hunters)?;
            testbed.execute(&database, HISTORY)?;
            // As years of play would have left it.
            testbed.vacuum(&database)
        })?;
        rows.iter_mut().zip(costs(&testbed.serve(&database)?)?).for_each(|(row, cost)| row.push(format!("{cost:.2}")));
        header.push(format!("{} / {}", grouped(hunters), grouped(hunters * 10)));
    }
    println!("\nMedian milliseconds a request on one connection, by hunters / ledger entries in the guild.");
    print_table(&header, rows);
    Ok(())
}

fn fill(master: &Api, hunters: u32) -> Result<()> {
    let row = |n| format!("hunter{n},Hunter {n},50,{}", if n == hunters { "last" } else { "" });
    master.import("hunters", "username,name,power,external_id", (1..=hunters).map(row))?;
    let mut rulebook = master.get("/guild/rulebook")?;
    rulebook.as_object_mut().map(|fields| fields.insert("gifts".into(), json!(true)));
    master.put("/guild/rulebook", &rulebook).map(drop)
}

fn costs(server: &Server) -> Result<Vec<f64>> {
    let master = server.master()?;
    let median = |sequences: &[Sequence], repeat| -> Result<f64> {
        Ok(milliseconds(
            Load { sequences, repeat, connections: 1, duration: SAMPLE }.run(server.address)?.percentile(50),
        ))
    };
    let standing = |query| {
        let path = format!("/leaderboard?{query}");
        // A period's first reading has a row of its own.
        master.get(&path)?;
        median(&[vec![load::get(&master.token, &path)]], true)
    };
    let mut costs = LEADERBOARDS.into_iter().map(standing).collect::<Result<Vec<_>>>()?;

    costs.push(median(&[vec![load::get(&master.token, "/leaderboard?period=month&ago=2")]], false)?);

    master.import(
        "quests",
        "title,type,target,power,reward_coppers",
        (0..QUESTS).map(|n| format!("Rats {n},subjugation,Rats,40,50")),
    )?;
    let (mut submits, mut gifts) = (Vec::new(), Vec::new());
    for (hunter, quest) in master.list("/hunters?", QUESTS)?.iter().zip(master.list("/quests?", QUESTS)?) {
        let (id, quest) = (id_at(hunter, "/id")?, id_at(&quest, "/id")?);
        let hunter = master.as_hunter(id)?;
        hunter.post(&format!("/quests/{quest}/take"), &json!({"mode": "solo"}))?;
        submits.push(vec![load::post(&hunter.token, &format!("/quests/{quest}/submit"), "{}")]);
        let gift = json!({"to_hunter_id": id + 1, "amount_coppers": 1}).to_string();
        gifts.push(vec![load::post(&hunter.token, "/hunters/me/gifts", &gift)]);
    }
    costs.extend([median(&submits, false)?, median(&gifts, false)?]);
    Ok(costs)
}
