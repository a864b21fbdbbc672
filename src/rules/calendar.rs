//! Days, as a guild's clock has them.

use chrono::{DateTime, Days, NaiveDate, NaiveTime, TimeDelta, TimeZone, Utc};

/// The day's first moment. Where summer time skips midnight, that is when the clocks land.
pub fn start_of(day: NaiveDate, zone: &impl TimeZone) -> DateTime<Utc> {
    let midnight = day.and_time(NaiveTime::MIN);
    let mut quarters = (0..=4 * 24).map(|quarter| midnight + TimeDelta::minutes(15 * quarter));
    quarters
        .find_map(|time| zone.from_local_datetime(&time).earliest())
        .map_or(midnight.and_utc(), |start| start.to_utc())
}

/// Oldest first and today last, each with its first moment.
pub fn last_days(count: u64, now: DateTime<Utc>, zone: &impl TimeZone) -> Vec<(NaiveDate, DateTime<Utc>)> {
    let today = now.with_timezone(zone).date_naive();
    (0..count).rev().map(|ago| today - Days::new(ago)).map(|day| (day, start_of(day, zone))).collect()
}

#[cfg(test)]
mod tests {
    use chrono_tz::{America::Santiago, Europe::Berlin};

    use super::*;

    #[test]
    fn a_day_starts_at_the_zones_midnight_across_both_changes_of_the_clocks() {
        for (day, zone, start) in [
            ("2026-03-29", Berlin, "2026-03-28T23:00:00Z"),
            ("2026-03-30", Berlin, "2026-03-29T22:00:00Z"),
            ("2026-10-25", Berlin, "2026-10-24T22:00:00Z"),
            ("2026-10-26", Berlin, "2026-10-25T23:00:00Z"),
            ("2024-09-08", Santiago, "2024-09-08T04:00:00Z"),
        ] {
            let (day, start) = (day.parse().unwrap(), start.parse().unwrap());
            assert_eq!(last_days(1, start, &zone), [(day, start)]);
            assert_ne!(last_days(1, start - TimeDelta::seconds(1), &zone)[0].0, day);
        }
    }
}
