//! Counters, automatic quests and claims.

use chrono::{DateTime, Utc};
use serde_json::{Value, json};

use super::{Client, Guild, Hunter, Reply, Resource, merged, quest::tasks};

impl Guild {
    /// An automatic quest of rank C with these tasks, and these fields besides.
    #[track_caller]
    pub fn automatic(&self, repeat: &str, counts: &[(&str, i64)], fields: Value) -> Resource {
        self.simple_quest(merged(merged(tasks(counts), json!({"repeat": repeat, "automatic": true})), fields))
    }
}

impl Client {
    #[track_caller]
    pub fn correct(&self, hunter: &Hunter, key: &str, amount: i64, as_of: DateTime<Utc>) -> Reply {
        self.post("/progress", json!({"hunter_ids": [hunter.id], "key": key, "amount": amount, "as_of": as_of}))
    }

    #[track_caller]
    pub fn claim(&self, quest: &Resource) -> Reply {
        self.post_empty(&quest.at("claim"))
    }

    #[track_caller]
    pub fn mine(&self, quest: &Resource) -> Value {
        self.read(&quest.path)["mine"].take()
    }
}
