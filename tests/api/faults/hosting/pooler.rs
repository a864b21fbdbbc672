//! Behind PgBouncer. Without it these tests fail where `CI` is set, and are skipped elsewhere.

use std::fs;

use nix::sys::signal::Signal;

use super::{Daemon, account, backup, free_port};
use crate::support::race::WriteBarrier;
use crate::support::*;

/// A running PgBouncer and its URL, or `None` if the test is skipped.
fn pgbouncer(database: &Database, settings: &str) -> Option<(Daemon, String)> {
    let program = optional_program("pgbouncer")?;
    let (name, direct, port, file) = (&database.name, database.url(), free_port(), scratch_dir().join("pgbouncer.ini"));
    let (_, password) = direct.split_once('@').and_then(|(user, _)| user.rsplit_once(':')).unwrap();
    let target = format!("{name} = host=127.0.0.1 port={} user=postgres password={password}", database.port());
    let listening = format!("listen_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\nauth_type = any");
    fs::write(&file, format!("[databases]\n{target}\n[pgbouncer]\n{listening}\n{settings}\n")).unwrap();
    let url = format!("postgres://postgres@127.0.0.1:{port}/{name}");
    // Not SIGQUIT: a shell's background job ignores that, and PgBouncer would inherit the setting.
    Some((Daemon::start(account().command(program).arg(file), &url, Signal::SIGKILL), url))
}

#[test]
fn a_pooler_that_shares_connections_is_refused_with_advice_and_left_unchanged() {
    let database = Database::migrated();
    for settings in [
        "pool_mode = transaction\ndefault_pool_size = 1",
        "pool_mode = transaction",
        "pool_mode = transaction\nserver_round_robin = 1",
        "pool_mode = statement",
    ] {
        let Some((_running, url)) = pgbouncer(&database, settings) else { return };
        if settings.contains("round_robin") {
            // Opens several server connections for it to rotate through.
            at_once(0..3, |_| SqlConnection::open(&url).execute("SELECT pg_sleep(0.1)"));
        }
        let mut serve = guildhall();
        serve.args(["serve", "--bind", "127.0.0.1:0", "--database-url", &url]);

        for command in [&mut serve, &mut backup(&url)] {
            let message = run(command, "").expect_failure();
            assert!(message.contains("pooler") && message.contains("pool_mode = session"), "{settings}: {message}");
        }

        let traces = "SELECT FROM pg_prepared_statements UNION ALL
            SELECT FROM pg_settings WHERE source = 'session' AND name NOT IN ('TimeZone', 'client_encoding')";
        SqlConnection::open(&url).execute(&format!("DO $$ BEGIN ASSERT NOT EXISTS ({traces}); END $$"));
    }
}

#[test]
fn a_pooler_in_session_mode_serves_with_lock_timeouts() {
    let database = Database::empty();
    let Some((_running, url)) = pgbouncer(&database, "pool_mode = session") else { return };
    let server = Server::start(Settings::default().database(&url));
    let guild = Guild::first_of(&server);
    let aria = guild.hunter(50);

    at_once(0..16, |_| guild.adjust(&aria, 1).expect_ok());
    run(&mut backup(&url), "").expect_ok();
    let mut connection = database.connect();
    connection.execute("BEGIN; SELECT FROM purses FOR UPDATE");
    guild.adjust(&aria, 1).expect_problem(503, "unavailable");

    let mut barrier = WriteBarrier::close(&database);
    eventually("the wait for the lock has been ended", || barrier.waiting() == 0);
    assert_eq!(aria.purse(), 16);
}
