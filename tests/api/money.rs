//! Adjustments, the ledgers and the leaderboard.

use crate::support::*;

#[test]
fn a_hunters_ledger_shows_each_change_and_the_balance_after_it_newest_first() {
    let guild = TestGuild::new();
    let (aria, quest) = (guild.hunter(50), guild.quest(Rank::C));
    guild.adjust(&guild.hunter(50), 7).expect_ok();
    guild.adjust(&aria, 100).expect_ok();
    aria.complete(&quest, Solo);

    let fine = guild.master.post(&aria.at("adjustments"), json!({"amount_coppers": -30, "reason": "A broken door"}));

    let ledger = aria.walk("/hunters/me/ledger", 1);
    assert_eq!(ledger[0], fine.expect_status(200));
    let expected = json!([
        {"kind": "adjustment", "amount_coppers": -30, "balance_coppers": 120, "memo": "A broken door", "quest_id": null},
        {"kind": "reward", "amount_coppers": 50, "balance_coppers": 150, "quest_id": quest.id},
        {"kind": "adjustment", "amount_coppers": 100, "balance_coppers": 100},
    ]);
    assert_has(&json!(ledger), expected);
    assert_eq!(aria.purse(), 120);
}

#[test]
fn the_guilds_ledger_names_both_accounts_of_each_transfer() {
    let guild = TestGuild::new();
    let (party, [aria, _]) = guild.band([50, 50]);
    let quest = guild.quest_with(Rank::B, json!({"reward_coppers": 5001}));
    aria.complete(&quest, Party);
    guild.adjust(&aria, -500).expect_ok();
    guild.master.delete(&party.path).expect_ok();
    guild.master.delete(&aria.path).expect_ok();
    guild.master.post("/guild/adjustments", json!({"amount_coppers": 9, "reason": "A gift"})).expect_ok();

    let mut ledger = guild.master.walk("/ledger", 2);

    let mut payout = ledger.split_off(3);
    payout.sort_by_key(|transfer| int(&transfer["amount_coppers"]));
    let (world, treasury) = (json!({"kind": "world"}), json!({"kind": "treasury"}));
    let hunter = json!({"kind": "hunter", "id": aria.id, "name": aria.name});
    let expected = json!([
        {"kind": "adjustment", "amount_coppers": 9, "from": world, "to": treasury, "memo": "A gift"},
        {"kind": "forfeit", "amount_coppers": 2000, "from": hunter, "to": treasury},
        {"kind": "adjustment", "amount_coppers": 500, "from": hunter, "to": world},
    ]);
    assert_has(&json!(ledger), expected);
    let reward = json!({"kind": "reward", "amount_coppers": 2500, "from": world, "quest_id": quest.id});
    let remainder =
        json!({"kind": "remainder", "amount_coppers": 1, "from": world, "to": treasury, "quest_id": quest.id});
    assert_has(&json!(payout), json!([remainder, reward, reward]));
    assert_eq!(guild.treasury(), 2010);
    guild.assert_balanced();
}

#[test]
fn no_purse_and_no_treasury_goes_below_zero() {
    let guild = TestGuild::new();
    let aria = guild.hunter(50);

    for account in [aria.at("adjustments"), "/guild/adjustments".to_owned()] {
        let adjust = |amount: i64| guild.master.post(&account, json!({"amount_coppers": amount, "reason": "Dues"}));
        adjust(100).expect_ok();
        adjust(-101).expect_problem(409, "insufficient_funds");
        adjust(-100).expect_ok();
        for amount in [0, 1_000_000_000_001, -1_000_000_000_001] {
            adjust(amount).expect_invalid(&["amount_coppers"]);
        }
    }
    assert_eq!((aria.purse(), guild.treasury(), guild.master.list("/ledger").len()), (0, 0, 4));
}

#[test]
fn the_treasury_can_spend_all_that_came_in_from_many_sources() {
    let guild = TestGuild::new();
    for _ in 0..6 {
        let (_, [aria, _]) = guild.band([50, 50]);
        aria.complete(&guild.quest_with(Rank::B, json!({"reward_coppers": 5001})), Party);
    }

    guild.master.post("/guild/adjustments", json!({"amount_coppers": -6, "reason": "Candles"})).expect_ok();

    assert_eq!(guild.treasury(), 0);
    guild.assert_balanced();
}

#[test]
fn the_leaderboard_ranks_by_what_quests_paid_or_by_how_many() {
    let guild = TestGuild::new();
    let (heir, lucky, busy) = (guild.hunter(50), guild.hunter(90), guild.hunter(30));
    guild.adjust(&heir, 100 * GOLD).expect_ok();
    lucky.complete(&guild.quest(Rank::B), Solo);
    guild.adjust(&lucky, -50 * SILVER).expect_ok();
    for _ in 0..2 {
        busy.complete(&guild.quest(Rank::C), Solo);
    }

    let row = |hunter: &Hunter, rank: &str, earned: i64, quests: i64| {
        let hunter = json!({"id": hunter.id, "name": hunter.name, "rank": rank});
        json!({"hunter": hunter, "earned_coppers": earned, "quests_completed": quests})
    };
    let (richest, busiest) = (row(&lucky, "S", 5000, 1), row(&busy, "C", 100, 2));
    assert_has(&json!(heir.list("/leaderboard")[..2]), json!([richest, busiest]));
    assert_has(&json!(heir.list("/leaderboard?by=quests")[..2]), json!([busiest, richest]));
    heir.get("/leaderboard?by=luck").expect_invalid(&["by"]);

    guild.master.delete(&lucky.path).expect_ok();
    assert_has(&heir.list("/leaderboard?by=earnings")[0], busiest);
}

#[test]
fn tied_hunters_each_appear_once_on_the_leaderboard() {
    let guild = TestGuild::new();
    let (_, members) = guild.band([60; 5]);
    members[0].complete(&guild.quest(Rank::S), Party);

    for by in ["earnings", "quests"] {
        let walked = guild.master.walk(&format!("/leaderboard?by={by}"), 2);
        let mut seen: Vec<_> = walked.iter().map(|row| id(&row["hunter"])).collect();
        seen.sort_unstable();
        assert_eq!(seen, members.each_ref().map(|member| member.id));
    }
}

#[test]
fn activity_has_a_row_for_each_day() {
    let guild = TestGuild::new();
    guild.hunter(50).complete(&guild.quest(Rank::C), Solo);

    let activity = guild.master.read("/guild/activity?days=7&utc_offset_minutes=-300");

    let days = items(&activity["days"]);
    let total = |field| column(days, field).iter().map(int).sum::<i64>();
    assert_eq!((days.len(), total("quests_completed"), total("paid_coppers")), (7, 1, 50));
    assert!(days.is_sorted_by(|earlier, later| text(&earlier["date"]) < text(&later["date"])));
}
