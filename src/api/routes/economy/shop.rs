//! The shop.

use actix_web::{delete, get, patch, post};
use serde::Serialize;
use serde_json::Value;
use utoipa::ToSchema;

use crate::{
    api::{
        http::{
            ApiResult, Call, Reply,
            paging::{Paging, page},
        },
        input::{Components, Input, Reader, SchemaRef, input, schema},
        routes::{
            Routes,
            hero::{HeroBody, gear::PieceBody},
        },
    },
    domain::{
        economy::{
            item::NamedItemQuantity,
            money::Amount,
            shop::{Listing, ListingChanges, ShopItem, Ware, WareKind},
        },
        hero::{
            Count, PotionSize,
            gear::{Defense, Pattern, Slot},
        },
        types::{
            ids::ItemId,
            text::Name,
            value::{Change, Word},
        },
    },
    service::{
        auth::access::{Caller, May, Player, need::Rewards},
        economy::shop::{self, Purchase},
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

/// Something for sale.
#[derive(Serialize, ToSchema)]
#[schema(as = ShopItem)]
pub struct ShopItemBody {
    id: i64,
    ware: WareBody,
    price_coppers: i64,
    /// Null for unlimited stock.
    stock: Option<i64>,
}

/// What a buyer gets. New kinds may appear.
#[derive(Serialize, ToSchema)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[schema(as = Ware)]
enum WareBody {
    #[schema(title = "PotionWare")]
    Potion { size: PotionSize },
    #[schema(title = "GearWare")]
    Gear { slot: Slot, name: String, defense: i64 },
    #[schema(title = "ItemWare")]
    Item { item_id: i64, name: String },
}

impl From<ShopItem> for ShopItemBody {
    fn from(ShopItem { id, listing }: ShopItem) -> Self {
        let ware = match listing.ware {
            Ware::Potion(size) => WareBody::Potion { size },
            Ware::Item { id, .. } => WareBody::Item { item_id: id.0, name: listing.ware.name() },
            Ware::Gear(Pattern { slot, name, defense }) => {
                WareBody::Gear { slot, name: name.into(), defense: defense.get() }
            }
        };
        Self { id: id.0, ware, price_coppers: listing.price_coppers.get(), stock: listing.stock.map(Count::get) }
    }
}

page!(ShopItemPage, ShopItemBody, BY_ID);

input! {
    /// A potion for the buyer's hero.
    struct NewPotionWare {
        size: PotionSize,
    }
}

input! {
    /// A piece, newly made for each buyer.
    struct NewGearWare {
        slot: Slot,
        name: Name,
        defense: Defense,
    }
}

input! {
    /// One of the guild's items.
    struct NewItemWare {
        item_id: ItemId,
    }
}

impl Input for Ware {
    fn read(value: Value, reader: &mut Reader) -> Option<Self> {
        let mut object = reader.object(value)?;
        match reader.field(&mut object, "kind")? {
            WareKind::Potion => NewPotionWare::read(object.into(), reader).map(|potion| Self::Potion(potion.size)),
            WareKind::Item => {
                NewItemWare::read(object.into(), reader).map(|new| Self::Item { id: new.item_id, name: None })
            }
            WareKind::Gear => NewGearWare::read(object.into(), reader)
                .map(|NewGearWare { slot, name, defense }| Self::Gear(Pattern { slot, name, defense })),
        }
    }

    fn schema(components: &mut Components) -> SchemaRef {
        let variants = vec![
            (WareKind::Potion.as_str(), NewPotionWare::schema(components)),
            (WareKind::Gear.as_str(), NewGearWare::schema(components)),
            (WareKind::Item.as_str(), NewItemWare::schema(components)),
        ];
        let choice = schema::tagged("kind", variants, components);
        schema::named("NewWare", choice, components)
    }
}

input! {
    impl Listing as "NewShopItem" {
        ware: Ware,
        price_coppers: Amount,
        /// Null or left out, it never runs out.
        stock: Option<Count>,
    }
}

/// Put something on sale
#[utoipa::path(
    tag = "shop", security(("rewards" = [])),
    request_body(content = Listing, example = json!({"ware": {"kind": "gear", "slot": "head", "name": "Bronze Helm", "defense": 9}, "price_coppers": 1500, "stock": 4})),
    responses((status = 201, body = ShopItemBody)),
)]
#[post("/shop/items")]
async fn create_shop_item(call: Call<May<Rewards>, Listing>) -> ApiResult {
    call.run(|db, officer, listing| {
        let item = shop::create(db, officer, listing)?;
        Reply::created(&format!("/shop/items/{}", item.id), ShopItemBody::from(item))
    })
    .await
}

