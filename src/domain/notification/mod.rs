//! Who is told of an event, and in what words. A notice is that message; each recipient's copy is a notification.

mod character;
mod economy;
mod hero;
mod hunter_edit;
mod of_event;
mod people;
mod proposal;
mod quest;
mod quest_edit;
mod session;
mod text;

use chrono::{DateTime, Utc};

pub use self::text::{Part, Text, Wording};
use super::{
    auth::permission::Permission,
    event::{Actor, ActorKind, Principal, QuestEvent},
    types::ids::{OfferId, ProposalId, QuestId, UserId},
};

/// In characters. The rest of a memo is left out.
const LONGEST_MEMO: usize = 240;

#[derive(Debug, Clone)]
pub struct Notice {
    pub recipients: Recipients,
    pub text: Text,
    /// A user's own words, which follow the text.
    pub memo: Option<String>,
    pub quest: Option<QuestId>,
    /// `None` for one that stays true.
    pub lasts: Option<Lasts>,
    /// Whether it also goes to whoever caused it.
    pub includes_doer: bool,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Recipients {
    Hunters(Vec<UserId>),
    /// Whoever has the permission when they read, except these hunters and their players.
    Officers(Permission, Vec<UserId>),
}

/// How long a notification is shown. A later one of the same kind about the same quest also ends it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Lasts {
    WhileTaken,
    WhileSubmitted,
    /// While the session is available and the recipient has signed up for it.
    WhileSignedUp,
    /// While the session is available and is still to start at this time.
    UntilStart(DateTime<Utc>),
    WhileOffered(OfferId),
    /// While it is the officers' turn to approve this character.
    WhilePending(UserId),
    WhileProposed(ProposalId),
}

/// Who is behind an event. Both are `None` for the clock, and for an API key that acts for nobody.
#[derive(Debug, Clone, Copy, Default)]
pub struct Cause {
    /// The user who did it. An API key that acts for a hunter relays that hunter's own action.
    pub doer: Option<UserId>,
    /// The user in whose name it was done.
    pub principal: Option<UserId>,
    pub is_clock: bool,
}

impl Cause {
    pub fn of(actor: Option<&Actor>) -> Self {
        let user = |one: &Principal| (one.kind != ActorKind::ApiKey).then_some(UserId(one.id));
        let principal = actor.and_then(|actor| user(&actor.principal));
        let sender = actor.and_then(|actor| actor.via.as_ref()).and_then(user);
        Self { doer: sender.or(principal), principal, is_clock: actor.is_none() }
    }

    fn is_in_name_of(self, hunter: i64) -> bool {
        self.principal == Some(UserId(hunter))
    }
}

impl Notice {
    fn new(recipients: Recipients, text: Text) -> Self {
        Self { recipients, text, memo: None, quest: None, lasts: None, includes_doer: false }
    }

    fn to(hunters: impl IntoIterator<Item = i64>, text: Text) -> Self {
        Self::new(Recipients::Hunters(hunters.into_iter().map(UserId).collect()), text)
    }

    fn to_officers(permission: Permission, except: impl IntoIterator<Item = i64>, text: Text) -> Self {
        Self::new(Recipients::Officers(permission, except.into_iter().map(UserId).collect()), text)
    }

    fn about(self, quest: &QuestEvent) -> Self {
        Self { quest: Some(QuestId(quest.quest_id)), ..self }
    }

    fn lasts(self, lasts: Lasts) -> Self {
        Self { lasts: Some(lasts), ..self }
    }

    fn memo(self, memo: &str) -> Self {
        let mut line = Vec::from_iter(memo.split_whitespace()).join(" ");
        if let Some((end, _)) = line.char_indices().nth(LONGEST_MEMO) {
            line.replace_range(end.., "…");
        }
        Self { memo: Some(line).filter(|line| !line.is_empty()), ..self }
    }

    /// For a milestone, which is news even to the hunter whose action reached it.
    fn including_doer(self) -> Self {
        Self { includes_doer: true, ..self }
    }

    /// `None` if nobody else is left. The doer's other characters are left out when it is stored.
    fn without_doer(mut self, cause: Cause) -> Option<Self> {
        let Recipients::Hunters(hunters) = &mut self.recipients else { return Some(self) };
        hunters.retain(|hunter| self.includes_doer || Some(*hunter) != cause.doer);
        (!hunters.is_empty()).then_some(self)
    }
}

/// One recipient's copy of a notice, as it is stored.
#[derive(Debug, Clone)]
pub struct Notification {
    pub id: i64,
    pub event_type: String,
    /// `None` for one that goes to officers.
    pub hunter: Option<UserId>,
    pub quest: Option<QuestId>,
    pub doer: Option<UserId>,
    pub text: Text,
    pub memo: Option<String>,
    pub created_at: DateTime<Utc>,
    pub is_read: bool,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_memo_is_one_line_of_limited_length() {
        let memo = |words: &str| Notice::to([1], Text::default()).memo(words).memo;
        assert_eq!(memo(" for\n the  rope ").as_deref(), Some("for the rope"));
        assert_eq!(memo(" \n"), None);
        assert_eq!(memo(&"é".repeat(240)), Some("é".repeat(240)));
        assert_eq!(memo(&"é".repeat(241)), Some("é".repeat(240) + "…"));
    }
}
