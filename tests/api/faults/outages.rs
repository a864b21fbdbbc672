//! The database goes away and comes back; the server is told to stop.

use std::net::TcpStream;
use std::thread;
use std::time::{Duration, Instant};

use nix::sys::signal::Signal;

use crate::support::proxy::{Link, Proxy};
use crate::support::race::WriteBarrier;
use crate::support::*;

/// The promise is five seconds; the rest allows for a machine that is busy with other tests.
const ANSWER_WITHIN: Duration = Duration::from_secs(10);

struct Fixture {
    guild: Guild,
    server: Server,
    proxy: Proxy,
    database: Database,
}

impl Fixture {
    fn new() -> Self {
        let database = Database::migrated();
        let proxy = Proxy::to(&database);
        let server = Server::start(Settings::default().database(&proxy.url));
        Self { guild: Guild::first_of(&server), server, proxy, database }
    }
}

fn survives(outage: Link) {
    let Fixture { guild, server, proxy, .. } = &Fixture::new();
    let aria = guild.hunter(50);
    let mut stream = guild.master.stream();
    let credit =
        guild.master.request("POST", &aria.at("adjustments")).json(&adjustment(7)).header("Idempotency-Key", "k");
    let login = json!({"username": "guildmaster", "password": MASTER_PASSWORD});
    let requests = [
        credit,
        aria.request("GET", "/quests"),
        guild.master.request("GET", "/events"),
        guild.master.request("GET", "/ledger/audit"),
        guild.master.request("GET", "/exports/ledger.csv"),
        server.anonymous().request("POST", "/auth/login").json(&login),
        server.anonymous().request("GET", "//readyz"),
    ];

    proxy.set(outage);

    // More requests than the pool has connections, twice: first on the old connections, then with none to be had.
    for _ in 0..2 {
        let start = Instant::now();
        for reply in at_once(requests.iter().cycle().take(18), Request::send) {
            reply.expect_problem(503, "unavailable");
            assert!(reply.header("Retry-After").is_some(), "{reply:?}");
        }
        println!("the slowest 503 took {:?}", start.elapsed());
        assert!(start.elapsed() < ANSWER_WITHIN, "the slowest 503 took {:?}", start.elapsed());
    }
    server.anonymous().get("//healthz").expect_ok();

    proxy.set(Link::Up);

    eventually("every request works again", || at_once(&requests, Request::send).iter().all(Reply::is_ok));
    assert_eq!(wait_for("the purse is read", || aria.get("/hunters/me").json["money_coppers"].as_i64()), 7);
    // The stream may have been ended, for its client to resume; but if it is still open it must still deliver events.
    while stream.next_event().is_some_and(|event| event["type"] != "money.adjusted") {}
    let timed = merged(Rank::C.quest(), json!({"time_limit_seconds": 1}));
    let quest = wait_for("a quest is posted", || guild.master.post("/quests", timed.clone()).json["id"].as_i64());
    eventually("it is taken", || aria.post(&format!("/quests/{quest}/take"), json!({"mode": "solo"})).is_ok());
    eventually("the clock runs again", || aria.get(&format!("/quests/{quest}")).json["state"] == "available");
}

#[test]
fn a_database_that_is_down_gives_503_and_the_server_recovers() {
    survives(Link::Down);
}

#[test]
fn a_database_that_hangs_gives_503_and_the_server_recovers() {
    survives(Link::Hung);
}

#[test]
fn a_transaction_that_the_network_cuts_off_soon_loses_its_locks() {
    let Fixture { guild, proxy, database, .. } = &Fixture::new();
    let aria = guild.hunter(50);
    WriteBarrier::install(database);
    let mut barrier = WriteBarrier::close(database);
    let rename = |name: &str| {
        guild.master.request("PATCH", &format!("/hunters/{}", aria.id)).json(&json!({"name": name})).send()
    };

    thread::scope(|scope| {
        let cut_off = scope.spawn(|| rename("Cut off"));
        eventually("the request is under way", || barrier.waiting() > 0);
        proxy.set(Link::Hung);
        drop(barrier);
        cut_off.join().unwrap().expect_problem(503, "unavailable");
    });
    proxy.set(Link::Up);

    let start = Instant::now();
    eventually("the hunter can be edited again", || rename("Aria").is_ok());
    assert!(start.elapsed() < 3 * ANSWER_WITHIN, "it took {:?}", start.elapsed());
}

#[test]
fn a_server_stops_when_told_to_though_its_database_hangs() {
    let Fixture { guild, server, proxy, .. } = &Fixture::new();
    proxy.set(Link::Hung);
    guild.master.get("/quests").expect_problem(503, "unavailable");

    assert!(server.terminate().success());
}

#[test]
fn a_stopping_server_closes_streams_finishes_what_is_under_way_and_exits_0() {
    let guild = TestGuild::new();
    let aria = guild.hunter(50);
    WriteBarrier::install(&guild.database);
    for signal in [Signal::SIGTERM, Signal::SIGINT] {
        let mut stream = aria.stream();

        let credit = thread::scope(|scope| {
            let mut barrier = WriteBarrier::close(&guild.database);
            let credit = scope.spawn(|| guild.adjust(&aria, 7));
            eventually("the request is under way", || barrier.waiting() > 0);
            guild.server.signal(signal);
            eventually("no new connection is accepted", || TcpStream::connect(guild.server.address()).is_err());
            drop(barrier);
            credit.join().unwrap()
        });

        credit.expect_ok();
        stream.expect_end();
        assert!(guild.server.await_exit().success());
        guild.server.restart();
    }
    assert_eq!(aria.purse(), 14);
}
