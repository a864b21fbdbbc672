//! Hunters, parties and their money.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use super::gear::Piece;
use super::hero::Hero;
use super::quest::Holder;
use super::{INVALID, Id, Model, Outcome, Refusal, SUSPENDED, found, refuse};

const IN_PARTY: Refusal = (409, "hunter_in_party");
const ON_QUEST: Refusal = (409, "party_on_quest");
const BROKE: Refusal = (409, "insufficient_funds");

#[derive(Clone, Default)]
pub struct Hunter {
    pub username: String,
    pub name: String,
    pub suspended: bool,
    pub power: i64,
    pub renown: i64,
    pub money: i64,
    pub earned: i64,
    pub quests_completed: i64,
    pub last_entry: Option<Value>,
    pub hero: Option<Hero>,
    pub bag: BTreeMap<Id, i64>,
    pub gear: BTreeMap<Id, Piece>,
}

impl Hunter {
    pub fn transfer(&mut self, kind: &str, amount: i64) -> Value {
        self.money += amount;
        let entry = json!({"kind": kind, "amount_coppers": amount, "balance_coppers": self.money});
        self.last_entry = Some(entry.clone());
        entry
    }
}

#[derive(Clone)]
pub struct Party {
    pub name: String,
    pub members: BTreeSet<Id>,
}

impl Model {
    pub fn party_of(&self, hunter: Id) -> Option<Id> {
        self.parties.iter().find(|(_, party)| party.members.contains(&hunter)).map(|(id, _)| *id)
    }

    /// The hunters who could join a party.
    pub fn free_hunters(&self) -> Vec<Id> {
        let free = self.hunters.iter().filter(|(id, hunter)| {
            !hunter.suspended && hunter.power >= self.game.min_member_power && self.party_of(**id).is_none()
        });
        free.map(|(id, _)| *id).collect()
    }

    pub fn hunter(&self, id: Id) -> Outcome {
        let hunter = found(self.hunters.get(&id))?;
        Ok(json!({
            "id": id, "username": hunter.username, "name": hunter.name, "power": hunter.power, "rank": self.game.rank_of(hunter.power),
            "renown": hunter.renown, "suspended": hunter.suspended,
            "money_coppers": hunter.money, "money_text": self.game.money_text(hunter.money),
            "party": self.party_of(id).map(|party| json!({"id": party, "name": self.parties[&party].name})),
        }))
    }

    pub fn roster(&self) -> Outcome {
        Ok(json!({"items": self.hunters.keys().map(|id| self.hunter(*id).unwrap()).collect::<Vec<_>>()}))
    }

    pub fn create_hunter(&mut self, id: Id, username: &str, name: &str, power: i64) -> Outcome {
        let taken = self.hunters.values().any(|hunter| hunter.username.to_lowercase() == username.to_lowercase());
        refuse(&[(self.game.rank_of(power).is_none(), INVALID), (taken, (409, "username_taken"))])?;
        let renown = self.game.renown_at(power, 0);
        self.hunters
            .insert(id, Hunter { username: username.into(), name: name.into(), power, renown, ..Hunter::default() });
        self.hunter(id)
    }

    pub fn edit_hunter(&mut self, id: Id, name: &str, power: i64) -> Outcome {
        refuse(&[
            (!self.hunters.contains_key(&id), super::NOT_FOUND),
            (self.game.rank_of(power).is_none(), INVALID),
            (power < self.game.min_member_power && self.party_of(id).is_some(), IN_PARTY),
        ])?;
        let hunter = found(self.hunters.get_mut(&id))?;
        (hunter.name, hunter.power, hunter.renown) = (name.into(), power, self.game.renown_at(power, hunter.renown));
        self.hunter(id)
    }

    pub fn delete_hunter(&mut self, id: Id) -> Outcome {
        refuse(&[
            (self.party_of(id).is_some(), IN_PARTY),
            (self.is_busy(Holder::Hunter(id)) || self.is_in_a_company(id), (409, "hunter_on_quest")),
        ])?;
        self.treasury += found(self.hunters.remove(&id))?.money;
        self.end_sign_ups_and_trades(id);
        Ok(Value::Null)
    }

