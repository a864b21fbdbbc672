//! What the answer to one attempt at delivery, or the lack of one, means. No part of an answer but its status is ever repeated.

use std::time::Duration;

use chrono::{DateTime, TimeDelta, Utc};
use serde_json::Value;

use super::WebhookFormat::{self, Discord};

pub const TIME_TO_ANSWER: Duration = Duration::from_secs(10);

/// Whatever a receiver asks for, it is neither hammered nor forgotten.
const SHORTEST_WAIT: TimeDelta = TimeDelta::milliseconds(100);
const LONGEST_WAIT: TimeDelta = TimeDelta::days(1);

#[derive(Debug, Default)]
pub struct Response {
    pub status: u16,
    pub retry_after: Option<String>,
    /// Discord's `X-RateLimit-Remaining` and `X-RateLimit-Reset-After`.
    pub remaining: Option<String>,
    pub reset_after: Option<String>,
    pub body: Vec<u8>,
}

/// Why there was no response.
#[derive(Debug, Clone, Copy)]
pub enum TransportError {
    Barred,
    TooSlow,
    Insecure,
    Unreachable,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum DeliveryResult {
    Delivered,
    /// This message will never be taken, but the next may be.
    Skipped,
    Failed,
    /// No message will be taken until somebody changes the URL.
    Rejected,
}

#[derive(Debug, Clone)]
pub struct Attempt {
    pub result: DeliveryResult,
    pub status: Option<u16>,
    /// A sentence for an organiser.
    pub error: Option<String>,
    /// How long the receiver wants to be left alone.
    pub wait: Option<TimeDelta>,
}

impl From<TransportError> for Attempt {
    fn from(cause: TransportError) -> Self {
        let error = match cause {
            TransportError::Barred => {
                "Its host has no address that this server may call. Check the URL: a private address, or one \
                 without https, must be listed in --webhook-allow by the server's operator."
            }
            TransportError::TooSlow => "The receiver did not answer within 10 seconds.",
            TransportError::Insecure => "No secure connection could be made. Check the receiver's certificate.",
            TransportError::Unreachable => "The receiver could not be reached, or hung up without an answer.",
        };
        Self { result: DeliveryResult::Failed, status: None, error: Some(error.into()), wait: None }
    }
}

impl Attempt {
    pub fn of(response: &Response, format: WebhookFormat, now: DateTime<Utc>) -> Self {
        let status = response.status;
        let (result, meaning) = match (status, format) {
            (200..=299, _) => (DeliveryResult::Delivered, ""),
            (300..=399, _) => {
                (DeliveryResult::Failed, ", a redirect, which is not followed. Give the URL that it leads to")
            }
            (400, Discord) => bad_request(response.discord_code()),
            (403, Discord) => (DeliveryResult::Failed, forbidden(response.discord_code())),
            (403, _) => (
                DeliveryResult::Failed,
                ": it does not let this server in. Check the URL and the receiver's access rules",
            ),
            (401 | 404, Discord) => {
                (DeliveryResult::Rejected, ": the channel's webhook was deleted, or its URL is not whole")
            }
            (410, _) => (DeliveryResult::Rejected, ": it wants no more events"),
            (429, _) => (DeliveryResult::Failed, ": too many messages at once"),
            _ => (DeliveryResult::Failed, ""),
        };
        let who = if format == Discord { "Discord" } else { "The receiver" };
        let error = (result != DeliveryResult::Delivered).then(|| format!("{who} answered {status}{meaning}."));
        let asked = response.retry_after(now).filter(|_| result == DeliveryResult::Failed);
        let wait = match format {
            Discord => response.exact_retry_after().or(asked).max(response.until_reset()),
            WebhookFormat::Json => asked,
        };
        Self { result, status: Some(status), error, wait: wait.map(|wait| wait.clamp(SHORTEST_WAIT, LONGEST_WAIT)) }
    }

    /// Whether delivery goes on with the next event.
    pub fn moves_on(&self) -> bool {
        matches!(self.result, DeliveryResult::Delivered | DeliveryResult::Skipped)
    }
}

/// Only a message that was refused for its own words is left out. Any other cause would refuse the next one too.
fn bad_request(discord_code: Option<u64>) -> (DeliveryResult, &'static str) {
    match discord_code {
        Some(20009 | 200000 | 200001) => {
            (DeliveryResult::Skipped, ": its moderation blocked one message, which was left out")
        }
        Some(220001) => {
            (DeliveryResult::Rejected, ": the channel is a forum. Add ?thread_id= and the id of a post to the URL")
        }
        Some(10003 | 50083 | 160005) => {
            (DeliveryResult::Rejected, ": the thread that the URL names is gone, closed or locked")
        }
        Some(240000) => (DeliveryResult::Rejected, ": it blocks links to this server's public URL"),
        _ => (DeliveryResult::Rejected, ". Check the URL, its thread_id if it has one, and the server's public URL"),
    }
}

fn forbidden(discord_code: Option<u64>) -> &'static str {
    match discord_code {
        Some(40333) | None => ": it is blocking this server's address, which usually passes within a day",
        Some(_) => ": the webhook may not post there. Check that the channel or thread is not locked",
    }
}

