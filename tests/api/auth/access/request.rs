//! Turns a row of the table into a request that would succeed, by creating whatever it refers to.

use std::sync::LazyLock;

use crate::support::receiver::Receiver;
use crate::support::*;
use crate::webhook::allowing_loopback;

static RECEIVER: LazyLock<Receiver> = LazyLock::new(Receiver::accepting);

pub struct PreparedRequest {
    /// The hunter whom the request concerns.
    pub owner: Hunter,
    pub method: &'static str,
    pub path: String,
    body: String,
}

/// A guild whose settings turn no operation off.
pub fn guild_with_every_feature() -> TestGuild {
    let guild = TestGuild::with(allowing_loopback().with_discord());
    guild.connect_discord();
    let characters = json!({"max_active": 3, "needs_approval": true, "fields": []});
    let features =
        json!({"party.formed_by_players": true, "gifts": true, "characters": characters, "players_propose": true});
    guild.change_rules(features).expect_ok();
    guild.master.patch("/guild", json!({"public_board": true})).expect_ok();
    guild
}

impl PreparedRequest {
    pub fn new(guild: &Guild, operation: &'static str, body: &str) -> Self {
        let (method, template) = operation.split_once(' ').unwrap();
        let owner = match template {
            "/auth/password" => guild.hunter_with(json!({"password": MASTER_PASSWORD})),
            "/auth/discord-link" => with_own_sign_in(guild),
            _ => guild.hunter(50),
        };
        if template.contains("discord") && guild.master.read("/guild/discord")["application_id"].is_null() {
            guild.connect_discord();
        }
        if template.contains("/hero") {
            owner.post(&owner.at("hero"), json!({"class": "mage"})).expect_ok();
        }
        if template.ends_with("/gifts") || template.ends_with("/spendings") {
            guild.adjust(&owner, 1).expect_ok();
        }

        if template.starts_with("/webhooks") {
            // A guild has room for only ten.
            for old in ids(&guild.master.list("/webhooks")) {
                guild.master.delete(&format!("/webhooks/{old}")).expect_ok();
            }
        }
        let mut segments: Vec<_> = template.split('/').map(str::to_owned).collect();
        for place in 1..segments.len() {
            if segments[place].starts_with("{}") {
                let member = member_of(&segments[place - 1], guild, &owner, template);
                segments[place] = segments[place].replace("{}", &member);
            }
        }
        let mut path = segments.join("/").replace("$owner", &owner.id.to_string());
        if path.contains("$calendar") {
            let link = owner.post_empty("/calendar-link").expect_ok();
            path = path.replace("$calendar", text(&link["url"]).split_once('=').unwrap().1);
        }

        let mut body = (body.replace("$new", &format!("new-{}", owner.id)).replace("$password", MASTER_PASSWORD))
            .replace("$receiver", &RECEIVER.url)
            .replace("$refresh", &owner.tokens["refresh_token"].to_string());
        if body.contains("$gear") {
            body = body.replace("$gear", &member_of("gear", guild, &owner, template));
        }
        if body.contains("$pair") {
            body = body.replace("$pair", &json!([owner.id, guild.hunter(50).id]).to_string());
        }
        if body.contains("$other") {
            body = body.replace("$other", &guild.hunter(50).id.to_string());
        }
        if body.contains("$code") {
            body = body.replace("$code", &guild.create("/invitations", json!({})).json["code"].to_string());
        }
        if body.contains("$link") {
            body = body.replace("$link", &guild.discord_code(owner.id, "link"));
        }
        if body.contains("$login") {
            guild.master.patch(&owner.path, json!({"external_id": format!("discord:{}", owner.id)})).expect_ok();
            body = body.replace("$login", &guild.discord_code(owner.id, "login"));
        }
        if body == "$rulebook" {
            body = guild.master.read(RULEBOOK).to_string();
        }
        Self { owner, method, path, body }
    }

