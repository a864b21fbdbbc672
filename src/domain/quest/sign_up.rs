//! Who has signed up for a session, and who may.

use chrono::{DateTime, Utc};

use super::{
    Quest,
    eligibility::Candidate,
    state::{Participant, QuestState},
};
use crate::domain::{
    error::{Code, Refusal},
    event::{Event, EventHunter, ExternalIds, QuestEvent, SignUpEvent, UnseatingEvent},
    people::hunter::Hunter,
    types::{ids::UserId, value::count},
};

/// Seated and waiting together.
pub const MAX_SIGN_UPS: i64 = 100;

#[derive(Debug, Clone)]
pub struct SignUps {
    pub quest: Quest,
    /// The seated come first. Until seating reorders them, they are in order of arrival.
    pub hunters: Vec<Hunter>,
}

#[derive(Debug, Clone, Copy)]
pub struct SignUpPlace {
    /// From 1.
    pub position: i64,
    pub seated: bool,
}

/// A session for which one of a player's characters has signed up.
#[derive(Debug, Clone)]
pub struct PlayerSignUp {
    pub quest: Quest,
    pub hunter: Participant,
    pub position: i64,
}

impl PlayerSignUp {
    /// Whether the session has started without them.
    pub fn is_left_out(&self) -> bool {
        let lifecycle = &self.quest.lifecycle;
        lifecycle.taken_by.is_some() && lifecycle.hunters.iter().all(|hunter| hunter.id != self.hunter.id)
    }

    pub fn is_waiting(&self) -> bool {
        self.quest.lifecycle.state == QuestState::Available && self.position > self.quest.seats_open()
    }
}

impl SignUps {
    pub fn places(&self) -> impl Iterator<Item = (&Hunter, SignUpPlace)> {
        let seats = self.quest.seats_open();
        self.hunters.iter().zip((1..).map(move |position| SignUpPlace { position, seated: position <= seats }))
    }

    pub fn place_of(&self, hunter: UserId) -> Option<(&Hunter, SignUpPlace)> {
        self.places().find(|(signed_up, _)| signed_up.id == hunter)
    }

    pub fn seated(&self) -> impl Iterator<Item = &Hunter> {
        self.places().filter(|(_, place)| place.seated).map(|(hunter, _)| hunter)
    }

    pub fn is_seated(&self, hunter: UserId) -> bool {
        self.place_of(hunter).is_some_and(|(_, place)| place.seated)
    }

    /// Every reason why this hunter cannot sign up, in order. `elsewhere` are their player's sign-ups for sessions that
    /// are not over.
    pub fn reasons_against(
        &self,
        candidate: &Candidate,
        elsewhere: &[PlayerSignUp],
        now: DateTime<Utc>,
    ) -> Vec<Refusal> {
        if let Err(refusal) =
            self.quest.check_available_session().and_then(|()| self.quest.options().window().check_open("quest", now))
        {
            return vec![refusal];
        }
        if self.quest.starts_at().is_some_and(|start| start <= now) {
            return vec![Code::SessionStarted.because("This session's start has passed, so sign-ups are closed.")];
        }
        let player = candidate.player.unwrap_or(candidate.id);
        let same_player = self.hunters.iter().find(|hunter| hunter.player() == player);
        let already = same_player.map(|hunter| {
            Code::AlreadySignedUp.because(match hunter.id == candidate.id {
                true => candidate.addressed("You have", "has") + " already signed up for this quest.",
                false => format!("{} has signed up, and one player's characters take one place.", hunter.profile.name),
            })
        });
        let least = self.quest.min_power_each();
        let most = self.quest.max_power_each();
        let power = |code: Code, bound: &str, power: i64| {
            let power = candidate.rules.power_text(power);
            let has = candidate.addressed("you have", "has");
            code.because(format!("This quest is for {power} or {bound}; {has} {}.", candidate.power))
        };
        let too_low = (candidate.power < least).then(|| power(Code::PowerTooLow, "more", least));
        let too_high = most.filter(|most| candidate.power > *most).map(|most| power(Code::PowerTooHigh, "less", most));
        let full = (count(&self.hunters) >= MAX_SIGN_UPS)
            .then(|| Code::SignUpFull.because(format!("{MAX_SIGN_UPS} have signed up, and the waiting list is full.")));
        let reasons = [
            candidate.reason_out_of_play(),
            already,
            candidate.own_prerequisites_missing(&self.quest),
            too_low,
            too_high,
            self.time_conflict(candidate, elsewhere),
            full,
        ];
        reasons.into_iter().flatten().collect()
    }

