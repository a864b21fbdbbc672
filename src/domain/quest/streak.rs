//! Streaks: how many periods in a row a hunter has completed a quest, and the bonus for that.

use std::collections::BTreeMap;

use chrono::{DateTime, Datelike, Utc};

use super::{Quest, history::History, options::Repeat};
use crate::domain::{
    change_set::{ChangeSet, EarnedAward},
    economy::{
        award::{GivenAward, Occasion},
        item::{ItemMove, ItemQuantity, NamedItemQuantity},
        ledger::{Account, Movement, TransferKind},
        money::Coppers,
    },
    event::{AwardEvent, Event, HunterRef},
    guild::rulebook::Rulebook,
    types::{
        ids::{AwardId, UserId},
        time_zone::TimeZone,
    },
};

type Time = DateTime<Utc>;

fn period_number(repeat: Repeat, at: Time, zone: &TimeZone) -> Option<i32> {
    let day = zone.local_time(at).date();
    match repeat {
        Repeat::Once | Repeat::Always => None,
        Repeat::Day => Some(day.num_days_from_ce()),
        // The first day of the era is a Monday.
        Repeat::Week => Some((day.num_days_from_ce() - 1) / 7),
        Repeat::Month => Some(day.year() * 12 + i32::try_from(day.month0()).ok()?),
    }
}

impl History {
    /// 1 for neighbouring periods, 0 for the same one, and `None` across a gap. Any time zone that the guild has had
    /// since the earlier moment will do, so that a change of zone breaks no streak.
    fn step(&self, repeat: Repeat, one: Time, other: Time) -> Option<i64> {
        let distance = |zone| Some(period_number(repeat, one, zone)?.abs_diff(period_number(repeat, other, zone)?));
        self.zones_since(one.min(other)).filter_map(distance).filter(|distance| *distance <= 1).max().map(i64::from)
    }

    /// The steps from a moment along these takes, up to the first gap.
    fn steps(&self, repeat: Repeat, from: Time, takes: impl Iterator<Item = Time>) -> Vec<i64> {
        takes.scan(from, |last, take| self.step(repeat, std::mem::replace(last, take), take)).collect()
    }

    /// Whether a streak whose latest take was then can still go on.
    pub fn streak_lasts(&self, repeat: Repeat, latest: Time) -> bool {
        self.step(repeat, latest, self.read_at).is_some()
    }

    /// The streak that ends with the first of these takes, which are latest first, and whether it reaches their last.
    pub fn streak(&self, repeat: Repeat, takes: &[Time]) -> (i64, bool) {
        let Some((latest, earlier)) = takes.split_first() else { return (0, false) };
        let steps = self.steps(repeat, *latest, earlier.iter().copied());
        (1 + steps.iter().sum::<i64>(), steps.len() == earlier.len())
    }
}

/// All that a quest's `streak_bonus` pays for one run.
#[derive(Debug, Clone)]
pub struct Bonus {
    pub streak: i64,
    pub amount: Coppers,
    pub loot: Vec<NamedItemQuantity>,
}

impl Quest {
    /// The bonus for a run that was taken at that time. `others` are the takes of the hunter's completed runs, latest
    /// first. A run that is approved late can join two streaks, and then pays what the whole has earned beyond its parts.
    pub fn bonus_for(&self, taken_at: Time, others: &[Time], history: &History) -> Option<Bonus> {
        let repeat = self.options().repeat?;
        let earlier = history.steps(repeat, taken_at, others.iter().copied().filter(|take| *take <= taken_at));
        let later = history.steps(repeat, taken_at, others.iter().rev().copied().filter(|take| *take > taken_at));
        if earlier.first() == Some(&0) || later.first() == Some(&0) {
            return None;
        }
        let [earlier, later] = [earlier, later].map(|steps| steps.into_iter().sum::<i64>());
        let streak = earlier + 1 + later;
        let is_due = |every: i64| streak / every > earlier / every + later / every;
        let due = Vec::from_iter(self.options().streak_bonus.iter().filter(|bonus| is_due(bonus.streak.get())));

        let mut loot = BTreeMap::<_, i64>::new();
        for stack in due.iter().flat_map(|bonus| bonus.loot.iter()) {
            *loot.entry(stack.item).or_default() += stack.quantity;
        }
        (!due.is_empty()).then(|| Bonus {
            streak,
            amount: Coppers(due.iter().map(|bonus| bonus.amount().0).sum()),
            loot: loot.into_iter().map(|(item, quantity)| self.items.lot(ItemQuantity { item, quantity })).collect(),
        })
    }
}

