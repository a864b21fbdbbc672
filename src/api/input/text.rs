//! How each kind of text and each fixed word is read, and its schema.

use serde_json::Value;
use utoipa::openapi::ObjectBuilder;

use super::{Components, Input, Reader, SchemaRef, schema, values::value};
use crate::{
    domain::{
        auth::permission::Permission,
        economy::{
            leaderboard::LeaderboardOrder,
            ledger::TransferKind,
            shop::{WareKind, limit::LimitPeriod},
        },
        guild::rulebook::{FieldKind, Preset},
        hero::{Class, PotionSize, gear::Slot},
        people::offer::OfferKind,
        quest::{
            eligibility::Mode,
            objective::{QuestType, Rarity},
            options::{Repeat, Seating},
            proposal::ProposalState,
        },
        types::{
            calendar::Period,
            normalize::shows_nothing,
            text::{ExternalId, Gender, Location, LongText, Name, Password, Slug, TaskKey, Text, Username, one_line},
            time_zone::TimeZone,
            value::Word,
        },
        webhook::WebhookFormat,
    },
    service::{
        Order,
        quest::{Holding, Timing},
    },
    spreadsheet::{
        former::DeletedRows,
        hunters::{KnownMoney, MatchOn},
        progress::KnownProgress,
    },
};

fn text_schema<T: Text>() -> ObjectBuilder {
    schema::string().min_length(Some(T::MIN_CHARS)).max_length(Some(T::MAX_CHARS))
}

macro_rules! texts {
    ($($type:ty),*) => {$(value!($type, text_schema::<Self>(), |value, reader| reader.text(value, Self::parse));)*};
}
texts!(Location, Name, Gender, ExternalId, LongText, Password, TaskKey);
value!(Username, text_schema::<Self>().pattern(Some(r"^\S+$")), |value, reader| reader.text(value, Self::parse));
value!(Slug, text_schema::<Self>().pattern(Some("^[a-z0-9-]+$")), |value, reader| reader.text(value, Self::parse));

/// Part of a credential. If it is ill-formed it is simply wrong, and gets the same answer as any wrong one.
#[derive(Clone)]
pub struct AnyText(pub String);
value!(AnyText, schema::string(), |value, reader| reader.text(value, |text| Ok(Self(text.into()))));

/// A note or reason that is required, and so must say something.
#[derive(Clone)]
pub struct Filled(pub LongText);
value!(Filled, text_schema::<LongText>().min_length(Some(1)), |value, reader| {
    reader.text(value, |text| match LongText::parse(text)? {
        text if shows_nothing(text.as_str()) => Err("must not be empty".to_owned()),
        text => Ok(Self(text)),
    })
});

/// Text to look for. Empty, it matches everything.
#[derive(Clone)]
pub struct Search(pub String);
impl Search {
    pub fn text(search: &Option<Self>) -> String {
        search.as_ref().map(|search| search.0.clone()).unwrap_or_default()
    }
}

value!(Search, schema::string().max_length(Some(Name::MAX_CHARS)), |value, reader| {
    reader.text(value, |text| match one_line(text)? {
        text if text.chars().count() > Name::MAX_CHARS => {
            Err(format!("must have at most {} characters", Name::MAX_CHARS))
        }
        text => Ok(Self(text)),
    })
});

value!(TimeZone, schema::string().examples(["Europe/Berlin"]), |value, reader| {
    reader
        .text(value, |name| Self::named(name.trim()).ok_or_else(|| "must be a time zone such as Europe/Berlin".into()))
});

macro_rules! words {
    ($($type:ty),*) => {$(
        impl Input for $type {
            fn read(value: Value, reader: &mut Reader) -> Option<Self> {
                reader.text(value, <Self as Word>::parse)
            }

            fn schema(components: &mut Components) -> SchemaRef {
                schema::of::<Self>(components)
            }
        }
    )*};
}
words!(
    FieldKind,
    ProposalState,
    Preset,
    Permission,
    OfferKind,
    WebhookFormat,
    QuestType,
    Rarity,
    Mode,
    Class,
    PotionSize,
    Slot,
    WareKind,
    LimitPeriod,
    MatchOn,
    KnownMoney,
    DeletedRows,
    KnownProgress,
    LeaderboardOrder,
    Holding,
    Period,
    Repeat,
    Seating,
    Timing,
    TransferKind,
    Order
);
