//! Looking things up by a username.

use std::collections::HashMap;

use crate::domain::types::{
    normalize::{identities, identity, normalize_case},
    text::Username,
};

pub struct Directory<T>(HashMap<String, T>);

impl<T: Copy> Directory<T> {
    pub fn of<'a>(entries: impl DoubleEndedIterator<Item = (&'a Username, T)> + Clone) -> Self {
        // Usernames stored before normalisation may collide. Their exact spelling is inserted last, so it wins.
        let keyed = |fold: fn(&str) -> String| entries.clone().map(move |(name, value)| (fold(name.as_str()), value));
        Self(keyed(identity).rev().chain(keyed(normalize_case)).collect())
    }

    pub fn find(&self, username: &str) -> Option<T> {
        identities(username).iter().find_map(|key| self.0.get(key).copied())
    }
}
