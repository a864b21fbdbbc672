//! Making, changing and testing webhooks, and where they may lead.

use super::*;
use crate::support::mock::ClosedPort;
use crate::support::receiver::{Answer, SECRET_PATH};

#[test]
fn a_webhook_is_made_changed_and_deleted_and_its_secrets_are_never_shown_or_logged() {
    let guild = TestGuild::with(allowing_loopback().env("GUILDHALL_LOG", "trace"));
    let (master, receiver) = (&guild.master, Receiver::accepting());
    let webhook = hook(master, &receiver, json!({}));
    let secret = text(&webhook.json["secret"]);
    assert!(secret.starts_with("whsec_"));
    let fresh = json!({
        "id": webhook.id, "host": "127.0.0.1", "format": "json", "types": ["*"], "paused": false,
        "last_success_at": null, "last_error": null, "next_attempt_at": null, "secret": secret,
    });
    assert_eq!(webhook.json, fresh);

    let shown = wait_for_field("last_success_at", &guild, &webhook);
    assert_eq!((master.list("/webhooks"), &shown["secret"]), (vec![shown.clone()], &Value::Null));
    let changed = master.patch(&webhook.path, json!({"url": receiver.url, "types": ["quest.*"], "paused": true}));
    assert_has(&changed.expect_ok(), json!({"types": ["quest.*"], "paused": true}));
    assert_has(
        &master.patch(&webhook.path, json!({"types": null})).expect_ok(),
        json!({"types": ["*"], "paused": true}),
    );
    master.delete(&webhook.path).expect_status(204);
    master.get(&webhook.path).expect_problem(404, "not_found");

    let events = master.list("/events");
    assert_eq!(column(&events, "type"), ["webhook.created", "webhook.updated", "webhook.updated", "webhook.deleted"]);
    assert!(guild.hunter(50).list("/events?type=webhook.*").is_empty());
    guild.server.terminate();
    for said in [json!([shown, changed.json, events]).to_string(), guild.server.stderr()] {
        assert!(!said.contains(SECRET_PATH) && !said.contains(secret), "{said}");
    }
}

#[test]
fn a_guild_has_ten_webhooks_however_many_are_made_at_once() {
    let (guild, receiver) = (guild_allowing_loopback(), Receiver::accepting());
    let new = json!({"url": receiver.url, "format": "discord"});
    assert_winners(&at_once(0..13, |_| guild.master.post("/webhooks", new.clone())), 10, 409, "too_many_webhooks");
    guild.other_guild().create("/webhooks", new);
}

#[test]
fn each_bad_value_is_named() {
    let (guild, receiver) = (guild_allowing_loopback(), Receiver::accepting());
    let post = |fields| guild.master.post("/webhooks", merged(json!({"url": receiver.url}), fields));
    post(json!({"url": "no address", "format": "slack", "types": []})).expect_invalid(&["url", "format", "types"]);
    post(json!({"types": ["quest.*", "quest.craeted", 7]})).expect_invalid(&["types.1", "types.2"]);
    post(json!({"url": receiver.url.replace("http", "ftp")})).expect_invalid(&["url"]);
    post(json!({"url": format!("{}\0", receiver.url)})).expect_invalid(&["url"]);
    let webhook = hook_for_quests(&guild.master, &receiver);
    guild.master.patch(&webhook.path, json!({"url": null, "format": "discord"})).expect_invalid(&["url", "format"]);
}

#[test]
fn a_private_address_is_refused_when_it_is_given_and_again_when_it_is_called() {
    let (guild, receiver) = (guild_allowing_loopback(), Receiver::accepting());
    let by_name = receiver.url.replace("127.0.0.1", "localhost");
    let webhooks =
        [&receiver.url, &by_name].map(|url| guild.create("/webhooks", json!({"url": url, "types": ["quest.*"]})));
    for webhook in &webhooks {
        assert_eq!(guild.master.post_empty(&webhook.at("test")).expect_ok()["delivered"], true);
    }

    guild.server.kill();
    let strict = guild.second_server();
    let there = Guild { master: guild.master.via(&strict) };
    post(&there, "Rats");
    for webhook in &webhooks {
        let barred = wait_for_field("last_error", &there, webhook)["last_error"].take();
        assert_says(&barred, &["--webhook-allow"], &[]);
        let tested = there.master.post_empty(&webhook.at("test")).expect_ok();
        assert_eq!(tested, json!({"delivered": false, "status": null, "error": barred}));
    }
    for url in [&receiver.url, &by_name].into_iter().flat_map(|url| [url.clone(), url.replace("http", "https")]) {
        there.master.post("/webhooks", json!({"url": url})).expect_invalid(&["url"]);
        there.master.patch(&webhooks[0].path, json!({"url": url})).expect_invalid(&["url"]);
    }
    assert_eq!(column(&receiver.bodies(), "type"), ["webhook.test"; 2]);
}

