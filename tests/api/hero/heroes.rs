//! Heroes: their classes, health, potions and experience.

use crate::support::*;

/// A hunter with a hero, and the Guild Master who gives it damage and experience.
struct Adventure<'a> {
    master: &'a Client,
    hunter: Hunter,
}

impl<'a> Adventure<'a> {
    fn new(guild: &'a Guild, hero: Value) -> Self {
        let hunter = guild.hunter(100);
        guild.master.post(&hunter.at("hero"), hero).expect_status(201);
        Self { master: &guild.master, hunter }
    }

    fn hero(&self) -> Value {
        self.hunter.read("/hunters/me/hero")
    }

    fn set(&self, numbers: Value) -> Reply {
        self.master.patch(&self.hunter.at("hero"), numbers)
    }

    fn give(&self, what: &str, amount: i64) -> Reply {
        self.master.post(&self.hunter.at(&format!("hero/{what}")), json!({"amount": amount}))
    }

    fn drink(&self, size: &str) -> Reply {
        self.hunter.post("/hunters/me/hero/potion", json!({"size": size}))
    }
}

#[test]
fn a_new_hero_of_each_class_starts_alike_and_shows_its_display_text() {
    let guild = Guild::new();
    let common = "Health: 100\nLevel: 1\nExperience: 0\nMax Health: 100\nPotions\n- Small: 2\n- Medium: 1\n- Large: 0";

    for (class, bonus_exp, heal_rate, display) in [
        ("archer", Some(0.5), None, format!("Type: Archer\n{common}\nBonus Exp: 0.5")),
        ("warrior", None, None, format!("Type: Warrior\n{common}")),
        ("mage", None, Some(10), format!("Type: Mage\n{common}\nHeal Rate: 10")),
    ] {
        let hunter = guild.hunter(50);

        let reply = hunter.post("/hunters/me/hero", json!({"class": class}));

        let hero = reply.expect_status(201);
        assert_has(&hero, json!({"class": class, "bonus_exp": bonus_exp, "heal_rate": heal_rate, "display": display}));
        assert_has(&hero, json!({"health": 100, "max_health": 100, "level": 1, "experience": 0}));
        assert_has(&hero["inventory"], json!({"small": 2, "medium": 1, "large": 0}));
        assert_eq!(guild.master.read(reply.header("Location").unwrap()), hero);
    }
}

#[test]
fn replacing_a_hero_needs_confirmation_and_starts_from_nothing() {
    let guild = Guild::new();
    let aria = Adventure::new(&guild, json!({"class": "mage", "level": 7, "inventory": {"large": 9}}));
    let create = |body| aria.hunter.post("/hunters/me/hero", body);

    create(json!({"class": "warrior"})).expect_problem(409, "hero_exists");
    create(json!({"class": "warrior", "overwrite": true, "level": 9})).expect_problem(403, "forbidden");
    assert_has(&aria.hero(), json!({"class": "mage", "level": 7, "inventory": {"small": 2, "large": 9}}));

    let hero = create(json!({"class": "warrior", "overwrite": true})).expect_status(201);
    assert_has(&hero, json!({"class": "warrior", "level": 1, "heal_rate": null, "inventory": {"large": 0}}));
}

#[test]
fn without_a_hero_every_hero_route_says_so() {
    let guild = Guild::new();
    let aria = Adventure::new(&guild, json!({"class": "mage"}));
    let path = aria.hunter.at("hero");
    guild.master.delete(&path).expect_status(204);

    let heal = aria.hunter.post_empty(&format!("{path}/magic-heal"));
    let [damage, experience] = ["damage", "experience"].map(|what| aria.give(what, 1));
    let (read, delete, set) = (aria.hunter.get(&path), guild.master.delete(&path), aria.set(json!({"level": 2})));
    for reply in [read, delete, set, aria.drink("small"), heal, damage, experience] {
        reply.expect_problem(404, "no_hero");
    }
}

#[test]
fn a_potion_heals_up_to_max_health_and_is_used_even_when_it_heals_nothing() {
    let guild = Guild::new();
    let aria = Adventure::new(&guild, json!({"class": "warrior", "max_health": 200}));

    for (size, heals) in [("small", 10), ("medium", 50), ("large", 100)] {
        aria.set(json!({"inventory": {size: 4}})).expect_ok();
        for (left, before, after) in
            [(3, 199 - heals, 199), (2, 200 - heals, 200), (1, 201 - heals, 200), (0, 200, 200)]
        {
            aria.set(json!({"health": before})).expect_ok();
            assert_has(&aria.drink(size).expect_ok(), json!({"health": after, "inventory": {size: left}}));
        }
        let thirsty = aria.set(json!({"health": 1})).expect_ok();
        aria.drink(size).expect_problem(409, "potion_unavailable");
        assert_eq!(aria.hero(), thirsty);
    }
}

#[test]
fn parallel_drinks_of_the_last_potion_use_one() {
    let guild = Guild::new();
    let aria = Adventure::new(&guild, json!({"class": "warrior"}));

    for _ in 0..4 {
        aria.set(json!({"health": 1, "inventory": {"small": 1}})).expect_ok();
        assert_winners(&at_once(0..8, |_| aria.drink("small")), 1, 409, "potion_unavailable");
        assert_has(&aria.hero(), json!({"health": 11, "inventory": {"small": 0}}));
    }
}

