//! Gear and the shop.

use serde_json::{Value, json};

use super::hero::{NO_HERO, POTIONS};
use super::{INVALID, Id, Model, Outcome, found, refuse};

pub const SLOTS: [&str; 5] = ["head", "torso", "arm", "leg", "foot"];

#[derive(Clone)]
pub struct Piece {
    pub slot: &'static str,
    defense: i64,
    stamina_decrease: Option<i64>,
    pub worn: bool,
}

impl Piece {
    fn speed_tenths(&self) -> Option<i64> {
        matches!(self.slot, "leg" | "foot").then_some(self.defense * 24)
    }

    fn stats(&self) -> String {
        let mut stats = if self.slot == "head" { "--- Head Gear ---\n".to_owned() } else { String::new() };
        stats += &format!("Name: Plain {}\nDef: {}", self.slot, self.defense);
        stats.extend(self.stamina_decrease.map(|roll| format!("\nStaminaDecrease: {roll}")));
        stats.extend(self.speed_tenths().map(|speed| format!("\nSpeedIncrease: {}.{}", speed / 10, speed % 10)));
        stats
    }

    fn json(&self, id: Id) -> Value {
        json!({
            "id": id, "slot": self.slot, "defense": self.defense, "stamina_decrease": self.stamina_decrease,
            "speed_increase": self.speed_tenths().map(|tenths| tenths as f64 / 10.0), "stats": self.stats(),
        })
    }
}

#[derive(Clone, Copy)]
pub enum Ware {
    Potion(usize),
    Gear(&'static str, i64),
}

impl Ware {
    pub fn json(self) -> Value {
        match self {
            Self::Potion(size) => json!({"kind": "potion", "size": POTIONS[size]}),
            Self::Gear(slot, defense) => {
                json!({"kind": "gear", "slot": slot, "name": format!("Plain {slot}"), "defense": defense})
            }
        }
    }
}

#[derive(Clone)]
pub struct Item {
    pub ware: Ware,
    price: i64,
    stock: Option<i64>,
}

impl Model {
    /// `made` is the product's piece: its id and its roll of the dice are the two things that no model can foresee.
    pub fn give_gear(&mut self, hunter: Id, slot: &'static str, defense: i64, made: &Value) -> Outcome {
        let owner = found(self.hunters.get_mut(&hunter))?;
        let roll = made["stamina_decrease"].as_i64().unwrap_or(0).clamp(1, 100);
        let piece =
            Piece { slot, defense, stamina_decrease: matches!(slot, "torso" | "arm").then_some(roll), worn: false };
        let id = made["id"].as_i64().unwrap_or(0);
        Ok(owner.gear.entry(id).or_insert(piece).json(id))
    }

    pub fn delete_gear(&mut self, hunter: Id, piece: Id) -> Outcome {
        found(found(self.hunters.get_mut(&hunter))?.gear.remove(&piece))?;
        self.trades.retain(|_, trade| trade.give.piece != Some(piece));
        Ok(Value::Null)
    }

    pub fn wear(&mut self, hunter: Id, slot: &str, piece: Id) -> Outcome {
        let fits = found(self.hunters.get(&hunter))?.gear.get(&piece).is_some_and(|piece| piece.slot == slot);
        refuse(&[(!fits, INVALID)])?;
        self.take_off(hunter, slot)?;
        found(self.hunters.get_mut(&hunter))?.gear.get_mut(&piece).unwrap().worn = true;
        self.loadout(hunter)
    }

    pub fn take_off(&mut self, hunter: Id, slot: &str) -> Outcome {
        for piece in found(self.hunters.get_mut(&hunter))?.gear.values_mut() {
            piece.worn &= piece.slot != slot;
        }
        Ok(Value::Null)
    }

    pub fn loadout(&self, hunter: Id) -> Outcome {
        let gear = &found(self.hunters.get(&hunter))?.gear;
        let worn = SLOTS.map(|slot| gear.iter().find(|(_, piece)| piece.worn && piece.slot == slot));
        let total = |of: fn(&Piece) -> Option<i64>| worn.iter().flatten().filter_map(|(_, it)| of(it)).sum::<i64>();
        let head = worn[0].map_or("--- Head Gear ---\n(none)".into(), |(_, piece)| piece.stats());
        let [_, torso, arm, leg, foot] = worn.map(|slot| slot.map_or("(none)".into(), |(_, piece)| piece.stats()));
        let upper = format!("--- Upper Body Gear ---\n- Torso Gear -\n{torso}\n- Arm Gear -\n{arm}");
        let lower = format!("--- Lower Body Gear ---\n- Leg Gear -\n{leg}\n- Foot Gear -\n{foot}");
        let pieces = worn.map(|slot| slot.map(|(id, piece)| piece.json(*id)));
        Ok(json!({
            "head": pieces[0],
            "upper_body": {"torso": pieces[1], "arm": pieces[2], "stats": upper},
            "lower_body": {"leg": pieces[3], "foot": pieces[4], "stats": lower},
            "totals": {
                "defense": total(|piece| Some(piece.defense)),
                "stamina_decrease": total(|piece| piece.stamina_decrease),
                "speed_increase": total(Piece::speed_tenths) as f64 / 10.0,
            },
            "stats": format!("{head}\n{upper}\n{lower}"),
        }))
    }

    pub fn item(&self, id: Id) -> Outcome {
        let item = found(self.shop.get(&id))?;
        Ok(json!({"id": id, "ware": item.ware.json(), "price_coppers": item.price, "stock": item.stock}))
    }

    pub fn put_on_sale(&mut self, id: Id, ware: Ware, price: i64, stock: Option<i64>) -> Outcome {
        self.shop.insert(id, Item { ware, price, stock });
        self.item(id)
    }

    pub fn delete_item(&mut self, id: Id) -> Outcome {
        found(self.shop.remove(&id)).map(|_| Value::Null)
    }

    pub fn buy(&mut self, buyer: Id, id: Id, made: &Value) -> Outcome {
        let (item, hunter) = (found(self.shop.get_mut(&id))?, found(self.hunters.get_mut(&buyer))?);
        refuse(&[
            (hunter.money < item.price, (409, "insufficient_funds")),
            (item.stock == Some(0), (409, "out_of_stock")),
            (matches!(item.ware, Ware::Potion(_)) && hunter.hero.is_none(), NO_HERO),
        ])?;
        item.stock = item.stock.map(|left| left - 1);
        hunter.transfer("purchase", -item.price);
        self.treasury += item.price;
        let mut receipt = json!({"money_coppers": hunter.money, "money_text": self.game.money_text(hunter.money)});
        match item.ware {
            Ware::Potion(size) => {
                let hero = self.hero(buyer)?;
                hero.potions[size] += 1;
                receipt["hero"] = hero.json();
            }
            Ware::Gear(slot, defense) => receipt["gear"] = self.give_gear(buyer, slot, defense, made)?,
        }
        Ok(receipt)
    }
}
