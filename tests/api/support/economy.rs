//! Items, awards, gifts and trades.

use serde_json::{Value, json};

use super::guild::unique;
use super::{Client, Guild, Hunter, RULEBOOK, Reply, Resource, int, items, merged};

/// Loot of one item.
pub fn loot(item: &Resource, quantity: i64) -> Value {
    json!([{"item_id": item.id, "quantity": quantity}])
}

pub fn coppers(amount: i64) -> Value {
    json!({"amount_coppers": amount})
}

/// A bundle of money and one item.
pub fn bundle(amount: i64, item: &Resource, quantity: i64) -> Value {
    json!({"amount_coppers": amount, "loot": loot(item, quantity)})
}

impl Guild {
    #[track_caller]
    pub fn allow_gifts(&self) {
        self.change_rules(json!({"gifts": true})).expect_ok();
    }

    #[track_caller]
    pub fn item(&self) -> Resource {
        self.create("/items", json!({"name": unique("Rope")}))
    }

    /// A new hunter of the lowest power, who was awarded this.
    #[track_caller]
    pub fn hunter_owning(&self, goods: Value) -> Hunter {
        let rulebook = self.master.read(RULEBOOK);
        let hunter =
            self.hunter(items(&rulebook["ranks"]).iter().map(|rank| int(&rank["min_hunter_power"])).min().unwrap());
        self.master.award(&[(&hunter, goods)], false).expect_ok();
        hunter
    }
}

impl Client {
    #[track_caller]
    pub fn award(&self, awards: &[(&Hunter, Value)], earned: bool) -> Reply {
        let awards = awards.iter().map(|(hunter, goods)| merged(json!({"hunter_id": hunter.id}), goods.clone()));
        self.post("/awards", json!({"reason": "Session 12", "earned": earned, "awards": Vec::from_iter(awards)}))
    }

    #[track_caller]
    pub fn gift(&self, to: &Hunter, goods: Value) -> Reply {
        self.post("/hunters/me/gifts", merged(json!({"to_hunter_id": to.id}), goods))
    }

    #[track_caller]
    pub fn spend(&self, goods: Value) -> Reply {
        self.post("/hunters/me/spendings", merged(json!({"memo": "At the inn"}), goods))
    }

    #[track_caller]
    pub fn offer_trade(&self, to: &Hunter, give: Value, want: Value) -> Resource {
        self.make("/offers", json!({"kind": "trade", "to_hunter_id": to.id, "give": give, "want": want}))
    }

    /// The signed-in hunter's coppers, and how many they have of the item.
    #[track_caller]
    pub fn wealth(&self, item: &Resource) -> (i64, i64) {
        let bag = self.list("/hunters/me/items");
        (self.purse(), bag.iter().find(|lot| lot["item_id"] == item.id).map_or(0, |lot| int(&lot["quantity"])))
    }
}
