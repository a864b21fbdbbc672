//! The Adventure console as a client: signing in, staying signed in, and servers that misbehave.

use std::collections::HashSet;

use super::adventure::{Table, adventure, messages};
use super::expect_refusal;
use crate::support::mock::{ClosedPort, Mock};
use crate::support::*;

#[test]
fn a_wrong_login_is_said_plainly() {
    let guild = TestGuild::new();
    let (url, wrong) = (guild.server.url(), ["the username, password or guild is wrong"]);
    expect_refusal(adventure(&url, "guildmaster").env("GUILDHALL_PASSWORD", "not-the-password"), &wrong);
    expect_refusal(&mut adventure(&url, "stranger"), &wrong);
    expect_refusal(adventure(&url, "guildmaster").args(["--guild", "elsewhere"]), &wrong);
}

#[test]
fn the_guild_master_names_a_hunter_and_a_hunter_names_no_other() {
    let table = Table::new();
    let (url, other) = (table.guild.server.url(), table.guild.hunter(50));
    expect_refusal(&mut adventure(&url, "guildmaster"), &["--hunter"]);
    expect_refusal(adventure(&url, "guildmaster").args(["--hunter", "ghost"]), &["no hunter", "ghost"]);
    expect_refusal(adventure(&url, "åsa&co").args(["--hunter", &other.username]), &["only the Guild Master"]);
    run(adventure(&url, "åsa&co").args(["--hunter", "ÅSA&CO"]), "6\n").expect_ok();
}

#[test]
fn another_guild_is_reached_by_its_slug() {
    let guild = TestGuild::new();
    let rivals = guild.other_guild();
    let (slug, hunter) = (rivals.master.read("/guild")["slug"].clone(), rivals.hunter(50));
    let mut command = adventure(&format!("{}/", guild.server.url()), "guildmaster");
    run(command.args(["--guild", text(&slug), "--hunter", &hunter.username]), "1\n3\n").expect_ok();
    assert_eq!(hunter.read(&hunter.at("hero"))["class"], "mage");
}

#[test]
fn a_piped_password_is_the_first_line_and_is_not_shown() {
    let table = Table::new();
    let mut command = adventure(&table.guild.server.url(), &table.hunter.username);
    command.env_remove("GUILDHALL_PASSWORD");
    assert_eq!(messages(&run(&mut command, &format!("{MASTER_PASSWORD}\n2\n")).expect_ok()), ["No hero exists"]);
    expect_refusal(&mut command, &["GUILDHALL_PASSWORD"]);
}

#[test]
fn a_server_that_is_away_or_is_no_guildhall_is_named() {
    let closed = ClosedPort::new();
    let url = format!("http://127.0.0.1:{}", closed.port);
    expect_refusal(&mut adventure(&url, "aria"), &["cannot reach the server", &url]);
    expect_refusal(&mut adventure(url.trim_start_matches("http://"), "aria"), &["--url must look like"]);
    for status in [200, 401, 404] {
        let stranger = Mock::start(move |_| Some((status, b"<html>".to_vec())));
        expect_refusal(&mut adventure(&stranger.url, "aria"), &["does not answer like a Guildhall", &stranger.url]);
    }
}

#[test]
fn the_console_outlives_its_access_tokens_and_signs_out_at_the_end() {
    let table = Table::with_hero(json!({"class": "warrior"}));
    let (server, mut spent) = (table.guild.anonymous(), HashSet::new());
    // Every access token works once, and is then as good as expired.
    let proxy = Mock::start(move |mut request| {
        if request.path.ends_with("/auth/refresh") {
            // Within the same second, the new token is the very same text as the old.
            spent.clear();
            return request.forward(&server);
        }
        if let Some(token) = request.headers.get_mut("authorization").filter(|token| !spent.insert(token.to_string())) {
            token.push('x');
        }
        request.forward(&server)
    });

    let output = table.play_through(&proxy.url, "4 10  4 10  6").expect_ok();

    assert_eq!(messages(&output), ["Hero has taken damage"; 2]);
    assert_eq!(table.hero()["health"], 80);
    assert!(proxy.received("/auth/refresh").len() >= 2);
    let last_token = proxy.received("/auth/logout").pop().unwrap().headers["authorization"].clone();
    table.guild.anonymous().with_header("Authorization", last_token).get("/guild").expect_problem(401, "unauthorized");
}

#[test]
fn a_refresh_whose_reply_is_lost_does_not_sign_the_console_out() {
    let table = Table::with_hero(json!({"class": "warrior"}));
    let (server, mut expiries, mut replies_to_lose) = (table.guild.anonymous(), 0..1, 0..1);
    let proxy = Mock::start(move |mut request| {
        if request.path.ends_with("/damage") && expiries.next().is_some() {
            request.headers.get_mut("authorization")?.push('x');
        }
        let lost = request.path.ends_with("/auth/refresh") && replies_to_lose.next().is_some();
        request.forward(&server).filter(|_| !lost)
    });

    let output = table.play_through(&proxy.url, "4 30  6").expect_ok();

    assert_eq!(messages(&output), ["Hero has taken damage"]);
    let [first, retry] = proxy.received("/auth/refresh").try_into().unwrap();
    assert_eq!(first.headers["idempotency-key"], retry.headers["idempotency-key"]);
}

#[test]
fn a_sign_in_that_was_ended_is_said_plainly() {
    let table = Table::new();
    let server = table.guild.anonymous();
    let proxy = Mock::start(move |request| {
        if request.path.ends_with("/hero") {
            server
                .with_header("Authorization", &request.headers["authorization"])
                .post_empty("/auth/logout")
                .expect_ok();
        }
        request.forward(&server)
    });
    assert!(table.play_through(&proxy.url, "2 6").expect_failure().contains("this sign-in has ended"));
}

#[test]
fn damage_whose_reply_is_lost_is_applied_once() {
    let table = Table::with_hero(json!({"class": "warrior"}));
    let (server, mut replies_to_lose) = (table.guild.anonymous(), 0..1);
    let proxy = Mock::start(move |request| {
        let lost = request.path.ends_with("/damage") && replies_to_lose.next().is_some();
        request.forward(&server).filter(|_| !lost)
    });

    let output = table.play_through(&proxy.url, "4 30  4 30  6").expect_ok();

    assert_eq!(messages(&output), ["Hero has taken damage"; 2]);
    assert_eq!((proxy.received("/damage").len(), &table.hero()["health"]), (3, &json!(40)));
}

#[test]
fn a_servers_text_cannot_send_terminal_control_codes() {
    let trick = "seen\u{1b}[2J\u{9b}\u{7}\r";
    let server = Mock::start(move |request| {
        let hunter = json!({"id": 1, "username": "aria", "name": trick});
        let (status, body) = match request.path.rsplit('/').next()? {
            "login" => (200, json!({"access_token": "a", "refresh_token": "r", "hunter": hunter})),
            "hero" => (200, json!({"class": "warrior", "display": trick})),
            _ => (409, json!({"code": "a_new_code", "detail": trick})),
        };
        Some((status, body.to_string().into_bytes()))
    });

    let output = run(&mut adventure(&server.url, "aria"), "2\n3\n1\n6\n").expect_ok();

    assert_eq!(output.matches("seen").count(), 5, "three titles, the display and the refusal: {output}");
    assert!(output.chars().all(|letter| letter == '\n' || !letter.is_control()), "{output:?}");
}