    fn time_conflict(&self, candidate: &Candidate, elsewhere: &[PlayerSignUp]) -> Option<Refusal> {
        let PlayerSignUp { quest, hunter, .. } = elsewhere.iter().find(|other| {
            other.quest.id != self.quest.id && !other.is_left_out() && other.quest.overlaps(&self.quest)
        })?;
        let who_has = match hunter.id == candidate.id {
            true => candidate.addressed("You have", "has"),
            false => format!("{} has", hunter.name),
        };
        let title = &quest.definition.title;
        Some(Code::TimeConflict.because(format!("{who_has} signed up for \"{title}\", which is at the same time.")))
    }

    pub fn join(&mut self, hunter: Hunter) -> Vec<Event> {
        self.hunters.push(hunter);
        self.quest.signed_up = count(&self.hunters);
        Vec::from_iter(self.places().last().map(|newest| Event::QuestSignedUp(self.event_for(newest))))
    }

    /// Removes the hunter and seats the first on the waiting list. `None` if they had not signed up.
    pub fn leave(&mut self, hunter: UserId) -> Option<Vec<Event>> {
        self.take_off(hunter, false)
    }

    /// As `leave`, when it is someone else's decision.
    pub fn remove(&mut self, hunter: UserId) -> Option<Vec<Event>> {
        self.take_off(hunter, true)
    }

    fn take_off(&mut self, hunter: UserId, by_another: bool) -> Option<Vec<Event>> {
        let before = self.clone();
        let (leaver, place) = before.place_of(hunter)?;
        self.hunters.retain(|other| other.id != hunter);
        self.quest.signed_up = count(&self.hunters);
        let mut events = vec![Event::QuestSignUpLeft(self.event_for((leaver, place)))];
        events.extend((by_another && place.seated).then(|| self.unseated(leaver, place.position, false)));
        events.extend(self.seat_changes_since(&before));
        Some(events)
    }

    /// An event for each hunter on the list who has gained or lost a seat.
    pub(super) fn seat_changes_since(&self, before: &Self) -> impl Iterator<Item = Event> {
        let changed = self.places().filter(|(hunter, place)| place.seated != before.is_seated(hunter.id));
        changed.map(|(hunter, place)| match place.seated {
            true => Event::QuestSeated(self.event_for((hunter, place))),
            false => self.unseated(hunter, place.position, true),
        })
    }

    fn unseated(&self, hunter: &Hunter, position: i64, waiting: bool) -> Event {
        let sign_up = self.event_for((hunter, SignUpPlace { position, seated: false }));
        Event::QuestUnseated(UnseatingEvent {
            sign_up: SignUpEvent { quest: self.event_with([hunter]), ..sign_up },
            waiting,
        })
    }

    /// The session's event data, with these as its `hunters`.
    pub fn event_with<'a>(&self, hunters: impl IntoIterator<Item = &'a Hunter>) -> QuestEvent {
        let hunters = hunters.into_iter().map(EventHunter::from).collect();
        QuestEvent { hunters, ..QuestEvent::new(&self.quest, &ExternalIds::default()) }
    }

    fn event_for(&self, (hunter, SignUpPlace { position, seated }): (&Hunter, SignUpPlace)) -> SignUpEvent {
        SignUpEvent {
            quest: QuestEvent::new(&self.quest, &ExternalIds::default()),
            hunter_id: hunter.id.0,
            hunter_name: hunter.profile.name.to_string(),
            hunter_external_id: hunter.profile.external_id.clone().map(Into::into),
            position,
            seated,
        }
    }
}