fn seconds(number: f64) -> Option<TimeDelta> {
    TimeDelta::from_std(Duration::try_from_secs_f64(number).ok()?).ok()
}

impl Response {
    /// In whole seconds or as a date, so it never means less than a second.
    fn retry_after(&self, now: DateTime<Utc>) -> Option<TimeDelta> {
        let text = self.retry_after.as_deref()?.trim();
        let until_date = || Some(DateTime::parse_from_rfc2822(text).ok()?.to_utc() - now);
        Some(text.parse().ok().and_then(seconds).or_else(until_date)?.max(TimeDelta::seconds(1)))
    }

    fn discord_code(&self) -> Option<u64> {
        serde_json::from_slice::<Value>(&self.body).ok()?.get("code")?.as_u64()
    }

    fn exact_retry_after(&self) -> Option<TimeDelta> {
        let body: Value = serde_json::from_slice(&self.body).ok().filter(|_| self.status == 429)?;
        seconds(body.get("retry_after")?.as_f64()?)
    }

    fn until_reset(&self) -> Option<TimeDelta> {
        let is_used_up = self.remaining.as_deref() == Some("0");
        seconds(self.reset_after.as_deref().filter(|_| is_used_up)?.parse().ok()?)
    }
}

#[cfg(test)]
mod tests {
    use super::{DeliveryResult::*, WebhookFormat::Json, *};

    #[test]
    fn a_status_means_what_its_format_says() {
        for (status, json, discord) in [
            (199, Failed, Failed),
            (200, Delivered, Delivered),
            (299, Delivered, Delivered),
            (300, Failed, Failed),
            (400, Failed, Rejected),
            (401, Failed, Rejected),
            (403, Failed, Failed),
            (404, Failed, Rejected),
            (410, Rejected, Rejected),
            (429, Failed, Failed),
            (500, Failed, Failed),
        ] {
            let result =
                |format| Attempt::of(&Response { status, ..Response::default() }, format, DateTime::UNIX_EPOCH).result;
            assert_eq!((result(Json), result(Discord)), (json, discord), "{status}");
        }
    }

    #[test]
    fn discord_refusing_a_message_drops_it_only_if_its_own_words_were_the_cause() {
        for (status, code, result, words) in [
            (400, 200000, Skipped, "moderation"),
            (400, 220001, Rejected, "thread_id"),
            (400, 10003, Rejected, "thread"),
            (400, 50035, Rejected, "public URL"),
            (403, 40333, Failed, "this server's address"),
            (403, 160005, Failed, "locked"),
        ] {
            let response = Response { status, body: format!(r#"{{"code": {code}}}"#).into(), ..Response::default() };
            let attempt = Attempt::of(&response, Discord, DateTime::UNIX_EPOCH);
            assert_eq!((attempt.result, attempt.error.unwrap().contains(words)), (result, true), "{code}");
        }
    }

    #[test]
    fn a_receiver_is_left_alone_for_as_long_as_it_asks_within_reason() {
        for (format, status, retry_after, remaining, body, milliseconds) in [
            (Json, 503, "120", "", "", Some(120_000)),
            (Json, 503, "Thu, 01 Jan 1970 00:01:00 GMT", "", "", Some(60_000)),
            (Json, 503, "0", "", "", Some(1000)),
            (Json, 503, "999999999", "", "", Some(86_400_000)),
            (Json, 503, "soon", "", "", None),
            (Json, 503, "-1", "", "", None),
            (Json, 503, "NaN", "", "", None),
            (Json, 200, "120", "0", "", None),
            (Json, 429, "2", "", r#"{"retry_after": 1.25}"#, Some(2000)),
            (Discord, 429, "2", "", r#"{"retry_after": 1.25}"#, Some(1250)),
            (Discord, 429, "2", "", "<html>", Some(2000)),
            (Discord, 429, "", "", r#"{"retry_after": 0}"#, Some(100)),
            (Discord, 200, "", "1", "", None),
            (Discord, 200, "", "0", "", Some(750)),
            (Discord, 400, "", "0", "", Some(750)),
        ] {
            let [retry_after, remaining, reset_after] = [retry_after, remaining, "0.75"].map(|text| Some(text.into()));
            let response = Response { status, retry_after, remaining, reset_after, body: body.into() };
            let wait = Attempt::of(&response, format, DateTime::UNIX_EPOCH).wait;
            assert_eq!(wait.map(|wait| wait.num_milliseconds()), milliseconds, "{response:?}");
        }
    }
}
