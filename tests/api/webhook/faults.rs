//! Delivery when servers die and receivers misbehave, and what it costs when nothing happens.

use std::sync::{Arc, mpsc};

use nix::sys::signal::Signal;
use parking_lot::Mutex;

use super::*;
use crate::faults::overload::peak_mib;
use crate::support::proxy::Proxy;
use crate::support::receiver::Answer;

#[test]
fn every_event_arrives_in_order_through_a_kill_and_a_receiver_that_fails_hangs_and_redirects() {
    let (guild, elsewhere, taken) =
        (guild_allowing_loopback(), Receiver::accepting(), Arc::new(Mutex::new(Vec::new())));
    let (location, accepted) = (format!("Location: {}\r\n", elsewhere.url), taken.clone());
    let receiver = Receiver::start(move |request, turn| match turn {
        2 | 12 => Answer::Hang,
        6 | 20 => Answer::Status(500),
        9 | 24 => Answer::Full(308, location.clone(), String::new()),
        16 => Answer::HangUp,
        _ => {
            accepted.lock().push(request.json());
            Answer::Status(200)
        }
    });
    hook_for_quests(&guild.master, &receiver);
    for _ in 0..5 {
        guild.quest(Rank::C);
    }
    receiver.after(3);
    // It starts only now, so that the first server is the one delivering.
    let second = Server::start(allowing_loopback().database(&guild.database.url()));
    guild.server.kill();
    receiver.after(4);

    guild.server.restart();
    let survivor = Guild { master: guild.master.via(&second) };
    at_once([&*guild, &survivor], |there| [Rank::C; 10].map(|rank| there.quest(rank)));
    let posted = survivor.master.list("/events?type=quest.created");
    eventually("the last event is taken", || taken.lock().last() == posted.last());

    let mut firsts = Vec::new();
    for event in taken.lock().iter() {
        firsts.extend((!firsts.contains(event)).then(|| event.clone()));
    }
    assert_eq!(firsts, posted);
    assert!(taken.lock().len() <= posted.len() + 2, "only the killed server's stint is made again");
    assert!(elsewhere.received().is_empty());
}

#[test]
fn receivers_that_hang_hold_up_no_request_no_connection_and_no_other_webhook() {
    let guild = TestGuild::with(allowing_loopback().env("GUILDHALL_POOL_SIZE", "1"));
    let (stuck, healthy) = (Receiver::start(|_, _| Answer::Hang), Receiver::accepting());
    for receiver in [&stuck; 9].into_iter().chain([&healthy]) {
        hook_for_quests(&guild.master, receiver);
    }
    post(&guild, "Rats");
    stuck.after(9);
    post(&guild, "Wolves");
    assert_eq!(titles(&healthy.until("Wolves")), ["Rats", "Wolves"]);
    guild.database.connect().execute("BEGIN; LOCK webhooks; COMMIT");
    let errors = column(&guild.master.list("/webhooks"), "last_error");
    assert_eq!(errors, vec![Value::Null; 10], "all of that was done before the first gave up");
}

#[test]
fn a_server_that_is_told_to_stop_repeats_no_event() {
    let ((arrive, arrived), (release, released)) = (mpsc::channel(), mpsc::channel::<()>());
    let receiver = Receiver::start(move |_, _| {
        arrive.send(()).ok();
        released.recv().ok();
        Answer::Status(204)
    });
    let guild = guild_allowing_loopback();
    hook_for_quests(&guild.master, &receiver);
    post(&guild, "Rats");
    arrived.recv_timeout(TIMEOUT).unwrap();
    guild.server.signal(Signal::SIGTERM);
    eventually("it no longer listens", || std::net::TcpStream::connect(guild.server.address()).is_err());
    drop(release);
    assert!(guild.server.await_exit().success());

    guild.server.restart();
    post(&guild, "Wolves");
    assert_eq!(titles(&receiver.until("Wolves")), ["Rats", "Wolves"]);
}

#[test]
fn idle_webhooks_cause_no_query() {
    let database = Database::migrated();
    let (proxy, receiver) = (Proxy::to(&database), Receiver::accepting());
    let server = Server::start(allowing_loopback().database(&proxy.url));
    let guild = Guild::first_of(&server);
    // Of the queries made while the feed is looked at ten times, those that concern webhooks.
    let about_webhooks = |first: &dyn Fn()| {
        let mut heard = Vec::new();
        let mut listen = |work: &dyn Fn()| {
            heard.extend(proxy.round_trips_during(work));
            heard.iter().filter(|sql| sql.contains("max(position) FROM events")).count() >= 10
        };
        listen(first);
        eventually("the feed is looked at", || listen(&|| std::thread::sleep(std::time::Duration::from_millis(500))));
        heard.iter().filter(|sql| sql.contains("webhooks")).count()
    };
    for _ in 0..10 {
        hook_for_quests(&guild.master, &receiver);
    }
    let busy = about_webhooks(&|| {
        post(&guild, "Rats");
        receiver.after(10);
    });
    assert!(busy > 0);
    eventually("a while passes without one", || about_webhooks(&|| {}) == 0);
}

/// Copies of the first guild, each with four webhooks like its first, and an event for them.
const THREE_HUNDRED_GUILDS: &str = "
    INSERT INTO guilds (slug, name) SELECT 'copy-' || n, 'Copy' FROM generate_series(1, 300) n;
    INSERT INTO webhooks (guild_id, sent_through, format, types, url, secret)
    SELECT guilds.id, 0, format, types, url, secret FROM guilds, webhooks, generate_series(1, 4) WHERE slug LIKE 'copy-%';
    INSERT INTO event_outbox (guild_id, audience, name, data)
    SELECT id, 0, 'quest.created', '{}' FROM guilds WHERE slug LIKE 'copy-%'";

#[test]
fn hundreds_of_guilds_whose_receivers_hang_delay_no_other_guild() {
    let (guild, stuck, healthy) =
        (guild_allowing_loopback(), Receiver::start(|_, _| Answer::Hang), Receiver::accepting());
    let model = hook_for_quests(&guild.master, &stuck);
    guild.database.connect().execute(THREE_HUNDRED_GUILDS);
    guild.master.delete(&model.path).expect_ok();
    stuck.after(400);

    hook_for_quests(&guild.master, &healthy);
    post(&guild, "Rats");
    healthy.until("Rats");

    let under_way = guild.database.connect().number("SELECT count(*) FROM webhooks WHERE leased_until > now()");
    assert!(under_way <= 512, "{under_way} deliveries are under way");
    assert!(stuck.received().len() < 1200, "it waited until each of the others had been tried");
    if let Some(peak_mib) = peak_mib(&guild.server) {
        println!("the server's memory peaked at {peak_mib} MiB");
    }
}
