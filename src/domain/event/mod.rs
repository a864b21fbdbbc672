//! The event types, their data and their audiences. No event holds a result text or another hunter's money.

mod character;
mod counter;
mod economy;
mod feed;
mod hunter_edit;
mod hunter_ref;
mod party;
mod proposal;
mod quest;
mod redaction;
mod session;
mod shop;
mod types;
mod webhook;

use std::sync::Arc;

use serde::Serialize;
use utoipa::ToSchema;

pub use self::{
    character::ApprovalEvent,
    counter::{CounterCorrectionEvent, CounterEvent},
    economy::{AwardEvent, GiftEvent, ItemEvent, SpendingEvent},
    feed::{Actor, ActorKind, FeedEntry, Principal, View},
    hunter_edit::{HunterEdit, PartyEdit},
    hunter_ref::HunterRef,
    party::{OfferEvent, PartyEvent},
    proposal::{ProposalEvent, ProposedSession},
    quest::{
        AmendmentEvent, CompletionEvent, EventHunter, EventPayout, ExternalIds, QuestEdit, QuestEvent, SignUpEvent,
    },
    session::{CancellationEvent, RescheduleEvent, UnseatingEvent},
    shop::ShopEvent,
    types::{EventTypes, TypePattern},
    webhook::WebhookEvent,
};
use super::{
    economy::bundle::BundleView,
    guild::rulebook::Rank,
    hero::{
        Class, Hero,
        gear::{Piece, Slot},
    },
    people::hunter::HunterPower,
    types::{ids::UserId, text::ExternalId},
};

/// Who may see an event besides those with `read`, who see all.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Audience {
    Guild,
    Hunter(UserId),
    Pair(UserId, UserId),
    /// More than two.
    Hunters(Arc<[UserId]>),
    Staff,
}

/// Data is about no hunter unless its type has its own `hunter_ids`, which Rust prefers to this one.
trait AboutNobody {
    fn hunter_ids(&self) -> Vec<UserId> {
        Vec::new()
    }
}

impl<T> AboutNobody for T {}

macro_rules! events {
    ($($data:ident, |$this:pat_param| $audience:expr, { $($variant:ident = $name:literal),+ $(,)? })+) => {
        #[derive(Debug, Clone, Serialize)]
        #[serde(untagged)]
        pub enum Event {
            $($($variant($data)),+),+
        }

        /// Each type of event with the name of its data's schema.
        pub const EVENT_TYPES: &[(&str, &str)] = &[$($(($name, stringify!($data))),+),+];

        impl Event {
            pub fn name(&self) -> &'static str {
                match self {
                    $($(Self::$variant(_) => $name),+),+
                }
            }

            /// The hunters whom it is about, if the whole guild sees it. Any other event is about its audience.
            pub fn subjects(&self) -> Vec<UserId> {
                match self {
                    $($(Self::$variant(data))|+ => $data::hunter_ids(data)),+
                }
            }

            pub fn audience(&self) -> Audience {
                match self {
                    $($(Self::$variant($this))|+ => $audience),+
                }
            }
        }

        /// The schemas of every type's data.
        #[derive(utoipa::OpenApi)]
        #[openapi(components(schemas($($data),+)))]
        pub struct EventSchemas;
    };
}

