//! A guild's time zone: changing it, and reading local times in it.

use chrono::{DateTime, TimeDelta, Timelike, Utc};

use crate::support::*;

/// The zone in which the hour is this one at that moment.
fn zone_at(hour: i32, now: DateTime<Utc>) -> String {
    let ahead = (hour - i32::try_from(now.hour()).unwrap() + 36) % 24 - 12;
    format!("Etc/GMT{:+}", -ahead)
}

#[test]
fn changing_the_zone_never_lets_a_quest_repeat_sooner() {
    let guild = TestGuild::new();
    let now = Utc::now();
    let move_to = |hour| guild.change_rules(json!({"time_zone": zone_at(hour, now)})).expect_ok();
    move_to(12);
    let [paid, waiting] = [50; 2].map(|power| guild.hunter(power));
    let daily = guild.simple_quest(json!({"repeat": "day", "needs_review": true}));
    let run = Resource::quest_in(&paid.take(&daily, Solo));
    paid.submit(&daily).expect_ok();
    guild.master.post_empty(&run.at("approve")).expect_ok();
    waiting.complete(&daily, Solo);
    // As if the guild had begun in this zone, or the earlier takes would also fall in a day of the zone that it left.
    guild.database.connect().execute(
        "UPDATE guilds SET past_time_zones = NULL;
        UPDATE last_completions SET taken_at = taken_at - interval '6 hours';
        UPDATE quests SET taken_at = taken_at - interval '6 hours' WHERE run_of > 0",
    );
    let next_turns = || {
        [&paid, &waiting]
            .map(|hunter| time(&hunter.take(&daily, Solo).expect_problem(409, "already_done")["available_at"]))
    };
    let midnight = time(&run.json["due_at"]);
    assert_eq!(next_turns(), [midnight; 2]);

    // Their take was yesterday here, then today in a day that ends sooner, and then in one that ends later.
    for (hour, hours_later) in [(3, 0), (20, 0), (8, 4), (12, 4)] {
        move_to(hour);
        assert_eq!(next_turns(), [midnight + TimeDelta::hours(hours_later); 2], "at {hour}");
        assert!(paid.recommended("solo").is_empty());
    }
    guild.hunter(50).take(&daily, Solo).expect_ok();
}

#[test]
fn an_import_reads_a_local_time_by_the_zones_current_rules() {
    let guild = Guild::new();
    guild.change_rules(json!({"time_zone": "America/Vancouver"})).expect_ok();
    let file = "title,type,target,power,sign_up_seats,starts_at\nDelve,subjugation,Rats,40,4,2027-01-15 19:30\n";

    crate::spreadsheet::import(&guild.master, "quests", file).expect_ok();

    // British Columbia stays at UTC-7 from 2026 on.
    assert_eq!(time(&guild.master.list("/quests")[0]["starts_at"]), time(&json!("2027-01-15T19:30:00-07:00")));
}
