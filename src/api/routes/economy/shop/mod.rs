//! The shop.

mod body;
mod input;

use actix_web::{delete, get, patch, post};

use self::{
    body::{PurchaseBody, ShopItemBody},
    input::{BuyRequest, NewShopItem},
};
use crate::{
    api::{
        http::{
            ApiResult, Call, Reply,
            paging::{BY_ID, Cursor, Limit, page, window},
        },
        routes::Routes,
    },
    domain::{economy::shop::ListingChanges, types::text::ExternalId},
    service::{
        auth::access::{Caller, May, Player, need::Rewards},
        economy::shop::{self, ListingFilter},
    },
};

pub fn routes(config: &mut Routes) {
    config
        .service(list_shop_items)
        .service(get_shop_item)
        .service(buy_shop_item)
        .service(create_shop_item)
        .service(update_shop_item)
        .service(delete_shop_item);
}

page!(ShopItemPage, ShopItemBody, BY_ID);

/// Put something on sale
///
/// A listing that gives money for nothing, alone or in turn with others, needs a `limit` or a `stock`.
#[utoipa::path(
    tag = "shop", security(("rewards" = [])),
    request_body(content = NewShopItem, example = json!({"ware": {"kind": "gear", "slot": "head", "name": "Bronze Helm", "defense": 9}, "price_coppers": 1500, "stock": 4})),
    responses((status = 201, body = ShopItemBody), (status = 409, description = "external_id_taken")),
)]
#[post("/shop/items")]
async fn create_shop_item(call: Call<May<Rewards>, NewShopItem>) -> ApiResult {
    call.run(|db, officer, new| {
        let item = shop::create(db, officer, &new.clone().into())?;
        Reply::created(&format!("/shop/items/{}", item.id), ShopItemBody::from(item))
    })
    .await
}

crate::api::input::input! {
    struct ShopQuery {
        /// Only the one with this id of yours.
        external_id: Option<ExternalId>,
        /// If true, only those that are inside their window.
        open: Option<bool>,
        limit: Option<Limit>,
        cursor: Option<Cursor<BY_ID>>,
    }
}

/// List what is on sale
///
/// Without `rewards` or `read`, a listing outside its window is left out.
#[utoipa::path(tag = "shop", security(("caller" = [])), params(ShopQuery), responses((status = 200, body = ShopItemPage)))]
#[get("/shop/items")]
async fn list_shop_items(call: Call<Caller, ShopQuery>) -> ApiResult {
    call.run(|db, caller, query| {
        let filter = ListingFilter { external_id: query.external_id.clone(), only_open: query.open == Some(true) };
        Reply::ok(ShopItemPage::from(shop::list(db, caller, &filter, window(query.limit, query.cursor))?))
    })
    .await
}

/// Read a listing
#[utoipa::path(tag = "shop", security(("caller" = [])), responses((status = 200, body = ShopItemBody, headers(("ETag")))))]
#[get("/shop/items/{id}")]
async fn get_shop_item(call: Call<Caller>) -> ApiResult {
    let id = call.id("shop item")?;
    call.run(move |db, caller, _| Reply::tagged(ShopItemBody::from(shop::get(db, caller, id)?))).await
}

/// Change a listing
#[utoipa::path(
    tag = "shop", security(("rewards" = [])),
    request_body(content = ListingChanges, example = json!({"price_coppers": 25})),
    responses(
        (status = 200, body = ShopItemBody, headers(("ETag"))),
        (status = 409, description = "external_id_taken"),
        (status = 412, description = "precondition_failed"),
    ),
)]
#[patch("/shop/items/{id}")]
async fn update_shop_item(call: Call<May<Rewards>, ListingChanges>) -> ApiResult {
    let id = call.id("shop item")?;
    let if_match = call.if_match();
    call.run(move |db, officer, changes| {
        Reply::tagged(ShopItemBody::from(shop::update(db, officer, id, changes, &if_match.on::<ShopItemBody, _>())?))
    })
    .await
}

/// Take something off sale
#[utoipa::path(tag = "shop", security(("rewards" = [])), responses((status = 204), (status = 412, description = "precondition_failed")))]
#[delete("/shop/items/{id}")]
async fn delete_shop_item(call: Call<May<Rewards>>) -> ApiResult {
    let id = call.id("shop item")?;
    let if_match = call.if_match();
    call.run(move |db, officer, _| {
        shop::delete(db, officer, id, &if_match.on::<ShopItemBody, _>()).map(Reply::no_content)
    })
    .await
}

/// Buy from a listing
///
/// Takes the price, lowers the stock and hands the ware over, all or nothing. A potion needs a hero. A replay under the
/// same `Idempotency-Key` gives the same draws.
#[utoipa::path(
    tag = "shop", security(("player" = [])),
    request_body(content = Option<BuyRequest>, example = json!({})),
    responses(
        (status = 200, body = PurchaseBody),
        (status = 404, description = "no_hero"),
        (status = 409, description = "not_open price_changed not_in_rulebook limit_reached retired pending out_of_stock insufficient_funds not_enough_items inventory_full balance_limit"),
        (status = 412, description = "precondition_failed"),
    ),
)]
#[post("/shop/items/{id}/buy")]
async fn buy_shop_item(call: Call<Player, BuyRequest>) -> ApiResult {
    let id = call.id("shop item")?;
    let if_match = call.if_match();
    call.run(move |db, player, body| {
        let purchase = shop::buy(db, player, id, &body.into(), &if_match.on::<ShopItemBody, _>())?;
        Reply::ok(PurchaseBody::new(purchase, player.rules()))
    })
    .await
}
