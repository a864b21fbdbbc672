//! A listing and an order, as a client sends them.

use serde_json::Value;

use crate::{
    api::{
        input::{Components, Input, Reader, SchemaRef, input, schema},
        routes::economy::bundle::{Loot, NewStack},
    },
    domain::{
        economy::{
            item::{ItemQuantity, MAX_QUANTITY, check_loot},
            money::Amount,
            shop::{
                BundleWare, Listing, ListingChanges, PriceItems, Roll, Ware, WareKind,
                limit::{LimitCount, LimitPeriod, PurchaseLimit},
                purchase::{Order, Quantity},
            },
        },
        error::FieldError,
        hero::{
            Count, PotionSize,
            gear::{Defense, Pattern, Slot},
        },
        types::{
            ids::ItemId,
            text::{ExternalId, Name},
            value::{AtMost, Bounded, Change, Word},
            window::{Moment, OpenWindow},
        },
    },
};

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

input! {
    /// One outcome of a bundle's draw. Its chance is its share of all the weights.
    struct NewRoll {
        weight: Bounded<1, 1_000_000_000>,
        item_id: ItemId,
        quantity: Bounded<1, MAX_QUANTITY>,
    }
}

input! {
    /// Money, items and a draw, of which at least one.
    struct NewBundleWare {
        name: Name,
        amount_coppers: Option<Amount>,
        loot: Loot<NewStack>,
        /// The server draws one of them for each bundle that is bought.
        rolls: AtMost<NewRoll, 100>,
    }
}

impl NewBundleWare {
    fn checked(self) -> Result<BundleWare, FieldError> {
        let roll = |new: &NewRoll| Roll {
            weight: new.weight.get(),
            stack: ItemQuantity { item: new.item_id, quantity: new.quantity.get() },
        };
        let amount = self.amount_coppers.unwrap_or(Amount::LEAST);
        if amount.get() == 0 && self.loot.0.is_empty() && self.rolls.is_empty() {
            return Err(FieldError::new("amount_coppers", "must be above 0 when the bundle has no items"));
        }
        Ok(BundleWare { name: self.name, amount, loot: self.loot.0, rolls: self.rolls.iter().map(roll).collect() })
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
            WareKind::Bundle => {
                let bundle = NewBundleWare::read(object.into(), reader)?.checked();
                reader.accept_rule(bundle).map(Self::Bundle)
            }
        }
    }

    fn schema(components: &mut Components) -> SchemaRef {
        let variants = vec![
            (WareKind::Potion.as_str(), NewPotionWare::schema(components)),
            (WareKind::Gear.as_str(), NewGearWare::schema(components)),
            (WareKind::Item.as_str(), NewItemWare::schema(components)),
            (WareKind::Bundle.as_str(), NewBundleWare::schema(components)),
        ];
        let choice = schema::tagged("kind", variants, components);
        schema::named("NewWare", choice, components)
    }
}

input! {
    /// How many each hunter may buy.
    impl PurchaseLimit as "NewPurchaseLimit" {
        count: LimitCount,
        per: LimitPeriod,
    }
}

input! {
    pub struct NewShopItem {
        ware: Ware,
        /// It may be left out if there are `price_items`.
        price_coppers: Option<Amount>,
        /// The items that it costs beside the money. They are used up.
        price_items: Loot<NewStack>,
        /// Null or left out, it never runs out.
        stock: Option<Count>,
        limit: Option<PurchaseLimit>,
        external_id: Option<ExternalId>,
        /// Until then it is hidden from players.
        opens_at: Option<Moment>,
        /// From then on it is hidden from players.
        closes_at: Option<Moment>,
    } check |reader| {
        if matches!(price_coppers, Some(None)) && price_items.as_ref().is_some_and(|items| items.0.is_empty()) {
            reader.at("price_coppers", |reader| reader.refuse::<()>("is required"));
        }
    }
}

impl From<NewShopItem> for Listing {
    fn from(new: NewShopItem) -> Self {
        Self {
            ware: new.ware,
            price_coppers: new.price_coppers.unwrap_or(Amount::LEAST),
            price_items: new.price_items.0,
            stock: new.stock,
            limit: new.limit,
            external_id: new.external_id,
            window: OpenWindow::new(new.opens_at, new.closes_at),
        }
    }
}

input! {
    /// Fields left out stay; null clears one.
    impl ListingChanges as "ShopItemChanges" {
        ware: Change<Ware>,
        price_coppers: Change<Amount>,
        price_items: Change<PriceItems>,
        /// Null for unlimited stock.
        stock: Change<Option<Count>>,
        /// What hunters have already bought counts toward a new limit.
        limit: Change<Option<PurchaseLimit>>,
        external_id: Change<Option<ExternalId>>,
        opens_at: Change<Option<Moment>>,
        closes_at: Change<Option<Moment>>,
    } check |reader| {
        if let Some(Change::Set(items)) = &price_items {
            reader.at("price_items", |reader| reader.accept(check_loot(items)));
        }
    }
}

input! {
    pub struct BuyRequest {
        /// Left out, 1. At most 100 of gear, and 1,000 of a bundle with rolls.
        quantity: Option<Quantity>,
        /// The price of one, as the buyer saw it. If it is no longer the price, nothing is bought.
        price_coppers: Option<Amount>,
        /// The items in that price, which are checked in the same way.
        price_items: Change<PriceItems>,
    }
}

impl From<&BuyRequest> for Order {
    fn from(request: &BuyRequest) -> Self {
        Self {
            quantity: request.quantity.unwrap_or(Self::ONE.quantity),
            price_coppers: request.price_coppers,
            price_items: request.price_items.value().cloned(),
        }
    }
}
