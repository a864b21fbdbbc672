//! What one player, or one address, can make the server hold.

use crate::support::*;

#[track_caller]
fn assert_waits_for_the_hour(reply: &Reply) {
    reply.expect_problem(429, "rate_limited");
    let seconds: i64 = reply.header("Retry-After").unwrap().parse().unwrap();
    assert!((3000..=3600).contains(&seconds), "{seconds}");
}

#[test]
fn a_user_has_128_streams_however_they_sign_in_and_whomever_they_play() {
    let guild = TestGuild::new();
    let aria = guild.hunter(50);
    let (again, character) = (guild.sign_in(aria.id), guild.character_of(&aria));
    let _streams = Vec::from_iter((0..64).flat_map(|_| [aria.stream(), again.stream()]));

    for client in [guild.sign_in(aria.id).client, aria.acting_as(&character)] {
        // A stream that was let in would never end, so only the status is read.
        let mut request = ureq::get(format!("{}/api/v1/events/stream", guild.server.url()))
            .header("Authorization", format!("Bearer {}", client.token()));
        if client.token() == aria.token() {
            request = request.header("Act-As-Hunter", character.id.to_string());
        }
        assert!(matches!(request.call(), Err(ureq::Error::StatusCode(429))));
    }
    guild.master.stream();
}

#[test]
fn the_51st_sign_in_ends_the_one_refreshed_longest_ago() {
    let guild = TestGuild::new();
    let (aria, nobody) = (guild.officer(&[]), guild.anonymous());
    let mint = || guild.master.post_empty(&aria.at("tokens")).expect_ok();
    let minted = Vec::from_iter((0..49).map(|_| mint()));
    let refreshed = nobody.refresh(&minted[0]).expect_ok();

    // The helper had minted one before these.
    let _ = [mint(), mint()];

    nobody.refresh(&minted[1]).expect_status(401);
    eventually("its access token ends", || nobody.signed_in(&minted[1]).get("/guild").status == 401);
    for tokens in [&refreshed, &minted[2], &aria.tokens] {
        nobody.refresh(tokens).expect_ok();
    }
}

#[test]
fn a_sign_in_stores_32_refresh_tokens_and_a_deleted_one_still_shows_a_theft() {
    let guild = TestGuild::new();
    let (aria, nobody) = (guild.hunter(50), guild.anonymous());
    let stolen = nobody.refresh(&aria.tokens).expect_ok();

    let latest = (0..40).fold(stolen.clone(), |tokens, _| nobody.refresh(&tokens).expect_ok());

    let stored = "SELECT max(count) FROM (SELECT count(*) FROM refresh_tokens GROUP BY sign_in_id) counts";
    assert_eq!(guild.database.connect().number(stored), 32);
    nobody.refresh(&stolen).expect_status(401);
    nobody.refresh(&latest).expect_status(401);
}

#[test]
fn a_memo_is_stored_once_for_all_the_items_that_move() {
    let guild = TestGuild::new();
    guild.allow_gifts();
    let loot = Value::from_iter((0..20).map(|_| json!({"item_id": guild.item().id, "quantity": 1})));
    let (aria, bram) = (guild.hunter_owning(json!({"loot": loot})), guild.hunter(50));

    aria.gift(&bram, json!({"loot": loot, "memo": "For the road"})).expect_ok();

    let mut connection = guild.database.connect();
    let tables = connection.texts(
        "SELECT tablename::text FROM pg_tables WHERE schemaname = 'public' AND tablename !~ '^(event|notifications)'",
    );
    let copies =
        |table| connection.number(&format!("SELECT count(*) FROM {table} t WHERE t::text LIKE '%For the road%'"));
    assert_eq!(tables.iter().map(copies).sum::<i64>(), 1);
    assert_eq!(column(&bram.list("/hunters/me/items/history"), "memo"), ["For the road"; 20]);
    assert_eq!(
        column(&aria.list("/hunters/me/items/history"), "memo"),
        [["For the road"; 20], ["Session 12"; 20]].concat()
    );
}

#[test]
fn a_hunter_makes_1000_gifts_spendings_offers_and_abandons_an_hour_on_all_servers() {
    let guild = TestGuild::new();
    guild.allow_gifts();
    let (aria, bram) = (guild.hunter(50), guild.hunter(50));
    guild.adjust(&aria, 2000).expect_ok();
    let (quest, second) = (guild.quest(Rank::C), guild.second_server());
    let each_kind = |client: &Client| {
        aria.take(&quest, Solo).expect_ok();
        let trade = json!({"kind": "trade", "to_hunter_id": bram.id, "give": coppers(1), "want": coppers(1)});
        [
            client.gift(&bram, coppers(1)),
            client.spend(coppers(1)),
            client.post("/offers", trade),
            client.abandon(&quest),
        ]
    };
    let keyed = aria.with_header("Idempotency-Key", "first");
    let first = keyed.spend(coppers(1)).expect_ok();
    aria.spend(coppers(9999)).expect_problem(409, "insufficient_funds");
    (0..995).for_each(|_| drop(aria.spend(coppers(1)).expect_ok()));
    assert!(each_kind(&aria.via(&second)).iter().all(Reply::is_ok));

    each_kind(&guild.api_key("Bot").1.acting_as(&aria)).iter().for_each(assert_waits_for_the_hour);

    assert_eq!((aria.purse(), bram.list("/offers").len()), (1002, 1));
    assert_eq!(keyed.spend(coppers(1)).expect_ok(), first);
    guild.master.abandon(&quest).expect_ok();
    aria.complete(&guild.quest(Rank::C), Solo);
    bram.gift(&aria, coppers(1)).expect_ok();
    guild.database.connect().execute("UPDATE quota_usage SET resets_at = now()");
    assert!(each_kind(&aria).iter().all(Reply::is_ok));
    guild.assert_balanced();
}

#[test]
fn leaving_a_sign_up_counts_against_the_hunters_own_quota() {
    let guild = TestGuild::new();
    let aria = guild.hunter(50);
    let quest = guild.session(2, &[&aria]);
    aria.leave(&quest).expect_ok();
    guild.database.connect().execute("UPDATE quota_usage SET used = 999");
    aria.sign_up(&quest).expect_ok();
    aria.leave(&quest).expect_ok();
    aria.sign_up(&quest).expect_ok();

    assert_waits_for_the_hour(&aria.leave(&quest));

    assert_eq!(guild.master.seating(&quest), [(aria.id, true)]);
    guild.master.delete(&quest.at(&format!("sign-ups/{}", aria.id))).expect_ok();
}

#[test]
fn an_address_makes_60_newcomers_an_hour_in_all_guilds() {
    let guild = TestGuild::with(Settings::default().args(&["--trusted-proxy", "127.0.0.1"]));
    let links = [&guild.master, &guild.other_guild().master].map(|master| master.invite(json!({"uses": 100})));
    let from = |address: &str| guild.anonymous().with_header("X-Forwarded-For", address);
    for n in 0..60 {
        from(&format!("2001:db8::{n}")).join(&links[n % 2], &format!("new{n}")).expect_ok();
    }

    assert_waits_for_the_hour(&from("2001:db8::ffff").join(&links[0], "late"));

    assert_eq!(guild.master.read(&links[0].path)["uses_left"], 70);
    from("203.0.113.2").join(&links[0], "late").expect_ok();
    let code = &guild.master.invite(json!({"hunter_id": guild.hunter(50).id})).json["code"];
    from("2001:db8::1").post("/auth/join", json!({"code": code, "password": HUNTER_PASSWORD})).expect_ok();
}
