//! What repeatable quests and chains add to recommendations, and what a report of progress costs beside a submit.

use std::time::Duration;

use anyhow::Result;
use serde_json::{Value, json};

use crate::api::{Api, id_at};
use crate::load::{self, CONNECTIONS, Load, Sequence};
use crate::report::{grouped, median, print_table, verdict};
use crate::server::Server;
use crate::testbed::Testbed;

const HUNTERS: usize = 10_000;
const PLAIN_QUESTS: usize = 4000;
const REPEATABLE: usize = 500;
const CHAINED: usize = 500;
/// The first so many hunters have used up every repeatable quest.
const VETERANS: usize = 200;
/// For each way of measuring, so many hunters submit a quest and so many have progress reported.
const PLAYERS: usize = 1000;
const SAMPLE: Duration = Duration::from_secs(1);

/// The finished runs: one of each repeatable quest for each veteran, and the rest spread evenly over the other
/// hunters, up to 25 quests each and the last 91 days. The API cannot write the past.
const HISTORY: &str = "
    CREATE TEMPORARY TABLE people AS SELECT id, name, row_number() OVER (ORDER BY id) - 1 AS place FROM users WHERE role = 'hunter';
    CREATE TEMPORARY TABLE standing AS SELECT *, row_number() OVER (ORDER BY id) - 1 AS place FROM quests WHERE repeat IS NOT NULL;
    INSERT INTO quests (
        guild_id, reward, needs_review, rank, tier, quest_type, title, title_key, target_name, target_number, options, category, repeat,
        run_of, run_of_external_id, external_id, state, taker_kind, taker_id, taker_name, taken_at, completed_at
    )
    SELECT guild_id, reward, false, rank, tier, quest_type, title, title_key, target_name, target_number, options, category, repeat,
        standing.id, external_id, 'run-' || n, 'completed', 'hunter', people.id, people.name, at, at
    FROM (
        SELECT n, n / 500 AS hunter, n % 500 AS quest, now() AS at FROM generate_series(0, 99999) n
        UNION ALL
        SELECT 100000 + n, 200 + n % 9800, (n % 9800 + n / 9800 % 25 * 20) % 500, now() - (91 - n / 9800) * interval '1 day'
        FROM generate_series(0, $runs - 100001) n
    ) run JOIN people ON people.place = hunter JOIN standing ON standing.place = quest ORDER BY at;
    INSERT INTO quest_hunters (guild_id, hunter_id, quest_id, share, completed_at)
    SELECT guild_id, taker_id, id, reward, completed_at FROM quests WHERE run_of IS NOT NULL;
    INSERT INTO last_completions SELECT guild_id, taker_id, run_of, max(taken_at) FROM quests WHERE run_of IS NOT NULL GROUP BY 1, 2, 3";

pub fn run(testbed: &Testbed) -> Result<()> {
    testbed.seed("conditions_plain", || {
        fill(&testbed.serve("conditions_plain")?.master()?)?;
        testbed.vacuum("conditions_plain")
    })?;
    testbed.seed("conditions", || {
        testbed.copy("conditions_plain", "conditions")?;
        post_conditional_quests(&testbed.serve("conditions")?.master()?)?;
        testbed.execute("conditions", &HISTORY.replace("$runs", &testbed.options.runs.to_string()))?;
        // As months of play would have left it.
        testbed.vacuum("conditions")
    })?;
    testbed.copy("conditions", "conditions_played")?;
    let (plain, conditional) = (testbed.serve("conditions_plain")?, testbed.serve("conditions_played")?);
    let hunters = conditional.master()?.list("/hunters?", HUNTERS)?;
    let hunters = hunters.iter().map(|hunter| id_at(hunter, "/id")).collect::<Result<Vec<_>>>()?;
    let (veterans, others) = hunters.split_at(VETERANS);
    let usual = others.split_at(VETERANS).0;

    let mut rows = Vec::new();
    for (connections, players) in [1, CONNECTIONS].into_iter().zip(others.chunks(2 * PLAYERS)) {
        let mut row = |name: &str, cost: f64, under_load: f64, most: f64| {
            let figures = [cost, under_load, cost / under_load].map(|figure| format!("{figure:.2}"));
            rows.push(
                [
                    &[name.to_owned(), connections.to_string()],
                    &figures[..],
                    &[most.to_string(), verdict(cost <= most * under_load)],
                ]
                .concat(),
            );
        };
        for (name, who) in
            [("Recommendations, having done 25 of them", usual), ("Recommendations, all 1,000 closed", veterans)]
        {
            let (with, without) = (recommendation_requests(&conditional, who)?, recommendation_requests(&plain, who)?);
            let round =
                |_| Ok((cost(&conditional, &with, true, connections)?, cost(&plain, &without, true, connections)?));
            let (with, without): (Vec<_>, Vec<_>) = (0..testbed.options.rounds).map(round).collect::<Result<_>>()?;
            row(name, median(with), median(without), 3.0);
        }
        let (reports, submits) = reports_and_submits(&conditional.master()?, players)?;
        let report = cost(&conditional, &reports, false, connections)?;
        row("A report of progress, beside a submit", report, cost(&conditional, &submits, false, connections)?, 1.0);
    }
    println!(
        "\nMilliseconds of the run's time for each request, with 1,000 conditional quests and {} finished runs.",
        grouped(testbed.options.runs)
    );
    println!("Recommendations are a party member's, beside those in the same guild without either.");
    print_table(&["Request", "Connections", "Cost", "Beside", "Ratio", "At most", "Target"], rows);
    Ok(())
}

