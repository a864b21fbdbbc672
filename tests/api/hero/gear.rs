//! The pieces that a hunter owns, and what they wear.

use std::collections::BTreeSet;

use crate::support::*;

fn forge(guild: &Guild, owner: &Hunter, slot: &str, name: &str, defense: i64) -> Resource {
    guild.create(&owner.at("gear"), json!({"slot": slot, "name": name, "defense": defense}))
}

fn wear(hunter: &Hunter, slot: &str, piece: &Resource) -> Reply {
    hunter.put(&format!("/hunters/me/loadout/{slot}"), json!({"gear_id": piece.id}))
}

#[test]
fn a_full_loadout_builds_its_stats_and_totals_from_its_parts() {
    let guild = Guild::new();
    let aria = guild.hunter(50);
    let [head, torso, arm, leg, foot] = [
        ("head", "Iron Circlet", 2),
        ("torso", "Wyrmscale Vest", 50),
        ("arm", "Oak Bracers", 12),
        ("leg", "Ranger Leggings", 1),
        ("foot", "Marsh Boots", 2),
    ]
    .map(|(slot, name, defense)| {
        let piece = forge(&guild, &aria, slot, name, defense);
        wear(&aria, slot, &piece).expect_ok();
        piece.json
    });

    let loadout = aria.read("/hunters/me/loadout");

    let (vest, bracers) = (int(&torso["stamina_decrease"]), int(&arm["stamina_decrease"]));
    let upper = format!(
        "--- Upper Body Gear ---\n- Torso Gear -\nName: Wyrmscale Vest\nDef: 50\nStaminaDecrease: {vest}\n\
         - Arm Gear -\nName: Oak Bracers\nDef: 12\nStaminaDecrease: {bracers}"
    );
    let lower = "--- Lower Body Gear ---\n- Leg Gear -\nName: Ranger Leggings\nDef: 1\nSpeedIncrease: 2.4\n\
                 - Foot Gear -\nName: Marsh Boots\nDef: 2\nSpeedIncrease: 4.8";
    assert_has(&head, json!({"stamina_decrease": null, "speed_increase": null}));
    assert_eq!(head["stats"], "--- Head Gear ---\nName: Iron Circlet\nDef: 2");
    assert_has(&torso, json!({"speed_increase": null}));
    assert_has(&foot, json!({"stamina_decrease": null, "stats": "Name: Marsh Boots\nDef: 2\nSpeedIncrease: 4.8"}));
    let expected = json!({
        "head": head,
        "upper_body": {"torso": torso, "arm": arm, "stats": upper},
        "lower_body": {"leg": leg, "foot": foot, "stats": lower},
        "totals": {"defense": 67, "stamina_decrease": vest + bracers, "speed_increase": 7.2},
        "stats": format!("{}\n{upper}\n{lower}", text(&head["stats"])),
    });
    assert_has(&loadout, expected);
    assert_eq!(aria.read("/hunters/me")["power"], 50);
}

#[test]
fn an_empty_slot_prints_none_under_its_heading() {
    let guild = Guild::new();

    let loadout = guild.hunter(50).read("/hunters/me/loadout");

    let stats = "--- Head Gear ---\n(none)\n--- Upper Body Gear ---\n- Torso Gear -\n(none)\n- Arm Gear -\n(none)\n\
                 --- Lower Body Gear ---\n- Leg Gear -\n(none)\n- Foot Gear -\n(none)";
    assert_has(&loadout, json!({"head": null, "upper_body": {"arm": null}, "totals": {"defense": 0}, "stats": stats}));
}

#[test]
fn speed_is_exact_and_prints_with_one_decimal() {
    let guild = Guild::new();
    let aria = guild.hunter(50);

    for (defense, speed) in [(0, "0.0"), (3, "7.2"), (5, "12.0"), (999_999, "2399997.6")] {
        let piece = forge(&guild, &aria, "leg", "Greaves", defense).json;
        assert_eq!(piece["speed_increase"].as_f64(), speed.parse().ok());
        assert_eq!(piece["stats"], format!("Name: Greaves\nDef: {defense}\nSpeedIncrease: {speed}"));
    }
}

