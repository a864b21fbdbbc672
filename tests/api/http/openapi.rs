//! The OpenAPI document: fresh, complete, and with examples that work.

use std::collections::BTreeSet;

use crate::support::receiver::Receiver;
use crate::support::*;
use crate::webhook::allowing_loopback;

const PUBLIC: &[&str] = &[
    "/calendar.ics",
    "/auth/login",
    "/auth/refresh",
    "/auth/invitation",
    "/auth/join",
    "/auth/setup",
    "/auth/discord",
    "/auth/setup/check",
    "/guilds/{slug}/board",
    "/rules",
    "/rulebooks",
    "//healthz",
    "//readyz",
];

pub struct Operation<'a> {
    pub method: String,
    /// As the clients take it: under `/api/v1`, or from `//`.
    pub path: String,
    pub spec: &'a Value,
}

impl Operation<'_> {
    /// `GET /hunters/{}`: its name in the access table.
    pub fn shape(&self) -> String {
        let segments: Vec<_> =
            self.path.split('/').map(|part| if part.starts_with('{') { "{}" } else { part }).collect();
        format!("{} {}", self.method, segments.join("/"))
    }

    pub fn parameters_in(&self, place: &str) -> impl Iterator<Item = &Value> {
        self.spec["parameters"].as_array().into_iter().flatten().filter(move |parameter| parameter["in"] == place)
    }

    /// The path as Swagger UI fills it in.
    fn example_path(&self) -> String {
        self.parameters_in("path").fold(self.path.clone(), |path, parameter| {
            let name = format!("{{{}}}", text(&parameter["name"]));
            path.replace(&name, parameter["example"].to_string().trim_matches('"'))
        })
    }
}

pub fn operations(document: &Value) -> Vec<Operation<'_>> {
    let base = document["servers"][0]["url"].as_str().unwrap_or_default().trim_end_matches('/');
    let mut operations = Vec::new();
    for (path, item) in document["paths"].as_object().unwrap() {
        let full = format!("{base}{path}");
        let path = full.strip_prefix("/api/v1").map_or_else(|| format!("/{full}"), str::to_owned);
        for (method, spec) in item.as_object().unwrap().iter().filter(|(_, spec)| spec.get("responses").is_some()) {
            operations.push(Operation { method: method.to_uppercase(), path: path.clone(), spec });
        }
    }
    operations
}

pub fn schema_text(document: &Value) -> String {
    document["components"]["schemas"].to_string()
}

fn generated() -> Value {
    serde_json::from_str(&run(guildhall().arg("openapi"), "").expect_ok()).unwrap()
}

fn resolved<'a>(document: &'a Value, node: &'a Value) -> &'a Value {
    let Some(reference) = node["$ref"].as_str() else { return node };
    document.pointer(&reference[1..]).unwrap_or_else(|| panic!("{reference} leads nowhere"))
}

#[test]
fn the_committed_document_is_the_one_generated_and_served() {
    let committed = std::fs::read(concat!(env!("CARGO_MANIFEST_DIR"), "/openapi/openapi.json")).unwrap();
    let committed: Value = serde_json::from_slice(&committed).unwrap();
    let visitor = TestGuild::new();

    assert!(committed == generated(), "stale: run `cargo run -- openapi > openapi/openapi.json`");
    assert!(committed == visitor.anonymous().read("//openapi.json"));
    let page = visitor.anonymous().get("//docs/");
    assert!(page.is_ok() && page.text().contains("swagger-ui"), "{page:?}");
}

#[test]
fn every_operation_has_an_id_a_summary_its_security_and_its_errors() {
    let document = generated();
    let (mut ids, mut lacking) = (BTreeSet::new(), Vec::new());

    for operation in operations(&document) {
        let spec = operation.spec;
        let mut need = |what: &str, has: bool| lacking.extend((!has).then(|| format!("{}: {what}", operation.shape())));
        let problem = |status: &str| {
            resolved(&document, &spec["responses"][status])["content"]["application/problem+json"].is_object()
        };
        let security = spec.get("security").unwrap_or(&document["security"]);
        let guarded = security.as_array().is_some_and(|options| options.iter().any(|option| *option != json!({})));
        let public = PUBLIC.contains(&&*operation.path);

        need("an id of its own", spec["operationId"].as_str().is_some_and(|id| ids.insert(id)));
        need("a summary", spec["summary"].as_str().is_some_and(|summary| !summary.is_empty()));
        need("its security", guarded != public);
        need("401", !guarded || problem("401"));
        need("404", !operation.path.contains('{') || problem("404"));
        for status in ["413", "415", "422"] {
            need(status, spec["requestBody"].is_null() || problem(status));
        }
        need("503", !guarded || operation.path == "//metrics" || problem("503"));
    }
    assert!(lacking.is_empty(), "{lacking:#?}");
}