    fn end_sign_ups_and_trades(&mut self, id: Id) {
        self.quests.values_mut().for_each(|quest| quest.sign_ups.retain(|hunter| *hunter != id));
        self.trades.retain(|_, trade| trade.from != id && trade.to != id);
    }

    pub fn is_suspended(&self, id: Id) -> bool {
        self.hunters.get(&id).is_some_and(|hunter| hunter.suspended)
    }

    pub fn suspend(&mut self, id: Id, suspended: bool) -> Outcome {
        found(self.hunters.get_mut(&id))?.suspended = suspended;
        if suspended {
            self.end_sign_ups_and_trades(id);
        }
        self.hunter(id)
    }

    pub fn adjust_hunter(&mut self, id: Id, amount: i64) -> Outcome {
        let hunter = found(self.hunters.get_mut(&id))?;
        refuse(&[(amount == 0, INVALID), (hunter.money + amount < 0, BROKE)])?;
        Ok(hunter.transfer("adjustment", amount))
    }

    pub fn adjust_treasury(&mut self, amount: i64) -> Outcome {
        refuse(&[(amount == 0, INVALID), (self.treasury + amount < 0, BROKE)])?;
        self.treasury += amount;
        Ok(json!({"kind": "adjustment", "amount_coppers": amount, "balance_coppers": self.treasury}))
    }

    pub fn party(&self, id: Id) -> Outcome {
        let party = found(self.parties.get(&id))?;
        let (powers, ranks) = (self.powers(Holder::Party(id)), &self.game.ranks);
        let members = party.members.iter().map(|id| (id, &self.hunters[id]));
        let members = members
            .map(|(id, it)| json!({"id": id, "name": it.name, "rank": self.game.rank_of(it.power), "power": it.power}));
        let mut eligible: Vec<_> = ranks.iter().filter(|rank| rank.admits(&powers)).map(|rank| rank.name).collect();
        eligible.sort_unstable();
        Ok(json!({
            "id": id, "name": party.name, "power": powers.iter().sum::<i64>(), "eligible_ranks": eligible,
            "rank": ranks.iter().find(|rank| rank.is_reached_by(&powers)).map(|rank| rank.name),
            "members": members.collect::<Vec<_>>(),
        }))
    }

    /// Forms the party `id`, or gives it a new name and roster.
    pub fn set_party(&mut self, id: Id, name: &str, member_ids: &[Id]) -> Outcome {
        let members: BTreeSet<Id> = member_ids.iter().copied().collect();
        let others = || self.parties.iter().filter(|(other, _)| **other != id).map(|(_, party)| party);
        let changes_roster = self.parties.get(&id).is_some_and(|party| party.members != members);
        let powers = || members.iter().filter_map(|member| self.hunters.get(member)).map(|hunter| hunter.power);
        refuse(&[
            (!(2..=self.game.max_members).contains(&member_ids.len()) || powers().count() != member_ids.len(), INVALID),
            (powers().any(|power| power < self.game.min_member_power), (409, "hunter_rank_too_low")),
            (members.iter().any(|member| self.is_suspended(*member) && self.party_of(*member).is_none()), SUSPENDED),
            (others().any(|party| !party.members.is_disjoint(&members)), IN_PARTY),
            (others().any(|party| party.name.to_lowercase() == name.to_lowercase()), (409, "name_taken")),
            (changes_roster && self.is_busy(Holder::Party(id)), ON_QUEST),
        ])?;
        self.parties.insert(id, Party { name: name.into(), members });
        self.party(id)
    }

    pub fn delete_party(&mut self, id: Id) -> Outcome {
        refuse(&[(self.is_busy(Holder::Party(id)), ON_QUEST)])?;
        found(self.parties.remove(&id)).map(|_| Value::Null)
    }
}
