//! What every list has in common.

use crate::support::*;

/// Each kind of list, as a path that has at least two rows on the demo guild once `aria` has played.
fn every_list(guild: &Guild) -> Vec<String> {
    let (party, [aria, _]) = guild.party_of_new([90, 50]);
    for _ in 0..2 {
        guild.api_key("Bot");
        guild.master.award(&[(&aria, bundle(1, &guild.item(), 1))], true).expect_ok();
        guild.create(&aria.at("gear"), json!({"slot": "head", "name": "Cap", "defense": 1}));
        aria.complete(&guild.quest(Rank::B), Party);
        aria.take(&guild.quest(Rank::B), Party).expect_ok();
    }
    let guilds = ["/hunters", "/parties", "/quests", "/quests?state=any", "/ledger", "/shop/items", "/api-keys"];
    let others = ["/events", "/events?order=desc", "/leaderboard", "/leaderboard?by=quests"];
    let mut lists: Vec<_> = guilds.into_iter().chain(others).map(str::to_owned).collect();
    lists.extend(["/items", "/ledger?kind=award"].map(str::to_owned));
    lists.extend(["by=renown", "by=money", "period=month"].map(|query| format!("/leaderboard?{query}")));
    lists.push(format!("/ledger?hunter_id={}", aria.id));
    lists.extend(
        ["quests", "quests?state=completed", "ledger", "gear", "items", "items/history"].map(|tail| aria.at(tail)),
    );
    lists.extend(["quests", "quests?state=completed"].map(|tail| party.at(tail)));
    lists.extend(["solo", "party"].map(|mode| format!("/recommendations/{mode}?hunter_id={}", aria.id)));
    lists
}

fn with_query(path: &str, query: &str) -> String {
    format!("{path}{}{query}", if path.contains('?') { '&' } else { '?' })
}

#[test]
fn every_list_pages_through_the_same_rows_and_ends_with_a_null_cursor() {
    let guild = TestGuild::demo();

    for list in every_list(&guild) {
        let rows = guild.master.list(&list);
        assert!((2..=200).contains(&rows.len()), "{list} has {} rows", rows.len());

        assert_eq!(guild.master.walk(&list, 1), rows, "{list}");
        assert_eq!(items(&guild.master.read(&list)), &rows[..rows.len().min(20)], "{list}");
        let exact = guild.master.read(&with_query(&list, &format!("limit={}", rows.len())));
        assert_eq!(exact.get("next_cursor"), Some(&Value::Null), "{list}");
    }
}

#[test]
fn every_list_refuses_a_bad_limit_a_bad_cursor_and_an_unknown_parameter() {
    let guild = TestGuild::demo();
    let queries = ["limit=0", "limit=201", "limit=ten", "limit=1.5", "cursor=nonsense!", "cursor=%00", "offset=20"];

    for list in every_list(&guild) {
        for query in queries {
            guild.master.get(&with_query(&list, query)).expect_invalid(&[query.split_once('=').unwrap().0]);
        }
    }
    guild.master.get("/hunters?rank=Z&in_party=maybe&limit=0").expect_invalid(&["rank", "in_party", "limit"]);
    guild.master.get("/quests?type=fishing&state=lost").expect_invalid(&["type", "state"]);
}

#[test]
fn paging_shows_each_surviving_row_once_despite_concurrent_writes() {
    let guild = Guild::new();
    let quests = [Rank::C; 6].map(|rank| guild.quest(rank));
    let first = guild.master.read("/quests?limit=3");

    for seen in [&quests[0], &quests[2]] {
        guild.master.delete(&seen.path).expect_ok();
    }
    for edited in [&quests[1], &quests[3]] {
        guild.master.patch(&edited.path, json!({"title": "Edited"})).expect_ok();
    }
    let added = guild.quest(Rank::C);

    let rest = guild.master.read(&format!("/quests?cursor={}", encoded(text(&first["next_cursor"]))));
    assert_eq!(ids(items(&rest)), [quests[3].id, quests[4].id, quests[5].id, added.id]);
}

#[test]
fn a_search_ignores_case_in_every_script_and_has_no_wildcards() {
    let guild = Guild::new();
    let names =
        ["Ёжик в тумане", "ΟΔΥΣΣΕΥΣ", "Große Zoë", "100% sure", "snake_case", r"back\slash", "竜の巣", "O'Hara"];
    for name in names {
        guild.hunter_with(json!({"name": name}));
        guild.quest_with(Rank::C, json!({"title": name}));
    }

    for (list, field) in [("/hunters", "name"), ("/quests", "title")] {
        let found = |q: &str| column(&guild.master.list(&format!("{list}?q={}", encoded(q))), field);
        for (q, name) in ["ёЖИК", "οδυσσευς", "GROSSE ZOE\u{308}", "%", "_", r"\", "の", "'h"].into_iter().zip(names)
        {
            assert_eq!(found(q), [name], "{list}?q={q}");
        }
        assert!(found("s*e").is_empty() && found("s.*e").is_empty());
    }
}
