//! Dates and times. Only year-first dates are read, since `01/02/2027` is two different days.

use chrono::{DateTime, NaiveDate, NaiveDateTime, SecondsFormat, Utc};

use crate::rules::time_zone::TimeZone;

/// A time without an offset is in `zone`; where the clocks repeat it, it is the earlier.
pub fn read(text: &str, zone: &TimeZone) -> Result<DateTime<Utc>, String> {
    let refuse = || "is not a date and time for certain: write it like 2027-01-31 19:30".to_owned();
    if !text.get(..4).is_some_and(super::guard::is_digits) {
        return Err(refuse());
    }
    let text = text.to_ascii_uppercase().replace('T', " ").replace('/', "-");
    let with_offset = |form| DateTime::parse_from_str(&text, &format!("%F {form} %#z")).ok();
    if let Some(moment) = ["%T%.f", "%R"].into_iter().find_map(with_offset) {
        return Ok(moment.to_utc());
    }
    if let Ok(day) = NaiveDate::parse_from_str(&text, "%F") {
        return Ok(zone.start_of(day));
    }
    let local = |form| NaiveDateTime::parse_from_str(&text, &format!("%F {form}")).ok();
    let local = ["%T%.f", "%R", "%I:%M %p", "%I:%M:%S %p"].into_iter().find_map(local).ok_or_else(refuse)?;
    zone.moment(local).ok_or_else(|| format!("is skipped by the change of the clocks in {zone}"))
}

pub fn to_the_second(moment: DateTime<Utc>) -> String {
    moment.to_rfc3339_opts(SecondsFormat::Secs, true)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn berlin() -> TimeZone {
        TimeZone::named("Europe/Berlin").unwrap()
    }

    #[test]
    fn a_time_is_in_the_guilds_zone_unless_it_has_an_offset() {
        for (text, moment) in [
            ("2027-01-31 19:30", "2027-01-31T18:30:00Z"),
            ("2027/07/01 7:30 pm", "2027-07-01T17:30:00Z"),
            ("2027-01-31T19:30:15", "2027-01-31T18:30:15Z"),
            ("2027-01-31", "2027-01-30T23:00:00Z"),
            ("2027-01-31T19:30:00Z", "2027-01-31T19:30:00Z"),
            ("2027-01-31 19:30-05:00", "2027-02-01T00:30:00Z"),
            ("2026-10-25 02:30", "2026-10-25T00:30:00Z"),
        ] {
            assert_eq!(read(text, &berlin()).map(to_the_second).as_deref(), Ok(moment), "{text}");
        }
    }

    #[test]
    fn a_time_that_is_uncertain_or_never_comes_is_refused() {
        for text in
            ["01/02/2027", "01-02-27", "31.1.2027 19:30", "46418.8125", "Friday", "2027-02-30", "2026-03-29 02:30"]
        {
            assert!(read(text, &berlin()).is_err(), "{text}");
        }
    }
}
