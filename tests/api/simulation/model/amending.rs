//! Amending a completed quest.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::json;

use super::{Actor, Goods, INVALID, Id, Model, Outcome, State, found, refuse};

/// Stands for the treasury where a hunter's id would be.
const TREASURY: Id = 0;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Thing {
    Money,
    Renown,
    Item(Id),
}

type Amounts = BTreeMap<(Id, Thing), i64>;

/// Money that counts on the leaderboard, and the quest that it came from.
pub type Gain = (Id, i64, Option<Id>);

/// What a completed quest remembers beyond its terms.
#[derive(Clone, Default)]
pub struct Settled {
    pub by_party: bool,
    /// Each participant's name at the time, and what their hero gained.
    pub participants: BTreeMap<Id, (String, i64)>,
    pub award: Option<(Id, Goods)>,
    pub forgiven: Forgiven,
}

#[derive(Clone, Default)]
pub struct Forgiven(Amounts);

/// `None` leaves a part as it is.
pub struct Amendment {
    pub hunters: Option<Vec<Id>>,
    pub reward: Option<i64>,
    pub renown: Option<i64>,
    pub awards: Option<Vec<(Id, Goods)>>,
    pub forgive: bool,
}

impl Model {
    pub fn settlement(&self, actor: Actor, id: Id) -> Outcome {
        let quest = self.read_quest(actor, id)?;
        let settled = self.settled.get(&id).ok_or(vec![(409, "quest_not_completed")])?;
        let (share, remainder) = self.split(id);
        let payouts = settled.participants.iter().map(|(hunter, (_, experience))| {
            json!({"hunter_id": hunter, "amount_coppers": share, "experience": experience, "renown": quest["renown"], "loot": quest["loot"]})
        });
        let payouts = Vec::from_iter(payouts);
        let is_shown = |(hunter, _): &(Id, Goods)| actor == Actor::Master || actor == Actor::Hunter(*hunter);
        let awards = settled.award.filter(is_shown).map(|(hunter, goods)| {
            json!({"hunter_id": hunter, "amount_coppers": goods.amount, "loot": goods.json()["loot"]})
        });
        Ok(json!({"quest": quest, "payouts": payouts, "remainder_coppers": remainder, "awards": awards.as_slice()}))
    }

    fn split(&self, id: Id) -> (i64, i64) {
        let (reward, size) = (self.quests[&id].reward, i64::try_from(self.settled[&id].participants.len()).unwrap());
        (reward / size, reward % size)
    }

    /// All that the quest gives to anyone.
    fn given_by(&self, id: Id) -> Amounts {
        let (quest, settled, (share, remainder)) = (&self.quests[&id], &self.settled[&id], self.split(id));
        let renown = quest.options.renown.unwrap_or(quest.rank.renown);
        let shares = settled.participants.keys().map(|hunter| (*hunter, share, renown, quest.options.loot));
        let award = settled.award.map(|(hunter, goods)| (hunter, goods.amount, 0, goods.loot));
        let mut given = Amounts::from([((TREASURY, Thing::Money), remainder)]);
        for (hunter, money, renown, loot) in shares.chain(award) {
            let items = loot.map(|(item, quantity)| (Thing::Item(item), quantity));
            for (thing, amount) in [(Thing::Money, money), (Thing::Renown, renown)].into_iter().chain(items) {
                *given.entry((hunter, thing)).or_default() += amount;
            }
        }
        given
    }

    /// A deleted hunter left their money to the treasury.
    fn among_the_living(&self, amounts: impl IntoIterator<Item = ((Id, Thing), i64)>) -> Amounts {
        let mut living = Amounts::new();
        for ((owner, thing), amount) in amounts {
            let owner = if self.hunters.contains_key(&owner) { owner } else { TREASURY };
            if owner != TREASURY || thing == Thing::Money {
                *living.entry((owner, thing)).or_default() += amount;
            }
        }
        living
    }

    /// All of it happens, or none.
    pub fn amend(&mut self, id: Id, amendment: &Amendment) -> Outcome {
        refuse(&[(amendment.reward.is_some_and(|reward| reward < 0), INVALID)])?;
        let quest = found(self.quests.get(&id))?;
        let before = self.settled.get(&id).ok_or(vec![(409, "quest_not_completed")])?;
        let going = amendment.hunters.clone().unwrap_or_else(|| before.participants.keys().copied().collect());
        let stays = |(hunter, _): &(Id, Goods)| going.contains(hunter);
        let award = amendment.awards.as_ref().map_or(before.award.filter(stays), |awards| awards.first().copied());
        refuse(&[
            (going.iter().any(|it| !self.hunters.contains_key(it) && !before.participants.contains_key(it)), INVALID),
            (amendment.reward.is_some_and(|reward| reward < quest.rank.min_reward), INVALID),
            (award.is_some_and(|award| !stays(&award) || self.names_no_item(award.1)), INVALID),
        ])?;

        let mut after = self.clone();
        after.set_participants(id, &going);
        found(after.settled.get_mut(&id))?.award = award;
        let terms = found(after.quests.get_mut(&id))?;
        terms.reward = amendment.reward.unwrap_or(quest.reward);
        terms.options.renown = amendment.renown.or(quest.options.renown);
        after.move_difference(id, self.given_by(id), amendment.forgive)?;
        after.replace_gains(id);
        *self = after;
        self.settlement(Actor::Master, id)
    }

