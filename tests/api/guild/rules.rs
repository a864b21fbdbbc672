//! `GET /rules`.

use crate::support::*;

#[test]
fn the_rules_are_published_to_anyone() {
    let rules = Guild::new().anonymous().read("/rules");
    let (hunters, quests) = (items(&rules["hunter_ranks"]), items(&rules["quest_ranks"]));

    assert_has(&rules, json!({"coppers_per_silver": SILVER, "coppers_per_gold": GOLD}));
    assert_has(&rules["party"], json!({"min_members": 2, "max_members": 5, "min_member_rank": "B"}));
    assert_eq!(column(hunters, "rank"), ["S", "A", "B", "C"]);
    assert_eq!(column(hunters, "min_power"), [81, 61, 41, 21]);
    assert_eq!(column(hunters, "max_power"), [100, 80, 60, 40]);
    assert_eq!(column(quests, "rank"), ["S", "A", "B", "C"]);
    assert_eq!(column(quests, "min_power"), [300, 200, 80, 30]);
    assert_eq!(column(quests, "max_hunters"), [5, 3, 2, 1]);
    assert_eq!(column(quests, "min_reward_coppers"), [10 * GOLD, 2 * GOLD, 50 * SILVER, 50]);
    assert_eq!(column(quests, "experience"), [1000, 500, 250, 100]);
    assert_eq!(column(quests, "herb_rarity"), ["mythical", "legendary", "epic", "rare"]);
    assert_eq!(column(quests, "min_goods_price_coppers"), [100 * GOLD + 1, 50 * GOLD, 10 * GOLD, GOLD]);
    assert_eq!(column(quests, "min_monster_power"), [301, 200, 80, 30]);
}
