//! Hunters who no longer play.

use crate::spreadsheet::import;
use crate::support::*;

fn retire(guild: &Guild, hunter: &Hunter, retired: bool) -> Reply {
    guild.master.patch(&hunter.path, json!({"retired": retired}))
}

#[test]
fn a_retired_hunter_keeps_what_they_have_and_is_left_out_of_play_until_they_return() {
    let guild = Guild::new();
    let (veteran, aria, bram) = (guild.officer(&["review"]), guild.hunter(50), guild.hunter(50));
    let (done, quest) = (guild.quest(Rank::C), guild.quest(Rank::B));
    veteran.complete(&done, Solo);
    let lists = ["/members", "/leaderboard?by=earnings", "/leaderboard?by=quests", &quest.at("party-suggestions")];
    guild.master.patch(&veteran.path, json!({"name": "Old Maud", "power": 70})).expect_ok();
    let is_listed = || lists.map(|list| guild.master.read(list).to_string().contains("Old Maud"));

    assert_eq!(retire(&guild, &veteran, true).expect_ok()["retired"], true);

    assert_eq!(is_listed(), [false; 4]);
    assert_eq!(ids(&guild.master.list("/hunters?retired=true")), [veteran.id]);
    assert_eq!(ids(&guild.master.list("/hunters?retired=false")), [aria.id, bram.id]);
    assert_eq!(guild.master.list("/hunters").len(), 3);
    assert_eq!((veteran.purse(), ids(&veteran.list("/hunters/me/quests?state=completed"))), (50, vec![done.id]));
    veteran.post_empty(&guild.awaiting_review(&aria).at("approve")).expect_ok();
    let open = guild.quest(Rank::C);
    veteran.take(&open, Solo).expect_problem(409, "retired");
    assert_has(&veteran.read("/recommendations/solo"), json!({"items": [], "blocked_by": {"code": "retired"}}));

    retire(&guild, &veteran, false).expect_ok();
    assert_eq!(is_listed(), [true; 4]);
    veteran.take(&open, Solo).expect_ok();
}

#[test]
fn a_retired_hunter_joins_no_party_by_any_route() {
    let guild = Guild::new();
    guild.allow_player_parties();
    let ((party, [aria, bram]), loner, veteran) = (guild.party_of_new([50, 50]), guild.hunter(50), guild.hunter(50));
    let (received, sent) = (aria.offer_party(&veteran), veteran.offer_party(&loner));
    retire(&guild, &veteran, true).expect_ok();

    for reply in [
        guild.master.post("/parties", json!({"name": "Ghosts", "member_ids": [loner.id, veteran.id]})),
        guild.master.patch(&party.path, json!({"member_ids": [aria.id, bram.id, veteran.id]})),
        veteran.post("/offers", json!({"kind": "party", "to_hunter_id": loner.id, "party_name": "Ghosts"})),
        veteran.accept(&received),
        loner.accept(&sent),
    ] {
        reply.expect_problem(409, "retired");
    }
    let file = format!("username,party\n{},Ghosts\n{},Ghosts\n", loner.username, veteran.username);
    assert_says(&import(&guild.master, "hunters", file).expect_status(422)["errors"][0]["message"], &["retired"], &[]);
    assert_eq!(veteran.party_id(), None);
}

#[test]
fn a_partys_member_or_a_quests_holder_does_not_retire() {
    let guild = Guild::new();
    let ((_, [member, _]), holder, quest) = (guild.party_of_new([50, 50]), guild.hunter(50), guild.quest(Rank::C));
    holder.take(&quest, Solo).expect_ok();

    retire(&guild, &member, true).expect_problem(409, "hunter_in_party");
    retire(&guild, &holder, true).expect_problem(409, "hunter_on_quest");

    holder.submit(&quest).expect_ok();
    retire(&guild, &holder, true).expect_ok();
}

#[test]
fn an_import_leaves_permissions_players_and_retirement_as_they_are() {
    let guild = Guild::new();
    let officer = guild.hunter_with(json!({"permissions": ["review"], "retired": true}));
    let character = guild.character_of(&officer);

    let file = format!("username,age\n{},60\n{},20\n", officer.username, character.username);
    import(&guild.master, "hunters", file).expect_ok();

    assert_has(&guild.master.read(&officer.path), json!({"age": 60, "permissions": ["review"], "retired": true}));
    assert_has(&guild.master.read(&character.path), json!({"age": 20, "player_id": officer.id}));
}

#[test]
fn one_edit_may_change_everything_of_a_hunter_who_has_signed_up() {
    let guild = Guild::new();
    for standing in ["retired", "suspended"] {
        let hunter = guild.hunter(50);
        let session = guild.session(1, &[&hunter]);
        let changes = json!({standing: true, "name": "Old Maud", "permissions": ["read"]});

        let changed = guild.master.patch(&hunter.path, merged(changes.clone(), json!({"password": HUNTER_PASSWORD})));

        assert_has(&changed.expect_ok(), merged(changes, json!({"has_password": true})));
        assert_eq!(guild.master.seating(&session), []);
    }
}
