//! One guild's backup, and the operator's list and deletion.

use std::fs;

use crate::operations::backup::{guild_contents, restored};
use crate::people::erasing::{MARK, play_a_life};
use crate::support::*;

/// A table of another program in the same schema.
const FOREIGN_TABLE: &str = "CREATE TABLE bot_notes AS SELECT id AS guild_id, 'foreign note' AS memo FROM guilds";

/// The tables that have rows of guilds for which the condition holds.
fn tables_with_rows(database: &Database, condition: &str) -> Vec<String> {
    let mut connection = database.connect();
    let mut tables = connection.texts(
        "SELECT attrelid::regclass FROM pg_attribute JOIN pg_class ON oid = attrelid WHERE attname = 'guild_id' AND relkind = 'r'",
    );
    tables.retain(|table| connection.number(&format!("SELECT count(*) FROM {table} WHERE guild_id {condition}")) > 0);
    tables
}

#[test]
fn a_guilds_backup_has_nothing_of_any_other_and_plays_on_as_the_first_guild() {
    let host = TestGuild::new();
    play_a_life(&host);
    let guild = host.preset_guild("tabletop");
    let [hunter, deleted] = [(); 2].map(|()| guild.hunter_with(json!({"power": 3, "password": HUNTER_PASSWORD})));
    hunter.complete(&guild.custom_quest("tier1", json!({"reward_coppers": 70, "needs_review": false})), Solo);
    guild.master.delete(&deleted.path).expect_ok();
    guild.master.report(&[&hunter], "wolf", 3).expect_ok();
    let (_, bot) = guild.api_key("Bot");
    host.database.connect().execute(FOREIGN_TABLE);
    let kills = "/leaderboard?by=counter&key=wolf";
    let lists = ["/hunters", "/quests?state=any", "/ledger", "/events", "/leaderboard", kills];
    let contents = |guild: &Guild| (guild.master.read(RULEBOOK), lists.map(|list| guild.master.list(list)));
    let (before, about) = (contents(&guild), guild.master.read("/guild"));

    let reply = guild.master.get("/guild/backup");

    reply.expect_status(200);
    assert!(reply.header("Content-Disposition").unwrap().contains(text(&about["slug"])));
    let mut lines = String::new();
    std::io::Read::read_to_string(&mut flate2::read::GzDecoder::new(&reply.bytes[..]), &mut lines).unwrap();
    assert_says(&json!(lines), &[&hunter.name], &[MARK, "foreign note", "\"certificates\"", "\"sign_ins\""]);
    let file = scratch_dir().join("guild.backup");
    fs::write(&file, &reply.bytes).unwrap();
    let (server, database) = restored(&file);
    let copy = Guild::first_of(&server);
    assert_eq!((contents(&copy), copy.master.read("/guild")), (before, about.clone()));
    assert_eq!(tables_with_rows(&database, &format!("NOT IN (0, {})", id(&about))), [""; 0]);
    assert_eq!(database.connect().number("SELECT count(*) FROM guilds"), 1);
    bot.via(&server).get("/hunters").expect_ok();
    let player = server.anonymous().signed_in(&server.anonymous().login(&hunter.username, HUNTER_PASSWORD).expect_ok());
    player.complete(&copy.custom_quest("tier1", json!({"needs_review": false})), Solo);
    assert!(copy.hunter(3).id > deleted.id);
    copy.assert_balanced();
}

#[test]
fn a_deleted_guild_leaves_no_row_and_the_others_are_untouched() {
    let host = TestGuild::new();
    let second_server = host.second_server();
    host.hunter(50).complete(&host.quest(Rank::C), Solo);
    let doomed = host.other_guild();
    play_a_life(&doomed);
    let (_, bot) = doomed.api_key("Bot");
    bot.via(&second_server).get("/leaderboard?period=day").expect_ok();
    host.database.connect().execute(FOREIGN_TABLE);
    let operator = host.anonymous().with_token(OPERATOR_KEY);
    let (about, before) = (doomed.master.read("/guild"), guild_contents(&host));
    let listed = json!([{"slug": "guildhall", "hunters": 1}, {"id": about["id"], "slug": about["slug"], "name": "Rivals", "hunters": 5}]);
    assert_has(&json!(operator.walk("/guilds", 1)), listed);
    let path = format!("/guilds/{}", text(&about["slug"]));

    operator.delete(&path).expect_status(204);

    assert_eq!(tables_with_rows(&host.database, &format!("= {}", id(&about))), ["bot_notes"]);
    host.database.assert_holds_none_of(&[MARK, text(&about["slug"])]);
    for client in [&doomed.master, &bot, &bot.via(&second_server)] {
        client.get("/guild").expect_problem(401, "unauthorized");
    }
    assert_eq!(guild_contents(&host), before);
    assert_eq!(column(&operator.list("/guilds"), "slug"), ["guildhall"]);
    operator.delete(&path).expect_problem(404, "not_found");
    let master = json!({"username": "guildmaster", "password": MASTER_PASSWORD});
    operator.post("/guilds", json!({"slug": about["slug"], "name": "Anew", "master": master})).expect_status(201);
}
