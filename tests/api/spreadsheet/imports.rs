//! What holds for an import as a whole: dry runs, retries, limits and races.

use super::*;

fn import_events(guild: &Guild) -> usize {
    guild.master.list("/events").iter().filter(|event| event["type"] == "import.completed").count()
}

#[test]
fn a_dry_run_gives_the_same_answer_and_stores_nothing_not_even_its_key() {
    let guild = Guild::new();
    let keyed = guild.master.with_header("Idempotency-Key", "k");
    let events = guild.master.list("/events");

    let dry = import(&keyed, "hunters?dry_run=true", SAMPLE_HUNTERS).expect_ok();
    import(&guild.master, "quests?dry_run=true", SAMPLE_QUESTS).expect_ok();

    for list in ["/hunters", "/parties", "/quests", "/ledger"] {
        assert!(guild.master.list(list).is_empty(), "{list}");
    }
    assert_eq!(guild.master.list("/events"), events);
    assert_eq!(import(&keyed, "hunters", SAMPLE_HUNTERS).expect_ok(), dry);
    assert_eq!(guild.master.list("/events").len(), events.len() + 1);
    import(&guild.master, "hunters?dry_run=maybe", SAMPLE_HUNTERS).expect_invalid(&["dry_run"]);
    import(&guild.master, "hunters?dryrun=true", SAMPLE_HUNTERS).expect_invalid(&["dryrun"]);
}

#[test]
fn a_retried_import_happens_once() {
    let guild = Guild::new();
    let keyed = guild.master.with_header("Idempotency-Key", "k");
    let file = "title,type,target,power\nRats,subjugation,Rat,30\n";
    let first = import(&keyed, "quests", file);

    let second = import(&keyed, "quests", file);

    assert_eq!(second.expect_ok(), first.expect_ok());
    assert_eq!(second.header("idempotency-replayed"), Some("true"));
    assert_eq!((all_quests(&guild).len(), import_events(&guild)), (1, 1));
    import(&keyed, "quests", SAMPLE_QUESTS).expect_problem(422, "idempotency_key_reused");
}

#[test]
fn a_hunter_or_a_visitor_cannot_import() {
    let guild = Guild::new();

    import(&guild.hunter(50), "hunters", SAMPLE_HUNTERS).expect_problem(403, "forbidden");
    import(&guild.anonymous(), "quests", SAMPLE_QUESTS).expect_problem(401, "unauthorized");
}

#[test]
fn an_import_takes_the_media_types_of_a_csv_file_and_not_json() {
    let guild = Guild::new();
    let send = |media| guild.master.request("POST", "/imports/hunters").body(media, SAMPLE_HUNTERS).send();

    send("application/json").expect_problem(415, "unsupported_media_type");
    for media in ["Text/CSV; charset=utf-8", "text/tab-separated-values", "application/vnd.ms-excel"] {
        send(media).expect_ok();
    }
}

#[test]
fn one_row_or_byte_past_the_limit_is_refused() {
    let guild = Guild::new();
    let rows = |count| "title,state\n".to_owned() + &"x,completed\n".repeat(count);
    let bytes = |count: usize| format!("title,notes\n,{}", "x".repeat(count - 13));

    assert_eq!(import(&guild.master, "quests", rows(100_000) + ",\n").expect_ok()["ignored_rows"], 100_000);
    import(&guild.master, "quests", rows(100_001)).expect_problem(413, "payload_too_large");
    import(&guild.master, "quests", bytes(16 << 20)).expect_ok();
    import(&guild.master, "quests", bytes((16 << 20) + 1)).expect_problem(413, "payload_too_large");
}

#[test]
fn a_bad_last_row_undoes_the_batches_before_it() {
    let guild = Guild::new();
    let file = "title,type,target,power\n".to_owned() + &"Rats,subjugation,Rat,30\n".repeat(1500);

    let reply = import(&guild.master, "quests", file + "Mice,subjugation,Mouse,29\n");

    expect_errors(&reply, &[(1502, "power", "30")]);
    assert_eq!((all_quests(&guild).len(), import_events(&guild)), (0, 0));
}

