//! Webhooks: which events each gets, and when it is tried again or given up.

pub mod attempt;
pub mod url;

use chrono::{DateTime, TimeDelta, Utc};

use self::{
    attempt::{Attempt, DeliveryResult},
    url::WebhookUrl,
};
use super::{
    auth::permission::{Permission, Permissions},
    event::{Audience, Event, EventTypes, FeedEntry, WebhookEvent},
    types::{ids::WebhookId, value::word_enum},
};

pub const MAX_WEBHOOKS: usize = 10;

const LONGEST_BACKOFF: TimeDelta = TimeDelta::hours(1);
const PAUSE_AFTER: TimeDelta = TimeDelta::days(3);

pub const RESTORED: &str = "It was restored from a backup. Unpause it only if this server replaces the old one.";
pub const ISSUER_LOST_PERMISSION: &str =
    "Whoever set its URL no longer has the permission to. Unpause it only if you trust where it leads.";
pub const EVENTS_PRUNED: &str =
    "Some events were deleted for their age before it got them. Unpause it to go on with the oldest that is kept.";

word_enum! {
    /// `json` sends each event, signed. `discord` posts what the whole guild may see to a channel.
    WebhookFormat { Json = "json", Discord = "discord" }
}

impl WebhookFormat {
    pub fn default_types(self) -> EventTypes {
        match self {
            Self::Json => EventTypes::default(),
            Self::Discord => EventTypes::stored([
                "quest.created",
                "quest.completed",
                "quest.seated",
                "quest.starting",
                "hunter.grew",
                "import.completed",
                "quest.cancelled",
                "quest.rescheduled",
                "quest.unseated",
            ]),
        }
    }

    /// What it takes to say where a webhook leads.
    pub fn needs(self) -> Permissions {
        match self {
            Self::Json => vec![Permission::Settings, Permission::Read].into(),
            Self::Discord => vec![Permission::Settings].into(),
        }
    }
}

/// It has no `Debug`, so that its secrets cannot reach a log.
#[derive(Clone)]
pub struct Webhook {
    pub id: WebhookId,
    pub format: WebhookFormat,
    pub url: WebhookUrl,
    pub secret: String,
    pub types: EventTypes,
    /// The position in the feed up to which it has had its events.
    pub sent_through: i64,
    pub leased_until: Option<DateTime<Utc>>,
    /// Whoever set its URL has lost the permission, so whoever unpauses it needs that, and becomes its issuer.
    pub owner_revoked: bool,
    pub status: DeliveryStatus,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct DeliveryStatus {
    pub paused: bool,
    /// In a row.
    pub failures: i64,
    pub failing_since: Option<DateTime<Utc>>,
    pub next_attempt_at: Option<DateTime<Utc>>,
    pub last_success_at: Option<DateTime<Utc>>,
    pub last_error: Option<String>,
}

impl Webhook {
    pub fn wants(&self, entry: &FeedEntry) -> bool {
        if self.format == WebhookFormat::Json {
            return self.types.include(&entry.name);
        }
        // What has a window is new to the guild when it opens.
        let as_new = entry.name.strip_suffix("opened").map(|start| format!("{start}created"));
        (self.types.include(&entry.name) || as_new.is_some_and(|name| self.types.include(&name)))
            && entry.audience == Audience::Guild
    }

    pub fn is_due(&self, now: DateTime<Utc>) -> bool {
        !self.status.paused && self.leased_until.max(self.status.next_attempt_at).is_none_or(|free| free <= now)
    }

    /// Gives the event that says so.
    pub fn pause(&mut self, reason: &str) -> Event {
        self.status.paused = true;
        self.status.last_error = Some(reason.to_owned());
        Event::WebhookPaused(WebhookEvent { reason: Some(reason.to_owned()), ..(&*self).into() })
    }
}

impl DeliveryStatus {
    /// Forgets the failures, so that the next attempt is made at once.
    pub fn reset(&mut self) {
        *self = Self { paused: self.paused, last_success_at: self.last_success_at, ..Self::default() };
    }

