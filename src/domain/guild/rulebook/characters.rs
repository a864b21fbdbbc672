//! What a rulebook says of players' characters.

use serde::{Deserialize, Serialize};

use crate::domain::types::{
    normalize::normalize_case,
    text::{FieldText, Text},
    value::word_enum,
};

pub const MAX_PROFILE_FIELDS: usize = 12;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct CharacterRules {
    pub max_active: i64,
    pub needs_approval: bool,
    pub fields: Vec<ProfileField>,
}

word_enum! {
    /// What a field of a profile holds.
    FieldKind { Text = "text", Link = "link", Choice = "choice" }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct ProfileField {
    pub key: String,
    pub label: String,
    pub kind: FieldKind,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub choices: Option<Vec<String>>,
}

impl ProfileField {
    /// The value as it is stored: a choice in the rulebook's own spelling.
    pub fn parse(&self, raw: &str) -> Result<String, String> {
        let text = String::from(FieldText::parse(raw)?);
        match self.kind {
            FieldKind::Text => Ok(text),
            FieldKind::Link if is_web_link(&text) => Ok(text),
            FieldKind::Link => Err("must be a web address that starts with https:// or http://".into()),
            FieldKind::Choice => {
                let choices = self.choices.as_deref().unwrap_or_default();
                let found = choices.iter().find(|choice| normalize_case(choice) == normalize_case(&text));
                found.cloned().ok_or_else(|| format!("must be one of {}", choices.join(", ")))
            }
        }
    }

    /// A value may date from when the field was of another kind, and clients must be able to trust a link.
    pub fn shows(&self, value: &str) -> bool {
        self.kind != FieldKind::Link || is_web_link(value)
    }
}

/// A user name before the host is refused, since it makes a link seem to lead elsewhere.
fn is_web_link(text: &str) -> bool {
    let has_scheme = text
        .split_once("://")
        .is_some_and(|(scheme, _)| ["http", "https"].iter().any(|allowed| scheme.eq_ignore_ascii_case(allowed)));
    has_scheme
        && !text.contains(char::is_whitespace)
        && url::Url::parse(text).is_ok_and(|url| url.username().is_empty() && url.password().is_none())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_link_is_a_plain_web_address() {
        for link in ["https://example.org/sheets/1?a=b#c", "HTTP://example.org", "https://例え.jp/道"] {
            assert!(is_web_link(link), "{link}");
        }
        for text in [
            "javascript:alert(1)",
            "javascript://example.org/%0aalert(1)",
            "data:text/html,http://a",
            "ftp://example.org",
            "//example.org",
            "example.org",
            "https:example.org",
            "https://",
            "https://example.org/a b",
            "https://example.org@example.net",
        ] {
            assert!(!is_web_link(text), "{text}");
        }
    }
}
