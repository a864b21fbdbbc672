//! A primary with a synchronous standby, and a URL that names both.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::thread;
use std::time::Instant;

use super::Node;
use crate::support::*;

#[test]
fn servers_carry_on_after_a_failover_and_nothing_acknowledged_is_lost_or_doubled() {
    let (primary, standby) = (Node::new(), Node::empty());
    let running_primary = primary.start();
    let copy = ["-R", "-c", "fast", "--no-sync", "-d", &primary.url()];
    run(standby.program("pg_basebackup").args(copy), "").expect_ok();
    let _running_standby = standby.start();
    let mut connection = SqlConnection::open(&primary.url());
    connection.execute("ALTER SYSTEM SET synchronous_standby_names = '*'");
    connection.execute("SELECT pg_reload_conf()");
    eventually("the standby is synchronous", || {
        connection.texts("SELECT sync_state FROM pg_stat_replication") == ["sync"]
    });
    let hosts = format!("127.0.0.1:{},127.0.0.1:{}", primary.port, standby.port);
    let url = format!("postgres://postgres@{hosts}/postgres?target_session_attrs=read-write");
    let servers = [(); 2].map(|()| Server::start(Settings::default().database(&url)));
    let guild = Guild::first_of(&servers[0]);
    let (aria, gone) = (guild.hunter(50), guild.hunter(50));
    let mut stream = guild.master.via(&servers[1]).stream();

    let (acknowledged, is_over) = ([0, 0].map(AtomicUsize::new), AtomicBool::new(false));
    // Each credit is sent until it is acknowledged, and never again, so one that was lost stays lost.
    let credit_until_over = |client: usize| {
        let reasons = (0..10_000).take_while(|_| !is_over.load(Relaxed)).map(|n| format!("credit {client} {n}"));
        let credit = |reason: &String| {
            let master = guild.master.via(&servers[client % 2]).with_header("Idempotency-Key", reason);
            eventually("the credit is acknowledged", || {
                let reply = master.post(&aria.at("adjustments"), json!({"amount_coppers": 1, "reason": reason}));
                assert!(matches!(reply.status, 200 | 201 | 503), "{reply:?}");
                reply.is_ok()
            });
            acknowledged[client % 2].fetch_add(1, Relaxed);
        };
        reasons.inspect(credit).collect::<Vec<_>>()
    };
    let await_credits = || {
        acknowledged.iter().for_each(|count| count.store(0, Relaxed));
        eventually("both servers take credits", || acknowledged.iter().all(|count| count.load(Relaxed) >= 10));
    };

    let mut sent = thread::scope(|scope| {
        let load = scope.spawn(|| at_once(0..4, credit_until_over).concat());
        await_credits();
        drop(running_primary);
        let killed = Instant::now();
        SqlConnection::open(&standby.url()).execute("SELECT pg_promote()");
        await_credits();
        println!("both servers were back {:?} after the kill", killed.elapsed());
        is_over.store(true, Relaxed);
        load.join().unwrap()
    });

    let ledger = guild.master.list(&aria.at("ledger"));
    let mut kept: Vec<_> = ledger.iter().map(|entry| text(&entry["memo"]).to_owned()).collect();
    sent.sort();
    kept.sort();
    assert_eq!(kept, sent);
    guild.assert_balanced();
    gone.post_empty("/auth/logout").expect_ok();
    eventually("the other server hears of a logout", || gone.via(&servers[1]).get("/guild").status == 401);
    guild.quest(Rank::C);
    let heard = stream.until("quest.created");
    assert_eq!(heard.iter().filter(|event| event["type"] == "money.adjusted").count(), sent.len());
}
