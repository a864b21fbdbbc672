//! Sends webhooks' events: the address guard, the formats, the HTTP client and the dispatcher.

pub mod address_guard;
pub mod agent;
mod discord;
pub mod dispatcher;
pub mod markdown;
mod publisher;
mod sender;
mod slots;
