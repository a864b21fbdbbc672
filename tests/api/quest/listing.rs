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
        ("state=completed", &[a.id, b.id, c.id][..], &[50, 2500, 50][..]),
        ("state=completed&order=desc", &[b.id, a.id, c.id], &[2500, 50, 50]),
        ("order=desc", &[e.id, d.id], &[50, 2500]),
    ] {
        let found = aria.walk(&format!("/hunters/me/quests?{query}"), 1);
        assert_eq!(ids(&found), quests, "{query}");
        assert_eq!(column(&found, "share_coppers"), shares, "{query}");
    }
    assert_eq!(ids(&guild.master.walk("/quests?state=completed&order=desc", 1)), [c.id, b.id, a.id]);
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
    let foreign = guild.other_guild().quest(Rank::B);
    let reply = guild.master.get(&format!("/parties?able_to_take={}", foreign.id));
    assert!(matches!(reply.status, 404 | 422), "{reply:?}");
}
