//! Completes the schemas, and puts them in the forms from which client generators make good types.

use serde_json::{Map, Value, json};

/// The only fields of an answer that may be missing; any other is null when it has no value.
const MAY_BE_LEFT_OUT: [(&str, &str); 23] = [
    ("Quest", "mine"),
    ("AdvancedQuests", "automatic_payouts"),
    ("Settlement", "streak_bonuses"),
    ("Settlement", "automatic_payouts"),
    ("Standing", "total"),
    ("AwardEvent", "streak"),
    ("QuestEvent", "automatic"),
    ("QuestEvent", "closes_at"),
    ("ShopEvent", "item_external_id"),
    ("ShopEvent", "price_items"),
    ("PurchaseEvent", "quantity"),
    ("PurchaseEvent", "received"),
    ("Reason", "available_at"),
    ("Problem", "available_at"),
    ("Standing", "money_coppers"),
    ("Problem", "errors"),
    ("Problem", "error_count"),
    ("Problem", "outline"),
    ("ImportEvent", "quests"),
    ("FieldError", "row"),
    ("FieldError", "kind"),
    ("FieldError", "id"),
    ("FieldError", "name"),
];

pub fn reference(name: &str) -> String {
    format!("#/components/schemas/{name}")
}

pub fn complete(schemas: &mut Map<String, Value>, paths: &mut Map<String, Value>) {
    let mut titled = Map::new();
    for schema in schemas.values_mut().chain(paths.values_mut()) {
        name_inline_schemas(schema, &mut titled);
    }
    schemas.extend(titled);
    for (name, schema) in schemas.iter_mut() {
        require_every_field(name, schema);
        if schema.get("enum").is_some()
            && let Some(Value::String(description)) = schema.get_mut("description")
        {
            description.push_str(" Read in any letter case. New values may appear.");
        }
    }
}

/// Generators invent a name for each inline object and enum. So a schema with a title moves out under that name, and
/// an enum of one value becomes a constant.
fn name_inline_schemas(node: &mut Value, titled: &mut Map<String, Value>) {
    match node {
        Value::Array(items) => items.iter_mut().for_each(|item| name_inline_schemas(item, titled)),
        Value::Object(fields) => {
            let nested = fields.iter_mut().filter(|(key, _)| *key != "example");
            nested.for_each(|(_, field)| name_inline_schemas(field, titled));
            if let Some([only]) = fields.get("enum").and_then(Value::as_array).cloned().as_deref() {
                fields.shift_remove("enum");
                fields.insert("const".into(), only.clone());
            }
            if let Some(name) = fields.get("title").and_then(Value::as_str).map(str::to_owned) {
                fields.shift_remove("title");
                let schema = std::mem::replace(node, json!({"$ref": reference(&name)}));
                titled.insert(name, schema);
            }
        }
        _ => {}
    }
}

/// Of an answer, that is. What a client sends refuses unknown fields, and says itself which are required.
fn require_every_field(name: &str, schema: &mut Value) {
    let Some(schema) =
        schema.as_object_mut().filter(|schema| schema.get("additionalProperties") != Some(&json!(false)))
    else {
        return;
    };
    if let Some(Value::Object(fields)) = schema.get("properties") {
        let required = fields.keys().filter(|field| !MAY_BE_LEFT_OUT.contains(&(name, field))).cloned().collect();
        schema.insert("required".into(), required);
    }
    for parts in schema.iter_mut().filter(|(key, _)| key.ends_with("Of")).filter_map(|(_, parts)| parts.as_array_mut())
    {
        parts.iter_mut().for_each(|part| require_every_field(name, part));
    }
}
