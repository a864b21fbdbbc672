//! The three presets, and how a guild comes to play by one.

use super::*;

fn coin(name: &str, coppers: i64, shown: bool) -> Value {
    json!({"name": name, "coppers": coppers, "shown": shown})
}

fn directly_ranked(ranks: [(&str, i64, i64); 4], max_hunters: i64) -> [Value; 4] {
    ranks.map(|(key, power, renown)| {
        json!({"key": key, "min_hunter_power": power, "min_power": 0, "min_power_each": power,
            "max_hunters": max_hunters, "min_reward_coppers": 0, "experience": 0, "renown": renown,
            "herb_rarity": null, "min_goods_price_coppers": null, "min_monster_power": null})
    })
}

#[test]
fn the_presets_have_the_published_numbers_and_start_new_guilds() {
    let guild = TestGuild::new();
    let (visitor, master) = (guild.anonymous(), &guild.master);
    let classic_rank = |key, [hunter, power, hunters, reward, experience, goods, monster]: [i64; 7], herb| {
        json!({"key": key, "name": key, "min_hunter_power": hunter, "min_power": power, "min_power_each": 0,
            "max_hunters": hunters, "min_reward_coppers": reward, "experience": experience, "renown": 0,
            "herb_rarity": herb, "min_goods_price_coppers": goods, "min_monster_power": monster})
    };
    let metal = |name, symbols, coppers| merged(coin(name, coppers, true), json!({"plural": name, "symbols": symbols}));
    let modern = |max_members: i64, fields| {
        let shared = json!({"words": {"power": "level", "renown": "XP"}, "quest_types": ["custom"],
            "party": {"min_members": 2, "max_members": max_members, "formed_by_players": true},
            "review_by_default": true, "gifts": true, "time_zone": "UTC", "heroes": false, "gear": false});
        merged(shared, fields)
    };
    let classic = json!({
        "currency": [metal("gold", ["g", "gp"], GOLD), metal("silver", ["s", "sp"], SILVER), metal("copper", ["c", "cp"], 1)],
        "words": {"power": "power", "renown": "renown"}, "max_power": 100,
        "ranks": [
            classic_rank("C", [21, 30, 1, 50, 100, GOLD, 30], "rare"),
            classic_rank("B", [41, 80, 2, 50 * SILVER, 250, 10 * GOLD, 80], "epic"),
            classic_rank("A", [61, 200, 3, 2 * GOLD, 500, 50 * GOLD, 200], "legendary"),
            classic_rank("S", [81, 300, 5, 10 * GOLD, 1000, 100 * GOLD + 1, 301], "mythical"),
        ],
        "quest_types": ["gathering", "escort", "subjugation"], "renown_for_power": null,
        "party": {"min_members": 2, "max_members": 5, "min_member_rank": "B", "formed_by_players": false, "max_quests": null},
        "max_solo_quests": 1, "review_by_default": false, "gifts": false, "time_zone": "UTC", "heroes": true, "gear": true,
        "host_reward": null, "characters": null, "players_propose": false
    });
    let tabletop = json!({
        "currency": [coin("pp", 1000, false), coin("gp", 100, true), coin("ep", 50, false), coin("sp", 10, true), coin("cp", 1, true)],
        "max_power": 20, "max_solo_quests": 1,
        "ranks": directly_ranked([("tier1", 1, 0), ("tier2", 5, 0), ("tier3", 11, 0), ("tier4", 17, 0)], 8),
        "renown_for_power": [300, 900, 2700, 6500, 14_000, 23_000, 34_000, 48_000, 64_000, 85_000, 100_000, 120_000,
            140_000, 165_000, 195_000, 225_000, 265_000, 305_000, 355_000],
    });
    let community = json!({
        "currency": [{"name": "coin", "plural": "coins", "coppers": 1, "shown": true}],
        "max_power": 50, "max_solo_quests": 10,
        "ranks": directly_ranked([("bronze", 1, 100), ("silver", 10, 250), ("gold", 20, 500), ("diamond", 35, 1000)], 5),
        "renown_for_power": (2..=50).map(|n| 50 * n * (n - 1)).collect::<Vec<_>>(),
    });

    assert_eq!(column(items(&visitor.read("/rulebooks")), "key"), ["classic", "tabletop", "community"]);
    assert_eq!(master.read(RULEBOOK), classic);
    for (key, numbers) in [("classic", classic), ("tabletop", modern(8, tabletop)), ("community", modern(5, community))]
    {
        let (rulebook, founded) = (preset(&visitor, key), guild.preset_guild(key));
        assert_has(&rulebook, numbers);
        assert_eq!(founded.master.read(RULEBOOK), rulebook);
        assert_eq!(founded.master.read("/rules"), visitor.read("/rules"));
        assert_eq!(dry_run(&guild, rulebook.clone()).expect_ok()["rulebook"], rulebook);
    }
    let chess =
        json!({"slug": "x", "name": "X", "preset": "chess", "master": {"username": "m", "password": MASTER_PASSWORD}});
    visitor.with_token(OPERATOR_KEY).post("/guilds", chess).expect_invalid(&["preset"]);
}

#[test]
fn the_flag_sets_the_first_guilds_rulebook_at_the_first_start_only() {
    let guild = TestGuild::with_preset("tabletop");
    let later = Server::start(Settings::default().args(&["--preset", "community"]).database(&guild.database.url()));

    assert_eq!(guild.master.via(&later).read(RULEBOOK), preset(&guild.master, "tabletop"));
    assert_eq!(guild.other_guild().master.read(RULEBOOK), preset(&guild.master, "classic"));
    let refusal = run(guildhall().args(["serve", "--preset", "chess", "--database-url", &guild.database.url()]), "");
    assert!(refusal.expect_failure().contains("tabletop"));
}
