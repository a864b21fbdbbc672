//! Formats events for their webhook and sends them. Every function here blocks while it sends.

use std::time::Duration;

use super::{discord::DiscordFormatter, sender::Sender};
use crate::{
    domain::{
        event::FeedEntry,
        webhook::attempt::{Attempt, DeliveryResult},
    },
    service::{
        Error, Result,
        webhook::delivery::{DeliveryBatch, DeliveryReport, Target, Test},
    },
};

/// No send of a batch begins later, so the last has had its 10 seconds before the lease ends.
const SENDING_TIME: Duration = Duration::from_secs(1);

#[derive(Clone)]
pub struct Publisher {
    pub sender: Sender,
    /// Empty if the operator has given none.
    pub public_url: String,
    /// An event as the API gives it.
    pub as_json: fn(FeedEntry) -> Result<String>,
}

impl Publisher {
    /// Sends in order, and stops after the first event that is not simply accepted.
    pub fn send_batch(&self, batch: DeliveryBatch) -> Result<DeliveryReport> {
        let DeliveryBatch { to, events, read_through, began } = batch;
        let mut attempts = Vec::new();
        let mut waiting = events.into_iter().peekable();
        while let Some(event) = waiting.peek().filter(|_| began.elapsed() < SENDING_TIME) {
            let attempt = self.send(&to, &format!("msg_{}_{}", to.webhook.id, event.position), event.clone())?;
            waiting.next_if(|_| attempt.moves_on());
            let goes_on = attempt.result == DeliveryResult::Delivered && attempt.wait.is_none();
            attempts.push(attempt);
            if !goes_on {
                break;
            }
        }
        let sent_through = waiting.next().map_or(read_through, |unsent| unsent.position - 1);
        Ok(DeliveryReport { to, sent_through, attempts })
    }

    pub fn send_test(&self, test: &Test) -> Result<Attempt> {
        self.send(&test.to, &format!("test_{}", hex::encode(rand::random::<[u8; 12]>())), test.event.clone())
    }

    fn send(&self, to: &Target, message_id: &str, event: FeedEntry) -> Result<Attempt> {
        let body = match to.discord.clone() {
            Some((slug, rules)) => {
                let data = serde_json::from_str(&event.data).map_err(Error::internal)?;
                DiscordFormatter { slug, rules }.message(&event.name, &data, &self.public_url).to_string()
            }
            None => (self.as_json)(event)?,
        };
        self.sender.send(&to.webhook, message_id, &body)
    }
}
