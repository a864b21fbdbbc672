//! Parses the ids in a path or a header.

use actix_web::HttpRequest;
use percent_encoding::percent_decode_str;

use crate::{
    api::{BASE, input::References},
    domain::{
        error::{Code, FieldError},
        people::hunter::HunterKey,
        types::{
            reference::{Kind, PREFIX, Reference},
            text::{ExternalId, Text},
            value::MAX_SAFE_INTEGER,
        },
    },
    service::Result,
};

/// A malformed id is answered with 404, like any other id that names nothing.
pub fn parse_id<Id: From<i64>>(kind: &str, text: &str) -> Result<Id> {
    let id = text.parse().ok().filter(|id| (1..=MAX_SAFE_INTEGER).contains(id) && !text.starts_with('+'));
    id.map(Id::from).ok_or_else(|| {
        Code::NotFound.because(format!("There is no such {kind}: an id is a whole number above 0.")).into()
    })
}

pub fn is_external(text: &str) -> bool {
    percent_decode_str(text).decode_utf8_lossy().starts_with(PREFIX)
}

/// `None` unless it is `external:` and a percent-encoded `external_id`.
fn parse_external(kind: Kind, text: &str) -> Option<Result<ExternalId>> {
    let id = ExternalId::parse(percent_decode_str(text).decode_utf8_lossy().strip_prefix(PREFIX)?);
    let no_such = |fault| format!("There is no such {}: an external_id {fault}.", kind.noun());
    Some(id.map_err(|fault| kind.not_found().because(no_such(fault)).into()))
}

pub fn parse_hunter(text: &str) -> Result<HunterKey> {
    match parse_external(Kind::Hunter, text) {
        Some(id) => id.map(HunterKey::External),
        None => parse_id("hunter", text).map(HunterKey::Id),
    }
}

/// What a segment of a route names, if that can have an external id.
pub fn kind_at(route: &str, segment: &str) -> Option<Kind> {
    match (route.strip_prefix(BASE)?.split("/{").next()?, segment) {
        (_, "hunter_id") | ("/hunters", "id") => Some(Kind::Hunter),
        ("/parties", "id") => Some(Kind::Party),
        ("/quests", "id") => Some(Kind::Quest),
        ("/items", "id") => Some(Kind::Item),
        ("/shop/items", "id") => Some(Kind::Listing),
        _ => None,
    }
}

/// The id in a segment of the path. An external one is known only within `references::resolving`, and after it.
pub fn id_at<Id: From<i64>>(request: &HttpRequest, segment: &str, noun: &str) -> Result<Id> {
    let text = request.match_info().query(segment);
    let kind = is_external(text).then(|| kind_at(&request.match_pattern()?, segment)).flatten();
    let Some((kind, id)) = kind.and_then(|kind| Some((kind, parse_external(kind, text)?))) else {
        return parse_id(noun, text);
    };
    let reference = Reference { kind, id: id? };
    let found = References::of(request).id_of(&reference).map_err(|fault| FieldError::new(segment, fault))?;
    Ok(found.ok_or_else(|| reference.not_found())?.into())
}

/// Reads every external id of the path, also after one has failed, so that one lookup finds them all.
pub fn check_external_ids(request: &HttpRequest) -> Result<()> {
    let external = request.match_info().iter().filter(|(name, text)| name.ends_with("id") && is_external(text));
    Vec::from_iter(external.map(|(name, _)| id_at::<i64>(request, name, "thing").map(drop))).into_iter().collect()
}
