//! Processes die under load, and clients send each request until it is answered.

use std::fs;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;

use crate::postgres::Cluster;
use crate::support::race::count_events;
use crate::support::*;

const CRASHES: usize = 3;

#[derive(Default)]
struct Load {
    acknowledged: AtomicUsize,
    retries: AtomicUsize,
    keys: AtomicUsize,
    stop: AtomicBool,
}

impl Load {
    /// Every request here is a valid one, so a refusal means that an earlier write was lost or this one ran twice.
    fn send_until_answered(&self, client: &Client, path: &str, body: &Value) -> Value {
        let request =
            client.request("POST", path).json(body).header("Idempotency-Key", self.keys.fetch_add(1, Relaxed));
        let reply = wait_for("the request is answered", || {
            let reply = request.try_send().ok().filter(|it| it.status != 503 && it.code() != "idempotency_key_in_use");
            (if reply.is_some() { &self.acknowledged } else { &self.retries }).fetch_add(1, Relaxed);
            reply
        });
        reply.expect_ok()
    }

    /// Posts, takes and submits quests and collects tips until told to stop; gives the quests' ids.
    fn play(&self, master: &Client, hunter: &Hunter) -> Vec<i64> {
        let mut completed = Vec::new();
        while !self.stop.load(Relaxed) {
            let quest = id(&self.send_until_answered(master, "/quests", &Rank::C.quest()));
            self.send_until_answered(hunter, &format!("/quests/{quest}/take"), &json!({"mode": "solo"}));
            self.send_until_answered(hunter, &format!("/quests/{quest}/submit"), &json!({}));
            self.send_until_answered(master, &hunter.at("adjustments"), &adjustment(1));
            completed.push(quest);
        }
        completed
    }

    fn await_progress(&self) {
        let goal = self.acknowledged.load(Relaxed) + 60;
        eventually("more writes are acknowledged", || self.acknowledged.load(Relaxed) >= goal);
    }
}

/// Stops the load even when the test fails, which would otherwise wait for it for ever.
struct StopOnDrop<'a>(&'a Load);

impl Drop for StopOnDrop<'_> {
    fn drop(&mut self) {
        self.0.stop.store(true, Relaxed);
    }
}

fn assert_nothing_lost_or_doubled(guild: &Guild, mut crash: impl FnMut()) {
    let (hunters, load) = ([50; 6].map(|power| guild.hunter(power)), Load::default());

    let (completed, ()) = both(
        || at_once(&hunters, |hunter| load.play(&guild.master, hunter)),
        || {
            let _stop = StopOnDrop(&load);
            for _ in 0..CRASHES {
                load.await_progress();
                crash();
            }
            load.await_progress();
        },
    );

    assert!(load.retries.load(Relaxed) >= CRASHES, "the crashes disturbed nobody");
    for (hunter, quests) in hunters.iter().zip(&completed) {
        assert_eq!(ids(&hunter.list("/hunters/me/quests?state=completed")), *quests);
        assert_eq!(hunter.purse(), 51 * i64::try_from(quests.len()).unwrap());
    }
    let rounds = completed.concat().len();
    assert_eq!(guild.master.list("/quests?state=any").len(), rounds);
    for event in ["quest.created", "quest.taken", "quest.completed", "money.adjusted"] {
        assert_eq!(count_events(&guild.master, event), rounds, "{event}");
    }
    guild.assert_balanced();
}

#[test]
fn killing_the_server_under_load_loses_no_acknowledged_write_and_doubles_none() {
    let guild = TestGuild::new();

    assert_nothing_lost_or_doubled(&guild, || guild.server.restart());
}

#[test]
fn killing_a_server_that_runs_its_own_postgresql_loses_no_acknowledged_write_and_doubles_none() {
    let server = Server::start(Settings::default());

    assert_nothing_lost_or_doubled(&Guild::first_of(&server), || server.restart());
}

#[test]
fn an_immediate_stop_of_postgresql_under_load_loses_no_acknowledged_write_and_doubles_none() {
    let folder = scratch_dir();
    let mut cluster = Some(Cluster::start(&folder).unwrap());
    let url = cluster.as_ref().unwrap().url();
    let server = Server::start(Settings::default().database(&url));

    assert_nothing_lost_or_doubled(&Guild::first_of(&server), || {
        let pid_file =
            SqlConnection::open(&url).texts("SELECT current_setting('data_directory') || '/postmaster.pid'").remove(0);
        let postmaster = fs::read_to_string(&pid_file).unwrap().lines().next().unwrap().parse().unwrap();
        // No checkpoint, and clients are not told: the next start has to recover from the log.
        kill(Pid::from_raw(postmaster), Signal::SIGQUIT).unwrap();
        eventually("PostgreSQL is gone", || !fs::exists(&pid_file).unwrap());
        drop(cluster.take());
        cluster = Some(Cluster::start(&folder).unwrap());
    });
}