#[test]
fn every_reference_leads_somewhere() {
    let document = generated();
    let mut nodes = vec![&document];

    while let Some(node) = nodes.pop() {
        assert!(node.get("$ref").is_none() || resolved(&document, node).is_object(), "{node}");
        nodes.extend(node.as_array().into_iter().flatten());
        nodes.extend(node.as_object().into_iter().flat_map(|fields| fields.values()));
    }
}

#[test]
fn every_example_body_works_on_the_demo_guild() {
    let database = Database::migrated();
    let settings = allowing_loopback().with_discord().args(&["--demo"]).without_env("GUILDHALL_MASTER_PASSWORD");
    let server = Server::start(settings.database(&database.url()));
    let visitor = server.anonymous();
    let [master, aria] = ["guildmaster", "aria"].map(|user| visitor.login(user, "open-the-guildhall").expect_ok());
    let document = visitor.read("//openapi.json");
    let guild = Guild { master: visitor.signed_in(&master) };

    // A deletion would take away what later examples need.
    for operation in operations(&document).into_iter().filter(|operation| operation.method != "DELETE") {
        let Some(content) = operation.spec["requestBody"]["content"].get("application/json") else { continue };
        let mut example = content["example"].clone();
        assert!(example.is_object(), "{} has no example", operation.shape());
        // No document can hold one that works.
        if let Some(token) = example.get_mut("refresh_token") {
            token.clone_from(&aria["refresh_token"]);
        }
        if let Some(code) = example.get_mut("code") {
            code.clone_from(&guild.create("/invitations", json!({})).json["code"]);
        }
        if let Some(command) = operation.path.strip_prefix("/auth/discord") {
            guild.connect_discord();
            let code = if command.is_empty() {
                guild.slash(1, "join", json!([{"name": "name", "type": 3, "value": "Newcomer"}]));
                guild.discord_code(1, "login")
            } else {
                guild.discord_code(2, "link")
            };
            example["code"] = code.into();
        }
        if let Some(url) = example.get_mut("url") {
            *url = Receiver::accepting().url.into();
        }
        if operation.path == "/offers" {
            guild.allow_player_parties();
        }
        if operation.path.ends_with("/gifts") {
            guild.allow_gifts();
        }
        let mut path = operation.example_path();
        if operation.path.ends_with("/characters") || operation.path == "/proposals" {
            guild.allow_characters();
        }
        if operation.path == "/hunters/{id}/reject" {
            guild.allow_characters();
            path = visitor.signed_in(&aria).own_character("Pip").at("reject");
        }
        if operation.path.starts_with("/auth/setup") {
            // Its input is valid, or the answer would be 422.
            visitor.post(&path, example).expect_problem(409, "already_set_up");
            continue;
        }
        let client = match operation.path.rsplit('/').next().unwrap() {
            "guilds" => visitor.with_token(OPERATOR_KEY),
            "take" | "claim" | "submit" | "buy" | "password" | "offers" | "gifts" | "spendings" => {
                visitor.signed_in(&aria)
            }
            "characters" | "proposals" | "discord-link" => visitor.signed_in(&aria),
            _ => guild.master.clone(),
        };
        client.request(&operation.method, &path).json(&example).send().expect_ok();
    }
}

#[test]
fn the_eight_gear_types_are_described_under_their_exact_names() {
    let document = generated();

    for part in ["Character", "Head", "UpperBody", "Torso", "Arm", "LowerBody", "Leg", "Foot"] {
        assert!(document["components"]["schemas"][format!("{part}Gear")]["description"].is_string(), "{part}Gear");
    }
}

#[test]
fn an_events_type_chooses_its_schema() {
    let document = generated();
    let event = &document["components"]["schemas"]["Event"];
    let mapping = event["discriminator"]["mapping"].as_object().unwrap();

    assert_eq!(event["oneOf"].as_array().unwrap().len(), mapping.len() + 1, "each type, and one for later types");
    for (name, path) in mapping {
        assert_eq!(resolved(&document, &json!({"$ref": path}))["properties"]["type"]["const"], *name);
    }
    let completed = resolved(&document, &json!({"$ref": mapping["quest.completed"]})).clone();
    assert_eq!(completed["properties"]["data"]["$ref"], "#/components/schemas/CompletionEvent");
}

#[test]
fn a_body_that_can_be_left_out_is_optional() {
    let document = generated();

    for (tail, is_required) in [
        ("quests/{id}/submit", false),
        ("shop/items/{id}/buy", false),
        ("invitations", false),
        ("quests/{id}/take", true),
        ("hunters/{id}/gifts", true),
    ] {
        assert_eq!(
            document["paths"][format!("/api/v1/{tail}")]["post"]["requestBody"]["required"],
            is_required,
            "{tail}"
        );
    }
}