#[test]
fn a_refusal_lists_the_first_problems_and_counts_all() {
    let guild = Guild::new();

    let problem = import(&guild.master, "hunters", roster(500).replace("c\n", "\n")).expect_status(422);

    assert_eq!(problem["errors"].as_array().unwrap().len(), 201);
    assert_eq!(problem["errors"][199]["row"], 201);
    assert_eq!(problem["errors"][200]["message"], "has 300 more problems");
    assert_eq!(problem["error_count"], 500);
    assert_says(&problem["detail"], &["500 problems"], &[]);
}

#[test]
fn a_missing_or_empty_column_is_one_error_that_counts_its_rows() {
    let (guild, rows) = (Guild::new(), String::from_iter((0..72).map(|n| format!("u{n},Hunter\n"))));
    for header in ["username,name", "username,name,power"] {
        let reply = import(&guild.master, "hunters", format!("{header}\n{rows}"));

        expect_errors(&reply, &[(2, "power", "72 rows")]);
        assert_eq!(reply.json["error_count"], 1);
    }
}

#[test]
fn the_event_names_the_first_hundred_quests_that_were_made() {
    let guild = Guild::new();
    let rows = String::from_iter((0..101).map(|n| format!("q{n},Quest {n},subjugation,Rat,30\n")));

    let report =
        import(&guild.master, "quests", "external_id,title,type,target,power\n".to_owned() + &rows).expect_ok();

    let named =
        |quest: &Value| json!({"id": quest["id"], "title": quest["title"], "external_id": quest["external_id"]});
    let first = Vec::from_iter(all_quests(&guild).iter().take(100).map(named));
    assert_eq!(guild.events("import.completed")[0]["data"]["quests"], json!(first));
    assert_eq!((int(&report["created"]), items(&report["changes"]).len()), (101, 100));
}

#[test]
fn the_same_roster_sent_to_two_servers_at_once_is_created_and_paid_once() {
    let guild = TestGuild::new();
    let second = guild.second_server();

    let replies = at_once([guild.master.clone(), guild.master.via(&second)], |to| import(&to, "hunters", roster(200)));

    let mut outcomes: Vec<_> = replies.iter().map(counts).collect();
    outcomes.sort_unstable();
    assert_eq!(outcomes, [[0, 0, 200], [200, 0, 0]]);
    assert_eq!(guild.master.list("/ledger").len(), 200);
    guild.assert_balanced();
}

#[test]
fn an_import_that_races_a_take_never_changes_a_held_quest_or_its_party() {
    let guild = Guild::new();
    for round in 0..10 {
        let ((party, [aria, bram]), cleo) = (guild.party_of_new([50, 50]), guild.hunter(50));
        let quest = guild.quest_with(Rank::B, json!({"external_id": format!("q{round}")}));
        let name = text(&party.json["name"]);
        let regroup = format!("username,party\n{},{name}\n{},{name}\n", bram.username, cleo.username);
        let (taken, regrouped) = both(|| aria.take(&quest, Party), || import(&guild.master, "hunters", regroup));
        assert_ne!(taken.is_ok(), regrouped.is_ok(), "{} {}", taken.text(), regrouped.text());

        let quest = guild.quest_with(Rank::C, json!({"external_id": format!("r{round}")}));
        let reprice = format!("external_id,reward\nr{round},1g\n");
        let (taken, repriced) = both(|| cleo.take(&quest, Solo), || import(&guild.master, "quests", reprice));
        assert_eq!(taken.expect_ok()["reward_coppers"], if repriced.is_ok() { GOLD } else { 50 });
        assert_eq!(guild.master.read(&quest.path)["reward_coppers"], taken.json["reward_coppers"]);
    }
}

#[test]
fn a_payment_during_an_import_is_not_lost() {
    let guild = Guild::new();
    import(&guild.master, "hunters", roster(200)).expect_ok();
    let paid = guild.sign_in(id(&hunter(&guild, "u0")));

    both(
        || (0..20).for_each(|_| drop(guild.adjust(&paid, 10).expect_ok())),
        || {
            for round in 0..4 {
                let renamed = roster(200).replace("Hunter", &format!("Round {round}"));
                assert_eq!(counts(&import(&guild.master, "hunters", renamed)), [0, 200, 0]);
            }
        },
    );

    assert_eq!(paid.purse(), 201);
    guild.assert_balanced();
}
