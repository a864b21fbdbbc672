//! `--domain`, against Pebble. Without it these tests fail where `CI` is set, and are skipped elsewhere.

mod pebble;

use std::fs::{self, File};
use std::io::{Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::path::PathBuf;
use std::process::{Child, Stdio};
use std::thread::sleep;
use std::time::Duration;

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;

use self::pebble::{DOMAIN, Pebble};
use super::backup::back_up;
use super::doctor::{assert_reports, diagnosis};
use super::set_up::{answers, printed_code};
use super::{expect_refusal, on_database};
use crate::support::*;

/// A server with HTTPS. It also has the usual plain port, by which a test prepares the game.
struct Site<'a> {
    pebble: &'a Pebble,
    server: Server,
}

impl<'a> Site<'a> {
    fn start(pebble: &'a Pebble, database: &Database, http_port: u16, settings: Settings) -> Self {
        let flags = pebble.flags(0, http_port);
        let settings = settings.args(&Vec::from_iter(flags.iter().map(String::as_str))).database(&database.url());
        Self { pebble, server: Server::start(settings) }
    }

    fn address_after(&self, words: &str) -> SocketAddr {
        self.server.stdout().split_once(words).unwrap().1.split_whitespace().next().unwrap().parse().unwrap()
    }

    fn https_port(&self) -> u16 {
        self.address_after("listening on https://").port()
    }

    fn http_port(&self) -> u16 {
        self.address_after("redirecting http://").port()
    }

    fn url(&self, path: &str) -> String {
        format!("https://{DOMAIN}:{}{path}", self.https_port())
    }

    /// The answer, with its head.
    fn get(&self, url: &str, args: &[&str]) -> String {
        run(self.pebble.curl().args(["-i", url]).args(args), "").expect_ok()
    }

    /// The serial number of the certificate that a new connection gets, if it is trusted.
    fn serial(&self) -> Option<String> {
        let finished = run(self.pebble.curl().args([&self.url("/healthz"), "-w", "%{certs}"]), "");
        let serial = finished.stdout.lines().find(|line| line.starts_with("Serial Number"));
        serial.filter(|_| finished.status.success()).map(String::from)
    }

    fn await_certificate(&self) -> String {
        wait_for("there is a certificate", || self.serial())
    }

    fn stream(&self, client: &Client, version: &str) -> Stream {
        let output = scratch_dir().join("stream");
        let mut curl = self.pebble.curl();
        curl.args([version, "-iN", &self.url("/api/v1/events/stream"), "--oauth2-bearer", client.token()]);
        let stream = Stream { curl: curl.stdout(File::create(&output).unwrap()).spawn().unwrap(), output };
        stream.await_text("id: ");
        stream
    }

    fn doctor(&self, database: &Database) -> String {
        diagnosis(on_database(database, &["doctor"]).args(self.pebble.flags(self.https_port(), self.http_port())))
    }
}

struct Stream {
    curl: Child,
    output: PathBuf,
}

impl Stream {
    #[track_caller]
    fn await_text(&self, text: &str) {
        eventually(&format!("the stream has {text}"), || fs::read_to_string(&self.output).unwrap().contains(text));
    }
}

impl Drop for Stream {
    fn drop(&mut self) {
        self.curl.kill().ok();
        self.curl.wait().ok();
    }
}

const MAKE_DUE: &str = "UPDATE certificates SET order_at = now()";
const MINUTES_TO_ORDER: &str = "SELECT ceil(extract(epoch FROM order_at - now()) / 60) FROM certificates";

