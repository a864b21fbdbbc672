//! Webhooks: which events each gets, and when it is tried again or given up.

pub mod address;
pub mod attempt;

use chrono::{DateTime, TimeDelta, Utc};

use self::{
    address::WebhookUrl,
    attempt::{Attempt, DeliveryResult},
};
use super::{
    auth::permission::{Permission, Permissions},
    event::{Audience, Event, EventTypes, FeedEntry, WebhookEvent},
    types::{ids::WebhookId, value::word_enum},
};

pub const MOST_IN_A_GUILD: usize = 10;

const LONGEST_BACKOFF: TimeDelta = TimeDelta::hours(1);
const PATIENCE: TimeDelta = TimeDelta::days(3);

pub const RESTORED: &str = "It was restored from a backup. Unpause it only if this server replaces the old one.";
pub const MAKER_LOST_RIGHTS: &str =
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
    /// Nobody's permission stands behind its URL any more, so whoever unpauses it must lend theirs.
    pub forsaken: bool,
    pub health: DeliveryStatus,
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
        self.types.include(&entry.name) && (self.format == WebhookFormat::Json || entry.audience == Audience::Guild)
    }

    pub fn is_due(&self, now: DateTime<Utc>) -> bool {
        !self.health.paused && self.leased_until.max(self.health.next_attempt_at).is_none_or(|free| free <= now)
    }

    /// Gives the event that says so.
    pub fn pause(&mut self, reason: &str) -> Event {
        self.health.paused = true;
        self.health.last_error = Some(reason.to_owned());
        Event::WebhookPaused(WebhookEvent { reason: Some(reason.to_owned()), ..(&*self).into() })
    }
}

impl DeliveryStatus {
    /// Forgets the failures, so that the next attempt is made at once.
    pub fn start_afresh(&mut self) {
        *self = Self { paused: self.paused, last_success_at: self.last_success_at, ..Self::default() };
    }

    /// Takes in how an attempt went, and gives the reason to pause if there is one.
    pub fn note(&mut self, verdict: &Attempt, now: DateTime<Utc>) -> Option<String> {
        if verdict.fate == DeliveryResult::Delivered {
            self.last_success_at = Some(now);
        }
        // It keeps saying why it was paused.
        if self.paused {
            return None;
        }
        if verdict.moves_on() {
            self.start_afresh();
        }
        self.last_error.clone_from(&verdict.error);
        self.next_attempt_at = verdict.wait.map(|wait| now + wait);
        match verdict.fate {
            DeliveryResult::Delivered | DeliveryResult::Skipped => None,
            DeliveryResult::Gone => verdict.error.clone(),
            DeliveryResult::Failed => {
                let backoff = TimeDelta::seconds(1 << self.failures.min(20)).min(LONGEST_BACKOFF);
                self.next_attempt_at.get_or_insert(now + backoff);
                self.failures += 1;
                let is_hopeless = now - *self.failing_since.get_or_insert(now) >= PATIENCE;
                verdict.error.as_ref().filter(|_| is_hopeless).map(|why| format!("It failed for three days. {why}"))
            }
        }
    }

    /// A test that fails is shown, and counts only if the receiver asks for a wait. One that works ends the wait.
    pub fn note_test(&mut self, verdict: &Attempt, now: DateTime<Utc>) {
        if verdict.fate == DeliveryResult::Delivered {
            self.note(verdict, now);
        } else if !self.paused {
            self.last_error.clone_from(&verdict.error);
            self.next_attempt_at = self.next_attempt_at.max(verdict.wait.map(|wait| now + wait));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const START: DateTime<Utc> = DateTime::UNIX_EPOCH;

    fn verdict(fate: DeliveryResult, wait: Option<TimeDelta>) -> Attempt {
        Attempt { fate, status: None, error: (fate != DeliveryResult::Delivered).then(|| "No.".into()), wait }
    }

    #[test]
    fn the_wait_doubles_from_a_second_to_an_hour_and_a_success_starts_it_over() {
        let mut health = DeliveryStatus::default();
        let mut wait_after = |fate, wait| {
            assert_eq!(health.note(&verdict(fate, wait), START), None);
            health.next_attempt_at.map(|next| (next - START).num_seconds())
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
        let (mut health, failed) = (DeliveryStatus::default(), verdict(DeliveryResult::Failed, None));
        assert_eq!(health.note(&failed, START), None);
        assert_eq!(health.note(&failed, START + PATIENCE - TimeDelta::seconds(1)), None);
        assert_eq!(health.clone().note(&failed, START + PATIENCE).unwrap(), "It failed for three days. No.");
        health.note(&verdict(DeliveryResult::Delivered, None), START + PATIENCE);
        assert_eq!(health.note(&failed, START + PATIENCE), None);
    }

    #[test]
    fn a_paused_webhook_keeps_its_reason() {
        let paused = DeliveryStatus { paused: true, last_error: Some(RESTORED.into()), ..DeliveryStatus::default() };
        let mut health = paused.clone();
        assert_eq!(health.note(&verdict(DeliveryResult::Gone, None), START), None);
        health.note_test(&verdict(DeliveryResult::Failed, None), START);
        health.note_test(&verdict(DeliveryResult::Delivered, None), START);
        assert_eq!(health, DeliveryStatus { last_success_at: Some(START), ..paused });
    }
}