fn cost(server: &Server, sequences: &[Sequence], repeat: bool, connections: usize) -> Result<f64> {
    let outcome = Load { sequences, repeat, connections, duration: SAMPLE }.run(server.address)?;
    Ok(outcome.elapsed.as_secs_f64() * 1000.0 / outcome.requests())
}

/// Pairs who can take ranks C and B alone, and B together.
fn fill(master: &Api) -> Result<()> {
    let hunter = |n| format!("hunter{n},Hunter {n},90,Pair {}", n / 2);
    master.import("hunters", "username,name,power,party", (0..HUNTERS).map(hunter))?;
    let quest =
        |n: usize| format!("Rats {n},subjugation,Rats,{},{}", if n.is_multiple_of(4) { 90 } else { 40 }, 5000 + n % 97);
    master.import("quests", "title,type,target,power,reward_coppers", (0..PLAIN_QUESTS).map(quest))
}

fn post(master: &Api, power: i64, mut terms: Value) -> Result<i64> {
    let objective = json!({"type": "subjugation", "name": "Wolves", "power": power});
    if let Some(terms) = terms.as_object_mut() {
        terms.extend([("title".into(), json!("Wolves")), ("objective".into(), objective)]);
    }
    id_at(&master.post("/quests", &terms)?, "/id")
}

/// They pay best and suit both lists, so that every one that is closed to a hunter has to be passed over.
fn post_conditional_quests(master: &Api) -> Result<()> {
    let repeats = ["day", "week", "month", "once"].into_iter().cycle().zip(6000..).take(REPEATABLE);
    let standing =
        repeats.map(|(repeat, reward)| post(master, 90, json!({"repeat": repeat, "reward_coppers": reward})));
    let standing = standing.collect::<Result<Vec<_>>>()?;
    let mut before = post(master, 40, json!({}))?;
    for (first, reward) in standing.iter().zip(6000..).take(CHAINED) {
        before = post(master, 90, json!({"requires": [first, before], "reward_coppers": reward}))?;
    }
    Ok(())
}

fn recommendation_requests(server: &Server, hunters: &[i64]) -> Result<Vec<Sequence>> {
    let master = server.master()?;
    hunters.iter().map(|id| Ok(vec![load::get(&master.as_hunter(*id)?.token, "/recommendations")])).collect()
}

/// Half of the hunters take a quest with a task, and half a plain one. Returns their reports and their submits.
fn reports_and_submits(master: &Api, hunters: &[i64]) -> Result<(Vec<Sequence>, Vec<Sequence>)> {
    let take = |hunter: &i64, quest: i64| -> Result<Api> {
        let hunter = master.as_hunter(*hunter)?;
        hunter.post(&format!("/quests/{quest}/take"), &json!({"mode": "solo"})).map(|_| hunter)
    };
    let (counting, submitting) = hunters.split_at(PLAYERS);
    let reports = counting.iter().map(|hunter| {
        take(hunter, post(master, 40, json!({"tasks": [{"key": "wolf", "count": 10}]}))?)?;
        let report = json!({"hunter_ids": [hunter], "key": "wolf", "amount": 1});
        Ok(vec![load::post(&master.token, "/progress", &report.to_string())])
    });
    let submits = submitting.iter().zip(master.list("/quests?rank=C&", PLAYERS)?).map(|(hunter, quest)| {
        let quest = id_at(&quest, "/id")?;
        Ok(vec![load::post(&take(hunter, quest)?.token, &format!("/quests/{quest}/submit"), "{}")])
    });
    Ok((reports.collect::<Result<_>>()?, submits.collect::<Result<_>>()?))
}
