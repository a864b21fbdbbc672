//! One careless client, and everyone else. The benchmark's `fairness` part has the timings.

use std::io::Write;
use std::net::TcpStream;
use std::thread;

use nix::sys::socket::setsockopt;
use nix::sys::socket::sockopt::Linger;

use super::overload::peak_mib;
use crate::support::race::WriteBarrier;
use crate::support::*;

const POOL_SIZE: usize = 4;

/// Until the connection closes, changing this guild's rows of the table waits, with no timeout to free the connection.
fn freeze(guild: &TestGuild, table: &str) -> SqlConnection {
    let (id, mut session) = (id(&guild.master.read("/guild")), guild.database.connect());
    session.execute(&format!(
        "CREATE FUNCTION frozen() RETURNS trigger LANGUAGE plpgsql SET lock_timeout = 0 AS
            'BEGIN PERFORM pg_advisory_xact_lock_shared(7, 7); RETURN NEW; END';
        CREATE TRIGGER frozen BEFORE UPDATE ON {table} FOR EACH ROW WHEN (NEW.guild_id = {id}) EXECUTE FUNCTION frozen();
        SELECT pg_advisory_lock(7, 7)"
    ));
    session
}

fn await_lock_waits(guild: &TestGuild, count: usize) {
    let mut barrier = WriteBarrier::close(&guild.database);
    eventually("the connections wait for locks", || barrier.waiting() >= count);
}

/// Sends the head of a POST, and as much of its body as is given.
pub fn begin_post(client: &Client, path: &str, content_type: &str, length: usize, body: &str) -> TcpStream {
    let mut socket = TcpStream::connect(client.address()).unwrap();
    let head = format!("POST /api/v1{path} HTTP/1.1\r\nHost: hall\r\nAuthorization: Bearer {}\r\n", client.token());
    write!(socket, "{head}Content-Type: {content_type}\r\nContent-Length: {length}\r\n\r\n{body}").unwrap();
    socket
}

#[test]
fn a_guild_that_waits_for_locks_on_every_connection_holds_up_nobody_else() {
    let (guild, settings) = (TestGuild::new(), json!({"password": HUNTER_PASSWORD}));
    let (other, bystander) = (guild.other_guild(), guild.hunter_with(settings));
    let (hunters, neighbour) = ([50; POOL_SIZE].map(|power| guild.hunter(power)), other.hunter(50));

    thread::scope(|scope| {
        let _frozen = freeze(&guild, "purses");
        scope.spawn(|| at_once(hunters.iter().cycle().take(24), |hunter| guild.adjust(hunter, 1)));
        await_lock_waits(&guild, POOL_SIZE);

        at_once(0..8, |_| neighbour.read("/quests"));
        neighbour.complete(&other.quest(Rank::C), Solo);
        bystander.read("/quests");
        guild.anonymous().login(&bystander.username, HUNTER_PASSWORD).expect_ok();
        guild.anonymous().get("//readyz").expect_ok();
    });
}

#[test]
fn an_import_and_the_edits_that_wait_for_it_hold_up_no_other_guild() {
    let guild = TestGuild::new();
    let (other, aria) = (guild.other_guild(), guild.hunter(50));
    let import = |master: &Client, username: &str| {
        let roster = format!("username,name,power\n{username},Renamed,60\n");
        master.request("POST", "/imports/hunters").body("text/csv", roster).send()
    };

    thread::scope(|scope| {
        let _frozen = freeze(&guild, "users");
        scope.spawn(|| import(&guild.master, &aria.username).expect_ok());
        await_lock_waits(&guild, 1);
        scope.spawn(|| at_once(0..12, |power| guild.master.patch(&aria.path, json!({"power": 70 + power}))));
        await_lock_waits(&guild, POOL_SIZE);

        other.master.read("/hunters");
        import(&other.master, "wren").expect_ok();
    });
}

#[test]
fn an_address_that_tries_many_usernames_is_shut_out_alone() {
    let guild = TestGuild::with(Settings::default().args(&["--trusted-proxy", "127.0.0.1"]));
    let from = |address: &str| guild.anonymous().with_header("X-Forwarded-For", address);
    let mut connection = guild.database.connect();

    for (first, second, other) in
        [("203.0.113.1", "::ffff:203.0.113.1", "203.0.113.2"), ("2001:db8::1", "2001:db8::f:0:0:2", "2001:db8:0:1::1")]
    {
        // One real failure and copies of it, since a hundred hashes would take seconds.
        from(first).login("ann", "a-wrong-password").expect_problem(401, "invalid_credentials");
        connection.execute(
            "INSERT INTO login_failures (pair, client)
            SELECT sha256(int4send(n)), client FROM generate_series(1, 98) n, login_failures
            WHERE id = (SELECT max(id) FROM login_failures)",
        );
        from(first).login("guildmaster", MASTER_PASSWORD).expect_ok();
        from(second).login("bob", "a-wrong-password").expect_problem(401, "invalid_credentials");

        for address in [first, second] {
            let reply = from(address).login("cid", "a-wrong-password");
            reply.expect_problem(429, "rate_limited");
            assert!(reply.header("Retry-After").is_some());
        }
        from(other).login("guildmaster", MASTER_PASSWORD).expect_ok();
    }
}

