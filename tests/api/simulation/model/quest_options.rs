//! Repeatable quests, chains, tasks, sign-ups and settling, and the passing of time that they depend on.

use chrono::{DateTime, Datelike, FixedOffset, NaiveTime, TimeDelta, Utc};
use serde_json::{Value, json};

use super::quest::{NOT_AVAILABLE, NOT_TAKEN, Quest};
use super::{Goods, Holder, INVALID, Id, Model, NOT_FOUND, Outcome, State, Window, found, refuse};

type Time = DateTime<Utc>;

/// A quest's optional fields.
#[derive(Clone, Default)]
pub struct QuestOptions {
    pub loot: Option<(Id, i64)>,
    pub repeat: Option<&'static str>,
    pub requires: Vec<Id>,
    pub tasks: Vec<(&'static str, i64)>,
    pub seats: Option<usize>,
    pub max_power: Option<i64>,
    pub hours: Option<i64>,
    pub renown: Option<i64>,
    pub window: Window,
}

impl QuestOptions {
    pub fn json(&self) -> Value {
        json!({
            "loot": Vec::from_iter(self.loot.map(|(item, quantity)| json!({"item_id": item, "quantity": quantity}))),
            "tasks": Vec::from_iter(self.tasks.iter().map(|(key, count)| json!({"key": key, "count": count}))),
            "repeat": self.repeat, "requires": self.requires, "seats": self.seats, "max_power_each": self.max_power,
            "time_limit_seconds": self.hours.map(|hours| hours * 3600), "renown": self.renown,
            "opens_at": self.window.0, "closes_at": self.window.1,
        })
    }
}

/// The state that a quest loses when it returns to the board.
#[derive(Clone, Default)]
pub struct Attempt {
    pub taken_at: Option<Time>,
    pub due_at: Option<Time>,
    pub done: Vec<i64>,
    pub participants: Vec<Id>,
}

/// A hunter completed a quest, or a run of it, that they took at that time.
pub type Completion = (Id, Id, Time);

impl Quest {
    pub fn is_hidden(&self) -> bool {
        self.state == State::Available && !self.options.window.is_open()
    }

    pub fn seated(&self) -> &[Id] {
        &self.sign_ups[..self.sign_ups.len().min(self.options.seats.unwrap_or(0))]
    }

    pub fn done(&self, task: usize) -> i64 {
        self.attempt.done.get(task).copied().unwrap_or(0)
    }

    pub fn is_finished(&self) -> bool {
        self.options.tasks.iter().enumerate().all(|(task, (_, count))| self.done(task) == *count)
    }
}

impl Model {
    /// Found by walking the days, which is not how the product does it.
    pub fn period(&self, repeat: Option<&str>) -> Option<(Time, Time)> {
        let zone = FixedOffset::east_opt(self.zone_seconds).unwrap();
        let midnight = Utc::now().with_timezone(&zone).with_time(NaiveTime::MIN).unwrap();
        let opens: fn(&DateTime<FixedOffset>) -> bool = match repeat? {
            "day" => |_| true,
            "week" => |day| day.weekday() == chrono::Weekday::Mon,
            "month" => |day| day.day() == 1,
            _ => return None,
        };
        let first = (0..).map(|ago| midnight - TimeDelta::days(ago)).find(opens)?;
        let next = (1..).map(|ahead| midnight + TimeDelta::days(ahead)).find(opens)?;
        Some((first.to_utc(), next.to_utc()))
    }

    pub fn next_turn(&self, quest: &Quest) -> Option<Time> {
        self.period(quest.options.repeat).map(|(_, next)| next)
    }

    pub fn deadline(&self, quest: &Quest) -> Option<Time> {
        let by_limit = quest.options.hours.map(|hours| Utc::now() + TimeDelta::hours(hours));
        let closing = quest.options.window.1.filter(|_| quest.options.seats.is_none());
        [by_limit, self.next_turn(quest), closing].into_iter().flatten().min()
    }

    /// Returns the quests whose time runs out.
    pub fn let_days_pass(&mut self, days: i64) -> Vec<Id> {
        self.age_purchases(days);
        let attempts = self.quests.values_mut().flat_map(|it| [&mut it.attempt.taken_at, &mut it.attempt.due_at]);
        for time in attempts.flatten().chain(self.completions.iter_mut().map(|(.., time)| time)) {
            *time -= TimeDelta::days(days);
        }
        let is_late =
            |it: &Quest| matches!(it.state, State::Taken(_)) && it.attempt.due_at.is_some_and(|due| due < Utc::now());
        self.quests.iter().filter(|(_, quest)| is_late(quest)).map(|(id, _)| *id).collect()
    }

