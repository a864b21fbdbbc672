//! The columns of the rulebook's profile fields. While a sheet is read, each is named by its field's place.

use crate::domain::guild::rulebook::{MAX_PROFILE_FIELDS, ProfileField, Rulebook};

const NAMES: [&str; MAX_PROFILE_FIELDS] = ["#1", "#2", "#3", "#4", "#5", "#6", "#7", "#8", "#9", "#10", "#11", "#12"];

/// Each field, after the name of its column.
pub fn columns(rules: &Rulebook) -> impl Iterator<Item = (&'static str, &ProfileField)> {
    NAMES.into_iter().zip(rules.profile_fields())
}

pub fn field_of<'a>(column: &str, rules: &'a Rulebook) -> Option<&'a ProfileField> {
    columns(rules).find(|(name, _)| *name == column).map(|(_, field)| field)
}

/// What an answer calls any column.
pub fn label<'a>(column: &'a str, rules: &'a Rulebook) -> &'a str {
    field_of(column, rules).map_or(column, |field| &field.label)
}

/// The heading that is read as the field whatever its label is.
pub fn by_key(field: &ProfileField) -> String {
    format!("profile_{}", field.key)
}
