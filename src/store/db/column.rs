//! The SQL type of each Rust type that goes into or comes out of a query.

use chrono::{DateTime, NaiveDate, Utc};
use diesel::{
    Expression, Queryable, Selectable,
    deserialize::{self, FromSql},
    pg::{Pg, PgValue},
    serialize::{self, Output, ToSql},
    sql_types::{Array, BigInt, Binary, Bool, Date, Nullable, Record, Text, Timestamptz},
};

use crate::domain::{
    auth::permission::Permissions,
    economy::{
        ledger::{AccountKind, TransferKind},
        money::Coppers,
        shop::limit::LimitPeriod,
    },
    event::HunterRef,
    guild::Role,
    hero::{Class, PotionSize, gear::Slot},
    quest::{
        objective::{QuestType, Rarity},
        options::Repeat,
        proposal::ProposalState,
        state::{QuestState, TakerKind},
    },
    types::{
        ids::{
            AwardId, CredentialId, GearId, GuildId, InvitationId, ItemId, ListingId, OfferId, PartyId, ProposalId,
            QuestId, Snowflake, UserId, Version, WebhookId,
        },
        text::{ExternalId, Gender, LongText, Name, Slug, TaskKey, Username},
        value::{Bounded, Tenths, Word},
    },
    webhook::{WebhookFormat, url::WebhookUrl},
};

pub trait Typed {
    type Sql: 'static;
}

macro_rules! typed {
    ($($rust:ty => $sql:ty),*) => {$(impl Typed for $rust { type Sql = $sql; })*};
}
typed!(i64 => BigInt, bool => Bool, str => Text, String => Text, [u8] => Binary);
typed!(DateTime<Utc> => Timestamptz, NaiveDate => Date);

impl<T: Typed + ?Sized> Typed for &T {
    type Sql = T::Sql;
}

impl<T: Typed> Typed for Option<T> {
    type Sql = Nullable<T::Sql>;
}

impl<T: Typed> Typed for Vec<T> {
    type Sql = Array<T::Sql>;
}

macro_rules! typed_tuples {
    ($(($($member:ident),+))*) => {$(
        impl<$($member: Typed),+> Typed for ($($member,)+) {
            type Sql = ($($member::Sql,)+);
        }
    )*};
}
typed_tuples!((A, B)(A, B, C)(A, B, C, D)(A, B, C, D, E)(A, B, C, D, E, F)(A, B, C, D, E, F, G));
typed_tuples!((A, B, C, D, E, F, G, H, I));

/// An array's literal, for where a list must travel as one value.
pub fn array_text(ids: impl IntoIterator<Item = impl ToString>) -> String {
    format!("{{{}}}", Vec::from_iter(ids.into_iter().map(|id| id.to_string())).join(","))
}

/// The SQL type of a row type's columns.
pub type SqlOf<Row> = <<Row as Selectable<Pg>>::SelectExpression as Expression>::SqlType;

/// Stores each type as the plain value that it wraps.
macro_rules! wrappers {
    ($plain:ty, |$raw:ident| $read:expr, |$this:ident| $write:expr; $([$($generics:tt)*] $type:ty),+) => {$(
        impl<$($generics)*> Typed for $type {
            type Sql = <$plain as Typed>::Sql;
        }

        impl<$($generics)*> FromSql<<$plain as Typed>::Sql, Pg> for $type {
            fn from_sql($raw: PgValue<'_>) -> deserialize::Result<Self> {
                Ok($read)
            }
        }

        impl<$($generics)*> Queryable<<$plain as Typed>::Sql, Pg> for $type {
            type Row = Self;

            fn build(row: Self) -> deserialize::Result<Self> {
                Ok(row)
            }
        }

        impl<$($generics)*> ToSql<<$plain as Typed>::Sql, Pg> for $type {
            fn to_sql<'b>(&'b self, out: &mut Output<'b, '_, Pg>) -> serialize::Result {
                let $this = self;
                <$plain as ToSql<<$plain as Typed>::Sql, Pg>>::to_sql($write, &mut out.reborrow())
            }
        }
    )+};
}

fn number(value: PgValue<'_>) -> deserialize::Result<i64> {
    FromSql::<BigInt, Pg>::from_sql(value)
}

fn text<'a>(value: &'a PgValue<'_>) -> deserialize::Result<&'a str> {
    Ok(str::from_utf8(value.as_bytes())?)
}

wrappers!(i64, |raw| Self(number(raw)?), |this| &this.0;
    [] GuildId, [] UserId, [] PartyId, [] QuestId, [] GearId, [] ItemId, [] ListingId, [] InvitationId, [] OfferId, [] Permissions, [] CredentialId, [] Version, [] Coppers,
    [] AwardId, [] Tenths, [] Snowflake, [] WebhookId, [] ProposalId);
wrappers!(i64, |raw| Self::new(number(raw)?)?, |this| &this.get();
    [const MIN: i64, const MAX: i64] Bounded<MIN, MAX>);
wrappers!(str, |raw| Self::stored(text(&raw)?), |this| this.as_str();
    [] Name, [] Username, [] Gender, [] Slug, [] ExternalId, [] TaskKey, [] LongText);
wrappers!(str, |raw| Self::parse(text(&raw)?)?, |this| this.as_str();
     [] Role,  [] QuestType, [] Rarity, [] QuestState, [] TakerKind, [] Class, [] PotionSize, [] Slot,
        [] TransferKind, [] AccountKind, [] LimitPeriod, [] WebhookFormat, [] Repeat, [] ProposalState);
wrappers!(str, |raw| Self::parse(text(&raw)?)?, |this| this.reveal(); [] WebhookUrl);

/// One value, `(id, name, external_id)`, so that a subquery can give it.
type HunterRefSql = Record<(BigInt, Text, Nullable<Text>)>;

impl Typed for HunterRef {
    type Sql = HunterRefSql;
}

impl FromSql<HunterRefSql, Pg> for HunterRef {
    fn from_sql(raw: PgValue<'_>) -> deserialize::Result<Self> {
        let (id, name, external_id) = <(UserId, Name, Option<ExternalId>) as FromSql<HunterRefSql, Pg>>::from_sql(raw)?;
        Ok(Self { id, name, external_id })
    }
}