    /// Records how an attempt went, and gives the reason to pause if there is one.
    pub fn note(&mut self, attempt: &Attempt, now: DateTime<Utc>) -> Option<String> {
        if attempt.result == DeliveryResult::Delivered {
            self.last_success_at = Some(now);
        }
        // It keeps saying why it was paused.
        if self.paused {
            return None;
        }
        if attempt.moves_on() {
            self.reset();
        }
        self.last_error.clone_from(&attempt.error);
        self.next_attempt_at = attempt.wait.map(|wait| now + wait);
        match attempt.result {
            DeliveryResult::Delivered | DeliveryResult::Skipped => None,
            DeliveryResult::Rejected => attempt.error.clone(),
            DeliveryResult::Failed => {
                let backoff = TimeDelta::seconds(1 << self.failures.min(20)).min(LONGEST_BACKOFF);
                self.next_attempt_at.get_or_insert(now + backoff);
                self.failures += 1;
                let is_hopeless = now - *self.failing_since.get_or_insert(now) >= PAUSE_AFTER;
                attempt.error.as_ref().filter(|_| is_hopeless).map(|why| format!("It failed for three days. {why}"))
            }
        }
    }

    /// A test that fails is shown, and counts only if the receiver asks for a wait. One that works ends the wait.
    pub fn note_test(&mut self, attempt: &Attempt, now: DateTime<Utc>) {
        if attempt.result == DeliveryResult::Delivered {
            self.note(attempt, now);
        } else if !self.paused {
            self.last_error.clone_from(&attempt.error);
            self.next_attempt_at = self.next_attempt_at.max(attempt.wait.map(|wait| now + wait));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const START: DateTime<Utc> = DateTime::UNIX_EPOCH;

    fn attempt(result: DeliveryResult, wait: Option<TimeDelta>) -> Attempt {
        Attempt { result, status: None, error: (result != DeliveryResult::Delivered).then(|| "No.".into()), wait }
    }

    #[test]
    fn the_wait_doubles_from_a_second_to_an_hour_and_a_success_starts_it_over() {
        let mut status = DeliveryStatus::default();
        let mut wait_after = |result, wait| {
            assert_eq!(status.note(&attempt(result, wait), START), None);
            status.next_attempt_at.map(|next| (next - START).num_seconds())
        };
        let waits: Vec<_> = (0..80).filter_map(|_| wait_after(DeliveryResult::Failed, None)).collect();
        assert_eq!(waits[..13], [1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 3600]);
        assert_eq!(waits[79], 3600);
        assert_eq!(wait_after(DeliveryResult::Failed, Some(TimeDelta::seconds(7))), Some(7));
        assert_eq!(wait_after(DeliveryResult::Delivered, None), None);
        assert_eq!(wait_after(DeliveryResult::Failed, None), Some(1));
    }

    #[test]
    fn three_days_of_nothing_but_failure_are_a_reason_to_pause() {
        let (mut status, failed) = (DeliveryStatus::default(), attempt(DeliveryResult::Failed, None));
        assert_eq!(status.note(&failed, START), None);
        assert_eq!(status.note(&failed, START + PAUSE_AFTER - TimeDelta::seconds(1)), None);
        assert_eq!(status.clone().note(&failed, START + PAUSE_AFTER).unwrap(), "It failed for three days. No.");
        status.note(&attempt(DeliveryResult::Delivered, None), START + PAUSE_AFTER);
        assert_eq!(status.note(&failed, START + PAUSE_AFTER), None);
    }

    #[test]
    fn a_paused_webhook_keeps_its_reason() {
        let paused = DeliveryStatus { paused: true, last_error: Some(RESTORED.into()), ..DeliveryStatus::default() };
        let mut status = paused.clone();
        assert_eq!(status.note(&attempt(DeliveryResult::Rejected, None), START), None);
        status.note_test(&attempt(DeliveryResult::Failed, None), START);
        status.note_test(&attempt(DeliveryResult::Delivered, None), START);
        assert_eq!(status, DeliveryStatus { last_success_at: Some(START), ..paused });
    }
}
