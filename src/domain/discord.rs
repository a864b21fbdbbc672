//! A guild's Discord bot: its settings, and what each answer from Discord means for its work.

use std::{collections::BTreeMap, time::Duration};

use chrono::{DateTime, TimeDelta, Utc};

use super::{
    error::{Code, Refusal},
    people::hunter::Profile,
    types::{
        ids::{GuildId, Snowflake},
        text::ExternalId,
        value::Change,
    },
};

const EXTERNAL_PREFIX: &str = "discord:";
const LONGEST_BACKOFF_SECONDS: i64 = 300;
pub const TOKEN_REFUSED: &str = "Discord has refused the bot's token. Reset it in Discord, and enter the new one.";

impl Snowflake {
    /// Only in its one plain spelling, so that no account has two external ids.
    pub fn parse(text: &str) -> Result<Self, String> {
        let id = text.parse().ok().filter(|id: &i64| *id > 0 && id.to_string() == text);
        id.map(Self).ok_or_else(|| "must be a Discord id: a string of digits".into())
    }

    /// The account of the member who has this external id.
    pub fn of_member(external_id: &ExternalId) -> Option<Self> {
        Self::parse(external_id.as_str().strip_prefix(EXTERNAL_PREFIX)?).ok()
    }

    pub fn external_id(self) -> ExternalId {
        ExternalId::stored(&format!("{EXTERNAL_PREFIX}{self}"))
    }
}

impl Profile {
    pub fn discord_account(&self) -> Option<Snowflake> {
        self.external_id.as_ref().and_then(Snowflake::of_member)
    }
}

/// It has no `Debug` or `Display`, so it cannot reach a log.
#[derive(Clone, PartialEq, Eq)]
pub struct BotToken(pub String);

impl BotToken {
    pub fn parse(text: &str) -> Result<Self, String> {
        let text = text.trim();
        let token = text.strip_prefix("Bot ").unwrap_or(text).trim();
        let is_plain = token.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"._-".contains(&byte));
        if is_plain && (1..=200).contains(&token.len()) {
            return Ok(Self(token.to_owned()));
        }
        Err("must be the token from the application's Bot page in Discord".into())
    }
}

/// What Discord says about the application of a token.
#[derive(Debug, Clone)]
pub struct Application {
    pub id: Snowflake,
    /// The bot's own user.
    pub account: Snowflake,
    pub name: String,
    /// In hexadecimal. It verifies interactions.
    pub public_key: String,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct RankRoles(pub BTreeMap<String, Snowflake>);

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct BotSettings {
    pub server: Option<Snowflake>,
    pub channel: Option<Snowflake>,
    pub open_to_join: bool,
    pub rank_roles: RankRoles,
}

#[derive(Debug, Clone)]
pub struct BotChanges {
    pub server_id: Change<Option<Snowflake>>,
    pub channel_id: Change<Option<Snowflake>>,
    pub open_to_join: Change<bool>,
    pub rank_roles: Change<RankRoles>,
}

impl BotSettings {
    /// A channel and roles belong to a server, so they do not outlast a change of it.
    pub fn changed(&self, changes: &BotChanges) -> Self {
        let mut settings = match changes.server_id {
            Change::Set(server) if server != self.server => {
                Self { server, open_to_join: self.open_to_join, ..Self::default() }
            }
            _ => self.clone(),
        };
        changes.channel_id.apply(&mut settings.channel);
        changes.open_to_join.apply(&mut settings.open_to_join);
        changes.rank_roles.apply(&mut settings.rank_roles);
        settings
    }
}

/// How far the bot's work in the background has come.
#[derive(Debug, Clone, Default)]
pub struct Progress {
    pub read_through: i64,
    pub has_work: bool,
    pub commands_stale: bool,
    pub commands_hash: Option<String>,
    pub roles_stale: bool,
    pub leased_until: Option<DateTime<Utc>>,
    pub retry_at: Option<DateTime<Utc>>,
    /// Calls in a row that Discord has not answered.
    pub failures: i64,
    pub problem: Option<String>,
    /// Pauses the registering of commands.
    pub commands_problem: Option<String>,
    /// Pauses all messages in the channel.
    pub channel_problem: Option<String>,
    /// Pauses all changes of roles.
    pub roles_problem: Option<String>,
}

#[derive(Clone)]
pub struct Bot {
    pub guild: GuildId,
    pub application: Application,
    /// `None` after a restore, and once Discord has refused it. No call is made without it.
    pub token: Option<BotToken>,
    pub settings: BotSettings,
    pub progress: Progress,
}

/// Why a call to Discord did nothing, or may have done nothing.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Failure {
    TokenRefused,
    RateLimited(Duration),
    /// Any other 4xx, with Discord's own code and message. The same call would fail again.
    Refused {
        status: u16,
        code: i64,
        message: String,
    },
    /// No answer, a 5xx, or an answer that cannot be read.
    Unavailable(String),
}

