//! Profile columns, and a roster with a Player column.

use super::{counts, import};
use crate::support::*;

const ROSTER: &str = "Player,Character,Level,Class,Sheet\n\
    Sam Smith,Mira,3,Bard,https://example.org/1\nJo,Pip,1,,\nsam smith,Tobin,2,Rogue,\n";

/// Each hunter's username and name, and their player's username.
fn roll(guild: &Guild) -> Vec<String> {
    let hunters = guild.master.list("/hunters");
    let player =
        |hunter: &Value| hunters.iter().find(|it| it["id"] == hunter["player_id"]).map(|it| text(&it["username"]));
    hunters
        .iter()
        .map(|it| format!("{} {} {}", text(&it["username"]), text(&it["name"]), player(it).unwrap_or("-")))
        .collect()
}

#[test]
fn a_repeated_player_gets_several_characters_whatever_the_later_order() {
    let guild = Guild::with_preset("tabletop");
    let master = &guild.master;

    assert_eq!(counts(&import(master, "hunters", ROSTER)), [3, 0, 0]);

    assert_eq!(roll(&guild), ["sam-smith Mira -", "jo Pip -", "sam-smith.tobin Tobin sam-smith"]);
    let hunters = master.list("/hunters");
    assert_has(&hunters[0], json!({"power": 3, "profile": {"class": "Bard", "sheet": "https://example.org/1"}}));
    assert_eq!(hunters[2]["pending"], false);
    let own = guild.sign_in(id(&hunters[1])).own_character("Wren");
    let later = "Player,Character,Level,Class\nSam Smith,Tobin,2,\nJo,Wren,1,Monk\nSam Smith,Ash,1,\n";
    let reply = import(master, "hunters", later);
    assert_eq!(counts(&reply), [1, 1, 1]);
    assert_eq!(reply.json["changes"][0]["values"], json!([{"field": "Class", "old": null, "new": "Monk"}]));
    assert_has(&master.read(&own.path), json!({"pending": true, "profile": {"class": "Monk"}}));
    assert_eq!(roll(&guild)[4], "sam-smith.ash Ash sam-smith");
    assert_eq!(counts(&import(master, "hunters", ROSTER)), [0, 0, 3]);
}

#[test]
fn a_player_heading_that_is_mapped_to_usernames_may_repeat_too() {
    let guild = Guild::with_preset("tabletop");
    let send = |file| import(&guild.master, "hunters?columns=Player:username,Character:name", file);

    assert_eq!(counts(&send("Player,Character,Level\nsam,Mira,3\nsam,Tobin,2\njo,Pip,1\n")), [3, 0, 0]);
    assert_eq!(counts(&send("Player,Character,Level\nsam,Tobin,2\njo,Pippa,1\n")), [0, 1, 1]);

    assert_eq!(roll(&guild), ["sam Mira -", "sam.tobin Tobin sam", "jo Pippa -"]);
}

#[test]
fn a_roster_that_is_unclear_is_refused() {
    let guild = Guild::with_preset("tabletop");
    let refused = |file: &str, field: &str| import(&guild.master, "hunters", file).expect_invalid(&[field]);
    assert_eq!(counts(&import(&guild.master, "hunters", "Name,Level\nMira,3\n")), [1, 0, 0]);

    refused("Player,Character,Level\nSam,Mira,3\n", "name");
    refused("Player,Character,Level\nSam,Pip,3\nSam,pip,1\n", "name");
    refused("Player,Character,Level\nSam,Pip,3\n,Ash,1\n", "player");
    refused("username,name,Level\nsam,Pip,3\nsam,Ash,1\n", "username");
    refused("Name,Level,Sheet link\nPip,1,javascript:alert(1)\n", "Sheet link");
}

#[test]
fn an_export_has_the_profiles_and_imports_unchanged_whatever_their_labels() {
    let guild = Guild::new();
    let labels = ["Class", "Name", "Rank", "=1+1", "★"];
    let fields = Value::from_iter(
        labels.iter().zip("abcde".chars()).map(|(label, key)| json!({"key": key, "label": label, "kind": "text"})),
    );
    guild.change_rules(json!({"characters": {"max_active": 3, "needs_approval": true, "fields": fields}})).expect_ok();
    let profile = json!({"a": "=Bard", "b": "Two", "c": "Three", "d": "Four", "e": "Five"});
    let hunter = guild.hunter_with(json!({"profile": profile}));
    let file = guild.master.get("/exports/hunters.csv").text();

    assert!(file.contains("other_external_ids,Class,profile_b,profile_c,'=1+1,profile_e\r\n"), "{file}");
    assert_eq!(counts(&import(&guild.master, "hunters", file.as_str())), [0, 0, 1]);
    let cleared = json!({"profile": {"a": null, "b": null, "c": null, "d": null, "e": null}});
    guild.master.patch(&hunter.path, cleared).expect_ok();
    assert_eq!(counts(&import(&guild.master, "hunters", file)), [0, 1, 0]);
    assert_eq!(hunter.read("/hunters/me")["profile"], profile);
}
