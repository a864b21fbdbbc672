//! The moves that post quests and play them.

use super::model::Actor::{Hunter, Master};
use super::model::{Id, Objective, QuestOptions, State};
use super::moves::id_of;
use super::play::Play;
use super::quest_options;
use crate::support::{Value, json, merged};

/// Runs come on top of these.
const MAX_QUESTS: usize = 34;

fn objective(play: &mut Play) -> Objective {
    // Now and then, a type that this game lacks.
    if play.model.game.is_classic() == play.dice.one_in(20) {
        return Objective::Custom(play.model.game.ranks[play.dice.pick(&[0, 1, 2, 2, 3, 3])].name);
    }
    let prices = [9_999, 10_000, 99_999, 100_000, 499_999, 500_000, 1_000_000, 1_000_001];
    match play.dice.below(3) {
        0 => Objective::Herb(play.dice.pick(&["common", "rare", "rare", "epic", "epic", "legendary", "mythical"])),
        1 => Objective::Goods(play.dice.pick(&prices)),
        _ => Objective::Monster(play.dice.pick(&[29, 30, 79, 80, 199, 200, 300, 301])),
    }
}

fn reward_for(play: &mut Play, objective: Objective) -> i64 {
    objective.rank(play.model.game).map_or(50, |rank| rank.min_reward)
        + play.dice.pick(&[-1, 0, 1, 2, 3, 7, 101, 12_345])
}

pub fn post_quest(play: &mut Play) {
    if play.model.quests.len() >= MAX_QUESTS {
        return withdraw_quest(play);
    }
    let (title, objective, review) = (play.fresh_name(), objective(play), play.dice.one_in(3));
    let reward = Some(reward_for(play, objective)).filter(|_| !play.dice.one_in(4));
    let options = if play.dice.one_in(2) { quest_options::options(play) } else { QuestOptions::default() };
    let mut body =
        merged(options.json(), json!({"title": title, "objective": objective.json(), "needs_review": review}));
    if let Some(reward) = reward {
        body["reward_coppers"] = json!(reward);
    }
    play.manage("POST /quests", body, |model, reply| {
        model.post_quest(id_of(reply), &title, objective, reward, (review, &options))
    });
}

pub fn edit_quest(play: &mut Play) {
    let (id, title, objective) = (play.any_quest(), play.fresh_name(), objective(play));
    let (request, reward) = (format!("PATCH /quests/{id}"), reward_for(play, objective));
    if play.dice.one_in(2) || play.model.quests.get(&id).is_none_or(|quest| quest.reward == reward) {
        return play.manage(&request, json!({"title": title}), |model, _| model.retitle_quest(id, &title));
    }
    let body = json!({"objective": objective.json(), "reward_coppers": reward});
    play.manage(&request, body, |model, _| model.change_terms(id, objective, reward));
}

pub fn withdraw_quest(play: &mut Play) {
    let completed = play.model.quests.iter().filter(|(_, quest)| matches!(quest.state, State::Completed { .. }));
    let id =
        if play.dice.one_in(2) { play.likely_quest(completed.map(|(id, _)| *id).collect()) } else { play.any_quest() };
    play.manage(&format!("DELETE /quests/{id}"), Value::Null, |model, _| model.delete_quest(id));
}

pub fn take(play: &mut Play) {
    let hunter = play.living_hunter();
    let as_party = if play.model.party_of(hunter).is_some() { !play.dice.one_in(3) } else { play.dice.one_in(8) };
    let open = play
        .model
        .quests
        .iter()
        .filter(|(id, _)| matches!(play.model.reasons(hunter, **id, as_party)[..], [] | ["already_done"]));
    let id = play.likely_quest(open.map(|(id, _)| *id).collect());
    let body = json!({"mode": if as_party { "party" } else { "solo" }});
    play.act(Hunter(hunter), &format!("POST /quests/{id}/take"), body, |model, reply| {
        model.take(hunter, id, as_party, id_of(reply))
    });
}

/// Most often a held quest and one of its holders. A run may go by its repeatable quest's id.
fn quest_and_hunter(play: &mut Play) -> (Id, Id) {
    let held = play.model.quests.iter().filter(|(_, quest)| quest.holder().is_some());
    let id = play.likely_quest(held.map(|(id, _)| *id).collect());
    let named = play.model.quests.get(&id).and_then(|quest| quest.run_of).filter(|_| play.dice.one_in(2)).unwrap_or(id);
    match play.model.quests.get(&id).and_then(|quest| quest.holder()) {
        Some(holder) if !play.dice.one_in(6) => (named, play.dice.pick(&play.model.members(holder))),
        _ => (id, play.living_hunter()),
    }
}

pub fn submit(play: &mut Play) {
    let ((id, hunter), result) = (quest_and_hunter(play), play.fresh_name());
    play.act(Hunter(hunter), &format!("POST /quests/{id}/submit"), json!({"result": result}), |model, _| {
        let mut settlement = model.submit(hunter, id)?;
        settlement["quest"]["result"] = json!(result);
        Ok(settlement)
    });
}

pub fn abandon(play: &mut Play) {
    let (id, hunter) = quest_and_hunter(play);
    let actor = play.dice.pick(&[Master, Hunter(hunter)]);
    play.act(actor, &format!("POST /quests/{id}/abandon"), json!({}), |model, _| model.abandon(actor, id));
}

pub fn review(play: &mut Play) {
    let waiting = play.model.quests.iter().filter(|(_, quest)| matches!(quest.state, State::Submitted(_)));
    let id = play.likely_quest(waiting.map(|(id, _)| *id).collect());
    if play.dice.one_in(3) {
        play.manage(&format!("POST /quests/{id}/reject"), json!({"note": "Again"}), |model, _| model.review(id, false));
    } else {
        play.manage(&format!("POST /quests/{id}/approve"), json!({}), |model, _| model.review(id, true));
    }
}
