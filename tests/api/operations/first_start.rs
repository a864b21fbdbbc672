//! What a first start makes, with and without `--demo`, and that a second start adds nothing.

use super::backup::guild_contents;
use super::{expect_refusal, on_database};
use crate::support::*;

const KNOWN_PASSWORD: &str = "open-the-guildhall";

fn start_without_password(database: &Database, args: &[&str]) -> Server {
    Server::start(Settings::default().without_env("GUILDHALL_MASTER_PASSWORD").args(args).database(&database.url()))
}

#[test]
fn starting_the_demo_again_adds_nothing() {
    let guild = TestGuild::demo();
    let before = guild_contents(&guild);
    guild.server.restart();
    assert_eq!(guild_contents(&guild), before);
    assert!(!guild.server.stdout().contains(MASTER_PASSWORD), "a chosen password is not printed");
}

#[test]
fn the_demo_prints_its_accounts_and_they_share_the_known_password() {
    let database = Database::migrated();
    let server = start_without_password(&database, &["--demo"]);
    let tokens = server.anonymous().login("guildmaster", KNOWN_PASSWORD).expect_ok();
    let hunters = server.anonymous().signed_in(&tokens).list("/hunters");

    let printed = server.stdout();
    assert!(hunters.len() >= 12 && printed.contains("guildmaster") && printed.contains(KNOWN_PASSWORD), "{printed}");
    for username in column(&hunters, "username") {
        assert!(printed.contains(text(&username)), "no {username} in {printed}");
        server.anonymous().login(text(&username), KNOWN_PASSWORD).expect_ok();
    }
}

#[test]
fn a_database_made_with_the_known_password_is_served_on_loopback_only() {
    let database = Database::migrated();
    expect_refusal(&mut on_database(&database, &["serve", "--demo", "--bind", "0.0.0.0:0"]), &["loopback"]);
    start_without_password(&database, &["--demo"]).terminate();

    let mut later = on_database(&database, &["serve", "--bind", "0.0.0.0:0"]);
    expect_refusal(later.env("GUILDHALL_MASTER_PASSWORD", MASTER_PASSWORD), &["loopback"]);
}
