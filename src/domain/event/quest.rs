//! The data of the events about quests.

use std::collections::{BTreeMap, BTreeSet};

use chrono::{DateTime, Utc};
use serde::Serialize;
use utoipa::ToSchema;

use super::Audience;
use crate::domain::{
    economy::item::NamedItemQuantity,
    guild::rulebook::Rank,
    people::hunter::Hunter,
    quest::{
        Quest, QuestDefinition,
        options::{Repeat, SessionDuration},
        session::Host,
        state::{Participant, TakenBy, TakerKind},
    },
    types::{
        ids::UserId,
        text::{ExternalId, LongText},
    },
};

/// The external ids of a quest's participants and party, which the quest itself does not store.
#[derive(Debug, Clone, Default)]
pub struct ExternalIds {
    hunters: BTreeMap<UserId, ExternalId>,
    party: Option<ExternalId>,
}

impl ExternalIds {
    pub fn of<'a>(
        hunters: impl IntoIterator<Item = (UserId, &'a Option<ExternalId>)>,
        party: Option<ExternalId>,
    ) -> Self {
        Self {
            hunters: hunters.into_iter().filter_map(|(id, external)| Some((id, external.clone()?))).collect(),
            party,
        }
    }

    pub fn with<'a>(mut self, others: impl IntoIterator<Item = (UserId, &'a Option<ExternalId>)>) -> Self {
        self.hunters.extend(Self::of(others, None).hunters);
        self
    }

    fn of_hunter(&self, id: UserId) -> Option<String> {
        self.hunters.get(&id).map(ExternalId::to_string)
    }

    pub fn name(&self, participants: &[Participant]) -> Vec<EventHunter> {
        let named = |Participant { id, name }: &Participant| EventHunter {
            id: id.0,
            name: name.to_string(),
            external_id: self.of_hunter(*id),
        };
        participants.iter().map(named).collect()
    }

    fn name_taker(&self, TakenBy { kind, id, name }: &TakenBy) -> Box<EventTaker> {
        let external_id = match kind {
            TakerKind::Hunter => self.of_hunter(UserId(*id)),
            TakerKind::Party => self.party.as_ref().map(ExternalId::to_string),
            TakerKind::Company => None,
        };
        Box::new(EventTaker { kind: *kind, id: *id, name: name.to_string(), external_id })
    }
}

/// A participant in a quest.
#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct EventHunter {
    pub id: i64,
    pub name: String,
    /// Null without the permission `read`.
    pub external_id: Option<String>,
}

impl From<&Hunter> for EventHunter {
    fn from(Hunter { id, profile, .. }: &Hunter) -> Self {
        Self { id: id.0, name: profile.name.to_string(), external_id: profile.external_id.clone().map(Into::into) }
    }
}

impl From<&Host> for EventHunter {
    fn from(Host { id, name, external_id, .. }: &Host) -> Self {
        Self { id: id.0, name: name.to_string(), external_id: external_id.clone().map(Into::into) }
    }
}

/// The hunter, party or company that took a quest.
#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct EventTaker {
    pub kind: TakerKind,
    pub id: i64,
    pub name: String,
    /// A hunter's is null without the permission `read`.
    pub external_id: Option<String>,
}

/// The data of `quest.*` events.
#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct QuestEvent {
    pub quest_id: i64,
    /// The quest's external id.
    pub external_id: String,
    pub title: String,
    pub rank: Rank,
    pub rank_name: String,
    pub reward_coppers: i64,
    pub reward_text: String,
    /// For a quest that was abandoned or has expired, who held it until then.
    pub taken_by: Option<Box<EventTaker>>,
    /// The participants. In a reminder, those who have a seat. In `quest.seats_given`, the whole list in order.
    pub hunters: Vec<EventHunter>,
    pub starts_at: Option<DateTime<Utc>>,
    pub seats: Option<i64>,
    pub signed_up: i64,
    pub seats_taken: i64,
    /// A hunter or the Guild Master.
    pub host: Option<Box<EventHunter>>,
    pub duration_seconds: Option<i64>,
    pub location: Option<String>,
    pub repeat: Option<Repeat>,
    /// Left out unless it is true.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    #[schema(required = false)]
    pub automatic: bool,
    /// For a run, the id of its repeatable quest.
    pub run_of: Option<i64>,
    pub run_of_external_id: Option<String>,
    /// When the quest closes. Events from earlier versions lack it.
    #[schema(required = false)]
    pub closes_at: Option<DateTime<Utc>>,
    /// Whether the quest is outside its window and has no sign-ups, which hides the event from players.
    #[serde(skip)]
    pub is_hidden: bool,
    /// Only for notices, since not everyone who sees the event may read it.
    #[serde(skip)]
    pub note: Option<LongText>,
    /// Only for notices, in `quest.updated`.
    #[serde(skip)]
    pub edit: Option<Box<QuestEdit>>,
}

