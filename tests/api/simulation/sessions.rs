//! Among random sessions, eligibility and signing up agree with each other and with a model, nothing recommends a
//! session, and the events alone say who has a seat.

use std::collections::{BTreeMap, BTreeSet};

use chrono::TimeDelta;

use super::dice::Dice;
use super::setting;
use crate::support::*;

const STEPS: usize = 220;

struct Session {
    quest: Resource,
    /// Its start and its length, in half hours.
    slot: Option<(i64, i64)>,
    max_power: i64,
    is_cancelled: bool,
    /// Indexes of hunters, in order of arrival.
    list: Vec<usize>,
}

/// Each hunter's power and player.
const HUNTERS: [(i64, usize); 6] = [(40, 0), (60, 1), (80, 2), (50, 3), (70, 0), (30, 1)];

fn expected_reasons(sessions: &[Session], session: &Session, hunter: usize) -> Vec<&'static str> {
    let (power, player) = HUNTERS[hunter];
    let has_joined = |session: &Session| session.list.iter().any(|other| HUNTERS[*other].1 == player);
    let moments = |session: &Session| {
        BTreeSet::from_iter(session.slot.into_iter().flat_map(|(start, length)| start..start + length.max(1)))
    };
    let clashes = |other: &Session| {
        other.quest.id != session.quest.id && !other.is_cancelled && !moments(other).is_disjoint(&moments(session))
    };
    if session.is_cancelled {
        return vec!["quest_not_available"];
    }
    if session.slot.is_some_and(|(start, _)| start < 0) {
        return vec!["session_started"];
    }
    let reasons = [
        (has_joined(session), "already_signed_up"),
        (power > session.max_power, "power_too_high"),
        (sessions.iter().any(|other| clashes(other) && has_joined(other)), "time_conflict"),
    ];
    reasons.iter().filter(|(applies, _)| *applies).map(|(_, reason)| *reason).collect()
}

#[test]
fn eligibility_signing_up_and_events_agree_among_random_sessions() {
    let seed = setting("GUILDHALL_SIM_SEED", 1);
    let (guild, mut dice, origin) = (Guild::new(), Dice::new(seed), in_hours(200));
    let mut hunters = Vec::<Hunter>::new();
    for (power, player) in HUNTERS {
        hunters.push(guild.hunter_with(json!({"power": power, "player_id": hunters.get(player).map(|it| it.id)})));
    }
    let start_of = |(start, _): (i64, i64)| origin + TimeDelta::minutes(30 * start);
    let mut sessions = Vec::from_iter((0..10).map(|number| {
        let start = if number == 0 { -1000 } else { dice.between(0, 8) };
        let slot = (number != 1).then(|| (start, dice.between(0, 3)));
        let max_power = dice.pick(&[65, 100, 100]);
        let quest = guild.simple_quest(json!({
            "seats": dice.between(1, 2), "max_power_each": max_power, "starts_at": slot.map(start_of),
            "duration_seconds": slot.map(|(_, length)| length * 1800).filter(|seconds| *seconds > 0),
            "seating": if number == 0 { "chosen" } else { dice.pick(&["first_come", "longest_wait", "chosen"]) },
        }));
        Session { quest, slot, max_power, is_cancelled: false, list: Vec::new() }
    }));
    let mut outcomes = BTreeSet::new();

    for _ in 0..STEPS {
        let (index, who) = (dice.below(sessions.len()), dice.below(hunters.len()));
        let reasons = expected_reasons(&sessions, &sessions[index], who);
        let (session, hunter) = (&mut sessions[index], &hunters[who]);
        let quest = &session.quest;
        match dice.below(50) {
            0 => session.is_cancelled |= guild.master.cancel(quest).is_ok(),
            1..8 if !session.is_cancelled && !session.list.is_empty() => {
                let leaver = &hunters[session.list.remove(dice.below(session.list.len()))];
                let remover = dice.pick(&[&leaver.client, &guild.master]);
                remover.delete(&quest.at(&format!("sign-ups/{}", leaver.id))).expect_ok();
            }
            8..16 => {
                let chosen = session.list.last().filter(|_| dice.one_in(2)).map(|last| [hunters[*last].id]);
                assert!(guild.master.seat(quest, json!({"hunter_ids": chosen})).status < 500);
            }
            16..21 if !session.is_cancelled && index > 0 => {
                let seating = dice.pick(&["first_come", "longest_wait", "chosen"]);
                guild.master.patch(&quest.path, json!({"seats": dice.between(1, 3), "seating": seating})).expect_ok();
            }
            _ => {
                assert_eq!(hunter.reasons(quest, "sign_up"), reasons, "seed {seed}");
                let joined = hunter.sign_up(quest);
                assert_eq!(joined.code(), reasons.first().copied().unwrap_or_default(), "seed {seed}");
                session.list.extend(joined.is_ok().then_some(who));
                outcomes.insert(joined.code().to_owned());
            }
        }
    }

    assert!(hunters.iter().all(|hunter| hunter.recommended("solo").is_empty()));
    guild.quest(Rank::C);
    eventually("the feed has caught up", || guild.events("quest.created").len() > sessions.len());
    let mut followed = BTreeMap::new();
    for event in guild.master.list("/events?type=quest.signed_up,quest.seated,quest.unseated,quest.sign_up_left") {
        let data = &event["data"];
        let key = (int(&data["quest_id"]), int(&data["hunter_id"]));
        if event["type"] == "quest.sign_up_left" || data["waiting"] == false {
            followed.remove(&key);
        } else {
            followed.insert(key, data["seated"] == true);
        }
    }
    let places = sessions.iter().flat_map(|Session { quest, .. }| {
        guild.master.seating(quest).into_iter().map(|(hunter, seated)| ((quest.id, hunter), seated))
    });
    assert_eq!(followed, BTreeMap::from_iter(places), "seed {seed}");
    assert!(seed != 1 || outcomes.len() >= 5, "too dull a game: {outcomes:?}");
}
