//! Ordering and filtering lists of quests.

use crate::support::*;

#[test]
fn the_board_can_list_the_latest_quests_first() {
    let guild = Guild::new();
    let (_, [aria, _]) = guild.party_of_new([50, 50]);
    let [a, b, c, d, e] = [Rank::C, Rank::B, Rank::C, Rank::B, Rank::C].map(|rank| guild.quest(rank));
    assert_eq!(ids(&aria.walk("/quests?order=desc", 2)), [e.id, d.id, c.id, b.id, a.id]);
    assert_eq!(ids(&aria.walk("/quests?order=desc&rank=C", 1)), [e.id, c.id, a.id]);
    aria.get("/quests?order=sideways").expect_invalid(&["order"]);
    aria.get("/quests?search=herb").expect_invalid(&["search"]);
}

#[test]
fn held_and_completed_quests_list_in_either_order_with_the_hunters_share() {
    let guild = Guild::new();
    let (_, [aria, _]) = guild.party_of_new([50, 50]);
    let [a, b, c, d, e] = [Rank::C, Rank::B, Rank::C, Rank::B, Rank::C].map(|rank| guild.quest(rank));
    for (quest, mode) in [(&c, Solo), (&a, Solo), (&b, Party)] {
        aria.complete(quest, mode);
    }
    aria.take(&d, Party).expect_ok();
    aria.take(&e, Solo).expect_ok();

    for (query, quests, shares) in [
        ("state=completed", &[c.id, a.id, b.id][..], &[50, 50, 2500][..]),
        ("state=completed&order=desc", &[b.id, a.id, c.id], &[2500, 50, 50]),
        ("order=desc", &[e.id, d.id], &[50, 2500]),
    ] {
        let found = aria.walk(&format!("/hunters/me/quests?{query}"), 1);
        assert_eq!(ids(&found), quests, "{query}");
        assert_eq!(column(&found, "share_coppers"), shares, "{query}");
    }
    assert_eq!(ids(&guild.master.walk("/quests?state=completed&order=desc", 1)), [b.id, a.id, c.id]);
}

#[test]
fn every_list_of_completed_quests_is_in_order_of_completion() {
    let guild = Guild::new();
    let (party, [aria, _]) = guild.party_of_new([50, 50]);
    let [first, second, third] = [(); 3].map(|()| guild.quest(Rank::B));
    for quest in [&third, &first, &second] {
        aria.complete(quest, Party);
    }

    for (client, list) in [
        (&guild.master, "/quests?state=completed".to_owned()),
        (&guild.master, "/quests?state=completed&rank=B&sign_up=false".to_owned()),
        (&guild.master, aria.at("quests?state=completed")),
        (&guild.master, party.at("quests?state=completed")),
        (&aria.client, party.at("quests?state=completed")),
    ] {
        assert_eq!(ids(&client.walk(&list, 1)), [third.id, first.id, second.id], "{list}");
    }
    assert_eq!(ids(&guild.master.list("/quests?state=completed&rank=C")), [0; 0]);
}

#[test]
fn completed_runs_are_in_order_of_completion() {
    let guild = Guild::new();
    let (aria, bram) = (guild.hunter(50), guild.hunter(50));
    let quest = guild.simple_quest(json!({"repeat": "once"}));
    let [earlier, later] = [&aria, &bram].map(|hunter| id(&hunter.take(&quest, Solo).expect_ok()));
    bram.submit(&quest).expect_ok();
    aria.submit(&quest).expect_ok();
    aria.complete(&guild.quest(Rank::C), Solo);

    let runs =
        |order| ids(&guild.master.walk(&format!("/quests?run_of={}&state=completed&order={order}", quest.id), 1));
    assert_eq!([runs("asc"), runs("desc")], [[later, earlier], [earlier, later]]);
}

#[test]
fn the_board_filters_to_the_quests_within_a_hunters_reach() {
    let guild = Guild::new();
    let [s, a, b, c] = Rank::ALL.map(|rank| guild.quest(rank));
    let ((_, [paired, _]), (_, [third, ..])) = (guild.party_of_new([100, 100]), guild.party_of_new([100, 100, 100]));

    for (hunter, reach) in [
        (guild.hunter(29), &[][..]),
        (guild.hunter(30), &[c.id]),
        (guild.hunter(80), &[b.id, c.id]),
        (paired, &[a.id, b.id, c.id]),
        (third, &[s.id, a.id, b.id, c.id]),
    ] {
        assert_eq!(ids(&hunter.walk("/quests?within_reach=true", 1)), reach);
        assert_eq!(hunter.list("/quests?within_reach=false").len(), 4);
    }
}

#[test]
fn parties_filter_to_those_able_to_take_a_quest() {
    let guild = Guild::new();
    let [s, a, b, c] = Rank::ALL.map(|rank| guild.quest(rank));
    let (pair, _) = guild.party_of_new([100, 100]);
    let (trio, _) = guild.party_of_new([100, 100, 100]);
    let (weak, _) = guild.party_of_new([100, 99]);

    for (quest, able) in [(&s, &[trio.id][..]), (&a, &[pair.id, trio.id]), (&b, &[pair.id, weak.id]), (&c, &[])] {
        assert_eq!(ids(&guild.master.walk(&format!("/parties?able_to_take={}", quest.id), 1)), able);
    }
    guild.master.patch(&s.path, json!({"external_id": "dragon"})).expect_ok();
    assert_eq!(ids(&guild.master.list("/parties?able_to_take=external:dragon")), [trio.id]);
    let foreign = guild.other_guild().quest(Rank::B);
    let reply = guild.master.get(&format!("/parties?able_to_take={}", foreign.id));
    assert!(matches!(reply.status, 404 | 422), "{reply:?}");
}
