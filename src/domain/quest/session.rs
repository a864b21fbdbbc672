//! A session's host, time and seats, and its copies.

use chrono::{DateTime, Days, TimeDelta, Utc};

use super::{
    Quest, QuestDefinition,
    options::{Seating, StartTime},
};
use crate::domain::{
    error::{Code, FieldError, Objection, Refusal},
    types::{
        ids::UserId,
        text::{ExternalId, Name, Username},
        value::Bounded,
    },
};

pub type CopyInterval = Bounded<1, 365>;
pub type CopyCount = Bounded<1, 52>;

/// The hunter or the Guild Master who runs a session.
#[derive(Debug, Clone)]
pub struct Host {
    pub id: UserId,
    pub name: Name,
    /// `None` for the Guild Master.
    pub username: Option<Username>,
    pub external_id: Option<ExternalId>,
    pub player: Option<UserId>,
}

impl Quest {
    pub fn check_session(&self) -> Result<(), Refusal> {
        let no_seats = || Code::NoSignUp.because("This quest has no seats. It is taken alone or with a party.");
        self.has_seats().then_some(()).ok_or_else(no_seats)
    }

    /// Checks that it is an available session, as signing up, seating and starting require.
    pub fn check_available_session(&self) -> Result<(), Refusal> {
        self.check_available()?;
        self.check_session()
    }

    /// `None` also if the host has been deleted.
    pub fn host_id(&self) -> Option<UserId> {
        self.host.as_ref().map(|host| host.id)
    }

    /// Whether this user is its host, or the player of the character who is.
    pub fn is_hosted_by(&self, user: UserId) -> bool {
        self.host.as_ref().is_some_and(|host| host.id == user || host.player == Some(user))
    }

    /// Whether it has fair seating that has not run yet.
    pub fn awaits_seating(&self) -> bool {
        self.options().seating != Seating::FirstCome && self.seats_given.is_none()
    }

    /// How many places at the head of the list have a seat.
    pub fn seats_open(&self) -> i64 {
        let seats = self.seats().unwrap_or(0);
        match (self.options().seating, self.seats_given) {
            (Seating::FirstCome, _) | (Seating::LongestWait, Some(_)) => seats,
            (Seating::Chosen, Some(given)) => given.min(seats),
            (_, None) => 0,
        }
    }

    pub fn seats_taken(&self) -> i64 {
        self.seats_open().min(self.signed_up)
    }

    pub fn ends_at(&self) -> Option<DateTime<Utc>> {
        Some(self.starts_at()? + TimeDelta::seconds(self.options().duration_seconds?.get()))
    }

    /// A session without a duration lasts one instant. One may start at the moment at which another ends.
    pub fn overlaps(&self, other: &Self) -> bool {
        let starts_during = |one: &Self, other: &Self| {
            one.starts_at().zip(other.starts_at()).is_some_and(|(start, other_start)| {
                start == other_start || other.ends_at().is_some_and(|end| (other_start..end).contains(&start))
            })
        };
        starts_during(self, other) || starts_during(other, self)
    }

    /// The definitions of its copies, each at the same wall-clock time in the guild's zone.
    pub fn copies(
        &self,
        every_days: CopyInterval,
        count: CopyCount,
        generate_id: impl Fn() -> ExternalId,
    ) -> Result<Vec<QuestDefinition>, Objection> {
        self.check_session().map_err(Objection::Refused)?;
        if self.starts_at().is_none() {
            return Err(Objection::Refused(undated()));
        }
        let zone = self.rules.zone();
        let copy = |number: i64| {
            let days = Days::new((number * every_days.get()).unsigned_abs());
            let later = |time: StartTime| {
                let time = StartTime::new(zone.moment_or_later(zone.local_time(time.get()) + days));
                time.map_err(|_| Objection::Invalid(FieldError::new("count", "would go past the year 9999")))
            };
            let mut definition = QuestDefinition { external_id: generate_id(), ..self.definition.clone() };
            definition.terms.rerank(&self.rules);
            let options = &mut definition.terms.options;
            options.host_id = self.host_id();
            options.starts_at = options.starts_at.map(later).transpose()?;
            options.seating_at = options.seating_at.map(later).transpose()?;
            options.opens_at = options.opens_at.map(later).transpose()?;
            options.closes_at = options.closes_at.map(later).transpose()?;
            Ok(definition)
        };
        (1..=count.get()).map(copy).collect()
    }
}

pub fn undated() -> Refusal {
    Code::SessionUndated.because("This session has no date yet. Give it one first.")
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::domain::{
        guild::rulebook::{Preset, Rulebook, Rules},
        quest::{options::tests::options, tests::quest},
    };

    fn session(fields: Value) -> Quest {
        let rules = Rules::new(1, Rulebook { time_zone: "Europe/Berlin".into(), ..Preset::Classic.rulebook() });
        let mut session = quest(&rules.rank_at(0));
        session.definition.terms.options = options(fields);
        session
    }

    #[test]
    fn sessions_overlap_from_a_start_until_just_before_an_end() {
        let at = |(second, length): (Option<i64>, Option<i64>)| {
            let starts_at = second.map(|second| DateTime::UNIX_EPOCH + TimeDelta::seconds(second));
            session(json!({"seats": 1, "starts_at": starts_at, "duration_seconds": length}))
        };
        for (one, other, overlap) in [
            ((Some(100), None), (Some(100), None), true),
            ((Some(100), None), (Some(101), None), false),
            ((Some(100), Some(60)), (Some(99), None), false),
            ((Some(100), Some(60)), (Some(159), None), true),
            ((Some(100), Some(60)), (Some(159), Some(60)), true),
            ((Some(100), Some(60)), (Some(160), Some(60)), false),
            ((Some(100), Some(60)), (Some(110), Some(10)), true),
            ((None, Some(60)), (None, Some(60)), false),
        ] {
            assert_eq!([at(one).overlaps(&at(other)), at(other).overlaps(&at(one))], [overlap; 2], "{one:?} {other:?}");
        }
    }

    #[test]
    fn a_copy_keeps_the_wall_clock_time_unless_the_clocks_skip_it() {
        for (start, expected) in [
            ("2027-03-19T18:30:00Z", ["2027-03-26T18:30:00Z", "2027-04-02T17:30:00Z"]),
            ("2027-10-22T17:30:00Z", ["2027-10-29T17:30:00Z", "2027-11-05T18:30:00Z"]),
            ("2027-03-21T01:30:00Z", ["2027-03-28T01:30:00Z", "2027-04-04T00:30:00Z"]),
        ] {
            let session = session(json!({"seats": 1, "starts_at": start}));
            let copies =
                session.copies(Bounded::new(7).unwrap(), Bounded::new(2).unwrap(), || ExternalId::stored("q")).unwrap();
            let starts = Vec::from_iter(copies.iter().map(|copy| copy.terms.options.starts_at));
            assert_eq!(json!(starts), json!(expected));
        }
    }
}
