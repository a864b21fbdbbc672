//! Automatic quests. One has no state of its own for a hunter: its tasks read their tallies, and a run exists only once
//! it is completed.

use std::collections::BTreeSet;

use chrono::{DateTime, Utc};

use super::{
    Quest,
    counter::{Listener, Tally},
    eligibility::Candidate,
    options::{QuestOptions, Repeat},
    payout::{self, Payee, Settlement},
    state::{Lifecycle, Participant, QuestState, TakenBy, TakerKind},
    streak::Bonus,
};
use crate::domain::{
    change_set::ChangeSet,
    economy::{item::NamedItemQuantity, ledger::Account, ledger::TransferKind, money::Coppers, transfers::Holdings},
    error::{Code, Refusal},
    event::ExternalIds,
    guild::rulebook::PowerAndRenown,
    types::{
        ids::QuestId,
        text::{ExternalId, TaskKey},
    },
};

/// What a counter must know of these quests.
pub fn listeners<'a>(key: &TaskKey, quests: impl Iterator<Item = (&'a QuestId, &'a QuestOptions)>) -> Vec<Listener> {
    let mut listeners = Vec::<Listener>::new();
    for (id, options) in quests {
        let task = options.tasks.iter().find(|task| task.key == *key);
        let Some((scope, task)) = options.count_scope(*id).zip(task) else { continue };
        let goal = (task.count.get(), *id);
        match listeners.iter_mut().find(|listener| listener.scope == scope) {
            Some(listener) => listener.goals.push(goal),
            None => {
                listeners.push(Listener { scope, goals: vec![goal], closes_at: scope.quest.and(options.closes_at) })
            }
        }
    }
    listeners
}

/// Whether completing the quest leads, through any of `all`, to a report on one of its own tasks.
pub fn is_in_loop(quest: &QuestOptions, all: &[&QuestOptions]) -> bool {
    let has_task = |options: &QuestOptions, key: &TaskKey| options.tasks.iter().any(|task| task.key == *key);
    let mut seen = BTreeSet::new();
    let mut ahead = Vec::from_iter(quest.counts_toward.as_ref().filter(|_| quest.may_loop()));
    while let Some(key) = ahead.pop() {
        if has_task(quest, key) {
            return true;
        }
        if seen.insert(key.as_str()) {
            let fed = all.iter().filter(|other| other.may_loop() && has_task(other, key));
            ahead.extend(fed.filter_map(|other| other.counts_toward.as_ref()));
        }
    }
    false
}

impl Quest {
    /// What each task of an automatic quest has counted, from one hunter's tallies.
    pub fn counted(&self, tallies: &[Tally], now: DateTime<Utc>) -> Vec<i64> {
        let scope = self.options().count_scope(self.id);
        let counted = self.options().tasks.iter().map(|task| {
            let tally = tallies.iter().find(|tally| tally.key == task.key);
            tally.zip(scope).map_or(0, |(tally, scope)| tally.done(scope, now).min(task.count.get()))
        });
        counted.collect()
    }

    /// How many runs one hunter's tallies fill. Only an `always` quest has more than one.
    pub fn runs_filled(&self, tallies: &[Tally], now: DateTime<Utc>) -> i64 {
        let scope = self.options().count_scope(self.id);
        let times = self.options().tasks.iter().map(|task| {
            let tally = tallies.iter().find(|tally| tally.key == task.key);
            tally.zip(scope).map_or(0, |(tally, scope)| tally.done(scope, now) / task.count.get())
        });
        let times = times.min().unwrap_or(0);
        if self.options().repeat == Some(Repeat::Always) { times } else { times.min(1) }
    }

    /// Whether a hunter who has filled it would lose its one payout by waiting, because its period or its window ends.
    pub fn must_pay_at_once(&self) -> bool {
        match self.options().repeat {
            Some(Repeat::Day | Repeat::Week | Repeat::Month) => true,
            Some(Repeat::Once) => self.options().closes_at.is_some(),
            Some(Repeat::Always) | None => false,
        }
    }

    pub fn has_task(&self, key: &TaskKey) -> bool {
        self.options().tasks.iter().any(|task| task.key == *key)
    }
}

/// Why an automatic quest does not pay now.
pub struct Unpaid {
    pub reason: Refusal,
    /// It is earned, and no later change of a count would show that, so the next report must look again.
    pub is_withheld: bool,
}

/// A hunter, with all that their automatic quests depend on.
pub struct HunterProgress {
    pub candidate: Candidate,
    pub payee: Payee,
    pub tallies: Vec<Tally>,
    /// As they were before the request.
    pub stored_tallies: Vec<Tally>,
}

impl HunterProgress {
    /// Takes in what the request has changed so far.
    pub fn catch_up(&mut self, changes: &ChangeSet) {
        let id = self.payee.id;
        if let Some((power, renown)) = changes.hunters.iter().find(|it| it.id == id).and_then(|it| it.growth.as_ref()) {
            self.payee.power_and_renown = PowerAndRenown { power: power.points(), renown: *renown };
        }
        if let Some(change) = changes.heroes.iter().find(|change| change.hunter == id) {
            self.payee.hero = change.hero.clone().zip(change.was);
        }
        for tally in changes.tallies.iter().filter(|tally| tally.hunter == id) {
            self.tallies.retain(|stored| stored.key != tally.key);
            self.tallies.push(tally.clone());
        }
        for (quest, _) in changes.paid().filter(|(_, payout)| payout.hunter == id) {
            if let Some((counts_as, taken_at)) = quest.counts_as().zip(quest.lifecycle.taken_at) {
                self.candidate.history.record(id, counts_as, taken_at);
            }
        }
    }

