//! The comparison itself, tried on edited copies of the first release's document.

use super::{Breaks, Documents};
use crate::releases::{fixtures, read_json};
use crate::support::*;

const TAKE: &str = "/paths/~1api~1v1~1quests~1{id}~1take/post";
const ABANDON: &str = "/paths/~1api~1v1~1quests~1{id}~1abandon/post";
/// Its parameters are `state`, `rank`, `type`, `q`, `external_id`, `limit`, `cursor` and `Act-As-Hunter`.
const BOARD: &str = "/paths/~1api~1v1~1quests/get";
const LOGIN: &str = "/paths/~1api~1v1~1auth~1login/post";
const SCHEMAS: &str = "/components/schemas";
const REMOVED: Value = Value::Null;

fn released() -> Value {
    read_json(&fixtures().join("0.1.0/openapi.json"))
}

/// The breaks when the value at a JSON pointer is set or removed. A pointer that ends in `-` adds to an array.
fn breaks_after(then: &Value, pointer: &str, value: Value) -> Breaks {
    let mut now = then.clone();
    let (parent, last) = pointer.rsplit_once('/').unwrap();
    match (now.pointer_mut(parent).expect(pointer), value) {
        (Value::Array(rows), Value::Null) => drop(rows.remove(last.parse().unwrap())),
        (Value::Array(rows), value) => rows.push(value),
        (Value::Object(fields), Value::Null) => drop(fields.remove(&last.replace("~1", "/")).expect(pointer)),
        (object, value) => object[last] = value,
    }
    assert!(now != *then, "{pointer} changes nothing");
    Documents { then, now: &now }.breaks()
}

fn optional_body() -> Value {
    json!({"content": {"application/json": {"schema": {"type": "object"}}}})
}

#[test]
fn whatever_disappears_is_named() {
    let released = released();
    for (base, tail, complaint) in [
        ("/paths", "~1api~1v1~1rules", "/api/v1/rules is gone"),
        ("/paths", "~1api~1v1~1guild/patch", "/api/v1/guild patch is gone"),
        (BOARD, "parameters/3", "query q is gone"),
        (BOARD, "parameters/7", "header Act-As-Hunter is gone"),
        (TAKE, "requestBody", "body application/json is gone"),
        (TAKE, "responses/409", "post 409 is gone"),
        (TAKE, "responses/200/headers", "200 Idempotency-Replayed is gone"),
        (SCHEMAS, "NewEscort/properties/destination", "objective destination is gone"),
        (SCHEMAS, "NewObjective/oneOf/2", "body application/json objective"),
        (SCHEMAS, "HunterChanges/properties/age/oneOf/0", "age \"null\" is gone"),
        (SCHEMAS, "Member/properties/power", "members items power is gone"),
        (SCHEMAS, "RecommendedQuest/allOf/1", "share_coppers is gone"),
        (SCHEMAS, "Payout/required/0", "hunter_id may now be missing"),
        (SCHEMAS, "Mode/enum/1", "mode \"party\" is gone"),
        (SCHEMAS, "TransferKind/enum/3", "kind \"forfeit\" is gone"),
        (SCHEMAS, "Event/properties/data/x-schema-by-type/quest.expired", "data quest.expired is gone"),
        (SCHEMAS, "MoneyEvent/properties/reason", "money.adjusted reason is gone"),
    ] {
        let breaks = breaks_after(&released, &format!("{base}/{tail}"), REMOVED);
        assert!(breaks.iter().any(|found| found.contains(complaint)), "{tail}: {breaks:#?}");
    }
}

#[test]
fn whatever_narrows_or_changes_is_named() {
    let released = released();
    let new_parameter = json!({"name": "season", "in": "query", "required": true, "schema": {"type": "string"}});
    for (base, tail, value, complaint) in [
        (TAKE, "responses/409/description", json!("`quest_not_available`"), "409 power_too_low is gone"),
        (TAKE, "operationId", json!("grab"), "operationId changed"),
        (LOGIN, "security", json!([{"bearer": []}]), "a token is now required"),
        (BOARD, "parameters/3/required", json!(true), "query q is now required"),
        (BOARD, "parameters/-", new_parameter, "query season is now required"),
        (ABANDON, "requestBody", merged(optional_body(), json!({"required": true})), "body is now required"),
        (SCHEMAS, "NewHunter/required/-", json!("age"), "age is now required"),
        (BOARD, "parameters/5/schema/maximum", json!(199), "limit maximum narrowed"),
        (BOARD, "parameters/5/schema/minimum", json!(2), "limit minimum narrowed"),
        (BOARD, "parameters/5/schema/default", json!(10), "limit default changed"),
        (BOARD, "parameters/6/schema/maxLength", json!(500), "cursor maxLength narrowed"),
        (BOARD, "parameters/3/schema/minLength", json!(1), "q minLength narrowed"),
        (BOARD, "parameters/3/schema/enum", json!(["rats"]), "q \"string\" is gone"),
        (SCHEMAS, "NewHunter/properties/name/pattern", json!("^[a-z]+$"), "name pattern narrowed"),
        (SCHEMAS, "NewParty/properties/member_ids/maxItems", json!(4), "member_ids maxItems narrowed"),
        (SCHEMAS, "Metadata/additionalProperties", json!(false), "metadata additionalProperties narrowed"),
        (SCHEMAS, "Mode", json!({"type": "string", "maxLength": 4}), "mode maxLength narrowed"),
        (SCHEMAS, "Quest/properties/id/type", json!("string"), "id \"integer\" is gone"),
    ] {
        let breaks = breaks_after(&released, &format!("{base}/{tail}"), value);
        assert!(breaks.iter().any(|found| found.contains(complaint)), "{tail}: {breaks:#?}");
    }
}

#[test]
fn growth_is_no_break() {
    let released = released();
    let ranks = json!({"$ref": "#/components/schemas/Rank"});
    for (base, tail, value) in [
        (SCHEMAS, "Rank", json!({"type": "string", "minLength": 1, "maxLength": 12})),
        (SCHEMAS, "TransferKind/enum/-", json!("tax")),
        (SCHEMAS, "NewObjective/oneOf/-", json!({"type": "object", "required": ["riddle"]})),
        (SCHEMAS, "NewHunter/properties/title", json!({"type": "string"})),
        (SCHEMAS, "NewHunter/required/2", REMOVED),
        (SCHEMAS, "NewHunter/properties/username/pattern", REMOVED),
        (SCHEMAS, "Quest/required/-", json!("tags")),
        (BOARD, "parameters/1/schema", json!({"oneOf": [{"type": "array", "items": ranks}, ranks]})),
        (BOARD, "parameters/5/schema/maximum", json!(201)),
        (BOARD, "parameters/5/schema/minimum", json!(0)),
        (BOARD, "parameters/-", json!({"name": "season", "in": "query", "schema": {"type": "string"}})),
        (ABANDON, "requestBody", optional_body()),
        (TAKE, "requestBody/required", json!(false)),
        (TAKE, "responses/403/description", json!("`banished`, `forbidden`")),
    ] {
        assert_eq!(breaks_after(&released, &format!("{base}/{tail}"), value), Breaks::new(), "{tail}");
    }
}

#[test]
fn a_schema_may_be_renamed() {
    let then = released();
    let now: Value = serde_json::from_str(&then.to_string().replace("QuestEvent\"", "QuestNews\"")).unwrap();
    assert!(now["components"]["schemas"]["QuestNews"].is_object());
    assert_eq!(Documents { then: &then, now: &now }.breaks(), Breaks::new());
}
