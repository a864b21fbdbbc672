//! A database that goes back in time: restored, loaded from a dump, promoted while behind, or copied back.

use std::path::Path;
use std::process::Command;

use super::{Daemon, Node, program};
use crate::operations::backup::back_up;
use crate::support::receiver::Receiver;
use crate::support::*;
use crate::webhook::allowing_loopback;

/// What exists when the copy is taken, and is ended afterwards.
struct Copied {
    signed_out: Hunter,
    deleted_key: (Resource, Client),
    kept_key: Client,
}

/// What is made after the copy, and lost.
struct Lost {
    hunter: Hunter,
    key: Client,
    cursor: String,
}

fn before_the_copy(guild: &Guild) -> Copied {
    let copied = Copied {
        signed_out: guild.hunter(50),
        deleted_key: guild.api_key("Deleted"),
        kept_key: guild.api_key("Kept").1,
    };
    // This gives every event its position. One that had none in the copy would come again, under a new one.
    guild.master.list("/events");
    copied
}

fn after_the_copy(guild: &Guild, copied: &Copied) -> Lost {
    let (hunter, key) = (guild.hunter(50), guild.api_key("Lost").1);
    for client in [&key, &copied.deleted_key.1] {
        client.get("/guild").expect_ok();
    }
    copied.signed_out.post_empty("/auth/logout").expect_ok();
    guild.master.delete(&copied.deleted_key.0.path).expect_ok();
    guild.change_rules(json!({"words.power": "lost might"})).expect_ok();
    for _ in 0..10 {
        guild.quest(Rank::C);
    }
    let cursor = text(&guild.master.list("/events").last().unwrap()["cursor"]).to_owned();
    Lost { hunter, key, cursor }
}

/// Plays on, so that the lost ids are given out again, and checks that nothing of the lost history is left.
fn assert_starts_afresh(server: &Server, copied: &Copied, lost: &Lost) {
    let tokens = wait_for("the server is back", || {
        Some(server.anonymous().login("guildmaster", MASTER_PASSWORD)).filter(Reply::is_ok)
    });
    let guild = Guild { master: server.anonymous().signed_in(&tokens.json) };
    let mut stream = guild.master.stream();
    guild.hunter(60);
    guild.change_rules(json!({"words.power": "new might"})).expect_ok();
    guild.quest_with(Rank::C, json!({"title": "Afterwards"}));

    for hunter in [&lost.hunter, &copied.signed_out] {
        hunter.get("/hunters/me").expect_problem(401, "unauthorized");
        server.anonymous().refresh(&hunter.tokens).expect_status(401);
    }
    lost.key.get("/guild").expect_problem(401, "unauthorized");
    assert_eq!(copied.kept_key.read(RULEBOOK)["words"]["power"], "new might");
    let news = stream.until("quest.created");
    assert_eq!(column(&news, "type"), ["hunter.created", "rulebook.updated", "quest.created"]);
    assert_eq!(items(&guild.master.read(&format!("/events?cursor={}", lost.cursor))), news);
}

fn assert_stays_deleted(copied: &Copied) {
    copied.deleted_key.1.get("/guild").expect_problem(401, "unauthorized");
}

fn dump(database: &Database) -> String {
    run(program("pg_dump").args(["--clean", "--if-exists", &database.url()]), "").expect_ok()
}

fn load(database: &Database, dump: &str) {
    run(program("psql").args(["-X", "-q", "-v", "ON_ERROR_STOP=1", &database.url()]), dump).expect_ok();
}

#[test]
fn a_running_server_starts_afresh_after_a_restore() {
    let guild = TestGuild::new();
    let copied = before_the_copy(&guild);
    let file = back_up(&guild.database);
    let lost = after_the_copy(&guild, &copied);
    let (mut lost_stream, mut kept_stream) = (lost.hunter.stream(), copied.kept_key.stream());

    let elsewhere = Database::empty();
    let name = &guild.database.name;
    elsewhere.connect().execute(&format!("DROP DATABASE {name} WITH (FORCE)"));
    elsewhere.connect().execute(&format!("CREATE DATABASE {name}"));
    run(guildhall().arg("restore").arg(&file).env("DATABASE_URL", guild.database.url()), "").expect_ok();

    assert_starts_afresh(&guild.server, &copied, &lost);
    assert_stays_deleted(&copied);
    assert!(lost_stream.expect_end().is_empty());
    assert_eq!(kept_stream.until("quest.created").len(), 3);
}