#[derive(Debug, Clone)]
pub struct QuestEdit {
    pub before: QuestDefinition,
    pub after: QuestDefinition,
    /// Those who hold the quest, or have signed up for it.
    pub hunters: Vec<i64>,
}

impl QuestEvent {
    pub fn new(quest: &Quest, ids: &ExternalIds) -> Self {
        Self {
            quest_id: quest.id.0,
            external_id: quest.definition.external_id.to_string(),
            title: quest.definition.title.to_string(),
            rank: quest.rank().clone(),
            rank_name: quest.rank().name.clone(),
            reward_coppers: quest.reward().0,
            reward_text: quest.rules.money(quest.reward()),
            taken_by: quest.lifecycle.taken_by.as_ref().map(|by| ids.name_taker(by)),
            hunters: ids.name(&quest.lifecycle.hunters),
            starts_at: quest.starts_at(),
            seats: quest.seats(),
            signed_up: quest.signed_up,
            seats_taken: quest.seats_taken(),
            host: quest.host.as_ref().map(|host| Box::new(host.into())),
            duration_seconds: quest.options().duration_seconds.map(SessionDuration::get),
            location: quest.options().location.clone().map(Into::into),
            repeat: quest.options().repeat,
            automatic: quest.options().automatic,
            run_of: quest.run.as_ref().map(|run| run.of.0),
            run_of_external_id: quest.run.as_ref().map(|run| run.of_external_id.to_string()),
            closes_at: quest.options().window().closes_at,
            is_hidden: quest.is_hidden() && quest.signed_up == 0,
            note: quest.lifecycle.note.clone(),
            edit: None,
        }
    }

    pub(super) fn hunter_ids(&self) -> Vec<UserId> {
        self.hunters.iter().map(|hunter| UserId(hunter.id)).collect()
    }

    pub(super) fn audience(&self) -> Audience {
        self.audience_among(|| self.hunter_ids())
    }

    /// A run's events are visible only to its participants.
    fn audience_among(&self, participants: impl FnOnce() -> Vec<UserId>) -> Audience {
        match self.run_of.map(|_| participants()).as_deref() {
            None if self.is_hidden => Audience::Staff,
            None => Audience::Guild,
            Some(&[one]) => Audience::Hunter(one),
            Some(&[one, other]) => Audience::Pair(one, other),
            Some(hunters) => Audience::Hunters(hunters.into()),
        }
    }
}

/// The data of `quest.completed`.
#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct CompletionEvent {
    #[serde(flatten)]
    pub quest: QuestEvent,
    pub payouts: Vec<EventPayout>,
}

impl CompletionEvent {
    pub(super) fn hunter_ids(&self) -> Vec<UserId> {
        self.quest.hunter_ids()
    }
}

/// The data of `quest.amended`. Each change of a personal award is an `award.corrected`.
#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct AmendmentEvent {
    #[serde(flatten)]
    pub quest: QuestEvent,
    pub payouts: Vec<EventPayout>,
    /// The payouts before this amendment.
    pub previous_payouts: Vec<EventPayout>,
}

impl AmendmentEvent {
    /// Those who were removed too.
    pub fn hunter_ids(&self) -> Vec<UserId> {
        let paid = self.payouts.iter().chain(&self.previous_payouts).map(|payout| UserId(payout.hunter_id));
        Vec::from_iter(BTreeSet::from_iter(paid))
    }

    pub(super) fn audience(&self) -> Audience {
        self.quest.audience_among(|| self.hunter_ids())
    }
}

/// What a quest paid one hunter. Awards are left out.
#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct EventPayout {
    pub hunter_id: i64,
    pub hunter_name: String,
    /// Null without the permission `read`.
    pub hunter_external_id: Option<String>,
    pub amount_coppers: i64,
    pub amount_text: String,
    pub renown: i64,
    pub loot: Vec<NamedItemQuantity>,
}

/// The data of `quest.signed_up`, `quest.sign_up_left` and `quest.seated`.
#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct SignUpEvent {
    #[serde(flatten)]
    pub quest: QuestEvent,
    pub hunter_id: i64,
    pub hunter_name: String,
    /// Null without the permission `read`.
    pub hunter_external_id: Option<String>,
    /// Counted from 1. For a hunter who left, the position that they had.
    pub position: i64,
    pub seated: bool,
}

impl SignUpEvent {
    pub(super) fn hunter_ids(&self) -> Vec<UserId> {
        vec![UserId(self.hunter_id)]
    }
}
