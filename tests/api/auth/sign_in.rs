//! Passwords, tokens, and how a sign-in ends.

use std::thread;
use std::time::Duration;

use base64::prelude::*;
use jsonwebtoken::{Algorithm, EncodingKey, Header};

use crate::support::*;

const PASSWORD: &str = "a-hunters-password";

fn with_password(guild: &Guild, username: &str) -> Hunter {
    guild.hunter_with(json!({"username": username, "password": PASSWORD}))
}

fn refresh(guild: &Guild, tokens: &Value) -> Reply {
    guild.anonymous().refresh(tokens)
}

pub fn claims(token: &str) -> Value {
    serde_json::from_slice(&BASE64_URL_SAFE_NO_PAD.decode(token.split('.').nth(1).unwrap()).unwrap()).unwrap()
}

#[track_caller]
fn assert_signed_out(guild: &Guild, tokens: &Value) {
    guild.anonymous().signed_in(tokens).get("/guild").expect_problem(401, "unauthorized");
    refresh(guild, tokens).expect_status(401);
}

#[test]
fn logging_in_gives_a_fifteen_minute_jwt_that_names_the_role_and_the_guild() {
    let guild = TestGuild::new();
    let aria = with_password(&guild, "Aria");

    let master = guild.anonymous().login("guildmaster", MASTER_PASSWORD).expect_status(200);
    let hunter = guild.anonymous().login("aRIA", PASSWORD).expect_status(200);

    assert_has(&master, json!({"hunter": null, "recommendations": null}));
    assert_has(&hunter, json!({"hunter": aria.read("/hunters/me"), "recommendations": aria.read("/recommendations")}));
    assert_eq!(claims(text(&hunter["access_token"]))["sub"], aria.id.to_string());
    for (tokens, role) in [(master, "guild_master"), (hunter, "hunter")] {
        assert_has(&tokens, json!({"token_type": "Bearer", "expires_in": 900, "role": role}));
        let claims = claims(text(&tokens["access_token"]));
        assert_has(
            &claims,
            json!({"role": role, "guild": aria.read("/guild")["id"], "exp": int(&claims["iat"]) + 900}),
        );
    }
}

#[test]
fn every_wrong_login_gets_the_same_answer() {
    let guild = TestGuild::new();
    with_password(&guild, "aria");
    let passwordless = guild.hunter(50);
    let rivals = guild.other_guild().master.read("/guild");

    let problems = [
        json!({"username": "aria", "password": "not-her-password"}),
        json!({"username": "aria", "password": "short"}),
        json!({"username": "nobody", "password": PASSWORD}),
        json!({"username": passwordless.username, "password": PASSWORD}),
        json!({"username": "aria", "password": PASSWORD, "guild": "nowhere"}),
        json!({"username": "aria", "password": PASSWORD, "guild": rivals["slug"]}),
    ]
    .map(|credentials| guild.anonymous().post("/auth/login", credentials).expect_problem(401, "invalid_credentials"));

    assert!(problems.iter().all(|problem| problem["detail"] == problems[0]["detail"]), "{problems:#?}");
}

#[test]
fn a_token_that_this_database_did_not_sign_is_refused() {
    let guild = TestGuild::new();
    let aria = guild.hunter(50);
    let [header, payload, signature] = aria.token().split('.').collect::<Vec<_>>()[..] else { panic!("not a JWT") };
    let encode = |part: Value| BASE64_URL_SAFE_NO_PAD.encode(part.to_string());
    let promoted = encode(merged(claims(aria.token()), json!({"role": "guild_master"})));
    let unsigned = encode(json!({"alg": "none", "typ": "JWT"}));

    for token in [
        "nonsense",
        &format!("{header}.{promoted}.{signature}"),
        &format!("{unsigned}.{payload}."),
        text(&aria.tokens["refresh_token"]),
        TestGuild::new().master.token(),
        OPERATOR_KEY,
    ] {
        aria.with_token(token).get("/guild").expect_problem(401, "unauthorized");
    }
    aria.with_header("Authorization", aria.token()).get("/guild").expect_problem(401, "unauthorized");
    guild.anonymous().post("/auth/refresh", json!({"refresh_token": aria.token()})).expect_status(401);
}

#[test]
fn a_refresh_token_works_once_and_a_late_second_use_ends_the_sign_in() {
    let guild = Guild::new();
    let aria = guild.hunter(50);

    let renewed = refresh(&guild, &aria.tokens).expect_ok();
    refresh(&guild, &aria.tokens).expect_status(401);

    assert_ne!(renewed["refresh_token"], aria.tokens["refresh_token"]);
    assert_eq!(aria.signed_in(&renewed).read("/hunters/me"), renewed["hunter"], "a second tab ends nothing");

    thread::sleep(Duration::from_millis(10_500));
    refresh(&guild, &aria.tokens).expect_status(401);
    assert_signed_out(&guild, &renewed);
}

#[test]
fn logging_out_ends_that_sign_in_and_no_other() {
    let guild = TestGuild::new();
    let phone = guild.hunter(50);
    let laptop = guild.sign_in(phone.id);

    phone.post_empty("/auth/logout").expect_status(204);

    assert_signed_out(&guild, &phone.tokens);
    laptop.get("/hunters/me").expect_ok();
}

