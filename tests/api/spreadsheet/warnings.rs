//! What a reply says will happen, and where that is not what the file says.

use encoding_rs::WINDOWS_1250;

use super::*;

fn sampled() -> Guild {
    let guild = Guild::new();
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
        {"row": 3, "action": "create", "name": "Zed", "fields": ["username", "name", "power"], "values": [
            {"field": "username", "old": null, "new": "zed"},
            {"field": "name", "old": null, "new": "Zed"},
            {"field": "power", "old": null, "new": "50"},
        ]},
        {"row": 4, "action": "update", "name": "Finn", "fields": ["name", "power"], "values": [
            {"field": "name", "old": "Finn O'Dare", "new": "Finn"},
            {"field": "power", "old": "30", "new": "31"},
        ]},
    ]);
    assert_eq!(hunters.expect_ok()["changes"], expected);
    let expected = json!([
        {"row": 4, "action": "create", "name": "Silk to Port Ash"},
        {"row": 6, "action": "update", "name": "Wolves at the mill", "fields": ["reward", "needs_review"], "values": [
            {"old": "80 copper", "new": "90 copper"},
            {"old": "false", "new": "true"},
        ]},
    ]);
    assert_has(&quests.expect_ok()["changes"], expected);
}

#[test]
fn text_is_decoded_by_its_mark_else_its_charset_else_as_utf8() {
    let guild = Guild::new();
    let file = WINDOWS_1250.encode("username,name,power\nann,Ann,50\njiri,Jiří Dvořák,50\n").0.into_owned();
    let send = |client: &Client, media| client.request("POST", "/imports/hunters").body(media, file.clone()).send();
    let keyed = guild.master.with_header("Idempotency-Key", "k");

    for media in ["text/csv", "text/csv; charset=utf-8"] {
        let refused = send(&guild.master, media);
        refused.expect_invalid(&["charset"]);
        assert_says(&refused.json["detail"], &["CSV UTF-8", ".xlsx", "charset="], &[]);
    }
    let named = send(&keyed, "text/csv; charset=\"CP1250\"");
    let marked = "\u{feff}username,name\njiri,Jiří Dvořák\n";
    let marked = guild.master.request("POST", "/imports/hunters").body("text/csv; charset=koi8-r", marked).send();

    expect_warnings(&named, &[]);
    assert_eq!([&named.json["encoding"], &marked.json["encoding"]], ["windows-1250", "UTF-8"]);
    assert_eq!((counts(&marked), &hunter(&guild, "jiri")["name"]), ([0, 0, 1], &json!("Jiří Dvořák")));
    send(&keyed, "text/csv; charset=windows-1252").expect_problem(422, "idempotency_key_reused");
    send(&guild.master, "text/csv; charset=klingon").expect_problem(415, "unsupported_media_type");
}

#[test]
fn money_that_is_not_paid_is_a_warning_even_if_it_cannot_be_read() {
    let guild = sampled();

    let reply = import(&guild.master, "hunters", "username,money\naria,9 gold\nbram,120 silver\ncleo,plenty\ndov,\n");

    expect_warnings(&reply, &[(2, "money_ignored", "2 gold 50 silver"), (4, "money_ignored", "Cléo")]);
    assert_eq!(counts(&reply), [0, 0, 4]);
}

#[test]
fn a_placeholder_that_is_taken_as_a_name_is_one_warning_until_it_is_stored() {
    let guild = Guild::new();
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
    let guild = Guild::new();
    guild.quest_with(Rank::C, json!({"title": "Rats"}));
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
