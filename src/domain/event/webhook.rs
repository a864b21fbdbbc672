//! The data of the events about webhooks.

use serde::Serialize;
use utoipa::ToSchema;

use crate::domain::webhook::{Webhook, WebhookFormat};

/// The data of `webhook.*` events. `webhook.test` is only sent, and is never in the feed.
#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct WebhookEvent {
    pub webhook_id: i64,
    pub host: String,
    pub format: WebhookFormat,
    pub paused: bool,
    /// In `webhook.paused`: why it paused itself, as a sentence.
    pub reason: Option<String>,
}

impl From<&Webhook> for WebhookEvent {
    fn from(webhook: &Webhook) -> Self {
        let host = webhook.url.host().to_owned();
        let paused = webhook.status.paused;
        Self { webhook_id: webhook.id.0, host, format: webhook.format, paused, reason: None }
    }
}
