//! An event's envelope in the feed: its actor, and who may see it.

use chrono::{DateTime, Utc};
use serde::Serialize;
use utoipa::ToSchema;

use super::{
    Audience,
    redaction::{redact_actor, redact_data},
};
use crate::domain::types::{
    ids::{GuildId, UserId},
    text::{ExternalId, Name},
    value::word_enum,
};

word_enum! {
    /// Who can make a change.
    ActorKind { GuildMaster = "guild_master", Hunter = "hunter", ApiKey = "api_key" }
}

/// The Guild Master, a hunter or an API key.
#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct Principal {
    pub kind: ActorKind,
    pub id: i64,
    #[schema(value_type = String)]
    pub name: Name,
    /// A hunter's. Null without the permission `read`.
    #[schema(value_type = Option<String>)]
    pub external_id: Option<ExternalId>,
}

/// Who made a change.
#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct Actor {
    #[serde(flatten)]
    pub principal: Principal,
    /// The Guild Master, key, officer or player who acted as this hunter.
    pub via: Option<Principal>,
}

/// Which of a guild's events someone may see.
#[derive(Debug, Clone, Copy)]
pub enum View {
    All,
    /// The guild-wide events, and this hunter's own.
    Public(Option<UserId>),
}

impl View {
    pub fn shows(self, audience: &Audience) -> bool {
        match (self, audience) {
            (Self::All, _) | (_, Audience::Guild) => true,
            (Self::Public(own), Audience::Hunter(hunter)) => own == Some(*hunter),
            (Self::Public(own), Audience::Pair(one, other)) => own == Some(*one) || own == Some(*other),
            (Self::Public(own), Audience::Hunters(hunters)) => own.is_some_and(|own| hunters.contains(&own)),
            (Self::Public(_), Audience::Staff) => false,
        }
    }
}

/// An event in the feed, with its actor and data as the JSON that was written.
#[derive(Debug, Clone)]
pub struct FeedEntry {
    pub position: i64,
    pub guild: GuildId,
    pub audience: Audience,
    pub name: String,
    pub actor: Option<String>,
    pub data: String,
    pub created_at: DateTime<Utc>,
}

impl FeedEntry {
    /// The entry as shown to a reader without `read`.
    pub fn redacted(self) -> serde_json::Result<Self> {
        let actor = self.actor.as_deref().map(redact_actor).transpose()?;
        Ok(Self { actor, data: redact_data(&self.data)?, ..self })
    }
}
