//! A listing and a purchase, as the API gives them.

use chrono::{DateTime, Utc};
use serde::Serialize;
use utoipa::ToSchema;

use crate::{
    api::routes::hero::{HeroBody, gear::PieceBody},
    domain::{
        economy::{
            bundle::BundleView,
            item::NamedItemQuantity,
            shop::{
                Roll, ShopItem, Ware,
                limit::{Allowance, LimitPeriod},
                purchase::Receipt,
            },
        },
        guild::rulebook::Rulebook,
        hero::{
            Count, PotionSize,
            gear::{Pattern, Slot},
        },
    },
    service::economy::shop::Purchase,
};

/// A listing: an exchange of its price for its ware.
#[derive(Serialize, ToSchema)]
#[schema(as = ShopItem)]
pub struct ShopItemBody {
    id: i64,
    ware: WareBody,
    price_coppers: i64,
    /// The items that it costs beside the money.
    price_items: Vec<NamedItemQuantity>,
    /// The money and the items.
    #[schema(example = "2 silver and 5 Gems")]
    price_text: String,
    /// Null for unlimited stock.
    stock: Option<i64>,
    limit: Option<LimitBody>,
    /// Null unless it has a limit and the caller is a hunter.
    mine: Option<AllowanceBody>,
    external_id: Option<String>,
    opens_at: Option<DateTime<Utc>>,
    closes_at: Option<DateTime<Utc>>,
}

/// How many each hunter may buy.
#[derive(Serialize, ToSchema)]
#[schema(as = PurchaseLimit)]
struct LimitBody {
    count: i64,
    per: LimitPeriod,
}

/// What a limit leaves to the caller.
#[derive(Serialize, ToSchema)]
#[schema(as = Allowance)]
struct AllowanceBody {
    left: i64,
    /// When they may buy more than that. Null if they have bought none in this period, or the limit is for ever.
    available_at: Option<DateTime<Utc>>,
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
    #[schema(title = "BundleWare")]
    Bundle {
        name: String,
        amount_coppers: i64,
        amount_text: String,
        loot: Vec<NamedItemQuantity>,
        rolls: Vec<RollBody>,
    },
}

/// One outcome of a bundle's draw.
#[derive(Serialize, ToSchema)]
#[schema(as = Roll)]
struct RollBody {
    weight: i64,
    item_id: i64,
    name: String,
    quantity: i64,
    /// Its weight's share of all the weights, from 0 to 1.
    chance: f64,
}

impl From<&ShopItem> for WareBody {
    fn from(ShopItem { listing, names, rules, .. }: &ShopItem) -> Self {
        let name = listing.ware.name();
        let roll = |(Roll { weight, stack }, chance)| {
            let NamedItemQuantity { item_id, name, quantity } = names.catalog.lot(stack);
            RollBody { weight, item_id: item_id.0, name, quantity, chance }
        };
        match &listing.ware {
            Ware::Potion(size) => Self::Potion { size: *size },
            Ware::Item { id, .. } => Self::Item { item_id: id.0, name },
            Ware::Gear(Pattern { slot, defense, .. }) => Self::Gear { slot: *slot, name, defense: defense.get() },
            Ware::Bundle(bundle) => Self::Bundle {
                name,
                amount_coppers: bundle.amount.get(),
                amount_text: rules.money(bundle.amount.into()),
                loot: names.lots(&bundle.loot),
                rolls: Roll::chances(&bundle.rolls).map(roll).collect(),
            },
        }
    }
}

impl From<ShopItem> for ShopItemBody {
    fn from(item: ShopItem) -> Self {
        let listing = &item.listing;
        Self {
            id: item.id.0,
            ware: (&item).into(),
            price_coppers: listing.price_coppers.get(),
            price_items: item.names.lots(&listing.price_items),
            price_text: item.price_text(),
            stock: listing.stock.map(Count::get),
            limit: listing.limit.map(|limit| LimitBody { count: limit.count.get(), per: limit.per }),
            mine: item.allowance.map(|Allowance { left, available_at, .. }| AllowanceBody { left, available_at }),
            external_id: listing.external_id.clone().map(Into::into),
            opens_at: listing.window.opens_at,
            closes_at: listing.window.closes_at,
        }
    }
}

/// The buyer's purse afterwards, and what changed hands.
#[derive(Serialize, ToSchema)]
#[schema(as = Purchase)]
pub struct PurchaseBody {
    money_coppers: i64,
    money_text: String,
    /// The hero who now has the potion; null for any other ware.
    hero: Option<HeroBody>,
    /// The new piece, or the first of several; null for any other ware.
    gear: Option<PieceBody>,
    /// The item, with how many the buyer has now; null for any other ware.
    item: Option<NamedItemQuantity>,
    quantity: i64,
    paid: BundleView,
    /// All the money, items and gear that they got, the draws included.
    received: BundleView,
    /// What was drawn for each one bought. Empty if the ware has no rolls.
    draws: Vec<NamedItemQuantity>,
}

impl PurchaseBody {
    pub fn new(Purchase { money, hero, gear, item, receipt, .. }: Purchase, book: &Rulebook) -> Self {
        let Receipt { quantity, paid, received, draws } = receipt;
        let hero = hero.map(Into::into);
        let gear = gear.map(Into::into);
        Self {
            money_coppers: money.0,
            money_text: book.money(money),
            hero,
            gear,
            item,
            quantity,
            paid,
            received,
            draws,
        }
    }
}
