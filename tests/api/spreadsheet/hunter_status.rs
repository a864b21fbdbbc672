//! A roster's columns for retirement, characters and a party's own fields.

use super::*;

#[test]
fn a_hunter_retires_only_out_of_a_party_and_off_a_quest() {
    let guild = Guild::new();
    import(&guild.master, "hunters", "username,name,power,party\na,A,50,Red\nb,B,50,Red\nc,C,50,Red\nd,D,50,\n")
        .expect_ok();
    guild.sign_in(id(&hunter(&guild, "d"))).take(&guild.quest(Rank::C), Solo).expect_ok();
    let send = |file: &str| import(&guild.master, "hunters", file);

    expect_errors(&send("username,retired\na,yes\n"), &[(2, "retired", "no party")]);
    for path in ["hunters", "hunters?dry_run=true"] {
        expect_errors(&import(&guild.master, path, "username,retired\nd,yes\n"), &[(2, "retired", "quest")]);
    }
    send("username,retired,party\na,yes,\n").expect_ok();
    assert_eq!(column(&guild.master.list("/hunters"), "retired"), [true, false, false, false]);

    expect_errors(&send("username,party\na,Red\nb,Red\n"), &[(2, "party", "retired")]);
    send("username,retired,party\na,,Red\nb,no,Red\n").expect_ok();
    assert_has(&hunter(&guild, "a"), json!({"retired": false, "party": {"name": "Red"}}));
}

#[test]
fn a_player_may_be_in_the_guild_or_anywhere_in_the_file() {
    let guild = Guild::new();
    let officer = guild.officer(&["review"]);
    let file = format!(
        "username,name,power,player_username\nalt,Alt,50,MAIN\nmain,Main,50,\nspy,Spy,50,{}\nx,X,50,\n",
        officer.username
    );
    let send = |rows: &str| import(&guild.master, "hunters", format!("username,player_username\n{rows}"));

    import(&guild.master, "hunters", file).expect_ok();

    assert_eq!(
        [&hunter(&guild, "alt")["player_id"], &hunter(&guild, "spy")["player_id"]],
        [id(&hunter(&guild, "main")), officer.id]
    );
    for (row, cause) in
        [("x,nobody", "neither"), ("x,x", "own"), ("x,alt", "names a character"), ("main,x", "has characters")]
    {
        expect_errors(&send(row), &[(2, "player_username", cause)]);
    }
    expect_errors(&send(&format!("spy,\n{},x", officer.username)), &[(3, "player_username", "officer")]);
    assert_eq!(counts(&send("alt,\nmain,alt")), [0, 2, 0]);
    assert_eq!(
        [&hunter(&guild, "alt")["player_id"], &hunter(&guild, "main")["player_id"]],
        [&Value::Null, &hunter(&guild, "alt")["id"]]
    );
}

#[test]
fn an_officer_neither_takes_a_hunter_over_nor_endows_their_own_character() {
    let guild = Guild::new();
    let (officer, aria) = (guild.officer(&["roster", "rewards"]), guild.hunter(50));
    let own = |power, money| {
        format!("username,name,power,money,player_username\nalt,Alt,{power},{money},{}\n", officer.username)
    };

    let takeover = format!("username,player_username\n{},{}\n", aria.username, officer.username);
    import(&officer, "hunters", takeover).expect_problem(403, "forbidden");
    import(&officer, "hunters", own(22, "")).expect_problem(403, "own_affair");
    import(&officer, "hunters", own(21, "1 gold")).expect_problem(403, "own_affair");
    import(&officer, "hunters", own(21, "")).expect_ok();
}

#[test]
fn any_member_gives_a_partys_own_fields_and_one_who_moves_does_not_take_them_along() {
    let guild = Guild::new();
    let file = "username,name,power,party,party_external_id,party_metadata
a,A,50,Red,r,\nb,B,50,Red,,\"{\"\"hue\"\":0}\"\nc,C,50,Red,r,\nd,D,60,Blue,b,\ne,E,50,Blue,,\n";
    let send = |rows: &str| import(&guild.master, "hunters", format!("username,party_external_id\n{rows}"));
    let parties = || json!(guild.master.list("/parties"));

    import(&guild.master, "hunters", file).expect_ok();
    let moved = export_text(&guild, "hunters").replace("c,C,50,B,,,Red", "c,C,50,B,,,Blue");
    assert_eq!(counts(&import(&guild.master, "hunters", moved)), [0, 1, 4]);

    assert_has(&parties(), json!([{"external_id": "r", "metadata": {"hue": 0}}, {"external_id": "b", "power": 160}]));
    assert_eq!(parties()[1]["metadata"], json!({}));
    expect_errors(&send("a,x\nb,y"), &[(3, "party_external_id", "row 2")]);
    expect_errors(&send("a,b"), &[(2, "party_external_id", "Blue")]);
    assert_eq!(counts(&send("a,b\nd,r")), [0, 2, 0]);
    assert_has(&parties(), json!([{"external_id": "b", "metadata": {"hue": 0}}, {"external_id": "r"}]));
}

#[test]
fn a_purse_of_any_size_survives_export_and_import() {
    let guild = Guild::new();
    let file = |coppers: i64| format!("username,name,power,money_coppers\na,A,50,{coppers}\n");

    expect_errors(&import(&guild.master, "hunters", file(1 << 53)), &[(2, "money_coppers", "over")]);
    import(&guild.master, "hunters", file((1 << 53) - 1)).expect_ok();

    for format in ["csv", "xlsx"] {
        let other = guild.other_guild();
        import(&other.master, "hunters", export_as(&guild, "hunters", format)).expect_ok();
        assert_eq!(hunter(&other, "a")["money_coppers"], (1_i64 << 53) - 1);
        other.assert_balanced();
    }
}
