//! Everything that one action changes, as a value. The domain builds it, and `store::apply` writes it atomically.

use std::collections::BTreeMap;

use chrono::{DateTime, Utc};

use super::{
    auth::quota::QuotaUse,
    economy::{
        award::GivenAward,
        item::ItemMove,
        ledger::{Account, Movement, TransferKind},
        money::Coppers,
    },
    event::Event,
    hero::Hero,
    people::hunter::HunterPower,
    quest::{Quest, counter::Tally},
    types::ids::{GearId, PartyId, QuestId, UserId, Version},
    types::text::TaskKey,
};

#[derive(Debug, Default)]
#[must_use = "nothing happens until it is applied"]
pub struct ChangeSet {
    /// A party that was read but is not changed. The write fails if its version has changed.
    pub party: Option<(PartyId, Version)>,
    pub hunters: Vec<HunterChange>,
    /// A hunter whose balance was checked or is shown in the response. The write fails if it has changed.
    pub purse: Option<(UserId, Coppers)>,
    /// The quest in its new state, with the version that was read. A run that becomes available is deleted.
    pub quest: Option<Quest>,
    /// If that quest is a new run: its repeatable quest, with the version that was read. It is not changed.
    pub repeatable: Option<(QuestId, Version)>,
    /// Other quests, whose tasks have progressed.
    pub progressed: Vec<Quest>,
    /// The participants who completed that quest, each with their share.
    pub payouts: Vec<Payout>,
    /// Those whom an amendment takes off that quest, which then no longer counts for them.
    pub removed_participants: Vec<UserId>,
    pub runs: Vec<AutomaticRun>,
    /// Each hunter and key once, with the version that was read.
    pub tallies: Vec<Tally>,
    /// Keys that had no counter when they were read. If there would be too many, nothing is written.
    pub new_counters: Vec<TaskKey>,
    /// The records of new awards.
    pub awards: Vec<GivenAward>,
    pub earned: Vec<EarnedAward>,
    pub items: Vec<ItemMove>,
    pub gear: Vec<GearMove>,
    /// A transfer of zero makes no ledger entry.
    pub transfers: Vec<Movement>,
    pub heroes: Vec<HeroChange>,
    pub events: Vec<Event>,
    /// If that quota is used up, nothing is written.
    pub quota: Option<QuotaUse>,
}

/// A run that is created already completed. Its money, growth and events are in the change set's own lists.
#[derive(Debug)]
pub struct AutomaticRun {
    /// With the version of its repeatable quest.
    pub quest: Quest,
    pub payouts: Vec<Payout>,
    pub items: Vec<ItemMove>,
}

/// Increments a hunter's version, so a concurrent change to their quests or earnings fails its optimistic lock and
/// retries.
#[derive(Debug, Clone)]
pub struct HunterChange {
    pub id: UserId,
    pub was: Version,
    /// Their new power and renown.
    pub growth: Option<(HunterPower, i64)>,
}

#[derive(Debug, Clone)]
pub struct HeroChange {
    pub hunter: UserId,
    /// `None` if they had no hero.
    pub was: Option<Version>,
    /// `None` if they have none now.
    pub hero: Option<Hero>,
}

/// An award, or the correction of a gain, that counts on the leaderboard.
#[derive(Debug, Clone, Copy)]
pub struct EarnedAward {
    pub hunter: UserId,
    pub coppers: Coppers,
    pub renown: i64,
    /// What it adds to their total of all time, which stops at 0.
    pub counted: Coppers,
    /// The time in whose periods it counts.
    pub as_of: DateTime<Utc>,
    /// Its place among their gains, which matters because a total stops at 0.
    pub ordered_at: DateTime<Utc>,
}

/// A piece that changes hands, and is taken off.
#[derive(Debug, Clone, Copy)]
pub struct GearMove {
    pub id: GearId,
    pub from: UserId,
    pub to: UserId,
}

/// What a `ChangeSet` adds to one hunter's balance and leaderboard totals.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
pub struct PurseChange {
    pub balance: i64,
    pub earned: i64,
    pub quests_completed: i64,
}

/// What one participant was paid for a quest.
#[derive(Debug, Clone)]
pub struct Payout {
    pub hunter: UserId,
    pub share: Coppers,
    pub experience: HeroExperience,
    pub renown: i64,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct HeroExperience {
    /// Bonus included.
    pub gained: i64,
    /// Less than `gained` if the hero reached a new level, which drops the rest.
    pub kept: i64,
}

impl ChangeSet {
    pub fn with_event(event: Event) -> Self {
        Self { events: vec![event], ..Self::default() }
    }

    /// A hunter who is already there keeps the version that was read first, and gets any new growth.
    pub fn add_hunters(&mut self, changes: impl IntoIterator<Item = HunterChange>) {
        for change in changes {
            match self.hunters.iter_mut().find(|earlier| earlier.id == change.id) {
                Some(earlier) => earlier.growth = change.growth.or(earlier.growth.take()),
                None => self.hunters.push(change),
            }
        }
    }

