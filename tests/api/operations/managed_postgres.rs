//! The PostgreSQL that Guildhall runs itself.

use std::fs;
use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::os::unix::fs::MetadataExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use nix::sys::signal::{Signal, kill, killpg};
use nix::unistd::{Pid, User, geteuid};

use super::{expect_refusal, in_folder, serve_folder, utf8};
use crate::postgres::Cluster;
use crate::support::*;

pub fn postmaster(data_dir: &Path) -> Option<Pid> {
    let pid_file = fs::read_to_string(data_dir.join("postgres/postmaster.pid")).ok()?;
    Some(Pid::from_raw(pid_file.lines().next()?.parse().ok()?))
}

/// Every process of PostgreSQL holds this lock.
fn postgresql_is_gone(data_dir: &Path) -> bool {
    postmaster(data_dir).is_none() && File::open(data_dir.join("postgres.lock")).unwrap().try_lock().is_ok()
}

fn usernames(server: &Server) -> Vec<Value> {
    column(&Guild::first_of(server).master.list("/hunters"), "username")
}

/// A folder, its running server, and the usernames of its hunters.
fn running_guild() -> (PathBuf, Server, Vec<Value>) {
    let data_dir = scratch_dir();
    let server = serve_folder(&data_dir);
    let hunter = Guild::first_of(&server).hunter(50);
    (data_dir, server, vec![json!(hunter.username)])
}

/// A server that leads its own process group, as it does in a terminal.
struct Foreground(Child);

