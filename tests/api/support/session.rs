//! Sessions with a date, a host or fair seating.

use chrono::{DateTime, SubsecRound, TimeDelta, Utc};
use serde_json::{Value, json};

use super::{Client, Guild, Hunter, Reply, Resource, column, hunter_ids, items, text};

/// So many hours from now, to the second.
pub fn in_hours(hours: i64) -> DateTime<Utc> {
    Utc::now().trunc_subsecs(0) + TimeDelta::hours(hours)
}

impl Guild {
    /// A quest of rank C with these fields, for which these hunters have signed up in turn.
    #[track_caller]
    pub fn session_with(&self, fields: Value, hunters: &[&Hunter]) -> Resource {
        let quest = self.simple_quest(fields);
        for hunter in hunters {
            hunter.sign_up(&quest).expect_status(201);
        }
        quest
    }

    /// Records a session that these hunters played so many days ago.
    #[track_caller]
    pub fn played(&self, days_ago: i64, hunters: &[&Hunter]) -> Resource {
        let quest = self.simple_quest(json!({"seats": 5, "starts_at": in_hours(-24 * days_ago)}));
        self.master.settle(&quest, hunter_ids(hunters)).expect_ok();
        quest
    }

    /// The ids of the `hunters` in each event of this type.
    #[track_caller]
    pub fn named_by(&self, event_type: &str) -> Vec<Vec<Value>> {
        self.events(event_type).iter().map(|event| column(items(&event["data"]["hunters"]), "id")).collect()
    }
}

impl Client {
    #[track_caller]
    pub fn seat(&self, quest: &Resource, body: Value) -> Reply {
        self.post(&quest.at("seat"), body)
    }

    #[track_caller]
    pub fn cancel(&self, quest: &Resource) -> Reply {
        self.post(&quest.at("cancel"), json!({"reason": "The bridge is out."}))
    }

    /// Waits for a notification of this type, and gives its text.
    #[track_caller]
    pub fn told_of(&self, event_type: &str) -> Value {
        let found = || self.list("/notifications").into_iter().find(|it| text(&it["type"]) == event_type);
        super::wait_for(event_type, found)["text"].clone()
    }
}
