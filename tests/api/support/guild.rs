//! A guild to play in, and the requests that most tests make.

use std::ops::Deref;
use std::sync::atomic::{AtomicU32, Ordering};

use serde_json::{Value, json};

use super::{Client, MASTER_PASSWORD, OPERATOR_KEY, Reply, Server, id, ids, int, text, wait_for};

pub const RULEBOOK: &str = "/guild/rulebook";
pub const SILVER: i64 = 100;
pub const GOLD: i64 = 100 * SILVER;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Rank {
    S,
    A,
    B,
    C,
}

impl Rank {
    pub const ALL: [Self; 4] = [Self::S, Self::A, Self::B, Self::C];

    /// The body of a quest of this rank, with its default reward.
    pub fn quest(self) -> Value {
        let rarity = match self {
            Self::S => "mythical",
            Self::A => "legendary",
            Self::B => "epic",
            Self::C => "rare",
        };
        json!({"title": unique("Quest"), "objective": {"type": "gathering", "name": "Moonpetal", "rarity": rarity}})
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mode {
    Solo,
    Party,
}

impl Mode {
    pub fn name(self) -> &'static str {
        match self {
            Self::Solo => "solo",
            Self::Party => "party",
        }
    }
}

pub struct Guild {
    pub master: Client,
}

impl Guild {
    /// Signs the Guild Master of a server's first guild in.
    pub fn first_of(server: &Server) -> Self {
        let tokens = server.anonymous().login("guildmaster", MASTER_PASSWORD).expect_ok();
        Self { master: server.anonymous().signed_in(&tokens) }
    }

    pub fn anonymous(&self) -> Client {
        self.master.without_headers()
    }

    /// Another guild on the same server; its master is `guildmaster` too, with the same password.
    pub fn other_guild(&self) -> Self {
        Self::create_on(&self.anonymous(), json!({}))
    }

    /// As `other_guild`, playing by one of the preset rulebooks.
    #[track_caller]
    pub fn preset_guild(&self, preset: &str) -> Self {
        Self::create_on(&self.anonymous(), json!({"preset": preset}))
    }

    #[track_caller]
    pub(super) fn create_on(anonymous: &Client, fields: Value) -> Self {
        let slug = unique("guild");
        let master = json!({"username": "guildmaster", "password": MASTER_PASSWORD});
        let guild = merged(json!({"slug": slug, "name": "Rivals", "master": master}), fields);
        anonymous.with_token(OPERATOR_KEY).post("/guilds", guild).expect_status(201);
        let tokens = anonymous.post("/auth/login", merged(master, json!({"guild": slug}))).expect_ok();
        Self { master: anonymous.signed_in(&tokens) }
    }

    #[track_caller]
    pub fn create(&self, collection: &str, body: Value) -> Resource {
        let json = self.master.post(collection, body).expect_status(201);
        Resource { id: id(&json), path: format!("{collection}/{}", id(&json)), json }
    }

    /// A new hunter, signed in.
    #[track_caller]
    pub fn hunter(&self, power: i64) -> Hunter {
        self.hunter_with(json!({"power": power}))
    }

    /// As `hunter`, with these fields in place of the defaults.
    #[track_caller]
    pub fn hunter_with(&self, fields: Value) -> Hunter {
        let defaults = json!({"username": unique("hunter"), "name": unique("Hunter"), "power": 50});
        self.sign_in(self.create("/hunters", merged(defaults, fields)).id)
    }

    /// A new sign-in of a hunter who exists.
    #[track_caller]
    pub fn sign_in(&self, id: i64) -> Hunter {
        let path = format!("/hunters/{id}");
        let tokens = self.master.post_empty(&format!("{path}/tokens")).expect_ok();
        let field = |name: &str| text(&tokens["hunter"][name]).to_owned();
        let (username, name) = (field("username"), field("name"));
        Hunter { id, path, username, name, client: self.master.signed_in(&tokens), tokens }
    }

    #[track_caller]
    pub fn party(&self, members: &[&Hunter]) -> Resource {
        let member_ids: Vec<_> = members.iter().map(|member| member.id).collect();
        self.create("/parties", json!({"name": unique("Party"), "member_ids": member_ids}))
    }

    /// A new party of new hunters with these powers.
    pub fn party_of_new<const N: usize>(&self, powers: [i64; N]) -> (Resource, [Hunter; N]) {
        let members = powers.map(|power| self.hunter(power));
        (self.party(&members.each_ref()), members)
    }

    #[track_caller]
    pub fn quest(&self, rank: Rank) -> Resource {
        self.create("/quests", rank.quest())
    }

    /// As `quest`, with these fields besides.
    #[track_caller]
    pub fn quest_with(&self, rank: Rank, fields: Value) -> Resource {
        self.create("/quests", merged(rank.quest(), fields))
    }

    /// A custom quest of the rank with this key, with these fields besides.
    #[track_caller]
    pub fn custom_quest(&self, rank: &str, fields: Value) -> Resource {
        self.create("/quests", merged(custom(rank), fields))
    }

