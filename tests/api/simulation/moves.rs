//! Everything that a player can do, each with arguments drawn at random: mostly sensible, sometimes not.

use Actor::{Hunter, Master};
use serde_json::{Value, json};

use super::model::{Actor, CLASSES, Holder, Id, Model, POTIONS, SLOTS, State, Ware};
use super::play::Play;
use super::{amending, exchanges, quest_options, quests, transfers};

pub type Move = fn(&mut Play);

pub fn deck(moves: &[(usize, Move)]) -> Vec<Move> {
    moves.iter().flat_map(|(weight, action)| vec![*action; *weight]).collect()
}

/// How often each move is drawn. These decide who may take what.
pub const QUEST_MOVES: &[(usize, Move)] = &[
    (4, hire),
    (2, edit_hunter),
    (1, dismiss),
    (1, suspend),
    (3, form_party),
    (2, edit_party),
    (1, disband),
    (1, transfers::create_item),
    (13, quests::post_quest),
    (2, quests::edit_quest),
    (1, quests::withdraw_quest),
    (16, quests::take),
    (10, quests::submit),
    (2, quests::abandon),
    (4, quests::review),
    (2, quest_options::change_options),
    (1, quest_options::let_time_pass),
    (4, quest_options::report),
    (6, quest_options::sign_up),
    (1, quest_options::start),
    (3, quest_options::settle),
];

pub const HERO_MOVES: &[(usize, Move)] =
    &[(4, create_hero), (1, edit_hero), (4, heal), (5, fight), (3, give_gear), (5, dress), (3, stock_shop), (5, buy)];

pub const OTHER_MOVES: &[(usize, Move)] = &[
    (4, adjust),
    (5, transfers::award),
    (6, amending::amend),
    (4, transfers::give),
    (2, transfers::spend),
    (6, transfers::trade),
    (3, transfers::read_bag),
    (2, exchanges::list),
    (5, exchanges::buy),
    (6, read_hunter),
    (6, read_quests),
    (6, read_recommendations),
    (3, read_guild),
];

// The guild stays small, so that moves collide and every list fits on one page.
const MAX_HUNTERS: usize = 14;
const MAX_ITEMS: usize = 6;

const POWERS: [i64; 18] = [20, 21, 29, 30, 40, 41, 50, 60, 61, 67, 79, 80, 81, 99, 100, 100, 100, 101];

/// At a boundary of the game, or just beside it.
fn power(play: &mut Play) -> i64 {
    let game = play.model.game;
    if game.is_classic() {
        return play.dice.pick(&POWERS);
    }
    let boundary = game.ranks.get(play.dice.below(5)).map_or(game.max_power, |rank| rank.min_hunter_power);
    boundary + play.dice.between(-1, 1)
}

pub fn id_of(reply: &Value) -> Id {
    reply["id"].as_i64().unwrap_or(0)
}

/// Names from a small stock and in either case, so that some are taken already.
fn contested_name(play: &mut Play, stem: &str) -> String {
    let name = format!("{stem}{}", play.dice.between(1, 25));
    if play.dice.one_in(2) { name.to_uppercase() } else { name }
}

fn hire(play: &mut Play) {
    if play.model.hunters.len() >= MAX_HUNTERS {
        return dismiss(play);
    }
    let (username, name, power) = (contested_name(play, "zoë"), play.fresh_name(), power(play));
    let body = json!({"username": username, "name": name, "power": power});
    play.manage("POST /hunters", body, |model, reply| model.create_hunter(id_of(reply), &username, &name, power));
}

fn edit_hunter(play: &mut Play) {
    let (id, name, power) = (play.any_hunter(), play.fresh_name(), power(play));
    let body = json!({"name": name, "power": power});
    play.manage(&format!("PATCH /hunters/{id}"), body, |model, _| model.edit_hunter(id, &name, power));
}

