//! What erasing a hunter from a guild of a million events costs everyone else.

use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, ensure};
use diesel::{RunQueryDsl, dsl, select, sql_types::BigInt};
use serde_json::json;

use crate::api::{Api, id_at};
use crate::report::{grouped, median, milliseconds, print_table, verdict};
use crate::testbed::Testbed;

const DATABASE: &str = "erasure";
const EVENTS: u32 = 1_000_000;
const AT_REST: Duration = Duration::from_secs(3);
const PAUSE: Duration = Duration::from_millis(20);
/// A longer answer counts as being held up.
const SLOWEST_MILLISECONDS: f64 = 250.0;

/// Each hunter, and how many of the events are theirs.
const ERASED: [(&str, u32); 2] = [("Occasional Player", 1000), ("Tireless Player", 100_000)];
const OTHER: &str = "Another Player";

pub fn run(testbed: &Testbed) -> Result<()> {
    testbed.copy("template1", DATABASE)?;
    let server = testbed.serve(DATABASE)?;
    let master = server.master()?;
    let mut hunters = Vec::new();
    for (name, events) in ERASED.into_iter().chain([(OTHER, EVENTS - ERASED.iter().map(|it| it.1).sum::<u32>())]) {
        hunters.push(enrol(testbed, &master, name, events)?);
    }
    testbed.vacuum(DATABASE)?;
    let other = hunters.pop().context("no hunter")?;
    let player = master.as_hunter(other)?;
    let tip = json!({"amount_coppers": 1, "reason": "A tip"});
    let requests: [(&str, &(dyn Fn() -> Result<()> + Sync)); 3] = [
        ("An adjustment", &|| master.post(&format!("/hunters/{other}/adjustments"), &tip).map(drop)),
        ("The board", &|| player.get("/quests").map(drop)),
        ("The latest events", &|| player.get("/events?order=desc").map(drop)),
    ];

    let mut rows = Vec::new();
    let mut measure = |load: String, work: &(dyn Fn() -> Result<()> + Sync)| -> Result<()> {
        let started = Instant::now();
        let times = time_during(work, requests.map(|(_, request)| request))?;
        let seconds = format!("{:.1} s", started.elapsed().as_secs_f64());
        for ((name, _), times) in requests.iter().zip(times) {
            let slowest = times.iter().copied().fold(0.0, f64::max);
            let [median, most] = [median(times), slowest].map(|time| format!("{time:.1} ms"));
            let verdict = verdict(slowest <= SLOWEST_MILLISECONDS);
            rows.push(vec![load.clone(), seconds.clone(), (*name).to_owned(), median, most, verdict]);
        }
        Ok(())
    };
    measure("Nobody".into(), &|| {
        thread::sleep(AT_REST);
        Ok(())
    })?;
    for ((name, events), id) in ERASED.into_iter().zip(hunters) {
        let erase = || master.delete(&format!("/hunters/{id}?erase=true"));
        measure(format!("A hunter with {} events", grouped(events)), &erase)?;
        let left = format!("(SELECT count(*) FROM events WHERE strpos(concat(actor, data), '{name}') > 0)");
        let left: i64 = select(dsl::sql::<BigInt>(&left)).get_result(&mut testbed.connect(DATABASE)?)?;
        ensure!(left == 0, "{left} events still name {name}");
    }
    println!("\nOther requests to a guild of {} events, while a hunter is erased.", grouped(EVENTS));
    print_table(&["Erased", "Takes", "Request", "Median", "Slowest", "At most 250 ms"], rows);
    Ok(())
}

/// A hunter who has completed one quest, and whose event of that is copied.
fn enrol(testbed: &Testbed, master: &Api, name: &str, events: u32) -> Result<i64> {
    let hunter =
        json!({"username": name.replace(' ', "_"), "name": name, "external_id": format!("chat:{name}"), "power": 50});
    let hunter = id_at(&master.post("/hunters", &hunter)?, "/id")?;
    let quest =
        json!({"title": "Rats in the cellar", "objective": {"type": "subjugation", "name": "Rats", "power": 40}});
    let quest = id_at(&master.post("/quests", &quest)?, "/id")?;
    let player = master.as_hunter(hunter)?;
    player.post(&format!("/quests/{quest}/take"), &json!({"mode": "solo"}))?;
    player.post(&format!("/quests/{quest}/submit"), &json!({}))?;
    // Reading the feed moves the event into it.
    player.get("/events")?;
    let copy = format!(
        "INSERT INTO events (guild_id, created_at, audience, second_audience, name, actor, data)
        SELECT guild_id, created_at + n * interval '1 microsecond', audience, second_audience, name, actor, data
        FROM (SELECT * FROM events WHERE name = 'quest.completed' ORDER BY position DESC LIMIT 1) latest,
            generate_series(1, {events}) n"
    );
    testbed.execute(DATABASE, &copy).map(|()| hunter)
}

/// The milliseconds of each request, which are sent in turn for as long as the work lasts.
fn time_during<const N: usize>(
    work: &(dyn Fn() -> Result<()> + Sync),
    requests: [&(dyn Fn() -> Result<()> + Sync); N],
) -> Result<[Vec<f64>; N]> {
    thread::scope(|scope| {
        let worker = scope.spawn(work);
        let mut times = [const { Vec::new() }; N];
        while !worker.is_finished() {
            for (request, times) in requests.iter().zip(&mut times) {
                let started = Instant::now();
                request()?;
                times.push(milliseconds(started.elapsed()));
            }
            thread::sleep(PAUSE);
        }
        worker.join().map_err(|_| anyhow!("the work panicked"))?.map(|()| times)
    })
}