#[test]
fn a_certificate_is_ordered_served_renewed_in_place_and_shared() {
    let Some(pebble) = Pebble::start() else { return };
    let database = Database::migrated();
    let settings = Settings::default().env("GUILDHALL_LOG", "debug");
    let site = Site::start(&pebble, &database, pebble.challenge_port, settings);
    let first = site.await_certificate();
    let mut sql = database.connect();

    let page = site.get(&site.url("/"), &[]);
    assert_reports(&page, &["HTTP/2 200", "strict-transport-security: max-age=31536000\r\n", "<title>"]);
    assert_eq!(site.server.anonymous().get("//healthz").header("strict-transport-security"), None);
    eventually("it is renewed after 60 of 90 days", || (sql.number(MINUTES_TO_ORDER) - 60 * 24 * 60).abs() < 10);

    let guild = Guild::first_of(&site.server);
    assert!(text(&guild.create("/invitations", json!({})).json["link"]).starts_with(&site.url("/#/join/")));
    let streams = [("--http2", "HTTP/2 200"), ("--http1.1", "HTTP/1.1 200")].map(|(version, status)| {
        let stream = site.stream(&guild.master, version);
        stream.await_text(status);
        stream
    });

    let second_site = Site::start(&pebble, &database, 0, Settings::default());
    assert_eq!((second_site.serial(), pebble.orders()), (Some(first.clone()), 1));

    // Both servers find it due, and whichever orders, the authority asks the first.
    sql.execute(MAKE_DUE);
    let renewed = wait_for("it is renewed", || site.serial().filter(|serial| *serial != first));
    eventually("the second server has it too", || second_site.serial().as_ref() == Some(&renewed));
    guild.quest_with(Rank::C, json!({"title": "After the renewal"}));
    streams.iter().for_each(|stream| stream.await_text("After the renewal"));

    second_site.server.restart();
    assert_eq!((second_site.serial(), pebble.orders()), (Some(renewed), 2));
    assert_reports(&site.doctor(&database), &["ok Certificate", "ok Public URL", "ok Plain HTTP", "ok Clock"]);

    let keys = sql.texts(
        "SELECT unnest(ARRAY[split_part(private_key, E'\\n', 3), account::json ->> 'key_pkcs8']) FROM certificates",
    );
    let mut backup = String::new();
    flate2::read::GzDecoder::new(File::open(back_up(&database)).unwrap()).read_to_string(&mut backup).unwrap();
    let shown = backup + &site.server.stdout() + &site.server.stderr();
    assert!(keys.iter().all(|key| key.len() > 40 && !shown.contains(key.trim())));
}

#[test]
fn over_http_2_an_early_refusal_arrives_and_a_stop_waits_only_for_requests() {
    let Some(pebble) = Pebble::start() else { return };
    let database = Database::migrated();
    let site = Site::start(&pebble, &database, pebble.challenge_port, Settings::default());
    site.await_certificate();
    let master = Guild::first_of(&site.server).master;
    let post = || {
        let mut curl = pebble.curl();
        curl.args(["-i", "-X", "POST", &site.url("/api/v1/quests"), "--oauth2-bearer", master.token()]);
        curl.args(["-H", "Content-Type: application/json"]);
        curl
    };
    let refusal = run(post().args(["--data-binary", "@-"]), &" ".repeat(8 << 20)).expect_ok();
    assert_reports(&refusal, &["HTTP/2 413", "payload_too_large"]);

    let asleep = site.stream(&master, "--http2");
    kill(Pid::from_raw(asleep.curl.id().cast_signed()), Signal::SIGSTOP).unwrap();
    let trace = scratch_dir().join("trace");
    let mut upload = post();
    upload.args(["-v", "-T", "-"]).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(File::create(&trace).unwrap());
    let mut upload = upload.spawn().unwrap();
    eventually("the request has begun", || fs::read_to_string(&trace).unwrap().contains("> POST"));
    master.read("/guild");

    site.server.signal(Signal::SIGTERM);
    // Longer than an idle connection is kept.
    sleep(Duration::from_secs(4));
    upload.stdin.take().unwrap().write_all(Rank::C.quest().to_string().as_bytes()).unwrap();

    assert_reports(&String::from_utf8_lossy(&upload.wait_with_output().unwrap().stdout), &["HTTP/2 201"]);
    assert!(site.server.await_exit().success());
}

#[test]
fn plain_http_leads_to_the_domain_where_the_set_up_link_works() {
    let Some(pebble) = Pebble::start() else { return };
    let database = Database::migrated();
    let settings = Settings::default().without_env("GUILDHALL_MASTER_PASSWORD");
    let site = Site::start(&pebble, &database, pebble.challenge_port, settings);
    site.await_certificate();

    let plain =
        |path: &str| site.get(&format!("http://127.0.0.1:{}{path}", site.http_port()), &["-H", "Host: other.example"]);
    for path in ["/", "/?guild=north", "/api/v1/guild", "//other.example/%0d%0a"] {
        assert_reports(&plain(path), &["HTTP/1.1 308", &format!("location: {}\r\n", site.url(path))]);
    }
    assert_reports(&plain("/.well-known/acme-challenge/unknown"), &["HTTP/1.1 404"]);

    assert!(site.server.stdout().contains(&site.url("/#/setup/")));
    let body = answers(&printed_code(&site.server)).to_string();
    let answer = site.get(&site.url("/api/v1/auth/setup"), &["-H", "Content-Type: application/json", "-d", &body]);
    assert_reports(&answer, &["HTTP/2 200", "access_token"]);
}

