//! Officers, scoped keys, characters, invitations and offers.

use serde_json::{Value, json};

use super::guild::unique;
use super::{Client, Guild, Hunter, Rank, Reply, Resource, Solo, assert_says, id, ids, text};

pub const PERMISSIONS: [&str; 7] = ["read", "quests", "review", "roster", "rewards", "act", "settings"];
pub const HUNTER_PASSWORD: &str = "a-hunters-password";

pub fn all_but(left_out: &str) -> Vec<&'static str> {
    PERMISSIONS.into_iter().filter(|permission| *permission != left_out).collect()
}

impl Guild {
    /// A new hunter with these permissions, signed in by password, since minted tokens carry none.
    #[track_caller]
    pub fn officer(&self, permissions: &[&str]) -> Hunter {
        self.log_in(&self.hunter_with(json!({"password": HUNTER_PASSWORD, "permissions": permissions})))
    }

    /// Sets the permissions of a hunter who has [`HUNTER_PASSWORD`], and signs them in anew.
    #[track_caller]
    pub fn appoint(&self, hunter: &Hunter, permissions: &[&str]) -> Hunter {
        self.set_permissions(hunter, permissions);
        self.log_in(hunter)
    }

    #[track_caller]
    pub fn set_permissions(&self, hunter: &Hunter, permissions: &[&str]) {
        self.master.patch(&hunter.path, json!({"permissions": permissions})).expect_ok();
    }

    #[track_caller]
    fn log_in(&self, hunter: &Hunter) -> Hunter {
        let slug = &self.master.read("/guild")["slug"];
        let login = json!({"guild": slug, "username": hunter.username, "password": HUNTER_PASSWORD});
        let tokens = self.master.post("/auth/login", login).expect_ok();
        Hunter { client: self.master.signed_in(&tokens), tokens, ..hunter.clone() }
    }

    #[track_caller]
    pub fn scoped_key(&self, permissions: &[&str]) -> Client {
        let key = self.create("/api-keys", json!({"name": "Bot", "permissions": permissions}));
        self.master.with_token(text(&key.json["key"]))
    }

    #[track_caller]
    pub fn character_of(&self, player: &Hunter) -> Hunter {
        self.hunter_with(json!({"player_id": player.id}))
    }

    /// A new quest that the hunter has handed in.
    #[track_caller]
    pub fn awaiting_review(&self, hunter: &Hunter) -> Resource {
        let quest = self.quest_with(Rank::C, json!({"needs_review": true}));
        hunter.complete(&quest, Solo);
        quest
    }

    #[track_caller]
    pub fn allow_player_parties(&self) {
        self.change_rules(json!({"party.formed_by_players": true})).expect_ok();
    }
}

impl Client {
    #[track_caller]
    pub fn make(&self, collection: &str, body: Value) -> Resource {
        Guild { master: self.clone() }.create(collection, body)
    }

    #[track_caller]
    pub fn invite(&self, terms: Value) -> Resource {
        self.make("/invitations", terms)
    }

    /// Joins as a new hunter with [`HUNTER_PASSWORD`].
    #[track_caller]
    pub fn join(&self, invitation: &Resource, username: &str) -> Reply {
        let code = &invitation.json["code"];
        self.post("/auth/join", json!({"code": code, "username": username, "name": "New", "password": HUNTER_PASSWORD}))
    }

    /// Asks the hunter into the sender's party, or into a new one.
    #[track_caller]
    pub fn offer_party(&self, to: &Hunter) -> Resource {
        self.make("/offers", json!({"kind": "party", "to_hunter_id": to.id, "party_name": unique("Party")}))
    }

    #[track_caller]
    pub fn accept(&self, offer: &Resource) -> Reply {
        self.post_empty(&offer.at("accept"))
    }

    /// The id of the signed-in hunter's party.
    #[track_caller]
    pub fn party_id(&self) -> Option<i64> {
        Some(&self.read("/hunters/me")["party"]).filter(|party| !party.is_null()).map(id)
    }
}

/// A 403 that names the permission.
#[track_caller]
pub fn expect_lacks(reply: &Reply, permission: &str) {
    assert_says(&reply.expect_problem(403, "forbidden")["detail"], &[&format!("\"{permission}\"")], &[]);
}

#[track_caller]
pub fn assert_fields(object: &Value, expected: &str) {
    let mut expected: Vec<_> = expected.split(' ').collect();
    let mut found: Vec<_> = object.as_object().unwrap().keys().collect();
    expected.sort_unstable();
    found.sort_unstable();
    assert_eq!(found, expected);
}

/// The events that the client sees whose type starts so.
pub fn events_of(client: &Client, prefix: &str) -> Vec<Value> {
    client.list("/events").into_iter().filter(|event| text(&event["type"]).starts_with(prefix)).collect()
}

pub fn preview_invitation(guild: &Guild, invitation: &Resource) -> Reply {
    guild.anonymous().post("/auth/invitation", json!({"code": invitation.json["code"]}))
}

/// For the Guild Master's eyes, so that it costs none of an address's ten wrong codes.
pub fn is_invitation_open(guild: &Guild, invitation: &Resource) -> bool {
    ids(&guild.master.list("/invitations")).contains(&invitation.id)
}
