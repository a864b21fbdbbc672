//! Seats and the waiting list.

use chrono::{TimeDelta, Utc};

use crate::support::*;

fn seated_in_turn(guild: &Guild) -> Vec<Value> {
    column(&guild.events("quest.seated"), "data/hunter_id")
}

#[test]
fn the_first_to_come_are_seated_and_leaving_seats_the_first_who_waits() {
    let guild = Guild::new();
    let hunters = [50; 4].map(|power| guild.hunter(power));
    let ([aria, bram, cora, dain], quest) = (&hunters, guild.session(2, &[]));

    for (hunter, position) in hunters.iter().zip(1..) {
        let reply = hunter.sign_up(&quest);
        let card = json!({"id": hunter.id, "name": hunter.name, "rank": "B", "external_id": null});
        assert_has(&reply.expect_status(201), json!({"hunter": card, "position": position, "seated": position <= 2}));
        assert_eq!(aria.read(reply.header("Location").unwrap()), reply.json);
    }
    assert_has(&aria.read(&quest.path), json!({"signed_up": 4, "seats": 2, "max_hunters": 2}));
    let first_page = aria.read(&quest.at("sign-ups?limit=2"));

    cora.leave(&quest).expect_status(204);
    aria.leave(&quest).expect_status(204);

    assert_eq!(aria.seating(&quest), [(bram.id, true), (dain.id, true)]);
    assert_eq!(seated_in_turn(&guild), [dain.id]);
    let next_page = aria.read(&quest.at(&format!("sign-ups?cursor={}", text(&first_page["next_cursor"]))));
    assert_has(&next_page["items"], json!([{"hunter": {"id": dain.id}, "position": 2}]));
    aria.leave(&quest).expect_problem(404, "not_found");
    aria.get(&quest.at("sign-ups/me")).expect_problem(404, "not_found");
    assert_has(&aria.sign_up(&quest).expect_ok(), json!({"position": 3, "seated": false}));
}

#[test]
fn signing_up_is_refused_for_the_first_reason_that_eligibility_gives() {
    let guild = Guild::new();
    guild.change_rules(json!({"ranks.1.min_power_each": 40})).expect_ok();
    let (first, by_rank) = (guild.quest(Rank::C), guild.session(1, &[]));
    let own = guild.quest_with(Rank::B, json!({"seats": 1, "min_power_each": 30, "max_power_each": 60}));
    let (locked, started) = (guild.simple_quest(json!({"seats": 1, "requires": [first.id]})), guild.session(1, &[]));
    guild.master.start(&started, hunter_ids(&[&guild.hunter(50)])).expect_ok();
    assert_eq!([&by_rank, &own].map(|quest| int(&quest.json["min_power_each"])), [40, 30]);

    for (quest, power, reason) in [
        (&by_rank, 39, Some("power_too_low")),
        (&by_rank, 40, None),
        (&own, 29, Some("power_too_low")),
        (&own, 30, None),
        (&own, 60, None),
        (&own, 61, Some("power_too_high")),
        (&locked, 50, Some("prerequisite_missing")),
        (&first, 50, Some("no_sign_up")),
        (&started, 50, Some("quest_not_available")),
    ] {
        let hunter = guild.hunter(power);
        assert_eq!(hunter.reasons(quest, "sign_up"), reason.as_slice(), "{power}");
        if reason.is_none() {
            hunter.sign_up(quest).expect_status(201);
        }
        hunter.sign_up(quest).expect_problem(409, reason.unwrap_or("already_signed_up"));
    }
    let aria = guild.hunter(90);
    aria.complete(&first, Solo);
    aria.sign_up(&locked).expect_status(201);
    aria.take(&by_rank, Solo).expect_problem(409, "needs_sign_up");
    assert!(aria.recommended("solo").is_empty());
}

#[test]
fn the_list_is_full_at_a_hundred() {
    let guild = Guild::new();
    let quest = guild.session(5, &[]);
    let sign_up = |number: i64| {
        let hunter = guild.create("/hunters", json!({"username": format!("h{number}"), "name": "H", "power": 50}));
        guild.master.with_header("Act-As-Hunter", hunter.id).sign_up(&quest)
    };

    (1..=100).for_each(|number| assert_eq!(sign_up(number).expect_status(201)["position"], number));
    sign_up(101).expect_problem(409, "sign_up_full");
}

#[test]
fn a_players_characters_take_one_place() {
    let guild = Guild::new();
    let aria = guild.hunter(50);
    let (mage, thief, quest) = (guild.character_of(&aria), guild.character_of(&aria), guild.session(5, &[]));

    aria.acting_as(&mage).sign_up(&quest).expect_status(201);

    for other in [&aria, &thief] {
        assert_says(&other.sign_up(&quest).expect_problem(409, "already_signed_up")["detail"], &[&mage.name], &[]);
    }
    aria.acting_as(&mage).leave(&quest).expect_ok();
    aria.sign_up(&quest).expect_status(201);
    thief.sign_up(&quest).expect_problem(409, "already_signed_up");
}