#[test]
fn a_failure_says_what_to_check_waits_and_keeps_the_old_certificate() {
    let Some(pebble) = Pebble::start() else { return };
    let database = Database::migrated();
    let mut sql = database.connect();
    let mut await_failure = |attempts: i64, minutes: i64| {
        let failed = "SELECT coalesce(max(attempts), 0) FROM certificates WHERE last_error IS NOT NULL";
        eventually("the order fails", || sql.number(failed) == attempts);
        assert!((minutes - 1..=minutes).contains(&sql.number(MINUTES_TO_ORDER)));
    };
    let order_again = || database.connect().execute(&format!("{MAKE_DUE}, last_error = NULL"));

    // Nothing listens where the authority looks.
    let site = Site::start(&pebble, &database, 0, Settings::default());
    await_failure(1, 2);
    assert_reports(&site.get(&format!("http://127.0.0.1:{}/", site.http_port()), &[]), &["503", "guildhall doctor"]);
    assert_reports(&site.doctor(&database), &["FAULT Certificate", "port 80 is open", "FAULT Public URL"]);
    site.server.restart();
    eventually("the log says what to check", || site.server.stderr().contains("DNS record of localhost"));
    assert_eq!(pebble.orders(), 1, "a restart does not order again");

    let reachable = Site::start(&pebble, &database, pebble.challenge_port, Settings::default());
    order_again();
    let serial = site.await_certificate();
    eventually("it is stored", || database.connect().number("SELECT attempts FROM certificates") == 0);
    drop(reachable);

    for (attempts, minutes) in [(1, 2), (2, 15)] {
        order_again();
        await_failure(attempts, minutes);
    }
    assert_eq!(site.serial(), Some(serial));
    eventually("the log says so", || site.server.stderr().contains("the old one stays in use"));
    assert_reports(&site.doctor(&database), &["FAULT Certificate", "its renewal fails", "ok Public URL"]);
}

#[test]
fn the_demo_password_and_mistyped_settings_are_refused() {
    let database = Database::migrated();
    let serve = |args: &[&str]| {
        let mut command = on_database(&database, &["serve", "--acme-directory", "https://127.0.0.1:1/dir"]);
        command.args(args).envs([("GUILDHALL_HTTPS_BIND", "127.0.0.1:0"), ("GUILDHALL_HTTP_BIND", "127.0.0.1:0")]);
        command
    };
    expect_refusal(&mut serve(&["--domain", DOMAIN, "--demo"]), &["demo's known password", "--domain"]);
    assert_eq!(database.connect().number("SELECT count(*) FROM guilds"), 0);

    let settings = Settings::default().without_env("GUILDHALL_MASTER_PASSWORD").args(&["--demo"]);
    let demo = Server::start(settings.database(&database.url()));
    expect_refusal(&mut serve(&["--domain", DOMAIN]), &["demo's known password", "--domain"]);

    let taken = demo.address().to_string();
    expect_refusal(&mut serve(&["--domain", DOMAIN, "--http-bind", &taken]), &["stop the program", "--http-bind"]);
    expect_refusal(&mut serve(&["--domain", DOMAIN, "--public-url", "http://localhost"]), &["https://"]);
    for (args, words) in [
        (&["--domain", "https://localhost/"][..], "such as guild.example"),
        (&["--domain", DOMAIN, "--acme-root", "/dev/null"], "PEM"),
        (&[], "--domain"),
    ] {
        assert_reports(&run(&mut serve(args), "").expect_failure(), &[words]);
    }
}

#[test]
fn the_plain_port_speaks_no_http_2() {
    let mut socket = TcpStream::connect(Guild::new().master.address()).unwrap();
    socket.write_all(b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n").unwrap();
    let mut start = [0; 8];
    socket.read_exact(&mut start).unwrap();
    assert_eq!(&start, b"HTTP/1.1");
}
