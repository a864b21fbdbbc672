//! Days, weeks and months in a guild's time zone.

use chrono::{DateTime, Datelike, Days, Months, NaiveDate, Utc, Weekday};

use super::{
    time_zone::TimeZone,
    value::{Bounded, word_enum},
};
use crate::domain::error::FieldError;

pub type PeriodsAgo = Bounded<0, 60>;

/// The start of a period and the start of the next.
pub type Span = (DateTime<Utc>, DateTime<Utc>);

word_enum! {
    /// A stretch of the calendar in the guild's time zone. A week starts on Monday.
    Period { All = "all", Day = "day", Week = "week", Month = "month" }
}

impl Period {
    /// The span that a request's `period` and `ago` name. `None` is all time.
    pub fn requested(
        period: Option<Self>,
        ago: Option<PeriodsAgo>,
        now: DateTime<Utc>,
        zone: &TimeZone,
    ) -> Result<Option<Span>, FieldError> {
        let ago = ago.and_then(|ago| ago.get().try_into().ok()).unwrap_or(0);
        match period.unwrap_or(Self::All).span(ago, now, zone) {
            None if ago > 0 => Err(FieldError::new("ago", "needs a period of day, week or month")),
            span => Ok(span),
        }
    }

    /// The start and exclusive end of the period that is `ago` periods before the current one. `None` for `All`.
    pub fn span(self, ago: u8, now: DateTime<Utc>, zone: &TimeZone) -> Option<(DateTime<Utc>, DateTime<Utc>)> {
        let today = zone.local_time(now).date();
        let of_days = |first: NaiveDate, days| {
            let first = first - Days::new(days * u64::from(ago));
            (first, first + Days::new(days))
        };
        let (first, next) = match self {
            Self::All => return None,
            Self::Day => of_days(today, 1),
            Self::Week => of_days(today.week(Weekday::Mon).first_day(), 7),
            Self::Month => {
                let first = today - Days::new(today.day0().into()) - Months::new(ago.into());
                (first, first + Months::new(1))
            }
        };
        Some((zone.start_of(first), zone.start_of(next)))
    }
}

/// Oldest first and today last, each with its first moment.
pub fn last_days(count: u64, now: DateTime<Utc>, zone: &TimeZone) -> Vec<(NaiveDate, DateTime<Utc>)> {
    let today = zone.local_time(now).date();
    (0..count).rev().map(|ago| today - Days::new(ago)).map(|day| (day, zone.start_of(day))).collect()
}

#[cfg(test)]
mod tests {
    use chrono::TimeDelta;

    use super::*;

    #[test]
    fn a_period_follows_the_zones_clock_across_both_changes() {
        for (period, ago, now, from, until) in [
            (Period::Day, 0, "2026-03-29T21:59:59Z", "2026-03-28T23:00:00Z", "2026-03-29T22:00:00Z"),
            (Period::Day, 1, "2026-10-25T23:00:00Z", "2026-10-24T22:00:00Z", "2026-10-25T23:00:00Z"),
            (Period::Week, 0, "2026-03-29T21:59:59Z", "2026-03-22T23:00:00Z", "2026-03-29T22:00:00Z"),
            (Period::Week, 0, "2026-03-29T22:00:00Z", "2026-03-29T22:00:00Z", "2026-04-05T22:00:00Z"),
            (Period::Week, 1, "2026-10-25T23:00:00Z", "2026-10-18T22:00:00Z", "2026-10-25T23:00:00Z"),
            (Period::Month, 0, "2026-03-31T21:59:59Z", "2026-02-28T23:00:00Z", "2026-03-31T22:00:00Z"),
            (Period::Month, 3, "2026-12-31T23:00:00Z", "2026-09-30T22:00:00Z", "2026-10-31T23:00:00Z"),
        ] {
            let span = period.span(ago, now.parse().unwrap(), &TimeZone::named("Europe/Berlin").unwrap());
            assert_eq!(span, Some((from.parse().unwrap(), until.parse().unwrap())), "{period} at {now}");
        }
    }

    #[test]
    fn a_day_starts_at_the_zones_midnight_across_both_changes_of_the_clocks() {
        for (day, zone, start) in [
            ("2026-03-29", "Europe/Berlin", "2026-03-28T23:00:00Z"),
            ("2026-03-30", "Europe/Berlin", "2026-03-29T22:00:00Z"),
            ("2026-10-25", "Europe/Berlin", "2026-10-24T22:00:00Z"),
            ("2026-10-26", "Europe/Berlin", "2026-10-25T23:00:00Z"),
            ("2024-09-08", "America/Santiago", "2024-09-08T04:00:00Z"),
        ] {
            let zone = TimeZone::named(zone).unwrap();
            let day = day.parse().unwrap();
            let start = start.parse().unwrap();
            assert_eq!(last_days(1, start, &zone), [(day, start)]);
            assert_ne!(last_days(1, start - TimeDelta::seconds(1), &zone)[0].0, day);
        }
    }
}
