//! The columns for loot, repetition, prerequisites, tasks and seats.

use super::*;

/// Rows of an external id and these other columns, each a quest to hunt rats.
fn board(columns: &str, rows: &[&str]) -> String {
    let rows = String::from_iter(rows.iter().map(|row| format!("Rats,subjugation,Rat,30,{row}\n")));
    format!("title,type,target,power,external_id,{columns}\n{rows}")
}

fn quest(guild: &Guild, external_id: &str) -> Value {
    guild.master.list(&format!("/quests?state=any&external_id={external_id}")).remove(0)
}

fn resource(guild: &Guild, external_id: &str) -> String {
    format!("/quests/{}", id(&quest(guild, external_id)))
}

/// A dry run must find what the import would.
#[track_caller]
fn expect_refusal(guild: &Guild, file: &str, errors: &[(i64, &str, &str)]) {
    expect_errors(&import(&guild.master, "quests?dry_run=true", file), errors);
    expect_errors(&import(&guild.master, "quests", file), errors);
}

#[test]
fn a_row_gives_a_quest_every_term_and_a_blank_cell_takes_it_away() {
    let guild = Guild::new();
    import(&guild.master, "items", "name\nRope\nTorch\n").expect_ok();
    let columns = "loot_items,repeat_every,tasks_json,sign_up_seats,starts_at,min_power_each,max_power_each";
    let file = board(
        columns,
        &[r#"daily,rope*2; Torch,Daily,"[{""key"":""rat"",""count"":5}]""#, "night,none,,,4,2037-01-31 19:30,25,60"],
    );

    assert_eq!([0, 1].map(|_| counts(&import(&guild.master, "quests", file.clone()))), [[2, 0, 0], [0, 0, 2]]);

    let loot = json!([{"name": "Rope", "quantity": 2}, {"name": "Torch", "quantity": 1}]);
    assert_has(&quest(&guild, "daily"), json!({"loot": loot, "repeat": "day", "tasks": [{"key": "rat", "count": 5}]}));
    let night = quest(&guild, "night");
    assert_has(&night, json!({"seats": 4, "min_power_each": 25, "max_power_each": 60}));
    assert_eq!(time(&night["starts_at"]), time(&json!("2037-01-31T19:30:00Z")));
    let cleared = import(&guild.master, "quests", "external_id,loot_items,repeat_every\ndaily,,\n").expect_ok();
    assert_eq!(cleared["changes"][0]["fields"], json!(["loot_items", "repeat_every"]));
    assert_has(&quest(&guild, "daily"), json!({"loot": [], "repeat": null, "tasks": [{"key": "rat"}]}));
}

#[test]
fn a_date_cell_is_a_time_in_the_guilds_zone() {
    let first = Guild::new();
    for book in workbooks::ALL {
        let guild = first.other_guild();
        guild.change_rules(json!({"time_zone": "Europe/Berlin"})).expect_ok();

        import(&guild.master, "quests?sheet=Sessions", book).expect_ok();

        let starts = ["winter", "summer"].map(|name| time(&quest(&guild, name)["starts_at"]));
        assert_eq!(starts, ["2037-01-31T18:30:00Z", "2037-07-01T17:00:00Z"].map(|start| time(&json!(start))));
    }
}

#[test]
fn terms_obey_the_rules_of_a_posted_quest() {
    let guild = Guild::new();
    import(&guild.master, "items", "name\nRope\n").expect_ok();
    let rows = [
        "a,Lamp",
        "b,Rope*0",
        "c,Rope; rope",
        "d,,always",
        "e,,hourly",
        "f,,,[5]",
        "g,,day,,4",
        "h,,,,21",
        "i,,,,,2037-01-31",
        "j,,,,4,01/02/2037",
    ];

    expect_refusal(
        &guild,
        &board("loot_items,repeat_every,tasks_json,sign_up_seats,starts_at", &rows),
        &[
            (2, "loot_items", "Lamp"),
            (3, "loot_items", "quantity"),
            (4, "loot_items", "already"),
            (5, "repeat_every", "reviewed"),
            (6, "repeat_every", "week"),
            (7, "tasks_json", "JSON list"),
            (8, "repeat_every", "seats"),
            (9, "sign_up_seats", "20"),
            (10, "starts_at", "seats"),
            (11, "starts_at", "2027-01-31"),
        ],
    );
}

#[test]
fn a_prerequisite_may_be_in_any_row_or_in_the_guild_but_makes_no_cycle() {
    let guild = Guild::new();
    let (aria, old) = (guild.hunter(50), guild.quest_with(Rank::C, json!({"external_id": "old"})));
    let filler = Vec::from_iter((0..1000).map(|n| format!("filler-{n}")));
    let rows = [&["first,last; old"][..], &Vec::from_iter(filler.iter().map(String::as_str)), &["last,old"]].concat();

    import(&guild.master, "quests", board("requires_quests", &rows)).expect_ok();

    assert_eq!(quest(&guild, "first")["requires"], json!([id(&quest(&guild, "last")), old.id]));
    let take = |name| aria.post(&format!("{}/take", resource(&guild, name)), json!({"mode": "solo"}));
    take("last").expect_problem(409, "prerequisite_missing");
    let circle = (2, "requires_quests", "circle");
    expect_refusal(&guild, &board("requires_quests", &["old,first"]), &[circle]);
    expect_refusal(&guild, &board("requires_quests", &["x,y", "y,x"]), &[circle, (3, "requires_quests", "circle")]);
    expect_refusal(&guild, &board("requires_quests", &["x,nowhere"]), &[(2, "requires_quests", "nowhere")]);
    let turned = import(&guild.master, "quests", "external_id,requires_quests\nlast,first\nfirst,old\n");
    assert_eq!(counts(&turned), [0, 2, 0]);
    aria.complete(&old, Solo);
    take("first").expect_ok();
    expect_refusal(&guild, "external_id,requires_quests\nfirst,\n", &[(2, "requires_quests", "taken")]);
}

#[test]
fn a_board_in_play_is_carried_without_its_runs_and_completed_quests() {
    let guild = Guild::new();
    let (aria, intro) = (guild.hunter(50), guild.quest_with(Rank::C, json!({"external_id": "intro"})));
    import(&guild.master, "quests", board("repeat_every,requires_quests", &["daily,day,intro"])).expect_ok();
    aria.complete(&intro, Solo);
    let run = aria.post(&format!("{}/take", resource(&guild, "daily")), json!({"mode": "solo"})).expect_ok();
    let (file, other) = (export(&guild, "quests"), guild.other_guild());

    let (at_home, abroad) =
        (import(&guild.master, "quests", file.clone()), import(&other.master, "quests", file.clone()));

    let (completed, is_run) = ((2, "row_ignored", "completed"), (4, "row_ignored", "run"));
    expect_warnings(&at_home, &[completed, is_run]);
    expect_warnings(&abroad, &[completed, (3, "row_ignored", "\"intro\""), is_run]);
    assert_eq!([counts(&at_home), counts(&abroad)], [[0, 0, 1], [1, 0, 0]]);
    assert_eq!(Vec::from_iter(rows(&file).iter().map(|row| row["hunters"].as_str())), [&aria.name, "", &aria.name]);
    let run = text(&run["external_id"]);
    expect_warnings(
        &import(&guild.master, "quests", format!("external_id,title\n{run},Mine\n")),
        &[(2, "row_ignored", "run")],
    );
    expect_refusal(&guild, &board("requires_quests", &[&format!("x,{run}")]), &[(2, "requires_quests", "run")]);
}

#[test]
fn one_repeatable_quest_past_the_limit_is_refused_in_a_dry_run_too() {
    let guild = Guild::new();
    import(&guild.master, "quests", board("repeat_every", &[",day"; 999])).expect_ok();

    for path in ["quests?dry_run=true", "quests"] {
        import(&guild.master, path, board("repeat_every", &[",week"; 2]))
            .expect_problem(409, "too_many_conditional_quests");
        import(&guild.master, path, board("repeat_every", &[",week"])).expect_ok();
    }
}

#[test]
fn a_hunter_whom_a_roster_retires_gives_up_their_seat() {
    let guild = Guild::new();
    let (aria, night) = (guild.hunter(50), guild.quest_with(Rank::C, json!({"seats": 1})));
    aria.post_empty(&night.at("sign-ups")).expect_status(201);

    import(&guild.master, "hunters", format!("username,retired\n{},yes\n", aria.username)).expect_ok();

    assert_eq!(guild.master.read(&night.path)["signed_up"], 0);
}

#[test]
fn a_row_gives_a_session_its_host_length_location_and_seating() {
    let guild = Guild::new();
    let (olga, aria) = (guild.hunter_with(json!({"username": "olga"})), guild.hunter(50));
    let columns = "sign_up_seats,starts_at,session_host,duration_seconds,session_location,seating,seating_at";
    let rows = ["a,4,2037-01-31 19:30,Olga,3:30:00,The mill,Longest wait,2037-01-30 12:00", "b,4,,guild master,,,,"];

    assert_eq!([0, 1].map(|_| counts(&import(&guild.master, "quests", board(columns, &rows)))), [[2, 0, 0], [0, 0, 2]]);

    let terms = json!({"duration_seconds": 12_600, "location": "The mill", "seating": "longest_wait", "seating_at": "2037-01-30T12:00:00Z"});
    assert_has(&quest(&guild, "a"), merged(terms, json!({"host_id": olga.id})));
    assert_eq!(quest(&guild, "b")["host_id"], guild.master.read("/guild")["master"]["id"]);
    let export = || guild.master.get("/exports/quests.csv").text();
    assert_eq!(counts(&import(&guild.master, "quests", export())), [0, 0, 2]);
    expect_refusal(&guild, "external_id,session_host\na,nobody\n", &[(2, "session_host", "username")]);

    aria.post_empty(&format!("{}/sign-ups", resource(&guild, "a"))).expect_ok();
    expect_refusal(&guild, "external_id,max_power_each\na,49\n", &[(2, "max_power_each", &aria.name)]);
    import(&guild.master, "quests", "external_id,starts_at\na,2037-02-01 19:30\n").expect_ok();
    assert_eq!(guild.named_by("quest.rescheduled"), [[aria.id]]);
    assert_eq!(guild.events("quest.updated").len(), 1);

    guild.master.post(&format!("{}/cancel", resource(&guild, "a")), json!({"reason": "Snow"})).expect_ok();
    assert_eq!(counts(&import(&guild.other_guild().master, "quests", export().replace("olga", ""))), [1, 0, 0]);
}

#[test]
fn automatic_quests_and_streak_bonuses_move_to_another_guild_and_a_loop_is_refused() {
    let guild = Guild::new();
    import(&guild.master, "items", "name\nRope\n").expect_ok();
    let columns = "repeat_every,automatic,tasks_json,counts_toward,streak_bonus_json";
    let task = |key| format!(r#""[{{""key"":""{key}"",""count"":1}}]""#);
    let bonus = r#""[{""streak"":1,""amount_coppers"":5,""loot"":""rope*2""}]""#;
    let rows = [format!("rats,daily,yes,{},daily,{bonus}", task("rat")), format!("all,daily,yes,{},,", task("daily"))];
    import(&guild.master, "quests", board(columns, &[&rows[0], &rows[1]])).expect_ok();

    let other = guild.other_guild();
    import(&other.master, "items", "name\nRope\n").expect_ok();
    let file = export(&guild, "quests");
    assert_eq!([0, 1].map(|_| counts(&import(&other.master, "quests", file.clone()))), [[2, 0, 0], [0, 0, 2]]);

    let paid = other.master.report(&[&other.hunter(50)], "rat", 1).expect_ok();
    let bonus = json!({"amount_coppers": 5, "loot": [{"name": "Rope", "quantity": 2}]});
    assert_has(&paid["automatic_payouts"], json!([{"streak_bonus": bonus}, {"streak_bonus": null}]));
    expect_refusal(&guild, "external_id,counts_toward\nall,rat\n", &[(2, "counts_toward", "loop")]);
    expect_refusal(&guild, "external_id,streak_bonus_json\nall,7 days\n", &[(2, "streak_bonus_json", "JSON list")]);
}
