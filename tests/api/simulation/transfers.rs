//! The moves that make items, and make things change hands.

use super::model::Actor::Hunter;
use super::model::{Goods, Id, Trade};
use super::moves::id_of;
use super::play::Play;
use crate::support::{Value, json, merged};

const MAX_ITEMS: usize = 3;
const MAX_TRADES: usize = 4;

/// Mostly what the hunter can afford, sometimes all they have, and sometimes more.
fn goods_of(play: &mut Play, hunter: Id) -> Goods {
    let (owner, dice) = (&play.model.hunters[&hunter], &mut play.dice);
    let item = dice.id_among(play.model.tradable.keys());
    let held = owner.bag.get(&item).copied().unwrap_or(0);
    Goods {
        amount: dice.pick(&[0, 1, owner.money / 9, owner.money / 3, owner.money / 2, owner.money, owner.money + 1]),
        loot: dice.one_in(if held > 0 { 2 } else { 8 }).then(|| (item, dice.pick(&[1, 1, held.max(1), held + 1]))),
        piece: dice.one_in(if owner.gear.is_empty() { 20 } else { 3 }).then(|| dice.id_among(owner.gear.keys())),
    }
}

pub fn create_item(play: &mut Play) {
    let (known, tradable) = (Vec::from_iter(play.model.tradable.keys().copied()), !play.dice.one_in(5));
    let body = json!({"name": play.fresh_name(), "tradable": tradable});
    if known.len() < MAX_ITEMS {
        return play.manage("POST /items", body, |model, reply| model.create_item(id_of(reply), tradable));
    }
    let id = play.dice.pick(&known);
    play.manage(&format!("PATCH /items/{id}"), body, |model, _| model.create_item(id, tradable));
}

pub fn award(play: &mut Play) {
    let (count, earned) = (play.dice.between(1, 3), play.dice.one_in(2));
    let awards = Vec::from_iter((0..count).map(|_| {
        let loot = Some((play.dice.id_among(play.model.tradable.keys()), play.dice.pick(&[-1, 1, 2, 5, 9])));
        (play.any_hunter(), Goods { amount: play.dice.pick(&[-300, -1, 0, 40, 250, 900]), loot, piece: None })
    }));
    let rows = Vec::from_iter(awards.iter().map(|(id, goods)| merged(goods.json(), json!({"hunter_id": id}))));
    let body = json!({"reason": "Simulated", "earned": earned, "awards": rows});
    play.manage("POST /awards", body, |model, _| model.award(&awards, earned));
}

pub fn give(play: &mut Play) {
    let (from, to) = (play.living_hunter(), play.any_hunter());
    let goods = goods_of(play, from);
    let body = merged(goods.json(), json!({"to_hunter_id": to}));
    play.act(Hunter(from), "POST /hunters/me/gifts", body, |model, _| model.give(from, to, goods));
}

pub fn spend(play: &mut Play) {
    let hunter = play.living_hunter();
    let goods = Goods { piece: None, ..goods_of(play, hunter) };
    let body = merged(goods.json(), json!({"memo": "Simulated"}));
    play.act(Hunter(hunter), "POST /hunters/me/spendings", body, |model, _| model.spend(hunter, goods));
}

pub fn trade(play: &mut Play) {
    let open = Vec::from_iter(play.model.trades.iter().map(|(id, trade)| (*id, trade.to)));
    if play.dice.below(MAX_TRADES) >= open.len() {
        let (from, to) = (play.living_hunter(), play.living_hunter());
        let trade = Trade { from, to, give: goods_of(play, from), want: goods_of(play, to) };
        let body = json!({"kind": "trade", "to_hunter_id": to, "give": trade.give.json(), "want": trade.want.json()});
        return play.act(Hunter(from), "POST /offers", body, |model, reply| model.offer(id_of(reply), trade));
    }
    let (id, receiver) = play.dice.pick(&open);
    play.act(Hunter(receiver), &format!("POST /offers/{id}/accept"), Value::Null, |model, _| model.accept(id));
    if play.model.trades.remove(&id).is_some() {
        play.act(Hunter(receiver), &format!("DELETE /offers/{id}"), Value::Null, |_, _| Ok(Value::Null));
    }
}

pub fn read_bag(play: &mut Play) {
    let id = play.any_hunter();
    play.about(id, "GET /items", Value::Null, |model, _| model.bag(id));
}
