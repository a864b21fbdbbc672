//! Searching lists.

use crate::support::*;

#[test]
fn a_search_ignores_accents_case_and_the_kind_of_quote_or_space() {
    let guild = Guild::new();
    let cases: [(&str, &[&str]); 9] = [
        ("Cléo Marchand", &["cleo", "CLÉO", "cle\u{301}o", "cleo\u{A0}marchand"]),
        ("The miller's loft", &["miller’s", "MILLERʼS"]),
        ("The baker’s “oven”", &["baker's \"oven\""]),
        ("Old\u{A0}Marrow", &["old marrow", "old\u{3000}marrow"]),
        ("Οδυσσεύς", &["ΟΔΥΣΣΕΥΣ", "οδυσσευσ"]),
        ("Пётр", &["петр"]),
        ("مُحَمَّد", &["محمد"]),
        ("Großstraße", &["GROSSSTRASSE"]),
        ("Nguyễn 100%", &["nguyen", "%"]),
    ];
    let made = cases.map(|(name, _)| {
        (guild.hunter_with(json!({"name": name})).id, guild.quest_with(Rank::C, json!({"title": name})).id)
    });

    for ((name, queries), (hunter, quest)) in cases.iter().zip(made) {
        for query in *queries {
            let found = |list: &str| ids(&guild.master.list(&format!("{list}?q={}", encoded(query))));
            assert_eq!([found("/hunters"), found("/quests")], [[hunter], [quest]], "{query} for {name}");
        }
    }
}

#[test]
fn q_finds_a_username_among_hunters_but_never_among_members() {
    let guild = Guild::new();
    let aria = guild.hunter_with(json!({"username": "nightówl", "name": "Aria", "power": 50}));
    let found = |list: &str| ids(&guild.master.list(list));

    for list in ["/hunters?q=owl", "/hunters?q=owl&rank=B", "/hunters?q=aria", "/members?q=aria"] {
        assert_eq!(found(list), [aria.id], "{list}");
    }
    assert_eq!([found("/members?q=owl"), found("/hunters?q=aria+night")], [[0; 0]; 2]);
    guild.master.get("/hunters?search=owl").expect_invalid(&["search"]);

    guild.master.patch(&aria.path, json!({"username": "lark"})).expect_ok();
    assert_eq!((found("/hunters?q=lark"), found("/hunters?q=owl")), (vec![aria.id], vec![]));
}

#[test]
fn a_search_looks_beyond_the_name_and_follows_edits() {
    let guild = Guild::new();
    let escort = |to: &str| json!({"type": "escort", "name": "Sílk", "price_coppers": GOLD, "destination": to});
    let quest = guild.create("/quests", json!({"title": "Caravan", "objective": escort("Port Ash")}));
    let found = |list: &str| ids(&guild.master.list(list));

    for (list, query, id) in [("/quests", "silk", quest.id), ("/quests", "ash", quest.id)] {
        assert_eq!(found(&format!("{list}?q={query}")), [id], "{query}");
    }
    for across_fields in ["/quests?q=caravan+silk", "/quests?q=silkport"] {
        assert_eq!(found(across_fields), [0; 0], "{across_fields}");
    }

    guild.master.patch(&quest.path, json!({"objective": escort("Highfold")})).expect_ok();
    assert_eq!(found("/quests?q=highfold&state=any"), [quest.id]);
    assert_eq!(found("/quests?q=ash"), [0; 0]);
}

#[test]
fn a_large_board_is_searched_alike_with_and_without_trigrams() {
    let guild = TestGuild::new();
    let neighbour = guild.other_guild().quest_with(Rank::C, json!({"title": "Phoenix 100%"}));
    let title = |n: i64| match n {
        1 | 2050 | 2051 => format!("Phoenix 100% {n}"),
        2052 => format!("Phoenix 1000 {n}"),
        _ => format!("Road {n}"),
    };
    let rows = String::from_iter((1..=2100).map(|n| format!("{},gathering,Herb{n},rare,50\n", title(n))));
    crate::spreadsheet::import(&guild.master, "quests", format!("title,type,target,rarity,reward_coppers\n{rows}"))
        .expect_ok();
    let found = |query: &str| Vec::from_iter(ids(&guild.master.walk(query, 2)).iter().map(|id| id - neighbour.id));
    let search = || {
        assert_eq!(found("/quests?q=phoenix"), [1, 2050, 2051, 2052]);
        assert_eq!(found("/quests?q=x%20100%25"), [1, 2050, 2051]);
        assert_eq!(found("/quests?q=herb2099"), [2099]);
    };

    search();
    guild.database.connect().execute("DROP INDEX board_by_trigrams");
    search();
}

#[test]
fn a_large_guild_is_searched_alike_with_and_without_trigrams() {
    let guild = TestGuild::new();
    let neighbour = guild.other_guild().hunter_with(json!({"name": "Phoenix 100%"}));
    let row = |n: i64| match n {
        1 | 3050 | 3051 => format!("user{n},Phoenix 100% {n},50\n"),
        3052 => format!("user{n},Phoenix 1000 {n},100\n"),
        3053 => "phoenix,Ash,50\n".to_owned(),
        ..1050 => format!("user{n},Early {n},50\n"),
        _ => format!("user{n},Late {n},{}\n", if n == 3100 { 100 } else { 50 }),
    };
    let rows = String::from_iter((1..=3100).map(row));
    crate::spreadsheet::import(&guild.master, "hunters", format!("username,name,power\n{rows}")).expect_ok();
    let path = |n: i64| format!("/hunters/{}", neighbour.id + n);
    guild.master.patch(&path(3060), json!({"name": "Grýphon"})).expect_ok();
    guild.master.patch(&path(3061), json!({"username": "gryphon"})).expect_ok();
    guild.master.patch(&path(3050), json!({"retired": true})).expect_ok();
    guild.master.delete(&path(3062)).expect_ok();
    let found = |query: &str| Vec::from_iter(ids(&guild.master.walk(query, 2)).iter().map(|id| id - neighbour.id));
    let search = || {
        for (query, wanted) in [
            ("/hunters?q=phoenix", &[1, 3050, 3051, 3052, 3053][..]),
            ("/hunters?q=x%20100%25", &[1, 3050, 3051]),
            ("/hunters?q=phoenix&rank=S", &[3052]),
            ("/hunters?q=phoenix&retired=true", &[3050]),
            ("/hunters?q=phoenix&in_party=true", &[]),
            ("/members?q=phoenix", &[1, 3051, 3052]),
            ("/hunters?q=gryphon", &[3060, 3061]),
            ("/hunters?q=late+3060", &[]),
            ("/hunters?q=user3062", &[]),
            ("/hunters?q=ash+phoenix", &[]),
            ("/hunters?q=guildmaster", &[]),
            // It comes after more matches than are looked up.
            ("/hunters?q=late&rank=S", &[3100]),
        ] {
            assert_eq!(found(query), wanted, "{query}");
        }
    };

    search();
    guild.database.connect().execute("DROP INDEX hunters_by_trigrams");
    search();
}