    fn set_participants(&mut self, id: Id, going: &[Id]) {
        let quest = self.quests.get_mut(&id).unwrap();
        let settled = self.settled.get_mut(&id).unwrap();
        let place = self.completion_order.iter().position(|other| *other == id).unwrap();
        let (went, going) =
            (BTreeSet::from_iter(settled.participants.keys().copied()), going.iter().copied().collect());
        let mut relived = Vec::new();
        for &changed in went.symmetric_difference(&going) {
            let removed = settled.participants.remove(&changed);
            let Some(hunter) = self.hunters.get_mut(&changed) else { continue };
            let hero = hunter.hero.as_mut().filter(|hero| hero.quests_before <= place);
            let completion = (changed, quest.run_of.unwrap_or(id), quest.attempt.taken_at.unwrap());
            let amount = removed.is_none().then_some(quest.rank.experience);
            relived.extend(hero.map(|hero| (changed, hero.relive(place, id, amount))));
            if removed.is_some() {
                hunter.quests_completed -= 1;
                self.completions.retain(|other| *other != completion);
            } else {
                settled.participants.insert(changed, (hunter.name.clone(), 0));
                hunter.quests_completed += 1;
                self.completions.push(completion);
            }
        }
        let State::Completed { taker, paid } = &mut quest.state else { unreachable!() };
        *paid = going.into_iter().collect();
        if !settled.by_party {
            *taker = Vec::from_iter(settled.participants.values().map(|(name, ..)| name.as_str())).join(", ");
        }
        for (hunter, gains) in relived {
            for (quest, gained) in gains {
                if let Some((_, experience)) =
                    self.settled.get_mut(&quest).and_then(|it| it.participants.get_mut(&hunter))
                {
                    *experience = gained;
                }
            }
        }
    }

    /// What was forgiven is still with its owner, and counts towards what they are to get.
    fn move_difference(&mut self, id: Id, before: Amounts, forgive: bool) -> Result<(), Vec<super::Refusal>> {
        let taken_back = before.into_iter().map(|(key, amount)| (key, -amount));
        let changes = self.among_the_living(self.given_by(id).into_iter().chain(taken_back));
        let mut forgiven = self.among_the_living(self.settled[&id].forgiven.0.clone());
        let mut refusals = Vec::new();
        for ((owner, thing), change) in changes {
            let (is_in_party, kept) = (self.party_of(owner).is_some(), forgiven.entry((owner, thing)).or_default());
            let (held, code) = match (self.hunters.get_mut(&owner), thing) {
                (None, _) => (&mut self.treasury, "insufficient_funds"),
                (Some(hunter), Thing::Money) => (&mut hunter.money, "insufficient_funds"),
                (Some(hunter), Thing::Renown) => (&mut hunter.renown, "not_enough_renown"),
                (Some(hunter), Thing::Item(item)) => (hunter.bag.entry(item).or_default(), "not_enough_items"),
            };
            let moved = if change < 0 { -(-change).min(*held) } else { change - change.min(*kept) };
            refusals.push((!forgive && *held + change < 0, (409, code)));
            *held += moved;
            *kept += moved - change;
            let Some(hunter) = self.hunters.get_mut(&owner).filter(|_| moved != 0) else { continue };
            if thing == Thing::Money {
                hunter.last_entry =
                    Some(json!({"kind": "correction", "amount_coppers": moved, "balance_coppers": hunter.money}));
            }
            hunter.power = self.game.power_at(hunter.renown).unwrap_or(hunter.power);
            refusals.push((is_in_party && hunter.power < self.game.min_member_power, (409, "hunter_in_party")));
        }
        self.settled.get_mut(&id).unwrap().forgiven = Forgiven(forgiven);
        refuse(&refusals)
    }

    /// Puts the quest's new gains where its old ones were, and adds everyone's up again.
    fn replace_gains(&mut self, id: Id) {
        let place = self.gains.iter().position(|gain| gain.2 == Some(id)).unwrap();
        self.gains.retain(|gain| gain.2 != Some(id));
        let money = self.given_by(id).into_iter().filter(|((_, thing), _)| *thing == Thing::Money);
        self.gains.splice(place..place, money.map(|((owner, _), amount)| (owner, amount, Some(id))));
        for (id, hunter) in &mut self.hunters {
            hunter.earned =
                self.gains.iter().filter(|gain| gain.0 == *id).fold(0, |total, gain| (total + gain.1).max(0));
        }
    }
}
