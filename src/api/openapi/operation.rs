//! Completes an operation from what its handler declares: who may call it, its success, and its own error codes.
//!
//! A handler names its callers as `security(("review" = []))`: a permission, one after `own_or_` or `host_or_`, or a kind of caller.
//! The scope `"secret"` says that its response is never stored for a retry. It names its errors as `(status = 409, description = "one_code another_code")`.

use std::collections::BTreeMap;

use anyhow::{Context, bail};
use serde_json::{Map, Value, json};

use super::{parameters, schemas::reference};
use crate::{
    api::http::problem::{MEDIA_TYPE, status_of},
    domain::{auth::permission::Permission, error::Code, types::value::Word},
};

struct Access {
    sentence: String,
    /// Any one of them allows it.
    permissions: Vec<Permission>,
    scheme: Option<&'static str>,
    /// Whether `Act-As-Hunter` is read.
    may_act: bool,
    stores_responses: bool,
}

fn access(operation: &Map<String, Value>) -> anyhow::Result<Access> {
    let declared = operation.get("security").and_then(|security| security.get(0)?.as_object()?.iter().next());
    let (who, scopes) = declared.context("an operation does not say who may call it")?;
    let (others, permissions) = match (who.as_str(), who.strip_prefix("own_or_")) {
        ("holder", _) => (", or a hunter who holds the quest", vec![Permission::Quests, Permission::Review]),
        ("host_or_review", _) => (", or the session's host", vec![Permission::Review]),
        ("host_or_quests_or_review", _) => (", or the session's host", vec![Permission::Quests, Permission::Review]),
        ("quests_or_review", _) => ("", vec![Permission::Quests, Permission::Review]),
        ("review_or_roster", _) => ("", vec![Permission::Review, Permission::Roster]),
        ("member", _) => (", or a member of the party", vec![Permission::Read]),
        (_, Some(permission)) => {
            (", or the hunter whom it concerns", Vec::from_iter(Permission::parse(permission).ok()))
        }
        (permission, None) => ("", Vec::from_iter(Permission::parse(permission).ok())),
    };
    let names: Vec<_> = permissions.iter().map(|permission| format!("`{permission}`")).collect();
    let by_permission = format!("the Guild Master, anyone with the permission {}{others}", names.join(" or "));
    let (sentence, scheme, may_act) = match who.as_str() {
        "anonymous" => ("anyone; no token is needed", None, false),
        "operator" => ("the server's operator", Some("operator"), false),
        "signed_in_user" => ("anyone signed in, but not an API key", Some("bearer"), false),
        "guild_master_in_person" => ("the Guild Master, but not an API key", Some("bearer"), false),
        "caller" => ("anyone signed in", Some("bearer"), true),
        "player" => ("a hunter, or someone acting as one", Some("bearer"), true),
        _ if !permissions.is_empty() => (by_permission.as_str(), Some("bearer"), true),
        other => bail!("{other} is no kind of caller"),
    };
    let stores_responses = may_act && *scopes == json!([]);
    Ok(Access { sentence: sentence.into(), permissions, scheme, may_act, stores_responses })
}

pub fn complete_all(path: &str, operations: &mut Map<String, Value>) -> anyhow::Result<()> {
    for (method, operation) in operations {
        complete(path, method, operation.as_object_mut().context("an operation is no object")?)?;
    }
    Ok(())
}

