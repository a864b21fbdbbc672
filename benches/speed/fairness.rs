//! What a careless client of guild A costs guild B, on the same server.

mod clients;

use std::io::Write;
use std::net::TcpStream;
use std::thread::{self, sleep};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow};
use diesel::connection::SimpleConnection;
use nix::sys::socket::{setsockopt, sockopt::Linger};
use serde_json::json;

use self::clients::{LONGEST, Timing, request, send, status, time, time_for, under_load};
use crate::api::{Api, MASTER_PASSWORD, id_at};
use crate::load;
use crate::report::{print_table, verdict};
use crate::server::{OPERATOR_KEY, Server, peak_mib, unsent_mib};
use crate::testbed::Testbed;

const SEEDED: &str = "fairness_seed";
const DATABASE: &str = "fairness";
const HUNTERS: usize = 20_000;
const JSON: &str = "application/json";

/// The API writes events one request at a time.
const LONG_FEED: &str = "
    INSERT INTO events (guild_id, created_at, audience, name, data)
    SELECT 1, now(), 0, 'quest.created', json_build_object('title', repeat('Rats ', 60)) FROM generate_series(1, 30000)";

/// Each of A's hunters holds a quest, and all are due.
const ALL_FALL_DUE: &str = "
    UPDATE quests SET state = 'taken', hunter_id = holder.id, taker_id = holder.id, taker_kind = 'hunter',
        taker_name = holder.name, taken_at = now(), due_at = now()
    FROM (SELECT id, name, row_number() OVER () AS n FROM users WHERE guild_id = 1 AND role = 'hunter') holder
    JOIN (SELECT id, row_number() OVER () AS n FROM quests WHERE guild_id = 1) held USING (n)
    WHERE quests.guild_id = 1 AND quests.id = held.id";

/// The load, what was watched, what it did, and the verdict.
type Row = Vec<String>;

fn row(load: &str, watched: &str, seen: String, is_met: bool) -> Row {
    vec![load.into(), watched.into(), seen, verdict(is_met)]
}

fn unaffected(load: &str, watched: &str, at_rest: &Timing, Timing { median, errors }: &Timing) -> Row {
    let seen = format!("{median:.1} ms, {errors} errors; {:.1} ms at rest", at_rest.median);
    row(load, watched, seen, *errors == 0 && *median <= (at_rest.median * 10.0).max(100.0))
}

fn bearer(client: &Api) -> String {
    format!("Authorization: Bearer {}\r\n", client.token)
}

fn login(address: &str, username: &str) -> Vec<u8> {
    let body = json!({"username": username, "password": MASTER_PASSWORD}).to_string();
    request("POST /api/v1/auth/login", &format!("X-Forwarded-For: {address}\r\n"), JSON, &body)
}

fn roster(count: usize, power: u8) -> impl Iterator<Item = String> {
    (0..count).map(move |n| format!("hunter{n},Hunter {n},{power}"))
}

fn fill(server: &Server) -> Result<()> {
    let master = json!({"username": "guildmaster", "password": MASTER_PASSWORD});
    Api::anonymous(server.address)
        .with_token(OPERATOR_KEY)
        .post("/guilds", &json!({"slug": "b", "name": "B", "master": master}))?;
    for (guild, hunters, quests) in
        [(server.master()?, HUNTERS, 30_000), (Api::as_master_of(server.address, "b")?, 2, 20)]
    {
        guild.import("hunters", "username,name,power", roster(hunters, 50))?;
        guild.import(
            "quests",
            "title,type,target,power",
            (0..quests).map(|n| format!("Rats {n},subjugation,Rats,40")),
        )?;
    }
    Ok(())
}

/// A fresh server, so that no load inherits another's queues or memory.
struct Fixture {
    server: Server,
    a: Api,
    b: Api,
    /// The first of A's.
    hunters: Vec<i64>,
    read_of_b: Vec<u8>,
    at_rest: Timing,
}