fn dismiss(play: &mut Play) {
    if play.model.hunters.len() < MAX_HUNTERS / 2 {
        return hire(play);
    }
    let id = play.any_hunter();
    play.manage(&format!("DELETE /hunters/{id}"), Value::Null, |model, _| model.delete_hunter(id));
}

/// One hunter at a time, so that the others have a game to play.
fn suspend(play: &mut Play) {
    let suspended = play.model.hunters.iter().find(|(_, hunter)| hunter.suspended).map(|(id, _)| *id);
    let (id, suspends) = (suspended.unwrap_or_else(|| play.any_hunter()), suspended.is_none());
    play.forget_sign_in(id);
    play.manage(&format!("PATCH /hunters/{id}"), json!({"suspended": suspends}), |model, _| {
        model.suspend(id, suspends)
    });
}

fn roster(play: &mut Play, mut candidates: Vec<Id>) -> Vec<Id> {
    let size = play.dice.pick(&[1, 2, 2, 2, 2, 3, 3, 3, 4, 5, 6, 8, 9]);
    while candidates.len() > size {
        candidates.swap_remove(play.dice.below(candidates.len()));
    }
    if play.dice.one_in(4) {
        candidates.push(play.any_hunter());
    }
    candidates
}

fn form_party(play: &mut Play) {
    let (name, members) = (contested_name(play, "Wolves "), roster(play, play.model.free_hunters()));
    let body = json!({"name": name, "member_ids": members});
    play.manage("POST /parties", body, |model, reply| model.set_party(id_of(reply), &name, &members));
}

fn edit_party(play: &mut Play) {
    let id = play.dice.id_among(play.model.parties.keys());
    if !play.model.parties.contains_key(&id) {
        return form_party(play);
    }
    let (name, mut members) = (contested_name(play, "Wolves "), play.model.members(Holder::Party(id)));
    let mut body = json!({"name": name});
    if !play.dice.one_in(3) {
        members = roster(play, [members, play.model.free_hunters()].concat());
        body["member_ids"] = json!(members);
    }
    play.manage(&format!("PATCH /parties/{id}"), body, |model, _| model.set_party(id, &name, &members));
}

fn disband(play: &mut Play) {
    let id = play.dice.id_among(play.model.parties.keys());
    play.manage(&format!("DELETE /parties/{id}"), Value::Null, |model, _| model.delete_party(id));
}

fn adjust(play: &mut Play) {
    let (hunter, treasury) = (play.living_hunter(), play.dice.one_in(3));
    let balance = if treasury { play.model.treasury } else { play.model.hunters[&hunter].money };
    let amount = play.dice.pick(&[-balance - 1, -balance, -7, 0, 1, 250, 40_000]);
    let body = json!({"amount_coppers": amount, "reason": "Simulated"});
    if treasury {
        play.manage("POST /guild/adjustments", body, |model, _| model.adjust_treasury(amount));
    } else {
        play.manage(&format!("POST /hunters/{hunter}/adjustments"), body, |model, _| {
            model.adjust_hunter(hunter, amount)
        });
    }
}

fn create_hero(play: &mut Play) {
    let (id, class, overwrite) = (play.any_hunter(), play.dice.pick(&CLASSES), play.dice.one_in(6));
    let body = json!({"class": class, "overwrite": overwrite});
    play.about(id, "POST /hero", body, |model, _| model.create_hero(id, class, overwrite));
}

fn edit_hero(play: &mut Play) {
    let (id, [small, medium, large]) = (play.any_hunter(), [(); 3].map(|()| play.dice.between(0, 3)));
    if play.dice.one_in(4) {
        return play.manage(&format!("DELETE /hunters/{id}/hero"), Value::Null, |model, _| model.delete_hero(id));
    }
    let body = json!({"inventory": {"small": small, "medium": medium, "large": large}});
    play.manage(&format!("PATCH /hunters/{id}/hero"), body, |model, _| model.grant_potions(id, [small, medium, large]));
}