    /// The lifecycle of their completed run, if the quest is due. The run counts as taken at its period's first report.
    pub fn due(&self, quest: &Quest, now: DateTime<Utc>) -> Result<Lifecycle, Unpaid> {
        let Payee { id, name, .. } = &self.payee;
        let scope = quest.options().count_scope(quest.id);
        let counts = self.tallies_of(quest).filter_map(|tally| tally.count_of(scope?, now));
        let since = counts.filter(|count| count.until.is_some()).map(|count| count.since).min();
        let last = self.candidate.history.last_completion(*id, quest.id);
        let is_paid = match quest.options().repeat {
            Some(Repeat::Once) => last.is_some(),
            _ => since.is_some() && last >= since,
        };
        let lifecycle = Lifecycle {
            state: QuestState::Completed,
            taken_by: Some(TakenBy { kind: TakerKind::Hunter, id: id.0, name: name.clone() }),
            hunters: vec![Participant { id: *id, name: name.clone() }],
            tasks_done: quest.counted(&self.tallies, now),
            taken_at: since.or(Some(now)),
            submitted_at: Some(now),
            completed_at: Some(now),
            ..Lifecycle::AVAILABLE
        };
        let finished = Quest { lifecycle: lifecycle.clone(), ..quest.clone() }.check_tasks_finished();
        let paid = || is_paid.then(|| Code::AlreadyDone.because("This quest has already been paid."));
        if let Some(reason) = self.candidate.unmet_conditions(quest).next().or_else(paid) {
            // Completing a prerequisite looks at the quests that require it, and so does a change of the window.
            let is_withheld =
                finished.is_ok() && !is_paid && !matches!(reason.code, Code::PrerequisiteMissing | Code::NotOpen);
            return Err(Unpaid { reason, is_withheld });
        }
        finished.map(|()| lifecycle).map_err(|reason| Unpaid { reason, is_withheld: false })
    }

    fn tallies_of<'a>(&'a self, quest: &'a Quest) -> impl Iterator<Item = &'a Tally> {
        self.tallies.iter().filter(|tally| quest.has_task(&tally.key))
    }

    /// Makes the next report on any of the quest's tasks look at it again.
    pub fn withhold(&self, quest: &Quest, changes: &mut ChangeSet) {
        for tally in self.tallies_of(quest).filter(|tally| tally.checked != 0) {
            changes.set_tally(Tally { checked: 0, ..tally.clone() });
        }
    }

    /// Pays a run with the lifecycle that `due` gave. `changes` gets only what the run uses up.
    pub fn pay(
        &self,
        quest: &Quest,
        lifecycle: Lifecycle,
        (id, external_id): (QuestId, ExternalId),
        changes: &mut ChangeSet,
    ) -> (ChangeSet, Settlement) {
        if let Some(scope) = quest.options().count_scope(quest.id).filter(|scope| scope.repeat == Repeat::Always) {
            for mut tally in self.tallies_of(quest).cloned() {
                let task = quest.options().tasks.iter().find(|task| task.key == tally.key);
                tally.use_up(scope, task.map_or(0, |task| task.count.get()));
                changes.set_tally(tally);
            }
        }
        let run = quest.clone().into_run(id, external_id, lifecycle.completed_at.unwrap_or_default());
        let ids = ExternalIds::of([(self.payee.id, &self.payee.external_id)], None);
        payout::pay(Quest { lifecycle, ..run }, std::slice::from_ref(&self.payee), &ids)
    }
}

/// Checks that a purse and bag can take a quest's pay on top of `changes`. Otherwise the whole report would be refused,
/// for every hunter whom it names.
pub fn check_room(
    mut owner: Holdings,
    quest: &Quest,
    bonus: Option<&Bonus>,
    changes: &ChangeSet,
) -> Result<(), Refusal> {
    let id = owner.hunter.id;
    let sides = changes.entries().flat_map(|transfer| transfer.hunters());
    let earlier: i64 = sides.filter(|(hunter, ..)| *hunter == id).map(|(.., change)| change).sum();
    let money = Coppers(earlier + quest.reward().0 + bonus.map_or(0, |bonus| bonus.amount.0));
    Account::Hunter { id, name: owner.hunter.profile.name.clone() }.after(owner.hunter.money, money, &quest.rules)?;

    let loot = Vec::from_iter(quest.loot().into_iter().chain(bonus.into_iter().flat_map(|bonus| bonus.loot.clone())));
    let is_loot = |lot: &&NamedItemQuantity| loot.iter().any(|own| own.item_id == lot.item_id);
    let earlier = changes.item_moves().filter(|moved| moved.hunter == id).map(|moved| &moved.lot).filter(is_loot);
    earlier.chain(&loot).try_for_each(|lot| owner.change_quantity(lot.clone(), TransferKind::Reward, None).map(drop))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::domain::quest::options::tests::options;

    #[test]
    fn a_loop_runs_through_quests_that_are_automatic_or_unlimited() {
        let quest = |task, toward, repeat, automatic| {
            let tasks = json!([{"key": task, "count": 1}]);
            options(json!({"tasks": tasks, "counts_toward": toward, "repeat": repeat, "automatic": automatic}))
        };
        let first = quest("a", "b", "day", true);
        for (others, loops) in [
            (vec![], false),
            (vec![quest("b", "a", "once", true)], true),
            (vec![quest("b", "a", "always", false)], true),
            (vec![quest("b", "a", "day", false)], false),
            (vec![quest("b", "c", "day", true), quest("c", "a", "day", true)], true),
            (vec![quest("b", "c", "day", true), quest("c", "b", "day", true)], false),
        ] {
            assert_eq!(is_in_loop(&first, &Vec::from_iter(&others)), loops, "{others:?}");
        }
        assert!(is_in_loop(&quest("a", "a", "day", true), &[]));
    }
}
