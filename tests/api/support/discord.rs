//! A Discord that agrees to everything. The tests in `tests/discord/` use a simulator instead.

use std::sync::LazyLock;
use std::sync::atomic::{AtomicU64, Ordering};

use ed25519_dalek::{Signer, SigningKey};

use super::mock::Mock;
use super::*;

pub const SERVER: &str = "500";
pub const ROLE: &str = "700";

fn key() -> SigningKey {
    SigningKey::from_bytes(&[7; 32])
}

fn role(id: &str, position: u8) -> Value {
    json!({
        "id": id, "name": "Role", "position": position, "permissions": "8", "color": 0, "colors": {"primary_color": 0},
        "flags": 0, "hoist": false, "managed": false, "mentionable": false,
    })
}

static DISCORD: LazyLock<Mock> = LazyLock::new(|| {
    Mock::start(|request| {
        let body = match (request.method.as_str(), request.path.rsplit('/').next()?) {
            ("GET", "@me") => json!({"id": "1", "name": "Bot", "verify_key": hex::encode(key().verifying_key())}),
            ("GET", "guilds") => json!([{"id": SERVER, "name": "Server"}]),
            ("GET", "roles") => json!([role(ROLE, 1), role("701", 2)]),
            ("GET", "1") => json!({"roles": ["701"]}),
            ("GET", _) => json!([]),
            _ => json!({"id": "9"}),
        };
        Some((200, body.to_string().into_bytes()))
    })
});

impl Settings {
    pub fn with_discord(self) -> Self {
        self.args(&["--public-url", "https://guild.example", "--discord-api", &DISCORD.url])
    }
}

/// These need a server that was started `with_discord`, and work for its first guild.
impl Guild {
    pub fn connect_discord(&self) {
        self.master.put("/guild/discord", json!({"bot_token": "token"})).expect_ok();
        self.master.patch("/guild/discord", json!({"server_id": SERVER, "open_to_join": true})).expect_ok();
    }

    /// The text of the reply. The account's username is `aria`.
    pub fn slash(&self, account: i64, name: &str, options: Value) -> String {
        static LAST_ID: AtomicU64 = AtomicU64::new(1);
        let body = json!({
            "id": LAST_ID.fetch_add(1, Ordering::Relaxed).to_string(), "application_id": "1", "type": 2, "token": "t",
            "guild_id": SERVER, "entitlements": [], "authorizing_integration_owners": {}, "attachment_size_limit": 1,
            "user": {"id": account.to_string(), "username": "aria", "discriminator": "0"},
            "data": {"id": "2", "name": name, "type": 1, "options": options},
        });
        let now = chrono::Utc::now().timestamp();
        let signature = hex::encode(key().sign(format!("{now}{body}").as_bytes()).to_bytes());
        let visitor =
            self.master.with_header("X-Signature-Ed25519", signature).with_header("X-Signature-Timestamp", now);
        let slug = self.master.read("/guild")["slug"].clone();
        let path = format!("//discord/{}", text(&slug));
        text(&visitor.request("POST", &path).body("application/json", body.to_string()).send().expect_ok()["data"]["content"]).into()
    }

    /// The code in the link that `/link` or `/login` gives.
    pub fn discord_code(&self, account: i64, command: &str) -> String {
        let reply = self.slash(account, command, json!([]));
        let link = reply.split(['<', '>']).nth(1).expect(&reply);
        link.rsplit_once('/').expect(&reply).1.into()
    }
}
