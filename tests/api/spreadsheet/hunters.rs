//! The hunters sheet.

use super::*;

fn members(guild: &Guild) -> Vec<String> {
    let describe = |party: &Value| {
        let mut names: Vec<_> = party["members"].as_array().unwrap().iter().map(|one| text(&one["name"])).collect();
        names.sort_unstable();
        format!("{} {}: {}", text(&party["name"]), party["power"], names.join(" "))
    };
    guild.master.list("/parties").iter().map(describe).collect()
}

/// Red is A and B; Blue is C, D and E; F is in no party.
fn two_parties() -> TestGuild {
    let guild = TestGuild::new();
    let file = "username,name,power,party\na,A,50,Red\nb,B,50,Red\nc,C,60,Blue\nd,D,60,Blue\ne,E,60,Blue\nf,F,70,\n";
    import(&guild.master, "hunters", file).expect_ok();
    guild
}

#[test]
fn the_sample_roster_makes_hunters_parties_and_opening_balances() {
    let guild = Guild::new();

    assert_eq!(counts(&import(&guild.master, "hunters", SAMPLE_HUNTERS)), [6, 0, 0]);

    let hunters = guild.master.list("/hunters");
    assert_eq!(column(&hunters, "username"), ["aria", "bram", "cleo", "dov", "eira", "finn"]);
    assert_eq!(column(&hunters, "money_coppers"), [25_000, 12_000, 15_000, 7_500, 0, 40]);
    assert_eq!(column(&hunters, "rank"), ["S", "A", "A", "B", "B", "C"]);
    assert_eq!((&hunters[4]["gender"], &hunters[4]["age"]), (&Value::Null, &json!(52)));
    assert_eq!(hunters[2]["external_id"], "player-3");
    assert_eq!(column(&guild.master.list("/parties"), "power"), [221, 102]);
    let entries = guild.master.list(&format!("/hunters/{}/ledger", id(&hunters[0])));
    assert_eq!(column(&entries, "kind"), ["adjustment"]);
    assert_eq!(column(&entries, "balance_coppers"), [25_000]);
    assert_eq!(guild.master.list("/ledger").len(), 5);
    guild.assert_balanced();
}

#[test]
fn the_same_roster_again_changes_nothing_and_pays_nothing() {
    let guild = Guild::new();
    import(&guild.master, "hunters", SAMPLE_HUNTERS).expect_ok();
    let before = guild.master.list("/hunters");

    assert_eq!(counts(&import(&guild.master, "hunters", SAMPLE_HUNTERS)), [0, 0, 6]);
    assert_eq!(counts(&import(&guild.master, "hunters", "username,money\nARIA,99 gold\n")), [0, 0, 1]);

    assert_eq!(guild.master.list("/hunters"), before);
}

#[test]
fn an_absent_column_keeps_a_value_and_a_blank_cell_clears_it_but_for_the_external_id() {
    let guild = Guild::new();
    import(&guild.master, "hunters", SAMPLE_HUNTERS).expect_ok();

    assert_eq!(counts(&import(&guild.master, "hunters", "username,age,external_id\nfinn,,\n")), [0, 1, 0]);

    let finn = hunter(&guild, "finn");
    assert_eq!(json!([finn["age"], finn["gender"], finn["external_id"]]), json!([null, "male", "player-6"]));
    expect_errors(&import(&guild.master, "hunters", "username,name\nfinn,\n"), &[(2, "name", "required")]);
    expect_errors(&import(&guild.master, "hunters", "username,name\nnew,New\n"), &[(2, "power", "required")]);
}

#[test]
fn every_bad_cell_is_named_by_its_row_and_nothing_is_imported() {
    let guild = Guild::new();
    let file = "Roster\n\nusername,name,power,age,money,notes\n\
                a,A,21,,,\"two\nlines\"\n\
                b,B,20,0,250\n\n\
                A,Again,100,,-1g\n\
                guildmaster,G,101,,\n\
                two words,T,50\n";

    expect_errors(
        &import(&guild.master, "hunters", file),
        &[
            (5, "power", "21"),
            (5, "age", "1"),
            (5, "money", "unit"),
            (7, "username", "row 4"),
            (7, "money", "negative"),
            (8, "username", "Guild Master"),
            (8, "power", "100"),
            (9, "username", "space"),
        ],
    );
    assert!(guild.master.list("/hunters").is_empty());
}

#[test]
fn an_external_id_belongs_to_one_hunter_and_two_may_swap_theirs() {
    let guild = two_parties();
    import(&guild.master, "hunters", "username,external_id\na,1\nb,2\n").expect_ok();

    expect_errors(&import(&guild.master, "hunters", "username,external_id\nc,1\n"), &[(2, "external_id", "already")]);
    let twice = import(&guild.master, "hunters", "username,external_id\nc,3\nd,3\n");
    expect_errors(&twice, &[(3, "external_id", "already")]);
    assert_eq!(counts(&import(&guild.master, "hunters", "username,external_id\na,2\nb,1\n")), [0, 2, 0]);
    assert_eq!(hunter(&guild, "a")["external_id"], "2");
}

