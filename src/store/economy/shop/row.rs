//! A listing as a row of `shop_items`.

use chrono::{DateTime, Utc};
use diesel::{prelude::*, result::Error::DeserializationError};
use serde::{Serialize, de::DeserializeOwned};

use crate::{
    domain::{
        economy::{
            money::Amount,
            shop::{
                BundleWare, Listing, Ware,
                limit::{LimitCount, LimitPeriod, PurchaseLimit},
            },
        },
        hero::{
            Count, PotionSize,
            gear::{Defense, Pattern, Slot},
        },
        types::{
            ids::{ItemId, ListingId},
            text::{ExternalId, Name},
            value::Word,
            window::OpenWindow,
        },
    },
    store::{
        Result,
        schema::{items, shop_items},
    },
};

#[derive(Queryable, Selectable)]
#[diesel(table_name = shop_items)]
pub(in crate::store) struct StoredListing {
    id: ListingId,
    price: Amount,
    stock: Option<Count>,
    potion_size: Option<PotionSize>,
    slot: Option<Slot>,
    name: Option<Name>,
    defense: Option<Defense>,
    item_id: Option<ItemId>,
    #[diesel(select_expression = items::table
        .filter(items::guild_id.eq(shop_items::guild_id).and(items::id.nullable().eq(shop_items::item_id)))
        .select(items::name)
        .single_value())]
    item_name: Option<Name>,
    amount: Option<Amount>,
    loot: Option<String>,
    rolls: Option<String>,
    price_items: Option<String>,
    limit_count: Option<LimitCount>,
    limit_per: Option<LimitPeriod>,
    external_id: Option<ExternalId>,
    opens_at: Option<DateTime<Utc>>,
    closes_at: Option<DateTime<Utc>>,
}

fn from_json<T: DeserializeOwned>(list: Option<String>) -> Result<Vec<T>> {
    Ok(list.map_or(Ok(Vec::new()), |json| serde_json::from_str(&json))?)
}

fn to_json<T: Serialize>(list: &[T]) -> Option<String> {
    (!list.is_empty()).then(|| serde_json::json!(list).to_string())
}

impl StoredListing {
    pub(in crate::store) fn parse(self) -> Result<(ListingId, Listing)> {
        let ware = match (self.potion_size, self.item_id, self.name, self.slot.zip(self.defense), self.amount) {
            (Some(size), ..) => Ware::Potion(size),
            (_, Some(id), ..) => Ware::Item { id, name: self.item_name },
            (_, _, Some(name), Some((slot, defense)), _) => Ware::Gear(Pattern { slot, name, defense }),
            (_, _, Some(name), _, Some(amount)) => {
                Ware::Bundle(BundleWare { name, amount, loot: from_json(self.loot)?, rolls: from_json(self.rolls)? })
            }
            _ => return Err(DeserializationError("a shop item has no ware".into()).into()),
        };
        let listing = Listing {
            ware,
            price_coppers: self.price,
            price_items: from_json(self.price_items)?,
            stock: self.stock,
            limit: self.limit_count.zip(self.limit_per).map(|(count, per)| PurchaseLimit { count, per }),
            external_id: self.external_id,
            window: OpenWindow { opens_at: self.opens_at, closes_at: self.closes_at },
        };
        Ok((self.id, listing))
    }
}

#[derive(Insertable, AsChangeset)]
#[diesel(table_name = shop_items, treat_none_as_null = true)]
pub(in crate::store) struct ListingRow<'a> {
    price: i64,
    stock: Option<i64>,
    potion_size: Option<&'a str>,
    slot: Option<&'a str>,
    name: Option<&'a str>,
    defense: Option<i64>,
    item_id: Option<i64>,
    amount: Option<i64>,
    loot: Option<String>,
    rolls: Option<String>,
    price_items: Option<String>,
    item_ids: Vec<i64>,
    limit_count: Option<i64>,
    limit_per: Option<&'a str>,
    external_id: Option<&'a str>,
    opens_at: Option<DateTime<Utc>>,
    closes_at: Option<DateTime<Utc>>,
    announce_at: Option<DateTime<Utc>>,
}

impl<'a> ListingRow<'a> {
    pub(in crate::store) fn new(listing: &'a Listing, now: DateTime<Utc>) -> Self {
        let (potion_size, pattern, item_id, bundle) = match &listing.ware {
            Ware::Potion(size) => (Some(size.as_str()), None, None, None),
            Ware::Gear(pattern) => (None, Some(pattern), None, None),
            Ware::Item { id, .. } => (None, None, Some(id.0), None),
            Ware::Bundle(bundle) => (None, None, None, Some(bundle)),
        };
        Self {
            price: listing.price_coppers.get(),
            stock: listing.stock.map(Count::get),
            potion_size,
            item_id,
            slot: pattern.map(|pattern| pattern.slot.as_str()),
            name: pattern.map(|pattern| &pattern.name).or(bundle.map(|bundle| &bundle.name)).map(Name::as_str),
            defense: pattern.map(|pattern| pattern.defense.get()),
            amount: bundle.map(|bundle| bundle.amount.get()),
            loot: bundle.and_then(|bundle| to_json(&bundle.loot)),
            rolls: to_json(listing.ware.rolls()),
            price_items: to_json(&listing.price_items),
            item_ids: listing.item_ids().iter().map(|id| id.0).collect(),
            limit_count: listing.limit.map(|limit| limit.count.get()),
            limit_per: listing.limit.map(|limit| limit.per.as_str()),
            external_id: listing.external_id.as_ref().map(ExternalId::as_str),
            opens_at: listing.window.opens_at,
            closes_at: listing.window.closes_at,
            announce_at: listing.window.next_change(now),
        }
    }
}
