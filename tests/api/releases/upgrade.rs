//! Today's server on each release's database and backup.

use std::fs;
use std::path::Path;

use super::answers::{Actors, ask_again, recorded_answers, send_keyed, sign_in};
use super::breaks::assert_all_allowed;
use super::{fixtures, read_json, releases};
use crate::guild::rulebook::preset;
use crate::operations::{on_database, serve_database, utf8};
use crate::spreadsheet::import;
use crate::support::*;

/// As if the upgrade came right after the recording. It runs before any server could sweep these rows away.
const TURN_BACK_THE_CLOCK: &str = "UPDATE idempotency_records SET created_at = now();
    UPDATE sign_ins SET expires_at = now() + interval '1 day';
    UPDATE refresh_tokens SET expires_at = now() + interval '1 day'";

pub fn database_of(release: &Path) -> Database {
    let database = Database::empty();
    let dump = fs::read_to_string(release.join("database.sql")).unwrap();
    database.connect().try_execute(&dump).unwrap();
    database.connect().execute(TURN_BACK_THE_CLOCK);
    database
}

#[test]
fn the_rewards_that_the_first_release_stored_count_in_their_period() {
    let release = fixtures().join("0.1.0");
    let database = database_of(&release);
    // Wherever the calendar stands, they were paid last month.
    let last_month = "date_trunc('month', now(), 'UTC') - interval '9 days'";
    let past_the_guard = "SET session_replication_role = replica";
    database.connect().execute(&format!("{past_the_guard}; UPDATE ledger SET created_at = {last_month}"));
    let server = serve_database(&database);
    let master = &sign_in(&server, &read_json(&release.join("clients.json"))["actors"])["master"];

    let mut earners = master.list("/leaderboard");
    earners.retain(|row| row["quests_completed"] != 0);

    assert!(earners.len() > 3);
    assert_eq!(master.list("/leaderboard?period=month&ago=1"), earners);
    assert!(master.list("/leaderboard?period=month").is_empty());
}

#[test]
fn a_sign_in_from_the_first_release_carries_no_permission_until_its_hunter_logs_in_again() {
    for release in releases() {
        let (database, clients) = (database_of(&release), read_json(&release.join("clients.json")));
        let server = serve_database(&database);
        let (nobody, actors) = (server.anonymous(), sign_in(&server, &clients["actors"]));
        let permissions = |tokens: Reply| nobody.signed_in(&tokens.expect_ok()).read("/auth/me")["permissions"].clone();
        let aria = format!("/hunters/{}", id(&actors["aria"].read("/hunters/me")));

        actors["master"].patch(&aria, json!({"permissions": ["read"]})).expect_ok();

        assert_eq!(permissions(nobody.refresh(&clients)), json!([]));
        assert_eq!(
            permissions(nobody.post("/auth/login", clients["actors"]["aria"]["login"].clone())),
            json!(["read"])
        );
    }
}

#[test]
fn an_upgrade_replaces_the_signing_key_once() {
    let signing_key =
        |database: &Database| database.connect().texts("SELECT encode(signing_key, 'hex') FROM settings").remove(0);
    let release = fixtures().join("0.2.0");
    let database = database_of(&release);
    let released_key = signing_key(&database);

    let server = serve_database(&database);

    let new_key = signing_key(&database);
    assert!(new_key != released_key && new_key.len() == 64, "{new_key}");
    let tokens = server.anonymous().refresh(&read_json(&release.join("clients.json"))).expect_ok();
    let restarted = serve_database(&database);
    assert_eq!(signing_key(&database), new_key);
    restarted.anonymous().signed_in(&tokens).get("/hunters/me").expect_ok();
}

#[test]
fn the_database_of_every_release_answers_the_same_and_plays_on() {
    for release in releases() {
        let database = database_of(&release);
        let server = serve_database(&database);

        let tokens = server.anonymous().refresh(&read_json(&release.join("clients.json"))).expect_ok();
        assert_eq!(server.anonymous().signed_in(&tokens).read("/hunters/me")["username"], "aria");
        carry_on(&release, &server);
    }
}

#[test]
fn the_backup_of_every_release_answers_the_same_and_plays_on() {
    for release in releases() {
        let database = Database::empty();
        run(&mut on_database(&database, &["restore", utf8(&release.join("guilds.backup"))]), "").expect_ok();
        database.connect().execute(TURN_BACK_THE_CLOCK);
        carry_on(&release, &serve_database(&database));
    }
}

