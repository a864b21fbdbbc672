//! Hunters who are shut out, whatever they hold, and may be let back in.

use crate::spreadsheet::import;
use crate::support::*;

fn suspend(officer: &Client, hunter: &Hunter, suspended: bool) -> Reply {
    officer.patch(&hunter.path, json!({"suspended": suspended}))
}

fn log_in(guild: &Guild, hunter: &Hunter, password: &str) -> Reply {
    let slug = &guild.master.read("/guild")["slug"];
    guild.anonymous().post("/auth/login", json!({"guild": slug, "username": hunter.username, "password": password}))
}

#[test]
fn a_suspended_hunter_is_shut_out_and_gets_everything_else_back() {
    let guild = Guild::new();
    guild.allow_gifts();
    guild.set_zone_to_noon();
    let cheat = guild.hunter_with(json!({"name": "Cheat", "power": 70, "password": HUNTER_PASSWORD}));
    let (mate, waiting, item) = (guild.hunter(70), guild.hunter(50), guild.item());
    let party = guild.party(&[&cheat, &mate]);
    cheat.complete(&guild.quest(Rank::C), Solo);
    guild.master.award(&[(&cheat, bundle(9, &item, 2)), (&mate, coppers(9))], true).expect_ok();
    let (alone, together, open) = (guild.quest(Rank::C), guild.quest(Rank::B), guild.quest(Rank::C));
    cheat.take(&alone, Solo).expect_ok();
    cheat.take(&together, Party).expect_ok();
    let session = guild.session(1, &[&cheat, &waiting]);
    cheat.offer_trade(&mate, coppers(1), coppers(2));
    mate.offer_trade(&cheat, coppers(1), coppers(2));
    let lists =
        ["/members", "/leaderboard", "/leaderboard?by=money", "/leaderboard?period=day", "/leaderboard?by=renown"];
    let is_listed = || lists.map(|list| guild.master.read(list).to_string().contains("Cheat"));
    assert_eq!(is_listed(), [true; 5]);
    let calendar = cheat.post_empty("/calendar-link").expect_ok();

    assert_eq!(suspend(&guild.scoped_key(&["roster"]), &cheat, true).expect_ok()["suspended"], true);

    cheat.get("/hunters/me").expect_problem(401, "unauthorized");
    guild.anonymous().refresh(&cheat.tokens).expect_problem(401, "unauthorized");
    log_in(&guild, &cheat, "a wrong password").expect_problem(401, "invalid_credentials");
    guild.anonymous().get(text(&calendar["url"]).split_once("/api/v1").unwrap().1).expect_status(404);
    let as_cheat = guild.master.acting_as(&cheat);
    for refused in [
        log_in(&guild, &cheat, HUNTER_PASSWORD),
        guild.master.post_empty(&cheat.at("tokens")),
        guild.anonymous().post(
            "/auth/join",
            json!({"code": guild.master.invite(json!({"hunter_id": cheat.id})).json["code"], "password": "a new password"}),
        ),
        as_cheat.get("/hunters/me"),
        as_cheat.take(&open, Solo),
        as_cheat.submit(&alone),
        as_cheat.submit(&together),
        mate.gift(&cheat, coppers(1)),
        mate.post("/offers", json!({"kind": "trade", "to_hunter_id": cheat.id, "give": coppers(1), "want": coppers(1)})),
    ] {
        refused.expect_problem(403, "suspended");
    }
    assert_eq!(is_listed(), [false; 5]);
    assert_has(&mate.read("/leaderboard?period=day&around=me")["items"], json!([{"position": 1}]));
    assert_eq!(ids(&guild.master.list("/hunters?suspended=true")), [cheat.id]);
    assert_eq!(ids(&guild.master.list("/hunters?suspended=false&in_party=true")), [mate.id]);
    assert_eq!((mate.seating(&session), mate.list("/offers")), (vec![(waiting.id, true)], vec![]));
    mate.submit(&together).expect_ok();
    guild.master.award(&[(&cheat, coppers(-9))], true).expect_ok();

    assert_eq!(suspend(&guild.master, &cheat, false).expect_ok()["suspended"], false);

    let back = guild.anonymous().signed_in(&log_in(&guild, &cheat, HUNTER_PASSWORD).expect_ok());
    assert_eq!((is_listed(), back.wealth(&item), back.party_id()), ([true; 5], (2550, 2), Some(party.id)));
    back.submit(&alone).expect_ok();
    cheat.get("/hunters/me").expect_problem(401, "unauthorized");
    for event in ["hunter.suspended", "hunter.reinstated"] {
        assert_eq!(column(&guild.events(event), "data/hunter_id"), [cheat.id]);
    }
    guild.assert_balanced();
}

