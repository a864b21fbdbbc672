//! The moves that read and amend a settlement.

use std::collections::BTreeSet;

use super::model::{Actor, Amendment, Goods};
use super::play::Play;
use crate::support::{Value, json, merged};

pub fn amend(play: &mut Play) {
    // The latest few, so that some are amended again and again.
    let latest = play.model.completion_order.iter().rev().take(play.dice.pick(&[2, 30]));
    let id = play.likely_quest(latest.copied().collect());
    if play.dice.one_in(5) {
        let hunter = Actor::Hunter(play.living_hunter());
        let actor = play.dice.pick(&[Actor::Master, hunter]);
        return play
            .act(actor, &format!("GET /quests/{id}/settlement"), Value::Null, |model, _| model.settlement(actor, id));
    }
    let mut going =
        BTreeSet::from_iter(play.model.settled.get(&id).iter().flat_map(|it| it.participants.keys().copied()));
    let hunters = play.dice.one_in(2).then(|| {
        going.retain(|_| !play.dice.one_in(2));
        going.insert(play.any_hunter());
        Vec::from_iter(going.iter().copied())
    });
    let (model, dice) = (&play.model, &mut play.dice);
    let reward =
        model.quests.get(&id).filter(|_| dice.one_in(2)).map(|it| it.reward + dice.pick(&[-1001, -1, 5, 1001]));
    let renown = dice.one_in(3).then(|| dice.pick(&[0, 1, 300, 20_000]));
    let awards = dice.one_in(2).then(|| {
        let loot = dice.one_in(2).then(|| (dice.id_among(model.tradable.keys()), dice.between(1, 3)));
        let award = (dice.id_among(&going), Goods { amount: dice.pick(&[33, 5000]), loot, piece: None });
        vec![award; dice.below(2)]
    });
    let listed = awards.as_ref().map(|awards| {
        Vec::from_iter(awards.iter().map(|(hunter, goods)| merged(goods.json(), json!({"hunter_id": hunter}))))
    });
    let forgive = dice.one_in(2);
    let body = json!({"hunter_ids": hunters, "reward_coppers": reward, "renown": renown, "awards": listed, "forgive_shortfall": forgive});
    let amendment = Amendment { hunters, reward, renown, awards, forgive };
    play.manage(&format!("POST /quests/{id}/amend"), body, |model, _| model.amend(id, &amendment));
}
