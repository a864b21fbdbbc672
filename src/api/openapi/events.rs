//! Makes `Event` a choice among one schema for each type, so that a generated client knows `data` from `type`.

use serde_json::{Map, Value, json};

use super::schemas::reference;
use crate::domain::event::EVENT_TYPES;

const OTHER: &str = "OtherEvent";

pub fn discriminate(schemas: &mut Map<String, Value>) {
    let Some(common) = schemas.get("Event").cloned() else { return };
    let variant = |description: String, r#type: Value, data: Value| {
        let mut event = common.clone();
        for (pointer, value) in
            [("/description", description.into()), ("/properties/type", r#type), ("/properties/data", data)]
        {
            if let Some(place) = event.pointer_mut(pointer) {
                *place = value;
            }
        }
        event
    };

    let mut mapping = Map::new();
    for (name, data) in EVENT_TYPES {
        let r#type = json!({"type": "string", "const": name});
        let event = variant(format!("The event `{name}`."), r#type, json!({"$ref": reference(data)}));
        schemas.insert(schema_name(name), event);
        mapping.insert((*name).to_owned(), reference(&schema_name(name)).into());
    }
    let unknown = json!({"type": "string", "not": {"enum": Vec::from_iter(mapping.keys())}});
    let any_data = json!({"type": "object", "additionalProperties": true});
    schemas.insert(OTHER.into(), variant("An event of a type that was added later.".into(), unknown, any_data));

    // A generated client takes the first that fits, so the catch-all comes last.
    let choices = mapping.values().cloned().chain([reference(OTHER).into()]).map(|path| json!({"$ref": path}));
    let event = json!({
        "description": common.get("description"),
        "oneOf": Vec::from_iter(choices),
        "discriminator": {"propertyName": "type", "mapping": mapping},
    });
    schemas.insert("Event".into(), event);
}

/// `quest.sign_up_left` is `EventQuestSignUpLeft`.
fn schema_name(event_type: &str) -> String {
    let mut name = "Event".to_owned();
    for mut letters in event_type.split(['.', '_']).map(str::chars) {
        name.extend(letters.next().map(|first| first.to_ascii_uppercase()).into_iter().chain(letters));
    }
    name
}