#[test]
fn a_players_suspension_covers_their_characters_and_lifts_only_itself() {
    let guild = Guild::new();
    let (player, attached, imported) = (guild.hunter(50), guild.hunter(50), guild.hunter(50));
    let [plain, before, after] = [(); 3].map(|()| guild.character_of(&player));
    let session = guild.session(1, &[&plain]);
    let suspended = || ids(&guild.master.list("/hunters?suspended=true"));
    suspend(&guild.master, &before, true).expect_ok();
    player.acting_as(&before).get("/hunters/me").expect_problem(403, "suspended");

    suspend(&guild.master, &player, true).expect_ok();

    plain.get("/hunters/me").expect_problem(401, "unauthorized");
    guild.master.acting_as(&plain).get("/hunters/me").expect_problem(403, "suspended");
    assert_eq!(guild.master.seating(&session), []);
    suspend(&guild.master, &plain, false).expect_invalid(&["suspended"]);
    suspend(&guild.master, &after, true).expect_ok();
    let new = guild.create("/hunters", json!({"username": "new", "name": "N", "power": 50, "player_id": player.id}));
    assert_eq!(new.json["suspended"], true);
    assert_eq!(guild.master.patch(&attached.path, json!({"player_id": player.id})).expect_ok()["suspended"], true);
    let file = format!("username,player_username\n{},{}\n", imported.username, player.username);
    import(&guild.master, "hunters", file).expect_ok();
    assert_eq!(suspended().len(), 7);

    suspend(&guild.master, &player, false).expect_ok();
    assert_eq!(suspended(), [before.id, after.id]);
}

#[test]
fn a_suspended_hunter_stays_in_their_party_and_joins_no_other() {
    let guild = Guild::new();
    guild.allow_player_parties();
    let ((party, [aria, bram]), loner, other) = (guild.party_of_new([50, 50]), guild.hunter(50), guild.hunter(50));
    for hunter in [&aria, &loner] {
        suspend(&guild.master, hunter, true).expect_ok();
    }

    assert!(items(&guild.master.read(&guild.quest(Rank::B).at("party-suggestions"))).is_empty());
    guild
        .master
        .post("/parties", json!({"name": "P", "member_ids": [loner.id, other.id]}))
        .expect_problem(403, "suspended");
    bram.post("/offers", json!({"kind": "party", "to_hunter_id": loner.id})).expect_problem(403, "suspended");
    guild.master.patch(&party.path, json!({"member_ids": [aria.id, bram.id, other.id]})).expect_ok();
}

#[test]
fn only_the_guild_master_suspends_an_officer_whose_links_and_minted_tokens_end() {
    let guild = Guild::new();
    let (officer, colleague, hunter) = (guild.officer(&PERMISSIONS), guild.officer(&PERMISSIONS), guild.hunter(50));
    let invitation = officer.invite(json!({}));
    let minted = officer.signed_in(&officer.post_empty(&hunter.at("tokens")).expect_ok());
    let character = guild.character_of(&colleague);
    suspend(&guild.master, &character, true).expect_ok();
    suspend(&colleague, &character, false).expect_problem(403, "own_affair");
    suspend(&colleague, &officer, true).expect_problem(403, "forbidden");

    suspend(&guild.master, &officer, true).expect_ok();

    assert!(!is_invitation_open(&guild, &invitation));
    minted.get("/hunters/me").expect_problem(401, "unauthorized");
    suspend(&colleague, &officer, false).expect_problem(403, "forbidden");
    assert_eq!(suspend(&guild.master, &officer, false).expect_ok()["permissions"], json!(PERMISSIONS));
}
