//! Erasing a hunter from stored rows. A first pass over the guild's history learns their past names (`Traces`), and a
//! second rewrites each row (`Eraser`).
//!
//! Most of what is theirs stands beside their id. Matching by text is cautious, since names
//! are not unique and a player may be called anything.

mod by_id;
pub mod fields;
mod mentions;
#[cfg(test)]
mod tests;
mod traces;

use std::collections::BTreeSet;

use chrono::{DateTime, Utc};
use serde_json::{Map, Value};

use self::{
    by_id::is_among,
    mentions::{Matching, Mentions},
    traces::Activity,
};
pub use self::{mentions::is_distinctive, traces::Traces};

pub const ERASED_NAME: &str = "Erased hunter";
pub const ERASED_TEXT: &str = "[erased]";
/// No label has a lower limit.
const LONGEST_NAME: usize = 120;
/// A field that only an import's report has. A report quotes the file, and has no ids.
pub const IMPORT_REPORT: &str = "ignored_columns";

/// A row's columns, with those that hold JSON parsed.
pub type Row = Map<String, Value>;

/// The memos of these kinds of transfer are a quest's title or a ware's name.
fn has_free_text(object: &Map<String, Value>) -> bool {
    !matches!(object.get("kind").and_then(Value::as_str), Some("reward" | "remainder" | "purchase" | "sale"))
}

fn time_of(value: &Value) -> Option<DateTime<Utc>> {
    value.as_str()?.parse().ok()
}

/// The latest of a row's times.
fn written_at(row: &Row) -> Option<DateTime<Utc>> {
    row.iter().filter(|(column, _)| column.ends_with("_at")).filter_map(|(_, time)| time_of(time)).max()
}

pub struct Eraser {
    pub traces: Traces,
    /// The names that nobody else has.
    pub own: BTreeSet<String>,
    in_texts: Mentions,
    in_labels: Mentions,
    /// `None` if the events do not tell.
    first_joined_at: Option<DateTime<Utc>>,
}

/// What is known of the row that is being rewritten.
struct RowFacts {
    removed: by_id::Removed,
    is_response: bool,
    is_their_action: bool,
    is_before_they_joined: bool,
}

impl Eraser {
    /// `shared` are those of the names that someone else in the guild has too. `guilds_words` are those that a quest or
    /// an item had before the hunter did.
    pub fn new(mut traces: Traces, shared: &[String], guilds_words: &[String]) -> Result<Self, regex::Error> {
        let own = BTreeSet::from_iter(traces.names.iter().filter(|name| !shared.contains(name)).cloned());
        let in_texts = Mentions::of(own.iter())?;
        let in_labels = Mentions::of(own.iter().filter(|name| !guilds_words.contains(name)))?;
        traces.texts.retain(|text| in_texts.occur_in(text, Matching::Any));
        traces.parties.retain(|name| in_texts.occur_in(name, Matching::Likely));
        let joined = traces.hunters.iter().map(|hunter| traces.activity.joined_at.get(&hunter.0).copied());
        let first_joined_at = joined.min().flatten();
        Ok(Self { traces, own, in_texts, in_labels, first_joined_at })
    }

    /// Erasing a row again changes nothing.
    pub fn erase(&self, row: &mut Row) {
        let written_at = written_at(row);
        let created_at = row.get("created_at").and_then(time_of);
        let facts = RowFacts {
            removed: by_id::erase(row, &self.traces.hunters),
            is_response: row.contains_key("fingerprint"),
            is_their_action: created_at.is_some_and(|at| self.traces.activity.acted_at.contains(&at)),
            is_before_they_joined: written_at
                .zip(self.first_joined_at)
                .is_some_and(|(written, joined)| written < joined),
        };
        if self.may_have_written_result(row)
            && let Some(Value::String(result)) = row.get_mut("result")
        {
            *result = ERASED_TEXT.into();
        }
        self.in_object(row, &facts);
        if let Some(body) = row.get_mut("body").filter(|_| facts.is_response) {
            self.in_response(body);
        }
    }

    /// Of a quest on which they went with others. Its result stays only if the events show who else wrote it.
    fn may_have_written_result(&self, quest: &Row) -> bool {
        let ids = quest.get("hunter_ids").and_then(Value::as_array);
        let went = ids.is_some_and(|ids| ids.iter().any(|id| is_among(Some(id), &self.traces.hunters)));
        let Some(id) = quest.get("id").and_then(Value::as_i64).filter(|_| went) else { return false };
        let Activity { handed_in, submitted_by_others, completed_by_others, .. } = &self.traces.activity;
        let may_be_approval = quest.get("needs_review").is_some_and(|it| it == true)
            && quest.get("taker_kind").is_some_and(|kind| kind == "party");
        let is_anothers = submitted_by_others.contains(&id) || (completed_by_others.contains(&id) && !may_be_approval);
        handed_in.contains(&id) || !is_anothers
    }