#[test]
fn a_proxy_in_the_environment_is_not_used() {
    let (proxy, receiver) = (Receiver::accepting(), Receiver::accepting());
    let settings = allowing_loopback().env("ALL_PROXY", proxy.url.trim_end_matches(SECRET_PATH));
    let guild = TestGuild::with(settings.env("NO_PROXY", "").env("no_proxy", ""));
    guild.master.post_empty(&hook_for_quests(&guild.master, &receiver).at("test")).expect_ok();
    assert_eq!((proxy.received().len(), receiver.received().len()), (0, 1));
}

#[test]
fn a_test_says_how_it_went_and_repeats_nothing_of_the_answer() {
    let (guild, elsewhere) = (guild_allowing_loopback(), Receiver::accepting());
    let location = format!("Location: {}\r\n", elsewhere.url);
    let receiver = Receiver::start(move |_, turn| match turn {
        0 => Answer::Full(500, String::new(), "internal detail".into()),
        1 => Answer::Full(307, location.clone(), String::new()),
        2 => Answer::HangUp,
        _ => Answer::Status(299),
    });
    let webhook = hook_for_quests(&guild.master, &receiver);
    let test = || guild.master.post_empty(&webhook.at("test")).expect_ok();
    for (status, words) in [(json!(500), "500"), (json!(307), "redirect"), (Value::Null, "hung up")] {
        let tested = test();
        assert_has(&tested, json!({"delivered": false, "status": status}));
        assert_says(&tested["error"], &[words], &["internal detail", "127.0.0.1"]);
        assert_has(&guild.master.read(&webhook.path), json!({"last_error": tested["error"], "last_success_at": null}));
    }
    assert_eq!(test(), json!({"delivered": true, "status": 299, "error": null}));
    assert_eq!(wait_for_field("last_success_at", &guild, &webhook)["last_error"], Value::Null);
    let sent = json!({"type": "webhook.test", "actor": {"kind": "guild_master"}, "data": {"webhook_id": webhook.id}});
    assert_has(&receiver.bodies()[3], sent);
    assert!(elsewhere.received().is_empty() && guild.master.list("/events?type=webhook.test").is_empty());

    let closed = ClosedPort::new();
    guild.master.patch(&webhook.path, json!({"url": format!("http://127.0.0.1:{}", closed.port)})).expect_ok();
    assert_says(&test()["error"], &["could not be reached"], &[]);
}

#[test]
fn https_sends_nothing_to_a_receiver_that_cannot_prove_who_it_is() {
    use std::io::{Read, Write};
    let (guild, listener) = (guild_allowing_loopback(), std::net::TcpListener::bind("127.0.0.1:0").unwrap());
    let url = format!("https://{}{SECRET_PATH}", listener.local_addr().unwrap());
    let webhook = guild.create("/webhooks", json!({"url": url, "types": ["quest.*"]}));
    let answer_in_plain_http = || {
        let (mut socket, mut heard) = (listener.accept().unwrap().0, Vec::new());
        socket.write_all(b"HTTP/1.1 200 OK\r\n\r\n").unwrap();
        socket.read_to_end(&mut heard).ok();
        String::from_utf8_lossy(&heard).into_owned()
    };
    let (heard, tested) = both(answer_in_plain_http, || guild.master.post_empty(&webhook.at("test")).expect_ok());
    assert_says(&tested["error"], &["certificate"], &[]);
    assert!(!heard.contains(SECRET_PATH));
}

#[test]
fn a_password_in_a_url_is_decoded_before_it_is_sent() {
    let (guild, receiver) = (guild_allowing_loopback(), Receiver::accepting());
    let url = receiver.url.replace("://", "://bot:p%40ss%2Fword@");
    guild
        .master
        .post_empty(&hook(&guild.master, &receiver, json!({"url": url, "types": ["hero.*"]})).at("test"))
        .expect_ok();
    assert_eq!(receiver.received()[0].headers["authorization"], "Basic Ym90OnBAc3Mvd29yZA==");
}

#[test]
fn a_guild_sends_five_tests_a_minute_whatever_the_webhook_or_the_server() {
    let (guild, receiver) = (guild_allowing_loopback(), Receiver::start(|_, _| Answer::Status(429)));
    let second = Server::start(allowing_loopback().database(&guild.database.url()));
    let test = |master: &Client| master.post_empty(&hook_for_quests(master, &receiver).at("test"));
    for _ in 0..5 {
        assert_eq!(test(&guild.master).expect_ok()["status"], 429);
    }

    let refused = test(&guild.master.via(&second));
    refused.expect_problem(429, "rate_limited");
    assert!(refused.header("Retry-After").unwrap().parse::<u32>().unwrap() <= 60);
    assert_eq!(receiver.received().len(), 5);
    test(&guild.other_guild().master).expect_ok();
}