    pub fn request(&self, client: &Client) -> Request {
        let request = client.request(self.method, &self.path);
        match self.body.chars().next() {
            None => request,
            Some('{') => request.body("application/json", self.body.as_str()),
            Some(_) => request.body("text/csv", self.body.as_str()),
        }
    }
}

fn with_own_sign_in(guild: &Guild) -> Hunter {
    let mut hunter = guild.hunter_with(json!({"password": MASTER_PASSWORD}));
    let credentials = json!({"guild": "guildhall", "username": hunter.username, "password": MASTER_PASSWORD});
    hunter.client = hunter.signed_in(&hunter.post("/auth/login", credentials).expect_ok());
    hunter
}

/// Something to name under this collection.
fn member_of(collection: &str, guild: &Guild, owner: &Hunter, template: &str) -> String {
    let cap = json!({"slot": "head", "name": "Cap", "defense": 1});
    let id = match collection {
        "loadout" => return "head".to_owned(),
        "recommendations" => return "solo".to_owned(),
        "guilds" if template == "/guilds/{}" => return text(&guild.other_guild().master.read("/guild")["slug"]).into(),
        "guilds" => return "guildhall".to_owned(),
        "hunters" if template.ends_with("/approve") || template.ends_with("/reject") => owner.own_character("Tobin").id,
        "proposals" => owner.propose("The barrow").id,
        "hunters" | "sign-ups" => owner.id,
        "invitations" => guild.create("/invitations", json!({})).id,
        "offers" => guild.hunter(50).offer_party(owner).id,
        "parties" => guild.party(&[owner, &guild.hunter(50)]).id,
        "webhooks" => {
            guild.create("/webhooks", json!({"url": RECEIVER.url, "format": "discord", "types": ["guild.*"]})).id
        }
        "api-keys" => guild.create("/api-keys", json!({"name": "Bot"})).id,
        "gear" => guild.create(&owner.at("gear"), cap).id,
        "items" if template.starts_with("/items") => guild.item().id,
        "items" => {
            let ware = merged(cap, json!({"kind": "gear"}));
            guild.create("/shop/items", json!({"ware": ware, "price_coppers": 0})).id
        }
        "counters" => {
            let key = format!("key {}", owner.id);
            guild.master.report(&[owner], &key, 1).expect_ok();
            id(guild.master.list("/counters").iter().find(|counter| counter["key"] == key).unwrap())
        }
        "awards" => int(&guild.master.award(&[(owner, coppers(1))], true).expect_ok()["awards"][0]["award_id"]),
        "quests" if template.ends_with("/settlement") || template.ends_with("/amend") => {
            let session = guild.session(1, &[]);
            guild.master.settle(&session, hunter_ids(&[owner])).expect_ok();
            session.id
        }
        "quests" if template.ends_with("/sign-ups/{}") => guild.session(1, &[owner]).id,
        "quests" if template.ends_with("/sign-ups") || template.ends_with("/start") => guild.session(1, &[]).id,
        "quests" if ["/seat", "/cancel", "/copies", "/calendar.ics"].iter().any(|end| template.ends_with(end)) => {
            guild
                .simple_quest(
                    json!({"seats": 1, "seating": "longest_wait", "starts_at": in_hours(100), "host_id": owner.id}),
                )
                .id
        }
        "quests" => quest_ready_for(template.rsplit('/').next().unwrap(), guild, owner).id,
        _ => panic!("no way to make one of {collection}"),
    };
    id.to_string()
}

fn quest_ready_for(action: &str, guild: &Guild, holder: &Hunter) -> Resource {
    let quest = guild.quest_with(Rank::C, json!({"needs_review": action != "claim"}));
    if matches!(action, "submit" | "abandon" | "approve" | "reject" | "settle") {
        holder.take(&quest, Solo).expect_ok();
    }
    if matches!(action, "approve" | "reject") {
        holder.submit(&quest).expect_ok();
    }
    quest
}
