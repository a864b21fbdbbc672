use serde_json::json;

use super::*;
use crate::domain::types::ids::UserId;

const JOINED: &str = "2026-03-01T00:00:00+00:00";
const LATER: &str = "2026-03-02T00:00:00+00:00";

fn row(value: Value) -> Row {
    value.as_object().unwrap().clone()
}

fn event(name: &str, actor: i64, at: &str, data: Value) -> Value {
    json!({"name": name, "created_at": at, "actor": {"kind": "hunter", "id": actor, "name": "Sam"}, "data": data})
}

/// Of hunter 7, who was called Sam, as another hunter is, then Rose, and then Rose Thorne.
fn eraser(history: &[Value]) -> Eraser {
    let mut traces = Traces::new(vec![UserId(7)], [vec!["Rose Thorne".into()], Vec::new(), Vec::new()]);
    let joined = event("hunter.created", 7, JOINED, json!({"hunter_id": 7, "hunter_name": "Rose"}));
    history.iter().chain([&joined]).for_each(|it| traces.learn_from(row(it.clone())));
    Eraser::new(traces, &["Sam".into()], &[]).unwrap()
}

#[track_caller]
fn erased(eraser: &Eraser, value: Value) -> Value {
    let mut once = row(value);
    eraser.erase(&mut once);
    let mut twice = once.clone();
    eraser.erase(&mut twice);
    assert_eq!(once, twice);
    once.into()
}

#[test]
fn a_party_an_item_or_a_key_with_their_id_and_a_namesake_keep_their_names() {
    let others = json!({
        "taker_kind": "party", "taker_id": 7, "taker_name": "Rose", "result": "Done", "item_id": 7, "item_name": "Rose",
        "actor": {"kind": "api_key", "id": 7, "name": "Rose"}, "hunter_id": 8, "hunter_name": "Sam", "actor_name": "Sam",
        "data": {"taken_by": {"kind": "party", "id": 7, "name": "Rose"}, "quests": [{"id": 7, "external_id": "q"}]},
        "metadata": {"hunter_id": 7, "note": "A game's own"}, "created_at": LATER,
    });
    assert_eq!(erased(&eraser(&[]), others.clone()), others);
}

#[test]
fn a_shared_name_is_erased_from_the_entries_that_they_made() {
    let entry = |name| json!({"hunter_id": 8, "actor_name": name, "created_at": JOINED});
    assert_eq!(erased(&eraser(&[]), entry("Sam")), entry(ERASED_NAME));
}

#[test]
fn a_company_loses_only_their_name() {
    let quest = |name: &str| {
        let names = ["Rose Red", name, "Sam"];
        json!({"taker_kind": "company", "taker_name": names.join(", "), "hunter_ids": [1, 7, 8], "hunter_names": names})
    };
    assert_eq!(erased(&eraser(&[]), quest("Rose")), quest(ERASED_NAME));
}

#[test]
fn other_peoples_memos_lose_only_what_surely_names_them() {
    let eraser = eraser(&[json!({"hunter_id": 7, "memo": "Rose and Bo won"})]);
    for (at, memo, left) in [
        (LATER, "For ROSE THORNE's sake", "For [erased]'s sake"),
        (LATER, "Rose Thorneを見た", "[erased]を見た"),
        (LATER, "Rose Thornett", "Rose Thornett"),
        (LATER, "A rose for Sam", "A rose for Sam"),
        (LATER, "Rose’s share of a rose's price", "[erased]’s share of a rose's price"),
        (LATER, "Rose and Bo won", "[erased] and Bo won"),
        ("2026-02-28T23:59:59+00:00", "Rose Thorne", "Rose Thorne"),
    ] {
        assert_eq!(erased(&eraser, json!({"hunter_id": 8, "created_at": at, "memo": memo}))["memo"], left);
    }
}

#[test]
fn a_name_is_distinctive_if_it_is_long_or_more_than_a_word() {
    for (name, expected) in
        [("Rosalind", true), ("Rosalie", false), ("ro_se", true), ("ro_e", false), ("1000000", false)]
    {
        assert_eq!(is_distinctive(name), expected, "{name}");
    }
}

#[test]
fn a_shared_quests_result_stays_only_if_another_is_known_to_have_written_it() {
    let step = |name, actor| event(name, actor, LATER, json!({"quest_id": 3, "hunters": [{"id": 7, "name": "Rose"}]}));
    for (needs_review, history, left) in [
        (false, vec![], ERASED_TEXT),
        (false, vec![step("quest.completed", 7)], ERASED_TEXT),
        (false, vec![step("quest.completed", 8)], "[erased] fell"),
        (true, vec![step("quest.completed", 8)], ERASED_TEXT),
        (true, vec![step("quest.submitted", 7), step("quest.completed", 8)], ERASED_TEXT),
        (true, vec![step("quest.submitted", 8), step("quest.completed", 9)], "[erased] fell"),
    ] {
        let quest = json!({
            "id": 3, "taker_kind": "party", "hunter_ids": [7, 8], "needs_review": needs_review, "result": "Rose fell",
        });
        assert_eq!(erased(&eraser(&history), quest)["result"], left, "{history:?}");
    }
}

#[test]
fn a_stored_response_keeps_its_shape_unless_it_would_still_name_them() {
    let body = |body| erased(&eraser(&[]), json!({"fingerprint": "", "body": body}))["body"].clone();
    assert_eq!(
        body(json!({"id": 7, "username": "old", "name": "Rose", "rank": "C", "gender": "f", "metadata": {"a": 1}})),
        json!({"id": 7, "username": ERASED_TEXT, "name": ERASED_NAME, "rank": "C", "gender": null, "metadata": {}})
    );
    assert_eq!(body(json!({"unforeseen": ["Rose"]})), Value::Null);
}