#[test]
fn clients_that_hang_up_leave_no_hashes_running_side_by_side() {
    let guild = TestGuild::new();
    let code = guild.master.post("/invitations", json!({})).expect_ok()["code"].clone();
    let operator = guild.anonymous().with_token(OPERATOR_KEY);
    let account = json!({"username": "wren", "password": MASTER_PASSWORD});
    let named = merged(account.clone(), json!({"name": "Wren"}));
    let routes = [
        (&guild.master, "/auth/login", json!({"username": "guildmaster", "password": MASTER_PASSWORD})),
        (&guild.master, "/auth/join", merged(named.clone(), json!({"code": code}))),
        (&guild.master, "/hunters", merged(named, json!({"power": 50}))),
        (&operator, "/guilds", json!({"slug": "north", "name": "North", "master": account})),
    ];
    let before = peak_mib(&guild.server);

    for (client, path, body) in routes {
        let body = body.to_string();
        let sockets = [(); 30].map(|()| begin_post(client, path, "application/json", body.len(), &body));
        // One by one, so that each is reset while the hash of the one before may still run.
        for socket in sockets {
            guild.master.read("/guild");
            setsockopt(&socket, Linger, &nix::libc::linger { l_onoff: 1, l_linger: 0 }).unwrap();
        }
    }

    guild.anonymous().login("guildmaster", MASTER_PASSWORD).expect_ok();
    // Up to four hashes of 19 MiB run at once, and one had run before.
    assert!(peak_mib(&guild.server) <= before.map(|before| before + 3 * 19 + 15), "{:?}", peak_mib(&guild.server));
}

#[test]
fn uploads_that_trickle_keep_no_other_guild_from_importing() {
    let guild = TestGuild::new();
    let other = guild.other_guild();
    let slow = [(); 6].map(|()| begin_post(&guild.master, "/imports/hunters", "text/csv", 1000, "u"));
    guild.master.read("/guild");

    let roster = "username,name,power\nwren,Wren,50\n";
    other.master.request("POST", "/imports/hunters").body("text/csv", roster).send().expect_ok();

    for socket in slow {
        socket.set_nonblocking(true).unwrap();
        assert!(socket.peek(&mut [0]).is_err(), "the import had to wait until a slow upload was refused");
    }
}

#[test]
fn a_credential_has_128_streams_and_a_key_as_many_for_each_hunter() {
    let guild = TestGuild::new();
    let (aria, bot) = (guild.hunter(50), guild.api_key("Herald").1);
    let mut streams: Vec<_> = (0..128).map(|_| bot.stream()).collect();

    let refused = bot.get("/events/stream");
    refused.expect_problem(429, "rate_limited");
    assert!(refused.header("Retry-After").is_some());
    let _others = [guild.master.stream(), bot.acting_as(&aria).stream()];

    streams.pop();
    let operator = guild.anonymous().with_token(OPERATOR_KEY);
    eventually("the closed stream is noticed", || {
        guild.quest(Rank::C);
        operator.get("//metrics").text().contains("event_streams 129\n")
    });
    bot.stream();
}

#[test]
fn a_rate_limit_is_the_operators_choice_and_counts_each_credential_alone() {
    let guild = TestGuild::new();
    let (bots, aria) = ([guild.api_key("Herald").1, guild.api_key("Crier").1], guild.hunter(50));
    let limited = Server::start(Settings::default().args(&["--rate-limit", "1"]).database(&guild.database.url()));

    let refused = wait_for("the limit is met", || {
        at_once(0..4, |_| bots[0].via(&limited).get("/guild")).into_iter().find(|reply| !reply.is_ok())
    });

    refused.expect_problem(429, "rate_limited");
    assert_eq!(refused.header("Retry-After"), Some("1"));
    // Its export is admitted anew as it goes, and counts once.
    bots[1].via(&limited).get("/exports/hunters.csv").expect_ok();
    aria.via(&limited).read("/guild");
    eventually("the limit lifts", || bots[0].via(&limited).get("/guild").is_ok());
    at_once(0..50, |_| bots[0].read("/guild"));
}