    /// The guild's rulebook with the value at each dotted path replaced. Nothing is saved.
    #[track_caller]
    pub fn rulebook_with(&self, changes: Value) -> Value {
        with_paths(self.master.read(RULEBOOK), &changes)
    }

    /// Saves [`Self::rulebook_with`] these changes.
    #[track_caller]
    pub fn change_rules(&self, changes: Value) -> Reply {
        self.master.put(RULEBOOK, self.rulebook_with(changes))
    }

    /// Waits for the first event of this type, and returns every one so far.
    #[track_caller]
    pub fn events(&self, event_type: &str) -> Vec<Value> {
        wait_for(event_type, || {
            let found: Vec<_> = self.master.list("/events").into_iter().filter(|e| e["type"] == event_type).collect();
            (!found.is_empty()).then_some(found)
        })
    }

    /// A new API key, and a client that uses it.
    pub fn api_key(&self, name: &str) -> (Resource, Client) {
        let key = self.create("/api-keys", json!({"name": name}));
        let bot = self.master.with_token(text(&key.json["key"]));
        (key, bot)
    }

    /// Credits a hunter, or debits them if the amount is negative.
    #[track_caller]
    pub fn adjust(&self, hunter: &Hunter, coppers: i64) -> Reply {
        self.master.post(&hunter.at("adjustments"), adjustment(coppers))
    }

    pub fn treasury(&self) -> i64 {
        int(&self.master.read("/guild")["treasury_coppers"])
    }

    #[track_caller]
    pub fn assert_balanced(&self) {
        assert_eq!(self.master.read("/ledger/audit"), json!({"balanced": true, "problems": []}));
    }
}

/// Something that was created: a quest, a party, a shop item.
#[derive(Clone, Debug)]
pub struct Resource {
    pub id: i64,
    pub path: String,
    /// As its creation answered.
    pub json: Value,
}

impl Resource {
    /// A path under its own.
    pub fn at(&self, tail: &str) -> String {
        format!("{}/{tail}", self.path)
    }
}

/// A signed-in hunter, who is also a [`Client`].
#[derive(Clone)]
pub struct Hunter {
    pub id: i64,
    pub path: String,
    pub username: String,
    pub name: String,
    /// The reply that signed them in.
    pub tokens: Value,
    pub client: Client,
}

impl Hunter {
    /// A path under their own.
    pub fn at(&self, tail: &str) -> String {
        format!("{}/{tail}", self.path)
    }
}

impl Deref for Hunter {
    type Target = Client;

    fn deref(&self) -> &Client {
        &self.client
    }
}

impl Client {
    #[track_caller]
    pub fn take(&self, quest: &Resource, mode: Mode) -> Reply {
        self.post(&quest.at("take"), json!({"mode": mode.name()}))
    }

    #[track_caller]
    pub fn submit(&self, quest: &Resource) -> Reply {
        self.post_empty(&quest.at("submit"))
    }

    #[track_caller]
    pub fn abandon(&self, quest: &Resource) -> Reply {
        self.post_empty(&quest.at("abandon"))
    }

    /// Takes and submits, and returns the Settlement.
    #[track_caller]
    pub fn complete(&self, quest: &Resource, mode: Mode) -> Value {
        self.take(quest, mode).expect_ok();
        self.submit(quest).expect_ok()
    }

    #[track_caller]
    pub fn etag(&self, path: &str) -> String {
        let reply = self.get(path);
        let Some(tag) = reply.header("ETag") else { panic!("no ETag: {reply:?}") };
        tag.to_owned()
    }

    pub fn acting_as(&self, hunter: &Hunter) -> Self {
        self.with_header("Act-As-Hunter", hunter.id)
    }

    /// The ids of the available quests.
    pub fn board(&self) -> Vec<i64> {
        ids(&self.list("/quests"))
    }

    /// The signed-in hunter's money, in coppers.
    pub fn purse(&self) -> i64 {
        int(&self.read("/hunters/me")["money_coppers"])
    }
}

/// `base` with the top-level fields of `changes` set.
pub fn merged(mut base: Value, changes: Value) -> Value {
    base.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    base
}

/// `base` with the value at each dotted path of `changes`, such as `ranks.2.min_power`, replaced.
#[track_caller]
pub fn with_paths(mut base: Value, changes: &Value) -> Value {
    for (path, value) in changes.as_object().unwrap() {
        base.pointer_mut(&format!("/{}", path.replace('.', "/"))).expect(path).clone_from(value);
    }
    base
}

/// The body of a custom quest of the rank with this key.
pub fn custom(rank: &str) -> Value {
    json!({"title": unique("Quest"), "objective": {"type": "custom", "name": "The sunken library", "rank": rank}})
}

pub(super) fn unique(prefix: &str) -> String {
    static NEXT: AtomicU32 = AtomicU32::new(1);
    format!("{prefix}-{}", NEXT.fetch_add(1, Ordering::Relaxed))
}

pub fn adjustment(coppers: i64) -> Value {
    json!({"amount_coppers": coppers, "reason": "A test"})
}
