//! Backdating and undoing awards, and tracing goods.

use chrono::{TimeDelta, Utc};

use crate::support::*;

/// Returns the path of the new award.
fn give(guild: &Guild, hunter: &Hunter, goods: Value, terms: Value) -> String {
    let body = json!({"reason": "Luck", "earned": true, "awards": [merged(json!({"hunter_id": hunter.id}), goods)]});
    format!("/awards/{}", guild.master.post("/awards", merged(body, terms)).expect_ok()["awards"][0]["award_id"])
}

fn undo(client: &Client, award: &str) -> Reply {
    client.post_empty(&format!("{award}/undo"))
}

/// What the hunter earned yesterday, today and in all.
fn earnings(hunter: &Hunter) -> [i64; 3] {
    ["day&ago=1", "day", "all"].map(|period| {
        let rows = hunter.list(&format!("/leaderboard?period={period}"));
        rows.iter().find(|row| row["hunter"]["id"] == hunter.id).map_or(0, |row| int(&row["earned_coppers"]))
    })
}

#[test]
fn a_backdated_award_counts_in_its_own_day_whatever_the_hour() {
    let guild = Guild::new();
    let yesterday = guild.set_zone_to_noon() - TimeDelta::days(1);
    for hours in [-5, 0, 5] {
        let aria = guild.hunter(50);
        give(&guild, &aria, coppers(10_000), json!({"as_of": yesterday}));
        give(&guild, &aria, coppers(500), json!({}));
        assert_eq!(earnings(&aria), [10_000, 500, 10_500]);

        give(&guild, &aria, coppers(-9900), json!({"as_of": yesterday + TimeDelta::hours(hours)}));

        assert_eq!(earnings(&aria), [100, 500, 600], "{hours}");
    }
    let awards = [json!({"hunter_id": guild.hunter(50).id, "amount_coppers": 1})];
    for as_of in [json!(Utc::now() + TimeDelta::minutes(1)), json!("0000-01-01T00:00:00Z"), json!("yesterday")] {
        guild
            .master
            .post("/awards", json!({"reason": "Luck", "as_of": as_of, "awards": awards}))
            .expect_invalid(&["as_of"]);
    }
    guild.assert_balanced();
}

#[test]
fn undoing_takes_back_exactly_that_award_once() {
    let guild = Guild::new();
    let yesterday = json!({"as_of": guild.set_zone_to_noon() - TimeDelta::days(1)});
    let (aria, rope) = (guild.hunter(50), guild.item());
    let unearned = give(&guild, &aria, coppers(1000), json!({"earned": false}));
    let mistake = give(&guild, &aria, merged(bundle(300, &rope, 2), json!({"renown": 9})), yesterday);
    let reset = give(&guild, &aria, coppers(-300), json!({}));
    give(&guild, &aria, coppers(50), json!({}));
    assert_eq!(earnings(&aria), [300, 50, 50]);

    assert!(undo(&guild.master, &mistake).expect_ok()["undone_at"].is_string());

    // Without it, the reset would have stopped at 0.
    assert_eq!((earnings(&aria), aria.wealth(&rope)), ([0, 50, 50], (750, 0)));
    assert_eq!(aria.read("/hunters/me")["renown"], 0);
    assert_says(&aria.read("/notifications")["items"][0]["text"], &["corrected an award", "took back 3 silver"], &[]);
    undo(&guild.master, &mistake).expect_problem(409, "already_undone");
    [reset, unearned].iter().for_each(|award| drop(undo(&guild.master, award).expect_ok()));
    assert_eq!((earnings(&aria), aria.purse()), ([0, 50, 50], 50));
    let listed = guild.master.walk(&format!("/awards?hunter_id={}", aria.id), 3);
    assert_eq!(Vec::from_iter(listed.iter().map(|it| it["undone_at"].is_string())), [false, true, true, true]);
    guild.assert_balanced();
}

#[test]
fn an_award_that_was_spent_is_undone_only_by_forgiving_and_never_by_its_hunter() {
    let guild = Guild::new();
    let officer = guild.officer(&["rewards"]);
    let award = give(&guild, &officer, coppers(100), json!({}));
    officer.spend(coppers(1)).expect_ok();

    undo(&officer, &award).expect_problem(403, "own_affair");
    assert_says(
        &undo(&guild.master, &award).expect_problem(409, "insufficient_funds")["detail"],
        &[&officer.name],
        &[],
    );
    guild.master.post(&format!("{award}/undo"), json!({"forgive_shortfall": true})).expect_ok();

    assert_eq!((officer.purse(), earnings(&officer)[2]), (0, 0));
    guild.assert_balanced();
}

#[test]
fn undoing_a_personal_award_amends_its_quest_if_that_still_exists() {
    let guild = Guild::new();
    let hunters = [50; 2].map(|power| guild.hunter(power));
    let quest = guild.session(2, &hunters.each_ref());
    let awards = hunters.each_ref().map(|hunter| json!({"hunter_id": hunter.id, "amount_coppers": 9}));
    let given = guild.master.settle(&quest, json!({"awards": awards})).expect_ok()["awards"].clone();

    undo(&guild.master, &format!("/awards/{}", given[0]["award_id"])).expect_ok();
    assert_eq!(guild.master.read(&quest.at("settlement"))["awards"], json!([given[1]]));
    guild.master.delete(&quest.path).expect_ok();
    undo(&guild.master, &format!("/awards/{}", given[1]["award_id"])).expect_ok();

    assert_eq!(hunters.each_ref().map(|hunter| (hunter.purse(), earnings(hunter)[2])), [(2500, 2500); 2]);
    guild.assert_balanced();
}

#[test]
fn an_item_is_traced_from_its_quest_through_a_gift_and_a_trade() {
    let guild = Guild::new();
    guild.allow_gifts();
    let ((_, [aria, partner]), rope) = (guild.party_of_new([50, 50]), guild.item());
    let (bram, cara) = (guild.hunter(50), guild.hunter_owning(coppers(5)));
    aria.complete(&guild.quest_with(Rank::B, json!({"loot": loot(&rope, 1)})), Party);
    aria.gift(&bram, json!({"loot": loot(&rope, 1)})).expect_ok();
    cara.accept(&bram.offer_trade(&cara, json!({"loot": loot(&rope, 1)}), coppers(5))).expect_ok();
    bram.complete(&guild.quest(Rank::C), Solo);

    let other = |hunter: &Hunter| json!({"other": {"kind": "hunter", "id": hunter.id, "name": hunter.name}});
    assert_has(&json!(bram.list("/hunters/me/items/history")), json!([other(&cara), other(&aria)]));
    assert_has(&json!(aria.list("/hunters/me/items/history")), json!([other(&bram), {"other": null}]));
    let about = |reader: &Client, hunter: &Hunter, more: &str| {
        column(&reader.walk(&format!("/events?hunter_id={}{more}", hunter.id), 2), "type")
    };
    let public = ["party.created", "quest.taken", "quest.completed"];
    assert_eq!(about(&guild.master, &aria, ""), [&["hunter.created"], &public[..], &["gift.given"]].concat());
    assert_eq!(
        about(&guild.master, &bram, "&order=desc&type=quest.*,gift.*"),
        ["quest.completed", "quest.taken", "gift.given"]
    );
    assert_eq!(about(&partner, &aria, ""), public);
    assert_eq!(about(&bram, &aria, ""), [&public[..], &["gift.given"]].concat());
    assert_eq!(events_of(&bram, "quest.completed").len(), 2);
}
