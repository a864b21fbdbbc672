//! Rate limits on actions that are free to the sender but costly to others. A window starts at the first use.

use crate::domain::types::{ids::UserId, value::word_enum};

word_enum! {
    /// What is counted.
    Quota { Actions = "actions", Creations = "creations", Joins = "joins", WebhookTests = "webhook_tests", DiscordCalls = "discord_calls" }
}

/// One use of a quota.
#[derive(Debug, Clone, Copy)]
pub struct QuotaUse {
    pub quota: Quota,
    /// What is limited: a hunter's id, a hash of an address, or 0 for the whole guild.
    pub subject: i64,
}

impl QuotaUse {
    /// A gift, a spending, an offer, an abandon, leaving a sign-up, a change of interest, or a player's own edit.
    pub fn action_of(hunter: UserId) -> Self {
        Self { quota: Quota::Actions, subject: hunter.0 }
    }

    /// A new character or proposal, of which officers are notified.
    pub fn creation_by(player: UserId) -> Self {
        Self { quota: Quota::Creations, subject: player.0 }
    }
}

impl Quota {
    pub fn limit(self) -> i64 {
        match self {
            Self::Actions => 1000,
            Self::Creations => 20,
            Self::Joins => 60,
            Self::WebhookTests => 5,
            Self::DiscordCalls => 30,
        }
    }

    pub fn window_seconds(self) -> i64 {
        match self {
            Self::Actions | Self::Joins => 3600,
            Self::Creations => 86_400,
            Self::WebhookTests | Self::DiscordCalls => 60,
        }
    }

    /// An address has one count for all guilds.
    pub fn is_server_wide(self) -> bool {
        self == Self::Joins
    }

    /// Completes a message that starts with "Too many".
    pub fn what(self) -> &'static str {
        match self {
            Self::Actions => {
                "gifts, spendings, offers, edits, abandons and cancelled sign-ups by this hunter within an hour"
            }
            Self::Creations => "new characters and proposals by this player within a day",
            Self::Joins => "newcomers from this address within an hour",
            Self::WebhookTests => "tests of this guild's webhooks within a minute",
            Self::DiscordCalls => "checks and changes of this guild's Discord bot within a minute",
        }
    }
}
