//! Metrics, request ids and logs.

use crate::support::*;

fn verbose(args: &[&str]) -> TestGuild {
    TestGuild::with(Settings::default().env("GUILDHALL_LOG", "trace").args(args))
}

fn request_id(reply: &Reply) -> String {
    reply.header("X-Request-Id").unwrap_or_else(|| panic!("no request id: {reply:?}")).to_owned()
}

#[test]
fn metrics_are_for_the_operator_alone() {
    let guild = TestGuild::new();
    guild.anonymous().get("//metrics").expect_problem(401, "unauthorized");
    guild.master.get("//metrics").expect_problem(401, "unauthorized");

    let keyless = TestGuild::with(Settings::default().without_env("GUILDHALL_OPERATOR_KEY"));
    keyless.anonymous().with_token(OPERATOR_KEY).get("//metrics").expect_problem(401, "unauthorized");
}

#[test]
fn metrics_count_requests_by_route_and_not_by_path() {
    let guild = TestGuild::new();
    for unknown in 987_001..=987_003 {
        guild.master.get(&format!("/quests/{unknown}")).expect_problem(404, "not_found");
        guild.master.get(&format!("/no-such-route-{unknown}")).expect_problem(404, "not_found");
    }

    let metrics = guild.anonymous().with_token(OPERATOR_KEY).get("//metrics");

    metrics.expect_status(200);
    let metrics = metrics.text();
    let counts_them = |line: &str| line.contains("/quests/{id}\"") && line.contains("404") && line.ends_with(" 3");
    assert!(metrics.contains("# TYPE ") && metrics.lines().any(counts_them), "{metrics}");
    assert!(!metrics.contains("/987001") && !metrics.contains("no-such-route"), "{metrics}");
}

#[test]
fn every_reply_has_a_request_id_of_its_own_which_the_log_repeats() {
    let guild = verbose(&[]);
    let anonymous = guild.anonymous();
    let replies = [guild.master.get("/guild"), anonymous.get("/guild"), anonymous.get("/nowhere"), anonymous.get("//")];
    let request_ids: std::collections::HashSet<_> = replies.iter().map(request_id).collect();

    assert_eq!(request_ids.len(), replies.len());
    eventually("the log has each id", || request_ids.iter().all(|id| guild.server.stderr().contains(id)));
}

#[test]
fn json_logs_are_one_object_a_line() {
    let guild = verbose(&["--log-format", "json"]);
    let id = request_id(&guild.anonymous().login("line\nbreak\"", "not-the-password"));
    assert!(guild.server.terminate().success());

    let log = guild.server.stderr();
    assert!(log.contains(&id), "{log}");
    for line in log.lines() {
        let entry: Value = serde_json::from_str(line).expect(line);
        assert!(entry["timestamp"].is_string() && entry["level"].is_string(), "{line}");
    }
}

#[test]
fn no_secret_reaches_the_most_verbose_log() {
    let guild = verbose(&[]);
    let anonymous = guild.anonymous();
    let (first, second, wrong) = ("the-first-password", "the-second-password", "a-mistyped-password");
    let hunter = guild.hunter_with(json!({"password": first}));
    hunter.put("/auth/password", json!({"current_password": first, "new_password": second})).expect_ok();
    anonymous.login(&hunter.username, wrong).expect_status(401);
    anonymous.post("/auth/login", json!({"username": 7, "password": wrong})).expect_status(422);
    anonymous.refresh(&hunter.tokens).expect_ok();
    let key = guild.create("/api-keys", json!({"name": "Bot"})).json["key"].clone();
    anonymous.with_token(text(&key)).get("/guild").expect_ok();
    anonymous.get(&format!("/events/stream?access_token={}", guild.master.token())).expect_status(401);
    guild.other_guild();
    guild.server.terminate();

    let (output, url) = (guild.server.stderr() + &guild.server.stdout(), guild.database.url());
    let database_password = url.split([':', '@']).nth(2).unwrap();
    let tokens = [guild.master.token(), hunter.token(), text(&hunter.tokens["refresh_token"]), text(&key)];
    let passwords = [first, second, wrong, MASTER_PASSWORD, OPERATOR_KEY, database_password, "$argon2"];
    assert!(output.contains("/auth/login"), "requests are logged: {output}");
    for secret in tokens.into_iter().chain(passwords) {
        assert!(!output.contains(secret), "{secret} is in the log");
    }
}
