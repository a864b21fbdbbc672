//! A quest's own terms, beside those of its rank.

use super::*;
use crate::spreadsheet::import;

#[test]
fn a_sent_renown_or_least_power_is_stored_whatever_the_rank_gives() {
    let guild = Guild::with_preset("community");
    let [edited, imported, kept] =
        ["a", "b", "c"].map(|id| guild.custom_quest("bronze", json!({"seats": 4, "external_id": id})));
    let (own, gold) = (json!({"renown": 100, "min_power_each": 1}), json!({"objective": custom("gold")["objective"]}));

    guild.master.patch(&edited.path, merged(own.clone(), gold.clone())).expect_ok();
    import(&guild.master, "quests", "external_id,rank,renown_reward,min_power_each\nb,gold,100,1\n").expect_ok();
    guild.master.patch(&kept.path, own.clone()).expect_ok();
    guild.master.patch(&kept.path, gold).expect_ok();

    for quest in [edited, imported, kept] {
        assert_has(&guild.master.read(&quest.path), merged(own.clone(), json!({"rank": "gold"})));
    }
}

#[test]
fn a_rulebook_that_would_leave_a_session_to_nobody_is_refused() {
    let guild = Guild::with_preset("tabletop");
    let capped = guild.custom_quest("tier1", json!({"seats": 4, "max_power_each": 3}));
    let high = guild.custom_quest("tier2", json!({"seats": 4, "min_power_each": 20}));
    let table = preset(&guild.master, "tabletop")["renown_for_power"].as_array().unwrap().clone();

    for (changes, quest) in [
        (json!({"ranks.0.min_power_each": 4}), &capped),
        (json!({"max_power": 19, "renown_for_power": table[..18]}), &high),
    ] {
        let conflict = guild.change_rules(changes).expect_problem(409, "rulebook_conflict");
        assert_has(&conflict["errors"], json!([{"kind": "quest", "id": quest.id}]));
    }
    dry_run(&guild, guild.rulebook_with(json!({"ranks.0.min_power_each": 3}))).expect_ok();
    guild.master.patch(&high.path, json!({"min_power_each": 21})).expect_invalid(&["min_power_each"]);
}