fn heal(play: &mut Play) {
    let (id, size) = (play.any_hunter(), play.dice.below(3));
    if play.dice.one_in(3) {
        play.about(id, "POST /hero/magic-heal", json!({}), |model, _| model.magic_heal(id));
    } else {
        play.about(id, "POST /hero/potion", json!({"size": POTIONS[size]}), |model, _| model.drink(id, size));
    }
}

fn fight(play: &mut Play) {
    let id = play.any_hunter();
    if play.dice.one_in(2) {
        let amount = play.dice.pick(&[-1, 0, 1, 7, 30, 55, 99, 100, 100_001]);
        let request = format!("POST /hunters/{id}/hero/damage");
        play.manage(&request, json!({"amount": amount}), |model, _| model.damage(id, amount));
    } else {
        let amount = play.dice.pick(&[-1, 0, 1, 15, 333, 667, 1000, 1001, 100_000, 100_001]);
        let request = format!("POST /hunters/{id}/hero/experience");
        play.manage(&request, json!({"amount": amount}), |model, _| model.give_experience(id, amount));
    }
}

fn give_gear(play: &mut Play) {
    let (id, slot, defense) = (play.any_hunter(), play.dice.pick(&SLOTS), play.dice.between(0, 60));
    let body = json!({"slot": slot, "name": format!("Plain {slot}"), "defense": defense});
    play.manage(&format!("POST /hunters/{id}/gear"), body, |model, reply| model.give_gear(id, slot, defense, reply));
}

fn dress(play: &mut Play) {
    let id = play.living_hunter();
    let owner = if play.dice.one_in(8) { play.living_hunter() } else { id };
    let piece = play.dice.id_among(play.model.hunters[&owner].gear.keys());
    let own_slot = play.model.hunters[&owner].gear.get(&piece).map(|piece| piece.slot);
    let slot = own_slot.filter(|_| !play.dice.one_in(6)).unwrap_or(play.dice.pick(&SLOTS));
    match play.dice.below(6) {
        0 => play.about(id, &format!("DELETE /gear/{piece}"), Value::Null, |model, _| model.delete_gear(id, piece)),
        1 => play.about(id, &format!("DELETE /loadout/{slot}"), Value::Null, |model, _| model.take_off(id, slot)),
        _ => {
            let body = json!({"gear_id": piece});
            play.about(id, &format!("PUT /loadout/{slot}"), body, |model, _| model.wear(id, slot, piece));
        }
    }
}

fn stock_shop(play: &mut Play) {
    let id = play.dice.id_among(play.model.shop.keys());
    let (price, stock) = (play.dice.pick(&[1, 50, 900, 6_000]), play.dice.pick(&[None, Some(0), Some(1), Some(3)]));
    let mut body = json!({"price_coppers": price, "stock": stock});
    if play.model.shop.len() < MAX_ITEMS {
        let wares = [Ware::Potion(play.dice.below(3)), Ware::Gear(play.dice.pick(&SLOTS), play.dice.between(0, 60))];
        let ware = play.dice.pick(&wares);
        body["ware"] = ware.json();
        play.manage("POST /shop/items", body, |model, reply| model.put_on_sale(id_of(reply), ware, price, stock));
    } else if play.dice.one_in(2) {
        play.manage(&format!("DELETE /shop/items/{id}"), Value::Null, |model, _| model.delete_item(id));
    } else {
        play.manage(&format!("PATCH /shop/items/{id}"), body, |model, _| {
            model.item(id)?;
            model.put_on_sale(id, model.shop[&id].ware, price, stock)
        });
    }
}

fn buy(play: &mut Play) {
    let (hunter, id) = (play.living_hunter(), play.dice.id_among(play.model.shop.keys()));
    let request = format!("POST /shop/items/{id}/buy");
    play.act(Hunter(hunter), &request, json!({}), |model, reply| model.buy(hunter, id, &reply["gear"]));
}