impl Fixture {
    fn open(testbed: &Testbed) -> Result<Self> {
        let server = testbed.serve(DATABASE)?;
        let (a, b) = (server.master()?, Api::as_master_of(server.address, "b")?);
        let hunters = a.list("/hunters?", 12)?.iter().map(|hunter| id_at(hunter, "/id")).collect::<Result<_>>()?;
        let read_of_b = load::get(&b.token, "/quests");
        let [at_rest] = time_for(Duration::from_millis(400), server.address, [&read_of_b]);
        Ok(Self { server, a, b, hunters, read_of_b, at_rest })
    }

    fn hunter(&self, index: usize) -> i64 {
        self.hunters.get(index % self.hunters.len()).copied().unwrap_or_default()
    }
}

pub fn run(testbed: &Testbed) -> Result<()> {
    testbed.seed(SEEDED, || {
        fill(&testbed.serve(SEEDED)?)?;
        testbed.execute(SEEDED, LONG_FEED)?;
        testbed.vacuum(SEEDED)
    })?;
    testbed.copy(SEEDED, DATABASE)?;
    let trickled = Fixture::open(testbed)?;
    let rows = thread::scope(|scope| {
        // It mostly waits, so the others run meanwhile.
        let uploads = scope.spawn(|| slow_uploads(&trickled));
        let mut rows = Vec::new();
        for load in [locked_purse, searches, guesses, resets, stalled_streams, large_import, overdue_quests] {
            rows.extend(load(testbed, &Fixture::open(testbed)?)?);
        }
        rows.extend(uploads.join().map_err(|_| anyhow!("the uploads panicked"))??);
        anyhow::Ok(rows)
    })?;
    println!("\nMedians. Unaffected is: no error, and within 100 ms or ten times the median at rest.");
    print_table(&["Load", "Watched", "Seen", "Target"], rows);
    Ok(())
}

fn locked_purse(testbed: &Testbed, fixture: &Fixture) -> Result<Vec<Row>> {
    let (load, address, hunter) = ("24 clients credit a locked purse of A", fixture.server.address, fixture.hunter(0));
    let mut locker = testbed.connect(DATABASE)?;
    locker.batch_execute(&format!("BEGIN; SELECT FROM purses WHERE hunter_id = {hunter} FOR UPDATE"))?;
    let body = r#"{"amount_coppers": 1, "reason": "A tip"}"#;
    let credit = load::post(&fixture.a.token, &format!("/hunters/{hunter}/adjustments"), body);
    let ready = request("GET /readyz", "", JSON, "");
    let ([read, ready], _) =
        under_load(address, 24, |_| credit.clone(), || Ok(time(address, [&fixture.read_of_b, &ready])))?;
    Ok(vec![
        unaffected(load, "B's board", &fixture.at_rest, &read),
        unaffected(load, "`/readyz`", &fixture.at_rest, &ready),
    ])
}

fn large_import(testbed: &Testbed, fixture: &Fixture) -> Result<Vec<Row>> {
    let address = fixture.server.address;
    let edit = |n: usize| {
        let body = json!({"power": 51 + n % 9}).to_string();
        request(&format!("PATCH /api/v1/hunters/{}", fixture.hunter(n)), &bearer(&fixture.a), JSON, &body)
    };
    // Held at its last write, so that it lasts as long on any machine.
    let mut locker = testbed.connect(DATABASE)?;
    locker.batch_execute(&format!(
        "BEGIN; SELECT FROM users WHERE guild_id = 1 AND username = 'hunter{}' FOR UPDATE",
        HUNTERS - 1
    ))?;
    let ([read], _) = thread::scope(|scope| {
        let import = scope.spawn(|| fixture.a.import("hunters", "username,name,power", roster(HUNTERS, 60)));
        sleep(Duration::from_millis(500));
        let measured = under_load(address, 12, edit, || Ok(time(address, [&fixture.read_of_b])));
        drop(locker);
        import.join().map_err(|_| anyhow!("the import panicked"))?.and(measured)
    })?;
    Ok(vec![unaffected("A imports 20,000 hunters, and 12 clients edit them", "B's board", &fixture.at_rest, &read)])
}

