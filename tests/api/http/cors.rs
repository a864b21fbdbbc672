//! CORS.

use crate::support::*;

fn preflight(guild: &Guild, origin: &str) -> Reply {
    let request = guild.anonymous().request("OPTIONS", "/quests/1").header("Origin", origin);
    let headers = "authorization,content-type,idempotency-key,if-match,act-as-hunter,last-event-id";
    request.header("Access-Control-Request-Method", "PATCH").header("Access-Control-Request-Headers", headers).send()
}

#[test]
fn only_the_listed_origins_are_allowed() {
    let origins = ["https://game.example", "http://localhost:5173"];
    let guild = TestGuild::with(Settings::default().args(&["--cors-origin", origins[0], "--cors-origin", origins[1]]));
    let allowed = |reply: &Reply| reply.header("Access-Control-Allow-Origin").map(str::to_owned);

    for origin in origins {
        let asked = preflight(&guild, origin);
        assert!(asked.is_ok() && allowed(&asked).as_deref() == Some(origin), "{asked:?}");
        for client in [guild.master.clone(), guild.anonymous()] {
            let reply = client.with_header("Origin", origin).get("/guild");
            assert_eq!(allowed(&reply).as_deref(), Some(origin), "a page can read refusals too");
        }
    }
    let created = guild.master.with_header("Origin", origins[0]).post("/quests", Rank::C.quest());
    let exposed = created.header("Access-Control-Expose-Headers").unwrap().to_lowercase();
    assert!(["etag", "location", "retry-after", "idempotency-replayed"].iter().all(|name| exposed.contains(name)));

    assert_eq!(allowed(&preflight(&guild, "https://game.example.org")), None);
    assert_eq!(allowed(&guild.master.with_header("Origin", "https://game.example.org").get("/guild")), None);
    guild.master.with_header("Origin", guild.server.url()).post("/quests", Rank::C.quest()).expect_status(201);
}

#[test]
fn an_origin_may_be_listed_with_the_port_that_browsers_leave_out() {
    let listed = "https://a.example:443,http://b.example:80,https://c.example:80,https://d.example:8443";
    let guild = TestGuild::with(Settings::default().args(&["--cors-origin", listed]));
    let is_let_in = |origin| preflight(&guild, origin).header("Access-Control-Allow-Origin") == Some(origin);

    for origin in ["https://a.example", "http://b.example", "https://c.example:80", "https://d.example:8443"] {
        assert!(is_let_in(origin), "{origin}");
    }
    assert!(!is_let_in("https://c.example") && !is_let_in("https://d.example"));
}

#[test]
fn by_default_no_other_origin_is_allowed() {
    let reply = preflight(&Guild::new(), "https://game.example");

    assert_eq!(reply.header("Access-Control-Allow-Origin"), None);
}
