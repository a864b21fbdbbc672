//! What a receiver's answer, or its silence, means. No part of an answer but its status is ever repeated.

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
pub enum Silence {
    Barred,
    TooSlow,
    Insecure,
    Unreachable,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fate {
    Delivered,
    /// This message will never be taken, but the next may be.
    Skipped,
    Failed,
    /// No message will ever be taken.
    Gone,
}

#[derive(Debug, Clone)]
pub struct Verdict {
    pub fate: Fate,
    pub status: Option<u16>,
    /// A sentence for an organiser.
    pub error: Option<String>,
    /// How long the receiver wants to be left alone.
    pub wait: Option<TimeDelta>,
}

impl From<Silence> for Verdict {
    fn from(silence: Silence) -> Self {
        let error = match silence {
            Silence::Barred => {
                "Its host has no address that this server may call. Check the URL: a private address, or one \
                 without https, must be listed in --webhook-allow by the server's operator."
            }
            Silence::TooSlow => "The receiver did not answer within 10 seconds.",
            Silence::Insecure => "No secure connection could be made. Check the receiver's certificate.",
            Silence::Unreachable => "The receiver could not be reached, or hung up without an answer.",
        };
        Self { fate: Fate::Failed, status: None, error: Some(error.into()), wait: None }
    }
}

impl Verdict {
    pub fn of(response: &Response, format: WebhookFormat, now: DateTime<Utc>) -> Self {
        let status = response.status;
        let (fate, meaning) = match (status, format) {
            (200..=299, _) => (Fate::Delivered, ""),
            (300..=399, _) => (Fate::Failed, ", a redirect, which is not followed. Give the URL that it leads to"),
            (400, Discord) => (Fate::Skipped, ", so one message was left out. A forum channel needs a thread_id"),
            (401 | 404, Discord) => (Fate::Gone, ": the channel's webhook was deleted, or its URL is not whole"),
            (410, _) => (Fate::Gone, ": it wants no more events"),
            (429, _) => (Fate::Failed, ": too many messages at once"),
            _ => (Fate::Failed, ""),
        };
        let who = if format == Discord { "Discord" } else { "The receiver" };
        let error = (fate != Fate::Delivered).then(|| format!("{who} answered {status}{meaning}."));
        let asked = response.retry_after(now).filter(|_| fate == Fate::Failed);
        let wait = match format {
            Discord => response.exact_retry_after().or(asked).max(response.until_reset()),
            WebhookFormat::Json => asked,
        };
        Self { fate, status: Some(status), error, wait: wait.map(|wait| wait.clamp(SHORTEST_WAIT, LONGEST_WAIT)) }
    }

    /// Whether the next event's turn has come.
    pub fn moves_on(&self) -> bool {
        matches!(self.fate, Fate::Delivered | Fate::Skipped)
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
    use super::{Fate::*, WebhookFormat::Json, *};

    #[test]
    fn a_status_means_what_its_format_says() {
        for (status, json, discord) in [
            (199, Failed, Failed),
            (200, Delivered, Delivered),
            (299, Delivered, Delivered),
            (300, Failed, Failed),
            (400, Failed, Skipped),
            (401, Failed, Gone),
            (403, Failed, Failed),
            (404, Failed, Gone),
            (410, Gone, Gone),
            (429, Failed, Failed),
            (500, Failed, Failed),
        ] {
            let fate =
                |format| Verdict::of(&Response { status, ..Response::default() }, format, DateTime::UNIX_EPOCH).fate;
            assert_eq!((fate(Json), fate(Discord)), (json, discord), "{status}");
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
            let wait = Verdict::of(&response, format, DateTime::UNIX_EPOCH).wait;
            assert_eq!(wait.map(|wait| wait.num_milliseconds()), milliseconds, "{response:?}");
        }
    }
}
