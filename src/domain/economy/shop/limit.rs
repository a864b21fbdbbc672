//! How many of a listing each hunter may buy.

use chrono::{DateTime, Utc};

use crate::domain::{
    error::{Code, Refusal},
    quest::history::PastTimeZones,
    types::{
        calendar::Period,
        time_zone::TimeZone,
        value::{Bounded, word_enum},
    },
};

word_enum! {
    /// A day, week or month in the guild's time zone, or all time. A week starts on Monday.
    LimitPeriod { Day = "day", Week = "week", Month = "month", Ever = "ever" }
}

pub type LimitCount = Bounded<1, 1_000_000_000>;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct PurchaseLimit {
    pub count: LimitCount,
    pub per: LimitPeriod,
}

/// A period that has not ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct CountedPeriod {
    pub start: DateTime<Utc>,
    pub end: Option<DateTime<Utc>>,
    /// If it is in a former time zone, when the guild left that. It binds only those who had bought in it by then.
    pub left_at: Option<DateTime<Utc>>,
}

/// What a limit leaves to one hunter.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Allowance {
    pub left: i64,
    /// When they may buy more than that, if they have bought any and the limit has a period.
    pub available_at: Option<DateTime<Utc>>,
    /// The start of the period that leaves the least.
    pub counted_from: DateTime<Utc>,
}

impl PurchaseLimit {
    /// The current period, and those that were current when the guild left a time zone, until they end. So a change of
    /// zone never allows an earlier purchase.
    pub fn periods(self, now: DateTime<Utc>, zone: TimeZone, past: &PastTimeZones) -> Vec<CountedPeriod> {
        let period = match self.per {
            LimitPeriod::Day => Period::Day,
            LimitPeriod::Week => Period::Week,
            LimitPeriod::Month => Period::Month,
            LimitPeriod::Ever => return vec![CountedPeriod { start: DateTime::UNIX_EPOCH, end: None, left_at: None }],
        };
        let past = past.iter().filter_map(|(name, left_at)| Some((TimeZone::named(name)?, Some(*left_at))));
        let open = |(zone, left_at): (TimeZone, Option<DateTime<Utc>>)| {
            let (start, end) = period.span(0, left_at.unwrap_or(now), &zone)?;
            (now < end).then_some(CountedPeriod { start, end: Some(end), left_at })
        };
        past.chain([(zone, None)]).filter_map(open).collect()
    }

    /// `bought` has each of the `periods`, with how many the hunter has bought since its start, or 0 if it does not
    /// bind them.
    pub fn allowance(self, bought: impl Iterator<Item = (CountedPeriod, i64)>) -> Option<Allowance> {
        let most = self.count.get();
        let binding = bought.filter(|(period, used)| period.left_at.is_none() || *used > 0);
        let (period, used) = binding.max_by_key(|(period, used)| (most.min(*used), period.end))?;
        let available_at = period.end.filter(|_| used > 0);
        Some(Allowance { left: (most - used).max(0), available_at, counted_from: period.start })
    }

    pub fn check(self, allowance: Allowance, quantity: i64, name: &str) -> Result<(), Refusal> {
        if quantity <= allowance.left {
            return Ok(());
        }
        let per = if self.per == LimitPeriod::Ever { String::new() } else { format!(" a {}", self.per) };
        let rest = match allowance.left {
            0 => "That limit is reached.".to_owned(),
            left => format!("That leaves {left}."),
        };
        let detail = format!("Each hunter may buy {} of {name}{per}. {rest}", self.count.get());
        let available_at = allowance.available_at.filter(|_| quantity <= self.count.get());
        Err(Refusal { available_at: Some(available_at), ..Code::LimitReached.because(detail) })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn at(text: &str) -> DateTime<Utc> {
        format!("2026-03-{text}:00Z").parse().unwrap()
    }

    /// What a limit of 2 a day in Tokyo leaves, if the guild left Berlin on the 10th at noon.
    fn left(purchases: &[&str], now: &str) -> (i64, Option<DateTime<Utc>>) {
        let limit = PurchaseLimit { count: LimitCount::new(2).unwrap(), per: LimitPeriod::Day };
        let past = [("Europe/Berlin".to_owned(), at("10T12:00"))].into();
        let periods = limit.periods(at(now), TimeZone::named("Asia/Tokyo").unwrap(), &past);
        let since = |start| i64::try_from(purchases.iter().filter(|time| at(time) >= start).count()).unwrap();
        let allowance = limit.allowance(periods.into_iter().map(|period| (period, since(period.start)))).unwrap();
        (allowance.left, allowance.available_at)
    }

    #[test]
    fn a_day_ends_at_the_zones_midnight() {
        assert_eq!(left(&[], "20T10:00"), (2, None));
        assert_eq!(left(&["19T14:59", "19T15:00"], "20T14:59"), (1, Some(at("20T15:00"))));
        assert_eq!(left(&["19T15:00", "20T14:59"], "20T14:59"), (0, Some(at("20T15:00"))));
        assert_eq!(left(&["19T15:00", "20T14:59"], "20T15:00"), (2, None));
    }

    #[test]
    fn a_change_of_zone_does_not_end_a_day_early() {
        assert_eq!(left(&["10T09:00", "10T10:00"], "10T22:59"), (0, Some(at("10T23:00"))));
        assert_eq!(left(&["10T09:00", "10T10:00"], "10T23:00"), (2, None));
    }
}
