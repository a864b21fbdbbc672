//! Links that make new hunters, and what a wrong code is told.

use crate::support::*;

const DAY: i64 = 24 * 60 * 60;

#[test]
fn a_stranger_joins_by_a_link_and_takes_a_quest() {
    let guild = TestGuild::new();
    let (rivals, visitor) = (guild.other_guild(), guild.anonymous());
    let invitation = rivals.master.invite(json!({"power": 35}));
    let slug = rivals.master.read("/guild")["slug"].clone();
    let previewed = preview_invitation(&guild, &invitation).expect_ok();
    assert_eq!(previewed, json!({"guild": {"slug": slug, "name": "Rivals"}, "username": null}));

    let tokens = visitor.join(&invitation, "wren").expect_status(200);

    assert_has(&tokens["hunter"], json!({"username": "wren", "power": 35, "permissions": [], "money_coppers": 0}));
    visitor.signed_in(&tokens).take(&rivals.quest(Rank::C), Solo).expect_ok();
    visitor.post("/auth/login", json!({"guild": slug, "username": "wren", "password": HUNTER_PASSWORD})).expect_ok();
    assert!(guild.master.list("/hunters").is_empty());
    let used = json!({"actor": {"name": "New"}, "data": {"invitation_id": invitation.id, "hunter_id": tokens["hunter"]["id"]}});
    assert_has(&rivals.events("invitation.used")[0], used);
    assert!(events_of(&visitor.signed_in(&tokens), "invitation.").is_empty());
}

#[test]
fn a_code_is_shown_once_and_kept_nowhere() {
    let guild = TestGuild::new();
    let keyed = guild.master.with_header("Idempotency-Key", "invite");
    let (invitation, another) = (keyed.invite(json!({})), keyed.invite(json!({})));
    let code = text(&invitation.json["code"]);

    assert_fields(&invitation.json, "id code link hunter_id power uses_left expires_at");
    assert_has(
        &invitation.json,
        json!({"link": format!("/#/join/{code}"), "hunter_id": null, "power": 21, "uses_left": 1}),
    );
    assert!(code.len() >= 22 && another.json["code"] != code);
    let hidden = merged(invitation.json.clone(), json!({"code": null, "link": null}));
    assert_eq!(guild.master.read(&invitation.path), hidden);
    assert_eq!(guild.master.walk("/invitations", 1)[0], hidden);
    preview_invitation(&guild, &invitation).expect_ok();
    let stored = guild.database.connect().texts("SELECT row::text FROM invitations AS row").concat();
    let in_hex: String = code.bytes().map(|byte| format!("{byte:02x}")).collect::<Vec<_>>().concat();
    for place in [stored, json!(guild.events("invitation.created")).to_string(), guild.server.stderr()] {
        assert!(!place.contains(code) && !place.contains(&in_hex), "{place}");
    }
}

#[test]
fn a_link_starts_with_the_public_url() {
    let guild = TestGuild::with(Settings::default().args(&["--public-url", "https://guild.example/"]));
    guild.hunter(50);

    let made = guild.master.invite(json!({})).json;

    assert_eq!(made["link"], format!("https://guild.example/#/join/{}", text(&made["code"])));
    assert!(guild.master.post_empty("/invitations/roster").text().contains(",https://guild.example/#/join/"));
}

#[test]
fn an_invitations_fields_have_limits() {
    let guild = TestGuild::new();
    let aria = guild.hunter(50);
    let end_of = |terms: Value| time(&guild.master.invite(terms).json["expires_at"]);
    let soonest = end_of(json!({"expires_in_seconds": 1}));

    for (terms, days) in [(json!({}), 7), (json!({"expires_in_seconds": 365 * DAY}), 365)] {
        assert_eq!((end_of(terms) - soonest + chrono::TimeDelta::seconds(1)).num_days(), days);
    }
    for (terms, field) in [
        (json!({"expires_in_seconds": 365 * DAY + 1}), "expires_in_seconds"),
        (json!({"expires_in_seconds": 0}), "expires_in_seconds"),
        (json!({"uses": 0}), "uses"),
        (json!({"power": 20}), "power"),
        (json!({"power": 101}), "power"),
        (json!({"permissions": ["read"]}), "permissions"),
        (json!({"hunter_id": 999_999}), "hunter_id"),
        (json!({"hunter_id": aria.id, "uses": 2}), "uses"),
        (json!({"hunter_id": aria.id, "uses": null}), "uses"),
        (json!({"hunter_id": aria.id, "power": 50}), "power"),
    ] {
        guild.master.post("/invitations", terms).expect_invalid(&[field]);
    }
}

