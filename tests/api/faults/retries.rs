//! A reply that never arrives, and the request sent again.

use std::io::Write;
use std::net::TcpStream;

use crate::support::race::{TwoServers, WriteBarrier, count_events};
use crate::support::*;

/// Sends a POST on a bare socket, whose reply nobody will read.
fn post_without_reading(client: &Client, path: &str, key: &str, body: &Value) -> TcpStream {
    let (mut socket, body) = (TcpStream::connect(client.address()).unwrap(), body.to_string());
    let head = format!("Host: guild\r\nAuthorization: Bearer {}\r\nIdempotency-Key: {key}", client.token());
    let content = format!("Content-Type: application/json\r\nContent-Length: {}\r\n\r\n{body}", body.len());
    socket.write_all(format!("POST /api/v1{path} HTTP/1.1\r\n{head}\r\n{content}").as_bytes()).unwrap();
    socket
}

#[test]
fn every_kind_of_change_is_replayed_by_another_server_and_after_a_restart() {
    let guild = TwoServers::new();
    let (aria, bram, quest) = (guild.hunter(50), guild.hunter(50), guild.quest(Rank::C));
    let potion = json!({"ware": {"kind": "potion", "size": "large"}, "price_coppers": 20});
    let changes = [
        (&guild.master, "/hunters".into(), json!({"username": "cole", "name": "Cole", "power": 50})),
        (&guild.master, "/parties".into(), json!({"name": "Wolves", "member_ids": [aria.id, bram.id]})),
        (&guild.master, "/quests".into(), Rank::B.quest()),
        (&guild.master, "/guild/adjustments".into(), adjustment(9)),
        (&guild.master, aria.at("adjustments"), adjustment(7)),
        (&guild.master, aria.at("gear"), json!({"slot": "arm", "name": "Oak Bracers", "defense": 12})),
        (&aria, aria.at("hero"), json!({"class": "mage"})),
        (&guild.master, aria.at("hero/damage"), json!({"amount": 60})),
        (&aria, aria.at("hero/potion"), json!({"size": "small"})),
        (&aria, quest.at("take"), json!({"mode": "solo"})),
        (&aria, quest.at("submit"), json!({"result": "Done"})),
        (&aria, guild.create("/shop/items", potion).at("buy"), json!({})),
    ];
    let send_all = |server: &Server| {
        changes
            .each_ref()
            .map(|(who, path, body)| who.via(server).with_header("Idempotency-Key", path).post(path, body.clone()))
    };
    let (firsts, events) = (send_all(&guild.server), guild.master.list("/events"));

    guild.server.restart();

    for server in guild.servers() {
        for (first, again) in firsts.iter().zip(send_all(server)) {
            assert!(first.is_ok() && first.header("Idempotency-Replayed").is_none(), "{first:?}");
            assert_eq!(again.header("Idempotency-Replayed"), Some("true"), "{again:?}");
            assert_eq!((again.status, again.header("Location")), (first.status, first.header("Location")));
            assert_eq!(again.text(), first.text());
        }
    }
    assert_eq!((aria.purse(), guild.master.list("/events")), (7 + 50 - 20, events));
}

#[test]
fn a_request_whose_client_hung_up_midway_has_one_effect_when_retried() {
    let guild = TwoServers::new();
    let (aria, mut barrier) = (guild.hunter(50), WriteBarrier::close(&guild.database));
    let socket = post_without_reading(&guild.master, &aria.at("adjustments"), "lost", &adjustment(7));
    eventually("the request is under way", || barrier.waiting() > 0);
    drop((socket, barrier));

    let retry = guild.master.via(&guild.second).with_header("Idempotency-Key", "lost");
    let entry = wait_for("the key is free", || {
        Some(retry.post(&aria.at("adjustments"), adjustment(7))).filter(|it| it.code() != "idempotency_key_in_use")
    });

    assert_eq!(aria.list(&aria.at("ledger")), [entry.expect_ok()]);
    assert_eq!(aria.purse(), 7);
}

#[test]
fn a_request_whose_server_died_midway_leaves_nothing_and_its_key_free() {
    let guild = TwoServers::new();
    let (aria, quest) = (guild.hunter(50), guild.quest(Rank::C));
    aria.take(&quest, Solo).expect_ok();
    let mut barrier = WriteBarrier::close(&guild.database);
    let _socket = post_without_reading(&aria, &quest.at("submit"), "lost", &json!({}));
    eventually("the request is under way", || barrier.waiting() > 0);
    guild.server.kill();
    drop(barrier);

    let aria = aria.via(&guild.second).with_header("Idempotency-Key", "lost");
    let retry = wait_for("the key is free", || {
        Some(aria.post(&quest.at("submit"), json!({}))).filter(|it| it.code() != "idempotency_key_in_use")
    });

    assert_eq!(retry.expect_ok()["quest"]["state"], "completed");
    assert_eq!((aria.purse(), count_events(&guild.master.via(&guild.second), "quest.completed")), (50, 1));
}
