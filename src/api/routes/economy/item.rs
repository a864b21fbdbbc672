//! Items, and the bags that hold them.

use actix_web::{delete, get, patch, post};
use chrono::{DateTime, Utc};
use serde::Serialize;
use utoipa::ToSchema;

use super::ledger::Account;
use crate::{
    api::{
        http::{
            ApiResult, Call, Reply,
            paging::{BY_ID, Cursor, Limit, Paging, page, window},
        },
        input::{Search, input},
        markdown::{self, TextBlock},
        routes::Routes,
    },
    domain::{
        economy::{
            item::{Item, ItemChanges, ItemEntry, ItemInfo, NamedItemQuantity},
            ledger::TransferKind,
        },
        types::{
            text::{ExternalId, LongText, Metadata, Name},
            value::Change,
        },
    },
    service::{
        auth::access::{
            Caller, May, SelfOr,
            need::{Read, Rewards},
        },
        economy::item,
    },
};

pub fn routes(config: &mut Routes) {
    config.service(list_items).service(get_item).service(create_item).service(update_item).service(delete_item);
    config.service(list_hunter_items).service(list_item_history);
}

/// Anything that a hunter can own several of.
#[derive(Serialize, ToSchema)]
#[schema(as = Item)]
pub struct ItemBody {
    id: i64,
    name: String,
    description: Option<String>,
    /// The description's paragraphs, lists, bold text and links. May be null if it is one plain line.
    description_blocks: Option<Vec<TextBlock>>,
    /// Whether hunters may give and trade it.
    tradable: bool,
    /// Whether it shows beside the purse, and is written as a price.
    currency: bool,
    external_id: Option<String>,
    metadata: Metadata,
}

impl From<Item> for ItemBody {
    fn from(
        Item { id, info: ItemInfo { name, description, tradable, currency, external_id, metadata } }: Item,
    ) -> Self {
        let description_blocks = description.as_ref().and_then(|text| markdown::blocks(text.as_str()));
        let description = description.map(Into::into);
        let external_id = external_id.map(Into::into);
        Self { id: id.0, name: name.into(), description, description_blocks, tradable, currency, external_id, metadata }
    }
}

page!(ItemPage, ItemBody, BY_ID);

input! {
    struct NewItem {
        /// Unique in the guild, whatever its case.
        name: Name,
        description: Option<LongText>,
        /// Left out, true.
        tradable: Option<bool>,
        /// Whether it shows beside the purse, and is written as a price. Left out, false.
        currency: Option<bool>,
        external_id: Option<ExternalId>,
        metadata: Option<Metadata>,
    }
}

/// Add an item
#[utoipa::path(
    tag = "items", security(("rewards" = [])),
    request_body(content = NewItem, example = json!({"name": "Bag of Holding", "description": "Larger on the inside."})),
    responses((status = 201, body = ItemBody), (status = 409, description = "name_taken external_id_taken")),
)]
#[post("/items")]
async fn create_item(call: Call<May<Rewards>, NewItem>) -> ApiResult {
    call.run(|db, officer, new| {
        let NewItem { name, description, tradable, currency, external_id, metadata } = new.clone();
        let tradable = tradable.unwrap_or(true);
        let currency = currency.unwrap_or(false);
        let metadata = metadata.unwrap_or_default();
        let item =
            item::create(db, officer, &ItemInfo { name, description, tradable, currency, external_id, metadata })?;
        Reply::created(&format!("/items/{}", item.id), ItemBody::from(item))
    })
    .await
}

input! {
    struct ItemQuery {
        /// Part of the name, whatever its case, accents, quotes and spaces.
        q: Option<Search>,
        /// Only the one with this id of yours.
        external_id: Option<ExternalId>,
        limit: Option<Limit>,
        cursor: Option<Cursor<BY_ID>>,
    }
}

/// List the guild's items
#[utoipa::path(tag = "items", security(("caller" = [])), params(ItemQuery), responses((status = 200, body = ItemPage)))]
#[get("/items")]
async fn list_items(call: Call<Caller, ItemQuery>) -> ApiResult {
    call.run(|db, caller, query| {
        let part = Search::text(&query.q);
        let window = window(query.limit, query.cursor);
        Reply::ok(ItemPage::from(item::list(db, caller, &part, query.external_id.as_ref(), window)?))
    })
    .await
}

