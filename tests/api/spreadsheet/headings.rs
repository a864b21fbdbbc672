//! Sheets with an organiser's own headings, and samples with the guild's.

use super::*;

const CAMPAIGN: &str = "Our table\nPlayer,Character,Level,XP,GP,SP,CP
Sam,Mira Dawn,6,15000,\"1,182\",19,7
Kit,Jiří d'Arc,1,0,,n/a,4
";

#[test]
fn a_campaigns_sheet_is_read_once_it_is_said_which_column_is_the_name() {
    let guild = Guild::with_preset("tabletop");
    guild.change_rules(json!({"characters": null})).expect_ok();

    let refused = import(&guild.master, "hunters", CAMPAIGN);
    let read = import(&guild.master, "hunters?columns=Player:username,character:Name", CAMPAIGN).expect_ok();

    expect_errors(&refused, &[(2, "name", "columns=")]);
    let meanings = |outline: &Value| json!(column(items(&outline["headings"]), "column"));
    assert_eq!(meanings(&refused.json["outline"]), json!([null, null, "power", "renown", "gp", "sp", "cp"]));
    assert_eq!(meanings(&read["outline"]), json!(["username", "name", "power", "renown", "gp", "sp", "cp"]));
    assert_has(
        &hunter(&guild, "sam"),
        json!({"name": "Mira Dawn", "power": 6, "renown": 15_000, "money_coppers": 118_397}),
    );
    assert_eq!(hunter(&guild, "kit")["money_coppers"], 4);
    let disagreeing = "username,name,level,money,gp,sp\nx,X,1,1 gp,1,1\n";
    expect_errors(&import(&guild.master, "hunters", disagreeing), &[(2, "money", "1 gp 1 sp")]);
}

#[test]
fn in_the_classic_game_such_a_sheet_is_told_what_it_lacks() {
    let problem = import(&Guild::new().master, "hunters", CAMPAIGN).expect_status(422);

    assert_says(&problem["detail"], &["name or username", "Player, Character", "columns="], &[]);
    let headings = column(items(&problem["outline"]["headings"]), "heading");
    assert_eq!(headings, ["Player", "Character", "Level", "XP", "GP", "SP", "CP"]);
}

#[test]
fn without_usernames_each_is_made_from_the_name_and_found_again() {
    let guild = Guild::with_preset("tabletop");
    guild.change_rules(json!({"characters": null})).expect_ok();
    guild.hunter_with(json!({"username": "oren", "name": "Oren the Elder", "power": 3}));
    let send = |file: &str| import(&guild.master, "hunters?columns=Character:name", file);

    assert_eq!([counts(&send(CAMPAIGN)), counts(&send(CAMPAIGN))], [[2, 0, 0], [0, 0, 2]]);

    assert_eq!(column(&guild.master.list("/hunters"), "username"), ["oren", "mira-dawn", "jiri-darc"]);
    expect_errors(
        &send("Character,Level\nZoë,1\nZoe,1\nOren,1\n,1\n"),
        &[(3, "name", "row 2"), (4, "name", "Oren the Elder"), (5, "name", "required")],
    );
}

#[test]
fn any_heading_can_be_given_any_column_or_none() {
    let guild = Guild::new();
    let file = "Name,\"Last, first\",,Purse,Age,Rank,Soup\nSam,\"Dawn, Mira\",50,2.5,ancient,B,leek\n";
    let send = |columns: &str| import(&guild.master, &format!("hunters?columns={}", encoded(columns)), file);

    let report = send(r"Last\, first:name,column C:power,Purse:Money (gold),Age:").expect_ok();

    assert_has(
        &hunter(&guild, "dawn-mira"),
        json!({"name": "Dawn, Mira", "power": 50, "age": null, "money_coppers": 25_000}),
    );
    assert_eq!(report["ignored_columns"], json!(["Name", "Age", "Rank", "Soup"]));
    assert_eq!(column(&items(&report["outline"]["headings"])[4..], "read_only"), [false, true, false]);
    for (columns, cause) in
        [("Soup:broth", "broth"), ("Stew:gender", "Stew"), ("Soup", "pairs"), ("Soup:age,soup:gender", "twice")]
    {
        send(columns).expect_invalid(&["columns"]);
        assert_says(&send(columns).json["detail"], &[cause], &[]);
    }
    for offered in items(&report["outline"]["columns"]) {
        let reply = send(&format!("Soup:{}", text(offered)));
        assert_eq!(&reply.json["outline"]["headings"].as_array().unwrap().last().unwrap()["column"], offered);
    }
}

#[test]
fn each_sample_is_in_the_guilds_own_words_and_imports_as_it_is() {
    let first = Guild::new();
    for (preset, heading, coin) in
        [("classic", "name,power,party", "gold"), ("tabletop", "level,XP", "gp"), ("community", "level", "coins")]
    {
        let guild = first.preset_guild(preset);
        let sample = |kind| guild.master.get(&format!("/imports/{kind}/sample")).text();

        assert_says(&json!(sample("hunters")), &[heading, coin], &[]);
        for kind in ["hunters", "quests", "items"] {
            let reply = import(&guild.master, kind, sample(kind));
            expect_warnings(&reply, &[]);
            assert_eq!(
                (counts(&reply)[0], &reply.json["ignored_columns"]),
                (i64::try_from(rows(sample(kind).as_bytes()).len()).unwrap(), &json!([]))
            );
        }
    }
}