fn complete(path: &str, method: &str, operation: &mut Map<String, Value>) -> anyhow::Result<()> {
    let access = access(operation)?;
    let retryable = method == "post" && access.stores_responses;
    let own = operation.get("description").and_then(Value::as_str).unwrap_or_default();
    let description = format!("{own}\n\n**Who:** {}.", access.sentence);
    operation.insert("description".into(), description.trim().into());
    operation.insert("security".into(), access.scheme.map(|scheme| json!({scheme: []})).into_iter().collect());

    operation.insert("x-permissions".into(), json!(access.permissions));
    let mut all = parameters::of_path(path);
    let declared = operation.get("parameters").and_then(Value::as_array).into_iter().flatten();
    all.extend(declared.filter(|parameter| parameter.get("in") != Some(&json!("path"))).cloned());
    let declares = |pointer| operation.get("responses").and_then(|responses| responses.pointer(pointer)).is_some();
    let (has_etag, is_conditional) = (declares("/200/headers/ETag"), declares("/412"));
    let is_cacheable = has_etag && method == "get";
    let headers = [
        ("ActAsHunter", access.may_act),
        ("IdempotencyKey", retryable),
        ("IfMatch", is_conditional),
        ("IfNoneMatch", is_cacheable),
    ];
    let used = headers.into_iter().filter(|(_, used)| *used);
    all.extend(used.map(|(name, _)| json!({"$ref": format!("#/components/parameters/{name}")})));
    operation.insert("parameters".into(), all.into());

    let signed_in = access.scheme == Some("bearer");
    let shared: [(bool, &[Code]); 7] = [
        (access.scheme.is_some(), &[Code::Unauthorized]),
        (signed_in, &[Code::Forbidden, Code::RateLimited]),
        (path.contains('{') || access.may_act, &[Code::NotFound]),
        (access.may_act, &[Code::HunterNotFound, Code::Suspended]),
        (
            !matches!(method, "get" | "delete") || operation.contains_key("requestBody"),
            &[Code::MalformedJson, Code::RequestTimeout, Code::PayloadTooLarge, Code::UnsupportedMediaType],
        ),
        (true, &[Code::ValidationFailed, Code::Unavailable]),
        (retryable, &[Code::IdempotencyKeyInUse, Code::IdempotencyKeyReused]),
    ];
    let mut codes: BTreeMap<u16, Vec<&str>> = BTreeMap::new();
    let mut responses = Map::new();
    for (status, response) in operation.get("responses").and_then(Value::as_object).context("no responses")? {
        if status.starts_with('2') {
            responses.insert(status.clone(), success(status, response.clone(), has_etag, retryable));
            continue;
        }
        for code in response.get("description").and_then(Value::as_str).unwrap_or_default().split_whitespace() {
            let code: Code = code.parse().ok().with_context(|| format!("{code} is no error code"))?;
            codes.entry(status.parse()?).or_default().push(code.into());
        }
    }
    for &code in shared.into_iter().filter(|(applies, _)| *applies).flat_map(|(_, codes)| codes) {
        let listed = codes.entry(status_of(code).as_u16()).or_default();
        listed.extend(Some(<&str>::from(code)).filter(|code| !listed.contains(code)));
    }
    responses.extend(is_cacheable.then(|| ("304".into(), json!({"description": "It has not changed."}))));
    responses.extend(codes.into_iter().map(|(status, codes)| (status.to_string(), failure(status, &codes))));
    operation.insert("responses".into(), responses.into());
    Ok(())
}

fn header(description: &str) -> Value {
    json!({"description": description, "schema": {"type": "string"}})
}

fn success(status: &str, mut response: Value, has_etag: bool, retryable: bool) -> Value {
    let headers = [
        (status == "201", "Location", "Where GET serves the new resource."),
        (status == "200" && has_etag, "ETag", "Send it as If-Match to change only this version."),
        (retryable, "Idempotency-Replayed", "`true` when this is the kept answer of an earlier request."),
    ];
    let headers: Map<_, _> =
        headers.iter().filter(|(sent, ..)| *sent).map(|(_, name, about)| (name.to_string(), header(about))).collect();
    if let Some(response) = response.as_object_mut() {
        if response.get("description").is_none_or(|description| description == "") {
            response.insert("description".into(), if status == "201" { "Created." } else { "Done." }.into());
        }
        response.extend((!headers.is_empty()).then(|| ("headers".into(), headers.into())));
    }
    response
}

fn failure(status: u16, codes: &[&str]) -> Value {
    let mut response = Map::new();
    response.insert("description".into(), format!("`{}`", codes.join("`, `")).into());
    if matches!(status, 429 | 503) {
        response.insert("headers".into(), json!({"Retry-After": header("Seconds to wait.")}));
    }
    response.insert("content".into(), json!({MEDIA_TYPE: {"schema": {"$ref": reference("Problem")}}}));
    response.into()
}
