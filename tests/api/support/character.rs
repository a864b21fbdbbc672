//! Players' own characters, and proposals.

use super::*;

impl Guild {
    /// Three characters for each player, with approval and a field of each kind; and proposals.
    pub fn allow_characters(&self) {
        let fields = json!([
            {"key": "class", "label": "Class", "kind": "choice", "choices": ["Bard", "Rogue"]},
            {"key": "ancestry", "label": "Ancestry", "kind": "text"},
            {"key": "sheet", "label": "Sheet link", "kind": "link"},
        ]);
        let characters = json!({"max_active": 3, "needs_approval": true, "fields": fields});
        self.change_rules(json!({"characters": characters, "players_propose": true})).expect_ok();
    }
}

impl Client {
    pub fn make_character(&self, name: &str) -> Reply {
        self.post("/hunters/me/characters", json!({"name": name}))
    }

    /// Pending, where the rulebook needs approval.
    #[track_caller]
    pub fn own_character(&self, name: &str) -> Resource {
        let id = id(&self.make_character(name).expect_status(201));
        let path = format!("/hunters/{id}");
        Resource { id, json: self.with_header("Act-As-Hunter", id).read(&path), path }
    }

    #[track_caller]
    pub fn propose(&self, title: &str) -> Resource {
        self.make("/proposals", json!({"title": title}))
    }

    pub fn show_interest(&self, proposal: &Resource) -> Reply {
        self.request("PUT", &proposal.at("interest")).send()
    }

    /// The texts of the notifications of one type, newest first.
    pub fn notified_of(&self, event_type: &str) -> Vec<Value> {
        let all = self.list("/notifications").into_iter().filter(|it| it["type"] == event_type);
        all.map(|it| it["text"].clone()).collect()
    }
}
