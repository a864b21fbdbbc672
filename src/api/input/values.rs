//! How numbers, ids, times and lists are read, and their schemas.

use chrono::{DateTime, Utc};
use serde_json::Value;
use utoipa::{
    PartialSchema, ToSchema,
    openapi::{ArrayBuilder, KnownFormat, ObjectBuilder, SchemaFormat, Type, schema::AdditionalProperties},
};

use super::{Components, Input, Reader, SchemaRef, schema};
use crate::domain::{
    auth::permission::{Permission, Permissions},
    economy::{ledger::Adjustment, money::MAX_AMOUNT},
    guild::rulebook::Rank,
    hero::MAX_NUMBER,
    people::{
        character::FieldChanges,
        hunter::{HunterKey, HunterPower, OtherExternalIds},
        party::MemberIds,
    },
    types::{
        ids::{GearId, ItemId, ProposalId, QuestId, UserId},
        reference::{Kind, PREFIX},
        text::{ExternalId, Metadata, Text},
        value::{AtMost, Bounded, Change, MAX_SAFE_INTEGER, OptionalFlag, Tenths},
        window::Moment,
    },
};

pub type Id = Bounded<1, MAX_SAFE_INTEGER>;

/// Left out and null both mean none.
impl<T: Input> Input for Option<T> {
    fn read(value: Value, reader: &mut Reader) -> Option<Self> {
        if value.is_null() { Some(None) } else { T::read(value, reader).map(Some) }
    }

    fn schema(components: &mut Components) -> SchemaRef {
        schema::nullable(T::schema(components))
    }

    fn absent() -> Option<Self> {
        Some(None)
    }
}

impl<T: Input> Input for Change<T> {
    fn read(value: Value, reader: &mut Reader) -> Option<Self> {
        T::read(value, reader).map(Self::Set)
    }

    fn schema(components: &mut Components) -> SchemaRef {
        T::schema(components)
    }

    fn absent() -> Option<Self> {
        Some(Self::Keep)
    }
}

/// Implements `Input` from a schema and a way to read.
macro_rules! value {
    ($type:ty, $schema:expr, |$value:ident, $reader:ident| $read:expr) => {
        impl Input for $type {
            fn read($value: Value, $reader: &mut Reader) -> Option<Self> {
                $read
            }

            fn schema(_: &mut Components) -> SchemaRef {
                $schema.into()
            }
        }
    };
}

pub(super) use value;

impl<const MIN: i64, const MAX: i64> Input for Bounded<MIN, MAX> {
    fn read(value: Value, reader: &mut Reader) -> Option<Self> {
        reader.integer(value, Self::new)
    }

    fn schema(_: &mut Components) -> SchemaRef {
        schema::integer(MIN, MAX).into()
    }
}

impl Input for Rank {
    fn read(value: Value, reader: &mut Reader) -> Option<Self> {
        let rules = reader.rules.clone();
        reader.text(value, |key| rules.rank_keyed(key))
    }

    fn schema(components: &mut Components) -> SchemaRef {
        schema::of::<Self>(components)
    }
}

impl Input for Permissions {
    fn read(value: Value, reader: &mut Reader) -> Option<Self> {
        Vec::<Permission>::read(value, reader).map(Self::from)
    }

    fn schema(components: &mut Components) -> SchemaRef {
        <Vec<Permission> as Input>::schema(components)
    }
}

/// For a query.
impl Input for HunterKey {
    fn read(value: Value, reader: &mut Reader) -> Option<Self> {
        match value.as_str().and_then(|text| text.strip_prefix(PREFIX)) {
            Some(id) => reader.accept(ExternalId::parse(id).map(Self::External)),
            None => Id::read(value, reader).map(|id| Self::Id(UserId(id.get()))),
        }
    }

    fn schema(_: &mut Components) -> SchemaRef {
        id_or_external()
    }
}

fn id_or_external() -> SchemaRef {
    let external = schema::string().pattern(Some("^external:.+"));
    utoipa::openapi::OneOfBuilder::new().item(schema::integer(1, MAX_SAFE_INTEGER)).item(external).into()
}

impl Input for OtherExternalIds {
    fn read(value: Value, reader: &mut Reader) -> Option<Self> {
        let ids = Option::<Vec<ExternalId>>::read(value, reader)?;
        reader.accept(Self::new(ids.unwrap_or_default()))
    }

    fn schema(components: &mut Components) -> SchemaRef {
        let ids = ArrayBuilder::new().items(ExternalId::schema(components)).unique_items(true);
        schema::nullable(ids.max_items(Some(Self::MAX)).into())
    }
}

/// A bad item does not hide the next one.
impl<T: Input> Input for Vec<T> {
    fn read(value: Value, reader: &mut Reader) -> Option<Self> {
        let Value::Array(items) = value else { return reader.refuse("must be an array") };
        let read = |(place, item): (usize, Value)| reader.at(&place.to_string(), |reader| T::read(item, reader));
        Vec::from_iter(items.into_iter().enumerate().map(read)).into_iter().collect()
    }

    fn schema(components: &mut Components) -> SchemaRef {
        ArrayBuilder::new().items(T::schema(components)).into()
    }
}

/// Left out and null both mean none.
impl<T: Input, const MAX: usize> Input for AtMost<T, MAX> {
    fn read(value: Value, reader: &mut Reader) -> Option<Self> {
        let values = Option::<Vec<T>>::read(value, reader)?;
        reader.accept(Self::new(values.unwrap_or_default()))
    }

