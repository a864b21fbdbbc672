//! A player's characters: their profile fields, how many there may be, and their approval.

use std::collections::BTreeMap;

use serde::Serialize;
use utoipa::ToSchema;

use crate::domain::{
    error::{Code, FieldError, Refusal},
    guild::rulebook::{CharacterRules, Rulebook},
    types::{
        normalize::{identity, searchable},
        text::{Name, Text, Username},
    },
};

/// The texts of the rulebook's profile fields, by key. A field that is not filled in is left out.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, ToSchema)]
#[schema(as = Profile)]
pub struct FieldValues(BTreeMap<String, String>);

/// By key. `None` clears a field, and one that is left out stays.
#[derive(Debug, Clone, Default)]
pub struct FieldChanges(pub BTreeMap<String, Option<String>>);

impl FieldValues {
    pub fn stored(json: Option<&str>) -> Self {
        Self(json.and_then(|json| serde_json::from_str(json).ok()).unwrap_or_default())
    }

    /// `None` if there are no values.
    pub fn to_json(&self) -> Option<String> {
        (!self.0.is_empty()).then(|| serde_json::to_string(&self.0).ok()).flatten()
    }

    pub fn get(&self, key: &str) -> Option<&str> {
        self.0.get(key).map(String::as_str)
    }

    /// Those of the rulebook's present fields. The rest stay stored, and return with their field.
    pub fn shown(&self, rules: &Rulebook) -> Self {
        let shown = rules.profile_fields().iter().filter_map(|field| {
            let value = self.get(&field.key).filter(|value| field.shows(value))?;
            Some((field.key.clone(), value.to_owned()))
        });
        Self(shown.collect())
    }

    /// A value that is sent back as it is stays, also if its choice has since been renamed.
    pub fn changed(&self, changes: &FieldChanges, rules: &Rulebook) -> Result<Self, FieldError> {
        let mut values = self.clone();
        for (key, value) in &changes.0 {
            let fault = |message: String| FieldError::new(format!("profile.{key}"), message);
            let field = rules.profile_fields().iter().find(|field| field.key == *key);
            let field = field.ok_or_else(|| fault(unknown_field(rules)))?;
            match value.as_deref().map(str::trim).filter(|value| !value.is_empty()) {
                None if self.get(key).is_some_and(|old| !field.shows(old)) => {}
                None => drop(values.0.remove(key)),
                Some(value) if self.get(key) == Some(value) => {}
                Some(value) => drop(values.0.insert(key.clone(), field.parse(value).map_err(fault)?)),
            }
        }
        Ok(values)
    }
}

fn unknown_field(rules: &Rulebook) -> String {
    match Vec::from_iter(rules.profile_fields().iter().map(|field| field.key.as_str())).as_slice() {
        [] => "is not known: this guild's profiles have no fields".into(),
        keys => format!("is not a field of this guild's profiles (known: {})", keys.join(", ")),
    }
}

impl CharacterRules {
    /// `active` counts the player's own hunter and their pending characters, but nobody who is retired.
    pub fn check_room(&self, active: i64) -> Result<(), Refusal> {
        if active < self.max_active {
            return Ok(());
        }
        let most = if self.max_active == 1 { "1 character".into() } else { format!("{} characters", self.max_active) };
        Err(Code::TooManyCharacters.because(format!("A player may have {most} at a time. Retire one first.")))
    }
}

/// The same name always gives the same username, so that a second import finds the hunter.
pub fn username_from(name: &Name) -> String {
    let plain = searchable(name.as_str()).replace('\'', "");
    let words = plain.split(|c: char| c.is_whitespace() || c.is_ascii_punctuation()).filter(|word| !word.is_empty());
    let joined = Some(Vec::from_iter(words).join("-")).filter(|joined| !joined.is_empty());
    joined.unwrap_or_else(|| identity(name.as_str()).replace(' ', "-")).chars().take(Username::MAX_CHARS).collect()
}

/// `sam.mira`. No username that is made from one name has a dot, and each half leaves room for a number.
pub fn character_username(player: &str, name: &Name) -> String {
    let half = |text: &str| String::from_iter(text.chars().take(Username::MAX_CHARS / 2 - 4));
    format!("{}.{}", half(player), half(&username_from(name)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::domain::guild::rulebook::Preset;

    #[test]
    fn there_is_room_below_the_limit() {
        let rules = Preset::Tabletop.rulebook().characters.unwrap();
        assert_eq!([2, 3, 4].map(|active| rules.check_room(active).is_ok()), [true, false, false]);
    }

    #[test]
    fn a_characters_username_is_valid_however_long_its_parts_are() {
        assert_eq!(character_username("sam", &Name::stored("Jiří the Bold")), "sam.jiri-the-bold");
        let long = character_username(&"s".repeat(64), &Name::stored(&"é".repeat(120)));
        assert!(Username::parse(&format!("{long}-99999")).is_ok());
    }
}
