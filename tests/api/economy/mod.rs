//! Items, awards, gifts, trades and standings. `faults::races` has them at the same moment.

mod awards;
mod books;
mod gifts;
mod goods;
mod standings;
mod trades;

use crate::rulebook::playing;
use crate::support::*;

const MOST_OF_AN_ITEM: i64 = 1_000_000_000;

/// The data of the events of this type that the client sees.
fn news(client: &Client, event_type: &str) -> Value {
    let events = client.list("/events").into_iter().filter(|event| event["type"] == event_type);
    events.map(|event| event["data"].clone()).collect()
}