#[test]
fn a_hero_lives_at_one_health_and_is_gone_at_none() {
    let guild = Guild::new();
    let aria = Adventure::new(&guild, json!({"class": "archer"}));

    for (what, amount) in [("damage", -1), ("damage", 100_001), ("experience", -1), ("experience", 100_001)] {
        aria.give(what, amount).expect_invalid(&["amount"]);
    }
    assert_has(&aria.give("damage", 0).expect_ok(), json!({"fainted": false, "hero": {"health": 100}}));
    assert_has(&aria.give("damage", 99).expect_ok(), json!({"fainted": false, "hero": {"health": 1}}));
    assert_has(&aria.give("damage", 1).expect_ok(), json!({"fainted": true, "hero": null}));

    aria.hunter.get("/hunters/me/hero").expect_problem(404, "no_hero");
    aria.hunter.post("/hunters/me/hero", json!({"class": "mage"})).expect_status(201);
}

#[test]
fn a_hero_levels_up_over_1000_experience_and_not_at_it() {
    let guild = Guild::new();
    let aria = Adventure::new(&guild, json!({"class": "warrior"}));

    let at = aria.give("experience", 1000).expect_ok();
    let over = aria.give("experience", 1).expect_ok();

    assert_has(&at, json!({"leveled_up": false, "hero": {"level": 1, "experience": 1000}}));
    assert_has(&over, json!({"leveled_up": true, "hero": {"level": 2, "experience": 0}}));
}

#[test]
fn each_class_upgrades_with_its_new_level_one_level_at_a_time() {
    let guild = Guild::new();

    for (class, max_healths, special, values) in [
        ("archer", [120, 150, 190], "bonus_exp", json!([0.6, 0.7, 0.8])),
        ("warrior", [124, 160, 208], "heal_rate", json!([null, null, null])),
        ("mage", [118, 145, 181], "heal_rate", json!([20, 30, 40])),
    ] {
        let aria = Adventure::new(&guild, json!({"class": class, "health": 5}));
        for (step, health) in max_healths.into_iter().enumerate() {
            let hero = &aria.give("experience", 100_000).expect_ok()["hero"];
            assert_has(hero, json!({"level": step + 2, "experience": 0, "health": health, "max_health": health}));
            assert_eq!(hero[special], values[step]);
        }
    }
}

#[test]
fn an_archers_bonus_is_exact_and_rounded_down() {
    let guild = Guild::new();

    for (bonus, amount, gained) in [(0.5, 5, 7), (0.8, 10, 18), (0.7, 90, 153)] {
        let aria = Adventure::new(&guild, json!({"class": "archer", "bonus_exp": bonus}));
        assert_eq!(aria.give("experience", amount).expect_ok()["hero"]["experience"], gained);
    }
}

#[test]
fn at_the_last_level_experience_stops_at_1000() {
    let guild = Guild::new();
    let aria = Adventure::new(&guild, json!({"class": "warrior", "level": 9_999, "max_health": 999_999_999}));

    assert_has(
        &aria.give("experience", 1001).expect_ok()["hero"],
        json!({"level": 10_000, "max_health": 1_000_000_000}),
    );
    let capped = aria.give("experience", 1001).expect_ok();
    assert_has(&capped, json!({"leveled_up": false, "hero": {"level": 10_000, "experience": 1000}}));
}

#[test]
fn only_a_mage_heals_by_magic_by_level_times_heal_rate() {
    let guild = Guild::new();
    let heal = |hero| Adventure::new(&guild, hero).hunter.post_empty("/hunters/me/hero/magic-heal");

    assert_eq!(heal(json!({"class": "mage", "health": 1, "level": 3, "heal_rate": 20})).expect_ok()["health"], 61);
    assert_eq!(heal(json!({"class": "mage", "health": 95})).expect_ok()["health"], 100);
    heal(json!({"class": "archer", "health": 1})).expect_problem(409, "not_a_mage");
}

#[test]
fn the_guild_master_sets_numbers_only_within_their_limits() {
    let guild = Guild::new();
    let aria = Adventure::new(&guild, json!({"class": "archer"}));
    let before = aria.hero();

    for (field, numbers) in [
        ("health", json!({"health": 0})),
        ("health", json!({"health": 101})),
        ("experience", json!({"experience": 1001})),
        ("level", json!({"level": 0})),
        ("level", json!({"level": 10_001})),
        ("max_health", json!({"max_health": 1_000_000_001})),
        ("inventory.small", json!({"inventory": {"small": -1}})),
        ("bonus_exp", json!({"bonus_exp": 0.55})),
        ("heal_rate", json!({"heal_rate": 10})),
    ] {
        aria.set(numbers).expect_invalid(&[field]);
    }
    assert_eq!(aria.hero(), before);

    let numbers = json!({"health": 500, "max_health": 500, "experience": 1000, "level": 10_000, "bonus_exp": 1.2});
    assert_has(&aria.set(numbers.clone()).expect_ok(), numbers);
}

#[test]
fn a_quest_gives_its_whole_experience_to_each_member_who_has_a_hero() {
    let guild = Guild::new();
    let [warrior, archer] = ["warrior", "archer"].map(|class| Adventure::new(&guild, json!({"class": class})));
    let gains = |rank, mode| {
        let mut payouts = items(&warrior.hunter.complete(&guild.quest(rank), mode)["payouts"]).to_vec();
        payouts.sort_by_key(|payout| int(&payout["hunter_id"]));
        column(&payouts, "experience")
    };
    guild.party(&[&warrior.hunter, &archer.hunter, &guild.hunter(100)]);

    assert_eq!(gains(Rank::C, Solo), [100]);
    assert_eq!(gains(Rank::B, Solo), [250]);
    assert_eq!(gains(Rank::A, Party), [500, 750, 0]);
    assert_has(&warrior.hero(), json!({"level": 1, "experience": 850}));
    assert_eq!(gains(Rank::S, Party), [1000, 1500, 0]);
    assert_has(&archer.hero(), json!({"level": 2, "experience": 0, "bonus_exp": 0.6}));
}
