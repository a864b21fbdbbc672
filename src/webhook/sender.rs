//! The HTTP client for webhooks: the only requests that a guild can make the server send.

use std::{io::Read, net::SocketAddr, time::Duration};

use base64::{Engine, engine::general_purpose::STANDARD};
use chrono::Utc;
use standardwebhooks::{HEADER_WEBHOOK_ID, HEADER_WEBHOOK_SIGNATURE, HEADER_WEBHOOK_TIMESTAMP};
use ureq::{
    Agent,
    config::Config,
    http::Uri,
    unversioned::{
        resolver::{DefaultResolver, ResolvedSocketAddrs, Resolver},
        transport::{DefaultConnector, NextTimeout},
    },
};

use super::{address_guard::AddressGuard, agent};
use crate::{
    domain::webhook::{
        Webhook, WebhookFormat,
        attempt::{Attempt, Response, TIME_TO_ANSWER, TransportError},
    },
    runtime::tls,
    service::{Error, Result},
};

const VERSION: &str = env!("CARGO_PKG_VERSION");
const MAX_BYTES_READ: u64 = 64 * 1024;
/// Each connection holds two, and the headers of an answer must fit in one.
const BUFFER_BYTES: usize = 16 * 1024;

/// Under the 5 seconds after which common servers close a connection, perhaps just as it is used again.
const KEEP_ALIVE: Duration = Duration::from_secs(4);

/// A connection is made only to an address that this gives, so a name cannot change between check and use.
#[derive(Debug)]
struct GuardedResolver(AddressGuard);

impl Resolver for GuardedResolver {
    fn resolve(
        &self,
        uri: &Uri,
        config: &Config,
        timeout: NextTimeout,
    ) -> std::result::Result<ResolvedSocketAddrs, ureq::Error> {
        // One error for an unknown name and a private one, so that a guild cannot list the network's names.
        let found = DefaultResolver::default().resolve(uri, config, timeout).map_err(|_| ureq::Error::HostNotFound)?;
        let is_admitted = |address: &&SocketAddr| self.0.admits(address.ip(), uri.scheme_str() == Some("https"));
        let mut admitted = self.empty();
        found.iter().filter(is_admitted).for_each(|address| admitted.push(*address));
        if admitted.is_empty() { Err(ureq::Error::HostNotFound) } else { Ok(admitted) }
    }
}

#[derive(Clone)]
pub struct Sender {
    agent: Agent,
    pub guard: AddressGuard,
}

impl Sender {
    pub fn new(guard: AddressGuard) -> Self {
        let config = agent::config(TIME_TO_ANSWER)
            .input_buffer_size(BUFFER_BYTES)
            .output_buffer_size(BUFFER_BYTES)
            .max_idle_connections(100)
            .max_idle_connections_per_host(10)
            .max_idle_age(KEEP_ALIVE);
        let agent = Agent::with_parts(config.build(), DefaultConnector::default(), GuardedResolver(guard.clone()));
        Self { agent, guard }
    }

    /// Blocks for up to `TIME_TO_ANSWER`.
    pub fn send(&self, webhook: &Webhook, message_id: &str, body: &str) -> Result<Attempt> {
        let mut request = self.agent.post(webhook.url.to_call(webhook.format)).content_type("application/json");
        if let Some(credentials) = webhook.url.credentials() {
            request = request.header("Authorization", format!("Basic {}", STANDARD.encode(credentials)));
        }
        let request = match webhook.format {
            WebhookFormat::Discord => request.header("User-Agent", agent::DISCORD_USER_AGENT),
            WebhookFormat::Json => {
                let signer = standardwebhooks::Webhook::new(&webhook.secret).map_err(Error::internal)?;
                let timestamp = Utc::now().timestamp();
                let signature = signer.sign(message_id, timestamp, body.as_bytes()).map_err(Error::internal)?;
                request
                    .header("User-Agent", format!("Guildhall/{VERSION}"))
                    .header(HEADER_WEBHOOK_ID, message_id)
                    .header(HEADER_WEBHOOK_TIMESTAMP, timestamp)
                    .header(HEADER_WEBHOOK_SIGNATURE, signature)
            }
        };
        Ok(match request.send(body) {
            Ok(response) => Attempt::of(&read(response), webhook.format, Utc::now()),
            Err(error) => transport_error(&error).into(),
        })
    }
}

fn read(response: ureq::http::Response<ureq::Body>) -> Response {
    let (head, content) = response.into_parts();
    let header = |name| Some(head.headers.get(name)?.to_str().ok()?.to_owned());
    // Reading it frees the connection for the next event. The status stands even if this fails.
    let mut body = Vec::new();
    let _broke_off = content.into_reader().take(MAX_BYTES_READ).read_to_end(&mut body);
    Response {
        status: head.status.as_u16(),
        retry_after: header("retry-after"),
        remaining: header("x-ratelimit-remaining"),
        reset_after: header("x-ratelimit-reset-after"),
        body,
    }
}

/// The error's own text may hold the URL, and goes no further.
fn transport_error(error: &ureq::Error) -> TransportError {
    match error {
        ureq::Error::HostNotFound => TransportError::Barred,
        ureq::Error::Timeout(_) => TransportError::TooSlow,
        _ if tls::is_cause_of(error) => TransportError::Insecure,
        _ => TransportError::Unreachable,
    }
}