/// Read one of the guild's items
#[utoipa::path(tag = "items", security(("caller" = [])), responses((status = 200, body = ItemBody, headers(("ETag")))))]
#[get("/items/{id}")]
async fn get_item(call: Call<Caller>) -> ApiResult {
    let id = call.id("item")?;
    call.run(move |db, caller, _| Reply::tagged(ItemBody::from(item::get(db, caller, id)?))).await
}

input! {
    /// Fields left out stay; null clears one.
    impl ItemChanges as "ItemChanges" {
        name: Change<Name>,
        description: Change<Option<LongText>>,
        tradable: Change<bool>,
        currency: Change<bool>,
        external_id: Change<Option<ExternalId>>,
        metadata: Change<Metadata>,
    }
}

/// Change one of the guild's items
#[utoipa::path(
    tag = "items", security(("rewards" = [])),
    request_body(content = ItemChanges, example = json!({"tradable": false})),
    responses(
        (status = 200, body = ItemBody, headers(("ETag"))),
        (status = 409, description = "name_taken external_id_taken"),
        (status = 412, description = "precondition_failed"),
    ),
)]
#[patch("/items/{id}")]
async fn update_item(call: Call<May<Rewards>, ItemChanges>) -> ApiResult {
    let id = call.id("item")?;
    let if_match = call.if_match();
    call.run(move |db, officer, changes| {
        Reply::tagged(ItemBody::from(item::update(db, officer, id, changes, &if_match.on::<ItemBody, _>())?))
    })
    .await
}

/// Delete an item
///
/// Not while someone owns it, or a listing or an unfinished quest names it.
#[utoipa::path(
    tag = "items", security(("rewards" = [])),
    responses((status = 204), (status = 409, description = "item_in_use"), (status = 412, description = "precondition_failed")),
)]
#[delete("/items/{id}")]
async fn delete_item(call: Call<May<Rewards>>) -> ApiResult {
    let id = call.id("item")?;
    let if_match = call.if_match();
    call.run(move |db, officer, _| item::delete(db, officer, id, &if_match.on::<ItemBody, _>()).map(Reply::no_content))
        .await
}

page!(LotPage, NamedItemQuantity, BY_ID);

input! {
    struct BagQuery {
        /// If true, the guild's currency items only, and also those of which the hunter has 0.
        currency: Option<bool>,
        limit: Option<Limit>,
        cursor: Option<Cursor<BY_ID>>,
    }
}

/// List what a hunter has in their bag
#[utoipa::path(tag = "items", security(("own_or_read" = [])), params(BagQuery), responses((status = 200, body = LotPage)))]
#[get("/hunters/{id}/items")]
async fn list_hunter_items(call: Call<SelfOr<Read>, BagQuery>) -> ApiResult {
    call.run(|db, who, query| {
        let list = if query.currency == Some(true) { item::currencies } else { item::bag };
        Reply::ok(LotPage::from(list(db, who, window(query.limit, query.cursor))?))
    })
    .await
}

/// One change of how many a hunter has.
#[derive(Serialize, ToSchema)]
#[schema(as = ItemEntry)]
pub struct ItemEntryBody {
    id: i64,
    kind: TransferKind,
    item_id: i64,
    /// The item's name at the time.
    name: String,
    /// Negative for what they lost.
    quantity: i64,
    quantity_after: i64,
    /// The other hunter, in a gift or a trade, by their present name.
    other: Option<Account>,
    memo: Option<String>,
    quest_id: Option<i64>,
    created_at: DateTime<Utc>,
}

impl From<ItemEntry> for ItemEntryBody {
    fn from(ItemEntry { id, kind, lot, quantity_after, other, memo, quest, created_at }: ItemEntry) -> Self {
        let NamedItemQuantity { item_id, name, quantity } = lot;
        let quest_id = quest.map(|id| id.0);
        let other = other.map(|(id, name)| Account::of_hunter(id, name.map_or("A former member".into(), Into::into)));
        Self { id, kind, item_id: item_id.0, name, quantity, quantity_after, other, memo, quest_id, created_at }
    }
}

page!(ItemEntryPage, ItemEntryBody, BY_ID);

/// Read the history of a hunter's items
///
/// Newest first.
#[utoipa::path(tag = "items", security(("own_or_read" = [])), params(Paging), responses((status = 200, body = ItemEntryPage)))]
#[get("/hunters/{id}/items/history")]
async fn list_item_history(call: Call<SelfOr<Read>, Paging>) -> ApiResult {
    call.run(|db, who, paging| Reply::ok(ItemEntryPage::from(item::history(db, who, paging.window())?))).await
}
