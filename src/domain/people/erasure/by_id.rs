//! Erasing what a row holds beside a hunter's id.

use std::collections::BTreeSet;

use serde_json::{Map, Value};

use super::{ERASED_NAME, ERASED_TEXT, Row, fields, has_free_text};
use crate::domain::types::ids::UserId;

/// The texts of a profile that the rulebook words. Any other is the hunter's own.
const RULEBOOK_TEXTS: [&str; 3] = ["rank", "rank_name", "money_text"];

/// What was taken out of one row.
#[derive(Default)]
pub(super) struct Removed {
    pub names_them: bool,
    /// Usernames, names and external ids.
    pub names: BTreeSet<String>,
    pub texts: Vec<String>,
}

pub(super) fn is_among(id: Option<&Value>, hunters: &[UserId]) -> bool {
    id.and_then(Value::as_i64).is_some_and(|id| hunters.contains(&UserId(id)))
}

pub(super) fn erase(row: &mut Row, hunters: &[UserId]) -> Removed {
    let mut removed = Removed::default();
    removed.in_object("", row, hunters);
    removed
}

impl Removed {
    fn in_value(&mut self, key: &str, value: &mut Value, hunters: &[UserId]) {
        match value {
            Value::Array(items) => {
                items.iter_mut().for_each(|item| self.in_value(key.trim_end_matches('s'), item, hunters));
            }
            // Their keys are a program's or a guild's own, and may mean anything.
            Value::Object(_) if key == "metadata" || key == "profile" => {}
            Value::Object(object) => self.in_object(key, object, hunters),
            _ => {}
        }
    }

    fn in_object(&mut self, key: &str, object: &mut Map<String, Value>, hunters: &[UserId]) {
        object.iter_mut().for_each(|(key, value)| self.in_value(key, value, hunters));

        let is_hunter = object.get("kind").map_or(fields::is_role(key), |kind| kind == "hunter");
        let is_profile = object.contains_key("username");
        if (is_hunter || is_profile) && is_among(object.get("id"), hunters) {
            self.take_name(object.get_mut("name"), ERASED_NAME.into());
            self.take_name(object.get_mut("external_id"), Value::Null);
            if let Some(fields) = object.get_mut("profile") {
                *fields = Map::new().into();
            }
            if is_profile {
                self.take_profile(object);
            }
        }
        for (role, place) in references(object, hunters) {
            for (field, erased) in [("name", ERASED_NAME.into()), ("external_id", Value::Null)] {
                let value = match place {
                    None => object.get_mut(&format!("{role}_{field}")),
                    Some(place) => object.get_mut(&format!("{role}_{field}s")).and_then(|list| list.get_mut(place)),
                };
                self.take_name(value, erased);
            }
            if role == "proposer" {
                erase_proposal(object);
            }
            if place.is_none() && fields::is_owner(&role) && has_free_text(object) {
                self.take_free_text(object);
            }
        }
    }

    fn take_name(&mut self, value: Option<&mut Value>, erased: Value) {
        self.names_them = true;
        if let Some(value) = value.filter(|value| value.is_string())
            && let Value::String(name) = std::mem::replace(value, erased)
            && ![ERASED_NAME, ERASED_TEXT, ""].contains(&name.as_str())
        {
            self.names.insert(name);
        }
    }

    fn take_profile(&mut self, profile: &mut Map<String, Value>) {
        for (field, value) in profile {
            match field.as_str() {
                "name" => {}
                "username" => self.take_name(Some(value), ERASED_TEXT.into()),
                "metadata" => *value = Map::new().into(),
                "other_external_ids" => {
                    for mut id in value.as_array_mut().map(std::mem::take).unwrap_or_default() {
                        self.take_name(Some(&mut id), Value::Null);
                    }
                }
                field if field == "age" || (value.is_string() && !RULEBOOK_TEXTS.contains(&field)) => {
                    *value = Value::Null;
                }
                _ => {}
            }
        }
    }

    fn take_free_text(&mut self, object: &mut Map<String, Value>) {
        for (_, value) in object.iter_mut().filter(|(field, _)| fields::is_free_text(field)) {
            if let Value::String(text) = value {
                self.texts.push(std::mem::replace(text, ERASED_TEXT.into()));
            }
        }
    }
}

/// Unlike a quest's, a proposal's title and description are a player's own words.
fn erase_proposal(proposal: &mut Map<String, Value>) {
    for (field, value) in proposal {
        match field.as_str() {
            "title" => *value = ERASED_TEXT.into(),
            "description" | "description_blocks" => *value = Value::Null,
            _ => {}
        }
    }
}

/// Each role that one of these hunters has in the object, with their place if it is a list.
fn references(object: &Map<String, Value>, hunters: &[UserId]) -> Vec<(String, Option<usize>)> {
    let mut found = Vec::new();
    for (field, value) in object {
        if let Some(role) = fields::role_of_id(field).filter(|_| is_among(Some(value), hunters)) {
            // A quest's taker may be a party with the same id.
            if object.get(&format!("{role}_kind")).is_none_or(|kind| kind == "hunter") {
                found.push((role.to_owned(), None));
            }
        } else if let Some((role, ids)) = fields::role_of_ids(field).zip(value.as_array()) {
            let theirs = ids.iter().enumerate().filter(|(_, id)| is_among(Some(id), hunters));
            found.extend(theirs.map(|(place, _)| (role.to_owned(), Some(place))));
        }
    }
    found
}
