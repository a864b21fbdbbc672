//! The leaderboard: measures, positions, periods and the page around a hunter.

use chrono::{Datelike, Days, Months, NaiveDate, Weekday};

use super::*;

/// New hunters, who earned so many coppers and as much renown.
fn hunters_who_earned<const N: usize>(guild: &Guild, scores: [i64; N]) -> [Hunter; N] {
    scores.map(|score| {
        let hunter = guild.hunter(1);
        guild.master.award(&[(&hunter, json!({"amount_coppers": score, "renown": score}))], true).expect_ok();
        hunter
    })
}

#[test]
fn ties_share_a_position_on_any_page_and_the_retired_take_none() {
    let guild = Guild::with_preset("tabletop");
    let [retired, rest @ ..] = hunters_who_earned(&guild, [99, 9, 9, 7, 7, 7, 2]);
    guild.master.patch(&retired.path, json!({"retired": true})).expect_ok();

    for query in ["by=earnings", "by=renown", "by=money", "period=month", "period=month&by=renown"] {
        for limit in [1, 2, 3, 200] {
            let rows = guild.master.walk(&format!("/leaderboard?{query}"), limit);
            assert_eq!(column(&rows, "position"), [1, 1, 3, 3, 3, 6], "{query} by {limit}");
            assert_eq!(column(&rows, "hunter/id"), rest.each_ref().map(|hunter| hunter.id), "{query}");
            assert_eq!(column(&rows, "renown"), [9, 9, 7, 7, 7, 2], "{query}");
            assert!(rows.iter().all(|row| row.get("money_coppers").is_some() == (query == "by=money")), "{query}");
        }
        assert!(guild.master.list(&format!("/leaderboard?{query}&around={}", retired.id)).is_empty(), "{query}");
    }
    let page = rest[0].read("/leaderboard");
    assert_has(&page, json!({"from": null, "until": null}));
    let mut members = rest[0].list("/members");
    for member in &mut members {
        member.as_object_mut().unwrap().remove("last_played_at").unwrap();
    }
    assert_eq!(column(items(&page), "hunter"), members);
    rest[0].spend(coppers(8)).expect_ok();
    assert_eq!(column(&guild.master.list("/leaderboard?by=money"), "money_coppers"), [9, 7, 7, 7, 2, 1]);
}

#[test]
fn around_puts_a_hunter_in_the_middle_and_pages_on() {
    let guild = Guild::with_preset("tabletop");
    let (hunters, idle) = (hunters_who_earned(&guild, [9, 8, 8, 6, 5, 4, 3]), guild.hunter(1));
    guild.master.patch(&hunters[3].path, json!({"external_id": "d"})).expect_ok();

    for board in ["/leaderboard?by=earnings", "/leaderboard?period=month"] {
        let around = |reader: &Hunter, whom: &str| {
            column(items(&reader.read(&format!("{board}&limit=3&around={whom}"))), "position")
        };
        for whom in ["me", "external:d", &hunters[3].id.to_string()] {
            assert_eq!(around(&hunters[3], whom), [2, 4, 5], "{board} {whom}");
        }
        assert_eq!(around(&hunters[0], "me"), [1, 2, 2]);
        assert_eq!(hunters[3].walk(&format!("{board}&around=me"), 3), idle.list(board)[2..]);
    }
    assert!(idle.list("/leaderboard?period=month&around=me").is_empty());
    assert_eq!(idle.list("/leaderboard?around=me").last().unwrap()["position"], 8);
    for (query, field) in [
        ("around=me", "around"),
        ("by=money&period=week", "period"),
        ("period=year", "period"),
        ("period=day&ago=61", "ago"),
        ("ago=1", "ago"),
    ] {
        guild.master.get(&format!("/leaderboard?{query}")).expect_invalid(&[field]);
    }
    assert!(idle.list("/leaderboard?period=month&ago=60").is_empty());
}

/// The periods that hold a Sunday, as far as `ago` reaches: each with its `ago`, its first day and the next one's.
fn periods_holding(sunday: NaiveDate, today: NaiveDate) -> Vec<(&'static str, i64, [NaiveDate; 2])> {
    let (monday, first) = (sunday - Days::new(6), sunday.with_day(1).unwrap());
    let month = |date: NaiveDate| i64::from(date.year()) * 12 + i64::from(date.month());
    let periods = [
        ("day", (today - sunday).num_days(), [sunday, sunday + Days::new(1)]),
        ("week", (today - monday).num_weeks(), [monday, sunday + Days::new(1)]),
        ("month", month(today) - month(first), [first, first + Months::new(1)]),
    ];
    periods.into_iter().filter(|(_, ago, _)| *ago <= 60).collect()
}

#[test]
fn a_period_runs_from_midnight_to_midnight_across_both_changes_of_the_clocks() {
    let guild = TestGuild::new();
    guild.change_rules(json!({"time_zone": "America/New_York"})).expect_ok();
    let [early, first, last, late] = [(); 4].map(|()| guild.hunter(50));
    for hunter in [&early, &first, &last, &late] {
        hunter.complete(&guild.quest(Rank::C), Solo);
    }
    let mut connection = guild.database.connect();
    // West of Greenwich, a day begins on the same date in UTC.
    let today = time(&first.read("/leaderboard?period=day")["from"]).date_naive();

    // Forward on the second Sunday of March, and back on the first of November; midnight in UTC before and after.
    for (month, nth, hours) in [(3, 2, [5, 4]), (11, 1, [4, 5])] {
        let change = |year| NaiveDate::from_weekday_of_month_opt(year, month, Weekday::Sun, nth).unwrap();
        let sunday = Some(change(today.year())).filter(|day| *day <= today).unwrap_or(change(today.year() - 1));
        for (period, ago, days) in periods_holding(sunday, today) {
            let [from, until] = [0, 1].map(|end| days[end].and_hms_opt(hours[end], 0, 0).unwrap().and_utc());
            for (hunter, moment, before) in [(&early, from, 1), (&first, from, 0), (&last, until, 1), (&late, until, 0)]
            {
                let at = format!("timestamptz '{}' - interval '{before} microseconds'", moment.to_rfc3339());
                connection
                    .execute(&format!("UPDATE quest_hunters SET completed_at = {at} WHERE hunter_id = {}", hunter.id));
            }

            let page = first.read(&format!("/leaderboard?period={period}&ago={ago}"));

            assert_eq!([time(&page["from"]), time(&page["until"])], [from, until], "the {period} of {sunday}");
            let row = |hunter: &Hunter| json!({"position": 1, "hunter": {"id": hunter.id}, "earned_coppers": 50, "quests_completed": 1});
            assert_has(&page["items"], json!([row(&first), row(&last)]));
        }
    }
}

