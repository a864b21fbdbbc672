//! A guild's own record, and the isolation of guilds on one server.

use crate::support::*;

fn founding(slug: &str) -> Value {
    json!({"slug": slug, "name": "Silver Fang", "master": {"username": "mira", "password": MASTER_PASSWORD}})
}

#[test]
fn the_guild_master_renames_the_guild_and_describes_themselves() {
    let guild = TestGuild::new();
    let changes = json!({"name": "Silver Fang", "master": {"name": "Mira", "gender": "woman", "age": 52}});

    assert_has(&guild.master.patch("/guild", changes.clone()).expect_ok(), changes);
    guild.master.patch("/guild", json!({"master": {"age": null}})).expect_ok();

    let master = json!({"name": "Mira", "gender": "woman", "age": null});
    let expected = json!({"slug": "guildhall", "name": "Silver Fang", "master": master, "treasury_coppers": 0});
    assert_has(&guild.hunter(50).read("/guild"), expected);
    guild.master.patch("/guild", json!({"name": "", "master": {"age": 0}})).expect_invalid(&["name", "master.age"]);
}

#[test]
fn the_operator_creates_guilds_with_unique_slugs() {
    let operator_of = TestGuild::new();
    let operator = operator_of.anonymous().with_token(OPERATOR_KEY);

    let reply = operator.post("/guilds", founding("silver-fang-2"));

    assert_has(&reply.expect_status(201), json!({"slug": "silver-fang-2", "name": "Silver Fang"}));
    assert_eq!(reply.header("Location"), Some("/api/v1/guild"));
    operator.post("/guilds", founding("silver-fang-2")).expect_problem(409, "slug_taken");
    operator.post("/guilds", founding(&"a".repeat(40))).expect_status(201);
    for slug in ["", "silver fang", "fäng", &"a".repeat(41)] {
        operator.post("/guilds", founding(slug)).expect_invalid(&["slug"]);
    }
}

#[test]
fn with_no_operator_key_set_nobody_creates_a_guild() {
    let guild = TestGuild::with(Settings::default().without_env("GUILDHALL_OPERATOR_KEY"));

    for token in ["", OPERATOR_KEY, guild.master.token()] {
        guild.anonymous().with_token(token).post("/guilds", founding("fang")).expect_problem(401, "unauthorized");
    }
}

#[test]
fn no_list_shows_another_guilds_rows() {
    let demo = TestGuild::demo();
    demo.create("/api-keys", json!({"name": "Bot"}));
    let rivals = demo.other_guild();

    for list in ["/hunters", "/parties", "/quests?state=any", "/ledger", "/leaderboard", "/shop/items", "/api-keys"] {
        assert!(!demo.master.list(list).is_empty(), "{list}");
        assert!(rivals.master.list(list).is_empty(), "{list}");
    }
    assert!(rivals.master.list("/events").is_empty());
    assert!(rivals.hunter(100).list("/recommendations/solo").is_empty());
    assert!(items(&rivals.master.read(&rivals.quest(Rank::B).at("party-suggestions"))).is_empty());
    assert_eq!(rivals.treasury(), 0);
}

#[test]
fn names_need_to_be_unique_only_within_a_guild() {
    let guild = Guild::new();

    for guild in [&guild, &guild.other_guild()] {
        let aria = guild.hunter_with(json!({"username": "aria", "external_id": "one"}));
        let members = [aria.id, guild.hunter(50).id];
        guild.create("/parties", json!({"name": "Foxes", "member_ids": members, "external_id": "one"}));
        guild.quest_with(Rank::C, json!({"external_id": "one"}));
    }
}
