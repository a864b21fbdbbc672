//! Counters, automatic quests, streaks and claims. It keeps every report and works each number out from them, which is
//! not how the product does it.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use super::{INVALID, Id, Outcome, Refusal, SUSPENDED, found, refuse};

pub type Key = &'static str;

#[derive(Clone)]
pub struct CountedQuest {
    pub repeat: &'static str,
    /// It is automatic if it has any.
    pub tasks: Vec<(Key, i64)>,
    pub reward: i64,
    pub requires: Option<Id>,
    pub counts_toward: Option<Key>,
    /// Every so many days, and the amount.
    pub bonus: Option<(usize, i64)>,
}

impl CountedQuest {
    pub fn json(&self) -> Value {
        json!({
            "repeat": self.repeat, "automatic": !self.tasks.is_empty(), "reward_coppers": self.reward,
            "tasks": Vec::from_iter(self.tasks.iter().map(|(key, count)| json!({"key": key, "count": count}))),
            "requires": self.requires.as_slice(), "counts_toward": self.counts_toward,
            "streak_bonus": Vec::from_iter(self.bonus.map(|(streak, amount)| json!({"streak": streak, "amount_coppers": amount}))),
        })
    }

    fn has_task(&self, key: Key) -> bool {
        self.tasks.iter().any(|task| task.0 == key)
    }
}

#[derive(Clone)]
struct Entry {
    hunter: Id,
    key: Key,
    day: i64,
    amount: i64,
    is_correction: bool,
}

#[derive(Clone, Default)]
pub struct Counting {
    pub money: BTreeMap<Id, i64>,
    pub suspended: BTreeSet<Id>,
    /// Each with the number of entries before it was posted.
    pub quests: BTreeMap<Id, (CountedQuest, usize)>,
    pub today: i64,
    /// The hunter, the quest and the day.
    pub runs: Vec<(Id, Id, i64)>,
    pub bonuses: usize,
    keys: BTreeSet<Key>,
    entries: Vec<Entry>,
}

impl Counting {
    fn leads_to(&self, key: Key, quest: &CountedQuest) -> bool {
        let mut fed = self.quests.values().filter(|(other, _)| other.has_task(key));
        quest.has_task(key) || fed.any(|(other, _)| other.counts_toward.is_some_and(|next| self.leads_to(next, quest)))
    }

    pub fn post(&mut self, id: Id, quest: &CountedQuest) -> Outcome {
        refuse(&[
            (quest.counts_toward.is_some_and(|key| self.leads_to(key, quest)), INVALID),
            (quest.bonus.is_some() && quest.repeat != "day", INVALID),
            (quest.repeat == "always" && quest.tasks.is_empty(), INVALID),
            (quest.requires.is_some_and(|other| !self.quests.contains_key(&other)), INVALID),
        ])?;
        self.keys.extend(quest.tasks.iter().map(|task| task.0).chain(quest.counts_toward));
        self.quests.insert(id, (quest.clone(), self.entries.len()));
        Ok(quest.json())
    }

    pub fn delete(&mut self, id: Id) -> Outcome {
        refuse(&[(self.quests.values().any(|(other, _)| other.requires == Some(id)), (409, "quest_required"))])?;
        found(self.quests.remove(&id)).map(|_| Value::Null)
    }

    /// Of all time, or of one day.
    pub fn total(&self, hunter: Id, key: Key, day: Option<i64>) -> i64 {
        let theirs = self.entries.iter().filter(|it| (it.hunter, it.key) == (hunter, key));
        theirs.filter(|it| day.is_none_or(|day| it.day == day)).map(|it| it.amount).sum()
    }

    fn days_done(&self, hunter: Id, id: Id) -> Vec<i64> {
        self.runs.iter().filter(|run| (run.0, run.1) == (hunter, id)).map(|run| run.2).collect()
    }

    fn done(&self, hunter: Id, id: Id, (key, count): (Key, i64)) -> i64 {
        let (quest, posted) = &self.quests[&id];
        let reports = |from: usize| {
            self.entries[from..].iter().filter(move |it| (it.hunter, it.key, it.is_correction) == (hunter, key, false))
        };
        count.min(match quest.repeat {
            "once" => self.total(hunter, key, None),
            "day" => reports(0).filter(|it| it.day == self.today).map(|it| it.amount).sum(),
            _ => {
                reports(*posted).map(|it| it.amount).sum::<i64>()
                    - self.days_done(hunter, id).iter().map(|_| count).sum::<i64>()
            }
        })
    }

    fn streak(&self, hunter: Id, id: Id) -> usize {
        let days = self.days_done(hunter, id);
        let last = if days.contains(&self.today) { self.today } else { self.today - 1 };
        (0..).take_while(|ago| self.quests[&id].0.repeat == "day" && days.contains(&(last - ago))).count()
    }

