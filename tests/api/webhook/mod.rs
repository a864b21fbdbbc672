//! Webhooks: managing them, delivering to them, and what Discord gets.

mod delivery;
mod discord;
mod faults;
mod managing;
mod permissions;

use crate::support::receiver::Receiver;
use crate::support::*;

pub fn allowing_loopback() -> Settings {
    Settings::default().args(&["--webhook-allow", "127.0.0.1"])
}

fn guild_allowing_loopback() -> TestGuild {
    TestGuild::with(allowing_loopback())
}

fn hook(maker: &Client, receiver: &Receiver, fields: Value) -> Resource {
    maker.make("/webhooks", merged(json!({"url": receiver.url}), fields))
}

fn hook_for_quests(maker: &Client, receiver: &Receiver) -> Resource {
    hook(maker, receiver, json!({"types": ["quest.created"]}))
}

/// Posts a quest with this title.
fn post(guild: &Guild, title: &str) -> Resource {
    guild.quest_with(Rank::C, json!({"title": title}))
}

fn titles(events: &[Value]) -> Vec<Value> {
    column(events, "data/title")
}

/// Waits until the webhook has a field that is neither null nor false, and returns it whole.
#[track_caller]
fn wait_for_field(field: &str, guild: &Guild, webhook: &Resource) -> Value {
    wait_for(field, || {
        Some(guild.master.read(&webhook.path)).filter(|now| !now[field].is_null() && now[field] != false)
    })
}

#[track_caller]
fn unpause(client: &Client, webhook: &Resource) -> Reply {
    client.patch(&webhook.path, json!({"paused": false}))
}