events! {
    GuildEvent, |_| Audience::Guild, { GuildUpdated = "guild.updated" }
    HunterEvent, |data| Audience::Hunter(UserId(data.hunter_id)), {
        HunterCreated = "hunter.created",
        HunterUpdated = "hunter.updated",
        HunterDeleted = "hunter.deleted",
        HunterSuspended = "hunter.suspended",
        HunterReinstated = "hunter.reinstated",
        HunterErased = "hunter.erased",
    }
    ApprovalEvent, |data| Audience::Pair(UserId(data.hunter_id), UserId(data.player_id.unwrap_or(data.hunter_id))), {
        HunterSubmitted = "hunter.submitted",
        HunterApproved = "hunter.approved",
        HunterRejected = "hunter.rejected",
    }
    ProposalEvent, |_| Audience::Guild, {
        ProposalCreated = "proposal.created",
        ProposalUpdated = "proposal.updated",
        ProposalAccepted = "proposal.accepted",
        ProposalDeclined = "proposal.declined",
        ProposalDeleted = "proposal.deleted",
    }
    RulebookEvent, |_| Audience::Guild, { RulebookUpdated = "rulebook.updated" }
    GrowthEvent, |_| Audience::Guild, { HunterGrew = "hunter.grew" }
    PartyEvent, |_| Audience::Guild, {
        PartyCreated = "party.created",
        PartyUpdated = "party.updated",
        PartyDeleted = "party.deleted",
    }
    QuestEvent, |data| data.audience(), {
        QuestCreated = "quest.created",
        QuestUpdated = "quest.updated",
        QuestDeleted = "quest.deleted",
        QuestOpened = "quest.opened",
        QuestClosed = "quest.closed",
        QuestTaken = "quest.taken",
        QuestSubmitted = "quest.submitted",
        QuestRejected = "quest.rejected",
        QuestAbandoned = "quest.abandoned",
        QuestExpired = "quest.expired",
        QuestSeatsGiven = "quest.seats_given",
        QuestReminder = "quest.reminder",
        QuestStarting = "quest.starting",
        QuestTasksFinished = "quest.tasks_finished",
    }
    CompletionEvent, |data| data.quest.audience(), { QuestCompleted = "quest.completed" }
    AmendmentEvent, |data| data.audience(), { QuestAmended = "quest.amended" }
    SignUpEvent, |_| Audience::Guild, {
        QuestSignedUp = "quest.signed_up",
        QuestSignUpLeft = "quest.sign_up_left",
        QuestSeated = "quest.seated",
    }
    UnseatingEvent, |_| Audience::Guild, { QuestUnseated = "quest.unseated" }
    RescheduleEvent, |data| data.quest.audience(), { QuestRescheduled = "quest.rescheduled" }
    CancellationEvent, |data| data.quest.audience(), { QuestCancelled = "quest.cancelled" }
    MoneyEvent, |data| data.hunter_id.map_or(Audience::Staff, |id| Audience::Hunter(UserId(id))), {
        MoneyAdjusted = "money.adjusted"
    }
    HeroEvent, |data| Audience::Hunter(UserId(data.hunter.hunter_id)), {
        HeroCreated = "hero.created",
        HeroUpdated = "hero.updated",
        HeroDeleted = "hero.deleted",
        HeroHealed = "hero.healed",
        HeroDamaged = "hero.damaged",
        HeroFainted = "hero.fainted",
        HeroGainedExperience = "hero.gained_experience",
        HeroLeveledUp = "hero.leveled_up",
    }
    GearEvent, |data| Audience::Hunter(UserId(data.hunter.hunter_id)), {
        GearCreated = "gear.created",
        GearUpdated = "gear.updated",
        GearDeleted = "gear.deleted",
        LoadoutUpdated = "loadout.updated",
    }
    ShopEvent, |data| if data.is_hidden { Audience::Staff } else { Audience::Guild }, {
        ListingCreated = "shop.item_created",
        ListingUpdated = "shop.item_updated",
        ListingDeleted = "shop.item_deleted",
        ListingOpened = "shop.item_opened",
        ListingClosed = "shop.item_closed",
    }
    PurchaseEvent, |data| Audience::Hunter(UserId(data.hunter.hunter_id)), { Purchased = "shop.purchased" }
    ItemEvent, |_| Audience::Guild, {
        ItemCreated = "item.created",
        ItemUpdated = "item.updated",
        ItemDeleted = "item.deleted",
    }
    AwardEvent, |data| Audience::Hunter(UserId(data.hunter.hunter_id)), {
        AwardGiven = "award.given",
        AwardCorrected = "award.corrected",
    }
    CounterCorrectionEvent, |data| Audience::Hunter(UserId(data.hunter.hunter_id)), {
        CounterCorrected = "counter.corrected"
    }
    CounterEvent, |_| Audience::Guild, { CounterDeleted = "counter.deleted" }
    GiftEvent, |data| Audience::Pair(UserId(data.from_id), UserId(data.to_id)), { GiftGiven = "gift.given" }
    SpendingEvent, |data| Audience::Hunter(UserId(data.hunter.hunter_id)), { SpendingMade = "spending.made" }
    ApiKeyEvent, |_| Audience::Staff, { KeyCreated = "api_key.created", KeyDeleted = "api_key.deleted" }
    InvitationEvent, |_| Audience::Staff, {
        InvitationCreated = "invitation.created",
        InvitationUsed = "invitation.used",
        InvitationDeleted = "invitation.deleted",
    }
    WebhookEvent, |_| Audience::Staff, {
        WebhookCreated = "webhook.created",
        WebhookUpdated = "webhook.updated",
        WebhookDeleted = "webhook.deleted",
        WebhookPaused = "webhook.paused",
        WebhookTest = "webhook.test",
    }
    OfferEvent, |data| Audience::Pair(UserId(data.from_id), UserId(data.to_id)), {
        OfferCreated = "offer.created",
        OfferAccepted = "offer.accepted",
        OfferClosed = "offer.closed",
    }
    ImportEvent, |_| Audience::Guild, { ImportCompleted = "import.completed" }
}

/// The data of `guild.*` events.
#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct GuildEvent {
    pub guild_id: i64,
    pub guild_name: String,
}

