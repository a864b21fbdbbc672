//! Renaming by id, and setting purses.

use super::*;

fn pair() -> Guild {
    let guild = Guild::new();
    import(&guild.master, "hunters", "username,name,power,money\naria,Aria,50,5 gold\nbramm,Bram,50,1 gold\n")
        .expect_ok();
    guild
}

fn usernames(guild: &Guild) -> Vec<Value> {
    column(&guild.master.list("/hunters"), "username")
}

#[test]
fn a_new_username_with_a_known_id_is_refused_until_match_says_what_it_is() {
    let guild = pair();
    let (file, bram) = (export_text(&guild, "hunters").replace("bramm", "bram"), id(&hunter(&guild, "bramm")));

    let refused = import(&guild.master, "hunters", file.clone());
    expect_errors(&refused, &[(3, "id", "bramm")]);
    assert_says(&refused.json["detail"], &["match=id", "match=username"], &[]);
    assert_eq!(counts(&import(&guild.master, "hunters?match=username&dry_run=true", file.clone())), [1, 0, 1]);
    expect_warnings(&import(&guild.other_guild().master, "hunters", file.clone()), &[]);
    let renamed = import(&guild.master, "hunters?match=id", file);

    expect_warnings(&renamed, &[]);
    let values = json!([{"field": "username", "old": "bramm", "new": "bram"}]);
    assert_eq!(
        renamed.json["changes"],
        json!([{"row": 3, "action": "update", "name": "Bram", "fields": ["username"], "values": values}])
    );
    assert_has(&hunter(&guild, "bram"), json!({"id": bram, "money_coppers": GOLD}));
    assert_eq!((usernames(&guild), guild.master.list("/ledger").len()), (vec![json!("aria"), json!("bram")], 2));
}

#[test]
fn rows_matched_on_id_may_swap_usernames_but_take_nobodys() {
    let guild = pair();
    let [aria, bram] = ["aria", "bramm"].map(|username| id(&hunter(&guild, username)));
    let stranger = guild.other_guild().hunter(50).id;
    let send = |rows: String| import(&guild.master, "hunters?match=id", format!("id,username\n{rows}"));

    expect_errors(&send(format!("{aria},BRAMM")), &[(2, "username", "belongs to Bram")]);
    expect_errors(&send(format!("{aria},x\n{bram},X")), &[(3, "username", "belongs to Aria")]);
    expect_errors(&send(format!("{aria},guildmaster")), &[(2, "username", "Guild Master")]);
    expect_errors(&send(format!("{aria},x\n{aria},y")), &[(3, "id", "row 2")]);
    expect_errors(&send(format!("{stranger},aria")), &[(2, "id", "no hunter")]);
    expect_errors(&import(&guild.master, "hunters?match=id", "username\naria\n"), &[(1, "id", "no column")]);
    assert_eq!(counts(&send(format!("{aria},bramm\n{bram},aria"))), [0, 2, 0]);

    assert_eq!(id(&hunter(&guild, "aria")), bram);
    let mixed = format!("id,username,name,power\n{aria},ari,Aria,50\n,new,New,50\n,ARIA,Bram,50\n");
    assert_eq!(counts(&import(&guild.master, "hunters?match=id", mixed)), [1, 1, 1]);
    assert_eq!(usernames(&guild), ["ari", "aria", "new"]);
}

#[test]
fn money_set_brings_each_purse_to_the_files_amount_by_an_award() {
    let guild = pair();
    let file = export_text(&guild, "hunters").replace("1 gold", "9 gold").replace("5 gold", "0");

    expect_warnings(&import(&guild.master, "hunters?money=set&dry_run=true", file.clone()), &[]);
    let set = import(&guild.master, "hunters?money=set", file.clone()).expect_ok();

    assert_eq!(column(items(&set["changes"]), "fields"), [json!(["money"]), json!(["money"])]);
    assert_eq!(counts(&import(&guild.master, "hunters?money=set", file)), [0, 0, 2]);
    assert_eq!(counts(&import(&guild.master, "hunters?money=set", "username,money\nbramm,\n")), [0, 0, 1]);
    expect_errors(&import(&guild.master, "hunters?money=set", "username,money\naria,9\n"), &[(2, "money", "unit")]);
    assert_eq!(column(&guild.master.list("/hunters"), "money_coppers"), [0, 9 * GOLD]);
    assert_eq!(guild.master.list("/ledger?kind=award").len(), 2);
    assert_eq!(guild.master.list("/leaderboard?by=earnings")[0]["earned_coppers"], 0);
    guild.assert_balanced();
}

#[test]
fn setting_a_purse_or_a_username_needs_what_it_would_need_by_hand() {
    let guild = pair();
    let (clerk, treasurer) = (guild.officer(&["roster"]), guild.officer(&["roster", "rewards"]));
    let pay = |by: &Hunter, to: &str| import(by, "hunters?money=set", format!("username,money\n{to},7 gold\n"));

    pay(&clerk, "aria").expect_problem(403, "forbidden");
    pay(&treasurer, &treasurer.username).expect_problem(403, "own_affair");
    pay(&treasurer, &guild.character_of(&treasurer).username).expect_problem(403, "own_affair");
    pay(&treasurer, "aria").expect_ok();
    import(&clerk, "hunters?match=id", format!("id,username\n{},mine\n", treasurer.id))
        .expect_problem(403, "forbidden");
}

#[test]
fn a_purse_that_is_paid_while_it_is_set_still_adds_up() {
    let guild = pair();
    let aria = guild.sign_in(id(&hunter(&guild, "aria")));
    let set = |gold| import(&guild.master, "hunters?money=set", format!("username,money\naria,{gold} gold\n"));

    both(
        || (0..20).for_each(|_| drop(guild.adjust(&aria, 1).expect_ok())),
        || (1..6).for_each(|gold| drop(set(gold).expect_ok())),
    );

    let entries = guild.master.list(&aria.at("ledger"));
    let awards = Vec::from_iter(entries.into_iter().filter(|entry| entry["kind"] == "award"));
    assert_eq!(column(&awards, "balance_coppers"), [5, 4, 3, 2, 1].map(|gold| gold * GOLD));
    guild.assert_balanced();
}
