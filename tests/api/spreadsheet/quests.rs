//! The quests sheet.

use super::*;

fn sampled() -> Guild {
    let guild = Guild::new();
    assert_eq!(counts(&import(&guild.master, "quests", SAMPLE_QUESTS)), [6, 0, 0]);
    guild
}

#[test]
fn the_sample_quests_reach_the_board_ranked_and_in_file_order() {
    let quests = sampled().master.list("/quests");

    assert_eq!(column(&quests, "rank"), ["C", "A", "A", "B", "C", "S"]);
    assert_eq!(column(&quests, "reward_coppers"), [50, 30_000, 25_000, 5_000, 80, 150_000]);
    assert_eq!(column(&quests, "needs_review"), [false, true, false, false, false, true]);
    assert_eq!(quests[0]["objective"]["value"], 12);
    assert_eq!(quests[3]["objective"]["price_coppers"], 125_000);
    assert_eq!(quests[3]["objective"]["destination"], "Highfold");
    assert_eq!(quests[4]["time_limit_seconds"], 3600);
    assert_eq!(quests[5]["description"], "It nests above the north road.\nDo not go at noon.");
}

#[test]
fn an_id_matches_no_quest() {
    let guild = sampled();
    let first = id(&all_quests(&guild)[0]);
    let anonymous = format!("id,title,type,target,power\n{first},Rats,Subjugation,Rat,30\n");

    assert_eq!(counts(&import(&guild.master, "quests", SAMPLE_QUESTS)), [0, 0, 6]);
    assert_eq!(counts(&import(&guild.master, "quests", anonymous.clone())), [1, 0, 0]);
    assert_eq!(
        import(&guild.master, "quests", anonymous.replace("Rat,", "Vole,")).expect_ok()["ignored_columns"],
        json!(["id"])
    );

    let quests = all_quests(&guild);
    assert_eq!(quests.len(), 8);
    assert_ne!(text(&quests[6]["external_id"]), text(&quests[7]["external_id"]));
}

#[test]
fn a_new_objective_ranks_the_quest_anew_and_its_reward_must_follow() {
    let guild = sampled();

    expect_errors(&import(&guild.master, "quests", "external_id,power\nhunt-1,80\n"), &[(2, "reward", "50 silver")]);
    assert_eq!(counts(&import(&guild.master, "quests", "external_id,power,reward\nhunt-1,80,\n")), [0, 1, 0]);

    let quest = guild.master.list("/quests?rank=B").remove(1);
    assert_eq!((&quest["reward_coppers"], &quest["objective"]["name"]), (&json!(5000), &json!("Dire wolf")));
    import(&guild.master, "quests", "external_id,type,rarity\nhunt-1,gathering,epic\n").expect_ok();
    assert_eq!(guild.master.list("/quests?type=gathering").len(), 3);
}

#[test]
fn a_row_obeys_the_rules_of_a_posted_quest() {
    let guild = Guild::new();
    let file = "title,type,target,rarity,price,power,reward_coppers,time_limit_seconds,external_id\n\
                A,gathering,Herb,common\n\
                B,escort,Goods,,99 silver\n\
                C,subjugation,Rat,,,29\n\
                D,subjugation,Rat,,,30,49\n\
                E,escort,Goods,,60\n\
                F,fishing,Carp\n\
                G,subjugation,Rat\n\
                H,subjugation,Rat,epic,,30\n\
                ,subjugation,Rat,,,30,,0\n\
                J,subjugation,Rat,,,30,,,x\n\
                K,subjugation,Rat,,,30,,,x\n";

    expect_errors(
        &import(&guild.master, "quests", file),
        &[
            (2, "rarity", "rare"),
            (3, "price", "1 gold"),
            (4, "power", "30"),
            (5, "reward_coppers", "50 copper"),
            (6, "price", "ambiguous"),
            (7, "type", "escort"),
            (8, "power", "required"),
            (9, "rarity", "subjugation"),
            (10, "title", "required"),
            (10, "time_limit_seconds", "1"),
            (12, "external_id", "row 11"),
        ],
    );
    assert!(all_quests(&guild).is_empty());
}

#[test]
fn a_held_quest_changes_only_in_its_text() {
    let guild = sampled();
    let (aria, wolves) = (guild.hunter(85), id(&all_quests(&guild)[4]));
    aria.post(&format!("/quests/{wolves}/take"), json!({"mode": "solo"})).expect_ok();

    assert_eq!(counts(&import(&guild.master, "quests", SAMPLE_QUESTS)), [0, 0, 6]);
    expect_errors(&import(&guild.master, "quests", "external_id,reward\nhunt-1,1g\n"), &[(2, "reward", "taken")]);
    assert_eq!(counts(&import(&guild.master, "quests", "external_id,title,reward\nhunt-1,Wolves,80c\n")), [0, 1, 0]);

    let settlement = aria.post_empty(&format!("/quests/{wolves}/submit")).expect_ok();
    assert_eq!((&settlement["quest"]["title"], aria.purse()), (&json!("Wolves"), 80));
}

#[test]
fn a_completed_row_is_ignored_and_a_completed_quest_stays_completed() {
    let guild = Guild::new();
    guild.hunter(85).complete(&guild.quest_with(Rank::C, json!({"external_id": "done"})), Solo);
    let before = all_quests(&guild);

    let ignored = import(&guild.master, "quests", "external_id,title,state\ndone,New,completed\nother,,Completed\n");
    assert_eq!((counts(&ignored), int(&ignored.json["ignored_rows"])), ([0, 0, 0], 2));
    assert_eq!(counts(&import(&guild.master, "quests", "external_id,state\ndone,available\n")), [0, 0, 1]);

    assert_eq!(all_quests(&guild), before);
}

#[test]
fn two_columns_for_one_amount_must_agree() {
    let guild = sampled();
    let file = |coppers| format!("external_id,reward,reward_coppers\nhunt-1,1 gold,{coppers}\n");

    expect_errors(&import(&guild.master, "quests", file("9999")), &[(2, "reward_coppers", "differs")]);
    assert_eq!(counts(&import(&guild.master, "quests", file("10000"))), [0, 1, 0]);
    assert_eq!(counts(&import(&guild.master, "quests", file(""))), [0, 0, 1]);
    assert_eq!(counts(&import(&guild.master, "quests", "External ID,Reward (gp)\nhunt-1,1\n")), [0, 0, 1]);
}
