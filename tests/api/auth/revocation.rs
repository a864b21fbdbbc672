//! A sign-in that has ended stays ended: on this server, on every other, and after a restart.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;
use std::time::Duration;

use crate::support::proxy::{Link, Proxy};
use crate::support::*;

const PASSWORD: &str = "a-hunters-password";

/// Two servers, and a bystander whom nothing here may sign out.
struct Fixture {
    guild: TestGuild,
    second: Server,
    aria: Hunter,
    bystander: Hunter,
}

impl Fixture {
    fn new() -> Self {
        let guild = TestGuild::new();
        let (aria, bystander) = (guild.hunter_with(json!({"password": PASSWORD})), guild.hunter(50));
        Self { second: guild.second_server(), guild, aria, bystander }
    }

    fn log_aria_in(&self) -> Value {
        self.guild.anonymous().login(&self.aria.username, PASSWORD).expect_ok()
    }

    #[track_caller]
    fn assert_ended_by(&self, tokens: &Value, end: impl FnOnce() -> Reply) {
        let here = self.guild.anonymous().signed_in(tokens);
        let there = here.via(&self.second);
        let mut streams = [here.stream(), there.stream()];

        end().expect_ok();

        here.get("/guild").expect_problem(401, "unauthorized");
        eventually("the other server refuses the token", || there.get("/guild").status == 401);
        for stream in &mut streams {
            stream.expect_end();
        }
        self.guild.server.restart();
        here.get("/guild").expect_problem(401, "unauthorized");
        here.get("/events/stream").expect_problem(401, "unauthorized");
        if tokens.get("refresh_token").is_some() {
            self.guild.anonymous().refresh(tokens).expect_problem(401, "unauthorized");
        }
        self.bystander.get("/guild").expect_ok();
    }
}

#[test]
fn logging_out_ends_that_sign_in_alone() {
    let fixture = Fixture::new();
    let tokens = fixture.log_aria_in();

    fixture.assert_ended_by(&tokens, || fixture.aria.signed_in(&tokens).post_empty("/auth/logout"));

    fixture.aria.get("/guild").expect_ok();
}

#[test]
fn changing_the_password_ends_the_other_sign_ins() {
    let fixture = Fixture::new();
    let change = json!({"current_password": PASSWORD, "new_password": "a-better-password"});

    fixture.assert_ended_by(&fixture.log_aria_in(), || fixture.aria.put("/auth/password", change));

    fixture.aria.get("/guild").expect_ok();
}

#[test]
fn a_password_reset_ends_every_sign_in() {
    let fixture = Fixture::new();
    let reset = json!({"password": "a-better-password"});

    fixture.assert_ended_by(&fixture.log_aria_in(), || fixture.guild.master.patch(&fixture.aria.path, reset));

    fixture.aria.get("/guild").expect_problem(401, "unauthorized");
}

#[test]
fn deleting_a_hunter_ends_their_sign_ins() {
    let fixture = Fixture::new();

    fixture.assert_ended_by(&fixture.aria.tokens, || fixture.guild.master.delete(&fixture.aria.path));
}

#[test]
fn deleting_an_api_key_ends_it() {
    let fixture = Fixture::new();
    let key = fixture.guild.create("/api-keys", json!({"name": "Bot"}));

    fixture.assert_ended_by(&json!({"access_token": key.json["key"]}), || fixture.guild.master.delete(&key.path));
}

#[test]
fn deleting_an_api_key_ends_the_sign_ins_that_it_made_however_often_they_were_refreshed() {
    let fixture = Fixture::new();
    let (key, bot) = fixture.guild.api_key("Bot");
    let minted = bot.post_empty(&fixture.aria.at("tokens")).expect_ok();
    let refreshed = fixture.guild.anonymous().refresh(&minted).expect_ok();

    fixture.assert_ended_by(&refreshed, || fixture.guild.master.delete(&key.path));

    fixture.aria.get("/guild").expect_ok();
}

#[test]
fn a_server_that_lost_touch_with_the_database_reads_every_revocation_again() {
    let guild = TestGuild::new();
    let (aria, proxy) = (guild.hunter(50), Proxy::to(&guild.database));
    let cut_off = Server::start(Settings::default().database(&proxy.url));
    aria.via(&cut_off).get("/guild").expect_ok();
    proxy.set(Link::Down);
    // A server trusts its cache for this long, and a 503 may come sooner for other reasons.
    std::thread::sleep(std::time::Duration::from_millis(1500));
    eventually("its list of revocations is out of date", || aria.via(&cut_off).get("/api-keys").status == 503);

    aria.post_empty("/auth/logout").expect_ok();
    // After a crash or a failover, PostgreSQL may hand out transaction ids that this server has already gone past.
    guild.database.connect().execute("UPDATE revocations SET transaction_id = 3");
    proxy.set(Link::Up);

    let answer = wait_for("it answers again", || Some(aria.via(&cut_off).get("/guild")).filter(|it| it.status != 503));
    answer.expect_problem(401, "unauthorized");
}

/// The status line that answers a credit to the treasury whose body is held back until after `meanwhile`.
fn credit_with_a_late_body(client: &Client, meanwhile: impl FnOnce()) -> String {
    let (address, token, body) = (client.address(), client.token(), adjustment(5).to_string());
    let mut socket = TcpStream::connect(address).unwrap();
    socket.set_read_timeout(Some(TIMEOUT)).unwrap();
    write!(socket, "POST /api/v1/guild/adjustments HTTP/1.1\r\nHost: {address}\r\nAuthorization: Bearer {token}\r\n")
        .unwrap();
    write!(socket, "Content-Type: application/json\r\nContent-Length: {}\r\n\r\n", body.len()).unwrap();
    // The server gives no sign of having admitted the request.
    std::thread::sleep(Duration::from_millis(300));
    meanwhile();
    std::thread::sleep(Duration::from_secs(2));
    socket.write_all(body.as_bytes()).unwrap();
    BufReader::new(socket).lines().next().unwrap().unwrap()
}

#[test]
fn a_body_that_arrives_after_the_senders_rights_have_gone_is_refused() {
    let guild = TestGuild::new();
    let ((key, bot), officer) = (guild.api_key("Bot"), guild.officer(&["rewards"]));

    assert_eq!(credit_with_a_late_body(&bot, || ()), "HTTP/1.1 200 OK");
    let deleted = credit_with_a_late_body(&bot, || drop(guild.master.delete(&key.path).expect_ok()));
    let demoted = credit_with_a_late_body(&officer, || guild.set_permissions(&officer, &[]));

    assert_eq!([deleted, demoted], ["HTTP/1.1 401 Unauthorized"; 2]);
    assert_eq!(guild.treasury(), 5);
}
