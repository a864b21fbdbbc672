//! The names by which an erasure recognises a column or a JSON field. A table or an event that follows them needs no
//! code to be erased.

use serde_json::{Map, Value};

/// A hunter is `ROLE_id` with `ROLE_name` and `ROLE_external_id`, the same three as lists, or an object called `ROLE`.
/// The memos of a row belong to the hunters in these roles.
const OWNERS: [&str; 8] = ["hunter", "taker", "from", "to", "payee", "other", "author", "proposer"];
/// The roles of hunters who are only named in a row.
const BYSTANDERS: [&str; 5] = ["member", "host", "player", "recipient", "user"];

const FREE_TEXT: [&str; 4] = ["memo", "reason", "result", "note"];

/// The guild's own words for its quests, parties and goods, and their copies. See also `is_thing`.
const LABELS: [&str; 13] = [
    "title",
    "description",
    "target_name",
    "target_detail",
    "location",
    "previous_location",
    "label",
    "party_name",
    "taker_name",
    "item_name",
    "gear_name",
    "gear_names",
    "named",
];

/// Whoever made a ledger entry is stored by name alone.
pub(super) const ACTORS: [&str; 4] = ["actor_name", "via_name", "by", "via"];

pub fn roles() -> Vec<&'static str> {
    [OWNERS.as_slice(), &BYSTANDERS].concat()
}

pub(super) fn is_role(word: &str) -> bool {
    is_owner(word) || BYSTANDERS.contains(&word)
}

pub(super) fn is_owner(role: &str) -> bool {
    OWNERS.contains(&role)
}

pub(super) fn is_free_text(field: &str) -> bool {
    field.rsplit('_').next().is_some_and(|word| FREE_TEXT.contains(&word))
}

pub(super) fn is_label(field: &str) -> bool {
    LABELS.contains(&field)
}

/// Whether an object's `name` is that of a party, an item, a ware or a piece of gear, and so is a label.
pub(super) fn is_thing(object: &Map<String, Value>) -> bool {
    let has = |field: &&str| object.contains_key(*field);
    object.get("kind").is_some_and(|kind| kind == "party")
        || (["name_key", "item_id", "slot"].iter().any(has) && !has(&"username"))
}

/// The role of the hunter whose id this field holds.
pub fn role_of_id(field: &str) -> Option<&str> {
    field.strip_suffix("_id").filter(|role| is_role(role))
}

/// The role of the hunters whose ids this field lists.
pub fn role_of_ids(field: &str) -> Option<&str> {
    field.strip_suffix("_ids").filter(|role| is_role(role))
}

/// Whether a field of plain text may identify a hunter.
pub fn is_personal(field: &str) -> bool {
    let suffixes = ["_name", "_names", "_external_id", "_external_ids"];
    is_free_text(field)
        || is_label(field)
        || field == "name"
        || ACTORS.contains(&field)
        || suffixes.iter().any(|it| field.strip_suffix(it).is_some_and(is_role))
}
