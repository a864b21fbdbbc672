//! Dates, times and durations as people type them. A date is read if it can mean only one day.

use std::sync::LazyLock;

use chrono::{DateTime, Datelike, Month, NaiveDate, NaiveTime, SecondsFormat, TimeDelta, Utc, Weekday};
use jiff::{Span, SpanRelativeTo};
use regex::{Captures, Regex};

use super::{escape::is_digits, number::plain};
use crate::domain::types::time_zone::TimeZone;

const UNREADABLE: &str = "is not a date and time: write it like 2027-01-31 19:30";

/// A time of day, with its offset if it has one.
static TIME: LazyLock<Regex> = LazyLock::new(|| {
    let source = r"(?x) (?:^|[\s,@t])
        (?<hour>[0-9]{1,2}) (?: [:.h](?<minute>[0-9]{2}) (?: :(?<second>[0-9]{2}) (?:\.(?<fraction>[0-9]{1,9}))? )? )?
        \s? (?: (?<half>[ap])\.?m\.? )?
        (?: \s? (?<utc>z|utc|gmt)? (?: (?<sign>[+-]) (?<hours>[0-9]{1,2}) (?: :?(?<minutes>[0-9]{2}) )? )? ) $";
    Regex::new(source).expect("the pattern is valid")
});

static LEADING_TIME: LazyLock<Regex> = LazyLock::new(|| {
    let source = r"^([0-9]{1,2}(?::[0-9]{2})?\s?[ap]\.?m\.?|[0-9]{1,2}:[0-9]{2}),?\s+(?:on\s+)?(.+)$";
    Regex::new(source).expect("the pattern is valid")
});

/// The order of a date that is written in numbers alone.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum DateOrder {
    Dmy,
    Mdy,
    Ymd,
}

impl DateOrder {
    pub const ALL: [Self; 3] = [Self::Dmy, Self::Mdy, Self::Ymd];
}

/// A time without an offset is in `zone`; where the clocks repeat it, it is the earlier. `orders` are those that the
/// column's dates allow.
pub fn read(text: &str, orders: &[DateOrder], zone: &TimeZone) -> Result<DateTime<Utc>, String> {
    let text = with_time_last(text);
    if text.parse::<f64>().is_ok_and(|serial| (20_000.0..100_000.0).contains(&serial)) {
        return Err("looks like a date that has lost its format: format the column as dates and save it again".into());
    }
    let (date, clock) = split(&text);
    let mut days = readings(date).ok_or(UNREADABLE)?;
    if days.iter().any(|(order, _)| order.is_some_and(|order| orders.contains(&order))) {
        days.retain(|(order, _)| order.is_some_and(|order| orders.contains(&order)));
    }
    let (_, day) = *days.first().ok_or("is no day of the calendar")?;
    if let Some((_, other)) = days.iter().find(|(_, other)| *other != day) {
        let [one, other] = [day, *other].map(|day| format!("{} {} {}", day.day(), month_name(day), day.year()));
        return Err(format!("could be {one} or {other}: write it like 2027-01-31 19:30"));
    }
    let Some(clock) = clock else { return Ok(zone.start_of(day)) };
    let local = day.and_time(time_of_day(&clock).ok_or(UNREADABLE)?);
    if clock.name("utc").or(clock.name("sign")).is_none() {
        return zone.moment(local).ok_or_else(|| format!("is skipped by the change of the clocks in {zone}"));
    }
    let hours = number(&clock, "hours");
    let minutes = number(&clock, "minutes");
    if may_be_range(&clock) {
        return Err(
            "could be a range of times: give only the start, or write an offset like 2027-01-31T19:30-05:00".into()
        );
    }
    if hours > 14 || minutes > 59 {
        return Err(UNREADABLE.into());
    }
    let sign = if clock.name("sign").is_some_and(|sign| sign.as_str() == "-") { -1 } else { 1 };
    Ok(local.and_utc() - TimeDelta::minutes(sign * i64::from(hours * 60 + minutes)))
}