#[test]
fn stamina_is_rolled_once_by_the_server_and_never_supplied() {
    let guild = Guild::new();
    let aria = guild.hunter(50);

    let pieces: Vec<_> = (0..20).map(|_| forge(&guild, &aria, "arm", "Bracers", 1).json).collect();

    let rolls: BTreeSet<_> = pieces.iter().map(|piece| int(&piece["stamina_decrease"])).collect();
    assert!(rolls.len() > 1 && rolls.iter().all(|roll| (1..=100).contains(roll)), "{rolls:?}");
    assert_eq!(aria.walk("/hunters/me/gear", 7), pieces);
    for (slot, field) in [("arm", "stamina_decrease"), ("leg", "speed_increase")] {
        let piece = json!({"slot": slot, "name": "Cheat", "defense": 1, field: 1});
        guild.master.post(&aria.at("gear"), piece).expect_invalid(&[field]);
    }
}

#[test]
fn a_hunter_wears_only_their_own_pieces_each_in_its_slot() {
    let guild = Guild::new();
    let (aria, bram) = (guild.hunter(50), guild.hunter(50));
    let (cap, boots) = (forge(&guild, &bram, "head", "Cap", 1), forge(&guild, &aria, "foot", "Boots", 1));

    wear(&aria, "head", &cap).expect_invalid(&["gear_id"]);
    wear(&aria, "head", &boots).expect_invalid(&["gear_id"]);
    wear(&aria, "tail", &boots).expect_problem(404, "not_found");
    let borrowed = aria.at(&format!("gear/{}", cap.id));
    aria.get(&borrowed).expect_problem(404, "not_found");
    aria.delete(&borrowed).expect_problem(404, "not_found");

    assert_eq!(aria.read("/hunters/me/loadout")["totals"]["defense"], 0);
    assert_eq!(bram.read(&cap.path), cap.json);
}

#[test]
fn a_piece_comes_off_when_replaced_taken_off_or_deleted() {
    let guild = Guild::new();
    let aria = guild.hunter(50);
    let (cap, helm) = (forge(&guild, &aria, "head", "Cap", 1), forge(&guild, &aria, "head", "Helm", 9));
    let worn = || aria.read("/hunters/me/loadout")["head"].clone();

    for piece in [&cap, &helm, &helm, &cap] {
        assert_eq!(wear(&aria, "head", piece).expect_ok()["head"], piece.json);
    }
    aria.delete("/hunters/me/loadout/head").expect_status(204);
    assert_eq!(worn(), Value::Null);

    wear(&aria, "head", &helm).expect_ok();
    aria.delete(&helm.path).expect_status(204);
    assert_eq!(worn(), Value::Null);
    assert_eq!(ids(&aria.list("/hunters/me/gear")), [cap.id]);
}

#[test]
fn other_members_see_only_shown_pieces_and_a_gift_hides_one_again() {
    let guild = Guild::new();
    guild.allow_gifts();
    let (aria, bram) = (guild.hunter(50), guild.hunter(50));
    let helm = forge(&guild, &aria, "head", "Helm", 1);
    forge(&guild, &aria, "head", "Hood", 1);
    assert!(bram.list(&aria.at("shown-gear")).is_empty());

    assert_has(&aria.patch(&helm.path, json!({"shown": true})).expect_ok(), json!({"shown": true}));

    assert_eq!(ids(&bram.list(&aria.at("shown-gear"))), [helm.id]);
    assert_eq!(aria.list(&aria.at("gear")).len(), 2);
    aria.gift(&bram, json!({"gear_ids": [helm.id]})).expect_ok();
    assert!(aria.list(&bram.at("shown-gear")).is_empty());
}