impl Drop for Foreground {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

#[test]
fn ctrl_c_finishes_the_request_under_way_then_stops_postgresql_and_the_data_stays() {
    let (data_dir, first, hunters) = running_guild();
    let token = Guild::first_of(&first).master.token().to_owned();
    assert!(first.terminate().success());
    let mut command = in_folder(&data_dir, &["serve"]);
    let mut server = Foreground(command.process_group(0).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap());
    let mut lines = BufReader::new(server.0.stdout.as_mut().unwrap()).lines().map(Result::unwrap);
    let address = lines.find_map(|line| line.strip_prefix("listening on http://").map(str::to_owned)).unwrap();

    let url = Cluster::join_or_start(&data_dir).unwrap().url();
    let mut blocker = SqlConnection::open(&url);
    blocker.execute("BEGIN; LOCK guilds IN EXCLUSIVE MODE");
    let body = r#"{"name": "Renamed"}"#;
    let mut socket = std::net::TcpStream::connect(&address).unwrap();
    let request = format!(
        "PATCH /api/v1/guild HTTP/1.1\r\nHost: {address}\r\nAuthorization: Bearer {token}\r\nConnection: close\r\n\
         Content-Type: application/json\r\nContent-Length: {}\r\n\r\n{body}",
        body.len()
    );
    std::io::Write::write_all(&mut socket, request.as_bytes()).unwrap();
    eventually("the request waits", || blocker.number("SELECT count(*) FROM pg_locks WHERE NOT granted") > 0);
    killpg(Pid::from_raw(server.0.id().cast_signed()), Signal::SIGINT).unwrap();
    eventually("the server stops listening", || std::net::TcpStream::connect(&address).is_err());
    blocker.execute("COMMIT");

    let mut reply = String::new();
    socket.read_to_string(&mut reply).unwrap();
    assert!(reply.starts_with("HTTP/1.1 200"), "{reply}");
    assert!(server.0.wait().unwrap().success());
    assert!(postgresql_is_gone(&data_dir));
    first.restart();
    assert_eq!(usernames(&first), hunters);
    assert_eq!(Guild::first_of(&first).master.read("/guild")["name"], "Renamed");
}

#[test]
fn a_killed_server_starts_again_at_once_and_leaves_no_postgresql_behind() {
    let (data_dir, server, hunters) = running_guild();
    server.restart();
    assert_eq!(usernames(&server), hunters);

    server.kill();
    eventually("PostgreSQL has followed the server", || postgresql_is_gone(&data_dir));
}

#[test]
fn nothing_is_lost_when_the_server_and_postgresql_are_killed_together() {
    let (data_dir, server, hunters) = running_guild();
    server.signal(Signal::SIGSTOP);
    kill(postmaster(&data_dir).unwrap(), Signal::SIGKILL).unwrap();
    server.restart();
    assert_eq!(usernames(&server), hunters);
}

#[test]
fn postgresql_is_started_again_however_it_ends_under_a_running_server() {
    let (data_dir, server, hunters) = running_guild();
    let master = Guild::first_of(&server).master;
    for signal in [Signal::SIGQUIT, Signal::SIGKILL, Signal::SIGINT] {
        let ended = postmaster(&data_dir).unwrap();
        kill(ended, signal).unwrap();
        eventually("another PostgreSQL runs", || postmaster(&data_dir).is_some_and(|pid| pid != ended));
        let page = wait_for("the server has recovered", || Some(master.get("/hunters")).filter(Reply::is_ok));
        assert_eq!(column(items(&page.json), "username"), hunters);
    }
}

#[test]
fn a_second_server_is_refused_but_other_commands_join_the_first() {
    let (data_dir, server, hunters) = running_guild();
    let running = postmaster(&data_dir);

    expect_refusal(&mut in_folder(&data_dir, &["serve"]), &["another guildhall server", utf8(&data_dir)]);
    run(&mut in_folder(&data_dir, &["migrate"]), "").expect_ok();
    run(&mut in_folder(&data_dir, &["backup", utf8(&scratch_dir().join("backup"))]), "").expect_ok();

    assert_eq!((postmaster(&data_dir), usernames(&server)), (running, hunters));
}

#[test]
fn commands_started_together_share_one_postgresql_and_the_last_leaves_none() {
    let data_dir = scratch_dir();
    let migrate = |_| run(&mut in_folder(&data_dir, &["migrate"]), "").expect_ok();
    migrate(0);
    at_once(0..3, migrate);
    assert!(postgresql_is_gone(&data_dir));
}

#[test]
fn the_database_is_durable_private_and_sorts_the_same_everywhere() {
    let data_dir = scratch_dir();
    let cluster = Cluster::start(&data_dir).unwrap();
    let mut connection = SqlConnection::open(&cluster.url());

    let mut setting = |name: &str| connection.texts(&format!("SELECT current_setting('{name}')")).remove(0);
    assert_eq!(["fsync", "synchronous_commit", "full_page_writes", "data_checksums"].map(&mut setting), ["on"; 4]);
    assert_eq!(["listen_addresses", "server_encoding", "max_connections"].map(&mut setting), ["", "UTF8", "200"]);
    let socket_folder = setting("unix_socket_directories");
    assert_eq!(fs::metadata(socket_folder.trim_matches('"')).unwrap().mode() & 0o777, 0o700);
    assert_eq!(connection.texts("SELECT datcollate FROM pg_database WHERE datname = 'guildhall'"), ["C"]);
}

#[test]
fn on_loopback_the_database_asks_for_its_password() {
    let database = Database::empty();
    let url = format!("postgres://postgres:a-guess@127.0.0.1:{}/{}", database.port(), database.name);
    let refusal = <diesel::PgConnection as diesel::Connection>::establish(&url).err().unwrap();
    assert!(refusal.to_string().contains("password authentication failed"), "{refusal}");
}

#[test]
fn the_folder_may_be_relative_long_or_oddly_named() {
    let parent = scratch_dir();
    for name in ["a guild's 100% + more", "勇者, \"quoted\"", &"long/".repeat(30)] {
        run(in_folder(Path::new(name), &["migrate"]).current_dir(&parent), "").expect_ok();
        assert!(parent.join(name).join("postgres/PG_VERSION").is_file(), "{name}");
    }
}

#[test]
fn settings_meant_for_another_postgresql_are_ignored() {
    let (data_dir, elsewhere) = (scratch_dir(), scratch_dir());
    let mut migrate = in_folder(&data_dir, &["migrate"]);
    migrate.env("PGDATA", &elsewhere).env("PGHOST", &elsewhere).env("PGUSER", "stranger").env("PGDATABASE", "other");
    migrate.env("PGOPTIONS", "-c default_transaction_read_only=on").env("PGTARGETSESSIONATTRS", "standby");
    run(migrate.env("PGSSLMODE", "require").env("PGREQUIREAUTH", "md5"), "").expect_ok();
    assert_eq!(fs::read_dir(elsewhere).unwrap().count(), 0);
}

#[test]
fn a_first_start_that_was_cut_short_is_done_again() {
    let data_dir = scratch_dir();
    fs::write(data_dir.join("guildhall.lock"), "").unwrap();
    let half_made = data_dir.join("initdb-0badf00d");
    fs::create_dir_all(half_made.join("base")).unwrap();
    fs::write(half_made.join("PG_VERSION"), "15\n").unwrap();

    run(&mut in_folder(&data_dir, &["migrate"]), "").expect_ok();

    assert!(!half_made.exists());
}

/// The binary as an ordinary user, and a home folder of theirs. Under root that takes a copy which they can reach.
pub fn as_ordinary_user() -> (Command, PathBuf) {
    let home = scratch_dir();
    let mut command = guildhall();
    if geteuid().is_root() {
        let nobody = User::from_name("nobody").unwrap().unwrap();
        std::os::unix::fs::chown(&home, Some(nobody.uid.as_raw()), None).unwrap();
        let copy = scratch_dir().join("guildhall");
        // Copied by another process: a file that this one had open for writing might be too busy to run.
        assert!(Command::new("cp").arg(command.get_program()).arg(&copy).status().unwrap().success());
        command = Command::new(copy);
        let inherited = ["PATH", "GUILDHALL_PG_BIN"].map(|name| (name, std::env::var_os(name).unwrap_or_default()));
        command.env_clear().envs(inherited).uid(nobody.uid.as_raw()).gid(nobody.gid.as_raw());
    }
    command.current_dir(&home);
    (command, home)
}

#[test]
fn an_ordinary_user_gets_a_database_in_their_own_data_directory() {
    let (mut command, home) = as_ordinary_user();
    let installed = crate::postgres::binaries::Sources::from_environment();
    let account = crate::postgres::account::Account::for_data(&home).unwrap();
    command.env("GUILDHALL_PG_BIN", installed.find(None, &account).unwrap().folder);

    run(command.arg("migrate").env("HOME", &home).env_remove("XDG_DATA_HOME"), "").expect_ok();

    let data_home = if cfg!(target_os = "macos") { "Library/Application Support" } else { ".local/share" };
    let data_dir = home.join(data_home).join("guildhall/data");
    assert_ne!(fs::metadata(data_dir.join("postgres")).unwrap().uid(), 0);
    // Whoever runs the tests, root included, can still open it.
    run(&mut in_folder(&data_dir, &["migrate"]), "").expect_ok();
}

#[test]
fn what_root_makes_in_a_users_folder_stays_usable_by_that_user() {
    let (mut command, home) = as_ordinary_user();
    let data_dir = home.join("data");
    run(&mut in_folder(&data_dir, &["migrate"]), "").expect_ok();
    run(command.args(["migrate", "--data-dir", utf8(&data_dir)]), "").expect_ok();
}