/// The orders in which a date can be read. None if it says nothing about its column's order.
pub fn possible_orders(text: &str) -> Option<Vec<DateOrder>> {
    let orders = Vec::from_iter(readings(split(&with_time_last(text)).0)?.into_iter().filter_map(|(order, _)| order));
    Some(orders).filter(|orders| !orders.is_empty())
}

/// The seconds in `2:00:00`, `90 min`, `1 day` or `PT2H`.
pub fn seconds(text: &str) -> Option<i64> {
    let duration = text.parse::<Span>().ok()?.to_duration(SpanRelativeTo::days_are_24_hours()).ok()?;
    Some(duration.as_secs() + i64::from(duration.subsec_millis() >= 500))
}

pub fn to_the_second(moment: DateTime<Utc>) -> String {
    moment.to_rfc3339_opts(SecondsFormat::Secs, true)
}

/// With the fraction of a second, if there is one.
pub fn exactly(moment: DateTime<Utc>) -> String {
    moment.to_rfc3339_opts(SecondsFormat::AutoSi, true)
}

fn month_name(day: NaiveDate) -> &'static str {
    u8::try_from(day.month()).ok().and_then(|month| Month::try_from(month).ok()).map_or("", |month| month.name())
}

fn with_time_last(text: &str) -> String {
    LEADING_TIME.replace(&plain(text).replace("noon", "12pm"), "$2 $1").into_owned()
}

/// Whether what follows a hyphen could be the end of a session, as in `10:00-12:00` or `19:30-01:00`, and not an offset.
fn may_be_range(clock: &Captures) -> bool {
    let is_iso = clock.get_match().as_str().starts_with('t') || clock.name("second").or(clock.name("utc")).is_some();
    let end = number(clock, "hours");
    let is_short = clock.name("hours").is_some_and(|digits| digits.len() == 1);
    clock.name("sign").is_some_and(|sign| sign.as_str() == "-")
        && !is_iso
        && (is_short || end >= number(clock, "hour") || !(3..=12).contains(&end))
}

/// The date, and the time after it. A bare number at the end belongs to the date.
fn split(text: &str) -> (&str, Option<Captures<'_>>) {
    let clock = TIME.captures(text).filter(|clock| clock.name("minute").or(clock.name("half")).is_some());
    let end = clock.as_ref().and_then(|clock| clock.get(0)).map_or(text.len(), |found| found.start());
    (text.get(..end).unwrap_or(text), clock)
}

fn number(clock: &Captures, part: &str) -> u32 {
    clock.name(part).and_then(|digits| digits.as_str().parse().ok()).unwrap_or(0)
}

fn time_of_day(clock: &Captures) -> Option<NaiveTime> {
    let hour = match (number(clock, "hour"), clock.name("half").map(|half| half.as_str())) {
        (hour, None) | (hour @ 13.., Some("p")) => hour,
        (hour @ 1..=12, Some(half)) => hour % 12 + if half == "p" { 12 } else { 0 },
        _ => return None,
    };
    let nanos = format!("{:0<9}", clock.name("fraction").map_or("", |digits| digits.as_str())).parse().ok()?;
    NaiveTime::from_hms_nano_opt(hour, number(clock, "minute"), number(clock, "second"), nanos)
}

