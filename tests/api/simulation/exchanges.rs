//! The moves that list bundles and buy them.

use chrono::{SubsecRound, TimeDelta, Utc};

use super::model::Actor::Hunter;
use super::model::{Exchange, Goods, Window};
use super::moves::id_of;
use super::play::Play;
use crate::support::{Value, json};

const MAX_EXCHANGES: usize = 4;

/// Mostly none. Its times are too far off to pass during a game.
pub fn some_window(play: &mut Play) -> Window {
    let (opens, closes) = match play.dice.one_in(4) {
        true => play.dice.pick(&[(Some(-900), Some(900)), (Some(900), None), (None, Some(-900)), (Some(9), Some(8))]),
        false => (None, None),
    };
    let at = |days| (Utc::now() + TimeDelta::days(days)).trunc_subsecs(0);
    Window(opens.map(at), closes.map(at))
}

pub fn list(play: &mut Play) {
    let window = some_window(play);
    let (dice, items) = (&mut play.dice, &play.model.tradable);
    let [price, ware] = [3, 2].map(|odds| Goods {
        amount: dice.pick(&[0, 0, 5, 60]),
        loot: dice.one_in(odds).then(|| (dice.id_among(items.keys()), dice.between(1, 2))),
        piece: None,
    });
    let rolls = Vec::from_iter((0..dice.pick(&[0, 0, 3])).map(|_| (dice.id_among(items.keys()), dice.between(1, 3))));
    let limit = (!dice.one_in(3)).then(|| (dice.between(1, 3), dice.pick(&["day", "week", "month", "ever"])));
    let stock = (dice.one_in(3) || (ware.amount > 0 && price.loot.is_some())).then(|| dice.between(0, 9));
    let exchange = Exchange { price, ware, rolls, stock, limit, window };
    let body = exchange.json();
    if play.model.exchanges.len() < MAX_EXCHANGES {
        return play.manage("POST /shop/items", body, |model, reply| model.save_exchange(id_of(reply), exchange));
    }
    let id = play.dice.pick(&Vec::from_iter(play.model.exchanges.keys().copied()));
    play.manage(&format!("PATCH /shop/items/{id}"), body, |model, _| model.save_exchange(id, exchange));
}

pub fn buy(play: &mut Play) {
    if play.model.exchanges.is_empty() {
        return list(play);
    }
    let (hunter, id) = (play.living_hunter(), play.dice.pick(&Vec::from_iter(play.model.exchanges.keys().copied())));
    if play.dice.one_in(4) {
        let request = format!("GET /shop/items/{id}");
        return play.act(Hunter(hunter), &request, Value::Null, |model, _| model.exchange_for(hunter, id));
    }
    let (request, quantity) = (format!("POST /shop/items/{id}/buy"), play.dice.pick(&[1, 1, 2, 3]));
    play.act(Hunter(hunter), &request, json!({"quantity": quantity}), |model, reply| {
        model.exchange(hunter, id, quantity, &reply["draws"])
    });
}
