//! Whatever the server says, it says in the guild's coins, ranks and words.

use super::*;

#[test]
fn amounts_are_written_in_the_shown_coins() {
    let home = Guild::new();

    for (key, amounts) in [
        ("tabletop", [(0, "0 cp"), (57, "5 sp 7 cp"), (18_397, "183 gp 9 sp 7 cp")]),
        ("community", [(0, "0 coins"), (1, "1 coin"), (25, "25 coins")]),
    ] {
        let guild = home.preset_guild(key);
        let lowest = preset(&guild.master, key)["ranks"][0]["key"].clone();
        for (coppers, written) in amounts {
            let (aria, quest) =
                (guild.hunter(1), unreviewed_quest(&guild, text(&lowest), json!({"reward_coppers": coppers})));
            assert_eq!(aria.complete(&quest, Solo)["quest"]["reward_text"], written);
            assert_eq!(aria.read(&aria.path)["money_text"], written);
            let refusal = guild.adjust(&aria, -20_000).expect_problem(409, "insufficient_funds");
            assert_says(&refusal["detail"], &[written], &["gold", "silver", "copper"]);
        }
        eventually("each completion is in the feed", || guild.events("quest.completed").len() == 3);
        assert_eq!(column(&guild.events("quest.completed"), "data/reward_text"), amounts.map(|(_, written)| written));
    }
}

#[test]
fn refusals_and_events_use_the_guilds_own_names() {
    let guild = Guild::with_preset("community");
    let names = json!({"words.power": "might", "words.renown": "glory", "ranks.1.name": "Squire",
        "ranks.1.min_reward_coppers": 25, "currency.0.name": "shell", "currency.0.plural": "shells"});
    guild.change_rules(names).expect_ok();
    let (aria, quest) = (guild.hunter(3), unreviewed_quest(&guild, "silver", json!({})));
    let classic = ["power", "renown", "level", "copper", "coin"];
    let message = |reply: Reply| reply.expect_problem(422, "validation_failed")["errors"][0]["message"].clone();

    assert_has(&quest.json, json!({"rank": "silver", "rank_name": "Squire", "reward_text": "25 shells"}));
    assert_eq!(guild.party_of_new([10, 10]).0.json["rank_name"], "Squire");
    for (sentence, said) in [
        (aria.take(&quest, Solo).expect_problem(409, "power_too_low")["detail"].clone(), &["Squire", "might"][..]),
        (aria.read(&quest.at("eligibility"))["solo"]["reasons"][0]["detail"].clone(), &["might", "10", "3"]),
        (message(guild.master.patch(&quest.path, json!({"reward_coppers": 24}))), &["25 shells"]),
        (message(guild.master.patch(&aria.path, json!({"power": 51}))), &["1", "50"]),
        (message(guild.master.patch(&aria.path, json!({"power": 9, "renown": 1}))), &["might"]),
        (message(guild.master.post("/quests", custom("C"))), &["bronze", "diamond"]),
    ] {
        assert_says(&sentence, said, &classic);
    }
    guild.adjust(&aria, 1).expect_ok();
    assert_eq!(guild.events("money.adjusted")[0]["data"]["amount_text"], "1 shell");
    assert_has(&guild.events("quest.created")[0]["data"], json!({"rank": "silver", "reward_text": "25 shells"}));

    let document = guild.anonymous().read("//openapi.json");
    for schema in document["components"]["schemas"].as_object().unwrap().values() {
        assert!(!schema["enum"].as_array().is_some_and(|values| values.contains(&json!("S"))), "{schema}");
    }
}
