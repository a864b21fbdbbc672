//! What the operator is told, and what is no reason to give up on the database.

use std::thread;
use std::time::Duration;

use super::OTHER_CONNECTIONS;
use crate::support::proxy::Proxy;
use crate::support::race::WriteBarrier;
use crate::support::*;

/// PostgreSQL's own error for a full disk, for every change and every new table.
const FILL_THE_DISK: &str = "
    CREATE FUNCTION no_row() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE disk_full; END';
    CREATE TRIGGER disk BEFORE INSERT ON event_outbox EXECUTE FUNCTION no_row();
    CREATE SEQUENCE trials;
    CREATE FUNCTION no_table() RETURNS event_trigger LANGUAGE plpgsql AS $$
        BEGIN PERFORM nextval('trials'); RAISE disk_full; END $$;
    CREATE EVENT TRIGGER disk ON ddl_command_start WHEN TAG IN ('CREATE TABLE AS') EXECUTE FUNCTION no_table()";

fn is_up(guild: &TestGuild) -> bool {
    guild.anonymous().with_token(OPERATOR_KEY).get("//metrics").text().contains("guildhall_database_up 1\n")
}

#[test]
fn a_full_disk_is_not_ready_until_there_is_room_and_costs_no_connection() {
    let guild = TestGuild::new();
    let mut connection = guild.database.connect();
    connection.execute(FILL_THE_DISK);
    let connections = connection.texts(OTHER_CONNECTIONS);

    for _ in 0..20 {
        guild.master.post("/quests", Rank::C.quest()).expect_problem(503, "unavailable");
    }

    eventually("the server tries a write of its own", || connection.texts("SELECT is_called FROM trials") == ["true"]);
    guild.anonymous().get("//readyz").expect_problem(503, "unavailable");
    assert!(!is_up(&guild));
    guild.master.read("/quests");
    let now = connection.texts(OTHER_CONNECTIONS);
    assert!(connections.iter().all(|process| now.contains(process)), "{connections:?} became {now:?}");
    assert_eq!(guild.server.stderr().matches("the database refuses writes").count(), 1);

    connection.execute("DROP FUNCTION no_row, no_table CASCADE");
    eventually("it is ready again, with no write from outside", || guild.anonymous().get("//readyz").is_ok());
    assert!(is_up(&guild));
    guild.quest(Rank::C);
}

#[test]
fn a_read_only_database_is_not_ready_until_new_sessions_may_write() {
    let guild = TestGuild::new();
    let mut connection = guild.database.connect();
    let alter = format!("ALTER DATABASE {} SET default_transaction_read_only", guild.database.name);
    connection.execute(&format!("{alter} = on"));
    connection.execute(&format!("SELECT pg_terminate_backend(pid, 60000) FROM ({OTHER_CONNECTIONS}) others"));

    eventually("it is not ready", || {
        guild.master.post("/quests", Rank::C.quest()).expect_problem(503, "unavailable");
        guild.server.stderr().contains("read-only") && guild.anonymous().get("//readyz").status == 503
    });

    connection.execute(&format!("{alter} = off"));
    eventually("it writes again", || guild.master.post("/quests", Rank::C.quest()).is_ok());
    eventually("it is ready", || guild.anonymous().get("//readyz").is_ok());
}

#[test]
fn a_heartbeat_that_waits_for_a_lock_is_no_outage() {
    let guild = TestGuild::new();
    let (mut locker, mut session) = (guild.database.connect(), guild.database.connect());
    let connections = session.texts(OTHER_CONNECTIONS);
    let waiting_since = "SELECT query_start FROM pg_stat_activity
        WHERE datname = current_database() AND wait_event_type = 'Lock' AND query LIKE '%edition_transaction%'";

    locker.execute("BEGIN; LOCK revocations");
    let first = wait_for("a heartbeat waits", || session.texts(waiting_since).pop());
    eventually("the next one waits", || session.texts(waiting_since).pop().is_some_and(|next| next != first));
    locker.execute("COMMIT");

    guild.anonymous().get("//readyz").expect_ok();
    let now = session.texts(OTHER_CONNECTIONS);
    assert!(connections.iter().all(|process| now.contains(process)), "{connections:?} became {now:?}");
    assert!(!guild.server.stderr().contains("lost the database"));
}

#[test]
fn an_import_that_outlives_an_outage_is_answered_as_it_ended() {
    let database = Database::migrated();
    let proxy = Proxy::to(&database);
    let server = Server::start(Settings::default().database(&proxy.url));
    let guild = Guild::first_of(&server);
    WriteBarrier::install(&database);
    let import = guild.master.request("POST", "/imports/hunters").body("text/csv", "username,name,power\nwren,Wren,50");

    let reply = thread::scope(|scope| {
        let mut barrier = WriteBarrier::close(&database);
        let import = scope.spawn(|| import.send());
        eventually("the import is under way", || barrier.waiting() > 0);
        proxy.delay(TIMEOUT);
        eventually("the server gives the database up", || server.stderr().contains("lost the database"));
        proxy.delay(Duration::ZERO);
        drop(barrier);
        import.join().unwrap()
    });

    assert_eq!(reply.expect_ok()["created"], 1);
}

#[test]
fn a_connection_that_was_closed_while_idle_costs_no_request() {
    let guild = TestGuild::new();
    let mut connection = guild.database.connect();
    // Background jobs keep using the latest connections, so those further down lie idle.
    let idle = "AND state = 'idle' AND state_change < now() - interval '1 second'";
    at_once(0..16, |_| guild.master.read("/ledger/audit"));
    eventually("a connection lies idle", || !connection.texts(&format!("{OTHER_CONNECTIONS} {idle}")).is_empty());

    connection.execute(&format!("SELECT pg_terminate_backend(pid, 60000) FROM ({OTHER_CONNECTIONS} {idle}) idle"));

    at_once(0..16, |_| guild.master.read("/ledger/audit"));
}
