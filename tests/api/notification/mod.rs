//! Notifications.

mod belongings;
mod quests;
mod reading;

use crate::support::*;

/// The texts of the client's notifications, oldest first.
fn told(client: &Client) -> Vec<String> {
    client.list("/notifications").iter().rev().map(|one| text(&one["text"]).to_owned()).collect()
}

#[track_caller]
fn newest(client: &Client) -> Value {
    client.read("/notifications?limit=1")["items"][0].take()
}

fn named<const N: usize>(guild: &Guild, names: [&str; N]) -> [Hunter; N] {
    names.map(|name| guild.hunter_with(json!({"name": name, "power": 70})))
}

/// A hunter named Olga, with these permissions.
fn olga(guild: &Guild, permissions: &[&str]) -> Hunter {
    guild.appoint(&guild.hunter_with(json!({"name": "Olga", "password": HUNTER_PASSWORD})), permissions)
}

const NOTHING: [&str; 0] = [];
