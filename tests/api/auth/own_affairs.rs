//! An officer does not judge or pay themselves.

use crate::spreadsheet::import;
use crate::support::*;

/// Each way to favour a hunter, who has a hero and has handed the quest in.
fn favours(client: &Client, hunter: &Hunter, quest: &Resource) -> Vec<Reply> {
    vec![
        client.post(&hunter.at("adjustments"), adjustment(5)),
        client.post(&hunter.at("adjustments"), adjustment(-5)),
        client.post(&hunter.at("gear"), json!({"slot": "head", "name": "Crown", "defense": 99})),
        client.post(&hunter.at("hero"), json!({"class": "mage", "overwrite": true, "level": 9})),
        client.patch(&hunter.at("hero"), json!({"level": 10})),
        client.patch(&hunter.at("hero"), json!({"inventory": {"large": 9}})),
        client.post(&hunter.at("hero/experience"), json!({"amount": 1})),
        client.post(&hunter.at("hero/damage"), json!({"amount": 1})),
        client.delete(&hunter.at("hero")),
        client.award(&[(hunter, coppers(5))], true),
        client.patch(&hunter.path, json!({"power": 99})),
        client.patch(&hunter.path, json!({"renown": 99})),
        import(client, "hunters", format!("username,power\n{},100\n", hunter.username)),
        client.post_empty(&quest.at("approve")),
    ]
}

fn prepare(guild: &Guild, hunter: &Hunter) -> Resource {
    hunter.post(&hunter.at("hero"), json!({"class": "mage"})).expect_ok();
    guild.awaiting_review(hunter)
}

#[test]
fn an_officer_favours_neither_themselves_nor_their_character_directly_or_through_another() {
    let guild = Guild::new();
    let (officer, colleague) = (guild.officer(&PERMISSIONS), guild.officer(&PERMISSIONS));
    let relayed = [guild.api_key("Bot").1.acting_as(&officer), guild.master.acting_as(&officer)];

    for own in [&officer, &guild.character_of(&officer)] {
        let quest = prepare(&guild, own);
        let state = || [own.path.clone(), own.at("hero"), own.at("gear"), quest.path.clone()].map(|it| own.read(&it));
        let before = state();

        for client in [&officer.client, &officer.acting_as(&colleague), &relayed[0], &relayed[1]] {
            client.post(&quest.at("reject"), json!({"note": "Again"})).expect_problem(403, "own_affair");
            for reply in favours(client, own, &quest) {
                reply.expect_problem(403, "own_affair");
            }
        }

        assert_eq!(state(), before);
        for reply in favours(&colleague, own, &quest) {
            reply.expect_ok();
        }
    }
    guild.assert_balanced();
}

#[test]
fn an_officer_does_not_judge_a_quest_that_their_party_or_their_characters_party_holds() {
    let guild = Guild::new();
    let officer = guild.officer(&["review"]);

    for member in [&officer, &guild.character_of(&officer)] {
        let (partner, quest) = (guild.hunter(50), guild.quest_with(Rank::B, json!({"needs_review": true})));
        guild.party(&[&partner, member]);
        partner.complete(&quest, Party);

        officer.post_empty(&quest.at("approve")).expect_problem(403, "own_affair");
        officer.post(&quest.at("reject"), json!({"note": "Again"})).expect_problem(403, "own_affair");
        assert_eq!(member.purse(), 0);
    }
}

#[test]
fn me_and_an_external_id_are_the_same_officer() {
    let guild = Guild::new();
    let officer = guild.officer(&["rewards"]);
    guild.master.patch(&officer.path, json!({"external_id": "chat:1"})).expect_ok();

    for path in ["/hunters/me/adjustments", "/hunters/external:chat%3A1/adjustments"] {
        officer.post(path, adjustment(5)).expect_problem(403, "own_affair");
    }
}

#[test]
fn an_officer_makes_their_own_character_only_at_the_lowest_power() {
    let guild = Guild::new();
    let officer = guild.officer(&["roster"]);
    let character = |power: i64| json!({"username": "alt", "name": "Alt", "power": power, "player_id": officer.id});

    officer.post("/hunters", character(22)).expect_problem(403, "own_affair");
    officer.post("/hunters", character(21)).expect_status(201);
}

#[test]
fn an_officer_still_plays_and_edits_what_is_no_favour() {
    let guild = Guild::new();
    let officer = guild.officer(&PERMISSIONS);

    officer.post(&officer.at("hero"), json!({"class": "mage"})).expect_ok();
    officer.post(&officer.at("hero/potion"), json!({"size": "small"})).expect_ok();
    officer.complete(&guild.quest(Rank::C), Solo);
    officer.patch(&officer.path, json!({"name": "Maud", "power": 50})).expect_ok();
    import(&officer, "hunters", officer.get("/exports/hunters.csv").bytes).expect_ok();
    officer.post("/guild/adjustments", adjustment(5)).expect_ok();

    assert_eq!(officer.purse(), 50);
}

#[test]
fn an_officer_does_not_raise_a_hunter_while_making_them_their_character() {
    let guild = Guild::new();
    let (officer, ward) = (guild.officer(&PERMISSIONS), guild.hunter(50));

    officer.patch(&ward.path, json!({"player_id": officer.id, "power": 100})).expect_problem(403, "forbidden");

    assert_has(&guild.master.read(&ward.path), json!({"player_id": null, "power": 50}));
}
