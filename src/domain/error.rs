//! Domain errors: a refusal by the rules, and an invalid value.

use chrono::{DateTime, Utc};
use serde::Serialize;
use utoipa::ToSchema;

use super::types::text::Name;

/// The stable name of each thing that can go wrong.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, strum::IntoStaticStr, strum::EnumString)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Code {
    MalformedJson,
    Unauthorized,
    InvalidCredentials,
    Forbidden,
    NotQuestHolder,
    OwnAffair,
    Suspended,
    NotFound,
    HunterNotFound,
    InvitationNotFound,
    SetupCodeNotFound,
    LinkNotFound,
    NoHero,
    MethodNotAllowed,
    RequestTimeout,
    UsernameTaken,
    NameTaken,
    SlugTaken,
    AlreadySetUp,
    ExternalIdTaken,
    HunterInParty,
    HunterOnQuest,
    HunterRankTooLow,
    PartyOnQuest,
    QuestNotAvailable,
    QuestNotTaken,
    QuestNotSubmitted,
    QuestNotCompleted,
    AlreadyUndone,
    NotInParty,
    SoloQuestActive,
    PartyQuestLimit,
    TooManyHunters,
    PowerTooLow,
    NoEligibleRank,
    InsufficientFunds,
    BalanceLimit,
    HeroExists,
    PotionUnavailable,
    NotAMage,
    InventoryFull,
    OutOfStock,
    PriceChanged,
    LimitReached,
    NotOpen,
    NotInRulebook,
    RulebookConflict,
    Retired,
    Pending,
    NotPending,
    TooManyCharacters,
    TooManyProposals,
    ProposalClosed,
    PartyFull,
    TooManyOffers,
    ItemInUse,
    NotEnoughItems,
    NotEnoughRenown,
    NotTradable,
    GearNotOwned,
    OfferNotCovered,
    TooManyWebhooks,
    NoPublicUrl,
    NoPassword,
    DiscordNotConnected,
    DiscordInUse,
    DiscordRefused,
    NeedsSignUp,
    AlreadyDone,
    AnotherRunTaken,
    PrerequisiteMissing,
    TooManyConditionalQuests,
    QuestRequired,
    TasksUnfinished,
    QuestIsAutomatic,
    TooManyCounters,
    CounterInUse,
    PowerTooHigh,
    AlreadySignedUp,
    SignUpFull,
    NoSignUp,
    NobodySignedUp,
    SessionStarted,
    SessionUndated,
    TimeConflict,
    FirstComeSeating,
    IdempotencyKeyInUse,
    CursorExpired,
    PreconditionFailed,
    PayloadTooLarge,
    UnsupportedMediaType,
    ValidationFailed,
    IdempotencyKeyReused,
    RateLimited,
    InternalError,
    Unavailable,
}

/// Why something cannot be done.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, ToSchema, thiserror::Error)]
#[schema(as = Reason)]
#[error("{detail}")]
pub struct Refusal {
    /// A stable code. New ones may appear.
    #[schema(value_type = String, example = "power_too_low")]
    pub code: Code,
    /// A sentence that a player could read.
    #[schema(example = "A rank A quest needs 200 power; you have 185.")]
    pub detail: String,
    /// Only with `already_done`, `limit_reached` and `not_open`: when to try again, or null if there is no such time.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<DateTime<Utc>>)]
    pub available_at: Option<Option<DateTime<Utc>>>,
}

impl Code {
    pub fn because(self, detail: impl Into<String>) -> Refusal {
        Refusal { code: self, detail: detail.into(), available_at: None }
    }
}

/// One bad value.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, ToSchema)]
pub struct FieldError {
    /// The field's dotted path, or a spreadsheet's column.
    #[schema(example = "power")]
    pub field: String,
    #[schema(example = "must be from 21 to 100")]
    pub message: String,
    /// For an import: the row, as the spreadsheet numbers it.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub row: Option<u64>,
    /// With `rulebook_conflict`: whether a `hunter`, a `party` or a `quest` is in the way.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub kind: Option<&'static str>,
    /// Its id.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub id: Option<i64>,
    /// Its name or title.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = String)]
    pub name: Option<Name>,
}

impl FieldError {
    pub fn new(field: impl Into<String>, message: impl Into<String>) -> Self {
        Self { field: field.into(), message: message.into(), row: None, kind: None, id: None, name: None }
    }
}

/// For a rule that can fail in either way.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Objection {
    Refused(Refusal),
    Invalid(FieldError),
}