/// The data of `hunter.*` events.
#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct HunterEvent {
    pub hunter_id: i64,
    pub hunter_name: String,
    /// Null without the permission `read`.
    #[schema(value_type = Option<String>)]
    pub hunter_external_id: Option<ExternalId>,
    /// Only for notices, in `hunter.updated`.
    #[serde(skip)]
    pub edit: Option<Box<HunterEdit>>,
}

impl From<HunterRef> for HunterEvent {
    fn from(HunterRef { id, name, external_id }: HunterRef) -> Self {
        Self { hunter_id: id.0, hunter_name: name.into(), hunter_external_id: external_id, edit: None }
    }
}

/// The data of `rulebook.updated`.
#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct RulebookEvent {
    pub hunters_reranked: usize,
    pub quests_reranked: usize,
}

/// The data of `hunter.grew`: the power that renown has brought them.
#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct GrowthEvent {
    #[serde(flatten)]
    pub hunter: HunterEvent,
    pub power: i64,
    pub rank: Rank,
    pub rank_name: String,
}

impl GrowthEvent {
    fn hunter_ids(&self) -> Vec<UserId> {
        vec![UserId(self.hunter.hunter_id)]
    }

    pub fn of(hunter: HunterRef, power: &HunterPower) -> Event {
        let hunter = hunter.into();
        let rank = power.rank();
        Event::HunterGrew(Self { hunter, power: power.points(), rank: rank.clone(), rank_name: rank.name.clone() })
    }
}

/// The data of `money.*` events. The hunter is null for the treasury.
#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct MoneyEvent {
    pub hunter_id: Option<i64>,
    pub hunter_name: Option<String>,
    /// Null without the permission `read`.
    #[schema(value_type = Option<String>)]
    pub hunter_external_id: Option<ExternalId>,
    pub amount_coppers: i64,
    pub amount_text: String,
    pub reason: String,
}

/// The data of `hero.*` events: the hero after the change.
#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct HeroEvent {
    #[serde(flatten)]
    pub hunter: HunterEvent,
    pub class: Class,
    pub level: i64,
    pub health: i64,
    pub max_health: i64,
    /// Only for notices: the hero before and after a direct change.
    #[serde(skip)]
    pub edit: Option<Box<(Hero, Hero)>>,
}

impl HeroEvent {
    pub fn new(hunter: HunterRef, hero: &Hero) -> Self {
        Self {
            hunter: hunter.into(),
            class: hero.class,
            level: hero.level,
            health: hero.health,
            max_health: hero.max_health,
            edit: None,
        }
    }
}

/// The data of `gear.*` and `loadout.*` events. The piece is null when a slot was emptied.
#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct GearEvent {
    #[serde(flatten)]
    pub hunter: HunterEvent,
    pub slot: Slot,
    pub gear_id: Option<i64>,
    pub gear_name: Option<String>,
}

impl GearEvent {
    pub fn new(hunter: HunterRef, slot: Slot, piece: Option<&Piece>) -> Self {
        let armour = piece.map(Piece::armour);
        let (gear_id, gear_name) = armour.map(|armour| (armour.id.0, armour.name.to_string())).unzip();
        Self { hunter: hunter.into(), slot, gear_id, gear_name }
    }
}

/// The data of `shop.purchased`. Its price is that of the whole quantity.
#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct PurchaseEvent {
    #[serde(flatten)]
    pub hunter: HunterEvent,
    #[serde(flatten)]
    pub item: ShopEvent,
    /// Events from earlier versions lack it, and were for one.
    #[schema(required = false)]
    pub quantity: i64,
    /// The money, items and gear that the buyer got, the draws included. Events from earlier versions lack it.
    #[schema(required = false)]
    pub received: BundleView,
}

/// The data of `api_key.*` events.
#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct ApiKeyEvent {
    pub api_key_id: i64,
    pub api_key_name: String,
}

/// The data of `invitation.*` events.
#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct InvitationEvent {
    /// Null for `POST /invitations/roster`, which makes one event for all its links.
    pub invitation_id: Option<i64>,
    pub links: usize,
    /// Whom it is for, or who joined by it.
    pub hunter_id: Option<i64>,
    pub hunter_name: Option<String>,
    /// Null without the permission `read`.
    #[schema(value_type = Option<String>)]
    pub hunter_external_id: Option<ExternalId>,
}

/// The data of `import.completed`.
#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct ImportEvent {
    /// `hunters`, `quests` or `items`.
    pub kind: String,
    pub created: u64,
    pub updated: u64,
    pub unchanged: u64,
    /// The first 100 quests that it made. Events from earlier versions lack it.
    #[schema(required = false)]
    pub quests: Vec<ImportedQuest>,
    /// Only for notices.
    #[serde(skip)]
    pub edits: Vec<HunterEdit>,
}

#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct ImportedQuest {
    pub id: i64,
    pub title: String,
    pub external_id: String,
}
