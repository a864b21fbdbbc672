//! The stretch of time in which a quest or a listing is open.

use chrono::{DateTime, Datelike, SubsecRound, Utc};
use serde::{Deserialize, Serialize};

use super::value::Change;
use crate::domain::error::{Code, FieldError, Refusal};

/// A time that a user sets. It is kept to the microsecond, as PostgreSQL keeps times.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Moment(DateTime<Utc>);

impl Moment {
    pub fn new(time: DateTime<Utc>) -> Result<Self, String> {
        let fits = (1970..=9999).contains(&time.year());
        fits.then(|| Self(time.trunc_subsecs(6))).ok_or_else(|| "must be in a year from 1970 to 9999".into())
    }

    pub fn get(self) -> DateTime<Utc> {
        self.0
    }
}

/// It includes its opening and excludes its closing. Without either it is always open.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct OpenWindow {
    pub opens_at: Option<DateTime<Utc>>,
    pub closes_at: Option<DateTime<Utc>>,
}

impl OpenWindow {
    pub fn new(opens_at: Option<Moment>, closes_at: Option<Moment>) -> Self {
        Self { opens_at: opens_at.map(Moment::get), closes_at: closes_at.map(Moment::get) }
    }

    pub fn apply(&mut self, opens_at: Change<Option<Moment>>, closes_at: Change<Option<Moment>>) {
        for (time, change) in [(&mut self.opens_at, opens_at), (&mut self.closes_at, closes_at)] {
            if let Change::Set(moment) = change {
                *time = moment.map(Moment::get);
            }
        }
    }

    pub fn check(self) -> Result<(), FieldError> {
        match self.opens_at.zip(self.closes_at) {
            Some((opens, closes)) if closes <= opens => Err(FieldError::new("closes_at", "must be after the opening")),
            _ => Ok(()),
        }
    }

    pub fn has_closed(self, now: DateTime<Utc>) -> bool {
        self.closes_at.is_some_and(|closes| closes <= now)
    }

    pub fn is_open(self, now: DateTime<Utc>) -> bool {
        self.opens_at.is_none_or(|opens| opens <= now) && !self.has_closed(now)
    }

    /// When it next opens or closes.
    pub fn next_change(self, now: DateTime<Utc>) -> Option<DateTime<Utc>> {
        [self.opens_at, self.closes_at].into_iter().flatten().find(|time| *time > now)
    }

    /// `what` is "quest" or "listing". The refusal has no name, since what is outside its window is hidden.
    pub fn check_open(self, what: &str, now: DateTime<Utc>) -> Result<(), Refusal> {
        if self.is_open(now) {
            return Ok(());
        }
        let opens_at = self.opens_at.filter(|opens| *opens > now);
        let state = if opens_at.is_some() { "is not open yet" } else { "has closed" };
        Err(Refusal { available_at: Some(opens_at), ..Code::NotOpen.because(format!("This {what} {state}.")) })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_window_includes_its_opening_and_excludes_its_closing() {
        let at = |micros| DateTime::from_timestamp_micros(micros).unwrap();
        let window = OpenWindow { opens_at: Some(at(10)), closes_at: Some(at(20)) };
        for (now, available_at, next) in
            [(9, Some(Some(at(10))), Some(10)), (10, None, Some(20)), (19, None, Some(20)), (20, Some(None), None)]
        {
            assert_eq!(window.check_open("quest", at(now)).err().and_then(|no| no.available_at), available_at);
            assert_eq!(window.next_change(at(now)), next.map(at));
        }
        assert!(OpenWindow { closes_at: Some(at(11)), ..window }.check().is_ok());
        assert!(OpenWindow { closes_at: Some(at(10)), ..window }.check().is_err());
    }
}
