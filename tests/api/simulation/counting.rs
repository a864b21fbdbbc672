//! Random reports, corrections and claims on a board of automatic quests. It is a game of its own, since one request can
//! make runs whose ids no answer gives.

use chrono::{TimeDelta, Utc};

use super::dice::Dice;
use super::model::counting::{CountedQuest, Key};
use super::model::{Actor, CLASSIC, Id};
use super::moves::{Move, deck, id_of};
use super::play::Play;
use super::settings;
use crate::support::*;

const KEYS: [Key; 4] = ["boar", "daily", "den", "wolf"];
const MAX_QUESTS: usize = 10;

const MOVES: &[(usize, Move)] =
    &[(8, post), (24, report), (4, correct), (12, claim), (3, let_days_pass), (1, suspend), (14, read)];

fn hunter(play: &mut Play) -> Id {
    play.dice.pick(&Vec::from_iter(play.model.counting.money.keys().copied()))
}

fn any_quest(play: &mut Play) -> Id {
    play.dice.id_among(play.model.counting.quests.keys())
}

fn post(play: &mut Play) {
    let other = any_quest(play);
    if play.model.counting.quests.len() >= MAX_QUESTS && play.dice.one_in(2) {
        return play.act(Actor::Master, &format!("DELETE /quests/{other}"), Value::Null, |model, _| {
            model.counting.delete(other)
        });
    } else if play.model.counting.quests.len() >= MAX_QUESTS {
        return;
    }
    let dice = &mut play.dice;
    let first = dice.below(KEYS.len());
    let keys = KEYS.iter().cycle().skip(first).take(dice.pick(&[0, 1, 1, 1, 2]));
    let quest = CountedQuest {
        repeat: dice.pick(&["once", "day", "day", "day", "always"]),
        tasks: keys.map(|key| (*key, dice.between(2, 4))).collect(),
        reward: dice.between(50, 999),
        requires: dice.one_in(4).then_some(other),
        counts_toward: dice.one_in(2).then(|| dice.pick(&KEYS)),
        bonus: dice.one_in(2).then(|| (1 + dice.below(2), dice.between(1, 9999))),
    };
    let body = merged(Rank::C.quest(), quest.json());
    play.act(Actor::Master, "POST /quests", body, |model, reply| model.counting.post(id_of(reply), &quest));
}

/// After a move that may have paid them.
fn read_purse(play: &mut Play, hunter: Id) {
    play.act(Actor::Master, &format!("GET /hunters/{hunter}"), Value::Null, |model, _| {
        Ok(json!({"money_coppers": model.counting.money[&hunter]}))
    });
}

fn report(play: &mut Play) {
    let mut hunters = vec![hunter(play), hunter(play)];
    hunters.dedup();
    let (key, amount) = (play.dice.pick(&KEYS), play.dice.between(1, 5));
    play.act(
        Actor::Master,
        "POST /progress",
        json!({"hunter_ids": hunters, "key": key, "amount": amount}),
        |model, _| {
            hunters.iter().for_each(|hunter| model.counting.report(*hunter, key, amount));
            Ok(json!({"items": []}))
        },
    );
    read_purse(play, hunters[0]);
}

fn correct(play: &mut Play) {
    let (hunter, key, amount) = (hunter(play), play.dice.pick(&KEYS), play.dice.pick(&[-999, -2, -1, 3]));
    let ago = play.dice.between(0, 2);
    let as_of = Utc::now() - TimeDelta::days(ago) - TimeDelta::seconds(5);
    let body = json!({"hunter_ids": [hunter], "key": key, "amount": amount, "as_of": as_of});
    play.act(Actor::Master, "POST /progress", body, |model, _| model.counting.correct(hunter, key, amount, ago));
}

/// The suspended have no sign-in to act with.
fn playing_hunter(play: &mut Play) -> Option<Id> {
    Some(hunter(play)).filter(|hunter| !play.model.counting.suspended.contains(hunter))
}

fn claim(play: &mut Play) {
    let (Some(hunter), id) = (playing_hunter(play), any_quest(play)) else { return };
    play.act(Actor::Hunter(hunter), &format!("POST /quests/{id}/claim"), json!({}), |model, _| {
        model.counting.claim(hunter, id)
    });
    read_purse(play, hunter);
}

fn let_days_pass(play: &mut Play) {
    let days = play.dice.pick(&[1, 1, 1, 1, 2]);
    play.database.let_days_pass(days);
    play.model.counting.today += days;
}

fn suspend(play: &mut Play) {
    let returning = play.model.counting.suspended.pop_first();
    let id = returning.unwrap_or_else(|| hunter(play));
    play.model.counting.suspended.extend(returning.is_none().then_some(id));
    play.forget_sign_in(id);
    play.master.patch(&format!("/hunters/{id}"), json!({"suspended": returning.is_none()})).expect_ok();
}

fn read(play: &mut Play) {
    let Some(hunter) = playing_hunter(play) else { return };
    let (actor, key, ago) = (Actor::Hunter(hunter), play.dice.pick(&KEYS), play.dice.pick(&[None, Some(0), Some(1)]));
    let period = ago.map_or("period=all".to_owned(), |ago| format!("period=day&ago={ago}"));
    let day = ago.map(|ago| play.model.counting.today - ago);
    match play.dice.below(4) {
        0 => play.act(actor, &format!("GET /hunters/me/counters?{period}"), Value::Null, |model, _| {
            model.counting.totals(hunter, day)
        }),
        1 => play.act(actor, &format!("GET /leaderboard?by=counter&key={key}&{period}"), Value::Null, |model, _| {
            model.counting.leaderboard(key, day)
        }),
        _ => play.act(actor, "GET /quests", Value::Null, |model, _| model.counting.board(hunter)),
    }
}

#[test]
fn counters_and_automatic_quests_agree_with_the_model() {
    let (seed, actions) = settings(1200);
    let guild = TestGuild::new();
    let second = guild.second_server();
    let mut play = Play::new(&guild, &guild.database, [&guild.server, &second], &CLASSIC, Dice::new(seed));
    play.model.counting.money.extend([50; 3].map(|power| (guild.hunter(power).id, 0)));
    let deck = deck(MOVES);

    while play.actions < actions {
        play.dice.pick(&deck)(&mut play);
    }

    guild.assert_balanced();
    let counting = &play.model.counting;
    assert_eq!(guild.events("quest.completed").len(), counting.runs.len());
    println!("{} runs and {} bonuses; outcomes: {:?}", counting.runs.len(), counting.bonuses, play.outcomes);
    assert!(counting.runs.len() > 100 && counting.bonuses > 5, "too dull a game");
    for outcome in ["409 already_done", "409 prerequisite_missing", "409 tasks_unfinished", "422 validation_failed"] {
        assert!(play.outcomes.contains_key(outcome), "too dull a game: no {outcome}");
    }
}
