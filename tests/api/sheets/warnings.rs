//! What a reply says will happen, and where that is not what the file says.

use encoding_rs::WINDOWS_1250;

use super::*;

fn sampled() -> TestGuild {
    let guild = TestGuild::new();
    expect_warnings(&import(&guild.master, "hunters", SAMPLE_HUNTERS), &[]);
    guild
}

#[test]
fn each_row_that_changes_something_is_listed_with_its_columns() {
    let guild = sampled();
    import(&guild.master, "quests", SAMPLE_QUESTS).expect_ok();

    let hunters = import(
        &guild.master,
        "hunters",
        "username,name,power,age\naria,Aria Nightwind,85,27\nzed,Zed,50,\nfinn,Finn,31,16\n",
    );
    let quests = import(
        &guild.master,
        "quests",
        SAMPLE_QUESTS.replace("80 copper,no", "90 copper,yes").replace("road-1", "new"),
    );

    let expected = json!([
        {"row": 3, "action": "create", "name": "Zed", "fields": ["username", "name", "power"]},
        {"row": 4, "action": "update", "name": "Finn", "fields": ["name", "power"]},
    ]);
    assert_eq!(hunters.expect_ok()["changes"], expected);
    let expected = json!([
        {"row": 4, "action": "create", "name": "Silk to Port Ash"},
        {"row": 6, "action": "update", "name": "Wolves at the mill", "fields": ["reward", "needs_review"]},
    ]);
    assert_has(&quests.expect_ok()["changes"], expected);
}

#[test]
fn a_guessed_encoding_is_a_warning_and_a_named_one_is_obeyed() {
    let guild = TestGuild::new();
    let file = WINDOWS_1250.encode("username,name,power\nann,Ann,50\njiri,Jiří Dvořák,50\n").0.into_owned();
    let send = |client: &Client, media| client.request("POST", "/imports/hunters").body(media, file.clone()).send();
    let keyed = guild.master.with_header("Idempotency-Key", "k");

    let guessed = send(&keyed, "text/csv");
    let named = send(&guild.master, "text/csv; charset=\"CP1250\"");

    expect_warnings(&guessed, &[(3, "encoding_guessed", "\"Jiøí Dvoøák\"")]);
    expect_warnings(&named, &[]);
    assert_eq!([&guessed.json["encoding"], &named.json["encoding"]], ["windows-1252", "windows-1250"]);
    assert_eq!(hunter(&guild, "jiri")["name"], "Jiří Dvořák");
    send(&keyed, "text/csv; charset=windows-1250").expect_problem(422, "idempotency_key_reused");
    send(&guild.master, "text/csv; charset=klingon").expect_problem(415, "unsupported_media_type");
    expect_warnings(&send(&guild.master, "text/csv; charset=utf-8"), &[(3, "encoding_guessed", "\"Jiøí Dvoøák\"")]);
}

#[test]
fn money_that_is_not_paid_is_a_warning_even_if_it_cannot_be_read() {
    let guild = sampled();

    let reply = import(&guild.master, "hunters", "username,money\naria,9 gold\nbram,120 silver\ncleo,plenty\ndov,\n");

    expect_warnings(&reply, &[(2, "money_ignored", "2 gold 50 silver"), (4, "money_ignored", "Cléo")]);
    assert_eq!(counts(&reply), [0, 0, 4]);
}

#[test]
fn each_member_who_loses_their_place_is_named_before_anything_happens() {
    let guild = sampled();

    let reply = import(
        &guild.master,
        "hunters?dry_run=true",
        "username,name,power,party\nx,X,50,Dawn Patrol\ny,Y,50,dawn patrol\n",
    );

    let left_out = |name| (2, "member_left_out", name);
    expect_warnings(&reply, &["Aria Nightwind", "Bram Stonehand", "Cléo Marchand"].map(left_out));
    assert_eq!(hunter(&guild, "aria")["party"]["name"], "Dawn Patrol");
}

#[test]
fn a_word_for_nothing_that_is_taken_as_a_name_is_one_warning_until_it_is_stored() {
    let guild = TestGuild::new();
    let file = "username,name,power,party,gender\na,A,50,NONE,\nb,B,50,NONE,n/a\n";

    expect_warnings(
        &import(&guild.master, "hunters", file),
        &[(2, "looks_blank", "2 rows"), (3, "looks_blank", "\"n/a\"")],
    );
    expect_warnings(&import(&guild.master, "hunters", file), &[]);
    assert_eq!(hunter(&guild, "a")["party"]["name"], "NONE");
}

#[test]
fn a_flood_of_one_warning_hides_no_other() {
    let guild = TestGuild::new();
    let file = "title,type,target,power,state\n".to_owned()
        + &"Done,,,,completed\n".repeat(150)
        + &"Rats,subjugation,Rat,30,\n".repeat(3);

    let report = import(&guild.master, "quests", file).expect_ok();

    let warnings = items(&report["warnings"]);
    assert_eq!((warnings.len(), int(&report["warning_count"])), (100, 151));
    assert_has(&warnings[0], json!({"row": 2, "field": "state", "code": "row_ignored"}));
    assert_has(&warnings[99], json!({"row": 152, "field": "external_id", "code": "no_external_id"}));
    assert_says(&warnings[99]["message"], &["3 rows"], &[]);
}
