//! Items, awards, gifts, spendings and trades.

use serde_json::{Value, json};

use super::{INVALID, Id, Model, Outcome, Refusal, SUSPENDED, found, refuse};

/// Money, some of one item, and a piece of gear. In an award the numbers may be negative.
#[derive(Clone, Copy)]
pub struct Goods {
    pub amount: i64,
    pub loot: Option<(Id, i64)>,
    pub piece: Option<Id>,
}

impl Goods {
    pub fn json(self) -> Value {
        let loot = Vec::from_iter(self.loot.map(|(item, quantity)| json!({"item_id": item, "quantity": quantity})));
        let mut goods = json!({"amount_coppers": self.amount, "loot": loot});
        if let Some(piece) = self.piece {
            goods["gear_ids"] = json!([piece]);
        }
        goods
    }

    fn reversed(self) -> Self {
        Self { amount: -self.amount, loot: self.loot.map(|(item, quantity)| (item, -quantity)), ..self }
    }
}

#[derive(Clone, Copy)]
pub struct Trade {
    pub from: Id,
    pub to: Id,
    pub give: Goods,
    pub want: Goods,
}

type Checks = Vec<(bool, Refusal)>;

impl Model {
    pub fn create_item(&mut self, id: Id, tradable: bool) -> Outcome {
        self.tradable.insert(id, tradable);
        Ok(json!({"id": id, "tradable": tradable}))
    }

    pub fn bag(&self, hunter: Id) -> Outcome {
        let lots = found(self.hunters.get(&hunter))?.bag.iter().filter(|(_, quantity)| **quantity > 0);
        Ok(
            json!({"items": Vec::from_iter(lots.map(|(item, quantity)| json!({"item_id": item, "quantity": quantity})))}),
        )
    }

    pub fn award(&mut self, awards: &[(Id, Goods)], earned: bool) -> Outcome {
        for (place, (hunter, goods)) in awards.iter().enumerate() {
            let repeated = awards[..place].iter().any(|(earlier, _)| earlier == hunter);
            refuse(&[(repeated || !self.hunters.contains_key(hunter) || self.names_no_item(*goods), INVALID)])?;
        }
        refuse(&Vec::from_iter(awards.iter().flat_map(|(hunter, goods)| self.shortfalls(*hunter, goods.reversed()))))?;
        let mut after = Vec::new();
        for &(id, goods) in awards {
            self.add(id, "award", goods);
            let hunter = found(self.hunters.get_mut(&id))?;
            if earned {
                hunter.earned = (hunter.earned + goods.amount).max(0);
                self.gains.push((id, goods.amount, None));
            }
            after.push(json!({"hunter_id": id, "money_coppers": hunter.money}));
        }
        Ok(json!({"awards": after}))
    }

    pub fn spend(&mut self, hunter: Id, goods: Goods) -> Outcome {
        refuse(&[vec![self.malformed(goods)], self.shortfalls(hunter, goods)].concat())?;
        self.add(hunter, "spending", goods.reversed());
        self.hunter(hunter)
    }

    pub fn give(&mut self, from: Id, to: Id, goods: Goods) -> Outcome {
        refuse(&self.obstacles(from, to, goods))?;
        self.hand_over("gift", from, to, goods);
        self.hunter(from)
    }

    pub fn offer(&mut self, id: Id, trade: Trade) -> Outcome {
        let Trade { from, to, give, want } = trade;
        refuse(
            &[self.obstacles(from, to, give), vec![self.malformed(want), self.untradable(want), self.gearless(want)]]
                .concat(),
        )?;
        self.trades.insert(id, trade);
        Ok(json!({"from": {"id": from}, "to": {"id": to}, "give": give.json(), "want": want.json()}))
    }

    pub fn accept(&mut self, id: Id) -> Outcome {
        let Trade { from, to, give, want } = *found(self.trades.get(&id))?;
        let uncovered = (refuse(&self.shortfalls(from, give)).is_err(), (409, "offer_not_covered"));
        refuse(&[vec![uncovered, self.untradable(give), self.untradable(want)], self.shortfalls(to, want)].concat())?;
        self.trades.remove(&id);
        self.hand_over("trade", from, to, give);
        self.hand_over("trade", to, from, want);
        self.hunter(to)
    }

    pub fn names_no_item(&self, goods: Goods) -> bool {
        goods.loot.is_some_and(|(item, _)| !self.tradable.contains_key(&item))
    }

    fn malformed(&self, goods: Goods) -> (bool, Refusal) {
        (self.names_no_item(goods) || (goods.amount, goods.loot, goods.piece) == (0, None, None), INVALID)
    }

    fn untradable(&self, goods: Goods) -> (bool, Refusal) {
        (goods.loot.is_some_and(|(item, _)| self.tradable.get(&item) == Some(&false)), (409, "not_tradable"))
    }

    fn gearless(&self, goods: Goods) -> (bool, Refusal) {
        (goods.piece.is_some() && !self.game.is_classic(), (409, "not_in_rulebook"))
    }

    pub fn shortfalls(&self, hunter: Id, Goods { amount, loot, piece }: Goods) -> Checks {
        let owner = &self.hunters[&hunter];
        vec![
            (owner.money < amount, (409, "insufficient_funds")),
            (loot.is_some_and(|(item, count)| *owner.bag.get(&item).unwrap_or(&0) < count), (409, "not_enough_items")),
            (piece.is_some_and(|piece| !owner.gear.contains_key(&piece)), (409, "gear_not_owned")),
        ]
    }

    fn obstacles(&self, from: Id, to: Id, goods: Goods) -> Checks {
        let nobody = (from == to || !self.hunters.contains_key(&to), INVALID);
        [
            vec![
                nobody,
                (self.is_suspended(to), SUSPENDED),
                self.malformed(goods),
                self.untradable(goods),
                self.gearless(goods),
            ],
            self.shortfalls(from, goods),
        ]
        .concat()
    }

    pub fn add(&mut self, hunter: Id, kind: &str, goods: Goods) {
        let hunter = self.hunters.get_mut(&hunter).unwrap();
        if goods.amount != 0 {
            hunter.transfer(kind, goods.amount);
        }
        if let Some((item, quantity)) = goods.loot {
            *hunter.bag.entry(item).or_default() += quantity;
        }
    }

    fn hand_over(&mut self, kind: &str, from: Id, to: Id, goods: Goods) {
        self.add(from, kind, goods.reversed());
        self.add(to, kind, goods);
        if let Some(id) = goods.piece {
            let mut piece = self.hunters.get_mut(&from).unwrap().gear.remove(&id).unwrap();
            piece.worn = false;
            self.hunters.get_mut(&to).unwrap().gear.insert(id, piece);
        }
    }
}
