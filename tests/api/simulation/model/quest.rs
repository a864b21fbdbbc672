//! Quests, from the board to their reward.

use std::cmp::Reverse;

use serde_json::{Value, json};

use super::game::{Game, Rank};
use super::quest_options::{Attempt, QuestOptions};
use super::{Actor, GOLD, INVALID, Id, Model, Outcome, Refusal, found, refuse};

pub const NOT_AVAILABLE: Refusal = (409, "quest_not_available");
pub const NOT_TAKEN: Refusal = (409, "quest_not_taken");

#[derive(Clone, Copy)]
pub enum Objective {
    Custom(&'static str),
    Herb(&'static str),
    Goods(i64),
    Monster(i64),
}

impl Objective {
    pub fn rank(self, game: &'static Game) -> Option<&'static Rank> {
        let reached = match self {
            Self::Custom(key) => game.ranks.each_ref().map(|rank| rank.name == key && !game.is_classic()),
            _ if !game.is_classic() => return None,
            Self::Herb(rarity) => ["mythical", "legendary", "epic", "rare"].map(|each| each == rarity),
            Self::Goods(price) => [price > 100 * GOLD, price >= 50 * GOLD, price >= 10 * GOLD, price >= GOLD],
            Self::Monster(power) => [power > 300, power >= 200, power >= 80, power >= 30],
        };
        reached.iter().position(|reached| *reached).map(|index| &game.ranks[index])
    }

    pub fn json(self) -> Value {
        match self {
            Self::Custom(key) => json!({"type": "custom", "name": "Errand", "rank": key}),
            Self::Herb(rarity) => json!({"type": "gathering", "name": "Moonpetal", "rarity": rarity}),
            Self::Goods(price) => json!({"type": "escort", "name": "Silk", "price_coppers": price}),
            Self::Monster(power) => json!({"type": "subjugation", "name": "Wyvern", "power": power}),
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Holder {
    Hunter(Id),
    Party(Id),
    /// Of the quest with this id.
    Company(Id),
}

#[derive(Clone, PartialEq)]
pub enum State {
    Available,
    Taken(Holder),
    Submitted(Holder),
    Completed { taker: String, paid: Vec<Id> },
}

#[derive(Clone)]
pub struct Quest {
    pub title: String,
    pub objective: Objective,
    pub rank: &'static Rank,
    pub reward: i64,
    pub needs_review: bool,
    pub state: State,
    pub options: QuestOptions,
    pub attempt: Attempt,
    pub run_of: Option<Id>,
    pub sign_ups: Vec<Id>,
}

impl Quest {
    pub fn holder(&self) -> Option<Holder> {
        match self.state {
            State::Taken(holder) | State::Submitted(holder) => Some(holder),
            _ => None,
        }
    }
}

impl Model {
    pub fn members(&self, holder: Holder) -> Vec<Id> {
        match holder {
            Holder::Hunter(id) => vec![id],
            Holder::Party(id) => self.parties[&id].members.iter().copied().collect(),
            Holder::Company(id) => self.quests[&id].attempt.participants.clone(),
        }
    }

    pub fn powers(&self, holder: Holder) -> Vec<i64> {
        self.members(holder).iter().map(|id| self.hunters[id].power).collect()
    }

    fn has_full_hands(&self, hunter: Id) -> bool {
        let held = self.quests.values().filter(|quest| quest.holder() == Some(Holder::Hunter(hunter)));
        held.count() >= self.game.max_solo_quests
    }

    fn is_at_its_limit(&self, taker: Holder) -> bool {
        let held = self.quests.values().filter(|quest| quest.holder() == Some(taker)).count();
        matches!(taker, Holder::Party(_)) && self.game.max_party_quests.is_some_and(|most| held >= most)
    }

    pub fn is_busy(&self, holder: Holder) -> bool {
        self.quests.values().any(|quest| quest.holder() == Some(holder))
    }

    pub fn is_in_a_company(&self, hunter: Id) -> bool {
        self.quests.values().any(|quest| quest.holder().is_some() && quest.attempt.participants.contains(&hunter))
    }

    pub fn name_of(&self, holder: Holder) -> String {
        match holder {
            Holder::Hunter(id) => self.hunters[&id].name.clone(),
            Holder::Party(id) => self.parties[&id].name.clone(),
            Holder::Company(_) => {
                Vec::from_iter(self.members(holder).iter().map(|id| &*self.hunters[id].name)).join(", ")
            }
        }
    }

    pub fn belongs_to(&self, quest: &Quest, hunter: Id) -> bool {
        match &quest.state {
            State::Available => false,
            State::Taken(holder) | State::Submitted(holder) => self.members(*holder).contains(&hunter),
            State::Completed { paid, .. } => paid.contains(&hunter),
        }
    }

    pub fn quest(&self, id: Id) -> Value {
        let quest = &self.quests[&id];
        let (state, status) = match &quest.state {
            State::Available => ("available", "Available".into()),
            State::Taken(holder) => ("taken", self.name_of(*holder)),
            State::Submitted(holder) => ("submitted", self.name_of(*holder)),
            State::Completed { taker, .. } => ("completed", taker.clone()),
        };
        let mut view = json!({
            "id": id, "title": quest.title, "objective": quest.objective.json(), "rank": quest.rank.name,
            "min_power": quest.rank.min_power, "max_hunters": quest.options.seats.map_or(json!(quest.rank.max_hunters), Value::from),
            "reward_coppers": quest.reward,
            "reward_text": self.game.money_text(quest.reward), "needs_review": quest.needs_review,
            "state": state, "status": status, "run_of": quest.run_of, "signed_up": quest.sign_ups.len(),
        });
        view.as_object_mut().unwrap().extend(quest.options.json().as_object().unwrap().clone());
        view["renown"] = json!(quest.options.renown.unwrap_or(quest.rank.renown));
        (0..quest.options.tasks.len()).for_each(|task| view["tasks"][task]["done"] = json!(quest.done(task)));
        let participants = match &quest.state {
            State::Completed { paid, .. } => paid.clone(),
            _ => quest.holder().map(|holder| self.members(holder)).unwrap_or_default(),
        };
        view["hunters"] = participants.iter().map(|id| json!({"id": id})).collect();
        // A time limit runs from a moment that the model knows only roughly.
        if quest.options.hours.is_none() {
            view["due_at"] = json!(quest.attempt.due_at);
        }
        view["taken_by"] = match quest.holder() {
            Some(Holder::Hunter(id)) => json!({"kind": "hunter", "id": id, "name": status}),
            Some(Holder::Party(id)) => json!({"kind": "party", "id": id, "name": status}),
            Some(Holder::Company(id)) => json!({"kind": "company", "id": id, "name": status}),
            None if quest.state == State::Available => Value::Null,
            None => json!({"name": status}),
        };
        if quest.state == State::Available {
            for cleared in ["result", "note", "taken_at", "due_at", "completed_at"] {
                view[cleared] = Value::Null;
            }
        }
        view
    }

    pub fn read_quest(&self, actor: Actor, id: Id) -> Outcome {
        found(self.quests.get(&id).filter(|quest| match actor {
            Actor::Master => true,
            Actor::Hunter(hunter) if quest.is_hidden() => quest.sign_ups.contains(&hunter),
            Actor::Hunter(hunter) => {
                quest.state == State::Available || quest.options.seats.is_some() || self.belongs_to(quest, hunter)
            }
        }))?;
        Ok(self.quest(id))
    }

    pub fn list_quests(&self, wanted: impl Fn(&Quest) -> bool) -> Outcome {
        let listed = self.quests.iter().filter(|(_, quest)| wanted(quest));
        Ok(json!({"items": listed.map(|(id, _)| self.quest(*id)).collect::<Vec<_>>(), "next_cursor": null}))
    }

    pub fn quests_of(&self, hunter: Id, completed: bool) -> Outcome {
        if !completed {
            return self.list_quests(|quest| self.belongs_to(quest, hunter) && quest.holder().is_some());
        }
        let is_theirs = |id: &&Id| self.quests.get(*id).is_some_and(|quest| self.belongs_to(quest, hunter));
        let items = Vec::from_iter(self.completion_order.iter().filter(is_theirs).map(|id| self.quest(*id)));
        Ok(json!({"items": items, "next_cursor": null}))
    }

    pub fn post_quest(
        &mut self,
        id: Id,
        title: &str,
        objective: Objective,
        reward: Option<i64>,
        (review, options): (bool, &QuestOptions),
    ) -> Outcome {
        let rank = objective.rank(self.game).ok_or(vec![INVALID])?;
        let reward = reward.unwrap_or(rank.min_reward);
        refuse(&[(reward < rank.min_reward || self.are_invalid(id, options, review), INVALID)])?;
        let quest = Quest {
            title: title.into(),
            objective,
            rank,
            reward,
            needs_review: review,
            state: State::Available,
            options: options.clone(),
            attempt: Attempt::default(),
            run_of: None,
            sign_ups: Vec::new(),
        };
        self.quests.insert(id, quest);
        Ok(self.quest(id))
    }

    pub fn retitle_quest(&mut self, id: Id, title: &str) -> Outcome {
        found(self.quests.get_mut(&id))?.title = title.into();
        Ok(self.quest(id))
    }

    pub fn change_terms(&mut self, id: Id, objective: Objective, reward: i64) -> Outcome {
        let quest = found(self.quests.get_mut(&id))?;
        let rank = objective.rank(self.game).filter(|rank| reward >= rank.min_reward);
        let range = quest.rank.min_power_each..=quest.options.max_power.unwrap_or(i64::MAX);
        let is_shut_out = |power: i64| range.contains(&power) && rank.is_some_and(|rank| power < rank.min_power_each);
        refuse(&[
            (rank.is_none(), INVALID),
            (quest.state != State::Available, NOT_AVAILABLE),
            (quest.sign_ups.iter().any(|hunter| is_shut_out(self.hunters[hunter].power)), (409, "power_too_low")),
        ])?;
        (quest.objective, quest.rank, quest.reward) = (objective, rank.unwrap(), reward);
        Ok(self.quest(id))
    }

    pub fn delete_quest(&mut self, id: Id) -> Outcome {
        let mut unfinished = self.quests.values().filter(|quest| !matches!(quest.state, State::Completed { .. }));
        refuse(&[
            (found(self.quests.get(&id))?.holder().is_some(), NOT_AVAILABLE),
            (unfinished.any(|quest| quest.options.requires.contains(&id)), (409, "quest_required")),
        ])?;
        self.quests.remove(&id);
        Ok(Value::Null)
    }

    pub fn taker(&self, hunter: Id, as_party: bool) -> Option<Holder> {
        if as_party { self.party_of(hunter).map(Holder::Party) } else { Some(Holder::Hunter(hunter)) }
    }

    pub fn reasons(&self, hunter: Id, id: Id, as_party: bool) -> Vec<&'static str> {
        let (quest, taker) = (&self.quests[&id], self.taker(hunter, as_party));
        if quest.state != State::Available {
            return vec![NOT_AVAILABLE.1];
        }
        if quest.is_hidden() {
            return vec!["not_open"];
        }
        let (going, powers) = (taker.map_or(vec![hunter], |it| self.members(it)), taker.map(|it| self.powers(it)));
        let reasons = [
            (quest.options.seats.is_some(), "needs_sign_up"),
            (taker.is_none(), "not_in_party"),
            (going.iter().any(|goer| self.has_had_turn(*goer, id)), "already_done"),
            (going.iter().any(|goer| self.lacks_prerequisite(*goer, quest)), "prerequisite_missing"),
            (!as_party && self.has_full_hands(hunter), "solo_quest_active"),
            (taker.is_some_and(|taker| self.is_at_its_limit(taker)), "party_quest_limit"),
            (going.len() > quest.rank.max_hunters, "too_many_hunters"),
            (powers.is_some_and(|powers| !quest.rank.is_reached_by(&powers)), "power_too_low"),
        ];
        reasons.iter().filter(|(applies, _)| *applies).map(|(_, reason)| *reason).collect()
    }

    pub fn eligibility(&self, hunter: Id, id: Id) -> Outcome {
        let quest = found(self.quests.get(&id))?;
        let reason = |code: &&str| match *code {
            "already_done" => json!({"code": code, "available_at": self.next_turn(quest)}),
            _ => json!({"code": code}),
        };
        let [solo, party, sign_up] = [
            self.reasons(hunter, id, false),
            self.reasons(hunter, id, true),
            self.reasons_not_to_sign_up(hunter, quest),
        ]
        .map(|codes| json!({"eligible": codes.is_empty(), "reasons": Vec::from_iter(codes.iter().map(reason))}));
        Ok(json!({"solo": solo, "party": party, "sign_up": sign_up}))
    }

    pub fn recommendations(&self, hunter: Id, as_party: bool) -> Outcome {
        let Some(taker) = self.taker(hunter, as_party) else {
            return Ok(json!({"items": [], "blocked_by": {"code": "not_in_party"}}));
        };
        let powers = self.powers(taker);
        let size = i64::try_from(powers.len()).unwrap();
        let mut open: Vec<_> =
            self.quests.iter().filter(|(id, _)| self.reasons(hunter, **id, as_party).is_empty()).collect();
        open.sort_by_key(|(id, quest)| (Reverse(quest.reward), **id));
        let items: Vec<_> = open.iter().map(|(id, it)| json!({"id": id, "share_coppers": it.reward / size})).collect();
        let blocked_by = if !as_party && self.has_full_hands(hunter) {
            json!({"code": "solo_quest_active"})
        } else if self.is_at_its_limit(taker) {
            json!({"code": "party_quest_limit"})
        } else if self.game.ranks.iter().any(|rank| rank.admits(&powers)) {
            Value::Null
        } else {
            json!({"code": "no_eligible_rank"})
        };
        Ok(json!({"items": items, "blocked_by": blocked_by}))
    }

    /// Tries every group of free hunters, which a guild of a dozen can afford.
    pub fn party_suggestions(&self, id: Id) -> Outcome {
        let quest = &self.quests[&id];
        let may_go = |hunter: &Id| {
            quest.options.seats.is_none() && !self.has_had_turn(*hunter, id) && !self.lacks_prerequisite(*hunter, quest)
        };
        let mut groups = vec![Vec::new()];
        for hunter in self.free_hunters().into_iter().filter(may_go) {
            let open = groups.iter().filter(|group| group.len() < quest.rank.max_hunters);
            groups.extend(Vec::from_iter(open.map(|group| [group, &[self.hunters[&hunter].power][..]].concat())));
        }
        groups.retain(|powers| powers.len() >= 2 && quest.rank.admits(powers));
        let measured = |powers: &Vec<i64>| (i64::try_from(powers.len()).unwrap(), powers.iter().sum::<i64>());
        let mut groups = Vec::from_iter(groups.iter().map(measured));
        groups.sort_unstable();
        let best =
            groups.iter().take(5).map(|(size, power)| json!({"power": power, "share_coppers": quest.reward / size}));
        Ok(json!({"items": best.collect::<Vec<_>>()}))
    }
}
