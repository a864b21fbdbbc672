//! Users' text, parsed into types that are always trimmed, normalised and within their limits. A clone shares
//! its text.

use std::{fmt, sync::Arc};

use serde::{Deserialize, Serialize, Serializer};
use serde_json::{Map, Value, value::RawValue};
use unicode_normalization::UnicodeNormalization;

use super::normalize::shows_nothing;

pub trait Text: Sized {
    const MIN_CHARS: usize;
    const MAX_CHARS: usize;

    fn parse(raw: &str) -> Result<Self, String>;
}

macro_rules! text_types {
    ($($(#[$doc:meta])* $name:ident, $min:literal..=$max:literal, $clean:path;)*) => {$(
        $(#[$doc])*
        #[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
        pub struct $name(Arc<str>);

        impl Text for $name {
            const MIN_CHARS: usize = $min;
            const MAX_CHARS: usize = $max;

            fn parse(raw: &str) -> Result<Self, String> {
                check_length::<Self>($clean(raw)?).map(|text| Self(text.into()))
            }
        }

        impl $name {
            /// Wraps text that was parsed before it was stored.
            pub fn stored(text: &str) -> Self {
                Self(text.into())
            }

            pub fn as_str(&self) -> &str {
                &self.0
            }
        }

        impl From<$name> for String {
            fn from(text: $name) -> Self {
                text.as_str().to_owned()
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(&self.0)
            }
        }
    )*};
}

text_types! {
    /// A name or a title.
    Name, 1..=120, shown;
    /// An address, a channel or a link.
    Location, 1..=300, shown;
    /// The value of a field of a profile.
    FieldText, 1..=300, shown;
    Username, 1..=64, one_word;
    Gender, 1..=40, shown;
    Slug, 1..=40, slug;
    ExternalId, 1..=120, one_line;
    TaskKey, 1..=64, one_line;
    /// A description, result, reason or note.
    LongText, 0..=4000, many_lines;
}

/// Normalised but not trimmed. It has no `Debug` or `Display`, so it cannot reach a log.
#[derive(Clone)]
pub struct Password(String);

impl Text for Password {
    const MIN_CHARS: usize = 12;
    const MAX_CHARS: usize = 128;

    fn parse(raw: &str) -> Result<Self, String> {
        check_length::<Self>(without_controls(raw, &[])?).map(Self)
    }
}

impl Password {
    /// A password typed to sign in. It is not validated: an invalid one simply fails to match.
    pub fn attempt(raw: &str) -> Self {
        Self(raw.nfc().collect())
    }

    pub fn as_bytes(&self) -> &[u8] {
        self.0.as_bytes()
    }
}

pub fn one_line(raw: &str) -> Result<String, String> {
    without_controls(raw.trim(), &[])
}

fn shown(raw: &str) -> Result<String, String> {
    let text = one_line(raw)?;
    if text.contains(['\u{2028}', '\u{2029}']) {
        return Err("must stay on one line".into());
    }
    if !text.is_empty() && shows_nothing(&text) {
        return Err("must show something, and has only invisible characters".into());
    }
    Ok(text)
}

fn many_lines(raw: &str) -> Result<String, String> {
    without_controls(&raw.trim().replace("\r\n", "\n").replace('\r', "\n"), &['\n', '\t'])
}

fn one_word(raw: &str) -> Result<String, String> {
    let text = one_line(raw)?;
    // Zero-width spaces and changes of direction would let one username pass for another.
    let disguises =
        |c| matches!(c, '\u{200b}' | '\u{2060}' | '\u{feff}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    if let Some(hidden) = text.chars().find(|c| disguises(*c)) {
        return Err(format!("must not contain the invisible character U+{:04X}", u32::from(hidden)));
    }
    if text.contains(char::is_whitespace) { Err("must not contain spaces".into()) } else { shown(&text) }
}

fn slug(raw: &str) -> Result<String, String> {
    let text = raw.trim();
    let allowed = text.chars().all(|c| matches!(c, 'a'..='z' | '0'..='9' | '-'));
    if allowed { Ok(text.into()) } else { Err("must contain only a-z, 0-9 and -".into()) }
}

fn without_controls(text: &str, allowed: &[char]) -> Result<String, String> {
    match text.chars().find(|c| c.is_control() && !allowed.contains(c)) {
        Some(control) => Err(format!("must not contain the control character U+{:04X}", u32::from(control))),
        None if text.is_ascii() => Ok(text.into()),
        None => Ok(text.nfc().collect()),
    }
}

fn check_length<T: Text>(text: String) -> Result<String, String> {
    match text.chars().count() {
        0 if T::MIN_CHARS == 1 => Err("must not be empty".into()),
        chars if chars < T::MIN_CHARS => Err(format!("must have at least {} characters", T::MIN_CHARS)),
        chars if chars > T::MAX_CHARS => Err(format!("must have at most {} characters", T::MAX_CHARS)),
        _ => Ok(text),
    }
}

/// A client's own JSON object, kept as compact text.
#[derive(Debug, Clone, PartialEq, Eq, Default)]
pub struct Metadata(Option<String>);

impl Metadata {
    pub const MAX_BYTES: usize = 4096;

    pub fn parse(object: &Map<String, Value>) -> Result<Self, String> {
        if object_holds_nul(object) {
            return Err("must not contain NUL".into());
        }
        let json = serde_json::to_string(object).map_err(|error| error.to_string())?;
        if json.len() > Self::MAX_BYTES {
            return Err(format!("must be at most {} bytes as JSON; it is {}", Self::MAX_BYTES, json.len()));
        }
        Ok(Self((!object.is_empty()).then_some(json)))
    }

    pub fn stored(json: Option<String>) -> Self {
        Self(json)
    }

    /// `None` for the empty object.
    pub fn as_json(&self) -> Option<&str> {
        self.0.as_deref()
    }
}

impl Serialize for Metadata {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.0 {
            None => Map::new().serialize(serializer),
            Some(json) => {
                serde_json::from_str::<&RawValue>(json).map_err(serde::ser::Error::custom)?.serialize(serializer)
            }
        }
    }
}

fn object_holds_nul(object: &Map<String, Value>) -> bool {
    object.iter().any(|(key, value)| key.contains('\0') || holds_nul(value))
}

fn holds_nul(value: &Value) -> bool {
    match value {
        Value::String(text) => text.contains('\0'),
        Value::Array(items) => items.iter().any(holds_nul),
        Value::Object(object) => object_holds_nul(object),
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_is_trimmed_normalised_and_counted_in_characters() {
        assert_eq!(Name::parse("  Zoe\u{308} ").unwrap().as_str(), "Zoë");
        assert!(Name::parse(&"龍".repeat(120)).is_ok());
        assert_eq!(Name::parse(&"龍".repeat(121)).unwrap_err(), "must have at most 120 characters");
        assert_eq!(Name::parse(" ").unwrap_err(), "must not be empty");
    }

    #[test]
    fn only_long_texts_may_hold_newlines_and_tabs() {
        assert_eq!(LongText::parse("a\r\nb\tc").unwrap().as_str(), "a\nb\tc");
        assert!(LongText::parse("a\0b").is_err());
        assert!(LongText::parse("a\u{1b}b").is_err());
        assert!(Name::parse("a\nb").is_err());
    }

    #[test]
    fn a_username_hides_nothing_but_may_join_letters() {
        assert_eq!(Username::parse("aria\u{200b}").unwrap_err(), "must not contain the invisible character U+200B");
        assert!(Username::parse("ar ia").is_err());
        assert!(Username::parse("مه\u{200c}سا").is_ok());
    }

    #[test]
    fn a_password_keeps_its_spaces() {
        assert_eq!(Password::parse(" ten  chars ").unwrap().as_bytes(), b" ten  chars ");
        assert!(Password::parse("eleven char").is_err());
    }

    #[test]
    fn a_name_shows_something_and_stays_on_one_line() {
        for name in ["\u{200b}", "\u{200e} \u{200d}", "\u{3164}", "\u{2800}", "\u{301}", "a\u{2028}b", "a\u{2029}b"] {
            assert!(Name::parse(name).is_err() && Username::parse(name).is_err(), "{name:?}");
        }
        for name in ["👩\u{200d}🚀", "مه\u{200c}سا", "e\u{301}", "-", "aria\u{200e}"] {
            assert!(Name::parse(name).is_ok() && Username::parse(name).is_ok(), "{name:?}");
        }
    }
}