    pub fn end_overdue(&mut self, late: &[Id]) {
        for &id in late {
            let quest = self.quests.get_mut(&id).unwrap();
            let (holder, is_done) = (quest.holder().unwrap(), !quest.options.tasks.is_empty() && quest.is_finished());
            match (is_done, quest.needs_review) {
                (true, true) => quest.state = State::Submitted(holder),
                (true, false) => drop(self.pay(id, holder)),
                (false, _) => drop(self.give_back(id)),
            }
        }
    }

    fn held_runs(&self, hunter: Id, repeatable: Id) -> impl Iterator<Item = (&Id, &Quest)> {
        let holds = move |run: &Quest| run.holder().is_some_and(|holder| self.members(holder).contains(&hunter));
        self.quests.iter().filter(move |(_, run)| run.run_of == Some(repeatable) && holds(run))
    }

    pub fn taken_run(&self, hunter: Id, repeatable: Id) -> Option<Id> {
        self.held_runs(hunter, repeatable).find(|(_, run)| matches!(run.state, State::Taken(_))).map(|(id, _)| *id)
    }

    pub fn has_had_turn(&self, hunter: Id, id: Id) -> bool {
        let Some(repeat) = self.quests[&id].options.repeat else { return false };
        let completed = self
            .completions
            .iter()
            .filter(|completion| (completion.0, completion.1) == (hunter, id))
            .map(|completion| completion.2);
        let mut takes = completed.chain(self.held_runs(hunter, id).filter_map(|(_, run)| run.attempt.taken_at));
        self.taken_run(hunter, id).is_some()
            || match self.period(Some(repeat)) {
                Some((first, _)) => takes.any(|take| take >= first),
                None => repeat == "once" && takes.next().is_some(),
            }
    }

    pub fn lacks_prerequisite(&self, hunter: Id, quest: &Quest) -> bool {
        quest
            .options
            .requires
            .iter()
            .any(|id| self.completions.iter().all(|completion| (completion.0, completion.1) != (hunter, *id)))
    }

    fn leads_to(&self, from: Id, to: Id) -> bool {
        from == to
            || self.quests.get(&from).is_some_and(|it| it.options.requires.iter().any(|next| self.leads_to(*next, to)))
    }

    pub fn are_invalid(&self, id: Id, options: &QuestOptions, needs_review: bool) -> bool {
        let cannot_be_required =
            |other: &Id| self.quests.get(other).is_none_or(|quest| quest.run_of.is_some()) || self.leads_to(*other, id);
        options.loot.is_some_and(|(item, _)| !self.tradable.contains_key(&item))
            || options.window.is_backward()
            || options.requires.iter().any(cannot_be_required)
            || (options.repeat == Some("always") && !needs_review && options.tasks.is_empty())
            || (options.seats.is_some() && options.repeat.is_some())
            || (options.seats.is_some() && options.hours.is_some())
            || (options.seats.is_none() && options.max_power.is_some())
    }

    /// Of a quest on the board.
    pub fn change_options(&mut self, id: Id, options: &QuestOptions) -> Outcome {
        let quest = &self.quests[&id];
        let fits = |hunter: &Id, options: &QuestOptions| {
            options.max_power.is_none_or(|most| self.hunters[hunter].power <= most)
        };
        let excludes = quest.sign_ups.iter().any(|hunter| fits(hunter, &quest.options) && !fits(hunter, options));
        refuse(&[
            (self.are_invalid(id, options, quest.needs_review), INVALID),
            (excludes && options.seats.is_some(), (409, "power_too_high")),
        ])?;
        let quest = found(self.quests.get_mut(&id))?;
        quest.options = options.clone();
        quest.sign_ups.retain(|_| options.seats.is_some());
        Ok(self.quest(id))
    }

    pub fn report(&mut self, hunters: &[Id], key: &str, amount: i64) -> Outcome {
        refuse(&[(hunters.iter().any(|hunter| !self.hunters.contains_key(hunter)), INVALID)])?;
        let mut items = Vec::new();
        for (id, quest) in self.quests.clone() {
            let State::Taken(holder) = quest.state else { continue };
            let is_theirs = self.members(holder).iter().any(|member| hunters.contains(member));
            let Some(task) = quest.options.tasks.iter().position(|task| task.0 == key).filter(|_| is_theirs) else {
                continue;
            };
            let mut done = Vec::from_iter((0..quest.options.tasks.len()).map(|task| quest.done(task)));
            done[task] = quest.options.tasks[task].1.min(done[task] + amount);
            found(self.quests.get_mut(&id))?.attempt.done = done;
            items.push(self.quest(id));
        }
        Ok(json!({"items": items}))
    }