    fn schema(components: &mut Components) -> SchemaRef {
        schema::nullable(ArrayBuilder::new().items(T::schema(components)).max_items(Some(MAX)).into())
    }

    fn absent() -> Option<Self> {
        Some(Self::default())
    }
}

// For a document whose limits depend on each other, and are checked together.
value!(i64, schema::integer(0, MAX_SAFE_INTEGER), |value, reader| reader.integer(value, Ok));
value!(String, schema::string(), |value, reader| reader.text(value, |text| Ok(text.into())));

value!(HunterPower, schema::integer(0, 1_000_000), |value, reader| {
    let rules = reader.rules.clone();
    reader.integer(value, |power| Self::new(power, &rules))
});

value!(UserId, id_or_external(), |value, reader| reader.id(value, Kind::Hunter).map(Self));
value!(ItemId, id_or_external(), |value, reader| reader.id(value, Kind::Item).map(Self));
value!(GearId, schema::integer(1, MAX_SAFE_INTEGER), |value, reader| Id::read(value, reader).map(|id| Self(id.get())));
value!(
    DateTime<Utc>,
    schema::string().format(Some(SchemaFormat::KnownFormat(KnownFormat::DateTime))),
    |value, reader| {
        let fault = |_| "must be a time like 2026-03-01T18:00:00Z (in a URL, write + as %2B)".to_owned();
        reader.text(value, |text| DateTime::parse_from_rfc3339(text).map(|time| time.to_utc()).map_err(fault))
    }
);
value!(Moment, <DateTime<Utc> as Input>::schema(&mut Vec::new()), |value, reader| {
    DateTime::<Utc>::read(value, reader).and_then(|time| reader.accept(Self::new(time)))
});
value!(QuestId, id_or_external(), |value, reader| reader.id(value, Kind::Quest).map(Self));
value!(ProposalId, schema::integer(1, MAX_SAFE_INTEGER), |value, reader| {
    Id::read(value, reader).map(|id| Self(id.get()))
});
value!(Adjustment, schema::integer(-MAX_AMOUNT, MAX_AMOUNT), |value, reader| reader.integer(value, Self::new));

value!(bool, ObjectBuilder::new().schema_type(Type::Boolean), |value, reader| match value {
    Value::Bool(flag) => Some(flag),
    Value::String(text) if reader.in_query && text.eq_ignore_ascii_case("true") => Some(true),
    Value::String(text) if reader.in_query && text.eq_ignore_ascii_case("false") => Some(false),
    _ => reader.refuse("must be true or false"),
});

value!(
    Tenths,
    ObjectBuilder::new().schema_type(Type::Number).minimum(Some(0)).maximum(Some(MAX_NUMBER)),
    |value, reader| {
        // Read from its shortest decimal form, so that no arithmetic on floats can round it.
        let tenths = |text: String| {
            let (whole, tenth) = text.split_once('.').unwrap_or((&text, "0"));
            format!("{whole}{tenth}")
                .parse()
                .ok()
                .filter(|tenths| tenth.len() == 1 && (0..=MAX_NUMBER * 10).contains(tenths))
        };
        let read = value.as_number().map(ToString::to_string).and_then(tenths).map(Self);
        read.or_else(|| reader.refuse(format!("must be a number from 0 to {MAX_NUMBER} with at most one decimal")))
    }
);

impl Input for OptionalFlag {
    fn read(value: Value, reader: &mut Reader) -> Option<Self> {
        bool::read(value, reader).map(Self)
    }

    fn schema(components: &mut Components) -> SchemaRef {
        <bool as Input>::schema(components)
    }

    fn absent() -> Option<Self> {
        Some(Self(false))
    }
}

/// Its keys and values are checked against the rulebook when they are applied.
impl Input for FieldChanges {
    fn read(value: Value, reader: &mut Reader) -> Option<Self> {
        let mut changes = Self::default();
        for (key, value) in reader.object(value)? {
            let value = reader.at(&key, |reader| Option::<String>::read(value, reader))?;
            changes.0.insert(key, value);
        }
        Some(changes)
    }

    fn schema(_: &mut Components) -> SchemaRef {
        let value = AdditionalProperties::RefOr(schema::nullable(schema::string().into()));
        ObjectBuilder::new().additional_properties(Some(value)).into()
    }

    fn absent() -> Option<Self> {
        Some(Self::default())
    }
}

impl PartialSchema for Metadata {
    fn schema() -> SchemaRef {
        ObjectBuilder::new()
            .additional_properties(Some(AdditionalProperties::FreeForm(true)))
            .description(Some("The client's own data: any JSON object up to 4 KiB, replaced whole."))
            .into()
    }
}

impl ToSchema for Metadata {}

impl Input for Metadata {
    fn read(value: Value, reader: &mut Reader) -> Option<Self> {
        let object = reader.object(value)?;
        reader.accept(Self::parse(&object))
    }

    fn schema(components: &mut Components) -> SchemaRef {
        schema::of::<Self>(components)
    }
}

value!(
    MemberIds,
    ArrayBuilder::new().items(id_or_external()).unique_items(true).min_items(Some(2)).max_items(Some(20)),
    |value, reader| {
        let is_external = |item: &Value| item.as_str().is_some_and(|text| text.starts_with(PREFIX));
        let is_id = |item: &Value| is_external(item) || item.as_i64().is_some_and(|id| Id::new(id).is_ok());
        if !value.as_array().is_some_and(|items| items.iter().all(is_id)) {
            return reader.refuse("must be an array of hunters' ids");
        }
        let ids = Vec::<UserId>::read(value, reader)?;
        reader.accept(Self::new(ids, &reader.rules))
    }
);
