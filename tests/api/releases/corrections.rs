//! Correcting what a release paid.

use super::answers::sign_in;
use super::upgrade::database_of;
use super::{fixtures, read_json, releases};
use crate::operations::serve_database;
use crate::support::*;

#[test]
fn every_quest_that_a_release_completed_shows_its_settlement_and_can_be_amended() {
    for release in releases() {
        let database = database_of(&release);
        let server = serve_database(&database);
        let guild =
            Guild { master: sign_in(&server, &read_json(&release.join("clients.json"))["actors"])["master"].clone() };
        let (newcomer, completed) = (guild.hunter(50), guild.master.list("/quests?state=completed"));
        let standings = || column(&guild.master.list("/leaderboard"), "earned_coppers");
        let before = standings();
        assert!(completed.len() > 3);

        for quest in &completed {
            let (path, went) = (format!("/quests/{}", id(quest)), ids(items(&quest["hunters"])));
            let amend =
                |body| guild.master.post(&format!("{path}/amend"), merged(body, json!({"forgive_shortfall": true})));
            let settlement = guild.master.read(&format!("{path}/settlement"));
            let shares: i64 = items(&settlement["payouts"]).iter().map(|payout| int(&payout["amount_coppers"])).sum();
            assert_eq!(column(items(&settlement["payouts"]), "hunter_id"), went);
            assert!((0..5).contains(&(int(&quest["reward_coppers"]) - shares)), "{settlement}");

            amend(json!({"hunter_ids": ([&went[..], &[newcomer.id]].concat())})).expect_ok();
            assert!(newcomer.purse() > 0);
            assert_eq!(amend(json!({"hunter_ids": went})).expect_ok()["payouts"], settlement["payouts"]);
        }

        assert_eq!(standings(), before);
        guild.assert_balanced();
    }
}

#[test]
fn the_awards_and_gifts_of_a_release_are_found_even_without_its_events() {
    let release = fixtures().join("0.2.0");
    for sql in ["SELECT", "DELETE FROM events"] {
        let database = database_of(&release);
        database.connect().execute(sql);
        let server = serve_database(&database);
        let slug = &database.connect().texts("SELECT slug FROM guilds WHERE id = 4")[0];
        let clients = read_json(&release.join("clients.json"));
        let is_theirs = |client: &Client| {
            let me = client.get("/auth/me").json;
            me["role"] == "guild_master" && client.read("/guild")["slug"] == *slug
        };
        let guild = Guild { master: sign_in(&server, &clients["actors"]).into_values().find(is_theirs).unwrap() };
        let master = &guild.master;
        let earned = || master.read("/leaderboard?around=27&limit=1")["items"][0]["earned_coppers"].as_i64().unwrap();
        let before = earned();

        let personal = json!({"hunter_id": 27, "amount_coppers": 7, "loot": [{"name": "Rope", "quantity": 2}]});
        assert_has(&master.read("/quests/58/settlement")["awards"], json!([personal]));
        let awards = master.list("/awards?hunter_id=27");
        assert_has(&json!(awards), json!([{"quest_id": 58, "earned": true}, {"amount_coppers": 70, "earned": false}]));
        for award in ids(&awards) {
            master.post(&format!("/awards/{award}/undo"), json!({"forgive_shortfall": true})).expect_ok();
        }

        assert_eq!((earned(), &master.read("/quests/58/settlement")["awards"]), (before - 7, &json!([])));
        let history = master.list("/hunters/27/items/history");
        assert_eq!(history.iter().find(|entry| entry["kind"] == "gift").unwrap()["other"]["id"], 25);
        guild.assert_balanced();
    }
}
