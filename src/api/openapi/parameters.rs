//! Path and header parameters. Their examples exist in the demo guild.

use serde_json::{Value, json};

use super::schemas::reference;
use crate::{api::http::path::kind_at, domain::types::value::MAX_SAFE_INTEGER};

const DEMO_HUNTER: i64 = 2;
const DEMO_QUEST_UNDER_REVIEW: i64 = 17;
const DEMO_QUEST_FOR_A_PARTY: i64 = 9;
const DEMO_QUEST_HELD: i64 = 18;
const DEMO_DAILY: i64 = 25;
const DEMO_SESSION: i64 = 29;
const DEMO_QUEST_COMPLETED: i64 = 24;
const DEMO_SESSION_TO_SEAT: i64 = 30;
const DEMO_HUNTER_SIGNED_UP: i64 = 3;

fn id() -> Value {
    json!({"type": "integer", "format": "int64", "minimum": 1, "maximum": MAX_SAFE_INTEGER})
}

fn external() -> Value {
    json!({"type": "string", "pattern": "^external:.+"})
}

pub fn of_path(path: &str) -> Vec<Value> {
    let named = |name| json!({"$ref": reference(name)});
    let parameter = |(before, name): (&str, &str)| {
        let name = name.strip_prefix('{')?.strip_suffix('}')?;
        let (description, schema, example) = match before {
            "hunters" | "sign-ups" => {
                let me = json!({"type": "string", "const": "me"});
                let about = "The hunter's id, or `external:` and their `external_id`. A hunter may write `me`.";
                (
                    about,
                    json!({"oneOf": [id(), me, external()]}),
                    json!(if before == "hunters" { DEMO_HUNTER } else { DEMO_HUNTER_SIGNED_UP }),
                )
            }
            "guilds" => {
                // Trying a deletion takes the guild that the example of founding makes, and not the demo.
                let example = if path.ends_with("{slug}") { "north-watch" } else { "demo" };
                ("The guild's slug.", json!({"type": "string"}), json!(example))
            }
            "quests" => {
                let example = match path.rsplit('/').next() {
                    Some("approve" | "reject") => DEMO_QUEST_UNDER_REVIEW,
                    Some("party-suggestions") => DEMO_QUEST_FOR_A_PARTY,
                    Some("claim") => DEMO_DAILY,
                    Some("settle") => DEMO_QUEST_HELD,
                    Some("settlement" | "amend") => DEMO_QUEST_COMPLETED,
                    Some("start" | "sign-ups" | "{hunter_id}") => DEMO_SESSION,
                    Some("seat" | "copies" | "cancel" | "calendar.ics") => DEMO_SESSION_TO_SEAT,
                    _ => 1,
                };
                ("Its id.", id(), json!(example))
            }
            "loadout" => ("The slot.", named("Slot"), json!("head")),
            "recommendations" => ("Which list.", named("Mode"), json!("solo")),
            "gear" => ("The piece's id.", id(), json!(1)),
            _ => ("Its id.", id(), json!(1)),
        };
        let (description, schema) = match kind_at(path, name).filter(|_| schema == id()) {
            Some(kind) => {
                let about = format!("The {}'s id, or `external:` and its `external_id`.", kind.noun());
                (about, json!({"oneOf": [id(), external()]}))
            }
            None => (description.to_owned(), schema),
        };
        Some(
            json!({"name": name, "in": "path", "required": true, "description": description, "schema": schema, "example": example}),
        )
    };
    path.split('/').zip(path.split('/').skip(1)).filter_map(parameter).collect()
}

pub fn headers() -> Value {
    let header =
        |name, description, schema| json!({"name": name, "in": "header", "description": description, "schema": schema});
    json!({
        "ActAsHunter": header("Act-As-Hunter", "Handle this as that hunter's own request: an id, or `external:` and a percent-encoded `external_id`. It needs `act`, unless they are your own character.", json!({"oneOf": [id(), external()]})),
        "IdempotencyKey": header(
            "Idempotency-Key",
            "Makes a retry safe: for 24 hours the same request under this key gets the first success's answer.",
            json!({"type": "string", "minLength": 1, "maxLength": 255}),
        ),
        "IfNoneMatch": header("If-None-Match", "An ETag from before. If the resource is unchanged, 304.", json!({"type": "string"})),
        "IfMatch": header("If-Match", "An ETag from GET. If the resource has changed since, nothing is done.", json!({"type": "string"})),
    })
}
