//! A take, a submit and a gift each cost two round trips to the database, whoever sends them.

use crate::support::proxy::Proxy;
use crate::support::*;

const ROUND_TRIPS: usize = 2;

/// The server's background jobs use the same connections. They only add to a count, so the least one is exact.
const MIN_TRIES: usize = 3;
const MAX_TRIES: usize = 25;

/// A preset, and how to make a party and a quest for a mode under it.
type Game = (&'static str, fn(&Guild, &str) -> ([Hunter; 3], Resource));

const CLASSIC: Game = ("classic", |guild, mode| {
    let (_, members) = guild.party_of_new([70, 70, 70]);
    for (member, class) in members.iter().zip(["archer", "warrior", "mage"]) {
        guild.master.post(&member.at("hero"), json!({"class": class})).expect_ok();
    }
    (members, guild.quest(if mode == "solo" { Rank::C } else { Rank::A }))
});

/// Every participant gains a level.
const COMMUNITY: Game = ("community", |guild, _| {
    (
        guild.party_of_new([1, 1, 1]).1,
        guild.custom_quest("bronze", json!({"reward_coppers": 10, "needs_review": false})),
    )
});

struct Senders {
    guild: Guild,
    key: Client,
    scoped_key: Client,
    officer: Hunter,
}

/// Plays a solo and a party quest through the client that `client_of` makes of a hunter.
fn assert_two_round_trips((preset, set_up): Game, idempotent: bool, client_of: fn(&Hunter, &Senders) -> Client) {
    let database = Database::migrated();
    let proxy = Proxy::to(&database);
    let server = Server::start(Settings::default().args(&["--preset", preset]).database(&proxy.url));
    let guild = Guild::first_of(&server);
    let (key, scoped_key) = (guild.api_key("Herald").1, guild.scoped_key(&["act"]));
    let senders = Senders { key, scoped_key, officer: guild.officer(&["act"]), guild };

    // With new hunters each time, so that nothing that the server remembers of one can lower the count.
    let play = |mode: &str| {
        let (members, quest) = set_up(&senders.guild, mode);
        let client = client_of(&members[0], &senders);
        [("take", json!({"mode": mode})), ("submit", json!({}))].map(|(step, body)| {
            let path = quest.at(step);
            let client = if idempotent { client.with_header("Idempotency-Key", &path) } else { client.clone() };
            proxy.round_trips_during(|| drop(client.post(&path, body).expect_ok()))
        })
    };

    let mut counts = Vec::new();
    for mode in ["solo", "party"] {
        // A warm-up, since a server learns a key at its first use.
        play(mode);
        let mut least = play(mode);
        for tries in 1..MAX_TRIES {
            if tries >= MIN_TRIES && least.iter().all(|trips| trips.len() <= ROUND_TRIPS) {
                break;
            }
            for (least, trips) in least.iter_mut().zip(play(mode)) {
                if trips.len() < least.len() {
                    *least = trips;
                }
            }
        }
        for (step, trips) in ["take", "submit"].iter().zip(least) {
            println!("{mode} {step}:");
            trips.iter().for_each(|sql| println!("    {:.100}", sql.replace('\n', " ")));
            counts.push(trips.len());
        }
    }
    assert_eq!(counts, [ROUND_TRIPS; 4], "a solo take and submit, then a party's");
}

#[test]
fn with_a_bare_token() {
    assert_two_round_trips(CLASSIC, false, |hunter, _| hunter.client.clone());
}

#[test]
fn with_a_token_and_an_idempotency_key() {
    assert_two_round_trips(CLASSIC, true, |hunter, _| hunter.client.clone());
}

#[test]
fn with_an_api_key_acting_as_a_hunter_and_an_idempotency_key() {
    assert_two_round_trips(CLASSIC, true, |hunter, senders| senders.key.acting_as(hunter));
}

#[test]
fn with_the_masters_token_acting_as_a_hunter_and_an_idempotency_key() {
    assert_two_round_trips(CLASSIC, true, |hunter, senders| senders.guild.master.acting_as(hunter));
}

#[test]
fn under_a_rulebook_with_growth_and_several_solo_quests() {
    assert_two_round_trips(COMMUNITY, true, |hunter, _| hunter.client.clone());
}

#[test]
fn with_a_scoped_key_acting_as_a_hunter_named_by_external_id() {
    assert_two_round_trips(CLASSIC, true, |hunter, senders| {
        senders.guild.master.patch(&hunter.path, json!({"external_id": hunter.username})).expect_ok();
        // An edit of a hunter may end sign-ins, so the next request, whoever sends it, reads the revocations again.
        hunter.get("/guild").expect_ok();
        senders.scoped_key.with_header("Act-As-Hunter", format!("external:{}", hunter.username))
    });
}

#[test]
fn with_an_officers_own_token() {
    assert_two_round_trips(CLASSIC, true, |hunter, senders| {
        senders.guild.master.patch(&hunter.path, json!({"password": HUNTER_PASSWORD})).expect_ok();
        senders.guild.appoint(hunter, &PERMISSIONS).client
    });
}

#[test]
fn with_an_officer_acting_as_a_hunter() {
    assert_two_round_trips(CLASSIC, true, |hunter, senders| senders.officer.acting_as(hunter));
}

#[test]
fn a_gift_of_money_costs_as_much_as_a_submit() {
    let database = Database::migrated();
    let proxy = Proxy::to(&database);
    let server = Server::start(Settings::default().args(&["--preset", "community"]).database(&proxy.url));
    let guild = Guild::first_of(&server);

    let counts = (0..MAX_TRIES).map(|attempt| {
        let (giver, receiver) = (guild.hunter_owning(coppers(5)), guild.hunter(1));
        let giver = giver.with_header("Idempotency-Key", attempt);
        proxy.round_trips_during(|| drop(giver.gift(&receiver, coppers(5)).expect_ok()))
    });

    let least = counts.min_by_key(Vec::len).unwrap();
    assert_eq!(least.len(), ROUND_TRIPS, "{least:#?}");
}

#[test]
fn plain_recommendations_and_a_report_of_progress_cost_as_much_as_a_submit() {
    let database = Database::migrated();
    let proxy = Proxy::to(&database);
    let server = Server::start(Settings::default().database(&proxy.url));
    let guild = Guild::first_of(&server);
    let (_, members) = guild.party_of_new([90, 90]);
    let counted = [Rank::B; 3].map(|rank| guild.quest_with(rank, tasks(&[("wolf", 999)])));
    members[0].take(&counted[0], Party).expect_ok();
    // One is paid at once, and the others never.
    for (repeat, count) in [("once", 1), ("once", 999), ("day", 999), ("always", 999)] {
        guild.automatic(repeat, &[("wolf", count)], json!({}));
    }
    members[1].take(&counted[1], Solo).expect_ok();

    let requests: [&dyn Fn() -> Reply; 2] =
        [&|| members[0].get("/recommendations"), &|| guild.master.report(&members.each_ref(), "wolf", 1)];
    for send in requests {
        let counts = (0..MAX_TRIES).map(|_| proxy.round_trips_during(|| drop(send().expect_ok())));
        let least = counts.min_by_key(Vec::len).unwrap();
        assert_eq!(least.len(), ROUND_TRIPS, "{least:#?}");
    }
}