fn read_hunter(play: &mut Play) {
    let (id, none) = (play.any_hunter(), Value::Null);
    match play.dice.below(6) {
        0 => play.about(id, "GET ", none, |model, _| model.hunter(id)),
        1 => play.about(id, "GET /hero", none, |model, _| Ok(model.hero(id)?.json())),
        2 => play.about(id, "GET /loadout", none, |model, _| model.loadout(id)),
        3 => play.about(id, "GET /quests?limit=200", none, |model, _| model.quests_of(id, false)),
        4 => play.about(id, "GET /quests?limit=200&state=completed", none, |model, _| model.quests_of(id, true)),
        _ => play.about(id, "GET /ledger?limit=1", none, |model, _| {
            Ok(json!({"items": model.hunters[&id].last_entry.as_slice()}))
        }),
    }
}

fn read_quests(play: &mut Play) {
    let (hunter, id, none) = (play.living_hunter(), play.any_quest(), Value::Null);
    let actor = play.dice.pick(&[Master, Hunter(hunter)]);
    match play.dice.below(4) {
        0 => play.act(actor, "GET /quests?limit=200", none, |model, _| {
            model.list_quests(|quest| quest.state == State::Available && (actor == Master || !quest.is_hidden()))
        }),
        1 => play.manage("GET /quests?limit=200&state=any", none, |model, _| model.list_quests(|_| true)),
        _ => play.act(actor, &format!("GET /quests/{id}"), none, |model, _| model.read_quest(actor, id)),
    }
}

fn read_recommendations(play: &mut Play) {
    let (hunter, id, none) = (play.living_hunter(), play.any_quest(), Value::Null);
    let available = play.model.quests.get(&id).is_some_and(|quest| quest.state == State::Available);
    match play.dice.below(4) {
        0 if available => {
            play.manage(&format!("GET /quests/{id}/party-suggestions"), none, |model, _| model.party_suggestions(id));
        }
        0 | 1 => {
            let request = format!("GET /quests/{id}/eligibility");
            play.act(Hunter(hunter), &request, none, |model, _| model.eligibility(hunter, id));
        }
        _ => {
            let mode = play.dice.pick(&["solo", "party"]);
            let request = format!("GET /recommendations/{mode}?limit=200");
            play.act(Hunter(hunter), &request, none, |model, _| model.recommendations(hunter, mode == "party"));
        }
    }
}

fn read_guild(play: &mut Play) {
    let (hunter, none) = (Hunter(play.living_hunter()), Value::Null);
    let (party, item) = (play.dice.id_among(play.model.parties.keys()), play.dice.id_among(play.model.shop.keys()));
    match play.dice.below(5) {
        0 => play.act(hunter, "GET /guild", none, |model, _| Ok(json!({"treasury_coppers": model.treasury}))),
        1 => play.act(hunter, &format!("GET /parties/{party}"), none, |model, _| model.party(party)),
        2 => play.act(hunter, &format!("GET /shop/items/{item}"), none, |model, _| model.item(item)),
        3 => play.act(hunter, "GET /leaderboard?limit=200", none, |model, reply| Ok(leaderboard(model, reply))),
        _ => play.manage("GET /hunters?limit=200", none, |model, _| model.roster()),
    }
}

/// The rules leave open the order of ties, and whether those who earned nothing are listed: there the product decides.
fn leaderboard(model: &Model, reply: &Value) -> Value {
    let listed = reply["items"].as_array().cloned().unwrap_or_default();
    let place = |id: &Id| listed.iter().position(|row| row["hunter"]["id"] == *id);
    let ranked = || model.hunters.iter().filter(|(_, hunter)| !hunter.suspended);
    let mut rows: Vec<_> = ranked().filter(|(id, it)| it.earned > 0 || place(id).is_some()).collect();
    rows.sort_by_key(|(id, hunter)| (-hunter.earned, place(id)));
    let rows = rows.iter().map(
        |(id, it)| {
let position = 1 + ranked().filter(|(_, other)| other.earned > it.earned).count();
json!({"position": position, "hunter": {"id": id}, "earned_coppers": it.earned, "quests_completed": it.quests_completed})
},
    );
    json!({"items": rows.collect::<Vec<_>>()})
}
