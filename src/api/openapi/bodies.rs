//! Completes what operations take and give: which bodies are optional, and files.

use serde_json::{Map, Value, json};

/// The one type of file that every client generator knows.
const BYTES: &str = "application/octet-stream";

/// It has no required field, but needs one of several.
const NEVER_EMPTY: &str = "NewGift";

pub fn complete_all(operations: &mut Map<String, Value>, schemas: &Map<String, Value>) {
    for (method, operation) in operations {
        if let Some(Value::Object(body)) = operation.get_mut("requestBody") {
            let json = body.get("content").and_then(|content| content.pointer("/application~1json/schema"));
            let is_optional = method != "patch" && json.is_some_and(|schema| may_be_empty(schema, schemas));
            body.insert("required".into(), (!is_optional).into());
            if let Some(schema) = body.get_mut("content").and_then(|content| content.get_mut(BYTES)?.get_mut("schema"))
            {
                *schema = file();
            }
        }
        if let Some(Value::Object(content)) = operation.pointer_mut("/responses/200/content")
            && content.values().any(|form| form.pointer("/schema/format").is_some_and(|format| format == "binary"))
        {
            content.insert(BYTES.into(), json!({"schema": file()}));
        }
    }
}

fn file() -> Value {
    json!({"type": "string", "format": "binary"})
}

/// The server reads a missing body as `{}`.
fn may_be_empty(schema: &Value, schemas: &Map<String, Value>) -> bool {
    if let Some(name) = schema.get("$ref").and_then(|path| path.as_str()?.rsplit('/').next()) {
        return name != NEVER_EMPTY && schemas.get(name).is_some_and(|named| may_be_empty(named, schemas));
    }
    match schema.get("oneOf").and_then(Value::as_array) {
        Some(choices) => choices.iter().any(|choice| may_be_empty(choice, schemas)),
        None => schema.get("type").is_some_and(|it| it == "object") && schema.get("required").is_none(),
    }
}
