//! A database that is far away, rations connections or time, or demands TLS.

use std::thread;
use std::time::Duration;

use super::{OTHER_CONNECTIONS, backup};
use crate::support::proxy::Proxy;
use crate::support::race::WriteBarrier;
use crate::support::*;

/// The URL of a new role that owns the database.
fn limited_role(database: &Database, connections: u8) -> String {
    let name = &database.name;
    database.connect().execute(&format!(
        "CREATE ROLE {name} LOGIN PASSWORD 'secret' CONNECTION LIMIT {connections}; ALTER DATABASE {name} OWNER TO {name}"
    ));
    format!("postgres://{name}:secret@127.0.0.1:{}/{name}", database.port())
}

#[test]
fn a_role_with_ten_connections_has_room_for_a_backup_under_any_load() {
    let database = Database::empty();
    let url = limited_role(&database, 10);
    let server = Server::start(Settings::default().env("GUILDHALL_POOL_SIZE", "16").database(&url));
    let guild = Guild::first_of(&server);

    at_once(0..64, |_| guild.quest(Rank::C));

    let held = database.connect().texts(OTHER_CONNECTIONS).len();
    assert!(held <= 8, "the server holds {held} connections");
    run(&mut backup(&url), "").expect_ok();
    assert!(server.stderr().contains("the database allows 10 connections"));
}

#[test]
fn the_log_says_why_a_connection_cannot_be_opened() {
    let database = Database::empty();
    let server = Server::start(Settings::default().database(&limited_role(&database, 20)));
    let mut connection = database.connect();

    connection.execute(&format!("ALTER ROLE {} NOLOGIN", database.name));
    connection.execute(&format!("SELECT pg_terminate_backend(pid) FROM ({OTHER_CONNECTIONS}) others"));

    let says_why = |line: &str| line.contains("cannot open a connection") && line.contains("not permitted to log in");
    eventually("the cause is logged", || server.stderr().lines().any(says_why));
}

#[test]
fn a_server_starts_and_answers_with_its_database_300_ms_away() {
    let guild = TestGuild::new();
    let proxy = Proxy::to(&guild.database);
    proxy.delay(Duration::from_millis(150));

    let distant = Server::start(Settings::default().database(&proxy.url));

    eventually("it answers", || guild.master.via(&distant).get("/guild").is_ok());
}

#[test]
fn a_backup_outlasts_the_databases_time_limits() {
    let guild = TestGuild::new();
    guild.server.terminate();
    let (mut locker, mut session) = (guild.database.connect(), guild.database.connect());
    // The second came with PostgreSQL 17.
    for limit in
        session.texts("SELECT name FROM pg_settings WHERE name IN ('statement_timeout', 'transaction_timeout')")
    {
        session.execute(&format!("ALTER DATABASE {} SET {limit} = '1s'", guild.database.name));
    }

    locker.execute("BEGIN; LOCK ledger");
    thread::scope(|scope| {
        let backup = scope.spawn(|| run(&mut backup(&guild.database.url()), ""));
        let overdue =
            format!("{OTHER_CONNECTIONS} AND wait_event_type = 'Lock' AND query_start < now() - interval '1.2s'");
        eventually("the backup is past both limits", || backup.is_finished() || !session.texts(&overdue).is_empty());
        locker.execute("COMMIT");
        backup.join().unwrap().expect_ok();
    });
}

#[cfg(not(feature = "tls"))]
#[test]
fn whatever_asks_for_tls_is_told_of_the_feature() {
    let node = super::Node::new();
    let rules = "hostnossl template1 all 127.0.0.1/32 reject\nhost all all 127.0.0.1/32 trust\n";
    std::fs::write(node.data.join("pg_hba.conf"), rules).unwrap();
    let _running = node.start();
    let url = node.url();
    let hints = |url: &str, variables: &[(&str, &str)]| {
        run(backup(url).envs(variables.iter().copied()), "").expect_failure().contains("--features tls")
    };

    assert!(hints(&url, &[("PGSSLMODE", "require")]));
    assert!(hints(&url, &[("PGCHANNELBINDING", "require")]));
    assert!(hints(&format!("{url}?channel_binding=require"), &[]));
    assert!(hints(&format!("{url}?dbname=template1"), &[]));
    assert!(!hints(&format!("{url}?dbname=missing"), &[]));
}

#[test]
fn a_stopping_server_that_has_to_cut_requests_off_says_so_and_fails() {
    let guild = TestGuild::with(Settings::default().args(&["--shutdown-timeout", "2"]));
    WriteBarrier::install(&guild.database);
    let import = guild.master.request("POST", "/imports/hunters").body("text/csv", "username,name,power\nwren,Wren,50");

    thread::scope(|scope| {
        let mut barrier = WriteBarrier::close(&guild.database);
        scope.spawn(|| assert!(import.try_send().is_err()));
        eventually("the import is under way", || barrier.waiting() > 0);
        assert!(!guild.server.terminate().success());
    });

    assert!(guild.server.stderr().contains("were cut off"), "{}", guild.server.stderr());
}
