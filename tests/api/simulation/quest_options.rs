//! The moves of repeatable quests, chains, tasks and sessions.

use std::collections::BTreeSet;

use chrono::{DateTime, Utc};

use super::model::{Actor, Goods, Id, QuestOptions, State};
use super::play::Play;
use crate::support::{Value, eventually, json, merged};

const KEYS: [&str; 2] = ["wolf", "den"];

/// A time limit is never near a whole number of half days, so that noon and midnight are far from every deadline.
const HOURS: [i64; 3] = [6, 30, 78];

/// Each option now and then, and at times some that do not go together.
pub fn options(play: &mut Play) -> QuestOptions {
    let window = if play.dice.one_in(2) { super::exchanges::some_window(play) } else { Default::default() };
    let (model, dice) = (&play.model, &mut play.dice);
    let repeat = dice.one_in(2).then(|| dice.pick(&["once", "day", "day", "week", "month", "always"]));
    let seats = dice.one_in(if repeat.is_some() { 25 } else { 2 }).then(|| 1 + dice.below(3));
    let requires = BTreeSet::from_iter((0..dice.pick(&[0, 0, 0, 1, 1, 2])).map(|_| dice.id_among(model.quests.keys())));
    QuestOptions {
        loot: dice.one_in(3).then(|| (dice.id_among(model.tradable.keys()), dice.between(1, 3))),
        repeat,
        requires: requires.into_iter().collect(),
        tasks: KEYS[..dice.pick(&[0, 0, 0, 1, 2])].iter().map(|key| (*key, dice.between(1, 3))).collect(),
        seats,
        window,
        max_power: dice.one_in(if seats.is_some() { 3 } else { 40 }).then_some(model.game.max_power * 9 / 10),
        renown: dice.one_in(2).then(|| dice.pick(&[0, 1, 299, 300, 20_000])),
        hours: dice.one_in(if seats.is_some() { 25 } else { 3 }).then(|| dice.pick(&HOURS)),
    }
}

pub fn change_options(play: &mut Play) {
    let board =
        Vec::from_iter(play.model.quests.iter().filter(|(_, it)| it.state == State::Available).map(|(id, _)| *id));
    if board.is_empty() {
        return;
    }
    let (id, options) = (play.dice.pick(&board), options(play));
    play.manage(&format!("PATCH /quests/{id}"), options.json(), |model, _| model.change_options(id, &options));
}

pub fn let_time_pass(play: &mut Play) {
    let days = play.dice.pick(&[1, 1, 1, 2, 7, 31]);
    play.database.let_days_pass(days);
    let read = |id: &Id| play.master.get(&format!("/quests/{id}")).json;
    let mut late = play.model.let_days_pass(days);
    for id in &late {
        eventually("the quest has expired", || read(id)["state"] != "taken");
        *play.outcomes.entry("expired".into()).or_default() += 1;
    }
    // No rule says in which order quests that fall due together are paid.
    late.sort_by_cached_key(|id| read(id)["completed_at"].as_str().map(|at| at.parse::<DateTime<Utc>>().unwrap()));
    play.model.end_overdue(&late);
}

/// One to three, by id, and most often with someone among these.
fn some_hunters(play: &mut Play, likely: Vec<Id>) -> Vec<Id> {
    let mut hunters = BTreeSet::from_iter((0..play.dice.below(3)).map(|_| play.any_hunter()));
    hunters.insert(if likely.is_empty() { play.living_hunter() } else { play.dice.pick(&likely) });
    hunters.into_iter().collect()
}

pub fn report(play: &mut Play) {
    let unfinished = play.model.quests.values().filter(|quest| !quest.is_finished()).filter_map(|quest| quest.holder());
    let holders = unfinished.flat_map(|holder| play.model.members(holder)).collect();
    let (hunters, key, amount) = (some_hunters(play, holders), play.dice.pick(&KEYS), play.dice.between(1, 3));
    let body = json!({"hunter_ids": hunters, "key": key, "amount": amount});
    play.manage("POST /progress", body, |model, _| model.report(&hunters, key, amount));
}

fn likely_session(play: &mut Play) -> Id {
    let open = play.model.quests.iter().filter(|(_, it)| it.options.seats.is_some() && it.state == State::Available);
    play.likely_quest(open.map(|(id, _)| *id).collect())
}

pub fn sign_up(play: &mut Play) {
    let (hunter, id) = (play.living_hunter(), likely_session(play));
    let (actor, path) = (Actor::Hunter(hunter), format!("/quests/{id}/sign-ups"));
    let signed_up = play.model.quests.get(&id).map(|quest| quest.sign_ups.clone()).unwrap_or_default();
    match play.dice.below(6) {
        0 => {
            let leaver = if signed_up.is_empty() { hunter } else { play.dice.pick(&signed_up) };
            let actor = play.dice.pick(&[Actor::Master, Actor::Hunter(leaver)]);
            play.act(actor, &format!("DELETE {path}/{leaver}"), Value::Null, |model, _| model.leave(leaver, id));
        }
        1 => play.act(actor, &format!("GET {path}"), Value::Null, |model, _| {
            model.read_quest(actor, id).map(|_| model.sign_ups(id))
        }),
        _ => play.act(actor, &format!("POST {path}"), Value::Null, |model, _| model.sign_up(hunter, id)),
    }
}

pub fn start(play: &mut Play) {
    let (id, attendees) = (likely_session(play), play.dice.one_in(3).then(|| some_hunters(play, Vec::new())));
    play.manage(&format!("POST /quests/{id}/start"), json!({"hunter_ids": attendees}), |model, _| {
        model.start(id, attendees.as_deref())
    });
}

pub fn settle(play: &mut Play) {
    let held = play.model.quests.iter().filter(|(_, quest)| quest.holder().is_some()).map(|(id, _)| *id).collect();
    let id = if play.dice.one_in(3) { likely_session(play) } else { play.likely_quest(held) };
    let quest = play.model.quests.get(&id).cloned();
    let going = quest.as_ref().map(|it| it.holder().map_or(it.seated().to_vec(), |holder| play.model.members(holder)));
    let attendees = play.dice.one_in(4).then(|| some_hunters(play, going.clone().unwrap_or_default()));
    let reward = quest.filter(|_| play.dice.one_in(2)).map(|quest| quest.reward + play.dice.pick(&[-1, 0, 5, 1001]));
    let award = play.dice.one_in(2).then(|| {
        let loot = play.dice.one_in(2).then(|| (play.dice.id_among(play.model.tradable.keys()), 2));
        (play.dice.id_among(going.iter().flatten()), Goods { amount: 33, loot, piece: None })
    });
    let awards = Vec::from_iter(award.map(|(hunter, goods)| merged(goods.json(), json!({"hunter_id": hunter}))));
    let body = json!({"hunter_ids": attendees, "reward_coppers": reward, "awards": awards});
    play.manage(&format!("POST /quests/{id}/settle"), body, |model, _| {
        model.settle(id, attendees.as_deref(), reward, award)
    });
}