impl Bonus {
    /// As an earned award of a completed run's settlement.
    pub fn into_award(self, id: AwardId, hunter: UserId, run: &Quest) -> GivenAward {
        let Self { streak, amount, loot } = self;
        let period = run.options().repeat.unwrap_or(Repeat::Day);
        let reason = format!("{}: {streak}-{period} streak", run.definition.title);
        let occasion = Occasion { reason, streak: Some(streak), ..run.occasion_of_awards() };
        GivenAward { id, hunter, amount, renown: 0, loot, occasion, undone_at: None }
    }
}

/// Adds a bonus to the changes that pay its run. As for the run's own pay, the database refuses a full purse or bag.
pub fn give(award: &GivenAward, to: HunterRef, rules: &Rulebook, changes: &mut ChangeSet) {
    let GivenAward { hunter, amount, ref loot, ref occasion, .. } = *award;
    let Occasion { ref reason, as_of, .. } = *occasion;
    let kind = TransferKind::Award;
    let purse = Account::Hunter { id: hunter, name: to.name.clone() };
    changes.transfers.push(Movement::new(kind, Account::World, purse, amount, reason));
    changes.items.extend(loot.iter().map(|lot| ItemMove {
        kind,
        hunter,
        lot: lot.clone(),
        memo: Some(reason.clone()),
    }));
    changes.earned.push(EarnedAward { hunter, coppers: amount, renown: 0, counted: amount, as_of, ordered_at: as_of });
    changes.events.push(Event::AwardGiven(AwardEvent::new(to.into(), award, rules)));
    changes.awards.push(award.clone());
}

#[cfg(test)]
mod tests {
    use chrono::TimeDelta;
    use proptest::prelude::*;
    use serde_json::json;

    use super::*;
    use crate::domain::{
        guild::rulebook::CLASSIC,
        property_config,
        quest::{history::PastTimeZones, options::tests::options, tests::quest},
    };

    fn history(now: &str, past: &[(&str, &str)]) -> History {
        let past = PastTimeZones::from_iter(past.iter().map(|(zone, left)| (zone.to_string(), left.parse().unwrap())));
        History::new(BTreeMap::new(), now.parse().unwrap(), &CLASSIC, &past)
    }

    #[test]
    fn a_streak_needs_neighbouring_periods_in_any_zone_that_the_guild_has_had_since() {
        let tokyo = [("Asia/Tokyo", "2027-02-01T00:00:00Z")];
        let long_ago = [("Asia/Tokyo", "2026-02-01T00:00:00Z")];
        for (repeat, earlier, later, past, streak) in [
            (Repeat::Day, "2027-01-01T00:00:00Z", "2027-01-01T23:59:59Z", &[][..], 1),
            (Repeat::Day, "2027-01-01T00:00:00Z", "2027-01-02T23:59:59Z", &[], 2),
            (Repeat::Day, "2027-01-01T23:59:59Z", "2027-01-03T00:00:00Z", &[], 1),
            (Repeat::Day, "2027-01-01T23:59:59Z", "2027-01-03T00:00:00Z", &tokyo, 2),
            (Repeat::Day, "2027-01-01T23:59:59Z", "2027-01-03T00:00:00Z", &long_ago, 1),
            (Repeat::Week, "2027-01-03T23:59:59Z", "2027-01-10T23:59:59Z", &[], 2),
            (Repeat::Week, "2027-01-03T23:59:59Z", "2027-01-11T00:00:00Z", &[], 1),
            (Repeat::Month, "2026-12-01T00:00:00Z", "2027-01-31T23:59:59Z", &[], 2),
            (Repeat::Month, "2026-12-31T23:59:59Z", "2027-02-01T00:00:00Z", &[], 1),
        ] {
            let takes = [later, earlier].map(|time| time.parse().unwrap());
            assert_eq!(history(later, past).streak(repeat, &takes).0, streak, "{earlier} to {later}");
        }
    }

    proptest! {
        #![proptest_config(property_config())]

        #[test]
        fn runs_pay_the_same_bonuses_in_whatever_order_they_are_approved(
            days in Just(Vec::from_iter(0..12_i64)).prop_shuffle(),
            every in 1..6_i64,
        ) {
            let mut daily = quest(&CLASSIC.rank_at(0));
            let bonus = json!([{"streak": every, "amount_coppers": 1, "loot": []}]);
            daily.definition.terms.options = options(json!({"repeat": "day", "streak_bonus": bonus}));
            let history = history("1970-02-01T00:00:00Z", &[]);
            let (mut takes, mut paid) = (Vec::new(), 0);
            for day in days {
                let take = DateTime::UNIX_EPOCH + TimeDelta::days(day);
                paid += daily.bonus_for(take, &takes, &history).map_or(0, |bonus| bonus.amount.0);
                takes.push(take);
                takes.sort_by(|a, b| b.cmp(a));
                prop_assert!(daily.bonus_for(take, &takes, &history).is_none());
            }
            prop_assert_eq!(paid, 12 / every);
        }
    }
}