fn searches(_: &Testbed, fixture: &Fixture) -> Result<Vec<Row>> {
    let (address, mut rows) = (fixture.server.address, Vec::new());
    let search = load::get(&fixture.a.as_hunter(fixture.hunter(0))?.token, "/quests?q=zzzz");
    let read_of_a = load::get(&fixture.a.as_hunter(fixture.hunter(1))?.token, "/quests");
    for connections in [64, 600] {
        let load = format!("A hunter searches 30,000 quests on {connections} connections");
        let timed = || Ok(time(address, [&fixture.read_of_b, &read_of_a]));
        let ([of_b, of_a], _) = under_load(address, connections, |_| search.clone(), timed)?;
        rows.push(unaffected(&load, "B's board", &fixture.at_rest, &of_b));
        rows.push(unaffected(&load, "Another hunter's", &fixture.at_rest, &of_a));
    }
    Ok(rows)
}

fn guesses(_: &Testbed, fixture: &Fixture) -> Result<Vec<Row>> {
    let (load, address) = ("One address tries usernames on 190 connections", fixture.server.address);
    let honest = login("203.0.113.1", "guildmaster");
    let [at_rest] = time_for(Duration::from_millis(400), address, [&honest]);
    let guess = |n| login(&format!("2001:db8::{:x}", n % 0xffff), &format!("nobody{n}"));
    let ([timed], refused) =
        under_load(address, 190, guess, || Ok(time_for(Duration::from_secs(8), address, [&honest])))?;
    Ok(vec![
        unaffected(load, "Another's login", &at_rest, &timed),
        row(load, "Its own", format!("{refused} got 429"), refused > 0),
    ])
}

fn resets(_: &Testbed, fixture: &Fixture) -> Result<Vec<Row>> {
    for _ in 0..30 {
        let socket = send(fixture.server.address, &login("203.0.113.2", "guildmaster"))?;
        sleep(Duration::from_millis(4));
        setsockopt(&socket, Linger, &nix::libc::linger { l_onoff: 1, l_linger: 0 })?;
    }
    fixture.server.master()?;
    let peak = peak_mib(fixture.server.pid()).unwrap_or(f64::NAN);
    Ok(vec![row("30 clients reset their login", "Peak memory", format!("{peak:.0} MiB"), peak < 100.0)])
}

fn stalled_streams(_: &Testbed, fixture: &Fixture) -> Result<Vec<Row>> {
    let (load, address) = ("200 streams resume a long feed and never read", fixture.server.address);
    let first = fixture.a.get("/events?limit=1")?;
    let cursor = first.pointer("/items/0/cursor").and_then(|cursor| cursor.as_str()).context("no event")?;
    let resume =
        request("GET /api/v1/events/stream", &format!("{}Last-Event-ID: {cursor}\r\n", bearer(&fixture.a)), JSON, "");
    let start = Instant::now();
    let _streams: Vec<TcpStream> = (0..200).map(|_| send(address, &resume)).collect::<Result<_>>()?;
    let [read] = time(address, [&fixture.read_of_b]);
    let mut buffers = 0_f64;
    let dropped = wait_until(start, || {
        buffers = buffers.max(unsent_mib(address.port()).unwrap_or(f64::NAN));
        Ok(Api::anonymous(address).with_token(OPERATOR_KEY).metrics()?.contains("event_streams 0\n"))
    })?;
    let peak = peak_mib(fixture.server.pid()).unwrap_or(f64::NAN);
    Ok(vec![
        unaffected(load, "B's board", &fixture.at_rest, &read),
        row(load, "Peak memory, socket buffers", format!("{peak:.0} MiB, {buffers:.0} MiB"), peak + buffers < 150.0),
        took(load, "All are dropped", dropped, 15.0),
    ])
}

