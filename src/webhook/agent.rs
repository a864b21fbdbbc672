//! The set-up that the HTTP clients of webhooks and of the Discord bot share.

use std::time::Duration;

use ureq::{Agent, config::ConfigBuilder, typestate::AgentScope};

use crate::runtime::tls;

/// The form that Discord asks of every client.
pub const DISCORD_USER_AGENT: &str = concat!("DiscordBot (Guildhall, ", env!("CARGO_PKG_VERSION"), ")");

/// It calls only the address that it is given, and any status is an answer.
pub fn config(time_to_answer: Duration) -> ConfigBuilder<AgentScope> {
    Agent::config_builder()
        .tls_config(tls::client())
        // A proxy would look the name up itself, past the address guard.
        .proxy(None)
        .max_redirects(0)
        .http_status_as_error(false)
        .timeout_global(Some(time_to_answer))
}
