//! Calls Discord's HTTP API, within its rate limits.

use std::{
    collections::HashMap,
    time::{Duration, Instant},
};

use parking_lot::Mutex;
use serde::{
    Deserialize, Serialize,
    de::{DeserializeOwned, IgnoredAny},
};
use ureq::{
    Agent,
    http::{HeaderMap, Method, Request},
};

use crate::{
    domain::discord::{BotToken, Failure},
    service::auth::secret,
    webhook::agent,
};

const TIME_TO_ANSWER: Duration = Duration::from_secs(5);
/// For a 429 that names no time.
const DEFAULT_WAIT: Duration = Duration::from_secs(60);
const LONGEST_WAIT: Duration = Duration::from_secs(24 * 60 * 60);
const EVERY_ROUTE: &str = "*";

pub type Called<T> = Result<T, Failure>;

pub struct Client {
    agent: Agent,
    base: String,
    /// Until when a route must not be called, by the hash of the token and the route.
    exhausted: Mutex<HashMap<([u8; 32], String), Instant>>,
}

/// Calls as one bot.
#[derive(Clone, Copy)]
pub struct Api<'a> {
    client: &'a Client,
    token: Option<&'a BotToken>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ErrorBody {
    code: i64,
    message: String,
    retry_after: Option<f64>,
    global: bool,
}

impl Client {
    pub fn new(base: String) -> Self {
        let config = agent::config(TIME_TO_ANSWER).user_agent(agent::DISCORD_USER_AGENT);
        Self { agent: config.build().new_agent(), base, exhausted: Mutex::default() }
    }

    pub fn as_bot<'a>(&'a self, token: &'a BotToken) -> Api<'a> {
        Api { client: self, token: Some(token) }
    }

    /// For the routes that have an interaction's token in their path.
    pub fn anonymously(&self) -> Api<'_> {
        Api { client: self, token: None }
    }
}

/// Discord limits each channel and server apart, so the first id stays and the others do not.
fn route_of(method: &Method, path: &str) -> String {
    let segments = path.split('?').next().unwrap_or_default().split('/').enumerate();
    let kept = segments.map(|(place, segment)| if place > 2 && segment.parse::<u64>().is_ok() { "" } else { segment });
    format!("{method} {}", Vec::from_iter(kept).join("/"))
}

fn wait_of(seconds: f64) -> Option<Duration> {
    Duration::try_from_secs_f64(seconds).ok().map(|wait| wait.min(LONGEST_WAIT))
}

impl Api<'_> {
    pub fn get<T: DeserializeOwned>(self, path: &str) -> Called<T> {
        self.call(Method::GET, path, Vec::new())
    }

    pub fn send<T: DeserializeOwned>(self, method: Method, path: &str, body: &impl Serialize) -> Called<T> {
        self.call(method, path, serde_json::to_vec(body).map_err(|error| Failure::Unavailable(error.to_string()))?)
    }

    /// As `send`, when the answer is of no use.
    pub fn tell(self, method: Method, path: &str, body: &impl Serialize) -> Called<()> {
        self.send::<IgnoredAny>(method, path, body).map(drop)
    }

    pub fn without_body(self, method: Method, path: &str) -> Called<()> {
        self.call::<IgnoredAny>(method, path, Vec::new()).map(drop)
    }

    fn call<T: DeserializeOwned>(self, method: Method, path: &str, body: Vec<u8>) -> Called<T> {
        let answer = self.exchange(method, path, body)?;
        let answer = if answer.is_empty() { b"null" } else { answer.as_slice() };
        serde_json::from_slice(answer)
            .map_err(|error| Failure::Unavailable(format!("its answer is unreadable ({error})")))
    }

    fn exchange(self, method: Method, path: &str, body: Vec<u8>) -> Called<Vec<u8>> {
        let route = route_of(&method, path);
        if let Some(wait) = self.wait_for(EVERY_ROUTE).max(self.wait_for(&route)) {
            return Err(Failure::RateLimited(wait));
        }
        let (status, headers, answer) = self.transmit(method, path, body).map_err(|error| {
            // The error's own text may hold the path, and so an interaction's token.
            Failure::Unavailable(match error {
                ureq::Error::Timeout(_) => format!("it gave no answer in {} seconds", TIME_TO_ANSWER.as_secs()),
                _ => "the connection failed".into(),
            })
        })?;
        let number = |name: &str| headers.get(name)?.to_str().ok()?.parse::<f64>().ok();
        if number("x-ratelimit-remaining").is_some_and(|remaining| remaining < 1.0)
            && let Some(wait) = number("x-ratelimit-reset-after").and_then(wait_of)
        {
            self.pause(&route, wait);
        }
        if (200..300).contains(&status) {
            return Ok(answer);
        }
        let ErrorBody { code, message, retry_after, global } = serde_json::from_slice(&answer).unwrap_or_default();
        Err(match status {
            401 => Failure::TokenRefused,
            429 => {
                let wait = retry_after.or(number("retry-after")).and_then(wait_of).unwrap_or(DEFAULT_WAIT);
                let wait = wait.max(Duration::from_secs(1));
                self.pause(if global { EVERY_ROUTE } else { &route }, wait);
                Failure::RateLimited(wait)
            }
            400..500 if message.is_empty() => Failure::Refused { status, code, message: format!("status {status}") },
            400..500 => Failure::Refused {
                status,
                code,
                message: message.chars().filter(|c| !c.is_control()).take(200).collect(),
            },
            _ => Failure::Unavailable(format!("it answered with status {status}")),
        })
    }

    fn transmit(self, method: Method, path: &str, body: Vec<u8>) -> Result<(u16, HeaderMap, Vec<u8>), ureq::Error> {
        let has_no_body = matches!(method, Method::GET | Method::DELETE);
        let mut request = Request::builder().method(method).uri(format!("{}{path}", self.client.base));
        if let Some(token) = self.token {
            request = request.header("Authorization", format!("Bot {}", token.0));
        }
        if !body.is_empty() {
            request = request.header("Content-Type", "application/json");
        }
        let agent = &self.client.agent;
        let response = if has_no_body { agent.run(request.body(())?) } else { agent.run(request.body(body)?) };
        let (head, mut body) = response?.into_parts();
        Ok((head.status.as_u16(), head.headers, body.read_to_vec()?))
    }

    fn key(self, route: &str) -> ([u8; 32], String) {
        (secret::hash(self.token.map_or("", |token| &token.0)), route.to_owned())
    }

    fn wait_for(self, route: &str) -> Option<Duration> {
        self.client.exhausted.lock().get(&self.key(route))?.checked_duration_since(Instant::now())
    }

    fn pause(self, route: &str, wait: Duration) {
        let (mut exhausted, now) = (self.client.exhausted.lock(), Instant::now());
        exhausted.retain(|_, until| *until > now);
        exhausted.insert(self.key(route), now + wait);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_route_keeps_only_its_first_id() {
        assert_eq!(route_of(&Method::PATCH, "/channels/1/messages/2"), "PATCH /channels/1/messages/");
        assert_eq!(route_of(&Method::GET, "/channels/1/messages?after=3"), "GET /channels/1/messages");
    }
}
