//! An old file creates nothing that has since been deleted or renamed.

use super::*;

fn path_of(guild: &Guild, list: &str, place: usize) -> String {
    format!("/{list}/{}", id(&guild.master.list(&format!("/{list}"))[place]))
}

#[test]
fn a_former_username_means_its_hunter_where_the_row_has_their_name_or_id() {
    let guild = Guild::new();
    let file = "username,name,power,money,player_username\naria,Aria,50,5 gold,\npet,Pet,50,,aria\n";
    import(&guild.master, "hunters", file).expect_ok();
    let (aria, exported) = (path_of(&guild, "hunters", 0), export_text(&guild, "hunters"));
    guild.master.patch(&aria, json!({"username": "ari"})).expect_ok();

    for file in [file, &exported] {
        let reply = import(&guild.master, "hunters", file);
        expect_warnings(&reply, &[(2, "progress_ignored", "the username ari, which is kept")]);
        assert_eq!(counts(&reply), [0, 0, 2]);
    }
    assert_eq!(counts(&import(&guild.master, "hunters", "name,power\nAria,60\n")), [0, 1, 0]);
    assert_has(&hunter(&guild, "ari"), json!({"power": 60, "money_coppers": 5 * GOLD}));

    let newcomer = "username,name,power\naria,Aria Vale,50\n";
    expect_errors(&import(&guild.master, "hunters", newcomer), &[(2, "username", "former username of Aria")]);
    assert_eq!(counts(&import(&guild.master, "hunters?match=username", newcomer)), [1, 0, 0]);
    assert_eq!(counts(&import(&guild.master, "hunters", newcomer)), [0, 0, 1]);
}

#[test]
fn a_username_that_an_import_changed_is_remembered_also_after_a_deletion() {
    let guild = Guild::new();
    let file = "username,name,power\nbramm,Bram,50\n";
    import(&guild.master, "hunters", file).expect_ok();
    import(&guild.master, "hunters?match=id", export_text(&guild, "hunters").replace("bramm", "bram")).expect_ok();

    assert_eq!(counts(&import(&guild.master, "hunters", file)), [0, 0, 1]);
    guild.master.delete(&path_of(&guild, "hunters", 0)).expect_ok();
    expect_warnings(&import(&guild.master, "hunters", file), &[(2, "row_ignored", "was deleted")]);
}

#[test]
fn a_players_former_username_makes_no_second_player() {
    let guild = Guild::with_preset("tabletop");
    let file = "Player,Character,Level\nSam,Tor,1\n";
    import(&guild.master, "hunters", file).expect_ok();
    guild.master.patch(&path_of(&guild, "hunters", 0), json!({"username": "samuel"})).expect_ok();

    expect_errors(&import(&guild.master, "hunters", file), &[(2, "player", "Write samuel")]);
    assert_eq!(counts(&import(&guild.master, "hunters", file.replace("Sam", "samuel"))), [0, 0, 1]);
}

#[test]
fn a_deleted_quest_returns_only_when_that_is_asked_for() {
    let guild = Guild::with_preset("tabletop");
    let file = "external_id,title,target,rank,requires_quests\na,A,T,tier1,\nb,B,T,tier1,\nc,C,T,tier1,a; b\n";
    import(&guild.master, "quests", file).expect_ok();
    let (exported, quests) = (export(&guild, "quests"), ids(&all_quests(&guild)));
    let path = |place: usize| format!("/quests/{}", quests[place]);
    guild.master.patch(&path(2), json!({"requires": [quests[1]]})).expect_ok();
    guild.master.delete(&path(0)).expect_ok();
    guild.master.patch(&path(1), json!({"external_id": "b2"})).expect_ok();

    let reply = import(&guild.master, "quests", exported.clone());

    let parts = [(2, "a was deleted"), (3, "b has become b2"), (4, "will not require \"a\"")];
    expect_warnings(&reply, &parts.map(|(row, part)| (row, "row_ignored", part)));
    assert_eq!((counts(&reply), int(&reply.json["ignored_rows"])), ([0, 0, 1], 2));
    assert_eq!(counts(&import(&guild.preset_guild("tabletop").master, "quests", exported)), [3, 0, 0]);
    let first_row = "external_id,title,target,rank\na,A,T,tier1\n";
    assert_eq!(counts(&import(&guild.master, "quests?deleted=recreate", first_row)), [1, 0, 0]);
    assert_eq!(counts(&import(&guild.master, "quests", first_row)), [0, 0, 1]);
}

#[test]
fn old_exports_neither_double_a_renamed_item_nor_lose_it_as_loot_or_as_a_price() {
    let guild = Guild::with_preset("tabletop");
    let items = "name,external_id,shop_price_items\nHemp,,\nLamp,lamp,\nMap,,Hemp*3\nOil,oil,\n";
    import(&guild.master, "items", items).expect_ok();
    import(&guild.master, "quests", "title,target,rank,loot_items\nQ,T,tier1,Hemp*2; Oil\n").expect_ok();
    let [items, quests] = ["items", "quests"].map(|kind| export(&guild, kind));
    guild.master.patch(&path_of(&guild, "items", 0), json!({"name": "Cord"})).expect_ok();
    guild.master.delete(&path_of(&guild, "items", 1)).expect_ok();

    let reply = import(&guild.master, "items", items);

    expect_warnings(&reply, &[(2, "row_ignored", "Hemp has become Cord"), (3, "row_ignored", "Lamp was deleted")]);
    assert_eq!(counts(&reply), [0, 0, 2]);
    import(&guild.master, "items", "external_id,name\noil,Tallow\n").expect_ok();
    assert_eq!(counts(&import(&guild.master, "quests", quests.clone())), [0, 0, 1]);

    assert_eq!(counts(&import(&guild.master, "items?deleted=recreate", "name\nHemp\n")), [1, 0, 0]);
    let changed = import(&guild.master, "quests", quests).expect_ok();
    assert_has(&changed["changes"][0]["values"][0], json!({"old": "Cord*2; Tallow", "new": "Hemp*2; Oil"}));
}