/// List what is on sale
#[utoipa::path(tag = "shop", security(("caller" = [])), params(Paging), responses((status = 200, body = ShopItemPage)))]
#[get("/shop/items")]
async fn list_shop_items(call: Call<Caller, Paging>) -> ApiResult {
    call.run(|db, caller, paging| Reply::ok(ShopItemPage::from(shop::list(db, caller, paging.window())?))).await
}

/// Read an item
#[utoipa::path(tag = "shop", security(("caller" = [])), responses((status = 200, body = ShopItemBody, headers(("ETag")))))]
#[get("/shop/items/{id}")]
async fn get_shop_item(call: Call<Caller>) -> ApiResult {
    let id = call.id("shop item")?;
    call.run(move |db, caller, _| Reply::tagged(ShopItemBody::from(shop::get(db, caller, id)?))).await
}

input! {
    /// Fields left out stay.
    impl ListingChanges as "ShopItemChanges" {
        ware: Change<Ware>,
        price_coppers: Change<Amount>,
        /// Null for unlimited stock.
        stock: Change<Option<Count>>,
    }
}

/// Change an item
#[utoipa::path(
    tag = "shop", security(("rewards" = [])),
    request_body(content = ListingChanges, example = json!({"price_coppers": 25})),
    responses((status = 200, body = ShopItemBody, headers(("ETag"))), (status = 412, description = "precondition_failed")),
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

/// Take an item off sale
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

/// The buyer's purse afterwards, and what they got.
#[derive(Serialize, ToSchema)]
#[schema(as = Purchase)]
struct PurchaseBody {
    money_coppers: i64,
    money_text: String,
    /// The hero who now has the potion; null for any other ware.
    hero: Option<HeroBody>,
    /// The new piece; null for any other ware.
    gear: Option<PieceBody>,
    /// The item, with how many the buyer has now; null for any other ware.
    item: Option<NamedItemQuantity>,
}

input! {
    struct BuyRequest {
        /// The price that the buyer saw. If it is no longer the price, nothing is bought.
        price_coppers: Option<Amount>,
    }
}

/// Buy one
///
/// Pays the treasury, lowers the stock and hands the ware over, all or nothing. A potion needs a hero.
#[utoipa::path(
    tag = "shop", security(("player" = [])),
    request_body(content = Option<BuyRequest>, example = json!({})),
    responses(
        (status = 200, body = PurchaseBody),
        (status = 404, description = "no_hero"),
        (status = 409, description = "price_changed not_in_rulebook out_of_stock insufficient_funds inventory_full balance_limit"), (status = 412, description = "precondition_failed")),
)]
#[post("/shop/items/{id}/buy")]
async fn buy_shop_item(call: Call<Player, BuyRequest>) -> ApiResult {
    let id = call.id("shop item")?;
    let if_match = call.if_match();
    call.run(move |db, player, body| {
        let Purchase { money, hero, gear, item } =
            shop::buy(db, player, id, body.price_coppers, &if_match.on::<ShopItemBody, _>())?;
        let hero = hero.map(Into::into);
        let gear = gear.map(Into::into);
        Reply::ok(PurchaseBody { money_coppers: money.0, money_text: player.rules().money(money), hero, gear, item })
    })
    .await
}