    pub fn reasons_not_to_sign_up(&self, hunter: Id, quest: &Quest) -> Vec<&'static str> {
        if quest.state != State::Available {
            return vec![NOT_AVAILABLE.1];
        }
        if quest.options.seats.is_none() {
            return vec!["no_sign_up"];
        }
        if !quest.options.window.is_open() {
            return vec!["not_open"];
        }
        let reasons = [
            (quest.sign_ups.contains(&hunter), "already_signed_up"),
            (self.lacks_prerequisite(hunter, quest), "prerequisite_missing"),
            (self.hunters[&hunter].power < quest.rank.min_power_each, "power_too_low"),
            (quest.options.max_power.is_some_and(|most| self.hunters[&hunter].power > most), "power_too_high"),
        ];
        reasons.iter().filter(|(applies, _)| *applies).map(|(_, reason)| *reason).collect()
    }

    pub fn sign_ups(&self, id: Id) -> Value {
        let quest = &self.quests[&id];
        let place = |(hunter, position)| json!({"hunter": {"id": hunter}, "position": position, "seated": quest.seated().contains(hunter)});
        json!({"items": Vec::from_iter(quest.sign_ups.iter().zip(1..).map(place))})
    }

    pub fn sign_up(&mut self, hunter: Id, id: Id) -> Outcome {
        if let Some(first) = self.reasons_not_to_sign_up(hunter, found(self.quests.get(&id))?).first() {
            return Err(vec![(409, first)]);
        }
        let sign_ups = &mut found(self.quests.get_mut(&id))?.sign_ups;
        sign_ups.push(hunter);
        let last = sign_ups.len() - 1;
        Ok(self.sign_ups(id)["items"][last].clone())
    }

    pub fn leave(&mut self, hunter: Id, id: Id) -> Outcome {
        let quest = found(self.quests.get_mut(&id))?;
        refuse(&[(!quest.sign_ups.contains(&hunter), NOT_FOUND), (quest.state != State::Available, NOT_AVAILABLE)])?;
        quest.sign_ups.retain(|other| *other != hunter);
        Ok(Value::Null)
    }

    pub fn start(&mut self, id: Id, attendees: Option<&[Id]>) -> Outcome {
        let quest = found(self.quests.get(&id))?;
        refuse(&[(quest.state != State::Available, NOT_AVAILABLE)])?;
        refuse(&[(quest.options.seats.is_none(), (409, "no_sign_up"))])?;
        let mut participants = attendees.unwrap_or(quest.seated()).to_vec();
        participants.sort_unstable();
        refuse(&[(participants.iter().any(|hunter| !self.hunters.contains_key(hunter)), INVALID)])?;
        refuse(&[(participants.is_empty(), (409, "nobody_signed_up"))])?;
        let power: i64 = participants.iter().map(|hunter| self.hunters[hunter].power).sum();
        refuse(&[(attendees.is_none() && power < quest.rank.min_power, (409, "power_too_low"))])?;
        Ok(self.begin(id, Holder::Company(id), participants))
    }

    /// All of it happens, or none.
    pub fn settle(
        &mut self,
        id: Id,
        attendees: Option<&[Id]>,
        reward: Option<i64>,
        award: Option<(Id, Goods)>,
    ) -> Outcome {
        refuse(&[(reward.is_some_and(|reward| reward < 0), INVALID)])?;
        let (mut after, quest) = (self.clone(), found(self.quests.get(&id))?);
        if quest.state == State::Available && quest.options.seats.is_some() {
            after.start(id, attendees)?;
        }
        let holder = after.quests[&id].holder().ok_or(vec![NOT_TAKEN])?;
        let participants = after.members(holder);
        refuse(&[
            (attendees.is_some_and(|attendees| attendees != participants), INVALID),
            (award.is_some_and(|(hunter, _)| !participants.contains(&hunter)), INVALID),
            (reward.is_some_and(|reward| reward < quest.rank.min_reward), INVALID),
        ])?;
        found(after.quests.get_mut(&id))?.reward = reward.unwrap_or(quest.reward);
        let settlement = after.pay(id, holder);
        after.award(award.as_slice(), true)?;
        found(after.gains.last_mut())?.2 = Some(id);
        found(after.settled.get_mut(&id))?.award = award;
        *self = after;
        Ok(settlement)
    }
}
