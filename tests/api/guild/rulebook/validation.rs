//! Rulebooks that make no sense, whatever guild they are for.

use super::*;

fn coins(count: u32) -> Vec<Value> {
    let coin = |place: u32| {
        let name = "x".repeat(place as usize + 1);
        json!({"name": name, "plural": name, "symbols": [], "coppers": 10_i64.pow(place), "shown": true})
    };
    (0..count).rev().map(coin).collect()
}

fn ranks(like: &Value, count: i64) -> Vec<Value> {
    let rank =
        |n| merged(like.clone(), json!({"key": format!("r{n}"), "name": format!("R{n}"), "min_hunter_power": n}));
    (0..count).map(rank).collect()
}

#[test]
fn a_rulebook_that_contradicts_itself_names_the_field_and_changes_nothing() {
    let guild = Guild::new();
    let classic = guild.master.read(RULEBOOK);
    let plain_rank = &preset(&guild.master, "community")["ranks"][0];
    let ladder =
        |count| json!({"ranks": ranks(plain_rank, count), "party.min_member_rank": "r0", "quest_types": ["custom"]});
    let table = |entries: i64| (1..=entries).collect::<Vec<_>>();
    let send = |changes: &Value| guild.master.put(RULEBOOK, with_paths(classic.clone(), changes));
    let mut wrong = Vec::new();

    let one_bad_value = [
        ("currency", json!([[], coins(7)])),
        ("currency.0.name", json!(["", "\u{200B}", "12"])),
        ("currency.1.coppers", json!([0, GOLD, GOLD + 1])),
        ("currency.1.symbols", json!([["G"], ["gold"], [""]])),
        ("currency.2.coppers", json!([2])),
        ("currency.2.shown", json!([false])),
        ("words.power", json!(["", null])),
        ("max_power", json!([1_000_001])),
        ("ranks.0.key", json!(["", "a b", "x".repeat(21)])),
        ("ranks.3.key", json!(["a"])),
        ("ranks.0.min_hunter_power", json!([-1])),
        ("ranks.2.min_hunter_power", json!([41, 40])),
        ("ranks.2.min_power", json!([-1, "high"])),
        ("ranks.3.min_power_each", json!([-1, 101])),
        ("ranks.1.max_hunters", json!([0, 21])),
        ("ranks.1.min_reward_coppers", json!([-1, 1_000_000_000_001_i64])),
        ("ranks.1.renown", json!([-1, 1_000_000_000_001_i64])),
        ("ranks.1.herb_rarity", json!(["soggy"])),
        ("quest_types", json!([["fishing"]])),
        ("renown_for_power", json!([table(78), table(80), vec![5; 79]])),
        ("party.min_members", json!([1])),
        ("party.max_members", json!([1, 21])),
        ("party.min_member_rank", json!(["Z"])),
        ("max_solo_quests", json!([0, 51])),
        ("time_zone", json!(["Mars/Olympus", "+02:00", ""])),
    ];
    for (field, values) in &one_bad_value {
        for value in items(values) {
            let reply = send(&json!({*field: value}));
            let mut errors = reply.json["errors"].as_array().into_iter().flatten();
            let named = errors.any(|error| text(&error["field"]).starts_with(field));
            wrong.extend((reply.status != 422 || !named).then(|| format!("{field} = {value}: {}", reply.text())));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    for changes in [
        json!({"max_power": 80}),
        json!({"party.min_members": 6}),
        json!({"party.min_members": 3, "party.formed_by_players": true}),
        json!({"ranks": []}),
        json!({"max_power": 1022, "renown_for_power": table(1001)}),
        ladder(13),
    ] {
        send(&changes).expect_problem(422, "validation_failed");
    }
    let several = json!({"time_zone": "Mars", "party.min_member_rank": "Z", "currency.2.shown": false});
    send(&several).expect_invalid(&["time_zone", "party.min_member_rank", "currency.2.shown"]);
    let mixed = json!({"max_solo_quests": 0, "ranks.2.min_hunter_power": 41});
    send(&mixed).expect_invalid(&["max_solo_quests", "ranks.2.min_hunter_power"]);
    guild.master.put(RULEBOOK, merged(classic.clone(), json!({"dice": 20}))).expect_invalid(&["dice"]);
    assert_eq!(guild.master.read(RULEBOOK), classic);

    for at_the_limit in [
        json!({"currency": coins(1)}),
        json!({"currency": coins(6)}),
        json!({"max_power": 1_000_000, "ranks.0.min_hunter_power": 0, "ranks.0.key": "x-_9".repeat(5)}),
        json!({"ranks.2.min_hunter_power": 42, "ranks.3.min_power_each": 100, "ranks.1.min_reward_coppers": 0}),
        json!({"party.max_members": 20, "ranks.3.max_hunters": 20, "max_solo_quests": 50}),
        json!({"renown_for_power": table(79), "time_zone": "America/St_Johns", "party.min_member_rank": "b"}),
        json!({"max_power": 1021, "renown_for_power": table(1000)}),
        ladder(1),
        ladder(12),
    ] {
        dry_run(&guild, with_paths(classic.clone(), &at_the_limit)).expect_ok();
    }
}
