//! A quest's steps, from the take to the reward.

use chrono::Utc;
use serde_json::{Value, json};

use super::amending::Settled;
use super::quest::{NOT_TAKEN, Quest};
use super::quest_options::Attempt;
use super::{Actor, Holder, Id, Model, Outcome, Refusal, State, found, refuse};

const NOT_HOLDER: Refusal = (403, "not_quest_holder");
const NOT_SUBMITTED: Refusal = (409, "quest_not_submitted");

impl Model {
    fn enter(&mut self, id: Id, state: State) -> Value {
        self.quests.get_mut(&id).unwrap().state = state;
        self.quest(id)
    }

    pub fn begin(&mut self, id: Id, holder: Holder, participants: Vec<Id>) -> Value {
        let (taken_at, due_at) = (Some(Utc::now()), self.deadline(&self.quests[&id]));
        self.quests.get_mut(&id).unwrap().attempt = Attempt { taken_at, due_at, done: Vec::new(), participants };
        self.enter(id, State::Taken(holder))
    }

    /// `run` is the id that the product gave, if it made a run.
    pub fn take(&mut self, hunter: Id, mut id: Id, as_party: bool, run: Id) -> Outcome {
        let quest = found(self.quests.get(&id))?.clone();
        if let Some(first) = self.reasons(hunter, id, as_party).first() {
            return Err(vec![(409, first)]);
        }
        if quest.options.repeat.is_some() {
            assert!(
                self.quests.insert(run, Quest { run_of: Some(id), ..quest }).is_none(),
                "a run has an id of its own"
            );
            id = run;
        }
        Ok(self.begin(id, self.taker(hunter, as_party).unwrap(), Vec::new()))
    }

    /// The id of a quest that is on the board, or is gone, means the hunter's taken run of it.
    fn meant_by(&self, hunter: Id, id: Id) -> Id {
        let is_off_the_board = self.quests.get(&id).is_some_and(|quest| quest.state != State::Available);
        self.taken_run(hunter, id).filter(|_| !is_off_the_board).unwrap_or(id)
    }

    pub fn submit(&mut self, hunter: Id, id: Id) -> Outcome {
        let id = self.meant_by(hunter, id);
        let quest = found(self.quests.get(&id))?;
        refuse(&[(!self.belongs_to(quest, hunter), NOT_HOLDER)])?;
        let State::Taken(holder) = quest.state else { return Err(vec![NOT_TAKEN]) };
        refuse(&[(!quest.is_finished(), (409, "tasks_unfinished"))])?;
        if quest.needs_review {
            return Ok(
                json!({"quest": self.enter(id, State::Submitted(holder)), "payouts": [], "remainder_coppers": 0}),
            );
        }
        Ok(self.pay(id, holder))
    }

    pub fn abandon(&mut self, actor: Actor, id: Id) -> Outcome {
        let id = if let Actor::Hunter(hunter) = actor { self.meant_by(hunter, id) } else { id };
        let quest = found(self.quests.get(&id))?;
        refuse(&[(matches!(actor, Actor::Hunter(hunter) if !self.belongs_to(quest, hunter)), NOT_HOLDER)])?;
        refuse(&[(matches!(actor, Actor::Hunter(_)) && quest.options.seats.is_some(), (403, "forbidden"))])?;
        refuse(&[(quest.holder().is_none(), NOT_TAKEN)])?;
        Ok(self.give_back(id))
    }

    pub fn give_back(&mut self, id: Id) -> Value {
        self.quests.get_mut(&id).unwrap().attempt = Attempt::default();
        let available = self.enter(id, State::Available);
        let Some(repeatable) = self.quests[&id].run_of else { return available };
        self.quests.remove(&id);
        let is_on_the_board = self.quests.get(&repeatable).is_some_and(|quest| quest.state == State::Available);
        if is_on_the_board { self.quest(repeatable) } else { available }
    }

    pub fn review(&mut self, id: Id, approve: bool) -> Outcome {
        let State::Submitted(holder) = found(self.quests.get(&id))?.state else { return Err(vec![NOT_SUBMITTED]) };
        if approve {
            return Ok(self.pay(id, holder));
        }
        let is_on_another =
            |hunter: &Id| self.quests[&id].run_of.is_some_and(|of| self.taken_run(*hunter, of).is_some());
        refuse(&[(self.members(holder).iter().any(is_on_another), (409, "another_run_taken"))])?;
        found(self.quests.get_mut(&id))?.attempt.due_at = self.deadline(&self.quests[&id]);
        Ok(self.enter(id, State::Taken(holder)))
    }

    pub fn pay(&mut self, id: Id, holder: Holder) -> Value {
        let Quest { reward, rank, run_of, options, attempt, .. } = self.quests[&id].clone();
        let (paid, renown) = (self.members(holder), options.renown.unwrap_or(rank.renown));
        let size = i64::try_from(paid.len()).unwrap();
        let (share, remainder, loot) = (reward / size, reward % size, &options.json()["loot"]);
        let mut payouts = Vec::new();
        let mut settled = Settled { by_party: matches!(holder, Holder::Party(_)), ..Settled::default() };
        for member in &paid {
            let hunter = self.hunters.get_mut(member).unwrap();
            if share > 0 {
                hunter.transfer("reward", share);
            }
            hunter.renown += renown;
            hunter.power = self.game.power_at(hunter.renown).unwrap_or(hunter.power);
            hunter.earned += share;
            hunter.quests_completed += 1;
            if let Some((item, quantity)) = options.loot {
                *hunter.bag.entry(item).or_default() += quantity;
            }
            let place = self.completion_order.len();
            let experience = hunter.hero.as_mut().map_or(0, |hero| hero.train(place, id, rank.experience));
            settled.participants.insert(*member, (hunter.name.clone(), experience));
            self.gains.push((*member, share, Some(id)));
            payouts.push(json!({"hunter_id": member, "amount_coppers": share, "experience": experience, "renown": renown, "loot": loot}));
            self.completions.push((*member, run_of.unwrap_or(id), attempt.taken_at.unwrap()));
        }
        self.treasury += remainder;
        self.quests_completed += 1;
        self.completion_order.push(id);
        self.settled.insert(id, settled);
        let quest = self.enter(id, State::Completed { taker: self.name_of(holder), paid });
        json!({"quest": quest, "payouts": payouts, "remainder_coppers": remainder})
    }
}