#[test]
fn a_row_moves_its_hunter_into_the_party_that_it_names() {
    let guild = two_parties();
    let parties = ids(&guild.master.list("/parties"));

    assert_eq!(counts(&import(&guild.master, "hunters", "username,party\na,red\nc,RED\nf,Red\n")), [0, 2, 1]);

    assert_eq!(members(&guild), ["Red 230: A B C F", "Blue 120: D E"]);
    assert_eq!(ids(&guild.master.list("/parties")), parties);
}

#[test]
fn a_member_whom_the_sheet_leaves_out_keeps_their_place() {
    let guild = two_parties();

    let reply = import(&guild.master, "hunters", "username,party\nc,Blue\nd,Blue\n");

    assert_eq!(counts(&reply), [0, 0, 2]);
    assert_eq!(members(&guild), ["Red 100: A B", "Blue 180: C D E"]);
}

#[test]
fn a_party_follows_the_power_of_its_members() {
    let guild = two_parties();

    import(&guild.master, "hunters", "username,power\na,41\nc,100\n").expect_ok();

    assert_eq!(members(&guild), ["Red 91: A B", "Blue 220: C D E"]);
}

#[test]
fn every_party_must_end_within_the_rules() {
    let guild = two_parties();
    let before = members(&guild);
    let refused = |file: &str, errors| expect_errors(&import(&guild.master, "hunters", file), errors);

    refused("username,party\nf,Alone\n", &[(2, "party", "2")]);
    refused(
        "username,party\na,X\nb,X\nc,X\nd,X\ne,X\nf,X\n",
        &[(2, "party", "5"), (2, "party", "Red"), (4, "party", "Blue")],
    );
    refused("username,party\nf,\na,\n", &[(3, "party", "Red")]);
    refused("username,power\na,40\n", &[(2, "power", "41")]);
    refused("username,name,power,party\nf,F,70,New\ng,G,40,New\n", &[(3, "party", "rank")]);

    assert_eq!(members(&guild), before);
    import(&guild.master, "hunters", "username,power,party\ne,40,\n").expect_ok();
}

#[test]
fn a_party_on_a_quest_keeps_its_members_but_their_other_fields_may_change() {
    let guild = two_parties();
    guild.sign_in(id(&hunter(&guild, "a"))).take(&guild.quest(Rank::B), Party).expect_ok();

    expect_errors(&import(&guild.master, "hunters", "username,party\na,Red\nf,Red\n"), &[(2, "party", "quest")]);
    let same_members = import(&guild.master, "hunters", "username,power,party\na,90,Red\nb,50,Red\n");

    assert_eq!(counts(&same_members), [0, 1, 1]);
}

#[test]
fn a_new_name_shows_on_a_held_quest() {
    let guild = Guild::new();
    let (aria, quest) = (guild.hunter_with(json!({"username": "aria"})), guild.quest(Rank::C));
    aria.take(&quest, Solo).expect_ok();

    import(&guild.master, "hunters", "username,name\naria,Ariadne\n").expect_ok();

    assert_eq!(guild.master.read(&quest.path)["status"], "Ariadne");
}

#[test]
fn metadata_stays_without_its_column_and_a_blank_cell_clears_it() {
    let guild = Guild::new();
    guild.hunter_with(json!({"username": "aria", "power": 85, "metadata": {"guild": "old"}}));

    import(&guild.master, "hunters", "username,name\naria,Ariadne\n").expect_ok();

    assert_eq!(guild.master.list("/hunters?q=ARIADNE")[0]["metadata"], json!({"guild": "old"}));
    assert_eq!(counts(&import(&guild.master, "hunters", "username,metadata\naria,\n")), [0, 1, 0]);
    assert_eq!(hunter(&guild, "aria")["metadata"], json!({}));
}

#[test]
fn an_imported_hunter_plays_and_an_update_keeps_their_password_and_earnings() {
    let guild = two_parties();
    let freya = id(&hunter(&guild, "f"));
    guild.master.patch(&format!("/hunters/{freya}"), json!({"password": "a long enough password"})).expect_ok();
    let player = guild.sign_in(freya);
    player.complete(&guild.quest(Rank::C), Solo);
    let tag = guild.master.get(&player.path).header("etag").unwrap().to_owned();

    import(&guild.master, "hunters", "username,name,password,id\nf,Freya,ignored altogether,1\n").expect_ok();

    assert_eq!(player.purse(), 50);
    guild.anonymous().login("f", "a long enough password").expect_ok();
    let stale = guild.master.with_header("If-Match", tag).patch(&player.path, json!({"age": 30}));
    stale.expect_problem(412, "precondition_failed");
}
