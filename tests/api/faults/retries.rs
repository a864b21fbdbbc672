//! A reply that never arrives, and the request sent again.

use std::io::Write;
use std::net::TcpStream;

use crate::support::race::{Arena, Gate, count_events};
use crate::support::*;

/// Sends a POST on a bare socket, whose reply nobody will read.
fn post_unheard(client: &Client, path: &str, key: &str, body: &Value) -> TcpStream {
    let (mut socket, body) = (TcpStream::connect(client.address()).unwrap(), body.to_string());
    let head = format!("Host: guild\r\nAuthorization: Bearer {}\r\nIdempotency-Key: {key}", client.token());
    let content = format!("Content-Type: application/json\r\nContent-Length: {}\r\n\r\n{body}", body.len());
    socket.write_all(format!("POST /api/v1{path} HTTP/1.1\r\n{head}\r\n{content}").as_bytes()).unwrap();
    socket
}

#[test]
fn every_kind_of_change_is_replayed_by_another_server_and_after_a_restart() {
    let arena = Arena::new();
    let (aria, bram, quest) = (arena.hunter(50), arena.hunter(50), arena.quest(Rank::C));
    let potion = json!({"ware": {"kind": "potion", "size": "large"}, "price_coppers": 20});
    let changes = [
        (&arena.master, "/hunters".into(), json!({"username": "cole", "name": "Cole", "power": 50})),
        (&arena.master, "/parties".into(), json!({"name": "Wolves", "member_ids": [aria.id, bram.id]})),
        (&arena.master, "/quests".into(), Rank::B.quest()),
        (&arena.master, "/guild/adjustments".into(), adjustment(9)),
        (&arena.master, aria.at("adjustments"), adjustment(7)),
        (&arena.master, aria.at("gear"), json!({"slot": "arm", "name": "Oak Bracers", "defense": 12})),
        (&aria, aria.at("hero"), json!({"class": "mage"})),
        (&arena.master, aria.at("hero/damage"), json!({"amount": 60})),
        (&aria, aria.at("hero/potion"), json!({"size": "small"})),
        (&aria, quest.at("take"), json!({"mode": "solo"})),
        (&aria, quest.at("submit"), json!({"result": "Done"})),
        (&aria, arena.create("/shop/items", potion).at("buy"), json!({})),
    ];
    let send_all = |server: &Server| {
        changes
            .each_ref()
            .map(|(who, path, body)| who.via(server).with_header("Idempotency-Key", path).post(path, body.clone()))
    };
    let (firsts, events) = (send_all(&arena.server), arena.master.list("/events"));

    arena.server.restart();

    for server in arena.servers() {
        for (first, again) in firsts.iter().zip(send_all(server)) {
            assert!(first.is_ok() && first.header("Idempotency-Replayed").is_none(), "{first:?}");
            assert_eq!(again.header("Idempotency-Replayed"), Some("true"), "{again:?}");
            assert_eq!((again.status, again.header("Location")), (first.status, first.header("Location")));
            assert_eq!(again.text(), first.text());
        }
    }
    assert_eq!((aria.purse(), arena.master.list("/events")), (7 + 50 - 20, events));
}

#[test]
fn a_request_whose_client_hung_up_midway_has_one_effect_when_retried() {
    let arena = Arena::new();
    let (aria, mut gate) = (arena.hunter(50), Gate::close(&arena.database));
    let socket = post_unheard(&arena.master, &aria.at("adjustments"), "lost", &adjustment(7));
    eventually("the request is under way", || gate.waiting() > 0);
    drop((socket, gate));

    let retry = arena.master.via(&arena.second).with_header("Idempotency-Key", "lost");
    let entry = wait_for("the key is free", || {
        Some(retry.post(&aria.at("adjustments"), adjustment(7))).filter(|it| it.code() != "idempotency_key_in_use")
    });

    assert_eq!(aria.list(&aria.at("ledger")), [entry.expect_ok()]);
    assert_eq!(aria.purse(), 7);
}

#[test]
fn a_request_whose_server_died_midway_leaves_nothing_and_its_key_free() {
    let arena = Arena::new();
    let (aria, quest) = (arena.hunter(50), arena.quest(Rank::C));
    aria.take(&quest, Solo).expect_ok();
    let mut gate = Gate::close(&arena.database);
    let _socket = post_unheard(&aria, &quest.at("submit"), "lost", &json!({}));
    eventually("the request is under way", || gate.waiting() > 0);
    arena.server.kill();
    drop(gate);

    let aria = aria.via(&arena.second).with_header("Idempotency-Key", "lost");
    let retry = wait_for("the key is free", || {
        Some(aria.post(&quest.at("submit"), json!({}))).filter(|it| it.code() != "idempotency_key_in_use")
    });

    assert_eq!(retry.expect_ok()["quest"]["state"], "completed");
    assert_eq!((aria.purse(), count_events(&arena.master.via(&arena.second), "quest.completed")), (50, 1));
}