#[test]
fn a_running_server_starts_afresh_after_a_dump_is_loaded_under_its_open_connections() {
    let guild = TestGuild::with(allowing_loopback());
    let receiver = Receiver::accepting();
    guild.create("/webhooks", json!({"url": receiver.url, "types": ["quest.created"]}));
    let copied = before_the_copy(&guild);
    let dump = dump(&guild.database);
    let lost = after_the_copy(&guild, &copied);

    load(&guild.database, &dump);

    eventually("the server notices", || guild.master.get("/guild").status == 401);
    assert_starts_afresh(&guild.server, &copied, &lost);
    assert_stays_deleted(&copied);
    assert_eq!(receiver.until("Afterwards").last().unwrap()["data"]["title"], "Afterwards");
}

#[test]
fn a_server_that_was_stopped_while_a_dump_was_loaded_starts_afresh() {
    let guild = TestGuild::new();
    let copied = before_the_copy(&guild);
    let dump = dump(&guild.database);
    let lost = after_the_copy(&guild, &copied);

    guild.server.terminate();
    load(&guild.database, &dump);
    guild.server.restart();

    assert_starts_afresh(&guild.server, &copied, &lost);
}

fn promote_a_standby_that_is_behind(server_is_stopped: bool) {
    let (primary, standby) = (Node::new(), Node::empty());
    let running_primary = primary.start();
    let hosts = format!("127.0.0.1:{},127.0.0.1:{}", primary.port, standby.port);
    let url = format!("postgres://postgres@{hosts}/postgres?target_session_attrs=read-write");
    let server = Server::start(Settings::default().database(&url));
    let guild = Guild::first_of(&server);
    let copied = before_the_copy(&guild);
    run(standby.program("pg_basebackup").args(["-R", "-c", "fast", "--no-sync", "-d", &primary.url()]), "").expect_ok();
    let lost = after_the_copy(&guild, &copied);

    if server_is_stopped {
        server.terminate();
    }
    drop(running_primary);
    let _running_standby = standby.start();
    SqlConnection::open(&standby.url()).execute("SELECT pg_promote()");
    if server_is_stopped {
        server.restart();
    }

    assert_starts_afresh(&server, &copied, &lost);
    if !server_is_stopped {
        assert_stays_deleted(&copied);
    }
}

#[test]
fn a_running_server_starts_afresh_on_a_standby_that_was_behind() {
    promote_a_standby_that_is_behind(false);
}

#[test]
fn a_server_that_was_stopped_starts_afresh_on_a_standby_that_was_behind() {
    promote_a_standby_that_is_behind(true);
}

fn copy_folder(from: &Path, to: &Path) {
    run(Command::new("cp").arg("-a").arg(from.join(".")).arg(to), "").expect_ok();
}

fn restarted(node: &Node, running: Daemon, meanwhile: impl FnOnce()) -> Daemon {
    drop(running);
    meanwhile();
    node.start()
}

#[test]
fn a_restart_signs_nobody_out_and_a_data_folder_that_is_put_back_is_noticed() {
    let node = Node::new();
    let copy = Node { port: node.port, ..Node::empty() };
    let running = node.start();
    let server = Server::start(Settings::default().database(&node.url()));
    let guild = Guild::first_of(&server);
    let copied = before_the_copy(&guild);

    let running = restarted(&node, running, || copy_folder(&node.data, &copy.data));
    eventually("the server is back", || guild.master.get("/hunters").is_ok());
    copied.signed_out.get("/hunters/me").expect_ok();
    let lost = after_the_copy(&guild, &copied);
    let _running = restarted(&copy, running, || {});

    assert_starts_afresh(&server, &copied, &lost);
    assert_stays_deleted(&copied);
}
