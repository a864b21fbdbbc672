//! Parses the ids in a path or a header.

use percent_encoding::percent_decode_str;

use crate::{
    domain::{
        error::Code,
        people::hunter::HunterKey,
        types::{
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
    percent_decode_str(text).decode_utf8_lossy().starts_with(HunterKey::PREFIX)
}

/// An id, or `external:` and a percent-encoded `external_id`.
pub fn parse_hunter(text: &str) -> Result<HunterKey> {
    match percent_decode_str(text).decode_utf8_lossy().strip_prefix(HunterKey::PREFIX) {
        Some(id) => ExternalId::parse(id).map(HunterKey::External).map_err(|fault| {
            Code::HunterNotFound.because(format!("There is no such hunter: an external_id {fault}.")).into()
        }),
        None => parse_id("hunter", text).map(HunterKey::Id),
    }
}