/// Each day that a date can mean, with its order if that was open. None if it is no date.
fn readings(date: &str) -> Option<Vec<(Option<DateOrder>, NaiveDate)>> {
    let mut numbers = Vec::new();
    let mut month = None::<Month>;
    let mut weekday = None::<Weekday>;
    for word in date.split(|c: char| c.is_whitespace() || "/-.,@年月日".contains(c)) {
        let digits = ["st", "nd", "rd", "th"].iter().find_map(|ending| word.strip_suffix(ending)).unwrap_or(word);
        if is_digits(digits) {
            numbers.push(digits);
        } else if let (None, Ok(name)) = (month, if word == "sept" { "sep" } else { word }.parse::<Month>()) {
            month = Some(name);
        } else if let Ok(name) = word.parse::<Weekday>() {
            weekday = Some(name);
        } else if !["", "at", "of", "the"].contains(&word) {
            return None;
        }
    }
    let month = month.map(|month| month.number_from_month().to_string());
    let parts = match (numbers.as_slice(), month.as_deref()) {
        (&[year, day], Some(month)) if year.len() == 4 => vec![(None, [year, month, day])],
        (&[day, year], Some(month)) => vec![(None, [year, month, day])],
        (&[all], None) if all.len() == 8 => vec![(None, [all.get(..4)?, all.get(4..6)?, all.get(6..)?])],
        (&[year, month, day], None) if year.len() == 4 => vec![(None, [year, month, day])],
        (&[first, second, third], None) => vec![
            (Some(DateOrder::Dmy), [third, second, first]),
            (Some(DateOrder::Mdy), [third, first, second]),
            (Some(DateOrder::Ymd), [first, second, third]),
        ],
        _ => return None,
    };
    let day = |[year, month, day]: [&str; 3]| {
        let century = match year.len() {
            2 => 2000,
            4 => 0,
            _ => return None,
        };
        let day = NaiveDate::from_ymd_opt(century + year.parse::<i32>().ok()?, month.parse().ok()?, day.parse().ok()?)?;
        weekday.is_none_or(|weekday| weekday == day.weekday()).then_some(day)
    };
    Some(parts.into_iter().filter_map(|(order, parts)| Some((order, day(parts)?))).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn in_berlin(text: &str, orders: &[DateOrder]) -> Result<String, String> {
        read(text, orders, &TimeZone::named("Europe/Berlin").unwrap()).map(to_the_second)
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
            ("Sat, 23rd January 2027 at 12 a.m.", "2027-01-22T23:00:00Z"),
            ("Jan 23, 2027 12pm UTC", "2027-01-23T12:00:00Z"),
            ("23.1.2027 19.30", "2027-01-23T18:30:00Z"),
            ("1/23/27 7:30\u{202f}PM", "2027-01-23T18:30:00Z"),
            ("02/02/2027", "2027-02-01T23:00:00Z"),
            ("7pm, 23 Jan 2027", "2027-01-23T18:00:00Z"),
            ("19:30 on 23/01/2027", "2027-01-23T18:30:00Z"),
            ("23 Jan 2027 noon", "2027-01-23T11:00:00Z"),
            ("2027-01-23T09:00-10:00", "2027-01-23T19:00:00Z"),
        ] {
            assert_eq!(in_berlin(text, &DateOrder::ALL).as_deref(), Ok(moment), "{text}");
        }
    }

    #[test]
    fn a_range_of_times_is_not_taken_for_an_offset() {
        for range in ["19:30-22:00", "10:00-14:00", "9:00-12:00", "19:30-01:00", "10:00-4:00", "7pm-10"] {
            let refusal = in_berlin(&format!("23 Jan 2027 {range}"), &DateOrder::ALL).unwrap_err();
            assert!(refusal.contains("range of times"), "{range}: {refusal}");
        }
    }

    #[test]
    fn a_time_that_is_uncertain_or_never_comes_is_refused() {
        let dates = "01/02/2027|01-02-27|23/01/27|46418.8125|Friday|23 Jan|Fri 23 Jan 2027|2027-02-30|19:30";
        let times = "2026-03-29 02:30|2027-01-23 13am|2027-01-23 7|2027-01-23 19:30 CET|2027-01-23 25:00";
        for text in dates.split('|').chain(times.split('|')) {
            assert!(in_berlin(text, &DateOrder::ALL).is_err(), "{text}");
        }
    }
}
