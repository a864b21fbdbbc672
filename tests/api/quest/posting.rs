//! Posting, finding, changing and deleting quests.

use crate::support::*;

#[test]
fn a_new_quest_is_available_and_served_at_its_location() {
    let guild = Guild::new();
    let objectives = [
        json!({"type": "gathering", "name": "Moonpetal", "rarity": "epic", "value": 12}),
        json!({"type": "escort", "name": "Silk", "price_coppers": 10 * GOLD, "destination": "Port Ash"}),
        json!({"type": "subjugation", "name": "Ogre", "power": 80}),
    ];

    for objective in objectives {
        let reply = guild.master.post("/quests", json!({"title": "Help wanted", "objective": objective}));

        let quest = reply.expect_status(201);
        assert_has(&quest, json!({"title": "Help wanted", "rank": "B", "reward_text": "50 silver", "metadata": {}}));
        assert_has(&quest, json!({"state": "available", "status": "Available", "needs_review": false}));
        for absent in ["taken_by", "result", "note", "time_limit_seconds", "due_at", "taken_at", "completed_at"] {
            assert_eq!(quest.get(absent), Some(&Value::Null), "{absent}");
        }
        let mut served = quest["objective"].clone();
        served.as_object_mut().unwrap().retain(|_, value| !value.is_null());
        assert_eq!(served, objective);
        assert_eq!(time(&quest["created_at"]).timezone(), chrono::Utc);
        assert!(text(&quest["created_at"]).ends_with('Z'));
        assert_eq!(guild.master.read(reply.header("Location").unwrap()), quest);
    }
}

#[test]
fn the_board_filters_by_rank_type_and_title() {
    let guild = Guild::new();
    let aria = guild.hunter(21);
    let herb = guild.quest_with(Rank::S, json!({"title": "Herbs of the marsh"}));
    let weed = guild.quest_with(Rank::C, json!({"title": "Weeding"}));
    let rats = json!({"type": "subjugation", "name": "Rats", "power": 30});
    let rats = guild.create("/quests", json!({"title": "Marsh rats", "objective": rats}));
    let found = |query: &str| ids(&aria.list(&format!("/quests?{query}")));

    assert_eq!(aria.board(), [herb.id, weed.id, rats.id]);
    assert_eq!(found("rank=C"), [weed.id, rats.id]);
    assert_eq!(found("type=gathering"), [herb.id, weed.id]);
    assert_eq!(found("q=marsh"), [herb.id, rats.id]);
    assert_eq!(found("rank=c&type=Subjugation&q=RATS&state=available"), [rats.id]);
    assert!(found("type=escort").is_empty());
}

#[test]
fn only_the_guild_master_lists_quests_that_left_the_board() {
    let guild = Guild::new();
    let (_, [aria, _]) = guild.party_of_new([50, 50]);
    let [open, taken, done] = [Rank::B; 3].map(|rank| guild.quest(rank));
    let submitted = guild.quest_with(Rank::B, json!({"needs_review": true}));
    aria.take(&taken, Party).expect_ok();
    aria.complete(&done, Party);
    aria.complete(&submitted, Party);

    assert_eq!(guild.master.board(), [open.id]);
    for (state, expected) in [
        ("taken", &[taken.id][..]),
        ("submitted", &[submitted.id]),
        ("completed", &[done.id]),
        ("any", &[open.id, taken.id, done.id, submitted.id]),
    ] {
        let path = format!("/quests?state={state}");
        assert_eq!(ids(&guild.master.walk(&path, 1)), expected);
        aria.get(&path).expect_problem(403, "forbidden");
    }
}

#[test]
fn a_held_quest_is_seen_only_by_those_who_hold_it() {
    let guild = Guild::new();
    let (_, [aria, bram]) = guild.party_of_new([50, 50]);
    let (alone, together) = (guild.quest(Rank::C), guild.quest(Rank::B));
    aria.take(&alone, Solo).expect_ok();
    aria.take(&together, Party).expect_ok();

    aria.get(&alone.path).expect_ok();
    bram.get(&alone.path).expect_problem(404, "not_found");
    bram.get(&together.path).expect_ok();
    guild.hunter(50).get(&together.path).expect_problem(404, "not_found");
}

#[test]
fn a_new_objective_ranks_the_quest_again() {
    let guild = Guild::new();
    let quest = guild.quest(Rank::C);
    let wyvern = json!({"type": "subjugation", "name": "Wyvern", "power": 320});

    guild.master.patch(&quest.path, json!({"objective": wyvern})).expect_invalid(&["reward_coppers"]);
    assert_eq!(guild.master.read(&quest.path), quest.json);

    let changed = guild.master.patch(&quest.path, json!({"objective": wyvern, "reward_coppers": 10 * GOLD}));
    assert_has(&changed.expect_ok(), json!({"rank": "S", "min_power": 300, "max_hunters": 5, "objective": wyvern}));
    assert_eq!(ids(&guild.master.list("/quests?rank=S&type=subjugation")), [quest.id]);
    guild.master.patch(&quest.path, json!({"reward_coppers": 10 * GOLD - 1})).expect_invalid(&["reward_coppers"]);
}

#[test]
fn once_taken_only_a_quests_text_can_change() {
    let guild = Guild::new();
    let (aria, quest) = (guild.hunter(50), guild.quest(Rank::C));
    let check = |words: &str| {
        let edit = json!({"title": words, "description": words, "external_id": words, "metadata": {"words": words}});
        assert_has(&guild.master.patch(&quest.path, edit.clone()).expect_ok(), edit);
        for terms in [
            json!({"reward_coppers": 51}),
            json!({"needs_review": true}),
            json!({"time_limit_seconds": 60}),
            json!({"objective": {"type": "subjugation", "name": "Rats", "power": 30}}),
        ] {
            guild.master.patch(&quest.path, terms).expect_problem(409, "quest_not_available");
        }
    };

    aria.take(&quest, Solo).expect_ok();
    check("while held");
    aria.submit(&quest).expect_ok();
    check("once completed");
}

#[test]
fn a_quest_can_be_deleted_unless_it_is_held_and_its_payment_stays() {
    let guild = Guild::new();
    let (aria, open, quest) = (guild.hunter(50), guild.quest(Rank::C), guild.quest(Rank::C));
    aria.take(&quest, Solo).expect_ok();

    guild.master.delete(&open.path).expect_status(204);
    aria.take(&open, Solo).expect_problem(404, "not_found");
    guild.master.delete(&quest.path).expect_problem(409, "quest_not_available");

    aria.submit(&quest).expect_ok();
    let ledger = guild.master.list("/ledger");
    guild.master.delete(&quest.path).expect_status(204);
    assert!(guild.master.list("/quests?state=any").is_empty());
    assert_eq!(guild.master.list("/ledger"), ledger);
    assert_eq!(aria.purse(), 50);
    guild.assert_balanced();
}
