//! Notifications about parties, offers, purses, bags and heroes.

use super::{NOTHING, named, newest, olga, told};
use crate::spreadsheet::import;
use crate::support::*;

#[test]
fn a_party_is_told_what_changed() {
    let guild = Guild::new();
    guild.allow_player_parties();
    let [aria, bram, cass, dain] = named(&guild, ["Aria", "Bram", "Cass", "Dain"]);
    let party = guild.create("/parties", json!({"name": "Owls", "member_ids": [aria.id, bram.id]}));

    guild.master.patch(&party.path, json!({"metadata": {"a": 1}})).expect_ok();
    guild.master.patch(&party.path, json!({"name": "Larks", "member_ids": [aria.id, cass.id]})).expect_ok();
    let offer = aria.offer_party(&dain);
    assert_eq!(told(&dain), ["Aria asks you into “Larks”."]);
    dain.accept(&offer).expect_ok();
    for member in [&dain, &cass] {
        member.post_empty(&party.at("leave")).expect_ok();
    }

    let expected = [
        "The Guild Master put you in the new party “Owls”.",
        "The Guild Master renamed your party from “Owls” to “Larks”.",
        "Bram left your party “Larks”.",
        "Cass joined your party “Larks”.",
        "Dain joined your party “Larks”.",
        "Dain left your party “Larks”.",
        "Cass disbanded your party “Larks”.",
    ];
    assert_eq!(told(&aria), expected);
    assert_eq!(told(&bram)[1..], ["The Guild Master took you out of the party “Owls”."]);
    assert_eq!(told(&cass)[0], "The Guild Master put you in the party “Larks”.");
    assert_eq!(told(&dain), NOTHING);
}

#[test]
fn an_offer_is_shown_while_it_is_open_and_its_sender_is_told_the_answer() {
    let guild = Guild::new();
    guild.allow_gifts();
    let [aria, bram] = named(&guild, ["Aria", "Bram"]);
    let rope = guild.create("/items", json!({"name": "Rope"}));
    guild.master.award(&[(&aria, bundle(0, &rope, 2)), (&bram, coppers(9))], false).expect_ok();
    let offer = || aria.offer_trade(&bram, json!({"loot": loot(&rope, 2)}), coppers(5));

    let withdrawn = offer();
    assert_eq!(newest(&bram)["text"], "Aria offers you 2 × Rope for 5 copper.");
    aria.delete(&withdrawn.path).expect_ok();
    bram.delete(&offer().path).expect_ok();
    bram.accept(&offer()).expect_ok();

    let accepted = "Bram accepted your trade. You received 5 copper for 2 × Rope.";
    assert_eq!(told(&aria)[1..], ["Bram declined your offer.", accepted]);
    assert_eq!(told(&bram), ["The Guild Master gave you 9 copper: “Session 12”"]);
}

#[test]
fn a_hunter_is_told_of_what_others_do_to_their_purse_bag_and_hero() {
    let guild = Guild::new();
    guild.allow_gifts();
    let ([aria, bram], olga) = (named(&guild, ["Aria", "Bram"]), olga(&guild, &["rewards", "act"]));
    let rope = guild.create("/items", json!({"name": "Rope"}));
    aria.post(&aria.at("hero"), json!({"class": "mage"})).expect_ok();
    let expect = |reply: Reply, start: &str| {
        reply.expect_ok();
        let newest = newest(&aria);
        assert!(text(&newest["text"]).starts_with(start), "{start}: {newest}");
    };
    let hero = |action: &str, amount: i64| olga.post(&aria.at(&format!("hero/{action}")), json!({"amount": amount}));

    expect(olga.award(&[(&aria, bundle(150, &rope, 3))], false), "Olga gave you 1 silver 50 copper and 3 × Rope: ");
    expect(olga.award(&[(&aria, bundle(1, &rope, -1))], false), "Olga gave you 1 copper and took back 1 × Rope: ");
    expect(olga.post(&aria.at("adjustments"), adjustment(-2)), "Olga took 2 copper from your purse: “A test”");
    expect(olga.acting_as(&aria).spend(coppers(3)), "Olga spent 3 copper of yours: “At the inn”");
    expect(olga.acting_as(&aria).gift(&bram, coppers(4)), "Olga gave 4 copper of yours to Bram.");
    expect(bram.gift(&aria, json!({"amount_coppers": 4, "memo": "Yours"})), "Bram gave you 4 copper: “Yours”");
    let cap = json!({"slot": "head", "name": "Cap", "defense": 1});
    expect(olga.post(&aria.at("gear"), cap), "Olga gave you the gear “Cap”.");
    expect(hero("damage", 1), "Your Mage was hurt, and has ");
    expect(hero("experience", 2000), "Your Mage has reached level 2!");
    expect(hero("damage", 9999), "Your Mage has fainted, and is gone.");
    assert_eq!((told(&aria).len(), told(&olga).len()), (10, 0));
}