#[test]
fn each_join_spends_one_use_and_a_refused_one_none() {
    let guild = TestGuild::new();
    let (visitor, aria) = (guild.anonymous(), guild.hunter(50));
    let (twice, endless) = (guild.master.invite(json!({"uses": 2})), guild.master.invite(json!({"uses": null})));
    let good = json!({"code": twice.json["code"], "username": "wren", "name": "Wren", "password": HUNTER_PASSWORD});

    for taken in [aria.username.to_uppercase(), "guildmaster".to_owned()] {
        visitor.join(&twice, &taken).expect_problem(409, "username_taken");
    }
    for (field, bad) in [
        ("password", json!("short")),
        ("username", json!(null)),
        ("name", json!(null)),
        ("power", json!(100)),
        ("permissions", json!(["read"])),
    ] {
        visitor.post("/auth/join", merged(good.clone(), json!({field: bad}))).expect_invalid(&[field]);
    }
    assert_eq!(guild.master.read(&twice.path)["uses_left"], 2);

    visitor.join(&twice, "first").expect_ok();
    assert_eq!(guild.master.read(&twice.path)["uses_left"], 1);
    visitor.join(&twice, "second").expect_ok();
    visitor.join(&twice, "third").expect_problem(404, "invitation_not_found");
    guild.master.get(&twice.path).expect_problem(404, "not_found");
    for username in ["third", "fourth", "fifth"] {
        visitor.join(&endless, username).expect_ok();
    }
    assert_has(&json!(guild.master.list("/invitations")), json!([{"id": endless.id, "uses_left": null}]));
}

#[test]
fn an_unknown_spent_expired_withdrawn_or_orphaned_code_gets_the_same_answer() {
    let guild = TestGuild::new();
    let (key, bot) = guild.api_key("Bot");
    let [spent, expired, withdrawn] = [(); 3].map(|()| guild.master.invite(json!({})));
    let orphaned = bot.invite(json!({}));
    let unknown = Resource { json: json!({"code": "no such code"}), ..spent.clone() };
    guild.anonymous().join(&spent, "first").expect_ok();
    let expiry = format!("UPDATE invitations SET expires_at = now() - interval '1 second' WHERE id = {}", expired.id);
    guild.database.connect().execute(&expiry);
    guild.master.delete(&withdrawn.path).expect_status(204);
    guild.master.delete(&key.path).expect_status(204);

    let mut answers = Vec::new();
    for invitation in [&unknown, &spent, &expired, &withdrawn, &orphaned] {
        // A username that is taken would be a 409, if the code were right.
        for reply in [preview_invitation(&guild, invitation), guild.anonymous().join(invitation, "first")] {
            answers.push(reply.expect_problem(404, "invitation_not_found"));
        }
        assert!(!is_invitation_open(&guild, invitation));
    }

    assert!(answers.iter().all(|answer| *answer == answers[0]), "{answers:#?}");
    assert_eq!(guild.events("invitation.deleted")[0]["data"]["invitation_id"], withdrawn.id);
}

#[test]
fn ten_wrong_codes_shut_that_address_out_on_every_server() {
    let guild = TestGuild::with(Settings::default().args(&["--trusted-proxy", "127.0.0.1"]));
    let (visitor, invitation) = (guild.anonymous(), guild.master.invite(json!({})));
    let wrong = |n: usize| Resource { json: json!({"code": format!("guess {n}")}), ..invitation.clone() };
    let second = guild.second_server();

    for n in 0..9 {
        let reply = if n % 2 == 0 { preview_invitation(&guild, &wrong(n)) } else { visitor.join(&wrong(n), "wren") };
        reply.expect_problem(404, "invitation_not_found");
    }
    preview_invitation(&guild, &invitation).expect_ok();
    preview_invitation(&guild, &wrong(9)).expect_problem(404, "invitation_not_found");

    for reply in [
        preview_invitation(&guild, &wrong(10)),
        preview_invitation(&guild, &invitation),
        visitor.via(&second).join(&invitation, "wren"),
    ] {
        reply.expect_problem(429, "rate_limited");
        assert!((1..=60).contains(&reply.header("Retry-After").unwrap().parse::<u32>().unwrap()));
    }
    visitor.login("guildmaster", MASTER_PASSWORD).expect_ok();
    visitor.with_header("X-Forwarded-For", "203.0.113.7").join(&invitation, "wren").expect_ok();
}
