//! Listings of bundles, with prices in items, limits and windows.

use chrono::{DateTime, TimeDelta, Utc};
use serde_json::{Value, json};

use super::{Goods, INVALID, Id, Model, NOT_FOUND, Outcome, found, refuse};

type Time = DateTime<Utc>;

#[derive(Clone, Copy, Default)]
pub struct Window(pub Option<Time>, pub Option<Time>);

impl Window {
    pub fn is_open(self) -> bool {
        self.0.is_none_or(|opens| opens <= Utc::now()) && self.1.is_none_or(|closes| Utc::now() < closes)
    }

    pub fn is_backward(self) -> bool {
        self.0.zip(self.1).is_some_and(|(opens, closes)| closes <= opens)
    }
}

#[derive(Clone)]
pub struct Exchange {
    pub price: Goods,
    pub ware: Goods,
    /// Each an item and its quantity, of equal weight.
    pub rolls: Vec<(Id, i64)>,
    pub stock: Option<i64>,
    pub limit: Option<(i64, &'static str)>,
    pub window: Window,
}

impl Exchange {
    pub fn json(&self) -> Value {
        let roll = |(item, quantity): &(Id, i64)| json!({"weight": 1, "item_id": item, "quantity": quantity});
        let ware = json!({
            "kind": "bundle", "name": "Parcel", "amount_coppers": self.ware.amount, "loot": self.ware.json()["loot"],
            "rolls": Vec::from_iter(self.rolls.iter().map(roll)),
        });
        json!({
            "ware": ware, "price_coppers": self.price.amount, "price_items": self.price.json()["loot"],
            "stock": self.stock, "limit": self.limit.map(|(count, per)| json!({"count": count, "per": per})),
            "opens_at": self.window.0, "closes_at": self.window.1,
        })
    }
}

/// Who bought how many from which listing, and when.
pub type Purchase = (Id, i64, Id, Time);

fn times(goods: Goods, factor: i64) -> Goods {
    Goods { amount: goods.amount * factor, loot: goods.loot.map(|(item, count)| (item, count * factor)), piece: None }
}

impl Model {
    /// No move offers money for items without a limit or a stock, so a loop can only be a single listing.
    pub fn save_exchange(&mut self, id: Id, exchange: Exchange) -> Outcome {
        let Exchange { price, ware, ref rolls, stock, limit, window } = exchange;
        let has_closed = window.1.is_some_and(|closing| closing <= chrono::Utc::now());
        refuse(&[
            (self.names_no_item(price) || self.names_no_item(ware), INVALID),
            (rolls.iter().any(|(item, _)| !self.tradable.contains_key(item)), INVALID),
            (ware.amount == 0 && ware.loot.is_none() && rolls.is_empty(), INVALID),
            (ware.amount > price.amount && stock.is_none() && limit.is_none() && !has_closed, INVALID),
            (window.is_backward(), INVALID),
        ])?;
        self.exchanges.insert(id, exchange.clone());
        Ok(exchange.json())
    }

    fn left_for(&self, buyer: Id, id: Id) -> Option<i64> {
        let (count, per) = self.exchanges[&id].limit?;
        let start = self.period(Some(per)).map(|(start, _)| start);
        let theirs = self.purchases.iter().filter(|it| (it.0, it.2) == (buyer, id) && Some(it.3) >= start);
        Some((count - theirs.map(|it| it.1).sum::<i64>()).max(0))
    }

    pub fn exchange_for(&self, buyer: Id, id: Id) -> Outcome {
        let exchange = found(self.exchanges.get(&id))?;
        refuse(&[(!exchange.window.is_open(), NOT_FOUND)])?;
        let mut seen = exchange.json();
        seen["mine"] = json!(self.left_for(buyer, id).map(|left| json!({"left": left})));
        Ok(seen)
    }

    /// `draws` are the product's, which no model can foresee. Each must be one of the rolls.
    pub fn exchange(&mut self, buyer: Id, id: Id, quantity: i64, draws: &Value) -> Outcome {
        let Exchange { price, ware, rolls, stock, window, .. } = found(self.exchanges.get(&id))?.clone();
        refuse(&[(!window.is_open(), (409, "not_open"))])?;
        let bounds = vec![
            (self.left_for(buyer, id).is_some_and(|left| left < quantity), (409, "limit_reached")),
            (stock.is_some_and(|left| left < quantity), (409, "out_of_stock")),
        ];
        refuse(&[bounds, self.shortfalls(buyer, times(price, quantity))].concat())?;
        self.exchanges.get_mut(&id).unwrap().stock = stock.map(|left| left - quantity);
        self.purchases.push((buyer, quantity, id, Utc::now()));
        self.treasury += price.amount * quantity;
        self.add(buyer, "purchase", times(price, -quantity));
        self.add(buyer, "sale", times(ware, quantity));
        let mut drawn = Vec::new();
        for place in (0..usize::try_from(quantity).unwrap()).filter(|_| !rolls.is_empty()) {
            let is_drawn = |it: &&(Id, i64)| draws[place]["item_id"] == it.0 && draws[place]["quantity"] == it.1;
            let roll = *rolls.iter().find(is_drawn).unwrap_or(&rolls[0]);
            self.add(buyer, "purchase", Goods { amount: 0, loot: Some(roll), piece: None });
            drawn.push(json!({"item_id": roll.0, "quantity": roll.1}));
        }
        Ok(json!({"money_coppers": self.hunters[&buyer].money, "paid": times(price, quantity).json(), "draws": drawn}))
    }

    pub fn age_purchases(&mut self, days: i64) {
        self.purchases.iter_mut().for_each(|(.., time)| *time -= TimeDelta::days(days));
    }
}
