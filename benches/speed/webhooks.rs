//! Whether a webhook to a receiver on loopback keeps up with 500 events a second, and how fast it works off a backlog.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use chrono::{DateTime, Utc};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::api::{Api, id_at};
use crate::report::{grouped, median, print_table, verdict};
use crate::testbed::Testbed;

const DATABASE: &str = "webhooks";
const EVENTS_A_SECOND: u32 = 500;
const PROMISED_DELAY_MS: f64 = 2000.0;

/// One request awards this many hunters, with an event for each.
const EVENTS_A_REQUEST: u32 = 25;
const TIMEOUT: Duration = Duration::from_secs(30);

#[derive(Deserialize)]
struct Event {
    created_at: DateTime<Utc>,
}

pub fn run(testbed: &Testbed) -> Result<()> {
    testbed.copy("template1", DATABASE)?;
    let server = testbed.serve(DATABASE)?;
    let (master, (url, delays)) = (server.master()?, listen()?);
    let webhook = master.post("/webhooks", &json!({"url": url, "types": ["award.given"]}))?;
    let pause = |paused| master.patch(&format!("/webhooks/{}", id_at(&webhook, "/id")?), &json!({"paused": paused}));
    let (awards, events) = (awards(&master)?, EVENTS_A_SECOND * u32::try_from(testbed.options.seconds)?);
    let write = |each: Duration| -> Result<Duration> {
        let start = Instant::now();
        for request in 1..=events / EVENTS_A_REQUEST {
            master.post("/awards", &awards)?;
            thread::sleep((each * request).saturating_sub(start.elapsed()));
        }
        Ok(start.elapsed())
    };
    let receive = || -> Result<Vec<f64>> {
        (0..events).map(|_| delays.recv_timeout(TIMEOUT).context("an event never came")).collect()
    };

    let written_in = write(Duration::from_secs(1) * EVENTS_A_REQUEST / EVENTS_A_SECOND)?;
    let received = receive()?;
    let longest = received.iter().copied().fold(0.0, f64::max);

    pause(true)?;
    write(Duration::ZERO)?;
    let start = Instant::now();
    pause(false)?;
    receive()?;
    let rate = |elapsed: Duration| f64::from(events) / elapsed.as_secs_f64();
    let backlog_rate = rate(start.elapsed());

    println!("\nOne json webhook to a receiver on loopback, with {} events in each row.", grouped(events));
    let steady = [rate(written_in), median(received), longest].map(|figure| format!("{figure:.0}"));
    let backlog = [format!("{backlog_rate:.0}"), String::new(), String::new()];
    let row = |name: &str, figures: [String; 3], met| [vec![name.into()], figures.into(), vec![verdict(met)]].concat();
    let rows = vec![
        row("As they are written", steady, longest <= PROMISED_DELAY_MS),
        row("From a backlog", backlog, backlog_rate >= f64::from(EVENTS_A_SECOND)),
    ];
    print_table(&["Events", "A second", "Median delay, ms", "Longest delay, ms", "Target"], rows);
    Ok(())
}

fn awards(master: &Api) -> Result<Value> {
    master.import(
        "hunters",
        "username,name,power",
        (0..EVENTS_A_REQUEST).map(|n| format!("hunter{n},Hunter {n},50")),
    )?;
    let award = |hunter| Ok(json!({"hunter_id": id_at(hunter, "/id")?, "amount_coppers": 1}));
    let hunters = master.list("/hunters?", usize::MAX)?;
    Ok(json!({"reason": "Luck", "awards": hunters.iter().map(award).collect::<Result<Vec<_>>>()?}))
}

/// Returns its URL, and the milliseconds from each event's writing to its arrival.
fn listen() -> Result<(String, Receiver<f64>)> {
    let (listener, (arrived, delays)) = (TcpListener::bind("127.0.0.1:0")?, mpsc::channel());
    let url = format!("http://{}/", listener.local_addr()?);
    thread::spawn(move || {
        for socket in listener.incoming().flatten() {
            let arrived = arrived.clone();
            thread::spawn(move || answer_until_closed(&socket, &arrived));
        }
    });
    Ok((url, delays))
}

fn answer_until_closed(mut socket: &TcpStream, arrived: &Sender<f64>) -> Result<()> {
    let mut reader = BufReader::new(socket);
    loop {
        let head = reader.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty());
        let length = head.filter_map(|line| line.strip_prefix("content-length: ")?.parse().ok()).last();
        let mut body = vec![0; length.context("closed")?];
        reader.read_exact(&mut body)?;
        let event: Event = serde_json::from_slice(&body)?;
        arrived.send((Utc::now() - event.created_at).as_seconds_f64() * 1000.0)?;
        socket.write_all(b"HTTP/1.1 204 No Content\r\n\r\n")?;
    }
}