    pub fn set_tally(&mut self, tally: Tally) {
        self.tallies.retain(|earlier| earlier.hunter != tally.hunter || earlier.key != tally.key);
        self.tallies.push(tally);
    }

    /// Adds the changes that pay an automatic run, which must have been decided after those that are here.
    pub fn add_run(&mut self, paid: Self) {
        let Self { hunters, quest, payouts, awards, earned, items, transfers, heroes, events, .. } = paid;
        self.runs.extend(quest.map(|quest| AutomaticRun { quest, payouts, items }));
        self.add_hunters(hunters);
        self.heroes.retain(|earlier| heroes.iter().all(|later| later.hunter != earlier.hunter));
        self.heroes.extend(heroes);
        self.awards.extend(awards);
        self.earned.extend(earned);
        self.transfers.extend(transfers);
        self.events.extend(events);
    }

    /// Every payout, with its quest.
    pub fn paid(&self) -> impl Iterator<Item = (&Quest, &Payout)> {
        let own = self.quest.iter().map(|quest| (quest, &self.payouts));
        let all = own.chain(self.runs.iter().map(|run| (&run.quest, &run.payouts)));
        all.flat_map(|(quest, payouts)| payouts.iter().map(move |payout| (quest, payout)))
    }

    pub fn item_moves(&self) -> impl Iterator<Item = &ItemMove> {
        self.items.iter().chain(self.runs.iter().flat_map(|run| &run.items))
    }

    pub fn entries(&self) -> impl DoubleEndedIterator<Item = &Movement> {
        self.transfers.iter().filter(|transfer| transfer.amount.0 > 0)
    }

    /// A purse is also the lock on its hunter's belongings, so one may be listed with no change.
    pub fn purse_changes(&self) -> BTreeMap<UserId, PurseChange> {
        let mut purses = BTreeMap::<_, PurseChange>::new();
        for transfer in self.entries() {
            for (id, _, change) in transfer.hunters() {
                let purse = purses.entry(id).or_default();
                purse.balance += change;
                purse.earned += if transfer.kind == TransferKind::Reward { change } else { 0 };
            }
        }
        for payout in self.payouts.iter().chain(self.runs.iter().flat_map(|run| &run.payouts)) {
            purses.entry(payout.hunter).or_default().quests_completed += 1;
        }
        for hunter in &self.removed_participants {
            purses.entry(*hunter).or_default().quests_completed -= 1;
        }
        for award in &self.earned {
            purses.entry(award.hunter).or_default().earned += award.counted.0;
        }
        let bearers = self.gear.iter().flat_map(|piece| [piece.from, piece.to]);
        let judged = self.purse.map(|(hunter, _)| hunter);
        for hunter in self.item_moves().map(|moved| moved.hunter).chain(bearers).chain(judged) {
            purses.entry(hunter).or_default();
        }
        purses
    }

    /// The hunter with whom this one makes a gift or a trade.
    pub fn other_hunter(&self, hunter: UserId) -> Option<UserId> {
        self.transfers.iter().find_map(|transfer| match (transfer.from.hunter()?.0, transfer.to.hunter()?.0) {
            (own, other) | (other, own) if own == hunter => Some(other),
            _ => None,
        })
    }

    pub fn treasury_change(&self) -> i64 {
        let part = |account: &Account, amount: Coppers| if *account == Account::Treasury { amount.0 } else { 0 };
        self.entries().map(|transfer| part(&transfer.to, transfer.amount) - part(&transfer.from, transfer.amount)).sum()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::domain::types::text::Name;

    #[test]
    fn transfers_that_touch_one_account_are_summed() {
        let aria = Account::Hunter { id: UserId(7), name: Name::stored("Aria") };
        let transfers = [
            (TransferKind::Reward, Account::World, aria.clone(), 50),
            (TransferKind::Adjustment, Account::World, aria.clone(), 7),
            (TransferKind::Purchase, aria, Account::Treasury, 20),
            (TransferKind::Adjustment, Account::Treasury, Account::World, 3),
            (TransferKind::Remainder, Account::World, Account::Treasury, 0),
        ];
        let transfers = transfers.map(|(kind, from, to, amount)| Movement::new(kind, from, to, Coppers(amount), ""));
        let payouts =
            vec![Payout { hunter: UserId(7), share: Coppers(50), experience: HeroExperience::default(), renown: 0 }];
        let change_set = ChangeSet { transfers: transfers.into(), payouts, ..ChangeSet::default() };

        let purse = PurseChange { balance: 37, earned: 50, quests_completed: 1 };
        assert_eq!(change_set.purse_changes(), [(UserId(7), purse)].into());
        assert_eq!((change_set.treasury_change(), change_set.entries().count()), (17, 4));
    }
}
