//! A hunter's `external_id` is often their chat account, and is only for readers with `read`.

use serde_json::Value;

/// The top-level fields of an event's data whose external ids are not a hunter's.
const OPEN_TO_ALL: [&str; 6] =
    ["external_id", "quest_external_id", "run_of_external_id", "party_external_id", "item_external_id", "quests"];

/// An event's data, with null for every external id that is not known to be a quest's, a party's or a listing's.
pub fn redact_data(json: &str) -> serde_json::Result<String> {
    without_external_ids(json, &OPEN_TO_ALL)
}

pub fn redact_actor(json: &str) -> serde_json::Result<String> {
    without_external_ids(json, &[])
}

fn without_external_ids(json: &str, spared: &[&str]) -> serde_json::Result<String> {
    if !json.contains("external_id") {
        return Ok(json.to_owned());
    }
    let mut value = serde_json::from_str(json)?;
    conceal(&mut value, spared);
    Ok(value.to_string())
}

fn conceal(value: &mut Value, spared: &[&str]) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| conceal(item, &[])),
        Value::Object(fields) => {
            let is_party = fields.get("kind").is_some_and(|kind| kind == "party");
            for (name, field) in fields.iter_mut().filter(|(name, _)| !spared.contains(&name.as_str())) {
                match field {
                    _ if is_party && name == "external_id" => {}
                    Value::Array(ids) if name.ends_with("external_ids") => ids.fill(Value::Null),
                    _ if name.ends_with("external_id") => *field = Value::Null,
                    _ => conceal(field, &[]),
                }
            }
        }
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn only_the_external_ids_of_quests_and_parties_are_left() {
        let data = |hunter: Value| {
            json!([
                {"external_id": "q", "run_of_external_id": "r", "hunters": [{"id": 1, "external_id": hunter}]},
                {"taken_by": {"kind": "party", "external_id": "p"}, "title": "external_id"},
                {"taken_by": {"kind": "hunter", "external_id": hunter}},
                {"kind": "party", "from_external_id": hunter, "party_external_id": "p"},
                {"member_external_ids": [hunter, null], "quests": [{"external_id": "q"}]},
                {"added_later": {"someones_external_id": hunter}},
            ])
        };
        let whole = data(json!("discord:1"));
        let redacted = data(Value::Null);
        for (whole, redacted) in whole.as_array().unwrap().iter().zip(redacted.as_array().unwrap()) {
            assert_eq!(redact_data(&whole.to_string()).unwrap(), redacted.to_string());
        }
        let actor = |hunter: Value| json!({"external_id": hunter, "via": {"external_id": hunter}}).to_string();
        assert_eq!(redact_actor(&actor(json!("discord:1"))).unwrap(), actor(Value::Null));
    }
}
