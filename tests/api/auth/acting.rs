//! The `Act-As-Hunter` header.

use crate::support::*;

#[test]
fn a_bot_plays_as_a_hunter_and_the_event_names_both() {
    let guild = Guild::new();
    let (aria, quest) = (guild.hunter(50), guild.quest(Rank::C));
    let (key, bot) = guild.api_key("Herald");
    let last_actor = || guild.master.read("/events?order=desc")["items"][0]["actor"].clone();

    bot.acting_as(&aria).take(&quest, Solo).expect_ok();
    let via = json!({"kind": "api_key", "id": key.id, "name": "Herald"});
    assert_has(&last_actor(), json!({"kind": "hunter", "id": aria.id, "name": aria.name, "via": via}));

    guild.master.acting_as(&aria).submit(&quest).expect_ok();
    assert_has(&last_actor(), json!({"kind": "hunter", "id": aria.id, "via": {"kind": "guild_master"}}));
    assert_eq!(bot.acting_as(&aria).purse(), 50);

    bot.delete(&quest.path).expect_ok();
    assert_has(&last_actor(), merged(via, json!({"via": null})));
}

#[test]
fn acting_as_a_hunter_gives_that_hunters_rights_and_no_more() {
    let guild = Guild::new();
    let (aria, bram, quest) = (guild.hunter(50), guild.hunter(50), guild.quest(Rank::C));
    guild.adjust(&bram, 5).expect_ok();
    bram.take(&quest, Solo).expect_ok();
    let puppet = guild.master.acting_as(&aria);

    for path in ["/hunters", "/api-keys", "/quests?state=any", &bram.path] {
        puppet.get(path).expect_problem(403, "forbidden");
    }
    puppet.abandon(&quest).expect_problem(403, "not_quest_holder");
    puppet.get(&quest.path).expect_problem(404, "not_found");
    assert_eq!(puppet.list("/events"), aria.list("/events"));
}

#[test]
fn only_the_guild_master_acts_as_a_hunter_and_only_as_one_of_the_guild() {
    let guild = Guild::new();
    let (aria, stranger, gone) = (guild.hunter(50), guild.other_guild().hunter(50), guild.hunter(50));
    guild.master.acting_as(&gone).get("/guild").expect_ok();
    guild.master.delete(&gone.path).expect_ok();

    aria.acting_as(&aria).get("/guild").expect_problem(403, "forbidden");
    for unknown in [&stranger.id.to_string(), &gone.id.to_string(), "999999", "aria", "me", "-1"] {
        for path in ["/guild", "/quests", "/hunters/me", "/recommendations", "/events"] {
            guild.master.with_header("Act-As-Hunter", unknown).get(path).expect_problem(404, "not_found");
        }
    }
}

#[test]
fn the_auth_routes_ignore_the_acting_header() {
    let guild = TestGuild::new();
    let aria = guild.hunter(50);

    guild.master.acting_as(&aria).post_empty("/auth/logout").expect_status(204);

    guild.master.get("/guild").expect_status(401);
    aria.get("/guild").expect_ok();
}