#[test]
fn a_period_shows_only_what_was_gained_in_it() {
    let guild = TestGuild::with_preset("tabletop");
    let [aria] = hunters_who_earned(&guild, [1000]);
    let last_month = "date_trunc('month', now(), 'UTC') - interval '9 days'";
    guild.database.connect().execute(&format!("UPDATE earned_awards SET as_of = {last_month}"));
    aria.complete(
        &guild.custom_quest("tier1", json!({"needs_review": false, "reward_coppers": 20, "renown": 5})),
        Solo,
    );

    for (query, earned, renown, quests) in [("all", 1020, 1005, 1), ("month", 20, 5, 1), ("month&ago=1", 1000, 1000, 0)]
    {
        let row = json!({"earned_coppers": earned, "renown": renown, "quests_completed": quests});
        assert_has(&aria.read(&format!("/leaderboard?period={query}"))["items"], json!([row]));
    }
}

#[test]
fn a_period_that_was_read_follows_new_gains_late_commits_and_deletions() {
    let guild = TestGuild::with_preset("tabletop");
    let [aria, bram, cara] = hunters_who_earned(&guild, [9, 8, 7]);
    let month = || {
        let rows = guild.master.list("/leaderboard?period=month");
        json!([column(&rows, "hunter/id"), column(&rows, "earned_coppers")])
    };
    assert_eq!(month(), json!([[aria.id, bram.id, cara.id], [9, 8, 7]]));

    // Made before the next gain, and committed after the reading that counts that one.
    let mut slow = guild.database.connect();
    slow.execute(&format!(
        "BEGIN; INSERT INTO earned_awards (guild_id, hunter_id, coppers, renown, counted)
        SELECT guild_id, id, 5, 0, 0 FROM users WHERE id = {}",
        cara.id
    ));
    guild.master.award(&[(&bram, json!({"amount_coppers": 2}))], true).expect_ok();
    assert_eq!(month(), json!([[bram.id, aria.id, cara.id], [10, 9, 7]]));
    slow.execute("COMMIT");
    assert_eq!(month(), json!([[cara.id, bram.id, aria.id], [12, 10, 9]]));

    guild.master.delete(&bram.path).expect_ok();
    assert_eq!(column(items(&aria.read("/leaderboard?period=month&around=me&limit=1")), "position"), [2]);

    // As a dump carries it to another PostgreSQL.
    slow.execute("UPDATE summed_periods SET server_started = 'epoch'; UPDATE period_totals SET earned = 1");
    assert_eq!(month(), json!([[cara.id, aria.id], [12, 9]]));
    assert_eq!(column(items(&aria.read("/leaderboard?period=month&around=me&limit=1")), "position"), [2]);
}

#[test]
fn each_order_of_a_period_carries_no_debt_and_follows_new_gains() {
    let guild = TestGuild::with_preset("tabletop");
    let [aria, bram] = hunters_who_earned(&guild, [5, 4]);
    let award = |hunter, coppers: i64, renown: i64| {
        guild.master.award(&[(hunter, json!({"amount_coppers": coppers, "renown": renown}))], true).expect_ok();
    };
    let month = |by: &str| {
        let rows = guild.master.list(&format!("/leaderboard?period=month&by={by}"));
        json!(["hunter/id", "earned_coppers", "renown"].map(|field| column(&rows, field)))
    };
    // Aria loses in this month what she gained in an earlier one.
    let long_ago = format!("UPDATE earned_awards SET as_of = as_of - interval '40 days' WHERE hunter_id = {}", aria.id);
    guild.database.connect().execute(&long_ago);
    award(&aria, -5, -5);
    award(&aria, 6, 3);

    assert_eq!(month("earnings"), json!([[aria.id, bram.id], [6, 4], [3, 4]]));
    assert_eq!(month("renown"), json!([[bram.id, aria.id], [4, 6], [4, 3]]));
    award(&bram, 3, -2);
    assert_eq!(month("renown"), json!([[aria.id, bram.id], [6, 7], [3, 2]]));
    assert_eq!(month("earnings"), json!([[bram.id, aria.id], [7, 6], [2, 3]]));
}

#[test]
fn the_leaderboard_ranks_by_what_quests_paid_or_by_how_many() {
    let guild = Guild::new();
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
    let guild = Guild::new();
    let (_, members) = guild.party_of_new([60; 5]);
    members[0].complete(&guild.quest(Rank::S), Party);

    for by in ["earnings", "quests"] {
        let walked = guild.master.walk(&format!("/leaderboard?by={by}"), 2);
        let mut seen: Vec<_> = walked.iter().map(|row| id(&row["hunter"])).collect();
        seen.sort_unstable();
        assert_eq!(seen, members.each_ref().map(|member| member.id));
    }
}