    fn obstacle(&self, hunter: Id, id: Id) -> Option<Refusal> {
        let (quest, days) = (&self.quests[&id].0, self.days_done(hunter, id));
        let is_done = match quest.repeat {
            "once" => !days.is_empty(),
            repeat => repeat == "day" && days.contains(&self.today),
        };
        let obstacles = [
            (self.suspended.contains(&hunter), SUSPENDED),
            (is_done, (409, "already_done")),
            (
                quest.requires.is_some_and(|other| self.days_done(hunter, other).is_empty()),
                (409, "prerequisite_missing"),
            ),
            (quest.tasks.iter().any(|task| self.done(hunter, id, *task) < task.1), (409, "tasks_unfinished")),
        ];
        obstacles.into_iter().find_map(|(applies, refusal)| applies.then_some(refusal))
    }

    fn pay_those(&mut self, hunter: Id, is_affected: impl Fn(&CountedQuest) -> bool) {
        for (id, (quest, _)) in self.quests.clone() {
            while !quest.tasks.is_empty() && is_affected(&quest) && self.obstacle(hunter, id).is_none() {
                self.complete(hunter, id);
            }
        }
    }

    fn complete(&mut self, hunter: Id, id: Id) {
        let quest = self.quests[&id].0.clone();
        self.runs.push((hunter, id, self.today));
        let bonus = quest.bonus.filter(|(every, _)| self.streak(hunter, id).is_multiple_of(*every));
        self.bonuses += usize::from(bonus.is_some());
        *self.money.entry(hunter).or_default() += quest.reward + bonus.map_or(0, |bonus| bonus.1);
        if let Some(key) = quest.counts_toward {
            self.report(hunter, key, 1);
        }
        self.pay_those(hunter, |other| other.requires == Some(id));
    }

    pub fn report(&mut self, hunter: Id, key: Key, amount: i64) {
        if !self.suspended.contains(&hunter) {
            self.keys.insert(key);
            self.entries.push(Entry { hunter, key, day: self.today, amount, is_correction: false });
            self.pay_those(hunter, |quest| quest.has_task(key));
        }
    }

    pub fn correct(&mut self, hunter: Id, key: Key, amount: i64, ago: i64) -> Outcome {
        refuse(&[(amount < 0 && !self.keys.contains(key), INVALID)])?;
        let amount = amount.max(-self.total(hunter, key, None));
        if amount != 0 {
            self.keys.insert(key);
            let (named, mut rest) = (self.today - ago, amount);
            let first = self.entries.iter().map(|entry| entry.day).fold(named, i64::min);
            for day in (first..=named).rev().chain(named + 1..=self.today) {
                let amount = rest.max(-self.total(hunter, key, Some(day)));
                self.entries.extend((amount != 0).then_some(Entry { hunter, key, day, amount, is_correction: true }));
                rest -= amount;
            }
            self.pay_those(hunter, |quest| quest.has_task(key));
        }
        Ok(json!({"items": []}))
    }

    pub fn claim(&mut self, hunter: Id, id: Id) -> Outcome {
        refuse(&[(self.suspended.contains(&hunter), SUSPENDED)])?;
        let reward = found(self.quests.get(&id))?.0.reward;
        self.obstacle(hunter, id).map_or(Ok(()), |refusal| Err(vec![refusal]))?;
        self.complete(hunter, id);
        Ok(json!({"quest": {"state": "completed", "run_of": id}, "payouts": [{"amount_coppers": reward}]}))
    }

    pub fn board(&self, hunter: Id) -> Outcome {
        refuse(&[(self.suspended.contains(&hunter), SUSPENDED)])?;
        let items = self.quests.iter().map(|(&id, (quest, _))| {
            let state = match self.obstacle(hunter, id) {
                Some((_, "already_done")) => "done",
                Some((_, "prerequisite_missing")) => "locked",
                _ => "open",
            };
            let done = |task: &(Key, i64)| if state == "done" { task.1 } else { self.done(hunter, id, *task) };
            let tasks = Vec::from_iter(quest.tasks.iter().map(|task| json!({"done": done(task)})));
            json!({"id": id, "mine": {"state": state, "tasks": tasks, "streak": self.streak(hunter, id)}})
        });
        Ok(json!({"items": Vec::from_iter(items)}))
    }

    pub fn totals(&self, hunter: Id, day: Option<i64>) -> Outcome {
        let totals = self.keys.iter().map(|key| (key, self.total(hunter, key, day))).filter(|(_, total)| *total > 0);
        Ok(json!({"items": Vec::from_iter(totals.map(|(key, total)| json!({"key": key, "total": total})))}))
    }

    pub fn leaderboard(&self, key: Key, day: Option<i64>) -> Outcome {
        let playing = self.money.keys().filter(|hunter| !self.suspended.contains(hunter));
        let rows = BTreeSet::from_iter(playing.map(|&hunter| (-self.total(hunter, key, day), hunter)));
        let rows =
            rows.iter().filter(|row| row.0 < 0).map(|(total, id)| json!({"hunter": {"id": id}, "total": -total}));
        Ok(json!({"items": Vec::from_iter(rows)}))
    }
}
