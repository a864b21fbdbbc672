//! Several characters a player.

use crate::support::*;

#[test]
fn a_player_finds_their_characters_and_plays_them_without_act() {
    let guild = Guild::new();
    let (player, stranger) = (guild.hunter(50), guild.hunter(50));
    let [first, second] = [(); 2].map(|()| guild.character_of(&player));

    player.acting_as(&first).complete(&guild.quest(Rank::C), Solo);

    assert_eq!(ids(&player.walk("/hunters/me/characters", 1)), [first.id, second.id]);
    assert!(stranger.list("/hunters/me/characters").is_empty());
    assert_has(&player.acting_as(&first).read("/hunters/me"), json!({"player_id": player.id, "money_coppers": 50}));
    assert_eq!(player.purse(), 0);
    let actor = json!({"id": first.id, "via": {"kind": "hunter", "id": player.id, "name": player.name}});
    assert_has(&guild.events("quest.taken")[0]["actor"], actor);

    let quest = guild.quest(Rank::C);
    for (sender, other) in [(&stranger, &first), (&first, &player), (&first, &second), (&player, &stranger)] {
        expect_lacks(&sender.acting_as(other).get("/hunters/me"), "act");
        expect_lacks(&sender.acting_as(other).take(&quest, Solo), "act");
    }
}

#[test]
fn an_officers_character_has_none_of_their_permissions() {
    let guild = Guild::new();
    let officer = guild.officer(&PERMISSIONS);
    let character = guild.character_of(&officer);

    expect_lacks(&officer.acting_as(&character).get("/ledger"), "read");
}

#[test]
fn a_character_has_no_permissions_and_no_characters() {
    let guild = Guild::new();
    let (player, other) = (guild.hunter(50), guild.hunter(50));
    let (character, officer) = (guild.character_of(&player), guild.hunter_with(json!({"permissions": ["read"]})));
    let foreigner = guild.other_guild().hunter(50);

    for (hunter, change, field) in [
        (&character, json!({"permissions": ["read"]}), "permissions"),
        (&officer, json!({"player_id": player.id}), "player_id"),
        (&other, json!({"player_id": character.id}), "player_id"),
        (&player, json!({"player_id": other.id}), "player_id"),
        (&other, json!({"player_id": other.id}), "player_id"),
        (&other, json!({"player_id": foreigner.id}), "player_id"),
    ] {
        guild.master.patch(&hunter.path, change).expect_invalid(&[field]);
    }
    let both = json!({"username": "new", "name": "N", "power": 50, "player_id": player.id, "permissions": ["read"]});
    guild.master.post("/hunters", both).expect_invalid(&["player_id"]);
    assert!(guild.master.list("/hunters?username=new").is_empty());
    guild.master.patch(&character.path, json!({"player_id": null, "permissions": ["read"]})).expect_ok();
}

#[test]
fn a_character_that_is_handed_on_leaves_its_former_player_and_their_open_stream() {
    let guild = Guild::new();
    let (player, heir) = (guild.hunter(50), guild.hunter(50));
    let character = guild.character_of(&player);
    let mut stream = player.acting_as(&character).stream();

    guild.master.patch(&character.path, json!({"player_id": heir.id})).expect_ok();

    expect_lacks(&player.acting_as(&character).get("/hunters/me"), "act");
    heir.acting_as(&character).get("/hunters/me").expect_ok();
    stream.expect_end();
}

#[test]
fn deleting_a_player_leaves_their_character_on_its_own() {
    let guild = Guild::new();
    let player = guild.hunter(50);
    let character = guild.character_of(&player);
    guild.adjust(&character, 5).expect_ok();

    guild.master.delete(&player.path).expect_status(204);

    assert_has(&character.read("/hunters/me"), json!({"player_id": null, "money_coppers": 5}));
}
