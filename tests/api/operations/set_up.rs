//! The set-up link of a server that has no guild.

use super::backup::back_up;
use super::{on_database, utf8};
use crate::support::*;

const PASSWORD: &str = "a-password-of-my-own";

fn start(database: &Database, args: &[&str]) -> Server {
    Server::start(Settings::default().without_env("GUILDHALL_MASTER_PASSWORD").args(args).database(&database.url()))
}

pub fn printed_code(server: &Server) -> String {
    let printed = server.stdout();
    printed.split_once("/#/setup/").expect(&printed).1.lines().next().unwrap().to_owned()
}

pub fn answers(code: &str) -> Value {
    json!({"code": code, "guild_name": "The <Gilded> Lantern", "preset": "tabletop", "time_zone": "europe/berlin",
        "username": "Marta", "password": PASSWORD})
}

#[test]
fn the_link_founds_the_guild_once_and_signs_its_master_in() {
    let database = Database::migrated();
    let server = start(&database, &[]);
    let (visitor, code) = (server.anonymous(), printed_code(&server));
    assert!(server.stdout().contains(&format!("{}/#/setup/{code}\n", server.url())));
    let early = visitor.login("guildmaster", PASSWORD).expect_problem(401, "invalid_credentials");
    assert_says(&early["detail"], &["set-up link"], &[]);
    visitor.post("/auth/setup/check", json!({"code": code})).expect_status(204);

    let tokens = visitor.post("/auth/setup", answers(&code)).expect_status(200);

    assert_eq!(tokens["role"], "guild_master");
    let master = visitor.signed_in(&tokens);
    assert_eq!(master.read("/guild")["name"], "The <Gilded> Lantern");
    let tabletop = Guild::with_preset("tabletop").master.read(RULEBOOK);
    assert_eq!(master.read(RULEBOOK), merged(tabletop, json!({"time_zone": "Europe/Berlin"})));
    visitor.post("/auth/setup", answers(&code)).expect_problem(409, "already_set_up");
    assert!(!server.stderr().contains(&code) && !(server.stdout() + &server.stderr()).contains(PASSWORD));

    server.restart();
    assert!(!server.stdout().contains("/setup/"));
    visitor.login("marta", PASSWORD).expect_ok();
}

#[test]
fn the_first_backup_follows_the_set_up_at_once() {
    let (database, folder) = (Database::migrated(), scratch_dir());
    let server = start(&database, &["--backup-dir", utf8(&folder)]);
    let visitor = server.anonymous();
    let master = visitor.signed_in(&visitor.post("/auth/setup", answers(&printed_code(&server))).expect_ok());
    eventually("there is a backup", || master.read("/server/backups")["last_success_at"].is_string());
}

#[test]
fn each_start_prints_a_new_link_that_lasts_an_hour() {
    let database = Database::migrated();
    let server = start(&database, &["--public-url", "https://guild.example"]);
    let (visitor, first) = (server.anonymous(), printed_code(&server));
    assert!(server.stdout().contains("https://guild.example/#/setup/"));
    let mut sql = database.connect();
    let minutes = sql.number("SELECT ceil(extract(epoch FROM expires_at - now()) / 60) FROM setup_codes");
    assert!((58..=60).contains(&minutes), "{minutes}");

    sql.execute("UPDATE setup_codes SET expires_at = now()");
    for code in [&first, "", "wrong\0"] {
        visitor.post("/auth/setup", answers(code)).expect_problem(404, "setup_code_not_found");
        visitor.post("/auth/setup/check", json!({"code": code})).expect_problem(404, "setup_code_not_found");
    }

    server.restart();
    let second = printed_code(&server);
    assert_ne!(first, second);
    let classic = merged(answers(&second), json!({"preset": "classic"}));
    let master = visitor.signed_in(&visitor.post("/auth/setup", classic).expect_ok());
    assert_eq!(
        master.read(RULEBOOK),
        merged(Guild::new().master.read(RULEBOOK), json!({"time_zone": "Europe/Berlin"}))
    );
}

#[test]
fn a_mistake_spends_no_link_and_of_two_at_once_one_wins() {
    let database = Database::migrated();
    let servers = [start(&database, &[]), start(&database, &[])];
    let mistakes =
        json!({"guild_name": " ", "preset": "chess", "time_zone": "Mars", "username": "a b", "password": "x"});
    let refusal = servers[0].anonymous().post("/auth/setup", merged(answers(&printed_code(&servers[0])), mistakes));
    refusal.expect_invalid(&["guild_name", "preset", "time_zone", "username", "password"]);

    let replies = at_once(&servers, |server| server.anonymous().post("/auth/setup", answers(&printed_code(server))));

    assert_winners(&replies, 1, 409, "already_set_up");
    assert_eq!(database.connect().number("SELECT count(*) FROM guilds"), 1);
}

#[test]
fn a_master_password_skips_the_link_and_ends_an_earlier_one() {
    let database = Database::migrated();
    let waiting = start(&database, &[]);
    let later = Server::start(Settings::default().database(&database.url()));

    assert!(!later.stdout().contains("/setup/"));
    waiting.anonymous().login("guildmaster", MASTER_PASSWORD).expect_ok();
    waiting.anonymous().post("/auth/setup", answers(&printed_code(&waiting))).expect_problem(409, "already_set_up");
}

#[test]
fn a_server_that_waits_to_be_set_up_takes_a_backup_and_keeps_its_certificate() {
    let (source, database) = (TestGuild::new(), Database::migrated());
    let server = start(&database, &[]);
    let mut sql = database.connect();
    sql.execute("INSERT INTO certificates (domain, directory) VALUES ('guild.example', 'https://localhost')");

    run(&mut on_database(&database, &["restore", utf8(&back_up(&source.database))]), "").expect_ok();

    eventually("the restored master signs in", || server.anonymous().login("guildmaster", MASTER_PASSWORD).is_ok());
    server.anonymous().post("/auth/setup", answers(&printed_code(&server))).expect_problem(409, "already_set_up");
    assert_eq!(sql.number("SELECT count(*) FROM certificates"), 1);
}