fn carry_on(release: &Path, server: &Server) {
    let clients = read_json(&release.join("clients.json"));
    let actors = sign_in(server, &clients["actors"]);
    // First, so that the answers would show a retry that had a second effect.
    items(&clients["retries"]).iter().for_each(|request| assert_replayed(&actors, request));
    assert_all_allowed(recorded_answers(release).iter().flat_map(|recorded| ask_again(&actors, recorded)).collect());
    for slug in actors.keys().filter_map(|actor| actor.strip_suffix(" master")) {
        if slug.starts_with("tabletop") {
            carry_on_the_campaign(|name| &actors[&format!("{slug} {name}")]);
        }
        Guild { master: actors[&format!("{slug} master")].clone() }.assert_balanced();
    }

    let guild = Guild { master: actors["master"].clone() };
    keep_all_rights(&actors);
    find_by_todays_search(&guild);
    name_those_who_went(&guild);
    import_the_exports(&guild);
    assert_eq!(guild.master.read(RULEBOOK), preset(&guild.master, "classic"));
    let last_event = guild.master.list("/events").pop().unwrap();
    finish_held_quests(&guild, &actors);
    earn_and_spend(&guild, &actors);
    keep_awkward_names(&guild, &actors);
    for (twin, other) in [("twin", "marked twin"), ("marked twin", "twin")] {
        let login = |actor: &str| clients["actors"][actor]["login"].clone();
        let crossed = merged(login(twin), json!({"password": login(other)["password"]}));
        server.anonymous().post("/auth/login", crossed).expect_problem(401, "invalid_credentials");
    }

    let news = guild.master.with_header("Last-Event-ID", text(&last_event["cursor"])).stream().until("quest.completed");
    assert_has(news.last().unwrap(), json!({"data": {"quest_id": quest(&guild, "held-solo").id}}));
    guild.assert_balanced();
}

/// Finishes what `campaign.rs` left under way.
fn carry_on_the_campaign<'a>(actor: impl Fn(&str) -> &'a Client) {
    let guild = Guild { master: actor("master").clone() };
    let [ana, cy, di] = ["ana", "cy", "di"].map(|name| guild.sign_in(id(&actor(name).read("/hunters/me"))));
    let before = di.purse();

    let (daily, step) = (quest(&guild, "daily"), quest(&guild, "second-step"));
    for task in ["wolf", "boar"] {
        actor("scoped key").report(&[&di], task, 1).expect_ok();
    }
    di.submit(&daily).expect_ok();
    di.complete(&step, Solo);
    assert_eq!(di.purse(), before + 2 * 21);
    assert_eq!(ana.reasons(&step, "solo"), ["already_done"]);

    let old_terms = quest(&guild, "old-terms");
    ana.submit(&old_terms).expect_ok();
    let waiting = guild.master.list("/quests?state=submitted");
    assert_eq!(waiting.len(), 2);
    for submitted in ids(&waiting) {
        actor("gm").post_empty(&format!("/quests/{submitted}/approve")).expect_ok();
    }
    assert_has(&guild.master.read(&old_terms.path), json!({"state": "completed", "rank_name": "Tier 1"}));

    assert_eq!(items(&guild.master.settle(&quest(&guild, "started"), json!({})).expect_ok()["payouts"]).len(), 2);
    let full = quest(&guild, "full");
    di.leave(&full).expect_ok();
    assert!(matches!(di.seating(&full)[..], [(_, true), (_, true)]));
    for (receiver, kind) in [(&cy, "trade"), (&di, "party")] {
        let offer = receiver.list("/offers").into_iter().find(|offer| offer["kind"] == kind).unwrap();
        receiver.post_empty(&format!("/offers/{}/accept", id(&offer))).expect_ok();
    }
}

/// A key from before permissions has them all, and nobody has become an officer.
fn keep_all_rights(actors: &Actors) {
    for actor in ["master", "key"] {
        assert_eq!(actors[actor].read("/auth/me")["permissions"], json!(PERMISSIONS), "{actor}");
    }
    for hunter in actors["key"].list("/hunters") {
        assert_has(&hunter, json!({"permissions": [], "player_id": null, "retired": false}));
    }
    assert!(column(&actors["key"].list("/ledger"), "by").iter().all(Value::is_null));
    assert_eq!(actors["key"].read("/guild")["public_board"], false);
}

fn find_by_todays_search(guild: &Guild) {
    for (list, field, found) in [
        ("/hunters?q=cleo", "name", "Cléo Marchand"),
        ("/hunters?q=CLEO", "name", "Cléo Marchand"),
        ("/quests?q=miller%27s", "external_id", "open"),
        ("/quests?q=port+ash", "external_id", "silk"),
    ] {
        assert_eq!(column(&guild.master.list(list), field), [found], "{list}");
    }
}

/// A release did not store them: they are the party as it is, or those whom the ledger says were paid.
fn name_those_who_went(guild: &Guild) {
    let (ledger, mut by_parties) = (guild.master.list("/ledger"), guild.master.list("/quests?state=any"));
    by_parties.retain(|quest| quest["taken_by"]["kind"] == "party");
    assert!(["taken", "completed"].iter().all(|state| by_parties.iter().any(|quest| quest["state"] == *state)));
    for quest in by_parties {
        let paid = ledger.iter().filter(|entry| entry["kind"] == "reward" && entry["quest_id"] == quest["id"]);
        let mut participants = match quest["state"] == "completed" {
            true => paid.map(|entry| entry["to"].clone()).collect(),
            false => items(&guild.master.read(&format!("/parties/{}", quest["taken_by"]["id"]))["members"]).to_vec(),
        };
        participants.sort_by_key(id);
        assert_eq!(
            quest["hunters"],
            Value::from_iter(participants.iter().map(|it| json!({"id": it["id"], "name": it["name"]})))
        );
    }
}

