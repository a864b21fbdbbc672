//! Sends webhooks' events: the address guard, the formats, the HTTP client and the dispatcher.

pub mod discord;
pub mod dispatcher;
pub mod markdown;
pub mod sender;
pub mod slots;
