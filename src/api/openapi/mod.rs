//! The OpenAPI document: what the handlers declare, completed with the conventions that they all share.

mod bodies;
mod events;
mod operation;
mod parameters;
mod schemas;

use std::sync::OnceLock;

use actix_web::{App, web::Bytes};
use anyhow::Context;
use serde_json::{Value, json};
use utoipa::OpenApi;
use utoipa_actix_web::AppExt;

use super::{http::problem::ProblemBody, routes};
use crate::{
    domain::{
        economy::leaderboard::LeaderboardOrder, event::EventSchemas, quest::objective::QuestType,
        types::calendar::Period,
    },
    service::{
        Error, Order,
        quest::{Holding, Timing},
    },
    spreadsheet::{
        former::DeletedRows,
        hunters::{KnownMoney, MatchOn},
        progress::KnownProgress,
    },
};

#[derive(OpenApi)]
#[openapi(components(schemas(
    ProblemBody,
    LeaderboardOrder,
    Period,
    Holding,
    Timing,
    Order,
    QuestType,
    MatchOn,
    KnownMoney,
    KnownProgress,
    DeletedRows
)))]
struct Shared;

const TAGS: [(&str, &str); 20] = [
    ("auth", "Signing in and out."),
    ("quests", "The board, and each step from taking a quest to its reward."),
    ("proposals", "Sessions that players ask for."),
    ("advice", "What a hunter can take, why not, and who could."),
    ("hunters", "The guild's hunters."),
    ("parties", "Hunters who go together."),
    ("invitations", "Links that let people in."),
    ("offers", "What hunters propose to each other."),
    ("guild", "The guild itself, its rules and its leaderboard."),
    ("money", "Purses, the treasury and the ledger."),
    ("heroes", "Each hunter's hero."),
    ("gear", "What hunters own and wear."),
    ("items", "Items, bags, awards, gifts and spendings."),
    ("shop", "Potions, gear, items and bundles, for money and items."),
    ("events", "Everything that happens, as a list or a stream."),
    ("notifications", "What happened to your hunters, and what waits for review."),
    ("webhooks", "Events sent to a Discord channel, or signed to a program."),
    ("discord", "The guild's Discord bot, and signing in from it."),
    ("spreadsheets", "Importing and exporting hunters, quests and items, and exporting the ledger."),
    ("keys", "API keys for bots and game servers."),
];

pub struct Document {
    pub json: Bytes,
    /// Each path's template, with its methods as an `Allow` header lists them.
    paths: Vec<(String, String)>,
}

/// Built when it is first asked for, as most servers never are.
pub struct LazyDocument {
    for_demo: bool,
    built: OnceLock<anyhow::Result<Document>>,
}

impl LazyDocument {
    pub fn new(for_demo: bool) -> Self {
        Self { for_demo, built: OnceLock::new() }
    }

    pub fn get(&self) -> Result<&Document, Error> {
        self.built.get_or_init(|| Document::build(self.for_demo)).as_ref().map_err(Error::internal)
    }
}

impl Document {
    /// For the demo guild, its description walks through a first quest.
    pub fn build(for_demo: bool) -> anyhow::Result<Self> {
        let shared = Shared::openapi().merge_from(EventSchemas::openapi());
        let (_, declared) = App::new().into_utoipa_app().openapi(shared).configure(routes::describe).split_for_parts();
        let mut declared = serde_json::to_value(declared)?;
        let mut take = |pointer| declared.pointer_mut(pointer).and_then(Value::as_object_mut).map(std::mem::take);
        let (mut paths, mut schemas) =
            take("/paths").zip(take("/components/schemas")).context("no paths or schemas")?;

        events::discriminate(&mut schemas);
        schemas::complete(&mut schemas, &mut paths);
        let mut allowed = Vec::new();
        for (path, item) in &mut paths {
            let item = item.as_object_mut().context("a path has no operations")?;
            bodies::complete_all(item, &schemas);
            operation::complete_all(path, item).with_context(|| format!("in the declaration of {path}"))?;
            let name = |method: &String| if method == "get" { "GET, HEAD".into() } else { method.to_uppercase() };
            allowed.push((path.clone(), item.keys().map(name).collect::<Vec<_>>().join(", ")));
        }
        let steps = if for_demo { include_str!("demo_steps.md") } else { include_str!("first_steps.md") };
        let description = include_str!("welcome.md").replace("{steps}", steps.trim());
        let document = json!({
            "openapi": "3.1.0",
            "info": {"title": "Guildhall", "version": env!("CARGO_PKG_VERSION"), "description": description},
            "servers": [{"url": "/"}],
            "tags": TAGS.map(|(name, description)| json!({"name": name, "description": description})),
            "paths": paths,
            "components": {"schemas": schemas, "parameters": parameters::headers(), "securitySchemes": {
                "bearer": {"type": "http", "scheme": "bearer", "description": "An `access_token` from login, or an API key."},
                "operator": {"type": "http", "scheme": "bearer", "description": "GUILDHALL_OPERATOR_KEY; only to found, list and delete guilds."},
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
