//! Money, items, transfers, the shop and the leaderboard.

mod audit;
mod awards;
mod corrections;
pub mod exchanges;
mod gifts;
mod items;
mod leaderboard;
mod ledger;
mod shop;
mod trades;

use crate::support::*;

const MAX_OF_AN_ITEM: i64 = 1_000_000_000;

/// The data of the events of this type that the client sees.
fn event_data(client: &Client, event_type: &str) -> Value {
    let events = client.list("/events").into_iter().filter(|event| event["type"] == event_type);
    events.map(|event| event["data"].clone()).collect()
}
