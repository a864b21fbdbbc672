//! Repeatable quests, tasks, sign-ups and settling.

use chrono::{DateTime, FixedOffset, Timelike, Utc};
use serde_json::{Value, json};

use super::{Client, Database, Guild, Hunter, Rank, Reply, Resource, column, id, int, items, merged};

impl Guild {
    /// Returns the guild a time zone in which it is about noon, so that no period turns during a test.
    pub fn set_zone_to_noon(&self) -> DateTime<FixedOffset> {
        let hours = 12 - i32::try_from(Utc::now().hour()).unwrap();
        self.change_rules(json!({"time_zone": format!("Etc/GMT{:+}", -hours)})).expect_ok();
        Utc::now().with_timezone(&FixedOffset::east_opt(hours * 3600).unwrap())
    }

    /// A quest of rank C with these fields besides.
    #[track_caller]
    pub fn simple_quest(&self, fields: Value) -> Resource {
        self.quest_with(Rank::C, fields)
    }

    /// A quest of rank B with seats, for which these hunters have signed up in turn.
    #[track_caller]
    pub fn session(&self, seats: i64, hunters: &[&Hunter]) -> Resource {
        let quest = self.quest_with(Rank::B, json!({"seats": seats}));
        for hunter in hunters {
            hunter.sign_up(&quest).expect_status(201);
        }
        quest
    }
}

impl Database {
    /// Moves every take, submission, deadline, count and change of time zone so many days into the past.
    pub fn let_days_pass(&self, days: i64) {
        let span = format!("interval '{} hours'", days * 24);
        self.connect().execute(&format!(
            "UPDATE last_completions SET taken_at = taken_at - {span};
            UPDATE quests SET taken_at = taken_at - {span}, due_at = due_at - {span} WHERE taken_at IS NOT NULL"
        ));
        // An earlier release, against which a test may run, has no such columns.
        let _ = self.connect().try_execute(&format!(
            "UPDATE quests SET submitted_at = submitted_at - {span} WHERE state = 'submitted';
            UPDATE quest_hunters SET taken_at = taken_at - {span};
            UPDATE guilds SET past_time_zones = (
                SELECT jsonb_object_agg(key, value::timestamptz - {span}) FROM jsonb_each_text(past_time_zones)
            )"
        ));
        // A count keeps its length, so a week's is right only after whole weeks.
        let _ = self.connect().try_execute(&format!(
            "WITH gone AS (DELETE FROM tally_days RETURNING *)
            INSERT INTO tally_days SELECT guild_id, hunter_id, total, day - {days}, key FROM (SELECT * FROM gone ORDER BY day) days;
            UPDATE tallies SET day = day - {days}, version = version + 1, counts = (
                SELECT coalesce(jsonb_agg(one || jsonb_build_object(
                    'since', (one ->> 'since')::timestamptz - {span}, 'until', (one ->> 'until')::timestamptz - {span}
                )), '[]') FROM jsonb_array_elements(counts::jsonb) one
            )"
        ));
        let _ = self.connect().try_execute(&format!(
            "UPDATE purchases SET created_at = created_at - {span}, counted_from = counted_from - {span}"
        ));
    }
}

impl Resource {
    /// The quest that a reply gives.
    #[track_caller]
    pub fn quest_in(reply: &Reply) -> Self {
        let json = reply.expect_status(200);
        Self { id: id(&json), path: format!("/quests/{}", id(&json)), json }
    }
}

pub fn tasks(counts: &[(&str, i64)]) -> Value {
    json!({"tasks": Vec::from_iter(counts.iter().map(|(key, count)| json!({"key": key, "count": count})))})
}

pub fn hunter_ids(hunters: &[&Hunter]) -> Value {
    json!({"hunter_ids": Vec::from_iter(hunters.iter().map(|hunter| hunter.id))})
}

impl Client {
    #[track_caller]
    pub fn report(&self, hunters: &[&Hunter], key: &str, amount: i64) -> Reply {
        self.post("/progress", merged(hunter_ids(hunters), json!({"key": key, "amount": amount})))
    }

    #[track_caller]
    pub fn sign_up(&self, quest: &Resource) -> Reply {
        self.post_empty(&quest.at("sign-ups"))
    }

    #[track_caller]
    pub fn leave(&self, quest: &Resource) -> Reply {
        self.delete(&quest.at("sign-ups/me"))
    }

    #[track_caller]
    pub fn start(&self, quest: &Resource, body: Value) -> Reply {
        self.post(&quest.at("start"), body)
    }

    #[track_caller]
    pub fn settle(&self, quest: &Resource, body: Value) -> Reply {
        self.post(&quest.at("settle"), body)
    }

    #[track_caller]
    pub fn amend(&self, quest: &Resource, body: Value) -> Reply {
        self.post(&quest.at("amend"), body)
    }

    /// Each hunter who has signed up, in order, and whether they are seated.
    #[track_caller]
    pub fn seating(&self, quest: &Resource) -> Vec<(i64, bool)> {
        let sign_ups = self.list(&quest.at("sign-ups"));
        sign_ups.iter().map(|sign_up| (int(&sign_up["hunter"]["id"]), sign_up["seated"] == true)).collect()
    }

    /// The codes of the reasons against `solo`, `party` or `sign_up`.
    #[track_caller]
    pub fn reasons(&self, quest: &Resource, way: &str) -> Vec<Value> {
        column(items(&self.read(&quest.at("eligibility"))[way]["reasons"]), "code")
    }

    /// The ids of the quests recommended for `solo` or `party`.
    #[track_caller]
    pub fn recommended(&self, mode: &str) -> Vec<i64> {
        self.list(&format!("/recommendations/{mode}")).iter().map(id).collect()
    }
}
