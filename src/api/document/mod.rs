//! The OpenAPI document: what the handlers declare, completed with the conventions that they all share.

mod operation;
mod parameters;

use actix_web::{App, web::Bytes};
use anyhow::Context;
use serde_json::{Map, Value, json};
use utoipa::OpenApi;
use utoipa_actix_web::AppExt;

use super::{http::problem::ProblemBody, routes};
use crate::{
    rules::{
        event::{EVENT_TYPES, EventSchemas},
        hunter::LeaderboardOrder,
        objective::QuestType,
    },
    service::{event::Order, quest::Holding},
};

#[derive(OpenApi)]
#[openapi(components(schemas(ProblemBody, LeaderboardOrder, Holding, Order, QuestType)))]
struct Shared;

const TAGS: [(&str, &str); 13] = [
    ("auth", "Signing in and out."),
    ("quests", "The board, and each step from taking a quest to its reward."),
    ("advice", "What a hunter can take, why not, and who could."),
    ("hunters", "The guild's hunters."),
    ("parties", "Hunters who go together."),
    ("guild", "The guild itself, its rules and its leaderboard."),
    ("money", "Purses, the treasury and the ledger."),
    ("heroes", "Each hunter's hero."),
    ("gear", "What hunters own and wear."),
    ("shop", "Potions and gear for coppers."),
    ("events", "Everything that happens, as a list or a stream."),
    ("spreadsheets", "Import and export as CSV."),
    ("keys", "API keys for bots and game servers."),
];

/// The only fields of an answer that may be missing; any other is null when it has no value.
const MAY_BE_LEFT_OUT: [(&str, &str); 2] = [("Problem", "errors"), ("FieldError", "row")];

pub struct Document {
    pub json: Bytes,
    /// Each path's template, with its methods as an `Allow` header lists them.
    paths: Vec<(String, String)>,
}

impl Document {
    pub fn build() -> anyhow::Result<Self> {
        let shared = Shared::openapi().merge_from(EventSchemas::openapi());
        let (_, declared) = App::new().into_utoipa_app().openapi(shared).configure(routes::all).split_for_parts();
        let mut declared = serde_json::to_value(declared)?;
        let mut take = |pointer| declared.pointer_mut(pointer).and_then(Value::as_object_mut).map(std::mem::take);
        let (mut paths, mut schemas) =
            take("/paths").zip(take("/components/schemas")).context("no paths or schemas")?;

        complete_schemas(&mut schemas);
        let mut allowed = Vec::new();
        for (path, item) in &mut paths {
            let item = item.as_object_mut().context("a path has no operations")?;
            operation::complete_all(path, item).with_context(|| format!("in the declaration of {path}"))?;
            allowed
                .push((path.clone(), item.keys().map(|method| method.to_uppercase()).collect::<Vec<_>>().join(", ")));
        }
        let document = json!({
            "openapi": "3.1.0",
            "info": {"title": "Guildhall", "version": env!("CARGO_PKG_VERSION"), "description": include_str!("welcome.md")},
            "servers": [{"url": "/"}],
            "tags": TAGS.map(|(name, description)| json!({"name": name, "description": description})),
            "paths": paths,
            "components": {"schemas": schemas, "parameters": parameters::headers(), "securitySchemes": {
                "bearer": {"type": "http", "scheme": "bearer", "description": "An `access_token` from login, or an API key."},
                "operator": {"type": "http", "scheme": "bearer", "description": "GUILDHALL_OPERATOR_KEY; only to found guilds."},
            }},
        });
        Ok(Self { json: format!("{document:#}\n").into(), paths: allowed })
    }

    pub fn methods_at(&self, path: &str) -> Option<&str> {
        let fits = |(wanted, given): (&str, &str)| wanted == given || (wanted.starts_with('{') && !given.is_empty());
        let matches = |template: &str| {
            template.split('/').count() == path.split('/').count() && template.split('/').zip(path.split('/')).all(fits)
        };
        self.paths.iter().find(|(template, _)| matches(template)).map(|(_, methods)| methods.as_str())
    }
}

fn complete_schemas(schemas: &mut Map<String, Value>) {
    for (name, schema) in schemas.iter_mut() {
        require_every_field(name, schema);
        if schema.get("enum").is_some()
            && let Some(Value::String(description)) = schema.get_mut("description")
        {
            description.push_str(" Read in any letter case. New values may appear.");
        }
    }
    let reference = |name| format!("#/components/schemas/{name}");
    if let Some(Value::Object(event)) = schemas.get_mut("Event").and_then(|event| event.get_mut("properties")) {
        let mut kinds: Vec<_> = EVENT_TYPES.iter().map(|(_, data)| json!({"$ref": reference(data)})).collect();
        kinds.dedup();
        kinds.push(json!({"type": "object", "title": "OtherEvent", "description": "The data of a type added later."}));
        let by_type: Map<_, _> =
            EVENT_TYPES.iter().map(|(name, data)| (name.to_string(), reference(data).into())).collect();
        let names: Vec<_> = EVENT_TYPES.iter().map(|(name, _)| format!("`{name}`")).collect();
        let description = format!("One of {}. New types may appear.", names.join(", "));
        event.insert("type".into(), json!({"type": "string", "description": description, "examples": ["quest.taken"]}));
        let description = "Its schema follows from `type`.";
        event.insert("data".into(), json!({"description": description, "anyOf": kinds, "x-schema-by-type": by_type}));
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