#[test]
fn changing_the_password_ends_the_other_sign_ins() {
    let guild = TestGuild::new();
    let phone = with_password(&guild, "aria");
    let laptop = guild.sign_in(phone.id);
    let change = |current: &str, new: &str| {
        phone.put("/auth/password", json!({"current_password": current, "new_password": new}))
    };

    change("not-her-password", "a-brand-new-password").expect_problem(403, "invalid_credentials");
    change(PASSWORD, "too short").expect_invalid(&["new_password"]);
    laptop.get("/hunters/me").expect_ok();
    change(PASSWORD, "a-brand-new-password").expect_status(204);

    assert_signed_out(&guild, &laptop.tokens);
    phone.get("/hunters/me").expect_ok();
    guild.anonymous().login("aria", PASSWORD).expect_status(401);
    guild.anonymous().login("aria", "a-brand-new-password").expect_ok();
}

#[test]
fn a_reset_password_or_a_deletion_signs_the_hunter_out() {
    let guild = TestGuild::new();
    let (aria, bram) = (guild.hunter(50), guild.hunter(50));

    let reset = guild.master.patch(&aria.path, json!({"password": PASSWORD})).expect_ok();
    guild.master.delete(&bram.path).expect_ok();

    assert!(![PASSWORD, "argon2", "\"password"].iter().any(|secret| reset.to_string().contains(secret)), "{reset}");
    assert_signed_out(&guild, &aria.tokens);
    assert_signed_out(&guild, &bram.tokens);
    guild.anonymous().login(&aria.username, PASSWORD).expect_ok();
}

#[test]
fn a_restart_signs_nobody_out() {
    let guild = TestGuild::new();
    let aria = guild.hunter(50);

    guild.server.restart();

    aria.get("/hunters/me").expect_ok();
    refresh(&guild, &aria.tokens).expect_ok();
}

#[test]
fn ten_failed_logins_or_password_changes_throttle_that_account_alone() {
    let guild = TestGuild::new();
    let aria = with_password(&guild, "aria");
    with_password(&guild, "bram");
    let guess = json!({"current_password": "not-her-password", "new_password": PASSWORD});

    aria.put("/auth/password", guess).expect_status(403);
    for username in ["aria", "ARIA", "Aria"].repeat(3) {
        guild.anonymous().login(username, "not-her-password").expect_status(401);
    }

    let throttled = guild.anonymous().login("aria", PASSWORD);
    throttled.expect_problem(429, "rate_limited");
    assert!((1..=60).contains(&throttled.header("Retry-After").unwrap().parse::<u32>().unwrap()));
    guild.anonymous().login("bram", PASSWORD).expect_ok();
}

#[test]
fn no_secret_is_stored_or_logged_as_it_was_given() {
    let guild = TestGuild::new();
    let aria = with_password(&guild, "aria");
    let keyed = guild.master.with_header("Idempotency-Key", "ignored");
    let key = keyed.post("/api-keys", json!({"name": "Bot"})).expect_ok();
    keyed.post("/hunters", json!({"username": "bram", "name": "Bram", "power": 50, "password": PASSWORD})).expect_ok();

    let mut connection = guild.database.connect();
    let tables = connection.texts("SELECT relid::regclass FROM pg_stat_user_tables");
    let rows = tables.iter().flat_map(|table| connection.texts(&format!("SELECT t FROM {table} t")));
    let everything = rows.collect::<String>() + &guild.server.stderr() + &guild.server.stdout();

    assert!(everything.contains("$argon2id$"));
    for secret in [PASSWORD, MASTER_PASSWORD, text(&aria.tokens["refresh_token"]), aria.token(), text(&key["key"])] {
        assert!(!everything.contains(secret) && !everything.contains(&hex::encode(secret)), "{secret}");
    }
}

#[test]
fn an_access_token_and_its_stream_end_when_it_expires() {
    let guild = TestGuild::new();
    let aria = guild.hunter(50);
    // Rather than wait 15 minutes, this signs the same claims again with an earlier end.
    let key = guild.database.connect().texts("SELECT encode(signing_key, 'hex') FROM settings").remove(0);
    let key = EncodingKey::from_secret(&hex::decode(key).unwrap()).unwrap();
    let short = merged(claims(aria.token()), json!({"exp": chrono::Utc::now().timestamp() + 6}));
    let fading = aria.with_token(&jsonwebtoken::encode(&Header::new(Algorithm::HS256), &short, &key).unwrap());

    fading.stream().expect_end();

    eventually("the token is refused", || fading.get("/guild").code() == "unauthorized");
    refresh(&guild, &aria.tokens).expect_ok();
}

#[test]
fn a_refresh_token_lasts_thirty_days() {
    let guild = TestGuild::new();
    let (aria, bram) = (guild.hunter(50), guild.hunter(50));
    let pass = |time: &str| {
        let age = |table| format!("UPDATE {table} SET expires_at = expires_at - interval '{time}';");
        guild.database.connect().execute(&["refresh_tokens", "sign_ins"].map(age).concat());
    };

    pass("29 days 22 hours");
    let renewed = refresh(&guild, &aria.tokens).expect_ok();
    pass("4 hours");

    refresh(&guild, &bram.tokens).expect_status(401);
    refresh(&guild, &renewed).expect_ok();
}

#[test]
fn an_access_token_without_permissions_or_an_epoch_is_refused() {
    let guild = TestGuild::new();
    let aria = guild.hunter(50);
    let key = guild.database.connect().texts("SELECT encode(signing_key, 'hex') FROM settings").remove(0);
    let key = EncodingKey::from_secret(&hex::decode(key).unwrap()).unwrap();

    for (left_out, status) in [("nothing", 200), ("permissions", 401), ("epoch", 401)] {
        let mut claims = claims(aria.token());
        claims.as_object_mut().unwrap().remove(left_out);
        let token = jsonwebtoken::encode(&Header::new(Algorithm::HS256), &claims, &key).unwrap();
        aria.with_token(&token).get("/guild").expect_status(status);
    }
}
