//! Learning what to look for, from the rows that have a hunter's id.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use chrono::{DateTime, Utc};
use serde_json::{Map, Value};

use super::{
    Row,
    by_id::{self, is_among},
    fields, has_free_text,
    mentions::is_wordlike,
    time_of, written_at,
};
use crate::domain::types::ids::UserId;

/// What a guild's history holds of a hunter and their characters.
#[derive(Default)]
pub struct Traces {
    pub hunters: Vec<UserId>,
    /// Usernames, names and external ids, past and present.
    pub names: BTreeSet<String>,
    /// The free text of rows that name them. A row without their id may have a copy, as of an award to another.
    pub texts: BTreeSet<String>,
    /// The names of the parties that they were in.
    pub parties: BTreeSet<String>,
    /// Read from events, in which ids stay. So an erasure that starts again finds it again.
    pub(super) activity: Activity,
}

#[derive(Default)]
pub(super) struct Activity {
    /// When each name first stood beside their id.
    named_at: BTreeMap<String, DateTime<Utc>>,
    pub joined_at: HashMap<i64, DateTime<Utc>>,
    /// An action's events and ledger entries have the same time.
    pub acted_at: HashSet<DateTime<Utc>>,
    /// Quests that they submitted or completed.
    pub handed_in: HashSet<i64>,
    pub submitted_by_others: HashSet<i64>,
    pub completed_by_others: HashSet<i64>,
}

impl Traces {
    pub fn new(hunters: Vec<UserId>, [names, texts, parties]: [Vec<String>; 3]) -> Self {
        let [names, texts, parties] = [names, texts, parties].map(BTreeSet::from_iter);
        Self { hunters, names, texts, parties, ..Self::default() }
    }

    pub fn learn_from(&mut self, mut row: Row) {
        let removed = by_id::erase(&mut row, &self.hunters);
        if !removed.names_them {
            return;
        }
        if let Some(at) = written_at(&row) {
            for name in &removed.names {
                let first = self.activity.named_at.entry(name.clone()).or_insert(at);
                *first = at.min(*first);
            }
        }
        self.names.extend(removed.names);
        self.texts.extend(removed.texts);
        self.learn_texts(&row);
        self.learn_from_event(&row);
    }

    /// The names that may also be the guild's own words, each with the time from which it is known to be theirs.
    pub fn wordlike_names(&self, now: DateTime<Utc>) -> impl Iterator<Item = (&String, DateTime<Utc>)> {
        let wordlike = self.names.iter().filter(|name| is_wordlike(name));
        wordlike.map(move |name| (name, self.activity.named_at.get(name).copied().unwrap_or(now)))
    }

    fn learn_texts(&mut self, object: &Map<String, Value>) {
        let has_party_taker = object.get("taker_kind").is_some_and(|kind| kind == "party");
        for (field, value) in object {
            match (field.as_str(), value) {
                ("party_name", Value::String(name)) => drop(self.parties.insert(name.clone())),
                ("taker_name", Value::String(name)) if has_party_taker => drop(self.parties.insert(name.clone())),
                (field, Value::String(text)) if fields::is_free_text(field) && has_free_text(object) => {
                    self.texts.insert(text.clone());
                }
                ("data", Value::Object(data)) => self.learn_texts(data),
                _ => {}
            }
        }
    }

    fn learn_from_event(&mut self, row: &Row) -> Option<()> {
        let (actor, data, at) = (row.get("actor")?, row.get("data")?, time_of(row.get("created_at")?)?);
        let is_them =
            |it: &Value| it.get("kind").is_some_and(|it| it == "hunter") && is_among(it.get("id"), &self.hunters);
        let acted = is_them(actor) || actor.get("via").is_some_and(is_them);
        let id = |field| data.get(field).and_then(Value::as_i64);
        let activity = &mut self.activity;
        activity.acted_at.extend(acted.then_some(at));
        match (row.get("name")?.as_str()?, acted) {
            ("hunter.created", _) => activity.joined_at.extend(id("hunter_id").zip(Some(at))),
            ("quest.submitted" | "quest.completed" | "quest.amended", true) => {
                activity.handed_in.extend(id("quest_id"))
            }
            ("quest.submitted", false) => activity.submitted_by_others.extend(id("quest_id")),
            ("quest.completed", false) => activity.completed_by_others.extend(id("quest_id")),
            _ => {}
        }
        Some(())
    }
}