impl Bot {
    pub fn is_due(&self, now: DateTime<Utc>) -> bool {
        let Progress { leased_until, retry_at, .. } = self.progress;
        self.token.is_some() && leased_until.max(retry_at).is_none_or(|wait| wait <= now)
    }

    pub fn require_token(&self) -> Result<&BotToken, Refusal> {
        self.token.as_ref().ok_or_else(|| Code::DiscordNotConnected.because(self.problems().join(" ")))
    }

    /// The channel, unless messages in it are paused.
    pub fn open_channel(&self) -> Option<Snowflake> {
        self.settings.channel.filter(|_| self.progress.channel_problem.is_none())
    }

    pub fn problems(&self) -> Vec<String> {
        let Progress { problem, commands_problem, channel_problem, roles_problem, .. } = &self.progress;
        match (&self.token, problem.as_deref()) {
            (None, Some(TOKEN_REFUSED)) => vec![TOKEN_REFUSED.into()],
            (None, _) => vec!["A backup holds no bot token. Enter the token again.".into()],
            _ => [problem, commands_problem, channel_problem, roles_problem].into_iter().flatten().cloned().collect(),
        }
    }

    pub fn drop_token(&mut self) {
        self.token = None;
        self.progress.problem = Some(TOKEN_REFUSED.into());
    }
}

impl Progress {
    /// Tries everything that was refused once more. A wait for a rate limit stays.
    pub fn resume(&mut self) {
        *self = Self {
            read_through: self.read_through,
            has_work: true,
            commands_stale: true,
            commands_hash: self.commands_hash.take(),
            roles_stale: true,
            leased_until: self.leased_until,
            retry_at: self.retry_at.filter(|_| self.failures == 0),
            ..Self::default()
        };
    }

    pub fn back_off(&mut self, cause: &str, now: DateTime<Utc>) {
        let seconds = (1 << self.failures.clamp(0, 16)).min(LONGEST_BACKOFF_SECONDS);
        self.failures += 1;
        self.retry_at = Some(now + TimeDelta::seconds(seconds));
        self.problem = Some(format!("Discord cannot be reached: {cause}. The bot keeps trying."));
    }

    /// Discord has answered. It may have asked for a pause before the next call.
    pub fn note_answer(&mut self, pause: Duration, now: DateTime<Utc>) {
        if std::mem::take(&mut self.failures) > 0 {
            self.problem = None;
        }
        self.retry_at = TimeDelta::from_std(pause).ok().and_then(|pause| now.checked_add_signed(pause));
    }
}

pub fn not_connected() -> Refusal {
    Code::DiscordNotConnected.because("This guild has no Discord bot.")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_member_has_one_spelling() {
        for (external_id, account) in [
            ("discord:42", Some(42)),
            ("discord:042", None),
            ("discord:+42", None),
            ("discord:0", None),
            ("discord:9223372036854775808", None),
            ("chat:42", None),
        ] {
            assert_eq!(Snowflake::of_member(&ExternalId::stored(external_id)), account.map(Snowflake), "{external_id}");
        }
    }

    #[test]
    fn a_token_is_read_as_it_is_pasted_and_can_break_no_header() {
        for (pasted, token) in [(" a.b-c_1\n", Some("a.b-c_1")), ("Bot a.b", Some("a.b")), ("a\r\nb", None), ("", None)]
        {
            assert_eq!(BotToken::parse(pasted).ok().map(|token| token.0).as_deref(), token, "{pasted:?}");
        }
    }

    #[test]
    fn the_wait_doubles_up_to_five_minutes() {
        let (mut progress, now) = (Progress::default(), DateTime::UNIX_EPOCH);
        let waits = [(); 11].map(|()| {
            progress.back_off("down", now);
            progress.retry_at.unwrap().timestamp()
        });
        assert_eq!(waits, [1, 2, 4, 8, 16, 32, 64, 128, 256, 300, 300]);
        progress.note_answer(Duration::ZERO, now);
        assert_eq!((progress.failures, progress.problem), (0, None));
    }
}