#[test]
fn a_hunter_who_retires_or_is_deleted_loses_their_sign_ups() {
    let guild = Guild::new();
    let [aria, bram, cora] = [90; 3].map(|power| guild.hunter(power));
    let [open, begun] = [(); 2].map(|()| guild.session(1, &[&aria, &bram, &cora]));
    guild.master.start(&begun, hunter_ids(&[&cora])).expect_ok();

    guild.master.patch(&aria.path, json!({"retired": true})).expect_ok();
    guild.master.delete(&bram.path).expect_ok();

    for quest in [&open, &begun] {
        assert_eq!((cora.seating(quest), int(&cora.read(&quest.path)["signed_up"])), (vec![(cora.id, true)], 1));
    }
    assert_eq!(seated_in_turn(&guild), [bram.id, cora.id]);
    aria.sign_up(&open).expect_problem(409, "retired");
}

#[test]
fn more_seats_go_to_those_who_wait_and_no_seats_end_the_sign_ups() {
    let guild = TestGuild::new();
    let [aria, bram, cora] = [50; 3].map(|power| guild.hunter(power));
    let quest = guild.session(1, &[&aria, &bram, &cora]);
    let seats =
        |seats: Option<i64>| int(&guild.master.patch(&quest.path, json!({"seats": seats})).expect_ok()["signed_up"]);

    assert_eq!([seats(Some(5)), seats(Some(2))], [3, 3]);
    assert_eq!(seated_in_turn(&guild), [bram.id, cora.id]);
    assert_eq!(aria.seating(&quest), [(aria.id, true), (bram.id, true), (cora.id, false)]);
    assert_eq!([seats(None), seats(Some(2))], [0, 0]);

    aria.sign_up(&quest).expect_ok();
    guild.master.delete(&quest.path).expect_ok();
    assert_eq!(guild.database.connect().number("SELECT count(*) FROM sign_ups"), 0);
}

#[test]
fn sessions_are_listed_soonest_first_and_undated_last() {
    let guild = Guild::new();
    let (aria, plain) = (guild.hunter(90), guild.quest(Rank::C));
    let days = [None, Some(9), Some(2), None, Some(9), Some(5)];
    let sessions = days.map(|day| {
        guild.simple_quest(json!({"seats": 2, "starts_at": day.map(|day| format!("2099-01-0{day}T18:00:00Z"))}))
    });
    let these = |places: &[usize]| Vec::from_iter(places.iter().map(|place| sessions[*place].id));
    for place in [0, 1, 2, 3, 5] {
        aria.sign_up(&sessions[place]).expect_ok();
    }
    guild.master.settle(&sessions[5], json!({})).expect_ok();

    for limit in [1, 2, 9] {
        let listed = |path: &str| ids(&aria.walk(path, limit));
        assert_eq!(listed("/quests?sign_up=true"), these(&[2, 1, 4, 0, 3]));
        assert_eq!(listed("/quests?sign_up=true&state=any&order=desc"), these(&[4, 1, 5, 2, 3, 0]));
        assert_eq!(listed("/quests?sign_up=true&state=completed"), these(&[5]));
        assert_eq!(listed("/quests?sign_up=true&rank=B"), these(&[]));
        assert_eq!(listed("/quests?sign_up=false"), [plain.id]);
        assert_eq!(listed("/hunters/me/quests?state=signed_up"), these(&[2, 1, 0, 3]));
        assert_eq!(listed("/hunters/me/quests?state=signed_up&order=desc"), these(&[1, 2, 3, 0]));
    }
    aria.get("/quests?sign_up=false&state=any").expect_problem(403, "forbidden");
    guild.master.get(&guild.party_of_new([50, 50]).0.at("quests?state=signed_up")).expect_invalid(&["state"]);
}

#[test]
fn a_session_is_announced_once_an_hour_before_it_starts_however_many_servers_run() {
    let guild = TestGuild::new();
    let _second = guild.second_server();
    let from_now = |seconds| json!({"seats": 1, "starts_at": Utc::now() + TimeDelta::seconds(seconds)});
    let (aria, bram, quest) = (guild.hunter(50), guild.hunter(50), guild.simple_quest(from_now(9000)));
    [&aria, &bram].iter().for_each(|hunter| drop(hunter.sign_up(&quest).expect_ok()));
    guild.simple_quest(from_now(-5));

    let starts_at = guild.master.patch(&quest.path, from_now(3602)).expect_ok()["starts_at"].clone();

    let event = guild.events("quest.starting").remove(0);
    assert!(time(&event["created_at"]) >= time(&starts_at) - TimeDelta::hours(1));
    assert_has(
        &event,
        json!({"actor": null, "data": {"starts_at": starts_at, "hunters": [{"id": aria.id}], "signed_up": 2}}),
    );
    guild.master.patch(&quest.path, json!({"title": "Renamed"})).expect_ok();
    let at_short_notice = guild.simple_quest(from_now(600));
    eventually("the next is announced", || guild.events("quest.starting").len() > 1);
    assert_eq!(column(&guild.events("quest.starting"), "data/quest_id"), [quest.id, at_short_notice.id]);
}
