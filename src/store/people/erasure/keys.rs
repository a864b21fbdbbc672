//! The columns that are derived from a label, and must follow when an erasure changes it.

use serde_json::Value;

use crate::{
    domain::{
        people::erasure::Row,
        types::normalize::{identity, searchable},
    },
    store::quest::search_key,
};

pub(super) const KEYS: [&str; 3] = ["name_key", "title_key", "search_key"];

/// Leaves room for an id in a name.
const LONGEST_STEM: usize = 100;

pub(super) fn follow_labels(before: &Row, after: &mut Row) {
    let text = |column: &str| after.get(column).and_then(Value::as_str);
    let changed = |column: &str| text(column).filter(|_| before.get(column) != after.get(column));
    let mut derived = Vec::new();
    if let Some(title) = changed("title") {
        derived.push(("title_key", searchable(title)));
    }
    if let Some(target) = text("target_name").filter(|_| changed("target_name").or(changed("target_detail")).is_some())
    {
        derived.push(("search_key", search_key(target, text("target_detail"))));
    }
    if let Some((name, id)) = changed("name").zip(after.get("id")).filter(|_| after.contains_key("name_key")) {
        // Such a name is unique, and another erasure may have left the same.
        let name = format!("{} {id}", String::from_iter(name.chars().take(LONGEST_STEM)));
        derived.extend([("name_key", identity(&name)), ("search_key", searchable(&name)), ("name", name)]);
    }
    for (column, value) in derived {
        if let Some(stored) = after.get_mut(column) {
            *stored = value.into();
        }
    }
}
