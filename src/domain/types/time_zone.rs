//! Time zones, from the database that is built into the program: a host's own files can be years out of date.

use std::fmt;

use chrono::{DateTime, NaiveDate, NaiveDateTime, NaiveTime, TimeDelta, Utc};
use jiff::{
    Timestamp,
    tz::{AmbiguousOffset, Offset, TimeZoneDatabase},
};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct TimeZone(jiff::tz::TimeZone);

impl TimeZone {
    pub const UTC: Self = Self(jiff::tz::TimeZone::UTC);

    /// By its IANA name, in any letter case.
    pub fn named(name: &str) -> Option<Self> {
        TimeZoneDatabase::bundled().get(name).ok().filter(|zone| !zone.is_unknown()).map(Self)
    }

    pub fn ahead_of_utc(minutes: i64) -> Option<Self> {
        let offset = Offset::from_seconds(i32::try_from(minutes.checked_mul(60)?).ok()?).ok()?;
        Some(Self(offset.to_time_zone()))
    }

    /// What the zone's clocks show at that moment.
    pub fn local_time(&self, moment: DateTime<Utc>) -> NaiveDateTime {
        moment.naive_utc() + as_delta(self.0.to_offset(timestamp(moment)))
    }

    /// The first moment at which the zone's clocks show that time, unless a change of the clocks skips it.
    pub fn moment(&self, local: NaiveDateTime) -> Option<DateTime<Utc>> {
        match self.offset_at(local) {
            AmbiguousOffset::Unambiguous { offset } | AmbiguousOffset::Fold { before: offset, .. } => {
                local.and_utc().checked_sub_signed(as_delta(offset))
            }
            AmbiguousOffset::Gap { .. } => None,
        }
    }

    /// The day's first moment. Where summer time skips midnight, that is when the clocks change.
    pub fn start_of(&self, day: NaiveDate) -> DateTime<Utc> {
        self.moment_or_later(day.and_time(NaiveTime::MIN))
    }

    /// As `moment`, but a time that the clocks skip comes as much later as they moved.
    pub fn moment_or_later(&self, local: NaiveDateTime) -> DateTime<Utc> {
        let (AmbiguousOffset::Unambiguous { offset }
        | AmbiguousOffset::Fold { before: offset, .. }
        | AmbiguousOffset::Gap { before: offset, .. }) = self.offset_at(local);
        local.and_utc().checked_sub_signed(as_delta(offset)).unwrap_or(local.and_utc())
    }

    fn offset_at(&self, local: NaiveDateTime) -> AmbiguousOffset {
        self.0.to_ambiguous_timestamp(Offset::UTC.to_datetime(timestamp(local.and_utc()))).offset()
    }
}

impl fmt::Display for TimeZone {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0.iana_name().unwrap_or("UTC"))
    }
}

/// Clamps to jiff's range, which is narrower than chrono's. No zone has rules for the years outside it.
fn timestamp(moment: DateTime<Utc>) -> Timestamp {
    let nearest = if moment.timestamp() < 0 { Timestamp::MIN } else { Timestamp::MAX };
    Timestamp::from_second(moment.timestamp()).unwrap_or(nearest)
}

fn as_delta(offset: Offset) -> TimeDelta {
    TimeDelta::seconds(offset.seconds().into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_zone_is_found_in_any_letter_case_and_keeps_its_own_spelling() {
        for (typed, name) in [("europe/BERLIN", Some("Europe/Berlin")), ("utc", Some("UTC")), ("Etc/Unknown", None)] {
            assert_eq!(TimeZone::named(typed).map(|zone| zone.to_string()).as_deref(), name, "{typed}");
        }
    }

    #[test]
    fn vancouver_stays_on_summer_time_from_2026() {
        let zone = TimeZone::named("America/Vancouver").unwrap();
        for (local, moment) in
            [("2026-01-15T19:30:00", "2026-01-16T03:30:00Z"), ("2027-01-15T19:30:00", "2027-01-16T02:30:00Z")]
        {
            let local = local.parse().unwrap();
            let moment = moment.parse().unwrap();
            assert_eq!(zone.moment(local), Some(moment));
            assert_eq!(zone.local_time(moment), local);
        }
    }
}
