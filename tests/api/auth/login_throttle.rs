//! Guessing passwords.

use crate::support::race::TwoServers;
use crate::support::*;

fn from(guild: &TestGuild, forwarded_for: &str) -> Client {
    guild.anonymous().with_header("X-Forwarded-For", forwarded_for)
}

#[track_caller]
fn guess_wrong(client: &Client, username: &str, times: usize) {
    for _ in 0..times {
        client.login(username, "a-wrong-password").expect_problem(401, "invalid_credentials");
    }
}

#[track_caller]
fn assert_throttled(client: &Client) {
    let reply = client.login("guildmaster", MASTER_PASSWORD);
    reply.expect_problem(429, "rate_limited");
    assert!((1..=60).contains(&reply.header("Retry-After").unwrap().parse::<u32>().unwrap()));
}

#[test]
fn the_tenth_failure_throttles_that_account_for_that_address() {
    let guild = TestGuild::new();
    let aria = guild.hunter_with(json!({"password": "a-hunters-password"}));

    guess_wrong(&guild.anonymous(), "guildmaster", 5);
    guess_wrong(&guild.anonymous(), "GuildMaster", 5);

    assert_throttled(&guild.anonymous());
    guild.anonymous().login(&aria.username, "a-hunters-password").expect_ok();
    guild.master.get("/guild").expect_ok();
}

#[test]
fn invisible_characters_in_the_username_allow_no_more_guesses() {
    let guild = TestGuild::new();

    guess_wrong(&guild.anonymous(), "guildmaster\u{200E}", 5);
    guess_wrong(&guild.anonymous(), "guild\u{200B}master", 5);

    assert_throttled(&guild.anonymous());
}

#[test]
fn nine_failures_throttle_nobody() {
    let guild = TestGuild::new();

    guess_wrong(&guild.anonymous(), "guildmaster", 9);

    guild.anonymous().login("guildmaster", MASTER_PASSWORD).expect_ok();
}

#[test]
fn naming_the_guild_or_changing_the_password_buys_no_more_guesses() {
    let guild = TestGuild::new();
    let named = json!({"username": "guildmaster", "password": "a-wrong-password", "guild": "guildhall"});
    let change = json!({"current_password": "a-wrong-password", "new_password": "a-better-password"});

    guess_wrong(&guild.anonymous(), "guildmaster", 4);
    for _ in 0..3 {
        guild.anonymous().post("/auth/login", named.clone()).expect_problem(401, "invalid_credentials");
        guild.master.put("/auth/password", change.clone()).expect_problem(403, "invalid_credentials");
    }

    assert_throttled(&guild.anonymous());
    guild.master.put("/auth/password", change).expect_problem(429, "rate_limited");
}

#[test]
fn an_unknown_account_is_throttled_like_a_real_one() {
    let guild = TestGuild::new();

    guess_wrong(&guild.anonymous(), "nobody", 10);

    guild.anonymous().login("nobody", "a-wrong-password").expect_problem(429, "rate_limited");
}

#[test]
fn a_tenth_guess_sent_to_two_servers_at_once_is_answered_once() {
    let guild = TwoServers::new();
    guess_wrong(&guild.anonymous(), "guildmaster", 9);

    let replies = guild.race_each(0..2, |_, server| server.anonymous().login("guildmaster", "a-wrong-password"));

    assert_eq!(replies.iter().map(|reply| reply.status).collect::<Vec<_>>(), [401, 429]);
}

#[test]
fn a_forwarded_address_is_ignored_unless_a_trusted_proxy_sends_it() {
    let guild = TestGuild::with(Settings::default().args(&["--trusted-proxy", "192.0.2.1"]));

    for host in 1..=10 {
        guess_wrong(&from(&guild, &format!("203.0.113.{host}")), "guildmaster", 1);
    }

    assert_throttled(&from(&guild, "203.0.113.99"));
}

#[test]
fn behind_a_trusted_proxy_each_client_has_its_own_count_and_cannot_choose_it() {
    let guild = TestGuild::with(Settings::default().args(&["--trusted-proxy", "127.0.0.1"]));

    // A proxy adds the address that it saw after whatever the client claimed.
    for claimed in 1..=10 {
        guess_wrong(&from(&guild, &format!("198.51.100.{claimed}, 203.0.113.1")), "guildmaster", 1);
    }

    assert_throttled(&from(&guild, "203.0.113.1"));
    from(&guild, "203.0.113.2").login("guildmaster", MASTER_PASSWORD).expect_ok();
}