fn slow_uploads(fixture: &Fixture) -> Result<Vec<Row>> {
    let (load, address, start) = ("Four uploads of A send a byte every 5 s", fixture.server.address, Instant::now());
    let whole = request("POST /api/v1/imports/hunters", &bearer(&fixture.a), "text/csv", &"u".repeat(100));
    let mut slow: Vec<_> = (0..4).map(|_| send(address, whole.split_at(whole.len() - 99).0)).collect::<Result<_>>()?;
    let import =
        request("POST /api/v1/imports/hunters", &bearer(&fixture.b), "text/csv", "username,name,power\nwren,Wren,50");
    sleep(Duration::from_millis(200));
    let [imported] = time_for(Duration::ZERO, address, [&import]);
    let mut is_refused = false;
    while !is_refused && start.elapsed() < LONGEST {
        slow.iter_mut().for_each(|socket| drop(socket.write_all(b"u")));
        let socket = slow.first_mut().context("no upload")?;
        socket.set_read_timeout(Some(Duration::from_secs(5)))?;
        is_refused = status(socket).is_ok_and(|status| status == 408);
    }
    let seen = format!("{:.0} ms, {} errors", imported.median, imported.errors);
    Ok(vec![
        row(load, "B's import", seen, imported.errors == 0 && imported.median < 1000.0),
        took(load, "They get 408", is_refused.then(|| start.elapsed()), 35.0),
    ])
}

fn overdue_quests(testbed: &Testbed, fixture: &Fixture) -> Result<Vec<Row>> {
    let (load, solo) = ("20,000 of A's quests fall due together", json!({"mode": "solo"}));
    let hunter = fixture.b.as_hunter(id_at(&fixture.b.get("/hunters")?, "/items/0/id")?)?;
    let objective = json!({"type": "subjugation", "name": "Rats", "power": 40});
    let timed =
        fixture.b.post("/quests", &json!({"title": "Rats", "objective": objective, "time_limit_seconds": 1}))?;
    let path = format!("/quests/{}", id_at(&timed, "/id")?);
    let last = id_at(&fixture.a.get(&format!("/hunters?q=Hunter%20{}", HUNTERS - 1))?, "/items/0/id")?;
    let last = fixture.a.as_hunter(last)?;

    testbed.execute(DATABASE, ALL_FALL_DUE)?;
    hunter.post(&format!("{path}/take"), &solo)?;
    let due = Instant::now() + Duration::from_secs(1);
    let next = id_at(&fixture.a.get("/quests")?, "/items/0/id")?;
    let is_free = last.post(&format!("/quests/{next}/take"), &solo).is_ok();
    let expired = wait_until(due, || Ok(fixture.b.get(&path)?.get("state") == Some(&json!("available"))))?;
    Ok(vec![
        took(load, "B's is back, after its time", expired, 2.0),
        row(load, "A's last holder takes another", if is_free { "at once" } else { "refused" }.into(), is_free),
    ])
}

/// How long after `start` the condition held, if it did in time.
fn wait_until(start: Instant, mut condition: impl FnMut() -> Result<bool>) -> Result<Option<Duration>> {
    while start.elapsed() < LONGEST {
        if condition()? {
            return Ok(Some(start.elapsed()));
        }
        sleep(Duration::from_millis(100));
    }
    Ok(None)
}

fn took(load: &str, watched: &str, time: Option<Duration>, target_seconds: f64) -> Row {
    let seen = time.map_or(format!("not in {LONGEST:?}"), |time| format!("{:.1} s", time.as_secs_f64()));
    row(load, watched, seen, time.is_some_and(|time| time.as_secs_f64() <= target_seconds))
}
