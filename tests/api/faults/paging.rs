//! Lists that change while they are walked.

use crate::support::*;

/// Walks one row at a time, and deletes each row before asking for what follows it.
fn walk_deleting(reader: &Client, list: &str, id_field: &str, delete: impl Fn(i64) -> Reply) -> Vec<i64> {
    let (mut seen, mut path) = (Vec::new(), format!("{list}limit=1"));
    while seen.len() < 20 {
        let page = reader.read(&path);
        for row in column(items(&page), id_field) {
            seen.push(int(&row));
            delete(int(&row)).expect_status(204);
        }
        let Some(cursor) = page["next_cursor"].as_str() else { return seen };
        path = format!("{list}limit=1&cursor={cursor}");
    }
    panic!("the walk does not end: {seen:?}");
}

#[test]
fn recommendations_with_tied_rewards_are_each_seen_once_though_the_cursors_row_is_deleted() {
    let guild = Guild::new();
    let aria = guild.hunter(50);
    let [a, b, c, d, e] = [50, 70, 50, 70, 50].map(|it| guild.quest_with(Rank::C, json!({"reward_coppers": it})).id);
    assert_eq!(ids(&aria.walk("/recommendations/solo", 1)), [b, d, a, c, e]);

    let seen = walk_deleting(&aria, "/recommendations/solo?", "id", |id| guild.master.delete(&format!("/quests/{id}")));

    assert_eq!(seen, [b, d, a, c, e]);
}

#[test]
fn a_leaderboard_of_ties_shows_each_hunter_once_though_the_cursors_row_is_deleted() {
    let guild = Guild::new();
    for list in ["/leaderboard?by=earnings&", "/leaderboard?by=quests&"] {
        let hunters = [50; 4].map(|power| guild.hunter(power));
        for hunter in &hunters {
            hunter.complete(&guild.quest(Rank::C), Solo);
        }

        let mut seen =
            walk_deleting(&guild.master, list, "hunter/id", |id| guild.master.delete(&format!("/hunters/{id}")));

        seen.sort_unstable();
        assert_eq!(seen, hunters.map(|hunter| hunter.id));
    }
}

#[test]
fn lists_by_id_show_each_row_once_though_the_cursors_row_is_deleted() {
    let guild = Guild::new();
    let potion = json!({"ware": {"kind": "potion", "size": "small"}, "price_coppers": 5});
    let lists: [(&str, &dyn Fn() -> i64); 5] = [
        ("/hunters", &|| guild.hunter(50).id),
        ("/parties", &|| guild.party_of_new([50, 50]).0.id),
        ("/quests", &|| guild.quest(Rank::C).id),
        ("/shop/items", &|| guild.create("/shop/items", potion.clone()).id),
        ("/api-keys", &|| guild.create("/api-keys", json!({"name": "Bot"})).id),
    ];
    for (list, create) in lists {
        let created = [create(), create(), create()];

        let seen =
            walk_deleting(&guild.master, &format!("{list}?"), "id", |id| guild.master.delete(&format!("{list}/{id}")));

        assert_eq!(seen, created, "{list}");
    }
}
