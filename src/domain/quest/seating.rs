//! Fair seating: giving out a session's seats by the longest wait, or by choice.

use std::collections::BTreeMap;

use chrono::{DateTime, Utc};

use super::{options::Seating, sign_up::SignUps};
use crate::domain::{
    error::{Code, FieldError, Objection},
    event::Event,
    people::hunter::Hunter,
    types::{ids::UserId, value::count},
};

/// When each player last played a session, with any of their characters.
#[derive(Debug, Default)]
pub struct LastPlayed(pub BTreeMap<UserId, DateTime<Utc>>);

impl LastPlayed {
    pub fn of(&self, hunter: &Hunter) -> Option<DateTime<Utc>> {
        self.0.get(&hunter.player()).copied()
    }
}

impl SignUps {
    /// Reorders the list and seats its head. `arrivals` are the same hunters in order of arrival. There are no events
    /// if nothing changes.
    pub fn give_seats(
        &mut self,
        chosen: Option<&[UserId]>,
        arrivals: &[UserId],
        played: &LastPlayed,
    ) -> Result<Vec<Event>, Objection> {
        self.quest.check_available_session().map_err(Objection::Refused)?;
        let before = self.clone();
        let seats = self.quest.max_hunters();
        let index_in =
            |ids: &[UserId], hunter: &Hunter| ids.iter().position(|id| *id == hunter.id).unwrap_or(usize::MAX);
        let invalid = |message: &str| Err(Objection::Invalid(FieldError::new("hunter_ids", message)));
        match (self.quest.options().seating, chosen) {
            (Seating::FirstCome, _) => {
                let detail = "This session seats the first who come. Change its seating to give out the seats.";
                return Err(Objection::Refused(Code::FirstComeSeating.because(detail)));
            }
            (Seating::LongestWait, Some(_)) => return invalid("must be left out: the longest wait decides"),
            (Seating::Chosen, None) => return invalid("is required: this session's seats are given by choice"),
            (Seating::LongestWait, None) => {
                // A second run takes away no seat, since its holder has been told of it.
                let seated = Vec::from_iter(before.seated().map(|hunter| hunter.id));
                self.hunters.sort_by_key(|it| (index_in(&seated, it), played.of(it), index_in(arrivals, it)));
                self.quest.seats_given = Some(seats);
            }
            (Seating::Chosen, Some(chosen)) => {
                if count(chosen) > seats {
                    return invalid(&format!("must be at most {seats}, the number of seats"));
                }
                if let Some(index) = chosen.iter().position(|id| self.place_of(*id).is_none()) {
                    let fault = FieldError::new(format!("hunter_ids.{index}"), "names a hunter who has not signed up");
                    return Err(Objection::Invalid(fault));
                }
                self.hunters.sort_by_key(|it| (index_in(chosen, it), index_in(arrivals, it)));
                self.quest.seats_given = Some(count(chosen));
            }
        }
        if self.quest.seats_given == before.quest.seats_given && self.order() == before.order() {
            return Ok(Vec::new());
        }
        let given = self.event_with(&self.hunters);
        Ok([Event::QuestSeatsGiven(given)].into_iter().chain(self.seat_changes_since(&before)).collect())
    }

    pub fn order(&self) -> Vec<UserId> {
        self.hunters.iter().map(|hunter| hunter.id).collect()
    }
}