    fn in_value(&self, value: &mut Value, facts: &RowFacts) {
        match value {
            Value::Array(items) => items.iter_mut().for_each(|item| self.in_value(item, facts)),
            Value::Object(object) => self.in_object(object, facts),
            _ => {}
        }
    }

    fn in_object(&self, object: &mut Map<String, Value>, facts: &RowFacts) {
        let is_company = |field| object.get(field).is_some_and(|kind| kind == "company");
        let (names_company, names_taker) = (is_company("kind"), is_company("taker_kind"));
        let (has_free_text, is_thing) = (has_free_text(object), fields::is_thing(object));
        let taker_is_hunter = object.get("taker_kind").is_some_and(|kind| kind == "hunter");
        for (field, value) in object {
            match (field.as_str(), value) {
                ("name", Value::String(names)) if names_company => self.in_list_of_names(names, facts),
                ("taker_name", Value::String(names)) if names_taker => self.in_list_of_names(names, facts),
                ("status", Value::String(names)) if facts.removed.names_them => self.in_list_of_names(names, facts),
                (field, Value::String(name)) if fields::ACTORS.contains(&field) => self.in_actor(name, facts),
                (field, Value::String(text)) if has_free_text && fields::is_free_text(field) => {
                    self.in_text(text, facts)
                }
                ("metadata" | "profile", _) => {}
                ("taker_name", _) if taker_is_hunter => {}
                ("name", label) if is_thing => self.in_label(label),
                (field, label) if fields::is_label(field) || fields::is_free_text(field) => self.in_label(label),
                (_, value) => self.in_value(value, facts),
            }
        }
    }

    /// A company's name is its members' names, between commas.
    fn in_list_of_names(&self, names: &mut String, facts: &RowFacts) {
        let erased = format!(", {ERASED_NAME}, ");
        let replace = |list: String, name: &String| list.replacen(&format!(", {name}, "), &erased, 1);
        let list = self.own.union(&facts.removed.names).fold(format!(", {names}, "), replace);
        if let Some(list) = list.strip_prefix(", ").and_then(|list| list.strip_suffix(", ")) {
            list.clone_into(names);
        }
    }

    fn in_actor(&self, name: &mut String, facts: &RowFacts) {
        let is_likely_them = facts.removed.names_them || facts.is_their_action;
        if self.own.contains(name) || (is_likely_them && self.traces.names.contains(name)) {
            *name = ERASED_NAME.into();
        }
    }

    fn in_text(&self, text: &mut String, facts: &RowFacts) {
        if text == ERASED_TEXT {
            return;
        }
        if facts.is_response && facts.removed.names_them {
            *text = ERASED_TEXT.into();
        } else if facts.removed.names_them || facts.is_their_action || self.traces.texts.contains(text) {
            self.in_texts.erase_in(text, Matching::Any);
        } else if !facts.is_before_they_joined {
            self.in_texts.erase_in(text, Matching::Sure);
        }
    }

    /// It depends on the label alone, so that all its copies stay the same.
    fn in_label(&self, label: &mut Value) {
        match label {
            Value::Array(labels) => labels.iter_mut().for_each(|label| self.in_label(label)),
            Value::String(text) => {
                let longest = text.chars().count().max(LONGEST_NAME);
                match self.traces.parties.contains(text) {
                    true => self.in_texts.erase_in(text, Matching::Likely),
                    false => self.in_labels.erase_in(text, Matching::Sure),
                }
                // A longer one might be past its limit, and could then not be read back.
                text.truncate(text.char_indices().nth(longest).map_or(text.len(), |(end, _)| end));
            }
            _ => {}
        }
    }

    /// A stored response may have any shape, and serves only a retry. So one that still names them loses its body. Its
    /// row stays, which keeps the retry from taking effect again.
    fn in_response(&self, body: &mut Value) {
        if let Some(report) = body.as_object_mut().filter(|body| body.contains_key(IMPORT_REPORT)) {
            report.extend(["changes", "warnings"].map(|list| (list.to_owned(), Value::Array(Vec::new()))));
        }
        if self.is_named_in(body) {
            *body = Value::Null;
        }
    }

    fn is_named_in(&self, value: &Value) -> bool {
        match value {
            Value::String(text) => {
                self.own.contains(text)
                    || self.traces.parties.contains(text)
                    || self.in_texts.occur_in(text, Matching::Sure)
            }
            Value::Array(items) => items.iter().any(|item| self.is_named_in(item)),
            Value::Object(object) => object.values().any(|field| self.is_named_in(field)),
            _ => false,
        }
    }
}
