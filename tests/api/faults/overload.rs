//! More work than the server can do.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::thread;

use crate::support::race::WriteBarrier;
use crate::support::*;

#[track_caller]
fn assert_served_or_shed(reply: &Reply) {
    if !reply.is_ok() {
        reply.expect_problem(503, "unavailable");
        assert!(reply.header("Retry-After").is_some(), "{reply:?}");
    }
}

/// The process's peak memory, which only Linux reports.
pub fn peak_mib(server: &Server) -> Option<u64> {
    cfg!(target_os = "linux").then(|| {
        let status = std::fs::read_to_string(format!("/proc/{}/status", server.pid())).unwrap();
        let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap();
        peak.trim().trim_end_matches(" kB").parse::<u64>().unwrap() / 1024
    })
}

#[test]
fn a_hundred_logins_at_once_stay_under_200_mib_and_starve_nobody() {
    let guild = TestGuild::new();
    let hunters = [(); 20].map(|()| guild.hunter_with(json!({"password": MASTER_PASSWORD})));
    let answered = AtomicUsize::new(0);

    let (logins, reads) = both(
        || {
            at_once(hunters.iter().cycle().take(100), |hunter| {
                let reply = guild.anonymous().login(&hunter.username, MASTER_PASSWORD);
                answered.fetch_add(1, Relaxed);
                reply
            })
        },
        || {
            // Reads that queued behind the logins would come back only when those are done.
            eventually("the logins have begun", || answered.load(Relaxed) > 0);
            (0..10_000)
                .take_while(|_| answered.load(Relaxed) < 100)
                .filter(|_| hunters[0].get("/quests").is_ok())
                .count()
        },
    );

    logins.iter().for_each(assert_served_or_shed);
    let served = logins.iter().filter(|reply| reply.is_ok()).count();
    println!("{served} logins and {reads} reads were served");
    assert!(served > 0 && reads >= 3, "{served} logins and {reads} reads were served");
    if let Some(peak_mib) = peak_mib(&guild.server) {
        println!("the server's memory peaked at {peak_mib} MiB");
        assert!(peak_mib < 200, "the server's memory peaked at {peak_mib} MiB");
    }
}

#[test]
fn work_that_cannot_be_done_is_shed_and_never_done_later() {
    let guild = TestGuild::new();
    let aria = guild.hunter(50);
    WriteBarrier::install(&guild.database);

    // No write gets through for as long as the barrier is closed, so each of these must be answered without it.
    let replies = thread::scope(|scope| {
        let _gate = WriteBarrier::close(&guild.database);
        let flood = scope.spawn(|| at_once(0..200, |_| guild.master.post(&aria.at("adjustments"), adjustment(1))));
        guild.anonymous().get("//healthz").expect_ok();
        flood.join().unwrap()
    });

    for reply in &replies {
        assert_eq!(reply.status, 503, "{reply:?}");
        assert_served_or_shed(reply);
    }
    eventually("the server works again", || guild.adjust(&aria, 1000).is_ok());
    // Only a request that was already inside the database when its time ran out may still commit.
    assert!((1000..=1004).contains(&aria.purse()), "a queue of refused credits was paid: {}", aria.purse());
    guild.assert_balanced();
}