/// Names that today's rules take for the same, or would refuse, are in these files.
fn import_the_exports(guild: &Guild) {
    for sheet in ["hunters", "quests"] {
        let export = || guild.master.get(&format!("/exports/{sheet}.csv")).text();
        let before = export();
        assert_has(&import(&guild.master, sheet, before.clone()).expect_ok(), json!({"created": 0, "updated": 0}));
        assert_eq!(export(), before);
    }
}

fn assert_replayed(actors: &Actors, request: &Value) {
    let reply = send_keyed(actors, request);
    assert_eq!(reply.header("Idempotency-Replayed"), Some("true"), "{reply:?}");
    assert_eq!(
        json!([reply.status, reply.header("Location"), reply.json]),
        json!([request["status"], request["location"], request["answer"]])
    );
}

fn quest(guild: &Guild, external_id: &str) -> Resource {
    let json = guild.master.list(&format!("/quests?state=any&external_id={external_id}")).remove(0);
    Resource { id: id(&json), path: format!("/quests/{}", id(&json)), json }
}

fn finish_held_quests(guild: &Guild, actors: &Actors) {
    assert_eq!(actors["dov"].submit(&quest(guild, "rejected")).expect_ok()["quest"]["state"], "submitted");
    let party = ["aria", "bram", "cleo"];
    for (external_id, actor, action, paid, share) in [
        ("held-solo", "aria", "submit", &["aria"][..], 50 * SILVER),
        ("held-by-party", "cleo", "submit", &party, 2 * GOLD / 3),
        ("submitted-solo", "master", "approve", &["cleo"], 50 * SILVER),
        ("submitted-by-party", "key", "approve", &party, 10 * GOLD / 3),
        ("rejected", "master", "approve", &["dov"], 50),
    ] {
        let quest = quest(guild, external_id);
        let purses = || paid.iter().map(|hunter| actors[*hunter].purse());
        let expected: Vec<_> = purses().map(|purse| purse + share).collect();

        let settled = actors[actor].post_empty(&quest.at(action)).expect_ok();

        assert_eq!(settled["quest"]["state"], "completed", "{external_id}");
        assert_eq!(purses().collect::<Vec<_>>(), expected, "{external_id}");
        for hunter in paid {
            assert!(ids(&actors[*hunter].list("/hunters/me/quests?state=completed")).contains(&quest.id), "{hunter}");
        }
    }
}

fn earn_and_spend(guild: &Guild, actors: &Actors) {
    let finn = guild.sign_in(id(&actors["finn"].read("/hunters/me")));
    let (purse, treasury) = (finn.purse(), guild.treasury());
    finn.post(&finn.at("hero"), json!({"class": "mage"})).expect_ok();
    actors["key as finn"].complete(&quest(guild, "open"), Solo);
    let potion = id(&finn.list("/shop/items").pop().unwrap());
    let bought = finn.post_empty(&format!("/shop/items/{potion}/buy")).expect_ok();
    guild.adjust(&finn, -7).expect_ok();

    assert_has(&bought["hero"], json!({"experience": 100, "inventory": {"large": 1}}));
    assert_eq!((finn.purse(), guild.treasury()), (purse + 80 - 30 - 7, treasury + 30));

    let newest = |list: &str| ids(&guild.master.list(list)).into_iter().max().unwrap();
    let before = ["/hunters", "/parties", "/quests?state=any"].map(newest);
    let ((party, [hunter, _]), fresh) = (guild.party_of_new([50, 50]), guild.quest(Rank::B));
    assert!([hunter.id, party.id, fresh.id].iter().zip(before).all(|(new, old)| *new > old), "an id came back");
    hunter.complete(&fresh, Party);
}

/// Whatever today's rules say of new names, stored ones stay in play, and an edit of another field leaves them be.
fn keep_awkward_names(guild: &Guild, actors: &Actors) {
    let edit = |path: String| {
        let change = json!({"metadata": {"edited": true}});
        let expected = merged(guild.master.read(&path), change.clone());
        assert_has(&guild.master.patch(&path, change).expect_ok(), expected);
    };
    for actor in ["twin", "marked twin", "lone", "blank"] {
        let hunter = actors[actor].read("/hunters/me");
        edit(format!("/hunters/{}", id(&hunter)));
        edit(format!("/parties/{}", id(&hunter["party"])));
    }
    let two_lines = quest(guild, "two-lines");
    edit(two_lines.path.clone());
    let settled = actors["marked twin"].complete(&two_lines, Party);
    assert_has(&settled["quest"], json!({"title": "Two\u{2028}lines", "taken_by": {"name": "Echo\u{200B}"}}));
}