#[test]
fn an_import_tells_those_whose_purse_or_party_it_changes() {
    let guild = Guild::new();
    let [aria, bram, cass, dain] = named(&guild, ["Aria", "Bram", "Cass", "Dain"]);
    guild.create("/parties", json!({"name": "Owls", "member_ids": [aria.id, bram.id]}));
    let roster = format!("username,party,money_coppers\n{},Owls,5\n{},,0\n", cass.username, dain.username);

    import(&guild.master, "hunters?money=set", roster).expect_ok();

    let imported = |what: &str| format!("The Guild Master imported a roster that changed {what}.");
    assert_eq!(newest(&aria)["text"], imported("who is in your party"));
    assert_eq!(told(&cass), [imported("your purse from 0 copper to 5 copper and your party (now “Owls”)")]);
    assert_eq!(told(&dain), NOTHING);

    import(&guild.master, "hunters", format!("username,power\n{},75\n", dain.username)).expect_ok();
    assert_eq!(told(&dain), [imported("your power from 70 to 75")]);
}

#[test]
fn a_hunter_is_told_what_an_officer_edited() {
    let guild = Guild::new();
    let [aria] = named(&guild, ["Aria"]);
    aria.post(&aria.at("hero"), json!({"class": "mage"})).expect_ok();
    let path = format!("/hunters/{}", aria.id);

    guild.master.patch(&path, json!({"metadata": {"a": 1}, "power": 70})).expect_ok();
    guild.master.patch(&path, json!({"name": "Ariadne", "power": 80})).expect_ok();
    guild.master.patch(&aria.at("hero"), json!({"level": 1})).expect_ok();
    guild.master.patch(&aria.at("hero"), json!({"level": 3, "inventory": {"large": 7}})).expect_ok();
    guild.master.patch(&path, json!({"retired": true})).expect_ok();

    let expected = [
        "The Guild Master changed your name (now Ariadne) and your power from 70 to 80.",
        "The Guild Master changed your Mage: its level from 1 to 3 and its large potions from 0 to 7.",
        "The Guild Master changed your standing from active to retired.",
    ];
    assert_eq!(told(&aria), expected);
}

#[test]
fn an_imports_edit_is_told_to_a_quests_holders_sign_ups_and_host() {
    let guild = Guild::new();
    let [aria, bram, cass] = named(&guild, ["Aria", "Bram", "Cass"]);
    let rats = guild.simple_quest(json!({"title": "Rats", "external_id": "rats"}));
    let session =
        json!({"title": "Mine", "external_id": "mine", "seats": 1, "reward_coppers": GOLD, "host_id": cass.id});
    aria.take(&rats, Solo).expect_ok();
    bram.sign_up(&guild.simple_quest(session)).expect_ok();

    import(&guild.master, "quests", "external_id,title\nrats,Bats\n".to_owned()).expect_ok();
    import(&guild.master, "quests", format!("external_id,title,reward_coppers\nmine,Mine,{}\n", 2 * GOLD)).expect_ok();

    let reward = "The Guild Master changed “Mine”: its reward from 1 gold to 2 gold.";
    assert_eq!(told(&aria), ["The Guild Master changed “Bats”: its title (it was “Rats”)."]);
    assert_eq!(told(&bram), [reward]);
    assert_eq!(told(&cass), ["The Guild Master made you the host of “Mine”.", reward]);
}

#[test]
fn a_stream_hints_at_the_events_of_its_players_other_characters_only() {
    let guild = Guild::new();
    let [aria, bram] = named(&guild, ["Aria", "Bram"]);
    let (mut own, mut other) = (aria.stream(), bram.stream());
    let pip = guild.hunter_with(json!({"name": "Pip", "player_id": aria.id}));
    own.until("hunter.updated");

    for hunter in [&pip, &bram] {
        guild.master.post(&hunter.at("adjustments"), adjustment(5)).expect_ok();
    }

    let hint = std::iter::from_fn(|| own.next_block()).take(3).find(|block| !block.contains("keep-alive")).unwrap();
    assert_eq!(hint.trim(), ": other-character");
    let mut before_own =
        std::iter::from_fn(|| other.next_block()).take_while(|block| !block.contains("money.adjusted"));
    assert!(!before_own.any(|block| block.contains("other-character")));
}
