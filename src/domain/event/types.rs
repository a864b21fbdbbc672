//! Choosing events by their type.

use super::EVENT_TYPES;

const EVERY_TYPE: &str = "*";

/// An event type, a prefix followed by `.*`, or `*`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct TypePattern(String);

impl TypePattern {
    /// Refuses a pattern that matches no type, since a typo would otherwise silently deliver nothing.
    pub fn parse(text: &str) -> Result<Self, String> {
        let pattern = Self(text.trim().to_ascii_lowercase());
        if EVENT_TYPES.iter().any(|(name, _)| pattern.matches(name)) {
            return Ok(pattern);
        }
        let shown: String = text.chars().take(60).collect();
        Err(format!("names {shown:?}, which is no type of event; write one such as quest.created, or quest.*"))
    }

    fn matches(&self, name: &str) -> bool {
        match self.0.strip_suffix(EVERY_TYPE) {
            Some(start) => (start.is_empty() || start.ends_with('.')) && name.starts_with(start),
            None => self.0 == name,
        }
    }
}

/// At least one pattern, and none twice.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct EventTypes(Vec<TypePattern>);

impl Default for EventTypes {
    fn default() -> Self {
        Self::stored([EVERY_TYPE])
    }
}

impl EventTypes {
    pub fn new(patterns: Vec<TypePattern>) -> Result<Self, String> {
        let mut distinct = Vec::new();
        for pattern in patterns {
            if !distinct.contains(&pattern) {
                distinct.push(pattern);
            }
        }
        if distinct.is_empty() { Err("must name at least one type of event".into()) } else { Ok(Self(distinct)) }
    }

    pub fn parse(comma_separated: &str) -> Result<Self, String> {
        Self::new(comma_separated.split(',').map(TypePattern::parse).collect::<Result<_, _>>()?)
    }

    /// Wraps patterns that were parsed before they were stored.
    pub fn stored(patterns: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self(patterns.into_iter().map(|pattern| TypePattern(pattern.into())).collect())
    }

    pub fn patterns(&self) -> Vec<String> {
        self.0.iter().map(|pattern| pattern.0.clone()).collect()
    }

    pub fn include(&self, name: &str) -> bool {
        self.0.iter().any(|pattern| pattern.matches(name))
    }

    /// `None` for every type.
    pub fn names(&self) -> Option<Vec<&'static str>> {
        let names = EVENT_TYPES.iter().map(|(name, _)| *name).filter(|name| self.include(name));
        self.0.iter().all(|pattern| pattern.0 != EVERY_TYPE).then(|| names.collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_names_whole_types_and_whole_families() {
        let names = |list| EventTypes::parse(list).unwrap().names();
        assert_eq!(names(" Hunter.Grew,api_key.*").unwrap(), ["hunter.grew", "api_key.created", "api_key.deleted"]);
        assert_eq!(names("hunter.grew,*"), None);
        assert_eq!(EventTypes::parse("item.*,item.*").unwrap().patterns(), ["item.*"]);
        for slip in ["", "quest", "quest.", "quest*", "quest.crea*", "*.created", "quests.*", "quest.created,"] {
            assert!(EventTypes::parse(slip).is_err(), "{slip}");
        }
    }
}
